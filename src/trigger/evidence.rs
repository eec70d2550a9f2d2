//! Lays out what the network reads: the prompt, each finalist, and how it compares with its rivals.

use super::meeting::{SKILL_SIGNALS, TERM_SIGNALS};
use super::model::Model;
use super::query::Term;
use super::shortlist::{Finalist, Shortlist};
use super::vector::{Blend, Meaning};
use super::words::Script;
use super::{Index, Query};

pub const TERM_INPUTS: usize = 20;
pub const CONTACT_INPUTS: usize = TERM_SIGNALS + 2;
const PROMPT_INPUTS: usize = 10;
pub const SKILL_INPUTS: usize = SKILL_SIGNALS + 8 + PROMPT_INPUTS;

/// The numbers are scaled to be of about the size of 1, which is all that training needs.
pub struct Evidence {
    /// What each term is like, whatever the skill.
    pub terms: Vec<[f32; TERM_INPUTS]>,
    /// The weight of each term's vote.
    pub votes: Vec<f32>,
    /// For each finalist in turn, one for each term.
    pub contacts: Vec<[f32; CONTACT_INPUTS]>,
    pub skills: Vec<[f32; SKILL_INPUTS]>,
}

/// One measure over all the finalists.
struct Field {
    best: f32,
    second: f32,
    mean: f32,
}

impl Field {
    fn of(finalists: &[Finalist], measure: impl Fn(&Finalist) -> f32) -> Self {
        let mut field = Self { best: 0.0, second: 0.0, mean: 0.0 };
        for value in finalists.iter().map(measure) {
            field.second = field.second.max(value.min(field.best));
            field.best = field.best.max(value);
            // Two unseen rivals keep a lone skill from being the whole field.
            field.mean += value / (finalists.len() + 2) as f32;
        }
        field
    }

    /// How far a finalist with this value is ahead of its best rival.
    fn lead(&self, value: f32) -> f32 {
        value - if value >= self.best { self.second } else { self.best }
    }
}

impl Evidence {
    pub fn new(index: &Index, query: &Query, shortlist: &Shortlist) -> Self {
        let finalists = &shortlist.finalists;
        let fields = |term: usize| {
            let strengths =
                Field::of(finalists, |finalist| finalist.meeting.contacts[term].strength());
            (strengths, Field::of(finalists, |finalist| finalist.meeting.contacts[term].cosine))
        };
        let fields: Vec<_> = (0..query.terms.len()).map(fields).collect();
        let terms = query.terms.iter().enumerate();
        let terms = terms.map(|(at, term)| {
            term_inputs(
                term,
                &query.meanings[at],
                query,
                shortlist.rarity[at],
                &fields[at].0,
                index.model,
            )
        });
        let contacts =
            finalists.iter().flat_map(|finalist| finalist.meeting.contacts.iter().zip(&fields));
        let contacts = contacts.map(|(contact, (strengths, cosines))| {
            joined(&[
                &contact.signals(),
                &[strengths.lead(contact.strength()), 4.0 * (contact.cosine - cosines.mean)],
            ])
        });
        let mass = query.terms.iter().map(|term| term.importance().powi(2)).sum::<f32>();
        Self {
            terms: terms.collect(),
            votes: query.terms.iter().map(|term| term.importance() / (mass + 0.5).sqrt()).collect(),
            contacts: contacts.collect(),
            skills: skill_inputs(index, query, finalists, mass),
        }
    }
}

fn term_inputs(
    term: &Term,
    meaning: &Meaning,
    query: &Query,
    rarity: f32,
    field: &Field,
    model: &Model,
) -> [f32; TERM_INPUTS] {
    [
        2.0 * term.traits.weight - 1.0,
        2.0 * term.traits.rare_in_skills - 1.0,
        2.0 * term.traits.rare_in_prompts - 1.0,
        2.0 * term.traits.rare_in_general - 1.0,
        3.0 * (term.traits.promotion - 1.0),
        2.0 * rarity - 1.0,
        field.best,
        2.0 * field.mean,
        4.0 * meaning.cosine(&model.small_talk),
        2.0 * meaning.cosine(&query.meaning),
        3.0 / (3.0 + term.position as f32),
        term.position as f32 / query.words as f32,
        f32::from(term.count > 1),
        f32::from(!term.known),
        f32::from(term.script != Script::Spaced),
        f32::from(term.grams.len() == 1),
        f32::from(term.quoted),
        f32::from(term.negated),
        f32::from(term.capitalised || term.extension),
        f32::from(term.unfinished),
    ]
}

fn skill_inputs(
    index: &Index,
    query: &Query,
    finalists: &[Finalist],
    mass: f32,
) -> Vec<[f32; SKILL_INPUTS]> {
    let meaning = |finalist: &Finalist| &index.documents[finalist.position].meaning;
    let mut centre = Blend::default();
    finalists.iter().for_each(|finalist| centre.add(meaning(finalist), 1.0));
    let centre = centre.meaning();
    let cosines = Field::of(finalists, |finalist| finalist.cosine);
    let lexicals = Field::of(finalists, |finalist| finalist.lexical);
    let prompt: [f32; PROMPT_INPUTS] = [
        4.0 * query.meaning.cosine(&index.model.small_talk),
        4.0 * query.meaning.cosine(&index.model.near_miss),
        (mass + 0.1).ln() / 2.0,
        (query.words.min(200) as f32).ln() / 2.0 - 1.0,
        f32::from(query.question),
        f32::from(query.sentences > 1),
        query.unspaced(),
        2.0 * query.share(|term| !term.known),
        (index.len().min(2000) as f32).ln() / 3.0 - 1.0,
        4.0 * cosines.mean,
    ];
    let inputs = |finalist: &Finalist| {
        let standing = [
            4.0 * finalist.cosine,
            4.0 * cosines.lead(finalist.cosine),
            2.0 * finalist.lexical,
            2.0 * lexicals.lead(finalist.lexical),
            2.0 * (finalist.lexical - lexicals.mean),
            2.0 * finalist.partial_name,
            2.0 * meaning(finalist).cosine(&centre) - 1.0,
            4.0 * meaning(finalist).cosine(&index.model.small_talk),
        ];
        joined(&[&finalist.meeting.signals, &standing, &prompt])
    };
    finalists.iter().map(inputs).collect()
}

fn joined<const N: usize>(parts: &[&[f32]]) -> [f32; N] {
    let mut whole = [0.0; N];
    let mut start = 0;
    for part in parts {
        whole[start..start + part.len()].copy_from_slice(part);
        start += part.len();
    }
    whole
}
