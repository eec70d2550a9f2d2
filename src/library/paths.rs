//! Checks the PATHs that a user gives, before any agent takes one for a misnamed skill.

use std::path::Path;

use anyhow::{Result, bail};

use crate::agent::{Environment, Source};
use crate::skill::written::Written;
use crate::skill::{FILE_NAME, Skill};

const ARCHIVES: [&str; 5] = ["skill", "zip", "tar", "gz", "tgz"];
/// How many folders down a skill's own files are looked for.
const BUNDLE_DEPTH: usize = 3;

/// `source` with each `~` expanded, which the shells of Windows leave to the program.
pub(super) fn checked(mut source: Source, environment: &Environment) -> Result<Source> {
    for given in &mut source.paths {
        if given.starts_with("~") && !environment.cwd.join("~").exists() {
            *given = environment.expand(&*given, &environment.cwd);
        }
        let (path, shown) = (environment.cwd.join(&*given), given.display());
        if shown.to_string().contains("://") && !path.exists() {
            bail!("{shown} is an address, and skilltui reads only local files; clone it first");
        }
        if !path.is_file() || path.ends_with(FILE_NAME) {
            continue;
        }
        if path.extension().is_some_and(|it| ARCHIVES.iter().any(|ending| it == *ending)) {
            bail!("{shown} is an archive; unpack it first");
        }
        if let Some(skill) = bundling_skill(&path).map(|folder| environment.shorten(folder)) {
            bail!("{shown} is no skill, but a file of the skill in {skill}; give that folder");
        }
    }
    Ok(source)
}

/// The folder of the skill that `file` only belongs to.
fn bundling_skill(file: &Path) -> Option<&Path> {
    let mut folders = file.ancestors().skip(1).take(BUNDLE_DEPTH);
    let folder = folders.find(|up| up.join(FILE_NAME).is_file())?;
    let mut parts = file.strip_prefix(folder).ok()?.iter();
    let is_opened = parts.any(|part| part == "commands" || part == ".claude-plugin");
    let written = Written::find(&Skill::read(file).text);
    let is_described = written.is_some_and(|it| it.field("description").is_some());
    (!is_opened && !is_described).then_some(folder)
}
