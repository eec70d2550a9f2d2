//! The list's state, and how it changes.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cursor::Cursor;
use super::rows::{ListRow, ORDERS, RowSource};
use crate::agent::ListedSkill;
use crate::analysis::cost::Tier3;
use crate::analysis::search::SearchReport;
use crate::config::Sort;
use crate::library::SkillId;
use crate::tui::analysis::Analysis;
use crate::tui::filter::Filter;
use crate::tui::preview::PreviewPane;
use crate::tui::prompt::PromptResult;
use crate::tui::views::View;
use crate::tui::widgets::Input;

#[derive(Default)]
pub struct ListPane {
    pub view: View,
    /// The skill that the preview and the keys are about.
    pub selected: Option<SkillId>,
    /// The skills that the next switch is for, if there are any.
    pub marked: FxHashSet<ListedSkill>,
    pub filter: Input,
    /// `filter`, as it was when the rows were built.
    pub(super) terms: Filter,
    /// What the Search view looks for, and what it found last.
    pub query: Input,
    pub(super) found: SearchReport,
    pub sort: Sort,
    pub cursor: Cursor,
    pub(super) rows: Vec<ListRow>,
    /// The columns that nearly every name of this view fits in.
    pub(super) name_width: usize,
    /// Whether the skills come from more than one scope.
    pub(super) has_scopes: bool,
    /// For this library.
    claims: OnceCell<Vec<ListRow>>,
    /// Where the cursor was in each other view.
    saved_cursors: HashMap<View, Cursor>,
    /// The selected skill's, once they have been read.
    files: Option<Arc<Tier3>>,
}

pub enum ListEvent {
    Move(isize),
    /// A click on this visible row, counted from the top of the pane.
    Click(usize),
    /// Builds the rows again, keeping the selection and its place on the screen.
    Refresh,
    /// Builds the rows again, and selects the first.
    Restart,
    Show(View),
    /// Selects a skill in the Skills view, clearing a filter that would hide it.
    Select(SkillId),
    CycleSort,
    /// Marks or unmarks the selected row, and moves down.
    Mark,
    MarkAll,
    FilesRead(Arc<Tier3>),
    Searched(SearchReport),
    /// There is a new library, in which the old skills have these ids.
    Renumber(Vec<Option<SkillId>>),
}

pub struct ListContext<'a> {
    pub analysis: &'a Analysis,
    pub result: Option<&'a PromptResult>,
    pub preview: &'a mut PreviewPane,
}

impl ListPane {
    pub fn new(sort: Sort) -> Self {
        Self { sort, ..Self::default() }
    }

    pub fn row(&self) -> Option<&ListRow> {
        self.rows.get(self.cursor.selected)
    }

    /// The field on its border.
    pub fn input(&self) -> &Input {
        if self.view == View::Search { &self.query } else { &self.filter }
    }

    pub fn input_mut(&mut self) -> &mut Input {
        if self.view == View::Search { &mut self.query } else { &mut self.filter }
    }

    /// Whether no row above the cursor can be selected.
    pub fn is_on_first(&self) -> bool {
        !self.rows.iter().take(self.cursor.selected).any(ListRow::is_selectable)
    }

    pub fn fit(&mut self, height: usize) {
        self.cursor.reveal(self.rows.len(), height);
    }

    pub fn update(&mut self, event: ListEvent, cx: &mut ListContext) {
        match event {
            ListEvent::Move(by) => self.step(by, cx),
            ListEvent::Click(visible) => {
                let row = self.cursor.top + visible;
                if row < self.rows.len() {
                    self.step(row as isize - self.cursor.selected as isize, cx);
                }
            }
            ListEvent::Refresh => self.refresh(cx),
            ListEvent::Restart => self.restart(cx),
            ListEvent::Show(view) => self.show(view, cx),
            ListEvent::Select(skill) => {
                self.filter = Input::default();
                self.show(View::Skills, cx);
                self.select(Some(skill), cx);
                self.refresh(cx);
            }
            ListEvent::Mark => {
                self.toggle_marks(Vec::from_iter(self.row().and_then(ListRow::skill)));
                self.step(1, cx);
            }
            ListEvent::MarkAll => {
                self.toggle_marks(self.rows.iter().filter_map(ListRow::skill).collect())
            }
            ListEvent::CycleSort => {
                let at = ORDERS.iter().position(|(sort, _)| *sort == self.sort).unwrap_or(0);
                self.sort = ORDERS[(at + 1) % ORDERS.len()].0;
                self.restart(cx);
            }
            ListEvent::FilesRead(files) => {
                self.files = Some(files);
                self.refresh(cx);
            }
            ListEvent::Searched(report) => {
                let is_new = std::mem::replace(&mut self.found, report).query != self.found.query;
                if is_new { self.restart(cx) } else { self.refresh(cx) }
            }
            ListEvent::Renumber(moved) => {
                self.claims.take();
                // A bundled skill's position may have changed, with nothing to follow it by.
                let marked = self.marked.iter().filter_map(|it| moved[it.id()?]);
                self.marked = marked.map(ListedSkill::Own).collect();
                self.selected = self.selected.and_then(|old| moved[old]);
                if self.selected.is_none() {
                    self.leave_skill(cx);
                }
                self.refresh(cx);
            }
        }
    }

