"""Joins the two stages' log odds, as `src/rank/stages.rs` does, and fits the weights on held-out homes."""

from collections import Counter
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from homes import Case, Home

FINALISTS = 4
# So many of the ranker's best skills are kept for each case. The rest have next to no probability.
KEPT = 8
SURE = 6.0
MARGIN = 2.0
ABSENT = -1e3
# How much each kind of home counts in the fit.
SHARES = {"published": 0.35, "day": 0.35, "wording": 0.25, "labelled": 0.05}


@dataclass
class Scored:
    """A case, the ranker's best skills for it, and each stage's log odds for them."""

    home: Home
    case: Case
    skills: list[int]
    ranked: list[float]
    read: list[float]


def padded(rows: list[list[float]], width: int) -> Tensor:
    return torch.tensor([row + [ABSENT] * (width - len(row)) for row in rows])


def fused(weights: Tensor, ranked: Tensor, read: Tensor) -> Tensor:
    """The log odds of each kept skill, and last those of no skill."""

    def logit(read: Tensor) -> Tensor:
        read = read.clamp(-SURE, SURE)
        of_reader = read * torch.where(read > 0, weights[1], weights[0])
        return of_reader + ranked * torch.where(ranked > 0, weights[3], weights[2]) + weights[4]

    logits, ceilings = logit(read), logit(torch.tensor(SURE))
    bar = functional.pad((logits[:, :1] - MARGIN).clamp(min=0).expand(-1, KEPT - 1), (1, 0))
    is_read = (ceilings > bar) & (torch.arange(KEPT) < FINALISTS)
    return functional.pad(torch.where(is_read, logits, logit(weights[5])), (0, 1))


def stages(cases: list[Scored]) -> tuple[Tensor, Tensor]:
    return padded([case.ranked for case in cases], KEPT), padded([case.read for case in cases], KEPT)


def accepted(scored: Scored) -> list[bool]:
    case, skills = scored.case, scored.skills + [-1] * (KEPT - len(scored.skills))
    if case.reject is not None:
        return [skill != case.reject for skill in skills] + [True]
    right = [skill in case.accept for skill in skills]
    # When the right skill is not among them, they are all wrong.
    return [*right, case.quiet or not any(right)]


def fit(cases: list[Scored]) -> Tensor:
    """By likelihood, which is what calibrates the probabilities."""
    inputs, right = stages(cases), torch.tensor([accepted(case) for case in cases])
    sizes = Counter(case.home.name for case in cases)
    shares = [1 / max(sizes[case.home.name], 60) for case in cases]
    totals = Counter[str]()
    for case, share in zip(cases, shares, strict=True):
        totals[case.home.kind] += round(1e6 * share)
    counts = torch.tensor(
        [1e6 * s * SHARES[c.home.kind] / totals[c.home.kind] for c, s in zip(cases, shares, strict=True)]
    )
    weights = torch.tensor([0.6, 0.6, 0.4, 0.4, 0.0, -3.0], requires_grad=True)
    optimiser = torch.optim.Adam([weights], 0.02)
    for _ in range(300):
        logits = fused(weights, *inputs)
        torch.autograd.backward(counts @ (logits.logsumexp(1) - logits.masked_fill(~right, ABSENT).logsumexp(1)))
        optimiser.step()
        optimiser.zero_grad()
    return weights.detach()
