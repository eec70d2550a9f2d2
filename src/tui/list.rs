//! The rows of the list on the left, for each view, and which of them is selected.

use std::cmp::Reverse;
use std::collections::HashMap;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::app::{App, Focus, Tone, View};
use super::cursor::Cursor;
use super::input::Input;
use super::sheets::{Branch, branches};
use crate::agent::claude::{Claim, Holder, Switch};
use crate::analysis::lint::Severity;
use crate::config::Sort;

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    /// With its score, if it competes for the prompt.
    Skill(Holder, Option<f32>),
    /// What it asks of the budget, were it switched on.
    Claim(Claim),
    /// A position in the overlaps.
    Group(usize),
    Branch(Branch),
    /// Stands for the whole history.
    Overview,
    Divider(&'static str),
}

impl Row {
    pub fn holder(&self) -> Option<Holder> {
        match self {
            Self::Skill(holder, _) | Self::Claim(Claim { holder, .. }) => Some(*holder),
            _ => None,
        }
    }

    fn is_selectable(&self) -> bool {
        !matches!(self, Self::Divider(_) | Self::Branch(Branch { file: None, .. }))
    }
}

pub struct List {
    pub rows: Vec<Row>,
    pub cursor: Cursor,
    /// Where the cursor was in each other view.
    parked: HashMap<View, Cursor>,
    pub filter: Input,
    pub sort: Sort,
    /// Whether the next ranking selects its best skill, even for the same prompt.
    pub follows_best: bool,
}

impl List {
    pub fn new(sort: Sort) -> Self {
        let (cursor, parked, filter) = Default::default();
        Self { rows: Vec::new(), cursor, parked, filter, sort, follows_best: false }
    }

    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.cursor.selected)
    }
}

pub fn matcher() -> SkimMatcherV2 {
    SkimMatcherV2::default().ignore_case()
}

pub const ORDERS: [(Sort, &str); 6] = [
    (Sort::Listing, "listing order"),
    (Sort::Name, "name"),
    (Sort::Tier1, "tier 1"),
    (Sort::Tier2, "tier 2"),
    (Sort::Problems, "problems"),
    (Sort::Uses, "uses"),
];

impl App {
    fn sorted(&self, sort: Sort) -> Vec<usize> {
        let (entries, facts) = (&self.library().entries, &self.known.facts);
        let mut order: Vec<_> = (0..entries.len()).collect();
        match sort {
            Sort::Name => order.sort_by_cached_key(|&it| entries[it].name.to_lowercase()),
            Sort::Tier1 => order.sort_by_key(|&it| Reverse(facts[it].tokens.map(|it| it.0))),
            Sort::Tier2 => order.sort_by_key(|&it| Reverse(facts[it].tokens.map(|it| it.1))),
            Sort::Uses => {
                order.sort_by_cached_key(|&it| Reverse(self.uses_of(it).map(|it| it.uses())))
            }
            Sort::Problems => order.sort_by_cached_key(|&entry| {
                let count = |level| {
                    self.problems_of(entry).iter().filter(|it| it.severity() == level).count()
                };
                Reverse(Severity::ALL.map(count))
            }),
            Sort::Listing => {}
        }
        order
    }

    fn skill_rows(&self) -> Vec<Row> {
        let ranking = self.trial.iter().flat_map(|trial| &trial.ranking);
        let mut rows: Vec<_> = ranking.map(|it| Row::Skill(it.holder, Some(it.score))).collect();
        if !self.trial.as_ref().is_some_and(|trial| trial.is_call && !rows.is_empty()) {
            let mut is_ranked = vec![false; self.library().entries.len()];
            rows.iter().filter_map(|row| row.holder()?.entry()).for_each(|it| is_ranked[it] = true);
            let others = self.sorted(self.list.sort).into_iter().filter(|&entry| !is_ranked[entry]);
            rows.extend(others.map(|entry| Row::Skill(Holder::Entry(entry), None)));
        }
        rows
    }

    fn history_rows(&self) -> Vec<Row> {
        let mut entries = self.sorted(Sort::Uses);
        entries.retain(|&entry| self.library().entries[entry].status.is_loaded());
        let used = entries.partition_point(|&entry| self.uses_of(entry).is_some());
        let mut rows: Vec<_> =
            entries.iter().map(|&it| Row::Skill(Holder::Entry(it), None)).collect();
        if self.known.history.as_ref().is_none_or(|it| it.transcripts.files == 0) {
            rows.clear();
        } else if used < rows.len() {
            rows.insert(used, Row::Divider("never used"));
        }
        rows.insert(0, Row::Overview);
        rows
    }

    /// A skill that is switched off keeps its row, so that it can be switched on again.
    fn claim_rows(&self) -> Vec<Row> {
        let library = self.library();
        let names = library.entries.iter().map(|entry| &entry.name);
        let switched = names.filter(|name| library.switch(name) != Switch::On);
        let on = switched.map(|name| (name.clone(), Switch::On));
        let claims = library.assuming(|it| it.switches.extend(on)).listing.claims;
        let first_dropped = library.listing.dropped().next().map(|claim| claim.holder);
        let mut rows: Vec<_> = claims.into_iter().map(Row::Claim).collect();
        if let Some(row) = rows.iter().position(|row| row.holder() == first_dropped) {
            rows.insert(row, Row::Divider("descriptions start to drop"));
        }
        rows
    }

