//! `history`: real uses, and what to do about them.

use std::io::Write;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthChar;

use super::options::Options;
use super::output::{Ending, Output};
use super::output::{row, tell};
use super::progress::with_progress;
use crate::agent::claude::transcripts::{By, Skipped};
use crate::analysis::Monitor;
use crate::analysis::history::{
    DAYS, Discrepancies, History, LoadRate, Miss, Replay, SkillHistory, Unused, ago, timestamp,
};
use crate::analysis::tester::Tester;
use crate::base::text::{counted, thousands};
use crate::library::Library;

/// The columns that a prompt gets in a table.
const PROMPT_WIDTH: usize = 70;

#[derive(Args)]
pub struct HistoryCommand {
    /// A skill's name, to see the prompts that led to it
    skill: Option<String>,
    /// How many prompts, misses, unused skills and differences to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
}

struct Report<'a> {
    library: &'a Library,
    history: History,
    replay: Replay,
    load_rate: Option<LoadRate>,
    unused: Vec<Unused>,
    top: usize,
}

impl HistoryCommand {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, never) = (options.library(&[])?, AtomicBool::new(false));
        let session = library.claude(History::FEATURE)?;
        let history = History::read(&session, &never).context("cancelled")?;
        let tester = Tester::new(library.clone());
        let replay =
            with_progress("reading prompts", |monitor| Replay::of(&history, &tester, monitor))?;
        let report = Report {
            library: &library,
            unused: history.unused(&library),
            load_rate: LoadRate::of(&history, &tester, Monitor::none()),
            history,
            replay,
            top: self.top,
        };
        let chosen = match &self.skill {
            Some(name) if report.history.of(name).is_some() => Some(name.as_str()),
            Some(name) => Some(library.entries[library.find(name)?].name.as_str()),
            None => None,
        };
        match chosen {
            _ if options.json => report.print_json(chosen, out)?,
            Some(name) => report.print_one(name, out)?,
            None => report.print_all(out)?,
        }
        let Skipped { unknown_rows, damaged_rows, unreadable_files } =
            report.history.transcripts.skipped;
        // Every transcript has rows of other kinds, so a script is told only of real trouble.
        if damaged_rows + unreadable_files > 0 || (unknown_rows > 0 && !options.json) {
            out.flush()?;
            tell(report.history.transcripts.skipped);
        }
        Ok(Ending::Fine)
    }
}

