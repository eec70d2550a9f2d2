//! Finds each skill of the checkout in the revision, even after a move or a rename.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};

use rustc_hash::FxHashMap;

use super::sides::Sides;
use crate::agent::Entry;
use crate::library::SkillId;

/// At least one of the two is there.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub before: Option<SkillId>,
    pub after: Option<SkillId>,
}

pub fn pairs(Sides { before, after, export, .. }: &Sides) -> Vec<Pair> {
    let path = |entry: &Entry| export.original_of(&entry.path).into_os_string();
    let keys: [&dyn Fn(&Entry) -> OsString; 6] = [
        &|entry| [path(entry), entry.name.clone().into()].join(OsStr::new("\0")),
        &path,
        &|entry| entry.name.clone().into(),
        &|entry| entry.folder_name().into(),
        &|entry| entry.reading.description.clone().into(),
        &|entry| entry.skill().body().trim().into(),
    ];
    let mut unpaired: Vec<_> = before.library.ids().collect();
    let mut pairs: Vec<_> =
        after.library.ids().map(|id| Pair { before: None, after: Some(id) }).collect();
    for key in keys {
        let mut waiting = FxHashMap::<_, VecDeque<_>>::default();
        for id in unpaired {
            waiting.entry(key(&before.library.entries[id])).or_default().push_back(id);
        }
        for pair in pairs.iter_mut().filter(|pair| pair.before.is_none()) {
            let own = pair.after.map(|id| key(&after.library.entries[id]));
            let namesakes = own.filter(|it| !it.is_empty()).and_then(|own| waiting.get_mut(&own));
            pair.before = namesakes.and_then(VecDeque::pop_front);
        }
        unpaired = waiting.into_values().flatten().collect();
        unpaired.sort();
    }
    pairs.extend(unpaired.into_iter().map(|id| Pair { before: Some(id), after: None }));
    pairs
}
