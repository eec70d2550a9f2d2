//! The Tune tab: drafts to apply, what each sentence does, and the prompts that go wrong.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::analysis::tune::{Draft, Miss, Part, TuneReport, Verdict};
use crate::base::text::counted;
use crate::library::SkillId;
use crate::tui::analysis::Tuning;
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::share;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId) {
    cx.header(out, entry);
    out.blank_line();
    match cx.analysis.tuning_of(entry) {
        Some(Tuning::Done(report)) => findings(out, report),
        Some(&Tuning::Running { done, total }) => {
            out.muted("Trying the description without each sentence…");
            out.meter("done", share(done, total), out.theme.accent, format!("{done}/{total}"));
        }
        None => out.muted("Trying the description without each sentence…"),
    }
}

fn findings(out: &mut PreviewBuilder, report: &TuneReport) {
    let theme = out.theme;
    out.paragraph([report.headline.as_str().into()]);
    report.drafts.iter().zip(1..).for_each(|(it, number)| draft(out, it, number));
    report.without_drafts().into_iter().for_each(|remark| out.muted(remark));
    if !report.parts.is_empty() {
        out.blank_line();
        out.muted(&report.basis);
    }
    report.caveats.iter().for_each(|caveat| out.bullet("!", theme.warning, caveat));
    if !report.advice.is_empty() {
        out.heading("For you to change", "i edits");
    }
    for reason in &report.advice {
        out.bullet("·", theme.warning, &reason.cause);
        out.advice(&reason.remedy);
    }
    misses(out, "Loses", &report.loses);
    misses(out, "Takes", &report.steals);
    if !report.parts.is_empty() {
        out.heading("Sentences", format!("in a line of {}", counted(report.tokens, "token")));
    }
    report.parts.iter().for_each(|it| part(out, it));
}

fn draft(out: &mut PreviewBuilder, draft: &Draft, number: usize) {
    let theme = out.theme;
    out.blank_line();
    out.hotspot(Target::Draft(draft.file.clone()), |out| {
        let title = Span::styled(format!("Draft {number}, {}", draft.kind), theme.title);
        out.paragraph([title, Span::styled("  Enter shows the diff", theme.muted)]);
    });
    out.paragraph([draft.summary.as_str().into()]);
    for (sign, style, sentences) in
        [("-", theme.error, &draft.removed), ("+", theme.good, &draft.added)]
    {
        for sentence in sentences {
            let text = out.excerpt(sentence, 3 * out.width);
            out.bullet(sign, style, text);
        }
    }
    draft.caveat.iter().for_each(|caveat| out.bullet("!", theme.warning, caveat));
}

fn misses(out: &mut PreviewBuilder, title: &str, misses: &[Miss]) {
    if !misses.is_empty() {
        out.heading(title, counted(misses.len(), "prompt"));
    }
    misses.iter().for_each(|miss| prompt(out, "✗", &miss.prompt, &miss.note));
}

/// A prompt that Enter puts to the test, over a note.
pub fn prompt(out: &mut PreviewBuilder, sign: &str, prompt: &str, note: &str) {
    out.hotspot(Target::Prompt(prompt.to_owned()), |out| {
        let text = out.excerpt(prompt, 2 * out.width);
        out.bullet(sign, out.theme.warning, text);
    });
    out.hanging("  ".into(), [Span::styled(note, out.theme.muted)]);
}

fn part(out: &mut PreviewBuilder, part: &Part) {
    let theme = out.theme;
    let style = match part.verdict {
        Verdict::Earns => theme.good,
        Verdict::Costs => theme.error,
        Verdict::Mixed | Verdict::Unsent => theme.warning,
        Verdict::Keep | Verdict::Spare => theme.accent,
    };
    let indent = || Span::raw(" ".repeat(7));
    out.hanging(
        Span::styled(format!("{:<7}", part.verdict.label()), style),
        [part.text.as_str().into()],
    );
    let note = format!("{} · {}", counted(part.tokens, "token"), part.note);
    out.hanging(indent(), [Span::styled(note, theme.muted)]);
    for (sign, prompts) in [("+", &part.earns), ("-", &part.costs)] {
        for prompt in prompts.iter().take(2) {
            let text = format!("{sign} {}", out.excerpt(prompt, out.width.saturating_sub(9)));
            out.hanging(indent(), [Span::styled(text, theme.muted)]);
        }
    }
}
