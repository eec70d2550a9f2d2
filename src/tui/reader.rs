//! The preview's own state: which tab and file, how far down, the marked link and the search.

use std::path::PathBuf;

use super::input::Input;
use super::sheet::{Places, Sheet, Spot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    #[default]
    Skill,
    Files,
    Cost,
    Seen,
    Why,
    Problems,
}

pub const TABS: [(Tab, &str); 6] = [
    (Tab::Skill, "SKILL.md"),
    (Tab::Files, "Files"),
    (Tab::Cost, "Cost"),
    (Tab::Seen, "Seen"),
    (Tab::Why, "Why"),
    (Tab::Problems, "Problems"),
];

/// What is shown of the chosen skill.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub tab: Tab,
    /// A file in place of the tab.
    pub file: Option<PathBuf>,
    pub is_raw: bool,
    pub is_uncovered: bool,
    /// The line of the file that a problem points at.
    pub pointed: Option<usize>,
}

/// Where to scroll when the next sheet arrives.
#[derive(Clone, Debug)]
pub enum Landing {
    Row { top: usize, spot: usize },
    Anchor(String),
    Line(usize),
}

#[derive(Default)]
pub struct Reader {
    pub place: Place,
    /// The way back from followed links.
    pub trail: Vec<(Place, Landing)>,
    pub landing: Option<Landing>,
    pub sheet: Sheet,
    /// Of what the sheet is about. A new sheet about the same keeps the scroll position.
    identity: u64,
    pub top: usize,
    height: usize,
    spot: usize,
    pub search: Input,
    pub found: Vec<Places>,
    pub current: usize,
}

impl Reader {
    /// Shows a file, or else the tab, with no way back.
    pub fn start_at(&mut self, file: Option<PathBuf>) {
        if let Some((first, _)) = self.trail.drain(..).next() {
            self.place = first;
        }
        self.place.is_uncovered &= self.place.file == file;
        self.place.file = file;
    }

    pub fn visit(&mut self, place: Place, landing: Option<Landing>) {
        let here = Landing::Row { top: self.top, spot: self.spot };
        self.trail.push((self.place.clone(), here));
        self.arrive(place, landing);
    }

    pub fn arrive(&mut self, place: Place, landing: Option<Landing>) {
        self.landing = landing;
        if std::mem::replace(&mut self.place, place) == self.place {
            self.land();
        }
    }

    pub fn show(&mut self, mut sheet: Sheet, identity: u64) {
        if std::mem::replace(&mut self.identity, identity) != identity {
            (self.top, self.spot) = (0, 0);
        } else if let (Some(old), Some(new)) = (&self.sheet.body, &mut sheet.body) {
            if old.fingerprint == new.fingerprint {
                *new = old.clone();
            } else if old.text == new.text && self.landing.is_none() {
                self.landing = self.line().map(Landing::Line);
            }
        }
        self.sheet = sheet;
        self.find();
        self.land();
    }

    /// The line of the file at the top of the pane, once the rows above the file are out of view.
    pub fn line(&self) -> Option<usize> {
        let row = self.top.checked_sub(self.sheet.head.len()).filter(|_| self.top > 0)?;
        let body = self.sheet.body.as_ref()?;
        Some(body.page.line_of_row(row) + self.sheet.lines_above)
    }

    fn land(&mut self) {
        let page = self.sheet.body.as_ref().map(|body| &body.page);
        let row = match self.landing.take() {
            Some(Landing::Row { top, spot }) => return (self.top, self.spot) = (top, spot),
            Some(Landing::Anchor(anchor)) => page.and_then(|page| page.row_of_anchor(&anchor)),
            Some(Landing::Line(line)) => {
                page.map(|page| page.row_of_line(line.saturating_sub(self.sheet.lines_above)))
            }
            None => None,
        };
        self.top = row.map_or(self.top, |row| self.sheet.head.len() + row);
    }

    pub fn fit(&mut self, height: usize) {
        self.height = height;
        self.scroll(0);
    }

