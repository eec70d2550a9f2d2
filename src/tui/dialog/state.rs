//! A dialog's state. `C` is the command that a choice stands for.

use crate::tui::filter::{Candidate, Filter};
use crate::tui::widgets::Input;

/// A title, and keys or signs with their meanings.
pub type HelpTable = (&'static str, Vec<(String, &'static str)>);

pub enum DialogBody {
    Text(String),
    Tables(Vec<HelpTable>),
    /// Unified diffs, below the warnings about them.
    Diff {
        warnings: Vec<String>,
        diff: String,
    },
}

pub struct Choice<C> {
    /// The key that picks it at once, in a dialog that takes no text.
    pub key: Option<char>,
    pub label: String,
    pub note: String,
    command: Option<C>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    /// The text narrows the choices.
    Filters,
    /// The text is the answer, and a choice says what to do with it.
    Answers,
}

pub struct Dialog<C> {
    pub title: String,
    pub body: Option<DialogBody>,
    pub scroll: usize,
    pub input: Option<(Typing, Input)>,
    pub choices: Vec<Choice<C>>,
    /// A position among the choices that are offered.
    pub selected: usize,
}

impl<C> Dialog<C> {
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        Self { title, body: None, scroll: 0, input: None, choices: Vec::new(), selected: 0 }
    }

    pub fn showing(self, body: DialogBody) -> Self {
        Self { body: Some(body), ..self }
    }

    pub fn saying(self, text: impl Into<String>) -> Self {
        self.showing(DialogBody::Text(text.into()))
    }

    pub fn typing(self, typing: Typing) -> Self {
        Self { input: Some((typing, Input::default())), ..self }
    }

    pub fn choice(
        mut self,
        key: impl Into<Option<char>>,
        label: impl Into<String>,
        note: impl Into<String>,
        command: C,
    ) -> Self {
        let (key, label, note) = (key.into(), label.into(), note.into());
        self.choices.push(Choice { key, label, note, command: Some(command) });
        self
    }

    /// Adds a choice that only closes the dialog.
    pub fn dismiss(mut self, key: char, label: &str) -> Self {
        let (key, label) = (Some(key), label.to_owned());
        self.choices.push(Choice { key, label, note: String::new(), command: None });
        self
    }

    /// A single step goes round, and a longer one stops at the end.
    pub fn step(&mut self, by: isize) {
        let (count, to) = (self.offered().len().max(1) as isize, self.selected as isize + by);
        self.selected =
            if by.abs() == 1 { to.rem_euclid(count) } else { to.clamp(0, count - 1) } as usize;
    }

    /// The command of the choice at `position`, and the text that was typed.
    pub fn choose(mut self, position: usize) -> Option<(C, String)> {
        Some((self.choices.swap_remove(position).command?, self.text().to_owned()))
    }

    pub fn text(&self) -> &str {
        self.input.as_ref().map_or("", |(_, input)| input.text().trim())
    }

    /// The positions of the choices that fit the typed text, best first. One with no label
    /// stands for the text itself, and comes last.
    pub fn offered(&self) -> Vec<usize> {
        let filters = matches!(self.input, Some((Typing::Filters, _)));
        let filter = Filter::new(if filters { self.text() } else { "" });
        let fit = |(position, choice): (usize, &Choice<C>)| {
            let score = match (choice.label.is_empty(), self.text()) {
                (true, "") => None,
                (true, _) => Some(i64::MIN),
                (false, _) => filter.score(&Candidate::named(choice.label.trim_start())),
            };
            Some((std::cmp::Reverse(score?), position))
        };
        let mut fitting: Vec<_> = self.choices.iter().enumerate().filter_map(fit).collect();
        fitting.sort();
        fitting.into_iter().map(|(_, position)| position).collect()
    }
}
