//! Finds what is wrong with skills, and fixes what it can. `docs/lint.md` has the rules.

mod audience;
mod backslashes;
mod blocked;
mod body;
mod bundle;
mod calls;
mod catalog;
mod diagnostic;
mod examples;
mod fences;
mod fields;
mod fix;
mod greed;
mod head;
mod ineffective;
mod installed_paths;
mod invisible;
mod isolated;
mod links;
mod lists;
mod loading;
mod markdown;
mod mcp;
mod mentions;
mod options;
mod placeholders;
mod plan;
mod portable;
mod portable_fixes;
mod reach;
mod references;
mod repair;
mod rivals;
mod rule;
mod shared;
mod spec;
mod subject;
mod syntax;
#[cfg(test)]
mod tests;
mod trust;
mod twins;
mod unseen;
mod values;
mod wording;
mod workflow;

use rayon::prelude::*;

pub use diagnostic::{Diagnostic, Excerpt};
pub use fences::lost_frontmatter;
pub use fix::{Action, Fix, Patch, Safety};
pub use options::{Choices, Options};
pub use plan::plan;
pub use rule::{Rule, Severity};
pub use spec::Target;
pub use trust::{Capability, capabilities};

use crate::agent::{Found, Obstacle};
use crate::analysis::tester::Tester;
use crate::base::text::line_number;
use crate::library::{Library, SkillId};
use crate::skill::Content;
use bundle::Bundle;
use shared::Shared;
use subject::Subject;

/// Every finding in the skills that the user asked about. It reads their files.
///
/// Faults in settings and manifests come first. Then come the entries in order, each with its
/// worst findings first.
pub fn check(tester: &Tester, options: &Options) -> Vec<Diagnostic> {
    let mut found = check_keeping(tester, options, |found| found);
    rivals::fold_dropped(&tester.library, &mut found);
    found
}

/// [`check`], with each finding passed through `keep` at once, and each dropped skill its own.
pub fn check_keeping<T: Send>(
    tester: &Tester,
    options: &Options,
    keep: impl Fn(Diagnostic) -> T + Sync,
) -> Vec<T> {
    let library = &*tester.library;
    let shared = Shared::default();
    let entries: Vec<_> = checked_entries(library).collect();
    let is_wanted = !options.is_off_everywhere(&rivals::STRONG_OVERLAP_RULE);
    let rivalries = if is_wanted { rivals::rivalries(tester) } else { Vec::new() };
    let check_entry = |&entry: &SkillId| {
        let own = &rivalries[rivalries.partition_point(|it| it.entry < entry)..];
        let own = &own[..own.partition_point(|it| it.entry == entry)];
        check_among(library, entry, own, &shared, options).into_iter().map(&keep)
    };
    let general = [
        loading::check_notices(library),
        calls::check_preloads(library, &shared),
        ineffective::check_overrides(library),
        options.faults.clone(),
        unseen::check(library, options),
    ]
    .concat()
    .into_iter();
    let mut all: Vec<_> =
        general.filter(|it| options.is_on(it.rule, &it.path)).map(&keep).collect();
    all.par_extend(entries.par_iter().flat_map_iter(check_entry));
    all
}

/// The findings in one entry and its files, but for overlap.
pub fn check_one(library: &Library, entry: SkillId, options: &Options) -> Vec<Diagnostic> {
    check_among(library, entry, &[], &Shared::default(), options)
}

fn check_among(
    library: &Library,
    entry: SkillId,
    rivalries: &[rivals::Rivalry],
    shared: &Shared,
    options: &Options,
) -> Vec<Diagnostic> {
    let subject = Subject::new(library, &library.entries[entry]);
    let mut found = check_skill(&subject, &Bundle::of(&subject), shared, options);
    found.extend(loading::check(&subject, entry));
    portable::tell_once(&subject, &mut found);
    found.extend(rivals::check(&subject, entry, shared));
    found.extend(blocked::check_installed(&subject, entry));
    found.extend(rivalries.iter().map(|rivalry| rivalry.diagnostic(library, &subject)));
    finished(&subject, entry, found, options)
}

/// The findings in one entry's frontmatter, the worst first. It touches no disk, and is cheap
/// enough for every keystroke on a [`Library::with_draft`].
pub fn check_draft(library: &Library, entry: SkillId, options: &Options) -> Vec<Diagnostic> {
    let subject = Subject::new(library, &library.entries[entry]);
    let mut found = check_frontmatter(&subject, options);
    portable::check_draft(&subject, options.agents(&subject.found.path), &mut found);
    found.extend(rivals::check(&subject, entry, &Shared::default()));
    finished(&subject, entry, found, options)
}

