//! Runs the program in a pty, and waits for what its screen shows.
#![cfg(unix)]

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nix::unistd::Pid;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::sandbox::{PROGRAM, Sandbox};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    pub child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    parser: Arc<Mutex<vt100::Parser>>,
    /// The terminal's settings before the program started.
    settings: String,
}

pub fn program(
    sandbox: &Sandbox,
    arguments: &[&str],
    variables: &[(&str, &str)],
) -> CommandBuilder {
    let (model, mut command) = (sandbox.command(&[]), CommandBuilder::new(PROGRAM));
    command.args(arguments);
    command.cwd(model.get_current_dir().unwrap());
    command.env_clear();
    model.get_envs().for_each(|(name, value)| command.env(name, value.unwrap()));
    command.env("TMPDIR", sandbox.place("scratch/_").parent().unwrap());
    variables.iter().for_each(|(name, value)| command.env(name, value));
    command
}

impl Terminal {
    pub fn open(sandbox: &Sandbox, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::sized(PtySize::default(), program(sandbox, arguments, variables))
    }

    pub fn sized(size: PtySize, command: CommandBuilder) -> Self {
        let pty = native_pty_system().openpty(size).unwrap();
        let settings = format!("{:?}", pty.master.get_termios());
        let child = pty.slave.spawn_command(command).unwrap();
        let parser = Arc::new(Mutex::new(vt100::Parser::new(
            size.rows.try_into().unwrap(),
            size.cols.try_into().unwrap(),
            0,
        )));
        let (mut output, fed) = (pty.master.try_clone_reader().unwrap(), parser.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                fed.lock().unwrap().process(&bytes[..count]);
            }
        });
        let keyboard = pty.master.take_writer().unwrap();
        Self { child, master: pty.master, keyboard, parser, settings }
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let start = Instant::now();
        while !holds(self.parser.lock().unwrap().screen()) {
            let screen = self.parser.lock().unwrap().screen().contents();
            assert!(start.elapsed() < PATIENCE, "gave up on this screen:\n{screen}");
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|screen| screen.contents().contains(text))
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.process_id().unwrap() as i32)
    }

    #[track_caller]
    pub fn is_restored(&mut self) {
        self.until(|screen| {
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            !(screen.alternate_screen()
                || screen.bracketed_paste()
                || screen.hide_cursor()
                || has_mouse)
        });
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings);
    }

    #[track_caller]
    pub fn ends_with(&mut self, status: u32) {
        let start = Instant::now();
        while self.child.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "it is still running");
            std::thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(self.child.wait().unwrap().exit_code(), status);
        self.is_restored();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.child.kill().ok();
        }
    }
}
