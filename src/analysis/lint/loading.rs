//! Skills that the agent never loads, and the files that stop them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::rule::rules;
use super::subject::Subject;
use super::{Action, Diagnostic, Fix, Safety};
use crate::agent::{Kind, Notice, NoticeKind, Obstacle, Status};

use crate::base::disk::real;
use crate::library::{Library, SkillId};
use crate::skill::{FILE_NAME, create};

/// How people name a folder in which they keep skills from loading.
const PARKING_WORDS: &str = "disabled disable off inactive unused parked hidden archive archived \
    archives backup backups bak old deprecated retired legacy draft drafts wip trash tmp attic";
const CHINESE_PARKING_WORDS: [&str; 9] =
    ["停用", "禁用", "备份", "備份", "归档", "存档", "废弃", "草稿", "旧"];

rules! {
    NOT_LOADED: Error "not-loaded",
    "The agent never loads the skill",
    "Only `skills/<name>/SKILL.md` loads, in a plugin as elsewhere. A `skill.md`, a loose file, a \
     folder one level too deep, a link that leads nowhere, a reserved folder name and a file over \
     1,000,000 bytes are silently skipped. With `--agent`, it is any skill that this agent drops.";

    BROKEN_PLUGIN: Error "broken-plugin",
    "A plugin or a marketplace does not load",
    "Its plugin.json or marketplace.json is not JSON, lacks a field that Claude Code needs, or \
     names a `source` or a path that leads nowhere. Its skills are missing from the listing.";

    BROKEN_SETTINGS: Error "broken-settings",
    "Claude Code ignores a settings file",
    "A comment, a trailing comma or one bad value makes Claude Code drop the whole file, with its \
     `skillOverrides`, its enabled plugins and its budget. Checked only when no PATH is given.";

    FILE_NAME_CASE: Warning "file-name-case",
    "The skill loads only on a disk that ignores letter case",
    "On macOS and Windows a `skill.md` opens as `SKILL.md`. On Linux, and so in most containers \
     and CI runs, the skill is missing.";

    NOT_OFFERED: Hint "not-offered",
    "A skill is kept where Claude Code does not look",
    "It is only in `.agents/skills`, which other agents read, or it is in a marketplace whose \
     entries all pick other skills. That may be meant.";
}

/// Whether there is nothing to say of an entry: it is off on purpose, another's double, no
/// Markdown, or a copy that claude.ai replaces.
pub(super) fn is_set_aside(library: &Library, entry: SkillId) -> bool {
    let is_installed = library.scan.source.paths.is_empty();
    let entry = &library.entries[entry];
    match &entry.status {
        _ if entry.kind == Kind::Workflow || entry.is_synced => true,
        Status::Off | Status::NotLoaded(Obstacle::NotOffered(_)) => is_installed,
        Status::Duplicate { of } => library.is_asked(*of),
        Status::NotLoaded(Obstacle::Disabled(_)) => true,
        _ => false,
    }
}

pub(super) fn check(subject: &Subject, entry: SkillId) -> Option<Diagnostic> {
    let library = subject.library;
    let Status::NotLoaded(obstacle) = &library.entries[entry].status else {
        return file_name_case(subject);
    };
    let rule = match obstacle {
        // These depend on the settings and on how the agent is started, not on the skill.
        Obstacle::Disabled(_) | Obstacle::Startup(_) => return None,
        Obstacle::Elsewhere(_) | Obstacle::NotOffered(_) => &NOT_OFFERED,
        Obstacle::PluginBroken(_) => {
            // Said once: by the manifest's notice, or at the plugin's first skill.
            let plugin = subject.found.plugin()?;
            let mut notices = library.scan.notices.iter();
            let mut own = library.skills().filter(|(_, it)| it.plugin() == Some(plugin));
            if notices.any(|notice| notice.path.starts_with(&plugin.root))
                || own.next().is_none_or(|(first, _)| first != entry)
            {
                return None;
            }
            &BROKEN_PLUGIN
        }
        _ => &NOT_LOADED,
    };
    let reason = library.entries[entry].reason.clone()?;
    let message = match obstacle {
        Obstacle::Rejected(_) => {
            format!("{} does not load the skill: {}", library.profile().name, reason.cause)
        }
        Obstacle::WrongFileName if is_miscased(subject.found.path.file_name()?) => {
            format!("the skill loads only on a disk that ignores case: {}", reason.cause)
        }
        _ => format!("the skill does not load: {}", reason.cause),
    };
    Some(subject.whole(rule, message, reason.remedy).fixed_by(moved(subject, obstacle)))
}

fn is_miscased(name: &OsStr) -> bool {
    name != FILE_NAME && name.eq_ignore_ascii_case(FILE_NAME)
}

fn file_name_case(subject: &Subject) -> Option<Diagnostic> {
    let name = subject.found.miscased_name()?;
    let message = format!("its file is named {name}, so it loads only on a disk that ignores case");
    let remedy = format!("rename it to {FILE_NAME}; in a repository, with `git mv`");
    Some(subject.whole(&FILE_NAME_CASE, message, remedy))
}

