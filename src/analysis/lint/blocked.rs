//! What stops a skill that Claude sees, or has it load another text than its author's latest.

use super::diagnostic::MOST_PER_FILE;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, body};
use crate::agent::text_link;
use crate::library::SkillId;

rules! {
    TEXT_LINK: Error "link-as-text",
    "Git wrote a symbolic link as a text file",
    "Without `core.symlinks`, as is usual on Windows, a checkout has a one-line file with the \
     target's path. Claude gets that line in place of the skill.";

    ABORTING_COMMAND: Warning "aborting-command",
    "An inline command aborts the skill",
    "A `` !`command` `` must be read-only, or be granted by `allowed-tools` or the settings, and \
     may hold no shell variable. Otherwise none of the skill loads. For a PATH, a cause that lies \
     in your own settings or project is a hint.";

    DENIED_SKILL: Hint "denied-skill",
    "A permission rule refuses a skill that is still listed",
    "`Skill(name)` in `permissions.deny` refuses Claude's call, but the description still takes \
     budget and attracts prompts. Checked only when no PATH is given.";

    STALE_COPY: Hint "stale-copy",
    "A plugin's installed copy differs from its marketplace's",
    "Claude Code loads the copy in its cache. An update replaces that only if the plugin's version \
     has changed.";
}

/// Such a file has no other fault worth telling, and no edit would help it.
pub(super) fn check_text_link(subject: &Subject) -> Option<Diagnostic> {
    let reason = text_link::reason(&subject.found.path, text_link::target(subject.text)?);
    Some(subject.whole(&TEXT_LINK, reason.cause, reason.remedy))
}

pub(super) fn check_commands(subject: &Subject) -> Vec<Diagnostic> {
    let Ok(session) = subject.library.claude("an inline command") else { return Vec::new() };
    let aborts = session.setup.aborts(subject.found).into_iter();
    let meant = aborts.filter(|abort| !body::is_accident(&subject.markdown, &abort.range));
    let found = meant.take(MOST_PER_FILE).map(|abort| {
        let found =
            subject.at(&ABORTING_COMMAND, abort.range, abort.reason.cause, abort.reason.remedy);
        found.softened(abort.is_local && subject.found.is_given)
    });
    found.collect()
}

pub(super) fn check_installed(subject: &Subject, id: SkillId) -> Vec<Diagnostic> {
    let entry = &subject.library.entries[id];
    let session = subject.library.claude("a permission rule").ok();
    let Some(session) = session.filter(|_| !entry.is_given && entry.status.is_loaded()) else {
        return Vec::new();
    };
    let denial = session.setup.denial(entry).filter(|_| entry.status.is_in_listing());
    let reasons = [(&DENIED_SKILL, denial), (&STALE_COPY, session.setup.stale_copy(entry))];
    let found = reasons.into_iter().filter_map(|(rule, reason)| Some((rule, reason?)));
    found.map(|(rule, reason)| subject.whole(rule, reason.cause, reason.remedy)).collect()
}
