//! What the renderer makes of ordinary, Chinese and hostile text.

use proptest::prelude::*;
use ratatui::style::Modifier;

use super::*;
use crate::base::text::is_control;

fn render_as(text: &str, format: &Format, width: usize, colour: Colour) -> Page {
    Renderer { width, theme: &Theme::built_in("terminal").unwrap(), colour }.render(text, format)
}

fn page(text: &str, width: usize) -> Page {
    render_as(text, &Format::Markdown, width, Colour::Off)
}

fn plain(text: &str, width: usize) -> String {
    to_plain(&page(text, width).lines)
}

const SAMPLE: &str = "# Title\n\nSome *text* with a [long link text](a/b.md#top) that\nwraps.\n\n\
    ## Next step\n\n- one\n  1. nested and long enough to wrap around\n  2. two\n- [x] done\n- [ ] open\n\n\
    > quoted\n>\n> > twice\n\n```python\ndef f():\n\treturn 'a string that is too long for a row'\n```\n\n\
    | Name | Use | n |\n|---|---|--:|\n| pdf | Fills forms and merges many files | 7 |\n| 文章 | 写作 | 12 |\n\n\
    <example>\nkept\n</example>\n\n---\n";

#[test]
fn blocks() {
    insta::assert_snapshot!(plain(SAMPLE, 36));
}

#[test]
fn a_table_too_wide_becomes_records() {
    let table = "| Alpha | Beta | Gamma |\n|-|-|-|\n| first cell | second cell | third cell |";
    let rule = "─".repeat(20);
    let records =
        format!("{rule}\nAlpha: first cell\nBeta: second cell\nGamma: third cell\n{rule}\n");
    assert_eq!(plain(table, 20), records);
}

#[test]
fn chinese_breaks_anywhere_but_before_a_stop_or_after_a_bracket() {
    assert_eq!(plain("一二三四，五六「七八」\n九", 8), "一二三\n四，五六\n「七八」\n九\n");
    assert_eq!(plain("使用Python命名", 8), "使用\nPython命\n名\n");
}

#[test]
fn chinese_emphasis_closes_after_punctuation() {
    let page = page("**注意：**中文**「重要」**内容 `**a：**b`", 80);
    let bold = page.lines[0].iter().filter(|span| span.style.add_modifier.contains(Modifier::BOLD));
    assert_eq!(bold.map(|span| &*span.content).collect::<Vec<_>>(), ["注意：", "「重要」"]);
    assert_eq!(to_plain(&page.lines), "注意：中文「重要」内容 **a：**b\n");
}

#[test]
fn links_anchors_and_lines_know_their_rows() {
    let page = page(SAMPLE, 24);
    let text = |(row, bytes): &(usize, std::ops::Range<usize>)| {
        page.lines[*row].to_string()[bytes.clone()].to_owned()
    };
    assert_eq!(page.links[0].target, "a/b.md#top");
    assert_eq!(page.links[0].places.iter().map(text).collect::<Vec<_>>(), ["long", "link text"]);
    let row = page.row_of_anchor("next-step").unwrap();
    assert_eq!(page.lines[row].to_string(), "## Next step");
    assert_eq!((page.line_of_row(row), page.row_of_line(6)), (6, row));
}

#[test]
fn colour_changes_no_row_and_can_be_cancelled() {
    let render = |colour| render_as(SAMPLE, &Format::Markdown, 36, colour).lines;
    let (off, on) = (render(Colour::Off), render(Colour::While(&|| true)));
    assert_eq!(to_plain(&on), to_plain(&off));
    assert_ne!(to_ansi(&on), to_ansi(&off));
    assert_eq!(render(Colour::While(&|| false)), off);
}

#[test]
fn source_has_line_numbers() {
    let page = render_as("a\tb\r\n0123456789", &Format::Source("x.sh".into()), 10, Colour::Off);
    assert_eq!(to_plain(&page.lines), "1  a   b\n2  0123456\n   789\n");
}

#[test]
fn hostile_sizes_are_bounded() {
    assert_eq!(plain(&(">".repeat(50_000) + " deep"), 12), "▎ ▎ ▎ deep\n");
    let long = format!("```js\n{}\n```", "a=(".repeat(133_000));
    assert_eq!(render_as(&long, &Format::Markdown, 102, Colour::While(&|| true)).lines.len(), 3990);
    let many = page(&"a\n\n".repeat(100_000), 60);
    assert!(many.lines.len() == 50_001 && many.lines[50_000].to_string().contains("cut"));
}

#[test]
fn rows_break_by_unicodes_rules_beside_cjk_and_at_spaces_elsewhere() {
    use super::wrap::{Break, rows};
    let split = |text: &'static str, columns| -> Vec<_> {
        rows(text, columns, Break::Words).into_iter().map(|row| &text[row]).collect()
    };
    assert_eq!(split("一二三四。五", 8), ["一二三", "四。五"]);
    assert_eq!(split("一二三《四》", 8), ["一二三", "《四》"]);
    assert_eq!(split("あいうきゃく", 8), ["あいう", "きゃく"]);
    assert_eq!(split("then call /name --all", 12), ["then call", "/name --all"]);
}

#[test]
fn cutting_counts_columns() {
    assert_eq!([cut("文章写作", 5), cut("文章", 4), cut("abc", 0)], ["文章…", "文章", ""]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rows_fit_and_hold_no_control(
        parts in prop::collection::vec(prop::sample::select(vec![
            "\n", "\n\n", "> ", "- ", "1. ", "# ", "```", "`", "**", "|a|b|\n|-|-|\n", "|", "[", "](x)", "<b>",
            "word ", "中文", "，", "\t", "\r", "\x1b[2J", "&#27;", "&#x202e;", "\u{9b}", "👩‍💻", "    ", "---",
        ]), 0..40),
        columns in 8..60usize,
    ) {
        for format in [Format::Markdown, Format::Source("md".into())] {
            for line in render_as(&parts.concat(), &format, columns, Colour::Off).lines {
                let text = line.to_string();
                prop_assert!(width(&text) <= columns, "{text:?}");
                prop_assert!(!text.contains(|c| is_control(c) || c == '\n' || c == '\t'), "{text:?}");
            }
        }
    }
}
