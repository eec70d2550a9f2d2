//! Paths that reach a skill's files by way of where its author had it installed.

use std::ops::Range;
use std::path::Path;

use super::diagnostic::{and_more, clipped};
use super::mentions::LONGEST_PATH;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Safety};
use crate::agent::Scope;
use crate::base::disk::real;
use crate::base::text::spliced_all;

const HOMES: [&str; 3] = ["~/", "$HOME/", "${HOME}/"];
const MOST_LOOKUPS: usize = 200;

rules! {
    HARD_CODED_PATH: Warning "hard-coded-path",
    "A path assumes that the skill is installed somewhere else",
    "`~/.claude/skills/notes/scripts/a.py` leads nowhere once `notes` comes in a plugin or with a \
     project. Claude Code fills in `${CLAUDE_SKILL_DIR}` and `${CLAUDE_PLUGIN_ROOT}` wherever it \
     is. For a PATH that is no plugin this is a hint, as it may yet be installed there.";
}

pub(super) fn check(subject: &Subject) -> Option<Diagnostic> {
    let places = memchr::memmem::find_iter(subject.body().as_bytes(), ".claude/");
    let paths = places.take(MOST_LOOKUPS).map(|at| subject.in_file(at..at).start);
    let mut fixes: Vec<_> = paths.filter_map(|at| portable_start(subject, at)).collect();
    fixes.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    let (first, variable) = fixes.first()?;
    let (shown, more) = (clipped(&subject.text[first.clone()]), and_more(fixes.len()));
    let is_placed = subject.found.scope != Scope::Path;
    let message = match subject.found.plugin() {
        Some(_) => format!("{shown}{more} is not where a plugin's files are installed"),
        None if is_placed => format!("{shown}{more} is not where the skill is installed"),
        None => format!("{shown}{more} works only where the skill is installed just there"),
    };
    let replaced: String = fixes.iter().map(|(range, _)| &subject.text[range.clone()]).collect();
    let (remedy, after) = (format!("write {variable}"), spliced_all(subject.text, fixes.clone()));
    let fix = subject.replace(&replaced, &remedy, Safety::Unsafe, after);
    let found = subject.at(&HARD_CODED_PATH, first.clone(), message, remedy);
    Some(found.fixed_by(fix).softened(!is_placed))
}

/// For the path with `.claude/` at `at`: the part that says where the skill or its plugin is, and
/// the variable that says so too. `None` unless it means a file of theirs and misses it.
fn portable_start(subject: &Subject, at: usize) -> Option<(Range<usize>, &'static str)> {
    let (text, found) = (subject.text, subject.found);
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./~@${}".contains(byte);
    let start = at - text[..at].bytes().rev().take(LONGEST_PATH).take_while(is_part).count();
    let end = at + text[at..].bytes().take(LONGEST_PATH).take_while(is_part).count();
    let written = text[start..end].trim_end_matches(['.', '}']);
    let inside = written.get(at + ".claude/".len() - start..).filter(|it| !it.contains(".."))?;
    let own = format!("skills/{}/", found.folder_name());
    let (rest, base, variable) = match inside.strip_prefix(&own).filter(|_| found.owns_folder()) {
        Some(rest) => (rest, found.folder(), "${CLAUDE_SKILL_DIR}"),
        None => {
            let root = &*found.plugin()?.root;
            let tails = inside.match_indices('/').map(|(at, _)| &inside[at + 1..]);
            let tails = tails.filter(|it| inside.starts_with("plugins/") && it.contains('/'));
            let whole = Some(inside).filter(|it| it.starts_with("skills/"));
            let mut tails = whole.into_iter().chain(tails).filter(|it| !it.starts_with('/'));
            (tails.find(|tail| root.join(tail).is_file())?, root, "${CLAUDE_PLUGIN_ROOT}")
        }
    };
    let meant = Some(base.join(rest)).filter(|it| it.starts_with(base) && it.is_file())?;
    let environment = &subject.library.scan.environment;
    let project = found.folder().ancestors().find(|up| up.ends_with(".claude"));
    let project = project.and_then(Path::parent).filter(|it| *it != environment.home);
    let target = match HOMES.iter().find_map(|home| written.strip_prefix(home)) {
        Some(below) => environment.home.join(below),
        None if written.contains("CLAUDE_PROJECT_DIR") || !written.contains('$') => {
            let path = if written.starts_with('/') { written } else { &written[at - start..] };
            project.unwrap_or(&environment.cwd).join(path)
        }
        None => return None,
    };
    let is_missed = found.plugin().is_some() || real(&target) != real(&meant);
    is_missed.then(|| (start..start + written.len() - rest.len() - 1, variable))
}
