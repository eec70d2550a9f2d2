//! The fields that make a skill's line, as sentences and items that can be left out and added to.

use std::ops::Range;

use super::examples;
use super::language::is_chinese;
use super::lists::{List, lists};
use crate::agent::claude::Frontmatter;
use crate::agent::{Entry, edit};
use crate::base::text::spliced_all;
use crate::skill::written::Typed;

pub const DESCRIPTION: &str = "description";
const WHEN_TO_USE: &str = "when_to_use";
/// Of a longer description, neighbouring sentences are tried together.
const MOST_PARTS: usize = 10;

pub struct Wording {
    file: String,
    fields: Vec<(&'static str, String)>,
    pub sentences: Vec<Sentence>,
}

pub struct Sentence {
    pub field: &'static str,
    pub text: String,
    range: Range<usize>,
    lists: Vec<List>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// The sentence at this position.
    Remove(usize),
    Cut {
        sentence: usize,
        list: usize,
        item: usize,
    },
    Add(String),
}

/// A change to the wording.
#[derive(Clone, Debug, Default)]
pub struct Revision(Vec<Step>);

impl Revision {
    pub fn with(mut self, step: Step) -> Self {
        self.0.push(step);
        self
    }

    pub fn added(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|step| if let Step::Add(text) = step { Some(&**text) } else { None })
    }
}

impl Wording {
    pub fn of(entry: &Entry) -> Self {
        let (file, reading) = (entry.skill().text.clone(), &entry.reading);
        let description = reading.declared_description.clone().unwrap_or_default();
        // Only some agents send it.
        let occasion = Frontmatter::read(&file).text(WHEN_TO_USE);
        let occasion = occasion.filter(|_| reading.description.trim() != description.trim());
        let mut fields = vec![(DESCRIPTION, description)];
        fields.extend(occasion.map(|text| (WHEN_TO_USE, text)));
        let count: usize = fields.iter().map(|(_, text)| sentences(text).len()).sum();
        let mut all = Vec::new();
        for (field, text) in &fields {
            for group in sentences(text).chunks(count.div_ceil(MOST_PARTS).max(1)) {
                let range = group[0].start..group[group.len() - 1].end;
                let text = text[range.clone()].to_owned();
                all.push(Sentence { field, lists: lists(&text), text, range });
            }
        }
        Self { file, fields, sentences: all }
    }

    /// A cut for each item that a list can do without. What a sentence rules out stays.
    pub fn optional_items(&self) -> Vec<Step> {
        let mut cuts = Vec::new();
        let sentences = self.sentences.iter().enumerate();
        for (sentence, own) in sentences.filter(|(_, it)| !examples::rules_out(&it.text)) {
            for (list, items) in own.lists.iter().map(|it| it.optional(&own.text)).enumerate() {
                cuts.extend(items.into_iter().map(|item| Step::Cut { sentence, list, item }));
            }
        }
        cuts
    }

    pub fn text_of<'s>(&'s self, step: &'s Step) -> &'s str {
        match step {
            Step::Remove(sentence) => &self.sentences[*sentence].text,
            Step::Cut { sentence, list, item } => {
                let Sentence { text, lists, .. } = &self.sentences[*sentence];
                &text[lists[*list].items[*item].clone()]
            }
            Step::Add(text) => text,
        }
    }

    /// The texts that `revision` takes out.
    pub fn removed<'s>(&'s self, Revision(steps): &'s Revision) -> impl Iterator<Item = &'s str> {
        let removes = |step: &&Step| match step {
            Step::Remove(_) => true,
            Step::Cut { sentence, .. } => !steps.contains(&Step::Remove(*sentence)),
            Step::Add(_) => false,
        };
        steps.iter().filter(removes).map(|step| self.text_of(step))
    }

    /// `None` if a list would lose most of its items.
    fn sentence_after(&self, sentence: usize, Revision(steps): &Revision) -> Option<String> {
        let (Sentence { text, lists, .. }, mut edits) = (&self.sentences[sentence], Vec::new());
        for (list, own) in lists.iter().enumerate() {
            let is_kept = |&item: &usize| !steps.contains(&Step::Cut { sentence, list, item });
            let kept: Vec<_> = (0..own.items.len()).filter(is_kept).collect();
            if 2 * kept.len() < own.items.len() {
                return None;
            }
            edits.extend((kept.len() < own.items.len()).then(|| own.keeping(text, &kept)));
        }
        Some(spliced_all(text, edits))
    }

    /// The skill's file after `revision`, unless that guts a list or its frontmatter can't be edited.
    pub fn file_after(&self, revision: &Revision) -> Option<String> {
        let mut file = self.file.clone();
        for (field, before) in &self.fields {
            let mut text = before.clone();
            for (position, sentence) in self.sentences.iter().enumerate().rev() {
                if sentence.field == *field && revision.0.contains(&Step::Remove(position)) {
                    let end = text.len() - text[sentence.range.end..].trim_start().len();
                    text.replace_range(sentence.range.start..end, "");
                } else if sentence.field == *field {
                    text.replace_range(
                        sentence.range.clone(),
                        &self.sentence_after(position, revision)?,
                    );
                }
            }
            if *field == DESCRIPTION {
                text = revision.added().fold(text, |text, added| followed_by(&text, added));
            }
            file = match text.trim() {
                _ if text == *before => file,
                "" => edit::remove(&file, field).ok()?,
                text => edit::set(&file, field, &Typed::Text(text.into())).ok()?,
            };
        }
        Some(file)
    }

    /// The skill's file, with `description` in place of all the wording.
    pub fn file_with(&self, description: &str) -> Option<String> {
        let file = edit::set(&self.file, DESCRIPTION, &Typed::Text(description.into())).ok()?;
        self.fields[1..].iter().try_fold(file, |file, (field, _)| edit::remove(&file, field).ok())
    }
}

/// A piece in lower case goes on from the one before it, as in "fixup! commits" or "etc. and".
fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut whole: Vec<Range<usize>> = Vec::new();
    for piece in crate::rank::sentences(text) {
        let goes_on = text[piece.start..].starts_with(char::is_lowercase);
        match whole.last_mut() {
            Some(last) if goes_on && !text[last.clone()].ends_with(['。', '！', '？']) => {
                last.end = piece.end
            }
            _ => whole.push(piece),
        }
    }
    whole
}

fn followed_by(text: &str, sentence: &str) -> String {
    let text = text.trim_end();
    let joint = match text.trim_end_matches(['"', '”', '」']).chars().next_back() {
        None | Some('。' | '！' | '？') => "",
        Some('.' | '!' | '?') => " ",
        _ if is_chinese(text) => "。",
        _ => ". ",
    };
    [text, joint, sentence].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_within_a_sentence_does_not_end_it() {
        assert_eq!(sentences("Not for fixup! commits. Go."), [0..23, 24..27]);
    }

    #[test]
    fn an_added_sentence_starts_a_sentence() {
        assert_eq!(followed_by("Merges PDFs\n", "Not for scans."), "Merges PDFs. Not for scans.");
        assert_eq!(followed_by("Say \"go.\"", "Next."), "Say \"go.\" Next.");
        assert_eq!(followed_by("合并文档", "不适用于扫描件。"), "合并文档。不适用于扫描件。");
    }
}
