//! Carries a draft's changes over to a file that changed underneath it: a three-way merge by field.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use anyhow::Result;

use super::splice;
use super::written::{Written, fields_in};
use crate::base::text::{lines_at, next_line, one_line};

/// A draft, applied to a newer file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rebased {
    pub text: String,
    /// Where both sides changed the same thing. `text` has the draft's version.
    pub clashes: Vec<Clash>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    /// A field's key, such as `metadata.version`, or "the frontmatter" or "the body".
    pub part: String,
    /// Each side's lines, which are empty where it removed them.
    pub mine: String,
    pub theirs: String,
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "both changed {}; ", self.part)?;
        match self.theirs.trim() {
            "" => write!(f, "the file no longer has it"),
            theirs => write!(f, "the file has `{}`", one_line(theirs)),
        }
    }
}

/// [`Rebased::of`], without the clashes.
pub fn rebase(base: &str, draft: &str, newer: &str) -> Result<String> {
    Ok(Rebased::of(base, draft, newer).text)
}

impl Rebased {
    /// `newer` with what `draft` changed in `base`, comments included.
    pub fn of(base: &str, draft: &str, newer: &str) -> Self {
        let (versions, mut clashes) = ([base, draft, newer], Vec::new());
        let heads = versions.map(|text| splice::head(text) + "\n");
        let head = merge_heads(heads.each_ref().map(|head| &**head), &mut clashes);
        let bodies = versions.map(|text| &text[splice::head_range(text).end..]);
        let body = pick("the body", bodies, &mut clashes);
        let joined = [&newer[..newer.len() - bodies[2].len()], body].concat();
        Self { text: splice::with_head(&joined, head.strip_suffix('\n').unwrap_or(&head)), clashes }
    }
}

/// The base's, the draft's and the newer file's version of one thing.
type Versions<'t> = [&'t str; 3];

fn agreed([base, mine, theirs]: Versions<'_>) -> Option<&str> {
    if mine == base { Some(theirs) } else { (theirs == base || theirs == mine).then_some(mine) }
}

fn pick<'t>(part: &str, versions: Versions<'t>, clashes: &mut Vec<Clash>) -> &'t str {
    let [_, mine, theirs] = versions;
    agreed(versions).unwrap_or_else(|| {
        clashes.push(Clash { part: part.into(), mine: mine.into(), theirs: theirs.into() });
        mine
    })
}

fn merge_heads(heads: Versions, clashes: &mut Vec<Clash>) -> String {
    let yaml = heads.map(|head| Written::find(head).map(|written| written.yaml));
    let [Some(base), Some(mine), Some(theirs)] = yaml else {
        return pick("the frontmatter", heads, clashes).to_owned();
    };
    let yaml = [base, mine, theirs];
    let part = |range: fn(&Range<usize>, usize) -> Range<usize>| {
        [0, 1, 2].map(|side| &heads[side][range(&yaml[side], heads[side].len())])
    };
    let opening = pick("the opening fence", part(|yaml, _| 0..yaml.start), clashes);
    let fields = merge_blocks("", part(|yaml, _| yaml.clone()), clashes);
    [opening, &fields, pick("the closing fence", part(|yaml, end| yaml.end..end), clashes)].concat()
}

/// A field by its key, or any other line by its text, and which of its equals it is.
type ItemId = (String, usize);

/// The fields of a block mapping and the lines between them, in order.
fn items(block: &str) -> Vec<(ItemId, &str)> {
    let mut fields = fields_in(block, 0..block.len()).into_iter().peekable();
    let (mut items, mut seen, mut at) = (Vec::new(), HashMap::new(), 0);
    while at < block.len() {
        let (name, end) = match fields.next_if(|field| field.lines.start == at) {
            Some(field) => (field.key, field.lines.end),
            None => (block[at..next_line(block, at)].to_owned(), next_line(block, at)),
        };
        let count = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
        items.push(((name, count), &block[at..end]));
        at = end;
    }
    items
}

fn merge_blocks(prefix: &str, blocks: Versions, clashes: &mut Vec<Clash>) -> String {
    let sides = blocks.map(items);
    let texts = sides.each_ref().map(|side| side.iter().cloned().collect::<HashMap<_, _>>());
    let [base, mine, theirs] = &sides;
    // The side that did not reorder the fields follows the one that did.
    let order_in = |side: &[(ItemId, &str)], other: usize| -> Vec<ItemId> {
        side.iter().map(|(id, _)| id.clone()).filter(|id| texts[other].contains_key(id)).collect()
    };
    let (leader, follower) =
        if order_in(mine, 0) == order_in(base, 1) { (2, mine) } else { (1, theirs) };
    let (mut extras, mut anchor) = (HashMap::<_, Vec<_>>::new(), None);
    for (id, _) in follower {
        match texts[leader].contains_key(id) {
            true => anchor = Some(id),
            false => extras.entry(anchor).or_default().push(id),
        }
    }
    let mut order = extras.remove(&None).unwrap_or_default();
    for (id, _) in &sides[leader] {
        order.push(id);
        order.extend(extras.remove(&Some(id)).unwrap_or_default());
    }
    let merged = order.into_iter().map(|id| {
        let versions = texts.each_ref().map(|side| side.get(id).copied().unwrap_or(""));
        merge_field(&[prefix, &id.0].concat(), versions, clashes)
    });
    merged.collect()
}

