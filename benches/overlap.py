#!/usr/bin/env python3
"""Check overlap against confusions in authors' tests: overlap.py SKILLTUI LIBRARIES.jsonl.xz

docs/tune.md defines the figures.
"""

import collections
import itertools
import random
import sys

import libraries

FEWEST_SKILLS = 5
PROMPTS_OF_A_LIBRARY = 25
STRONG = 0.7

Pair = frozenset[str]


def ask(
    program: str, library: libraries.Record, prompts: list[str]
) -> tuple[dict[Pair, float], list[str | None]]:
    """The overlap of each grouped pair, and what fires on each prompt."""
    with libraries.installed(program, library) as home:
        grouped = {
            frozenset((group["skills"][a], group["skills"][b])): group["matrix"][a][b]
            for group in home.run("overlap", "--no-budget")[0]
            for a, b in itertools.combinations(range(len(group["skills"])), 2)
        }
        return grouped, home.winners(prompts)


def main() -> None:
    program, data = sys.argv[1:]
    counts = collections.Counter[tuple[str, str]]()
    for library in libraries.load(data):
        names = {skill["name"] for skill in library["skills"]}
        cases = library["cases"]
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
            frozenset((case["skill"], fired))
            for case, fired in zip(sample, fires, strict=True)
            if fired and fired in names - owners[case["prompt"]]
        }
        # Only a pair with a test on one side could have been seen to be confused.
        for kind, confused, tested in (
            ("authors", feared, wanted),
            ("estimate", won, sample),
        ):
            if kind == "authors" and not feared:
                continue
            seen = {case["skill"] for case in tested}
            counts[kind, "libraries"] += 1
            for pair in map(frozenset, itertools.combinations(names, 2)):
                strength = grouped.get(pair)
                band = (
                    "ungrouped"
                    if strength is None
                    else "strong"
                    if strength >= STRONG
                    else "grouped"
                )
                counts[kind, f"{band} pairs"] += bool(pair & seen)
                counts[kind, f"{band} confused"] += pair in confused
        counts["estimate", "prompts"] += len(sample)
    for (kind, what), count in sorted(counts.items()):
        print(kind, what, count)


if __name__ == "__main__":
    main()
