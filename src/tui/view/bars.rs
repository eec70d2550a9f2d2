//! The top bar, with the views and the model, and the footer, with the gauge and the keys.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{Label, blank, in_a_row};
use crate::base::text::thousands;
use crate::render::cut;
use crate::tui::app::{App, Tone, View};
use crate::tui::keys::{self, Action, Binding};
use crate::tui::sheet::Pen;
use crate::tui::widgets::{compact, gauge, share};

const NAME: &str = " skilltui ";
const VIEWS: [(View, &str); 4] = [
    (View::Skills, "Skills"),
    (View::Budget, "Budget"),
    (View::Overlap, "Overlap"),
    (View::History, "History"),
];

impl App {
    pub fn view_labels(&self) -> Vec<Label<View>> {
        let (theme, row) = (&self.theme, self.areas().top);
        let indent = if row.width >= 80 { NAME.len() as u16 } else { 0 };
        let current = if self.view == View::Files { View::Skills } else { self.view };
        let label = |(&(view, name), number): (&(View, &str), usize)| {
            let style =
                if view == current { theme.accent.bold().underlined() } else { theme.muted };
            let number = Span::styled(format!(" {number} "), theme.muted);
            let name = if view == current || row.width >= 60 { name } else { "" };
            (view, Line::from(vec![number, Span::styled(name.to_owned(), style), " ".into()]))
        };
        let row = Rect { x: indent, width: row.width - indent, ..row };
        in_a_row(row, VIEWS.iter().zip(1..).map(label))
    }
}

pub fn draw_top(app: &App, frame: &mut Frame, area: Rect) {
    let (theme, library, labels) = (&app.theme, app.library(), app.view_labels());
    if area.width >= 80 {
        frame.render_widget(Span::styled(NAME, theme.title), area);
    }
    labels.iter().for_each(|label| frame.render_widget(&label.line, label.area));
    let used = labels.iter().map(|label| label.area.right()).max().unwrap_or(0);
    let mut room = usize::from(area.width.saturating_sub(used));
    let demo = if room > 60 { " DEMO: a scratch copy " } else { " DEMO " };
    let flags = [(app.is_demo, demo), (library.assumptions.ignore_budget, " NO BUDGET ")];
    let mut right = Line::default().right_aligned();
    for (_, flag) in flags.into_iter().filter(|(is_set, _)| *is_set) {
        right.extend([Span::styled(flag, theme.warning.reversed()), " ".into()]);
        room = room.saturating_sub(flag.len() + 1);
    }
    let id = &library.model.id;
    let id = if id.len() < room { id } else { id.trim_start_matches("claude-") };
    right.push_span(Span::styled(cut(id, room.saturating_sub(1)) + " ", theme.muted));
    frame.render_widget(right, area);
}

pub fn draw_footer(app: &App, frame: &mut Frame, area: Rect) {
    if let Some((tone, text)) = &app.note {
        return draw_note(app, frame, area, *tone, text);
    }
    let mut line = budget(app, area.width);
    let mut room = usize::from(area.width).saturating_sub(line.width());
    let contexts = app.contexts();
    let mut offered: Vec<&Binding> = Vec::new();
    for binding in keys::bindings(&contexts).filter(|it| !it.label.is_empty() && app.can(it.action))
    {
        if offered.iter().all(|it| it.keys[0] != binding.keys[0]) {
            offered.push(binding);
        }
    }
    // When room is short, help and the way out stay, then what this view is for, then the prompt.
    let is_browsing = contexts.contains(&keys::Context::Browsing);
    let need = |binding: &Binding| match (binding.action, app.view) {
        _ if !is_browsing => 3,
        (Action::Help | Action::Quit, _) => 0,
        (Action::Override | Action::IgnoreBudget, View::Budget) => 1,
        (Action::SwitchOffUnused | Action::Fix, _) => 1,
        (Action::Prompt, _) if contexts[0] == keys::Context::List => 2,
        _ => 3,
    };
    let hint = |binding: &Binding| {
        let key = Span::styled(binding.keys[0].replace("Ctrl-", "^"), app.theme.key);
        Line::from(vec![key, Span::styled(format!(" {}  ", binding.label), app.theme.muted)])
    };
    let mut by_need = offered.clone();
    by_need.sort_by_key(|binding| need(binding));
    let fits = |it: &&Binding| {
        (room + 1).checked_sub(hint(it).width()).map(|left| room = left.saturating_sub(1)).is_some()
    };
    let kept: Vec<_> = by_need.into_iter().take_while(fits).map(|it| it.action).collect();
    offered.retain(|binding| kept.contains(&binding.action));
    offered.sort_by_key(|binding| (need(binding) == 0, need(binding)));
    line.extend(offered.into_iter().flat_map(|binding| hint(binding).spans));
    frame.render_widget(line, area);
}

/// How full the listing's budget is. While typing, a narrow footer keeps its room for the keys.
fn budget(app: &App, columns: u16) -> Line<'static> {
    let (theme, library) = (&app.theme, app.library());
    let is_browsing = app.contexts().contains(&keys::Context::Browsing);
    if columns < if is_browsing { 60 } else { 130 } {
        return " ".into();
    }
    let (used, budget, dropped) =
        (library.listing.used(), library.listing.budget, library.dropped_count());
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
fn draw_note(app: &App, frame: &mut Frame, footer: Rect, tone: Tone, text: &str) {
    let mut pen = Pen::new(&app.theme, usize::from(footer.width.saturating_sub(1)));
    match tone {
        Tone::Plain => pen.point(" ·", app.theme.accent, text),
        Tone::Done => pen.point(" ✓", app.theme.good, text),
        Tone::Failed => pen.point(" ✗", app.theme.error, text),
    }
    let height = (pen.sheet.head.len().min(5) as u16).min(footer.bottom());
    let area = Rect { y: footer.bottom() - height, height, ..footer };
    blank(app, frame, area);
    frame.render_widget(ratatui::text::Text::from(pen.sheet.head), area);
}