/// A map that both sides changed is merged key by key, if they indent it alike.
fn merge_field(key: &str, versions: Versions, clashes: &mut Vec<Clash>) -> String {
    let parts = versions.map(|lines| lines.split_at(next_line(lines, 0)));
    let indents = parts.map(|(opening, block)| {
        let first = fields_in(block, 0..block.len()).into_iter().next()?;
        let is_list =
            lines_at(block, 0..first.lines.start).any(|(_, it)| it.trim().starts_with('-'));
        let is_map = opening.trim_end().ends_with(':') && !is_list;
        is_map.then_some(first.key_range.start - first.lines.start)
    });
    let is_mergeable = indents[0].is_some() && indents.iter().all(|it| *it == indents[0]);
    if agreed(versions).is_some() || !is_mergeable {
        return pick(key, versions, clashes).to_owned();
    }
    let block = merge_blocks(&format!("{key}."), parts.map(|(_, block)| block), clashes);
    [parts[2].0, &block].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(versions: Versions) -> (String, Vec<String>) {
        let [base, draft, newer] = versions.map(|yaml| format!("---\n{yaml}\n---\nbody\n"));
        let Rebased { text, clashes } = Rebased::of(&base, &draft, &newer);
        let yaml = &text["---\n".len()..text.len() - "\n---\nbody\n".len()];
        (yaml.to_owned(), clashes.iter().map(Clash::to_string).collect())
    }

    #[test]
    fn both_sides_keep_their_changes_and_comments() {
        let base = "name: a\n# old\ndescription: old\nmodel: x";
        let draft = "name: a\ndescription: mine # why\n# my note";
        let newer = "# theirs\nname: b\n# old\ndescription: old\nmodel: x\nlicense: MIT";
        let both = "# theirs\nname: b\ndescription: mine # why\n# my note\nlicense: MIT";
        assert_eq!(merged([base, draft, newer]), (both.into(), vec![]));
    }

    #[test]
    fn a_clash_keeps_the_draft_and_quotes_the_file() {
        let (yaml, clashes) = merged(["a: 1\nb: 1\nc: 1", "a: 2\nb: 2", "a: 3\nc: 3"]);
        assert_eq!(yaml, "a: 2\nb: 2");
        let expected = [
            "both changed a; the file has `a: 3`",
            "both changed b; the file no longer has it",
            "both changed c; the file has `c: 3`",
        ];
        assert_eq!(clashes, expected);
    }

    #[test]
    fn a_map_is_merged_by_key_and_a_new_order_is_kept() {
        let versions = ["m:\n  a: 1\n  b: 1", "m:\n  a: 2\n  b: 1", "m:\n  a: 1\n  b: 3"];
        assert_eq!(merged(versions), ("m:\n  a: 2\n  b: 3".into(), vec![]));
        assert_eq!(merged(["a: 1\nb: 1", "b: 1\na: 1", "a: 3\nb: 1"]).0, "b: 1\na: 3");
    }

    #[test]
    fn every_line_that_either_side_added_is_kept_or_shown_in_a_clash() {
        use proptest::prelude::*;
        use proptest::test_runner::{Config, RngSeed};
        let forms = [
            "",
            "K: 1\n",
            "K: 2 # why\n",
            "# K\nK: 3\n",
            "K:\n  x: 4K\n",
            "K:\n  y: 5K\n",
            "K: |\n  6K\n",
        ];
        let side = || {
            prop::array::uniform3(prop::sample::select(forms.to_vec())).prop_map(|[a, b, c]| {
                format!(
                    "z: 0\n{}{}{}end: 0",
                    a.replace('K', "a"),
                    b.replace('K', "b"),
                    c.replace('K', "c")
                )
            })
        };
        let config =
            Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() };
        proptest!(config, |(base in side(), mine in side(), theirs in side())| {
            let (yaml, clashes) = merged([&base, &mine, &theirs]);
            for line in mine.lines().filter(|line| !base.contains(line)) {
                prop_assert!(yaml.contains(line), "{}", yaml);
            }
            for line in theirs.lines().filter(|line| !base.contains(line)) {
                prop_assert!(yaml.contains(line) || clashes.concat().contains(line.trim()), "{}", yaml);
            }
            prop_assert!(crate::skill::yaml::parse(&yaml).is_ok(), "{}", yaml);
        });
    }

    #[test]
    fn the_newer_body_and_line_ends_stay() {
        let base = "---\na: 1\n---\nold\n";
        let newer = "\u{feff}---\r\na: 1\r\nb: 1\r\n---\r\nnew\r\n";
        let rebased = Rebased::of(base, &base.replace('1', "2"), newer);
        assert_eq!((rebased.text, rebased.clashes), (newer.replace("a: 1", "a: 2"), vec![]));
    }
}
