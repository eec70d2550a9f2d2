//! Where systems differ. Each test holds on all of them, and on any disk.

use std::path::{Path, PathBuf};

use crate::sandbox::{Run, Sandbox, skill_text};

#[test]
fn a_lowercase_skill_file_is_reported_whether_or_not_the_disk_opens_it() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("home/.claude/skills/pdf/skill.md", skill_text("Merge PDF files."));
    let ignores_case = file.with_file_name("SKILL.md").exists();
    let report = sandbox.run(&["lint"]).out;
    assert_eq!(report.contains("file-name-case"), ignores_case, "{report}");
    assert!(report.contains("rename it to SKILL.md"), "{report}");
    assert_eq!(sandbox.out(&["listing"]).contains("pdf"), ignores_case);
    if ignores_case {
        assert_eq!(sandbox.json(&["cost", "pdf"])["skills"][0]["tier3"], 0);
    }
}

#[test]
fn a_folder_is_renamed_to_its_lowercase() {
    let sandbox = Sandbox::new();
    sandbox.skill("PDF", "Merge PDF files.");
    sandbox.out(&["set", "PDF", "name", "pdf", "--rename"]);
    assert_eq!(sandbox.json(&["list"])[0]["name"], "pdf");
}

#[test]
fn whole_paths_have_the_systems_separators() {
    let sandbox = Sandbox::new();
    let file: PathBuf = sandbox.skill("pdf", "Merge PDF files.").components().collect();
    let text = |path: &Path| path.to_str().unwrap().to_owned();
    assert_eq!(sandbox.json(&["list"])[0]["path"], text(&file));
    assert!(sandbox.out(&["expand", "/pdf"]).contains(&text(file.parent().unwrap())));
}

#[test]
fn only_the_systems_own_variable_names_the_home_folder() {
    let sandbox = Sandbox::new();
    sandbox.skill("pdf", "Merge PDF files.");
    let other = if cfg!(windows) { "HOME" } else { "USERPROFILE" };
    let run = Run::from(sandbox.command(&["listing"]).env(other, &sandbox.root).output().unwrap());
    assert!(run.out.contains("pdf"), "{run:?}");
}

#[test]
fn a_working_directory_typed_in_another_case_is_the_same_folder() {
    let sandbox = Sandbox::new();
    sandbox.skill("pdf", "Merge PDF files.");
    let home = ["HOME", "home"].map(|it| sandbox.root.join(it)).into_iter().find(|it| it.exists());
    let mut command = sandbox.command(&["list", "--json"]);
    let run = Run::from(command.current_dir(home.unwrap()).output().unwrap());
    let list: Vec<serde_json::Value> = serde_json::from_str(&run.out).unwrap();
    assert!(list.len() == 1 && list[0]["scope"] == "personal", "{run:?}");
}
