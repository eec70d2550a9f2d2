//! Renames a skill's folder, and with it the name that Claude calls it by.

use anyhow::{Result, ensure};

use super::Plan;
use super::renaming::Renaming;
use crate::agent::Found;
use crate::base::disk::real;
use crate::skill::{FILE_NAME, create};

impl Plan {
    /// Renames the folder, or the link that stands for it, and takes along what names the skill.
    /// What it can't follow is among the warnings. The `name` field is [`Plan::set`]'s to change.
    pub fn rename(mut self, skill: &Found, name: &str) -> Result<Self> {
        let (path, from) = (&skill.path, skill.folder());
        ensure!(
            skill.owns_folder() && skill.is_surely_skill(),
            "{} has no skill's folder of its own, so nothing was renamed",
            self.shorten(path)
        );
        create::check_folder_name(name)?;
        let to = from.with_file_name(name);
        self.relocate(from, &to)?;
        self.admit_edit(skill);
        if from.is_symlink() {
            let (link, target) = (self.shorten(from), self.shorten(&real(from)));
            self.warn(format!("only the link {link} is renamed; {target} keeps its name"));
        }
        let renaming = Renaming::new(skill, name);
        self.warn_of_namesakes(&renaming.new);
        self.summarize(format!("Renamed the folder to {name}"));
        self.follow(&renaming);
        self.warn_of_mentions(&renaming);
        self.skill_path = Some(to.join(path.file_name().unwrap_or(FILE_NAME.as_ref())));
        Ok(self)
    }
}
