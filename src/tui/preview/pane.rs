//! The preview's own state: which tab and file, how far down, the marked link and the search.

use std::path::{Path, PathBuf};

use ratatui::layout::{Position, Rect};

use super::content::{Hotspot, Preview, TextRanges};
use super::location::Location;
use super::search;
use crate::agent::Entry;
use crate::render::width;
use crate::tui::widgets::Input;

/// Where to scroll when the next preview arrives.
#[derive(Clone, Debug)]
enum ScrollTarget {
    Position {
        top: usize,
        hotspot: usize,
    },
    Anchor(String),
    /// This line of the file at the top.
    Line(usize),
    /// This line, with some rows above it, and its first match.
    MarkedLine(usize),
}

#[derive(Default)]
pub struct PreviewPane {
    pub location: Location,
    /// The way back from followed links.
    back_stack: Vec<(Location, ScrollTarget)>,
    scroll_target: Option<ScrollTarget>,
    pub content: Preview,
    /// Of what the preview is about. A new preview about the same keeps the scroll position.
    identity: u64,
    pub top: usize,
    height: usize,
    hotspot: usize,
    pub search: Input,
    pub matches: Vec<TextRanges>,
    pub current: usize,
}

impl PreviewPane {
    /// Shows a file, or else the tab, with no way back.
    pub fn reset(&mut self, file: Option<PathBuf>) {
        if let Some((first, _)) = self.back_stack.drain(..).next() {
            self.location = first;
        }
        // The file was raw only to show that line.
        self.location.is_raw &= self.location.marked_line.take().is_none();
        (self.location.file, self.scroll_target) = (file, None);
    }

    /// Scrolls to the top, and marks the first hotspot.
    pub fn rewind(&mut self) {
        (self.top, self.hotspot) = (0, 0);
    }

    /// The file that is shown of `entry`.
    pub fn file<'a>(&'a self, entry: Option<&'a Entry>) -> Option<&'a Path> {
        self.location.file.as_deref().or(entry.map(|entry| &*entry.path))
    }

    pub fn toggle_raw(&mut self) {
        let location = Location { is_raw: !self.location.is_raw, ..self.location.clone() };
        self.go_to(location, self.line().map(ScrollTarget::Line));
    }

    /// Follows a link to `path` from a page about `entry`.
    pub fn open_file(&mut self, entry: Option<&Entry>, path: PathBuf, anchor: Option<String>) {
        let is_here = self.content.body.is_some() && self.file(entry) == Some(&path);
        let location = if is_here { self.location.clone() } else { self.location.in_file(path) };
        self.visit(location, anchor.map(ScrollTarget::Anchor));
    }

    pub fn open_line(&mut self, path: PathBuf, line: usize) {
        let location =
            Location { is_raw: true, marked_line: Some(line), ..self.location.in_file(path) };
        self.visit(location, Some(ScrollTarget::MarkedLine(line)));
    }

    /// Shows a line that holds `query`, with no way back.
    pub fn show_hit(&mut self, path: &Path, line: usize, query: &str) {
        let is_shown =
            self.location.file.as_deref() == Some(path) && self.location.marked_line == Some(line);
        let was_settled = self.scroll_target.is_none() && self.location.is_raw;
        if self.search.text() != query {
            self.search = Input::new(query);
            self.find();
        } else if is_shown {
            return;
        }
        self.reset(Some(path.to_owned()));
        (self.location.is_raw, self.location.marked_line) = (true, Some(line));
        self.scroll_target = Some(ScrollTarget::MarkedLine(line));
        // No new preview comes for the same line.
        if is_shown && was_settled {
            self.scroll_to_target();
        }
    }

    /// Scrolls to the heading at `position` in the outline.
    pub fn show_heading(&mut self, position: usize) {
        self.top = self.content.headings().nth(position).map_or(self.top, |(row, _)| row);
    }

    pub fn step_heading(&mut self, by: isize) {
        let mut rows = self.content.headings().map(|(row, _)| row);
        self.top = match by > 0 {
            true => rows.find(|&row| row > self.top).unwrap_or(self.top),
            false => rows.take_while(|&row| row < self.top).last().unwrap_or(0),
        };
    }

    pub fn can_go_back(&self) -> bool {
        !self.back_stack.is_empty()
    }

    pub fn go_back(&mut self) {
        if let Some((location, position)) = self.back_stack.pop() {
            self.go_to(location, Some(position));
        }
    }

    /// Marks the hotspot at `at` in `area`, and says whether there is one.
    pub fn click(&mut self, area: Rect, at: Position) -> bool {
        let hit = || {
            let row = self.top + usize::from(at.y - area.y);
            let column = usize::from(at.x - area.x);
            let text = self.content.lines().nth(row)?.to_string();
            let (offset, _) = text.char_indices().rfind(|it| width(&text[..it.0]) <= column)?;
            let is_hit =
                |it: &Hotspot| it.ranges.iter().any(|it| it.0 == row && it.1.contains(&offset));
            self.content.hotspots.iter().position(is_hit).filter(|_| column < width(&text))
        };
        let hit = area.contains(at).then(hit).flatten();
        hit.inspect(|&position| self.mark(position)).is_some()
    }

    fn visit(&mut self, location: Location, scroll_target: Option<ScrollTarget>) {
        let here = ScrollTarget::Position { top: self.top, hotspot: self.hotspot };
        self.back_stack.push((self.location.clone(), here));
        self.go_to(location, scroll_target);
    }

