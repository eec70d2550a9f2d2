//! Every skill found, and what Claude Code makes of each under the settings and the model.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::bundled::{self, Bundled};
use super::discover::Discovery;
use super::listing::width;
use super::state::State;
use super::{
    Claim, Condition, Entry, Environment, Found, Holder, Listing, Model, Notice, Settings, Source,
    Status, Switch,
};
use super::{
    Dependency, MissingPlugin, NoListing, Plugin, precedence, release, subagents, summary,
};
use crate::skill::Skill;

/// Departures from what is on disk, for asking "what if".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumptions {
    /// In place of the configured model.
    pub model: Option<String>,
    /// Keeps every description.
    pub ignore_budget: bool,
    /// In place of `skillListingBudgetFraction` and the budget's variable.
    pub budget_fraction: Option<f64>,
    pub without_bundled: bool,
    /// In place of these names' `skillOverrides`.
    pub switches: HashMap<String, Switch>,
}

/// What was read from disk. Every variant of a library shares it.
#[derive(Debug)]
pub struct Scan {
    pub environment: Environment,
    pub source: Source,
    pub settings: Settings,
    pub bundled: Vec<Bundled>,
    pub notices: Vec<Notice>,
    /// The folders that were looked in, whether or not they exist.
    pub places: Vec<PathBuf>,
    pub no_listing: Option<NoListing>,
    /// Those that load.
    pub plugins: Vec<Arc<Plugin>>,
    pub missing_plugins: Vec<MissingPlugin>,
    pub(super) dependencies: OnceLock<Vec<Dependency>>,
    usage: HashMap<String, f64>,
    is_asked: Vec<bool>,
}

/// Variants made by [`Library::assuming`] and [`Library::with_draft`] keep the entries' indices,
/// touch no disk, and are cheap enough for every keystroke.
#[derive(Clone, Debug)]
pub struct Library {
    pub scan: Arc<Scan>,
    pub assumptions: Assumptions,
    pub model: Model,
    /// In listing order.
    pub entries: Vec<Entry>,
    pub listing: Listing,
    /// The bundled skills that are listed, by index into `scan.bundled`.
    pub listed_bundled: Vec<usize>,
}

impl Library {
    /// Fails only when a PATH can't be opened.
    pub fn load(
        environment: Environment,
        source: Source,
        assumptions: Assumptions,
    ) -> Result<Self> {
        let mut discovery = Discovery::default();
        let mut settings = Settings::load(&environment, &mut discovery.notices);
        let state = State::load(&environment, &mut discovery.notices);
        settings.state_variables = state.variables.clone();
        let found = discovery.run(&source, &environment, &settings, &state)?;
        let (found, is_asked): (Vec<_>, _) =
            found.into_iter().map(|(found, asked)| (Arc::new(found), asked)).unzip();
        let Discovery { notices, places, plugins, missing_plugins, .. } = discovery;
        let agent = subagents::main_agent(settings.text("agent"), &environment, &plugins);
        let agent_model = agent.as_ref().and_then(|agent| agent.file.frontmatter.text("model"));
        settings.agent_model = agent_model.filter(|model| model != "inherit");
        let scan = Scan {
            bundled: bundled::load(&environment, &settings, &found),
            no_listing: NoListing::of(&settings, &environment, agent.as_ref()),
            usage: state.usage(),
            dependencies: OnceLock::new(),
            environment,
            source,
            settings,
            notices,
            places,
            plugins,
            missing_plugins,
            is_asked,
        };
        Ok(Self::resolve(Arc::new(scan), &found, assumptions))
    }

    /// The same library, read from disk again.
    pub fn reload(&self) -> Result<Self> {
        Self::load(
            self.scan.environment.clone(),
            self.scan.source.clone(),
            self.assumptions.clone(),
        )
    }

    pub fn assuming(&self, change: impl FnOnce(&mut Assumptions)) -> Self {
        let mut assumptions = self.assumptions.clone();
        change(&mut assumptions);
        Self::resolve(self.scan.clone(), &self.finds(), assumptions)
    }

    /// The library, were this entry's file to hold `text`.
    pub fn with_draft(&self, entry: usize, text: String) -> Self {
        let skill = Skill::from_text(&self.entries[entry].skill.path, text);
        let mut found = self.finds();
        found[entry] = Arc::new(found[entry].with_skill(skill));
        Self::resolve(self.scan.clone(), &found, self.assumptions.clone())
    }

    fn finds(&self) -> Vec<Arc<Found>> {
        self.entries.iter().map(|entry| entry.found.clone()).collect()
    }

    fn resolve(scan: Arc<Scan>, found: &[Arc<Found>], assumptions: Assumptions) -> Self {
        let model = scan.settings.model(&scan.environment, assumptions.model.as_deref());
        let (entries, listed_bundled) = (Vec::new(), Vec::new());
        let mut library =
            Self { scan, assumptions, model, entries, listing: Listing::default(), listed_bundled };
        let is_denied = library.scan.no_listing.is_some();
        library.entries = precedence::resolve(
            found,
            &library.scan.bundled,
            |name| library.switch(name),
            is_denied,
        );
        if !is_denied {
            library.listed_bundled = library.bundled_left();
        }
        library.listing = library.claims().granted(library.assumptions.ignore_budget);
        for claim in library.listing.dropped() {
            if let Holder::Entry(entry) = claim.holder {
                library.entries[entry].status = Status::Dropped;
            }
        }
        library
    }

