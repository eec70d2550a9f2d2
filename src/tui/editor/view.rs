//! Draws the editor: a label and a text for each field, or the raw YAML.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::pane::{Editor, FormField};
use crate::base::text::thousands;
use crate::render::cut;
use crate::skill::keys;
use crate::tui::context::{AppContext, Focus};
use crate::tui::widgets::{pane, title};

pub fn draw(editor: &Editor, cx: AppContext, frame: &mut Frame, area: Rect) {
    let (theme, has_keys) = (cx.theme, cx.has_focus(Focus::List));
    let name = cut(&editor.base.name, usize::from(area.width).saturating_sub(22));
    let mode = Span::styled(if editor.yaml.is_some() { " · YAML" } else { "" }, theme.muted);
    let mut block = pane(theme, has_keys)
        .title(title(theme, [Span::styled(format!("Edit {name}"), theme.title), mode]));
    if editor.is_dirty() {
        block = block
            .title_bottom(title(theme, [Span::styled("unsaved", theme.warning)]).right_aligned());
    }
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let caret = match &editor.yaml {
        Some(input) => {
            Some(input.draw(frame, inner, &cx.cover.apply(input.text()), &[], theme.matched))
        }
        None => draw_fields(cx, editor, frame, inner),
    };
    if let Some(caret) = caret.filter(|_| has_keys) {
        frame.set_cursor_position(caret);
    }
}

fn draw_fields(cx: AppContext, editor: &Editor, frame: &mut Frame, area: Rect) -> Option<Position> {
    let columns = area.width.saturating_sub(2);
    let room = usize::from(area.height);
    // The selected field may take the whole pane, and another a few rows.
    let rows_of = |(position, field): (usize, &FormField)| {
        let most = if position == editor.selected { room.saturating_sub(1) } else { room / 4 };
        field.input.height(columns).min(most.max(1))
    };
    let heights: Vec<_> = editor.fields.iter().enumerate().map(rows_of).collect();
    let gap = usize::from(heights.iter().map(|rows| rows + 2).sum::<usize>() <= room + 1);
    let fits = |&first: &usize| {
        heights[first..=editor.selected].iter().map(|it| it + 1).sum::<usize>() <= room
    };
    let first = (0..editor.selected).find(fits).unwrap_or(editor.selected);
    editor.fields.iter().for_each(|field| field.input.hide());
    let (mut y, mut caret) = (area.y, None);
    for (position, field) in editor.fields.iter().enumerate().skip(first) {
        if y >= area.bottom() {
            break;
        }
        let is_selected = position == editor.selected;
        draw_label(cx, field, is_selected, frame, Rect { y, height: 1, ..area });
        let block = Rect { y: y + 1, height: heights[position] as u16, ..area }.intersection(area);
        let style = if is_selected { cx.theme.accent } else { cx.theme.border };
        block.rows().for_each(|row| {
            frame.render_widget(Span::styled(if is_selected { "▌" } else { "▏" }, style), row)
        });
        let text = Rect { x: block.x + 2, width: columns, ..block }.intersection(area);
        if field.input.text().is_empty() {
            let purpose = keys::known(&field.key).map_or("", |key| key.purpose);
            frame.render_widget(Span::styled(purpose, cx.theme.muted), text);
        }
        // The key may be what shows that the value is a secret.
        let line = format!("{}: {}", field.key, field.input.text());
        let covered = &cx.cover.apply(&line)[field.key.len() + 2..];
        let at = field.input.draw(frame, text, covered, &[], cx.theme.matched);
        caret = if is_selected { Some(at) } else { caret };
        y += (1 + heights[position] + gap) as u16;
    }
    caret
}

fn draw_label(cx: AppContext, field: &FormField, is_selected: bool, frame: &mut Frame, row: Rect) {
    let theme = cx.theme;
    let length = field.input.text().chars().count();
    let note = match (keys::known(&field.key), keys::longest(&field.key)) {
        (_, Some(most)) => {
            let (sign, style) =
                if length > most { ("! ", theme.warning) } else { ("", theme.muted) };
            Span::styled(format!("{sign}{} / {}", thousands(length), thousands(most)), style)
        }
        _ if field.is_yaml => Span::styled("YAML", theme.muted),
        (None, _) => Span::styled("Claude Code ignores it", theme.muted),
        (Some(_), _) => Span::default(),
    };
    let style = if is_selected { theme.accent.bold() } else { theme.title };
    frame.render_widget(Line::from(note).right_aligned(), row);
    frame.render_widget(Span::styled(cut(&field.key, row.width.into()), style), row);
}
