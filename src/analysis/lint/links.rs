//! Links and paths in a skill that lead nowhere.

use std::ops::Range;
use std::path::Path;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::bundle::{Bundle, Bundled};
use super::diagnostic::{and_more, clipped};
use super::markdown::Markdown;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Safety, workflow};
use crate::base::text::spliced_all;

const LONGEST_PATH: usize = 250;
/// The last of these findings counts the rest.
const MOST_IN_BODY: usize = 5;
/// No more paths than this are looked for on disk, for one file.
const MOST_LOOKUPS: usize = 500;
/// What authors write for the skill's own folder.
const ANCHORS: [&str; 4] = ["${CLAUDE_SKILL_DIR}", "$CLAUDE_SKILL_DIR", "{baseDir}", "$SKILL_DIR"];
/// Folders that a skill has, and a user's project seldom does.
const OWN_FOLDERS: [&str; 3] = ["references", "reference", "scripts"];
const PROJECT_FOLDERS: [&str; 6] = ["src", "docs", "tests", "config", "lib", "agents"];
/// Words with which a line shows a path, has the file made, or places it in the user's project.
const SHOWN: &str = "e.g.|example:|examples:|for example|such as|create |creates |write |save |\
    generate |generates |import |──|repo |repo'|repository|project|例如|比如|示例|创建|写入|保存|生成|\
    仓库|项目";
const SAMPLE_NAMES: &str = "foo bar x xx xxx file filename name path url link example my-script";

rules! {
    BROKEN_LINK: Warning "broken-link",
    "A link or a script's path leads nowhere",
    "Claude follows it, finds nothing, and has to guess. Checked are Markdown links, and paths \
     into the skill's own folder, such as `scripts/fill.py`. Paths that may be in the user's \
     project, placeholders and examples are left alone.";

    BACKSLASH_PATH: Warning "backslash-path",
    "A path into the skill uses backslashes",
    "`scripts\\fill.py` works only on Windows, and not in its Git Bash. Forward slashes work \
     everywhere.";
}

/// A path as it is written.
struct Mention<'t> {
    range: Range<usize>,
    path: &'t str,
    /// Whether it can only mean a file of the skill's: a link, or a path from the skill's folder.
    is_certain: bool,
}

/// The targets of Markdown links and images outside code, without any `#section`.
fn links<'t>(markdown: &Markdown<'t>) -> impl Iterator<Item = Mention<'t>> {
    let text = markdown.text;
    memchr::memmem::find_iter(text.as_bytes(), "](").filter_map(move |at| {
        let rest = &text[at + 2..text.floor_char_boundary(at + 2 + LONGEST_PATH)];
        if rest.starts_with('#') || rest.starts_with("http") {
            return None;
        }
        let inside = rest.split_once(')')?.0;
        let (start, target) = match inside.strip_prefix('<') {
            Some(inside) => (at + 3, inside.split_once('>')?.0),
            None => (at + 2, inside.split(" \"").next().filter(|path| !path.contains(' '))?),
        };
        let path = target.split(['#', '?']).next()?;
        let is_local = !path.contains([':', '\n', '(']) && !path.starts_with(['/', '~', '\\']);
        let is_file = path.ends_with('/') || has_ending(path);
        (is_local && is_file && !markdown.is_code(at)).then(|| Mention {
            range: start..start + path.len(),
            path,
            is_certain: true,
        })
    })
}

fn has_ending(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.is_empty()
            && (1..=5).contains(&ending.len())
            && ending.starts_with(|c: char| c.is_ascii_alphabetic())
            && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !matches!(ending, "com" | "org" | "net" | "io")
    })
}

