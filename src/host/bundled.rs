//! The skills that come with Claude Code. They take their share of the budget before the user's.

use super::{Environment, Settings, release};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundled {
    pub name: String,
    /// Of its whole listing line, in columns.
    pub width: usize,
    /// What the line holds after the name, where that is known. Only then can it compete.
    pub text: Option<String>,
}

impl Bundled {
    /// Whether it keeps its description however tight the budget is.
    pub fn is_protected(&self) -> bool {
        !release::BUNDLED_DROPPABLE.contains(&&*self.name)
    }
}

/// The bundled skills that the settings leave on, in listing order.
pub(super) fn load(_environment: &Environment, settings: &Settings) -> Vec<Bundled> {
    let (plugin_skill, plugin) = release::BUNDLED_PLUGIN;
    let is_on = |name: &str| match name == plugin_skill {
        true => settings.plugin_switch(plugin) != Some(false),
        false => !settings.disables_bundled_skills(),
    };
    let shipped = release::BUNDLED.iter().filter(|(name, _)| is_on(name));
    shipped.map(|&(name, width)| Bundled { name: name.into(), width, text: None }).collect()
}
