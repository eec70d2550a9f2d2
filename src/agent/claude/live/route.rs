//! Where a live run's requests go: only ever where the user's own variables and settings say.

use anyhow::{Result, bail};

use crate::agent::claude::{ClaudeEnvironment, Settings};

/// The ends of the names of variables that choose an endpoint or an account.
const ROUTING_ENDS: [&str; 9] = [
    "_URL",
    "_KEY",
    "_TOKEN",
    "_HEADERS",
    "_SOCKET",
    "_RESOURCE",
    "_PROJECT_ID",
    "_WORKSPACE_ID",
    "_PROFILE",
];
const PROXY_VARIABLES: [&str; 3] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
/// On a cloud provider, these choose the account and the region.
const CLOUD_STARTS: [&str; 6] = ["AWS_", "GOOGLE_", "GCLOUD_", "CLOUD_ML_", "VERTEX_", "AZURE_"];
const PROVIDER_SWITCHES: [&str; 6] =
    ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "GATEWAY"];

/// Refuses a run in a project whose settings route Claude Code elsewhere. To obey them would send
/// the user's key where a checkout says, and to ignore them would send its prompts to the wrong account.
pub fn check(settings: &Settings, environment: &ClaudeEnvironment) -> Result<()> {
    let own = settings.without_project();
    let is_on_cloud = settings.provider(environment).is_some();
    let differs = |name: &str| match name.strip_prefix("CLAUDE_CODE_USE_") {
        Some(provider) => {
            PROVIDER_SWITCHES.contains(&provider)
                && settings.is_set(environment, name) != own.is_set(environment, name)
        }
        None => {
            is_routing(name, is_on_cloud)
                && settings.variable(environment, name) != own.variable(environment, name)
        }
    };
    let mut rerouted: Vec<_> =
        settings.project_variables().filter(|(name, _)| differs(name)).collect();
    rerouted.sort();
    let Some((_, file)) = rerouted.first() else { return Ok(()) };
    let names: Vec<_> = rerouted.iter().filter(|it| it.1 == *file).map(|it| it.0).collect();
    bail!(
        "{} routes Claude Code with {}, and a live run obeys no project's settings, so nothing was \
         sent; if you trust that route, give those variables the same values in your shell, or in \
         your own settings if they are set there",
        environment.shorten(file),
        names.join(", ")
    )
}

fn is_routing(name: &str, is_on_cloud: bool) -> bool {
    let name = name.to_ascii_uppercase();
    let is_clients = name.starts_with("ANTHROPIC_") || name.starts_with("CLAUDE_CODE_");
    (is_clients && ROUTING_ENDS.iter().any(|end| name.ends_with(end)))
        || PROXY_VARIABLES.contains(&&*name)
        || name == "CLAUDE_CONFIG_DIR"
        || (is_on_cloud && CLOUD_STARTS.iter().any(|start| name.starts_with(start)))
}
