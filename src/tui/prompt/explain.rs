//! The parts of preview pages that explain a prediction. They run on a worker.

use std::sync::Arc;

use ratatui::text::{Line, Span};

use crate::agent::claude::{Holder, Library};
use crate::analysis::tester::results::{Tally, Test, TestResult};
use crate::analysis::tester::why::State;
use crate::analysis::tester::{Evidence, Outcome, Prompt, suite};
use crate::base::text::percent;
use crate::rank::{self, Candidate, Explanation};
use crate::render::mark;
use crate::tui::analysis::{Analysis, SkillId};
use crate::tui::cover::Cover;
use crate::tui::preview::{PreviewBuilder, Target};

/// What Claude would read of `holder`, with the words that matched the prompt marked.
pub fn description(
    out: &mut PreviewBuilder,
    analysis: &Analysis,
    prompt: Option<&str>,
    holder: Holder,
    text: &str,
) {
    let prompt = prompt.filter(|prompt| !prompt.starts_with('/'));
    let explained = prompt.and_then(|prompt| analysis.tester.explain(prompt, holder));
    let mut line = Line::from(Span::raw(text));
    if let Some((_, why)) = explained.filter(|(candidate, _)| candidate.text == text) {
        let against = out.theme.error.crossed_out();
        for (words, style) in [(why.matches, out.theme.matched), (why.against, against)] {
            let in_text = words.into_iter().filter(|met| met.place == rank::Place::Text);
            line = mark(&line, &in_text.map(|met| met.range).collect::<Vec<_>>(), style);
        }
    }
    out.paragraph(line);
}

/// The score that `entry` would have on the prompt in `drafted`, beside its saved score.
pub fn draft_score(
    out: &mut PreviewBuilder,
    analysis: &Analysis,
    drafted: Arc<Library>,
    entry: SkillId,
    prompt: &str,
) {
    let (theme, saved, prompt) = (out.theme, &analysis.tester, &Prompt::new(prompt));
    saved.warm();
    let drafted = saved.for_library(drafted);
    out.heading("Score", "on the prompt, an estimate");
    let mut row = |label, now: &Outcome, before: Outcome| {
        let (score, before) = (now.score_of(entry), before.score_of(entry));
        let style = if now.is_fired(entry) { theme.good } else { theme.accent };
        let (from, to) = (percent(before), percent(score));
        out.meter(label, score.into(), style, if from == to { to } else { format!("{from}→{to}") });
    };
    let listed = drafted.test(prompt);
    row("as listed", &listed, saved.test(prompt));
    if drafted.library.dropped_count() > 0 {
        row("in full", &drafted.test_in_full(prompt), saved.test_in_full(prompt));
    }
    let (sign, style) =
        if listed.is_fired(entry) { ("✓", theme.good) } else { ("○", theme.warning) };
    out.bullet(sign, style, listed.headline(&drafted.library));
    evidence(out, drafted.explain_in_full(&prompt.text, Holder::Entry(entry)), &prompt.text);
}

/// The Why tab: the chain from disk to firing, the reasons for the score, and the trigger tests.
pub fn why(out: &mut PreviewBuilder, analysis: &Analysis, entry: SkillId, prompt: Option<&str>) {
    let (tester, theme) = (&analysis.tester, out.theme);
    out.blank_line();
    for link in tester.why(entry, prompt.map(Prompt::new).as_ref()) {
        let (sign, style, name) = match link.state {
            State::Holds => ("✓ ", theme.good, theme.text),
            State::Broken => ("✗ ", theme.error, theme.error.bold()),
            State::NotReached => ("· ", theme.muted, theme.muted),
        };
        let detail = if link.state == State::Broken { theme.text } else { theme.muted };
        let words =
            [Span::styled(link.link, name), Span::styled(format!("  {}", link.detail), detail)];
        out.hanging(Span::styled(sign, style), words);
        link.mend.iter().for_each(|mend| out.advice(mend));
    }
    if let Some(prompt) = prompt.filter(|prompt| !prompt.starts_with('/')) {
        evidence(out, tester.explain(prompt, Holder::Entry(entry)), prompt);
    }
    trigger_tests(out, analysis, entry);
}

fn trigger_tests(out: &mut PreviewBuilder, analysis: &Analysis, entry: SkillId) {
    match suite::cases(&analysis.library.entries[entry]) {
        Ok(cases) if cases.is_empty() => {
            out.heading("Trigger tests", "none");
            out.muted("Type a prompt; then + saves it as one that should fire this skill, and - as one that should not.");
        }
        Ok(cases) => {
            let tests: Vec<_> = cases.iter().map(|case| Test::new(entry, case)).collect();
            let mut results = analysis.tester.run(&tests);
            results.sort_by_key(|result| result.failure.is_none());
            let passed = Tally::of(&results).passed();
            out.heading("Trigger tests", format!("{passed} of {} pass", results.len()));
            results.iter().for_each(|result| test_result(out, result, ""));
        }
        Err(error) => {
            out.heading("Trigger tests", "");
            out.bullet("✗", out.theme.error, format!("{error:#}"));
        }
    }
}

/// The words are cut from covered texts, since a piece of a secret can't be recognised.
pub(super) fn covered_evidence(
    cover: Cover,
    prompt: &str,
    mut candidate: Candidate,
    why: &Explanation,
) -> Evidence {
    candidate.text = cover.apply(&candidate.text).into_owned();
    Evidence::of(&cover.apply(prompt), &candidate, why)
}

/// Which words of the prompt matched the skill, counted against it, and are missing from it.
fn evidence(out: &mut PreviewBuilder, explained: Option<(Candidate, Explanation)>, prompt: &str) {
    let Some((candidate, why)) = explained else { return };
    let (Evidence { matched, against, missing }, theme) =
        (covered_evidence(out.cover, prompt, candidate, &why), out.theme);
    let lists = [
        ("met     ", matched, theme.good),
        ("against ", against, theme.error),
        ("lacks   ", missing, theme.warning),
    ];
    out.blank_line();
    for (label, words, style) in lists.into_iter().filter(|(_, words, _)| !words.is_empty()) {
        out.hanging(Span::styled(label, style), [words[..words.len().min(12)].join(", ").into()]);
    }
}

pub fn test_result(out: &mut PreviewBuilder, result: &TestResult, whose: &str) {
    let theme = out.theme;
    let (sign, style) =
        if result.failure.is_none() { ("✓ ", theme.good) } else { ("✗ ", theme.error) };
    let wanted = if result.should_trigger { "should fire" } else { "should not" };
    let failure = result.failure.as_ref().map_or_else(String::new, |it| format!(" · {it}"));
    out.hotspot(Target::Prompt(result.query.clone()), |out| {
        let query = out.excerpt(&result.query, 2 * out.width);
        out.hanging(Span::styled(sign, style), [query.into()]);
    });
    let note = format!("{whose}{wanted} · {}{failure}", percent(result.score));
    out.hanging("  ".into(), [Span::styled(note, theme.muted)]);
}
