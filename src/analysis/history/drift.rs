//! Compares our listing with the one that was really sent. If they differ although nothing on disk has changed,
//! Claude Code's rules have.

use std::fmt;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::History;
use crate::agent::claude::transcripts::{self, SentListing};
use crate::agent::claude::{ClaudeEnvironment, Layer, Settings, has_use_since, release};
use crate::agent::{Entry, Status};
use crate::base::text::counted;
use crate::library::Library;

const QUOTED_DIFFERENCES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// We list this skill, and Claude Code did not.
    NotSent(String),
    /// Claude Code listed this skill, and we know of none by that name.
    NotExpected(String),
    Line {
        skill: String,
        sent: String,
        expected: String,
    },
    /// The first place at which the skills that both list are in another order.
    Order {
        sent: String,
        expected: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drift {
    pub at: SystemTime,
    /// The version of Claude Code that sent the listing.
    pub version: Option<String>,
    /// Never empty.
    pub differences: Vec<Difference>,
}

/// The evidence that the user's Claude Code is not the one that skilltui matches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Discrepancies {
    pub drift: Option<Drift>,
    /// The version of the newest session, if it is newer than the one matched.
    pub newer_version: Option<String>,
}

impl Discrepancies {
    /// It reads the openings of the newest transcripts, and nothing more of them.
    pub fn of(library: &Library) -> Self {
        let Ok(session) = library.claude(History::FEATURE) else { return Self::default() };
        let is_newer =
            |it: &String| release::version_numbers(it) > release::version_numbers(release::VERSION);
        let newer_version =
            transcripts::newest_version(&session.setup.environment.transcripts()).filter(is_newer);
        Self { drift: Drift::of(library), newer_version }
    }

    /// Them in one short line, if there are any.
    pub fn headline(&self) -> Option<String> {
        let matched = release::VERSION;
        let differences = self.drift.as_ref().map(|it| counted(it.differences.len(), "place"));
        Some(match (&self.newer_version, differences) {
            (Some(version), Some(places)) => format!(
                "Claude Code {version} is newer than {matched}, and its listing differs in {places}"
            ),
            (None, Some(places)) => {
                format!("Your last session's listing differs from skilltui's in {places}")
            }
            (Some(version), None) => format!(
                "Your Claude Code {version} is newer than {matched}, which skilltui matches"
            ),
            (None, None) => return None,
        })
    }

    pub fn version_note(&self) -> Option<String> {
        let (version, matched) = (self.newer_version.as_ref()?, release::VERSION);
        Some(format!(
            "Your Claude Code {version} is newer than {matched}, whose rules skilltui follows."
        ))
    }

    pub fn was_not_sent(&self, entry: &Entry) -> bool {
        let missing = Difference::NotSent(entry.name.clone());
        entry.status.is_in_listing()
            && self.drift.as_ref().is_some_and(|it| it.differences.contains(&missing))
    }

    /// Whether it was sent by name alone, against the rules.
    pub fn was_sent_bare(&self, entry: &Entry) -> bool {
        let mut differences = self.drift.iter().flat_map(|drift| &drift.differences);
        differences.any(|it| it.skill() == entry.name && it.is_bare())
    }

    /// Them in sentences, with a few of the differences: those about `entry` first.
    pub fn about(&self, entry: &Entry) -> Vec<String> {
        let drift = self.drift.iter().map(|drift| {
            let mut differences: Vec<_> = drift.differences.iter().collect();
            differences.sort_by_key(|it| it.skill() != entry.name);
            let mut quoted: Vec<_> =
                differences.iter().take(QUOTED_DIFFERENCES).map(|it| it.phrase()).collect();
            quoted.extend(
                (differences.len() > QUOTED_DIFFERENCES)
                    .then(|| "`skilltui history` shows the rest".into()),
            );
            format!("{} By its transcript, {}.", drift.summary(), quoted.join("; "))
        });
        drift.chain(self.version_note()).collect()
    }
}

impl Drift {
    /// `None` if the listings agree, or if there is none that can fairly be compared. It looks at the disk.
    pub fn of(library: &Library) -> Option<Self> {
        let session = library
            .claude(History::FEATURE)
            .ok()
            .filter(|_| library.scan.source.paths.is_empty())?;
        let environment = &session.setup.environment;
        let sent = transcripts::newest_listing_in(&environment.transcripts(), &environment.cwd)?;
        let at = sent.at.filter(|&at| !has_changed_since(library, environment, at))?;
        let configured = library.model_named(None).id;
        let model = sent.model.clone().filter(|model| !configured.starts_with(model));
        let library = library.assuming(|assumptions| {
            *assumptions = crate::agent::Assumptions { model, ..Default::default() }
        });
        let is_edited = |entry: &&Entry| is_newer(&entry.path, at) || is_newer(entry.folder(), at);
        let edited: Vec<_> = library.entries.iter().filter(is_edited).collect();
        let is_budget_settled = edited.is_empty() && !has_use_since(environment, at);
        let mut differences = compare(&sent, &library, is_budget_settled);
        // An edit may also have changed which of two namesakes is listed, or have removed a command.
        let names: FxHashSet<_> =
            edited.iter().flat_map(|it| [&*it.name, it.listed_name()]).collect();
        let may_have_lost = edited.iter().any(|it| !it.owns_folder() || it.plugin().is_some());
        differences.retain(|difference| match difference {
            Difference::Order { .. } => edited.is_empty(),
            Difference::NotExpected(_) if may_have_lost => false,
            _ => !names.contains(difference.skill()),
        });
        (!differences.is_empty()).then_some(Self { at, version: sent.version, differences })
    }

