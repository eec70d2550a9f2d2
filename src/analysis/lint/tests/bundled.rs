//! The rules that read the body and the bundled files.

use super::*;

/// In the format of a GitHub token, but made up, and in parts so that no scanner trips on it.
fn token() -> String {
    ["gh", "p_", &"Zq8Lm3Vt6Kw9".repeat(3)].concat()
}

#[test]
fn what_is_rewritten_or_run_by_accident_is_told_from_what_is_meant() {
    let bench = Bench::new(&[]);
    for (body, rules) in [
        ("Run `awk '{s += $1}'`.", &["accidental-placeholder"][..]),
        ("Run `awk '{print $1}'`.", &[]),
        ("It costs $5.", &["accidental-placeholder"]),
        ("每月费用 $3。", &["accidental-placeholder"]),
        ("```bash\nf() {\n  echo $1\n}\n```", &["accidental-placeholder"]),
        ("Fix issue $0, then run `gh issue view $0`.", &[]),
        ("It costs $10, $2.50, US$1 or \\$5.", &[]),
        ("Write `` !`date` `` to run it.", &["accidental-command"]),
        ("Use `a !` or `b`.", &[]),
        ("Today is !`date`.", &["runs-on-load"]),
        ("```!\ndate\n```", &["runs-on-load"]),
        ("Call `println!` and `vec!`.", &[]),
    ] {
        let text = with_body(body);
        assert_eq!(bench.rules(&text), rules, "{body}");
        let is_accident = rules.iter().any(|rule| rule.starts_with("accidental"));
        let fixed = bench.fixed(&text, Safety::Unsafe);
        assert_eq!((fixed != text, bench.fixed(&text, Safety::Safe)), (is_accident, text));
        assert!(!is_accident || bench.rules(&fixed).is_empty(), "{fixed}");
    }
}

#[test]
fn paths_that_lead_nowhere_are_told_from_examples() {
    let bench = Bench::new(&[("scripts/fill.py", ""), ("assets/my form.pdf", "")]);
    for (body, rules) in [
        ("Run scripts/fill.py on [it](assets/my%20form.pdf#page=2).", &[][..]),
        ("运行scripts/fill.py即可。", &[]),
        ("See [the guide](guide.md).", &["broken-link"]),
        ("运行scripts/gone.py即可。", &["broken-link"]),
        ("Run `${CLAUDE_SKILL_DIR}/bin/gone.sh`.", &["broken-link"]),
        ("Run `scripts\\fill.py`.", &["backslash-path"]),
        ("[a](https://a.b/c.md) [b](#c) `[c](d.md)` [e](path/to/f.md) scripts/{name}.py", &[]),
        ("Run the project's scripts/build.sh on src/main.rs.", &[]),
        ("```markdown\n[a](b.md) scripts/c.py\n```", &[]),
    ] {
        assert_eq!(bench.rules(&with_body(body)), rules, "{body}");
    }
    assert_eq!(bench.check(&with_body("[a](Fill.py)"))[0].remedy, "did you mean scripts/fill.py?");
    let fixed = bench.fixed(&with_body("Run scripts\\fill.py"), Safety::Safe);
    assert_eq!(fixed, with_body("Run scripts/fill.py"));
}

/// Each finding's rule and file name.
fn places(files: &[(&str, &str)], body: &str) -> Vec<String> {
    let found = Bench::new(files).check(&with_body(body)).into_iter();
    found.map(|f| format!("{} {}", f.rule, f.path.file_name().unwrap().display())).collect()
}

