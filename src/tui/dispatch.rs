//! From a key to what it does, by way of the key table.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui_textarea::TextArea;

use super::app::{App, Focus, Tone, View};
use super::input::Input;
use super::keys::{self, Action, Context};
use super::message::Effect;
use super::reader::Tab;
use super::work::Lane;
use crate::agent::claude::overrides::Target;

impl App {
    /// The contexts that hold now, the most particular first.
    pub fn contexts(&self) -> Vec<Context> {
        use Context::*;
        let mut contexts = match self.focus {
            _ if self.dialog.is_some() => vec![Dialog, Typing],
            Focus::Prompt => vec![Prompt, Typing],
            _ if self.editor.is_some() => vec![Editor, Typing],
            Focus::Filter | Focus::Search => vec![Filter, Typing],
            Focus::List => vec![List, Skill, Tested, Browsing],
            Focus::Reader => vec![Found, Reader, Skill, Tested, Browsing],
        };
        contexts.push(Always);
        contexts
    }

    /// Whether an action would do anything now. Only then has it a key and a place in the footer.
    pub fn can(&self, action: Action) -> bool {
        use Action::*;
        let has_skill = self.chosen.is_some() && self.view != View::Overlap;
        let is_browsing = self.editor.is_none();
        let has_prompt = !self.prompt.text().trim().is_empty();
        match action {
            Edit | EditExternally | Why | Override | OverrideForUser | Copy => has_skill,
            Raw => has_skill && self.reader.sheet.body.is_some(),
            ShouldTrigger | ShouldNotTrigger => has_skill && has_prompt,
            Complete => is_browsing && self.completion().is_some(),
            NextTab | PreviousTab => is_browsing && matches!(self.view, View::Skills | View::Files),
            Filter => self.has_skill_rows(),
            Sort => self.view == View::Skills,
            Open if self.dialog.is_some() => self.dialog.iter().any(|it| !it.offered().is_empty()),
            Open if self.focus == Focus::Reader => self.reader.marked().is_some(),
            NextLink | PreviousLink => !self.reader.sheet.spots.is_empty(),
            NextFound | PreviousFound => !self.reader.search.text().is_empty(),
            Undo => !self.undo.is_empty(),
            NextField | PreviousField | AddField | RemoveField => {
                self.editor.as_ref().is_some_and(|editor| editor.yaml.is_none())
            }
            LiveRun => has_prompt || self.live_line().is_some(),
            SwitchOffUnused => self.view == View::History && self.known.history.is_some(),
            Fix => has_skill && self.fixable().is_some(),
            _ => true,
        }
    }

    /// Whether `event` was typed ahead of an answer that decides what it means, as when `i` follows
    /// a prompt so fast that the best skill is not yet selected.
    pub fn is_ahead(&self, event: &Event) -> bool {
        let (name, contexts) =
            (event.as_key_event().map(keys::name).unwrap_or_default(), self.contexts());
        let action =
            keys::bindings(&contexts).find(|it| it.keys.contains(&&*name)).map(|it| it.action);
        let is_ranking = self.jobs.awaits(Lane::Rank) && !self.prompt.text().is_empty();
        match action {
            // A new skill opens in the editor once it has been found.
            _ if self.awaited.is_some() => true,
            _ if self.jobs.awaits(Lane::Open) || self.jobs.awaits(Lane::Files) => true,
            None | Some(Action::Quit | Action::DeleteToStart | Action::DeleteWord) => false,
            Some(Action::Open) if self.focus == Focus::Reader => self.jobs.awaits(Lane::Sheet),
            Some(_) => is_ranking,
        }
    }

