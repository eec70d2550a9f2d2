//! Decides what the workers should be doing. Each job names what it depends on, and starts again
//! when that has changed, so no action needs to remember what it made stale.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::app::{App, View};
use super::message::Effect;
use super::trial::Trial;
use super::work::{Job, Lane, Reply, in_bulk};
use crate::analysis::cost::{self, ListingCost, Tier3};
use crate::config::Sort;

/// Code is coloured once the selection has rested this long, so that scrolling loads no grammar.
const REST: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 40 });

#[derive(Default)]
struct Progress {
    /// A hash of what the newest job depends on.
    inputs: Option<u64>,
    generation: u64,
    is_awaited: bool,
}

#[derive(Default)]
pub struct Jobs(HashMap<Lane, Progress>);

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Jobs {
    /// Whether an answer is to the newest job of its lane.
    pub fn accepts(&mut self, lane: Lane, generation: u64) -> bool {
        let progress = self.0.entry(lane).or_default();
        progress.is_awaited &= progress.generation != generation;
        lane == Lane::Files || progress.generation == generation
    }

    pub fn awaits(&self, lane: Lane) -> bool {
        self.0.get(&lane).is_some_and(|progress| progress.is_awaited)
    }

    /// Whether `inputs` differ from those last seen for this lane.
    pub fn is_stale(&mut self, lane: Lane, inputs: impl Hash) -> bool {
        let inputs = Some(fingerprint(inputs));
        std::mem::replace(&mut self.0.entry(lane).or_default().inputs, inputs) != inputs
    }
}

impl App {
    pub fn start(&mut self, lane: Lane, run: impl FnOnce(&Reply) + Send + 'static) {
        let progress = self.jobs.0.entry(lane).or_default();
        progress.generation += 1;
        progress.is_awaited = true;
        let generation = progress.generation;
        self.effects.push(Effect::Work(Job { lane, generation, run: Box::new(run) }));
    }

    pub fn cancel(&mut self, lane: Lane) {
        if self.jobs.0.get(&lane).is_some_and(|progress| progress.generation > 0) {
            self.start(lane, |_| {});
            self.jobs.0.entry(lane).or_default().is_awaited = false;
        }
    }

    /// Whether an answer that belongs to the last key is still on its way.
    pub fn is_waiting(&self) -> bool {
        [Lane::Rank, Lane::Open, Lane::Sheet].into_iter().any(|lane| self.jobs.awaits(lane))
    }

    pub fn start_jobs(&mut self) {
        self.rank();
        self.write_sheet();
        self.colour();
        self.test_draft();
        self.read_tree();
        self.count_tokens();
        self.lint();
        self.find_overlaps();
        self.read_history();
        self.replay_history();
    }

    fn rank(&mut self) {
        if !self.jobs.is_stale(Lane::Rank, (self.revision, self.prompt.text())) {
            return;
        }
        let (known, theme) = (self.known.clone(), self.theme.clone());
        let text = self.prompt.text().to_owned();
        self.start(Lane::Rank, move |reply| {
            let trial = (!text.trim().is_empty()).then(|| Trial::of(&known, &text, &theme));
            reply.send(|app| app.take_trial(trial));
            known.tester.warm();
        });
    }

    fn write_sheet(&mut self) {
        let subject = self.subject();
        let width = usize::from(self.areas().text().width);
        let identity = subject.identity();
        let draft = self.editor.as_ref().map(|editor| editor.version);
        let inputs = (identity, width, self.revision, self.learned, draft);
        if self.jobs.is_stale(Lane::Sheet, inputs) {
            let mut scene = self.scene(width);
            self.start(Lane::Sheet, move |reply| {
                let sheet = scene.sheet(&subject);
                reply.send(move |app| app.reader.show(sheet, identity));
            });
        }
    }

    fn colour(&mut self) {
        let body = self.reader.sheet.body.as_ref();
        if !self.jobs.is_stale(Lane::Colour, body.map(|body| body.fingerprint)) {
            return;
        }
        let Some(body) = body.filter(|body| body.has_code()).cloned() else {
            return self.cancel(Lane::Colour);
        };
        let theme = self.theme.clone();
        self.start(Lane::Colour, move |reply| {
            std::thread::sleep(REST);
            if reply.is_wanted() {
                let body = body.coloured(&theme, &|| reply.is_wanted());
                reply.send(|app| app.reader.sheet.body = Some(body));
            }
        });
    }

    fn read_tree(&mut self) {
        let entry = self.chosen.filter(|_| self.view == View::Files);
        if self.jobs.is_stale(Lane::Tree, (self.revision, entry)) {
            let (Some(entry), library) = (entry, self.library().clone()) else {
                return self.cancel(Lane::Tree);
            };
            self.start(Lane::Tree, move |reply| {
                let tree = Tier3::of(&library, entry);
                reply.send(|app| {
                    app.tree = Some(tree);
                    app.refill_list();
                });
            });
        }
    }

    fn count_tokens(&mut self) {
        if !self.jobs.is_stale(Lane::Tokens, self.revision) {
            return;
        }
        let library = self.library().clone();
        self.start(Lane::Tokens, move |reply| {
            let tiers =
                |entry| (cost::tier1(&library, entry), cost::tier2(&library.alone(entry), 0));
            let count = |entry| reply.is_wanted().then(|| tiers(entry));
            let entries = (0..library.entries.len()).into_par_iter();
            let counts: Vec<_> = in_bulk(|| entries.map(count).collect());
            let listing = ListingCost::of(&library);
            reply.send(move |app| {
                for (facts, tokens) in Arc::make_mut(&mut app.known.facts).iter_mut().zip(counts) {
                    facts.tokens = tokens;
                }
                app.known.listing_cost = Some(listing);
                app.learn(Sort::Tier1);
                app.learn(Sort::Tier2);
            });
        });
    }

    /// Shows what a worker found, in the list too if it is in this order.
    pub fn learn(&mut self, order: Sort) {
        self.learned += 1;
        if self.list.sort == order {
            self.reorder_list();
        }
    }

    fn find_overlaps(&mut self) {
        let is_wanted = self.view == View::Overlap && self.known.overlaps.is_none();
        if !self.jobs.is_stale(Lane::Overlap, (self.revision, is_wanted)) {
            return;
        }
        if !is_wanted {
            return self.cancel(Lane::Overlap);
        }
        let tester = self.known.tester.clone();
        self.start(Lane::Overlap, move |reply| {
            tester.warm();
            let overlaps = Arc::new(in_bulk(|| tester.overlaps()));
            reply.send(|app| {
                app.known.overlaps = Some(overlaps);
                app.learned += 1;
                app.refill_list();
            });
        });
    }
}
