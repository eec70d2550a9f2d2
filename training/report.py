"""Measures both stages on the held-out owners, with the definitions that `docs/triggers.md` gives."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean, stdev

import torch
from torch import Tensor
from torch.nn import functional

from fusion import Scored, accepted, fit, fused, stages
from homes import checksum

# A figure leaves out the libraries that have fewer cases for it than this.
FEWEST_CASES = 10


def cross_fitted(cases: list[Scored]) -> Tensor:
    """Each half of the owners, and of the mixed homes, is scored with weights fitted on the other half."""
    owners = [case.home.name.split("/")[0] if case.home.kind == "published" else case.home.name for case in cases]
    halves = torch.tensor([checksum(owner) // 8 % 2 == 0 for owner in owners])
    weights = [fit([case for case, own in zip(cases, halves, strict=True) if own != half]) for half in (True, False)]
    return torch.where(halves[:, None], *(fused(own, *stages(cases)) for own in weights))


def figures(cases: list[Scored], logits: Tensor) -> dict[str, list[float]]:
    """Each figure's value in each home."""
    hits = defaultdict[str, defaultdict[str, list[bool]]](lambda: defaultdict(list))
    for scored, row in zip(cases, logits, strict=True):
        home, case, own = scored.home, scored.case, hits[scored.home.name]
        leader = scored.skills[int(row[:-1].argmax())]
        winner = leader if row[:-1].max() > 0 else None
        is_right = case.quiet if winner is None else winner in case.accept
        if home.kind == "day":
            own["mixed homes: right"].append(is_right)
            if not (case.quiet and case.accept):
                own["mixed homes: quiet" if case.quiet else "mixed homes: found"].append(is_right)
        elif home.kind == "wording" and "twin" not in home.name:
            hits["wording"]["wording: prompts"].append(is_right)
        elif case.source == "published" and case.reject is not None:
            own["unwanted"].append(winner != case.reject)
        elif case.source == "published":
            own["wanted"].append(is_right)
            for name in ["first", "first_zh"][: 1 + case.chinese] if len(home.skills) >= 5 else []:
                own[name].append(leader in case.accept)
    values = defaultdict(list)
    for own in hits.values():
        rates = {name: mean(results) for name, results in own.items() if len(results) >= FEWEST_CASES}
        sides = [rates.pop(name) for name in ("wanted", "unwanted") if name in rates]
        for name, rate in (rates | ({"verdict": mean(sides)} if len(sides) == 2 else {})).items():
            values[name].append(100 * rate)
    return values


def calibration(cases: list[Scored], logits: Tensor) -> Iterator[str]:
    chances, winners = logits.softmax(1).max(1)
    right = torch.tensor([accepted(case) for case in cases])[torch.arange(len(cases)), winners].float()
    is_mixed = torch.tensor([case.home.kind == "day" for case in cases])
    yield "\n| the winner's probability | mean | right | prompts |\n|---|--:|--:|--:|"
    for low, high in [(0, 50), (50, 60), (60, 70), (70, 80), (80, 90), (90, 100)]:
        band = is_mixed & (100 * chances > low) & (100 * chances <= high)
        yield f"| {low} to {high} | {100 * chances[band].mean():.0f} | {100 * right[band].mean():.0f} | {band.sum()} |"


def report(cases: list[Scored]) -> Iterator[str]:
    logits = cross_fitted(cases)
    ranker, reader = (figures(cases, functional.pad(stage, (0, 1))) for stage in stages(cases))
    yield "| figure | ranker | reader | both | standard error | homes |\n|---|--:|--:|--:|--:|--:|"
    for name, values in sorted(figures(cases, logits).items()):
        error = f"{stdev(values) / len(values) ** 0.5:.1f}" if len(values) > 1 else ""
        yield f"| {name} | {mean(ranker[name]):.1f} | {mean(reader[name]):.1f} | {mean(values):.1f} | {error} | {len(values)} |"
    yield from calibration(cases, logits)
