//! The room that a switch would free, or a raise would add.

use super::Raise;
use crate::agent::claude::Session;
use crate::agent::claude::width::width;
use crate::agent::{ListedSkill, Status};

impl Session {
    pub fn raise_to(&self, columns: usize) -> Raise {
        Raise::to(&self.setup, &self.setup.claude_model(self.assumptions.model.as_deref()), columns)
    }

    /// The context window, in the budget's unit.
    pub fn window_columns(&self) -> f64 {
        self.setup.claude_model(self.assumptions.model.as_deref()).window_columns()
    }

    /// The columns of a line without its description, and what the description adds. A skill that
    /// the settings list by name alone has none to add.
    pub fn columns_of(&self, skill: ListedSkill) -> (usize, usize) {
        let bare = "- \n".len() + width(self.name_of(skill));
        let (bare, whole) = match skill {
            ListedSkill::Own(id) => {
                let entry = &self.entries[id];
                let bare = if entry.is_synced { "- \n".len() + width(&entry.label) } else { bare };
                (bare, width(&entry.full_line))
            }
            ListedSkill::Bundled(position) => (bare, self.setup.bundled[position].width),
        };
        let is_bare = *self.status_of(skill) == Status::NameOnly;
        (bare, if is_bare { 0 } else { (whole + "\n".len()).saturating_sub(bare) })
    }

    /// Claude Code's own count of a skill's uses, fading with time.
    pub fn usage(&self, name: &str) -> f64 {
        self.setup.usage.get(name).copied().unwrap_or(0.0)
    }
}
