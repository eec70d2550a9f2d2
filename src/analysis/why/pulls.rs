//! The opposite question: what makes a skill load when it should not.

use serde::Serialize;

use super::ranking::is_twin;
use crate::agent::{Entry, ListedSkill, Reason, Status};
use crate::analysis::Monitor;
use crate::analysis::tester::{Part, Tester};
use crate::base::text::percent;
use crate::library::{Library, SkillId};
use crate::skill::Value;
use crate::skill::written::{Typed, Written};

pub const PULLS_TITLE: &str = "If it should not fire";
const MANUAL_FIELD: &str = "disable-model-invocation";

/// One thing that draws a skill in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Pull {
    pub cause: String,
    #[serde(rename = "mend")]
    pub remedy: String,
}

/// What is certain comes first. It reads every skill's body, for those that call this one.
pub fn pulls(tester: &Tester, id: SkillId, prompt: Option<&str>, monitor: Monitor) -> Vec<Pull> {
    let (library, entry) = (&*tester.library, &tester.library.entries[id]);
    let session = library.claude("why").ok();
    let mut all =
        Vec::from_iter(idle_field(library, entry).or_else(|| listed_twin(library, entry)));
    all.extend(session.iter().flat_map(|it| it.setup.pulls(entry, &library.entries)));
    let is_stopped = session
        .is_some_and(|it| it.setup.denial(entry).is_some() || !it.setup.aborts(entry).is_empty());
    let prompt = prompt.filter(|_| !is_stopped);
    all.extend(prompt.into_iter().flat_map(|prompt| by_prompt(tester, id, prompt, monitor)));
    all.into_iter().map(|Reason { cause, remedy }| Pull { cause, remedy }).collect()
}

/// A field that is meant to hide a skill that the model sees all the same.
fn idle_field(library: &Library, entry: &Entry) -> Option<Reason> {
    let (text, agent) = (&entry.skill().text, library.profile().name);
    let written = Written::find(text).filter(|_| entry.status.is_in_listing())?;
    let field = written.fields.iter().find(|field| {
        let key = field.key.to_lowercase().replace(['_', ' '], "-");
        let (Typed::Text(value) | Typed::Yaml(value)) = field.meant(text);
        strsim::damerau_levenshtein(&key, MANUAL_FIELD) <= 3 && Value::Text(value).is_true()
    });
    Some(match (field, &entry.reading.misreading) {
        (Some(_), Some(lost)) => {
            Reason::new(format!("{MANUAL_FIELD} has no effect: {}", lost.cause), &lost.remedy)
        }
        (Some(field), _) if field.key != MANUAL_FIELD => Reason::new(
            format!("{agent} knows no field {}", field.key),
            format!("spell it {MANUAL_FIELD}"),
        ),
        (Some(_), _) => Reason::new(
            format!("{agent} ignores {MANUAL_FIELD} here"),
            library.profile().how_to_hide.unwrap_or("switch it off in the settings"),
        ),
        _ if !entry.reading.is_user_invocable => Reason::new(
            "user-invocable: false hides it from you, and not from the model",
            format!("for the opposite, write {MANUAL_FIELD}: true"),
        ),
        _ => return None,
    })
}

/// A skill that is hidden seems to fire while another copy of it is listed.
fn listed_twin(library: &Library, entry: &Entry) -> Option<Reason> {
    let is_hidden =
        !entry.status.is_in_listing() && !matches!(entry.status, Status::Shadowed { .. });
    let is_namesake =
        |other: &Entry| other.name.rsplit(':').next() == entry.name.rsplit(':').next();
    let mut listed = library.entries.iter().filter(|it| it.status.is_in_listing() && is_hidden);
    let twin = listed.find(|other| is_twin(other, entry) || is_namesake(other))?;
    Some(Reason::new(
        format!("this copy is not listed, but {} at {} is", twin.name, library.shorten(&twin.path)),
        "hide or remove that one too",
    ))
}

fn by_prompt(tester: &Tester, id: SkillId, prompt: &str, monitor: Monitor) -> Vec<Reason> {
    let (library, outcome) = (&tester.library, tester.test(prompt));
    if outcome.is_call() || !outcome.is_fired(id) {
        return Vec::new();
    }
    let mut all = Vec::new();
    let better = tester.test_in_full(prompt).loaded().into_iter().map(|it| &library.entries[it]);
    for rival in better
        .filter(|rival| rival.status.is_over_budget() && rival.path != library.entries[id].path)
    {
        let cause = format!("{} would win, but the budget keeps its description out", rival.name);
        all.push(Reason::new(cause, "`skilltui budget` shows how to make room"));
    }
    let evidence = tester.explain(prompt, ListedSkill::Own(id), monitor);
    let sentence = evidence.as_ref().and_then(|it| it.of_part(Part::Description, true).next());
    let score = percent(outcome.score_of(id));
    let (cause, narrow) = match sentence {
        Some(it) => (
            format!("{} draws this prompt: {score}, and {}", it.quoted(), it.consequence()),
            "that sentence",
        ),
        None => (
            format!("its name and description as a whole draw this prompt, at {score}"),
            "the description",
        ),
    };
    let entry = &library.entries[id];
    let remedy = match entry.plugin().filter(|plugin| plugin.is_cached) {
        _ if entry.is_synced => format!("narrow {narrow} on claude.ai, or switch the skill off"),
        Some(plugin) => {
            format!("ask the author of {} to narrow {narrow}, or disable that plugin", plugin.id)
        }
        None if library.claude("why").is_ok() => format!(
            "narrow {narrow}, or add what it is not for; with `{MANUAL_FIELD}: true` only you can call it"
        ),
        None => format!("narrow {narrow}, or add what it is not for"),
    };
    all.push(Reason::new(cause, remedy));
    all
}
