//! What the marketplaces hold: another text than a plugin's cached copy, or a skill that is not installed.

use std::path::PathBuf;

use super::manifest::read_manifest;
use super::marketplaces::Marketplace;
use super::setup::ClaudeSetup;
use crate::agent::{Found, Reason};
use crate::skill::{FILE_NAME, Skill};

impl ClaudeSetup {
    /// The marketplace's copy of a cached plugin, and the version that it has there.
    fn origin(&self, found: &Found) -> Option<(PathBuf, Option<String>)> {
        let (name, shop) = found.plugin().filter(|it| it.is_cached)?.id.rsplit_once('@')?;
        let known = Marketplace::known(&self.environment);
        let marketplace =
            Marketplace::open(shop, &known, &self.settings, &self.environment).ok()?;
        let entry = marketplace.entry(name)?;
        let root = marketplace.folder_of(entry)?;
        let manifest = read_manifest(&root);
        let version = manifest["version"].as_str().or(entry["version"].as_str());
        Some((root, version.map(str::to_owned)))
    }

    /// Why no skill has this name, if a plugin that is not installed has it, or may have.
    pub fn uninstalled(&self, name: &str) -> Option<Reason> {
        let (prefix, skill) = name.split_once(':').map_or((None, name), |(a, b)| (Some(a), b));
        let install = |id: &str| format!("run `/plugin install {id}` in Claude Code");
        let known = Marketplace::known(&self.environment);
        let offered = known.as_object().into_iter().flat_map(|all| all.keys()).find_map(|shop| {
            let marketplace =
                Marketplace::open(shop, &known, &self.settings, &self.environment).ok()?;
            let has_it = |entry: &&serde_json::Value| {
                let file = marketplace
                    .folder_of(entry)
                    .map(|it| it.join("skills").join(skill).join(FILE_NAME));
                prefix.is_none_or(|it| entry["name"] == it) && file.is_some_and(|it| it.is_file())
            };
            Some(format!("{}@{shop}", marketplace.entries().find(has_it)?["name"].as_str()?))
        });
        if let Some(id) = offered {
            return Some(match self.plugins.iter().any(|plugin| plugin.id == id) {
                true => Reason::new(
                    format!(
                        "the marketplace has it in {id}, but the cached copy of that plugin does not"
                    ),
                    format!(
                        "run `claude plugin update {id}`; if its version is unchanged, uninstall and install it again"
                    ),
                ),
                false => Reason::new(
                    format!("it is in the plugin {id}, which is not installed"),
                    install(&id),
                ),
            });
        }
        let mut missing = self.missing_plugins.iter();
        let missing = missing
            .find(|it| prefix.is_none_or(|prefix| it.id.split('@').next() == Some(prefix)))?;
        let (id, file) = (&missing.id, self.environment.shorten(&missing.enabled_in));
        let shop = id.rsplit('@').next().unwrap_or_default();
        let first = if known.get(shop).is_none() {
            format!("add the marketplace {shop} with `/plugin marketplace add`, then ")
        } else {
            String::new()
        };
        Some(Reason::new(
            format!(
                "no skill has that name; it may be in the plugin {id}, which {file} enables but is not installed"
            ),
            first + &install(id),
        ))
    }

    /// Set if the marketplace holds another text of this skill than the copy that Claude Code loads.
    pub fn stale_copy(&self, found: &Found) -> Option<Reason> {
        let (plugin, (root, offered)) = (found.plugin()?, self.origin(found)?);
        let path = root.join(found.path.strip_prefix(&plugin.root).ok()?);
        if !path.is_file() || Skill::read(&path).text.lines().eq(found.skill().text.lines()) {
            return None;
        }
        let (id, path) = (&plugin.id, self.environment.shorten(&path));
        let manifest = read_manifest(&plugin.root);
        let is_installed = |it: &String| manifest["version"] == **it || plugin.root.ends_with(it);
        let cause = format!(
            "Claude Code loads its cached copy, and the marketplace has another text in {path}"
        );
        Some(match offered.filter(is_installed) {
            Some(version) => Reason::new(
                format!("{cause}, under the same version {version}, so no update fetches it"),
                format!(
                    "reinstall it (`/plugin uninstall {id}`, then `/plugin install {id}`), or have the version raised in the marketplace"
                ),
            ),
            None => Reason::new(cause, format!("run `claude plugin update {id}`")),
        })
    }
}
