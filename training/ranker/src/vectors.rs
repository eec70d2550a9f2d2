//! Trains the word vectors for the task: a prompt should lie nearer to its skill than to that skill's siblings.

use fastrand::Rng;

use super::data::{Case, Data, Home, Kind, Source};
use super::table::{Table, Vector, normalise, rows};
use crate::ranker::document::{Candidate, Document, blend};
use crate::ranker::model::{Model, Row, STRANGERS, hash};
use crate::ranker::vector::{Blend, Meaning, WIDTH, add_scaled, dot};

/// Pairs are drawn this many at a time from one library, so that siblings meet as rivals.
const SIBLINGS: usize = 8;
const STEPS: usize = 1200;
const VECTOR_RATE: f32 = 0.009;
const WEIGHT_RATE: f32 = 0.04;
const DROPOUT: f32 = 0.2;
/// Turns cosines into log odds.
const SHARPNESS: f32 = 12.0;

/// Two texts that belong together. Pairs with the same subject are not each other's rivals.
struct Pair {
    prompt: Vec<Row>,
    skill: Vec<Row>,
    subject: u64,
}

/// Sets of pairs of one kind, and how many sets a step draws from.
struct Pool {
    sets: Vec<Vec<Pair>>,
    draws: usize,
}

impl Pool {
    fn draw<'a>(&'a self, rng: &mut Rng, batch: &mut Vec<&'a Pair>) {
        let chances: Vec<_> = self.sets.iter().map(|set| (set.len() as f32).sqrt()).collect();
        for _ in 0..self.draws {
            let mut left = rng.f32() * chances.iter().sum::<f32>();
            let drawn = self.sets.iter().zip(&chances).find(|(_, chance)| {
                left -= **chance;
                left < 0.0
            });
            if let Some((set, _)) = drawn {
                batch.extend((0..SIBLINGS).map(|_| &set[rng.usize(..set.len())]));
            }
        }
    }
}

/// The word table, trained on all but the held-out folds.
pub fn trained<'a>(data: &'a Data, held_out: &[usize]) -> Table<'a> {
    let mut table = Table::new(data, held_out);
    let pools = pools(data, held_out, table.model());
    let mut rng = Rng::with_seed(1);
    let priors: Vec<_> = table.traits.iter().map(|traits| traits.weight).collect();
    for done in 0..STEPS {
        let mut batch = Vec::new();
        pools.iter().for_each(|pool| pool.draw(&mut rng, &mut batch));
        step(&mut table, &batch, 1.0 - done as f32 / STEPS as f32, &mut rng);
    }
    for ((traits, vector), prior) in table.traits.iter_mut().zip(&mut table.vectors).zip(priors) {
        traits.weight *= normalise(vector);
        traits.promotion = 1.0 + 0.5 * (traits.weight / prior).ln();
    }
    let model = table.model();
    let prompts = |is_taken: fn(&Home, &Case) -> bool| -> Vec<&str> {
        let cases = data
            .without(held_out)
            .flat_map(|home| home.cases.iter().filter(move |case| is_taken(home, case)).take(300));
        cases.map(|case| &*case.prompt).collect()
    };
    let invented: Vec<_> = data
        .without(held_out)
        .filter(|library| library.kind == Kind::Invented)
        .flat_map(|library| &library.skills)
        .collect();
    for (stranger, skill) in
        table.strangers.iter_mut().zip(rng.choose_multiple(invented, STRANGERS).into_iter().cycle())
    {
        *stranger = Document::new(skill.clone(), model).meaning.0.map(f32::from);
    }
    let wanted = prompts(|home, case| home.kind != Kind::Labelled && case.wanted().is_some());
    let ordinary = prompts(|home, case| home.kind == Kind::Day && case.wants_none());
    let tested = prompts(|_, case| case.source != Source::Written && case.wanted().is_some());
    let near = prompts(|_, case| case.source != Source::Written && case.reject.is_some());
    table.probes = [probe([&wanted, &ordinary], model), probe([&tested, &near], model)];
    table
}