/// The errors and warnings that an edit brings into a frontmatter.
pub fn introduced(library: &Library, edit: [&Found; 2], options: &Options) -> Vec<Diagnostic> {
    let [before, mut after] = edit.map(|it| check_frontmatter(&Subject::new(library, it), options));
    after.retain(|it| {
        it.severity() <= Severity::Warning
            && options.is_on(it.rule, &it.path)
            && !before.iter().any(|old| old.rule == it.rule && old.message == it.message)
    });
    after
}

/// The error that costs a skill all or part of the description that its author wrote.
pub fn lost_description(library: &Library, found: &Found) -> Option<Diagnostic> {
    let subject = Subject::new(library, found);
    let field = subject.written.as_ref().and_then(|written| written.field("description"));
    let lines = field.map(|it| {
        line_number(subject.text, it.lines.start)..=line_number(subject.text, it.value.end)
    });
    check_frontmatter(&subject, &Options::default()).into_iter().find(|it| {
        let is_of_whole = fences::RULES.contains(&it.rule) || syntax::RULES.contains(&it.rule);
        let is_of_field = match &lines {
            Some(lines) => lines.contains(&it.line) && *it.rule != values::DESCRIPTION_CUT,
            None => *it.rule == fields::MISSPELT_KEY || *it.rule == values::MISREAD_VALUE,
        };
        it.severity() == Severity::Error && (is_of_whole || is_of_field)
    })
}

/// The entries that [`check`] looks at: not those that are off on purpose, nor a second link.
pub fn checked_entries(library: &Library) -> impl Iterator<Item = SkillId> {
    library.asked().filter(|&entry| !loading::is_set_aside(library, entry))
}

fn finished(
    subject: &Subject,
    entry: SkillId,
    mut found: Vec<Diagnostic>,
    options: &Options,
) -> Vec<Diagnostic> {
    options.sift(subject, &mut found);
    for found in &mut found {
        found.entry = Some(entry);
        if !subject.is_viewed_as_claude() && found.rule.implies_claude() {
            found.message.insert_str(0, "in Claude Code, ");
        }
    }
    let is_other_file = |found: &Diagnostic| found.path != subject.found.path;
    found.sort_by_cached_key(|f| (f.severity(), is_other_file(f).then(|| f.path.clone()), f.line));
    found
}

/// The rules that look at one skill alone.
fn check_skill(
    subject: &Subject,
    bundle: &Bundle,
    shared: &Shared,
    options: &Options,
) -> Vec<Diagnostic> {
    // What a user installed for other agents is theirs to judge, unless it is what was asked about.
    if matches!(subject.found.obstacle, Some(Obstacle::Elsewhere(_))) && !subject.found.is_given {
        let mut found = Vec::new();
        portable::check(subject, options.agents(&subject.found.path), &mut found);
        return found;
    }
    if let Some(link) = blocked::check_text_link(subject) {
        return vec![link];
    }
    let mut found = check_frontmatter(subject, options);
    portable::check(subject, options.agents(&subject.found.path), &mut found);
    if has_text(subject) {
        found.extend(body::check(subject));
        found.extend(placeholders::check(subject));
        found.extend(installed_paths::check(subject));
        found.extend(calls::check(subject, shared));
        found.extend(trust::check(subject, bundle, shared));
        found.extend(blocked::check_commands(subject));
    }
    if has_text(subject) && bundle::is_bundling(subject) {
        found.extend(bundle.check_gaps(subject));
        let finder = links::Finder::new(subject, bundle, shared);
        found.extend(finder.check_body());
        found.extend(workflow::check(subject, bundle));
        found.extend(references::check(subject, bundle, &finder));
    }
    found
}

fn has_text(subject: &Subject) -> bool {
    !matches!(subject.found.skill().content, Content::Unreadable(_))
        && !fences::is_wide(subject.text)
}

/// Each stage runs only on what the stages before it left standing, so one fault is told once.
fn check_frontmatter(subject: &Subject, options: &Options) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(fences::check_encoding(subject));
    if !has_text(subject) {
        return found;
    }
    found.extend(trust::check_frontmatter(subject));
    let mut losses = Vec::from_iter(fences::check(subject));
    let written = subject.written.as_ref().filter(|_| subject.read.body_start > 0);
    if let (true, Some(written)) = (losses.is_empty(), written) {
        losses = syntax::check_losses(subject, written);
        if losses.is_empty() {
            losses = [
                values::check(subject, written),
                fields::check(subject, written),
                lists::check(subject, written),
            ]
            .concat();
            found.extend(values::check_length(subject));
            found.extend(syntax::check_leniency(subject, written));
        }
    }
    let is_garbled = subject.found.skill().content == Content::NotUtf8;
    if losses.is_empty() && !is_garbled {
        if subject.is_skill() {
            found.extend(spec::check(subject, options.target(&subject.found.path)));
            found.extend(wording::check(subject));
        } else {
            found.extend(spec::check_command(subject));
        }
        found.extend(ineffective::check(subject));
        found.extend(greed::check(subject));
    }
    found.extend(losses);
    found
}
