//! What the description lacks, where only its author can write it. It names kinds of request, never a prompt's words.

use super::language::{han_count, is_chinese, latin_words};
use super::probes::{Probe, Score, Source};
use super::rivals::{self, Rival};
use super::trial::Trial;
use crate::agent::Reason;
use crate::base::text::counted;

const WORDING_RULES: [&str; 3] = ["vague-description", "no-occasion", "first-person"];

pub fn of(trial: &Trial) -> Vec<Reason> {
    let wrong = || trial.probes.iter().zip(&trial.scores).filter(|(_, score)| !score.is_right);
    let lost: Vec<_> = wrong().filter(|(probe, _)| probe.is_wanted).collect();
    let findings = trial.findings.iter().filter(|it| WORDING_RULES.contains(&it.rule.name));
    let mut advice: Vec<_> = findings.map(|it| Reason::new(&it.message, &it.remedy)).collect();
    advice.extend(language(trial, &lost));

    let count =
        |source| lost.iter().filter(|it| it.0.source == source && it.1.winner.is_none()).count();
    if let count @ 1.. = count(Source::Body) {
        advice.push(Reason::new(
            format!("the body names {} that the description misses", counted(count, "occasion")),
            "say so in the description, since the body is read only after the choice",
        ));
    }
    if let count @ 1.. = count(Source::Test) {
        advice.push(Reason::new(
            format!("no skill fires on {} of its tests", count),
            "name the kind of request in general words; a test's own topic would win that test alone",
        ));
    }

    advice.extend(rivalries(trial));

    if let count @ 1.. =
        wrong().filter(|(it, _)| !it.is_wanted && it.source == Source::Test).count()
    {
        advice.push(Reason::new(
            format!("it fires on {} that should leave it quiet", counted(count, "test")),
            "end with what it is not for, as a kind of request: \"Not for …\"",
        ));
    }
    advice
}

/// The two rivals with which it trades most prompts.
fn rivalries(trial: &Trial) -> Vec<Reason> {
    let reason = |Rival { skill, wins, loses, shares }| {
        let name = trial.library.name_of(skill);
        let cause = match [wins.len(), loses.len()] {
            [0, 0] => format!("it fits {} of {name} too", counted(shares.len(), "phrase")),
            [lost, 0] => format!("{name} takes {lost} of its prompts"),
            [0, taken] => format!("it takes {} from {name}", counted(taken, "prompt")),
            [lost, taken] => format!("{name} takes {lost} of its prompts, and loses {taken} to it"),
        };
        let mut remedy = String::from("say in each what the other does not do");
        let is_switchable =
            skill.id().is_none_or(|id| trial.library.entries[id].plugin().is_none());
        remedy += &match (trial.library.claude("switch"), shlex::try_quote(name)) {
            (Ok(_), Ok(name)) if is_switchable => {
                format!(
                    "; if the two do one job, hide one: `skilltui switch user-invocable-only {name}`"
                )
            }
            _ => "; if the two do one job, keep only one".into(),
        };
        Reason::new(cause, remedy)
    };
    rivals::of(trial).into_iter().take(2).map(reason).collect()
}

fn language(trial: &Trial, lost: &[(&Probe, &Score)]) -> Option<Reason> {
    let entry = &trial.library.entries[trial.skill];
    let text = &entry.description;
    let (language, wants_chinese) = match (han_count(text), latin_words(text)) {
        (0, _) => ("Chinese", true),
        (_, ..5) => ("English", false),
        _ => return None,
    };
    let is_in_it =
        |prompt: &str| if wants_chinese { is_chinese(prompt) } else { prompt.is_ascii() };
    let cause = match lost.iter().filter(|(probe, _)| is_in_it(&probe.prompt)).count() {
        0 if wants_chinese && is_chinese(entry.skill().body()) => "its body is in Chinese".into(),
        0 => return None,
        count => format!("it loses {} in {language}", counted(count, "prompt")),
    };
    Some(Reason::new(
        format!("{cause}, and the description has no sentence in {language}"),
        format!("add one in {language} that says what the skill does, and when"),
    ))
}
