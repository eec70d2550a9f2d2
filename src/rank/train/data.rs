//! Reads the training data, and deals its owners out to the folds.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::rank::Candidate;
use crate::rank::vector::WIDTH;

pub const FOLDS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A trigger test that the skill's author published. Only these are scored.
    Published,
    /// An author's task prompt, which is positive only by implication.
    Implied,
    /// Written by a model.
    Written,
}

pub struct Case {
    pub prompt: String,
    pub skill: usize,
    pub wanted: bool,
    pub chinese: bool,
    pub source: Source,
}

pub struct Library {
    pub name: String,
    pub fold: usize,
    pub invented: bool,
    pub skills: Vec<Candidate>,
    pub cases: Vec<Case>,
}

impl Library {
    pub fn owner(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    fn add_written(&mut self, skill: usize, prompts: &[String], wanted: bool) {
        let case = |prompt: &String| Case {
            prompt: prompt.clone(),
            skill,
            wanted,
            chinese: false,
            source: Source::Written,
        };
        self.cases.extend(prompts.iter().map(case));
    }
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
    pub libraries: Vec<Library>,
    /// Model-written prompts that should fire nothing. The fold of each is its position, modulo [`FOLDS`].
    pub quiet: Vec<String>,
    /// The English and the Chinese terms for one concept.
    pub glossary: Vec<[Vec<String>; 2]>,
    pub words: Vec<Entry>,
    /// The teachers' vector for each of `words`.
    pub vectors: Vec<[f32; WIDTH]>,
    pub simplified: BTreeMap<char, char>,
}

#[derive(Deserialize)]
struct Published {
    library: String,
    skills: Vec<PublishedSkill>,
    cases: Vec<PublishedCase>,
}

#[derive(Deserialize)]
struct PublishedSkill {
    name: String,
    description: String,
    when_to_use: Option<String>,
}

#[derive(Deserialize)]
struct PublishedCase {
    prompt: String,
    skill: String,
    should_trigger: bool,
    lang: String,
    #[serde(default)]
    implied: bool,
}

#[derive(Deserialize)]
struct CorpusPrompts {
    skill: String,
    prompts: Vec<String>,
}

#[derive(Deserialize)]
struct Invented {
    group: String,
    name: String,
    description: String,
    description_zh: String,
    prompts: Vec<String>,
    near: Vec<String>,
}

impl Data {
    pub fn read(data: &Path, written: &Path) -> Result<Self> {
        let mut libraries = records(&data.join("libraries.jsonl"))?
            .into_iter()
            .map(published)
            .collect::<Result<Vec<_>>>()?;
        deal(&mut libraries);
        let origins: BTreeMap<String, (String, String)> =
            serde_json::from_str(&text(&data.join("origins.json"))?)?;
        // A corpus skill whose owner is unknown could not be held out, so it is not used.
        for record in records::<CorpusPrompts>(&written.join("corpus-prompts.jsonl"))? {
            if let Some((library, skill)) = origins.get(&record.skill)
                && let Some(library) = libraries.iter_mut().find(|known| known.name == *library)
                && let Some(skill) = library.skills.iter().position(|known| known.name == *skill)
            {
                library.add_written(skill, &record.prompts, true);
            }
        }
        libraries.extend(invented(records(&written.join("invented.jsonl"))?));
        let vectors = fs::read(data.join("vectors.f32")).context("can't read vectors.f32")?;
        let vector = |bytes: &[u8; 4 * WIDTH]| {
            std::array::from_fn(|at| f32::from_le_bytes(bytes.as_chunks().0[at]))
        };
        let data = Self {
            libraries,
            quiet: text(&written.join("quiet.txt"))?.lines().map(str::to_owned).collect(),
            glossary: columns(&written.join("glossary.tsv"))?,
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

    pub fn without<'a>(&'a self, held_out: &'a [usize]) -> impl Iterator<Item = &'a Library> {
        self.libraries.iter().filter(|library| !held_out.contains(&library.fold))
    }

    pub fn quiet_in(&self, folds: impl Fn(usize) -> bool) -> Vec<&str> {
        self.quiet
            .iter()
            .enumerate()
            .filter(|(at, _)| folds(at % FOLDS))
            .map(|(_, prompt)| prompt.as_str())
            .collect()
    }
}

pub fn text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("can't read {}", path.display()))
}

fn records<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = text(path)?;
    let records = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>();
    records.with_context(|| format!("can't parse {}", path.display()))
}

/// Lines of two columns, each a list.
fn columns(path: &Path) -> Result<Vec<[Vec<String>; 2]>> {
    let list = |column: &str| column.split('|').map(str::to_owned).collect();
    Ok(text(path)?
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .map(|(a, b)| [a, b].map(list))
        .collect())
}

fn published(record: Published) -> Result<Library> {
    let listed = |skill: PublishedSkill| {
        let text = skill
            .when_to_use
            .iter()
            .fold(skill.description, |text, when| format!("{text} - {when}"));
        // Claude Code lists no more of a description than this.
        Candidate { name: skill.name, text: text.chars().take(1536).collect() }
    };
    let skills: Vec<_> = record.skills.into_iter().map(listed).collect();
    let case = |case: PublishedCase| {
        let skill = skills
            .iter()
            .position(|skill| skill.name == case.skill)
            .context("a case names no skill")?;
        let source = if case.implied { Source::Implied } else { Source::Published };
        Ok(Case {
            prompt: case.prompt,
            skill,
            wanted: case.should_trigger,
            chinese: case.lang == "zh",
            source,
        })
    };
    let cases = record.cases.into_iter().map(case).collect::<Result<_>>()?;
    Ok(Library { name: record.library, fold: 0, invented: false, skills, cases })
}

/// Gives all of an owner's libraries one fold, and the folds about the same amount of data.
fn deal(libraries: &mut [Library]) {
    let mut sizes = BTreeMap::<String, usize>::new();
    for library in libraries.iter() {
        *sizes.entry(library.owner().to_owned()).or_default() += library.cases.len();
    }
    let mut owners: Vec<_> = sizes.keys().collect();
    owners.sort_by_key(|owner| std::cmp::Reverse(sizes[*owner]));
    for library in libraries {
        library.fold = owners.iter().take_while(|owner| **owner != library.owner()).count() % FOLDS;
    }
}

/// Two libraries for each group of invented skills: one described in English, one in Chinese.
fn invented(mut skills: Vec<Invented>) -> Vec<Library> {
    skills.sort_by(|a, b| a.group.cmp(&b.group));
    let mut libraries = Vec::new();
    for (number, group) in skills.chunk_by(|a, b| a.group == b.group).enumerate() {
        for chinese in [false, true] {
            let name = group[0].group.clone();
            let mut library = Library {
                name,
                fold: number % FOLDS,
                invented: true,
                skills: Vec::new(),
                cases: Vec::new(),
            };
            for (at, skill) in group.iter().enumerate() {
                let text = if chinese { &skill.description_zh } else { &skill.description };
                library.skills.push(Candidate { name: skill.name.clone(), text: text.clone() });
                library.add_written(at, &skill.prompts, true);
                library.add_written(at, &skill.near, false);
            }
            libraries.push(library);
        }
    }
    libraries
}
