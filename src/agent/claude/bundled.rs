//! The skills that come with Claude Code. They take their share of the budget before the user's.
//!
//! skilltui ships only their names and widths. Their text, and the set that the user's own version has, are learned
//! from the newest listing in the transcripts. A listing doesn't say whose a line is, so that takes some care.

use super::find::Find;
use super::release::{SYNCED_PREFIX, version_numbers};
use super::transcripts::{self, SentLine, SentListing};
use super::width::width;
use super::{ClaudeEnvironment, Settings, release};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundledSkill {
    pub name: String,
    /// Of its whole listing line, in columns.
    pub width: usize,
    /// What the line holds after the name, where that is known. Only then can it compete.
    pub text: Option<String>,
}

impl BundledSkill {
    /// Whether it keeps its description however tight the budget is.
    pub fn is_protected(&self) -> bool {
        !release::BUNDLED_DROPPABLE.contains(&&*self.name)
    }

    fn shipped(&(name, width): &(&str, usize)) -> Self {
        Self { name: name.into(), width, text: None }
    }

    fn learned(sent: &SentLine) -> Self {
        let text = Some(sent.text().to_owned()).filter(|text| !text.is_empty());
        Self { name: sent.name.clone(), width: sent.line.split('\n').map(width).sum(), text }
    }
}

/// The bundled skills that the settings leave on, in listing order.
pub(super) fn load(
    environment: &ClaudeEnvironment,
    settings: &Settings,
    found: &[Find],
) -> Vec<BundledSkill> {
    let synced: Vec<_> =
        found.iter().filter(|it| it.is_synced).map(|it| it.listed_name()).collect();
    let learned = transcripts::newest_listings(&environment.transcripts()).find_map(|mut sent| {
        sent.lines.retain(|it| !it.name.starts_with(SYNCED_PREFIX) && !synced.contains(&&*it.name));
        learn(&sent, environment)
    });
    let mut bundled =
        learned.unwrap_or_else(|| release::BUNDLED.iter().map(BundledSkill::shipped).collect());
    bundled.retain(|bundled| is_on(&bundled.name, settings, environment));
    bundled
}

fn is_on(name: &str, settings: &Settings, environment: &ClaudeEnvironment) -> bool {
    let (plugin_skill, plugin) = release::BUNDLED_PLUGIN;
    match name {
        _ if name == plugin_skill => settings.plugin_switch(plugin) != Some(false),
        "loop" if settings.is_set(environment, "CLAUDE_CODE_DISABLE_CRON") => false,
        "workflow-authoring" if settings.disables_workflows(environment) => false,
        _ => !settings.disables_bundled_skills(environment),
    }
}

/// The position of a name in the shipped table.
fn rank(name: &str) -> Option<usize> {
    release::BUNDLED.iter().position(|(known, _)| *known == name)
}

/// The bundled skills of the version that sent this listing, or `None` if that session had them switched off.
fn learn(sent: &SentListing, environment: &ClaudeEnvironment) -> Option<Vec<BundledSkill>> {
    let elsewhere = sent.cwd.as_ref().filter(|cwd| **cwd != environment.cwd);
    let there =
        elsewhere.map_or_else(|| environment.clone(), |cwd| environment.moved_to(cwd, None));
    let block = bundled_block(&sent.lines, |name| is_installed(name, &there));
    let survives_switch = |name: &str| {
        name == release::BUNDLED_PLUGIN.0 || release::BUNDLED_DROPPABLE.contains(&name)
    };

    // Only from the matched version on is it known that no line of the user's stands among the bundled ones.
    let is_ordered = sent
        .version
        .as_deref()
        .is_none_or(|version| version_numbers(version) >= version_numbers(release::VERSION));
    let is_exact = |line: &SentLine| {
        release::BUNDLED.contains(&(&line.name, BundledSkill::learned(line).width))
    };
    let lines = sent.lines.iter().enumerate().filter(|(position, line)| match rank(&line.name) {
        Some(_) => is_exact(line) || (*position >= block && !is_installed(&line.name, &there)),
        None => *position >= block && is_ordered,
    });
    let mut bundled: Vec<_> = lines.map(|(_, line)| BundledSkill::learned(line)).collect();
    bundled
        .iter()
        .find(|bundled| rank(&bundled.name).is_some() && !survives_switch(&bundled.name))?;

    // A known skill that the listing doesn't describe may have been replaced, cut short or switched off in that session.
    let settings = std::cell::LazyCell::new(|| Settings::load(&there, &mut Vec::new()));
    for (known_rank, known @ (name, _)) in release::BUNDLED.iter().enumerate() {
        let was_sent = || sent.lines.iter().any(|line| line.name == *name);
        match bundled.iter_mut().find(|bundled| bundled.name == *name) {
            Some(bare) if bare.text.is_none() => *bare = BundledSkill::shipped(known),
            None if was_sent()
                || settings.switch(name).is_some()
                || !is_on(name, &settings, &there) =>
            {
                let later =
                    bundled.iter().position(|bundled| rank(&bundled.name) > Some(known_rank));
                bundled.insert(later.unwrap_or(bundled.len()), BundledSkill::shipped(known));
            }
            _ => {}
        }
    }
    Some(bundled)
}

