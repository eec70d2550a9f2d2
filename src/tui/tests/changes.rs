//! The Changes view.

use std::process::Command;

use super::{Demo, Library, Session};
use crate::agent::{DEFAULT_AGENT, Environment, Source};

#[test]
fn a_gutted_description_shows_as_a_regression() {
    let demo = Demo::unpack().unwrap();
    let skills = demo.folder.path().join("home/.claude/skills");
    let source = Source { paths: vec![skills.clone()], with_installed: false };
    let environment = Environment::sandboxed(demo.folder.path());
    let library = Library::load(DEFAULT_AGENT, environment, source, Default::default()).unwrap();
    let mut session = Session::open(demo, library);
    assert!(session.resize(200, 30).keys("6").screen().contains("repository"));

    for arguments in
        ["init -q", "add -A", "-c user.name=a -c user.email=a@example.com commit -qm Add"]
    {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&skills);
        assert!(git.args(arguments.split(' ')).status().unwrap().success());
    }
    assert!(session.keys("R").screen().contains("Nothing changed for the agent since HEAD"));
    session.write("commit-message/SKILL.md", "---\ndescription: Helps with stuff.\n---\nSteps.\n");
    let screen = session.keys("j").screen();
    assert!(screen.contains("✗ commit-message") && screen.contains("the description"), "{screen}");
    assert!(session.keys("czzz<Enter>").screen().contains("there is no revision `zzz`"));
}
