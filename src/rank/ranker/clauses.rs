//! Finds the structure of a description or a prompt: sentences, quotations, and what it rules out.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// Opens a clause that rules something out, to the end of its sentence.
const EXCLUSION: &str = concat!(
    r"(?i-u:\b(?:(?:do ?not|don't|does ?not|doesn't|should not|must not|never|not) (?:be |auto-?)?",
    r"(?:use|trigger|invoke|activate|load|apply|fire|cover|handle|intended|meant|suit)",
    r"|not (?:for|when|this skill|an?)\b|(?:skip|avoid)(?: this skill| it)?(?::| for| when| if)",
    r"|distinct from|out of scope|excludes|negative triggers|anti-triggers))|(?-u:\bNOT\b)",
    "|不[适適]用|不[适適]合|不要?用[于於来來]|不[要应應]?[触觸][发發]|不[负負][责責]|不[处處]理|不包[括含]|不要[因在把为為]",
    "|不要使用|勿用|不做|НЕ |[Нн]е (?:для|использ)",
);
/// Marks a whole sentence as being about another skill.
const REDIRECTION: &str = concat!(
    r"(?i-u:^\W*for [^.]*, (?:see|use|prefer) |\b(?:use|see|prefer) \S+ (?:skill )?instead\b(?:[^ ]|$))",
    "|使わない|使用しない|対象外|[请請改]用 ?[a-z`]",
);
/// In a prompt, opens a phrase that says what is not wanted.
const REFUSAL: &str = r"(?i-u:\b(?:don'?t|do not|not|no need|without|instead of|rather than)\b)|不要|不用|不需要|不是|无需|先不|别";

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a tested constant")
}

static EXCLUSIONS: LazyLock<Regex> = LazyLock::new(|| compiled(EXCLUSION));
static REDIRECTIONS: LazyLock<Regex> = LazyLock::new(|| compiled(REDIRECTION));
static REFUSALS: LazyLock<Regex> = LazyLock::new(|| compiled(REFUSAL));

/// A stretch of text between two marks of punctuation.
pub struct Phrase {
    pub range: Range<usize>,
    pub sentence: usize,
    pub quoted: bool,
    /// It says what the skill is not for, or what the user does not want.
    pub negated: bool,
}

pub fn description_phrases(text: &str) -> Vec<Phrase> {
    let mut marked = Vec::new();
    for sentence in phrases(text).chunk_by(|a, b| a.sentence == b.sentence) {
        let span = sentence[0].range.start..sentence[sentence.len() - 1].range.end;
        let bytes = &text.as_bytes()[span.clone()];
        let unquoted =
            |at: &usize| !sentence.iter().any(|phrase| phrase.quoted && phrase.range.contains(at));
        let exclusion =
            EXCLUSIONS.find_iter(bytes).map(|found| span.start + found.start()).find(unquoted);
        let from = exclusion.or_else(|| REDIRECTIONS.is_match(bytes).then_some(span.start));
        // What is ruled out inside brackets ends with them.
        let bracketed = from.filter(|&from| {
            text[span.start..from].rfind(['(', '（']) > text[span.start..from].rfind([')', '）'])
        });
        let until = bracketed
            .and_then(|from| Some(from + text[from..span.end].find([')', '）'])?))
            .unwrap_or(span.end);
        for phrase in sentence {
            marked.extend(phrase.negated_from(from.filter(|_| phrase.range.start < until)));
        }
    }
    marked
}

/// Where each sentence of `text` stands, without the white space around it.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let trimmed = |sentence: &[Phrase]| {
        let (start, end) = (sentence[0].range.start, sentence[sentence.len() - 1].range.end);
        let words = &text[start..end];
        end - words.trim_start().len()..start + words.trim_end().len()
    };
    let phrases = phrases(text);
    let sentences = phrases.chunk_by(|a, b| a.sentence == b.sentence).map(trimmed);
    sentences.filter(|range| !range.is_empty()).collect()
}