fn moved(subject: &Subject, obstacle: &Obstacle) -> Option<Fix> {
    let skill = subject.found.skill();
    let (file, folder) = (skill.path.file_name()?.to_str()?, skill.folder());
    let is_described = subject.written.as_ref().is_some_and(|w| w.field("description").is_some());
    let (from, to, safety): (&Path, PathBuf, _) = match obstacle {
        Obstacle::WrongFileName if file.eq_ignore_ascii_case(FILE_NAME) => {
            (&skill.path, folder.join(FILE_NAME), Safety::Safe)
        }
        // A file given as a PATH may be any Markdown, such as a subagent's.
        Obstacle::WrongFileName if !folder.ends_with("skills") => {
            let stem = file.split('.').next()?;
            let is_meant = stem.to_lowercase().starts_with("skill") || folder.ends_with(stem);
            let to = (is_described && is_meant).then(|| folder.join(FILE_NAME))?;
            (&skill.path, to, Safety::Unsafe)
        }
        Obstacle::LooseFile | Obstacle::WrongFileName if is_described => {
            let stem = Some(file.rsplit_once('.')?.0).filter(|s| !s.eq_ignore_ascii_case("skill"));
            let name = stem.map(str::to_owned).or_else(|| subject.read.text("name"))?;
            create::check_folder_name(&name).ok()?;
            let own = Some(folder.join(name)).filter(|own| own.symlink_metadata().is_err())?;
            (&skill.path, own.join(FILE_NAME), Safety::Unsafe)
        }
        Obstacle::TooDeep(_) => {
            let places = &subject.library.scan.places;
            let skills = folder.ancestors().find(|up| places.iter().any(|place| place == up))?;
            (folder, skills.join(folder.file_name()?), Safety::Unsafe)
        }
        _ => return None,
    };
    if !subject.found.is_surely_skill() || stays(subject, from, &to) {
        return None;
    }
    // A relative link would lead elsewhere from another folder.
    let is_movable = !from.is_symlink() || from.parent() == to.parent();
    let title = format!("move it to {}", subject.library.shorten(&to));
    (is_movable && to.symlink_metadata().is_err()).then(|| Fix {
        title,
        safety,
        action: Action::Move { from: from.to_owned(), to },
    })
}

/// Whether a stray is where it is on purpose: parked, or in a checkout or a linked folder that the
/// move would take it out of.
fn stays(subject: &Subject, from: &Path, to: &Path) -> bool {
    let places = &subject.library.scan.places;
    let mut below = from.ancestors().take_while(|up| !places.iter().any(|place| place == up));
    let own =
        if from.is_dir() || to.parent() != from.parent() { from } else { subject.found.folder() };
    let is_parked = |part: &Path| {
        let name = part.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut words = name.split(|c: char| !c.is_alphanumeric());
        let is_parking = |word: &str| PARKING_WORDS.split_whitespace().any(|it| it == word);
        // In a skill's own name only an ending counts: `db-backup` is a skill, `db.bak` is parked.
        name.starts_with(['_', '.', '~'])
            || CHINESE_PARKING_WORDS.iter().any(|word| part != own && name.contains(word))
            || if part == own {
                name.split('.').skip(1).any(is_parking) || name.ends_with("disabled")
            } else {
                words.any(is_parking)
            }
    };
    let mut left = from.ancestors().skip(1).take_while(|up| !to.starts_with(up));
    let is_kept_together = |up: &Path| {
        up.is_symlink()
            || [".git", ".hg", ".jj", ".claude-plugin"].iter().any(|it| up.join(it).exists())
    };
    let is_placed = places.iter().any(|place| from.starts_with(place));
    (is_placed && below.any(is_parked)) || left.any(is_kept_together)
}

/// Faults in the settings and manifests that the user asked about.
pub(super) fn check_notices(library: &Library) -> Vec<Diagnostic> {
    let source = &library.scan.source;
    let is_asked = |notice: &&Notice| {
        let is_given = |path: &PathBuf| {
            let given = library.scan.environment.cwd.join(path);
            let root = given.ancestors().find(|up| up.ends_with(".claude-plugin"));

            real(&notice.path).starts_with(real(root.unwrap_or(&given)))
        };
        source.paths.is_empty()
            || (notice.kind != NoticeKind::Settings
                && (!source.with_installed || source.paths.iter().any(is_given)))
    };
    // The skills that a broken plugin takes with it may carry a more exact remedy.
    let remedies: FxHashMap<_, _> = (library.entries.iter())
        .filter_map(|entry| match &entry.obstacle {
            Some(Obstacle::PluginBroken(reason)) => Some((&*reason.cause, &*reason.remedy)),
            _ => None,
        })
        .collect();
    let found = library
        .scan
        .notices
        .iter()
        .filter(|it| it.kind != NoticeKind::Limit)
        .filter(is_asked)
        .map(|notice| {
            let (rule, remedy) = match notice.kind {
                NoticeKind::Settings if notice.path.extension().is_some_and(|it| it == "toml") => {
                    (&BROKEN_SETTINGS, "make it valid TOML")
                }
                NoticeKind::Settings => (&BROKEN_SETTINGS, "make it plain JSON with valid values"),
                NoticeKind::Plugin | NoticeKind::Limit => {
                    (&BROKEN_PLUGIN, "fix the file, or install the plugin again")
                }
            };
            let remedy = remedies.get(&*notice.message).copied().unwrap_or(remedy);
            let (line, column) = json_position(&notice.message).unwrap_or((1, 1));
            Diagnostic {
                line,
                column,
                ..Diagnostic::new(rule, &notice.path, &notice.message, remedy)
            }
        });
    found.collect()
}

/// The position at the end of a JSON parser's message.
fn json_position(message: &str) -> Option<(usize, usize)> {
    let (line, column) = message.rsplit_once(" at line ")?.1.split_once(" column ")?;
    Some((line.parse().ok()?, column.parse::<usize>().ok()?.max(1)))
}
