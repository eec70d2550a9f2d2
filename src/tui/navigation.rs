//! Moving between panes, tabs and files, and back out again.

use std::path::Path;

use super::app::{App, Focus, Tone, View};
use super::input::Input;
use super::message::Effect;
use super::reader::{Landing, Place, TABS, Tab};
use super::sheet::Target;

impl App {
    /// The file that the preview is about.
    pub fn open_file(&self) -> Option<&Path> {
        self.reader.place.file.as_deref().or(self.entry().map(|entry| &*entry.skill.path))
    }

    pub fn show_tab(&mut self, tab: Tab) {
        if self.view != View::Skills {
            self.show_view(View::Skills);
        }
        self.reader.start_at(None);
        self.reader.place.tab = tab;
    }

    pub fn step_tab(&mut self, by: isize) {
        let at = TABS.iter().position(|(tab, _)| *tab == self.reader.place.tab).unwrap_or(0);
        self.show_tab(TABS[(at as isize + by).rem_euclid(TABS.len() as isize) as usize].0);
    }

    pub fn toggle_raw(&mut self) {
        let (place, landing) = (self.reader.place.clone(), self.reader.line().map(Landing::Line));
        self.reader.arrive(Place { is_raw: !place.is_raw, ..place }, landing);
    }

    pub fn open(&mut self) {
        match self.focus {
            Focus::Filter => self.focus = Focus::List,
            Focus::List if self.view == View::Skills && self.reader.place.tab == Tab::Files => {
                if let Some(entry) = self.entry() {
                    self.follow(Target::Branch(entry.skill.path.clone()));
                }
            }
            Focus::List | Focus::Search | Focus::Prompt => self.focus = Focus::Reader,
            Focus::Reader => {
                if let Some(spot) = self.reader.marked() {
                    self.follow(spot.target.clone());
                }
            }
        }
    }

    pub fn follow(&mut self, target: Target) {
        let place = Place { is_uncovered: false, pointed: None, ..self.reader.place.clone() };
        match target {
            Target::File(path, anchor) => {
                let is_here = self.reader.sheet.body.is_some() && self.open_file() == Some(&path);
                let there = Place { file: Some(path), ..place };
                let there = if is_here { self.reader.place.clone() } else { there };
                self.reader.visit(there, anchor.map(Landing::Anchor));
            }
            Target::Branch(path) => {
                self.reader.start_at(Some(path));
                self.show_view(View::Files);
            }
            Target::Address(address) => {
                self.tell(Tone::Done, format!("Sent to the clipboard: {address}"));
                self.effects.push(Effect::Copy(address));
            }
            Target::Problem(problem) => {
                let there = Place {
                    file: Some(problem.path.clone()),
                    is_raw: true,
                    pointed: Some(problem.line),
                    ..place
                };
                self.reader.visit(there, Some(Landing::Line(problem.line)));
            }
            Target::Uncover => self.reader.place.is_uncovered = true,
            Target::Prompt(prompt) => self.try_prompt(&prompt),
            Target::Skill(path) => {
                self.entry_at(&path).into_iter().for_each(|entry| self.go_to_skill(entry));
            }
        }
    }

    /// Undoes the innermost thing that the user has gone into.
    pub fn back(&mut self) {
        let is_searching = self.focus == Focus::Search || !self.reader.search.text().is_empty();
        let is_filtered = self.has_skill_rows() && !self.list.filter.text().is_empty();
        if self.focus == Focus::Prompt {
            self.focus = Focus::List;
        } else if self.editor.is_some() {
            self.close_editor(|_| {});
        } else if is_searching && self.focus != Focus::Filter {
            self.reader.search = Input::default();
            self.reader.search_again();
            self.focus = if self.focus == Focus::Search { Focus::Reader } else { self.focus };
        } else if let Some((place, at)) = self.reader.trail.pop_if(|_| self.focus != Focus::Filter)
        {
            self.reader.arrive(place, Some(at));
        } else if self.focus == Focus::Reader {
            self.focus = Focus::List;
        } else if is_filtered || self.focus == Focus::Filter {
            (self.list.filter, self.focus) = (Input::default(), Focus::List);
            self.refill_list();
        } else if self.view != View::Skills {
            self.show_view(View::Skills);
        } else {
            self.prompt = Input::default();
        }
    }
}
