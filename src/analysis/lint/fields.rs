//! Fields that Claude Code passes over: a key that is nearly its own, or a value it can't use.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::diagnostic::{MOST_PER_FILE, clipped};
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Safety, syntax};
use crate::agent::claude::{Frontmatter, Syntax};
use crate::base::text::{is_among, lines_at, spliced};
use crate::skill::Value;
use crate::skill::keys::{self, Holds, Key};
use crate::skill::written::Written;

/// Words one letter from a key, which authors use for their own ends.
const OTHER_WORDS: &str = "content contest contexts mode modes models modal agents names named \
    game fame same dame nama hook books looks path maths shells spell shelf efforts licenses licensed";
const OTHER_NAMES: [(&str, &str); 6] = [
    ("desc", "description"),
    ("描述", "description"),
    ("名称", "name"),
    ("disableinvocation", "disable-model-invocation"),
    ("userinvoke", "user-invocable"),
    ("arghint", "argument-hint"),
];
const FALSE_WORDS: [&str; 4] = ["false", "no", "off", "0"];

rules! {
    MISSPELT_KEY: Error "misspelt-key",
    "A key is misspelt or wrongly cased, so it is ignored",
    "Claude Code knows each key in one spelling, and silently ignores `Description`, `when-to-use`, \
     `allowed_tools` and `user-invokable`. Keys of your own or of other clients, \
     such as `version` and `tags`, are left alone, and so is a second spelling beside the right \
     one.";

    UNUSABLE_VALUE: Error "unusable-value",
    "A switch has a value that Claude Code does not understand",
    "`true`, `yes`, `on` and `1` switch a field on, in any case. Anything else counts as false, so \
     `disable-model-invocation: ture` leaves the skill open to Claude. Likewise `context` forks \
     only when it is exactly `fork`.";
}

pub(super) fn check(subject: &Subject, written: &Written) -> Vec<Diagnostic> {
    let members = subject.read.fields.members();
    let present: FxHashSet<_> = members.iter().map(|(key, _)| &**key).collect();
    let unknown = members.iter().filter(|(key, _)| keys::known(key).is_none());
    let misspelt = unknown.filter_map(|(key, value)| {
        let right = meant_key(key, value).filter(|right| !present.contains(right.name))?;
        Some(misspelt(subject, written, (key, value), right.name))
    });
    let flags = keys::KNOWN.iter().filter(|key| key.holds == Holds::Flag);
    let flags = flags.filter_map(|key| unusable_flag(subject, written, key.name));
    misspelt.take(MOST_PER_FILE).chain(flags).chain(unusable_context(subject)).collect()
}

fn letters(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `key` is one of Claude Code's, but for its case and its separators.
pub(super) fn is_key_like(key: &str) -> bool {
    let key = letters(key);
    keys::KNOWN.iter().any(|known| letters(known.name) == key)
}

fn meant_key(key: &str, value: &Value) -> Option<&'static Key> {
    let typed = letters(key);
    if let Some((_, name)) = OTHER_NAMES.iter().find(|(other, _)| *other == typed) {
        return keys::known(name);
    }
    let is_telling = match &*typed {
        "path" => value.to_string().contains('*'),
        "hook" => !value.members().is_empty(),
        _ => !is_among(OTHER_WORDS, &typed),
    };
    // `_name` and `x-name` are private by convention, and `description-zh` is a variant.
    if !is_telling || typed.len() > 32 || key.starts_with(['_', '$', '.']) || key.starts_with("x-")
    {
        return None;
    }
    let near = keys::KNOWN.iter().filter_map(|known| {
        let is_variant = key.strip_prefix(known.name).is_some_and(|rest| {
            rest.len() > 1 && rest.starts_with(['-', '_', '.']) || rest.parse::<u8>().is_ok()
        });
        let right = letters(known.name);
        let allowed = match right.len() {
            ..11 => 1,
            11..20 => 2,
            _ => 5,
        };
        let is_comparable = !is_variant && typed.len().abs_diff(right.len()) <= allowed;
        let distance = is_comparable.then(|| strsim::osa_distance(&typed, &right))?;
        (distance <= allowed).then_some((distance, known))
    });
    near.min_by_key(|(distance, _)| *distance).map(|(_, known)| known)
}

