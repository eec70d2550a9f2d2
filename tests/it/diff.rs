//! `diff` on real git repositories, and what `test` writes for CI.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const NOTES: &str = "Writes release notes from merged pull requests. Use when the user asks for release notes or a changelog.";
const PDF: &str = "Merges, splits and fills PDF files. Use when the user wants to combine PDFs or fill in a PDF form.";
const TOKEN: &str = concat!("ghp_", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6");

struct Repository(Sandbox);

impl Repository {
    fn new() -> Self {
        let repository = Self(Sandbox::new());
        repository.skill("notes", NOTES, "Steps.\n");
        repository.skill("pdf", PDF, "Steps.\n");
        repository.git(&["init", "-q", "-b", "main"]);
        repository.commit();
        repository
    }

    fn skill(&self, name: &str, description: &str, body: &str) {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n{body}");
        self.0.write(&format!("project/skills/{name}/SKILL.md"), text);
    }

    fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .envs(std::env::var_os("SystemRoot").map(|it| ("SystemRoot", it)))
            .env("HOME", self.0.root.join("home"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(arguments);
        let output = git.current_dir(self.0.root.join("project")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "Change"]);
    }

    /// The program finds git on its PATH, and no client.
    fn diff(&self, arguments: &[&str]) -> Run {
        let git = skilltui::base::programs::find("git").unwrap();
        let mut command = self.0.command(&[&["diff"], arguments].concat());
        #[cfg(unix)]
        std::os::unix::fs::symlink(git, self.0.place("no-programs/git")).ok();
        // There git finds its other files from its own place.
        #[cfg(windows)]
        command.env("PATH", git.parent().unwrap());
        command.env("GIT_CONFIG_NOSYSTEM", "1").output().unwrap().into()
    }

    /// Each as `skill check`.
    fn regressions(&self, arguments: &[&str]) -> Vec<String> {
        let run = self.diff(&[&["HEAD", "--json"], arguments].concat());
        let report: Value = serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"));
        let all = report["regressions"].as_array().unwrap();
        assert_eq!(run.status, Some((!all.is_empty()).into()));
        all.iter()
            .map(|it| {
                format!("{} {}", it["skill"].as_str().unwrap_or("-"), it["check"].as_str().unwrap())
            })
            .collect()
    }
}

#[test]
fn a_bad_change_fails_and_a_harmless_one_passes() {
    let repository = Repository::new();
    for agent in ["claude", "codex", "gemini", "opencode", "copilot"] {
        let run = repository.diff(&["HEAD", "--agent", agent]);
        assert!(run.status == Some(0) && run.out.contains("Nothing changed"), "{run:?}");
    }
    repository.skill("notes", &NOTES.replace("Writes", "Drafts"), "More steps.\n");
    assert_eq!(repository.regressions(&[]), [""; 0]);
    for gutted in ["Helps with stuff.", "处理各种文件", "Notes."] {
        repository.skill("notes", gutted, "Steps.\n");
        assert_eq!(repository.regressions(&[]), ["notes description"]);
    }
    repository.skill("notes", NOTES, &"Then check each entry once more.\n".repeat(3_000));
    repository.skill("pdf", &format!("{PDF} #1 for forms"), "Steps.\n");
    assert_eq!(repository.regressions(&[]), ["notes tier2", "pdf cut-at-hash"]);
    assert_eq!(repository.regressions(&["skills/pdf"]), ["pdf cut-at-hash"]);

    // Once committed they are old faults, even in a skill that moves.
    repository.commit();
    repository.git(&["mv", "skills/pdf", "skills/forms"]);
    assert_eq!(repository.regressions(&[]), [""; 0]);
    assert_eq!(repository.diff(&["HEAD~1..."]).status, Some(1));
}

#[test]
fn a_test_that_flips_fails_unless_it_is_known() {
    let repository = Repository::new();
    let cases = json!({"should_trigger": ["write the release notes for this version"]});
    repository.0.write("project/evals/notes.json", cases.to_string());
    repository.commit();
    repository.skill("notes", &format!("{NOTES}\ndisable-model-invocation: true"), "Steps.\n");
    assert_eq!(repository.regressions(&[]), ["notes test"]);
    assert_eq!(repository.0.run(&["test", ".", "--no-ordinary"]).status, Some(1));

    let known = "[[known-failures]]\nskill = 'notes'\nprompt = 'write the release notes for this version'\n";
    repository
        .0
        .write("project/.skilltui.toml", format!("[ceilings.skills.pdf]\ntier3 = 1\n{known}"));
    repository.0.write("project/skills/pdf/more.md", "A few more words.");
    assert_eq!(repository.regressions(&[]), ["pdf tier3"]);
    assert!(repository.0.out(&["test", ".", "--format", "junit"]).contains("<skipped"));
    assert!(!repository.0.run(&["lint", "."]).out.contains("bad-lint-setting"));
    repository.0.write("project/.skilltui.toml", "[ceilings]\ntier4 = 1");
    assert!(repository.diff(&["HEAD"]).err.contains("unknown field `tier4`"));
}

#[test]
fn reading_a_revision_runs_and_changes_nothing() {
    let repository = Repository::new();
    repository.0.write("project/.gitattributes", "* filter=own diff=own export-ignore\n");
    repository.commit();
    let mark = repository.0.root.join("ran");
    for key in [
        "core.fsmonitor",
        "filter.own.smudge",
        "filter.own.clean",
        "diff.own.textconv",
        "core.pager",
    ] {
        repository.git(&["config", key, &format!("echo > {}", mark.display())]);
    }
    repository.skill("notes", "Helps with stuff.", "");
    let files = || {
        let all = walkdir::WalkDir::new(repository.0.root.join("project")).sort_by_file_name();
        let all = all.into_iter().flatten();
        Vec::from_iter(all.map(|it| (it.metadata().unwrap().modified().unwrap(), it.into_path())))
    };
    let before = files();
    assert_eq!(repository.regressions(&[]), ["notes description"]);
    assert!(!mark.exists() && files() == before);
}

#[test]
fn line_ends_and_links_as_git_checks_them_out_on_windows_are_no_change() {
    let repository = Repository::new();
    // Its tokenizer counts a CR.
    let is_same = || repository.diff(&["HEAD", "--agent", "codex"]).out.contains("Nothing changed");
    let check_out = || {
        std::fs::remove_dir_all(repository.0.root.join("project/skills")).unwrap();
        repository.git(&["checkout", "--", "skills"]);
        assert!(repository.0.read("project/skills/pdf/SKILL.md").contains("\r\n"));
    };
    repository.skill("pdf", PDF, &"- a `step`\n".repeat(20));
    repository.git(&["config", "core.symlinks", "false"]);
    repository.0.write("project/skills/forms", "pdf");
    repository.git(&["add", "skills/forms"]);
    // The blob of the text `pdf`.
    let link = "120000,6089659d9d286a91c73a692f3143169716660918,skills/forms";
    repository.git(&["update-index", "--cacheinfo", link]);
    repository.commit();

    repository.git(&["config", "core.autocrlf", "true"]);
    check_out();
    assert!(is_same() && repository.regressions(&[]).is_empty());
    repository.git(&["config", "core.autocrlf", "false"]);
    assert!(!is_same());
    repository.0.write("project/.git/info/attributes", "*.md text eol=crlf\n");
    check_out();
    assert!(is_same());
}

#[test]
fn a_revision_that_is_not_there_is_explained() {
    let repository = Repository::new();
    let error = |arguments: &[&str]| {
        let run = repository.diff(arguments);
        assert_eq!(run.status, Some(2));
        run.err
    };
    assert!(error(&["nope"]).contains("there is no revision `nope`"));
    assert!(error(&["HEAD", "../home"]).contains("not in a git repository"));
    repository.skill("pdf", PDF, "Other steps.\n");
    repository.commit();
    repository.git(&["clone", "-q", "--depth=1", "--no-local", ".", "../shallow"]);
    assert!(error(&["HEAD~1", "../shallow"]).contains("shallow clone"));
}

#[test]
fn a_skills_text_stays_text_in_every_format() {
    let repository = Repository::new();
    let hostile = format!("<img src=x> @all | ` {TOKEN} %0A\n::error::x ##[error]");
    let cases = json!([{"query": hostile, "should_trigger": true}]);
    repository.0.write("project/skills/notes/evals/triggers.json", cases.to_string());
    repository.skill("pdf", &json!(format!("{PDF} {hostile}")).to_string(), "Steps.\n");
    for format in ["markdown", "github"] {
        let test = repository.0.run(&["test", ".", "--no-ordinary", "--format", format]);
        for out in [test.out, repository.diff(&["HEAD", "--format", format]).out] {
            assert!(out.contains("@all") && !out.contains(TOKEN) && !out.contains("##["), "{out}");
            assert!(!out.contains("\n::error::"), "{out}");
            if format == "github" {
                assert!(
                    out.contains("file=skills/notes/evals/triggers.json,line=1,")
                        && out.contains("%250A")
                );
            } else {
                let mut html =
                    pulldown_cmark::Parser::new_ext(&out, pulldown_cmark::Options::ENABLE_TABLES);
                assert!(
                    !html.any(|it| matches!(it, pulldown_cmark::Event::InlineHtml(_))),
                    "{out}"
                );
            }
        }
    }
}

#[test]
fn a_case_is_added_and_a_bad_file_is_a_junit_error() {
    let Repository(sandbox) = Repository::new();
    let add = [
        "test",
        ".",
        "--skill",
        "pdf",
        "--add",
        "merge these two PDF files",
        "--add-negative",
        "hello",
    ];
    let report = sandbox.json(&add);
    assert_eq!([&report["passed"], &report["ordinary"]["prompts"]], [2, 150]);
    assert!(
        sandbox
            .read("project/skills/pdf/evals/trigger_eval.json")
            .contains("\"hello\", \"should_trigger\": false")
    );
    sandbox.write("project/skills/notes/evals/triggers.yaml", "- [");
    let run = sandbox.run(&["test", ".", "--format", "junit"]);
    assert!(
        run.status == Some(2) && run.out.contains(r#"tests="3""#) && run.out.contains("<error "),
        "{run:?}"
    );
}

#[test]
fn a_folder_in_the_place_of_the_revision_is_compared_with_head() {
    let repository = Repository::new();
    repository.skill("notes", "Helps with stuff.", "Steps.\n");
    assert_eq!(repository.diff(&["skills"]).status, Some(1));
    assert_eq!(repository.diff(&["skills/pdf"]).status, Some(0));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_temporary_folder() {
    use std::os::unix::fs::PermissionsExt;

    let Repository(sandbox) = Repository::new();
    let git = skilltui::base::programs::find("git").unwrap();
    // It signals the program while the revision is being copied.
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *cat-file*) kill -TERM $PPID;; esac\nexec '{}' \"$@\"\n",
        git.display()
    );
    std::fs::set_permissions(
        sandbox.write("no-programs/git", script),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let temporary = sandbox.place("tmp/_").with_file_name("");
    let run = Run::from(sandbox.command(&["diff"]).env("TMPDIR", &temporary).output().unwrap());
    assert!(run.status == Some(2) && run.err.contains("cancelled"), "{run:?}");
    assert_eq!(std::fs::read_dir(temporary).unwrap().count(), 0);
}