pub fn prompt_phrases(text: &str) -> Vec<Phrase> {
    let refusal = |range: &Range<usize>| {
        REFUSALS.find(&text.as_bytes()[range.clone()]).map(|found| range.start + found.start())
    };
    phrases(text).iter().flat_map(|phrase| phrase.negated_from(refusal(&phrase.range))).collect()
}

impl Phrase {
    fn negated_from(&self, from: Option<usize>) -> impl Iterator<Item = Self> + use<> {
        let Range { start, end } = self.range;
        let from = from.unwrap_or(end).clamp(start, end);
        let parts = [
            Self { range: start..from, ..*self },
            Self { range: from..end, negated: true, ..*self },
        ];
        parts.into_iter().filter(|part| !part.range.is_empty())
    }
}

/// The phrases of `text`, which together cover all of it.
fn phrases(text: &str) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let (mut start, mut sentence, mut closer) = (0, 0, None);
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii_alphanumeric() && *c != ' ') {
        let end = at + c.len_utf8();
        let (before, after) = (&text[..at], &text[end..]);
        let in_word = |c: char| c.is_ascii_alphanumeric();
        let quoted = closer.is_some();
        let ends_sentence = !quoted && ends_sentence(before, c, after);
        if quoted {
            if closer != Some(c) || (c == '\'' && after.starts_with(in_word)) {
                continue;
            }
            closer = None;
        } else {
            let closes_soon = |mark: &char| after.chars().take(160).any(|c| c == *mark);
            closer = closing_mark(c).filter(|_| !before.ends_with(in_word)).filter(closes_soon);
            if closer.is_none() && !ends_sentence && !",;:()，；：、（）—\n".contains(c) {
                continue;
            }
        }
        phrases.push(Phrase { range: start..end, sentence, quoted, negated: false });
        start = end;
        sentence += usize::from(ends_sentence);
    }
    phrases.push(Phrase { range: start..text.len(), sentence, quoted: false, negated: false });
    phrases
}

fn ends_sentence(before: &str, c: char, after: &str) -> bool {
    match c {
        '。' | '！' | '？' => true,
        '.' | '!' | '?' => {
            after.starts_with(char::is_whitespace)
                && !["e.g", "i.e", " vs"].iter().any(|short| before.ends_with(short))
        }
        // A list belongs to the line that introduces it, and wrapped prose goes on in lower case.
        '\n' => {
            !before.ends_with([':', '：', ','])
                && after
                    .starts_with(|c: char| c == '\n' || (c.is_alphabetic() && !c.is_lowercase()))
        }
        _ => false,
    }
}

fn closing_mark(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' => Some(opening),
        '“' => Some('”'),
        '‘' => Some('’'),
        '「' => Some('」'),
        '『' => Some('』'),
        '«' => Some('»'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn negated(text: &str, phrases: fn(&str) -> Vec<Phrase>) -> String {
        phrases(text)
            .into_iter()
            .filter(|phrase| phrase.negated)
            .map(|phrase| &text[phrase.range])
            .collect()
    }

    #[test]
    fn exclusions_run_to_the_end_of_their_sentence() {
        for (text, expected) in [
            (
                "Edits PDFs. Do NOT use for scans, e.g. faxes. Also merges.",
                "Do NOT use for scans, e.g. faxes.",
            ),
            ("审查代码；不适用于写文档、画图。支持中文。", "不适用于写文档、画图。"),
            ("Plans ads. For landing pages, see page-cro.", " For landing pages, see page-cro."),
            ("Plans features (not for bugs) and epics.", "not for bugs)"),
            ("Use when the user says \"it does not load\" or 'not for me'.", ""),
        ] {
            assert_eq!(negated(text, description_phrases), expected);
        }
    }

    #[test]
    fn a_refusal_ends_with_its_phrase() {
        assert_eq!(negated("commit it but don't push, thanks", prompt_phrases), "don't push,");
    }
}