fn misspelt(
    subject: &Subject,
    written: &Written,
    (key, value): (&str, &Value),
    right: &str,
) -> Diagnostic {
    let effect = match right {
        "description" | "when_to_use" => format!(": {}", subject.gets()),
        _ => String::new(),
    };
    let message = format!("Claude Code does not know `{}`, and ignores it{effect}", clipped(key));
    let remedy = format!("spell it `{right}`");
    let Some(range) = key_range(subject.text, written, key) else {
        return subject.whole(&MISSPELT_KEY, message, remedy);
    };
    // A key that grants tools or runs commands is not switched on without being asked for.
    let is_guess = letters(key) != letters(right) || matches!(right, "allowed-tools" | "hooks");
    let after = spliced(subject.text, range.clone(), right);
    let is_read = Frontmatter::read(&after).get(right) == Some(value);
    let title = format!("rename `{}` to `{right}`", clipped(key));
    let fix =
        subject.replace(key, title, Safety::unless_guess(is_guess), after).filter(|_| is_read);
    subject.at(&MISSPELT_KEY, range, message, remedy).fixed_by(fix)
}

/// Where a top-level key stands, even one with a space in it.
pub(super) fn key_range(text: &str, written: &Written, key: &str) -> Option<Range<usize>> {
    written.field(key).map(|field| field.key_range.clone()).or_else(|| {
        let opens = |line: &str| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
        let (at, _) = lines_at(text, written.yaml.clone()).find(|(_, line)| opens(line))?;
        Some(at..at + key.len())
    })
}

fn unusable_flag(subject: &Subject, written: &Written, key: &str) -> Option<Diagnostic> {
    let value = subject.read.get(key)?;
    let typed = value.to_string().trim().to_lowercase();
    let (word, comment) = typed.split_once(" #").unwrap_or((&typed, ""));
    let is_false = FALSE_WORDS.contains(&word.trim()) || matches!(word, "n" | "否");
    // Left empty, only `user-invocable` departs from its default.
    if value.is_true() || is_false || (typed.is_empty() && key != "user-invocable") {
        return None;
    }
    let is_near = |right| strsim::osa_distance(&clipped(word), right) <= 1;
    let fix = match subject.read.syntax {
        Syntax::Lenient(_) if !comment.is_empty() => syntax::whole_fix(subject, written),
        _ if is_near("true") || matches!(word, "y" | "是" | "enabled") => {
            subject.set(key, "true", Safety::Unsafe)
        }
        _ if is_near("false") => subject.set(key, "false", Safety::Unsafe),
        _ => None,
    };
    let message = format!("`{key}` is read as \"{}\", which counts as false", clipped(&typed));
    let remedy =
        if comment.is_empty() { "write true or false" } else { "fix the other fields' YAML" };
    Some(subject.at_field(&UNUSABLE_VALUE, key, message, remedy).fixed_by(fix))
}

fn unusable_context(subject: &Subject) -> Option<Diagnostic> {
    let typed = clipped(&subject.read.text("context")?);
    let word = typed.split(" #").next()?.trim().to_lowercase();
    let is_meant = matches!(&*word, "fork" | "forked" | "forks" | "frok" | "fokr");
    (is_meant && !subject.read.is_forked()).then(|| {
        let message = format!("`context` is read as \"{typed}\", so the skill does not fork");
        let fix = subject.set("context", "fork", Safety::Unsafe);
        subject.at_field(&UNUSABLE_VALUE, "context", message, "write fork").fixed_by(fix)
    })
}
