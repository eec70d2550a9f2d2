//! Puts the comparison together.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::findings::{self, Findings};
use super::git::Repository;
use super::pairing::{Pair, pairs};
use super::report::{Change, DiffReport, Level, SkillDiff};
use super::sides::{Side, Sides, locate};
use super::turned::Turned;
use super::{description, sizes, status};
use crate::agent::Entry;
use crate::analysis::Monitor;
use crate::analysis::expectations::Expectations;
use crate::analysis::lint::Choices;
use crate::base::disk::real;
use crate::base::text::lines_at;
use crate::library::Library;

pub const DEFAULT_REVISION: &str = "HEAD";

/// Whether `word` names something on disk and no revision. As for git, it is then a PATH.
pub fn is_only_path(word: &str) -> bool {
    let names_commit = |repository: Repository| repository.commit(word).is_ok();
    Path::new(word).exists() && !Repository::around(&real(word.as_ref())).is_some_and(names_commit)
}

/// Names to compare with, each with its commit's subject.
pub fn revisions(library: &Library) -> Result<Vec<(String, String)>> {
    locate(library)?.0.revisions()
}

/// Compares the skills at `library`'s PATHs, or else in the working directory, with `revision`.
pub fn compare(
    library: &Library,
    revision: &str,
    lint: &Choices,
    monitor: Monitor,
) -> Result<DiffReport> {
    let sides = Sides::load(library, revision)?;
    let Sides { before, after, .. } = &sides;
    let expectations = Expectations::load(&after.library)?;
    let mut pairs = pairs(&sides);
    // Built first: a worker that waits for an index must not be the one that could build it.
    before.tester.warm();
    after.tester.warm();
    let turned = Turned::of(&sides, &pairs, monitor).context("cancelled")?;
    ensure!(!monitor.is_cancelled(), "cancelled");
    let findings = [before, after].map(|side| Findings::of(side, lint));
    let is_asked = |side: &Side, id| side.library.is_asked(id);
    pairs.retain(|it| {
        it.after.is_some_and(|id| is_asked(after, id))
            || it.before.is_some_and(|id| is_asked(before, id))
    });
    let comparison = Comparison { sides: &sides, findings, turned, expectations };
    let mut skills = monitor.map(&pairs, |&pair| comparison.skill(pair)).context("cancelled")?;
    skills.retain(|skill| !skill.changes.is_empty() || skill.before != skill.after);
    skills.sort_by(|a, b| (a.level(), &a.name).cmp(&(b.level(), &b.name)));

    let listing = [before, after].map(|Side { library, .. }| {
        let lines = library.asked().filter_map(|id| library.entries[id].line());
        lines.map(|line| library.model.count(&sides.export.as_in_checkout(line))).sum()
    });
    Ok(DiffReport {
        revision: revision.to_owned(),
        commit: sides.commit.clone(),
        title: after.library.title(),
        listing,
        unchanged: pairs.len() - skills.len(),
        skills,
        shared: comparison.shared(listing),
        tests: comparison.turned.tests,
        tests_rerun: comparison.turned.rerun,
    })
}

struct Comparison<'s> {
    sides: &'s Sides,
    /// Before and after.
    findings: [Findings; 2],
    turned: Turned,
    expectations: Expectations,
}

impl Comparison<'_> {
    fn skill(&self, pair: Pair) -> SkillDiff {
        let Sides { before, after, export, .. } = self.sides;
        let old = pair.before.map(|id| sizes::state(&before.library, id, export));
        let new = pair.after.map(|id| sizes::state(&after.library, id, export));
        let current = pair.after.map(|id| &after.library.entries[id]);
        let entry = current.or(pair.before.map(|id| &before.library.entries[id]));
        let entry = entry.expect("a pair has one side at least");
        let mut changes = status::check(self.sides, pair);
        if let Some(new) = &new {
            let known = pair.before.map_or(&[][..], |id| self.findings[0].about(Some(id)));
            let mut found = findings::check(known, self.findings[1].about(pair.after));
            let is_vague = |it: &Change| it.check == "vague-description";
            let gutted = description::check(self.sides, pair, found.iter().any(is_vague));
            // One cause is told once.
            let is_lost =
                changes.iter().any(|it| it.level == Level::Regression && it.check == "status");
            found.retain(|it| gutted.is_none() || !is_vague(it));
            found.retain(|it| !is_lost || !["not-loaded", "shadowed"].contains(&it.check));
            changes.extend(gutted);
            let tiers = old.as_ref().map(|old| old.tiers);
            changes.extend(sizes::check(
                tiers,
                new.tiers,
                self.expectations.ceilings((&*entry.name, &*entry.path)),
            ));
            changes.extend(found);
            changes.extend(self.turned.changes.get(&pair.after).into_iter().flatten().cloned());
            for change in changes.iter_mut().filter(|change| change.place.is_none()) {
                change.place = Some((entry.path.clone(), line_of(entry, change.check)));
            }
        }
        let path = export.original_of(&entry.path);
        let changes = self.finished(Some((&*entry.name, &*path)), changes);
        SkillDiff { name: entry.name.clone(), path, before: old, after: new, changes }
    }

    fn shared(&self, [old, new]: [usize; 2]) -> Vec<Change> {
        let mut changes =
            findings::check(self.findings[0].about(None), self.findings[1].about(None));
        let ceiling = self.expectations.listing_ceiling();
        changes.extend(sizes::over_ceiling("listing", "the listing", Some(old), new, ceiling));
        changes.extend(self.turned.changes.get(&None).into_iter().flatten().cloned());
        self.finished(None, changes)
    }

    fn finished(&self, skill: Option<(&str, &Path)>, mut changes: Vec<Change>) -> Vec<Change> {
        for change in changes.iter_mut().filter(|change| change.level < Level::Known) {
            if let Some(reason) =
                self.expectations.known(skill, change.check, change.prompt.as_deref())
            {
                let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
                (change.level, change.message) =
                    (Level::Known, format!("known{reason}: {}", change.message));
            }
        }
        changes.sort_by_key(|change| change.level);
        changes
    }
}

/// The line of a skill's file that a check is about.
fn line_of(entry: &Entry, check: &str) -> usize {
    let text = &entry.skill().text;
    let field =
        || lines_at(text, 0..text.len()).position(|(_, line)| line.starts_with("description"));
    1 + ["description", "tier1"].contains(&check).then(field).flatten().unwrap_or(0)
}
