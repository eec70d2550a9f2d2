//! Plans, applied to real files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::*;
use crate::agent::claude::overrides::Target;
use crate::agent::{Assumptions, Environment, Source, Switch};
use crate::analysis::lint::{self, Safety};
use crate::analysis::tests::adding::Case;
use crate::library::Library;
use crate::skill::written::Typed;

const FILE: &str = "home/.claude/skills/a/SKILL.md";
const TEXT: &str = "---\nname: a\ndescription: Does it. Use when asked.\n---\nBody\n";

struct Disk(tempfile::TempDir);

impl Disk {
    fn new(files: &[(&str, &str)]) -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(disk.path("project")).unwrap();
        for (path, text) in files {
            fs::create_dir_all(disk.path(path).parent().unwrap()).unwrap();
            fs::write(disk.path(path), text).unwrap();
        }
        disk
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn library(&self) -> Arc<Library> {
        let environment = Environment::sandboxed(self.0.path());
        Arc::new(
            Library::load(
                crate::agent::DEFAULT_AGENT,
                environment,
                Source::default(),
                Assumptions::default(),
            )
            .unwrap(),
        )
    }

    /// Every file with its text, and every folder.
    fn snapshot(&self) -> BTreeMap<PathBuf, Option<String>> {
        let entries = walkdir::WalkDir::new(self.0.path()).into_iter().flatten();
        entries.map(|it| (it.path().to_owned(), fs::read_to_string(it.path()).ok())).collect()
    }

    fn set_license(&self) -> Plan {
        let (library, value) = (self.library(), Typed::Text("MIT".into()));
        Plan::new(&library).set(&library.entries[0], "license", Some(&value)).unwrap()
    }
}

fn set_read_only(path: &Path, is_read_only: bool) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn every_operation_is_undone_without_a_trace() {
    let stray = TEXT.replace("name: a", "name: b");
    let disk = Disk::new(&[
        (FILE, TEXT),
        ("home/.claude/skills/group/inner/b/SKILL.md", &stray),
        ("project/.git/HEAD", ""),
    ]);
    let (library, before) = (disk.library(), disk.snapshot());
    let (skill, new) = (&library.entries[0], || Plan::new(&library));
    let case = Case { query: "do it".into(), should_trigger: true };
    let (entry, fix) = lint::plan(&library, &lint::Options::default(), Safety::Unsafe).remove(0);
    let plans = [
        Ok(disk.set_license()),
        new().save(skill, TEXT.replace("Does", "Did")),
        new().create(&disk.path("project/.claude/skills"), "c", None),
        new().switch(&[("a", Switch::Off)], Target::Project),
        new().fix(&library.entries[entry], &fix),
        new().add_case(skill, &case).and_then(|plan| plan.rename(skill, "z")),
    ];
    for plan in plans.map(Result::unwrap) {
        assert_eq!(disk.snapshot(), before, "{}", plan.summary());
        let undo = plan.apply().unwrap();
        assert!(disk.snapshot() != before && plan.skill_path().is_none_or(Path::exists));
        undo.apply().unwrap();
    }
    assert_eq!(disk.snapshot(), before);
}

#[test]
fn a_plan_that_fails_late_takes_back_its_earlier_edits_and_folders() {
    let disk = Disk::new(&[(FILE, TEXT)]);
    let library = disk.library();
    let case = Case { query: "do it".into(), should_trigger: true };
    let plan = disk.set_license().add_case(&library.entries[0], &case).unwrap();
    let plan = plan.rename(&library.entries[0], "b").unwrap();
    fs::create_dir(disk.path("home/.claude/skills/b")).unwrap();
    let before = disk.snapshot();
    assert!(format!("{:#}", plan.apply().unwrap_err()).contains("already exists"));
    assert_eq!(disk.snapshot(), before);
}

#[test]
fn a_changed_or_foreign_file_is_kept() {
    let disk = Disk::new(&[(FILE, TEXT)]);
    let plan = disk.set_license();
    fs::write(disk.path(FILE), "theirs").unwrap();
    assert!(plan.apply().unwrap_err().is::<Stale>());
    assert_eq!(disk.read(FILE), "theirs");
    fs::write(disk.path(FILE), b"\xd6\xd0").unwrap();
    assert!(plan.apply().unwrap_err().to_string().contains("not UTF-8"));
}