    pub fn scroll(&mut self, by: isize) {
        let lowest = self.sheet.height().saturating_sub(self.height);
        self.top = self.top.saturating_add_signed(by).min(lowest);
    }

    fn is_in_view(&self, places: &Places) -> bool {
        places.iter().any(|(row, _)| (self.top..self.top + self.height).contains(row))
    }

    fn reveal(&mut self, places: &Places) {
        if let Some((row, _)) = places.first().filter(|_| !self.is_in_view(places)) {
            self.top = row.saturating_sub(self.height / 3);
        }
    }

    /// The spot that was picked or, if that is out of view, the nearest in view.
    fn marked_position(&self) -> Option<usize> {
        let spots = self.sheet.spots.iter().enumerate();
        let in_view = spots.filter(|(_, spot)| self.is_in_view(&spot.places));
        in_view.map(|(position, _)| position).min_by_key(|position| position.abs_diff(self.spot))
    }

    pub fn marked(&self) -> Option<&Spot> {
        self.sheet.spots.get(self.marked_position()?)
    }

    pub fn mark(&mut self, position: usize) {
        self.spot = position;
        if let Some(spot) = self.sheet.spots.get(position) {
            self.reveal(&spot.places.clone());
        }
    }

    pub fn mark_next(&mut self, by: isize) {
        let spots = &self.sheet.spots;
        let next = match self.marked_position() {
            Some(position) => position as isize + by,
            None => spots.partition_point(|spot| spot.places[0].0 < self.top) as isize + by.min(0),
        };
        self.mark(next.rem_euclid(spots.len().max(1) as isize) as usize);
    }

    /// One step down or up. A sheet that is no file is a menu: the mark moves, and the sheet
    /// scrolls when the next spot is out of view.
    pub fn step(&mut self, by: isize) {
        let next = self.marked_position().and_then(|position| position.checked_add_signed(by));
        let is_near = |reader: &Self, next: usize| {
            reader.sheet.spots.get(next).is_some_and(|spot| reader.is_in_view(&spot.places))
        };
        let next = next.filter(|_| self.sheet.body.is_none());
        if !next.is_some_and(|next| is_near(self, next)) {
            self.scroll(by);
        }
        self.spot = next.filter(|&next| is_near(self, next)).unwrap_or(self.spot);
    }

    /// Finds the search's text, in any case, and also where it wraps from one row to the next.
    fn find(&mut self) {
        self.found.clear();
        let piece = |c: char| match c {
            ' ' => "(?: |\n[ ▎]*)".to_owned(),
            c => regex::escape(&c.to_string()),
        };
        let pieces: Vec<_> = self.search.text().chars().map(piece).collect();
        let pattern = format!("(?i){}", pieces.join("(?:\n[ ▎┆]*)?"));
        let Some(Ok(pattern)) = (!pieces.is_empty()).then(|| regex::Regex::new(&pattern)) else {
            return;
        };
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in self.sheet.lines() {
            starts.push(text.len());
            text.extend(line.iter().map(|span| &*span.content).chain(["\n"]));
        }
        let row_of = |offset| starts.partition_point(|&start| start <= offset) - 1;
        for found in pattern.find_iter(&text) {
            let on =
                |row: usize| found.start().saturating_sub(starts[row])..found.end() - starts[row];
            let rows = row_of(found.start())..=row_of(found.end() - 1);
            self.found.push(rows.map(|row| (row, on(row))).collect());
        }
        self.current = self.current.min(self.found.len().saturating_sub(1));
    }

    /// Searches afresh from the top of the pane.
    pub fn search_again(&mut self) {
        self.find();
        self.current = self.found.partition_point(|places| places[0].0 < self.top);
        self.next_found(0);
    }

    pub fn next_found(&mut self, by: isize) {
        let count = self.found.len().max(1) as isize;
        self.current = (self.current as isize + by).rem_euclid(count) as usize;
        if let Some(places) = self.found.get(self.current) {
            self.reveal(&places.clone());
        }
    }
}
