//! The top bar: the program, the views, and the agent and model that the figures are for.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::render::{cut, width};
use crate::tui::context::AppContext;
use crate::tui::cover::Cover;
use crate::tui::views::View;
use crate::tui::widgets::{Label, in_a_row};

const NAME: &str = " skilltui ";
/// Below this many columns, the views and the agent need the room of the program's name.
const NAMED_FROM: u16 = 56;

/// The flags and the agent, which nothing may push off the bar.
fn status(cx: AppContext) -> Line<'static> {
    let flags = [
        (cx.is_demo, "DEMO"),
        (cx.cover == Cover::Off, "UNCOVERED"),
        (cx.library().assumptions.ignore_budget, "NO BUDGET"),
    ];
    let mut line = Line::from(" ");
    for (_, flag) in flags.into_iter().filter(|(is_set, _)| *is_set) {
        line.extend([Span::styled(flag, cx.theme.warning.reversed()), " ".into()]);
    }
    line.push_span(Span::styled(format!("{} ", cx.library().profile().name), cx.theme.accent));
    line
}

/// Where room is short the labels close up, and then the last keep only their numbers.
pub fn view_labels(cx: AppContext, row: Rect) -> Vec<Label<View>> {
    let (theme, current) = (cx.theme, cx.view.parent());
    let indent = if row.width >= NAMED_FROM { NAME.len() as u16 } else { 0 };
    let row = Rect {
        x: indent,
        width: (row.width - indent).saturating_sub(status(cx).width() as u16),
        ..row
    };
    let labels = |named: usize, gap: &'static str| {
        let label = |(&view, number): (&View, usize)| {
            let style = if view == current { theme.accent.bold().underlined() } else { theme.text };
            let mut line = Line::from(Span::styled(format!(" {number}"), theme.muted));
            if view == current || number <= named {
                line.extend([" ".into(), Span::styled(view.spec().name, style), gap.into()]);
            }
            (view, line)
        };
        View::NUMBERED.iter().zip(1..).map(label).collect::<Vec<_>>()
    };
    let all = View::NUMBERED.len();
    let spaced = (row.width >= 80).then(|| labels(all, " "));
    let mut choices = spaced.into_iter().chain((1..=all).rev().map(|named| labels(named, "")));
    let fits = |labels: &Vec<(View, Line)>| {
        labels.iter().map(|it| it.1.width()).sum::<usize>() <= row.width.into()
    };
    in_a_row(row, choices.find(fits).unwrap_or_else(|| labels(0, "")))
}

pub fn draw_top(cx: AppContext, frame: &mut Frame, area: Rect) {
    let (theme, model, labels) = (cx.theme, &cx.library().model, view_labels(cx, area));
    if area.width >= NAMED_FROM {
        frame.render_widget(Span::styled(NAME, theme.title), area);
    }
    labels.iter().for_each(|label| frame.render_widget(&label.line, label.area));
    let used = labels.iter().map(|label| label.area.right()).max().unwrap_or(0);
    let mut right = status(cx).right_aligned();
    let room = usize::from(area.width.saturating_sub(used)).saturating_sub(right.width() + 1);
    let sign = if model.is_estimated { "≈" } else { "" };
    let spellings =
        [&model.id, model.id.trim_start_matches("claude-")].map(|id| cut(&[sign, id].concat(), 40));
    right.extend(
        spellings
            .into_iter()
            .find(|id| width(id) <= room)
            .map(|id| Span::styled(id + " ", theme.muted)),
    );
    frame.render_widget(right, area);
}
