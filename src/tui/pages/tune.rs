//! The Tune tab: drafts to apply, what each sentence does, and the prompts that go wrong.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::agent::Entry;
use crate::agent::claude::live::FEATURE;
use crate::analysis::tune::{Draft, LiveReport, Miss, Part, TuneReport, Verdict};
use crate::base::text::counted;
use crate::library::SkillId;
use crate::tui::analysis::{LiveStage, Tuning};
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::share;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId) {
    cx.header(out, entry);
    out.blank_line();
    live(cx, out, cx.entry(entry));
    match cx.analysis.tuning_of(entry) {
        Some(Tuning::Done(report)) => findings(cx, out, entry, report),
        Some(&Tuning::Running { done, total }) => {
            out.muted("Trying the description without each sentence…");
            out.meter("done", share(done, total), out.theme.accent, format!("{done}/{total}"));
        }
        None => out.muted("Trying the description without each sentence…"),
    }
}

/// The live tuning that is running, or this skill's last one.
fn live(cx: &PreviewContext, out: &mut PreviewBuilder, entry: &Entry) {
    match &cx.analysis.live_tuning {
        Some((base, LiveStage::Running { stage, progress })) => {
            action(
                out,
                Target::LiveTuning,
                format!("Claude is tuning {}", base.name),
                "Enter cancels",
            );
            let (done, total) = (progress.done, progress.total);
            out.meter(stage, share(done, total), out.theme.accent, format!("{done}/{total}"));
        }
        Some((base, LiveStage::Done(report))) if base.path == entry.path => {
            out.paragraph([report.headline.as_str().into()]);
            // It is a change to the text that Claude was given, and to no other.
            if let Some(own) =
                report.draft.as_ref().filter(|_| base.skill().text == entry.skill().text)
            {
                draft(out, "Claude's draft".into(), entry, own);
            }
            live_runs(out, report);
            out.heading("By the estimate", "");
            return;
        }
        _ => return,
    }
    out.blank_line();
}

fn live_runs(out: &mut PreviewBuilder, report: &LiveReport) {
    if !report.held_out.is_empty() {
        out.heading("Held-out prompts", "fired before → after");
    }
    for it in &report.held_out {
        let should = if it.should_trigger { "should fire" } else { "should not fire" };
        prompt(
            out,
            if it.after.is_right { "✓" } else { "✗" },
            &it.prompt,
            &format!("{} → {}; {should}", it.before, it.after),
        );
    }
    out.heading("Claude's candidates", "");
    for candidate in &report.candidates {
        out.bullet(
            if candidate.is_best { "*" } else { "·" },
            out.theme.accent,
            &candidate.description,
        );
        out.hanging("  ".into(), [Span::styled(&candidate.note, out.theme.muted)]);
    }
}

/// A line that Enter acts on.
fn action(out: &mut PreviewBuilder, target: Target, title: String, hint: &str) {
    let theme = out.theme;
    out.hotspot(target, |out| {
        out.paragraph([
            Span::styled(title, theme.title),
            Span::styled(format!("  {hint}"), theme.muted),
        ]);
    });
}

fn findings(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId, report: &TuneReport) {
    let theme = out.theme;
    out.paragraph([report.headline.as_str().into()]);
    for (it, number) in report.all_drafts().into_iter().zip(1..) {
        draft(out, it.title(number, entry), cx.entry(it.id), it);
    }
    report.without_drafts().into_iter().for_each(|remark| out.muted(remark));
    let is_running = matches!(cx.analysis.live_tuning, Some((_, LiveStage::Running { .. })));
    if !report.parts.is_empty() && !is_running && cx.library.claude(FEATURE).is_ok() {
        out.blank_line();
        action(out, Target::LiveTuning, "Have Claude write drafts".into(), "Enter shows the cost");
    }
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
    report.misses().into_iter().for_each(|(title, it)| misses(out, title, it));
    if !report.parts.is_empty() {
        out.heading("Sentences", format!("in a line of {}", counted(report.tokens, "token")));
    }
    report.parts.iter().for_each(|it| part(out, it));
}

fn draft(out: &mut PreviewBuilder, title: String, entry: &Entry, draft: &Draft) {
    let theme = out.theme;
    out.blank_line();
    action(
        out,
        Target::Draft(entry.path.clone(), draft.file.clone()),
        title,
        "Enter shows the diff",
    );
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
