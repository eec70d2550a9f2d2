//! The counter against known counts, against tokwc, and against its own assumptions about the vocabularies.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Vocabulary::{Claude3, Opus47, Opus48};
use super::alphabet::Kind;
use super::characters::{kind, leading_letters};

/// What tokwc adds for the framing of a message.
const TOKWC_FRAMING: [(super::Vocabulary, &str, usize); 2] =
    [(Opus47, "claude-opus-4-7", 11), (Opus48, "claude-opus-4-8", 6)];

/// Where tokwc and ctok differ, on `ẞ` and on many final newlines, we follow ctok, so those are left out.
const FRAGMENTS: &str = " | |  |\n|\n\n|\t|\r|\0|'|'|.|,|-|----------------|#|**|`|\"|(|)|7|2048|a|s|ll|ve|S|the|The|\
    HTTP|WiFi|internationalization|İ|Σ|ς|é|É|e\u{301}|中|文件|。|，|）|：|“|”|’|—|…|→|²|😀|\u{FE0F}|\u{200D}|\u{A0}|\
    \u{3000}|한글|ァー|कि|\u{94D}|\u{E4D}\u{E32}|\u{FEFF}|\u{E000}|\u{FDD0}|Привет|𐐀";

fn text() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>());
    prop::collection::vec(fragment, 1..12).prop_map(|fragments| fragments.concat())
}

/// Long enough for several blocks, which only ASCII fills.
fn prose() -> impl Strategy<Value = String> {
    let (ascii, others): (Vec<_>, Vec<_>) = FRAGMENTS.split('|').partition(|it| it.is_ascii());
    let fragment =
        prop_oneof![30 => prop::sample::select(ascii), 1 => prop::sample::select(others)];
    prop::collection::vec(fragment, 30..120).prop_map(|fragments| fragments.concat() + ".")
}

#[test]
fn counts_are_those_of_ctok() {
    for (text, expected) in [
        ("hello, world", [3, 4, 4]),
        ("NASA and WiFi like Tokenizers", [8, 15, 15]),
        ("It's what they’ll “say”, isn't it", [11, 15, 15]),
        ("'quoted' words", [5, 7, 6]),
        (" one space", [2, 2, 3]),
        ("  two spaces", [3, 5, 5]),
        ("2024-01-15\n\n", [7, 7, 6]),
        ("| a | b |\n|---|---|\n", [9, 11, 11]),
        ("把这份 PDF 转成表格，然后发给我。", [18, 20, 19]),
        ("fn main() { println!(\"✅ ok\"); }", [13, 16, 16]),
        ("Ünï ÜBER İstanbul x² ½", [13, 18, 18]),
        ("end\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n", [2, 2, 2]),
    ] {
        assert_eq!(
            [Claude3, Opus47, Opus48].map(|vocabulary| vocabulary.count(text)),
            expected,
            "{text:?}"
        );
    }
}

#[test]
fn nothing_costs_nothing() {
    assert_eq!([Claude3, Opus47, Opus48].map(|vocabulary| vocabulary.count("")), [0; 3]);
}

#[test]
fn long_runs_agree_with_tokwc() {
    let tokwc = tokwc::Tokenizer::for_model("claude-opus-4-8").unwrap();
    for unit in ["\n", " ", "\t", "-", "=", "─", "a", "9", "information", "中", "\u{301}\u{316}"]
    {
        for times in (1..70).chain([127, 128, 129, 1000, 5001]) {
            for text in [unit.repeat(times) + ".", format!("a {} b", unit.repeat(times))] {
                assert_eq!(Opus48.count(&text) + 6, tokwc.count(&text), "{times} of {unit:?}");
            }
        }
    }
}

/// Runs are priced apart, which is only right while no piece lies across two of them.
#[test]
fn no_piece_crosses_a_run() {
    let lists = [
        include_str!("../../assets/tokens/claude3.txt"),
        include_str!("../../assets/tokens/opus47.txt"),
    ];
    for line in lists.into_iter().flat_map(str::lines).filter(|line| !line.starts_with(r"\x")) {
        let bare = [r"\^", r"\!", r"\<"]
            .iter()
            .fold(line, |rest, marker| rest.strip_prefix(marker).unwrap_or(rest));
        let bare =
            bare.replace(r"\\", "/").replace(r"\n", "\n").replace(r"\t", "\t").replace(r"\s", " ");
        let bare = bare.strip_suffix(r"\>").unwrap_or(&bare);
        let Some(first) = bare.chars().next().filter(|_| !bare.contains(r"\x")) else { continue };
        let stays_in_its_run = match kind(first) {
            Kind::Single => line == first.to_string(),
            Kind::Blank => bare.chars().all(|c| c == first),
            Kind::Sign if super::runs::CONTRACTIONS.contains(&bare.trim_start_matches('\'')) => {
                true
            }
            same => !bare.contains('\\') && bare.chars().all(|c| kind(c) == same),
        };
        assert!(stays_in_its_run, "{line}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(47),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn blocks_agree_with_tokwc(text in prose()) {
        prop_assert_eq!(Opus48.count(&text) + 6, tokwc::Tokenizer::for_model("claude-opus-4-8")?.count(&text));
    }

    #[test]
    fn agrees_with_tokwc(text in text()) {
        for (vocabulary, model, framing) in TOKWC_FRAMING {
            prop_assert_eq!(vocabulary.count(&text) + framing, tokwc::Tokenizer::for_model(model)?.count(&text));
        }
    }

    #[test]
    fn what_a_thread_remembers_changes_no_count(text in text()) {
        let counts = |order: [super::Vocabulary; 2]| order.map(|vocabulary| vocabulary.count(&text));
        let [newer, older] = std::thread::scope(|scope| scope.spawn(|| counts([Opus48, Claude3])).join().unwrap());
        prop_assert_eq!(counts([Claude3, Opus48]), [older, newer]);
    }

    #[test]
    fn line_endings_change_no_count(text in text()) {
        prop_assert_eq!(Claude3.count(&text.replace('\n', "\r\n")), Claude3.count(&text));
    }

    #[test]
    fn any_text_has_a_bounded_count(text in any::<String>()) {
        // NFC can triple a character's bytes, and a one-byte word has three markers.
        prop_assert!(Claude3.count(&text) <= 4 * text.len() + 1);
    }

    #[test]
    fn letters_are_counted_in_one_step(bytes in prop::array::uniform16(prop_oneof![8 => b'A'..=b'z', 1 => any::<u8>()])) {
        let expected = bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        prop_assert_eq!(leading_letters(u128::from_le_bytes(bytes)), expected);
    }
}
