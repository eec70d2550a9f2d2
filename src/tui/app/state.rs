//! The panes, and the little state that belongs to none of them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::message::Effect;
use super::scheduler::Scheduler;
use crate::agent::Agent;
use crate::analysis::diff::DEFAULT_REVISION;
use crate::analysis::lint;
use crate::config::Config;
use crate::library::{Library, SkillId};
use crate::render::Theme;
use crate::tui::analysis::Analysis;
use crate::tui::changes::Comparison;
use crate::tui::command::{Command, Tone};
use crate::tui::context::{AppContext, Focus};
use crate::tui::cover::Cover;
use crate::tui::dialog::Dialog;
use crate::tui::editor::Editor;
use crate::tui::layout::Areas;
use crate::tui::list::{self, ListContext, ListEvent, ListPane};
use crate::tui::preview::PreviewPane;
use crate::tui::prompt::{self, PromptPane};
use crate::tui::views::View;
use crate::tui::worker::Request;
use crate::tui::writes::UndoStep;

/// A skill to select once a scan has found it.
pub struct PendingSkill {
    pub path: PathBuf,
    pub opens_editor: bool,
}

pub struct App {
    pub list: ListPane,
    pub preview: PreviewPane,
    pub prompt: PromptPane,
    pub editor: Option<Editor>,
    pub dialog: Option<Dialog<Command>>,
    pub analysis: Analysis,
    pub jobs: Scheduler,
    pub is_demo: bool,
    /// The agent that the user has chosen. The library's is another until the scan has ended.
    pub(super) agent: &'static dyn Agent,
    pub(super) focus: Focus,
    /// While the preview has the whole screen, the focus to go back to.
    pub(super) zoomed_from: Option<Focus>,
    pub(super) theme: Arc<Theme>,
    pub(super) cover: Cover,
    pub(super) screen: Rect,
    /// Whether transcripts are read before the History view asks for them.
    pub(super) reads_history: bool,
    pub(super) lint_choices: lint::Choices,
    /// The git revision that the Changes view compares with.
    pub(super) base_revision: String,
    /// Rises when the user asks for everything to be read again.
    pub(super) rereads: u64,
    /// Rises whenever a worker adds to what the preview may show.
    pub(super) preview_version: u64,
    /// Whether the next prediction selects its best skill, even for the same prompt.
    pub(super) follows_best: bool,
    /// The skills whose bundled files have changed since they were linted.
    pub(super) unlinted: BTreeSet<SkillId>,
    /// A hash of the draft that was last sent to be kept.
    pub(super) kept_draft: Option<u64>,
    pub(super) pending_skill: Option<PendingSkill>,
    /// Shown in the footer until the next key.
    pub(super) note: Option<(Tone, String)>,
    pub(super) undo_stack: Vec<UndoStep>,
    pub(super) effects: Vec<Effect>,
    pub(super) is_changed: bool,
}

impl App {
    pub fn new(library: Library, theme: Theme, config: &Config) -> Self {
        let analysis = Analysis::new(library);
        let notice = analysis.library.scan.notices.first();
        let note = notice.map(|it| format!("{}: {}", analysis.shorten(&it.path), it.message));
        let mut app = Self {
            list: ListPane::new(config.sort),
            preview: PreviewPane::default(),
            prompt: PromptPane::default(),
            editor: None,
            dialog: None,
            jobs: Scheduler::default(),
            is_demo: false,
            agent: analysis.library.scan.agent,
            focus: Focus::List,
            zoomed_from: None,
            theme: Arc::new(theme),
            screen: Rect::ZERO,
            reads_history: config.history,
            lint_choices: config.lint.clone(),
            base_revision: DEFAULT_REVISION.into(),
            rereads: 0,
            preview_version: 0,
            follows_best: false,
            unlinted: BTreeSet::new(),
            kept_draft: None,
            cover: Cover::On,
            pending_skill: None,
            note: note.map(|note| (Tone::Failed, note)),
            undo_stack: Vec::new(),
            effects: vec![Effect::Watch(analysis.library.clone())],
            is_changed: false,
            analysis,
        };
        app.update_list(ListEvent::Refresh);
        app
    }

    /// Whether the screen needs drawing again.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.is_changed)
    }

    pub fn screen_size(&self) -> (u16, u16) {
        (self.screen.width, self.screen.height)
    }

    pub fn context(&self) -> AppContext<'_> {
        AppContext {
            theme: &self.theme,
            analysis: &self.analysis,
            screen: self.screen,
            cover: self.cover,
            view: self.list.view,
            focus: self.focus,
            selected: self.list.selected,
            has_dialog: self.dialog.is_some(),
            is_editing: self.editor.is_some(),
            is_zoomed: self.zoomed_from.is_some(),
            is_prompting: self.focus == Focus::Prompt || !self.prompt.text().is_empty(),
            is_demo: self.is_demo,
        }
    }

    pub(super) fn areas(&self) -> Areas {
        let cx = self.context();
        Areas::new(cx, list::width(&self.list, cx), prompt::height(&self.prompt, cx))
    }

    pub(super) fn update_list(&mut self, event: ListEvent) {
        if matches!(event, ListEvent::Show(_) | ListEvent::Select(_)) {
            self.focus = Focus::List;
        }
        let (analysis, result) = (&self.analysis, self.prompt.result.as_ref());
        self.list.update(event, &mut ListContext { analysis, result, preview: &mut self.preview });
    }

    pub(super) fn show_skills(&mut self) {
        if self.list.view != View::Skills {
            self.update_list(ListEvent::Show(View::Skills));
        }
    }

    pub(super) fn show_comparison(&mut self, comparison: Comparison) {
        self.analysis.changes = Arc::new(comparison);
        self.preview_version += 1;
        self.update_list(ListEvent::Refresh);
    }

    pub(super) fn toggle_cover(&mut self) {
        self.cover = if self.cover == Cover::On { Cover::Off } else { Cover::On };
        self.preview_version += 1;
    }

    pub(super) fn tell(&mut self, tone: Tone, text: impl Into<String>) {
        self.note = Some((tone, text.into()));
    }

    pub(super) fn fail(&mut self, error: &anyhow::Error) {
        self.tell(Tone::Failed, self.analysis.describe(error));
    }

    pub(super) fn request(&mut self, request: Request) {
        self.effects.push(self.jobs.start(request));
    }

    pub(super) fn reload(&mut self) {
        self.request(Request::Scan(self.analysis.clone(), self.agent));
    }

    pub(super) fn set_library(&mut self, next: Analysis) {
        self.unlinted.clear();
        let moved = self.analysis.advance(next);
        self.prompt.result.iter_mut().for_each(|result| result.renumber(&moved));
        self.update_list(ListEvent::Renumber(moved));
    }
}
