//! The third tier: the files that a skill bundles.

use rayon::prelude::*;

use crate::library::{Library, SkillId};
use crate::skill::files::{Contents, File, Inventory, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileCost {
    pub file: File,
    /// What reading it costs. A binary, and a file that is not UTF-8 or can't be read, has no count.
    pub tokens: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tier3 {
    pub files: Vec<FileCost>,
    /// What could not be counted, and why.
    pub gaps: Vec<String>,
}

impl FileCost {
    /// `document`, `script`, or the type of a binary.
    pub fn kind(&self) -> &'static str {
        match self.file.kind {
            Kind::Document => "document",
            Kind::Script => "script",
            Kind::Binary(name) => name,
        }
    }
}

impl Tier3 {
    /// Reads the skill's files.
    pub fn of(library: &Library, id: SkillId) -> Self {
        let entry = &library.entries[id];
        let Inventory { mut files, mut gaps } = Inventory::clone(&entry.bundle());
        files.retain(|file| file.path != entry.path);
        let count = |mut file: File| match file.read_checked() {
            Ok((_, Some(fault))) => {
                let gap = format!("{} is not counted: it {fault}; save it as UTF-8", file.relative);
                (FileCost { file, tokens: None }, Some(gap))
            }
            Ok((Contents::Text(text), None)) => {
                (FileCost { tokens: Some(library.model.count(&text)), file }, None)
            }
            Ok((Contents::Binary(name), None)) => {
                file.kind = Kind::Binary(name);
                (FileCost { file, tokens: None }, None)
            }
            Err(error) => {
                let gap = format!("{} is not counted: {error}", file.relative);
                (FileCost { file, tokens: None }, Some(gap))
            }
        };
        let (files, unread): (Vec<_>, Vec<_>) = files.into_par_iter().map(count).unzip();
        gaps.extend(unread.into_iter().flatten());
        Self { files, gaps }
    }

    fn documents(&self) -> impl Iterator<Item = &FileCost> {
        self.files.iter().filter(|cost| cost.file.kind == Kind::Document)
    }

    /// The documents' tokens. Scripts are run, and cost nothing unless read.
    pub fn tokens(&self) -> usize {
        self.documents().filter_map(|cost| cost.tokens).sum()
    }

    /// The documents whose file name the prompt speaks of: a guess at what the model reads next.
    pub(super) fn likely_reads(&self, prompt: &str) -> Vec<&FileCost> {
        let prompt = prompt.to_lowercase();
        let words: Vec<_> = prompt
            .split(|c: char| !c.is_ascii_alphanumeric())
            .map(|word| word.trim_end_matches('s'))
            .collect();
        let is_mentioned = |part: &str| match part.is_ascii() {
            true => part.len() > 2 && words.contains(&part.trim_end_matches('s')),
            false => prompt.contains(part),
        };
        let is_named = |cost: &&FileCost| {
            let stem =
                cost.file.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            stem.split(['-', '_']).all(is_mentioned)
        };
        self.documents().filter(is_named).collect()
    }
}
