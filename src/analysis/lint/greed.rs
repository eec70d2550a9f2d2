//! Descriptions that try to win more prompts than they can serve.

use rustc_hash::FxHashMap;

use super::Diagnostic;
use super::diagnostic::clipped;
use super::rule::rules;
use super::subject::Subject;
use crate::base::text::is_among;

const EVERY: [&str; 4] = ["every ", "any ", "all ", "each "];
const REQUESTS: &str = "message request prompt conversation task question reply response turn \
    session interaction query input";
/// Words after "any request" that leave it as wide as it is.
const NO_LIMIT: [&str; 7] = ["and", "or", "before", "at", "regardless", "without", "whatsoever"];
const CLAIMING: [&str; 8] =
    ["use", "load", "trigger", "invoke", "activate", "appl", "run", "start"];
const CHINESE_CLAIMS: &str = "任何请求|所有请求|任何对话|所有对话|每次对话|每条消息|任何消息|所有消息|\
    任何问题都|所有问题都|任何任务都|所有任务都|每次回复|无论用户说什么|无论用户问什么";
const NEGATIONS: [&str; 5] = ["not ", "n't ", "never ", "不要", "不适用"];
/// A term that comes this often, and makes up a fifth of the description, is padding.
const REPEATS: usize = 5;

rules! {
    CATCH_ALL: Warning "catch-all-description",
    "The description claims every request",
    "\"Use for every message\" and \"任何请求都使用\" take the other skills' prompts, and the body is \
     paid for each time. What must always hold belongs in CLAUDE.md. A claim with a limit, such \
     as \"any request about PDFs\", is left alone.";

    STUFFED: Warning "stuffed-description",
    "The description repeats its keywords",
    "Claude reads a description, and does not count its words. A repeat takes budget from other \
     skills and tells it nothing. A word that recurs in different phrases is left alone.";
}

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    if subject.read.is_hidden_from_model() || !subject.claude.is_described {
        return Vec::new();
    }
    let text = subject.claude.description.to_lowercase();
    let claim = claim(&text).filter(|_| subject.read.get("paths").is_none()).map(|claim| {
        let message =
            format!("the description claims \"{claim}\", so it takes other skills' prompts");
        let remedy = "name the requests that it is for, or move what always holds to CLAUDE.md";
        subject.at_part(&CATCH_ALL, ("description", claim), message, remedy)
    });
    let stuffed = repeated(&text).map(|(term, count)| {
        let message = format!("the description repeats \"{}\" {count} times", clipped(term));
        subject.at_field(&STUFFED, "description", message, "say it once, in a sentence")
    });
    claim.into_iter().chain(stuffed).collect()
}

/// The words with which `text` claims every request, without a limit.
fn claim(text: &str) -> Option<&str> {
    let mut sentences = text.split(['.', ';', '。', '；', '!']);
    sentences.find_map(|sentence| {
        let claim = english_claim(sentence).or_else(|| chinese_claim(sentence));
        claim.filter(|_| !NEGATIONS.iter().any(|word| sentence.contains(word)))
    })
}

fn english_claim(sentence: &str) -> Option<&str> {
    let said = EVERY.iter().filter(|word| sentence.contains(*word));
    said.flat_map(|word| sentence.match_indices(word)).find_map(|(at, word)| {
        let (before, rest) = (&sentence[..at], &sentence[at + word.len()..]);
        let rest = rest.trim_start_matches("single ").trim_start_matches("user ");
        let after = rest.trim_start_matches(char::is_alphabetic);
        let noun = rest[..rest.len() - after.len()].trim_end_matches('s');
        let next = after.trim_start().split(' ').next()?;
        let lead: Vec<_> = before.split_whitespace().collect();
        // Further on in a sentence, it is about what the skill does once it is loaded.
        let is_claimed = before.ends_with(' ')
            && lead.len() <= 8
            && !lead.iter().any(|word| word.ends_with(',') || matches!(*word, "to" | "or"))
            && CLAIMING.iter().any(|verb| lead.iter().any(|word| word.starts_with(verb)));
        let is_claimed = is_claimed || before.trim_start().starts_with("applies to ");
        let is_unlimited =
            next.is_empty() || next.starts_with([',', '—']) || NO_LIMIT.contains(&next);
        (is_claimed && is_unlimited && is_among(REQUESTS, noun))
            .then(|| &sentence[at..sentence.len() - after.len()])
    })
}

fn chinese_claim(sentence: &str) -> Option<&str> {
    if sentence.is_ascii() {
        return None;
    }
    CHINESE_CLAIMS.split('|').find_map(|claim| {
        let at = sentence.find(claim)?;
        // A limit stands before its noun, and ends in 的.
        (!sentence[..at].ends_with('的')).then(|| &sentence[at..at + claim.len()])
    })
}

/// The most repeated term of a description that is padded with it, and its count.
fn repeated(text: &str) -> Option<(&str, usize)> {
    let terms: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|it| it.len() > 2).collect();
    let mut counts = FxHashMap::<_, usize>::default();
    terms.iter().for_each(|term| *counts.entry(*term).or_default() += 1);
    let (term, count) = counts.iter().max_by_key(|(term, count)| (**count, **term))?;
    let is_run = terms.windows(3).any(|three| three.iter().all(|it| it == term));
    let is_padded =
        *count >= REPEATS && count * 5 >= terms.len() && counts.len() * 2 <= terms.len();
    (is_run || is_padded).then_some((*term, *count)).or_else(|| unspaced_run(text))
}

/// Chinese has no spaces: a word of two to four characters, three times or more in a row.
fn unspaced_run(text: &str) -> Option<(&str, usize)> {
    let starts = text.char_indices().filter(|(_, c)| c.is_alphabetic() && c.len_utf8() == 3);
    starts.flat_map(|(at, _)| [6, 9, 12].map(|bytes| (at, bytes))).find_map(|(at, bytes)| {
        let is_repeated = |word: &&str| text[at + bytes..].starts_with(*word);
        let word = text.get(at..at + bytes).filter(is_repeated);
        let word = word.filter(|it| it.chars().min() != it.chars().max())?;
        let rest = text[at..].trim_start_matches(word);
        let count = (text.len() - at - rest.len()) / bytes;
        (count >= 3).then_some((word, count))
    })
}
