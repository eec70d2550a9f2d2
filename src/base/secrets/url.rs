//! Credentials before the `@` of a URL.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Evidence, Secret, distinct_characters, is_placeholder, looks_random, unless_sample};

/// What documents write in a password's place.
const STAND_INS: [&str; 9] =
    ["password", "passwd", "pass", "pwd", "pw", "secret", "token", "key", "x-oauth-basic"];

pub(super) fn find(text: &str) -> impl Iterator<Item = Secret> {
    static SCHEME_END: LazyLock<Finder> = LazyLock::new(|| Finder::new("://"));
    SCHEME_END.find_iter(text.as_bytes()).filter_map(|at| in_authority(text, at + 3))
}

fn in_authority(text: &str, start: usize) -> Option<Secret> {
    let is_end = |c: char| !c.is_ascii_graphic() || "/\"'`<>\\".contains(c);
    let (user_info, host) = text[start..].split(is_end).next()?.rsplit_once('@')?;
    let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
    let is_port = password.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['?', '#']);
    if host.is_empty() || is_port || user.contains(['?', '#']) {
        return None;
    }
    let end = start + user_info.len();
    if looks_random(user) && !is_placeholder(user) {
        let evidence = unless_sample(user, Evidence::Name);
        return Some(Secret { range: start..end, kind: "a token in a URL", evidence });
    }
    let is_name = password.contains('_')
        && password.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_stand_in = STAND_INS.iter().any(|word| password.eq_ignore_ascii_case(word));
    if distinct_characters(password) < 2
        || password == user
        || is_name
        || is_stand_in
        || is_placeholder(password)
    {
        return None;
    }
    let is_local = ["localhost", "127.0.0.1", "example."].iter().any(|mark| host.contains(mark));
    let is_strong =
        distinct_characters(password) >= 7 && !password.bytes().all(|c| c.is_ascii_lowercase());
    let evidence = if is_strong && !is_local { Evidence::Format } else { Evidence::Weak };
    Some(Secret {
        range: end - password.len()..end,
        kind: "a password in a URL",
        evidence: unless_sample(password, evidence),
    })
}