    /// Keeps the rows whose name fits the filter fuzzily, or whose description, scope or status
    /// holds it. Without a ranking to keep, the best fit comes first.
    fn filter(&self, rows: Vec<Row>) -> Vec<Row> {
        let (library, text) = (self.library(), self.list.filter.text().trim());
        if text.is_empty() {
            return rows;
        }
        let words = regex::RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build();
        let matcher = matcher();
        let fit = |holder: Holder| {
            let is_mentioned = || {
                let entry = &library.entries[holder.entry()?];
                let is_label = [entry.scope.label(), entry.status.label()].contains(&text);
                (is_label || words.as_ref().ok()?.is_match(&entry.summary)).then_some(i64::MIN)
            };
            let name = library.name_of(holder);
            let by_name = matcher.fuzzy_match(name, text).map(|it| it * 100 - name.len() as i64);
            by_name.or_else(is_mentioned)
        };
        let fitting = rows.into_iter().filter_map(|row| Some((fit(row.holder()?)?, row)));
        let mut fitting: Vec<_> = fitting.collect();
        if self.view == View::Skills && self.trial.is_none() {
            fitting.sort_by_key(|(fit, _)| Reverse(*fit));
        }
        fitting.into_iter().map(|(_, row)| row).collect()
    }

    fn fill(&mut self) {
        self.list.rows = match self.view {
            View::Skills => self.filter(self.skill_rows()),
            View::Budget => self.filter(self.claim_rows()),
            View::History => self.filter(self.history_rows()),
            View::Files => {
                let tree = self.entry().zip(self.tree.as_ref());
                tree.into_iter()
                    .flat_map(|(it, tree)| branches(it, tree))
                    .map(Row::Branch)
                    .collect()
            }
            View::Overlap => {
                (0..self.known.overlaps.as_ref().map_or(0, |it| it.len())).map(Row::Group).collect()
            }
        };
    }

    fn row_of_choice(&self) -> Option<usize> {
        let (chosen, file) = (Holder::Entry(self.chosen?), self.open_file());
        self.list.rows.iter().position(|row| match row {
            Row::Branch(branch) => branch.file.as_deref() == file,
            row => row.holder() == Some(chosen),
        })
    }

    /// Makes the rows again, keeping the selection and its place on the screen.
    pub fn refill_list(&mut self) {
        self.fill();
        match self.row_of_choice() {
            Some(row) => self.list.cursor.follow(row),
            // The rows are still to come, or the open file was reached by a link.
            None if self.list.rows.is_empty() && !self.has_skill_rows() => {}
            None if self.view == View::Files && !self.reader.trail.is_empty() => {}
            None => self.move_selection(0),
        }
    }

    /// Makes the rows again, and selects the first.
    pub fn restart_list(&mut self) {
        self.fill();
        self.list.cursor = Cursor::default();
        self.move_selection(0);
    }

    /// After the order has changed: someone who has not left the top stays there.
    pub fn reorder_list(&mut self) {
        let is_idle = self.view == View::Skills && self.focus == Focus::List;
        match is_idle && self.list.cursor.selected == 0 && self.revision == 0 {
            true => self.restart_list(),
            false => self.refill_list(),
        }
    }

    pub fn has_skill_rows(&self) -> bool {
        !matches!(self.view, View::Files | View::Overlap)
    }

    pub fn move_selection(&mut self, by: isize) {
        let List { rows, cursor, .. } = &mut self.list;
        cursor.step(by, rows.len());
        let is_selectable = |row: &usize| rows.get(*row).is_some_and(Row::is_selectable);
        let below = (cursor.selected..rows.len()).find(is_selectable);
        let above = (0..=cursor.selected).rfind(is_selectable);
        cursor.selected = if by < 0 { above.or(below) } else { below.or(above) }.unwrap_or(0);
        match self.list.row().cloned() {
            Some(Row::Branch(branch)) => self.reader.start_at(branch.file),
            row if self.has_skill_rows() => {
                self.set_chosen(row.and_then(|it| it.holder()?.entry()))
            }
            _ => {}
        }
    }

    fn set_chosen(&mut self, entry: Option<usize>) {
        if std::mem::replace(&mut self.chosen, entry) != entry {
            self.leave_skill();
        }
    }

    /// Forgets what belonged to the skill that was chosen.
    pub fn leave_skill(&mut self) {
        self.reader.start_at(None);
        self.tree = None;
        if self.view == View::Files {
            self.view = View::Skills;
        }
    }

    pub fn show_view(&mut self, view: View) {
        self.list.parked.insert(self.view, self.list.cursor);
        self.list.cursor = self.list.parked.get(&view).copied().unwrap_or_default();
        if view != View::Files {
            self.reader.start_at(None);
        }
        (self.view, self.focus) = (view, Focus::List);
        if view == View::History { self.restart_list() } else { self.refill_list() }
    }

    /// Selects a skill in the list of skills, clearing a filter that would hide it.
    pub fn go_to_skill(&mut self, entry: usize) {
        self.list.filter = Input::default();
        self.show_view(View::Skills);
        self.set_chosen(Some(entry));
        self.refill_list();
    }

    pub fn cycle_sort(&mut self) {
        let at = ORDERS.iter().position(|(sort, _)| *sort == self.list.sort).unwrap_or(0);
        let (sort, name) = ORDERS[(at + 1) % ORDERS.len()];
        self.list.sort = sort;
        self.restart_list();
        let caveat = if self.trial.is_some() { ", once the prompt is cleared" } else { "" };
        self.tell(Tone::Plain, format!("Sorted by {name}{caveat}"));
    }
}
