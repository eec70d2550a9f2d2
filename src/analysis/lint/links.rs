//! Links and paths in a skill that lead nowhere.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::{Bundle, Bundled};
use super::diagnostic::{and_more, clipped};
use super::examples::{Sentence, is_placeholder};
use super::markdown::Markdown;
use super::mentions::{self, Mention, unescaped};
use super::rule::rules;
use super::shared::Shared;
use super::subject::Subject;
use super::{Diagnostic, Safety, backslashes, workflow};
use crate::base::text::spliced;

/// The last of these findings counts the rest.
const MOST_IN_BODY: usize = 5;
/// No more paths than this are looked for on disk, for one file.
const MOST_LOOKUPS: usize = 500;
/// Folders that a skill has, and a user's project seldom does.
const OWN_FOLDERS: [&str; 3] = ["references", "reference", "scripts"];
const PROJECT_FOLDERS: [&str; 6] = ["src", "docs", "tests", "config", "lib", "agents"];
/// Documents that a user's project has under these names, whatever a skill bundles.
const PROJECT_PAPERS: [&str; 5] =
    ["readme.md", "claude.md", "agents.md", "changelog.md", "skill.md"];

rules! {
    BROKEN_LINK: Warning "broken-link",
    "A link or a script's path leads nowhere",
    "Claude follows it, finds nothing, and has to guess. Checked are Markdown links, paths into \
     the skill's own folder, such as `scripts/fill.py`, and names in the wrong letter case, which \
     fail on Linux. Examples, placeholders, another skill's files and paths that may be in the \
     user's project are left alone.";
}

/// Looks for the files that one skill's texts speak of.
pub(super) struct Finder<'a> {
    subject: &'a Subject<'a>,
    bundle: &'a Bundle,
    shared: &'a Shared,
    files: FxHashSet<&'a str>,
    by_lower_case: FxHashMap<String, &'a str>,
    miscased: RefCell<Vec<&'a str>>,
    on_disk: RefCell<FxHashMap<OsString, bool>>,
}

impl<'a> Finder<'a> {
    pub fn new(subject: &'a Subject, bundle: &'a Bundle, shared: &'a Shared) -> Self {
        let files = || bundle.files.iter().map(|bundled| &*bundled.file.relative);
        let by_lower_case = files().map(|path| (path.to_lowercase(), path)).collect();
        Self {
            subject,
            bundle,
            shared,
            files: files().collect(),
            by_lower_case,
            miscased: RefCell::default(),
            on_disk: RefCell::default(),
        }
    }

    pub fn check_body(&self) -> Vec<Diagnostic> {
        let markdown = &self.subject.markdown;
        let (text, start) = (markdown.text, markdown.start);
        let own = self.files.iter().filter_map(|path| Some(path.split_once('/')?.0));
        let folders = own.filter(|folder| !PROJECT_FOLDERS.contains(folder)).chain(OWN_FOLDERS);
        let mut mentions = mentions::paths(text, start, &folders.collect());
        let is_doubtful = |path: &str| path.contains('\\') || self.is_dead("", path, true);
        if mentions::likely_links(&text[start..]).take(MOST_LOOKUPS).any(is_doubtful) {
            mentions.extend(mentions::links(markdown));
        }
        let is_miscased = |mention: &Mention| {
            let right = self.other_case("", mention.path);
            // Where both spellings are used, they mean two files.
            right.is_some_and(|right| !text.contains(right))
                && !PROJECT_PAPERS.contains(&&*mention.path.to_lowercase())
        };
        if !self.files.is_empty() {
            mentions
                .extend(mentions::documents(text, start).take(MOST_LOOKUPS).filter(is_miscased));
        }
        mentions.sort_by_key(|mention| (mention.range.start, !mention.is_certain));
        mentions.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        let has_file = |path: &str| self.files.contains(path.trim_start_matches(['.', '/']));
        let mut found = Vec::from_iter(backslashes::check(self.subject, &mentions, has_file));
        found.extend(self.missing(None, markdown, &mentions, MOST_IN_BODY));
        found
    }

    /// A reference is often a copy of other docs, so one finding stands for all its dead links.
    pub fn check_document(&self, document: &Bundled) -> Vec<Diagnostic> {
        let likely = mentions::likely_links(&document.text).filter(|path| path.ends_with(".md"));
        if !likely.take(MOST_LOOKUPS).any(|path| self.is_dead(folder_of(document), path, true)) {
            return Vec::new();
        }
        let markdown = Markdown::new(&document.text, 0);
        let links = mentions::links(&markdown).filter(|link| link.path.ends_with(".md"));
        self.missing(Some(document), &markdown, &Vec::from_iter(links), 1)
    }

    /// Whether a finding so far says that this file is named in the wrong letter case.
    pub fn has_found_miscased(&self, file: &str) -> bool {
        self.miscased.borrow().contains(&file)
    }

