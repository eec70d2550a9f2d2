//! Times every command and the TUI as whole processes, beside whichever peers are installed.
//! `docs/speed.md` has the method and the figures.

mod home;
mod revision;
mod terminal;
#[path = "../common/transcripts.rs"]
mod transcripts;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use skilltui::agent::{AGENTS, DEFAULT_AGENT};

use home::Home;
use terminal::Terminal;

const PROMPT: &str = "merge these two PDFs into one";
/// A job is repeated until it has taken this long, or `--runs` times.
const PATIENCE: Duration = Duration::from_secs(4);
const EVERYDAY_SIZE: usize = 60;

#[derive(Parser)]
struct Arguments {
    /// A folder of skills, repeated or cut to each size
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/examples"))]
    skills: PathBuf,
    /// A home of 60 also gets plugins and transcripts
    #[arg(long, value_delimiter = ',', default_value = "10,60,1000,10000")]
    sizes: Vec<usize>,
    /// Folders that hold skls, aigent, agnix or drskill
    #[arg(long)]
    peers: Vec<PathBuf>,
    /// The build to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_skilltui"), value_parser = |path: &str| std::path::absolute(path))]
    program: PathBuf,
    #[arg(long, default_value_t = 15)]
    runs: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// Our arguments, and each peer's command for the same job. `Home::command` fills in the capitals.
const JOBS: &[(&str, &[&str])] = &[
    ("list --json", &["skls --dump-json"]),
    (
        "match PROMPT",
        &["aigent probe FOLDERS --query PROMPT", "drskill explain PROMPT --harness claude-code"],
    ),
    (
        "lint",
        &[
            "aigent validate --recursive --target claude-code ROOTS",
            "agnix --target claude-code --format json ROOTS",
        ],
    ),
    ("cost", &["aigent validate --recursive --target claude-code ROOTS"]),
    ("match PROMPT --json", &[]),
    ("lint --for all", &[]),
    ("listing", &[]),
    ("budget", &[]),
    ("fit", &[]),
    ("tune SKILL", &[]),
    ("agents", &[]),
    ("overlap", &[]),
    ("test --skill SKILL --file CASES", &[]),
    ("why SKILL PROMPT", &[]),
    ("show SKILL", &[]),
    ("expand /SKILL", &[]),
    ("tokens FILE", &[]),
    ("set SKILL license FRESH", &[]),
    ("switch on SKILL", &[]),
    ("new FRESH --path NEW", &[]),
    ("history", &[]),
];

/// What is timed for each of the other agents.
const AGENT_JOBS: [&str; 4] = ["list --json", "match PROMPT", "lint", "cost"];

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    for &size in &arguments.sizes {
        let home = Home::with_skills(&arguments.skills, size)?;
        let home = if size == EVERYDAY_SIZE { home.lived_in()? } else { home };
        println!("\n## {size} skills");
        time_commands(&arguments, &home)?;
        time_keys(&arguments, &home)?;
        time_agents(&arguments, &home)?;
    }
    time_cures(&arguments)
}

fn time_commands(arguments: &Arguments, home: &Home) -> Result<()> {
    println!("\n| job | skilltui, ms | peer | peer, ms | ratio |\n|---|--:|---|--:|--:|");
    for (job, peers) in JOBS {
        let peers = peers.iter().filter_map(|peer| peer.split_once(' '));
        let peers = peers.filter_map(|(name, words)| Some((arguments.peer(name)?, words)));
        let all: Vec<_> = [(arguments.program.clone(), *job)].into_iter().chain(peers).collect();
        let times =
            arguments.medians(&all, |(program, words)| run(home.command(program, words)))?;
        print_rows(&format!("`{job}`"), all.iter().map(|it| &it.0).zip(times));
    }
    let all: Vec<_> =
        [arguments.program.clone()].into_iter().chain(arguments.peer("skls")).collect();
    let times =
        arguments.medians(&all, |program| Ok(Terminal::open(home, program)?.first_frame))?;
    print_rows("first frame with the list", all.iter().zip(times));
    Ok(())
}

fn time_agents(arguments: &Arguments, home: &Home) -> Result<()> {
    home.share_with_other_agents()?;
    println!("\n| `--agent` | {} |\n|---|--:|--:|--:|--:|", AGENT_JOBS.join(" | "));
    for id in AGENTS.iter().filter(|&&agent| agent != DEFAULT_AGENT).map(|it| it.profile().id) {
        let time = |job| {
            let words = format!("{job} --agent {id}");
            arguments.median(|| run(home.command(&arguments.program, &words))).map(ms)
        };
        let times = AGENT_JOBS.into_iter().map(time).collect::<Result<Vec<_>>>()?;
        println!("| {id} | {} |", times.join(" | "));
    }
    Ok(())
}

