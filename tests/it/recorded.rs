//! Compares `listing` and `expand` with what the real clients sent to a mock API.
//! `docs/claude-code.md` gives the format of the cases in `tests/recorded`.
//! They were recorded on Linux, so elsewhere those are left out that the disk can't hold as they were.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

/// Whether this system's disks keep the files of a case apart, and under their names.
fn can_be_rebuilt(case: &Value) -> bool {
    let files = case["files"].as_object().unwrap();
    let names = || files.keys().flat_map(|path| path.split('/')).chain(["SKILL.md"]);
    let needs_case =
        names().any(|a| names().any(|b| a != b && a.to_lowercase() == b.to_lowercase()));
    let is_refused = |name: &str| {
        name.contains(|c: char| c < ' ' || r#"<>:"|?*\"#.contains(c)) || name.ends_with(['.', ' '])
    };
    let needs_unix =
        names().any(is_refused) || files.values().any(|it| it.get("symlink").is_some());
    cfg!(target_os = "linux") || !needs_case && (cfg!(unix) || !needs_unix)
}

fn answer(case: &Value) -> String {
    let sandbox = Sandbox::new();
    let root = &*skilltui::base::disk::slashed(&sandbox.root);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis().to_string();
    let fill = |text: &Value| {
        text.as_str().unwrap().replace("$ROOT", root).replace("\"$DAYS_AGO(0)\"", &now)
    };
    for (path, content) in case["files"].as_object().unwrap() {
        let path = sandbox.place(path);
        match content.get("symlink") {
            #[cfg(unix)]
            Some(target) => std::os::unix::fs::symlink(fill(target), path),
            // Gemini CLI opens each rule with a slash, on Windows too.
            _ if cfg!(windows) && path.ends_with("extension-enablement.json") => {
                std::fs::write(path, fill(content).replace(root, &format!("/{root}")))
            }
            _ if content.is_string() => std::fs::write(path, fill(content)),
            _ => match content["base64"].as_str() {
                Some(bytes) => std::fs::write(path, BASE64_STANDARD.decode(bytes).unwrap()),
                None => std::fs::create_dir_all(path),
            },
        }
        .unwrap();
    }
    let mut command = match case["prompt"].as_str() {
        Some(prompt) => sandbox.command(&["expand", prompt]),
        None => sandbox.command(&["listing"]),
    };
    let cwd = sandbox.root.join(case["cwd"].as_str().unwrap_or("project"));
    std::fs::create_dir_all(&cwd).unwrap();
    command
        .current_dir(cwd)
        .args(case["model"].as_str().iter().flat_map(|model| ["--model", model]));
    command.args(case["agent"].as_str().iter().flat_map(|agent| ["--agent", agent]));
    command.envs(
        case["env"].as_object().into_iter().flatten().map(|(name, value)| (name, fill(value))),
    );
    let out = Run::from(command.output().unwrap()).out;
    with_slashes(&out).replace(root, "$ROOT")
}

fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

fn lines(text: &str, case: &Value) -> Vec<String> {
    let mut lines: Vec<_> = text.trim_end_matches('\n').split('\n').map(String::from).collect();
    if case["any_order"] == true {
        lines.sort();
    }
    lines
}

macro_rules! recorded {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            let cases = include_str!(concat!("../recorded/", stringify!($topic), ".json"));
            for case in serde_json::from_str::<Vec<Value>>(cases).unwrap().into_iter().filter(can_be_rebuilt) {
                let sent = with_slashes(case["expect"].as_str().unwrap());
                assert_eq!(lines(&answer(&case), &case), lines(&sent, &case), "{}", case["name"]);
            }
        }
    )*};
}

recorded!(arguments, expansion, frontmatter, layouts, listing, manifests, models, plugins);
recorded!(sessions, settings, shapes, workflows);
recorded!(codex, copilot, gemini, opencode);

#[test]
fn each_model_has_the_budget_that_was_observed() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["budget", "--model", "sonet"]).err.contains("not known"));
    assert_eq!(sandbox.run(&["budget", "--model", "sonnet[1m]"]).err, "");
    for (budget, models) in [
        (8_000, "claude-haiku-4-5-20251001 claude-3-5-haiku-20241022 claude-sonnet-4-20250514"),
        (40_000, "claude-sonnet-4-6[1m]"),
        (
            30_000,
            "opus sonnet[1m] claude-opus-4-1 claude-sonnet-5 us.anthropic.claude-opus-4-7-v1:0 glm-4.6[1m]",
        ),
    ] {
        for model in models.split(' ') {
            assert_eq!(sandbox.json(&["budget", "--model", model])["budget"], budget, "{model}");
        }
    }
}
