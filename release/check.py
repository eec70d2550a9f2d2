#!/usr/bin/env python3
"""Uses a packed release as users will: through the install scripts, the Action and the pre-commit hooks.

    check.py FOLDER [TEST...]   FOLDER has this system's archive, from `pack.py archive`

The tests of PowerShell and of pre-commit are skipped where those are not on PATH.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

import pack
from notices import ROOT

NOTES = "Writes release notes from merged pull requests. Use when the user asks for release notes or a changelog."
PDF = "Merges, splits and fills PDF files. Use when the user wants to combine PDFs or fill in a PDF form."
WRONG_CHECKSUM = "0" * 64
Run = subprocess.CompletedProcess[str]


class Scratch(unittest.TestCase):
    """A home and a project of its own, and none of the user's variables."""

    release: Path

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="skilltui check ", ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.project, home = self.root / "project", self.root / "home"
        for made in self.project, home:
            made.mkdir()
        kept = {name: os.environ[name] for name in ["PATH", "PATHEXT", "SYSTEMROOT"] if name in os.environ}
        homes = dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMP", "TEMP", "TMPDIR"], str(home))
        author = {
            f"GIT_{role}_{part}": "a@example.com" for role in ["AUTHOR", "COMMITTER"] for part in ["NAME", "EMAIL"]
        }
        self.variables = {**kept, **homes, **author, "SKILLTUI_MANAGED_DIR": str(home), "GIT_CONFIG_NOSYSTEM": "1"}

    def start(self, program: str, *arguments: str | Path, **variables: str) -> Run:
        command = [shutil.which(program) or program, *arguments]
        return subprocess.run(
            command,
            cwd=self.project,
            env=self.variables | variables,
            check=False,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def expect(self, run: Run, status: int, *texts: str) -> None:
        self.assertEqual(run.returncode, status, run.stdout)
        for text in texts:
            self.assertIn(text, run.stdout)

    def git(self, *arguments: str | Path) -> str:
        run = self.start("git", *arguments)
        self.expect(run, 0)
        return run.stdout.strip()

    def write(self, path: str, text: str) -> None:
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_bytes(text.encode())
        self.git("add", "--", path)

    def skill(self, name: str, description: str) -> None:
        self.write(f"my skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\nSteps.\n")

    def commit(self) -> str:
        self.git("commit", "--quiet", "--allow-empty", "--message", "Change")
        return self.git("rev-parse", "HEAD")

    def begin(self) -> None:
        self.git("init", "--quiet", "--initial-branch", "main")
        self.skill("notes", NOTES)
        self.skill("pdf", PDF)

    def damaged(self) -> str:
        """The URL of a release whose archives are not those of its checksums."""
        copy = shutil.copytree(self.release, self.root / "damaged")
        for archive in copy.glob("*.tar.gz"):
            with archive.open("ab") as file:
                file.write(b"\0")
        return copy.as_uri()


class Installers(Scratch):
    def install(self, *command: str, **variables: str) -> Run:
        pack.installers(self.release.as_uri(), self.project)
        return self.start(*command, SKILLTUI_PREFIX=(self.root / "prefix").as_posix(), **variables)

    def assert_verifies(self, *command: str) -> None:
        self.expect(self.install(*command, SKILLTUI_RELEASE=self.damaged()), 1, "checksum")
        self.expect(self.install(*command, SKILLTUI_SHA256=WRONG_CHECKSUM), 1, "checksum")
        self.assertFalse((self.root / "prefix").exists())
        listed = "\n".join([WRONG_CHECKSUM, *(file.read_text()[:64] for file in self.release.glob("*.sha256"))])
        for pinned in "", listed:
            self.expect(self.install(*command, SKILLTUI_SHA256=pinned), 0, "Installed")
        [program] = (self.root / "prefix/bin").iterdir()
        self.begin()
        self.expect(self.start(str(program), "match", "--path", ".", "combine these two PDFs"), 0, "pdf likely fires")
        notices = (self.root / "prefix/share/doc/skilltui/NOTICES.txt").read_text(encoding="utf-8")
        for holder in "Kosako", "Sander Land", "granite-embedding", "Apache License", "The grammar", "ratatui":
            self.assertIn(holder, notices)

    def test_sh_installs_only_what_has_the_checksum(self) -> None:
        self.assert_verifies("sh", "install.sh")

    @unittest.skipUnless(shutil.which("powershell") or shutil.which("pwsh"), "no PowerShell")
    def test_powershell_installs_only_what_has_the_checksum(self) -> None:
        if os.name != "nt":
            # It installs only the archive for Windows, so this system's program goes in one.
            with tarfile.open(next(self.release.glob("*.tar.gz"))) as tar:
                program = tar.extractfile(tar.getmembers()[0])
                assert program
                (self.root / "program").write_bytes(program.read())
            self.release = pack.made(str(self.root / "release"))
            pack.archive(self.root / "program", "x86_64-pc-windows-msvc", self.release)
        shell = shutil.which("powershell") or "pwsh"
        self.assert_verifies(shell, "-NoProfile", "-Command", "Get-Content -Raw install.ps1 | Invoke-Expression")


class Action(Scratch):
    """Each run has a fresh clone of one commit, as from actions/checkout."""

    def setUp(self) -> None:
        super().setUp()
        self.begin()
        self.base = self.commit()
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.git("switch", "--quiet", "--create", "topic")

    def act(self, event: dict[str, str], **inputs: str) -> Run:
        origin, head = self.project, self.git("rev-parse", "HEAD")
        runner = Path(tempfile.mkdtemp(dir=self.root))
        self.project = pack.made(str(runner / "checkout"))
        self.git("init", "--quiet")
        self.git("remote", "add", "origin", origin.as_uri())
        self.git("fetch", "--quiet", "--depth=1", "origin", head)
        self.git("checkout", "--quiet", head)

        # The variables and their defaults are those of action.yml.
        manifest = (ROOT / "action.yml").read_text(encoding="utf-8")
        defaults = re.findall(r'^  ([\w-]+):\n.*\n    default: "?(.*?)"?$', manifest, re.MULTILINE)
        inputs = {**dict(defaults), "release": self.release.as_uri(), **inputs}
        context = {**{f"inputs.{name}": value for name, value in inputs.items()}, **event}
        context["github.event.repository.default_branch"] = "main"
        variables = {
            name: context.get(key, "")
            for name, key in re.findall(r"^ +([A-Z_\d]+): \$\{\{ (\S+)", manifest, re.MULTILINE)
        }
        summary = runner / "summary"
        summary.touch()
        run = self.start(
            "bash",
            ROOT / "release/action.sh",
            **variables,
            GITHUB_ACTIONS="true",
            GITHUB_SHA=head,
            GITHUB_REF=event.get("github.ref", "refs/heads/topic"),
            GITHUB_SERVER_URL=self.root.as_uri(),
            RUNNER_TEMP=str(runner),
            GITHUB_STEP_SUMMARY=str(summary),
            GITHUB_PATH=str(runner / "path"),
        )
        self.project, self.summary = origin, summary.read_text(encoding="utf-8")
        return run

    def pull_request(self, *, is_merged: bool = True) -> dict[str, str]:
        """Meanwhile main gets a better skill, whose lack on the branch is no regression."""
        self.commit()
        self.git("switch", "--quiet", "main")
        self.skill("zip", "Packs files into a zip archive. Use when the user wants to compress a folder.")
        newest = self.commit()
        self.git("switch", "--quiet", "--detach", "main" if is_merged else "topic")
        if is_merged:
            self.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
        return {
            "github.ref": "refs/pull/1/merge",
            "github.event.pull_request.base.sha": self.base if is_merged else newest,
        }

    def test_a_good_pull_request_passes(self) -> None:
        self.skill("notes", NOTES.replace("Writes", "Drafts"))
        run = self.act(self.pull_request())
        self.expect(run, 0, "no trigger tests")
        self.assertNotIn("::error", run.stdout)
        self.assertRegex(self.summary, r"(?s)✅ Lint.*There are none.*✅ Skills.*Drafts")
        self.assertNotIn("zip", self.summary)

    def test_a_bad_pull_request_fails_each_check(self) -> None:
        self.skill("notes", "Helps with stuff.")
        self.skill("pdf", f"{PDF} #1 for forms")
        self.write("my skills/pdf/evals/trigger_eval.json", '[{"query": "bake some bread", "should_trigger": true}]')
        run = self.act(self.pull_request(), path="my skills/notes\nmy skills/pdf\n")
        self.expect(
            run, 1, "title=cut-at-hash", "::error file=my skills/pdf/evals/", "::error file=my skills/notes/SKILL.md"
        )
        self.assertRegex(self.summary, r"(?s)❌ Lint.*cut-at-hash.*bake some bread.*❌ Skills")

    def test_a_branch_is_compared_with_where_it_left_its_base(self) -> None:
        self.skill("notes", "Helps with stuff.")
        request = self.pull_request(is_merged=False)
        for event, base in (request, ""), ({}, ""), ({}, "main..."), ({}, "HEAD~1"):
            self.expect(self.act(event, checks="diff", base=base), 1, "::error file=my skills/notes/SKILL.md")
            self.assertNotIn("zip", self.summary)

    def test_a_push_is_compared_with_what_was_there(self) -> None:
        self.skill("notes", "Helps with stuff.")
        bad, _ = self.commit(), self.commit()
        for before, status in (self.base, 1), (bad, 0), ("0" * 40, 1), ("1" * 40, 1):
            self.expect(self.act({"github.event.before": before}, checks="diff"), status)

    def test_the_release_is_that_of_the_actions_own_repository(self) -> None:
        version = self.start("sh", ROOT / "release/version.sh").stdout.strip()
        shutil.copytree(self.release, self.root / f"owner/skilltui/releases/download/v{version}")
        self.expect(self.act({"github.action_repository": "owner/skilltui"}, checks="", release=""), 0, "Installed")

    def test_a_wrong_checksum_runs_nothing(self) -> None:
        for inputs in {"sha256": WRONG_CHECKSUM}, {"release": self.damaged()}:
            self.expect(self.act({}, **inputs), 2, "wrong checksum")
            self.assertEqual(self.summary, "")

    def test_an_input_stays_text(self) -> None:
        mark = self.root / "mark"
        for name in "checks", "path", "agent", "strict", "threshold", "base":
            self.expect(self.act({}, **{name: f"--upload-pack=touch '{mark}'; $(touch '{mark}')"}), 2)
        self.assertFalse(mark.exists())


@unittest.skipUnless(shutil.which("pre-commit"), "no pre-commit")
class Hooks(Scratch):
    def test_a_bad_commit_is_stopped(self) -> None:
        hooks = self.root / "hooks"
        shutil.copytree(ROOT / "release", hooks / "release")
        for file in ".pre-commit-hooks.yaml", "Cargo.toml":
            shutil.copy(ROOT / file, hooks)
        for arguments in ["init"], ["add", "."], ["commit", "--message", "Hooks"], ["tag", "v1"]:
            self.git("-C", hooks, *arguments)
        version = self.start("sh", ROOT / "release/version.sh").stdout.strip()
        shutil.copytree(self.release, hooks / f"releases/download/v{version}")

        self.begin()
        self.write(
            "my skills/notes/evals/trigger_eval.json", '[{"query": "write the changelog", "should_trigger": true}]'
        )
        ids = "[id: skilltui-lint, id: skilltui-test, id: skilltui-diff]"
        self.write(".pre-commit-config.yaml", f"repos:\n- repo: {hooks.as_uri()}\n  rev: v1\n  hooks: {ids}\n")
        self.expect(self.start("pre-commit", "install"), 0)
        self.assertEqual(self.start("git", "commit", "--message", "Good").stdout.count("Passed"), 3)
        self.skill("notes", "Bakes bread #1 and writes changelogs")
        run = self.start("git", "commit", "--message", "Bad")
        self.expect(run, 1, "cut-at-hash")
        self.assertEqual(run.stdout.count("Failed"), 3, run.stdout)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Scratch.release = Path(sys.argv.pop(1)).resolve()
    unittest.main()
