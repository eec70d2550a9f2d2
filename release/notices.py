"""The licence texts of everything that a binary holds. THIRD-PARTY.md is the overview."""

import io
import json
import re
import subprocess
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NOT_BUILT_IN = {"docs", "examples", "test_data", "tests"}

MIT_WORKS = [
    "The Rust standard library, copyright the Rust Project Developers",
    "The o200k_base vocabulary of tiktoken, copyright OpenAI and Shantanu Jain",
    "The dictionary of jieba, copyright Sun Junyi",
]
APACHE_WORKS = [
    "paraphrase-multilingual-MiniLM-L12-v2, all-MiniLM-L6-v2 and all-mpnet-base-v2, by Sentence Transformers (changed)",
    "granite-embedding-107m-multilingual, by IBM (changed)",
    "The character table of OpenCC, by Carbo Kuo and contributors",
]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked", "--quiet"], cwd=ROOT, encoding="utf-8")


def crates(target: str) -> list[dict[str, Any]]:
    """Those that the program for `target` depends on."""
    tree = cargo("tree", "--package", "skilltui", "--target", target, "--edges", "normal", "--prefix", "none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]
    return [it for it in packages if it["source"] and (it["name"], f"v{it['version']}") in used]


def licence_files(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        is_notice = LICENCE_FILE.match(file.name) and file.suffix != ".rs" and file.is_file()
        if is_notice and NOT_BUILT_IN.isdisjoint(file.relative_to(folder).parts):
            yield file


def grammars(two_face: Path) -> Iterator[tuple[str, str]]:
    """Each syntax grammar's path and licence. two-face keeps them as a list in bincode."""
    data = io.BytesIO(zlib.decompress((two_face / "generated/acknowledgements_full.bin").read_bytes()))

    def number(size: int) -> int:
        return int.from_bytes(data.read(size), "little")

    for _ in range(number(8)):
        _kind, text, path = number(4), data.read(number(8)), data.read(number(8))
        yield path.decode(), text.decode()


def notices(target: str) -> str:
    works: defaultdict[str, list[str]] = defaultdict(list)

    def read(file: Path) -> str:
        return file.read_text(encoding="utf-8", errors="replace").strip()

    all_crates = crates(target)
    folders = {crate["name"]: Path(crate["manifest_path"]).parent for crate in all_crates}
    own = read(ROOT / "LICENSE")
    mit = own[own.index("Permission is hereby granted") :]
    works[mit] += MIT_WORKS
    works[read(folders["anyhow"] / "LICENSE-APACHE")] += APACHE_WORKS
    works[read(ROOT / "assets/tokens/LICENSE")].append("The token vocabularies of ctok")
    for path, text in grammars(folders["two-face"]):
        works[text.strip()].append(f"The grammar {path}")
    for crate in all_crates:
        name = f"{crate['name']} {crate['version']} ({crate['license']})"
        files = list(licence_files(Path(crate["manifest_path"]).parent))
        for file in files:
            works[read(file)].append(name)
        if not files:
            if "MIT" not in re.split(r" OR |/", crate["license"] or ""):
                raise SystemExit(f"{name} comes without its licence's text")
            works[mit].append(f"{name}, copyright {', '.join(crate['authors']) or 'its authors'}")
    sections = ("\n".join([*dict.fromkeys(names), "", text, ""]) for text, names in works.items())
    return f"\n{'=' * 80}\n\n".join(
        ["skilltui holds the following works, each under the text after its name.\n", *sections]
    )
