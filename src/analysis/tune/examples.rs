//! Requests that a skill's own text names. They stand in for the tests that most skills lack.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;

use super::language::han_count;
use crate::rank::description_phrases;

/// What stands around the request in "Use when the user wants to …" and "当用户想……时使用".
const FRAME: &str = concat!(
    r"(?i-u:^(?:(?:and|or|also|including|such as|e\.g\.) )*",
    r"(?:(?:(?:this skill|it) (?:should|must) be |always |also |must )?(?:use|trigger|activate|invoke|load)[a-z]*",
    r"(?: (?:this|the|it|skill|proactively|also|only))* (?:when(?:ever)?|if|for|to|on) |when(?:ever)? |if )?",
    r"(?:(?:the |a )?(?:users?|you|they|someone|claude) )?(?:(?:is|are|explicitly) )?",
    r"(?:(?:wants?|asks?|asked|needs?|mentions?|says?|requests?) (?:(?:to|for|about) )?)?)",
    r"(?:^(?:也?[适適]?用[于於]|[当當]|或者?|以及)?(?:用[户戶])?(?:需要|想要?|要求|提到|[说說]|[请請]求)?)?",
);
const CLOSING: &str = r"[时時](?:[，,]? ?(?:[应應请請]?使用|[触觸][发發]|[调調]用|激活).*)?$";
const OCCASION_HEADING: &str = r"(?i-u:^when to (?:use|apply|activate|trigger|invoke)|^use (?:this skill )?when|^triggers?\b)|何[时時]使用|[适適使]用[场場]景|[触觸][发發](?:条件|場景|场景)";
/// A clause about the skill itself, or the tail of one, is nothing that a user would type.
const NO_REQUEST: &str = r"(?i-u:^(?:an?|the|but|not|it|this|which|even|especially|with|without|so|then|from|in|via)\b|\b(?:this skill|trigger|invocation|invoked?)\b)|[本此该]技能|[触觸][发發]";
const OCCASION: &str = r"(?i-u:\b(?:when|whenever|triggers?|triggered|use (?:this skill |it )?(?:for|to|if))\b)|[时時]使用|[触觸][发發]|[适適]用|[当當]用[户戶]";
const LIMIT: &str = r"(?i-u:\b(?:not|never|only|must|cannot|instead|requires?)\b|n't\b)|不[会會能支]|[仅僅]|只[在能]|必[须須]";
const CHINESE_OCCASION: &str = r"[当當]([^。；]+?)[时時][，,]? ?(?:[应應请請]?使用|[触觸][发發]|[调調]用|激活)|(?:^|[，；])[适適]?用[于於][：:]?([^。；，]+)";
const MEANS: [&str; 7] = [" using ", " via ", " while ", " by ", " through ", " that ", " which "];
const LONGEST: usize = 160;

struct Patterns {
    frame: Regex,
    closing: Regex,
    heading: Regex,
    no_request: Regex,
    occasion: Regex,
    limit: Regex,
    chinese_occasion: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let [frame, closing, heading, no_request, occasion, limit, chinese_occasion] =
        [FRAME, CLOSING, OCCASION_HEADING, NO_REQUEST, OCCASION, LIMIT, CHINESE_OCCASION]
            .map(|it| Regex::new(it).expect("it is a tested constant"));
    Patterns { frame, closing, heading, no_request, occasion, limit, chinese_occasion }
});

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub prompt: String,
    /// The author gave it as a user's own words.
    pub is_quoted: bool,
}

/// The quotations and the clauses of `text`, but for what it rules out.
pub fn in_text(text: &str) -> Vec<Example> {
    let phrases = description_phrases(text).into_iter().filter(|phrase| !phrase.negated);
    let examples = phrases.filter_map(|phrase| {
        let (before, words) = (&text[..phrase.range.start], &text[phrase.range]);
        let prompt = if phrase.quoted { bare(words) } else { request_in(words) };
        let is_aside = before.rfind(['(', '（']) > before.rfind([')', '）']);
        let is_kept = match phrase.quoted {
            true => is_request(&prompt, 2),
            false => is_request(&prompt, 3) && !is_aside && !PATTERNS.no_request.is_match(&prompt),
        };
        is_kept.then_some(Example { prompt, is_quoted: phrase.quoted })
    });
    examples.collect()
}