    /// The bundled file that `path` names from the folder `from`, but for its letter case.
    fn other_case(&self, from: &str, path: &str) -> Option<&'a str> {
        let path = joined(from, path)?;
        let file = self.by_lower_case.get(&path.to_lowercase())?;
        (!self.files.contains(&*path)).then_some(file)
    }

    /// Whether `written` leads nowhere from a folder of the skill, from the skill, from its plugin
    /// or from the user's project.
    fn is_dead(&self, from: &str, written: &str, is_certain: bool) -> bool {
        if self.files.contains(written) || is_placeholder(written) || workflow::is_step(written) {
            return false;
        }
        let path = unescaped(written);
        if joined(from, &path).is_some_and(|path| self.files.contains(&*path)) {
            return false;
        }
        let (found, scan) = (self.subject.found, &self.subject.library.scan);
        let (folder, environment) = (found.folder(), &scan.environment);
        let project = folder.ancestors().find(|up| up.ends_with(".claude")).and_then(Path::parent);
        let own = (!from.is_empty()).then(|| folder.join(from));
        let bases = [
            own.as_deref(),
            Some(folder),
            found.plugin().map(|plugin| &*plugin.root),
            project.filter(|project| *project != environment.home),
            environment.repository.as_deref().filter(|_| !is_certain),
        ];
        let given = scan.source.paths.iter().map(|given| environment.cwd.join(given));
        let mut checkouts = given.filter(|given| !is_certain && folder.starts_with(given));
        // A disk that ignores case finds the file, but another user's does not.
        self.other_case(from, &path).is_some()
            || !(bases.into_iter().flatten().any(|base| self.exists(base.join(&path)))
                || checkouts.any(|checkout| self.exists(checkout.join(&path))))
    }

    /// A text names the same path many times.
    fn exists(&self, path: PathBuf) -> bool {
        *self
            .on_disk
            .borrow_mut()
            .entry(path.into())
            .or_insert_with_key(|it| Path::new(it).exists())
    }

    /// Whether the words around a path show that it is not the skill's own file.
    fn is_excused(&self, markdown: &Markdown, Mention { range, path, .. }: &Mention) -> bool {
        if markdown.is_in_link(range.start) {
            return true;
        }
        let (sentence, library) = (Sentence::around(markdown, range), self.subject.library);
        let mut named = sentence.names().filter_map(|name| self.shared.skill_named(library, name));
        sentence.excuses_path()
            || named.any(|other| {
                let folder = library.entries[other].folder();
                folder != self.subject.found.folder() && folder.join(path).exists()
            })
    }

    fn missing(
        &self,
        document: Option<&Bundled>,
        markdown: &Markdown,
        mentions: &[Mention],
        most: usize,
    ) -> Vec<Diagnostic> {
        let (from, mut seen) = (document.map_or("", folder_of), FxHashSet::default());
        let missing: Vec<_> = (mentions.iter().filter(|it| !self.files.contains(it.path)))
            .take(MOST_LOOKUPS)
            .filter(|mention| self.is_dead(from, mention.path, mention.is_certain))
            .filter(|mention| mention.is_certain || !self.is_excused(markdown, mention))
            .filter(|mention| seen.insert(mention.path.trim_start_matches("./")))
            .collect();
        let file = document.map_or(&self.subject.found.path, |document| &document.file.path);
        let found = missing.iter().take(most).enumerate().map(|(number, mention)| {
            let more = and_more(if number + 1 == most { missing.len() - number } else { 1 });
            let (shown, path) = (clipped(mention.path), unescaped(mention.path));
            let right = self.other_case(from, &path);
            self.miscased.borrow_mut().extend(right);
            let is_outside = joined(from, &path).is_none();
            // Another skill's file may well be named like one of this skill's.
            let is_meant =
                |other: &&str| !is_outside || (other.contains('/') && path.ends_with(other));
            let (fault, remedy) = match (right, self.namesake(&path).filter(is_meant)) {
                (Some(right), _) => (
                    "differs from the file's name in letter case, so it leads nowhere on Linux",
                    format!("spell it as the file does: {right}"),
                ),
                (_, Some(other)) => ("leads nowhere", format!("did you mean {other}?")),
                _ if is_outside => (
                    "leads out of the skill's folder, to nothing",
                    "put the file there too, copy it into the skill, or correct the path".into(),
                ),
                _ => ("leads nowhere", "add the file, or correct the path".into()),
            };
            let fix = right.filter(|_| document.is_none()).and_then(|right| {
                let after = spliced(markdown.text, mention.range.clone(), right);
                let title = format!("spell {shown} as {right}");
                self.subject.replace(mention.path, title, Safety::Unsafe, after)
            });
            Diagnostic::new(&BROKEN_LINK, file, format!("{shown}{more} {fault}"), remedy)
                .at(markdown.text, mention.range.clone())
                .fixed_by(fix)
        });
        found.collect()
    }

    /// A bundled file of the same name in another folder.
    fn namesake(&self, path: &str) -> Option<&str> {
        let name = path.rsplit('/').next()?;
        let namesake =
            self.bundle.files.iter().find(|other| other.name().eq_ignore_ascii_case(name));
        namesake.map(|other| &*other.file.relative)
    }
}

fn folder_of(document: &Bundled) -> &str {
    document.file.relative.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `path` from the skill's folder, when it starts at the subfolder `from`. `None` if it leads out.
fn joined(from: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in from.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
