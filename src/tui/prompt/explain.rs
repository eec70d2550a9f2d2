//! The parts of preview pages that explain a prediction. They run on a worker.

use std::sync::Arc;

use ratatui::text::{Line, Span};

use super::result::BestSkill;
use crate::agent::ListedSkill;
use crate::analysis::Monitor;
use crate::analysis::tester::{Evidence, Outcome, Part};
use crate::analysis::tests::{Suite, Tally, TestResult};
use crate::analysis::why::{self, State, WhyReport};
use crate::base::text::percent;
use crate::library::{Library, SkillId};
use crate::render::mark;
use crate::tui::analysis::Analysis;
use crate::tui::preview::{PreviewBuilder, Target};

/// The prompt that the user is trying.
#[derive(Clone, Copy)]
pub struct Tried<'a> {
    pub prompt: &'a str,
    pub best: Option<&'a BestSkill>,
}

impl Tried<'_> {
    fn evidence(
        self,
        out: &mut PreviewBuilder,
        analysis: &Analysis,
        listed: ListedSkill,
    ) -> Option<Arc<Evidence>> {
        match self.best.filter(|best| best.skill == listed) {
            Some(best) => best.evidence.clone(),
            None => analysis.tester.explain(self.prompt, listed, out.slow_pass()?).map(Arc::new),
        }
    }
}

/// What the model would read of `listed`, with the sentences that count for and against it marked.
pub fn description(
    out: &mut PreviewBuilder,
    analysis: &Analysis,
    tried: Option<Tried>,
    listed: ListedSkill,
    text: &str,
) {
    let explained = tried.and_then(|it| it.evidence(out, analysis, listed));
    let mut line = Line::from(Span::raw(text));
    for (is_for, style) in [(true, out.theme.good), (false, out.theme.error)] {
        let sentences = explained.iter().flat_map(|it| it.of_part(Part::Description, is_for));
        // The listing may hold less of the text, or another form of it.
        let ranges =
            sentences.filter_map(|it| text.find(&it.text).map(|at| at..at + it.text.len()));
        line = mark(&line, &ranges.collect::<Vec<_>>(), style);
    }
    out.paragraph(line);
}

/// The score that `entry` would have on the prompt in `drafted`, beside its saved score. It gives the evidence, which
/// comes late and so belongs at the end of the page.
pub fn draft_score(
    out: &mut PreviewBuilder,
    analysis: &Analysis,
    drafted: Arc<Library>,
    entry: SkillId,
    prompt: &str,
) -> Option<Evidence> {
    let (theme, saved) = (out.theme, &analysis.tester);
    saved.warm();
    let drafted = saved.for_library(drafted);
    out.heading("Score", "on the prompt, an estimate");
    let mut row = |label, now: &Outcome, before: Outcome| {
        let (score, before) = (now.score_of(entry), before.score_of(entry));
        let style = if now.is_fired(entry) { theme.good } else { theme.accent };
        let (from, to) = (percent(before), percent(score));
        // What reads as 0% draws as nothing.
        out.meter(
            label,
            (f64::from(score) * 100.0).round() / 100.0,
            style,
            if from == to { to } else { format!("{from}→{to}") },
        );
    };
    let listed = drafted.test(prompt);
    row("as sent", &listed, saved.test(prompt));
    if drafted.library.over_budget() > 0 {
        row("with no budget", &drafted.test_in_full(prompt), saved.test_in_full(prompt));
    }
    let (sign, style) =
        if listed.is_fired(entry) { ("✓", theme.good) } else { ("○", theme.warning) };
    out.bullet(sign, style, listed.headline(&drafted.library));
    drafted.explain_in_full(prompt, ListedSkill::Own(entry), out.slow_pass()?)
}

/// The Why tab: the chain from disk to firing, the reasons for the score, and the trigger tests.
pub fn why(out: &mut PreviewBuilder, analysis: &Analysis, entry: SkillId, tried: Option<Tried>) {
    let (tester, theme, prompt) = (&analysis.tester, out.theme, tried.map(|it| it.prompt));
    out.blank_line();
    let report = why::why(tester, entry, prompt, &analysis.discrepancies);
    for link in &report.chain {
        let (style, name, detail) = match link.state {
            State::Holds => (theme.good, theme.text, theme.muted),
            State::Broken => (theme.error, theme.error.bold(), theme.text),
            State::Unknown => (theme.warning, theme.text, theme.text),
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
    if report.first_broken().is_none() {
        out.blank_line();
        out.paragraph([report.conclusion.as_str().into()]);
    }
    let Some(monitor) = out.slow_pass() else { return };
    if let Some(found) = tried.and_then(|it| it.evidence(out, analysis, ListedSkill::Own(entry))) {
        evidence(out, &found);
    }
    let pulls = why::pulls(tester, entry, prompt, monitor);
    if !pulls.is_empty() {
        out.heading(why::PULLS_TITLE, "");
    }
    for pull in &pulls {
        out.bullet("·", theme.muted, &pull.cause);
        out.advice(&pull.remedy);
    }
    if !report.unchecked.is_empty() {
        out.heading(WhyReport::UNCHECKED_TITLE, "");
    }
    report.unchecked.iter().for_each(|it| out.bullet("·", theme.muted, it));
    trigger_tests(out, analysis, entry, monitor);
}

fn trigger_tests(out: &mut PreviewBuilder, analysis: &Analysis, entry: SkillId, monitor: Monitor) {
    let Suite { tests, faults, .. } = Suite::load_for(&analysis.library, &[entry]);
    let Some(mut results) = analysis.tester.run(&tests, monitor) else { return };
    results.sort_by_key(|result| result.failure.is_none());
    if results.is_empty() {
        out.heading("Trigger tests", "none");
        out.muted("Type a prompt; then + saves it as one that should fire this skill, and - as one that should not.");
    } else {
        let passed = Tally::of(&results).passed();
        out.heading("Trigger tests", format!("{passed} of {} pass", results.len()));
    }
    for fault in faults {
        out.bullet("✗", out.theme.error, analysis.shorten_all(&fault.to_string()));
    }
    results.iter().for_each(|result| test_result(out, result, ""));
}

pub fn evidence(out: &mut PreviewBuilder, evidence: &Evidence) {
    let theme = out.theme;
    out.heading("Reasons", evidence.title());
    for factor in &evidence.factors {
        let side = Span::styled(
            format!("{:<8}", factor.side()),
            if factor.is_for { theme.good } else { theme.error },
        );
        let consequence = Span::styled(format!(" · {}", factor.consequence()), theme.muted);
        out.hanging(side, [factor.quoted().into(), consequence]);
    }
}

pub fn test_result(out: &mut PreviewBuilder, result: &TestResult, whose: &str) {
    let theme = out.theme;
    let (sign, style) =
        if result.failure.is_none() { ("✓ ", theme.good) } else { ("✗ ", theme.error) };
    let wanted = if result.test.should_trigger { "should fire" } else { "should not" };
    let outcome = result.failure.clone().unwrap_or_else(|| percent(result.score));
    out.hotspot(Target::Prompt(result.test.prompt.clone()), |out| {
        let query = out.excerpt(&result.test.prompt, 2 * out.width);
        out.hanging(Span::styled(sign, style), [query.into()]);
    });
    let note = format!("{whose}{wanted} · {outcome}");
    out.hanging("  ".into(), [Span::styled(note, theme.muted)]);
}
