//! The fields that make a skill's line, as sentences that can be left out and added to.

use std::ops::Range;

use crate::agent::claude::Frontmatter;
use crate::agent::{Entry, edit};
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
}

/// A change to the wording.
#[derive(Clone, Debug, Default)]
pub struct Revision {
    /// Positions of sentences.
    pub removed: Vec<usize>,
    pub added: Vec<String>,
}

impl Revision {
    pub fn without(&self, sentence: usize) -> Self {
        Self { removed: [&self.removed[..], &[sentence]].concat(), ..self.clone() }
    }

    pub fn with(&self, sentence: String) -> Self {
        Self { added: [&self.added[..], &[sentence]].concat(), ..self.clone() }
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
                all.push(Sentence { field, text: text[range.clone()].to_owned(), range });
            }
        }
        Self { file, fields, sentences: all }
    }

    /// The skill's file after `revision`, unless its frontmatter can't be edited.
    pub fn file_after(&self, revision: &Revision) -> Option<String> {
        let mut file = self.file.clone();
        for (field, before) in &self.fields {
            let mut text = before.clone();
            for (position, sentence) in self.sentences.iter().enumerate().rev() {
                if sentence.field == *field && revision.removed.contains(&position) {
                    let end = text.len() - text[sentence.range.end..].trim_start().len();
                    text.replace_range(sentence.range.start..end, "");
                }
            }
            if *field == DESCRIPTION {
                text = revision.added.iter().fold(text, |text, added| followed_by(&text, added));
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

pub fn han_count(text: &str) -> usize {
    text.chars().filter(|c| ('\u{3400}'..='\u{9fff}').contains(c)).count()
}

pub fn latin_words(text: &str) -> usize {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 1).count()
}

pub fn is_chinese(text: &str) -> bool {
    han_count(text) > latin_words(text)
        && !text.contains(|c| ('\u{3040}'..='\u{30ff}').contains(&c))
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