    /// The bundled skills that no setting hides and no skill of the user's replaces.
    fn bundled_left(&self) -> Vec<usize> {
        let listed = self.entries.iter().filter(|entry| entry.status.is_in_listing());
        let names: HashSet<_> = self.scan.bundled.iter().map(|bundled| &bundled.name).collect();
        let replaced: Vec<_> =
            listed.map(|entry| &entry.name).filter(|name| names.contains(name)).collect();
        let is_left = |name: &String| {
            let is_removed = self.assumptions.without_bundled && name != release::BUNDLED_PLUGIN.0;
            matches!(self.switch(name), Switch::On | Switch::NameOnly)
                && !is_removed
                && !replaced.contains(&name)
        };
        (0..self.scan.bundled.len())
            .filter(|&index| is_left(&self.scan.bundled[index].name))
            .collect()
    }

    fn claims(&self) -> Listing {
        let mut listing = Listing { budget: self.budget(), ..Listing::default() };
        let claim = |holder, name: &str, width| Claim {
            holder,
            width,
            usage: self.scan.usage.get(name).copied().unwrap_or(0.0),
            is_granted: true,
        };
        for (index, entry) in
            self.entries.iter().enumerate().filter(|(_, e)| e.status.is_in_listing())
        {
            listing.fixed += "- \n".len() + width(&self.label(index));
            if entry.status == Status::Listed {
                let text = ": ".len() + width(&self.description(index));
                listing.claims.push(claim(Holder::Entry(index), &entry.name, text));
            }
        }
        for &index in &self.listed_bundled {
            let bundled = &self.scan.bundled[index];
            let name = "- ".len() + width(&bundled.name);
            let text = bundled.width.saturating_sub(name);
            listing.bundled += name + "\n".len();
            match self.switch(&bundled.name) {
                Switch::On if bundled.is_protected() => listing.bundled += text,
                Switch::On => {
                    listing.claims.push(claim(Holder::Bundled(index), &bundled.name, text))
                }
                _ => {}
            }
        }
        listing.fixed = (listing.fixed + listing.bundled).saturating_sub("\n".len());
        listing
    }

    fn budget(&self) -> usize {
        let Scan { settings, environment, .. } = &*self.scan;
        let outright = settings.variable(environment, release::BUDGET_VARIABLE);
        let outright =
            outright.and_then(|text| text.trim().parse::<f64>().ok()).filter(|n| *n != 0.0);
        let of_window =
            |share: f64| (self.model.window * self.model.characters_per_token()) as f64 * share;
        let assumed = self.assumptions.budget_fraction.map(of_window);
        assumed.or(outright).unwrap_or_else(|| of_window(settings.budget_fraction())) as usize
    }

    /// How `skillOverrides` sets this name.
    pub fn switch(&self, name: &str) -> Switch {
        let written = || self.scan.settings.switch(name).map(|(switch, ..)| switch);
        self.assumptions.switches.get(name).copied().or_else(written).unwrap_or(Switch::On)
    }

    /// The entries that the user asked about: with `--with-installed`, not the rivals.
    pub fn asked(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|&entry| self.is_asked(entry))
    }

    pub fn is_asked(&self, entry: usize) -> bool {
        self.scan.is_asked[entry]
    }

    /// The name part of an entry's line: `folder`, or `folder (alias)`.
    pub fn label(&self, entry: usize) -> Cow<'_, str> {
        if let Some(label) = &self.entries[entry].synced_label {
            return label.into();
        }
        match &self.entries[entry] {
            Entry { alias: Some(alias), found, status } if *status != Status::NameOnly => {
                format!("{} ({alias})", found.name).into()
            }
            entry => Cow::Borrowed(&entry.name),
        }
    }

    /// The text that an entry's line has when its description is listed.
    pub fn description(&self, entry: usize) -> Cow<'_, str> {
        summary::cut(&self.entries[entry].summary, self.scan.settings.longest_description())
    }

    /// An entry's line with its description, whether or not it is sent so.
    pub fn full_line(&self, entry: usize) -> String {
        format!("- {}: {}", self.label(entry), self.description(entry))
    }

    /// An entry's line exactly as sent, if it has one.
    pub fn line(&self, entry: usize) -> Option<String> {
        match self.entries[entry].status {
            Status::Listed => Some(self.full_line(entry)),
            Status::Dropped | Status::NameOnly => Some(format!("- {}", self.label(entry))),
            _ => None,
        }
    }

    /// The user's lines of the listing.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        (0..self.entries.len()).filter_map(|entry| self.line(entry))
    }

    /// Whether this is a conditional skill, and the prompt names a file that lists it.
    pub fn is_brought_in(&self, entry: usize, prompt: &str) -> bool {
        let entry = &self.entries[entry];
        let is_met =
            |condition: &Condition| condition.is_met_by(prompt, &self.scan.environment.cwd);
        entry.status == Status::Conditional && entry.condition.as_ref().is_some_and(is_met)
    }

    pub fn name_of(&self, holder: Holder) -> &str {
        match holder {
            Holder::Entry(entry) => &self.entries[entry].name,
            Holder::Bundled(bundled) => &self.scan.bundled[bundled].name,
        }
    }
}
