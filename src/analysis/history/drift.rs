//! Compares our listing with the one that was really sent. If they differ although nothing on disk has changed,
//! Claude Code's rules have.

use std::fmt;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::History;
use crate::agent::Status;
use crate::agent::claude::transcripts::{self, SentListing};
use crate::agent::claude::{ClaudeEnvironment, Layer, Settings, release};
use crate::library::Library;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// We list this skill, and Claude Code did not.
    NotSent(String),
    /// Claude Code listed this skill, and we know of none by that name.
    NotExpected(String),
    Line {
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

impl Drift {
    /// `None` if the listings agree, or if there is none that can fairly be compared. It looks at the disk.
    pub fn of(history: &History, library: &Library) -> Option<Self> {
        let session = library.claude(History::FEATURE).ok()?;
        let environment = &session.setup.environment;
        let sent = transcripts::newest_listing_in(&environment.transcripts(), &environment.cwd)?;
        let at = sent.at.filter(|&at| {
            library.scan.source.paths.is_empty() && !has_changed_since(library, environment, at)
        })?;
        let configured = library.model_named(None).id;
        let model = sent.model.clone().filter(|model| !configured.starts_with(model));
        let library = library.assuming(|assumptions| {
            *assumptions = crate::agent::Assumptions { model, ..Default::default() }
        });
        // A use moves a skill up in the queue for the budget.
        let is_budget_settled = history.transcripts.uses.iter().all(|used| used.at < at);
        let differences = compare(&sent, &library, is_budget_settled);
        (!differences.is_empty()).then_some(Self { at, version: sent.version, differences })
    }

    /// What the differences mean, in a sentence.
    pub fn summary(&self) -> String {
        let version = self.version.as_ref().map_or(String::new(), |version| format!(" {version}"));
        format!(
            "Claude Code{version} sent another listing {} than skilltui expects, and no skill or setting has changed \
             since. Unless that session had options of its own, the rules differ from those of {}.",
            super::ago(self.at),
            release::VERSION
        )
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSent(name) => write!(f, "{name} was not sent"),
            Self::NotExpected(name) => write!(f, "{name} was sent, and not expected"),
            Self::Line { sent, expected } => write!(f, "sent:     {sent}\nexpected: {expected}"),
            Self::Order { sent, expected } => write!(f, "{sent} was sent before {expected}"),
        }
    }
}

/// A folder's time moves when something in it is added or removed.
fn has_changed_since(library: &Library, environment: &ClaudeEnvironment, at: SystemTime) -> bool {
    let places = &library.scan.places;
    let skills =
        library.entries.iter().flat_map(|entry| [entry.path.clone(), entry.folder().to_owned()]);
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
    skills
        .chain(settings)
        .chain(places)
        .any(|path| path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time > at))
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
            differences.push(Difference::Line { sent: sent.clone(), expected });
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
