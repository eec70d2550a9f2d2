//! The pane on the right: its tabs, the sheet, the marked link and what a search found.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Label, draw_query, in_a_row, scrollbar};
use crate::render::{cut, mark};
use crate::tui::app::{App, Focus, View};
use crate::tui::reader::{TABS, Tab};
use crate::tui::sheet::{Places, Target};
use crate::tui::sheets::severity_sign;
use crate::tui::widgets::{pane, title};

impl App {
    fn has_tabs(&self) -> bool {
        self.view == View::Skills && self.editor.is_none() && self.reader.place.file.is_none()
    }

    pub fn tab_labels(&self) -> Vec<Label<Tab>> {
        let (theme, current) = (&self.theme, self.reader.place.tab);
        let border = self.areas().shown_reader().rows().next().filter(|_| self.has_tabs());
        let row = border.unwrap_or_default().inner(Margin::new(1, 0));
        let label = |&(tab, name): &(Tab, &'static str)| {
            let style = if tab == current { theme.accent.bold().underlined() } else { theme.muted };
            let name = if tab == current || row.width >= 42 { name } else { &name[..1] };
            let problems = self
                .chosen
                .filter(|_| tab == Tab::Problems)
                .map_or(&[][..], |it| self.problems_of(it));
            let count = problems.first().map(|worst| {
                Span::styled(
                    format!(" {}", problems.len()),
                    severity_sign(worst.severity(), theme).1,
                )
            });
            let mut line = title(theme, [Span::styled(name, style)].into_iter().chain(count));
            if row.width < 56 && tab != Tab::Problems {
                line.spans.pop();
            }
            (tab, line)
        };
        in_a_row(row, TABS.iter().map(label))
    }

    fn preview_title(&self) -> String {
        let folder = self.entry().map(|entry| entry.skill.folder());
        match (self.view, &self.reader.place.file) {
            _ if self.editor.is_some() => "What the draft does".into(),
            (View::Budget, _) => "The listing's budget".into(),
            (View::History, _) => "Real uses".into(),
            (View::Overlap, _) => "Who competes".into(),
            (_, Some(file)) => match folder.and_then(|folder| file.strip_prefix(folder).ok()) {
                Some(relative) => relative.to_string_lossy().into(),
                None => self.shorten(file),
            },
            (_, None) => String::new(),
        }
    }
}

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let (theme, reader, inner) = (&app.theme, &app.reader, app.areas().text());
    if area.is_empty() {
        return;
    }
    let has_keys = app.has_keys(&[Focus::Reader, Focus::Search]);
    let marked = reader.marked().filter(|_| app.has_keys(&[Focus::Reader]));
    let mut block = pane(theme, has_keys);
    if !app.has_tabs() {
        let back = Span::styled(if reader.trail.is_empty() { "" } else { "← " }, theme.muted);
        let name = cut(&app.preview_title(), usize::from(inner.width).saturating_sub(4));
        block = block.title(title(theme, [back, Span::styled(name, theme.title)]));
    }
    let note = match marked.map(|spot| &spot.target) {
        _ if !reader.found.is_empty() => {
            format!("{} of {}", reader.current + 1, reader.found.len())
        }
        _ if !reader.search.text().is_empty() => "not found".into(),
        Some(Target::Address(address)) => address.clone(),
        _ if reader.place.is_raw && reader.sheet.body.is_some() => "raw".into(),
        _ => String::new(),
    };
    if !note.is_empty() {
        let note =
            Span::styled(cut(&note, usize::from(inner.width).saturating_sub(2)), theme.muted);
        block = block.title_bottom(title(theme, [note]).right_aligned());
    }
    frame.render_widget(block, area);
    app.tab_labels().iter().for_each(|label| frame.render_widget(&label.line, label.area));
    let lines = reader.sheet.lines().enumerate().skip(reader.top);
    let found =
        &reader.found[reader.found.partition_point(|it| it.iter().all(|it| it.0 < reader.top))..];
    let found =
        &found[..found.partition_point(|it| it[0].0 < reader.top + usize::from(inner.height))];
    for ((row, line), place) in lines.zip(inner.rows()) {
        let mut line = overlay(line.clone(), row, found, theme.matched);
        let source = reader.sheet.body.as_ref().filter(|_| reader.place.is_raw);
        if let Some(number) = line.spans.first_mut()
            && source.is_some_and(|it| Some(it.page.line_of_row(row)) == reader.place.pointed)
        {
            number.style = theme.found;
        }
        let line = overlay(line, row, reader.found.get(reader.current), theme.found);
        let style = if reader.sheet.body.is_some() { theme.found } else { theme.selected_name };
        frame.render_widget(overlay(line, row, marked.map(|spot| &spot.places), style), place);
    }
    scrollbar(
        app,
        frame,
        area,
        reader.top,
        reader.sheet.height().saturating_sub(inner.height.into()),
    );
    draw_query(app, frame, area, &reader.search, Focus::Search);
}

fn overlay<'a>(
    line: Line<'static>,
    row: usize,
    places: impl IntoIterator<Item = &'a Places>,
    style: Style,
) -> Line<'static> {
    let here = places.into_iter().flatten().filter(|(own, _)| *own == row);
    let ranges: Vec<_> = here.map(|(_, bytes)| bytes.clone()).collect();
    if ranges.is_empty() { line } else { mark(&line, &ranges, style.not_dim()) }
}
