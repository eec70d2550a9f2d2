//! The Problems tab: what the linter found, where, and how to mend it.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Scene;
use crate::analysis::lint::Severity;
use crate::render::{Theme, mark};
use crate::tui::problems::Problem;
use crate::tui::sheet::{Pen, Target};

pub fn severity_sign(severity: Severity, theme: &Theme) -> (&'static str, Style) {
    match severity {
        Severity::Error => ("✗", theme.error),
        Severity::Warning => ("!", theme.warning),
        Severity::Hint => ("·", theme.info),
    }
}

impl Scene {
    pub(super) fn problems(&self, pen: &mut Pen, entry: usize) {
        self.name(pen, entry);
        pen.gap();
        match self.known.facts[entry].problems.as_deref() {
            None => pen.aside("Checking…"),
            Some([]) => pen.point("✓", pen.theme.good, "No problems found."),
            Some(problems) => problems.iter().for_each(|it| self.problem(pen, entry, it)),
        }
        if !self.known.shared_problems.is_empty() {
            pen.heading("In the settings and plugins", "");
            self.known.shared_problems.iter().for_each(|it| self.problem(pen, entry, it));
        }
    }

    fn problem(&self, pen: &mut Pen, entry: usize, problem: &Problem) {
        let theme = pen.theme;
        let (sign, style) = severity_sign(problem.severity(), theme);
        let file = match problem.path.strip_prefix(self.entry(entry).skill.folder()) {
            Ok(relative) => relative.to_string_lossy().into_owned(),
            Err(_) => self.library().scan.environment.shorten(&problem.path),
        };
        pen.gap();
        pen.spot(Target::Problem(Box::new(problem.clone())), |pen| {
            let place =
                Span::styled(format!("  {file}:{}:{}", problem.line, problem.column), theme.muted);
            pen.hang(
                Span::styled(format!("{sign} "), style),
                [Span::styled(problem.rule.name, style.bold()), place],
            );
        });
        pen.hang("  ".into(), [problem.message.as_str().into()]);
        if let Some(excerpt) = &problem.excerpt {
            let line = Line::from(Span::styled(&excerpt.text, theme.muted));
            let line =
                mark(&line, std::slice::from_ref(&excerpt.marked), style.underlined().not_dim());
            pen.hang(Span::styled("  │ ", theme.border), line);
        }
        pen.mend(&problem.mend);
        if let Some(title) = &problem.fix_title {
            pen.hang(Span::styled("  f ", theme.key), [Span::styled(title, theme.good)]);
        }
    }
}
