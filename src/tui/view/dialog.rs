//! A dialog, in the middle of the screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{blank, scrollbar};
use crate::render::{cut, width};
use crate::tui::app::App;
use crate::tui::dialog::Dialog;
use crate::tui::sheet::Pen;
use crate::tui::widgets::{fitted, left, pane, title};

const NARROW: u16 = 68;
/// For a dialog with much to read.
const WIDE: u16 = 100;

pub struct DialogLayout {
    pub frame: Rect,
    lines: Vec<Line<'static>>,
    body: Rect,
    input: Rect,
    /// The row of each choice in view, and its position among all the choices.
    pub choices: Vec<(Rect, usize)>,
}

impl DialogLayout {
    pub fn hidden_rows(&self) -> usize {
        self.lines.len().saturating_sub(self.body.height.into())
    }
}

impl App {
    pub fn dialog_layout(&self) -> Option<DialogLayout> {
        use Constraint::{Fill, Length};
        let dialog = self.dialog.as_ref()?;
        let room = self.screen.inner(Margin::new(1, 1));
        let write = |columns: u16| {
            let mut pen = Pen::new(&self.theme, columns.min(room.width).saturating_sub(4).into());
            dialog.body.iter().for_each(|body| body(&mut pen));
            (columns, pen.sheet.head)
        };
        let (columns, lines) =
            Some(write(NARROW)).filter(|it| it.1.len() <= 9).unwrap_or_else(|| write(WIDE));
        let gap = u16::from(!lines.is_empty() && !dialog.choices.is_empty());
        let input = if dialog.input.is_some() { 2 } else { 0 };
        let choices = (dialog.choices.len() as u16)
            .min(12)
            .min(room.height.saturating_sub(2 + input + gap * 3));
        let height = lines.len().min(1_000) as u16 + gap + input + choices + 2;
        let frame = room.centered(Length(columns), Length(height));
        let rows = [Fill(1), Length(gap), Length(input), Length(choices)];
        let [body, _, input, choices] =
            Layout::vertical(rows).areas(frame.inner(Margin::new(2, 1)));
        let top = (dialog.selected + 1).saturating_sub(choices.height.into());
        let choices = choices.rows().zip(dialog.offered().into_iter().skip(top)).collect();
        Some(DialogLayout { frame, lines, body, input, choices })
    }
}

pub fn draw(app: &App, frame: &mut Frame) {
    let (Some(dialog), Some(layout), theme) = (&app.dialog, app.dialog_layout(), &app.theme) else {
        return;
    };
    frame.buffer_mut().set_style(app.screen, Style::new().dim());
    blank(app, frame, layout.frame);
    let name = Span::styled(cut(&dialog.title, layout.body.width.into()), theme.title);
    frame.render_widget(pane(theme, true).title(title(theme, [name])), layout.frame);
    let top = dialog.scroll.min(layout.hidden_rows());
    for (line, row) in layout.lines[top..].iter().zip(layout.body.rows()) {
        frame.render_widget(line, row);
    }
    scrollbar(app, frame, layout.frame, top, layout.hidden_rows());
    if let (Some((_, input)), Some(row)) = (&dialog.input, layout.input.rows().next()) {
        frame.render_widget(Span::styled("›", theme.key), row);
        let caret = input.draw(frame, row.inner(Margin::new(2, 0)), &[], theme.matched);
        frame.set_cursor_position(caret);
    }
    let selected = dialog.offered().get(dialog.selected).copied();
    for &(row, position) in &layout.choices {
        let line = choice(app, dialog, position, selected == Some(position));
        frame.render_widget(fitted(&line, row.width.into()), row);
    }
    if let Some(footer) = app.screen.rows().next_back() {
        blank(app, frame, footer);
    }
}

fn choice(app: &App, dialog: &Dialog, position: usize, is_selected: bool) -> Line<'static> {
    let (theme, choice) = (&app.theme, &dialog.choices[position]);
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
        left("", widest.saturating_sub(width(label)) + 2).into(),
        Span::styled(choice.note.clone(), theme.muted),
    ]);
    if is_selected { line.style(theme.selection) } else { line }
}