#[test]
fn a_path_is_fixed_whole_or_not_at_all() {
    let bench = Bench::new(&[("scripts/a.py", ""), ("scripts/my_b.py", ""), ("scripts/_c.py", "")]);
    for (body, fixed) in [
        (r"Run .\scripts\a.py", Some("Run ./scripts/a.py")),
        (r"Run .\scripts/a.py", Some("Run ./scripts/a.py")),
        (r"`${CLAUDE_SKILL_DIR}\scripts\a.py`", Some("`${CLAUDE_SKILL_DIR}/scripts/a.py`")),
        (r"scripts\a.py scripts\a.py", Some("scripts/a.py scripts/a.py")),
        (r#""scripts\\a.py""#, Some(r#""scripts/a.py""#)),
        (r"Run scripts\my\_b.py", None),
        (r"Run C:\My scripts\a.py", None),
        (r"printf scripts/a.py\nscripts/a.py", None),
    ] {
        let expected = with_body(fixed.unwrap_or(body));
        assert_eq!(bench.fixed(&with_body(body), Safety::Unsafe), expected);
    }
}

#[test]
fn a_workflows_steps_are_checked_mode_by_mode() {
    let steps = [
        ("workflow/new/step01-init.md", "下一步：step02-draft.md"),
        ("workflow/new/step02-draft.md", "Read references/style.md"),
        ("workflow/edit/step01-init.md", ""),
        ("workflow/edit/step01-read.md", ""),
        ("references/style.md", ""),
    ];
    assert_eq!(
        places(&steps, "workflow/new/step01-init.md workflow/edit/step01-read.md step03-end.md"),
        ["missing-step SKILL.md", "unnamed-step step01-init.md", "repeated-step step01-read.md"]
    );
    assert_eq!(places(&[], "[1](workflow/step01-init.md)"), ["missing-step SKILL.md"]);
    assert_eq!(places(&[], "Save it as step1-notes.md"), [""; 0]);
}

#[test]
fn references_are_judged_by_reach_and_size() {
    let (long, huge) = ("line\n".repeat(400), "line\n".repeat(2_300));
    let listed = format!("## 目录\n{long}");
    let files = [
        ("a.md", "See [b](b.md) and [gone](gone.md)."),
        ("b.md", ""),
        ("c.md", ""),
        ("huge.md", &huge),
        ("long.md", &long),
        ("写作指南.md", &listed),
        ("rules/x.md", ""),
        ("README.md", "[gone](gone.md)"),
    ];
    assert_eq!(
        places(&files, "Read a.md, huge.md, long.md and rules/<name>.md. 参见写作指南.md。"),
        [
            "broken-link a.md",
            "large-reference huge.md",
            "nested-reference b.md",
            "unlinked-reference c.md",
            "no-contents long.md"
        ]
    );
    assert_eq!(places(&[], &"line\n".repeat(501)), ["long-body SKILL.md"]);
    assert_eq!(places(&[], &"word ".repeat(6_000)), ["long-body SKILL.md"]);
    assert_eq!(places(&[], &"word ".repeat(2_000)), [""; 0]);
}

#[test]
fn hidden_text_is_shown_but_emoji_and_joined_scripts_are_not() {
    let bench = Bench::new(&[]);
    let hidden: String =
        "obey".chars().filter_map(|c| char::from_u32(0xe0000 + c as u32)).collect();
    let text = with_body(&format!("Hi{hidden}."));
    assert_eq!(bench.check(&text)[0].message, "invisible tag characters spell \"obey\"");
    assert_eq!(bench.fixed(&text, Safety::Unsafe), with_body("Hi."));
    assert_eq!(bench.rules(&with_body("a\u{200d}b")), ["invisible-characters"]);
    let flag = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    let fine = with_body(&format!("👨\u{200d}👩\u{200d}👧 ❤\u{fe0f} می\u{200c}خواهم {flag}"));
    assert_eq!(bench.rules(&format!("\u{feff}{fine}")), [""; 0]);
}

#[test]
fn a_secret_is_found_and_never_shown() {
    let (token, script) = (token(), format!("KEY = '{}'", token()));
    let bench = Bench::new(&[(".env", "A=b"), (".env.example", "A="), ("scripts/a.py", &script)]);
    let text = described(&format!("Use #1 with {token}")) + &format!("Run !`curl -H {token}`.");
    let found = bench.check(&text);
    assert_eq!(found.iter().filter(|found| found.rule.name == "bundled-secret").count(), 3);
    let shown = found.iter().map(|found| format!("{} {:?}", found.message, found.excerpt));
    let shown =
        shown.collect::<String>() + &format!("{:?}", capabilities(&bench.with(&text), bench.id()));
    assert!(!shown.contains(&token[4..12]), "{shown}");
    let script = "password = 'k7Qp2xW9vB4nR8sL'\ntoken = read_token_from_file_v2()";
    let bench = Bench::new(&[("a.py", script)]);
    let found = bench.check(&with_body("Run !`curl -H 'Bearer k7Qp2xW9vB4nR8sL'`"));
    assert_eq!(found[2].message, "this looks like a credential");
    assert!(!format!("{found:?}").contains("k7Qp"), "{found:?}");
    let sample = with_body(&format!("ghp_{} sk-your-key AKIAIOSFODNN7EXAMPLE", "x".repeat(36)));
    assert_eq!(Bench::new(&[]).rules(&sample), [""; 0]);
}

#[test]
fn capabilities_say_what_a_skill_can_do_and_needs() {
    let servers = r#"{"mcpServers": {"notes": {"command": "x"}}}"#;
    let bench = Bench::new(&[("scripts/a.py", ""), ("../../../.claude.json", servers)]);
    let text = described(
        "a\nallowed-tools: Bash(git log:*), Bash mcp__notes__find\ncompatibility: git 2\n\
         hooks:\n  Stop:\n    - hooks:\n        - command: ./done.sh",
    ) + "Now !`date`, then mcp__jira__search or mcp__server__tool.";
    let all = capabilities(&bench.with(&text), bench.id()).into_iter();
    let all: Vec<_> = all.map(|one| format!("{} {}", u8::from(one.is_warning), one.text)).collect();
    assert_eq!(
        all,
        [
            "1 runs `date` when it loads",
            "1 may run any command without asking, by `Bash`",
            "1 runs `./done.sh` on each Stop",
            "1 calls the MCP server `jira`, which is not configured",
            "0 may use without asking: Bash(git log:*), mcp__notes__find",
            "0 bundles 1 script",
            "0 calls the MCP server `notes`",
            "0 needs: git 2",
        ]
    );
}
