//! What loads a skill whatever its description says, and switches that fail to stop it.

use rustc_hash::FxHashSet;

use super::dependants::names;
use super::mentions::{Need, calls};
use super::overrides::KEY;
use super::setup::ClaudeSetup;
use crate::agent::common::config::members;
use crate::agent::{Entry, Reason};
use crate::base::disk::read_text;

const INSTRUCTION_FILES: [&str; 3] = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"];
/// The events whose hooks add text to the conversation.
const SPEAKING_EVENTS: [&str; 2] = ["SessionStart", "UserPromptSubmit"];
const MOST_CALLERS: usize = 5;

impl ClaudeSetup {
    /// `entry` is one of `entries`. It reads every skill's body.
    pub fn pulls(&self, entry: &Entry, entries: &[Entry]) -> Vec<Reason> {
        let mut all = Vec::from_iter(self.hook_for(entry));
        if entry.status.is_in_listing() {
            all.extend(self.idle_switch(entry));
            all.extend(self.instructions_for(entry));
            let callers = self
                .dependencies(entries)
                .iter()
                .filter(|it| names(entry).any(|name| name == it.skill));
            all.extend(callers.take(MOST_CALLERS).map(|it| {
                let cause = match it.need {
                    Need::Preloaded => format!("the subagent {} preloads it", it.dependant),
                    Need::CalledBySubagent => format!("the subagent {} names it", it.dependant),
                    Need::CalledBySkill => format!("the skill {} names it", it.dependant),
                };
                Reason::new(cause, format!("take it out of {}", self.environment.shorten(&it.path)))
            }));
        }
        all
    }

    /// A value in `skillOverrides` that is meant to hide a skill that is listed all the same.
    fn idle_switch(&self, entry: &Entry) -> Option<Reason> {
        let shorten = |path| self.environment.shorten(path);
        let is_meant = |key: &str| {
            names(entry).any(|name| name.eq_ignore_ascii_case(key.trim().trim_start_matches('/')))
        };
        let hiding = self.settings.values().find_map(|(path, values)| {
            let mut sections = members(values).filter(|(section, _)| {
                strsim::osa_distance(&section.to_lowercase(), &KEY.to_lowercase()) <= 2
            });
            sections.find_map(|(section, switches)| {
                let hides = |it: &str| it != "on" && it != "name-only";
                let (key, _) = members(switches)
                    .find(|(key, value)| is_meant(key) && value.as_str().is_some_and(hides))?;
                Some((section, key, shorten(path)))
            })
        });
        let name = &entry.name;
        let Some((section, key, file)) = hiding else {
            let file = shorten(self.settings.refused_with(name)?);
            let cause = format!("{file} names it, but Claude Code ignores that whole file");
            return Some(Reason::new(cause, "repair the file; `skilltui lint` shows the place"));
        };
        Some(match (entry.plugin(), self.settings.switch(name)) {
            (None, _) if section != KEY => Reason::new(
                format!("{file} hides it under \"{section}\", which Claude Code does not know"),
                format!("spell that \"{KEY}\""),
            ),
            (Some(plugin), _) => Reason::new(
                format!("{KEY} in {file} has no effect on a plugin's skill"),
                format!(
                    "add \"Skill({name})\" to permissions.deny, or run `/plugin disable {}`",
                    plugin.id
                ),
            ),
            (_, Some((.., stronger))) if key == name => Reason::new(
                format!("{KEY} in {file} hides it, but {} overrides that", shorten(stronger)),
                self.remove_from(&format!("\"{name}\""), stronger),
            ),
            _ => Reason::new(
                format!("{KEY} in {file} has \"{key}\", which is not its key"),
                format!("write \"{name}\" there"),
            ),
        })
    }

    fn hook_for(&self, entry: &Entry) -> Option<Reason> {
        let (folder, plugin) =
            (format!("/{}/", entry.folder_name()), entry.plugin().map(|it| &it.id));
        SPEAKING_EVENTS.into_iter().find_map(|event| {
            let mut hooks = self.hooks(event).into_iter();
            let hook = hooks.find(|it| {
                it.command.contains(&folder) || (plugin.is_some() && it.plugin.as_ref() == plugin)
            })?;
            let cause = format!(
                "a {event} hook in {} may add its text or ask for it, with no call",
                self.environment.shorten(&hook.path)
            );
            Some(Reason::new(
                cause,
                hook.plugin
                    .map_or("remove that hook".into(), |id| format!("run `/plugin disable {id}`")),
            ))
        })
    }

    fn instructions_for(&self, entry: &Entry) -> Vec<Reason> {
        let known: FxHashSet<_> = names(entry).collect();
        let unspaced: Vec<_> = known.iter().copied().filter(|name| !name.is_ascii()).collect();
        let projects =
            self.environment.ancestors().flat_map(|up| INSTRUCTION_FILES.map(|file| up.join(file)));
        let files: std::collections::BTreeSet<_> =
            projects.chain([self.environment.config.join("CLAUDE.md")]).collect();
        let naming = files.iter().filter(|file| {
            read_text(file)
                .ok()
                .flatten()
                .is_some_and(|text| !calls(&text, &known, &unspaced).is_empty())
        });
        let reason = |file: String| {
            Reason::new(
                format!("{file} names it, and Claude reads that in every session"),
                format!("say in {file} when to use it, or take it out"),
            )
        };
        naming.map(|file| reason(self.environment.shorten(file))).collect()
    }
}
