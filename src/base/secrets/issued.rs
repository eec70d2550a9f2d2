//! Credentials in the format of a known issuer.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::Regex;

use super::{
    Evidence, PLACEHOLDER_MARKS, Secret, ascii_regex, distinct_characters, has_mark, unless_sample,
};

/// Each kind, what it starts with, and the rest of it.
const FORMATS: [(&str, &[&str], &str); 22] = [
    ("an Anthropic API key", &["sk-ant-"], r"[a-z]+\d\d-[\w-]{20,}"),
    ("an API key", &["sk-proj-", "sk-svcacct-", "sk-admin-", "sk-or-v1-"], r"[\w-]{32,}"),
    ("an API key", &["sk-", "gsk_", "xai-", "pplx-", "tvly-", "r8_"], "[A-Za-z0-9]{32,}"),
    ("a GitHub token", &["ghp_", "gho_", "ghs_", "ghu_", "ghr_"], "[A-Za-z0-9]{36,}"),
    ("a GitHub token", &["github_pat_"], r"\w{60,}"),
    ("a GitLab token", &["glpat-", "glrt-", "gldt-"], r"[\w-]{20,}"),
    ("an AWS access key", &["AKIA", "ASIA"], r"[A-Z0-9]{16}\b"),
    ("an Alibaba Cloud key", &["LTAI"], r"[A-Za-z0-9]{16,20}\b"),
    ("a Tencent Cloud key", &["AKID"], r"[A-Za-z0-9]{32}\b"),
    ("a Google API key", &["AIza"], r"[\w-]{35,}"),
    ("a Google OAuth secret", &["GOCSPX-", "ya29."], r"[\w-]{28,}"),
    ("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], r"\d+-[\w-]{20,}"),
    ("a Stripe key", &["sk_live_", "rk_live_", "sk_test_", "whsec_"], "[A-Za-z0-9]{24,}"),
    ("an npm token", &["npm_"], "[A-Za-z0-9]{36,}"),
    ("a PyPI token", &["pypi-AgE"], r"[\w-]{50,}"),
    ("a Hugging Face token", &["hf_"], "[A-Za-z0-9]{34,}"),
    ("a SendGrid key", &["SG."], r"[\w-]{22}\.[\w-]{43}"),
    ("an access token", &["ntn_", "lin_api_", "shpat_", "dop_v1_", "sbp_"], "[A-Za-z0-9]{32,}"),
    ("a JSON web token", &["eyJ"], r"[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}"),
    ("a Telegram bot token", &[":AA"], r"[\w-]{33}\b"),
    ("a webhook's secret", &["hooks.slack.com/services/"], r"T\w+/B\w+/\w{20,}"),
    ("a webhook's secret", &["/api/webhooks/", "/bot/v2/hook/"], r"(?:\d+/)?[\w-]{36,}"),
];
/// Starts as short as this also occur within words, and in base64.
const AMBIGUOUS_STARTS: [&str; 9] =
    ["sk-", "hf_", "r8_", "SG.", "AKIA", "ASIA", "LTAI", "AKID", "AIza"];
/// Every format has an unbroken run of this many letters, digits, `_` and `-`.
const SHORTEST_RUN: usize = 20;

/// Up to this length, a look at the text is cheaper than making the patterns.
const SHORT_TEXT: usize = 4096;

/// What parts the lines of a key, in a file, a string, a quotation or a diff.
const GAP: &str = r#"(?:[\s+>"',-]|\\[nr])+"#;

static ISSUED: LazyLock<Regex> = LazyLock::new(|| {
    let format = |(_, starts, rest): (_, &[&str], _)| {
        format!("(?:{}){rest}", starts.join("|").replace('.', r"\."))
    };
    ascii_regex(&FORMATS.map(format).join("|"))
});

static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let headers = format!(r"(?:{GAP}(?:Proc-Type|DEK-Info|Version|Comment):[ -\[]*)*");
    let lines = format!("(?:{GAP}[A-Za-z0-9+/=]{{40,}})+");
    let end = format!("(?:(?:{GAP}[A-Za-z0-9+/=]+){{0,2}}{GAP}END )?");
    ascii_regex(&format!("PRIVATE KEY(?: BLOCK)?-----{headers}{lines}{end}"))
});

pub(super) fn find(text: &str) -> impl Iterator<Item = Secret> {
    let may_hold_one = text.len() > SHORT_TEXT || (has_long_run(text) && has_start(text));
    may_hold_one.then(|| tokens(text)).into_iter().flatten().chain(private_keys(text))
}

fn has_long_run(text: &str) -> bool {
    let is_break = |byte: &u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'-');
    let mut rest = text.as_bytes();
    // From the back, so that most bytes are skipped.
    while let Some(run) = rest.get(..SHORTEST_RUN) {
        let Some(at) = run.iter().rposition(is_break) else { return true };
        rest = &rest[at + 1..];
    }
    false
}

fn has_start(text: &str) -> bool {
    static STARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let starts = FORMATS.iter().flat_map(|format| format.1);
        let kind = Some(AhoCorasickKind::ContiguousNFA);
        AhoCorasick::builder().kind(kind).build(starts).expect("the starts are few")
    });
    STARTS.find_overlapping_iter(text).any(|it| !is_part(&text[..it.start()], &text[it.range()]))
}

fn is_part(before: &str, start: &str) -> bool {
    AMBIGUOUS_STARTS.contains(&start) && ends_in_word(before)
}

fn tokens(text: &str) -> impl Iterator<Item = Secret> {
    ISSUED.find_iter(text.as_bytes()).filter_map(|found| {
        let token = &text[found.range()];
        let (kind, start) = FORMATS.iter().find_map(|(kind, starts, _)| {
            Some((*kind, starts.iter().find(|start| token.starts_with(**start))?))
        })?;
        let rest = &token[start.len()..];
        if is_part(&text[..found.start()], start)
            || distinct_characters(rest) < 9
            || has_mark(rest, &PLACEHOLDER_MARKS)
        {
            return None;
        }
        // A webhook's address stays readable.
        let from = found.start() + if start.ends_with('/') { start.len() } else { 0 };
        let evidence = unless_sample(token, Evidence::Format);
        Some(Secret { range: from..found.end(), kind, evidence })
    })
}

/// Whether what follows `before` goes on with a word, or with base64. An escape is no word.
fn ends_in_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] => false,
        bytes @ [.., b'+' | b'/'] => {
            let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
            bytes.last_chunk::<40>().is_some_and(|run| run.iter().all(is_base64))
        }
        bytes => bytes.last().is_some_and(u8::is_ascii_alphanumeric),
    }
}

fn private_keys(text: &str) -> impl Iterator<Item = Secret> {
    let blocks = text.contains("PRIVATE KEY").then(|| PRIVATE_KEY.find_iter(text.as_bytes()));
    blocks.into_iter().flatten().filter_map(|found| {
        let block = text[found.range()].trim_end_matches("END ").trim_end_matches('-');
        let key = block.split_once("-----")?.1.trim_start();
        let end = found.start() + block.len();
        (distinct_characters(key) >= 10).then(|| Secret {
            range: end - key.len()..end,
            kind: "a private key",
            evidence: unless_sample(key, Evidence::Format),
        })
    })
}
