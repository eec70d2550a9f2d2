//! The ranker's lessons: the cases as they are, and in the other situations that users bring.

use fastrand::Rng;

use super::data::{Case, Data, Home, Kind, Source};
use crate::ranker::document::Candidate;
use crate::ranker::index::Index;
use crate::ranker::inputs::Features;
use crate::ranker::model::Model;
use crate::ranker::query::Query;
use crate::ranker::shortlist::Shortlist;

/// Model-written cases are easier than real ones, so the ranker sees a share of them, at a low weight.
const WRITTEN_SHARE: f32 = 0.2;
const WRITTEN_WEIGHT: f32 = 0.2;

/// The right answer. The numbers are positions in the index, and in an [`Example`] among the finalists.
pub enum Label {
    /// One of these skills or, if `quiet`, none.
    AnyOf { skills: Vec<usize>, quiet: bool },
    /// Another skill may rightly fire.
    NotThis(usize),
}

impl Label {
    const NO_SKILL: Self = Self::AnyOf { skills: Vec::new(), quiet: true };

    fn this(skill: usize) -> Self {
        Self::AnyOf { skills: vec![skill], quiet: false }
    }

    fn of(case: &Case) -> Self {
        case.reject.map_or_else(
            || Self::AnyOf { skills: case.accept.clone(), quiet: case.quiet },
            Self::NotThis,
        )
    }
}

pub struct Example {
    pub features: Features,
    pub label: Label,
    pub weight: f32,
}

/// A library described, and listed by names alone.
struct Listings<'a> {
    library: &'a Home,
    described: Index,
    named: Index,
}

impl<'a> Listings<'a> {
    fn of(homes: impl Iterator<Item = &'a Home>, model: &'static Model) -> Vec<Self> {
        let listings = |library: &'a Home| {
            let names = library
                .skills
                .iter()
                .map(|skill| Candidate { name: skill.name.clone(), text: String::new() });
            let named = Index::new(names.collect(), model);
            Self { library, described: Index::new(library.skills.clone(), model), named }
        };
        homes.map(listings).collect()
    }

    /// With each description dropped at this rate.
    fn index(&self, dropped: f32, rng: &mut Rng) -> Index {
        let states = self.described.documents.iter().zip(&self.named.documents);
        let documents = states
            .map(|(described, named)| if rng.f32() < dropped { named } else { described }.clone());
        Index { model: self.described.model, documents: documents.collect() }
    }
}

struct Course<'a> {
    fold: &'a [Listings<'a>],
    rng: Rng,
    examples: Vec<Example>,
}

/// The examples of one fold, as a model that was not trained on that fold sees them.
pub fn examples(data: &Data, fold: usize, model: &'static Model) -> Vec<Example> {
    let homes = || data.homes.iter().filter(|home| home.fold == fold);
    let listings = Listings::of(homes().filter(|home| home.is_library()), model);
    let mut course =
        Course { fold: &listings, rng: Rng::with_seed(fold as u64), examples: Vec::new() };
    for own in &listings {
        let (written, real): (Vec<_>, Vec<_>) =
            own.library.cases.iter().partition(|case| case.source == Source::Written);
        // A library with many cases should not drown the others.
        let real = course.rng.choose_multiple(real, 400);
        let weight = (300.0 / real.len() as f32).powf(0.6).min(2.0);
        for case in real {
            course.teach(
                own,
                case,
                weight * if case.source == Source::Implied { 0.7 } else { 1.0 },
            );
        }
        for case in written {
            if case.quiet {
                course.add(&own.described, &case.prompt, Label::of(case), 0.6);
            } else if course.rng.f32() < WRITTEN_SHARE {
                course.teach(own, case, WRITTEN_WEIGHT);
            }
        }
        for skill in course.rng.choose_multiple(
            0..own.library.skills.len(),
            if own.library.kind == Kind::Invented { 1 } else { 8 },
        ) {
            course.teach_name(own, skill);
        }
    }
    for own in Listings::of(homes().filter(|home| !home.is_library()), model) {
        for case in &own.library.cases {
            course.teach_in_home(&own, case);
        }
    }
    course.examples
}

