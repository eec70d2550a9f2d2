//! Why a skill scores as it does: the words of the prompt and the sentences of its description that move the score.

use std::ops::Range;

use serde::Serialize;

use crate::base::text::percent;
use crate::rank::{Explanation, Influence};

const MOST_WORDS: usize = 5;
const MOST_SENTENCES: usize = 3;
/// Any rewording moves a score by a few points, so a smaller change explains nothing.
const LEAST_CHANGE: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Prompt,
    Description,
}

/// A word of the prompt, or a sentence of the description.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Factor {
    #[serde(rename = "in")]
    pub part: Part,
    pub text: String,
    #[serde(skip)]
    pub range: Range<usize>,
    /// Whether it raises the score.
    #[serde(rename = "for")]
    pub is_for: bool,
    /// The skill's score, were it not there.
    pub without: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evidence {
    pub skill: String,
    pub score: f32,
    /// The prompt's words and then the description's sentences, each strongest first.
    pub factors: Vec<Factor>,
}

impl Factor {
    /// `for` or `against`.
    pub fn side(&self) -> &'static str {
        if self.is_for { "for" } else { "against" }
    }

    /// `“form” in the prompt`.
    pub fn quoted(&self) -> String {
        let place = if self.part == Part::Prompt { "prompt" } else { "description" };
        format!("“{}” in the {place}", self.text)
    }

    pub fn consequence(&self) -> String {
        format!("{} without", percent(self.without))
    }
}

impl Evidence {
    pub(super) fn of(skill: &str, prompt: &str, text: &str, explanation: Explanation) -> Self {
        let Explanation { probability: score, words, sentences } = explanation;
        let factors = |part, source: &str, influences: Vec<Influence>, most| -> Vec<_> {
            let visible =
                influences.into_iter().filter(|it| (it.without - score).abs() >= LEAST_CHANGE);
            let factor = |Influence { range, effect, without }| Factor {
                part,
                text: source[range.clone()].to_owned(),
                range,
                is_for: effect > 0.0,
                without,
            };
            visible.take(most).map(factor).collect()
        };
        let mut all = factors(Part::Prompt, prompt, words, MOST_WORDS);
        all.extend(factors(Part::Description, text, sentences, MOST_SENTENCES));
        Self { skill: skill.to_owned(), score, factors: all }
    }

    pub fn of_part(&self, part: Part, is_for: bool) -> impl Iterator<Item = &Factor> {
        self.factors.iter().filter(move |it| it.part == part && it.is_for == is_for)
    }

    /// What the factors are about, in a phrase.
    pub fn title(&self) -> String {
        let (skill, score) = (&self.skill, percent(self.score));
        match self.factors.is_empty() {
            true => format!("no one word or sentence moves the {score} of {skill}"),
            false => format!("why {skill} has {score}"),
        }
    }
}
