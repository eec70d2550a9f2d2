//! A question over the screen: something to read, and then choices or a line to type.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::app::App;
use super::input::Input;
use super::sheet::Pen;

/// What a choice does, given the text that was typed.
type Deed = Box<dyn FnOnce(&mut App, &str)>;

/// Writes the text at the width that the dialog gets.
type Body = Box<dyn Fn(&mut Pen)>;

pub struct Choice {
    /// The key that picks it at once, in a dialog that takes no text.
    pub key: Option<char>,
    pub label: String,
    pub note: String,
    pub deed: Deed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    /// The text narrows the choices.
    Filters,
    /// The text is the answer, and a choice says what to do with it.
    Answers,
}

#[derive(Default)]
pub struct Dialog {
    pub title: String,
    pub body: Option<Body>,
    pub scroll: usize,
    pub input: Option<(Typing, Input)>,
    pub choices: Vec<Choice>,
    /// A position among the choices that are offered.
    pub selected: usize,
}

impl Dialog {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn showing(self, body: impl Fn(&mut Pen) + 'static) -> Self {
        Self { body: Some(Box::new(body)), ..self }
    }

    pub fn saying(self, text: impl Into<String>) -> Self {
        let text = text.into();
        self.showing(move |pen| pen.say([text.as_str().into()]))
    }

    pub fn typing(self, typing: Typing) -> Self {
        Self { input: Some((typing, Input::default())), ..self }
    }

    pub fn choice(
        mut self,
        key: impl Into<Option<char>>,
        label: impl Into<String>,
        note: impl Into<String>,
        deed: impl FnOnce(&mut App, &str) + 'static,
    ) -> Self {
        let (key, label, note) = (key.into(), label.into(), note.into());
        self.choices.push(Choice { key, label, note, deed: Box::new(deed) });
        self
    }

    pub fn text(&self) -> &str {
        self.input.as_ref().map_or("", |(_, input)| input.text().trim())
    }

    /// The positions of the choices that fit the typed text, best first. One with no label
    /// stands for the text itself, and comes last.
    pub fn offered(&self) -> Vec<usize> {
        let filters = matches!(self.input, Some((Typing::Filters, _)));
        let matcher = SkimMatcherV2::default().ignore_case();
        let fit = |(position, choice): (usize, &Choice)| {
            let score = match (choice.label.is_empty(), self.text()) {
                (true, "") => None,
                (true, _) => Some(i64::MIN),
                (false, text) if filters => matcher.fuzzy_match(&choice.label, text),
                (false, _) => Some(0),
            };
            Some((std::cmp::Reverse(score?), position))
        };
        let mut fitting: Vec<_> = self.choices.iter().enumerate().filter_map(fit).collect();
        fitting.sort();
        fitting.into_iter().map(|(_, position)| position).collect()
    }
}

impl App {
    pub fn choose(&mut self, position: usize) {
        if let Some(mut dialog) = self.dialog.take() {
            let text = dialog.text().to_owned();
            (dialog.choices.swap_remove(position).deed)(self, &text);
        }
    }
}
