//! What a skill costs in tokens: on every request, once triggered, and on demand.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use rayon::prelude::*;

use crate::agent::claude::Library;
use crate::skill::files::{Contents, File, Inventory, Kind};

/// The sizes that the Agent Skills specification advises.
pub const ADVISED_TIER1: usize = 100;
pub const ADVISED_TIER2: usize = 5_000;

/// The skill's line in the listing as sent; 0 if it has none.
pub fn tier1(library: &Library, entry: usize) -> usize {
    library.line(entry).map_or(0, |line| library.model.vocabulary.count(&line))
}

/// What tier 1 would be with the description listed.
pub fn full_tier1(library: &Library, entry: usize) -> usize {
    library.model.vocabulary.count(&library.full_line(entry))
}

/// The message sent on invocation, without arguments.
pub fn tier2(library: &Library, entry: usize) -> usize {
    let skill = &library.entries[entry].skill;
    if skill.text.is_empty() && !library.entries[entry].status.is_loaded() {
        return 0;
    }
    library.model.vocabulary.count(&library.message(entry, ""))
}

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

impl Tier3 {
    /// Reads the skill's files.
    pub fn of(library: &Library, entry: usize) -> Self {
        let entry = &library.entries[entry];
        if !entry.owns_folder() {
            return Self::default();
        }
        let Inventory { mut files, mut gaps } = Inventory::of(entry.skill.folder());
        files.retain(|file| file.path != entry.skill.path);
        let count = |mut file: File| match file.read_checked() {
            Ok((_, Some(fault))) => {
                let gap = format!("{} is not counted: it {fault}; save it as UTF-8", file.relative);
                (FileCost { file, tokens: None }, Some(gap))
            }
            Ok((Contents::Text(text), None)) => {
                (FileCost { tokens: Some(library.model.vocabulary.count(&text)), file }, None)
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

    /// The documents whose file name the prompt speaks of: a guess at what Claude reads next.
    pub fn likely_reads(&self, prompt: &str) -> Vec<&FileCost> {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    pub tokens: usize,
}

/// The body from each heading to the next, heaviest first.
pub fn sections(library: &Library, entry: usize) -> Vec<Section> {
    let body = library.entries[entry].skill.body();
    let mut starts = vec![(0, "(before the first heading)".to_owned())];
    let mut in_heading = false;
    for (event, range) in Parser::new(body).into_offset_iter() {
        match (event, starts.last_mut()) {
            (Event::Start(Tag::Heading { .. }), _) => {
                in_heading = true;
                starts.push((range.start, String::new()));
            }
            (Event::End(TagEnd::Heading(_)), _) => in_heading = false,
            (Event::Text(text) | Event::Code(text), Some((_, title))) if in_heading => {
                title.push_str(&text)
            }
            _ => {}
        }
    }
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([body.len()]);
    let sections = starts.iter().zip(ends).map(|((start, title), end)| Section {
        title: title.clone(),
        tokens: library.model.vocabulary.count(&body[*start..end]),
    });
    let mut sections: Vec<_> = sections.filter(|section| section.tokens > 0).collect();
    sections.sort_by_key(|section| std::cmp::Reverse(section.tokens));
    sections
}

/// What the listing costs on every request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListingCost {
    /// The user's lines, counted as one text.
    pub own: usize,
    /// The bundled skills' lines: an estimate from their widths.
    pub bundled: usize,
}

impl ListingCost {
    pub fn of(library: &Library) -> Self {
        let own = library.model.vocabulary.count(&library.lines().collect::<Vec<_>>().join("\n"));
        Self { own, bundled: library.listing.bundled / library.model.characters_per_token() }
    }

    pub fn total(self) -> usize {
        self.own + self.bundled
    }
}

/// The listing and the prompt, before and after a skill loads. The system prompt is not in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    pub before: usize,
    pub after: usize,
}

impl Context {
    /// `arguments` are those of a typed `/name`. A forked skill loads elsewhere, and adds nothing.
    pub fn of(
        library: &Library,
        listing: ListingCost,
        prompt: &str,
        loaded: Option<(usize, &str)>,
    ) -> Self {
        let count = |text: &str| library.model.vocabulary.count(text);
        let before = listing.total() + count(prompt);
        let loaded =
            loaded.filter(|(entry, _)| !library.entries[*entry].skill.frontmatter.is_forked());
        Self {
            before,
            after: before
                + loaded.map_or(0, |(entry, arguments)| count(&library.message(entry, arguments))),
        }
    }
}

/// `tokens` as a percentage of the model's context window.
pub fn window_share(library: &Library, tokens: usize) -> f64 {
    100.0 * tokens as f64 / library.model.window as f64
}
