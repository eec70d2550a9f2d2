//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, BufWriter, Stdout, Write, stdout};

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::Show;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture};
use crossterm::event::{EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

/// Enough for a whole frame, so that it is one write.
const BUFFER: usize = 1 << 16;

/// Drops what a terminal that has hung up can't take. The hangup itself ends the program.
struct Tty(Stdout);

impl Write for Tty {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(bytes).ok();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().ok();
        Ok(())
    }
}

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Tty>>>,
    is_blank: bool,
}

impl Screen {
    pub fn take(mouse: bool) -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(BUFFER, Tty(stdout())));
        let mut screen = Self { terminal: Terminal::new(backend)?, is_blank: true };
        terminal::enable_raw_mode()?;
        let out = screen.terminal.backend_mut();
        queue!(out, EnterAlternateScreen, Clear(ClearType::All))?;
        // On Windows crossterm reads keys from the console, and can't tell a paste's brackets.
        if cfg!(unix) {
            queue!(out, EnableBracketedPaste)?;
        }
        if mouse {
            queue!(out, EnableMouseCapture)?;
        }
        Ok(screen)
    }

    pub fn draw(&mut self, view: impl FnOnce(&mut Frame)) -> io::Result<()> {
        queue!(self.terminal.backend_mut(), BeginSynchronizedUpdate)?;
        self.terminal.draw(view)?;
        self.is_blank = false;
        execute!(self.terminal.backend_mut(), EndSynchronizedUpdate)
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// Asks the terminal to put `text` on the clipboard, which works over SSH too.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.terminal.backend_mut(), CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let out = self.terminal.backend_mut();
        let _ = execute!(out, DisableMouseCapture);
        let _ =
            execute!(out, EndSynchronizedUpdate, DisableBracketedPaste, LeaveAlternateScreen, Show);
        let _ = terminal::disable_raw_mode();
    }
}
