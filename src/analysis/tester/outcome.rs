//! What a prompt is expected to do, and that in words.

use crate::agent::ListedSkill;
use crate::library::{Library, SkillId};

pub const NO_SKILL: &str = "no skill";

/// What the second stage said of each finalist, which steadies the quick estimate for the next keystroke.
pub type Readings = Vec<(ListedSkill, f32)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub skill: ListedSkill,
    /// The estimated probability that it is the skill for the prompt.
    pub score: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Fires(ListedSkill),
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
    /// The probability that no skill fires. With the scores it adds up to 1.
    pub no_skill: f32,
    /// The winner, or every skill that is called.
    pub fires: Vec<ListedSkill>,
    pub verdict: Verdict,
    /// Whether the runner-up nearly wins.
    pub is_close: bool,
    pub readings: Readings,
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

    /// The user's skills that load.
    pub fn loaded(&self) -> Vec<SkillId> {
        self.fires.iter().filter_map(|skill| skill.id()).collect()
    }

    /// The best `count` skills and, in its place or after them, "no skill" as `None`.
    pub fn rows(&self, count: usize) -> Vec<(Option<ListedSkill>, f32)> {
        let mut rows: Vec<_> =
            self.ranking.iter().take(count).map(|it| (Some(it.skill), it.score)).collect();
        if !self.is_call() {
            let place = rows.partition_point(|(_, score)| *score > self.no_skill);
            rows.insert(place, (None, self.no_skill));
        }
        rows
    }

    /// The verdict as a phrase.
    pub fn headline(&self, library: &Library) -> String {
        let remark = match self.rows(2).get(1).filter(|_| self.is_close) {
            Some((rival, _)) => {
                format!(", a close call with {}", rival.map_or(NO_SKILL, |it| library.name_of(it)))
            }
            None => String::new(),
        };
        match (&self.verdict, self.ranking.first()) {
            (Verdict::Fires(skill), _) => {
                format!("{} likely fires{remark}", library.name_of(*skill))
            }
            (Verdict::Nothing, _) => format!("likely no skill fires{remark}"),
            (Verdict::Called, _) => {
                let verb = if self.fires.len() == 1 { "is" } else { "are" };
                let names: Vec<_> =
                    self.fires.iter().map(|&skill| library.name_of(skill)).collect();
                format!("{} {verb} called directly", names.join(" and "))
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