/// Where the bundled skills, which end a listing, begin.
///
/// They begin at a known name. A line before that may be a new bundled skill, but it may as well be a skill that the
/// user has since deleted. And a user's skill may have a known name too, so that name must also be in its known order
/// and, unless no line is, about as wide as it is known to be.
fn bundled_block(lines: &[SentLine], is_installed: impl Fn(&str) -> bool) -> usize {
    let mut known: Vec<(usize, usize)> = Vec::new();
    for (position, line) in lines.iter().enumerate().rev() {
        match rank(&line.name) {
            Some(rank) if known.last().is_none_or(|&(_, later)| rank < later) => {
                known.push((position, rank))
            }
            None if !line.name.contains(':') && !is_installed(&line.name) => {}
            _ => break,
        }
    }
    known.retain(|&(position, _)| !is_installed(&lines[position].name));
    let has_usual_width = |&&(position, rank): &&(usize, usize)| {
        let usual = release::BUNDLED[rank].1;
        BundledSkill::learned(&lines[position]).width.abs_diff(usual) <= usual / 4
    };
    known
        .iter()
        .rfind(has_usual_width)
        .or(known.last())
        .map_or(lines.len(), |&(position, _)| position)
}

/// Whether a skill or command of this name is on disk for that session.
fn is_installed(name: &str, there: &ClaudeEnvironment) -> bool {
    let projects = there.cwd.ancestors().map(|project| project.join(".claude"));
    let mut roots =
        [there.config.clone(), there.managed.join(".claude")].into_iter().chain(projects);
    roots.any(|root| {
        root.join("skills").join(name).exists() || root.join(format!("commands/{name}.md")).exists()
    })
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// A line for each name. A plain known name gets about its usual width, and one after `!` is a user's.
    fn listing(names: &str, version: &str) -> SentListing {
        let line = |name: &str| {
            let length = rank(name).map_or(5, |rank| release::BUNDLED[rank].1 - name.len());
            let name = name.trim_start_matches('!');
            SentLine { name: name.into(), line: format!("- {name}: {}", "x".repeat(length)) }
        };
        SentListing {
            lines: names.split(' ').map(line).collect(),
            version: Some(version.into()),
            ..Default::default()
        }
    }

    /// The names learned with their text, and in brackets those kept from the table.
    fn learned_in(root: &TempDir, sent: &SentListing) -> Option<String> {
        let show =
            |it: BundledSkill| if it.text.is_some() { it.name } else { format!("[{}]", it.name) };
        Some(
            learn(
                sent,
                &ClaudeEnvironment::new(&crate::agent::Environment::sandboxed(root.path())),
            )?
            .into_iter()
            .map(show)
            .collect::<Vec<_>>()
            .join(" "),
        )
    }

    fn learned(names: &str) -> Option<String> {
        learned_in(&TempDir::new().unwrap(), &listing(names, "2.2.0"))
    }

    #[test]
    fn a_new_version_brings_its_own_set() {
        assert_eq!(
            learned("gone p:q dataviz fresh loop init newest").unwrap(),
            "dataviz fresh loop init newest"
        );
    }

    #[test]
    fn a_deleted_skill_with_a_bundled_name_does_not_open_the_block() {
        assert_eq!(
            learned("!code-review gone dataviz loop").unwrap(),
            "dataviz [code-review] loop"
        );
        assert_eq!(
            learned("!dataviz gone update-config loop").unwrap(),
            "[dataviz] update-config loop"
        );
    }

    #[test]
    fn a_session_without_bundled_skills_teaches_nothing() {
        assert_eq!(learned("!simplify gone plugin-authoring security-review"), None);
        assert_eq!(learned("mine other"), None);
    }

    #[test]
    fn an_older_version_teaches_only_known_names() {
        let sent = listing("update-config loop gone init", "2.1.90");
        assert_eq!(learned_in(&TempDir::new().unwrap(), &sent).unwrap(), "update-config loop init");
    }

    #[test]
    fn another_projects_skills_and_switches_stay_there() {
        let root = TempDir::new().unwrap();
        let other = root.path().join("other");
        std::fs::create_dir_all(other.join(".claude/skills/dataviz")).unwrap();
        std::fs::write(
            other.join(".claude/settings.json"),
            r#"{"skillOverrides": {"run": "off"}}"#,
        )
        .unwrap();
        let sent = SentListing { cwd: Some(other), ..listing("dataviz gone loop init", "2.2.0") };
        assert_eq!(learned_in(&root, &sent).unwrap(), "[dataviz] loop [run] init");
    }

    #[test]
    fn a_description_lost_to_the_budget_keeps_its_known_width() {
        let mut sent = listing("loop init", "2.2.0");
        sent.lines[1].line = "- init".into();
        let bundled = learn(
            &sent,
            &ClaudeEnvironment::new(&crate::agent::Environment::sandboxed(
                TempDir::new().unwrap().path(),
            )),
        )
        .unwrap();
        assert_eq!(bundled.iter().map(|bundled| bundled.width).collect::<Vec<_>>(), [348, 67]);
    }
}
