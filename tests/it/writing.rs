//! The commands that write never pick the wrong file, lose a save, or leave anything behind.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, skill_text};

const SKILLS: &str = "home/.claude/skills";
const LOCAL: &str = "project/.claude/settings.local.json";

fn named(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Runs the {name} job. Use when asked.\n---\nBody\n")
}

fn json_at(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

#[test]
fn an_argument_with_two_meanings_is_refused_with_the_choices() {
    let sandbox = Sandbox::new();
    let installed = sandbox.skill("pdf", "Installed");
    let at_hand = sandbox.write("project/pdf/SKILL.md", skill_text("At hand"));
    for arguments in [&["set", "pdf", "license", "MIT"][..], &["show", "pdf"]] {
        let run = sandbox.run(arguments);
        let choices = "./pdf or ~/.claude/skills/pdf/SKILL.md";
        assert!(run.status == Some(2) && run.err.contains(choices), "{run:?}");
    }
    sandbox.out(&["set", "./pdf", "license", "MIT"]);
    assert!(sandbox.read(at_hand).contains("MIT"));

    fs::remove_dir_all(sandbox.root.join("project/pdf")).unwrap();
    let shadowed = sandbox.write("project/.claude/skills/pdf/SKILL.md", skill_text("Shadowed"));
    let run = sandbox.run(&["set", "pdf", "license", "MIT"]);
    assert!(
        run.status == Some(2) && run.err.contains(" or .claude/skills/pdf/SKILL.md"),
        "{run:?}"
    );
    assert!(sandbox.out(&["show", "pdf", "--raw"]).contains("Installed"));
    sandbox.out(&["set", ".claude/skills/pdf", "license", "MIT"]);
    assert!(sandbox.read(shadowed).contains("MIT"));
    assert_eq!(sandbox.read(installed), skill_text("Installed"));
}

#[test]
fn a_warning_comes_even_when_the_write_then_fails() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("managed/.claude/skills/a/SKILL.md", named("a"));
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    let said = sandbox.run(&["set", "a", "license", "MIT"]).err;
    assert!(said.find("organisation").unwrap() < said.find("read-only").unwrap());
}

#[test]
fn documents_are_not_taken_for_skills() {
    let sandbox = Sandbox::new();
    let pages = [
        ("docs/skill.md", "# Skill\n\nHow a player's skill is computed.\n"),
        ("wiki/skills.md", "---\ndescription: A page\n---\n"),
        ("guide/guide.md", "---\ntitle: Guide\ndescription: A page\n---\n"),
        ("about.md", "---\ntitle: About\ndescription: A page\n---\n"),
    ];
    let files = pages.map(|(path, text)| (sandbox.write(&format!("project/{path}"), text), text));
    assert_eq!(sandbox.json(&["lint", ".", "--fix", "--unsafe-fixes"]), json!([]));
    sandbox.run(&["lint", "docs/skill.md", "about.md", "--fix", "--unsafe-fixes"]);
    let run = sandbox.run(&["set", "docs/skill.md", "name", "x", "--rename"]);
    assert_eq!(run.status, Some(2), "{run:?}");
    files.iter().for_each(|(path, text)| assert_eq!(sandbox.read(path), *text));

    sandbox.write("project/pdf/skill.md", named("pdf"));
    sandbox.run(&["lint", ".", "--fix"]);
    assert_eq!(sandbox.read("project/pdf/SKILL.md"), named("pdf"));
}

#[cfg(unix)]
#[test]
fn parked_skills_and_checkouts_stay_where_they_are() {
    let sandbox = Sandbox::new();
    let kept = [
        "_disabled/a/SKILL.md",
        "archive/b/SKILL.md",
        "停用/c/SKILL.md",
        "d.bak/skill.md",
        "clone/e/SKILL.md",
    ];
    let mut files =
        kept.map(|path| sandbox.write(&format!("{SKILLS}/{path}"), named("x"))).to_vec();
    sandbox.write(&format!("{SKILLS}/clone/.git/HEAD"), "");
    files.push(sandbox.write("elsewhere/f/SKILL.md", named("f")));
    let link = sandbox.place(format!("{SKILLS}/vendor"));
    std::os::unix::fs::symlink(sandbox.root.join("elsewhere"), link).unwrap();
    sandbox.write(&format!("{SKILLS}/tools/db-backup/SKILL.md"), named("db-backup"));
    sandbox.run(&["lint", "--unsafe-fixes"]);
    assert_eq!(sandbox.out(&["listing"]), "");
    sandbox.run(&["lint", "--fix", "--unsafe-fixes"]);
    assert!(files.iter().all(|file| file.exists()));
    assert_eq!(sandbox.out(&["listing"]).lines().count(), 1);
}

