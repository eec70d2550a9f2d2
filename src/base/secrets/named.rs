//! Values that are given to a name such as `API_KEY` or `password`, whoever issued them.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use regex::bytes::Regex;

use super::{Evidence, Secret, ascii_regex, is_placeholder, looks_random, unless_sample};

/// A name, and what stands between it and its value.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        "key|secret|token|auth|credentials?|pass(?:word|wd|phrase)?|pwd|(?u-i:密码|密钥|令牌)";
    let sign = r#"\\?["'`*\]]{0,2}[ \t]*(?::=|=>|[:=]|(?u-i:：|是)| is )[ \t]*"#;
    let flag = r"--(?:[a-z]+-)?(?:key|secret|token|password) +| (?:-u|--user) +[\w.@-]+:";
    let others = "bearer +|authorization: *(?:basic|token) +|[?&](?:x-amz-)?sig(?:nature)?=";
    ascii_regex(&format!(r#"(?i)(?:(?:{names}){sign}|{flag}|{others})\\?["'`]?"#))
});
/// Each match of `NAME` has one of these words and then a sign, or else one of the marks.
const WORDS: [&str; 14] = [
    "key",
    "secret",
    "token",
    "auth",
    "credential",
    "credentials",
    "pass",
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "密码",
    "密钥",
    "令牌",
];
const MARKS: [&str; 6] = ["bearer ", "authorization:", " -u ", " --user ", "sig=", "signature="];
static CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::ContiguousNFA));
    builder.build(WORDS.iter().chain(&MARKS)).expect("the cues are few")
});
/// What makes a `key` a credential, and not the key of a map or of a cache.
const KEY_QUALIFIERS: [&str; 8] =
    ["api", "access", "secret", "private", "app", "auth", "account", "subscription"];

/// The lines in which `NAME` may match. It is slow to make and to run, and most texts have none.
fn likely_lines(text: &str) -> Vec<Range<usize>> {
    let (lower, mut lines) = (text.to_ascii_lowercase(), Vec::<Range<usize>>::new());
    // Cues can overlap, as in `secretoken`.
    let next = |from: usize| CUES.find(Input::new(&lower).range(from..));
    for cue in std::iter::successors(next(0), |cue| next(cue.start() + 1)) {
        if lines.last().is_some_and(|line| cue.start() < line.end) {
            continue;
        }
        let (before, after) = (&lower[..cue.start()], &lower[cue.end()..]);
        let sign = after.trim_start_matches(['\\', '"', '\'', '`', '*', ']', ' ', '\t']);
        if cue.pattern().as_usize() >= WORDS.len()
            || sign.starts_with([':', '=', '：', '是'])
            || sign.starts_with("is ")
            || (before.ends_with('-') && after.starts_with(' '))
        {
            let start = before.rfind('\n').map_or(0, |at| at + 1);
            lines.push(start..cue.end() + after.find('\n').unwrap_or(after.len()));
        }
    }
    lines
}

fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    likely_lines(text).into_iter().flat_map(|line| {
        let found = NAME.find_iter(text[line.clone()].as_bytes());
        found.map(move |name| line.start + name.start()..line.start + name.end())
    })
}

pub(super) fn find(text: &str) -> impl Iterator<Item = Secret> {
    let mut searched = 0;
    names(text).filter_map(move |name| {
        if name.end < searched {
            return None;
        }
        let (before, rest) = (&text[..name.start], &text[name.end..]);
        let name = text[name].to_ascii_lowercase();
        let is_password = ["pass", "pwd", "密码", " -u", " --user"].iter().any(|it| name.contains(it))
            // As in `bypass` and `compass`.
            && !(name.starts_with("pass")
                && !name.starts_with("passw")
                && before.ends_with(|c: char| c.is_ascii_alphabetic()));
        if name.starts_with("key") && !is_credential_key(before) {
            return None;
        }
        let (value, evidence) = if is_password { password(rest, &name) } else { token(rest) };
        let start = text.len() - rest.len();
        searched = start + value.len();
        let evidence = unless_sample(value, evidence.filter(|_| !is_placeholder(value))?);
        Some(Secret { range: start..searched, kind: "a credential", evidence })
    })
}

/// Whether the `key` that follows `before` is one such as `apiKey`, `MAPS_KEY` or `?key`.
fn is_credential_key(before: &str) -> bool {
    let word = before.strip_suffix(['_', '-', ' ']).unwrap_or(before).as_bytes();
    let ends_with = |end: &str| {
        word[word.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
    };
    let is_variable = before.ends_with('_') && word.last().is_some_and(u8::is_ascii_uppercase);
    before.ends_with(['?', '&'])
        || KEY_QUALIFIERS.iter().any(|qualifier| ends_with(qualifier))
        || (is_variable && !ends_with("public"))
}

fn token(rest: &str) -> (&str, Option<Evidence>) {
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_+/.=%~-".contains(c));
    let value = rest[..end.unwrap_or(rest.len())].trim_end_matches('.');
    // The "token" of a blockchain is a public address.
    let is_address = value.starts_with("0x") && value.len() == 42;
    let is_code = rest[value.len()..].starts_with('(') || value.starts_with(['~', '.']);
    (value, (looks_random(value) && !is_address && !is_code).then_some(Evidence::Name))
}

/// People choose passwords, so a short one counts, if it is no word and no expression.
fn password<'t>(rest: &'t str, name: &str) -> (&'t str, Option<Evidence>) {
    let is_quoted = name.ends_with(['"', '\'', '`']);
    let ends = if is_quoted { "\"'`\\" } else { "\"'`\\,;)]}<|" };
    let end = rest.find(|c: char| !c.is_ascii_graphic() || ends.contains(c));
    let value = rest[..end.unwrap_or(rest.len())].trim_end_matches('.');
    let is_code = !is_quoted && (value.contains(['(', '[']) || value.starts_with(['/', '~', '.']));
    let is_mixed = value.contains(|c: char| c.is_ascii_alphabetic())
        && value.contains(|c: char| c.is_ascii_digit() || "!@#".contains(c));
    let evidence = match value.len() {
        _ if is_code => None,
        _ if looks_random(value) => Some(Evidence::Name),
        6.. if is_mixed => Some(Evidence::Weak),
        _ => None,
    };
    (value, evidence)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PARTS: &str = "Key|SECRET|token|auth|credential|s|pass|word|wd|phrase|pwd|密码|密钥|令牌|Bearer|\
        Authorization|basic|-u|--user|--|api-|?|&x-amz-|sig|nature|:|:|=|=|>|：|是| is | | | |\t|\n|\\|\"|'|`|*|]|me|t";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_cues_miss_no_name(
            parts in prop::collection::vec(prop::sample::select(Vec::from_iter(PARTS.split('|'))), 1..14)
        ) {
            let text = parts.concat();
            let expected: Vec<_> = NAME.find_iter(text.as_bytes()).map(|it| it.range()).collect();
            prop_assert_eq!(Vec::from_iter(names(&text)), expected);
        }
    }
}
