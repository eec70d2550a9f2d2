//! The parts of preview pages that explain a prediction. They run on a worker.

use std::sync::Arc;

use ratatui::text::{Line, Span};

use crate::agent::ListedSkill;
use crate::analysis::tester::results::{Tally, Test, TestResult};
use crate::analysis::tester::why::State;
use crate::analysis::tester::{Evidence, Outcome, Prompt, suite};
use crate::base::text::percent;
use crate::library::{Library, SkillId};
use crate::rank::{self, Candidate, Explanation};
use crate::render::mark;
use crate::tui::analysis::Analysis;

use crate::tui::preview::{PreviewBuilder, Target};

/// What the model would read of `listed`, with the words that matched the prompt marked.
pub fn description(
    out: &mut PreviewBuilder,
    analysis: &Analysis,
    prompt: Option<&str>,
    listed: ListedSkill,
    text: &str,
) {
    let explained = prompt.and_then(|prompt| analysis.tester.explain(prompt, listed));
    let mut line = Line::from(Span::raw(text));
    if let Some((_, why)) = explained.filter(|(candidate, _)| candidate.text.len() == text.len()) {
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
    if drafted.library.over_budget() > 0 {
        row("in full", &drafted.test_in_full(prompt), saved.test_in_full(prompt));
    }
    let (sign, style) =
        if listed.is_fired(entry) { ("✓", theme.good) } else { ("○", theme.warning) };
    out.bullet(sign, style, listed.headline(&drafted.library));
    evidence(out, drafted.explain_in_full(&prompt.text, ListedSkill::Own(entry)), &prompt.text);
}

/// The Why tab: the chain from disk to firing, the reasons for the score, and the trigger tests.
pub fn why(out: &mut PreviewBuilder, analysis: &Analysis, entry: SkillId, prompt: Option<&str>) {
    let (tester, theme) = (&analysis.tester, out.theme);
    out.blank_line();
    let report = tester.why(entry, prompt.map(Prompt::new).as_ref());
    for link in &report.chain {
        let (style, name, detail) = match link.state {
            State::Holds => (theme.good, theme.text, theme.muted),
            State::Broken => (theme.error, theme.error.bold(), theme.text),
            State::NotReached => (theme.muted, theme.muted, theme.muted),
        };
        let words = [
            Span::styled(link.stage.label(), name),
            Span::styled(format!("  {}", link.detail), detail),
        ];
        out.hanging(Span::styled(format!("{} ", link.state.sign()), style), words);
        link.remedy.iter().for_each(|remedy| out.advice(remedy));
    }
    report.caveats.iter().for_each(|caveat| out.bullet("!", theme.warning, caveat));
    if let Some(prompt) = prompt {
        evidence(out, tester.explain(prompt, ListedSkill::Own(entry)), prompt);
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

/// Which words of the prompt matched the skill, counted against it, and are missing from it.
fn evidence(out: &mut PreviewBuilder, explained: Option<(Candidate, Explanation)>, prompt: &str) {
    let Some((candidate, why)) = explained else { return };
    let (lists, theme) = (Evidence::of(prompt, &candidate, &why).lists(12), out.theme);
    out.blank_line();
    for ((label, phrases), style) in lists.into_iter().zip([theme.good, theme.error, theme.warning])
    {
        if !phrases.is_empty() {
            out.hanging(Span::styled(format!("{label} "), style), [phrases.into()]);
        }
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
