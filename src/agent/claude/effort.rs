//! The effort level that `${CLAUDE_EFFORT}` stands for in a skill's message.

use super::frontmatter::Frontmatter;
use super::release::{LAST_OLDER_VERSION, MEDIUM_EFFORT_VERSIONS};
use super::setup::ClaudeSetup;
use crate::agent::Model;

const LEVELS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];
/// For a model without levels, and in place of a level that the model lacks.
const USUAL: &str = "high";

impl ClaudeSetup {
    pub(super) fn effort(&self, frontmatter: &Frontmatter, model: &Model) -> &'static str {
        let (settings, environment) = (&self.settings, &self.environment);
        let own_model = frontmatter.text("model").filter(|name| name != "inherit");
        let own_model = own_model.map(|name| settings.model(environment, Some(&name)));
        let model = own_model.unwrap_or_else(|| settings.measured(model.id.clone(), environment));
        let version = model.release.map(|(_, version)| version);
        let is_newest = version.is_some_and(|version| MEDIUM_EFFORT_VERSIONS.contains(&version));
        let asked = (settings
            .variable(environment, "CLAUDE_CODE_EFFORT_LEVEL")
            .and_then(|it| level(&it)))
        .or_else(|| level(&frontmatter.text("effort")?))
        .or_else(|| level(settings.effort(&model.id, is_newest)?).filter(|it| *it != "max"));
        match (asked, model.release) {
            (Some(level @ ("low" | "medium")), Some(("opus", (4, 5)))) => level,
            (_, Some((_, version))) if version < LAST_OLDER_VERSION => USUAL,
            (Some("xhigh"), Some((_, LAST_OLDER_VERSION))) => USUAL,
            (Some(level), _) => level,
            (None, Some((_, (4, 7)))) => "xhigh",
            (None, _) if is_newest => "medium",
            (None, _) => USUAL,
        }
    }
}

fn level(text: &str) -> Option<&'static str> {
    let is_usual = text == "auto" || text.parse::<u32>().is_ok();
    LEVELS.into_iter().find(|level| text.eq_ignore_ascii_case(level)).or(is_usual.then_some(USUAL))
}
