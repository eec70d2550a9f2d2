"""Trains the reader on everything but the held-out fold."""

import random
import time
from collections.abc import Iterator, Sequence
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from homes import HELD_OUT, Home
from lessons import Finalists, Lesson, lessons
from network import WIDTH, Reader, closeness
from pieces import Text, Vocabulary
from roles import ROLES
from variations import Variations

EPOCHS = 3
QUESTIONS_PER_STEP = 56
PAIRS_PER_CALL = 32
RATES = {"layers": 1.3e-4, "norm": 1.3e-4, "cues": 3e-3}
HEAD_RATE = 7e-4
# The cosine alone also learns to rank, which keeps the encoder's own sense of meaning in use.
COSINE_WEIGHT = 0.3
RIVAL_WEIGHT = 0.7
ROLE_WEIGHT = 2.0
ROLE_BALANCE = torch.tensor([1.0, 2.0, 2.0, 2.0])

Pair = tuple[Text, Text]


def encoded(reader: Reader, pairs: Sequence[Pair]) -> dict[Text, Tensor]:
    texts = list(dict.fromkeys(chain.from_iterable(pairs)))
    with torch.autocast("cpu"):
        return dict(zip(texts, reader.encode([text.ids for text in texts]), strict=True))


def read(reader: Reader, pairs: Sequence[Pair], states: dict[Text, Tensor]) -> Tensor:
    """Pairs of about one size are read together, since each is padded to the largest."""
    order = sorted(range(len(pairs)), key=lambda at: (len(pairs[at][1].ids) // 50, len(pairs[at][0].ids)))
    calls = (order[start : start + PAIRS_PER_CALL] for start in range(0, len(order), PAIRS_PER_CALL))
    logits = [reader(*([states[pairs[at][side]] for at in call] for side in range(2))) for call in calls]
    return torch.cat(logits)[torch.tensor(order).argsort()]


def with_true_roles(text: Text, states: Tensor) -> Tensor:
    tags = torch.tensor(text.roles)
    true = (6.0 * functional.one_hot(tags.clamp(min=0), ROLES)).log_softmax(-1)
    return torch.cat([states[:, :-ROLES], torch.where(tags[:, None] < 0, states[:, -ROLES:], true)], -1)


def loss(reader: Reader, vocabulary: Vocabulary, batch: list[Lesson], forcing: float) -> Tensor:
    """`forcing` is the share of texts that are read with their true roles, while the reader can't yet tell them."""
    questions = [question for lesson in batch for question in lesson.questions]
    pairs = [
        (vocabulary.prompt(question.case.prompt), vocabulary.skill(lesson.skills[skill]))
        for lesson in batch
        for question in lesson.questions
        for skill in question.skills
    ]
    states = encoded(reader, pairs)
    wholes = {text: state[0, :WIDTH] for text, state in states.items()}
    cosines = closeness(*(torch.stack([wholes[pair[side]] for pair in pairs]) for side in range(2)))

    def table(rows: Sequence[Tensor], padding: float) -> Tensor:
        return nn.utils.rnn.pad_sequence(list(rows), batch_first=True, padding_value=padding)

    forced = {text: with_true_roles(text, own) if torch.rand(()) < forcing else own for text, own in states.items()}
    sizes = [len(question.skills) for question in questions]
    logits, cosines = (table(scores.split(sizes), -1e4) for scores in (read(reader, pairs, forced), cosines))
    right = table([torch.tensor([skill in q.case.accept for skill in q.skills]) for q in questions], False)
    quiet = torch.tensor([[q.case.quiet or q.case.reject is not None] for q in questions])
    weights = torch.tensor([question.weight for question in questions])

    def surprise(scores: Tensor, accepted: Tensor) -> Tensor:
        return weights * (scores.logsumexp(1) - scores.masked_fill(~accepted, -1e4).logsumexp(1))

    # "No skill" is one more choice, at log odds of zero.
    verdicts = surprise(functional.pad(logits, (0, 1)), torch.cat([right, quiet], 1))
    orders = (surprise(logits, right) + COSINE_WEIGHT * surprise(cosines, right))[right.any(1)]
    # To lose to the right skill is not enough: in another home, a rival is alone.
    alone = functional.softplus(logits).masked_fill(right, 0).sum(1) * right.any(1)
    alone = alone * weights * torch.tensor([question.rivals_wrong for question in questions])
    tags = torch.tensor([role for text in states for role in text.roles])
    tagged = functional.nll_loss(torch.cat([state[:, -ROLES:] for state in states.values()]), tags, ROLE_BALANCE)
    return (
        verdicts.sum() + 0.5 * orders.sum() + RIVAL_WEIGHT * alone.sum()
    ) / QUESTIONS_PER_STEP + ROLE_WEIGHT * tagged


def batches(homes: list[Home], finalists: list[Finalists]) -> Iterator[list[Lesson]]:
    rng = random.Random(0)
    trained = [(home, best) for home, best in zip(homes, finalists, strict=True) if home.fold != HELD_OUT]
    vary = Variations([home for home, _ in trained], rng)
    for _ in range(EPOCHS):
        epoch = [lesson for home, best in trained for lesson in lessons(home, best, vary)]
        rng.shuffle(epoch)
        batch: list[Lesson] = []
        for lesson in epoch:
            batch.append(lesson)
            if sum(len(lesson.questions) for lesson in batch) >= QUESTIONS_PER_STEP:
                yield batch
                batch = []


def steps(reader: Reader, vocabulary: Vocabulary, homes: list[Home], finalists: list[Finalists]) -> Iterator[str]:
    """Trains the reader in place, and yields a line of progress now and then."""
    rates = [(RATES.get(name.split(".")[0], HEAD_RATE), weights) for name, weights in reader.named_parameters()]
    groups = [{"params": [w for own, w in rates if own == rate], "lr": rate} for rate in sorted({r for r, _ in rates})]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    course = list(batches(homes, finalists))
    pace = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / len(course)))
    losses, start = [], time.monotonic()
    for step, batch in enumerate(course, 1):
        reader.train()
        error = loss(reader, vocabulary, batch, forcing=1 - 1.4 * step / len(course))
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(reader.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        pace.step()
        losses.append(error.item())
        if step % 50 == 0 or step == len(course):
            reader.eval()
            yield f"step {step} of {len(course)}: loss {sum(losses[-50:]) / 50:.3f}, {time.monotonic() - start:.0f} s"
