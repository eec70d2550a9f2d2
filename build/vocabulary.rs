//! Turns a list of pieces into the double-array trie that the counter walks.

use std::collections::VecDeque;

use crate::alphabet::{BASE_SHIFT, CAPS, END, ENDS_PIECE, SHIFT, START};

/// A free slot. No text or marker holds this byte, so no walk enters it.
const FREE: u32 = 0xFF;
/// How far back from the end to look for a gap. Looking further packs barely tighter.
const SEARCH_WINDOW: usize = 512;

pub fn trie(list: &str) -> Result<Vec<u8>, String> {
    let mut pieces = list.lines().map(unescape).collect::<Result<Vec<_>, _>>()?;
    pieces.sort_unstable();
    pieces.dedup();
    Ok(pack(&pieces).into_iter().flat_map(u32::to_le_bytes).collect())
}

fn unescape(line: &str) -> Result<Vec<u8>, String> {
    let mut piece = Vec::new();
    let mut rest = line;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, length) = match escape.bytes().next() {
            Some(b'x') => (escape.get(1..3).and_then(|hex| u8::from_str_radix(hex, 16).ok()), 3),
            letter => (letter.and_then(escaped_byte), 1),
        };
        piece.extend(plain.bytes());
        piece.push(byte.ok_or_else(|| format!("bad escape in the piece {line}"))?);
        rest = &escape[length..];
    }
    piece.extend(rest.bytes());
    Ok(piece)
}

fn escaped_byte(letter: u8) -> Option<u8> {
    let position = br"\nts<>^!".iter().position(|&known| known == letter)?;
    Some([b'\\', b'\n', b'\t', b' ', START, END, SHIFT, CAPS][position])
}

/// `pieces` is sorted, so the pieces under a node are a slice of it. Base 0 is kept for the nodes with no child.
fn pack(pieces: &[Vec<u8>]) -> Vec<u32> {
    let mut nodes = vec![FREE; 256];
    let mut base_taken = vec![false; 256];
    let mut first_free = 256;
    let mut queue = VecDeque::from([(0, 0, pieces)]);
    while let Some((node, depth, mut below)) = queue.pop_front() {
        if below[0].len() == depth {
            nodes[node] |= ENDS_PIECE;
            below = &below[1..];
        }
        let children: Vec<_> = below.chunk_by(|a, b| a[depth] == b[depth]).collect();
        let bytes: Vec<_> = children.iter().map(|child| usize::from(child[0][depth])).collect();
        let Some(&lowest) = bytes.first() else { continue };

        let is_free = |slot: usize| nodes.get(slot).is_none_or(|&node| node == FREE);
        first_free = first_free.max(nodes.len().saturating_sub(SEARCH_WINDOW));
        while !is_free(first_free) {
            first_free += 1;
        }
        let mut base = first_free - lowest;
        // Two nodes that shared a base would take each other's children for their own.
        while base_taken.get(base) == Some(&true) || !bytes.iter().all(|byte| is_free(base + byte))
        {
            base += 1;
        }
        nodes.resize(nodes.len().max(base + 256), FREE);
        base_taken.resize(nodes.len(), false);
        base_taken[base] = true;
        nodes[node] |= (base as u32) << BASE_SHIFT;
        for (byte, child) in bytes.into_iter().zip(children) {
            nodes[base + byte] = byte as u32;
            queue.push_back((base + byte, depth + 1, child));
        }
    }
    nodes
}
