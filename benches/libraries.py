"""Public libraries with their authors' tests, as scratch homes. training/README.md has the file's format."""

import collections
import contextlib
import json
import lzma
import pathlib
import random
import subprocess
import tempfile
from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]


def load(path: str) -> list[Record]:
    """Without the prompts that are positive only by implication."""
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        libraries = [json.loads(line) for line in lines]
    return [
        it | {"cases": [case for case in it["cases"] if not case.get("implied")]}
        for it in libraries
    ]


def halves(
    library: Record, most: int
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Each skill's positive prompts in two random halves, of at most `most` each."""
    prompts = collections.defaultdict(set)
    for case in library["cases"]:
        if case["should_trigger"]:
            prompts[case["skill"]].add(case["prompt"])
    drawn = {
        name: random.Random(0).sample(sorted(own), min(len(own), 2 * most))
        for name, own in prompts.items()
    }
    return {name: own[::2] for name, own in drawn.items()}, {
        name: own[1::2] for name, own in drawn.items()
    }


class Home:
    def __init__(self, program: str, root: pathlib.Path) -> None:
        self.program, self.root = pathlib.Path(program).resolve(), root

    def write(self, path: str, text: str) -> None:
        file = self.root / ".claude" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def install(self, skill: Record) -> None:
        fields = (
            f"{key}: {json.dumps(text.replace('---', '-'), ensure_ascii=False)}\n"
            for key, text in skill.items()
        )
        self.write(
            f"skills/{skill['name']}/SKILL.md", f"---\n{''.join(fields)}---\nBody\n"
        )

    def add_tests(self, prompts: dict[str, list[str]]) -> None:
        for name, own in prompts.items():
            cases = [{"query": prompt, "should_trigger": True} for prompt in own]
            self.write(f"skills/{name}/evals/trigger_eval.json", json.dumps(cases))

    def run(self, *arguments: str, given: str = "") -> list[Any]:
        environment = {
            "HOME": str(self.root),
            "SKILLTUI_MANAGED_DIR": str(self.root / "managed"),
        }
        command = [str(self.program), *arguments, "--json"]
        done = subprocess.run(
            command,
            cwd=self.root,
            env=environment,
            input=given.encode(),
            stdout=subprocess.PIPE,
            check=True,
        )
        return [json.loads(line) for line in done.stdout.splitlines()]

    def winners(self, prompts: list[str]) -> list[str | None]:
        """What fires on each prompt, with no budget."""
        given = "".join(json.dumps(prompt) + "\n" for prompt in prompts)
        answers = (
            self.run("match", "--stdin", "--no-budget", given=given) if prompts else []
        )
        return [next(iter(answer["fires"]), None) for answer in answers]


@contextlib.contextmanager
def installed(program: str, library: Record) -> Iterator[Home]:
    with tempfile.TemporaryDirectory() as root:
        home = Home(program, pathlib.Path(root))
        for skill in library["skills"]:
            home.install(skill)
        yield home
