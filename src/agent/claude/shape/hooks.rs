//! The shape of hooks, in settings and in plugins.

use serde_json::Value;

use super::Shape;

/// Wherever hooks may stand, Claude Code passes over a bad one, unless it would guard a tool.
/// Then it refuses the file, so that nothing runs unguarded.
pub const GUARD_HOOKS: Shape = Shape::Picked(|hooks| match hooks {
    Value::Array(_) => Shape::List(&GUARD_HOOKS_IN_OBJECT),
    _ => GUARD_HOOKS_IN_OBJECT,
});

const GUARD_HOOKS_IN_OBJECT: Shape = Shape::Picked(|hooks| match hooks {
    Value::Object(_) => Shape::Object(&[(GUARD_EVENTS, MATCHERS), ("hooks", GUARD_HOOKS_IN_FILE)]),
    _ => Shape::Any,
});

const GUARD_HOOKS_IN_FILE: Shape = Shape::Picked(|hooks| match hooks {
    Value::Object(_) => Shape::Object(&[(GUARD_EVENTS, MATCHERS)]),
    _ => Shape::Any,
});

pub const GUARD_EVENTS: &str = "PreToolUse PermissionRequest";

const MATCHERS: Shape = Shape::Picked(|matchers| match matchers {
    Value::Null => Shape::Any,
    _ => Shape::List(&Shape::Object(&[("matcher", Shape::Text), ("hooks!", Shape::List(&HOOK))])),
});

const HOOK: Shape = Shape::All(&[
    Shape::Object(&[
        ("type!", Shape::OneOf("command prompt agent http mcp_tool")),
        ("timeout", Shape::That("a number above 0", |it| it.as_f64().is_some_and(|n| n > 0.0))),
        ("async once", Shape::Flag),
    ]),
    Shape::Picked(|hook| match hook["type"].as_str() {
        Some("command") => Shape::Object(&[("command!", Shape::Text)]),
        Some("http") => Shape::Object(&[("url!", Shape::Text)]),
        Some("mcp_tool") => Shape::Object(&[("server! tool!", Shape::Text)]),
        _ => Shape::Object(&[("prompt!", Shape::Text)]),
    }),
]);
