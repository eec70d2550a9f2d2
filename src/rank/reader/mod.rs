//! The second stage: a quantised transformer encodes each text, and cross-attention reads a prompt against a skill.
//! `training/network.py` defines the network.

mod fusion;
mod pieces;

use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rten::{Model, ModelOptions, Value, ValueView, op_registry};

pub use fusion::Fusion;
use pieces::{Piece, Vocabulary};

use super::model_file;
use super::ranker::document::Candidate;

const LONGEST_PROMPT: usize = 96;
const LONGEST_SKILL: usize = 224;
/// At about 4 KB a piece, this holds the encodings of about 30 descriptions or 150 prompts.
const CACHED_PIECES: u64 = 3_500;

type Encodings = Cache<Vec<Piece>, Encoding, ByLength>;

/// A text is encoded apart from what it is read against, so an encoding serves many pairs.
static CACHE: LazyLock<Encodings> =
    LazyLock::new(|| Cache::with_weighter(32, CACHED_PIECES, ByLength));
/// Set by [`favour_speed`], so that a batch's prompts push no description out.
static DESCRIPTIONS: OnceLock<Encodings> = OnceLock::new();

/// Spends up to 75 MB more, on larger caches and on packed weights. It is for a process that ends soon, and must come
/// before the first reading.
pub fn favour_speed() {
    CACHE.set_capacity(3 * CACHED_PIECES / 2);
    DESCRIPTIONS.get_or_init(|| Cache::with_weighter(32, 4 * CACHED_PIECES, ByLength));
}

/// An array, not a reference: the compiler copies a constant's bytes into each unit that inlines its use.
static FILE: [u8; include_bytes!("../../../assets/reader.model").len()] =
    *include_bytes!("../../../assets/reader.model");

static SHIPPED: LazyLock<Reader> = LazyLock::new(|| {
    let load = || Reader::load(&FILE);
    // On a thread of its own: a rayon worker that waited here would take up other work, and that may wait for this.
    let loaded = std::thread::spawn(move || rten::thread_pool().run(load)).join();
    let loaded = loaded.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    loaded.expect("assets/reader.model was built into the program, and can't be used")
});

/// One text's states, piece by piece.
pub type Encoding = Arc<Value>;

#[derive(Clone)]
struct ByLength;

impl Weighter<Vec<Piece>, Encoding> for ByLength {
    fn weight(&self, pieces: &Vec<Piece>, _: &Encoding) -> u64 {
        pieces.len() as u64
    }
}

pub struct Reader {
    vocabulary: Vocabulary,
    encoder: Model,
    judge: Model,
    pub fusion: Fusion,
}

impl Reader {
    pub fn shipped() -> &'static Self {
        &SHIPPED
    }

    /// Runs `work`, and its parallel parts, on the threads that run the network. From any others, each run is
    /// handed over, and both sets of threads spin. Taking `self` shows that no thread will wait there for the load.
    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        rten::thread_pool().run(work)
    }

    fn load(file: &'static [u8]) -> Result<Self> {
        let [text, table, encoder, weights, judge, fusion] = model_file::sections(file)?;
        let mut options = ModelOptions::with_ops(op_registry!(
            Abs,
            Add,
            Cast,
            Clip,
            Concat,
            ConstantOfShape,
            Div,
            Exp,
            Expand,
            Flatten,
            Gather,
            Gelu,
            Gemm,
            LayerNormalization,
            LogSoftmax,
            MatMul,
            MatMulInteger,
            Mul,
            QuantizeLinear,
            ReduceL2,
            ReduceMax,
            ReduceSum,
            Relu,
            Reshape,
            Shape,
            Slice,
            Softmax,
            Split,
            Sub,
            Tile,
            Transpose,
            Unsqueeze
        ));
        options
            .external_data_static("weights.data", weights)
            .prepack_weights(DESCRIPTIONS.get().is_some());
        Ok(Self {
            vocabulary: Vocabulary::new(text, table),
            encoder: options.load_static_slice(encoder)?,
            judge: options.load_static_slice(judge)?,
            fusion: Fusion::read(fusion).context("its fusion weights are cut short")?,
        })
    }

    pub fn prompt(&self, prompt: &str) -> Encoding {
        self.encode(self.vocabulary.encode(prompt, LONGEST_PROMPT), &CACHE)
    }

    pub fn skill(&self, Candidate { name, text }: &Candidate) -> Encoding {
        let name = name.replace(['-', '_', ':'], " ");
        let line = if text.is_empty() { name } else { format!("{name}: {text}") };
        self.encode(
            self.vocabulary.encode(&line, LONGEST_SKILL),
            DESCRIPTIONS.get().unwrap_or(&CACHE),
        )
    }

    fn encode(&self, pieces: Vec<Piece>, cache: &Encodings) -> Encoding {
        cache.get(&pieces).unwrap_or_else(|| {
            let input =
                ValueView::from_shape([pieces.len()], &pieces).expect("a list has this shape");
            let encoding = Arc::new(run(&self.encoder, [input]));
            cache.insert(pieces, encoding.clone());
            encoding
        })
    }

    /// The reader's own log odds of the skill against no skill.
    pub fn logit(&self, prompt: &Encoding, skill: &Encoding) -> f32 {
        let output = run(&self.judge, [prompt.as_view(), skill.as_view()]);
        output.into_shape_vec::<f32, 1>().expect("the judge gives one number").1[0]
    }
}

fn run<const N: usize>(model: &Model, inputs: [ValueView; N]) -> Value {
    let inputs = model.input_ids().iter().copied().zip(inputs.map(Into::into)).collect();
    let [output] =
        model.run_n(inputs, [model.output_ids()[0]], None).expect("the graph takes any text");
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Sample {
        prompt: String,
        name: String,
        text: String,
        pieces: Vec<Piece>,
        logit: f32,
    }

    /// The trainer writes the samples beside each model. Activations are rounded to eight bits, so a last-digit
    /// difference between two runtimes can grow a little.
    #[test]
    fn inference_equals_the_trainers() {
        let reader = Reader::shipped();
        for line in include_str!("samples.jsonl").lines() {
            let Sample { prompt, name, text, pieces, logit } = serde_json::from_str(line).unwrap();
            assert_eq!(reader.vocabulary.encode(&prompt, LONGEST_PROMPT), pieces, "{prompt}");
            let own =
                reader.logit(&reader.prompt(&prompt), &reader.skill(&Candidate { name, text }));
            assert!((own - logit).abs() < 0.2, "{prompt}: {own}, not {logit}");
        }
    }
}
