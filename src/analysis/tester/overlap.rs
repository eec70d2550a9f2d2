//! Groups of skills that compete for the same prompts, each with its heat map.

use super::engine::Tester;
use super::listing_index::Texts;
use super::outcome::Outcome;
use crate::agent::ListedSkill;
use crate::base::secrets;
use crate::library::SkillId;
use crate::rank::Candidate;

const SHADES: [char; 4] = ['░', '▒', '▓', '█'];

#[derive(Clone, Debug, PartialEq)]
pub struct Overlap {
    pub members: Vec<ListedSkill>,
    /// Of the closest pair, from 0 to 1.
    pub strength: f32,
    pub shared: Vec<String>,
    /// Each member's overlap with each other.
    pub matrix: Vec<Vec<f32>>,
}

impl Overlap {
    pub const LEGEND: &str = "░ <25%  ▒ <50%  ▓ <75%  █ more";

    /// One row of the heat map: each cell's overlap and shade, and `None` on the diagonal.
    pub fn heat_row(&self, row: usize) -> impl Iterator<Item = Option<(f32, char)>> {
        self.matrix[row].iter().enumerate().map(move |(column, &overlap)| {
            let level = ((overlap * SHADES.len() as f32) as usize).min(SHADES.len() - 1);
            (column != row).then_some((overlap, SHADES[level]))
        })
    }
}

impl Tester {
    /// The groups that hold a skill that the user asked about, strongest first. They are judged as
    /// if there were no budget.
    pub fn overlaps(&self) -> Vec<Overlap> {
        let listing = self.index(Texts::Full);
        let groups = listing.index.overlaps().into_iter().map(|group| Overlap {
            members: group.members.iter().map(|&position| listing.skills[position]).collect(),
            strength: group.strength,
            shared: group.shared,
            matrix: group.matrix,
        });
        let is_asked = |skill: &ListedSkill| skill.id().is_some_and(|id| self.library.is_asked(id));
        groups.filter(|group| group.members.iter().any(is_asked)).collect()
    }

    /// The outcome of a prompt that calls no skill, with the line of `absent` left blank. Between
    /// twins the winner takes nearly all the probability, so only this shows that both fit.
    pub fn test_without(
        &self,
        prompt: &str,
        absent: Option<ListedSkill>,
        is_read: bool,
    ) -> Option<Outcome> {
        let (listing, prompt) = (self.index(Texts::Full), secrets::covered(prompt));
        let blank = Candidate { name: String::new(), text: String::new() };
        let index = match absent {
            Some(skill) => &listing.index.with_candidate(listing.position(skill)?, blank),
            None => &listing.index,
        };
        let ranking =
            if is_read { index.read(&prompt, &|| false)? } else { index.rank(&prompt, Vec::new()) };
        Some(listing.outcome(&ranking))
    }

    /// The skills whose lines are closest to this one's, closest first.
    pub fn neighbours(&self, id: SkillId, count: usize) -> Vec<SkillId> {
        let listing = self.index(Texts::Full);
        let own = listing.position(ListedSkill::Own(id));
        let near = own.into_iter().flat_map(|own| listing.index.neighbours(own, count));
        near.filter_map(|(position, _)| listing.skills[position].id()).collect()
    }
}
