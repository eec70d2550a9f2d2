//! Skills that are installed twice. Two that only sound alike are rivals, and are not found here.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Candidates};
use crate::agent::claude::Frontmatter;
use crate::agent::{Entry, Status};

/// How alike the descriptions of two skills with one short name must be, as Dice's coefficient.
const ALIKE: f64 = 0.9;

/// Each copy that could go, with the one that stays.
pub fn find<'c, 'l>(candidates: &'c Candidates<'l>) -> Vec<(&'c Candidate<'l>, &'c Candidate<'l>)> {
    let is_leaving = |line: &Candidate| {
        let mut unused = candidates.plugins.iter().filter(|it| it.is_unused);
        line.plugin().is_some_and(|own| unused.any(|it| it.plugin.id == own.id))
    };
    let described = candidates.lines.iter().filter_map(|line| Some((line, line.entry?)));
    let mut lines: Vec<_> = described
        .filter(|(line, it)| {
            it.reading.is_described && it.status != Status::NameOnly && !is_leaving(line)
        })
        .collect();
    // The copy to keep comes first.
    lines.sort_by(|(a, _), (b, _)| {
        let is_fixed = |it: &Candidate| it.is_spared || it.is_needed;
        let order = is_fixed(b).cmp(&is_fixed(a)).then(b.uses.total_cmp(&a.uses));
        order.then(a.is_switchable().cmp(&b.is_switchable()))
    });
    let (mut by_name, mut by_text) = (BTreeMap::new(), BTreeMap::new());
    let mut copies = Vec::new();
    for (line, entry) in lines {
        let (name, text) = (short_name(entry), &*entry.reading.description);
        let is_alike = |(_, other): &&(_, &Entry)| {
            strsim::sorensen_dice(text, &other.reading.description) >= ALIKE
        };
        let has_same_body = |(_, other): &&(_, &Entry)| body(entry) == body(other);
        match by_name.get(name).filter(is_alike).or_else(|| by_text.get(text).filter(has_same_body))
        {
            Some(&(original, _)) => copies.push((line, original)),
            None => {
                by_name.entry(name).or_insert((line, entry));
                by_text.entry(text).or_insert((line, entry));
            }
        }
    }
    copies
}

fn short_name(entry: &Entry) -> &str {
    entry.name.rsplit(':').next().unwrap_or_default()
}

fn body(entry: &Entry) -> &str {
    let text = &entry.skill().text;
    Frontmatter::read(text).body(text).trim()
}
