//! What a skill can do and what it needs: what a user should know before trusting it.

use std::path::Path;

use super::bundle::Bundle;
use super::diagnostic::{MOST_PER_FILE, and_more, clipped};
use super::mcp;
use super::rule::rules;
use super::shared::Shared;
use super::subject::Subject;
use super::{Diagnostic, body, fences, invisible};
use crate::agent::claude::PermissionRule;
use crate::agent::claude::expand::inline_commands;
use crate::base::secrets::{self, Evidence, Secret};
use crate::base::text::counted;
use crate::library::{Library, SkillId};
use crate::skill::Value;
use crate::skill::files::{Kind, looks_secret};

rules! {
    RUNS_ON_LOAD: Warning "runs-on-load",
    "The skill runs a shell command when it loads",
    "Claude Code runs each `` !`command` `` and each block that opens with three backticks and `!`, \
     before Claude sees the body, and puts the output in its place. skilltui never runs them.";

    HAS_HOOKS: Warning "has-hooks",
    "The skill installs hooks",
    "A hook runs its command on an event, such as each use of a tool, without asking.";

    UNRESTRICTED_BASH: Warning "unrestricted-bash",
    "The skill may run any command without asking",
    "`allowed-tools` grants tools, and restricts none. A bare `Bash`, `Bash(*)`, or a grant of a \
     shell such as `Bash(sh:*)` lifts every permission prompt for commands while the skill is \
     active.";

    BUNDLED_SECRET: Warning "bundled-secret",
    "The skill's folder holds a credential",
    "A file such as `.env` or `id_rsa`, a key in the format of a known issuer, a password in a \
     URL, or a value given to `API_KEY` or the like in a script, goes to everyone \
     who gets the skill, and to the model once it is read. Samples are left alone. skilltui never \
     prints the value.";

    MISSING_MCP_SERVER: Warning "missing-mcp-server",
    "The skill calls an MCP server that is not configured",
    "It names an `mcp__server__tool`, but that server is not in `.claude.json`, a `.mcp.json`, the \
     managed servers or the skill's plugin. Servers that come with a claude.ai account, an editor \
     or another plugin can't be seen from here, and are left alone. It is a hint for a PATH, and \
     for a server that only `allowed-tools` names.";
}

/// One line of "what this skill can do and needs".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capability {
    /// A sentence without its subject: "runs `git status` when it loads". It may quote the skill.
    pub text: String,
    /// Whether a rule warns of it.
    pub is_warning: bool,
}

/// What the skill can do and needs, warnings first. It reads the skill's files.
pub fn capabilities(library: &Library, entry: SkillId) -> Vec<Capability> {
    let subject = Subject::new(library, &library.entries[entry]);
    let (bundle, shared) = (Bundle::of(&subject), Shared::default());
    let warning = |text| Capability { text, is_warning: true };
    let commands = inline_commands(subject.body());
    let mut all: Vec<_> = (commands.into_iter().take(MOST_PER_FILE))
        .map(|range| command_of(&subject.body()[range]))
        .map(|command| warning(format!("runs `{command}` when it loads")))
        .collect();
    let mut unchecked = bundle.check_gaps(&subject);
    unchecked.extend(fences::check(&subject).filter(|found| *found.rule == fences::TOO_LARGE));
    for found in
        [check_frontmatter(&subject), check(&subject, &bundle, &shared), unchecked].concat()
    {
        let file = found.path.strip_prefix(subject.found.folder()).unwrap_or(&found.path);
        match found.message.strip_prefix("the skill ") {
            _ if *found.rule == RUNS_ON_LOAD => {}
            Some(predicate) => all.push(warning(predicate.into())),
            None => all.push(warning(format!("{}: {}", file.display(), found.message))),
        }
    }

    let mut notes = Vec::new();
    let granted = PermissionRule::granted_by(&subject.read);
    let granted: Vec<_> = granted.into_iter().filter(|grant| !is_any_command(grant)).collect();
    if !granted.is_empty() {
        let shown: Vec<_> = granted.iter().take(MOST_PER_FILE).map(|tool| clipped(tool)).collect();
        let more = and_more(granted.len() + 1 - shown.len());
        notes.push(format!("may use without asking: {}{more}", shown.join(", ")));
    }
    let scripts = bundle.files.iter().filter(|bundled| bundled.file.kind == Kind::Script).count();
    notes.extend((scripts > 0).then(|| format!("bundles {}", counted(scripts, "script"))));
    notes.extend(subject.read.is_forked().then(|| "runs in a subagent".into()));
    let field = |key| subject.read.text(key).map(|text| clipped(&text));
    notes.extend(field("model").map(|model| format!("runs on the model {model}")));
    let present = mcp::calls(subject.text).take(MOST_PER_FILE);
    let present = present.filter(|(_, server)| is_configured(&subject, &shared, server));
    notes.extend(present.map(|(_, server)| format!("calls the MCP server `{server}`")));
    notes.extend(field("compatibility").map(|needs| format!("needs: {needs}")));
    all.extend(notes.into_iter().map(|text| Capability { text, is_warning: false }));
    all
}

fn command_of(source: &str) -> String {
    clipped(source.trim_matches(['`', '!']))
}

fn is_configured(subject: &Subject, shared: &Shared, server: &str) -> bool {
    shared.servers(subject.library).has(server, subject.found.plugin())
}

