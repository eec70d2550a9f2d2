//! On files made of every kind of slip, fixes converge and never make a file worse.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::agent::claude::{Frontmatter, Syntax};
use crate::base::text::lines_at;

const KEYS: [&str; 18] = [
    "paths",
    "# note",
    "description",
    "description",
    "description",
    "name",
    "when_to_use",
    "argument-hint",
    "Name",
    "Description",
    "user-invokable",
    "disable-model-invocation",
    "allowed-tools",
    "context",
    "metadata",
    "  note",
    "source",
    "Use when",
];
const WORDS: [&str; 48] = [
    "alpha",
    "beta ",
    " gamma",
    "中文",
    "😀",
    "true",
    "1.10",
    " ",
    ": ",
    ":",
    "：",
    " #",
    " # ",
    "#",
    "\"",
    "'",
    "\\",
    "\\n",
    "---",
    "-",
    "- ",
    "[",
    "]",
    "{",
    "}",
    "!",
    "&",
    "*",
    "|",
    ">",
    ",",
    "`",
    "\n",
    "\n  ",
    "\n\t",
    "\n  - ",
    "\n\n",
    "\u{3000}",
    "\u{200b}",
    "\u{feff}",
    "C:\\new",
    "\r",
    "...",
    "<b>",
    " x--force",
    "，",
    "“",
    "”",
];
const BODY_WORDS: [&str; 30] = [
    "text",
    " ",
    "\n",
    "中",
    "$1",
    "$5 cost",
    "awk ",
    "\\",
    "`",
    " !",
    "```",
    "\n```\n",
    "](",
    ")",
    "scripts",
    "/",
    "a.py",
    "a.md",
    "%",
    "#",
    "workflow/",
    "step01-",
    "mcp__",
    "__",
    "\u{200b}",
    "\u{e0041}",
    "${CLAUDE_SKILL_DIR}",
    "<",
    "\n---\n",
    ".",
];
const END: &str = "the end";

fn joined(words: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(words), 0..most).prop_map(|words| words.concat())
}

fn any_file() -> impl Strategy<Value = String> {
    let mostly =
        |usual, odd: &'static [&'static str]| prop_oneof![6 => Just(usual), 1 => select(odd)];
    let value = prop_oneof![joined(&WORDS[..7], 3), joined(&WORDS, 3), joined(&WORDS, 7)];
    let field = (select(&KEYS[..]), mostly(": ", &[":", "：", " : ", ":\t"]), value);
    let field = field.prop_map(|(key, colon, value)| format!("{key}{colon}{value}\n"));
    let open =
        mostly("---\n", &["\n---\n", "# T\n---\n", "\u{feff}---\n", "----\n", "", "```\n---\n"]);
    let close = mostly("---\n", &["", "--\n", " ---\n", "...\n", "\n# T\n", "---\n```\n"]);
    let parts = (open, prop::collection::vec(field, 1..4), close, joined(&BODY_WORDS, 12));
    (parts, prop::bool::weighted(0.2)).prop_map(|((open, fields, close, body), is_crlf)| {
        let text = format!("{open}{}{close}Body {body}\n{END}", fields.concat());
        if is_crlf { text.replace('\n', "\r\n") } else { text }
    })
}

fn is_read(text: &str) -> bool {
    matches!(Frontmatter::read(text).syntax, Syntax::Valid | Syntax::Lenient(_))
}

/// The author's words, which no fix may drop.
fn words(text: &str) -> [usize; 6] {
    ["alpha", "beta", "gamma", "中", "Body", "x--force"].map(|word| text.matches(word).count())
}

fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(256, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

#[test]
fn fixes_converge_and_never_make_a_file_worse() {
    let bench = Bench::new(&[("scripts/a.py", "")]);
    proptest!(config(), |(text in any_file())| {
        let before = bench.check(&text);
        let lines = lines_at(&text, 0..text.len()).count();
        prop_assert!(before.iter().all(|found| (1..=lines).contains(&found.line)));
        let was_sound = before.iter().all(|found| found.severity() != Severity::Error);
        for most in [Safety::Safe, Safety::Unsafe] {
            let fixed = bench.fixed(&text, most);
            prop_assert_eq!(&bench.fixed(&fixed, most), &fixed);
            prop_assert!(fixed.trim_end().ends_with(END), "{:?}", fixed);
            if was_sound {
                prop_assert_eq!(bench.errors(&fixed), [""; 0], "{:?}", fixed);
                prop_assert_eq!(is_read(&fixed), is_read(&text));
                let is_described = Frontmatter::read(&text).description().is_some();
                let (was, is) = (bench.listed(&text), bench.listed(&fixed));
                prop_assert!(!is_described || was.trim() == is.trim(), "{:?}", fixed);
            }
            // Only an unsafe fix replaces a value, and only that of a name or a switch.
            let may_remove = most == Safety::Unsafe
                && ["name", "user-invo", "disable-", "context"]
                    .iter()
                    .any(|key| text.to_lowercase().contains(key));
            prop_assert!(may_remove || words(&fixed) == words(&text), "{:?}", fixed);
            let description = |text: &str| Frontmatter::read(text).description();
            let was_whole = is_read(&text) && !bench.errors(&text).contains(&"cut-at-dashes");
            // Claude Code's second try takes a comment for the description, which is none to keep.
            let is_kept = description(&text).is_none_or(|read| read.starts_with('#')) || description(&fixed).is_some();
            prop_assert!(!was_whole || is_kept, "{:?}", fixed);
        }
    });
}

#[test]
fn a_sentence_typed_without_quotes_reaches_claude_whole_once_fixed() {
    const PARTS: [&str; 16] = [
        " alpha", "中文", ": x", "：", " #1", " \"b\"", "'s", "\\d", " --- x", " [a]", " {b}",
        " !c", " & d", " *e*", " `f`", " | g",
    ];
    let bench = Bench::new(&[]);
    let start = select(&["Word", "- a", "!a", "&a", "*a", "[a]", "@a", "\"a\" b", "中"][..]);
    proptest!(config(), |(start in start, rest in joined(&PARTS, 6))| {
        let sentence = format!("{start}{rest} ends");
        let text = described(&sentence);
        prop_assert_eq!(bench.errors(&text).is_empty(), bench.listed(&text) == sentence);
        prop_assert_eq!(bench.listed(&bench.fixed(&text, Safety::Unsafe)), sentence);
    });
}

#[test]
fn a_patch_gives_the_text_that_it_was_made_for() {
    const PARTS: [&str; 6] = ["a", "中", "丰", "\n", "\r\n", "line\n"];
    proptest!(config(), |(before in joined(&PARTS, 12), after in joined(&PARTS, 12))| {
        let base = Arc::new(crate::skill::Skill::from_text("a".as_ref(), before));
        prop_assert_eq!(Patch::to(&base, &after).applied(), after);
    });
}

#[test]
fn a_path_never_ends_with_both_kinds_of_slash() {
    let bench = Bench::new(&[("scripts/a.py", ""), ("scripts/sub/a.py", "")]);
    let starts = select(&["", r".\", r"..\", r"{baseDir}\", r"C:\", r"C:\My ", r"%DIR%\"][..]);
    let ends = select(&["a.py", r"sub\a.py", r"my\_a.py", r"新\a.py", r"my dir\a.py", "b.py"][..]);
    let wraps = select(&["", "`", "\""][..]);
    proptest!(config(), |(start in starts, end in ends, wrap in wraps)| {
        let text = with_body(&format!(r"Run {wrap}{start}scripts\{end}{wrap} now"));
        let fixed = bench.fixed(&text, Safety::Unsafe);
        prop_assert!(fixed == text || fixed == text.replace('\\', "/"), "{}", fixed);
    });
}
