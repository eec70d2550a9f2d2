//! The signals after which the terminal must be given back.

use std::io;

#[cfg(windows)]
use tokio::signal::windows;

pub enum Signal {
    Interrupt,
    /// With the exit status that a shell reports for the signal.
    End(u8),
    Suspend,
}

#[cfg(unix)]
pub struct Signals(Vec<(nix::sys::signal::Signal, tokio::signal::unix::Signal)>);

#[cfg(unix)]
impl Signals {
    pub fn listen() -> io::Result<Self> {
        use nix::sys::signal::Signal as Raw;
        use tokio::signal::unix::{SignalKind, signal};
        let listen = |raw: Raw| Ok((raw, signal(SignalKind::from_raw(raw as i32))?));
        let streams =
            [Raw::SIGINT, Raw::SIGTERM, Raw::SIGHUP, Raw::SIGQUIT, Raw::SIGTSTP].map(listen);
        let signals = streams.into_iter().collect::<io::Result<_>>().map(Self)?;
        std::thread::spawn(raise_on_hangup);
        Ok(signals)
    }

    pub async fn next(&mut self) -> Signal {
        use std::task::Poll;

        use nix::sys::signal::Signal as Raw;
        let raw = std::future::poll_fn(|context| {
            let mut streams = self.0.iter_mut();
            let ready =
                streams.find_map(|(raw, it)| it.poll_recv(context).is_ready().then_some(*raw));
            ready.map_or(Poll::Pending, Poll::Ready)
        });
        match raw.await {
            Raw::SIGINT => Signal::Interrupt,
            Raw::SIGTSTP => Signal::Suspend,
            raw => Signal::End(128 + raw as u8),
        }
    }
}

/// A terminal can go without a SIGHUP, as when the shell ignores it. crossterm would then read
/// the end of its input for ever. This checks on a timer, as `poll` takes no terminal on macOS.
#[cfg(unix)]
fn raise_on_hangup() {
    use std::io::IsTerminal;
    while io::stdout().is_terminal() {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    nix::sys::signal::raise(nix::sys::signal::SIGHUP).ok();
}

/// Stops the whole job, as Ctrl-Z does, and returns when the shell resumes it.
#[cfg(unix)]
pub fn stop() -> io::Result<()> {
    Ok(nix::sys::signal::killpg(nix::unistd::getpgrp(), nix::sys::signal::SIGSTOP)?)
}

#[cfg(windows)]
pub struct Signals(windows::CtrlC, windows::CtrlBreak, windows::CtrlClose);

#[cfg(windows)]
impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self(windows::ctrl_c()?, windows::ctrl_break()?, windows::ctrl_close()?))
    }

    /// Closing the window counts as a hangup, so that a draft is kept.
    pub async fn next(&mut self) -> Signal {
        tokio::select! {
            _ = self.0.recv() => Signal::Interrupt,
            _ = self.1.recv() => Signal::End(131),
            _ = self.2.recv() => Signal::End(129),
        }
    }
}

#[cfg(windows)]
pub fn stop() -> io::Result<()> {
    Ok(())
}