    /// Marks these skills or, if all of them are marked, unmarks them.
    fn toggle_marks(&mut self, skills: Vec<ListedSkill>) {
        match skills.iter().all(|skill| self.marked.contains(skill)) {
            true => skills.iter().for_each(|skill| _ = self.marked.remove(skill)),
            false => self.marked.extend(skills),
        }
    }

    fn build_rows(&mut self, &ListContext { analysis, result, .. }: &ListContext) {
        let skill = self.selected.map(|skill| &*analysis.library.entries[skill].found);
        self.terms = Filter::new(self.filter.text());
        let (view, sort, filter, found) = (self.view, self.sort, &self.terms, &self.found);
        let source =
            RowSource { analysis, result, view, sort, filter, found, claims: &self.claims };
        self.rows = source.rows(skill.zip(self.files.as_deref()));
        self.name_width = source.name_width(&self.rows);
        let mut scopes = analysis.library.entries.iter().map(|entry| entry.scope.label());
        self.has_scopes = scopes.next().is_some_and(|first| scopes.any(|other| other != first));
    }

    fn row_of_selection(&self, cx: &ListContext) -> Option<usize> {
        let skill = self.selected?;
        let file = cx.preview.file(cx.analysis.library.get(skill));
        self.rows.iter().position(|row| match row {
            ListRow::File(node) => node.file.as_deref() == file,
            // The row stands for every copy, shadowed ones too.
            ListRow::Compared(position, _) => {
                let path = cx.analysis.library.get(skill).map(|entry| &entry.real_path);
                let skills = cx.analysis.agents.iter().filter_map(|it| it.skills.get(*position));
                skills.flat_map(|it| &it.copies).any(|copy| Some(&copy.found.real_path) == path)
            }
            row => row.skill() == Some(ListedSkill::Own(skill)),
        })
    }

    fn refresh(&mut self, cx: &mut ListContext) {
        self.build_rows(cx);
        match self.row_of_selection(cx) {
            Some(row) => self.cursor.follow(row),
            // The rows are still to come, or the open file was reached by a link.
            None if self.view == View::Search && !cx.preview.can_go_back() => self.step(0, cx),
            None if self.rows.is_empty() && !self.view.lists_skills() => {}
            None if self.view == View::Agents && cx.analysis.agents.is_none() => {}
            None if matches!(self.view, View::Files | View::Search) && cx.preview.can_go_back() => {
            }
            None => self.step(0, cx),
        }
    }

    fn restart(&mut self, cx: &mut ListContext) {
        self.build_rows(cx);
        self.cursor = Cursor::default();
        self.step(0, cx);
    }

    fn step(&mut self, by: isize, cx: &mut ListContext) {
        let Self { rows, cursor, .. } = self;
        cursor.step(by, rows.len());
        let is_selectable = |row: &usize| rows.get(*row).is_some_and(ListRow::is_selectable);
        let below = (cursor.selected..rows.len()).find(is_selectable);
        let above = (0..=cursor.selected).rfind(is_selectable);
        cursor.selected = if by < 0 { above.or(below) } else { below.or(above) }.unwrap_or(0);
        match self.row() {
            Some(ListRow::File(node)) => cx.preview.reset(node.file.clone()),
            Some(&ListRow::Hit(file, hit)) => {
                self.select(cx.analysis.find(&self.found.files[file].skill_path), cx);
                let file = &self.found.files[file];
                cx.preview.show_hit(&file.path, file.hits[hit].line, &self.found.query);
            }
            _ if self.view == View::Search => {
                self.select(None, cx);
                cx.preview.clear_search();
            }
            row if self.view.lists_skills() => {
                self.select(row.and_then(|it| it.skill()?.id()), cx);
            }
            _ => {}
        }
    }

    fn select(&mut self, skill: Option<SkillId>, cx: &mut ListContext) {
        if std::mem::replace(&mut self.selected, skill) != skill {
            self.leave_skill(cx);
        }
    }

    /// Forgets what belonged to the skill that was selected.
    fn leave_skill(&mut self, cx: &mut ListContext) {
        cx.preview.reset(None);
        self.files = None;
        if self.view == View::Files {
            self.view = View::Skills;
        }
    }

    fn show(&mut self, view: View, cx: &mut ListContext) {
        self.saved_cursors.insert(self.view, self.cursor);
        self.cursor = self.saved_cursors.get(&view).copied().unwrap_or_default();
        if view != View::Files {
            cx.preview.reset(None);
        }
        if std::mem::replace(&mut self.view, view) == View::Search {
            self.found = SearchReport::default();
            cx.preview.clear_search();
        }
        if view == View::History { self.restart(cx) } else { self.refresh(cx) }
    }
}
