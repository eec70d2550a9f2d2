"""Tags each piece of a text with the role of its clause. Learning these beside the verdict teaches scope quickly."""

import re

PLAIN, EXCLUDED, NARROWING, CONDITION = range(4)
ROLES = 4
UNTAGGED = -100
OF_KIND = {"excluded": EXCLUDED, "narrowed": NARROWING, "on-request": CONDITION, "retired": CONDITION}

# A range of characters, and its role.
Span = tuple[int, int, int]

EXCLUSION = re.compile(
    r"(?i:\b(?:(?:do ?not|don't|does ?not|never) (?:use|trigger|invoke|cover|handle)|not for\b)|不适用|不用于|不负责|不处理)"
    r".*?(?:\.\s|。|$)",
    re.DOTALL,
)
REFUSAL = re.compile(
    r"(?i:\b(?:don'?t(?! forget| know)|do not|no need|instead of|skip)\b|不要|不用|先不|别(?!忘))[^,.;，。；]*"
)
DOUBTFUL = re.compile(r"(?i)\b(?:not|only|never|no|except|unless|deprecated|instead|without)\b|n't|[不别仅只勿除]")


def guessed(text: str, pattern: re.Pattern[str]) -> list[Span]:
    """Where no author marked the clauses, the plainest ones are found by pattern, and doubtful text is left untagged."""
    spans = [(*found.span(), EXCLUDED) for found in pattern.finditer(text)]
    return [(0, len(text), UNTAGGED if DOUBTFUL.search(pattern.sub("", text)) else PLAIN), *spans]
