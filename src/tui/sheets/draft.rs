//! Beside the editor: what the draft would score and cost, and which tests it fixes and breaks.

use std::sync::Arc;

use ratatui::text::Span;

use super::why::{evidence, test_result};
use super::{Drafting, Scene, severity_sign};
use crate::agent::claude::Holder;
use crate::analysis::cost::{self, ADVISED_TIER1};
use crate::analysis::lint;
use crate::analysis::tester::results::{Effect, Tally};
use crate::analysis::tester::{Outcome, Prompt, Tester};
use crate::base::text::{percent, thousands};
use crate::tui::editor::Draft;
use crate::tui::problems::is_about_budget;
use crate::tui::sheet::Pen;
use crate::tui::widgets::share;

impl Scene {
    pub(super) fn draft(&self, pen: &mut Pen, drafting: &Drafting) {
        let theme = pen.theme;
        drafting.base.edit_caveat().into_iter().for_each(|it| pen.point("!", theme.warning, it));
        let Some(entry) = drafting.entry else {
            return pen.point(
                "✗",
                theme.error,
                "The file has gone from the disk. The draft is still here.",
            );
        };
        if self.entry(entry).skill.text != drafting.base.skill.text {
            pen.point("!", theme.warning, "The file has changed on disk since you began.");
        }
        let library = match drafting.draft.text() {
            Ok(text) => Arc::new(self.library().with_draft(entry, text)),
            Err(error) => {
                return pen.point("✗", theme.error, format!("This can't be saved: {error:#}"));
            }
        };
        if let Some(prompt) = &self.prompt {
            self.tester().warm();
            self.score(
                pen,
                &self.tester().for_library(library.clone()),
                entry,
                &Prompt::new(prompt),
            );
        }
        let library = &*library;
        let [now, saved] = [library, self.library()].map(|it| cost::full_tier1(it, entry));
        pen.heading("Tier 1", format!("advised {ADVISED_TIER1}, saved {}", thousands(saved)));
        pen.meter("tokens", share(now, ADVISED_TIER1), theme.tier1, thousands(now));
        let problems = lint::check_draft(library, entry, &self.known.lint_options);
        let is_told = problems.iter().any(is_about_budget);
        if let Some(reason) = library.reason(entry).filter(|_| !is_told) {
            pen.point("!", theme.warning, reason.cause);
        }
        for problem in &problems {
            let (sign, style) = severity_sign(problem.severity(), theme);
            let line = matches!(drafting.draft, Draft::Yaml(..))
                .then(|| format!("line {}: ", problem.line));
            pen.point(sign, style, line.unwrap_or_default() + &problem.message);
        }
        if let Some(effect) = &drafting.effect {
            self.effect(pen, effect, entry);
        }
        let unread = drafting.watch.get().into_iter().flat_map(|watch| &watch.unread);
        unread.for_each(|cause| pen.point("!", theme.warning, cause));
    }

    fn score(&self, pen: &mut Pen, drafted: &Tester, entry: usize, prompt: &Prompt) {
        let (theme, saved) = (pen.theme, self.tester());
        pen.heading("Score", "on the prompt, an estimate");
        let mut row = |label, now: &Outcome, before: Outcome| {
            let (score, before) = (now.score_of(entry), before.score_of(entry));
            let style = if now.is_fired(entry) { theme.good } else { theme.accent };
            let (from, to) = (percent(before), percent(score));
            pen.meter(
                label,
                score.into(),
                style,
                if from == to { to } else { format!("{from}→{to}") },
            );
        };
        let listed = drafted.test(prompt);
        row("as listed", &listed, saved.test(prompt));
        if drafted.library.dropped_count() > 0 {
            row("in full", &drafted.test_in_full(prompt), saved.test_in_full(prompt));
        }
        let (sign, style) =
            if listed.is_fired(entry) { ("✓", theme.good) } else { ("○", theme.warning) };
        pen.point(sign, style, listed.headline(&drafted.library));
        evidence(pen, drafted.explain_in_full(&prompt.text, Holder::Entry(entry)), &prompt.text);
    }

    fn effect(&self, pen: &mut Pen, effect: &Effect, entry: usize) {
        let (theme, total) = (pen.theme, effect.results.len());
        if total == 0 {
            return pen.heading("Tests", "none here or among its rivals");
        }
        pen.heading("Tests", "its own and its rivals'");
        let passed = Tally::of(&effect.results).passed();
        let style = if passed == total { theme.good } else { theme.warning };
        pen.meter("pass", share(passed, total), style, format!("{passed}/{total}"));
        let mut failing = effect.results.clone();
        failing
            .retain(|it| it.entry == entry && it.failure.is_some() && !effect.broken.contains(it));
        for (verb, style, results) in [
            ("Breaks", theme.error, &effect.broken),
            ("Fixes", theme.good, &effect.fixed),
            ("Still fails", theme.warning, &failing),
        ] {
            if !results.is_empty() {
                pen.say([Span::styled(format!("{verb} {}", results.len()), style.bold())]);
            }
            for result in results {
                let rival =
                    self.library().entries.get(result.entry).filter(|_| result.entry != entry);
                test_result(
                    pen,
                    result,
                    &rival.map_or_else(String::new, |it| format!("{} ", it.name)),
                );
            }
        }
    }
}
