//! Draws the list's pane: its titles, its rows in view, and the filter on its border.

use ratatui::Frame;
use ratatui::text::Span;

use super::columns::SkillColumns;
use super::pane::ListPane;
use super::row_view::RowRenderer;
use super::rows::sort_name;
use crate::base::text::{counted, thousands};
use crate::config::Sort;
use crate::render::width;
use crate::tui::context::{AppContext, Focus};
use crate::tui::fit::Planning;
use crate::tui::layout::Areas;
use crate::tui::prompt::PromptPane;
use crate::tui::views::View;
use crate::tui::widgets::{ShortName, draw_query, pane, scrollbar, title};

/// `is_searching` is whether a search of the files is under way.
pub fn draw(
    list: &ListPane,
    prompt: &PromptPane,
    is_searching: bool,
    cx: AppContext,
    frame: &mut Frame,
    areas: &Areas,
) {
    let (theme, area, inner) = (cx.theme, areas.list, areas.list_rows);
    if area.is_empty() {
        return;
    }
    let (columns, height) = (usize::from(inner.width), usize::from(inner.height));
    let figures = SkillColumns::within(columns, list, prompt.result.is_some());
    let selectable =
        |rows: usize| list.rows.iter().take(rows).filter(|it| it.is_selectable()).count();
    let count = selectable(list.rows.len());
    let name = match list.view {
        View::Files => {
            ShortName::new(cx.entry().map_or("", |it| &it.name), columns.saturating_sub(10)).text
        }
        view => view.spec().list_title.to_owned(),
    };
    let note = note(list, count, figures, is_searching);
    let room = columns.saturating_sub(width(&name) + width(&note) + 4);
    let heading = [Span::styled(name, theme.title), Span::styled(note, theme.muted)];
    let mut block = pane(theme, cx.has_focus(Focus::List) || cx.has_focus(Focus::Filter))
        .title(title(theme, heading));
    if let Some(headings) = headings(list, figures, room) {
        block = block.title(title(theme, [Span::styled(headings, theme.muted)]).right_aligned());
    }
    if list.rows.len() > height {
        let place =
            format!("{}/{}", thousands(selectable(list.cursor.selected + 1)), thousands(count));
        block =
            block.title_bottom(title(theme, [Span::styled(place, theme.muted)]).right_aligned());
    }
    frame.render_widget(block, area);
    for (row, place) in list.cursor.visible(list.rows.len(), height).zip(inner.rows()) {
        let is_selected = row == list.cursor.selected;
        let renderer = RowRenderer { list, prompt, cx, columns, figures, is_selected };
        frame.render_widget(renderer.row(&list.rows[row]), place);
    }
    if list.rows.is_empty() {
        frame.render_widget(Span::styled(placeholder(list, cx, is_searching), theme.muted), inner);
    }
    scrollbar(theme, frame, area, list.cursor.top, list.rows.len().saturating_sub(height));
    if cx.view.lists_skills() || cx.view == View::Search {
        let covered = cx.cover.apply(list.input().text());
        draw_query(theme, frame, area, list.input(), &covered, cx.has_focus(Focus::Filter));
    }
}

/// What follows the pane's name. `count` rows can be selected.
fn note(list: &ListPane, count: usize, figures: SkillColumns, is_searching: bool) -> String {
    // A column's heading says that the order is by tokens.
    let names_order =
        figures.bar.is_none() && !matches!(list.sort, Sort::Listing | Sort::Tier1 | Sort::Tier2);
    match list.view {
        view if view.lists_skills() && !list.marked.is_empty() => {
            format!(" {} marked", thousands(list.marked.len()))
        }
        View::Skills if names_order => format!(" {} by {}", thousands(count), sort_name(list.sort)),
        View::Skills | View::Overlap => format!(" {}", thousands(count)),
        View::Search if count == 0 => String::new(),
        View::Search if is_searching => " …".into(),
        View::Search if list.found.is_cut => format!(" the first {}", counted(count, "line")),
        View::Search => {
            format!(" {} in {}", counted(count, "line"), counted(list.found.files.len(), "file"))
        }
        _ => String::new(),
    }
}

/// The headings of the last columns, if they fit in `room`.
fn headings(list: &ListPane, figures: SkillColumns, room: usize) -> Option<String> {
    let plain = match list.view {
        View::Skills => figures.headings(),
        view => view.spec().headings.to_owned(),
    };
    let has_unit = list.view == View::Skills && figures.bar.is_none();
    let spellings = has_unit.then(|| format!("tokens: {plain}")).into_iter().chain([plain.clone()]);
    spellings.into_iter().find(|it| width(it) <= room).filter(|_| !plain.is_empty())
}

fn placeholder(list: &ListPane, cx: AppContext, is_searching: bool) -> &'static str {
    match cx.view {
        View::Files => "",
        View::Search if list.query.text().trim().is_empty() => "",
        View::Search if is_searching => " Searching…",
        View::Search => " No file has this text",
        View::Fit if matches!(cx.analysis.fit.planning, Planning::Running(..)) => " Planning…",
        View::Fit => " No steps",
        View::Overlap if cx.analysis.overlaps.is_none() => " Comparing…",
        View::Overlap => " No skills compete",
        View::Agents if cx.analysis.agents.is_none() => " Comparing…",
        View::Budget if cx.library().listing.budget.is_none() => " No budget",
        _ if !list.terms.is_empty() => " Nothing matches",
        _ => " No skills; A adds one",
    }
}
