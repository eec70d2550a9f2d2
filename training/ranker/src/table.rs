//! The model while it is being trained: its word list, and the writing of its file.

use std::collections::{BTreeMap, BTreeSet};

use super::data::{Data, Home, Kind, Source};
use crate::ranker::model::{
    HAN, Model, NETWORKS, Row, SLOT_BYTES, SLOTS, STRANGERS, TRAIT_STEP, Traits, probe,
};
use crate::ranker::network::Network;
use crate::ranker::vector::{LENGTH, Meaning, WIDTH, add_scaled, dot};
use crate::ranker::words::{each_word, stem};

pub type Vector = [f32; WIDTH];

pub struct Table<'a> {
    data: &'a Data,
    spellings: BTreeMap<Vec<char>, Row>,
    pub vectors: Vec<Vector>,
    pub traits: Vec<Traits>,
    pub strangers: Vec<Vector>,
    pub probes: [Meaning; 2],
    pub networks: Vec<Network>,
}

pub fn normalise(vector: &mut Vector) -> f32 {
    let length = dot(vector, vector).sqrt().max(1e-9);
    vector.iter_mut().for_each(|value| *value /= length);
    length
}

impl<'a> Table<'a> {
    /// The teachers' vectors, one for each stem, with words and their rarity from the owners that are not held out.
    pub fn new(data: &'a Data, held_out: &[usize]) -> Self {
        let mut table = Self {
            data,
            spellings: BTreeMap::new(),
            vectors: Vec::new(),
            traits: Vec::new(),
            strangers: vec![[1.0; WIDTH]; STRANGERS],
            probes: [Meaning::UNKNOWN; 2],
            networks: vec![Network(vec![0.0; Network::SIZE]); NETWORKS],
        };
        let owners: BTreeSet<_> = data.without(held_out).map(Home::owner).collect();
        let mut stems = BTreeMap::new();
        for (entry, vector) in data.words.iter().zip(&data.vectors) {
            if entry.general
                || entry.owners.iter().filter(|owner| owners.contains(owner.as_str())).count() >= 3
            {
                let spelling: Vec<_> = entry.word.chars().collect();
                stems.entry(stem(&spelling)).or_insert_with(Vec::new).push((
                    spelling,
                    entry.surprise,
                    vector,
                ));
            }
        }
        // A word with a stray character, such as "篇文章", would hide the real one. Real terms are in the glossary.
        let terms: BTreeSet<Vec<char>> =
            data.glossary.iter().flatten().flatten().map(|term| term.chars().collect()).collect();
        let is_compound = |word: &&Vec<char>| {
            word.len() == 3
                && HAN.contains(&word[0])
                && !terms.contains(*word)
                && word.windows(2).any(|part| stems.contains_key(part))
        };
        let compounds: BTreeSet<_> = stems.keys().filter(is_compound).cloned().collect();
        stems.retain(|word, _| !compounds.contains(word));
        for (row, (stem, forms)) in (0..).zip(stems) {
            let surprise = forms.iter().map(|form| form.1).fold(f32::INFINITY, f32::min);
            let mut sum = [0.0; WIDTH];
            table.spellings.entry(stem).or_insert(row);
            for (spelling, own_surprise, vector) in forms {
                add_scaled(&mut sum, vector, (0.3 * (surprise - own_surprise)).exp());
                table.spellings.insert(spelling, row);
            }
            normalise(&mut sum);
            table.vectors.push(sum);
            table
                .traits
                .push(Traits { rare_in_general: (surprise / 16.0).min(1.5), ..Traits::UNKNOWN });
        }
        table.count_words(held_out);
        table
    }

    fn count_words(&mut self, held_out: &[usize]) {
        let model = self.model();
        let mut homes: Vec<_> =
            self.data.without(held_out).filter(|home| home.is_library()).collect();
        let in_skills = rarities(&homes, model, self.traits.len(), |home| {
            home.skills.iter().map(|skill| &*skill.text).collect()
        });
        homes.extend(self.data.without(held_out).filter(|home| home.kind == Kind::Day));
        let in_prompts = rarities(&homes, model, self.traits.len(), |home| {
            let cases = home.cases.iter();
            let cases =
                cases.filter(|case| home.kind != Kind::Published || case.source != Source::Written);
            cases.map(|case| &*case.prompt).collect()
        });
        for ((traits, rare_in_skills), rare_in_prompts) in
            self.traits.iter_mut().zip(in_skills).zip(in_prompts)
        {
            let weight = 0.35 * (rare_in_skills + rare_in_prompts) + 0.1 * traits.rare_in_general;
            *traits = Traits { weight, rare_in_skills, rare_in_prompts, ..*traits };
        }
    }

