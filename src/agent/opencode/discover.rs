//! OpenCode's skills folders, in the order in which it starts to read them.

use anyhow::Result;

use super::config::{Config, is_set};
use crate::agent::common::config::texts;
use crate::agent::common::search::Search;
use crate::agent::common::walk::Walk;
use crate::agent::{Discovery, Notice, NoticeKind, Scope};

const OWN: Walk = Walk { enters_skills: true, ..Walk::DEEP };
/// For the folders that it shares with other agents.
const SHARED: Walk = Walk { enters_dot_folders: true, ignored: &[".git"], ..OWN };

pub fn discover(mut search: Search, config: &Config) -> Result<Discovery> {
    let environment = &config.environment;
    let is_off = |parts: &[&str]| {
        parts.iter().any(|it| is_set(environment, &format!("OPENCODE_DISABLE_{it}")))
    };
    let shared: &[&str] = match () {
        _ if is_off(&["EXTERNAL_SKILLS"]) => &[],
        _ if is_off(&["CLAUDE_CODE", "CLAUDE_CODE_SKILLS"]) => &[".agents/skills"],
        _ => &[".claude/skills", ".agents/skills"],
    };
    let projects = environment.ancestors().map(|project| (project, Scope::Project));
    for (base, scope) in [(&*environment.home, Scope::Personal)].into_iter().chain(projects) {
        shared.iter().for_each(|folder| search.add(base.join(folder), scope.clone(), &SHARED));
    }
    for (position, folder) in config.folders.iter().enumerate() {
        let scope = match folder.parent() {
            parent if position == 0 || parent == Some(&environment.home) => Scope::Personal,
            _ if folder.ends_with(".opencode") => Scope::Project,
            _ => Scope::Custom,
        };
        for name in ["skill", "skills"] {
            search.add(folder.join(name), scope.clone(), &OWN);
        }
    }
    for path in texts(config.layers.get("/skills/paths")) {
        search.add(environment.expand(path, &environment.cwd), Scope::Custom, &OWN);
    }
    if let Some((_, file)) =
        config.layers.all("/skills/urls").find(|(urls, _)| texts(urls).count() > 0)
    {
        let message = "the skills at skills.urls are not shown, as skilltui fetches nothing".into();
        search.discovery.notices.push(Notice {
            kind: NoticeKind::Limit,
            path: file.into(),
            message,
        });
    }
    search.add_paths(&SHARED)?;
    Ok(search.finish().0)
}
