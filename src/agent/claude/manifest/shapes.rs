//! What Claude Code demands of a plugin.json and a marketplace.json. It forgives a bad value under
//! any other key, such as `author`, `homepage` or `keywords`.

use serde_json::Value;

use crate::agent::claude::shape::Shape::{
    self, All, Any, Closed, Flag, List, Map, Number, Object, OneOf, Picked, Text, That,
};
use crate::agent::claude::shape::hooks::GUARD_HOOKS;
use crate::agent::claude::shape::{LIST, OBJECT, TEXTS};

/// One value of a shape, or a list of such.
macro_rules! one_or_more {
    ($shape:ident) => {
        Picked(|value| if value.is_array() { List(&$shape) } else { $shape })
    };
}

pub const PLUGIN: Shape = Object(&[
    ("name!", NAME),
    ("version", Text),
    ("defaultEnabled", Flag),
    ("skills", one_or_more!(SKILLS_PATH)),
    ("commands", Picked(|it| if it.is_object() { Map(&COMMAND) } else { one_or_more!(PATH) })),
    ("agents", one_or_more!(MARKDOWN_PATH)),
    ("outputStyles themes workflows", one_or_more!(PATH)),
    ("hooks", one_or_more!(HOOKS)),
    ("mcpServers", one_or_more!(MCP_SERVERS)),
    ("lspServers", one_or_more!(LSP_SERVERS)),
    ("monitors", Picked(|it| if it.is_array() { List(&OBJECT) } else { JSON_PATH })),
    ("channels", List(&OBJECT)),
    ("dependencies", List(&DEPENDENCY)),
    ("settings", OBJECT),
    ("userConfig", All(&[Map(&OPTION), That("keyed by letters, digits and _", has_plain_keys)])),
]);

pub const MARKETPLACE: Shape =
    Object(&[("name!", NAME), ("owner!", Object(&[("name!", Text)])), ("plugins!", LIST)]);

const NAME: Shape = That("a name without a space", |name| {
    name.as_str().is_some_and(|name| !name.is_empty() && !name.contains(' '))
});

const PATH: Shape = That("a path, which must start with ./", |it| is_path(it, ""));
const SKILLS_PATH: Shape = Picked(|path| if path == "." { Any } else { PATH });
const JSON_PATH: Shape = All(&[PATH, That("a .json file", |it| is_path(it, ".json"))]);
const MARKDOWN_PATH: Shape = All(&[PATH, That("a .md file", |it| is_path(it, ".md"))]);

const COMMAND: Shape = All(&[
    Object(&[
        ("source", PATH),
        ("content description argumentHint model", Text),
        ("allowedTools", TEXTS),
    ]),
    That("given by either \"source\" or \"content\"", |it| {
        it["source"].is_null() != it["content"].is_null()
    }),
]);

const HOOKS: Shape = Picked(|hooks| if hooks.is_object() { GUARD_HOOKS } else { JSON_PATH });

const MCP_SERVERS: Shape = Picked(|servers| match servers.as_str() {
    None => Map(&MCP_SERVER),
    Some(bundle) if bundle.ends_with(".mcpb") || bundle.ends_with(".dxt") => {
        if bundle.contains("://") { Any } else { PATH }
    }
    Some(_) => JSON_PATH,
});

const MCP_SERVER: Shape = Picked(|server| match server["type"].as_str() {
    None | Some("stdio") => Object(&[("command!", Text), ("args", TEXTS), ("env", Map(&Text))]),
    Some("http" | "streamable-http" | "sse" | "ws") => {
        Object(&[("url!", Text), ("headers", Map(&Text))])
    }
    Some(_) => Any,
});

const LSP_SERVERS: Shape = Picked(|it| if it.is_object() { Map(&LSP_SERVER) } else { JSON_PATH });

const LSP_SERVER: Shape = Closed(&[
    (
        "command!",
        That("a program, with its arguments in \"args\"", |command| {
            command
                .as_str()
                .is_some_and(|command| !command.contains(' ') || command.starts_with('/'))
        }),
    ),
    (
        "extensionToLanguage!",
        That("a map from endings such as .go", |map| {
            map.as_object().is_some_and(|map| map.keys().all(|ending| ending.starts_with('.')))
        }),
    ),
    ("args", TEXTS),
    (
        "transport env initializationOptions settings workspaceFolder startupTimeout \
         shutdownTimeout restartOnCrash maxRestarts diagnostics",
        Any,
    ),
]);

const DEPENDENCY: Shape =
    Picked(|it| if it.is_object() { Object(&[("name!", Text)]) } else { Text });

const OPTION: Shape = Closed(&[
    ("type!", OneOf("string number boolean directory file")),
    ("title! description!", Text),
    ("required sensitive multiple", Flag),
    ("min max", Number),
    ("options", TEXTS),
    ("default", Any),
]);

fn is_path(path: &Value, ending: &str) -> bool {
    path.as_str().is_some_and(|path| path.starts_with("./") && path.ends_with(ending))
}

fn has_plain_keys(options: &Value) -> bool {
    let mut keys = options.as_object().into_iter().flat_map(|options| options.keys());
    keys.all(|key| key.chars().all(crate::base::text::is_js_word))
}
