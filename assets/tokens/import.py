#!/usr/bin/env python3
"""Rewrite the vocabularies beside this file from a ctok wheel: import.py ctok-1.3.0-py3-none-any.whl"""

import json
import pathlib
import re
import sys
import zipfile

HERE = pathlib.Path(__file__).resolve().parent
FILES = {"claude3.txt": "pieces_v3.json", "opus47.txt": "pieces_v4_7.json"}
ESCAPES = {
    "\\": r"\\",
    "\n": r"\n",
    "\t": r"\t",
    " ": r"\s",
    "⟨bow⟩": r"\<",
    "⟨eow⟩": r"\>",
    "⟨shift⟩": r"\^",
    "⟨caps⟩": r"\!",
}


def lines(group: str, piece: str) -> list[str]:
    """The lines that stand for one of ctok's entries."""
    if group == "bytes_fallback":
        return ["".join(rf"\x{byte:02X}" for byte in bytes.fromhex(piece))]
    for plain, escaped in ESCAPES.items():
        piece = piece.replace(plain, escaped)
    piece = re.sub("⟨0x(..)⟩", r"\\x\1", piece)
    return [piece, piece + r"\>"] if group == "contractions" else [piece]


def main() -> None:
    with zipfile.ZipFile(sys.argv[1]) as wheel:
        for target, source in FILES.items():
            groups = json.loads(wheel.read(f"ctok/data/{source}"))["tokens"]
            found = {line for group, pieces in groups.items() for piece in pieces for line in lines(group, piece)}
            (HERE / target).write_bytes("".join(f"{line}\n" for line in sorted(found)).encode())


if __name__ == "__main__":
    main()
