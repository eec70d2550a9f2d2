"""Trains both models, replaces those in assets/, and prints the held-out figures. README.md has the command."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import torch

import export
import fit
import fusion
import homes
import words
from homes import HELD_OUT, Home, Skill
from lessons import Finalists
from network import Reader
from pieces import Vocabulary, skill_text
from report import report
from runtime import Runtime

PROJECT = Path(__file__).resolve().parent.parent
PDF = Skill("pdf", "Extract text and tables from PDF files, and fill forms. Do not use for spreadsheets.")
WEEKLY = Skill("周报", "根据本周的提交记录撰写工作周报。不适用于月报。")
# Texts that take each path of the tokenizer.
SAMPLES = [
    ("fill in this Tax Form", PDF),
    ("extract the tables from my spreadsheet", PDF),
    ("幫我寫週報，ＰＤＦ　格式", WEEKLY),
    ("写个月报 🙂🧌🧌 𓀀x", WEEKLY),
    ("Überprüfe\tмой план\n計画を見て café ﬁle", Skill("ops:terraform_review", "")),
    (
        "it broke again: " + "Traceback at line 12, " * 40 + "fix it",
        Skill("debug", "Finds the cause of a crash. " * 60),
    ),
]


def train_ranker(data: Path) -> list[Finalists]:
    subprocess.run(
        ["cargo", "run", "--release", "--locked", "-p", "train-ranker", data.resolve()], cwd=PROJECT, check=True
    )
    (PROJECT / "assets/ranker.model").write_bytes(export.model_file([(data / "ranker.bin").read_bytes()]))
    return homes.records(data / "finalists.jsonl")


def held_out_cases(everything: list[Home], finalists: list[Finalists], runtime: Runtime) -> list[fusion.Scored]:
    cases = []
    for home, ranked in zip(everything, finalists, strict=True):
        if home.fold != HELD_OUT or home.kind not in fusion.SHARES:
            continue
        for case, best in zip(home.cases, ranked, strict=True):
            if best and (home.kind != "published" or case.source == "published"):
                skills = [skill for skill, _ in best]
                read = [runtime.logit(case.prompt, home.skills[skill]) for skill in skills[: fusion.FINALISTS]]
                cases.append(fusion.Scored(home, case, skills, [logit for _, logit in best], read))
    return cases


def publish(reader: Reader, runtime: Runtime, cases: list[fusion.Scored]) -> None:
    weights = fusion.fit(cases).tolist()
    (PROJECT / "assets/reader.model").write_bytes(export.reader_file(reader, runtime.vocabulary, weights))
    samples = "".join(json.dumps(runtime.sample(*sample), ensure_ascii=False) + "\n" for sample in SAMPLES)
    (PROJECT / "src/rank/reader/samples.jsonl").write_text(samples, "utf-8")
    print(*report(cases), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", type=Path, help="libraries.jsonl.xz, the authors' skills and tests")
    parser.add_argument("corpus", type=Path, help="a folder of public skills")
    parser.add_argument("data", type=Path, help="a scratch folder, which also caches the teachers' vectors")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    arguments.data.mkdir(parents=True, exist_ok=True)
    everything = homes.gather(arguments.libraries, arguments.corpus)
    homes.save(everything, arguments.data / "homes.jsonl")
    words.prepare(everything, arguments.corpus, arguments.data)
    finalists = train_ranker(arguments.data)
    trained = [home for home in everything if home.fold != HELD_OUT]
    texts = [skill_text(skill) for home in trained for skill in home.skills]
    vocabulary = Vocabulary(texts + [case.prompt for home in trained for case in home.cases])
    reader = Reader(vocabulary.rows)
    for progress in fit.steps(reader, vocabulary, everything, finalists):
        print(progress, file=sys.stderr)
    runtime = Runtime(reader, vocabulary)
    publish(reader, runtime, held_out_cases(everything, finalists, runtime))


if __name__ == "__main__":
    main()
