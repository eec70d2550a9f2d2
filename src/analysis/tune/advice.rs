//! What the description lacks, where only its author can write it. It names kinds of request, never a prompt's words.

use std::collections::BTreeMap;

use super::probes::{Probe, Score, Source};
use super::trial::Trial;
use super::wording::{han_count, is_chinese, latin_words};
use crate::agent::{ListedSkill, Reason};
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
    let (library, mut traded) = (&*trial.library, BTreeMap::<_, [usize; 2]>::new());
    for (probe, score) in trial.probes.iter().zip(&trial.scores).filter(|it| !it.1.is_right) {
        let (rival, side) = match (probe.source, score.winner) {
            (Source::RivalTest(id) | Source::RivalDescription(id), _) => (ListedSkill::Own(id), 1),
            (_, Some((winner, _))) if probe.is_wanted => (winner, 0),
            _ => continue,
        };
        traded.entry(library.name_of(rival)).or_default()[side] += 1;
    }
    let mut traded: Vec<_> = traded.into_iter().collect();
    traded.sort_by_key(|(_, [lost, taken])| std::cmp::Reverse(lost + taken));
    let reason = |(name, counts): (&str, [usize; 2])| {
        let cause = match counts {
            [lost, 0] => format!("{name} takes {lost} of its prompts"),
            [0, taken] => format!("it takes {} from {name}", counted(taken, "prompt")),
            [lost, taken] => format!("{name} takes {lost} of its prompts, and loses {taken} to it"),
        };
        Reason::new(
            cause,
            format!(
                "say in each what the other does not do; if it and {name} do one job, keep only one"
            ),
        )
    };
    traded.into_iter().take(2).map(reason).collect()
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
