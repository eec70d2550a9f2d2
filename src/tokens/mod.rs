//! Counts tokens offline: Claude's by Sander Land's reconstruction of its tokenizer, and OpenAI's
//! with tiktoken. `docs/tokens.md` has the method.

mod alphabet;
mod blocks;
mod characters;
mod cover;
mod normalize;
mod price;
mod runs;
mod tokenizer;

use cover::Trie;
pub use tokenizer::Tokenizer;

/// How a family of models turns text into tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vocabulary {
    /// Claude 3 to 4.6.
    Claude3,
    /// Opus 4.7 alone.
    Opus47,
    /// Every model after Opus 4.7. It has the same pieces, but a message no longer opens as if after a space,
    /// which moves many counts by one.
    Opus48,
}

impl Vocabulary {
    /// The tokens in `text` as one message, without the message's framing. Any thread may call it.
    pub fn count(self, text: &str) -> usize {
        if text.is_empty() {
            return 0;
        }
        let normal = normalize::normalize(text, self);
        let body = normal.trim_end_matches('\n');
        price::with_pricer(self, text.len(), |pricer| {
            let tokens = match self {
                Self::Claude3 | Self::Opus47 => {
                    runs::count_after_space(body, text.starts_with(' '), pricer)
                }
                Self::Opus48 => runs::count(body, pricer),
            };
            tokens + pricer.final_newlines(normal.len() - body.len())
        })
    }

    fn trie(self) -> Trie {
        // Statics, so that the binary holds each table once.
        static CLAUDE3: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/claude3.trie"));
        static OPUS47: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/opus47.trie"));
        Trie::new(if self == Self::Claude3 { CLAUDE3 } else { OPUS47 })
    }
}

#[cfg(test)]
mod tests;
