//! What another agent drops, misreads or ignores. Nothing here runs for Claude Code alone.

use std::borrow::Cow;
use std::path::Path;

use super::audience::Agents;
use super::diagnostic::clipped;
use super::loading::NOT_LOADED;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Severity, portable_fixes as fixes};
use crate::agent::{Agent, Condition, Difference, Fault, Obstacle, Reading, Rejection, Scope};
use crate::base::disk;
use crate::base::limits::SKILL_FILE_BYTES;
use crate::base::text::{names_of, thousands};
use crate::skill::Content;
use crate::skill::written::{Typed, differs};

/// Claude Code fills these in a body, and no other agent does.
const CLAUDES_PLACEHOLDERS: [&str; 2] = ["${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}"];

rules! {
    DROPPED_BY_AGENT: Warning "dropped-by-agent",
    "Another agent drops the skill",
    "Codex drops a file with a BOM, Copilot CLI one with `argument-hint: [file]` or \
     `disable-model-invocation: yes`, and OpenCode one with `name: 2025`, all silently. \
     Where another rule reports the same fault, such as `missing-name`, that finding names the \
     agents instead. Checked only for the agents that the skill is meant for.";

    MISREAD_BY_AGENT: Warning "misread-by-agent",
    "Another agent reads a different name or description",
    "Each agent repairs bad YAML in its own way, and some replace characters in a name. White \
     space does not count. Checked only for the agents that the skill is meant for.";

    MANUAL_ONLY_IGNORED: Warning "manual-only-ignored",
    "Another agent offers a manual-only skill to its model",
    "Codex, Gemini CLI and OpenCode ignore `disable-model-invocation`, so their models may run a \
     skill that deploys or deletes unasked. Codex is left out once the skill's \
     `agents/openai.yaml` hides it. No field works for all five, so there is no automatic fix.";

    WHEN_TO_USE_IGNORED: Warning "when-to-use-ignored",
    "Another agent never sees `when_to_use`",
    "Only Claude Code adds it to the description, so the other agents miss the very words that \
     should trigger the skill. The fix joins the two as Claude Code does, if they fit in 1,024 \
     characters, which leaves Claude Code's listing as it is.";

    CLAUDE_ONLY_FEATURE: Hint "claude-only-feature",
    "Another agent ignores `paths`, or leaves a placeholder unfilled",
    "Other agents list a skill with `paths` at all times, and send `${CLAUDE_SKILL_DIR}` and \
     `${CLAUDE_PLUGIN_ROOT}` as written. Codex and Gemini CLI do the same with `$ARGUMENTS`.";
}

/// An agent, and what it makes of the file.
struct Reader {
    agent: &'static dyn Agent,
    reading: Reading,
}

/// Adds what follows from the frontmatter alone to `found`. It touches no disk.
pub(super) fn check_draft(subject: &Subject, agents: Agents, found: &mut Vec<Diagnostic>) {
    check_fields(subject, &readers(subject, agents), found);
}

pub(super) fn check(subject: &Subject, agents: Agents, found: &mut Vec<Diagnostic>) {
    let readers = readers(subject, agents).into_iter().map(|Reader { agent, reading }| Reader {
        agent,
        reading: agent.read_beside(&subject.found.path, reading),
    });
    let readers: Vec<_> = readers.collect();
    check_fields(subject, &readers, found);
    found.extend(manual_only(subject, &readers));
    found.extend(placeholder(subject, &readers));
}

/// Where the library's own agent drops the skill, the finding that has the place and the fix
/// is the error, and stands for `not-loaded`.
pub(super) fn tell_once(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let (None, Some(rejection)) = (&subject.found.obstacle, &subject.found.reading.rejection)
    else {
        return;
    };
    let (path, dropped) = (&subject.found.path, Difference::Dropped(rejection.clone()));
    let line =
        rejection.fault.key().map_or(1, |key| subject.at_field(&NOT_LOADED, key, "", "").line);
    let is_own = |it: &Diagnostic| match *it.rule == DROPPED_BY_AGENT {
        true => it.remedy == rejection.reason.remedy,
        false => it.severity() <= Severity::Warning && is_about(it, path, &dropped, line),
    };
    if let Some(bare) = found.iter().position(|it| *it.rule == NOT_LOADED)
        && let Some(located) = found.iter_mut().find(|it| is_own(it))
    {
        if located.severity() != Severity::Error {
            (located.rule, located.severity) = (&NOT_LOADED, Severity::Error);
        }
        found.remove(bare);
    }
}

