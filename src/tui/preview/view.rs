//! Draws the preview: its tabs, the page, the marked link and what a search found.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::content::{Target, TextRanges};
use super::location::{TABS, Tab};
use super::pane::PreviewPane;
use crate::analysis::cost::TIER_LABELS;
use crate::base::disk::slashed;
use crate::base::text::percent;
use crate::render::{cut, mark, width};
use crate::tui::context::{AppContext, Focus};
use crate::tui::layout::Areas;
use crate::tui::views::View;
use crate::tui::widgets::{
    Label, ShortName, compact, draw_query, in_a_row, pane, scrollbar, severity_sign, share, title,
};

fn has_tabs(preview: &PreviewPane, cx: AppContext) -> bool {
    cx.view == View::Skills && !cx.is_editing && preview.location.file.is_none()
}

pub fn tab_labels(preview: &PreviewPane, cx: AppContext, area: Rect) -> Vec<Label<Tab>> {
    let (theme, current) = (cx.theme, preview.location.tab);
    let border = area.rows().next().filter(|_| has_tabs(preview, cx));
    let row = border.unwrap_or_default().inner(Margin::new(1, 0));
    let label = |&(tab, name): &(Tab, &'static str)| {
        let style = if tab == current { theme.accent.bold().underlined() } else { theme.muted };
        let name = if tab == Tab::Sent && row.width < 46 { "Sent" } else { name };
        let name = if tab == current || row.width >= 42 { name } else { &name[..1] };
        let problems = cx
            .selected
            .filter(|_| tab == Tab::Problems)
            .map_or(&[][..], |it| cx.analysis.problems_of(it));
        let count = problems.first().map(|worst| {
            Span::styled(format!(" {}", problems.len()), severity_sign(worst.severity(), theme).1)
        });
        let mut line = title(theme, [Span::styled(name, style)].into_iter().chain(count));
        if row.width < 59 && tab != Tab::Problems {
            line.spans.pop();
        }
        (tab, line)
    };
    in_a_row(row, TABS.iter().map(label))
}

fn heading(preview: &PreviewPane, cx: AppContext) -> String {
    let folder = cx.entry().map(|entry| entry.folder());
    match (cx.view.spec().preview_title, &preview.location.file) {
        _ if cx.is_editing => "What the draft does".into(),
        ("", Some(file)) => match folder.and_then(|folder| file.strip_prefix(folder).ok()) {
            Some(relative) if cx.view == View::Search || cx.is_zoomed => {
                format!("{}/{}", cx.entry().map_or("", |it| &it.name), slashed(relative))
            }
            Some(relative) => slashed(relative),
            None => cx.analysis.shorten(file),
        },
        ("", None) if cx.view == View::Search => "Search every skill".into(),
        (title, _) => title.into(),
    }
}

pub fn draw(preview: &PreviewPane, cx: AppContext, frame: &mut Frame, areas: &Areas) {
    let (theme, area, inner) = (cx.theme, areas.preview, areas.preview_text);
    if area.is_empty() {
        return;
    }
    let has_keys = cx.has_focus(Focus::Preview) || cx.has_focus(Focus::Search);
    let marked = preview.marked().filter(|_| cx.has_focus(Focus::Preview));
    let hidden = preview.content.height().saturating_sub(inner.height.into());
    let mut block = pane(theme, has_keys);
    if !has_tabs(preview, cx) {
        let back = Span::styled(if preview.can_go_back() { "← " } else { "" }, theme.muted);
        let name =
            ShortName::new(&heading(preview, cx), usize::from(inner.width).saturating_sub(4)).text;
        block = block.title(title(theme, [back, Span::styled(name, theme.title)]));
    }
    let note = match marked.map(|hotspot| &hotspot.target) {
        _ if !preview.matches.is_empty() => {
            format!("{} of {}", preview.current + 1, preview.matches.len())
        }
        _ if !preview.search.text().is_empty() => "not found".into(),
        Some(Target::Address(address)) => address.clone(),
        _ if preview.content.has_secrets => "secrets covered · F2 uncovers".into(),
        _ if preview.location.is_raw && preview.content.body.is_some() => "raw".into(),
        _ if hidden > 0 && has_keys => percent(share(preview.top, hidden)),
        _ => String::new(),
    };
    let room = usize::from(inner.width).saturating_sub(width(&note) + 2);
    if let Some(cost) = cost(preview, cx).filter(|it| width(it) <= room) {
        block = block.title_bottom(title(theme, [Span::styled(cost, theme.muted)]));
    }
    if !note.is_empty() {
        let note =
            Span::styled(cut(&note, usize::from(inner.width).saturating_sub(2)), theme.muted);
        block = block.title_bottom(title(theme, [note]).right_aligned());
    }
    frame.render_widget(block, area);
    tab_labels(preview, cx, area)
        .iter()
        .for_each(|label| frame.render_widget(&label.line, label.area));
    let lines = preview.content.lines().enumerate().skip(preview.top);
    let found = &preview.matches
        [preview.matches.partition_point(|it| it.iter().all(|it| it.0 < preview.top))..];
    let found =
        &found[..found.partition_point(|it| it[0].0 < preview.top + usize::from(inner.height))];
    let source = preview.content.body.as_ref().filter(|_| preview.location.is_raw);
    let marked_row = source
        .zip(preview.location.marked_line)
        .map(|(file, line)| preview.content.head.len() + file.page.row_of_line(line));
    for ((row, line), place) in lines.zip(inner.rows()) {
        let mut line = overlay(line.clone(), row, found, theme.matched);
        if let Some(number) = line.spans.first_mut().filter(|_| Some(row) == marked_row) {
            number.style = theme.found;
        }
        let line = overlay(line, row, preview.matches.get(preview.current), theme.found);
        let style = if preview.content.body.is_some() { theme.found } else { theme.selected_name };
        frame
            .render_widget(overlay(line, row, marked.map(|hotspot| &hotspot.ranges), style), place);
    }
    scrollbar(theme, frame, area, preview.top, hidden);
    let covered = cx.cover.apply(preview.search.text());
    draw_query(theme, frame, area, &preview.search, &covered, cx.has_focus(Focus::Search));
}

/// The selected skill's tokens, which a narrow list has no columns for.
fn cost(preview: &PreviewPane, cx: AppContext) -> Option<String> {
    let is_due =
        has_tabs(preview, cx) && cx.focus != Focus::Search && preview.search.text().is_empty();
    let (always, on_use) = cx.analysis.facts[cx.selected.filter(|_| is_due)?].tokens?;
    let [first, second, _] = TIER_LABELS;
    Some(format!("tokens: {} {first}, {} {second}", compact(always), compact(on_use)))
}

fn overlay<'a>(
    line: Line<'static>,
    row: usize,
    ranges: impl IntoIterator<Item = &'a TextRanges>,
    style: Style,
) -> Line<'static> {
    let here = ranges.into_iter().flatten().filter(|(own, _)| *own == row);
    let ranges: Vec<_> = here.map(|(_, bytes)| bytes.clone()).collect();
    if ranges.is_empty() { line } else { mark(&line, &ranges, style.not_dim()) }
}
