//! Says in words why a skill has its status, and how to change that.

use std::sync::Arc;

use unicode_width::UnicodeWidthChar;

use super::gate::NoListing;
use super::setup::ClaudeSetup;
use crate::agent::common::precedence::shadowing;
use crate::agent::{Entry, Found, Reason, Status};
use crate::base::text::thousands;

/// With less room than this, shortening a description is no advice.
const LEAST_USEFUL_ROOM: usize = 40;

/// For a status that precedence or the settings give `found`, which is one of `all`.
pub fn of_status(
    setup: &ClaudeSetup,
    found: &Found,
    status: &Status,
    all: &[Arc<Found>],
) -> Option<Reason> {
    let shorten = |path| setup.environment.shorten(path);
    let switched = |cause: &str| {
        let path = setup.settings.switch(&found.name).map(|(.., path)| path);
        let file = path.map_or_else(|| "the settings".into(), shorten);
        let remedy = match path.filter(|path| path.starts_with(&setup.environment.managed)) {
            Some(path) => setup.remove_from(&format!("\"{}\"", found.name), path),
            None => format!("set \"{}\" to \"on\" in {file}", found.name),
        };
        Reason::new(format!("skillOverrides in {file} {cause}"), remedy)
    };
    Some(match status {
        Status::NameOnly => switched("lists it by name alone"),
        Status::UserOnly => switched("hides it from Claude"),
        Status::Off => switched("switches it off"),
        Status::Conditional => Reason::new(
            format!("it is listed only once Claude touches {}", found.condition.as_ref()?),
            "name such a file in the prompt; to list it always, remove `paths` or move it to the project's own .claude/skills",
        ),
        Status::ManualOnly => Reason::new(
            "disable-model-invocation hides it from Claude",
            match found.reading.is_user_invocable {
                true => format!("remove that field, or call it as /{}", found.name),
                false => {
                    "remove that field; with user-invocable: false you can't call it either".into()
                }
            },
        ),
        Status::NoDescription => Reason::new(
            "a plugin's skill without a description is not listed",
            "give it a description",
        ),
        Status::Denied => match setup.no_listing.as_ref()? {
            NoListing::Denied(rule) => Reason::new(
                format!("permissions.deny in {} takes the Skill tool away", shorten(&rule.path)),
                setup.remove_from(&format!("the rule \"{}\"", rule.text), &rule.path),
            ),
            NoListing::Variable(name) => Reason::new(
                format!("with {name} set, Claude gets no listing"),
                format!("unset {name}"),
            ),
            NoListing::MainAgent { name, path } => Reason::new(
                format!("the setting \"agent\" runs sessions as {name}, which has no Skill tool"),
                format!("allow Skill among the tools in {}", shorten(path)),
            ),
        },
        Status::Shadowed { by: winner } | Status::Duplicate { of: winner } => {
            shadowing(status, &all[*winner], &setup.environment)
        }
        _ => return None,
    })
}

/// For a description that needs more columns than are left. The first in line has `most`.
pub fn dropped(entry: &Entry, needs: usize, room: usize, most: usize) -> Reason {
    let name = &entry.name;
    let is_wide = entry.description.chars().any(|c| c.width() == Some(2));
    let wide = if is_wide { "; a Chinese character counts as 2" } else { "" };
    let shorter = match room > LEAST_USEFUL_ROOM {
        true => format!(", or shorten it by {} characters", thousands(needs - room)),
        false => String::new(),
    };
    let used = match needs <= most {
        true => format!(", or use it once as /{name} so that it moves up"),
        false => String::new(),
    };
    let [needs, room] = [needs, room].map(thousands);
    Reason::new(
        format!(
            "its description is dropped for budget: it needs {needs} characters and {room} are left{wide}"
        ),
        format!("run `skilltui fit` to make room{shorter}{used}"),
    )
}