fn readers(subject: &Subject, agents: Agents) -> Vec<Reader> {
    let (found, skill) = (subject.found, subject.found.skill());
    let is_foreign = found.scope == Scope::Managed || found.plugin().is_some_and(|it| it.is_cached);
    if agents.is_empty() || !subject.is_skill() || (is_foreign && !found.is_given) {
        return Vec::new();
    }
    let bytes = match skill.content {
        Content::Utf8 => Cow::Borrowed(skill.text.as_bytes()),
        Content::NotUtf8 => disk::read(&found.path, SKILL_FILE_BYTES).unwrap_or_default().into(),
        Content::Unreadable(_) => return Vec::new(),
    };
    let folder = found.folder_name();
    agents.into_iter().map(|agent| Reader { agent, reading: agent.read(&bytes, &folder) }).collect()
}

/// `Codex drops`, or `Codex and OpenCode drop`.
fn they(names: &[&str], verb: &str) -> String {
    format!("{} {verb}{}", names_of(names), if names.len() == 1 { "s" } else { "" })
}

/// The agents that load the skill and pass `test`, as the subject of `verb`.
fn those(readers: &[Reader], verb: &str, test: impl Fn(&Reader) -> bool) -> Option<String> {
    let readers = readers.iter().filter(|it| it.reading.rejection.is_none() && test(it));
    let names: Vec<_> = readers.map(|it| it.agent.profile().name).collect();
    (!names.is_empty()).then(|| they(&names, verb))
}

fn check_fields(subject: &Subject, readers: &[Reader], found: &mut Vec<Diagnostic>) {
    let mut differences: Vec<(Difference, Vec<&str>)> = Vec::new();
    for Reader { agent, reading } in readers {
        let mut own = Difference::all(*agent, reading, &subject.read);
        if own.is_empty() {
            own.extend(shared_misreading(subject, reading));
        }
        for difference in own {
            match differences.iter_mut().find(|(known, _)| known.is_like(&difference)) {
                Some((_, names)) => names.push(agent.profile().name),
                None => differences.push((difference, vec![agent.profile().name])),
            }
        }
    }
    for (difference, names) in &differences {
        report(subject, difference, names, found);
    }
    let is_renamed = |it: &Reader| it.reading.name != subject.found.folder_name();
    if let Some(they) = those(readers, "call", is_renamed)
        && let Some(mismatch) = found.iter_mut().find(|it| it.rule.name == "name-mismatch")
    {
        mismatch.message += &format!("; {they} the skill by that name");
    }
    let Some(they) = those(readers, "ignore", |_| true) else { return };
    if subject.read.text("when_to_use").is_some() && !subject.claude.is_manual_only {
        let (key, message) = ("when_to_use", format!("{they} `when_to_use`"));
        let remedy = "say in the description when to use the skill";
        let ignored = subject.at_field(&WHEN_TO_USE_IGNORED, key, message, remedy);
        found.push(ignored.fixed_by(fixes::joined_description(subject)));
    }
    if Condition::of(subject.read.get("paths"), None).is_some() {
        let message = format!("{they} `paths`, so the skill is listed at all times");
        let remedy = "name the files that it is for in the description too";
        found.push(subject.at_field(&CLAUDE_ONLY_FEATURE, "paths", message, remedy));
    }
}

/// A description that Claude Code would misread alike, in a skill that no rule of its own checks.
fn shared_misreading(subject: &Subject, reading: &Reading) -> Option<Difference> {
    let found = subject.found;
    let is_unchecked = matches!(found.obstacle, Some(Obstacle::Elsewhere(_))) && !found.is_given;
    let field = subject.written.as_ref().filter(|_| is_unchecked)?.field("description")?;
    let Typed::Text(meant) = field.meant(subject.text) else { return None };
    let read = reading.declared_description.clone()?;
    differs(&meant, &read).then_some(Difference::Misread("description", read))
}

