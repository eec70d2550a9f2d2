use std::fs;

use serde_json::{Value, json};

use crate::agent::Environment;
use crate::agent::claude::{ClaudeEnvironment, Session};

/// Each case is a skill's `body` and `fields`, the user's `permissions`, and whether the client loaded it.
#[test]
fn a_skill_aborts_exactly_where_the_client_aborted_it() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../../../../tests/recorded/inline.json")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    let write = |path: &str, text: &str| {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    };
    for path in ["project/a.txt", "home/list.txt", "home/.claude/skills/notes/s.sh"] {
        write(path, "");
    }
    let is_wrong = |case: &&Value| {
        let [fields, body] = ["fields", "body"].map(|key| case[key].as_str().unwrap_or(""));
        let text = format!("---\ndescription: Notes.\n{fields}---\n{body}\n");
        write("home/.claude/skills/notes/SKILL.md", &text);
        let permissions = case.get("permissions").cloned().unwrap_or(json!({}));
        write("home/.claude/settings.json", &json!({"permissions": permissions}).to_string());
        let session =
            Session::start_in(ClaudeEnvironment::new(&Environment::sandboxed(&root))).unwrap();
        case["loads"] != session.setup.aborts(&session.entries[0]).is_empty()
    };
    let wrong: Vec<_> = cases.iter().filter(is_wrong).map(Value::to_string).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
