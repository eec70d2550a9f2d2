//! Feeds keys to the real application, on the example skills, and looks at the screen.

#[cfg(unix)]
mod agents;
mod browsing;
mod changes;
mod editing;
mod finding;
mod fitting;
mod reading;
mod safety;
mod testing;
mod tuning;

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;

use super::app::{self, App, Effect, Job, Message};
use super::demo::Demo;
use super::worker::{Lane, Reply, serve};
use crate::config::Config;
use crate::library::Library;
use crate::render::{Theme, width};

struct Session {
    app: App,
    demo: Demo,
    /// The effects that are not jobs, for the test to look at.
    effects: Vec<Effect>,
    terminal: Terminal<TestBackend>,
    /// The last frame. The backend would keep what a wide character has covered.
    frame: Buffer,
    /// Another letter follows at once, and cancels the slow stages of this one.
    is_typing: bool,
}

impl Session {
    fn new() -> Self {
        let demo = Demo::unpack().unwrap();
        let library = demo.library(crate::agent::DEFAULT_AGENT, Default::default()).unwrap();
        Self::open(demo, library)
    }

    fn open(demo: Demo, library: Library) -> Self {
        let app = App::new(library, Theme::built_in("terminal").unwrap(), &Config::default());
        let terminal = Terminal::new(TestBackend::new(0, 0)).unwrap();
        let mut session = Self {
            app,
            demo,
            effects: Vec::new(),
            terminal,
            frame: Buffer::default(),
            is_typing: false,
        };
        session.resize(80, 24);
        session
    }

    fn path(&self, in_skills: &str) -> PathBuf {
        self.demo.folder.path().join("home/.claude/skills").join(in_skills)
    }

    fn read(&self, in_skills: &str) -> String {
        fs::read_to_string(self.path(in_skills)).unwrap()
    }

    /// Writes a file, and tells the application as the watcher would.
    fn write(&mut self, in_skills: &str, content: impl AsRef<[u8]>) -> &mut Self {
        fs::create_dir_all(self.path(in_skills).parent().unwrap()).unwrap();
        fs::write(self.path(in_skills), content).unwrap();
        self.send(Message::DiskChanged)
    }

    /// Writes a transcript in which Claude chose the pdf skill for `prompt`.
    fn used_pdf(&mut self, prompt: &str) -> &mut Self {
        let at = crate::analysis::history::timestamp(std::time::SystemTime::now());
        let call = serde_json::json!([{"type": "tool_use", "id": "1", "name": "Skill", "input": {"skill": "pdf"}}]);
        let rows = [("user", prompt.into()), ("assistant", call)].map(|(kind, content)| {
            serde_json::json!({"type": kind, "timestamp": at, "message": {"content": content}})
                .to_string()
        });
        self.write("../projects/p/s.jsonl", rows.join("\n") + "\n")
    }

    /// Runs every job that follows from `message`, and draws.
    fn send(&mut self, message: Message) -> &mut Self {
        let mut effects = VecDeque::from(app::update(&mut self.app, message));
        while let Some(effect) = effects.pop_front() {
            match effect {
                Effect::Work(job) => effects.extend(self.run(job)),
                Effect::Cancel(_) | Effect::KeepDraft(_) => {}
                other => self.effects.push(other),
            }
        }
        self.frame =
            self.terminal.draw(|frame| app::draw(&self.app, frame)).unwrap().buffer.clone();
        self
    }

    fn run(&mut self, Job { generation, request }: Job) -> Vec<Effect> {
        let (lane, responses) = (request.lane(), Mutex::new(Vec::new()));
        let cancelled = AtomicBool::new(false);
        let is_cut_short = self.is_typing && matches!(lane, Lane::Predict | Lane::Render);
        let deliver = |response| {
            responses.lock().unwrap().push(Box::new(response));
            cancelled.store(is_cut_short, Ordering::Relaxed);
        };
        serve(*request, &Reply { deliver: &deliver, cancelled: &cancelled });
        let responses = responses.into_inner().unwrap().into_iter();
        let messages = responses.map(|response| Message::Response { lane, generation, response });
        messages.flat_map(|message| app::update(&mut self.app, message)).collect()
    }

    fn event(&mut self, event: Event) -> &mut Self {
        self.send(Message::Terminal(event))
    }

    fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.terminal.backend_mut().resize(columns, rows);
        self.event(Event::Resize(columns, rows))
    }

    /// Types `keys`, in which `<Esc>` or `<Ctrl-S>` is one key.
    fn keys(&mut self, mut keys: &str) -> &mut Self {
        while let Some(c) = keys.chars().next() {
            self.is_typing = c != '<' && keys[c.len_utf8()..].starts_with(|next| next != '<');
            let named = keys.strip_prefix('<').and_then(|rest| rest.split_once('>'));
            self.event(Event::Key(named.map_or(KeyCode::Char(c).into(), |(name, _)| key(name))));
            keys = named.map_or(&keys[c.len_utf8()..], |(_, rest)| rest);
        }
        self
    }

    fn choose(&mut self, skill: &str) -> &mut Self {
        self.keys(&format!("/{skill}<Enter>"));
        assert_eq!(self.chosen(), skill);
        self
    }

    fn chosen(&self) -> &str {
        &self.app.context().entry().unwrap().name
    }

    /// Uses the mouse on the first cell of `text`.
    fn mouse(&mut self, kind: MouseEventKind, text: &str) -> &mut Self {
        let screen = self.screen();
        let place = |(row, line): (usize, &str)| Some((width(&line[..line.find(text)?]), row));
        let (column, row) = screen.lines().enumerate().find_map(place).unwrap();
        let (column, row, modifiers) = (column as u16, row as u16, KeyModifiers::NONE);
        self.event(Event::Mouse(MouseEvent { kind, column, row, modifiers }))
    }

    fn screen(&self) -> String {
        let buffer = &self.frame;
        let row = |y| {
            let (mut text, mut x) = (String::new(), 0);
            while x < buffer.area.width {
                text += buffer[(x, y)].symbol();
                x += width(buffer[(x, y)].symbol()).max(1) as u16;
            }
            text.trim_end().to_owned() + "\n"
        };
        (0..buffer.area.height).map(row).collect()
    }

    /// The screen without what depends on the scratch folder's name: any count of tier 2.
    fn snapshot(&mut self) -> String {
        for facts in std::sync::Arc::make_mut(&mut self.app.analysis.facts) {
            facts.tokens = facts.tokens.map(|(first, _)| (first, 0));
        }
        self.keys("<F9>").screen()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no {text:?} in\n{}", self.screen());
        self
    }

    #[track_caller]
    fn hides(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "{text:?} in\n{}", self.screen());
        self
    }
}

fn key(name: &str) -> KeyEvent {
    use KeyCode::*;
    if let Some(letter) = name.strip_prefix("Ctrl-").and_then(|it| it.chars().next()) {
        return KeyEvent::new(Char(letter.to_ascii_lowercase()), KeyModifiers::CONTROL);
    }
    let codes = [
        Esc,
        Enter,
        Tab,
        BackTab,
        Backspace,
        Home,
        End,
        Up,
        Down,
        Left,
        Right,
        PageUp,
        PageDown,
        F(1),
        F(2),
        F(9),
    ];
    codes.map(KeyEvent::from).into_iter().find(|&key| super::keys::name(key) == name).unwrap()
}