fn is_any_command(grant: &str) -> bool {
    let Some(rest) = grant.strip_prefix("Bash").or(grant.strip_prefix("PowerShell")) else {
        return false;
    };
    let pattern = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix("*)"));
    let program = pattern.map(|pattern| pattern.trim_end_matches([':', ' ', '*']));
    rest.is_empty() || matches!(program, Some("" | "sh" | "bash" | "zsh" | "sh -c" | "bash -c"))
}

pub(super) fn check_frontmatter(subject: &Subject) -> Vec<Diagnostic> {
    let grants = PermissionRule::granted_by(&subject.read);
    let bash = grants.iter().find(|grant| is_any_command(grant)).map(|grant| {
        let message = format!("the skill may run any command without asking, by `{grant}`");
        let remedy = "grant only the commands that it needs, such as Bash(git status:*)";
        subject.at_part(&UNRESTRICTED_BASH, ("allowed-tools", grant), message, remedy)
    });
    let events = subject.read.get("hooks").map_or(&[][..], Value::members);
    let hooks = events.iter().take(MOST_PER_FILE).map(|(event, hooks)| {
        let commands = hook_commands(hooks);
        let what =
            commands.first().map_or("a hook".into(), |first| format!("`{}`", clipped(first)));
        let more = and_more(commands.len());
        let message = format!("the skill runs {what}{more} on each {}", clipped(event));
        subject.at_part(&HAS_HOOKS, ("hooks", event), message, "read it before you trust the skill")
    });
    bash.into_iter().chain(hooks).collect()
}

fn hook_commands(hooks: &Value) -> Vec<String> {
    match (hooks, hooks.get("command").or(hooks.get("url"))) {
        (_, Some(command)) => vec![command.to_string()],
        (Value::List(items), _) => items.iter().flat_map(hook_commands).collect(),
        _ => hooks.members().iter().flat_map(|(_, inner)| hook_commands(inner)).collect(),
    }
}

/// The rules that read the body and the other files.
pub(super) fn check(subject: &Subject, bundle: &Bundle, shared: &Shared) -> Vec<Diagnostic> {
    let (text, start) = (subject.text, subject.read.body_start);
    let commands = inline_commands(&text[start..]).into_iter();
    let commands = commands.map(|range| start + range.start..start + range.end);
    let meant: Vec<_> =
        commands.filter(|range| !body::is_accident(&subject.markdown, range)).collect();
    let mut found = Vec::from_iter(meant.first().map(|first| {
        let (command, more) = (command_of(&text[first.clone()]), and_more(meant.len()));
        let message = format!("the skill runs `{command}`{more} when it loads");
        subject.at(&RUNS_ON_LOAD, first.clone(), message, "read it before you trust the skill")
    }));
    let calls = mcp::calls(text).take(MOST_PER_FILE);
    let calls = calls.filter(|(_, server)| !is_configured(subject, shared, server));
    found.extend(calls.map(|(range, server)| {
        let message = format!("the skill calls the MCP server `{server}`, which is not configured");
        let remedy = "add it with `claude mcp add`, or correct the tool's name";
        let is_used = subject.body().contains(&format!("mcp__{server}__"));
        // An author's machine need not have what the users of a PATH are told to set up.
        let is_sure = is_used && subject.library.scan.source.includes_installed();
        subject.at(&MISSING_MCP_SERVER, range, message, remedy).softened(!is_sure)
    }));
    found.extend(invisible::check(subject));
    found.extend(written_secret(&subject.found.path, text));
    for bundled in &bundle.files {
        let (path, text) = (&bundled.file.path, &bundled.text);
        if bundled.file.is_secret && holds_credentials(&bundled.file.relative, text) {
            let (message, remedy) =
                ("the file looks like credentials", "keep it outside the skill");
            found.push(Diagnostic::new(&BUNDLED_SECRET, path, message, remedy));
        } else {
            found.extend(written_secret(path, text));
            found.extend(invisible::check_file(path, text));
        }
    }
    found
}

/// A document in a `secrets` folder, a certificate and an npm setting only have such a name.
fn holds_credentials(relative: &str, text: &str) -> bool {
    match relative.rsplit('.').next() {
        Some("md") => !looks_secret(relative),
        Some("pem") => text.contains("PRIVATE KEY"),
        Some("npmrc") => text.contains("_auth"),
        _ => true,
    }
}

fn written_secret(path: &Path, text: &str) -> Option<Diagnostic> {
    // Documents are full of made-up values, which only an issuer's format tells from real ones.
    let is_document = path.extension().is_some_and(|ending| ending == "md");
    let weakest = if is_document { Evidence::Format } else { Evidence::Name };
    let mut secrets = if is_document { secrets::find_by_format(text) } else { secrets::find(text) };
    secrets.retain(|secret| secret.evidence <= weakest);
    let Secret { range, kind, .. } = secrets.iter().min_by_key(|secret| secret.evidence)?.clone();
    let message = format!("this looks like {kind}{}", and_more(secrets.len()));
    let remedy = "revoke it, and have the skill read it from the environment";
    let found = Diagnostic::new(&BUNDLED_SECRET, path, message, remedy).at(text, range);
    // Its line may hold the other half of the credential, in a format that is not known.
    Some(Diagnostic { excerpt: None, ..found })
}
