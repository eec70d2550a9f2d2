//! Finds credentials in text by their formats and names, and covers them wherever text is shown.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Each kind, what it starts with, and the rest of it.
const FORMATS: [(&str, &str, &str); 11] = [
    ("an Anthropic API key", "sk-ant-", r"[a-z]+\d\d-[\w-]{40,}"),
    ("an API key", "sk-", r"(?:proj-[\w-]{40,}|(?:or-v1-)?[A-Za-z0-9]{32,})"),
    ("a GitHub token", "ghp_|gho_|ghs_|ghu_", "[A-Za-z0-9]{36,}"),
    ("a GitHub token", "github_pat_", r"\w{60,}"),
    ("a GitLab token", "glpat-", r"[\w-]{20,}"),
    ("an AWS access key", "AKIA", "[A-Z2-7]{16}"),
    ("a Google API key", "AIza", r"[\w-]{35}"),
    ("a Slack token", "xoxb-|xoxp-", r"\d{8,}-[\w-]{20,}"),
    ("a Stripe key", "k_live_", "[A-Za-z0-9]{24,}"),
    ("an npm token", "npm_", "[A-Za-z0-9]{36}"),
    ("a private key", "PRIVATE KEY-----", r"(?:[\s+-]|\\n)+[A-Za-z0-9+/]{60}(?:[\w+/=\r\n]|\\n)*"),
];
/// Samples in documents are made of these.
const SAMPLE_MARKS: [&str; 8] =
    ["example", "xxxx", "your", "1234567", "abcdef", "000000", "fake", "test"];

/// A value that is given to a name such as `API_KEY`, whoever issued it.
const ASSIGNMENT: &str = r#"(?i)(?:(?:api_?-?key|secret|secret_?key|access_?key|token|password|passwd)["']?\s?[:=]\s?["']?|bearer )([\w+/.=-]{16,})"#;

static ISSUED: LazyLock<Regex> = LazyLock::new(|| {
    ascii(&FORMATS.map(|(_, start, rest)| format!("(?:{start}){rest}")).join("|"))
});
static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| ascii(ASSIGNMENT));

fn ascii(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}

fn looks_real(secret: &str) -> bool {
    let lower = secret.to_ascii_lowercase();
    let is_sample = secret.len() < 200 && SAMPLE_MARKS.iter().any(|mark| lower.contains(mark));
    !is_sample && lower.bytes().fold(0_u128, |seen, byte| seen | 1 << byte).count_ones() >= 10
}

/// Each credential in an issuer's format, with what kind it is.
pub(super) fn issued(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    ISSUED.find_iter(text.as_bytes()).filter_map(|found| {
        let (before, secret) = (&text[..found.start()], &text[found.range()]);
        let has_start = |starts: &str| starts.split('|').any(|start| secret.starts_with(start));
        let (kind, start, _) = FORMATS.iter().find(|(_, starts, _)| has_start(starts))?;
        let is_in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "+/".contains(c));
        (looks_real(secret) && (!is_in_word || *start == "k_live_")).then(|| (found.range(), *kind))
    })
}

/// Each value that is named as a credential and mixes digits in, as no name in code does.
pub(super) fn assigned(text: &str) -> impl Iterator<Item = Range<usize>> {
    let values = ASSIGNED.captures_iter(text.as_bytes()).filter_map(|found| found.get(1));
    values.map(|value| value.range()).filter(|value| {
        let runs = text[value.clone()].split(|c: char| !c.is_ascii_digit());
        runs.filter(|digits| !digits.is_empty()).count() >= 3 && looks_real(&text[value.clone()])
    })
}

/// `text` with stars for each credential, byte for byte, so that positions in it hold.
pub(super) fn covered(text: &str) -> Cow<'_, str> {
    let mut covered = Cow::Borrowed(text);
    for range in issued(text).map(|(range, _)| range).chain(assigned(text)) {
        let star = |byte| if byte == b'\n' { '\n' } else { '*' };
        let stars: String = text[range.clone()].bytes().map(star).collect();
        covered.to_mut().replace_range(range, &stars);
    }
    covered
}