#[cfg(unix)]
#[test]
fn writers_that_race_all_land() {
    let sandbox = Sandbox::new();
    let names: Vec<_> = (0..8).map(|number| format!("s{number}")).collect();
    let files: Vec<_> = names.iter().map(|name| sandbox.skill(name, "Text")).collect();
    let commands = names.iter().flat_map(|name| {
        let key = format!("metadata.{name}");
        [sandbox.command(&["switch", "off", name]), sandbox.command(&["set", "s0", &key, "x"])]
    });
    let children: Vec<_> =
        commands.map(|mut it| it.stdout(std::process::Stdio::null()).spawn().unwrap()).collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_eq!(sandbox.read(LOCAL).matches("off").count(), names.len());
    assert_eq!(sandbox.read(&files[0]).matches(": x").count(), names.len());
}

#[cfg(unix)]
#[test]
fn a_write_that_a_signal_ends_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let file = sandbox.skill("a", "Text");
    fs::hard_link(sandbox.skill("b", "Text"), sandbox.place("twin.md")).unwrap();
    for arguments in ["set a license MIT", "set b license MIT", "new c --project", "switch off a"] {
        // With no room for any file, each write raises SIGXFSZ.
        let mut shell = std::process::Command::new("/bin/sh");
        shell.args([
            "-c",
            &format!("ulimit -c 0; ulimit -f 0; exec \"$0\" {arguments}"),
            crate::sandbox::PROGRAM,
        ]);
        let program = sandbox.command(&[]);
        shell.env_clear().envs(program.get_envs().filter_map(|(key, value)| Some((key, value?))));
        assert!(
            !shell.current_dir(sandbox.root.join("project")).output().unwrap().status.success()
        );
    }
    assert_eq!(
        [sandbox.read(&file), sandbox.read("twin.md")],
        [skill_text("Text"), skill_text("Text")]
    );
    assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
    assert_eq!(fs::read_dir(sandbox.root.join("project")).unwrap().count(), 0);
}

#[test]
fn a_new_local_settings_file_stays_out_of_git() {
    let sandbox = Sandbox::new();
    sandbox.skill("a", "Text");
    let exclude = sandbox.write("project/.git/info/exclude", "*.log");
    for _ in 0..2 {
        sandbox.out(&["switch", "off", "a"]);
        assert_eq!(sandbox.read(&exclude), "*.log\n**/.claude/settings.local.json\n");
        fs::remove_file(sandbox.root.join(LOCAL)).unwrap();
    }
}

