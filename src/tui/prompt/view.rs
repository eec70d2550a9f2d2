//! Draws the prompt, with the verdict and its reasons below it.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::live::LiveRun;
use super::pane::PromptPane;
use crate::agent::Profile;
use crate::base::text::one_line;
use crate::render::Theme;
use crate::tui::context::{AppContext, Focus};
use crate::tui::widgets::{fitted, gauge, pane, share, title};

/// On a screen lower than this, an idle prompt gives its rows to the panes.
const LOW_SCREEN: u16 = 16;

/// The rows under the text. In the editor the draft's own score stands in their place.
fn verdict_rows(prompt: &PromptPane, cx: AppContext) -> u16 {
    2 * u16::from(cx.is_prompting && !cx.is_editing)
        + u16::from(live_line(prompt, cx.theme).is_some())
}

fn live_line(prompt: &PromptPane, theme: &Theme) -> Option<Line<'static>> {
    let mut line = Line::from(Span::styled("live ", theme.info.bold()));
    if let Some(LiveRun::Running { progress, .. }) = &prompt.live {
        line.extend(gauge(share(progress.done, progress.total), 9, theme.info, theme));
        line.push_span(format!(" {} of {} answered", progress.done, progress.total));
        line.push_span(Span::styled(" · the same key cancels", theme.muted));
    } else {
        line.push_span(one_line(&prompt.live_tally()?.headline()));
    }
    Some(line)
}

pub fn height(prompt: &PromptPane, cx: AppContext) -> u16 {
    let is_hidden = cx.is_zoomed || !cx.view.is_browser() && !cx.is_editing;
    if is_hidden || cx.focus != Focus::Prompt && cx.screen.height < LOW_SCREEN {
        return 0;
    }
    let most = if cx.focus == Focus::Prompt { usize::from(cx.screen.height / 8).max(1) } else { 1 };
    let text = if most > 1 { prompt.input.height(cx.screen.width.saturating_sub(4)) } else { 1 };
    2 + text.min(most) as u16 + verdict_rows(prompt, cx)
}

pub fn draw(prompt: &PromptPane, cx: AppContext, frame: &mut Frame, area: Rect) {
    if area.is_empty() {
        return;
    }
    let (theme, has_keys) = (cx.theme, cx.has_focus(Focus::Prompt));
    let mut block =
        pane(theme, has_keys).title(title(theme, [Span::styled("Prompt", theme.title)]));
    if let Some(rate) = cx.analysis.load_rate.filter(|_| prompt.result.is_some()) {
        block =
            block.title(title(theme, [Span::styled(rate.summary(), theme.muted)]).right_aligned());
    }
    let rows = [Constraint::Fill(1), Constraint::Length(verdict_rows(prompt, cx))];
    let [text, below] = Layout::vertical(rows).areas(block.inner(area));
    frame.render_widget(block, area);
    if prompt.text().is_empty() {
        let Profile { reader, sigil, .. } = cx.library().profile();
        let invitation = format!("What would you ask {reader}? Or {sigil}name to call a skill");
        let hint = match (cx.focus, cx.is_editing) {
            (Focus::Prompt, _) => &*invitation,
            (_, true) => "Press Ctrl-T to score the draft on a prompt",
            (_, false) => "Press t and type a prompt, to see which skill fires",
        };
        frame.render_widget(Span::styled(hint, theme.muted), text);
    }
    // The marks of the last verdict hold while the text only grows.
    let result = prompt.result.as_ref();
    let marks = result.filter(|it| !cx.is_editing && prompt.text().starts_with(&it.prompt));
    let caret = prompt.input.draw(
        frame,
        text,
        &cx.cover.apply(prompt.text()),
        marks.map_or(&[], |it| &it.marks),
        theme.matched,
    );
    if has_keys {
        frame.set_cursor_position(caret);
    }
    if let Some((line, row)) = live_line(prompt, cx.theme).zip(below.rows().next_back()) {
        frame.render_widget(fitted(&line, row.width.into()), row);
    }
    let verdict =
        result.filter(|_| !cx.is_editing).into_iter().flat_map(|it| [&it.verdict, &it.detail]);
    for (line, row) in verdict.zip(below.rows()) {
        frame.render_widget(fitted(line, row.width.into()), row);
    }
}
