//! `lint`: what it prints, what it changes, and what it leaves alone.

use std::fmt::Write;

use serde_json::{Value, json};
use skilltui::analysis::lint::Rule;

use crate::sandbox::{Sandbox, skill_text};

const SKILLS: &str = "home/.claude/skills";
const NO_SPACE: &str = "---\nname: a\ndescription:Fills PDF forms when asked\n---\nBody\n";

fn sound(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Runs the {name} job. Use when asked.\n---\nBody\n")
}

fn findings(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let run = sandbox.run(&[&["lint", "--json"], arguments].concat());
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
}

fn rules(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let found = findings(sandbox, arguments);
    found.iter().map(|found| found["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn text_shows_the_place_the_cause_and_the_remedy() {
    let sandbox = Sandbox::new();
    sandbox.skill("issues", "修复 issue #12");
    let run = sandbox.run(&["lint"]);
    let expected = "\
~/.claude/skills/issues/SKILL.md:2:23: error[cut-at-hash] `description` is cut at ` #`, which starts a comment: Claude gets \"修复 issue\"
  |
2 | description: 修复 issue #12
  |                         ^^^
  fix: put the whole value in double quotes [--fix --unsafe-fixes]

1 error in 1 skill; --fix --unsafe-fixes resolves 1
";
    assert_eq!((run.status, &*run.out), (Some(1), expected));
}

#[test]
fn only_errors_fail_unless_strict() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.out(&["lint"]), "found no skills to check\n");
    sandbox.skill("a", "Fills PDF forms when asked");
    assert_eq!(rules(&sandbox, &[]), ["missing-name"]);
    assert_eq!(sandbox.out(&["lint", "--level", "error"]), "no errors in 1 skill\n");
    assert_eq!(sandbox.run(&["lint", "--strict"]).status, Some(1));
    assert_eq!(sandbox.run(&["lint", "--ignore", "missing-nmae"]).status, Some(2));
    assert!(sandbox.out(&["lint", "--explain", "missing-name"]).contains("specification"));
}

#[test]
fn diff_writes_nothing_and_fix_makes_only_the_safe_changes() {
    let sandbox = Sandbox::new();
    let safe = sandbox.write(&format!("{SKILLS}/a/SKILL.md"), NO_SPACE);
    let guess = sandbox.write(&format!("{SKILLS}/b/SKILL.md"), sound("b").replace("job", "#1 job"));
    let change = "+description: Fills PDF forms when asked\n";
    assert!(sandbox.run(&["lint", "--fix", "--diff"]).out.contains(change));
    assert_eq!(sandbox.read(&safe), NO_SPACE);

    assert!(sandbox.run(&["lint", "--fix"]).out.contains(change));
    assert_eq!(sandbox.read(&safe), NO_SPACE.replace(":F", ": F"));
    assert_eq!(rules(&sandbox, &[]), ["cut-at-hash"]);
    assert_eq!(rules(&sandbox, &["--fix", "--unsafe-fixes"]), [""; 0]);
    assert!(sandbox.read(guess).contains("description: \"Runs the b #1 job. Use when asked.\"\n"));
}

#[test]
fn strays_are_moved_but_never_over_another() {
    let sandbox = Sandbox::new();
    for (path, name) in [
        ("lower/skill.md", "lower"),
        ("loose.md", "loose"),
        ("group/deep/SKILL.md", "deep"),
        ("other/deep/SKILL.md", "deep"),
        ("taken.md", "taken"),
    ] {
        sandbox.write(&format!("{SKILLS}/{path}"), sound(name) + path);
    }
    let taken = sandbox.write(&format!("{SKILLS}/taken/SKILL.md"), sound("taken"));
    let shown = sandbox.run(&["lint", "--diff", "--unsafe-fixes"]).out;
    // Where the disk ignores case, `skill.md` loads as it is.
    let moves = 3 - usize::from(sandbox.root.join(SKILLS).join("lower/SKILL.md").exists());
    assert_eq!(shown.matches("\nrename to ").count(), moves, "{shown}");
    let left = rules(&sandbox, &["--fix", "--unsafe-fixes", "--level", "error"]);
    assert_eq!(left, ["not-loaded"; 2]);
    assert_eq!(sandbox.out(&["listing"]).lines().count(), 4);
    assert_eq!(sandbox.read(taken), sound("taken"));
    assert!(sandbox.read(format!("{SKILLS}/deep/SKILL.md")).ends_with("group/deep/SKILL.md"));

    let agent = sandbox.write("project/agents/critic.md", sound("agents"));
    sandbox.write("project/named/named.md", sound("named"));
    let left = rules(&sandbox, &["--fix", "--unsafe-fixes", "agents/critic.md", "named/named.md"]);
    assert!(left == ["not-loaded"] && agent.exists(), "{left:?}");
}

