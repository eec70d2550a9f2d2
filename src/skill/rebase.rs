//! Carries a draft's changes over to a file that changed underneath it.

use anyhow::Result;

use super::edit;

/// `newer` with the fields that `draft` set or removed, compared with `base`.
pub fn rebase(base: &str, draft: &str, newer: &str) -> Result<String> {
    if edit::head(newer) == edit::head(base) {
        return Ok(edit::with_head(newer, &edit::head(draft)));
    }
    let [old, mine, mut merged] = [base, draft, newer].map(edit::fields);
    let has = |fields: &[(String, _)], key: &str| fields.iter().any(|(own, _)| own == key);
    merged.retain(|(key, _)| has(&mine, key) || !has(&old, key));
    for field in mine.into_iter().filter(|field| !old.contains(field)) {
        merged.retain(|(key, _)| *key != field.0);
        merged.push(field);
    }
    edit::apply(newer, &merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_keep_their_changes() {
        let base = "---\nname: a\ndescription: old\nmodel: x\n---\nbody\n";
        let draft = "---\nname: a\ndescription: mine\n---\nbody\n";
        let newer = "---\nname: b\ndescription: old\nmodel: x\nlicense: MIT\n---\nnew body\n";
        let merged = "---\nname: b\ndescription: mine\nlicense: MIT\n---\nnew body\n";
        assert_eq!(rebase(base, draft, newer).unwrap(), merged);
    }
}
