//! Skills and plugins synced from claude.ai.
//!
//! They need a real account, so none of this is recorded. Where they are and when they load follows
//! the documentation. How the listing names them, and where, is learned from the newest transcript.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::find::Find;
use super::release::{self, SYNCED_PREFIX};
use super::state::State;
use super::transcripts::{self, SentLine};
use super::{ClaudeEnvironment, Settings, folders, obstacles};
use crate::agent::{Obstacle, Scope};

/// With one of these, Claude Code does not use the account, or does not sync.
const OFF_VARIABLES: [&str; 3] =
    ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"];

/// The signed-in account's folder in `parent`.
pub(super) fn folder(parent: PathBuf, state: &State) -> Option<PathBuf> {
    let account = state.account.as_ref()?;
    let name = format!("{}_{}", account.organization_uuid, account.account_uuid);
    (!name.contains(['/', '\\'])).then(|| parent.join("synced").join(name))
}

/// What switches off the sync whose setting is `key`.
pub(super) fn obstacle(
    key: &str,
    settings: &Settings,
    environment: &ClaudeEnvironment,
) -> Option<Obstacle> {
    let setting =
        settings.refuses_sync(key).map(|file| format!("{key} in {}", environment.shorten(file)));
    let helper = settings.text("apiKeyHelper").map(|_| "apiKeyHelper");
    let provider = settings.provider(environment).map(|provider| provider.variable());
    let variable =
        OFF_VARIABLES.into_iter().find(|it| settings.variable(environment, it).is_some());
    let mode = release::BARE_VARIABLES.into_iter().find(|it| settings.is_set(environment, it));
    setting
        .or(helper.or(provider).or(variable).or(mode).map(str::to_owned))
        .map(obstacles::sync_off)
}

/// The account's skills, under their full names.
pub(super) fn skills(folder: &std::path::Path, obstacle: Option<Obstacle>) -> Vec<Find> {
    let found = folders::skills(folder, &Scope::Synced).found.into_iter();
    let synced = |mut found: Find| {
        found.name.insert_str(0, SYNCED_PREFIX);
        found.naming.synced_label = Some(found.name.clone());
        found.is_synced = true;
        found.obstacle = obstacle.clone().or(found.obstacle.take());
        found
    };
    found.map(synced).collect()
}

/// Puts `synced` among `others` as the newest listing that holds any has them, or else last.
pub(super) fn merge(
    others: &mut Vec<Find>,
    mut synced: Vec<Find>,

    environment: &ClaudeEnvironment,
) {
    if synced.is_empty() {
        return;
    }
    let taken: HashSet<_> = others.iter().map(|found| &*found.name).collect();
    let names: HashSet<_> = synced.iter().map(|found| short(&found.name).to_owned()).collect();
    let is_synced =
        |line: &SentLine| names.contains(short(&line.name)) && !taken.contains(&*line.name);
    let mut listings = transcripts::newest_listings(&environment.transcripts());
    let sent = listings.find(|sent| sent.lines.iter().any(is_synced)).unwrap_or_default().lines;
    let own = || sent.iter().filter(|line| is_synced(line));
    let is_bare = own().next().is_some() && own().all(|line| !line.name.starts_with(SYNCED_PREFIX));
    let has_alias = own().any(|line| line.line.starts_with(&format!("- {} (", line.name)));
    for found in &mut synced {
        let short = short(&found.found.name);
        if !taken.contains(short) && (is_bare || has_alias) {
            found.naming.synced_label = Some(if is_bare {
                short.into()
            } else {
                format!("{} ({short})", found.found.name)
            });
        }
    }
    let order: HashMap<_, _> = own().map(|line| short(&line.name)).zip(0..).collect();
    synced.sort_by_key(|found| order.get(short(&found.name)).copied().unwrap_or(usize::MAX));
    let later: HashSet<_> =
        sent.iter().skip_while(|line| !is_synced(line)).map(|line| &line.name).collect();
    let is_later = |found: &Find| later.contains(&found.name) || found.is_nested();
    let at = others.iter().position(is_later).unwrap_or(others.len());
    others.splice(at..at, synced);
}

fn short(name: &str) -> &str {
    name.strip_prefix(SYNCED_PREFIX).unwrap_or(name)
}