/// Installs a plugin with one broken skill, and returns that file.
fn install_plugin(sandbox: &Sandbox, is_enabled: bool) -> std::path::PathBuf {
    let plugins = sandbox.root.join("home/.claude/plugins");
    let (cache, shop) = (plugins.join("cache/shop/kit/1"), plugins.join("marketplaces/shop"));
    let offer = json!({"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./k"}]});
    for (path, value) in [
        ("settings.json", json!({"enabledPlugins": {"kit@shop": is_enabled}})),
        (
            "plugins/installed_plugins.json",
            json!({"plugins": {"kit@shop": [{"installPath": cache}]}}),
        ),
        ("plugins/known_marketplaces.json", json!({"shop": {"installLocation": shop}})),
        ("plugins/marketplaces/shop/.claude-plugin/marketplace.json", offer),
    ] {
        sandbox.write(&format!("home/.claude/{path}"), value.to_string());
    }
    sandbox.write("home/.claude/plugins/cache/shop/kit/1/skills/a/SKILL.md", NO_SPACE)
}

#[cfg(unix)]
#[test]
fn fix_leaves_alone_what_is_not_the_users_to_change() {
    let sandbox = Sandbox::new();
    let cached = install_plugin(&sandbox, true);
    let managed = sandbox.write("managed/.claude/skills/a/SKILL.md", NO_SPACE);
    let outside = sandbox.write("outside/a/SKILL.md", NO_SPACE);
    std::os::unix::fs::symlink(outside.parent().unwrap(), sandbox.place("project/one/a")).unwrap();
    std::os::unix::fs::symlink(&outside, sandbox.place("project/two/a/SKILL.md")).unwrap();
    for path in [&[][..], &["one"], &["two/a/SKILL.md"], &[cached.to_str().unwrap()]] {
        let run = sandbox.run(&[&["lint", "--fix", "--unsafe-fixes"], path].concat());
        assert!(run.status == Some(1) && run.err.contains("left alone"), "{run:?}");
    }
    assert_eq!([cached, managed, outside].map(|file| sandbox.read(file)), [NO_SPACE; 3]);
}

#[test]
fn what_is_off_on_purpose_or_only_a_rival_makes_no_noise() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox, false);
    sandbox.write(&format!("{SKILLS}/a/SKILL.md"), NO_SPACE);
    sandbox.write("project/mine/SKILL.md", sound("mine"));
    assert_eq!(rules(&sandbox, &[]), ["broken-yaml"]);
    sandbox.write("project/.claude/settings.json", "{,}");
    assert_eq!(rules(&sandbox, &["mine", "--with-installed"]), [""; 0]);
    assert_eq!(rules(&sandbox, &[]), ["broken-settings", "broken-yaml"]);
    sandbox.write("project/.claude/settings.json", r#"{"skillOverrides": {"a": "off"}}"#);
    assert_eq!(rules(&sandbox, &[]), [""; 0]);
}

