//! The shape of what the network takes in.

pub const TERM_FEATURES: usize = 18;
pub const SKILL_FEATURES: usize = 23;
pub const LIST_FEATURES: usize = 15;

pub const TERM_INPUTS: usize = 28;
pub const MATCH_INPUTS: usize = TERM_FEATURES + 2;
pub const PROMPT_INPUTS: usize = 11;
pub const SKILL_INPUTS: usize = SKILL_FEATURES + LIST_FEATURES + PROMPT_INPUTS;

/// The numbers are scaled to be of about the size of 1, which is all that training needs.
pub struct Features {
    /// What each term is like, whatever the skill.
    pub terms: Vec<[f32; TERM_INPUTS]>,
    /// The weight of each term's vote.
    pub votes: Vec<f32>,
    /// For each finalist in turn, one for each term.
    pub matches: Vec<[f32; MATCH_INPUTS]>,
    pub skills: Vec<[f32; SKILL_INPUTS]>,
}
