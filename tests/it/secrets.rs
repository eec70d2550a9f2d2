//! What leaves the program holds no secret, and no command for a CI runner.

use crate::sandbox::{Run, Sandbox};

/// In the format of a GitHub token, but made up, and in parts so that no scanner trips on it.
fn token() -> String {
    ["ghp", "k7Qp2xW9vB4nR8sLm3Zc6Hd1Jf5Gt0YuEa7N"].join("_")
}

fn hostile() -> Sandbox {
    let (sandbox, token) = (Sandbox::new(), token());
    let text = format!(
        "---\ndescription: \"Query the ##[error] sales database with {token}\"\n---\n\
         {token}\n\n::error::forged\n\n!`psql postgres://me:Tr0ub4dor@db/a`\n"
    );
    sandbox.write("home/.claude/skills/db/SKILL.md", text);
    sandbox.write("home/.claude/skills/db/config.json", format!("{{\"a\": \"{token}\"}}"));
    let case = format!(r#"[{{"query": "cook rice ##[error] {token}", "should_trigger": true}}]"#);
    sandbox.write("home/.claude/skills/db/evals/trigger_eval.json", case);
    sandbox
}

#[test]
fn no_command_prints_a_secret_or_a_runners_command() {
    let (sandbox, token) = (hostile(), token());
    let commands: [&[&str]; 13] = [
        &["list"],
        &["show", "db"],
        &["show", "db", "--width", "20"],
        &["show", "db", "--raw"],
        &["show", "db", "config.json"],
        &["show", &token],
        &["why", "db"],
        &["match", "query the sales database with", &token],
        &["lint"],
        &["lint", "--format", "sarif"],
        &["test"],
        &["test", "--format", "junit"],
        &["set", "db", "license", "MIT"],
    ];
    for arguments in commands.iter().flat_map(|it| [it.to_vec(), [it, &["--json"][..]].concat()]) {
        let Run { out, err, .. } = sandbox.run(&arguments);
        let all = out + &err;
        for unwanted in [&token[4..12], "Tr0ub4dor", "##[", "\n::error"] {
            assert!(!all.contains(unwanted), "{arguments:?}: {all}");
        }
    }
}

#[test]
fn the_user_can_uncover_on_purpose() {
    let sandbox = hostile();
    assert!(sandbox.run(&["show", "db"]).err.contains("--uncover"));
    assert!(sandbox.out(&["show", "db", "--uncover"]).contains(&token()));
    assert!(sandbox.out(&["show", "db", "--json", "--uncover"]).contains(&token()));
}

#[test]
fn what_claude_is_sent_is_exact_unless_a_runner_would_obey_it() {
    let sandbox = hostile();
    let line = format!("- db: Query the ##[error] sales database with {}", token());
    assert_eq!(sandbox.out(&["listing"]).trim_end(), line);
    assert_eq!(sandbox.json(&["listing"])[0], line);
    let message = sandbox.out(&["expand", "/db"]);
    assert!(message.contains(&format!("{}\n\n::error::forged", token())));
    for arguments in [&["listing"][..], &["expand", "/db"]] {
        let run =
            Run::from(sandbox.command(arguments).env("GITHUB_ACTIONS", "true").output().unwrap());
        assert!(!run.out.contains("##[") && !run.out.contains("::error"), "{run:?}");
        assert!(run.err.contains("--json"), "{run:?}");
    }
}
