//! The draft of a skill's frontmatter, as a form or as raw YAML.

use std::sync::{Arc, OnceLock};

use ratatui::layout::Position;

use crate::agent::Found;
use crate::agent::claude::{Frontmatter, Syntax};
use crate::analysis::tests::{Effect, Watch};
use crate::skill::Clash;
use crate::skill::keys::{self, Holds};
use crate::skill::splice;
use crate::skill::written::Typed;
use crate::tui::drafts::Draft;
use crate::tui::widgets::Input;

pub struct FormField {
    pub key: String,
    pub input: Input,
    pub is_yaml: bool,
    /// Offered or added here, so that left empty it is not written.
    is_new: bool,
}

impl FormField {
    fn new((key, typed): (String, Typed)) -> Self {
        let is_yaml = matches!(typed, Typed::Yaml(_));
        Self { key, input: Input::new(typed.as_str()), is_yaml, is_new: false }
    }
}

pub struct Editor {
    /// The skill as it was read. A save fails if the file is no longer this.
    pub base: Arc<Found>,
    /// The text that the form or the YAML was filled from.
    start: Arc<str>,
    pub fields: Vec<FormField>,
    pub selected: usize,
    /// In raw mode, what stands in place of the fields.
    pub yaml: Option<Input>,
    /// Rises with each edit.
    pub version: u64,
    /// The trigger tests, read once for a revision of the library.
    pub tests: (u64, Arc<OnceLock<Watch>>),
    /// Where the draft and a newer file changed the same thing.
    pub clashes: Arc<[Clash]>,
    /// What the draft does to those tests.
    pub effect: Option<Arc<Effect>>,
}

impl Editor {
    /// Frontmatter that the form could not save opens as YAML.
    pub fn new(base: Arc<Found>, text: &str) -> Self {
        let (start, (tests, clashes)) = (text.into(), Default::default());
        let (fields, yaml, effect) = (Vec::new(), None, None);
        let mut editor =
            Self { base, start, fields, selected: 0, yaml, version: 0, tests, clashes, effect };
        editor.fill_form(text);
        let is_read = |text: String| match Frontmatter::read(&text).syntax {
            Syntax::Lost(_) => false,
            Syntax::Absent => splice::fields(&text).is_empty(),
            Syntax::Valid | Syntax::Lenient(_) => true,
        };
        if !editor.draft().text().is_ok_and(is_read) {
            editor.fill_yaml(text);
        }
        editor
    }

    /// The editor as it was when `draft` was taken, even if that could not be saved.
    pub fn restore(base: Arc<Found>, draft: Draft) -> Self {
        let (Draft::Form(start, _) | Draft::Yaml(start, _)) = &draft;
        let mut editor = Self::new(base, start);
        editor.yaml = None;
        match draft {
            Draft::Form(_, fields) => {
                editor.fields = fields.into_iter().map(FormField::new).collect();
                editor.add_field("description");
            }
            Draft::Yaml(_, head) => editor.yaml = Some(Input::new(&head)),
        }
        editor
    }

    pub fn fill_form(&mut self, text: &str) {
        self.fields = splice::fields(text).into_iter().map(FormField::new).collect();
        (self.start, self.yaml) = (text.into(), None);
        self.add_field("description");
    }

    pub fn fill_yaml(&mut self, text: &str) {
        let mut input = Input::new(&splice::head(text));
        // The caret starts on the last field, not on the closing fence.
        input.edit(|area| {
            area.move_cursor(ratatui_textarea::CursorMove::Up);
            area.move_cursor(ratatui_textarea::CursorMove::End);
            false
        });
        (self.start, self.yaml) = (text.into(), Some(input));
        self.version += 1;
    }

    /// Selects the field, adding it if need be.
    pub fn add_field(&mut self, key: &str) {
        self.selected = self.fields.iter().position(|it| it.key == key).unwrap_or_else(|| {
            let is_yaml = keys::known(key).is_some_and(|key| key.holds == Holds::Map);
            self.fields.push(FormField {
                key: key.into(),
                input: Input::default(),
                is_yaml,
                is_new: true,
            });
            self.fields.len() - 1
        });
        self.version += 1;
    }

    pub fn remove_field(&mut self) {
        self.fields.remove(self.selected);
        self.selected = self.selected.min(self.fields.len().saturating_sub(1));
        self.version += 1;
    }

    pub fn draft(&self) -> Draft {
        let typed = |field: &FormField| {
            let wrap = if field.is_yaml { Typed::Yaml } else { Typed::Text };
            (field.key.clone(), wrap(field.input.text().to_owned()))
        };
        let filled = self.fields.iter().filter(|it| !(it.is_new && it.input.text().is_empty()));
        match &self.yaml {
            Some(input) => Draft::Yaml(self.start.clone(), input.text().to_owned()),
            None => Draft::Form(self.start.clone(), filled.map(typed).collect()),
        }
    }

    /// The text that the form or the YAML was filled from, if nothing has been typed since.
    pub fn untouched(&self) -> Option<&str> {
        let is_untouched = match self.draft() {
            Draft::Form(start, fields) => fields == splice::fields(&start),
            Draft::Yaml(start, head) => head == splice::head(&start),
        };
        is_untouched.then_some(&self.start)
    }

    pub fn is_dirty(&self) -> bool {
        self.untouched() != Some(&self.base.skill().text)
    }

    pub fn input(&mut self) -> Option<&mut Input> {
        self.yaml.as_mut().or(self.fields.get_mut(self.selected).map(|field| &mut field.input))
    }

    /// Whether Enter makes a new line rather than going to the next field.
    pub fn takes_lines(&self) -> bool {
        let field = self.fields.get(self.selected);
        self.yaml.is_some() || field.is_some_and(|it| it.is_yaml || it.input.text().contains('\n'))
    }

    pub fn step_field(&mut self, by: isize) {
        let count = self.fields.len().max(1) as isize;
        self.selected = (self.selected as isize + by).rem_euclid(count) as usize;
    }

    /// Up or down a row, and on into the next field.
    pub fn move_caret(&mut self, by: isize) {
        if !self.input().is_some_and(|input| input.move_rows(by)) && self.yaml.is_none() {
            let last = self.fields.len().saturating_sub(1);
            self.selected = self.selected.saturating_add_signed(by).min(last);
        }
    }

    pub fn click(&mut self, at: Position) -> bool {
        if let Some(input) = &mut self.yaml {
            return input.click(at);
        }
        let hit = self.fields.iter_mut().position(|field| field.input.click(at));
        hit.inspect(|&position| self.selected = position).is_some()
    }
}
