//! The Problems tab: what the linter found, where, and how to fix it.

use ratatui::text::{Line, Span};

use super::context::PreviewContext;
use crate::base::disk::slashed;
use crate::library::SkillId;
use crate::ops;
use crate::render::mark;
use crate::tui::analysis::Problem;
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::severity_sign;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId) {
    cx.header(out, entry);
    out.blank_line();
    match cx.analysis.facts[entry].problems.as_deref() {
        None => out.muted("Checking…"),
        Some([]) => out.bullet("✓", out.theme.good, "No problems found."),
        Some(problems) => problems.iter().for_each(|it| problem(cx, out, entry, it)),
    }
    if !cx.analysis.shared_problems.is_empty() {
        out.heading("In the settings and plugins", "");
        cx.analysis.shared_problems.iter().for_each(|it| problem(cx, out, entry, it));
    }
}

fn problem(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId, problem: &Problem) {
    let theme = out.theme;
    let (sign, style) = severity_sign(problem.severity(), theme);
    let file = match problem.path.strip_prefix(cx.entry(entry).folder()) {
        Ok(relative) => slashed(relative),
        Err(_) => cx.library.shorten(&problem.path),
    };
    out.blank_line();
    out.hotspot(Target::Problem(Box::new(problem.clone())), |out| {
        let place =
            Span::styled(format!("  {file}:{}:{}", problem.line, problem.column), theme.muted);
        out.hanging(
            Span::styled(format!("{sign} "), style),
            [Span::styled(problem.rule.name, style.bold()), place],
        );
    });
    out.hanging("  ".into(), [problem.message.as_str().into()]);
    if let Some(excerpt) = &problem.excerpt {
        let line = Line::from(Span::styled(&excerpt.text, theme.muted));
        let line = mark(&line, std::slice::from_ref(&excerpt.marked), style.underlined().not_dim());
        out.hanging(Span::styled("  │ ", theme.border), line);
    }
    let obstacle = ops::off_limits(&cx.library, cx.entry(entry));
    if obstacle.is_some() || problem.fix_title.as_ref() != Some(&problem.remedy) {
        out.advice(&problem.remedy);
    }
    let Some(title) = &problem.fix_title else { return };
    match obstacle {
        Some(cause) => out.muted(format!("  No fix is made here: {cause}")),
        None => out.hanging(Span::styled("  f ", theme.key), [Span::styled(title, theme.good)]),
    }
}
