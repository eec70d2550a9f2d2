//! The rule that the table obeys, and the page that is made from it.

use std::collections::HashMap;

use super::binding::Section;
use super::*;

/// These lead on to whatever comes next in a pane, as they do in any program.
const GO_ON: [&str; 3] = ["Enter", "Tab", "Shift-Tab"];

/// While typing, these edit the text or scroll what stands beside it.
const TEXT_KEYS: [&str; 4] = ["Ctrl-U", "Ctrl-Z", "PgDn", "PgUp"];

#[test]
fn a_key_has_one_meaning() {
    let mut meanings = HashMap::new();
    for Section { context, bindings, .. } in SECTIONS {
        for Binding { keys, action, .. } in *bindings {
            for key in keys.iter().filter(|key| !GO_ON.contains(key)) {
                let is_text_key = *context == Context::Typing && TEXT_KEYS.contains(key);
                let first = meanings.entry((key, is_text_key)).or_insert(action);
                assert_eq!(*first, action, "{key} has another meaning in {context:?}");
            }
        }
    }
}

#[test]
fn no_key_takes_a_character_from_a_text_field() {
    use Context::*;
    for key in bindings(&[Prompt, Filter, Editor, Dialog, Typing, Always]).flat_map(|it| it.keys) {
        assert!(!(key.len() == 1 || *key == "Space"), "{key}");
    }
}

fn page() -> String {
    let mut page = "# Keys\n\n<!-- Made from src/tui/keys/table.rs: UPDATE_DOCS=1 cargo test keys -->\n\n\
            `?` shows this in the program. Text fields also take the usual readline keys. The mouse wheel\n\
        scrolls the pane under it, and a click selects a row, tab, link or field.\n"
        .to_owned();
    for Section { title, bindings, .. } in SECTIONS {
        page += &format!("\n## {title}\n\n| key | does |\n|---|---|\n");
        for Binding { keys, help, .. } in *bindings {
            page += &format!("| `{}` | {help} |\n", keys.join("` `"));
        }
    }
    page
}

#[test]
fn the_page_of_keys_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "docs/keys.md is stale: run UPDATE_DOCS=1 cargo test keys");
}