#[test]
fn rivals_are_warnings() {
    let sandbox = Sandbox::new();
    let twin = "Merges, splits and rotates scanned PDF pages when asked";
    for (name, description) in
        [("help", "Lists shell aliases when asked"), ("x", twin), ("y", twin)]
    {
        sandbox.skill(name, description);
    }
    sandbox.write("project/.claude/skills/x/SKILL.md", sound("x"));
    let found = rules(&sandbox, &["--ignore", "missing-name"]);
    assert_eq!(found, ["name-clash", "strong-overlap", "strong-overlap", "shadowed"]);
    sandbox.write("home/.claude/settings.json", r#"{"skillListingBudgetFraction": 0.0001}"#);
    assert!(rules(&sandbox, &[]).contains(&"dropped-for-budget".into()));
}

#[test]
fn a_broken_plugin_or_marketplace_is_told_once() {
    let sandbox = Sandbox::new();
    let plugins = json!([{"name": "kit", "source": "./kit"}, {"name": "gone", "source": "./gone"}]);
    let marketplace = json!({"name": "shop", "owner": {"name": "o"}, "plugins": plugins});
    sandbox.write("project/.claude-plugin/marketplace.json", marketplace.to_string());
    sandbox.write("project/kit/.claude-plugin/plugin.json", "{\n  \"name\": \"kit\",\n}");
    sandbox.write("project/kit/skills/a/SKILL.md", sound("a"));
    sandbox.write("project/kit/skills/b.md", sound("b"));
    let found = findings(&sandbox, &["."]);
    let places: Vec<_> = found.iter().map(|found| (&found["rule"], &found["line"])).collect();
    let rule = json!("broken-plugin");
    assert_eq!(places, [(&rule, &json!(3)), (&rule, &json!(1))]);
    sandbox.write("project/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    assert_eq!(rules(&sandbox, &["kit"]), ["not-loaded"]);
}

#[test]
fn rules_are_switched_off_by_flag_config_or_repository_but_trust_only_by_the_user() {
    let sandbox = Sandbox::new();
    let text = skill_text("Fills PDF forms\nallowed-tools: Bash\nmodel: opus");
    sandbox.write("project/skills/a/SKILL.md", text);
    assert_eq!(rules(&sandbox, &["."]), ["missing-name", "unrestricted-bash", "no-occasion"]);
    let choices = "[lint]\nignore = ['missing-name', 'unrestricted-bash']\ntarget = 'spec'";
    sandbox.write("project/.skilltui.toml", choices);
    let found = rules(&sandbox, &[".", "--ignore", "no-occasion"]);
    assert_eq!(found, ["bad-lint-setting", "unrestricted-bash", "key-not-in-spec"]);
    sandbox.write("home/.config/skilltui/config.toml", choices);
    assert_eq!(
        rules(&sandbox, &[".", "--target", "claude-code"]),
        ["bad-lint-setting", "no-occasion"]
    );
}

#[cfg(unix)]
#[test]
fn a_skills_text_stays_text_in_every_format() {
    let sandbox = Sandbox::new();
    let text = skill_text("a\u{1b}[2J ##[error] [x](y) 100% #1");
    sandbox.write("project/::error::a,b\n::stop/SKILL.md", text);
    let out = |format| sandbox.run(&["lint", ".", "--format", format]).out;
    for format in ["text", "json", "github", "sarif"] {
        assert!(!out(format).contains('\u{1b}'), "{format}");
    }
    assert!(!out("text").lines().any(|line| line.trim_start().starts_with("::")));
    let annotations = out("github");
    assert_eq!(annotations.lines().count(), findings(&sandbox, &["."]).len());
    assert!(annotations.lines().all(|line| line.split("::").next() == Some("")));
    assert!(annotations.contains("a%2Cb %3A%3Astop/SKILL.md,line=2,"), "{annotations}");
    assert!(!annotations.contains("##[") && !out("text").contains("##["));
    let sarif: Value = serde_json::from_str(&out("sarif")).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "%3A%3Aerror%3A%3Aa%2Cb%0A%3A%3Astop/SKILL.md");
}

#[test]
fn files_that_claude_code_cannot_read_are_errors_and_stay_as_they_are() {
    let sandbox = Sandbox::new();
    let wide: Vec<u8> = sound("a").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = b"\n---\ndescription: \xd6\xd0\xce\xc4\n---\n".to_vec();
    let huge = (sound("a") + &"x".repeat(1_000_000)).into_bytes();
    for (bytes, rule) in [(wide, "not-utf8"), (gbk, "not-utf8"), (huge, "not-loaded")] {
        let path = sandbox.write(&format!("{SKILLS}/a/SKILL.md"), &bytes);
        assert_eq!(rules(&sandbox, &["--fix", "--unsafe-fixes"]).last().unwrap(), rule);
        assert!(std::fs::read(path).unwrap() == bytes);
    }
}

/// Run with `UPDATE_DOCS=1` to write the reference anew.
#[test]
fn the_rule_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/lint.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let marker = "<!-- The rest of this page is generated from the code. -->\n";
    let mut current = [page.split_once(marker).unwrap().0, marker].concat();
    current += "\n| rule | severity | finds |\n|---|---|---|\n";
    for Rule { name, severity, summary, .. } in Rule::all() {
        writeln!(current, "| [`{name}`](#{name}) | {} | {summary} |", severity.label()).unwrap();
    }
    for Rule { name, summary, explanation, .. } in Rule::all() {
        write!(current, "\n### {name}\n\n{summary}. {explanation}\n").unwrap();
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(
        page == current,
        "docs/lint.md is stale: run `UPDATE_DOCS=1 cargo test rule_reference`"
    );
}

#[test]
fn a_reference_in_another_encoding_is_named_and_never_counted() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{SKILLS}/a/SKILL.md"), sound("a") + "See references/r.md.\n");
    sandbox.write(&format!("{SKILLS}/a/assets/excel.csv"), b"\xd6\xdc,1\n");
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (bytes, cause, line) in [
        (b"# Title\n\xd6\xdc\xb1\xa8\n".repeat(20_000), "GBK", 2),
        (b"caf\xe9\n".to_vec(), "Latin-1", 1),
        (wide("\u{feff}# 周报\n"), "UTF-16", 1),
        (wide("# Report\n"), "UTF-16", 1),
    ] {
        let path = sandbox.write(&format!("{SKILLS}/a/references/r.md"), bytes);
        let found = findings(&sandbox, &[]);
        assert_eq!(
            (found.len(), &found[0]["rule"], &found[0]["line"]),
            (1, &json!("not-utf8"), &json!(line))
        );
        assert!(found[0]["message"].as_str().unwrap().contains(cause));
        let cost = &sandbox.json(&["cost", "a"])["skills"][0];
        assert_eq!((&cost["tier3"], &cost["files"][1]["tokens"]), (&json!(0), &Value::Null));
        assert!(cost["not_counted"][1].as_str().unwrap().contains(cause));
        let run = sandbox.run(&["tokens", path.to_str().unwrap()]);
        assert!(run.status == Some(2) && run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn plugins_that_share_a_root_show_each_skill_once() {
    let sandbox = Sandbox::new();
    let plugins = ["a", "b"]
        .map(|name| json!({"name": name, "source": "./", "skills": [format!("./skills/{name}")]}));
    let marketplace = json!({"name": "shop", "owner": {"name": "o"}, "plugins": plugins});
    sandbox.write("project/.claude-plugin/marketplace.json", marketplace.to_string());
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("project/skills/{name}/SKILL.md"), sound(name));
    }
    let list = sandbox.json(&["list", "."]);
    let rows = list.as_array().unwrap().iter().map(|it| format!("{} {}", it["name"], it["status"]));
    let rows = rows.collect::<Vec<_>>().join(", ").replace('"', "");
    assert_eq!(rows, "a:a listed, a:c not-loaded, b:b listed");
}

fn marketplace(sandbox: &Sandbox, plugins: impl IntoIterator<Item = Value>) {
    let marketplace =
        json!({"name": "shop", "owner": {"name": "o"}, "plugins": Vec::from_iter(plugins)});
    sandbox.write("project/.claude-plugin/marketplace.json", marketplace.to_string());
}

#[test]
fn a_shared_root_is_searched_once_however_its_skills_are_named() {
    for entry in [json!({}), json!({"skills": "./skills"}), json!({"commands": "./commands"})] {
        let sandbox = Sandbox::new();
        marketplace(
            &sandbox,
            (0..20).map(|number| {
                let mut entry = entry.clone();
                (entry["name"], entry["source"]) = (json!(format!("p{number}")), json!("./"));
                entry
            }),
        );
        sandbox.write("project/skills/a/SKILL.md", sound("a"));
        sandbox.write("project/commands/b.md", sound("b"));
        let list = sandbox.json(&["list", "."]);
        let rows = list.as_array().unwrap();
        let listed = rows.iter().filter(|row| row["status"] == "listed").count();
        assert!(listed == 2 && rows.len() <= 3, "{entry}: {list}");
    }
}

#[test]
fn each_plugin_of_a_marketplace_is_judged_alone() {
    let sandbox = Sandbox::new();
    let described = |name: &str| {
        sound(name).replace("job", "job, which merges, splits and rotates scanned PDF pages")
    };
    let settings =
        json!({"disableBundledSkills": true, "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "500"}});
    sandbox.write("home/.claude/settings.json", settings.to_string());
    let names = ["p", "q", "r", "s"];
    marketplace(&sandbox, names.map(|name| json!({"name": name, "source": format!("./{name}")})));
    for name in names {
        sandbox.write(&format!("project/{name}/skills/a/SKILL.md"), described("a"));
    }
    assert_eq!(rules(&sandbox, &["."]), [""; 0]);
    for name in ["b", "c", "d", "e", "f"] {
        sandbox.write(&format!("project/s/skills/{name}/SKILL.md"), described(name));
    }
    let found = findings(&sandbox, &[".", "--ignore", "strong-overlap"]);
    assert!(found.len() == 1 && found[0]["rule"] == "dropped-for-budget", "{found:?}");
    assert!(found[0]["message"].as_str().unwrap().ends_with("s:f"), "{found:?}");
}

#[test]
fn a_manifest_beside_a_loose_entry_is_fixed_in_the_marketplace() {
    let sandbox = Sandbox::new();
    marketplace(
        &sandbox,
        [json!({"name": "kit", "source": "./", "strict": false, "skills": ["./skills/a"]})],
    );
    sandbox.write("project/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    sandbox.write("project/skills/a/SKILL.md", sound("a"));
    let found = findings(&sandbox, &["."]);
    assert!(found.len() == 1 && found[0]["mend"].as_str().unwrap().contains("\"strict\": true"));
}

#[test]
fn what_works_only_outside_a_plugin_is_told() {
    let sandbox = Sandbox::new();
    let file = install_plugin(&sandbox, true);
    let root = "home/.claude/plugins/cache/shop/kit/1";
    std::fs::write(file, sound("a") + "Run `python ~/.claude/skills/a/run.py`.").unwrap();
    sandbox.write(&format!("{root}/skills/a/run.py"), "");
    sandbox.write(&format!("{root}/skills/simplify/SKILL.md"), sound("simplify"));
    sandbox.write(&format!("{root}/commands/go.md"), "Go.");
    sandbox.write("project/.claude/settings.json", r#"{"skillOverrides": {"kit:a": "off"}}"#);
    let found = rules(&sandbox, &["--ignore", "strong-overlap"]);
    assert_eq!(
        found,
        ["ineffective-override", "missing-description", "hard-coded-path", "name-clash"]
    );
}

#[test]
fn hints_come_last_and_a_few_stand_for_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{SKILLS}/a/SKILL.md"), sound("a"));
    for number in 0..5 {
        sandbox.write(&format!("{SKILLS}/a/references/r{number}.md"), "Text");
    }
    sandbox.write(&format!("{SKILLS}/z/SKILL.md"), NO_SPACE);
    let text = sandbox.run(&["lint"]).out;
    assert!(text.lines().next().unwrap().contains("error[broken-yaml]"), "{text}");
    assert!(text.matches("hint[").count() == 3 && text.contains("2 unlinked-reference"), "{text}");
    assert_eq!(sandbox.run(&["lint", "--level", "hint"]).out.matches("hint[").count(), 5);
}
