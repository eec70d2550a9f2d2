//! Runs a prompt through the ranker, and then its finalists through the reader.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::model_file;
use super::ranker::document::Candidate;
use super::ranker::index::Index;
use super::ranker::model::Model;
use super::ranker::query::Query;
use super::ranker::shortlist::{Retrieval, best_of};
use super::ranking::{Ranking, Reading};
use super::reader::Reader;

const FINALISTS: usize = 4;
/// A rival that stays this far under the leader, in log odds, takes little of its probability.
const MARGIN: f32 = 2.0;

pub(super) static RANKER: LazyLock<Model> = LazyLock::new(|| {
    let [model] = model_file::sections(include_bytes!("../../assets/ranker.model"))
        .expect("assets/ranker.model was built into the program, and can't be used");
    Model::read(model)
});

/// Asked between the steps of a reading, which stops once it says yes.
pub type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

/// Loads the reader, so that the first prompt does not wait for it.
pub fn warm_reader() {
    Reader::shipped();
}

impl Index {
    pub fn of(candidates: Vec<Candidate>) -> Self {
        Self::new(candidates, &RANKER)
    }

    /// The ranker's answer, in about a millisecond. The `earlier` readings of a prompt that is being typed
    /// stand in for new ones, so that the order does not swing between the two stages' at every key.
    pub fn rank(&self, prompt: &str, earlier: Vec<Reading>) -> Ranking {
        let ranked = self.logits(&Query::new(prompt, self.model));
        let logits = if earlier.is_empty() { ranked } else { fused(&ranked, &earlier) };
        Ranking::new(&logits, earlier)
    }

    /// Whether a candidate for which `is_sought` holds can be read for this prompt. If none can, none wins it. Mostly
    /// the coarse scores tell, in a fraction of the ranker's time.
    pub fn may_read(&self, prompt: &str, is_sought: impl Fn(usize) -> bool) -> bool {
        let query = Query::new(prompt, self.model);
        Retrieval::new(&self.documents, &query).best.into_iter().any(&is_sought) && {
            let (ranked, fusion) = (self.logits(&query), &Reader::shipped().fusion);
            best_of(&ranked, FINALISTS)
                .into_iter()
                .any(|at| is_sought(at) && fusion.ceiling(ranked[at]) > 0.0)
        }
    }

    /// The verdict: tens of milliseconds, and a few where the finalists have been read before.
    pub fn read(&self, prompt: &str, is_cancelled: IsCancelled) -> Option<Ranking> {
        self.read_logits(prompt, is_cancelled)
            .map(|(logits, readings)| Ranking::new(&logits, readings))
    }

    pub(super) fn read_logits(
        &self,
        prompt: &str,
        is_cancelled: IsCancelled,
    ) -> Option<(Vec<f32>, Vec<Reading>)> {
        let (ranked, reader) =
            rayon::join(|| self.logits(&Query::new(prompt, self.model)), Reader::shipped);
        let fusion = &reader.fusion;
        // A finalist is read only if some reading would let it beat no skill, and come near the leader.
        let matters = |at: usize, best: f32| fusion.ceiling(ranked[at]) > (best - MARGIN).max(0.0);
        let finalists = best_of(&ranked, FINALISTS);
        let Some((&leader, rivals)) = finalists.split_first().filter(|(at, _)| matters(**at, 0.0))
        else {
            return Some((fused(&ranked, &[]), Vec::new()));
        };
        let skill = |at: usize| (!is_cancelled()).then(|| reader.skill(self.candidate(at)));
        let readings = reader.in_pool(|| {
            let (encoding, leading) = rayon::join(|| reader.prompt(prompt), || skill(leader));
            let first = reader.logit(&encoding, &leading?);
            let best = fusion.logit(ranked[leader], Some(first));
            let rivals = rivals.par_iter().filter(|&&at| matters(at, best));
            let rivals = rivals.map(|&at| Some((at, reader.logit(&encoding, &skill(at)?))));
            rivals.chain([Some((leader, first))]).collect::<Option<Vec<_>>>()
        })?;
        Some((fused(&ranked, &readings), readings))
    }
}

fn fused(ranked: &[f32], readings: &[Reading]) -> Vec<f32> {
    let fusion = &Reader::shipped().fusion;
    let reading = |at| readings.iter().find(|(read, _)| *read == at).map(|(_, logit)| *logit);
    ranked.iter().enumerate().map(|(at, &ranked)| fusion.logit(ranked, reading(at))).collect()
}