    pub fn press(&mut self, key: KeyEvent) {
        let name = keys::name(key);
        let contexts = self.contexts();
        let mut bound = keys::bindings(&contexts).filter(|it| it.keys.contains(&&*name)).peekable();
        let is_bound = bound.peek().is_some();
        match (bound.find(|binding| self.can(binding.action)), key.code) {
            (Some(binding), _) => self.act(binding.action),
            (None, _) if is_bound => {}
            (None, KeyCode::Char(c)) if self.dialog.iter().any(|it| it.input.is_none()) => {
                self.press_in_dialog(c);
            }
            // A terminal sends Esc and a quick next key as Alt with that key.
            (None, KeyCode::Char(c))
                if key.modifiers == KeyModifiers::ALT && !self.takes_alt(c) =>
            {
                self.press(KeyCode::Esc.into());
                self.press(key.code.into());
            }
            (None, _) => self.type_with(|input| input.press(key)),
        }
    }

    /// Whether Alt with `c` is one of readline's keys for words, in a field that has the caret.
    fn takes_alt(&mut self, c: char) -> bool {
        "bfd".contains(c) && self.input().is_some()
    }

    fn press_in_dialog(&mut self, c: char) {
        let mut choices = self.dialog.iter().flat_map(|dialog| &dialog.choices);
        match (choices.position(|choice| choice.key == Some(c)), c) {
            (Some(position), _) => self.choose(position),
            (None, 'j') => self.step(1),
            (None, 'k') => self.step(-1),
            (None, ' ') => self.scroll(self.page()),
            (None, 'q' | '?') => self.dialog = None,
            (None, _) => {}
        }
    }

    /// Outside any field, what is pasted is a prompt to test.
    pub fn paste(&mut self, text: &str) {
        if self.input().is_none() && self.dialog.is_none() && self.editor.is_none() {
            self.try_prompt("");
            self.focus = Focus::Prompt;
        }
        let is_one_line =
            self.dialog.is_some() || matches!(self.focus, Focus::Filter | Focus::Search);
        let text = if is_one_line { &text.trim().replace(['\r', '\n'], " ") } else { text };
        self.type_with(|input| input.paste(text));
    }

    /// The field that has the caret.
    fn input(&mut self) -> Option<&mut Input> {
        match (&mut self.dialog, &mut self.editor, self.focus) {
            (Some(dialog), ..) => dialog.input.as_mut().map(|(_, input)| input),
            (_, _, Focus::Prompt) => Some(&mut self.prompt),
            (_, Some(editor), _) => editor.input(),
            (_, _, Focus::Filter) => Some(&mut self.list.filter),
            (_, _, Focus::Search) => Some(&mut self.reader.search),
            (_, _, Focus::List | Focus::Reader) => None,
        }
    }

    pub fn type_with(&mut self, change: impl FnOnce(&mut Input)) {
        let Some(input) = self.input() else { return };
        let before = input.text().to_owned();
        change(input);
        if input.text() == before {
            return;
        }
        match (&mut self.dialog, &mut self.editor, self.focus) {
            (Some(dialog), ..) => dialog.selected = 0,
            (_, _, Focus::Prompt) => {}
            (_, Some(editor), _) => editor.version += 1,
            (_, _, Focus::Filter) => self.restart_list(),
            _ => self.reader.search_again(),
        }
    }