fn time_cures(arguments: &Arguments) -> Result<()> {
    let home = revision::edited_repository(&arguments.program, &arguments.skills)?;
    let time = arguments.median(|| {
        let mut diff = home.command(&arguments.program, "diff HEAD DIR");
        diff.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        run(diff)
    })?;
    println!("\n`diff` of one description, on 100 skills with 20 tests each: {time:.2?}");
    let time = arguments.median(|| run(home.command(&arguments.program, "tune SKILL")))?;
    println!("`tune` of one of them: {time:.2?}");
    let fit = || run(home.command(&arguments.program, "fit --model claude-sonnet-4-6"));
    println!("`fit` on the same, with a 200,000 window: {:.2?}", arguments.median(fit)?);
    Ok(())
}

impl Arguments {
    fn peer(&self, name: &str) -> Option<PathBuf> {
        self.peers.iter().find_map(|folder| {
            std::path::absolute(folder.join(name)).ok().filter(|path| path.exists())
        })
    }

    fn median(&self, job: impl Fn() -> Result<Duration>) -> Result<Duration> {
        Ok(self.medians(&[()], |()| job())?[0])
    }

    /// The rivals take turns, so that a change in the machine's speed hits all alike.
    fn medians<T>(
        &self,
        rivals: &[T],
        job: impl Fn(&T) -> Result<Duration>,
    ) -> Result<Vec<Duration>> {
        let (start, mut times) = (Instant::now(), vec![Vec::new(); rivals.len()]);
        for _ in 0..self.runs.max(1) {
            for (rival, times) in rivals.iter().zip(&mut times) {
                times.push(job(rival)?);
            }
            if start.elapsed() > PATIENCE * u32::try_from(rivals.len())? {
                break;
            }
        }
        Ok(times.iter_mut().map(|times| percentile(times, 50)).collect())
    }
}

fn run(mut command: Command) -> Result<Duration> {
    let start = Instant::now();
    let status =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    ensure!(
        matches!(status.code(), Some(0 | 1)),
        "{:?} ended with {status}",
        command.get_program()
    );
    Ok(start.elapsed())
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort();
    times[(times.len() * percent / 100).min(times.len() - 1)]
}

fn ms(time: Duration) -> String {
    format!("{:.1}", time.as_secs_f64() * 1000.0)
}

/// skilltui's time comes first.
fn print_rows<'p>(job: &str, mut times: impl ExactSizeIterator<Item = (&'p PathBuf, Duration)>) {
    let ours = times.next().map_or(Duration::ZERO, |(_, time)| time);
    if times.len() == 0 {
        println!("| {job} | {} | | | |", ms(ours));
    }
    for (peer, time) in times {
        let (name, ratio) = (peer.file_name().unwrap_or_default(), time.div_duration_f64(ours));
        println!("| {job} | {} | {} | {} | {ratio:.1}x |", ms(ours), name.display(), ms(time));
    }
}

/// Each activity opens with a key, and then types text and deletes it again.
fn time_keys(arguments: &Arguments, home: &Home) -> Result<()> {
    let typed = |text: &str| format!("{text}{}", "\x7f".repeat(text.chars().count())).repeat(3);
    let sentence = format!("{PROMPT}, 然后发布到我的博客");
    let activities = [
        (
            "scrolling",
            "",
            ["j".repeat(8), "k".repeat(8)].concat().repeat(6) + &"j".repeat(home.size.min(150) - 9),
        ),
        ("filtering", "/", typed("code review").repeat(3)),
        ("zooming", "", "zjzj".repeat(20)),
        ("searching every file", "S", typed("pull request")),
        ("typing a prompt", "t", typed(&sentence) + PROMPT),
        ("editing", "i", typed(&sentence)),
    ];
    let mut terminal = Terminal::open(home, &arguments.program)?;
    terminal.wait_until_idle();
    println!(
        "\n| activity | key to frame p50, ms | p99 | to the last frame p50 | p99 |\n|---|--:|--:|--:|--:|"
    );
    for (activity, opener, keys) in activities {
        terminal.press(opener)?;
        terminal.wait_until_idle();
        let mut frames = Vec::new();
        for key in keys.chars() {
            frames.extend(terminal.press(&key.to_string())?);
        }
        ensure!(!frames.is_empty(), "{activity} drew nothing");
        let (mut first, mut last): (Vec<_>, Vec<_>) = frames.into_iter().unzip();
        let figures = [&mut first, &mut last]
            .map(|times| [50, 99].map(|percent| ms(percentile(times, percent))));
        println!("| {activity} | {} |", figures.concat().join(" | "));
        terminal.press("\x1b")?;
    }
    terminal.wait_until_idle();
    if let Some((memory, ticks)) = terminal.resources() {
        println!("\nPeak memory: {memory}. CPU ticks in two idle seconds: {ticks}.");
    }
    Ok(())
}
