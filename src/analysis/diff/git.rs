//! Reads a repository's history with git's plumbing, which runs no hook or filter and writes nothing.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::base::disk::slashed;
use crate::base::programs;

#[derive(Clone, Debug)]
pub struct Repository {
    pub root: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    File,
    Link,
    Submodule,
}

#[derive(Debug)]
pub struct TreeEntry {
    pub kind: ObjectKind,
    pub id: String,
    pub path: PathBuf,
}

impl Repository {
    pub fn around(path: &Path) -> Option<Self> {
        let root = path.ancestors().find(|up| up.join(".git").exists())?;
        Some(Self { root: root.to_owned() })
    }

    fn command(&self, arguments: &[&str]) -> Result<Command> {
        let git = programs::find("git").ok();
        let git = git.context("reading a revision takes git, which is not on the PATH")?;
        let mut command = programs::command(git);
        command.arg("-C").arg(&self.root).args(["--no-pager", "--no-optional-locks"]);
        command.args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
        // A partial clone would fetch what it lacks, with a program that its config names.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("LC_ALL", "C");
        // In a hook these are set, and may be another repository's.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            command.env_remove(variable);
        }
        command.args(arguments).stdin(Stdio::null());
        Ok(command)
    }

    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.command(arguments)?.output().context("can't run git")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "git: {}", complaint.trim().trim_start_matches("fatal: "));
        Ok(output.stdout)
    }

    fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(arguments)?).trim().to_owned())
    }

    /// The commit that `revision` names. `REV...` is where the current branch left REV.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let is_shallow = self.line(&["rev-parse", "--is-shallow-repository"])? == "true";
        let verify = |name: &str| {
            let verify = |it: &str| self.line(&["rev-parse", "--verify", "--end-of-options", it]);
            verify(&format!("{}^{{commit}}", verify(name)?))
        };
        let found = match revision.strip_suffix("...").or(revision.strip_suffix("...HEAD")) {
            Some(base) => verify(base).and_then(|base| self.line(&["merge-base", &base, "HEAD"])),
            None if revision.contains("..") => {
                bail!("`{revision}` is a range; name one revision to compare the checkout with")
            }
            None => verify(revision),
        };
        let name = revision.trim_end_matches('.');
        found.map_err(|_| match verify(&format!("origin/{name}")) {
            Ok(_) if verify(name).is_err() => {
                anyhow!("there is no revision `{revision}`; did you mean `origin/{revision}`?")
            }
            _ if is_shallow => anyhow!(
                "this is a shallow clone, which lacks the revision `{revision}`; run `git fetch \
                 --unshallow`, or give actions/checkout `fetch-depth: 0`"
            ),
            _ if verify("HEAD").is_err() => anyhow!("the repository has no commit to compare with"),
            _ => anyhow!("there is no revision `{revision}` in {}", self.root.display()),
        })
    }

    pub fn tree(&self, commit: &str) -> Result<Vec<TreeEntry>> {
        let listing = self.run(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let entry = |row: &[u8]| {
            let (head, path) = row.split_at(memchr::memchr(b'\t', row)?);
            let mut words = str::from_utf8(head).ok()?.split(' ');
            let kind = match words.next()? {
                "120000" => ObjectKind::Link,
                "160000" => ObjectKind::Submodule,
                _ => ObjectKind::File,
            };
            Some(TreeEntry { kind, id: words.nth(1)?.to_owned(), path: path_of(&path[1..]) })
        };
        Ok(listing.split(|&byte| byte == 0).filter_map(entry).collect())
    }

    /// Hands `take` the size and the bytes of each entry, as committed.
    pub fn read_blobs(
        &self,
        entries: &[&TreeEntry],
        mut take: impl FnMut(&TreeEntry, u64, &mut dyn Read) -> Result<()>,
    ) -> Result<()> {
        let mut command = self.command(&["cat-file", "--batch", "--buffer"])?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().context("can't run git")?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipe")?;
        let ids: String = entries.iter().flat_map(|entry| [&*entry.id, "\n"]).collect();
        let outcome: Result<()> = std::thread::scope(|scope| {
            scope.spawn(move || input.write_all(ids.as_bytes()));
            let mut output = BufReader::new(output);
            entries.iter().try_for_each(|entry| {
                let mut header = String::new();
                output.read_line(&mut header)?;
                let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
                let size: u64 = size.with_context(|| {
                    format!(
                        "the repository lacks that revision's {}, as a partial clone may, and \
                         skilltui fetches nothing; clone it without --filter",
                        entry.path.display()
                    )
                })?;
                let mut blob = output.by_ref().take(size);
                take(entry, size, &mut blob)?;
                let unread = blob.limit() + 1;
                std::io::copy(&mut output.by_ref().take(unread), &mut std::io::sink())?;
                Ok(())
            })
        });
        child.wait()?;
        outcome
    }

    /// Those of `paths` whose line ends git converts between the repository and the checkout.
    pub fn converted<'p>(&self, paths: &[&'p Path]) -> Result<Vec<&'p Path>> {
        // Windows takes 32,767 characters in a command.
        const AT_ONCE: usize = 100;
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let is_set =
            |kind, value| self.line(&["config", kind, "core.autocrlf"]).is_ok_and(|it| it == value);
        let is_default = is_set("--bool", "true") || is_set("--get", "input");
        let mut converted = Vec::new();
        for paths in paths.chunks(AT_ONCE) {
            let mut command = self.command(&["check-attr", "-z", "text", "eol", "--"])?;
            let output = command
                .args(paths.iter().map(|it| slashed(it)))
                .output()
                .context("can't run git")?;
            let fields: Vec<_> = output.stdout.split(|&byte| byte == 0).collect();
            // Each path has two rows of three fields: itself, the attribute and its value.
            let is_converted = |rows: &[&[u8]]| match (rows[2], rows[5]) {
                (b"unset", _) => false,
                (b"unspecified", b"unspecified") => is_default,
                _ => true,
            };
            let answers = paths.iter().zip(fields.chunks_exact(6));
            converted.extend(answers.filter(|(_, rows)| is_converted(rows)).map(|(path, _)| *path));
        }
        Ok(converted)
    }

    /// Branches and tags, the newest first, and then the latest commits: each name with its subject.
    pub fn revisions(&self) -> Result<Vec<(String, String)>> {
        let refs = self.line(&[
            "for-each-ref",
            "--count=100",
            "--sort=-creatordate",
            "--format=%(refname:short) %(subject)",
        ])?;
        let commits = self.line(&["rev-list", "--max-count=30", "--oneline", "HEAD", "--"])?;
        let rows = refs.lines().chain(commits.lines()).filter_map(|row| row.split_once(' '));
        Ok(rows.map(|(name, subject)| (name.to_owned(), subject.to_owned())).collect())
    }
}

pub fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    // A link's target must have backslashes.
    return String::from_utf8_lossy(bytes).replace('/', "\\").into();
}
