#!/usr/bin/env python3
"""Check overlap against confusions in authors' tests: overlap.py SKILLTUI LIBRARIES.jsonl.xz

docs/tune.md defines the figures.
"""

import collections
import itertools
import json
import lzma
import pathlib
import random
import subprocess
import sys
import tempfile
from typing import Any

FEWEST_SKILLS = 5
PROMPTS_OF_A_LIBRARY = 25
STRONG = 0.7

Pair = frozenset[str]


def ask(program: str, library: dict[str, Any], prompts: list[str]) -> tuple[dict[Pair, float], list[list[str]]]:
    """The overlap of each grouped pair, and what fires on each prompt."""
    with tempfile.TemporaryDirectory() as home:
        for skill in library["skills"]:
            folder = pathlib.Path(home, ".claude/skills", skill["name"])
            folder.mkdir(parents=True, exist_ok=True)
            fields = "".join(
                f"{key}: {json.dumps(value.replace('---', '-'), ensure_ascii=False)}\n" for key, value in skill.items()
            )
            (folder / "SKILL.md").write_text(f"---\n{fields}---\nBody\n", encoding="utf-8")

        def run(arguments: list[str], given: str = "") -> list[Any]:
            environment = {"HOME": home, "SKILLTUI_MANAGED_DIR": f"{home}/managed"}
            command = [program, *arguments, "--json", "--no-budget"]
            done = subprocess.run(
                command, cwd=home, env=environment, input=given.encode(), stdout=subprocess.PIPE, check=True
            )
            return [json.loads(line) for line in done.stdout.splitlines()]

        grouped = {
            frozenset((group["skills"][a], group["skills"][b])): group["matrix"][a][b]
            for group in run(["overlap"])[0]
            for a, b in itertools.combinations(range(len(group["skills"])), 2)
        }
        answers = run(["match", "--stdin"], "".join(json.dumps(prompt) + "\n" for prompt in prompts))
    return grouped, [answer["fires"] for answer in answers]


def main() -> None:
    program, data = str(pathlib.Path(sys.argv[1]).resolve()), sys.argv[2]
    counts = collections.Counter[tuple[str, str]]()
    with lzma.open(data, "rt", encoding="utf-8", newline="\n") as lines:
        libraries = [json.loads(line) for line in lines]
    for library in libraries:
        names = {skill["name"] for skill in library["skills"]}
        cases = [case for case in library["cases"] if not case.get("implied")]
        wanted = [case for case in cases if case["should_trigger"]]
        if len(names) < FEWEST_SKILLS or not wanted:
            continue
        sample = random.Random(0).sample(wanted, min(len(wanted), PROMPTS_OF_A_LIBRARY))
        grouped, fires = ask(program, library, [case["prompt"] for case in sample])
        owners = collections.defaultdict(set)
        for case in wanted:
            owners[case["prompt"]].add(case["skill"])
        feared = {
            frozenset((case["skill"], owner))
            for case in cases
            if not case["should_trigger"]
            for owner in owners[case["prompt"]] - {case["skill"]}
        }
        won = {
            frozenset((case["skill"], fired[0]))
            for case, fired in zip(sample, fires, strict=True)
            if fired and fired[0] in names - owners[case["prompt"]]
        }
        # Only a pair with a test on one side could have been seen to be confused.
        for kind, confused, tested in (("authors", feared, wanted), ("estimate", won, sample)):
            if kind == "authors" and not feared:
                continue
            seen = {case["skill"] for case in tested}
            counts[kind, "libraries"] += 1
            for pair in map(frozenset, itertools.combinations(names, 2)):
                strength = grouped.get(pair)
                band = "ungrouped" if strength is None else "strong" if strength >= STRONG else "grouped"
                counts[kind, f"{band} pairs"] += bool(pair & seen)
                counts[kind, f"{band} confused"] += pair in confused
        counts["estimate", "prompts"] += len(sample)
    for (kind, what), count in sorted(counts.items()):
        print(kind, what, count)


if __name__ == "__main__":
    main()
