//! Reads one `skills` or `commands` folder as Claude Code does, and keeps what it would pass over.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::find::Find;
use super::meta::Meta;
use super::release::PLUGIN_FILE;
use super::{obstacles, read};
pub use crate::agent::common::search::folder_name;
use crate::agent::text_link;
use crate::agent::{Kind, Obstacle, Scope};
use crate::base::disk::{self, real};
use crate::base::limits::{FOLDER_DEPTH, SEARCHED_FOLDERS, SKILL_FILE_BYTES};
use crate::base::text::collate;
use crate::skill::written::Written;
use crate::skill::{Content, FILE_NAME, Skill, files};

/// How far below a folder without a SKILL.md a misplaced one is looked for.
const STRAY_DEPTH: usize = 3;
/// How the names end of folders that people keep among their skills for other things.
const SHARED_FOLDERS: &str = "assets common docs examples learned lib references resources scripts \
    shared templates tests utils workspace";

pub struct Child {
    pub name: String,
    pub path: PathBuf,
    pub is_link: bool,
    /// After following a link.
    pub is_folder: bool,
}

/// A folder's entries, in Claude Code's order.
pub fn children(folder: &Path) -> io::Result<Vec<Child>> {
    let children = fs::read_dir(folder)?.flatten().filter_map(|entry| {
        let (kind, path) = (entry.file_type().ok()?, entry.path());
        let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        let name = entry.file_name().to_string_lossy().into_owned();
        Some(Child { name, path, is_link: kind.is_symlink(), is_folder })
    });
    let mut children: Vec<_> = children.collect();
    children.par_sort_unstable_by(|a, b| collate(&a.name, &b.name));
    Ok(children)
}

/// What Claude calls the skill in this folder.
pub fn skill_name(scope: &Scope, folder: &str) -> String {
    let Scope::Plugin(plugin) = scope else { return folder.to_owned() };
    let units = folder.encode_utf16().map(|unit| char::from_u32(unit.into()).unwrap_or('-'));
    let safe = units.map(|c| if crate::base::text::is_js_word(c) { c } else { '-' });
    format!("{}:{}", plugin.name, safe.collect::<String>())
}

/// The skill whose file is at `path`, by the name of `folder`.
pub fn skill_at(path: &Path, folder: &str, scope: &Scope) -> Find {
    Find::new(skill_name(scope, folder), scope.clone(), Kind::Skill, Skill::read(path), real(path))
}

pub fn is_plugin(folder: &Path) -> bool {
    folder.join(PLUGIN_FILE).exists()
}

/// What a `skills` folder holds.
#[derive(Default)]
pub struct Contents {
    pub found: Vec<Find>,
    /// Its subfolders that are plugins.
    pub plugins: Vec<PathBuf>,
}

pub fn skills(folder: &Path, scope: &Scope) -> Contents {
    let children = match children(folder) {
        Ok(children) => children,
        Err(_) if folder.symlink_metadata().is_err() => return Contents::default(),
        Err(error) => {
            let linked = behind_text_link(folder, |target| skills(target, scope).found);
            let found = linked.unwrap_or_else(|| vec![closed(folder, scope, &error)]);
            return Contents { found, plugins: Vec::new() };
        }
    };
    let real_folder = real(folder);
    let read = |child: &Child| {
        let plugin = (child.is_folder && is_plugin(&child.path)).then(|| child.path.clone());
        let found = match own_skill(child, &real_folder, scope) {
            Some(found) => vec![found],
            None if plugin.is_some() => Vec::new(),
            None => strays(child, scope),
        };
        (found, plugin)
    };
    let (found, plugins): (Vec<_>, Vec<_>) = children.par_iter().map(read).unzip();
    Contents {
        found: found.into_iter().flatten().collect(),
        plugins: plugins.into_iter().flatten().collect(),
    }
}

/// The common case, with as few system calls as it takes.
fn own_skill(child: &Child, real_parent: &Path, scope: &Scope) -> Option<Find> {
    let path = child.path.join(FILE_NAME);
    let metadata = path.symlink_metadata().ok()?;
    let found = if metadata.is_symlink() {
        let found = skill_at(&path, &child.name, scope);
        if path.exists() { found } else { found.blocked(Obstacle::BrokenLink) }
    } else {
        let real_folder =
            if child.is_link { real(&child.path) } else { real_parent.join(&child.name) };
        let real_path = real_folder.join(FILE_NAME);
        let (name, scope) = (skill_name(scope, &child.name), scope.clone());
        let is_long = (read::HEAD_BYTES as u64..=SKILL_FILE_BYTES).contains(&metadata.len());
        match (is_long && metadata.is_file()).then(|| read::head(&path)).flatten() {
            Some((head, frontmatter)) => {
                Find::from_head(name, scope, Kind::Skill, (&head, &frontmatter), real_path)
            }
            None => {
                let skill =
                    Skill::from_bytes(&path, disk::read_known(&path, &metadata, SKILL_FILE_BYTES));
                Find::new(name, scope, Kind::Skill, skill, real_path)
            }
        }
    };
    Some(match child.path.file_name().and_then(|name| name.to_str()) {
        Some(_) => found,
        None => found.blocked(obstacles::bad_name("its name is not UTF-8")),
    })
}

