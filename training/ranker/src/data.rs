//! Reads the data folder. `training/homes.py` describes the homes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use crate::ranker::document::Candidate;
use crate::ranker::vector::WIDTH;

pub const FOLDS: usize = 5;
pub const HELD_OUT: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Published,
    Implied,
    Written,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Published,
    Invented,
    Day,
    Labelled,
    Wording,
}

#[derive(Deserialize)]
pub struct Case {
    pub prompt: String,
    pub accept: Vec<usize>,
    pub quiet: bool,
    pub reject: Option<usize>,
    pub source: Source,
}

impl Case {
    /// The best skill for a prompt that surely wants one.
    pub fn wanted(&self) -> Option<usize> {
        self.accept.first().copied().filter(|_| !self.quiet)
    }

    pub fn wants_none(&self) -> bool {
        self.quiet && self.accept.is_empty()
    }
}

#[derive(Deserialize)]
pub struct Home {
    pub name: String,
    pub kind: Kind,
    pub fold: usize,
    #[serde(deserialize_with = "candidates")]
    pub skills: Vec<Candidate>,
    pub cases: Vec<Case>,
}

impl Home {
    pub fn owner(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// Whether its skills are siblings by one author, real or invented.
    pub fn is_library(&self) -> bool {
        matches!(self.kind, Kind::Published | Kind::Invented)
    }
}

fn candidates<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Candidate>, D::Error> {
    #[derive(Deserialize)]
    struct Skill {
        name: String,
        text: String,
    }
    let skills = Vec::deserialize(input)?.into_iter();
    Ok(skills.map(|Skill { name, text }| Candidate { name, text }).collect())
}

#[derive(Deserialize)]
pub struct Entry {
    pub word: String,
    /// It is in a general word list or in model-written text, rather than only in the owners' skills.
    pub general: bool,
    pub owners: Vec<String>,
    /// Its negative log probability in the multilingual teacher's vocabulary.
    pub surprise: f32,
}

pub struct Data {
    pub homes: Vec<Home>,
    /// The English and the Chinese terms for one concept.
    pub glossary: Vec<[Vec<String>; 2]>,
    pub words: Vec<Entry>,
    /// The teachers' vector for each of `words`.
    pub vectors: Vec<[f32; WIDTH]>,
    pub simplified: BTreeMap<char, char>,
}

impl Data {
    pub fn read(data: &Path) -> Result<Self> {
        let vectors = fs::read(data.join("vectors.f32")).context("can't read vectors.f32")?;
        let vector = |bytes: &[u8; 4 * WIDTH]| {
            std::array::from_fn(|at| f32::from_le_bytes(bytes.as_chunks().0[at]))
        };
        let data = Self {
            homes: records(&data.join("homes.jsonl"))?,
            glossary: records(&data.join("glossary.jsonl"))?,
            words: records(&data.join("words.jsonl"))?,
            vectors: vectors.as_chunks().0.iter().map(vector).collect(),
            simplified: serde_json::from_str(&text(&data.join("simplified.json"))?)?,
        };
        ensure!(
            data.words.len() == data.vectors.len(),
            "words.jsonl and vectors.f32 are from different runs"
        );
        Ok(data)
    }

    pub fn without<'a>(&'a self, held_out: &'a [usize]) -> impl Iterator<Item = &'a Home> {
        self.homes.iter().filter(|home| !held_out.contains(&home.fold))
    }
}

fn text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("can't read {}", path.display()))
}

fn records<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = text(path)?;
    let records = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>();
    records.with_context(|| format!("can't parse {}", path.display()))
}
