//! The footer: the budget gauge and the keys that work now, or a note.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::agent::Status;
use crate::base::text::{percent, thousands};
use crate::tui::command::Tone;
use crate::tui::context::AppContext;
use crate::tui::keys::{self, Action, Binding};
use crate::tui::preview::PreviewBuilder;
use crate::tui::views::View;
use crate::tui::widgets::{ShortName, blank, gauge, share};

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
    let priority = |binding: &Binding| priority(binding.action, cx, is_browsing);
    // A hint that does not fit takes all after it along, so a narrow footer shortens the name.
    let name_columns = area.width.saturating_sub(50).clamp(6, 18);
    let skill = ShortName::new(cx.entry().map_or("", |it| &it.name), name_columns.into()).text;
    let hint = |binding: &Binding| {
        let key = Span::styled(binding.keys[0].replace("Ctrl-", "^"), cx.theme.key);
        let label = match binding.action {
            Action::Zoom if cx.is_zoomed => "unzoom".into(),
            _ => binding.label.replace("{}", &skill),
        };
        Line::from(vec![key, Span::styled(format!(" {label}  "), cx.theme.muted)])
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

/// When room is short the lowest stay: help and the way out, then what this view is for.
fn priority(action: Action, cx: AppContext, is_browsing: bool) -> u8 {
    use Action::*;
    let is_reading = cx.focus.is_in_preview();
    match (action, cx.view) {
        (Help, _) if !is_browsing && !cx.is_editing => 5,
        (Help | Leave, _) => 0,
        (SaveTest, _) | (Back, _) if !is_browsing => 2,
        (Save, _) => 1,
        _ if !is_browsing => 3,
        (ApplyPlan | Mark | PlanAgain, View::Fit) | (Override | IgnoreBudget, View::Budget) => 1,
        (Show(View::Fit), View::Budget) | (Raw | Zoom, View::Search) => 1,
        (SwitchOffUnused | Fix | Compare, _) => 1,
        (Zoom, _) if cx.is_zoomed => 1,
        (NextFound | PreviousFound | Open | Outline, _) if is_reading => 2,
        (ShouldTrigger | ShouldNotTrigger, View::Skills) => 2,
        (Prompt, View::Skills) if !is_reading => 2,
        (Find | Zoom, _) => 3,
        (NextTab | SearchFiles | Show(View::Fit) | Right | Back, _) => 4,
        (Mark | Sort | Raw | Outline | LiveRun, _) => 6,
        _ => 5,
    }
}

/// How full the listing's budget is. What it costs the user's skills shows at any width.
fn budget(cx: AppContext, is_browsing: bool, columns: u16) -> Line<'static> {
    let planned = cx.analysis.fit.report().filter(|_| cx.view == View::Fit);
    let (theme, library) = (cx.theme, planned.map_or(cx.library(), |it| &it.after));
    let Some(budget) = &library.listing.budget else { return " ".into() };
    let (used, lost) =
        (if planned.is_some() { budget.needed } else { budget.used }, library.over_budget());
    let style = if lost > 0 || used > budget.limit { theme.warning } else { theme.good };
    // While typing, the keys need the room.
    let columns = if is_browsing { columns } else { columns.saturating_sub(40) };
    let (mut line, part) = (Line::from(" "), share(used, budget.limit));
    if columns >= 100 || columns >= 60 && lost == 0 {
        line.push_span(Span::styled("budget ", theme.muted));
        if columns >= 100 {
            line.extend(gauge(part, 10, style, theme).into_iter().chain([" ".into()]));
        }
        line.push_span(Span::styled(percent(part) + " ", style));
    }
    if lost > 0 {
        line.extend((line.width() > 1).then(|| Span::styled("· ", theme.muted)));
        let is_only_cut =
            library.entries.iter().filter(|it| it.status == Status::Cut).count() == lost;
        let fate = if is_only_cut { "cut" } else { "dropped" };
        line.push_span(Span::styled(format!("{} {fate} ", thousands(lost)), theme.warning.bold()));
    }
    line.extend((line.width() > 1).then(|| Span::styled("│ ", theme.border)));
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
