#!/usr/bin/env python3
"""Makes the files of a release.

pack.py archive PROGRAM TARGET FOLDER   one platform's archive, and its checksum
pack.py installers URL FOLDER           the install scripts for the release at URL, and SHA256SUMS
"""

import hashlib
import io
import sys
import tarfile
from pathlib import Path

from notices import ROOT, notices

# The line of each install script that says where its release is.
PLACEHOLDER = "@RELEASE@"


def checksum_line(file: Path) -> bytes:
    return f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n".encode()


def archive(program: Path, target: str, folder: Path) -> None:
    name = f"skilltui-{target}"
    documents = {file: (ROOT / file).read_bytes() for file in ["README.md", "LICENSE", "THIRD-PARTY.md"]}
    documents["NOTICES.txt"] = notices(target).encode()
    binary = "skilltui.exe" if "windows" in target else "skilltui"
    packed = folder / f"{name}.tar.gz"
    with tarfile.open(packed, "w:gz", compresslevel=6) as tar:
        for file, content in {binary: program.read_bytes(), **documents}.items():
            member = tarfile.TarInfo(f"{name}/{file}")
            member.size, member.mtime = len(content), int(program.stat().st_mtime)
            member.mode = 0o755 if file == binary else 0o644
            tar.addfile(member, io.BytesIO(content))
    (folder / f"{packed.name}.sha256").write_bytes(checksum_line(packed))


def installers(url: str, folder: Path) -> None:
    for name in ["install.sh", "install.ps1"]:
        script = (ROOT / "release" / name).read_bytes()
        (folder / name).write_bytes(script.replace(PLACEHOLDER.encode(), url.encode(), 1))
    files = sorted([*folder.glob("*.tar.gz"), *folder.glob("install.*")])
    (folder / "SHA256SUMS").write_bytes(b"".join(map(checksum_line, files)))


def made(folder: str) -> Path:
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Path(folder)


def main() -> None:
    match sys.argv[1:]:
        case ["archive", program, target, folder]:
            archive(Path(program), target, made(folder))
        case ["installers", url, folder]:
            installers(url, made(folder))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
