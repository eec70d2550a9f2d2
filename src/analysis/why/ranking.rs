//! The link "ranked": whether the prompt leads to the skill, and if not, what would.

use crate::agent::{Entry, ListedSkill, Reason, Status};
use crate::analysis::Monitor;
use crate::analysis::tester::{Outcome, Part, Tester, Verdict};
use crate::analysis::tests::ordinary_prompts;
use crate::base::text::{is_js_word, percent};
use crate::library::{Library, SkillId};

/// A rival that wins half of this many ordinary prompts claims everything.
const SAMPLED_PROMPTS: usize = 6;

/// `by_editing` adds to a remedy where the skill's file is to be changed.
pub(super) fn check(
    tester: &Tester,
    id: SkillId,
    (prompt, outcome): (&str, &Outcome),
    by_editing: impl Fn(Reason) -> Reason,
) -> Result<String, Reason> {
    let (library, entry) = (&tester.library, &tester.library.entries[id]);
    let headline = outcome.headline(library);
    if outcome.is_call() {
        let is_named = matches!(&outcome.verdict, Verdict::Refused { name, .. } if entry.name == *name || entry.name.ends_with(&format!(":{name}")));
        return match (outcome.is_fired(id), is_named) {
            (true, _) => Ok(headline),
            (_, true) => Ok("the prompt calls it".into()),
            _ => Err(Reason::new(
                headline,
                format!("call it as {}, spelled exactly so", library.spell_call(&entry.name)),
            )),
        };
    }
    let mut detail = format!("{} (an estimate); {headline}", percent(outcome.score_of(id)));
    if outcome.is_fired(id) {
        return Ok(detail);
    }
    if let Some(Reason { cause, remedy }) = late_call(library, entry, prompt) {
        return Err(Reason::new(format!("{detail}; {cause}"), remedy));
    }
    if let Some(dropped) = entry
        .reason
        .as_ref()
        .filter(|_| entry.status.is_over_budget() || entry.status == Status::NameOnly)
    {
        let in_full = tester.test_in_full(prompt);
        if entry.status.is_over_budget() {
            detail +=
                &format!("; with its description it would score {}", percent(in_full.score_of(id)));
        }
        if in_full.is_fired(id) || entry.status == Status::NameOnly {
            return Err(Reason::new(detail, &dropped.remedy));
        }
    }
    let winner = outcome.fires.first();
    if let Some(twin) =
        winner.and_then(|it| it.id()).map(|it| &library.entries[it]).filter(|it| is_twin(it, entry))
    {
        let remedy = format!(
            "{} at {} is a copy of it; remove or switch off one of the two",
            twin.name,
            library.shorten(&twin.path)
        );
        return Err(Reason::new(detail, remedy));
    }
    if let Some(greedy) = winner.and_then(|it| it.id()).filter(|&it| is_catch_all(tester, it)) {
        let greedy = &library.entries[greedy];
        let (name, path) = (&greedy.name, library.shorten(&greedy.path));
        let remedy = format!(
            "{name} takes everyday prompts too; narrow its description in {path}, or switch it off"
        );
        return Err(Reason::new(detail, remedy));
    }
    let evidence = tester.explain(prompt, ListedSkill::Own(id), Monitor::none());
    let against = evidence.as_ref().and_then(|it| it.of_part(Part::Description, false).next());
    let remedy = match (against, winner) {
        (Some(sentence), _) if sentence.without >= 0.5 => format!(
            "{} rules this prompt out ({}); narrow it, unless that is meant",
            sentence.quoted(),
            sentence.consequence()
        ),
        (_, Some(&winner)) => {
            format!("say in the description what sets it apart from {}", library.name_of(winner))
        }
        _ => "if it should cover this kind of request, describe that occasion in a sentence".into(),
    };
    Err(by_editing(Reason::new(detail, remedy)))
}

fn is_catch_all(tester: &Tester, id: SkillId) -> bool {
    let prompts = ordinary_prompts();
    let sample = prompts.iter().step_by(prompts.len().div_ceil(SAMPLED_PROMPTS));
    sample.filter(|prompt| tester.test(prompt).is_fired(id)).count() >= SAMPLED_PROMPTS / 2
}

/// Whether two skills are one, installed in two ways.
pub(super) fn is_twin(a: &Entry, b: &Entry) -> bool {
    a.reading.is_described && a.reading.description == b.reading.description
}

/// Set if the prompt spells a call of the skill where that is only text.
pub(super) fn late_call(library: &Library, entry: &Entry, prompt: &str) -> Option<Reason> {
    let names = [Some(&*entry.name), entry.alias.as_deref(), entry.name.rsplit(':').next()];
    let mut calls = names.into_iter().flatten().map(|name| library.spell_call(name));
    let call = calls.find(|call| {
        prompt.match_indices(call).any(|(at, _)| {
            let is_part = |c: char| is_js_word(c) || c == '/';
            !prompt[..at].ends_with(|c| is_part(c) || c == '.')
                && !prompt[at + call.len()..].starts_with(is_part)
        })
    })?;
    Some(Reason::new(
        format!("{call} is only text unless it opens the prompt"),
        format!("put {call} at the very start of the prompt"),
    ))
}
