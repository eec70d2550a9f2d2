//! Draws a dialog, in the middle of the screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::state::{Dialog, DialogBody};
use crate::render::{Theme, cut, width};
use crate::tui::context::AppContext;
use crate::tui::preview::PreviewBuilder;
use crate::tui::widgets::{blank, fitted, left, pane, scrollbar, title};

const NARROW: u16 = 68;
/// For a dialog with much to read.
const WIDE: u16 = 100;

const CHOICES_UNDER_TEXT: usize = 12;

pub struct DialogLayout {
    pub frame: Rect,
    lines: Vec<Line<'static>>,
    body: Rect,
    input: Rect,
    /// The row of each choice in view, and its position among all the choices.
    pub choices: Vec<(Rect, usize)>,
    selected: Option<usize>,
    /// How many choices are above those in view, and how many are out of view.
    choices_scroll: (usize, usize),
}

impl DialogLayout {
    pub fn hidden_rows(&self) -> usize {
        self.lines.len().saturating_sub(self.body.height.into())
    }

    pub fn new<C>(dialog: &Dialog<C>, cx: AppContext) -> Self {
        use Constraint::{Fill, Length};
        let room = cx.screen.inner(Margin::new(0, 1));
        let write = |columns: u16| {
            let mut out = PreviewBuilder::new(
                cx.theme,
                cx.cover,
                columns.min(room.width).saturating_sub(4).into(),
            );
            dialog.body.iter().for_each(|body| write_body(body, &mut out));
            (columns, out.preview.head)
        };
        let is_short = |(_, lines): &(u16, Vec<_>)| lines.len().max(dialog.choices.len()) <= 9;
        let (columns, lines) = Some(write(NARROW)).filter(is_short).unwrap_or_else(|| write(WIDE));
        let gap = u16::from(!lines.is_empty() && !dialog.choices.is_empty());
        let input = if dialog.input.is_some() { 2 } else { 0 };
        let most = if lines.is_empty() { u16::MAX.into() } else { CHOICES_UNDER_TEXT };
        let choices = (dialog.choices.len().min(most) as u16)
            .min(room.height.saturating_sub(2 + input + gap * 3));
        let height = lines.len().min(1_000) as u16 + gap + input + choices + 2;
        let frame = room.centered(Length(columns), Length(height));
        let rows = [Fill(1), Length(gap), Length(input), Length(choices)];
        let [body, _, input, choices] =
            Layout::vertical(rows).areas(frame.inner(Margin::new(2, 1)));
        let offered = dialog.offered();
        let hidden = offered.len().saturating_sub(choices.height.into());
        let top = dialog.selected.saturating_sub(usize::from(choices.height / 2)).min(hidden);
        let selected = offered.get(dialog.selected).copied();
        let choices = choices.rows().zip(offered.into_iter().skip(top)).collect();
        Self { frame, lines, body, input, choices, selected, choices_scroll: (top, hidden) }
    }
}

fn write_body(body: &DialogBody, out: &mut PreviewBuilder) {
    let theme = out.theme;
    match body {
        DialogBody::Text(text) => out.paragraph([text.as_str().into()]),
        DialogBody::Tables(tables) => {
            let column = (out.width / 3).min(16);
            for (title, rows) in tables {
                out.heading(title, "");
                for (keys, help) in rows {
                    out.hanging(Span::styled(left(keys, column), theme.key), [(*help).into()]);
                }
            }
        }
        DialogBody::Diff { warnings, diff } => {
            // The warnings stand under the first file's name, above any change.
            let (header, hunks) = diff.split_at(diff.find("\n@@").map_or(0, |end| end + 1));
            out.diff(header);
            warnings.iter().for_each(|warning| out.bullet("!", theme.warning, warning));
            out.diff(hunks);
        }
    }
}

pub fn draw<C>(dialog: &Dialog<C>, cx: AppContext, frame: &mut Frame) {
    let (layout, theme) = (DialogLayout::new(dialog, cx), cx.theme);
    frame.buffer_mut().set_style(cx.screen, Style::new().dim());
    blank(theme, frame, layout.frame);
    let name =
        Span::styled(cut(&cx.cover.apply(&dialog.title), layout.body.width.into()), theme.title);
    frame.render_widget(pane(theme, true).title(title(theme, [name])), layout.frame);
    let top = dialog.scroll.min(layout.hidden_rows());
    for (line, row) in layout.lines[top..].iter().zip(layout.body.rows()) {
        frame.render_widget(line, row);
    }
    let (top, hidden) =
        if layout.lines.is_empty() { layout.choices_scroll } else { (top, layout.hidden_rows()) };
    scrollbar(theme, frame, layout.frame, top, hidden);
    if let (Some((_, input)), Some(row)) = (&dialog.input, layout.input.rows().next()) {
        frame.render_widget(Span::styled("›", theme.key), row);
        let caret =
            input.draw(frame, row.inner(Margin::new(2, 0)), input.text(), &[], theme.matched);
        frame.set_cursor_position(caret);
    }
    for &(row, position) in &layout.choices {
        let line = choice(theme, dialog, position, layout.selected == Some(position));
        frame.render_widget(fitted(&line, row.width.into()), row);
    }
    if let Some(footer) = cx.screen.rows().next_back() {
        blank(theme, frame, footer);
    }
}

fn choice<C>(
    theme: &Theme,
    dialog: &Dialog<C>,
    position: usize,
    is_selected: bool,
) -> Line<'static> {
    let choice = &dialog.choices[position];
    let label = if choice.label.is_empty() { dialog.text() } else { &choice.label };
    let widest = dialog.choices.iter().map(|it| width(&it.label)).max().unwrap_or(0);
    let key = match dialog.choices.iter().any(|it| it.key.is_some()) {
        true => format!("{}  ", choice.key.unwrap_or(' ')),
        false => String::new(),
    };
    let line = Line::from(vec![
        Span::styled(if is_selected { "▌ " } else { "  " }, theme.accent),
        Span::styled(key, theme.key),
        Span::styled(
            label.to_owned(),
            if is_selected { theme.selected_name } else { Style::new() },
        ),
        left("", if choice.note.is_empty() { 0 } else { widest.saturating_sub(width(label)) + 2 })
            .into(),
        Span::styled(choice.note.clone(), theme.muted),
    ]);
    if is_selected { line.style(theme.selection) } else { line }
}