fn pools(data: &Data, held_out: &[usize], model: &Model) -> [Pool; 6] {
    let set = |library: &Home, written: bool| {
        let words = |skill: &Candidate| {
            Document::new(skill.clone(), model)
                .vocabulary
                .iter()
                .filter_map(|word| word.1)
                .collect()
        };
        let skills: Vec<Vec<Row>> = library.skills.iter().map(words).collect();
        let cases = library.cases.iter().filter(|case| (case.source == Source::Written) == written);
        let subject = |skill: usize| hash(library.skills[skill].name.chars());
        cases
            .filter_map(|case| Some((case, case.wanted()?)))
            .map(|(case, skill)| Pair {
                prompt: rows(&case.prompt, model),
                skill: skills[skill].clone(),
                subject: subject(skill),
            })
            .collect()
    };
    let pool = |kind: Kind, written: bool, draws| {
        let libraries = data.without(held_out).filter(|library| library.kind == kind);
        Pool { sets: libraries.map(|library| set(library, written)).collect(), draws }
    };
    let mut translations = Vec::new();
    for (subject, [english, chinese]) in (0..).zip(&data.glossary) {
        for term in english.iter().chain(chinese) {
            let others = english.iter().filter(|other| *other != term);
            translations.extend(others.map(|other| Pair {
                prompt: rows(term, model),
                skill: rows(other, model),
                subject,
            }));
        }
    }
    [
        pool(Kind::Published, false, 8),
        pool(Kind::Published, true, 4),
        pool(Kind::Invented, true, 9),
        pool(Kind::Day, true, 4),
        pool(Kind::Labelled, true, 1),
        Pool { sets: vec![translations], draws: 4 },
    ]
}

/// One text of a batch, with some of its words dropped.
struct Passage {
    rows: Vec<usize>,
    direction: Vector,
    length: f32,
    gradient: Vector,
}

impl Passage {
    fn new(rows: &[Row], table: &Table, rng: &mut Rng) -> Self {
        let rows: Vec<_> = rows
            .iter()
            .filter(|_| rows.len() <= 3 || rng.f32() > DROPOUT)
            .map(|&row| usize::from(row))
            .collect();
        let mut direction = [0.0; WIDTH];
        rows.iter().for_each(|&row| {
            add_scaled(&mut direction, &table.vectors[row], table.traits[row].weight)
        });
        let length = normalise(&mut direction).max(0.3);
        Self { rows, direction, length, gradient: [0.0; WIDTH] }
    }

    fn descend(mut self, table: &mut Table, pace: f32) {
        let along = dot(&self.gradient, &self.direction);
        add_scaled(&mut self.gradient, &self.direction, -along);
        for row in self.rows {
            let pull = pace * table.traits[row].weight / self.length;
            table.traits[row].weight *=
                (-WEIGHT_RATE * pull * dot(&self.gradient, &table.vectors[row])).exp();
            add_scaled(&mut table.vectors[row], &self.gradient, -VECTOR_RATE * pull);
        }
    }
}

/// One step down the loss of picking each prompt's skill from those of the whole batch.
fn step(table: &mut Table, batch: &[&Pair], pace: f32, rng: &mut Rng) {
    let mut skills: Vec<_> =
        batch.iter().map(|pair| Passage::new(&pair.skill, table, rng)).collect();
    let mut prompts: Vec<_> =
        batch.iter().map(|pair| Passage::new(&pair.prompt, table, rng)).collect();
    for (own, prompt) in prompts.iter_mut().enumerate() {
        let rivals = (0..batch.len())
            .filter(|&other| other == own || batch[other].subject != batch[own].subject);
        let odds: Vec<_> = rivals
            .map(|other| {
                (other, (SHARPNESS * dot(&prompt.direction, &skills[other].direction)).exp())
            })
            .collect();
        let all: f32 = odds.iter().map(|(_, odds)| odds).sum();
        for (other, odds) in odds {
            let error = SHARPNESS * (odds / all - f32::from(other == own));
            add_scaled(&mut prompt.gradient, &skills[other].direction, error);
            add_scaled(&mut skills[other].gradient, &prompt.direction, error);
        }
    }
    prompts.into_iter().chain(skills).for_each(|passage| passage.descend(table, pace));
}

/// The direction from the first kind of prompt to the second, by logistic regression.
fn probe(kinds: [&[&str]; 2], model: &Model) -> Meaning {
    let vector = |prompt: &&str| blend(rows(prompt, model).into_iter().map(Some), model).unit().0;
    let kinds = kinds.map(|prompts| prompts.iter().map(vector).collect::<Vec<_>>());
    let (mut weights, mut bias, mut rng) = ([0.0; WIDTH], 0.0, Rng::with_seed(2));
    let steps = 100_000;
    for done in 0..steps {
        let (kind, pace) = (done % 2, 0.2 * (1.0 - done as f32 / steps as f32));
        let prompt = &kinds[kind][rng.usize(..kinds[kind].len())];
        let error = 1.0 / (1.0 + (-dot(&weights, prompt) - bias).exp()) - kind as f32;
        weights = weights.map(|weight| weight * (1.0 - 5e-4 * pace));
        add_scaled(&mut weights, prompt, -pace * error);
        bias -= 0.1 * pace * error;
    }
    Blend(weights).meaning()
}