/// A folder or link that can't be opened, standing as an entry so that the user sees why.
fn closed(path: &Path, scope: &Scope, error: &io::Error) -> Find {
    let name = folder_name(path);
    if path.is_symlink() && !path.exists() {
        return skill_at(path, &name, scope).blocked(Obstacle::BrokenLink);
    }
    skill_at(&path.join(FILE_NAME), &name, scope).blocked(Obstacle::Unreadable(error.to_string()))
}

/// What the user may take for skills in an entry of a `skills` folder that has no SKILL.md.
fn strays(child: &Child, scope: &Scope) -> Vec<Find> {
    if child.is_folder {
        let is_passed_over = child.name.starts_with('.')
            || files::is_tooling(&child.name)
            || super::release::is_reserved_folder(&child.name);
        let found = if is_passed_over { return Vec::new() } else { misplaced(&child.path, scope) };
        return if found.is_empty() { Vec::from_iter(without_file(child, scope)) } else { found };
    }
    if let Err(error) = child.path.metadata() {
        return child.is_link.then(|| closed(&child.path, scope, &error)).into_iter().collect();
    }
    if let Some((target, reason)) = text_link::to_folder(&child.path) {
        let file = Some(target.join(FILE_NAME)).filter(|file| file.exists());
        let found = skill_at(file.as_ref().unwrap_or(&child.path), &child.name, scope);
        return vec![found.blocked(Obstacle::TextLink(reason))];
    }
    let (stem, ending) = child.name.rsplit_once('.').unwrap_or_default();
    let loose = || skill_at(&child.path, stem, scope).blocked(Obstacle::LooseFile);
    let is_meant = |found: &Find| {
        let has_description = |written: Written| written.field("description").is_some();
        !stem.to_lowercase().starts_with("readme")
            && (child.name == FILE_NAME
                || Written::find(&found.skill().text).is_some_and(has_description))
    };
    match &*ending.to_lowercase() {
        "md" => Some(loose()).filter(is_meant).into_iter().collect(),
        "skill" if !child.path.with_extension("").is_dir() => {
            let archive = Skill::from_bytes(&child.path, Err(io::Error::other("it is an archive")));
            let found = Find::new(
                skill_name(scope, stem),
                scope.clone(),
                Kind::Skill,
                archive,
                child.path.clone(),
            );
            vec![found.blocked(Obstacle::LooseFile)]
        }
        _ => Vec::new(),
    }
}

/// What `read` finds in the folder that `link` would lead to, had Git not written it as text.
fn behind_text_link(link: &Path, read: impl Fn(&Path) -> Vec<Find>) -> Option<Vec<Find>> {
    let (target, reason) = text_link::to_folder(link).filter(|(target, _)| target.is_dir())?;
    Some(
        read(&target)
            .into_iter()
            .map(|it| it.blocked(Obstacle::TextLink(reason.clone())))
            .collect(),
    )
}

/// A folder that is meant as a skill and has no SKILL.md, unlike one of files that skills share.
fn without_file(folder: &Child, scope: &Scope) -> Option<Find> {
    let files = children(&folder.path).ok()?;
    let is_installed = matches!(scope, Scope::Personal | Scope::Project);
    let is_shared = folder.name.starts_with('_')
        || SHARED_FOLDERS.split(' ').any(|it| folder.name.ends_with(it));
    let instead = files.iter().filter(|it| !it.is_folder).find(|file| {
        let name = file.name.to_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        matches!(stem, "skill" | "instructions" | "prompt")
            || (is_installed && (name.ends_with(".md") || stem == "manifest"))
    });
    let obstacle = obstacles::no_skill_file(instead.map(|file| &*file.name));
    (!is_shared && (instead.is_some() || (is_installed && files.is_empty())))
        .then(|| skill_at(&folder.path.join(FILE_NAME), &folder.name, scope).blocked(obstacle))
}

