"""The reader's vocabulary: the encoder's SentencePiece pieces, pruned. `src/rank/reader/pieces.rs` splits alike."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from huggingface_hub import hf_hub_download
from tokenizers.models import Unigram

import roles
from homes import Skill
from teachers import ENCODER

SIZE = 48_000
START, END, UNKNOWN = 0, 2, 3
SPECIALS = 4
# A longer text keeps its two ends: the request, and a "not for" clause, stand there.
LONGEST_PROMPT = 96
LONGEST_SKILL = 224
# Beside the pieces of the training text, so many of the commonest in each script.
SCRIPTS = {
    "[\u4e00-\u9fff]": 6000,
    "▁?[\u4e00-\u9fff]{2,}": 6500,
    "▁?[ぁ-ー\u4e00-\u9fff]*[ぁ-ー][ぁ-ー\u4e00-\u9fff]*": 2000,
    "▁?[가-힣]+": 2500,
    "▁?[а-яё]+": 2500,
    "[ -ɏ]": 500,
}


def words(text: str) -> list[str]:
    return ["▁" + word for word in unicodedata.normalize("NFKC", text).lower().split()]


def skill_text(skill: Skill) -> str:
    name = re.sub("[-_:]", " ", skill.name)
    return f"{name}: {skill.text}" if skill.text else name


class Text(NamedTuple):
    ids: tuple[int, ...]
    roles: tuple[int, ...]


class Vocabulary:
    def __init__(self, texts: Iterable[str]) -> None:
        with open(hf_hub_download(ENCODER.name, "tokenizer.json", revision=ENCODER.revision), "rb") as file:
            whole = [(piece, score) for piece, score in json.load(file)["model"]["vocab"]]
        model = Unigram(whole, UNKNOWN, False)
        counts = Counter(word for text in texts for word in words(text))
        kept = set(range(SPECIALS)) | {token.id for word in counts for token in model.tokenize(word)}
        common = sorted(range(SPECIALS, len(whole) - 1), key=lambda row: -whole[row][1])
        for pattern, count in SCRIPTS.items():
            kept |= set([row for row in common if re.fullmatch(pattern, whole[row][0])][:count])
        latin = [row for row in common if row not in kept and re.fullmatch("▁?[a-zà-ÿ]+", whole[row][0])]
        kept |= set(latin[: max(0, SIZE - len(kept))])
        # After the special ones, in byte order, which the program searches.
        self.rows = [*range(SPECIALS), *sorted(kept - set(range(SPECIALS)), key=lambda row: whole[row][0].encode())]
        self.pieces = [whole[row] for row in self.rows]
        model = Unigram([(" " * (1 + row), 0.0) for row in range(SPECIALS)] + self.pieces[SPECIALS:], UNKNOWN, False)
        self.split = cache(lambda word: [(token.id, len(token.value)) for token in model.tokenize(word)])

    def encode(self, text: str, longest: int, spans: list[roles.Span]) -> Text:
        pieces = [piece for word in words(text) for piece in self.split(word)]
        ends = list(accumulate(length for _, length in pieces))
        tags = [roles.PLAIN] * len(pieces)
        for start, end, role in spans:
            low, high = (len("".join(words(text[:edge]))) for edge in (start, end))
            tags = [role if low < at <= high else tag for at, tag in zip(ends, tags, strict=True)]
        tail = longest // 3
        ids, tags = (
            v if len(v) <= longest else v[: longest - tail] + v[-tail:] for v in ([p for p, _ in pieces], tags)
        )
        return Text((START, *ids, END), (roles.PLAIN, *tags, roles.PLAIN))

    def prompt(self, text: str) -> Text:
        return self.encode(text, LONGEST_PROMPT, roles.guessed(text, roles.REFUSAL))

    def skill(self, skill: Skill) -> Text:
        text = skill_text(skill)
        shift = len(text) - len(skill.text)
        if skill.clause is None:
            return self.encode(text, LONGEST_SKILL, roles.guessed(text, roles.EXCLUSION))
        start, end, role = skill.clause
        return self.encode(text, LONGEST_SKILL, [(start + shift, end + shift, role)])
