//! The optional config file, read once into checked settings.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::Deserialize;

use crate::base::disk;
use crate::base::limits::DATA_FILE_BYTES;
use crate::render::{BUILT_IN_THEMES, Theme};

/// The order of the list of skills.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    #[default]
    Listing,
    Name,
    Tier1,
    Tier2,
    Problems,
    Uses,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub mouse: bool,
    pub sort: Sort,
    /// Whether the TUI reads Claude Code's transcripts.
    pub history: bool,
    pub lint: crate::analysis::lint::Choices,
    theme: Option<String>,
    styles: toml::Table,
    #[serde(skip)]
    folder: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            mouse: true,
            sort: Sort::default(),
            history: true,
            lint: Default::default(),
            theme: None,
            styles: toml::Table::new(),
            folder: None,
        }
    }
}

impl Config {
    /// The file that `SKILLTUI_CONFIG` names, else `skilltui/config.toml` in the user's config
    /// folder if it is there.
    pub fn load() -> Result<Self> {
        if let Some(path) = env::var_os("SKILLTUI_CONFIG").filter(|path| !path.is_empty()) {
            return Self::read(Path::new(&path));
        }
        let Ok(folders) = etcetera::choose_base_strategy() else { return Ok(Self::default()) };
        let folder = folders.config_dir().join("skilltui");
        let path = folder.join("config.toml");
        if path.exists() {
            Self::read(&path)
        } else {
            Ok(Self { folder: Some(folder), ..Self::default() })
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let config = read_toml(path)?;
        Ok(Self { folder: path.parent().map(Path::to_owned), ..config })
    }

    /// The theme named on the command line, else by `NO_COLOR`, else by the file.
    pub fn theme(&self, asked: Option<&str>) -> Result<Theme> {
        if asked.is_none() && env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            return built_in("monochrome");
        }
        self.named_theme(asked.or(self.theme.as_deref()).unwrap_or(BUILT_IN_THEMES[0].0))
    }

    fn named_theme(&self, name: &str) -> Result<Theme> {
        let Some(folder) = &self.folder else { return built_in(name) };
        let path = folder.join("themes").join(format!("{name}.toml"));
        let theme = if path.exists() {
            let mut patch: toml::Table = read_toml(&path)?;
            let base = patch.remove("base");
            let base = match &base {
                Some(base) => built_in(base.as_str().unwrap_or_default()),
                None => built_in(name).or_else(|_| built_in(BUILT_IN_THEMES[0].0)),
            };
            base.and_then(|base| base.patched(&patch))
                .with_context(|| path.display().to_string())?
        } else {
            built_in(name).with_context(|| format!("there is no {}", path.display()))?
        };
        theme.patched(&self.styles).context("[styles] of the config file")
    }
}

fn built_in(name: &str) -> Result<Theme> {
    let names = BUILT_IN_THEMES.map(|(name, _)| name).join(", ");
    Theme::built_in(name).with_context(|| format!("`{name}` is not a built-in theme ({names})"))
}

fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = disk::read(path, DATA_FILE_BYTES)
        .with_context(|| format!("can't read {}", path.display()))?;
    let advice = || format!("{} is not UTF-8: save it as UTF-8", path.display());
    let text = disk::decode(&bytes).with_context(advice)?;
    toml::from_str(&text).with_context(|| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use ratatui::style::Style;

    use super::*;

    fn read(config: &[u8]) -> (Result<Config>, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("config.toml"), config).unwrap();
        (Config::read(&folder.path().join("config.toml")), folder)
    }

    #[test]
    fn a_file_saved_on_windows_is_read() {
        let config = read("\u{feff}mouse = false\r\nsort = 'tier2'\r\n".as_bytes()).0.unwrap();
        assert_eq!((config.mouse, config.sort, config.history), (false, Sort::Tier2, true));
    }

    #[test]
    fn mistakes_are_named() {
        let error = |text| format!("{:#}", read(text).0.unwrap_err());
        assert!(error(b"mosue = false").contains("unknown field `mosue`"));
        assert!(error(b"# \xd6\xd0").contains("is not UTF-8"));
        let unknown = Config::default().named_theme("drak").unwrap_err();
        assert!(format!("{unknown:#}").contains("`drak` is not a built-in theme"));
    }

    #[test]
    fn a_users_theme_patches_its_base_and_styles_patch_that() {
        let (config, folder) = read(b"[styles]\nlink = 'red'");
        fs::create_dir(folder.path().join("themes")).unwrap();
        fs::write(folder.path().join("themes/mine.toml"), "base = 'dark'\nkey = 'blue'").unwrap();
        let (link, key) = (Style::new().red(), Style::new().blue());
        let expected = Theme { link, key, ..built_in("dark").unwrap() };
        assert_eq!(config.unwrap().named_theme("mine").unwrap(), expected);
    }
}
