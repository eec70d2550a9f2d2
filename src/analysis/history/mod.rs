//! What the user's transcripts say about their skills, and about the estimate. `docs/history.md` has the rules.

mod drift;
mod load_rate;
mod replay;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;

use crate::agent::claude::Session;
use crate::agent::claude::transcripts::{By, Transcripts, Turn};
use crate::analysis::cost;
use crate::base::text::counted;
use crate::library::{Library, SkillId};
pub use drift::{Difference, Discrepancies, Drift};
pub use load_rate::LoadRate;
pub use replay::{Agreement, Miss, Replay, Sign};

/// The length of a sparkline, and how long Claude Code keeps transcripts by default.
pub const DAYS: usize = 30;
const DAY: Duration = Duration::from_secs(86_400);

/// Uses are counted by name, in every project, as Claude Code's own counts are. So a history stays good while skills
/// are edited or switched off.
#[derive(Debug)]
pub struct History {
    pub transcripts: Arc<Transcripts>,
    /// The skills that were used, most used first. Some may be bundled, or no longer installed.
    pub skills: Vec<SkillHistory>,
    /// For each of the transcripts' uses, its position in `skills`, if it was a skill's.
    skill_of_use: Vec<Option<usize>>,
    positions: FxHashMap<String, usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SkillHistory {
    pub name: String,
    pub by_model: usize,
    pub by_user: usize,
    pub last_used: Option<SystemTime>,
    /// Uses in each span of 24 hours, the last ending now.
    pub daily: [usize; DAYS],
    /// The prompts that led to it, newest first, as positions for [`History::turn`].
    pub prompts: Vec<(usize, By)>,
}

/// A skill that every request pays for, and that was never used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unused {
    pub entry: SkillId,
    /// The tokens of its line, which switching it off saves on each request.
    pub tier1: usize,
}

impl History {
    /// What to call it where only Claude Code has it.
    pub const FEATURE: &str = "history";

    /// Reads the transcripts, which can take seconds. It gives `None` soon after `cancel` is set.
    pub fn read(session: &Session, cancel: &AtomicBool) -> Option<Self> {
        Self::read_newest(session, u64::MAX, cancel)
    }

    fn read_newest(session: &Session, bytes: u64, cancel: &AtomicBool) -> Option<Self> {
        let transcripts =
            Transcripts::read(&session.setup.environment.transcripts(), bytes, cancel)?;
        Some(Self::new(Arc::new(transcripts), session, SystemTime::now()))
    }

    pub fn new(transcripts: Arc<Transcripts>, session: &Session, now: SystemTime) -> Self {
        let mut real_names = FxHashMap::default();
        let mut by_name: FxHashMap<&str, SkillHistory> = FxHashMap::default();
        let mut names = Vec::with_capacity(transcripts.uses.len());
        for used in &transcripts.uses {
            let known =
                *real_names.entry(&*used.name).or_insert_with(|| session.real_name(&used.name));
            let name = known.or(used.is_confirmed.then_some(&*used.name));
            names.push(name);
            let Some(name) = name else { continue };
            let skill = by_name
                .entry(name)
                .or_insert_with(|| SkillHistory { name: name.into(), ..Default::default() });
            *if used.by == By::Model { &mut skill.by_model } else { &mut skill.by_user } += 1;
            skill.last_used = skill.last_used.max(Some(used.at));
            let days_ago =
                now.duration_since(used.at).unwrap_or_default().as_secs() / DAY.as_secs();
            if let Some(day) = (DAYS - 1).checked_sub(days_ago as usize) {
                skill.daily[day] += 1;
            }
            skill.prompts.extend(used.turn.map(|turn| (turn, used.by)));
        }
        let mut skills: Vec<_> = by_name.into_values().collect();
        skills.sort_by(|a, b| b.uses().cmp(&a.uses()).then_with(|| a.name.cmp(&b.name)));
        for skill in &mut skills {
            skill
                .prompts
                .sort_by_key(|&(turn, _)| std::cmp::Reverse((transcripts.turns[turn].at, turn)));
            skill.prompts.dedup_by_key(|(turn, _)| *turn);
        }
        let positions: FxHashMap<_, _> =
            skills.iter().map(|skill| skill.name.clone()).zip(0..).collect();
        let skill_of_use = names.into_iter().map(|name| Some(positions[name?])).collect();
        Self { transcripts: transcripts.clone(), skills, skill_of_use, positions }
    }

    /// `None` for a skill that was never used.
    pub fn of(&self, name: &str) -> Option<&SkillHistory> {
        self.positions.get(name).map(|&position| &self.skills[position])
    }

    pub fn turn(&self, position: usize) -> &Turn {
        &self.transcripts.turns[position]
    }

    /// Dearest first. A skill that no session was offered is too new to judge, and is left out, as
    /// is one that a subagent or another skill needs.
    pub fn unused(&self, library: &Library) -> Vec<Unused> {
        let is_unused = |&index: &SkillId| {
            let entry = &library.entries[index];
            entry.status.is_in_listing()
                && self.of(&entry.name).is_none()
                && self.transcripts.was_offered(entry.listed_name())
        };
        let priced = |entry| Unused { entry, tier1: cost::tier1(library, entry) };
        let mut unused: Vec<_> = library.asked().filter(is_unused).map(priced).collect();
        if !unused.is_empty() {
            let needed = library.needed();
            unused.retain(|unused| !needed.contains(&unused.entry));
        }
        unused.sort_by_key(|unused| std::cmp::Reverse(unused.tier1));
        unused
    }

    /// What was read, in a sentence.
    pub fn coverage(&self) -> String {
        let Transcripts { prompts, files, period, .. } = &*self.transcripts;
        let period = period.map_or(String::new(), |(first, last)| {
            format!(", from {} to {}", date(first), date(last))
        });
        format!("{} in {}{period}", counted(*prompts, "prompt"), counted(*files, "transcript"))
    }
}

impl SkillHistory {
    pub fn uses(&self) -> usize {
        self.by_model + self.by_user
    }

    /// One cell a day, scaled to its busiest.
    pub fn sparkline(&self) -> String {
        let most = self.daily.iter().copied().max().unwrap_or(0).max(1);
        let cell = |&uses: &usize| {
            ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(uses * 8).div_ceil(most)]
        };
        self.daily.iter().map(cell).collect()
    }
}

/// In UTC, to the second.
pub fn timestamp(at: SystemTime) -> String {
    // The format has no room for a file's time before 1970 or after 9999.
    let seconds = at
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs()
        .min(253_402_300_799);
    humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
        .to_string()
}

fn date(at: SystemTime) -> String {
    timestamp(at)[.."2027-01-02".len()].into()
}

/// `just now`, `5 hours ago`, `12 days ago`.
pub fn ago(at: SystemTime) -> String {
    let seconds = at.elapsed().unwrap_or_default().as_secs();
    let unit = [(DAY.as_secs(), "day"), (3600, "hour"), (60, "minute")]
        .into_iter()
        .find(|&(unit, _)| seconds >= unit);
    unit.map_or("just now".into(), |(unit, name)| {
        format!("{} ago", counted((seconds / unit) as usize, name))
    })
}
