//! Fixes for what another agent drops or misreads. Each is read back as every agent would read it.

use super::subject::Subject;
use super::{Fix, Safety};
use crate::agent::claude::Frontmatter;
use crate::agent::{AGENTS, Difference, Fault, edit};
use crate::base::text::spliced;
use crate::skill::written::Typed;
use crate::skill::{Value, keys};

/// What Claude Code puts between `description` and `when_to_use`.
const JOINT: &str = " - ";

/// A fix, before it is known to be right.
struct Candidate {
    title: String,
    safety: Safety,
    /// The words that it may take out.
    replaced: String,
    after: String,
}

impl Candidate {
    fn safe(title: impl Into<String>, after: String) -> Self {
        Self { title: title.into(), safety: Safety::Safe, replaced: String::new(), after }
    }

    /// The fix, if no agent is the worse for it, and none is left with the `fixed` difference.
    fn checked(self, subject: &Subject, fixed: Option<&Difference>) -> Option<Fix> {
        let folder = subject.found.folder_name();
        let is_right = AGENTS.iter().all(|&agent| {
            let [old, new] =
                [subject.text, &self.after].map(|text| Difference::of_text(agent, text, &folder));
            // Of a dropped file's faults only the first is known, so a fix may uncover another.
            let was_dropped = matches!(old[..], [Difference::Dropped(_)]);
            new.iter().all(|it| Some(it) != fixed && (was_dropped || old.contains(it)))
        });
        let read = Frontmatter::read(&self.after);
        let is_same_skill = read.body(&self.after) == subject.body()
            && read.is_hidden_from_model() == subject.read.is_hidden_from_model()
            && read.is_user_invocable() == subject.read.is_user_invocable();
        (is_right && is_same_skill)
            .then(|| subject.replace(&self.replaced, self.title, self.safety, self.after))?
    }
}

pub(super) fn of(subject: &Subject, difference: &Difference) -> Option<Fix> {
    let candidate = match difference {
        _ if !subject.is_editable() => None,
        Difference::Dropped(rejection) => match rejection.fault {
            Fault::Bom => Some(Candidate::safe(
                "remove the BOM",
                subject.text.strip_prefix('\u{feff}')?.into(),
            )),
            Fault::WrongType(key) => retyped(subject, key),
            Fault::Missing("name") => named(subject),
            Fault::Invalid("description") => split_description(subject),
            _ => None,
        },
        Difference::Misread("description", _) => quoted(subject, "description"),
        Difference::Misread(..) => None,
        Difference::Cut(_) => split_description(subject),
    };
    candidate?.checked(subject, Some(difference))
}

fn set(text: &str, key: &str, value: &str) -> Option<String> {
    edit::set(text, key, &Typed::Text(value.into())).ok()
}

fn retyped(subject: &Subject, key: &str) -> Option<Candidate> {
    let field = subject.written.as_ref()?.field(key)?;
    let (source, value) = (&subject.text[field.value.clone()], subject.read.get(key)?);
    match keys::known(key)?.holds {
        _ if *value == Value::Null && field.comment.is_none() => {
            let after = edit::remove(subject.text, key).ok()?;
            let removed = Candidate::safe(format!("remove the empty `{key}`"), after);
            Some(Candidate { replaced: [key, source].concat(), ..removed })
        }
        keys::Holds::Flag => {
            let flag = value.is_true().to_string();
            let after = spliced(subject.text, field.value.clone(), &flag);
            let word = value.to_string().to_lowercase();
            let is_plain = value.is_true() || ["false", "no", "off", "0"].contains(&&*word);
            let (title, safety) = (format!("write `{flag}`"), Safety::unless_guess(!is_plain));
            Some(Candidate { title, safety, replaced: source.into(), after })
        }
        keys::Holds::Text => quoted(subject, key),
        _ => None,
    }
}

/// The value as text. `[file]` keeps its brackets, which its author meant to be shown.
fn quoted(subject: &Subject, key: &str) -> Option<Candidate> {
    let field = subject.written.as_ref()?.field(key)?;
    let (text, is_guess) = match (field.meant(subject.text), subject.read.get(key)?) {
        (_, Value::Text(read)) => (read.clone(), false),
        (Typed::Text(meant), _) => (meant, false),
        (_, list @ Value::List(_)) => (list.texts().join(" "), true),
        _ => return None,
    };
    // An edit keeps the old value's style, so it starts from empty quotes.
    let after =
        set(&spliced(subject.text, field.after_colon..field.value.end, " \"\""), key, &text)?;
    let quoted = Candidate::safe(format!("put `{key}` in quotes"), after);
    Some(Candidate { safety: Safety::unless_guess(is_guess), ..quoted })
}

/// For a folder whose name breaks the specification, though every agent takes it.
fn named(subject: &Subject) -> Option<Candidate> {
    let name = subject.found.folder_name();
    let is_own_folder = subject.found.owns_folder()
        && subject.found.plugin().is_none_or(|plugin| plugin.root != subject.found.folder());
    let after = set(subject.text, "name", &name).filter(|_| is_own_folder)?;
    Some(Candidate {
        safety: Safety::Unsafe,
        ..Candidate::safe(format!("add `name: {name}`"), after)
    })
}

/// Moves the sentences past the limit into `when_to_use`, where Claude Code still reads them.
fn split_description(subject: &Subject) -> Option<Candidate> {
    let (description, limit) = (subject.read.description()?, keys::longest("description")?);
    let ends = description.match_indices(['.', '!', '?', '。', '！', '？', '\n']);
    let ends = ends.filter_map(|(at, mark)| {
        let is_end = !mark.is_ascii() || description[at + 1..].starts_with(char::is_whitespace);
        (is_end || mark == "\n").then_some(at + mark.len())
    });
    let end = ends.take_while(|&end| description[..end].encode_utf16().count() <= limit).last()?;
    let (kept, moved) = description.split_at(end);
    let when = subject.read.text("when_to_use").map(|when| format!(" {when}")).unwrap_or_default();
    let after = set(subject.text, "description", kept.trim_end())?;
    let after = set(&after, "when_to_use", &(moved.trim().to_owned() + &when))?;
    let title = "move the description's last sentences into `when_to_use`, for Claude Code alone";
    Some(Candidate { safety: Safety::Unsafe, ..Candidate::safe(title, after) })
}

/// Joins `when_to_use` to the description, so that Claude Code's line stays as it is.
pub(super) fn joined_description(subject: &Subject) -> Option<Fix> {
    let Value::Text(when) = subject.read.get("when_to_use")? else { return None };
    let joined = [&subject.read.description()?, JOINT, when.trim()].concat();
    let fits = joined.encode_utf16().count() <= keys::longest("description")?;
    let after =
        (fits && subject.is_editable()).then(|| set(subject.text, "description", &joined))??;
    let after = edit::remove(&after, "when_to_use").ok()?;
    let joined = Candidate::safe("join `when_to_use` to the description", after);
    Candidate { replaced: "when_to_use".into(), ..joined }.checked(subject, None)
}
