//! Skills that another skill calls, or a subagent preloads, and that Claude can't load.

use std::ops::Range;

use memchr::memmem::find_iter;
use rustc_hash::FxHashSet;

use super::Diagnostic;
use super::diagnostic::{MOST_PER_FILE, clipped};
use super::examples::Sentence;
use super::rule::rules;
use super::shared::Shared;
use super::subject::Subject;
use crate::agent::Status;
use crate::agent::claude::release;
use crate::library::Library;

const MOST_CALLS: usize = 200;
const SAMPLE_NAMES: &str = "name skill skill-name skill_name my-skill other-skill some-skill x foo \
    plugin:skill plugin:name args";
const CALLING_VERBS: [&str; 5] = ["invoke", "call", "load", "调用", "調用"];
const NEGATIONS: [&str; 6] = ["not ", "n't ", "never ", "不要", "禁止", "不得"];

rules! {
    UNREACHABLE_SKILL: Warning "unreachable-skill",
    "A skill or a subagent needs a skill that Claude can't load",
    "`Skill(notes)`, \"invoke the `notes` skill\" and a subagent's `skills` fail if `notes` is \
     missing, switched off or has `disable-model-invocation`; a subagent then starts without it, \
     and says nothing. For a PATH, a missing skill is a hint, as it may be installed separately.";
}

/// Why Claude can't load a skill.
struct Refusal {
    cause: String,
    remedy: String,
    is_sure: bool,
}

fn refusal(library: &Library, shared: &Shared, name: &str) -> Option<Refusal> {
    if library.bundled.iter().any(|it| it.name == name)
        || release::BUNDLED_UNLISTED.contains(&name)
        || release::is_built_in_command(name)
    {
        return None;
    }
    let Some(id) = shared.skill_named(library, name) else {
        let is_sure = library.scan.source.includes_installed();
        let cause = if is_sure { "it is not installed" } else { "it is not among these skills" };
        let remedy = "install it, or correct its name".into();
        return Some(Refusal { cause: cause.into(), remedy, is_sure });
    };
    let entry = &library.entries[id];
    let (cause, remedy) = match entry.status {
        Status::ManualOnly => (
            "it has `disable-model-invocation`, so only the user can call it".into(),
            "remove that field from it, or have the user call it".into(),
        ),
        Status::UserOnly | Status::Off | Status::NotLoaded(_) => {
            entry.reason.clone().map(|reason| (reason.cause, reason.remedy))?
        }
        _ => return None,
    };
    Some(Refusal { cause, remedy, is_sure: true })
}

pub(super) fn check(subject: &Subject, shared: &Shared) -> Vec<Diagnostic> {
    let (library, markdown, mut seen) = (subject.library, &subject.markdown, FxHashSet::default());
    let is_shown = |range: &Range<usize>| {
        let before = markdown.around(range).0.to_lowercase();
        let clause = before.rsplit([',', ';', '.', '，', '。']).next().unwrap_or("");
        NEGATIONS.iter().any(|word| clause.contains(word))
            || match range.start < markdown.start {
                true => before.starts_with("disallowed"),
                false => Sentence::around(markdown, range).is_example(),
            }
    };
    let refused = calls(subject.text).take(MOST_CALLS).filter_map(|range| {
        let name = &subject.text[range.clone()];
        let is_own = name.rsplit(':').next() == subject.found.name.rsplit(':').next();
        let refusal = refusal(library, shared, name).filter(|_| !is_own && !is_shown(&range))?;
        let reader = library.profile().reader;
        let message = format!("{reader} can't load `{}`: {}", clipped(name), refusal.cause);
        seen.insert(name).then(|| {
            subject
                .at(&UNREACHABLE_SKILL, range, message, refusal.remedy)
                .softened(!refusal.is_sure)
        })
    });
    refused.take(MOST_PER_FILE).collect()
}

/// The name in each `Skill(name)`, `Skill tool with "name"` and "invoke the `name` skill".
fn calls(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |c: char| c.is_alphanumeric() || "-_:".contains(c);
    let after_tool = find_iter(text.as_bytes(), "Skill").filter_map(move |at| {
        let rest = &text[at + "Skill".len()..text.floor_char_boundary(at + 160)];
        let words = rest.strip_prefix(" tool").or(rest.strip_prefix("` tool"));
        let lead = [" with ", " to invoke ", " to load ", " for ", ": "];
        let words = words.and_then(|it| lead.iter().find_map(|lead| it.strip_prefix(lead)));
        let inside = rest.strip_prefix('(').filter(|_| !text[..at].ends_with(is_part));
        let value = inside.or(words.filter(|it| it.starts_with(['"', '`', '\'', 's'])))?;
        let keyed = value.trim_start_matches(['{', ' ', '`']).strip_prefix("skill");
        let value = keyed.and_then(|it| it.strip_prefix([':', '='])).unwrap_or(value);
        let name = value.trim_start_matches([' ', '"', '\'', '`', '/']);
        let (whole, after) = name.split_at(name.find(|c| !is_part(c))?);
        let is_quoted = name.len() < value.trim_start().len();
        let is_closed = after.starts_with([')', '"', '\'', '`']) || after.starts_with(" *");
        let start = at + "Skill".len() + rest.len() - name.len();
        (is_closed && (is_quoted || inside.is_some())).then_some(start..start + whole.len())
    });
    let nouns = ["` skill", "` 技能", "`技能"].into_iter();
    let before_noun =
        nouns.flat_map(|noun| find_iter(text.as_bytes(), noun)).filter_map(move |end| {
            let near = &text[text.floor_char_boundary(end.saturating_sub(160))..end];
            let lead = near.trim_end_matches(is_part);
            let verb = lead.trim_end_matches('/').strip_suffix('`')?.trim_end().to_lowercase();
            let verb = verb.trim_end_matches(" the");
            let is_called = CALLING_VERBS.iter().any(|word| verb.ends_with(word));
            is_called.then_some(end - (near.len() - lead.len())..end)
        });
    after_tool.chain(before_noun).filter(|range| {
        let name = &text[range.clone()];
        name.len() > 1 && !SAMPLE_NAMES.split(' ').any(|sample| name.eq_ignore_ascii_case(sample))
    })
}

/// The `skills` fields of the subagents that the user asked about.
pub(super) fn check_preloads(library: &Library, shared: &Shared) -> Vec<Diagnostic> {
    let Ok(session) = library.claude("a subagent") else { return Vec::new() };
    let (paths, cwd) = (&library.scan.source.paths, &library.scan.environment.cwd);
    let mut found = Vec::new();
    for agent in session.setup.subagents() {
        let (path, text) = (&agent.file.path, &*agent.file.text);
        if !paths.is_empty() && !paths.iter().any(|given| path.starts_with(cwd.join(given))) {
            continue;
        }
        for name in agent.list("skills").into_iter().flatten().take(MOST_PER_FILE) {
            let name = name.trim_start_matches('/');
            let Some(Refusal { cause, remedy, is_sure }) = refusal(library, shared, name) else {
                continue;
            };
            let message = format!("the subagent starts without `{}`: {cause}", clipped(name));
            let field = text.find("\nskills:").unwrap_or(0);
            let place =
                text[field..].find(name).map_or(0..0, |at| field + at..field + at + name.len());
            let diagnostic = Diagnostic::new(&UNREACHABLE_SKILL, path, message, remedy);
            found.push(diagnostic.at(text, place).softened(!is_sure));
        }
    }
    found
}
