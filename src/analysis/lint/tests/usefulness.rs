//! What a maintainer would act on, beside what only looks like it.

use super::*;

fn worst(bench: &Bench, text: &str) -> Option<Severity> {
    bench.check(text).iter().map(Diagnostic::severity).min()
}

#[test]
fn a_path_is_judged_by_its_sentence() {
    let picker = SOUND.replace("demo", "picker").replace("Fills PDF forms", "Picks a model");
    let bench = Bench::new(&[("../picker/SKILL.md", &picker), ("../picker/scripts/pick.py", "")]);
    for body in [
        "- **Examples**: `references/prices.md` for prices, `scripts/turn.py` for turning",
        "Files to bundle, for example:\n\n- `references/prices.md`\n- `scripts/turn.py`",
        "Bundle a file, such as\n`references/prices.md`.",
        "A `scripts/turn.py` script would help.",
        "It is in the `other` skill's\n`references/catalogue.md`.",
        "Read `references/catalogue.md` in the other skill.",
        "见 other 技能的 `references/catalogue.md`。",
        "Have picker run `scripts/pick.py`.",
        "[`references/a.md`](https://a.example/references/a.md)",
        "[unused]: gone.md",
        "~~~\n[a](gone.md)\n~~~",
    ] {
        assert_eq!(bench.rules(&with_body(body)), [""; 0], "{body}");
    }
    for body in [
        "**Examples**: see `references/prices.md`",
        "Read this skill's `references/prices.md`.",
        "见本技能的 `references/prices.md`。",
        "For example:\n\n```bash\npython scripts/turn.py\n```",
        "See [the guide][1].\n\n[1]: gone.md",
        "See [the\nguide](<my guide.md> 'Title').",
        "<steps>\n- Read [it](gone.md)\n</steps>",
        "[![a](gone.png)](https://a.example)",
    ] {
        assert_eq!(bench.rules(&with_body(body)), ["broken-link"], "{body}");
    }
}

#[test]
fn a_name_in_the_wrong_case_is_one_finding_with_a_fix() {
    let bench = Bench::new(&[("layout.md", "")]);
    for body in ["Read LAYOUT.md.", "Read [it](Layout.md)."] {
        assert_eq!(bench.rules(&with_body(body)), ["broken-link"]);
        assert_eq!(bench.rules(&bench.fixed(&with_body(body), Safety::Unsafe)), [""; 0]);
    }
    assert_eq!(bench.rules(&with_body("Follow layout.md, and keep LAYOUT.md current.")), [""; 0]);
}

#[test]
fn a_file_that_opened_under_another_case_is_reported() {
    let bench = Bench::new(&[]);
    let path = &bench.library.entries[0].path;
    // What a disk that ignores case shows: the skill loaded, and its folder lists `skill.md`.
    fs::remove_file(path).unwrap();
    fs::write(path.with_file_name("skill.md"), SOUND).unwrap();
    assert_eq!(bench.rules(SOUND), ["file-name-case"]);
}

#[test]
fn placeholders_that_are_meant_are_left_alone_unless_they_count_from_one() {
    let bench = Bench::new(&[]);
    let hinted = |body: &str| described("Fixes bugs when asked\nargument-hint: <a> <b>") + body;
    for body in [
        "Run `git diff HEAD~$0 | sed \"s/a/$1/\"` for the $1 module.",
        "Compare $0-$1.",
        "Do $ARGUMENTS, at priority $1.",
    ] {
        assert_eq!(bench.rules(&hinted(body)), [""; 0], "{body}");
    }
    assert_eq!(bench.rules(&with_body("Send feedback on $0.")), [""; 0]);
    assert_eq!(bench.rules(&hinted("$0: `awk '{s += $2}'`")), ["accidental-placeholder"]);
    let text = hinted("Fix $1 at $ARGUMENTS[2].");
    assert_eq!(bench.rules(&text), ["counts-from-one"]);
    assert_eq!(bench.fixed(&text, Safety::Unsafe), hinted("Fix $0 at $ARGUMENTS[1]."));
}

#[test]
fn twins_for_different_products_are_no_rivals() {
    let skill = |name: &str, text: &str| file(&format!("name: {name}\ndescription: {text}"));
    let english = |it| {
        format!(
            "Uploads, lists and deletes blobs and containers with the storage SDK for {it}. Use when the user works with blob storage, leases or access tiers."
        )
    };
    let chinese = |it| {
        format!(
            "向{it}群机器人发送通知、告警和日报，支持卡片和图片。当用户要发送群消息或配置机器人时使用。"
        )
    };
    for (own, other, is_rival) in [
        (english("Java"), english("Python"), false),
        (english("Java"), english("Java"), true),
        (english("Java") + " For queues use /other.", english("Java"), false),
        (chinese("飞书"), chinese("钉钉"), false),
        (chinese("飞书"), chinese("飞书"), true),
    ] {
        let bench = Bench::new(&[("../other/SKILL.md", &skill("other", &other))]);
        assert_eq!(
            bench.rules(&skill("demo", &own)).contains(&"strong-overlap"),
            is_rival,
            "{own}"
        );
    }
}

