//! Every rule, by name.

use serde::{Deserialize, Deserializer};

use super::rule::{Rule, rules};
use super::{
    backslashes, blocked, body, calls, fences, fields, greed, ineffective, installed_paths,
    invisible, links, lists, loading, placeholders, portable, references, rivals, spec, syntax,
    trust, values, wording, workflow,
};

rules! {
    BAD_LINT_SETTING: Warning "bad-lint-setting",
    "A `.skilltui.toml` or an ignore comment can't be followed",
    "The file does not parse, or names a rule that does not exist or that only the user may \
     switch off. The rules that it meant to switch off stay on.";
}

impl Rule {
    /// Every rule, the worst first.
    pub fn all() -> Vec<&'static Self> {
        let mut rules = [
            fences::RULES,
            syntax::RULES,
            values::RULES,
            fields::RULES,
            lists::RULES,
            loading::RULES,
            blocked::RULES,
            ineffective::RULES,
            calls::RULES,
            spec::RULES,
            portable::RULES,
            rivals::RULES,
            greed::RULES,
            body::RULES,
            placeholders::RULES,
            links::RULES,
            backslashes::RULES,
            installed_paths::RULES,
            workflow::RULES,
            trust::RULES,
            invisible::RULES,
            wording::RULES,
            references::RULES,
            RULES,
        ]
        .concat();
        rules.sort_by_key(|rule| rule.severity);
        rules
    }

    /// The rule by this name, or else a message that offers the nearest.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let rules = Self::all();
        rules.iter().copied().find(|rule| rule.name == name).ok_or_else(|| {
            let likeness = |rule: &Self| strsim::jaro_winkler(rule.name, name);
            let near = rules.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            match near.filter(|near| likeness(near) > 0.8) {
                Some(near) => format!("there is no rule `{name}`; did you mean `{near}`?"),
                None => format!("there is no rule `{name}`; `skilltui lint --rules` lists them"),
            }
        })
    }

    /// Whether its findings tell what Claude Code does, without saying so. Other agents may differ.
    pub(super) fn implies_claude(&self) -> bool {
        let own = [
            &values::DESCRIPTION_CUT,
            &fields::UNUSABLE_VALUE,
            &blocked::ABORTING_COMMAND,
            &ineffective::INEFFECTIVE_FIELD,
            &references::LARGE_REFERENCE,
            &trust::RUNS_ON_LOAD,
            &trust::HAS_HOOKS,
            &trust::UNRESTRICTED_BASH,
            &trust::MISSING_MCP_SERVER,
            &body::ACCIDENTAL_COMMAND,
        ];
        own.iter().chain(lists::RULES).chain(placeholders::RULES).any(|rule| *rule == self)
    }

    /// Whether it tells the user what a skill can do to them, so that no skill may switch it off.
    pub fn is_about_trust(&self) -> bool {
        trust::RULES
            .iter()
            .chain(invisible::RULES)
            .any(|rule| *rule == self && **rule != trust::MISSING_MCP_SERVER)
    }
}

impl<'de> Deserialize<'de> for &'static Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Rule::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