    /// The model as the product would read it. Its few megabytes are never freed.
    pub fn model(&self) -> &'static Model {
        Box::leak(Box::new(Model::read(self.file().leak())))
    }

    pub fn file(&self) -> Vec<u8> {
        let simplified = HAN.map(|c| *self.data.simplified.get(&c).unwrap_or(&c) as u16);
        let mut file: Vec<_> = simplified.flat_map(u16::to_le_bytes).collect();
        let mut slots = vec![[0; SLOT_BYTES]; SLOTS];
        assert!(
            self.spellings.len() < SLOTS * 3 / 4
                && self.vectors.len() + STRANGERS <= usize::from(Row::MAX),
            "too many words"
        );
        for (spelling, row) in &self.spellings {
            let (check, mut places) = probe(spelling);
            if let Some(free) = places.find(|&at| slots[at] == [0; SLOT_BYTES]) {
                slots[free].copy_from_slice(&[&check[..], &row.to_le_bytes()].concat());
            }
        }
        file.extend(slots.as_flattened());
        file.extend(self.probes.iter().flat_map(|probe| probe.0).flat_map(i16::to_le_bytes));
        file.extend(
            self.networks
                .iter()
                .flat_map(|network| &network.0)
                .flat_map(|weight| weight.to_le_bytes()),
        );
        for (vector, traits) in self.vectors.iter().zip(&self.traits) {
            write_row(vector, traits, &mut file);
        }
        self.strangers.iter().for_each(|stranger| write_row(stranger, &Traits::UNKNOWN, &mut file));
        file
    }
}

fn write_row(vector: &Vector, traits: &Traits, file: &mut Vec<u8>) {
    // Steps of a third of the spread lose least when sixteen levels stand for a bell curve.
    let step = 0.335 * (dot(vector, vector) / WIDTH as f32).sqrt();
    let levels = vector.map(|value| (value / step + 8.0).clamp(0.0, 15.0) as u8);
    let stored = levels.map(|level| 2.0 * f32::from(level) - 15.0);
    let (low, high) = levels.split_at(WIDTH / 2);
    file.extend(low.iter().zip(high).map(|(low, high)| low | high << 4));
    file.push((LENGTH / dot(&stored, &stored).sqrt()).round() as u8);
    let Traits { weight, rare_in_skills, rare_in_prompts, rare_in_general, promotion } = *traits;
    file.extend(
        [weight, rare_in_skills, rare_in_prompts, rare_in_general, promotion]
            .map(|value| (value / TRAIT_STEP).round() as u8),
    );
}

/// The distinct known words of `text`.
pub fn rows(text: &str, model: &Model) -> Vec<Row> {
    let mut rows = Vec::new();
    each_word(text, model, |word| rows.extend(word.row));
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// From 0 for a word that is in every text of its script to 1 for one that is in none.
fn rarities<'a>(
    libraries: &[&'a Home],
    model: &Model,
    words: usize,
    texts: impl Fn(&'a Home) -> Vec<&'a str>,
) -> Vec<f32> {
    let mut scripts = vec![0; words];
    let (mut counts, mut by_script, mut all) = (vec![0.0; words], BTreeMap::<u32, f32>::new(), 0.0);
    for library in libraries {
        // A word is common when many libraries use it, not when one big library repeats it.
        let damped = |count: usize| {
            (count as f32).powf(0.7) * if library.kind == Kind::Published { 1.0 } else { 0.25 }
        };
        let (mut found, mut written_in) = (Vec::new(), Vec::new());
        for text in texts(library) {
            let mut own = BTreeSet::new();
            each_word(text, model, |word| {
                if let Some(row) = word.row {
                    // Cyrillic has spaces too, and is a language apart.
                    scripts[usize::from(row)] =
                        2 * word.script as u32 + u32::from(word.spelling[0].is_ascii());
                    own.insert(usize::from(row));
                }
            });
            written_in.extend(own.iter().map(|&row| scripts[row]).collect::<BTreeSet<_>>());
            found.extend(own);
        }
        all += damped(texts(library).len());
        found.sort_unstable();
        found.chunk_by(usize::eq).for_each(|run| counts[run[0]] += damped(run.len()));
        written_in.sort_unstable();
        written_in
            .chunk_by(u32::eq)
            .for_each(|run| *by_script.entry(run[0]).or_default() += damped(run.len()));
    }
    let rarity = |(count, script): (f32, u32)| {
        let count = count * all / (by_script.get(&script).unwrap_or(&0.0) + 20.0);
        (((all + 1.0) / (count + 1.0)).ln() / (all + 1.0).ln()).max(0.0)
    };
    counts.into_iter().zip(scripts).map(rarity).collect()
}
