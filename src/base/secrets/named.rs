//! Values that are given to a name such as `API_KEY` or `password`, whoever issued them.

use std::sync::LazyLock;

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
/// What makes a `key` a credential, and not the key of a map or of a cache.
const KEY_QUALIFIERS: [&str; 8] =
    ["api", "access", "secret", "private", "app", "auth", "account", "subscription"];

pub(super) fn find(text: &str) -> impl Iterator<Item = Secret> {
    let mut searched = 0;
    NAME.find_iter(text.as_bytes()).filter_map(move |name| {
        if name.end() < searched {
            return None;
        }
        let (before, rest) = (&text[..name.start()], &text[name.end()..]);
        let name = text[name.range()].to_ascii_lowercase();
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
