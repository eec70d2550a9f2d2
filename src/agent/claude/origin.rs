//! Where a plugin's cached copy came from, and whether its marketplace has moved on since.

use std::path::PathBuf;

use super::manifest::read_manifest;
use super::marketplaces::Marketplace;
use super::setup::ClaudeSetup;
use crate::agent::{Found, Reason};
use crate::skill::Skill;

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
