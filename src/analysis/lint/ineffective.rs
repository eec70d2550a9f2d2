//! Fields and settings that are well formed, and do nothing.

use super::diagnostic::clipped;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Safety};
use crate::agent::claude::release;
use crate::agent::{Status, Switch};
use crate::library::Library;
use crate::skill::Value;

rules! {
    INEFFECTIVE_FIELD: Warning "ineffective-field",
    "A field has no effect as it stands",
    "`agent` counts only beside `context: fork`, and `allowed-tools: \"*\"` grants nothing. \
     `user-invocable: false` beside `disable-model-invocation: true` leaves nobody who can call the \
     skill, which gets a hint.";

    UNKNOWN_MODEL: Warning "unknown-model",
    "`model` names no model of Claude's",
    "It takes `inherit`, an alias such as `sonnet`, or a model's id. With a gateway or a cloud \
     provider any name may be right, so there only a near miss is reported.";

    INEFFECTIVE_OVERRIDE: Warning "ineffective-override",
    "`skillOverrides` names a plugin's skill",
    "Claude Code applies it only to skills that are in no plugin, so this one stays as it is. \
     Checked only when no PATH is given.";
}

pub(super) fn check(subject: &Subject) -> impl Iterator<Item = Diagnostic> {
    [unforked_agent, star_grant, uncallable, unknown_model]
        .map(|it| it(subject))
        .into_iter()
        .flatten()
}

fn uncallable(subject: &Subject) -> Option<Diagnostic> {
    (subject.claude.is_manual_only && !subject.claude.is_user_invocable).then(|| {
        let message = "nobody can call the skill: it is hidden from you and from the model";
        let remedy = "remove `user-invocable` or `disable-model-invocation`";
        subject.at_field(&INEFFECTIVE_FIELD, "user-invocable", message, remedy).softened(true)
    })
}

fn unforked_agent(subject: &Subject) -> Option<Diagnostic> {
    let agent = subject.read.text("agent").filter(|_| !subject.read.is_forked())?;
    let message = format!(
        "`agent` has no effect without `context: fork`, so {} is not used",
        clipped(&agent)
    );
    let remedy = "add `context: fork` to run the skill in that subagent, or remove `agent`";
    Some(subject.at_field(&INEFFECTIVE_FIELD, "agent", message, remedy))
}

fn star_grant(subject: &Subject) -> Option<Diagnostic> {
    let grants = subject.read.get("allowed-tools").map(Value::texts)?;
    grants.iter().any(|grant| grant.trim() == "*").then(|| {
        let (message, remedy) =
            ("`*` in `allowed-tools` grants nothing", "name each tool, such as Bash(git status:*)");
        subject.at_part(&INEFFECTIVE_FIELD, ("allowed-tools", "*"), message, remedy)
    })
}

fn unknown_model(subject: &Subject) -> Option<Diagnostic> {
    let (library, model) = (subject.library, clipped(&subject.read.text("model")?));
    let setup = library.claude("a skill's model").ok()?.setup;
    let is_known = |name: &str| {
        name.eq_ignore_ascii_case("inherit") || library.model_named(Some(name)).is_known
    };
    if is_known(&model) {
        return None;
    }
    let lower = model.to_lowercase();
    let names = || release::ALIASES.iter().copied().chain(["inherit", "claude"]);
    let words = lower.split(['-', ' ', '_', '.']).map(|word| {
        let is_near = |name: &&str| word.len() > 2 && strsim::osa_distance(word, name) <= 1;
        names().find(is_near).unwrap_or(word)
    });
    let respelled = Vec::from_iter(words).join("-");
    let meant = [format!("claude-{respelled}"), respelled].into_iter().rfind(|it| is_known(it));
    let (settings, environment) = (&setup.settings, &setup.environment);
    let is_routed = settings.provider(environment).is_some()
        || settings.variable(environment, "ANTHROPIC_BASE_URL").is_some();
    let remedy = match &meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if is_routed => return None,
        None => "write inherit, opus, sonnet, haiku or a model's id".into(),
    };
    let fix = meant.and_then(|meant| subject.set("model", &meant, Safety::Unsafe));
    let message = format!("`{model}` is no model that skilltui knows");
    Some(subject.at_field(&UNKNOWN_MODEL, "model", message, remedy).fixed_by(fix))
}

pub(super) fn check_overrides(library: &Library) -> Vec<Diagnostic> {
    let session = library.claude("skillOverrides").ok();
    let Some(session) = session.filter(|_| library.scan.source.paths.is_empty()) else {
        return Vec::new();
    };
    let is_anothers = |name: &str| {
        library.entries.iter().any(|it| it.name == name)
            || library.bundled.iter().any(|it| it.name == name)
    };
    let active = library.entries.iter().filter(|it| it.status.is_loaded());
    let found = active.filter(|it| it.status != Status::Off).filter_map(|entry| {
        let (plugin, name) = (entry.plugin()?, &*entry.name);
        let written = |key| Some((key, session.setup.settings.switch(key)?));
        let short = || written(name.split_once(':')?.1).filter(|(key, _)| !is_anothers(key));
        let (key, (switch, _, file)) = written(name).or_else(short)?;
        let message = format!("`skillOverrides` has no effect on `{key}`, a plugin's skill");
        let remedy = format!(
            "switch off the plugin {} in `enabledPlugins`, or refuse the skill with \
             \"Skill({name})\" in `permissions.deny`, which leaves it listed",
            plugin.id
        );
        (switch != Switch::On)
            .then(|| Diagnostic::new(&INEFFECTIVE_OVERRIDE, file, message, remedy))
    });
    found.collect()
}
