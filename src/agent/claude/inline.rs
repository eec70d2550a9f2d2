//! Inline commands that abort their skill. Claude Code checks each against the permissions and runs
//! it, and one refusal or failure loses the whole skill. skilltui only reads them.

mod programs;
mod shell;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::arguments::{Slot, placeholders};
use super::expand::inline_commands;
use super::frontmatter::Frontmatter;
use super::settings::{Permission, PermissionRule};
use super::setup::ClaudeSetup;
use crate::agent::{Found, Kind, Reason};
use crate::base::disk::{real, slashed};
use crate::base::text::{one_line, spliced};
use shell::{Hazard, Script, SimpleCommand};

/// Stands for a value that is known only when the skill loads.
const UNKNOWN: &str = "?";
/// In these modes a command that no rule covers does not abort the skill.
const LENIENT_MODES: [&str; 2] = ["auto", "bypassPermissions"];
const QUOTED_CHARACTERS: usize = 60;
const MOST_COMMANDS: usize = 256;
const BUNDLE_IT: &str = "move the command into a script in the skill's folder, run that as \
    ${CLAUDE_SKILL_DIR}/NAME, and grant it in allowed-tools";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abort {
    /// The command's place in the skill's file, with its marks.
    pub range: Range<usize>,
    pub reason: Reason,
    /// Whether it follows from this user's settings or project, and not from the skill alone.
    pub is_local: bool,
}

/// What one skill's commands are held against.
struct Permissions<'s> {
    setup: &'s ClaudeSetup,
    found: &'s Found,
    /// The skill's own grants, and the settings' rules.
    rules: Vec<PermissionRule>,
    /// The folders that may be read.
    folders: Vec<PathBuf>,
}

impl ClaudeSetup {
    /// Why Claude Code runs none of the inline commands that the skill has, if so.
    pub fn commands_not_run(&self, found: &Found) -> Option<&'static str> {
        let cause = match found.is_synced && found.plugin().is_none() {
            true => Some("a skill from claude.ai runs none of its inline commands"),
            false => (self.settings.disables_inline_shell())
                .then_some("disableSkillShellExecution keeps its inline commands from running"),
        };
        cause.filter(|_| !inline_commands(&found.skill().text).is_empty())
    }

    /// The places in the skill's file of the commands that run when it loads.
    pub fn commands_run(&self, found: &Found) -> Vec<Range<usize>> {
        let text = &found.skill().text;
        let has_marks = ["!`", "```!"].iter().any(|mark| text.contains(mark));
        if !has_marks || found.kind == Kind::Workflow || self.commands_not_run(found).is_some() {
            return Vec::new();
        }
        let start = Frontmatter::read(text).body_start;
        inline_commands(&text[start..])
            .into_iter()
            .map(|it| start + it.start..start + it.end)
            .collect()
    }

    /// Those of them that surely abort it. Any other may still fail when it runs.
    pub fn aborts(&self, found: &Found) -> Vec<Abort> {
        let commands = self.commands_run(found);
        if commands.is_empty() {
            return Vec::new();
        }
        let text = &found.skill().text;
        let frontmatter = Frontmatter::read(text);
        let granted =
            PermissionRule::granted_by(&frontmatter).into_iter().map(|grant| PermissionRule {
                permission: Permission::Allow,
                text: self.with_folders(grant.into(), found),
                path: found.path.clone(),
            });
        let permissions = Permissions {
            setup: self,
            found,
            rules: granted.chain(self.settings.permission_rules()).collect(),
            folders: self.settings.working_folders(&self.environment),
        };
        let is_bash = frontmatter.text("shell").is_none_or(|shell| shell == "bash");
        let judge = |range: Range<usize>| {
            let written =
                text[range.clone()].trim_start_matches(['!', '`']).trim_end_matches('`').trim();
            let source = self.with_folders(without_arguments(written, &frontmatter), found);
            let (Reason { cause, remedy }, is_local) = permissions.fault(&source)?;
            let quoted =
                super::summary::cut(&crate::base::secrets::covered(written), QUOTED_CHARACTERS)
                    .into_owned();
            let cause = format!(
                "its inline command `{}` {cause}, which aborts the whole skill",
                one_line(&quoted)
            );
            let remedy = remedy.replace(&slashed(found.folder()), "${CLAUDE_SKILL_DIR}");
            Some(Abort { range, reason: Reason { cause, remedy }, is_local })
        };
        commands.into_iter().filter(|_| is_bash).take(MOST_COMMANDS).filter_map(judge).collect()
    }
}

/// `command` without the placeholders that Claude Code fills before the shell sees them.
fn without_arguments(command: &str, frontmatter: &Frontmatter) -> String {
    let slots = placeholders(command, frontmatter).into_iter().rev().take(MOST_COMMANDS);
    let filled = slots.fold(command.to_owned(), |text, (range, slot)| {
        let value = if slot == Slot::Escape { "" } else { UNKNOWN };
        if text.get(range.clone()).is_some() { spliced(&text, range, value) } else { text }
    });
    let filled =
        filled.replace("${CLAUDE_SESSION_ID}", UNKNOWN).replace("${CLAUDE_EFFORT}", UNKNOWN);
    filled.replace("${user_config.", "{user_config.")
}

