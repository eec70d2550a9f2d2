//! Times `diff` on a repository of 100 skills with 20 trigger tests each.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::home::Home;

const SKILLS: usize = 100;
const TESTS: usize = 20;

/// A home whose skills are committed, but for an edit to the first one's description.
pub fn edited_repository(program: &Path, source: &Path) -> Result<Home> {
    let home = Home::with_skills(source, SKILLS)?;
    let descriptions = home.descriptions()?;
    for (index, name) in home.names.iter().enumerate() {
        // Half of a skill's prompts are cut from its own description, and half from others'.
        let case = |number: usize| {
            let is_own = number < TESTS / 2;
            let text = &descriptions[(index + if is_own { 0 } else { number }) % SKILLS];
            let part: String = text.chars().skip(3 * number).take(100).collect();
            json!({"query": format!("please {part}"), "should_trigger": is_own})
        };
        let evals = home.skills().join(name).join("evals");
        fs::create_dir_all(&evals)?;
        fs::write(
            evals.join("trigger_eval.json"),
            Value::from_iter((0..TESTS).map(case)).to_string(),
        )?;
    }
    for words in ["init -q", "add -A", "-c user.name=a -c user.email=a@example.com commit -qm Add"]
    {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        ensure!(
            git.args(words.split(' ')).current_dir(home.skills()).status()?.success(),
            "git failed"
        );
    }
    let mut edit = home.command(program, "set SKILL description");
    let edited = edit.arg(format!("{} Use it often.", descriptions[0])).output()?;
    ensure!(edited.status.success(), "the description could not be edited");
    Ok(home)
}