    /// What the differences mean, in a sentence.
    pub fn summary(&self) -> String {
        let version = self.version.as_ref().map_or(String::new(), |version| format!(" {version}"));
        format!(
            "The listing that Claude Code{version} sent {} differs from skilltui's, and no edit since \
             explains it. Unless that session had options of its own, the rules differ from those of {}.",
            super::ago(self.at),
            release::VERSION
        )
    }
}

impl Difference {
    fn skill(&self) -> &str {
        let (Self::NotSent(skill)
        | Self::NotExpected(skill)
        | Self::Line { skill, .. }
        | Self::Order { sent: skill, .. }) = self;
        skill
    }

    fn is_bare(&self) -> bool {
        matches!(self, Self::Line { sent, .. } if !sent.contains(": "))
    }

    fn phrase(&self) -> String {
        match self {
            Self::Line { skill, .. } if self.is_bare() => {
                format!("{skill} was sent without its description")
            }
            Self::Line { skill, .. } => format!("the line of {skill} differs"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSent(name) => write!(f, "{name} was not sent"),
            Self::NotExpected(name) => write!(f, "{name} was sent, and not expected"),
            Self::Line { sent, expected, .. } => {
                write!(f, "sent:     {sent}\nexpected: {expected}")
            }
            Self::Order { sent, expected } => write!(f, "{sent} was sent before {expected}"),
        }
    }
}

/// Whether the settings or the set of skills have changed. A folder's time moves when something in it is added or removed.
fn has_changed_since(library: &Library, environment: &ClaudeEnvironment, at: SystemTime) -> bool {
    let places = &library.scan.places;
    let settings = Settings::paths(environment).into_iter().flat_map(|(layer, path)| {
        // Claude Code writes to the user's folder all the time.
        let folder =
            path.parent().filter(|&folder| layer != Layer::User && folder != environment.config);
        folder.map(ToOwned::to_owned).into_iter().chain([path.clone()])
    });
    // In the plugins' folder too, so only its record of what is installed counts.
    let plugins = environment.plugins();
    let places = places.iter().map(|place| {
        if *place == plugins { place.join("installed_plugins.json") } else { place.clone() }
    });
    settings.chain(places).any(|path| is_newer(&path, at))
}

fn is_newer(path: &std::path::Path, at: SystemTime) -> bool {
    path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time > at)
}

fn compare(sent: &SentListing, library: &Library, is_budget_settled: bool) -> Vec<Difference> {
    let sent_lines: FxHashMap<_, _> =
        sent.lines.iter().map(|line| (&*line.name, &line.line)).collect();
    let (mut differences, mut shared) = (Vec::new(), Vec::new());
    for entry in &library.entries {
        let Some(expected) = entry.line().map(str::to_owned) else { continue };
        let Some(&sent) = sent_lines.get(entry.listed_name()) else {
            differences.push(Difference::NotSent(entry.name.clone()));
            continue;
        };
        shared.push(entry.listed_name());
        let is_budgets_doing = || {
            entry.status != Status::NameOnly
                && [entry.full_line.clone(), format!("- {}", entry.label)].contains(sent)
        };
        if *sent != expected && (is_budget_settled || !is_budgets_doing()) {
            differences.push(Difference::Line {
                skill: entry.name.clone(),
                sent: sent.clone(),
                expected,
            });
        }
    }

    let listed: FxHashSet<_> = shared.iter().copied().collect();
    let (in_both, others): (Vec<_>, Vec<_>) =
        sent.lines.iter().map(|line| &*line.name).partition(|name| listed.contains(name));
    let is_explained = |name: &str| {
        library.bundled.iter().any(|bundled| bundled.name == name)
            || library
                .entries
                .iter()
                .any(|entry| entry.name == name && entry.status == Status::Conditional)
    };
    differences.extend(
        others
            .into_iter()
            .filter(|name| !is_explained(name))
            .map(|name| Difference::NotExpected(name.into())),
    );
    let swapped = in_both.into_iter().zip(shared).find(|(sent, expected)| sent != expected);
    differences.extend(swapped.map(|(sent, expected)| Difference::Order {
        sent: sent.into(),
        expected: expected.into(),
    }));
    differences
}
