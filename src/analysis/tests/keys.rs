//! The keys and words that authors use in their test files. Each is spelled here as [`plain`] leaves it.

use serde_json::{Map, Value};

use crate::base::text::is_among;

pub const PROMPT: &str = "query prompt userprompt userquery usermessage userinput userrequest \
    utterance input message request question phrase text task user";
/// Objects that hold a case's prompt or verdict, one level down.
pub const WRAPPERS: &str = "execution vars input inputs expected expect metadata";
/// Whose case or file it is.
pub const OWNER: &str = "skill skillname targetskill skillid skillundertest";
/// Which skill should win.
pub const WINNER: &str = "expectedskill expectedskills expectskill expectskills expectedskillname \
    expectedroute expectedwinner shouldrouteto routeto routesto correctskill acceptableskills";
pub const LOSER: &str = "forbiddenskill forbiddenskills notskill notskills unexpectedskill \
    unexpectedskills excludedskills notexpectedskill notexpectedskills";
/// Keys that may hold a verdict, or something else altogether.
pub const LABEL: &str = "expected expect expectation expectedresult expectedbehavior \
    expectedoutcome label verdict type kind category polarity";
/// What only a test of a skill's work has.
pub const OUTCOME: &str = "expectedoutput assertions expectations rubric graders criteria files";
pub const NOBODY: &str = "none null noskill nothing nil na";

const VERBS: &str = "trigger triggers triggered activate activates activated activation fire fires \
    invoke invoked invocation load match use select route apply";
const MODALS: [&str; 5] = ["should", "must", "expected", "expects", "expect"];
const NEGATIONS: [&str; 6] = ["not", "non", "nt", "no", "dont", "anti"];
const NOUNS: [&str; 8] =
    ["queries", "prompts", "cases", "examples", "tests", "phrases", "skills", "skill"];

/// In lower case, without `_`, `-` or spaces.
pub fn plain(word: &str) -> String {
    word.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether the value under `key` is the name of a skill, or a list of them.
pub fn names_skill(key: &str) -> bool {
    [OWNER, WINNER, LOSER, "skills"].iter().any(|keys| is_among(keys, &plain(key)))
}

/// An object's members, by their [`plain`] keys.
pub struct Members<'v>(pub Vec<(String, &'v Value)>);

impl<'v> Members<'v> {
    pub fn of(object: &'v Map<String, Value>) -> Self {
        Self(object.iter().map(|(key, value)| (plain(key), value)).collect())
    }

    /// The values under `keys`, in the order of `keys`.
    pub fn all(&self, keys: &'static str) -> impl Iterator<Item = &'v Value> {
        let own = |key: &str| self.0.iter().find(|(own, _)| own == key).map(|(_, value)| *value);
        keys.split(' ').filter_map(own)
    }

    pub fn first(&self, keys: &'static str) -> Option<&'v Value> {
        self.all(keys).next()
    }
}

/// What a key such as `should_not_trigger`, or a word such as `positive`, says.
#[derive(Clone, Copy)]
pub struct Polarity {
    pub should_trigger: bool,
    /// Whether it can be about nothing but a skill's firing.
    pub is_firm: bool,
}

pub fn polarity(word: &str) -> Option<Polarity> {
    let word = NOUNS.iter().find_map(|noun| word.strip_suffix(noun)).unwrap_or(word);
    let loose = |should_trigger| Some(Polarity { should_trigger, is_firm: false });
    if is_among("positive positives positivetriggers should", word) {
        return loose(true);
    }
    if is_among("negative negatives negativetriggers shouldnot nearmiss nearmisses", word) {
        return loose(false);
    }
    let after_modal = MODALS.iter().find_map(|modal| word.strip_prefix(modal));
    let rest = after_modal.unwrap_or(word);
    let mut negated = NEGATIONS.iter().filter_map(|negation| rest.strip_prefix(negation));
    let after_negation = negated.find(|verb| is_among(VERBS, verb));
    let verb = after_negation.unwrap_or(rest);
    let is_firm = after_modal.is_some() && !is_among("load match use select route apply", verb);
    is_among(VERBS, verb).then_some(Polarity { should_trigger: after_negation.is_none(), is_firm })
}

pub fn boolean(value: &Value) -> Option<bool> {
    match &*plain(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)) {
        _ if value.is_array() || value.is_object() => None,
        "true" | "yes" | "1" | "是" => Some(true),
        "false" | "no" | "0" | "否" => Some(false),
        _ => None,
    }
}

/// Whether a text that may not even parse was meant to hold trigger tests.
pub fn is_mentioned_in(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic() && !"_-".contains(c));
    words.any(|word| {
        let is_key = || {
            let word = plain(word);
            is_among(WINNER, &word)
                || word == "toolused"
                || polarity(&word).is_some_and(|it| it.is_firm)
        };
        (8..32).contains(&word.len()) && word.contains(['_', '-', 'T', 'A', 'S']) && is_key()
    })
}
