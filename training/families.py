"""Made-up skills whose clause names one member of a family, such as a database, and prompts about each member.

Written items show each such clause once. Only many combinations teach that the very name decides.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CLAUSES = {
    "narrowed": [
        (
            "Only for {}.;{} only.;Use only when the request is about {}.;Specific to {}.;Works with {} and nothing else.;"
            "Limited to {}.;Applies solely to {}.;Built for {}, so skip it for anything else.;Scope: {}.;Requires {}.;"
            "Covers just {}.;If it is not {}, do not use this skill.;Exclusively for {}.;Assumes {}, others are unsupported."
        ),
        "仅限{}。;只适用于{}。;仅用于{}，其他不适用。;专为{}设计。;只支持{}。;不是{}就不要用。;适用范围：{}。;针对{}。",
    ],
    "excluded": [
        (
            "Not for {}.;Do not use for {}.;{} is out of scope.;Anything but {}.;Does not support {}.;Skip it for {}.;"
            "Everything except {}.;Never use this with {}.;{} is handled elsewhere.;Excludes {}."
        ),
        "不适用于{}。;{}除外。;不支持{}。;不要用于{}。;{}不在范围内。;除了{}都可以。",
    ],
}
ITEMS_PER_FAMILY = 24


def items(path: Path) -> Iterator[dict[str, Any]]:
    """In the form of `wording.jsonl`."""
    rng = random.Random(0)

    def spelled(member: str, chinese: bool) -> str:
        return member.split("/")[-chinese] if not member.isascii() else member

    for line in path.read_text("utf-8").splitlines() * ITEMS_PER_FAMILY:
        name, texts, members, prompts = line.split(" | ")
        kind, chinese = rng.choice(["narrowed", "narrowed", "excluded"]), rng.random() < 0.3
        named, *others = rng.sample(members.split(", "), 3)
        clause = "[[" + rng.choice(CLAUSES[kind][chinese].split(";")).format(spelled(named, chinese)) + "]]"
        parts = [texts.split(" ; ")[chinese], clause][:: rng.choice([1, 1, -1])]
        cases = []
        for member in [named, named, *others]:
            prompt = rng.choice(prompts.split(" ; "))
            is_wanted = (member == named) == (kind == "narrowed")
            cases.append([prompt.format(spelled(member, not prompt.isascii())), 0 if is_wanted else None])
        yield {"kind": kind, "skills": [[name, " ".join(parts)]], "prompts": cases}
