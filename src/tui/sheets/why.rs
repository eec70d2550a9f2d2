//! The Why tab: the chain from disk to firing, the reasons for the score, and the trigger tests.

use ratatui::text::Span;

use super::Scene;
use crate::agent::claude::Holder;
use crate::analysis::tester::results::{Tally, Test, TestResult};
use crate::analysis::tester::why::State;
use crate::analysis::tester::{Evidence, Prompt, suite};
use crate::base::text::percent;
use crate::rank::{Candidate, Explanation};
use crate::tui::sheet::{Pen, Target};

impl Scene {
    pub(super) fn why(&self, pen: &mut Pen, entry: usize) {
        let (tester, theme) = (self.tester(), pen.theme);
        self.name(pen, entry);
        pen.gap();
        for link in tester.why(entry, self.prompt.as_deref().map(Prompt::new).as_ref()) {
            let (sign, style, name) = match link.state {
                State::Holds => ("✓ ", theme.good, theme.text),
                State::Broken => ("✗ ", theme.error, theme.error.bold()),
                State::NotReached => ("· ", theme.muted, theme.muted),
            };
            let detail = if link.state == State::Broken { theme.text } else { theme.muted };
            let words =
                [Span::styled(link.link, name), Span::styled(format!("  {}", link.detail), detail)];
            pen.hang(Span::styled(sign, style), words);
            link.mend.iter().for_each(|mend| pen.mend(mend));
        }
        if let Some(prompt) = self.prompt.as_ref().filter(|prompt| !prompt.starts_with('/')) {
            evidence(pen, tester.explain(prompt, Holder::Entry(entry)), prompt);
        }
        self.tests(pen, entry);
    }

    fn tests(&self, pen: &mut Pen, entry: usize) {
        match suite::cases(self.entry(entry)) {
            Ok(cases) if cases.is_empty() => {
                pen.heading("Trigger tests", "none");
                pen.aside("Type a prompt; then + saves it as one that should fire this skill, and - as one that should not.");
            }
            Ok(cases) => {
                let tests: Vec<_> = cases.iter().map(|case| Test::new(entry, case)).collect();
                let mut results = self.tester().run(&tests);
                results.sort_by_key(|result| result.failure.is_none());
                let passed = Tally::of(&results).passed();
                pen.heading("Trigger tests", format!("{passed} of {} pass", results.len()));
                results.iter().for_each(|result| test_result(pen, result, ""));
            }
            Err(error) => {
                pen.heading("Trigger tests", "");
                pen.point("✗", pen.theme.error, format!("{error:#}"));
            }
        }
    }
}

/// Which words of the prompt met the skill, counted against it, and are missing from it.
pub(super) fn evidence(pen: &mut Pen, explained: Option<(Candidate, Explanation)>, prompt: &str) {
    let Some((candidate, why)) = explained else { return };
    let (Evidence { matched, against, missing }, theme) =
        (Evidence::of(prompt, &candidate, &why), pen.theme);
    let lists = [
        ("met     ", matched, theme.good),
        ("against ", against, theme.error),
        ("lacks   ", missing, theme.warning),
    ];
    pen.gap();
    for (label, words, style) in lists.into_iter().filter(|(_, words, _)| !words.is_empty()) {
        pen.hang(Span::styled(label, style), [words[..words.len().min(12)].join(", ").into()]);
    }
}

pub(super) fn test_result(pen: &mut Pen, result: &TestResult, whose: &str) {
    let theme = pen.theme;
    let (sign, style) =
        if result.failure.is_none() { ("✓ ", theme.good) } else { ("✗ ", theme.error) };
    let wanted = if result.should_trigger { "should fire" } else { "should not" };
    let failure = result.failure.as_ref().map_or_else(String::new, |it| format!(" · {it}"));
    pen.spot(Target::Prompt(result.query.clone()), |pen| {
        pen.hang(
            Span::styled(sign, style),
            [crate::render::cut(&result.query, 2 * pen.width).into()],
        );
    });
    let note = format!("{whose}{wanted} · {}{failure}", percent(result.score));
    pen.hang("  ".into(), [Span::styled(note, theme.muted)]);
}
