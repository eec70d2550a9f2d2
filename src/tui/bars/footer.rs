//! The footer: the budget gauge and the keys that work now, or a note.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::base::text::thousands;
use crate::tui::command::Tone;
use crate::tui::context::AppContext;
use crate::tui::keys::{self, Action, Binding};
use crate::tui::preview::PreviewBuilder;
use crate::tui::views::View;
use crate::tui::widgets::{blank, compact, gauge, share};

/// `available` are the bindings of `contexts` that would do something now.
pub fn draw_footer<'a>(
    cx: AppContext,
    contexts: &[keys::Context],
    available: impl Iterator<Item = &'a Binding>,
    frame: &mut Frame,
    area: Rect,
) {
    let is_browsing = contexts.contains(&keys::Context::Browsing);
    let mut line = budget(cx, is_browsing, area.width);
    let mut room = usize::from(area.width).saturating_sub(line.width());
    let mut offered: Vec<&Binding> = Vec::new();
    for binding in available.filter(|it| !it.label.is_empty()) {
        if offered.iter().all(|it| it.keys[0] != binding.keys[0]) {
            offered.push(binding);
        }
    }
    // When room is short, help and the way out stay, then what this view is for, then the prompt.
    let priority = |binding: &Binding| match (binding.action, cx.view) {
        _ if !is_browsing => 3,
        (Action::Help | Action::Quit, _) => 0,
        (Action::ApplyPlan | Action::Mark | Action::PlanAgain, View::Fit) => 1,
        (Action::Show(View::Fit), _) => {
            if cx.library().over_budget() > 0 {
                1
            } else {
                4
            }
        }
        (Action::Mark, _) => 4,
        (Action::Override | Action::IgnoreBudget, View::Budget) => 1,
        (Action::SwitchOffUnused | Action::Fix | Action::Compare, _) => 1,
        (Action::Prompt, _) if contexts[0] == keys::Context::List => 2,
        _ => 3,
    };
    let hint = |binding: &Binding| {
        let key = Span::styled(binding.keys[0].replace("Ctrl-", "^"), cx.theme.key);
        Line::from(vec![key, Span::styled(format!(" {}  ", binding.label), cx.theme.muted)])
    };
    let mut by_priority = offered.clone();
    by_priority.sort_by_key(|binding| priority(binding));
    let fits = |it: &&Binding| {
        (room + 1).checked_sub(hint(it).width()).map(|left| room = left.saturating_sub(1)).is_some()
    };
    let kept: Vec<_> = by_priority.into_iter().take_while(fits).map(|it| it.action).collect();
    offered.retain(|binding| kept.contains(&binding.action));
    offered.sort_by_key(|binding| (priority(binding) == 0, priority(binding)));
    line.extend(offered.into_iter().flat_map(|binding| hint(binding).spans));
    frame.render_widget(line, area);
}

/// How full the listing's budget is. While typing, a narrow footer keeps its room for the keys.
fn budget(cx: AppContext, is_browsing: bool, columns: u16) -> Line<'static> {
    let planned = cx.analysis.fit.report().filter(|_| cx.view == View::Fit);
    let (theme, library) = (cx.theme, planned.map_or(cx.library(), |it| &it.after));
    let has_room = columns >= if is_browsing { 60 } else { 130 };
    let Some(budget) = library.listing.budget.as_ref().filter(|_| has_room) else {
        return " ".into();
    };
    let (used, budget, dropped) = (
        if planned.is_some() { budget.needed } else { budget.used },
        budget.limit,
        library.over_budget(),
    );
    let style = if dropped > 0 || used > budget { theme.warning } else { theme.good };
    let is_wide = columns >= 110;
    let mut line = Line::from(Span::styled(if is_wide { " listing " } else { " " }, theme.muted));
    line.extend(gauge(share(used, budget), if is_wide { 10 } else { 5 }, style, theme));
    line.push_span(match is_wide {
        true => format!(" {} / {}", thousands(used), thousands(budget)),
        false => format!(" {}/{}", compact(used), compact(budget)),
    });
    if dropped > 0 && is_wide {
        line.push_span(Span::styled(format!(" · {} dropped", thousands(dropped)), theme.warning));
    }
    line.push_span("   ");
    line
}

/// A long note grows upwards, so that all of it can be read.
pub fn draw_note(cx: AppContext, frame: &mut Frame, footer: Rect, tone: Tone, text: &str) {
    let mut out =
        PreviewBuilder::new(cx.theme, cx.cover, usize::from(footer.width.saturating_sub(1)));
    match tone {
        Tone::Plain => out.bullet(" ·", cx.theme.accent, text),
        Tone::Done => out.bullet(" ✓", cx.theme.good, text),
        Tone::Failed => out.bullet(" ✗", cx.theme.error, text),
    }
    let height = (out.preview.head.len().min(5) as u16).min(footer.bottom());
    let area = Rect { y: footer.bottom() - height, height, ..footer };
    blank(cx.theme, frame, area);
    frame.render_widget(ratatui::text::Text::from(out.preview.head), area);
}
