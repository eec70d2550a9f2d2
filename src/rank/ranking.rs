//! Turns probabilities into an order and a verdict.

/// The scores add up to the chance that any skill fits. Below this, nothing is expected to fire.
const ANY_FITS: f32 = 0.5;
/// Without a leader that may fire, it takes this much to say that one of several will.
const SURELY_ONE_FITS: f32 = 0.75;
/// From this score on, a skill may fire.
const MAY_FIRE: f32 = 0.2;
/// So may one with this share of the leader's score.
const CLOSE: f32 = 0.6;
const MOST_SIDES: usize = 4;

/// One candidate's place in a [`Ranking`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    /// Its position in the index.
    pub candidate: usize,
    /// The estimated probability that it is the skill for the prompt.
    pub score: f32,
}

/// What is expected to happen. The numbers are positions in the index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Fires(usize),
    /// Two or more candidates, best first.
    CloseCall(Vec<usize>),
    #[default]
    Nothing,
}

impl Verdict {
    fn of(scores: &[Scored]) -> Self {
        let best = scores.first().map_or(0.0, |best| best.score);
        let any: f32 = scores.iter().map(|scored| scored.score).sum();
        if any < if best >= MAY_FIRE { ANY_FITS } else { SURELY_ONE_FITS } {
            return Self::Nothing;
        }
        let close =
            scores.iter().take_while(|scored| scored.score >= MAY_FIRE.min(CLOSE * best)).count();
        match close {
            1 if best >= MAY_FIRE => Self::Fires(scores[0].candidate),
            _ => Self::CloseCall(
                scores
                    .iter()
                    .take(close.clamp(2, MOST_SIDES))
                    .map(|scored| scored.candidate)
                    .collect(),
            ),
        }
    }
}

/// How every candidate does on one prompt.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// All candidates, best first.
    pub scores: Vec<Scored>,
    pub verdict: Verdict,
}

impl Ranking {
    pub(super) fn new(probabilities: impl IntoIterator<Item = f32>) -> Self {
        let mut scores: Vec<_> = probabilities
            .into_iter()
            .enumerate()
            .map(|(candidate, score)| Scored { candidate, score })
            .collect();
        scores.sort_by(|a, b| b.score.total_cmp(&a.score));
        Self { verdict: Verdict::of(&scores), scores }
    }

    /// The candidates that may fire, best first. Every side of a close call counts.
    pub fn fires(&self) -> Vec<usize> {
        match &self.verdict {
            Verdict::Fires(candidate) => vec![*candidate],
            Verdict::CloseCall(candidates) => candidates.clone(),
            Verdict::Nothing => Vec::new(),
        }
    }

    /// The probability of the candidate at this position in the index.
    pub fn score_of(&self, candidate: usize) -> f32 {
        self.scores
            .iter()
            .find(|scored| scored.candidate == candidate)
            .map_or(0.0, |scored| scored.score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdict_weighs_the_leader_and_the_whole_field() {
        let verdict = |scores: &[f32]| Ranking::new(scores.iter().copied()).verdict;
        assert_eq!(verdict(&[0.1, 0.7]), Verdict::Fires(1));
        assert_eq!(verdict(&[0.3, 0.1, 0.5]), Verdict::CloseCall(vec![2, 0]));
        assert_eq!(verdict(&[0.45]), Verdict::Nothing);
        assert_eq!(verdict(&[0.1; 7]), Verdict::Nothing);
        assert_eq!(verdict(&[0.1; 9]), Verdict::CloseCall(vec![0, 1, 2, 3]));
    }
}
