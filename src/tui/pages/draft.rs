//! Beside the editor: what the draft would score and cost, and which tests it fixes and breaks.

use std::sync::{Arc, OnceLock};

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::agent::Found;
use crate::analysis::cost::{self, ADVISED_TIER1};
use crate::analysis::lint;
use crate::analysis::tests::{Effect, Tally, Watch};
use crate::base::text::{counted, thousands};
use crate::library::SkillId;
use crate::ops;
use crate::skill::Clash;
use crate::tui::analysis::{Analysis, is_about_budget};
use crate::tui::drafts::Draft;
use crate::tui::editor::Editor;
use crate::tui::preview::PreviewBuilder;
use crate::tui::prompt::explain::{draft_score, evidence, test_result};
use crate::tui::widgets::{severity_sign, share};

pub struct DraftSubject {
    /// None if the file has gone.
    pub(super) entry: Option<SkillId>,
    base: Arc<Found>,
    draft: Draft,
    clashes: Arc<[Clash]>,
    tests: Arc<OnceLock<Watch>>,
    effect: Option<Arc<Effect>>,
}

impl DraftSubject {
    pub fn new(editor: &Editor, analysis: &Analysis) -> Self {
        Self {
            entry: analysis.find(&editor.base.path),
            base: editor.base.clone(),
            draft: editor.draft(),
            clashes: editor.clashes.clone(),
            tests: editor.tests.1.clone(),
            effect: editor.effect.clone(),
        }
    }
}

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, subject: &DraftSubject) {
    let theme = out.theme;
    for clash in subject.clashes.iter() {
        out.bullet("✗", theme.error, format!("Clash: {clash}. Saving keeps yours."));
    }
    if let Some(cause) = ops::off_limits(&cx.library, &subject.base) {
        out.bullet("!", theme.warning, cause);
    }
    let Some(entry) = subject.entry else {
        return out.bullet(
            "✗",
            theme.error,
            "The file has gone from the disk. The draft is still here.",
        );
    };
    if cx.entry(entry).skill().text != subject.base.skill().text {
        out.bullet("!", theme.warning, "The file has changed on disk since you began.");
    }
    let library = match subject.draft.text() {
        Ok(text) => Arc::new(cx.library.with_draft(entry, text)),
        Err(error) => {
            return out.bullet("✗", theme.error, format!("This can't be saved: {error:#}"));
        }
    };
    let prompt = cx.prompt.as_ref();
    let reasons = prompt.and_then(|it| draft_score(out, &cx.analysis, library.clone(), entry, it));
    let library = &*library;
    let [now, saved] = [library, &*cx.library].map(|it| cost::full_tier1(it, entry));
    out.heading("Tokens always", format!("advised: up to {ADVISED_TIER1}"));
    let most = now.max(saved).max(ADVISED_TIER1);
    out.meter("this draft", share(now, most), theme.tier1, thousands(now));
    if now != saved {
        out.meter("on disk", share(saved, most), theme.muted, thousands(saved));
    }
    let problems = lint::check_draft(library, entry, &cx.analysis.lint_options);
    let is_told = problems.iter().any(is_about_budget);
    if let Some(reason) = library.entries[entry].reason.clone().filter(|_| !is_told) {
        out.bullet("!", theme.warning, reason.cause);
    }
    for problem in &problems {
        let (sign, style) = severity_sign(problem.severity(), theme);
        let line =
            matches!(subject.draft, Draft::Yaml(..)).then(|| format!("line {}: ", problem.line));
        out.bullet(sign, style, line.unwrap_or_default() + &problem.message);
    }
    if let Some(outcome) = &subject.effect {
        effect(cx, out, outcome, entry);
    }
    let unread = subject.tests.get().into_iter().flat_map(|watch| &watch.unread);
    unread.for_each(|cause| out.bullet("!", theme.warning, cause));
    reasons.iter().for_each(|reasons| evidence(out, reasons));
}

fn effect(cx: &PreviewContext, out: &mut PreviewBuilder, effect: &Effect, entry: SkillId) {
    let (theme, total) = (out.theme, effect.own.len());
    if effect.watched == 0 {
        return out.heading("Tests", "none in the library");
    }
    out.heading("Tests", format!("{} in the library", thousands(effect.watched)));
    if total > 0 {
        let passed = Tally::of(&effect.own).passed();
        let style = if passed == total { theme.good } else { theme.warning };
        out.meter("its own", share(passed, total), style, format!("{passed}/{total}"));
    }
    if effect.broken.is_empty() && effect.fixed.is_empty() {
        out.muted("The draft fixes and breaks none.");
    }
    let mut failing = effect.own.clone();
    failing.retain(|it| it.failure.is_some() && !effect.broken.contains(it));
    for (verb, style, results) in [
        ("Breaks", theme.error, &effect.broken),
        ("Fixes", theme.good, &effect.fixed),
        ("Still fails", theme.warning, &failing),
    ] {
        if !results.is_empty() {
            out.paragraph([Span::styled(
                format!("{verb} {}", counted(results.len(), "test")),
                style.bold(),
            )]);
        }
        for result in results {
            let rival =
                result.test.skill.filter(|id| *id != entry).and_then(|id| cx.library.get(id));
            test_result(out, result, &rival.map_or_else(String::new, |it| format!("{} ", it.name)));
        }
    }
}