#[test]
fn a_failed_undo_can_be_tried_again() {
    let disk = Disk::new(&[(FILE, TEXT)]);
    let undo = disk.set_license().apply().unwrap();
    set_read_only(&disk.path(FILE), true);
    assert!(undo.apply().unwrap_err().to_string().contains("read-only"));
    set_read_only(&disk.path(FILE), false);
    undo.apply().unwrap();
    assert_eq!(disk.read(FILE), TEXT);
}

#[test]
fn a_draft_never_stacks_a_frontmatter_on_a_misplaced_one() {
    let disk = Disk::new(&[(FILE, "+++\ndescription: a\n+++\nBody\n")]);
    let library = disk.library();
    let draft = format!("---\ndescription: b\n---\n{}", disk.read(FILE));
    let refusal = Plan::new(&library).save(&library.entries[0], draft).unwrap_err();
    assert!(refusal.to_string().contains("read as body"), "{refusal}");
}

#[test]
fn a_copy_that_a_killed_save_left_is_not_bundled_and_goes_with_the_next() {
    let left = "home/.claude/skills/a/.skilltui-saving-abc";
    let disk = Disk::new(&[(FILE, TEXT), (left, "half")]);
    assert_eq!(crate::skill::files::Inventory::of(&disk.path("home/.claude/skills/a")).files, []);
    disk.set_license().apply().unwrap();
    assert!(!disk.path(left).exists());
}

#[cfg(unix)]
#[test]
fn a_save_changes_only_the_text() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    for is_hard_linked in [false, true] {
        let disk = Disk::new(&[("real.md", TEXT), (FILE, "")]);
        let real = disk.path("real.md");
        fs::remove_file(disk.path(FILE)).unwrap();
        symlink(&real, disk.path(FILE)).unwrap();
        if is_hard_linked {
            fs::hard_link(&real, disk.path("twin.md")).unwrap();
        }
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away, and not every file system has attributes.
        let _ = (chown(&real, Some(2000), Some(3000)), xattr::set(&real, "user.tag", b"red"));
        let facts = || {
            let it = real.metadata().unwrap();
            (it.mode(), it.uid(), it.gid(), it.nlink(), xattr::get(&real, "user.tag").ok())
        };
        let (before, plan) = (facts(), disk.set_license());
        assert!(plan.warnings()[0].contains("is a link"));
        let undo = plan.apply().unwrap();
        assert!(disk.path(FILE).is_symlink() && disk.read("real.md").contains("license: MIT"));
        assert_eq!(facts(), before);
        undo.apply().unwrap();
        assert_eq!((&*disk.read("real.md"), facts()), (TEXT, before));
    }
}

#[cfg(unix)]
#[test]
fn a_test_case_is_not_written_through_a_link_out_of_the_skill() {
    let disk = Disk::new(&[(FILE, TEXT)]);
    std::os::unix::fs::symlink(disk.path("project"), disk.path("home/.claude/skills/a/evals"))
        .unwrap();
    let (library, case) = (disk.library(), Case { query: "x".into(), should_trigger: true });
    let refusal = Plan::new(&library).add_case(&library.entries[0], &case).unwrap_err();
    assert!(refusal.to_string().contains("leads out of"), "{refusal}");
}

#[cfg(unix)]
#[test]
fn no_fix_goes_through_a_link_to_a_file_that_is_no_skill() {
    let disk = Disk::new(&[(FILE, ""), ("notes.md", "\n---\nname: me\n---\n")]);
    fs::remove_file(disk.path(FILE)).unwrap();
    std::os::unix::fs::symlink(disk.path("notes.md"), disk.path(FILE)).unwrap();
    let library = disk.library();
    let (entry, fix) = lint::plan(&library, &lint::Options::default(), Safety::Safe).remove(0);
    let refusal = Plan::new(&library).fix(&library.entries[entry], &fix).unwrap_err();
    assert!(refusal.to_string().contains("may be no skill"), "{refusal}");
}