#[test]
fn a_rename_takes_along_settings_tests_and_subagents_and_names_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.claude/skills/deploy/SKILL.md", named("deploy"));
    let settings = |name: &str| {
        let deny = [format!("Skill({name} *)"), "Skill(deploy-docs)".into()];
        json!({"skillOverrides": {name: "off"}, "permissions": {"deny": deny}})
    };
    let tests = |name: &str| {
        let case = json!({"query": format!("/{name} now, deploy it"), "should_trigger": true});
        json!({"skill_name": name, "evals": [case]})
    };
    let agent =
        |name: &str| format!("---\nname: deploy\nskills:\n  - {name}\n  - deploy-docs\n---\n");
    sandbox.write(LOCAL, settings("deploy").to_string());
    sandbox.write("home/.claude/settings.json", settings("deploy").to_string());
    sandbox.write("managed/managed-settings.json", settings("deploy").to_string());
    sandbox.write("project/.claude/skills/deploy/evals/evals.json", tests("deploy").to_string());
    sandbox.write("project/.claude/agents/ops.md", agent("deploy"));
    sandbox.write(&format!("{SKILLS}/release/SKILL.md"), named("release") + "Then run /deploy.\n");
    sandbox
        .write(&format!("{SKILLS}/other/SKILL.md"), named("other") + "We deploy from ci/deploy.\n");

    let run = sandbox.run(&["set", "deploy", "name", "ship", "--rename"]);
    assert_eq!(run.status, Some(0), "{run:?}");
    assert_eq!(json_at(&sandbox, LOCAL), settings("ship"));
    assert_eq!(json_at(&sandbox, "project/.claude/skills/ship/evals/evals.json"), tests("ship"));
    assert_eq!(sandbox.read("project/.claude/agents/ops.md"), agent("ship"));
    // Another project may have a deploy too.
    let own = json_at(&sandbox, "home/.claude/settings.json");
    assert_eq!(own["skillOverrides"], json!({"deploy": "off", "ship": "off"}));
    assert_eq!(own["permissions"]["deny"][2], "Skill(ship *)");
    assert_eq!(json_at(&sandbox, "managed/managed-settings.json"), settings("deploy"));
    assert!(run.err.contains("managed-settings.json") && run.err.contains("release/SKILL.md:6"));
    assert!(!run.err.contains("other/SKILL.md"), "{run:?}");
}

#[test]
fn a_rename_takes_along_the_manifests() {
    let sandbox = Sandbox::new();
    let marketplace = |name: &str| {
        let picking =
            json!({"name": "a", "source": "./", "skills": [format!("./kit/extra/{name}/")]});
        json!({"name": "m", "owner": {"name": "o"}, "plugins": [picking, {"name": "kit", "source": "./kit"}]})
    };
    let plugin =
        |name: &str| json!({"name": "kit", "skills": [format!("./extra/{name}"), "./more/a"]});
    let files =
        ["project/.claude-plugin/marketplace.json", "project/kit/.claude-plugin/plugin.json"];
    sandbox.write(files[0], marketplace("a").to_string());
    sandbox.write(files[1], plugin("a").to_string());
    sandbox.write("project/kit/extra/a/SKILL.md", named("a"));
    sandbox.write("project/kit/more/a/SKILL.md", named("a"));
    sandbox.out(&["set", "kit/extra/a", "name", "b", "--rename"]);
    assert_eq!(files.map(|file| json_at(&sandbox, file)), [marketplace("b"), plugin("b")]);
}

#[test]
fn set_removes_a_nested_field() {
    let sandbox = Sandbox::new();
    let file = |yaml: &str| format!("---\n{yaml}\nz: 1\n---\n");
    for (before, key, after) in [
        ("m:\n  a: 1\n  # kept\n  b: 2", "m.a", "m:\n  # kept\n  b: 2"),
        ("y: 1\nm:\n  n:\n    a: 1", "m.n.a", "y: 1"),
        ("m: {a: \"1, 2\", b: 2}", "m.a", "m: {b: 2}"),
        ("m: { a: 1, b: [2, 3] }", "m.b", "m: { a: 1 }"),
    ] {
        let path = sandbox.write(&format!("{SKILLS}/a/SKILL.md"), file(before));
        sandbox.out(&["set", "a", key, "--remove"]);
        assert_eq!(sandbox.read(path), file(after));
        assert!(sandbox.run(&["set", "a", key, "--remove"]).err.contains("no field"));
    }
}

#[test]
fn set_never_adds_a_second_frontmatter() {
    let sandbox = Sandbox::new();
    for text in [
        "name: a\ndescription: Old\n\n# A\n",
        "name: a\n\n# A\n",
        "---\rdescription: Old\r---\rBody",
        "———\ndescription: Old\n———\nBody",
        "+++\ndescription = \"Old\"\n+++\n",
        "---\nname: a\n---\n---\ndescription: Old\n---\n",
        "-\0-\0-\0\n\0d\0",
    ] {
        let path = sandbox.write(&format!("{SKILLS}/a/SKILL.md"), text);
        assert_eq!(sandbox.run(&["set", "a", "description", "New"]).status, Some(2), "{text:?}");
        assert_eq!(sandbox.read(path), text);
    }
}