impl Course<'_> {
    /// A case whose label holds for the whole home, and so for any part of it.
    fn teach_in_home(&mut self, own: &Listings, case: &Case) {
        let weight = match own.library.kind {
            Kind::Wording => 0.15,
            Kind::Labelled => 0.5,
            _ => 1.0,
        };
        self.add(&own.described, &case.prompt, Label::of(case), weight);
        if own.library.kind == Kind::Day && self.rng.usize(..4) == 0 {
            let index = match self.rng.usize(..3) {
                0 => own.index(0.7, &mut self.rng),
                1 if case.wants_none() => {
                    let library = &self.fold[self.rng.usize(..self.fold.len())];
                    self.varied(library)
                }
                _ => own.index(0.2, &mut self.rng),
            };
            self.add(&index, &case.prompt, Label::of(case), 0.6);
        }
    }

    /// A test of one skill of a library.
    fn teach(&mut self, own: &Listings, case: &Case, weight: f32) {
        let Some(tested) = case.wanted().or(case.reject) else { return };
        let is_wanted = case.reject.is_none();
        let label = |skill| if is_wanted { Label::this(skill) } else { Label::NotThis(skill) };
        let weight = weight * if is_wanted { 1.0 } else { 1.7 };
        let mut index = if own.library.kind == Kind::Invented && self.rng.bool() {
            self.crowded(own, 0.0, 4)
        } else {
            own.described.clone()
        };
        if own.library.kind == Kind::Invented && self.rng.f32() < 0.6 {
            // Libraries mix languages, and a skill should not win just for being in the prompt's.
            let twins: Vec<_> =
                self.fold.iter().filter(|twin| twin.library.name == own.library.name).collect();
            for (at, document) in index.documents.iter_mut().enumerate().take(own.described.len()) {
                *document = twins[self.rng.usize(..twins.len())].described.documents[at].clone();
            }
        }
        self.add(&index, &case.prompt, label(tested), weight);
        let weight = weight * 0.8;
        match self.rng.usize(..20) {
            0..5 => {
                let index = self.varied(own);
                self.add(&index, &case.prompt, label(tested), weight);
            }
            5..8 => {
                // A library of one to four skills.
                let others = (0..index.len()).filter(|&other| other != tested);
                let size = self.rng.usize(..5).saturating_sub(1);
                let kept = [tested].into_iter().chain(self.rng.choose_multiple(others, size));
                let few = Index {
                    documents: kept.map(|at| index.documents[at].clone()).collect(),
                    ..index
                };
                self.add(&few, &case.prompt, label(0), weight * if is_wanted { 1.0 } else { 2.0 });
            }
            12..15 if is_wanted => {
                // With the right skill gone, one that comes close should not stand in for it.
                let finalists = Shortlist::new(
                    &index.documents,
                    index.model,
                    &Query::new(&case.prompt, index.model),
                )
                .finalists;
                let rivals: Vec<_> = finalists
                    .iter()
                    .filter(|rival| rival.position != tested)
                    .skip(1)
                    .take(4)
                    .collect();
                let size = self.rng.usize(..4).max(1);
                let documents = self
                    .rng
                    .choose_multiple(rivals, size)
                    .into_iter()
                    .map(|rival| index.documents[rival.position].clone());
                let few = Index { documents: documents.collect(), model: index.model };
                self.add(&few, &case.prompt, Label::NO_SKILL, weight * 0.4);
            }
            8..10 if is_wanted => {
                let typed = self.hastily_typed(&case.prompt);
                self.add(&index, &typed, label(tested), weight);
            }
            15 => {
                // The first keystrokes, such as "can you" or "帮我", say nothing yet.
                let terms = Query::new(&case.prompt, index.model).terms;
                if let Some(last) = terms.iter().take_while(|term| term.importance() < 0.35).last()
                {
                    self.add(&index, &case.prompt[..last.range.end], Label::NO_SKILL, weight);
                }
            }
            10..12 => {
                // Most prompts are for none of the installed skills. A stranger's small library rarely covers one.
                let stranger = &self.fold[self.rng.usize(..self.fold.len())];
                if stranger.library.owner() != own.library.owner() && stranger.described.len() < 40
                {
                    let dropped = f32::from(self.rng.usize(..6) == 0);
                    let index = stranger.index(dropped, &mut self.rng);
                    self.add(&index, &case.prompt, Label::NO_SKILL, weight);
                }
            }
            _ => {}
        }
    }

    /// The published cases leave out prompts that name their skill, which users do type.
    fn teach_name(&mut self, own: &Listings, skill: usize) {
        let name = &own.library.skills[skill].name;
        let letters = name.chars().count();
        let prompt = match self.rng.usize(..6) {
            0 => format!("use the {name} skill on this"),
            1 => format!("用 {name} 处理一下"),
            2 => name.replace('-', " "),
            3 => name.chars().filter(|c| *c != '-' && self.rng.f32() > 0.15).collect(),
            _ => name.chars().take(self.rng.usize(letters / 2..=letters).max(3)).collect(),
        };
        let index = if self.rng.bool() { own.described.clone() } else { self.varied(own) };
        self.add(&index, &prompt, Label::this(skill), 0.4);
    }

    /// The library over its budget, among many others, or both. Its own skills keep their positions.
    fn varied(&mut self, own: &Listings) -> Index {
        let dropped = [0.0, 0.0, 0.5, 0.9, 1.0][self.rng.usize(..5)];
        let strangers =
            if dropped == 0.0 || self.rng.bool() { self.rng.usize(1..=self.fold.len()) } else { 0 };
        self.crowded(own, dropped, strangers)
    }

    fn crowded(&mut self, own: &Listings, dropped: f32, strangers: usize) -> Index {
        let mut index = own.index(dropped, &mut self.rng);
        for stranger in self.rng.choose_multiple(self.fold, strangers) {
            if stranger.library.owner() != own.library.owner() {
                index.documents.extend(stranger.index(dropped, &mut self.rng).documents);
            }
        }
        index
    }

    /// Cut off in its second half, or with slips of the fingers.
    fn hastily_typed(&mut self, prompt: &str) -> String {
        let mut letters: Vec<_> = prompt.chars().take(120).collect();
        if self.rng.bool() {
            letters.truncate(self.rng.usize(letters.len() * 2 / 3..=letters.len()));
        } else if letters.len() > 8 {
            for _ in 0..=letters.len() / 20 {
                let at = self.rng.usize(1..letters.len() - 1);
                match self.rng.usize(..3) {
                    0 => letters.swap(at, at + 1),
                    1 => letters.insert(at, letters[at]),
                    _ => drop(letters.remove(at)),
                }
            }
        }
        letters.into_iter().collect()
    }

    fn add(&mut self, index: &Index, prompt: &str, label: Label, weight: f32) {
        let query = Query::new(prompt, index.model);
        if query.terms.is_empty() || index.is_empty() {
            return;
        }
        let shortlist = Shortlist::new(&index.documents, index.model, &query);
        let place =
            |skill| shortlist.finalists.iter().position(|finalist| finalist.position == skill);
        let label = match label {
            // When the right skill is not among the finalists, they are all wrong.
            Label::AnyOf { skills, quiet } => {
                let skills: Vec<_> = skills.into_iter().filter_map(place).collect();
                Some(Label::AnyOf { quiet: quiet || skills.is_empty(), skills })
            }
            Label::NotThis(skill) => place(skill).map(Label::NotThis),
        };
        self.examples.extend(label.map(|label| Example {
            features: Features::new(&index.documents, index.model, &query, &shortlist),
            label,
            weight,
        }));
    }
}