#[test]
fn calls_of_skills_that_claude_cannot_load_are_found() {
    let manual = file("name: notes\ndescription: a\ndisable-model-invocation: true");
    let bench = Bench::new(&[("../notes/SKILL.md", &manual)]);
    let count = |bench: &Bench, body| {
        bench.rules(&with_body(body)).iter().filter(|rule| **rule == "unreachable-skill").count()
    };
    for (body, expected) in [
        ("Call the Skill tool with \"notes\", then invoke the `tagger` skill.", 2),
        ("Skill(skill=\"notes\", args=\"a\") and Skill(notes)", 1),
        ("先调用 `notes` 技能。", 1),
        ("Tell the user to run /notes. See the `tagger` skill.", 0),
        ("Never invoke the `notes` skill. Skill(name), Skill(<x>), Skill(simplify), Skill(s)", 0),
    ] {
        assert_eq!(count(&bench, body), expected, "{body}");
    }
    let agent = file("name: writer\nskills: [demo, notes, tagger]");
    let bench = Bench::new(&[("../notes/SKILL.md", &manual), ("../../agents/writer.md", &agent)]);
    assert_eq!(count(&bench, ""), 2);
}

#[test]
fn fields_and_descriptions_that_defeat_themselves_are_found() {
    let bench = Bench::new(&[]);
    let with = |field: &str| described(&format!("Fills PDF forms when asked\n{field}"));
    for (text, rules) in [
        (with("agent: editor"), &["ineffective-field"][..]),
        (with("agent: editor\ncontext: fork\nmodel: inherit"), &[]),
        (with("allowed-tools: \"*\""), &["ineffective-field"]),
        (with("model: sonet"), &["unknown-model"]),
        (with("model: claude-opus-4-6[1m]"), &[]),
        (described("Use for every message, before any reply."), &["catch-all-description"]),
        (described("收到任何请求时都先使用本技能。"), &["catch-all-description"]),
        (described("Use for any request about PDF forms."), &[]),
        (described("Use when notes notes notes changelog."), &["stuffed-description"]),
        (described("当用户要写周报周报周报时使用"), &["stuffed-description"]),
        (described("Use to merge PDF, split PDF, sign PDF, crop PDF or read PDF files."), &[]),
    ] {
        assert_eq!(bench.rules(&text), rules, "{text}");
    }
    for (typed, meant) in [("sonet", "sonnet"), ("Sonnet 4.5", "claude-sonnet-4-5")] {
        let fixed = bench.fixed(&with(&format!("model: {typed}")), Safety::Unsafe);
        assert_eq!(fixed, with(&format!("model: {meant}")));
    }
}

#[test]
fn a_path_by_way_of_the_installation_must_arrive() {
    let bench = Bench::new(&[("run.py", "")]);
    assert_eq!(bench.rules(&with_body("Run ~/.claude/skills/demo/run.py.")), [""; 0]);
    for start in ["/Users/me/.claude", ".claude", "${CLAUDE_PROJECT_DIR}/.claude"] {
        let text = with_body(&format!("Run {start}/skills/demo/run.py."));
        assert_eq!(bench.rules(&text), ["hard-coded-path"]);
        let fixed = with_body("Run ${CLAUDE_SKILL_DIR}/run.py.");
        assert_eq!(bench.fixed(&text, Safety::Unsafe), fixed);
    }
}

#[test]
fn what_is_slight_or_meant_is_a_hint() {
    let bench = Bench::new(&[]);
    for (text, severity) in [
        (with_body(&"word ".repeat(6_000)), Severity::Hint),
        (with_body(&"word ".repeat(12_000)), Severity::Warning),
        (described("Reviews <file> when asked to review"), Severity::Hint),
        (described("Reviews when asked <example>a</example>"), Severity::Warning),
        (SOUND.replace("demo", "kit:demo"), Severity::Hint),
        (described("Files issues when asked\nallowed-tools: mcp__jira__add"), Severity::Hint),
        (with_body("Call mcp__jira__add."), Severity::Warning),
    ] {
        assert_eq!(worst(&bench, &text), Some(severity), "{text:.80}");
    }
}

#[test]
fn the_specification_refuses_more() {
    let bench = Bench::new(&[]);
    let library = bench.with(&format!("\u{feff}{}", described("Turns CSV -> JSON when asked")));
    let choices = Choices { target: Some(Target::Spec), ..Choices::default() };
    let options = Options::load(&library, choices);
    let found = check_one(&library, bench.id(), &options);
    let rules: Vec<_> = found.iter().map(|found| found.rule.name).collect();
    assert_eq!(rules, ["byte-order-mark", "xml-in-description"]);
    let Action::Edit(patch) = &plan(&library, &options, Safety::Safe)[0].1.action else { panic!() };
    assert!(patch.applied().starts_with("---"));
}

#[test]
fn what_stops_a_listed_skill_is_named_once() {
    let bench = Bench::new(&[]);
    let body = "Version: !`npm --version`";
    assert_eq!(bench.rules(&with_body(body)), ["runs-on-load", "aborting-command"]);
    let granted = described("Builds when asked\nallowed-tools: Bash(npm *)") + body;
    assert_eq!(bench.rules(&granted), ["runs-on-load"]);
    let link = "../../../.agents/skills/demo/SKILL.md";
    assert_eq!(
        (bench.rules(link), &*bench.fixed(link, Safety::Unsafe)),
        (vec!["link-as-text"], link)
    );
    let bench =
        Bench::new(&[("../../settings.json", r#"{"permissions": {"deny": ["Skill(demo)"]}}"#)]);
    assert_eq!(bench.rules(SOUND), ["denied-skill"]);
}