    fn edit_text(&mut self, change: impl FnOnce(&mut TextArea<'static>) -> bool) {
        self.type_with(|input| input.edit(change));
    }

    fn page(&self) -> isize {
        (self.areas().text().height as isize - 2).max(1)
    }

    /// Moves in whatever has the keys.
    pub fn step(&mut self, by: isize) {
        match (&mut self.dialog, &mut self.editor, self.focus) {
            (Some(dialog), ..) if dialog.choices.is_empty() => self.scroll(by),
            (Some(dialog), ..) => {
                let count = dialog.offered().len().max(1) as isize;
                dialog.selected = (dialog.selected as isize + by).rem_euclid(count) as usize;
            }
            (_, Some(_), Focus::Prompt) => {}
            (_, Some(editor), _) => editor.move_caret(by),
            (_, _, Focus::Search) => self.reader.next_found(by),
            (_, _, Focus::Reader) if by.abs() == 1 => self.reader.step(by),
            (_, _, Focus::Reader) => self.reader.scroll(by),
            _ => self.move_selection(by),
        }
    }

    /// Scrolls the dialog's text, or else the preview.
    pub fn scroll(&mut self, by: isize) {
        let hidden = self.dialog_layout().map(|layout| layout.hidden_rows());
        match (&mut self.dialog, hidden) {
            (Some(it), Some(hidden)) => it.scroll = it.scroll.saturating_add_signed(by).min(hidden),
            _ => self.reader.scroll(by),
        }
    }

    pub fn act(&mut self, action: Action) {
        use Action::*;
        match action {
            Up => self.step(-1),
            Down => self.step(1),
            PageUp => self.step(-self.page()),
            PageDown => self.step(self.page()),
            First => self.step(isize::MIN / 2),
            Last => self.step(isize::MAX / 2),
            ScrollUp => self.scroll(-(self.page() + 1) / 2),
            ScrollDown => self.scroll((self.page() + 1) / 2),
            SwitchPane if self.focus == Focus::List => self.focus = Focus::Reader,
            SwitchPane => self.focus = Focus::List,
            NextTab => self.step_tab(1),
            PreviousTab => self.step_tab(-1),
            Open => match &self.dialog {
                Some(dialog) => self.choose(dialog.offered()[dialog.selected]),
                None => self.open(),
            },
            Back if self.dialog.is_some() => self.dialog = None,
            Back => self.back(),
            NextLink => self.reader.mark_next(1),
            PreviousLink => self.reader.mark_next(-1),
            NextFound => self.reader.next_found(1),
            PreviousFound => self.reader.next_found(-1),
            Raw => self.toggle_raw(),
            Filter => self.focus = Focus::Filter,
            Search => (self.reader.search, self.focus) = (Input::default(), Focus::Search),
            Sort => self.cycle_sort(),
            Prompt => {
                if self.editor.is_none() && self.view != View::Skills {
                    self.show_view(View::Skills);
                }
                self.focus = Focus::Prompt;
            }
            Complete => self.prompt = Input::new(&self.completion().unwrap_or_default()),
            ShouldTrigger => self.save_test(true),
            ShouldNotTrigger => self.save_test(false),
            Why => {
                self.show_tab(Tab::Why);
                self.focus = if self.areas().is_split { Focus::List } else { Focus::Reader };
            }
            Edit => self.open_editor(),
            EditExternally => {
                self.effects.extend(self.open_file().map(|it| Effect::Edit(it.into())))
            }
            Override => self.cycle_override(Target::Project),
            OverrideForUser => self.cycle_override(Target::User),
            New => self.ask_for_new_skill(),
            Undo => self.undo_last(),
            Copy => self.ask_what_to_copy(),
            Model => self.ask_for_model(),
            IgnoreBudget => self.toggle_budget(),
            Skills => self.show_view(View::Skills),
            Budget => self.show_view(View::Budget),
            Overlap => self.show_view(View::Overlap),
            Reload => {
                self.rereads += 1;
                self.reload();
                self.tell(Tone::Plain, "Reading everything again");
            }
            Help => self.show_help(),
            Quit => self.close_editor(|app| app.effects.push(Effect::Quit)),
            Suspend => self.effects.push(Effect::Suspend),
            Save => self.save_draft(),
            NextField => self.editor.iter_mut().for_each(|editor| editor.step_field(1)),
            PreviousField => self.editor.iter_mut().for_each(|editor| editor.step_field(-1)),
            AddField => self.ask_for_field(),
            RemoveField => self.ask_to_remove_field(),
            Yaml => self.toggle_yaml(),
            NewLine if self.editor.as_mut().is_some_and(|it| it.takes_lines()) => {
                self.type_with(|input| input.paste("\n"));
            }
            NewLine => self.act(NextField),
            DeleteToStart => self.edit_text(TextArea::delete_line_by_head),
            DeleteWord => self.edit_text(TextArea::delete_word),
            UndoTyping => self.edit_text(TextArea::undo),
            RedoTyping => self.edit_text(TextArea::redo),
            LiveRun => self.toggle_live_run(),
            History => self.show_view(View::History),
            SwitchOffUnused => self.ask_to_switch_off_unused(),
            Fix => self.find_fix(),
        }
    }
}
