//! The rules that read the frontmatter.

use super::*;

#[test]
fn a_misread_description_is_an_error_and_its_fix_lists_what_was_meant() {
    let bench = Bench::new(&[]);
    for (source, rule, meant) in [
        ("Fix issue #12 in C# code", "cut-at-hash", None),
        ("Use the # symbol", "cut-at-hash", None),
        ("#1 tool", "cut-at-hash", None),
        ("生成小红书 #话题 标签", "cut-at-hash", None),
        ("用 # 号标记标题", "cut-at-hash", None),
        ("Fix issue\n  #12 now", "cut-at-hash", Some("Fix issue #12 now")),
        ("Before --- after", "cut-at-dashes", None),
        ("Before ---\n# note\npaths:\n- a", "cut-at-dashes", Some("Before ---")),
        ("|\n  a\n  ---\n  b", "cut-at-dashes", Some("a --- b")),
        ("!urgent fix", "misread-value", None),
        ("&more stuff", "misread-value", None),
        ("[TODO]", "misread-value", None),
        ("1.10", "misread-value", None),
        ("\n  Use when: asked", "misread-value", Some("Use when: asked")),
        ("Starts\nUse when: asked", "misread-value", Some("Starts Use when: asked")),
        (r#""In C:\new\table""#, "misread-value", Some(r"In C:\new\table")),
        (r#""Say \"hi\" in C:\Users""#, "broken-yaml", Some(r#"Say "hi" in C:\Users"#)),
        ("'It's broken'", "broken-yaml", Some("It's broken")),
        ("\"当用户说\"写长文\"时\"", "broken-yaml", Some("当用户说\"写长文\"时")),
        ("\"a\" or \"b\"", "broken-yaml", None),
        ("\"Never closed", "broken-yaml", Some("Never closed")),
        ("第一行\n第二行：触发", "broken-yaml", Some("第一行 第二行：触发")),
        ("Starts\n  and says: more", "broken-yaml", Some("Starts and says: more")),
        ("|\n  Block\nsource: a: b", "broken-yaml", Some("Block")),
        ("Text\n  model: opus", "broken-yaml", Some("Text")),
        ("Text\nversion：1", "broken-yaml", Some("Text")),
        ("Text\nmetadata:\n  glob: *.md", "broken-yaml", Some("Text")),
    ] {
        for text in [described(source), described(source).replace('\n', "\r\n")] {
            assert_eq!(bench.errors(&text), [rule], "{text:?}");
            let fixed = bench.fixed(&text, Safety::Unsafe);
            assert_eq!(bench.listed(&fixed), meant.unwrap_or(source), "{text:?}");
            assert_eq!(bench.errors(&fixed), [""; 0], "{fixed:?}");
            assert_eq!(fixed.matches('\r').count() == fixed.lines().count(), text.contains('\r'));
        }
    }
}

#[test]
fn frontmatter_that_is_not_found_is_put_right() {
    let bench = Bench::new(&[]);
    for (text, rule, safety) in [
        ("\n---\ndescription: a\n---\nBody", "frontmatter-ignored", Safety::Safe),
        ("\u{feff}\r\n---\r\ndescription: a\r\n---\r\nBody", "frontmatter-ignored", Safety::Safe),
        ("----\ndescription: a\n---\nBody", "frontmatter-ignored", Safety::Safe),
        ("---\rdescription: a\r---\rBody", "frontmatter-ignored", Safety::Safe),
        ("# Title\n---\ndescription: a\n---\nBody", "frontmatter-ignored", Safety::Unsafe),
        ("```yaml\n---\ndescription: a\n---\n```\nBody", "frontmatter-ignored", Safety::Unsafe),
        ("name: demo\ndescription: a\n---\nBody", "frontmatter-ignored", Safety::Unsafe),
        ("———\ndescription: a\n———\nBody", "frontmatter-ignored", Safety::Unsafe),
        ("---\ndescription: a\nBody", "frontmatter-unclosed", Safety::Unsafe),
        (
            "---\ndescription: a\n\n# Title\n\nText\n\n---\nBody",
            "frontmatter-unclosed",
            Safety::Unsafe,
        ),
        ("---\ndescription：a\n---\nBody", "broken-yaml", Safety::Safe),
        ("---\ndescription:a\n---\nBody", "broken-yaml", Safety::Safe),
        ("---\nDescription: a\n---\nBody", "misspelt-key", Safety::Safe),
        ("---\ndescripton: a\n---\nBody", "misspelt-key", Safety::Unsafe),
    ] {
        assert_eq!(bench.errors(text), [rule], "{text:?}");
        assert_eq!(bench.check(text)[0].fix.as_ref().unwrap().safety, safety, "{text:?}");
        let fixed = bench.fixed(text, safety);
        assert_eq!((&*bench.listed(&fixed), fixed.ends_with("Body")), ("a", true), "{fixed:?}");
    }
}

#[test]
fn valid_look_alikes_are_no_errors() {
    let bench = Bench::new(&[]);
    let sources = [
        "Formats code. # keep it short",
        "Formats code #TODO shorten",
        "写长文时使用 # 待完善",
        "C# and F# code",
        "\"Fix issue #12\" # quoted",
        "Use when: slow, in #general",
        "\"One\\nTwo, as in Examples:\\nfoo\"",
        "a -- b — c",
        ">\n  a\n  # b\n  model: c",
        "a\nCreated by: me",
        "a\nuser-invocable: No\nuser-invokable: false",
        "a\ncontent: x\nmode: y\ntools: z\nagents: [a]\npath: p\ndescription_zh: b",
        "a\nmetadata:\n  description: b\n  Name: c",
        "a\ncontext: inline\nargument-hint: [x] # c",
    ];
    let texts = [
        "---\nx: &a Text\ndescription: *a\n---\n",
        "---\nname: a\n\n# note\ndescription: a\n ---\nBody",
        "---\ndescription: a\n  ---\nBody\n\n---\nMore",
        "# Title\n\nText\n\n---\n\nContext: none\n\n---\n",
        "# Title\nWrite:\n```yaml\n---\nname: x\ndescription: a\n---\n```\n",
        "",
    ];
    for text in sources.map(described).into_iter().chain(texts.map(String::from)) {
        assert_eq!(bench.errors(&text), [""; 0], "{text:?}");
    }
}

#[test]
fn fields_that_claude_code_passes_over_are_errors() {
    let bench = Bench::new(&[]);
    for (line, rule, fixed) in [
        ("user-invokable: false", "misspelt-key", "user-invocable: false"),
        ("when to use: now", "misspelt-key", "when_to_use: now"),
        ("allowedTools: Read", "misspelt-key", "allowed-tools: Read"),
        ("path: src/**", "misspelt-key", "paths: src/**"),
        ("disable-model-invocation: ture", "unusable-value", "disable-model-invocation: true"),
        ("context: Fork", "unusable-value", "context: fork"),
    ] {
        let text = described(&format!("a\n{line}"));
        assert_eq!(bench.errors(&text), [rule], "{line}");
        assert_eq!(bench.fixed(&text, Safety::Unsafe), described(&format!("a\n{fixed}")));
    }
    let grant = described("a\nallowed_tools: Bash");
    assert_eq!(bench.fixed(&grant, Safety::Safe), grant);
}

#[test]
fn setting_a_field_never_takes_the_lines_below_it() {
    let text = "---\ndescription: a\nname:\n ---\nBody\n\n---\nMore";
    assert!(Bench::new(&[]).fixed(text, Safety::Unsafe).ends_with(" ---\nBody\n\n---\nMore"));
}

#[test]
fn a_finding_points_at_its_cause_and_says_what_claude_gets() {
    let bench = Bench::new(&[]);
    let found =
        check_draft(&bench.with(&described("修复 #12 号")), bench.id(), &Options::default());
    let excerpt = found[0].excerpt.as_ref().unwrap();
    assert_eq!((found[0].line, found[0].column), (3, 17));
    assert_eq!(&excerpt.text[excerpt.marked.clone()], "#12 号");
    assert!(found[0].message.ends_with("Claude gets \"修复\""), "{found:?}");
}

#[test]
fn the_specification_counts_characters_and_the_listing_utf16_units() {
    let bench = Bench::new(&[]);
    let of_length = |filler: &str, count| described(&format!("当用户{}", filler.repeat(count)));
    assert_eq!(bench.rules(&of_length("写", 1_021)), [""; 0]);
    assert_eq!(bench.rules(&of_length("写", 1_022)), ["field-too-long"]);
    assert_eq!(bench.errors(&of_length("写", 1_533)), [""; 0]);
    assert_eq!(bench.errors(&of_length("写", 1_534)), ["description-cut"]);
    assert_eq!(bench.errors(&of_length("😀", 800)), ["description-cut"]);
}

#[test]
fn warnings_and_hints_tell_faults_from_look_alikes() {
    let bench = Bench::new(&[]);
    let named = |name: &str| SOUND.replace("name: demo", name);
    for (text, rules) in [
        (SOUND.into(), &[][..]),
        (named("name: Demo"), &["invalid-name"]),
        (named("name: other"), &["name-mismatch"]),
        (named("version: 1"), &["missing-name"]),
        (named("name: demo\nname: demo"), &["lenient-yaml"]),
        (named("name: demo\nmetadata: {a: 1, a: 2}"), &["lenient-yaml"]),
        (named("name: demo\n# skilltui: ignore has-hooks, no-such"), &["bad-lint-setting"; 2]),
        (named("name: other\n# skilltui: ignore name-mismatch"), &[]),
        (named(&format!("name: demo\nx: {}", "y".repeat(70_000))), &["too-large"]),
        (file("name: demo"), &["missing-description"]),
        (described("Fills PDF forms. Use when: asked"), &["lenient-yaml"]),
        (described("Fills <form> tags when asked"), &["xml-in-description"]),
        (described("Sorts PDF pages when a < b or a -> b"), &[]),
        (described("Helps with documents"), &["vague-description"]),
        (described("处理各种文件的工具"), &["vague-description"]),
        (described("Fills in PDF forms"), &["no-occasion"]),
        (described("实时同步当前分支的代码"), &["no-occasion"]),
        (described("创作公众号长文。当用户说「写长文」时触发。"), &[]),
        (described("Rellena formularios en PDF cuando el usuario lo pide y no antes"), &[]),
        (described("I can fill PDF forms when asked"), &["first-person"]),
        (described("我可以在需要时填写表格"), &["first-person"]),
        (described("填写表格。用户说“好。我能填吗”时使用"), &[]),
    ] {
        assert_eq!(bench.rules(&text), rules, "{text:.200}");
    }
}

#[test]
fn a_list_with_the_wrong_punctuation_is_an_error_and_its_fix_gives_the_items() {
    let bench = Bench::new(&[]);
    let file = |field: &str| described(&format!("Text\n{field}"));
    for (field, fixed) in [
        ("paths: src/**，lib/**", "paths: src/**, lib/**"),
        ("paths: 文档/**、草稿/*.md", "paths: 文档/**, 草稿/*.md"),
        ("paths: src/*.{ts，tsx}", "paths: [\"src/*.{ts,tsx}\"]"),
        ("paths: [“*.md”，“*.rs”]", "paths: [\"*.md\", \"*.rs\"]"),
        ("paths:\n  - ‘*.md’ # why\n  - a", "paths:\n  - \"*.md\" # why\n  - a"),
        ("paths: “a/**”, “b/**”", "paths: [\"a/**\", \"b/**\"]"),
        ("paths: 【a/**，b/**】", "paths: [\"a/**\", \"b/**\"]"),
        ("allowed-tools: Read，Bash（git *）", "allowed-tools: Read, Bash(git *)"),
        ("disallowed-tools: [“Write”]", "disallowed-tools: [\"Write\"]"),
        ("arguments: 标题，作者", "arguments: 标题 作者"),
    ] {
        assert_eq!(bench.errors(&file(field)), ["list-punctuation"], "{field}");
        assert_eq!(bench.fixed(&file(field), Safety::Unsafe), file(fixed));
    }
    for field in [
        "paths: 会议，纪要/**",
        "paths: 【草稿】/**, 报告（终稿）.md, it’s/**",
        "allowed-tools: Bash(echo “好”，（是）)",
    ] {
        assert_eq!(bench.errors(&file(field)), [""; 0], "{field}");
    }
}

#[test]
fn a_comment_and_a_repeated_field_keep_their_words() {
    let bench = Bench::new(&[]);
    for (lines, fixed) in [
        ("# --- run with --force ---", "# === run with --force ==="),
        ("#----notes----", "#====notes===="),
        ("# see a---b", "# see a---b"),
        ("license: MIT\nlicense: ISC", "# license: MIT\nlicense: ISC"),
    ] {
        let text = |lines| file(&format!("name: demo\n{lines}\ndescription: Text"));
        assert_eq!(bench.fixed(&text(lines), Safety::Unsafe), text(fixed));
    }
}

#[test]
fn no_fix_moves_the_end_of_a_frontmatter_that_is_read() {
    let bench = Bench::new(&[]);
    for text in [
        "---\nname: ---\nDescription: \nUse when: \n---\nBody",
        "---\nname: demo\n\ndescription: a\n ---\nBody",
    ] {
        assert_eq!(bench.fixed(text, Safety::Unsafe), text);
    }
}