impl Report<'_> {
    fn skill(&self, name: &str) -> SkillHistory {
        self.history
            .of(name)
            .cloned()
            .unwrap_or_else(|| SkillHistory { name: name.into(), ..Default::default() })
    }

    fn misses<'a>(&'a self, skill: Option<&'a str>) -> impl Iterator<Item = &'a Miss> {
        self.replay.misses.iter().filter(move |miss| skill.is_none_or(|skill| miss.skill == skill))
    }

    /// The used skills, then the loaded ones that were not. Prompts are printed only for a skill asked for by name.
    fn print_json(&self, chosen: Option<&str>, out: &mut Output) -> Result<()> {
        let loaded = self
            .library
            .asked()
            .map(|entry| &self.library.entries[entry])
            .filter(|entry| entry.status.is_loaded());
        let all = self
            .history
            .skills
            .iter()
            .map(|skill| skill.name.as_str())
            .chain(loaded.map(|entry| entry.name.as_str()));
        let mut seen = rustc_hash::FxHashSet::default();
        let names = chosen
            .map_or_else(|| all.filter(|name| seen.insert(*name)).collect(), |name| vec![name]);
        let prompt = |turn, key: &str, value: Value| {
            let turn = self.history.turn(turn);
            json!({"prompt": turn.text, "at": timestamp(turn.at), key: value})
        };
        let rows = names.into_iter().map(|name| {
            let skill = self.skill(name);
            let unused =
                self.unused.iter().find(|unused| self.library.entries[unused.entry].name == name);
            let mut row = json!({
                "skill": name,
                "by_model": skill.by_model,
                "by_user": skill.by_user,
                "last_used": skill.last_used.map(timestamp),
                "daily": skill.daily,
                "unused_tier1": unused.map(|unused| unused.tier1),
                "likely_misses": self.misses(Some(name)).count(),
            });
            if chosen.is_some() {
                let by = |by| if by == By::Model { "model" } else { "user" };
                row["prompts"] = skill
                    .prompts
                    .iter()
                    .map(|&(turn, who)| prompt(turn, "by", by(who).into()))
                    .collect();
                row["misses"] = self
                    .misses(chosen)
                    .map(|miss| prompt(miss.turn, "why", miss.reason().into()))
                    .collect();
            }
            row
        });
        out.json(&rows.collect::<Value>())
    }

    fn print_all(&self, out: &mut Output) -> Result<()> {
        if self.history.transcripts.files == 0 {
            let session = self.library.claude(History::FEATURE)?;
            let environment = &session.setup.environment;
            return out.line(format_args!(
                "There are no transcripts in {}.",
                environment.shorten(&environment.transcripts())
            ));
        }
        self.print_uses(&self.history.skills, out)?;
        self.print_unused(out)?;
        self.print_misses(None, out)?;
        out.line(format_args!("\n{}", self.replay.summary()))?;
        if let Some(rate) = self.load_rate {
            out.line(format_args!("By the estimate, {}.", rate.summary()))?;
        }
        let discrepancies = Discrepancies::of(self.library);
        discrepancies.version_note().into_iter().try_for_each(|note| out.line(note))?;
        if let Some(drift) = discrepancies.drift {
            out.line(format_args!("\n{}", drift.summary()))?;
            let lines = |difference: &crate::analysis::history::Difference| {
                row![format!("  {difference}").replace('\n', "\n  ")]
            };
            self.shortened(drift.differences.iter().map(lines))
                .iter()
                .try_for_each(|row| out.line(&row[0]))?;
        }
        Ok(())
    }

    fn print_one(&self, name: &str, out: &mut Output) -> Result<()> {
        let skill = self.skill(name);
        self.print_uses(std::slice::from_ref(&skill), out)?;
        if !skill.prompts.is_empty() {
            out.line("\nPrompts that led to it")?;
        }
        let rows = skill.prompts.iter().map(|&(turn, by)| {
            self.prompt_row(turn, if by == By::Model { "Claude" } else { "you" }, out)
        });
        let rows = self.shortened(rows);
        out.table("lll", rows)?;
        self.print_misses(Some(name), out)
    }

    fn print_uses(&self, skills: &[SkillHistory], out: &mut Output) -> Result<()> {
        out.line(format_args!("{}\n", self.history.coverage()))?;
        if skills.is_empty() {
            return out.line("No skill was used.");
        }
        let rows = skills.iter().map(|skill| {
            let last = skill.last_used.map_or("never".into(), ago);
            row![
                skill.name,
                thousands(skill.by_model),
                thousands(skill.by_user),
                last,
                skill.sparkline()
            ]
        });
        let titles = row!["SKILL", "BY CLAUDE", "BY YOU", "LAST USED", format!("LAST {DAYS} DAYS")];
        out.table("lrrll", [titles].into_iter().chain(rows))
    }

    fn print_unused(&self, out: &mut Output) -> Result<()> {
        if self.unused.is_empty() {
            return Ok(());
        }
        let saving = counted(self.unused.iter().map(|unused| unused.tier1).sum(), "token");
        out.line(format_args!("\nNever used in this period, for {saving} on every request (see `skilltui switch off SKILL`)"))?;
        let rows = self.unused.iter().map(|unused| {
            let entry = &self.library.entries[unused.entry];
            let note = entry.plugin().map_or("", |_| "only its whole plugin can be turned off");
            row![format!("  {}", entry.name), thousands(unused.tier1), note]
        });
        out.table("lrl", self.shortened(rows))
    }

    fn print_misses(&self, skill: Option<&str>, out: &mut Output) -> Result<()> {
        let rows = self.shortened(
            self.misses(skill).map(|miss| self.prompt_row(miss.turn, &miss.reason(), out)),
        );
        if !rows.is_empty() {
            out.line("\nLikely misses: Claude loaded no skill")?;
        }
        out.table("lll", rows)
    }

    fn prompt_row(&self, turn: usize, note: &str, out: &Output) -> Vec<String> {
        let (turn, mut width) = (self.history.turn(turn), 0);
        let text = out.covered(&turn.text);
        let cut = text.find(|c: char| {
            width += c.width().unwrap_or(1);
            width > PROMPT_WIDTH
        });
        row![
            format!("  {}", ago(turn.at)),
            note,
            cut.map_or(text.to_string(), |cut| format!("{}…", &text[..cut]))
        ]
    }

    /// The first rows, and one that counts the others.
    fn shortened(&self, mut rows: impl Iterator<Item = Vec<String>>) -> Vec<Vec<String>> {
        let mut shown: Vec<_> = rows.by_ref().take(self.top).collect();
        shown.extend(
            Some(rows.count())
                .filter(|&more| more > 0)
                .map(|more| row![format!("  and {} more", thousands(more))]),
        );
        shown
    }
}