/// Paths to files, from `from` on, that start at the skill's folder or with one of `folders`.
fn paths<'t>(text: &'t str, from: usize, folders: &FxHashSet<&str>) -> Vec<Mention<'t>> {
    let is_ascii_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let (mut mentions, mut next) = (Vec::new(), from);
    while let Some(slash) =
        memchr::memchr2(b'/', b'\\', &text.as_bytes()[next..]).map(|at| next + at)
    {
        let start = next + text[next..slash].trim_end_matches(is_ascii_part).len();
        let is_part = |c: char| c.is_alphanumeric() || "-_./\\".contains(c);
        next = text.len() - text[slash..].trim_start_matches(is_part).len();
        // Chinese text follows a path without a space.
        let written = text[start..next].trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let (before, after) = (&text[..start], &text[next..]);
        let anchored = ANCHORS.iter().any(|anchor| text[..slash].ends_with(anchor));
        let path = match written.get(slash + 1 - start..) {
            Some(inside) if anchored => inside,
            _ => written.strip_prefix("./").or(written.strip_prefix(".\\")).unwrap_or(written),
        };
        let is_own = anchored
            || (path.split(['/', '\\']).next().is_some_and(|first| folders.contains(first))
                && !before.ends_with(['}', '>', '$', '~', ':', '@', '*', '(']));
        if is_own
            && path.len() <= LONGEST_PATH
            && has_ending(path)
            && !after.starts_with(['{', '<'])
        {
            let end = start + written.len();
            mentions.push(Mention { range: end - path.len()..end, path, is_certain: anchored });
        }
    }
    mentions
}

fn is_placeholder(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or("");
    path.contains(['{', '<', '$', '*', '[', '…'])
        || ["...", "path/to", "xxx", "XX", "NN", "YYYY", "your-"].iter().any(|m| path.contains(m))
        || (path.starts_with('.') && !path.starts_with("./") && !path.starts_with(".."))
        || SAMPLE_NAMES.split(' ').any(|name| name == stem)
}

/// The path that a mention stands for, without the escapes of Markdown and of URLs.
fn unescaped(path: &str) -> String {
    percent_decode_str(&path.replace("\\_", "_").replace('\\', "/")).decode_utf8_lossy().into()
}

/// Looks for the files that one skill's texts speak of.
pub(super) struct Finder<'a> {
    subject: &'a Subject<'a>,
    bundle: &'a Bundle,
    files: FxHashSet<&'a str>,
}

impl<'a> Finder<'a> {
    pub fn new(subject: &'a Subject, bundle: &'a Bundle) -> Self {
        let files = bundle.files.iter().map(|bundled| &*bundled.file.relative).collect();
        Self { subject, bundle, files }
    }

    pub fn check_body(&self) -> Vec<Diagnostic> {
        let (text, start) = (self.subject.text, self.subject.read.body_start);
        let own = self.files.iter().filter_map(|path| Some(path.split_once('/')?.0));
        let folders = own.filter(|folder| !PROJECT_FOLDERS.contains(folder)).chain(OWN_FOLDERS);
        let markdown = Markdown::new(text);
        let mut mentions = paths(text, start, &folders.collect());
        mentions.extend(links(&markdown).filter(|link| link.range.start >= start));
        mentions.sort_by_key(|mention| (mention.range.start, !mention.is_certain));
        mentions.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        let mut found = Vec::from_iter(self.backslashes(&mentions));
        found.extend(self.missing(&self.subject.found.path, &markdown, &mentions, MOST_IN_BODY));
        found
    }

    /// A reference is often a copy of other docs, so one finding stands for all its dead links.
    pub fn check_document(&self, document: &Bundled) -> Vec<Diagnostic> {
        let markdown = Markdown::new(&document.text);
        let mentions: Vec<_> = links(&markdown).filter(|link| link.path.ends_with(".md")).collect();
        self.missing(&document.file.path, &markdown, &mentions, 1)
    }

    /// Whether `path` leads somewhere from the file, the skill, its plugin or the user's project.
    fn exists(&self, from: &Path, path: &str, is_certain: bool) -> bool {
        let (found, environment) = (self.subject.found, &self.subject.library.scan.environment);
        let folder = found.folder();
        let project = folder.ancestors().find(|up| up.ends_with(".claude")).and_then(Path::parent);
        let others = [
            from.parent().filter(|own| *own != folder),
            found.plugin().map(|plugin| &*plugin.root),
            project.filter(|project| *project != environment.home),
            environment.repository.as_deref().filter(|_| !is_certain),
        ];
        self.files.contains(path.trim_start_matches("./"))
            || others.into_iter().flatten().chain([folder]).any(|base| base.join(path).exists())
    }

