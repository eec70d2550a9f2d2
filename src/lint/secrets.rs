//! Finds credentials in text by their issuers' formats, and covers them wherever text is shown.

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

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let formats = FORMATS.map(|(_, start, rest)| format!("(?:{start}){rest}"));
    RegexBuilder::new(&formats.join("|")).unicode(false).build().expect("the pattern is valid")
});

/// Each credential in `text`, with what kind it is.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    PATTERN.find_iter(text.as_bytes()).filter_map(|found| {
        let (before, secret) = (&text[..found.start()], &text[found.range()]);
        let has_start = |starts: &str| starts.split('|').any(|start| secret.starts_with(start));
        let (kind, start, _) = FORMATS.iter().find(|(_, starts, _)| has_start(starts))?;
        let is_in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "+/".contains(c));
        let (lower, is_long) = (secret.to_ascii_lowercase(), secret.len() > 200);
        let is_sample = !is_long && SAMPLE_MARKS.iter().any(|mark| lower.contains(mark));
        let is_random = lower.bytes().map(|b| 1_u128 << b).fold(0, |a, b| a | b).count_ones() >= 10;
        (is_random && !is_sample && (!is_in_word || *start == "k_live_"))
            .then(|| (found.range(), *kind))
    })
}

/// `text` with stars for each credential, byte for byte, so that positions in it hold.
pub(super) fn covered(text: &str) -> Cow<'_, str> {
    let mut covered = Cow::Borrowed(text);
    for (range, _) in find(text) {
        let star = |byte| if byte == b'\n' { '\n' } else { '*' };
        let stars: String = text[range.clone()].bytes().map(star).collect();
        covered.to_mut().replace_range(range, &stars);
    }
    covered
}