impl Permissions<'_> {
    fn rule(
        &self,
        permission: Permission,
        is_met: impl Fn(&str) -> bool,
    ) -> Option<&PermissionRule> {
        let mut rules = self.rules.iter().filter(|rule| rule.permission == permission);
        // `*` takes every tool away, but grants none.
        rules.find(|rule| {
            (permission != Permission::Allow || rule.text.starts_with("Bash"))
                && rule.pattern_for("Bash").is_some_and(&is_met)
        })
    }

    fn covering(&self, permission: Permission, words: &[&str]) -> Option<&PermissionRule> {
        let forms = [words.join(" "), programs::unwrapped(words).join(" ")];
        self.rule(permission, |pattern| {
            let pattern = pattern.replace(['"', '\''], "");
            forms.iter().any(|form| PermissionRule::matches(&pattern, form))
        })
    }

    /// What is wrong with a command, as a predicate, and whether that is local to this user.
    fn fault(&self, source: &str) -> Option<(Reason, bool)> {
        let script = Script::parse(source);
        let forbidden = script.commands.iter().find_map(|it| self.forbidden(&words(it)));
        if let Some(reason) = forbidden {
            return Some((reason, true));
        }
        let is_free = self.rule(Permission::Allow, |it| it == "*").is_some()
            || self.setup.settings.permission_mode().is_some_and(|it| LENIENT_MODES.contains(&it));
        let is_exact = self.rule(Permission::Allow, |it| it == source).is_some();
        let hazard = script.hazard.as_ref().filter(|_| !is_free && !is_exact).map(unchecked);
        let refused = || {
            let mut commands = script.commands.iter().filter(|_| !is_free);
            commands.find_map(|command| self.refused(command, is_exact))
        };
        let missing = || match &script.commands[..] {
            [only] if script.hazard.is_none() => self.missing(&words(only)),
            _ => None,
        };
        hazard.map(|reason| (reason, false)).or_else(refused).or_else(missing)
    }

    fn forbidden(&self, words: &[&str]) -> Option<Reason> {
        [(Permission::Deny, "deny"), (Permission::Ask, "ask")].into_iter().find_map(
            |(permission, key)| {
                let rule = self.covering(permission, words)?;
                let file = self.setup.environment.shorten(&rule.path);
                let cause = format!("falls under \"{}\" in permissions.{key}", rule.text);
                Some(Reason::new(
                    cause,
                    format!("remove or narrow that rule in {file}; no grant beats it"),
                ))
            },
        )
    }

    fn refused(&self, command: &SimpleCommand, is_exact: bool) -> Option<(Reason, bool)> {
        let words = words(command);
        let inner = programs::unwrapped(&words);
        let (environment, is_read_only) = (&self.setup.environment, programs::is_read_only(inner));
        for path in programs::paths_read(inner) {
            if command.uses_home && path.contains("$HOME") {
                let cause = "names a path by the shell variable $HOME, and no pattern in allowed-tools covers that";
                return Some((Reason::new(cause, BUNDLE_IT), false));
            }
            let full = environment.expand(path, &environment.cwd);
            let is_open =
                |folder: &PathBuf| full.starts_with(folder) || real(&full).starts_with(folder);
            if !self.folders.iter().any(is_open)
                && full != environment.expand("/dev/null", &environment.cwd)
            {
                let cause = format!("reads {}, outside the project", environment.shorten(&full));
                let remedy =
                    format!("{BUNDLE_IT}; or add the folder to permissions.additionalDirectories");
                return Some((Reason::new(cause, remedy), !path.starts_with('~')));
            }
        }
        if is_read_only || is_exact {
            return None;
        }
        if command.uses_pwd {
            return Some((unchecked(&Hazard::Substitution), false));
        }
        self.covering(Permission::Allow, &words).is_none().then(|| {
            let remedy = format!("add {} to its allowed-tools", programs::grant_for(inner));
            (Reason::new("is neither read-only nor granted", remedy), false)
        })
    }

    fn missing(&self, words: &[&str]) -> Option<(Reason, bool)> {
        let (file, environment) = (programs::needed_file(words)?, &self.setup.environment);
        let path = environment.expand(file, &environment.cwd);
        let root = self.found.plugin().map_or(self.found.folder(), |plugin| &plugin.root);
        let is_own = Path::new(file).starts_with(root);
        if path.exists() {
            let remedy = format!("run `chmod +x {}`", environment.shorten(&path));
            let reason = Reason::new("fails, as the script is not executable", remedy);
            return (words[0] == file && !is_executable(&path)).then_some((reason, !is_own));
        }
        if self.found.owns_folder() && self.found.folder().join(file).exists() {
            let cause = format!("runs in the project, where there is no {file}");
            let remedy = format!("write ${{CLAUDE_SKILL_DIR}}/{}", file.trim_start_matches("./"));
            return Some((Reason::new(cause, remedy), false));
        }
        let cause = format!("fails, as there is no {}", environment.shorten(&path));
        Some((Reason::new(cause, "correct the path, or end the command in `|| true`"), !is_own))
    }
}

fn words(command: &SimpleCommand) -> Vec<&str> {
    command.words.iter().map(String::as_str).collect()
}

fn unchecked(hazard: &Hazard) -> Reason {
    let what = match hazard {
        Hazard::Variable(name) => format!("has the shell variable ${name}"),
        Hazard::Substitution => "has a command substitution".into(),
        Hazard::Compound => "has a loop or a subshell".into(),
        Hazard::Redirection(file) => format!("writes to {file}"),
    };
    let remedy = match hazard {
        Hazard::Variable(name) if name == "CLAUDE_SKILL_DIR" || name == "CLAUDE_PROJECT_DIR" => {
            format!("write it as ${{{name}}}, with the braces, so that Claude Code fills it in")
        }
        Hazard::Variable(name) if name == "CLAUDE_PLUGIN_ROOT" => {
            "write ${CLAUDE_SKILL_DIR}; ${CLAUDE_PLUGIN_ROOT} is filled in only in a plugin, and with the braces".into()
        }
        _ => BUNDLE_IT.into(),
    };
    Reason::new(format!("{what}, and no pattern in allowed-tools covers that"), remedy)
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