/// One fault is told once: a finding that already stands for it gains the agents' names.
fn report(subject: &Subject, difference: &Difference, names: &[&str], found: &mut Vec<Diagnostic>) {
    let (rule, key, effect, cause, remedy) = match difference {
        Difference::Dropped(Rejection { fault, reason }) => {
            let effect = format!("{} the skill", they(names, "drop"));
            let cause = format!(": {}", reason.cause);
            (&DROPPED_BY_AGENT, fault.key(), effect, cause, &*reason.remedy)
        }
        Difference::Misread(key, read) => {
            let effect = format!("{} `{key}` as \"{}\"", they(names, "read"), clipped(read));
            let remedy = match *key {
                "name" => "use only lower-case letters, digits and hyphens",
                _ => "put the whole value in double quotes",
            };
            (&MISREAD_BY_AGENT, Some(*key), effect, String::new(), remedy)
        }
        Difference::Cut(limit) => {
            let limit = thousands(*limit);
            let effect = format!("{} the description at {limit} characters", they(names, "cut"));
            (&MISREAD_BY_AGENT, Some("description"), effect, String::new(), "shorten it")
        }
    };
    let fix = || fixes::of(subject, difference);
    let mut own = match key {
        Some(key) => subject.at_field(rule, key, format!("{effect}{cause}"), remedy),
        None => subject.whole(rule, format!("{effect}{cause}"), remedy),
    };
    let is_same = |it: &Diagnostic| is_about(it, &subject.found.path, difference, own.line);
    match found.iter().position(is_same) {
        Some(same) if found[same].severity() <= Severity::Warning => {
            let same = &mut found[same];
            same.message += &format!("; {effect}");
            same.fix = same.fix.take().or_else(fix);
        }
        hint => {
            own.fix = hint.and_then(|hint| found.remove(hint).fix).or_else(fix);
            found.push(own);
        }
    }
}

/// Whether another rule's finding is about the fault behind `difference`, which is on `line`.
fn is_about(found: &Diagnostic, path: &Path, difference: &Difference, line: usize) -> bool {
    let fault = match difference {
        Difference::Dropped(rejection) => rejection.fault,
        Difference::Misread("name", _) => Fault::Invalid("name"),
        Difference::Misread(..) => Fault::Yaml,
        Difference::Cut(_) => Fault::Invalid("description"),
    };
    let is_here = found.line == line;
    found.path == path
        && match (found.rule.name, fault) {
            ("byte-order-mark", Fault::Bom)
            | ("not-utf8", Fault::Encoding | Fault::Fence)
            | ("frontmatter-ignored" | "frontmatter-unclosed", Fault::Fence | Fault::Yaml)
            | ("broken-yaml" | "lenient-yaml" | "cut-at-dashes", Fault::Yaml | Fault::Fence)
            | ("broken-yaml" | "frontmatter-ignored", Fault::Missing(_))
            | ("missing-name" | "invalid-name", Fault::Missing("name") | Fault::Invalid("name"))
            | ("missing-description", Fault::Missing("description") | Fault::Fence) => true,
            ("field-too-long", Fault::Invalid("description"))
            | ("misread-value" | "unusable-value", Fault::WrongType(_))
            | ("missing-name" | "missing-description", Fault::WrongType(_)) => is_here,
            _ => false,
        }
}

fn manual_only(subject: &Subject, readers: &[Reader]) -> Option<Diagnostic> {
    let is_offered = |it: &Reader| subject.claude.is_manual_only && !it.reading.is_manual_only;
    let they = those(readers, "ignore", is_offered)?;
    let key = "disable-model-invocation";
    let message = format!("{they} `{key}`, so the model may use the skill unasked");
    let ways = readers.iter().filter(|it| is_offered(it)).filter_map(|it| {
        Some(format!("; for {}, {}", it.agent.profile().name, it.agent.profile().how_to_hide?))
    });
    let remedy = "say in the description that it is for explicit calls only".to_owned()
        + &ways.collect::<String>();
    Some(subject.at_field(&MANUAL_ONLY_IGNORED, key, message, remedy))
}

fn placeholder(subject: &Subject, readers: &[Reader]) -> Option<Diagnostic> {
    let paths = CLAUDES_PLACEHOLDERS.map(|it| (it, false, "give paths from the skill's folder"));
    let arguments = ("$ARGUMENTS", true, "also say in words that it stands for the user's request");
    paths.into_iter().chain([arguments]).find_map(|(placeholder, is_argument, remedy)| {
        let they =
            those(readers, "send", |it| !(is_argument && it.agent.profile().fills_arguments))?;
        let start = subject.read.body_start + subject.body().find(placeholder)?;
        let message = format!("{they} `{placeholder}` as written");
        Some(subject.at(&CLAUDE_ONLY_FEATURE, start..start + placeholder.len(), message, remedy))
    })
}
