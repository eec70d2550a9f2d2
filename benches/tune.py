#!/usr/bin/env python3
"""Check `tune`'s drafts on prompts that it never saw: tune.py SKILLTUI LIBRARIES.jsonl.xz [CASE...]

docs/tune.md defines the cases and the figures. Each draft goes to standard error, as a line of JSON.
"""

import collections
import json
import random
import sys

import libraries

CASES = ["tested", "untested", "any"]
PROMPTS_OF_A_HALF = 8
FEWEST_PROMPTS = 4
MOST_TESTED = 25
MOST_SKILLS = 100
THIEVES_OF_A_LIBRARY = 3

Prompts = dict[str, list[str]]
Winners = dict[str, str | None]


def thieves(prompts: Prompts, winners: Winners) -> list[str]:
    """The skills that win most of other skills' prompts."""
    taken = (
        winners[prompt]
        for name, own in prompts.items()
        for prompt in own
        if winners[prompt] != name
    )
    counts = collections.Counter(thief for thief in taken if thief and thief in prompts)
    return [thief for thief, _ in counts.most_common(THIEVES_OF_A_LIBRARY)]


def trial(
    home: libraries.Home, skill: str, held_out: Prompts, before: Winners
) -> collections.Counter[str]:
    """What the skill's sharper draft does to its own held-out prompts, and to those that it took."""
    drafts = [
        draft
        for draft in home.run("tune", skill)[0]["drafts"]
        if draft["kind"] == "sharper"
    ]
    taken = [
        (name, it)
        for name, own in held_out.items()
        for it in own
        if name != skill == before[it]
    ]
    counts = collections.Counter({"skills": 1, "drafts": len(drafts)})
    if not drafts:
        return counts + collections.Counter({"taken, no draft": len(taken)})
    rivals = [
        name
        for name in held_out
        if name != skill and any(name in added for added in drafts[0]["added"])
    ]
    cases = taken + [
        (name, it)
        for name in [skill, *rivals]
        for it in held_out[name]
        if before[it] == name
    ]
    file = home.root / ".claude/skills" / skill / "SKILL.md"
    saved = file.read_bytes()
    home.install({"name": skill, "description": drafts[0]["description"]})
    for (name, prompt), winner in zip(
        cases, home.winners([it for _, it in cases]), strict=True
    ):
        kind = (
            "taken" if before[prompt] != name else "own" if name == skill else "rival's"
        )
        counts.update({kind: 1, f"{kind}, right after": int(winner == name)})
    file.write_bytes(saved)
    counts["drafts that fix a seen prompt"] += bool(drafts[0]["fixes"])
    shown = {
        key: drafts[0][key]
        for key in ("skill", "summary", "removed", "added", "caveat")
    }
    print(json.dumps(shown | counts, ensure_ascii=False), file=sys.stderr, flush=True)
    return counts


def main() -> None:
    totals = {case: collections.Counter[str]() for case in sys.argv[3:] or CASES}
    for library in libraries.load(sys.argv[2]):
        seen, held_out = libraries.halves(library, PROMPTS_OF_A_HALF)
        names = [
            name for name in seen if len(seen[name] + held_out[name]) >= FEWEST_PROMPTS
        ][:MOST_TESTED]
        if len(names) < 3 or len(library["skills"]) > MOST_SKILLS:
            continue
        seen, held_out = (
            {name: half[name] for name in names} for half in (seen, held_out)
        )
        every = {name: seen[name] + held_out[name] for name in names}
        with libraries.installed(sys.argv[1], library) as home:
            prompts = [prompt for own in every.values() for prompt in own]
            before = dict(zip(prompts, home.winners(prompts), strict=True))
            tuned = {
                "untested": thieves(every, before),
                "any": random.Random(0).sample(names, 1),
                "tested": thieves(seen, before),
            }
            for case, skills in tuned.items():
                if case == "tested":
                    home.add_tests(seen)
                for skill in skills if case in totals else []:
                    print(case, library["library"], skill, file=sys.stderr)
                    totals[case] += trial(
                        home, skill, held_out if case == "tested" else every, before
                    )
    for case, counts in totals.items():
        print(case, json.dumps(dict(sorted(counts.items()))))


if __name__ == "__main__":
    main()
