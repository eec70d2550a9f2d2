//! Turns probabilities into an order and a verdict.

/// From this probability on, the best skill is expected to fire.
const FIRES: f32 = 0.3;
/// A rival with this share of the best skill's probability makes a close call.
const CLOSE: f32 = 0.6;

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
        let verdict = match scores.first() {
            Some(best) if best.score >= FIRES => {
                let close: Vec<_> = scores
                    .iter()
                    .take_while(|s| s.score >= best.score * CLOSE)
                    .map(|s| s.candidate)
                    .collect();
                if close.len() > 1 {
                    Verdict::CloseCall(close)
                } else {
                    Verdict::Fires(best.candidate)
                }
            }
            _ => Verdict::Nothing,
        };
        Self { scores, verdict }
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
