//! The open Agent Skills specification, which other clients and uploads to claude.ai hold to.

use super::diagnostic::{MOST_PER_FILE, clipped};
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Safety, fields};
use crate::agent::Obstacle;
use crate::base::text::{line_end, spliced, thousands};
use crate::skill::create::name_fault;
use crate::skill::{Value, keys};

const LONGEST: [(&str, usize); 2] = [("description", 1_024), ("compatibility", 500)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// Claude Code, with all its keys
    ClaudeCode,
    /// The open specification too, and so uploads to claude.ai
    Spec,
}

rules! {
    MISSING_DESCRIPTION: Warning "missing-description",
    "The skill has no description",
    "Claude picks a skill by its description. Without one it sees the body's first line, a \
     plugin's skill is not listed at all, and other clients refuse the skill. A plugin's command is \
     not listed either, which gets a hint.";

    MISSING_NAME: Warning "missing-name",
    "The skill has no `name`",
    "Claude Code goes by the folder's name, but the specification requires the field, and other \
     clients refuse a skill without it.";

    INVALID_NAME: Warning "invalid-name",
    "`name` breaks the specification",
    "A name has at most 64 lower-case letters, digits and single hyphens, and neither \"claude\" \
     nor \"anthropic\". Claude Code loads others, Chinese ones too, but an upload to claude.ai \
     fails. A plugin's prefix, as in `kit:notes`, gets only a hint, but under `--target spec`.";

    NAME_MISMATCH: Warning "name-mismatch",
    "`name` differs from the folder's name",
    "The specification wants them equal. Claude Code calls the skill by its folder, and lists the \
     other name in brackets, which costs budget.";

    FIELD_TOO_LONG: Warning "field-too-long",
    "`description` or `compatibility` is longer than the specification allows",
    "The limits are 1,024 and 500 characters, not bytes, so a Chinese character counts once.";

    XML_IN_DESCRIPTION: Warning "xml-in-description",
    "The description holds an XML tag",
    "An upload to claude.ai refuses it, and Claude Code lists `<file>` as `&lt;file&gt;`. \
     A placeholder without a closing tag gets a hint, and `a < b` and `a -> b` are left alone. \
     Under `--target spec` any angle bracket is a warning, as Anthropic's validator rejects it.";

    BYTE_ORDER_MARK: Warning "byte-order-mark",
    "The file starts with a byte order mark",
    "Claude Code reads past it, but Codex and other clients then find no frontmatter, and drop the \
     skill. Checked only under `--target spec`.";

    KEY_NOT_IN_SPEC: Warning "key-not-in-spec",
    "An upload to claude.ai rejects this key",
    "The specification allows only `name`, `description`, `license`, `compatibility`, `metadata` \
     and `allowed-tools`. Checked only under `--target spec`.";
}

pub(super) fn check(subject: &Subject, target: Target) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(missing_description(subject));
    if subject.is_read() {
        found.extend(name(subject, target));
        found.extend(LONGEST.iter().filter_map(|&(key, limit)| too_long(subject, key, limit)));
        found.extend(xml_tag(subject, target));
    }
    if let (Target::Spec, Some(written)) = (target, &subject.written) {
        found.extend(byte_order_mark(subject));
        let keys = subject.read.fields.members().iter().map(|(key, _)| key);
        let foreign = keys.filter(|key| keys::known(key).is_none_or(|key| !key.in_spec));
        found.extend(foreign.take(MOST_PER_FILE).map(|key| {
            let message = format!("an upload to claude.ai rejects the key `{}`", clipped(key));
            let range = fields::key_range(subject.text, written, key).unwrap_or(0..0);
            subject.at(&KEY_NOT_IN_SPEC, range, message, "remove it, or move it into `metadata`")
        }));
    }
    found
}

fn byte_order_mark(subject: &Subject) -> Option<Diagnostic> {
    let after = subject.text.strip_prefix('\u{feff}')?;
    let message = "the file starts with a byte order mark (BOM), so Codex drops the skill";
    let fix = subject.rewrite("remove the byte order mark", Safety::Safe, after.into());
    Some(subject.whole(&BYTE_ORDER_MARK, message, "save it as UTF-8 without BOM").fixed_by(fix))
}

/// A command needs no description, but without one a plugin's is not listed.
pub(super) fn check_command(subject: &Subject) -> Option<Diagnostic> {
    let is_lost = subject.found.plugin().is_some()
        && !subject.found.reading.is_described
        && !subject.read.is_hidden_from_model();
    is_lost.then(|| {
        let message = "the command has no description, so Claude never sees it";
        let remedy = "add one, or `disable-model-invocation: true` if only the user is to call it";
        subject.whole(&MISSING_DESCRIPTION, message, remedy).softened(true)
    })
}

