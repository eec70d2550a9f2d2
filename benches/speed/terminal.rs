//! Runs a TUI in a pty, and times its frames by when their bytes arrive.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::Home;

/// skilltui ends each frame by closing a synchronised update.
const FRAME_END: &[u8] = b"\x1b[?2026l";
/// With no output for this long, a key has had all its frames.
const QUIET: Duration = Duration::from_millis(60);
const SIZE: PtySize = PtySize { rows: 40, cols: 140, pixel_width: 0, pixel_height: 0 };

pub struct Terminal {
    /// From the start of the process until a skill's name is on the screen.
    pub first_frame: Duration,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<(Instant, Vec<u8>)>,
    keyboard: Box<dyn Write + Send>,
    _pty: Box<dyn MasterPty + Send>,
}

impl Terminal {
    pub fn open(home: &Home, program: &Path) -> Result<Self> {
        let template = home.command(program, "");
        let mut command = CommandBuilder::new(program);
        command.env_clear();
        command.cwd(template.get_current_dir().context("no folder")?);
        template.get_envs().for_each(|(name, value)| command.env(name, value.unwrap_or_default()));

        let pty = native_pty_system().openpty(SIZE)?;
        let (mut reader, (sender, output)) = (pty.master.try_clone_reader()?, channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send((Instant::now(), bytes[..count].to_vec()));
            }
        });
        let (keyboard, start) = (pty.master.take_writer()?, Instant::now());
        let child = pty.slave.spawn_command(command)?;
        let mut terminal =
            Self { first_frame: Duration::ZERO, child, output, keyboard, _pty: pty.master };
        let mut screen = vt100::Parser::new(SIZE.rows.try_into()?, SIZE.cols.try_into()?, 0);
        loop {
            let (time, bytes) =
                terminal.output.recv_timeout(Duration::from_secs(60)).context("no list")?;
            screen.process(&bytes);
            let shown = screen.screen().contents();
            if home.names.iter().any(|name| name.len() > 8 && shown.contains(name)) {
                terminal.first_frame = time - start;
                return Ok(terminal);
            }
        }
    }

    /// The times from the key to its first frame and to its last, if it drew any.
    pub fn press(&mut self, key: &str) -> Result<Option<(Duration, Duration)>> {
        let start = Instant::now();
        self.keyboard.write_all(key.as_bytes())?;
        let (mut seen, mut frames) = (Vec::new(), None);
        while let Ok((time, bytes)) =
            self.output.recv_timeout(if frames.is_some() { QUIET } else { 10 * QUIET })
        {
            seen.extend(bytes);
            if memchr::memmem::find(&seen, FRAME_END).is_some() {
                let time = time.saturating_duration_since(start);
                frames = Some((frames.map_or(time, |(first, _)| first), time));
                seen.clear();
            }
        }
        Ok(frames)
    }

    pub fn wait_until_idle(&self) {
        while self.output.recv_timeout(Duration::from_secs(2)).is_ok() {}
    }

    /// Peak resident memory, and the CPU ticks used in two seconds. Only Linux tells.
    pub fn resources(&self) -> Option<(String, u64)> {
        let read = |name: &str| {
            std::fs::read_to_string(format!("/proc/{}/{name}", self.child.process_id()?)).ok()
        };
        let ticks = || -> Option<u64> {
            read("stat")?.split(' ').skip(13).take(2).map(|n| n.parse::<u64>().ok()).sum()
        };
        let before = ticks()?;
        std::thread::sleep(Duration::from_secs(2));
        let peak = read("status")?
            .lines()
            .find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))?;
        Some((peak, ticks()? - before))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
