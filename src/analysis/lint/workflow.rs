//! Workflow skills, which keep each step in `workflow/stepNN-action.md`, perhaps a folder per mode.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagnostic;
use super::bundle::{Bundle, Bundled};
use super::diagnostic::{MOST_PER_FILE, clipped};
use super::rule::rules;
use super::subject::Subject;

rules! {
    MISSING_STEP: Warning "missing-step",
    "A workflow names a step that has no file",
    "In a skill that keeps its steps as `workflow/stepNN-action.md`, Claude stops or improvises at \
     the missing one.";

    UNNAMED_STEP: Warning "unnamed-step",
    "A workflow has a step that nothing names",
    "Neither SKILL.md nor another file names the step's file, so Claude skips it.";

    REPEATED_STEP: Warning "repeated-step",
    "Two steps of a workflow have the same number",
    "Their order is then unclear. Each mode's folder has its own numbers, and `step02a` and \
     `step02b` differ.";
}

/// The `01` of `step01-init.md`, without leading zeros and with any letter after it.
fn number(file_name: &str) -> Option<&str> {
    let rest = file_name.strip_suffix(".md")?.strip_prefix("step")?.trim_start_matches(['-', '_']);
    let number = rest.split(['-', '_']).next()?;
    number.starts_with(|c: char| c.is_ascii_digit()).then(|| number.trim_start_matches('0'))
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

pub(super) fn is_step(path: &str) -> bool {
    let (folder, name) = split(path);
    number(name).is_some() && folder.split(['/', '\\']).any(|part| part.starts_with("workflow"))
}

/// Each step's file that `text` names, with the folders written before it.
fn named_steps(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memmem::find_iter(text.as_bytes(), "step").filter_map(|at| {
        let is_part = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let rest = &text[at..text.floor_char_boundary(at + 120)];
        let is_numbered =
            rest["step".len()..].starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let name = is_numbered.then(|| rest.split(|c| !is_part(c)).next())??;
        let name = &name[..name.find(".md")? + ".md".len()];
        let before = &text[text.floor_char_boundary(at.saturating_sub(120))..at];
        let folders = match before.chars().next_back() {
            Some('/' | '\\') => before.rsplit(|c| !is_part(c) && !"/\\".contains(c)).next()?,
            Some(c) if c.is_ascii_alphanumeric() || "-_".contains(c) => return None,
            _ => "",
        };
        number(name).map(|_| at - folders.len()..at + name.len())
    })
}

/// The ways to write a path: whole, and without each of its leading folders.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    [path].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]))
}

pub(super) fn check(subject: &Subject, bundle: &Bundle) -> Vec<Diagnostic> {
    let steps: Vec<_> = bundle.documents().filter(|step| is_step(&step.file.relative)).collect();
    let numbered = bundle.documents().filter(|document| number(document.name()).is_some());
    let present: FxHashSet<_> = numbered.flat_map(|step| endings(&step.file.relative)).collect();
    let own = (&subject.found.path, subject.text, "");
    let others = bundle.documents().filter(|_| !steps.is_empty());
    let others = others.map(|other| (&other.file.path, &*other.text, &*other.file.relative));
    let (mut found, mut named) = (Vec::new(), FxHashSet::default());
    for (path, text, relative) in [own].into_iter().chain(others) {
        let is_of_workflow = !steps.is_empty() && (relative.is_empty() || is_step(relative));
        let mut seen = FxHashSet::default();
        for range in named_steps(text).filter(|range| seen.insert(&text[range.clone()])) {
            let written = text[range.clone()].replace('\\', "/");
            let inside = endings(&written).find(|ending| ending.starts_with("workflow"));
            let inside = inside.unwrap_or(&written).trim_start_matches(['.', '/']);
            // In a mode's folder, a bare name means that mode's step.
            let sibling = format!("{}/{inside}", split(relative).0);
            match present.get(&*sibling).or(present.get(inside)) {
                Some(&step) => named.extend((step != relative).then_some(step)),
                None if (is_of_workflow || is_step(inside)) && found.len() < MOST_PER_FILE => {
                    let message = format!("the step {} has no file", clipped(inside));
                    let remedy = "add the step, or correct its name";
                    found.push(
                        Diagnostic::new(&MISSING_STEP, path, message, remedy).at(text, range),
                    );
                }
                None => {}
            }
        }
    }
    let is_named = |step: &Bundled| endings(&step.file.relative).any(|path| named.contains(path));
    let unnamed = steps.iter().filter(|step| !is_named(step)).take(MOST_PER_FILE);
    let unnamed =
        unnamed.filter(|step| !names_stem(subject.text, step.name().trim_end_matches(".md")));
    found.extend(unnamed.map(|step| {
        let remedy = "name it in SKILL.md or in the step before it, or remove it";
        Diagnostic::new(&UNNAMED_STEP, &step.file.path, "nothing names this step", remedy)
    }));
    found.extend(repeated(&steps).take(MOST_PER_FILE));
    found
}

/// Whether `text` names a step without its `.md`.
fn names_stem(text: &str, stem: &str) -> bool {
    let mut places = memchr::memmem::find_iter(text.as_bytes(), stem);
    places.any(|at| !text[at + stem.len()..].starts_with(".md"))
}

fn repeated(steps: &[&Bundled]) -> impl Iterator<Item = Diagnostic> {
    let mut first = FxHashMap::default();
    steps.iter().filter_map(move |step| {
        let (folder, name) = split(&step.file.relative);
        let earlier = *first.entry((folder, number(name))).or_insert(name);
        let message = format!("this step has the same number as {earlier}");
        (earlier != name).then(|| {
            Diagnostic::new(&REPEATED_STEP, &step.file.path, message, "renumber the steps")
        })
    })
}