fn missing_description(subject: &Subject) -> Option<Diagnostic> {
    subject.read.description().is_none().then(|| {
        let effect = match subject.found.plugin() {
            Some(_) if !subject.claude.is_described => "so it is not listed".into(),
            _ => format!("so {}", subject.gets()),
        };
        let message = format!("the skill has no description, {effect}");
        let remedy = "add one that says what the skill does and when to use it";
        subject.at_field(&MISSING_DESCRIPTION, "description", message, remedy)
    })
}

fn name(subject: &Subject, target: Target) -> Option<Diagnostic> {
    let found = subject.found;
    let (path, is_loose) = (&found.path, found.obstacle == Some(Obstacle::LooseFile));
    // A plugin's own folder is named by its installer, and a loose file's will be named after it.
    let is_renamed = is_loose || found.obstacle == Some(Obstacle::WrongFileName);
    let is_named_by_folder = is_renamed != path.ends_with(crate::skill::FILE_NAME)
        && found.plugin().is_none_or(|plugin| plugin.root != found.folder());
    let folder = if is_loose { path.file_stem() } else { found.folder().file_name() };
    let folder = folder.unwrap_or_default().to_string_lossy();
    let is_usable = is_named_by_folder && name_fault(&folder).is_none();
    let Some(name) = subject.read.text("name") else {
        let message = "the skill has no `name`, which other clients require";
        let remedy = if is_usable { format!("add `name: {folder}`") } else { "add one".into() };
        let field = subject.written.as_ref().and_then(|written| written.field("name"));
        let is_blank = field.is_none_or(|field| field.value.len() <= "\"\"".len());
        let fix = (is_usable && is_blank).then(|| added_name(subject, &folder)).flatten();
        return Some(subject.at_field(&MISSING_NAME, "name", message, remedy).fixed_by(fix));
    };
    let fix = || is_usable.then(|| subject.set("name", &folder, Safety::Unsafe)).flatten();
    let shown = clipped(&name);
    if let Some(fault) = name_fault(&name) {
        let message = format!("the name `{shown}` {fault}");
        let remedy = match is_usable {
            true => format!("name it `{folder}`, like its folder"),
            false => "rename the skill and its folder, if other clients are to load it".into(),
        };
        let is_prefixed = name.split_once(':').is_some_and(|(_, own)| name_fault(own).is_none());
        let found = subject.at_field(&INVALID_NAME, "name", message, remedy).fixed_by(fix());
        return Some(found.softened(is_prefixed && target != Target::Spec));
    }
    let is_linked = || found.real_path.parent().is_some_and(|real| real.ends_with(&name));
    (is_named_by_folder && name != folder && !is_linked()).then(|| {
        let message = format!("the name `{shown}` is not the folder's, `{folder}`");
        let remedy = "make them equal; Claude Code calls the skill by its folder";
        subject.at_field(&NAME_MISMATCH, "name", message, remedy).fixed_by(fix())
    })
}

/// The fix that adds the name as the first field, where authors put it.
fn added_name(subject: &Subject, name: &str) -> Option<super::Fix> {
    let first = subject.written.as_ref()?.fields.first()?;
    if subject.read.get("name").is_some() || first.key_range.start != first.lines.start {
        return subject.set("name", name, Safety::Safe);
    }
    let line = format!("name: {name}{}", line_end(subject.text));
    let after = spliced(subject.text, first.lines.start..first.lines.start, &line);
    if crate::agent::claude::Frontmatter::read(&after).get("name")
        != Some(&Value::Text(name.into()))
    {
        return subject.set("name", name, Safety::Safe);
    }
    subject.rewrite(format!("add `name: {name}`"), Safety::Safe, after)
}

fn too_long(subject: &Subject, key: &str, limit: usize) -> Option<Diagnostic> {
    let length = subject.read.text(key)?.trim().chars().count();
    (length > limit).then(|| {
        let (length, over, limit) =
            (thousands(length), thousands(length - limit), thousands(limit));
        let message = format!("`{key}` has {length} characters; the specification allows {limit}");
        subject.at_field(&FIELD_TOO_LONG, key, message, format!("shorten it by {over}"))
    })
}

fn xml_tag(subject: &Subject, target: Target) -> Option<Diagnostic> {
    let description = subject.read.description()?;
    let tag = description.split('<').skip(1).find_map(|rest| {
        let inside = rest.split_once('>')?.0;
        let name = inside.trim_matches('/').split(' ').next()?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
        let is_comparison = inside.ends_with([' ', '-', '=']) || inside.contains(", ");
        (is_name && !is_comparison).then(|| format!("<{inside}>"))
    });
    let (part, what) = match &tag {
        Some(tag) => (&**tag, format!("the tag {}", clipped(tag))),
        None if target != Target::Spec => return None,
        None => (description.matches(['<', '>']).next()?, "an angle bracket".into()),
    };
    let message = format!("the description holds {what}, which claude.ai refuses");
    let remedy = "write it without angle brackets";
    let found = subject.at_part(&XML_IN_DESCRIPTION, ("description", part), message, remedy);
    Some(found.softened(target != Target::Spec && !description.contains("</")))
}
