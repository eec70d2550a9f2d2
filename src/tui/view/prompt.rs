//! The prompt, with the verdict and its reasons below it.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;

use crate::tui::app::{App, Focus};
use crate::tui::widgets::{fitted, pane, title};

/// On a screen lower than this, an idle prompt gives its rows to the panes.
const LOW_SCREEN: u16 = 16;

/// The rows under the text. In the editor the draft's own score stands in their place.
fn verdict_rows(app: &App) -> u16 {
    let is_in_use = app.focus == Focus::Prompt || !app.prompt.text().is_empty();
    2 * u16::from(is_in_use && app.editor.is_none()) + u16::from(app.live_line().is_some())
}

pub fn height(app: &App) -> u16 {
    if app.focus != Focus::Prompt && app.screen.height < LOW_SCREEN {
        return 0;
    }
    let most =
        if app.focus == Focus::Prompt { usize::from(app.screen.height / 8).max(1) } else { 1 };
    let text = if most > 1 { app.prompt.height(app.screen.width.saturating_sub(4)) } else { 1 };
    2 + text.min(most) as u16 + verdict_rows(app)
}

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    if area.is_empty() {
        return;
    }
    let (theme, has_keys) = (&app.theme, app.has_keys(&[Focus::Prompt]));
    let block = pane(theme, has_keys).title(title(theme, [Span::styled("Prompt", theme.title)]));
    let rows = [Constraint::Fill(1), Constraint::Length(verdict_rows(app))];
    let [text, below] = Layout::vertical(rows).areas(block.inner(area));
    frame.render_widget(block, area);
    if app.prompt.text().is_empty() {
        let hint = match (app.focus, &app.editor) {
            (Focus::Prompt, _) => "What would you ask Claude? Or /name to call a skill",
            (_, Some(_)) => "Press Ctrl-T to score the draft on a prompt",
            (_, None) => "Press t and type a prompt, to see which skill it triggers",
        };
        frame.render_widget(Span::styled(hint, theme.muted), text);
    }
    // The marks of the last verdict hold while the text only grows.
    let trial = app.trial.as_ref();
    let marks =
        trial.filter(|it| app.editor.is_none() && app.prompt.text().starts_with(&it.prompt));
    let caret = app.prompt.draw(frame, text, marks.map_or(&[], |it| &it.marks), theme.matched);
    if has_keys {
        frame.set_cursor_position(caret);
    }
    if let Some((line, row)) = app.live_line().zip(below.rows().next_back()) {
        frame.render_widget(fitted(&line, row.width.into()), row);
    }
    let verdict =
        trial.filter(|_| app.editor.is_none()).into_iter().flat_map(|it| [&it.verdict, &it.detail]);
    for (line, row) in verdict.zip(below.rows()) {
        frame.render_widget(fitted(line, row.width.into()), row);
    }
}
