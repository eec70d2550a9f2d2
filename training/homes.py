"""Gathers every source of training data into one form: homes of skills, with labelled prompts."""

import json
import lzma
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import families
import roles

WRITTEN = Path(__file__).parent / "written"
FOLDS = 5
# No part of the reader is trained on this fold. It fits the fusion, and gives the reported figures.
HELD_OUT = 2
# Claude Code lists no more of a description than this.
LONGEST_TEXT = 1536

Kind = Literal["published", "invented", "day", "labelled", "wording"]
Source = Literal["published", "implied", "written"]


@dataclass(frozen=True)
class Skill:
    name: str
    text: str
    # The deciding clause of the text, where its writer marked it.
    clause: roles.Span | None = None


@dataclass
class Case:
    prompt: str
    # The skills that may rightly fire, best first, and whether no skill is a right answer too.
    accept: list[int] = field(default_factory=list)
    quiet: bool = False
    # An author's negative test says only that this skill must not fire.
    reject: int | None = None
    source: Source = "written"
    chinese: bool = False


@dataclass
class Home:
    name: str
    kind: Kind
    fold: int
    skills: list[Skill]
    cases: list[Case]


def records(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def owner_fold(library: str) -> int:
    return checksum(library.split("/")[0]) % FOLDS


def published(record: Any) -> Home:
    texts = (" - ".join(filter(None, [skill["description"], skill.get("when_to_use")])) for skill in record["skills"])
    names = [skill["name"] for skill in record["skills"]]
    skills = [Skill(name, text[:LONGEST_TEXT]) for name, text in zip(names, texts, strict=True)]
    cases = [
        Case(
            case["prompt"],
            accept=[names.index(case["skill"])] if case["should_trigger"] else [],
            reject=None if case["should_trigger"] else names.index(case["skill"]),
            source="implied" if case.get("implied") else "published",
            chinese=case["lang"] == "zh",
        )
        for case in record["cases"]
    ]
    return Home(record["library"], "published", owner_fold(record["library"]), skills, cases)


def origins(corpus: Path, libraries: list[Home]) -> dict[str, tuple[Home, int]]:
    """The library and position of each corpus skill, found by its description. Others could not be held out."""
    openings = [
        (opening, home, at)
        for home in libraries
        for at, skill in enumerate(home.skills)
        if len(opening := re.sub(r"\W", "", skill.text)[:60]) >= 20
    ]
    found = {}
    for folder in sorted(corpus.iterdir()):
        head = re.sub(r"\W", "", (folder / "SKILL.md").read_text("utf-8", "replace")[:4000])
        matches = [(home, at) for opening, home, at in openings if opening in head]
        named = [(home, at) for home, at in matches if home.skills[at].name == folder.name]
        if matches:
            found[folder.name] = (named or matches)[0]
    return found


def invented() -> Iterator[Home]:
    """Two homes for each group of made-up siblings: one described in English, one in Chinese."""
    skills = sorted(records(WRITTEN / "invented.jsonl"), key=lambda skill: skill["group"])
    for number, (name, members) in enumerate(groupby(skills, lambda skill: skill["group"])):
        group = list(members)
        cases = [Case(prompt, accept=[at]) for at, skill in enumerate(group) for prompt in skill["prompts"]]
        cases += [Case(prompt, reject=at) for at, skill in enumerate(group) for prompt in skill["near"]]
        for key in ("description", "description_zh"):
            yield Home(name, "invented", number % FOLDS, [Skill(skill["name"], skill[key]) for skill in group], cases)


def labelled_case(prompt: str, answers: list[int | None]) -> Case:
    return Case(prompt, [answer for answer in answers if answer is not None], quiet=None in answers)


def mixed(file: str, kind: Kind, libraries: list[Home], prompts: dict[int, str]) -> Iterator[Home]:
    """Homes of strangers' skills. A prompt that is a number is the checksum of one from another source."""
    skills = {(home.name, skill.name): skill for home in libraries for skill in home.skills}
    trained = [fold for fold in range(FOLDS) if fold != HELD_OUT]
    for number, record in enumerate(records(WRITTEN / file)):
        is_held_out = owner_fold(record["skills"][0][0]) == HELD_OUT
        yield Home(
            f"{kind}-{number}",
            kind,
            HELD_OUT if is_held_out else trained[number % len(trained)],
            [skills[library, name] for library, name in record["skills"]],
            [labelled_case(prompts.get(prompt, prompt), answers) for prompt, answers in record["prompts"]],
        )


def marked(name: str, text: str, kind: str, keep_clause: bool) -> Skill:
    parts = re.fullmatch(r"(.*?)\[\[(.*?)\]\](.*)", text)
    if not parts:
        return Skill(name, text)
    before, clause, after = parts[1], parts[2] * keep_clause, re.sub(r"\[\[(.*?)\]\]", r"\1" * keep_clause, parts[3])
    return Skill(name, before + clause + after, (len(before), len(before + clause), roles.OF_KIND[kind]))


def wording() -> Iterator[Home]:
    """Each item as written and, where it marks its deciding clause, again without that clause."""
    for number, item in enumerate(records(WRITTEN / "wording.jsonl")):
        fold = HELD_OUT if number % 10 == 0 else [fold for fold in range(FOLDS) if fold != HELD_OUT][number % 4]
        for variant, keep_clause in enumerate([True, False]):
            skills = [marked(name, text, item["kind"], keep_clause) for name, text in item["skills"]]
            cases = [labelled_case(prompt, [answers[-variant]]) for prompt, *answers in item["prompts"]]
            if variant == 0 or any(len(prompt) > 2 for prompt in item["prompts"]):
                yield Home(f"{item['kind']}{'-twin' * variant}/{number}", "wording", fold, skills, cases)


def combined() -> Iterator[Home]:
    """These are too alike to be held out, or to fit the fusion."""
    for number, item in enumerate(families.items(WRITTEN / "families.txt")):
        skills = [marked(name, text, item["kind"], True) for name, text in item["skills"]]
        cases = [labelled_case(prompt, answers) for prompt, *answers in item["prompts"]]
        yield Home(f"{item['kind']}-family/{number}", "wording", 0, skills, cases)


def ordinary() -> list[str]:
    """Prompts that want no skill in any home."""
    return [line for name in ("ordinary.txt", "quiet.txt") for line in (WRITTEN / name).read_text("utf-8").splitlines()]


def gather(source: Path, corpus: Path) -> list[Home]:
    libraries = [published(json.loads(line)) for line in lzma.decompress(source.read_bytes()).splitlines()]
    found = origins(corpus, libraries)
    for record in records(WRITTEN / "corpus-prompts.jsonl"):
        if record["skill"] in found:
            home, at = found[record["skill"]]
            home.cases += [Case(prompt, accept=[at]) for prompt in record["prompts"]]
    by_name = {home.name: home for home in libraries}
    for record in records(WRITTEN / "mentions.jsonl"):
        home = by_name[record["library"]]
        at = [skill.name for skill in home.skills].index(record["skill"])
        home.cases += [Case(prompt, accept=[at]) for prompt in record["wants"]]
        home.cases += [Case(prompt, quiet=True) for prompt in record["mentions"]]
    days = list(mixed("days.jsonl", "day", libraries, {}))
    homes = [*libraries, *invented(), *days]
    prompts = {checksum(case.prompt): case.prompt for home in homes for case in home.cases}
    homes += [*mixed("labelled.jsonl", "labelled", libraries, prompts), *wording(), *combined()]
    # The ordinary prompts each join a mixed home, on their own side of the held-out line.
    rng = random.Random(0)
    hosts = [home for home in homes if home.kind in ("day", "labelled")]
    for number, prompt in enumerate(ordinary()):
        side = [home for home in hosts if (home.fold == HELD_OUT) == (number % 20 == 0)]
        rng.choice(side).cases.append(Case(prompt, quiet=True))
    return homes


def save(homes: list[Home], path: Path) -> None:
    path.write_text("".join(json.dumps(asdict(home), ensure_ascii=False) + "\n" for home in homes), "utf-8")


def load(path: Path) -> list[Home]:
    return [
        Home(**home | {"skills": [Skill(**s) for s in home["skills"]], "cases": [Case(**c) for c in home["cases"]]})
        for home in records(path)
    ]
