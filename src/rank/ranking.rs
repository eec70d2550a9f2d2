//! Probabilities in order, with "no skill" as one of the choices. The likeliest choice wins.

use super::ranker::network::probabilities;

/// A runner-up with this share of the winner's probability makes a close call.
const CLOSE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// A position in the index, or `None` for no skill.
    pub candidate: Option<usize>,
    pub probability: f32,
}

/// Every choice for one prompt, likeliest first. The probabilities add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    choices: Vec<Choice>,
    /// What the reader said of the finalists.
    pub readings: Vec<Reading>,
}

/// A candidate, and the reader's log odds for it.
pub type Reading = (usize, f32);

impl Ranking {
    /// From each candidate's log odds against no skill.
    pub(super) fn new(logits: &[f32], readings: Vec<Reading>) -> Self {
        let skills = probabilities(logits);
        let nothing = (1.0 - skills.iter().sum::<f32>()).max(0.0);
        let skills = skills.into_iter().enumerate();
        let skills = skills.map(|(at, probability)| Choice { candidate: Some(at), probability });
        let mut choices = vec![Choice { candidate: None, probability: nothing }];
        choices.extend(skills);
        choices.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        Self { choices, readings }
    }

    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    pub fn winner(&self) -> Option<usize> {
        self.choices[0].candidate
    }

    /// The runner-up, if it nearly wins.
    pub fn close_second(&self) -> Option<Choice> {
        self.choices
            .get(1)
            .copied()
            .filter(|second| second.probability >= CLOSE * self.choices[0].probability)
    }

    pub fn probability_of(&self, candidate: Option<usize>) -> f32 {
        let own = self.choices.iter().find(|choice| choice.candidate == candidate);
        own.map_or(0.0, |choice| choice.probability)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rest of the probability is that of no skill.
    fn ranking(shares: &[f32]) -> Ranking {
        let nothing = 1.0 - shares.iter().sum::<f32>();
        Ranking::new(
            &shares.iter().map(|share| (share / nothing).ln()).collect::<Vec<_>>(),
            Vec::new(),
        )
    }

    #[test]
    fn the_likeliest_choice_wins() {
        assert_eq!(ranking(&[0.1, 0.7]).winner(), Some(1));
        assert_eq!(ranking(&[0.35, 0.3, 0.2]).winner(), Some(0));
        assert_eq!(ranking(&[0.22, 0.2, 0.2]).winner(), None);
        assert_eq!(ranking(&[]).choices(), [Choice { candidate: None, probability: 1.0 }]);
    }

    #[test]
    fn only_a_near_runner_up_is_a_close_call() {
        let second = |shares| ranking(shares).close_second().map(|second| second.candidate);
        assert_eq!(second(&[0.72, 0.22]), None);
        assert_eq!(second(&[0.5, 0.4]), Some(Some(1)));
        assert_eq!(second(&[0.55]), Some(None));
    }
}
