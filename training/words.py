"""The ranker's starting point: a word list, and the teachers' vector for each word.

The teachers' answers are kept in the data folder, so a second run embeds only new words.
"""

import json
import re
import unicodedata
from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

import jieba
import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from homes import WRITTEN, Home, origins
from teachers import ENGLISH, MULTILINGUAL, Teacher

Matrix: TypeAlias = NDArray[np.float32]

WIDTH = 256
HAN = "[\u4e00-\u9fff]"
LATIN_WORD = "[a-z][a-z0-9]{0,19}"
# How many of the multilingual teacher's commonest pieces to keep: Russian, Korean, katakana, hiragana.
OTHER_SCRIPTS = {"▁[а-яё]{3,}": 5000, "▁?[가-힣]{2,4}": 2000, "▁?[ァ-ー]{2,8}": 800, "▁?[ぁ-ん]{1,5}": 300}
SIMPLIFIED = {
    ord(line[0]): line[2]
    for line in (files("opencc") / "dictionary/TSCharacters.txt").read_text("utf-8").splitlines()
    if re.match(f"{HAN}\t{HAN}", line) and line[0] != line[2]
}


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().translate(SIMPLIFIED)


def words_of(text: str) -> set[str]:
    text = fold(text)
    runs = set(re.findall(f"{HAN}+", text))
    chinese = {word for run in runs for word in jieba.cut(run, HMM=False) if len(word) <= 4}
    return chinese | set(re.findall(LATIN_WORD, text))


def tokenizer_of(teacher: Teacher) -> Any:
    return AutoTokenizer.from_pretrained(teacher.name, revision=teacher.revision)


def glossary() -> list[list[list[str]]]:
    lines = fold((WRITTEN / "glossary.tsv").read_text("utf-8")).splitlines()
    return [[side.split("|") for side in line.split("\t")] for line in lines if line.count("\t") == 1]


def written_words() -> set[str]:
    """The words of the model-written text that is about no owner's skills."""
    names = ["glossary.tsv", "invented.jsonl", "quiet.txt", "ordinary.txt"]
    return words_of(" ".join((WRITTEN / name).read_text("utf-8") for name in names))


def general_words(pieces: dict[str, float]) -> set[str]:
    """The words that are kept whichever owners are held out."""
    words = {word for word in tokenizer_of(ENGLISH[0]).get_vocab() if re.fullmatch("[a-z]+", word)}
    entries = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    entries = [
        e
        for e in entries
        if re.fullmatch(f"{HAN}{{1,4}}", e[0]) and (len(e[0]) == 1 or e[2][:2] not in ("nr", "ns", "nt"))
    ]
    words |= {fold(entry[0]) for entry in sorted(entries, key=lambda entry: -int(entry[1]))[:15000]}
    for pattern, count in OTHER_SCRIPTS.items():
        common = sorted((piece for piece in pieces if re.fullmatch(pattern, piece)), key=lambda piece: -pieces[piece])
        words |= {piece.lstrip("▁") for piece in common[:count]}
    words |= {term for _, chinese in glossary() for term in chinese if re.fullmatch(f"{HAN}{{1,4}}", term)}
    return words | written_words()


def unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)


def embed(teacher: Teacher, words: list[str], data: Path) -> Matrix:
    cache = data / f"{teacher.name.split('/')[1]}.npz"
    known = dict(zip(*(np.load(cache)[name] for name in "wv"), strict=True)) if cache.exists() else {}
    tokenizer, network = (
        tokenizer_of(teacher),
        AutoModel.from_pretrained(teacher.name, revision=teacher.revision).eval(),
    )
    by_length = defaultdict(list)
    for word in words:
        if word not in known:
            ids = tokenizer(word)["input_ids"]
            by_length[len(ids)].append((word, ids))
    for group in by_length.values():
        for start in range(0, len(group), 128):
            batch, ids = zip(*group[start : start + 128], strict=True)
            with torch.inference_mode():
                known |= zip(batch, network(input_ids=torch.tensor(ids)).last_hidden_state.mean(1).numpy(), strict=True)
    np.savez(cache, w=list(known), v=list(known.values()))
    return unit(np.array([known[word] for word in words]))


def distil(words: list[str], data: Path) -> Matrix:
    """Join the teachers' views of each word, and whiten them down to WIDTH numbers."""
    scripts = np.array([unicodedata.name(word[0]).split()[0] for word in words])
    english = scripts == "LATIN"
    shared = embed(MULTILINGUAL, words, data)
    for script in set(scripts):
        shared[scripts == script] -= shared[scripts == script].mean(0)
    shared = unit(shared)
    row = {word: number for number, word in enumerate(words)}
    views = [shared]
    for teacher in ENGLISH:
        known = embed(teacher, [word for word in words if word.isascii()], data)
        known = unit(known - known.mean(0))
        # An English teacher's view of other words is a ridge regression from the multilingual one.
        source = shared[english]
        view = unit(
            shared @ np.linalg.solve(source.T @ source + np.eye(source.shape[1], dtype=np.float32), source.T @ known)
        )
        view[english] = known
        views.append(view)
    joined = np.hstack(views)
    translated = np.zeros_like(joined)
    for terms, translations in glossary():
        meaning = unit(joined[[row[word] for word in re.findall(LATIN_WORD, " ".join(terms)) if word in row]].sum(0))
        translated[[row[term] for term in translations if term in row and not term.isascii()]] += meaning
    joined = unit(unit(joined) + 1.5 * unit(translated))
    # Everyday and technical words decide the axes, rather than the long tail of names.
    written = written_words()
    weights = np.array([1.0 if word in written else 0.1 for word in words], np.float32)
    variances, axes = np.linalg.eigh((joined * weights[:, None]).T @ joined)
    return unit(joined @ (axes[:, -WIDTH:] / np.sqrt(variances[-WIDTH:])))


def prepare(homes: list[Home], corpus: Path, data: Path) -> None:
    libraries = [home for home in homes if home.kind == "published"]
    texts = {home.name: [case.prompt for case in home.cases if case.source != "written"] for home in libraries}
    for home in libraries:
        texts[home.name] += [part for skill in home.skills for part in (skill.name, skill.text)]
    for name, (home, _) in origins(corpus, libraries).items():
        texts[home.name] += [path.read_text("utf-8", "replace") for path in (corpus / name).rglob("*.md")]
    owners = defaultdict(set)
    for library, parts in texts.items():
        for word in words_of("\n".join(parts)):
            owners[word].add(library.split("/")[0])

    tokenizer = tokenizer_of(MULTILINGUAL)
    pieces = dict(json.loads(tokenizer.backend_tokenizer.to_str())["model"]["vocab"])
    general = general_words(pieces)
    words = sorted(general | {word for word, users in owners.items() if len(users) >= 3})
    with (data / "words.jsonl").open("w", encoding="utf-8") as out:
        for word in words:
            surprise = -sum(pieces.get(piece, -15.0) for piece in tokenizer.tokenize(word) if piece != "▁")
            print(
                json.dumps(
                    {"word": word, "general": word in general, "owners": sorted(owners[word]), "surprise": surprise}
                ),
                file=out,
            )
    distil(words, data).astype("<f4").tofile(data / "vectors.f32")
    (data / "glossary.jsonl").write_text("".join(json.dumps(terms) + "\n" for terms in glossary()))
    (data / "simplified.json").write_text(json.dumps({chr(code): simple for code, simple in SIMPLIFIED.items()}))