    fn missing(
        &self,
        file: &Path,
        markdown: &Markdown,
        mentions: &[Mention],
        most: usize,
    ) -> Vec<Diagnostic> {
        let is_shown = |mention: &Mention| {
            let before = markdown.around(&mention.range).0.to_lowercase();
            let is_sample = |block: &str| {
                let language = block.lines().next().unwrap_or("").trim_matches(['`', '~', ' ']);
                !matches!(language, "" | "bash" | "sh" | "shell" | "zsh" | "powershell")
            };
            SHOWN.split('|').any(|word| before.contains(word))
                || markdown.block(mention.range.start).is_some_and(is_sample)
        };
        let mut seen = FxHashSet::default();
        let candidates = mentions.iter().filter(|mention| {
            !self.files.contains(mention.path)
                && !is_placeholder(mention.path)
                && !workflow::is_step(mention.path)
                && (mention.is_certain || !is_shown(mention))
                && seen.insert(mention.path.trim_start_matches("./"))
        });
        let missing: Vec<_> = (candidates.take(MOST_LOOKUPS))
            .map(|mention| (mention, unescaped(mention.path)))
            .filter(|(mention, path)| !self.exists(file, path, mention.is_certain))
            .collect();
        let found = missing.iter().take(most).enumerate().map(|(number, (mention, path))| {
            let more = and_more(if number + 1 == most { missing.len() - number } else { 1 });
            let message = format!("{}{more} leads nowhere", clipped(mention.path));
            let remedy = match self.namesake(path) {
                Some(other) => format!("did you mean {other}?"),
                None => "add the file, or correct the path".into(),
            };
            Diagnostic::new(&BROKEN_LINK, file, message, remedy)
                .at(markdown.text, mention.range.clone())
        });
        found.collect()
    }

    /// A bundled file of the same name, in another folder or in another case.
    fn namesake(&self, path: &str) -> Option<&str> {
        let name = path.rsplit('/').next()?;
        let namesake =
            self.bundle.files.iter().find(|other| other.name().eq_ignore_ascii_case(name));
        namesake.map(|other| &*other.file.relative)
    }

    fn backslashes(&self, mentions: &[Mention]) -> Option<Diagnostic> {
        let text = self.subject.text;
        // The backslash of `.\`, or the one after an anchor, stands before the mention.
        let whole = mentions.iter().map(|Mention { range, .. }| {
            range.start - usize::from(text[..range.start].ends_with('\\'))..range.end
        });
        let slanted: Vec<_> =
            whole.filter(|at| text[at.clone()].replace("\\_", "_").contains('\\')).collect();
        let first = slanted.first()?;
        let fixes: Vec<_> = slanted.iter().filter_map(|at| self.forward(at.clone())).collect();
        let is_guess = fixes.iter().any(|(_, path)| !self.has_file(path));
        let (safety, remedy) = (Safety::unless_guess(is_guess), "use forward slashes");
        let fix = self.subject.rewrite(remedy, safety, spliced_all(text, fixes));
        let shown = clipped(&text[first.clone()]);
        let message = format!("{shown}{} uses backslashes", and_more(slanted.len()));
        Some(self.subject.at(&BACKSLASH_PATH, first.clone(), message, remedy).fixed_by(fix))
    }

    fn has_file(&self, path: &str) -> bool {
        self.files.contains(path.trim_start_matches("./").trim_start_matches('/'))
    }

    /// The path at `range` with forward slashes, unless it is only part of a path, or one of its
    /// backslashes may be an escape.
    fn forward(&self, range: Range<usize>) -> Option<(Range<usize>, String)> {
        let (text, written) = (self.subject.text, &self.subject.text[range.clone()]);
        let is_bound = |c: char| "\n`\"'()[]<>|;，。".contains(c);
        let before =
            &text[text.ceil_char_boundary(range.start.saturating_sub(LONGEST_PATH))..range.start];
        let after = &text[range.end..text.floor_char_boundary(range.end + LONGEST_PATH)];
        // A path with a space in it, as in `C:\My scripts\a.py`, goes on in the next word.
        let left = before.rsplit(is_bound).next()?.rsplit(' ').take(2);
        let right = after.split(is_bound).next()?.split(' ').next()?;
        let is_open =
            |word: &str| word.contains('\\') && !has_ending(word.trim_end_matches([',', '.', ':']));
        let path = written.replace("\\\\", "/").replace('\\', "/");
        let is_doubtful = written.contains("\\_")
            || written.contains("\\\\")
            || written.rsplit('\\').skip(1).any(has_ending);
        let is_part = { left }.any(is_open) || right.contains('\\');
        (!is_part && (!is_doubtful || self.has_file(&path))).then_some((range, path))
    }
}
