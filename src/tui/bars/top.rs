//! The top bar: the views, and the agent and model that the figures are for.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::agent::DEFAULT_AGENT;
use crate::render::cut;
use crate::tui::context::AppContext;
use crate::tui::cover::Cover;
use crate::tui::views::View;
use crate::tui::widgets::{Label, in_a_row};

const NAME: &str = " skilltui ";
/// From this many columns on, the views leave room for the program's name and any agent's.
const WIDE: u16 = 110;

pub fn view_labels(cx: AppContext, row: Rect) -> Vec<Label<View>> {
    let theme = cx.theme;
    let indent = if row.width >= WIDE { NAME.len() as u16 } else { 0 };
    let current = cx.view.parent();
    // Whose figures these are matters more than the other views' names.
    let names_from = if cx.library().scan.agent == DEFAULT_AGENT { 76 } else { 96 };
    let label = |(&view, number): (&View, usize)| {
        let style = if view == current { theme.accent.bold().underlined() } else { theme.muted };
        let number = Span::styled(format!(" {number} "), theme.muted);
        let name = if view == current || row.width >= names_from { view.spec().name } else { "" };
        (view, Line::from(vec![number, Span::styled(name, style), " ".into()]))
    };
    let row = Rect { x: indent, width: row.width - indent, ..row };
    in_a_row(row, View::NUMBERED.iter().zip(1..).map(label))
}

pub fn draw_top(cx: AppContext, frame: &mut Frame, area: Rect) {
    let (theme, library, labels) = (cx.theme, cx.library(), view_labels(cx, area));
    if area.width >= WIDE {
        frame.render_widget(Span::styled(NAME, theme.title), area);
    }
    labels.iter().for_each(|label| frame.render_widget(&label.line, label.area));
    let used = labels.iter().map(|label| label.area.right()).max().unwrap_or(0);
    let mut room = usize::from(area.width.saturating_sub(used));
    let demo = if room > 60 { " DEMO: a scratch copy " } else { " DEMO " };
    let flags = [
        (cx.is_demo, demo),
        (cx.cover == Cover::Off, " UNCOVERED "),
        (library.assumptions.ignore_budget, " NO BUDGET "),
    ];
    let mut right = Line::default().right_aligned();
    for (_, flag) in flags.into_iter().filter(|(is_set, _)| *is_set) {
        right.extend([Span::styled(flag, theme.warning.reversed()), " ".into()]);
        room = room.saturating_sub(flag.len() + 1);
    }
    let (agent, model) = (library.profile(), &library.model);
    if library.scan.agent != DEFAULT_AGENT || agent.name.len() + model.id.len() + 2 < room {
        right.push_span(Span::styled(format!("{} ", agent.name), theme.accent));
        room = room.saturating_sub(agent.name.len() + 1);
    }
    let id = if model.id.len() < room { &model.id } else { model.id.trim_start_matches("claude-") };
    let id = &[if model.is_estimated { "≈" } else { "" }, id].concat();
    right.push_span(Span::styled(cut(id, room.saturating_sub(1)) + " ", theme.muted));
    frame.render_widget(right, area);
}
