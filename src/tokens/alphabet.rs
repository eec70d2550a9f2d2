//! What the build script and the counter agree on: marker bytes, kinds of character and the trie's layout.

// Markers are bytes that UTF-8 never uses, so no text can forge one.
pub const START: u8 = 0xF8;
pub const END: u8 = 0xF9;
pub const SHIFT: u8 = 0xFA;
pub const CAPS: u8 = 0xFB;

/// The part a character plays. No piece of a vocabulary joins two kinds, but for contractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Part of a word, which always has markers round it.
    Letter,
    /// Punctuation, symbols and non-ASCII numbers, which have markers beside a space.
    Sign,
    /// Space, tab or newline.
    Blank,
    /// `0` to `9`.
    Digit,
    /// Never joined to a neighbour or marked: Han, Hangul, CJK punctuation, anything beyond the BMP.
    Single,
}

// The character table has a byte for each code point of the BMP: its `Kind`, and these flags.
pub const KIND_MASK: u8 = 0b111;
/// Normalising always removes the character.
pub const DROPPED: u8 = 1 << 3;
/// Normalising turns the character into a space.
pub const SPACED: u8 = 1 << 4;
/// Text with this character may not be in NFC.
pub const COMPOSES: u8 = 1 << 5;

// A node of the double-array trie is a `u32`: the byte that leads to it, whether a piece ends there, and a base.
// Its child by `byte` is the node at `base + byte`, if that node's own byte agrees. Node 0 is the root.
pub const ENDS_PIECE: u32 = 1 << 8;
pub const BASE_SHIFT: u32 = 9;