/// Skills in or below `top` whose file has the wrong name or depth.
pub fn misplaced(top: &Path, scope: &Scope) -> Vec<Find> {
    let mut found = Vec::new();
    let mut level = vec![top.to_owned()];
    for depth in 0..=STRAY_DEPTH {
        for folder in std::mem::take(&mut level).into_iter().take(SEARCHED_FOLDERS) {
            let children = match children(&folder) {
                Err(error) if depth == 0 => return vec![closed(top, scope, &error)],
                children => children.unwrap_or_default(),
            };
            let name = folder_name(&folder);
            if let Some(file) = children
                .iter()
                .find(|child| !child.is_folder && is_meant_as_skill_file(&child.name, &name))
            {
                let stray = skill_at(&file.path, &name, scope);
                let obstacle = if file.name == FILE_NAME {
                    Obstacle::TooDeep(1)
                } else {
                    Obstacle::WrongFileName
                };
                let is_named_after_folder = !file.name.to_lowercase().contains("skill.")
                    && !file.name.eq_ignore_ascii_case("skills.md");
                if !is_named_after_folder || stray.reading.declared_description.is_some() {
                    found.push(stray.blocked(obstacle));
                    continue;
                }
            }
            let is_searched = |child: &Child| {
                child.is_folder && !child.is_link && !files::is_tooling(&child.name)
            };
            level.extend(children.into_iter().filter(is_searched).map(|child| child.path));
        }
        if !found.is_empty() && depth == 0 {
            break;
        }
    }
    found
}

fn is_meant_as_skill_file(file: &str, folder: &str) -> bool {
    let lower = file.trim().to_lowercase();
    matches!(
        &*lower,
        "skill.md" | "skills.md" | "skill.md.txt" | "skill.md.md" | "skill.txt" | "skill.markdown"
    ) || file.strip_suffix(".md") == Some(folder)
}

/// The commands in and below `folder`: each folder's files, then its subfolders.
pub fn commands(folder: &Path, scope: &Scope) -> Vec<Find> {
    if let Some(found) = behind_text_link(folder, |target| commands(target, scope)) {
        return found;
    }
    let prefix = match scope {
        Scope::Plugin(plugin) => format!("{}:", plugin.name),
        _ => String::new(),
    };
    let mut files = Vec::new();
    let own_name = [&*prefix, &folder_name(folder)].concat();
    collect_commands(folder, (&own_name, &prefix), &mut HashSet::new(), &mut files);
    let read = |(name, kind, path): (String, Kind, PathBuf)| {
        let found = Find::new(name, scope.clone(), kind, Skill::read(&path), real(&path));
        let is_dangling = matches!(found.skill().content, Content::Unreadable(_)) && !path.exists();
        if is_dangling { found.blocked(Obstacle::BrokenLink) } else { found }
    };
    files.into_par_iter().map(read).collect()
}

fn collect_commands(
    folder: &Path,
    (own_name, prefix): (&str, &str),
    seen: &mut HashSet<PathBuf>,
    files: &mut Vec<(String, Kind, PathBuf)>,
) {
    let Ok(children) = children(folder) else { return };
    if seen.len() >= SEARCHED_FOLDERS
        || prefix.matches(':').count() > FOLDER_DEPTH
        || !seen.insert(real(folder))
    {
        return;
    }
    let (folders, here): (Vec<_>, Vec<_>) = children.into_iter().partition(|child| child.is_folder);
    // A SKILL.md makes its folder one command, and hides the files beside it.
    match here.iter().find(|file| file.name.eq_ignore_ascii_case(FILE_NAME)) {
        Some(file) => files.push((own_name.to_owned(), Kind::Skill, file.path.clone())),
        None => files.extend(here.into_iter().filter_map(|file| {
            Some(([prefix, file.name.strip_suffix(".md")?].concat(), Kind::Command, file.path))
        })),
    }
    for child in folders.iter().filter(|child| child.name != "node_modules") {
        let name = [prefix, &child.name].concat();
        collect_commands(&child.path, (&name, &format!("{name}:")), seen, files);
    }
}

/// Sorts as Claude Code sorts names. Of two equal names the first stays first.
pub fn sort_by_name(found: &mut [Find]) {
    found.sort_by(|a, b| collate(&a.name, &b.name));
}

/// The workflows directly in `folder`.
pub fn workflows(folder: &Path, scope: &Scope) -> Vec<Find> {
    let scripts = children(folder).unwrap_or_default().into_iter();
    let workflows = scripts.filter(|child| child.name.ends_with(".js")).filter_map(|child| {
        let script = Skill::read(&child.path);
        let name = skill_name(scope, "") + &Meta::of(&script.text)?.name;
        Some(Find::new(name, scope.clone(), Kind::Workflow, script, real(&child.path)))
    });
    workflows.collect()
}
