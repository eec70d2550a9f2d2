//! Runs the user's Claude Code once, and leaves no process behind however the run ends.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::stream::Stream;
use super::{Answer, Failure};
use crate::agent::claude::release::{OLDEST_FOR_LIVE_RUNS, version_numbers};

/// How long a client may take to end by itself once it has answered, and again once it is asked to end.
const GRACE: Duration = Duration::from_millis(1500);
/// Output past this is not read. A turn's is a few kilobytes.
const OUTPUT_LIMIT: u64 = 32 << 20;
const COMPLAINT_LIMIT: u64 = 4096;

pub struct Request {
    pub command: std::process::Command,
    pub prompt: String,
    pub expected: Arc<[String]>,
    pub timeout: Duration,
}

/// The answer to `request`, or the failure that `stopped` gives first.
pub async fn ask(
    request: Request,
    stopped: impl Future<Output = Failure>,
) -> Result<Answer, Failure> {
    let mut client = Client::start(request.command)?;
    let mut stream = Stream::new(&request.expected);
    let ending = tokio::select! {
        ending = timeout(request.timeout, client.converse(request.prompt, &mut stream)) => ending.ok(),
        failure = stopped => Some(Ending::Settled(Err(failure))),
    };
    let outcome = match ending {
        Some(Ending::Settled(outcome)) => outcome,
        Some(Ending::Exited(complaint)) => stream.cut_short().ok_or(Failure::Other(complaint)),
        None => {
            let failure = Failure::TimedOut(request.timeout, stream.retrying.take());
            stream.cut_short().ok_or(failure)
        }
    };
    client.end(outcome.is_ok()).await;
    outcome
}

/// An old client passes over the settings that make a run harmless, and says nothing.
pub async fn check_version(command: std::process::Command, limit: Duration) -> Result<(), Failure> {
    let mut client = Client::start(command)?;
    drop(client.child.stdin.take());
    let said = match client.child.stdout.take() {
        Some(output) => timeout(limit, opening_of(output)).await.unwrap_or_default(),
        None => String::new(),
    };
    client.end(true).await;
    let version = said.lines().rev().find_map(|line| {
        line.split_whitespace().next().filter(|word| version_numbers(word).len() >= 3)
    });
    match version {
        Some(version) if version_numbers(version) >= version_numbers(OLDEST_FOR_LIVE_RUNS) => {
            Ok(())
        }
        _ => Err(Failure::OldClient(version.map(str::to_owned))),
    }
}

enum Ending {
    Settled(Result<Answer, Failure>),
    /// The client ended without a result, and this is what it had to say.
    Exited(String),
}

/// The client leads a process group or a job of its own, so that whatever it starts can be ended with it.
struct Client {
    child: Child,
    #[cfg(unix)]
    group: Option<nix::unistd::Pid>,
    #[cfg(windows)]
    _job: Option<win32job::Job>,
}

impl Client {
    fn start(command: std::process::Command) -> Result<Self, Failure> {
        let program = command.get_program().to_string_lossy().into_owned();
        let mut command = Command::from(command);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        let child = command
            .spawn()
            .map_err(|error| Failure::NoClient { program, cause: error.to_string() })?;
        Ok(Self {
            #[cfg(unix)]
            group: child.id().and_then(|id| id.try_into().ok()).map(nix::unistd::Pid::from_raw),
            #[cfg(windows)]
            _job: job_of(&child),
            child,
        })
    }

    async fn converse(&mut self, prompt: String, stream: &mut Stream<'_>) -> Ending {
        let pipes = (self.child.stdin.take(), self.child.stdout.as_mut(), self.child.stderr.take());
        let (Some(mut input), Some(output), Some(errors)) = pipes else {
            return Ending::Exited("it has no standard input or output".into());
        };
        let complaint = tokio::spawn(opening_of(errors));
        // A client that stops reading says why on its output, so a failed write needs no report of its own.
        tokio::spawn(async move { input.write_all(prompt.as_bytes()).await });

        let mut lines = BufReader::new(output.take(OUTPUT_LIMIT)).split(b'\n');
        while let Ok(Some(line)) = lines.next_segment().await {
            if let Some(outcome) = stream.read(&line) {
                return Ending::Settled(outcome);
            }
        }
        let status = self
            .child
            .wait()
            .await
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        let complaint =
            timeout(GRACE, complaint).await.ok().and_then(Result::ok).unwrap_or_default();
        Ending::Exited(
            format!("it ended without an answer ({status}) {}", complaint.trim()).trim_end().into(),
        )
    }

    /// Claude Code saves its state as it ends, so it is first waited for, then asked, and only then killed.
    async fn end(mut self, has_answered: bool) {
        if has_answered && timeout(GRACE, self.child.wait()).await.is_ok() {
            return;
        }
        #[cfg(unix)]
        {
            self.signal(nix::sys::signal::Signal::SIGTERM);
            if timeout(GRACE, self.child.wait()).await.is_ok() {
                return;
            }
        }
        self.child.kill().await.ok();
    }

    #[cfg(unix)]
    fn signal(&self, signal: nix::sys::signal::Signal) {
        // It fails only when the group is already empty.
        self.group.and_then(|group| nix::sys::signal::killpg(group, signal).ok());
    }
}

#[cfg(unix)]
impl Drop for Client {
    fn drop(&mut self) {
        self.signal(nix::sys::signal::Signal::SIGKILL);
    }
}

/// Its processes end when it is dropped. Killing a `claude.cmd` alone would end only cmd.exe.
#[cfg(windows)]
fn job_of(child: &Child) -> Option<win32job::Job> {
    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close()).ok()?;
    job.assign_process(child.raw_handle()? as isize).ok().map(|()| job)
}

/// The start of what `pipe` carries. The rest is drained, or the client would block on it.
async fn opening_of(mut pipe: impl AsyncRead + Unpin) -> String {
    let mut opening = Vec::new();
    (&mut pipe).take(COMPLAINT_LIMIT).read_to_end(&mut opening).await.ok();
    tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await.ok();
    String::from_utf8_lossy(&opening).into_owned()
}