pub fn rules_out(text: &str) -> bool {
    description_phrases(text).iter().any(|phrase| phrase.negated)
}

pub fn says_when(text: &str) -> bool {
    PATTERNS.occasion.is_match(text)
}

pub fn sets_limit(text: &str) -> bool {
    rules_out(text) || PATTERNS.limit.is_match(text)
}

/// The first clause, which mostly says what the skill does.
pub fn opening(text: &str) -> Option<String> {
    let sentences = crate::rank::sentences(text).into_iter().map(|range| &text[range]);
    let clauses =
        sentences.flat_map(|it| it.split([';', ':', '(', '—', '\n', '；', '：', '（', '，']));
    let mut first = clauses.map(request_in).find(|clause| is_request(clause, 3))?;
    // How it does that is nothing that a user asks for.
    let means = MEANS.iter().filter_map(|word| first.find(word));
    first.truncate(means.filter(|&at| is_request(&first[..at], 3)).min().unwrap_or(first.len()));
    let first = bare(&first);
    (!rules_out(&first)).then_some(first)
}

/// What stands between "当用户需要" and "时使用", or after "适用于".
pub fn occasion_in_chinese(sentence: &str) -> Option<String> {
    let found = PATTERNS.chinese_occasion.captures(sentence)?;
    Some(request_in(found.get(1).or(found.get(2))?.as_str())).filter(|it| is_request(it, 3))
}

/// The items that a body lists under a heading such as "When to use".
pub fn in_body(body: &str) -> Vec<String> {
    let (mut occasions, mut text, mut is_in_section) = (Vec::new(), String::new(), false);
    for event in Parser::new(body) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Item) => text.clear(),
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::SoftBreak => text.push(' '),
            Event::End(TagEnd::Heading(_)) => {
                is_in_section = PATTERNS.heading.is_match(text.trim())
            }
            // "Do not use for:" may open a second list in the section.
            Event::End(TagEnd::Paragraph) if is_negative(&text) => is_in_section = false,
            Event::End(TagEnd::Item) if is_in_section => {
                let item = std::mem::take(&mut text);
                let request = request_in(&item);
                if is_request(&request, 3) && !is_negative(&item) {
                    occasions.push(request);
                }
            }
            _ => {}
        }
    }
    occasions
}

fn is_negative(text: &str) -> bool {
    rules_out(text) || text.contains(['❌', '✗'])
}

/// At most `count` of `items`, from all over the list.
pub fn spread<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(count.max(1)).max(1);
    items.into_iter().step_by(step)
}

fn bare(words: &str) -> String {
    let is_mark =
        |c: char| c.is_whitespace() || ",.;:()—-*\"'“”‘’「」『』«»，。；：、（）".contains(c);
    words.trim_matches(is_mark).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn request_in(words: &str) -> String {
    let Patterns { frame, closing, .. } = &*PATTERNS;
    let words = bare(words) + " ";
    let request = bare(&frame.replace(&words, ""));
    let request = closing.replace(&request, "");
    // A quotation whose one mark was trimmed would swallow what follows it in a draft.
    bare(&request.replace(['"', '“', '”'], ""))
}

/// Two Chinese characters count as a word.
fn is_request(text: &str, least_words: usize) -> bool {
    let words = text.split_whitespace().count() + han_count(text) / 2;
    words >= least_words && text.chars().count() <= LONGEST && !text.starts_with(['/', '$'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompts(text: &str) -> Vec<String> {
        in_text(text).into_iter().map(|example| example.prompt).collect()
    }

    #[test]
    fn a_request_is_taken_out_of_its_frame() {
        let text = "Use this skill when the user wants to merge two PDFs, or says \"fill this form\". \
            Do not use for scanned paper letters.";
        assert_eq!(prompts(text), ["merge two PDFs", "fill this form"]);
        assert_eq!(
            prompts("当用户需要发布博客文章时使用。不适用于撰写新的文章。"),
            ["发布博客文章"]
        );
    }

    #[test]
    fn only_the_wanted_occasions_of_a_body_count() {
        let body = "# A\n- not in the section\n## When to Use\n- The user asks to rotate scanned pages\n\n\
            Do not use for:\n\n- writing a new letter\n## Steps\n- open the file first\n";
        assert_eq!(in_body(body), ["rotate scanned pages"]);
    }
}
