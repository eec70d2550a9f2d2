//! What a prompt is expected to do, and that in words.

use crate::agent::ListedSkill;
use crate::base::secrets;
use crate::library::{Library, SkillId};
use crate::rank::Query;

/// A prompt prepared once, to be tested again and again.
pub struct Prompt {
    pub text: String,
    pub(super) query: Query,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub skill: ListedSkill,
    /// The estimated probability that it is the skill for the prompt.
    pub score: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Fires(ListedSkill),
    CloseCall(Vec<ListedSkill>),
    #[default]
    Nothing,
    /// The prompt calls the skills that fire, so they load for certain.
    Called,
    /// The prompt calls a skill that can't be called.
    Refused {
        name: String,
        cause: String,
    },
    /// The prompt is a call, and nothing has that name.
    UnknownCall,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Everything that competes, best first. After an explicit call, its completions.
    pub ranking: Vec<Ranked>,
    pub fires: Vec<ListedSkill>,
    pub verdict: Verdict,
}

impl Prompt {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), query: Query::new(&secrets::covered(text)) }
    }
}

impl Outcome {
    pub fn score_of(&self, id: SkillId) -> f32 {
        let own = self.ranking.iter().find(|ranked| ranked.skill == ListedSkill::Own(id));
        own.map_or(0.0, |ranked| ranked.score)
    }

    pub fn is_fired(&self, id: SkillId) -> bool {
        self.fires.contains(&ListedSkill::Own(id))
    }

    /// Whether the prompt was an explicit call, so that nothing was estimated.
    pub fn is_call(&self) -> bool {
        matches!(self.verdict, Verdict::Called | Verdict::Refused { .. } | Verdict::UnknownCall)
    }

    /// The user's skills that load: every one that is called, or else the likeliest that fires.
    pub fn loaded(&self) -> Vec<SkillId> {
        let count = if self.is_call() { self.fires.len() } else { 1 };
        self.fires.iter().take(count).filter_map(|skill| skill.id()).collect()
    }

    /// The verdict as a phrase.
    pub fn headline(&self, library: &Library) -> String {
        let names = |skills: &[ListedSkill], between| {
            skills.iter().map(|&skill| library.name_of(skill)).collect::<Vec<_>>().join(between)
        };
        match (&self.verdict, self.ranking.first()) {
            (Verdict::Fires(skill), _) => format!("{} likely fires", library.name_of(*skill)),
            (Verdict::CloseCall(skills), _) => format!("close call: {}", names(skills, " or ")),
            (Verdict::Nothing, _) => "likely no skill fires".into(),
            (Verdict::Called, _) => {
                let verb = if self.fires.len() == 1 { "is" } else { "are" };
                format!("{} {verb} called directly", names(&self.fires, " and "))
            }
            (Verdict::Refused { name, cause }, _) => format!("{name} can't be called: {cause}"),
            (Verdict::UnknownCall, Some(near)) => {
                let near = library.spell_call(library.name_of(near.skill));
                format!("no skill has that name; the nearest is {near}")
            }
            (Verdict::UnknownCall, None) => "no skill has that name".into(),
        }
    }
}
