//! What else goes when a plugin is switched off.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use crate::agent::Plugin;
use crate::agent::claude::ClaudeSetup;
use crate::agent::claude::manifest::read_manifest;
use crate::agent::claude::marketplaces::Marketplace;
use crate::agent::claude::plugins::needed_name;
use crate::base::disk::read_json;

/// What a plugin can bring beside skills: its name, its key in a manifest, and its usual place.
const PARTS: [(&str, &str, &str); 8] = [
    ("hooks", "hooks", "hooks/hooks.json"),
    ("MCP servers", "mcpServers", ".mcp.json"),
    ("subagents", "agents", "agents"),
    ("language servers", "lspServers", ".lsp.json"),
    ("output styles", "outputStyles", "output-styles"),
    ("monitors", "monitors", "monitors"),
    ("settings", "settings", "settings.json"),
    ("programs", "bin", "bin"),
];

/// What the plugins that load declare.
pub struct PluginManifests<'s> {
    plugins: &'s [Arc<Plugin>],
    /// Each one's manifest and marketplace entry, by its id.
    manifests: HashMap<&'s str, [Value; 2]>,
}

impl<'s> PluginManifests<'s> {
    pub fn read(ClaudeSetup { plugins, settings, environment, .. }: &'s ClaudeSetup) -> Self {
        let known = read_json::<Value>(&environment.plugins().join("known_marketplaces.json"));
        let (known, mut shops) = (known.ok().flatten().unwrap_or_default(), HashMap::new());
        let manifests = plugins.iter().map(|plugin| {
            let entry = plugin.id.rsplit_once('@').and_then(|(name, shop)| {
                let open = || Marketplace::open(shop, &known, settings, environment);
                shops.entry(shop).or_insert_with(open).as_ref().ok()?.entry(name).cloned()
            });
            (&*plugin.id, [read_manifest(&plugin.root), entry.unwrap_or_default()])
        });
        Self { plugins, manifests: manifests.collect() }
    }

    /// What a plugin brings beside its skills, and the plugins that need it.
    pub fn goes_with(&self, plugin: &Plugin) -> Vec<String> {
        let of = |id: &str| self.manifests.get(id).into_iter().flatten();
        let parts = PARTS.iter().filter(|(_, key, place)| {
            plugin.root.join(place).exists() || of(&plugin.id).any(|it| !it[key].is_null())
        });
        let dependants = self.plugins.iter().filter(|other| {
            let needs = of(&other.id).filter_map(|it| it["dependencies"].as_array()).flatten();
            needs.filter_map(needed_name).any(|name| name == plugin.name || name == plugin.id)
        });
        let parts = parts.map(|(name, ..)| format!("its {name}"));
        parts.chain(dependants.map(|other| format!("the plugin {}", other.id))).collect()
    }
}