    fn go_to(&mut self, location: Location, scroll_target: Option<ScrollTarget>) {
        self.scroll_target = scroll_target;
        if std::mem::replace(&mut self.location, location) == self.location {
            self.scroll_to_target();
        }
    }

    pub fn show(&mut self, mut preview: Preview, identity: u64) {
        if std::mem::replace(&mut self.identity, identity) != identity {
            (self.top, self.hotspot) = (0, 0);
        } else if let (Some(old), Some(new)) = (&self.content.body, &mut preview.body) {
            if old.fingerprint == new.fingerprint {
                *new = old.clone();
            } else if old.text == new.text && self.scroll_target.is_none() {
                self.scroll_target = self.line().map(ScrollTarget::Line);
            }
        }
        self.content = preview;
        self.find();
        self.scroll_to_target();
    }

    /// The line of the file at the top of the pane, once the rows above the file are out of view.
    fn line(&self) -> Option<usize> {
        let row = self.top.checked_sub(self.content.head.len()).filter(|_| self.top > 0)?;
        let body = self.content.body.as_ref()?;
        Some(body.page.line_of_row(row) + self.content.lines_above)
    }

    fn scroll_to_target(&mut self) {
        let page = self.content.body.as_ref().map(|body| &body.page);
        let row = match self.scroll_target.take() {
            Some(ScrollTarget::Position { top, hotspot }) => {
                return (self.top, self.hotspot) = (top, hotspot);
            }
            Some(ScrollTarget::Anchor(anchor)) => page.and_then(|page| page.row_of_anchor(&anchor)),
            Some(ScrollTarget::Line(line)) => {
                page.map(|page| page.row_of_line(line.saturating_sub(self.content.lines_above)))
            }
            Some(ScrollTarget::MarkedLine(line)) => {
                let row = self.content.head.len() + page.map_or(0, |page| page.row_of_line(line));
                let below = self.matches.partition_point(|ranges| ranges[0].0 < row);
                self.current = below.min(self.matches.len().saturating_sub(1));
                return self.top = row.saturating_sub(self.height / 3);
            }
            None => None,
        };
        self.top = row.map_or(self.top, |row| self.content.head.len() + row);
    }

    pub fn fit(&mut self, height: usize) {
        self.height = height;
        self.scroll(0);
    }

    pub fn scroll(&mut self, by: isize) {
        let lowest = self.content.height().saturating_sub(self.height);
        self.top = self.top.saturating_add_signed(by).min(lowest);
    }

    fn is_in_view(&self, ranges: &TextRanges) -> bool {
        ranges.iter().any(|(row, _)| (self.top..self.top + self.height).contains(row))
    }

    fn reveal(&mut self, ranges: &TextRanges) {
        if let Some((row, _)) = ranges.first().filter(|_| !self.is_in_view(ranges)) {
            self.top = row.saturating_sub(self.height / 3);
        }
    }

    /// The hotspot that was picked or, if that is out of view, the nearest in view.
    fn marked_position(&self) -> Option<usize> {
        let hotspots = self.content.hotspots.iter().enumerate();
        let in_view = hotspots.filter(|(_, hotspot)| self.is_in_view(&hotspot.ranges));
        in_view.map(|(position, _)| position).min_by_key(|position| position.abs_diff(self.hotspot))
    }

    pub fn marked(&self) -> Option<&Hotspot> {
        self.content.hotspots.get(self.marked_position()?)
    }

    fn mark(&mut self, position: usize) {
        self.hotspot = position;
        if let Some(hotspot) = self.content.hotspots.get(position) {
            self.reveal(&hotspot.ranges.clone());
        }
    }

    pub fn mark_next(&mut self, by: isize) {
        let hotspots = &self.content.hotspots;
        let next = match self.marked_position() {
            Some(position) => position as isize + by,
            None => {
                hotspots.partition_point(|hotspot| hotspot.ranges[0].0 < self.top) as isize
                    + by.min(0)
            }
        };
        self.mark(next.rem_euclid(hotspots.len().max(1) as isize) as usize);
    }

    /// One step down or up. A preview that is no file is a menu: the mark moves, and the preview
    /// scrolls when the next hotspot is out of view.
    pub fn step(&mut self, by: isize) {
        let next = self.marked_position().and_then(|position| position.checked_add_signed(by));
        let is_near = |preview: &Self, next: usize| {
            preview
                .content
                .hotspots
                .get(next)
                .is_some_and(|hotspot| preview.is_in_view(&hotspot.ranges))
        };
        let next = next.filter(|_| self.content.body.is_none());
        if !next.is_some_and(|next| is_near(self, next)) {
            self.scroll(by);
        }
        self.hotspot = next.filter(|&next| is_near(self, next)).unwrap_or(self.hotspot);
    }

    fn find(&mut self) {
        self.matches = search::find(&self.content, self.search.text());
        self.current = self.current.min(self.matches.len().saturating_sub(1));
    }

    pub fn clear_search(&mut self) {
        self.search = Input::default();
        self.search_again();
    }

    /// Searches afresh from the top of the pane.
    pub fn search_again(&mut self) {
        self.find();
        self.current = self.matches.partition_point(|ranges| ranges[0].0 < self.top);
        self.next_match(0);
    }

    pub fn next_match(&mut self, by: isize) {
        let count = self.matches.len().max(1) as isize;
        self.current = (self.current as isize + by).rem_euclid(count) as usize;
        if let Some(ranges) = self.matches.get(self.current) {
            self.reveal(&ranges.clone());
        }
    }
}
