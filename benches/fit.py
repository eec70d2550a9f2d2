#!/usr/bin/env python3
"""Check where `fit` says that a name is enough, on prompts that it never saw: fit.py SKILLTUI LIBRARIES.jsonl.xz

docs/fit.md defines the figures.
"""

import collections
import json
import sys

import libraries

PROMPTS_OF_A_HALF = 8
MANY_WINS = 6
FEWEST_SEEN = 3
MOST_SKILLS = 30


def main() -> None:
    counts = collections.Counter[tuple[str, str]]()
    for library in libraries.load(sys.argv[2]):
        seen, held_out = libraries.halves(library, PROMPTS_OF_A_HALF)
        tested = [
            name for name, prompts in seen.items() if len(prompts) >= FEWEST_SEEN
        ][:MOST_SKILLS]
        if len(tested) < FEWEST_SEEN:
            continue
        with libraries.installed(sys.argv[1], library) as home:
            home.add_tests({name: seen[name] for name in tested})
            # Under so small a budget the plan takes every step that it finds harmless.
            home.write(
                "settings.json",
                json.dumps({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "100"}}),
            )
            steps = [step for step in home.run("fit")[0]["steps"] if step["basis"] == "name-wins"]
            wins = {step["skill"]: int(step["reason"].split()[-2]) for step in steps}
            kinds = {
                "many wins": {name for name, count in wins.items() if count >= MANY_WINS},
                "few wins": {name for name, count in wins.items() if count < MANY_WINS},
                "not enough": set(tested) - set(wins),
            }
            cases = [(name, prompt) for name in tested for prompt in held_out[name]]
            winners = home.winners([prompt for _, prompt in cases])
            won = [
                case
                for case, winner in zip(cases, winners, strict=True)
                if winner == case[0]
            ]
            for kind, names in kinds.items():
                short = names if kind == "not enough" else set(wins)
                overrides = dict.fromkeys(short, "name-only")
                home.write("settings.json", json.dumps({"skillOverrides": overrides}))
                own = [case for case in won if case[0] in names]
                winners = home.winners([prompt for _, prompt in own])
                lost = [
                    name
                    for (name, _), winner in zip(own, winners, strict=True)
                    if winner != name
                ]
                counts.update(
                    {
                        (kind, "skills"): len(names),
                        (kind, "prompts"): len(own),
                        (kind, "lost"): len(lost),
                    }
                )
                counts[kind, "skills that lose none"] += len(names - set(lost))
        counts["all", "libraries"] += 1
    for (kind, what), count in sorted(counts.items()):
        print(kind, what, count)


if __name__ == "__main__":
    main()
