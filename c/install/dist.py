"""Packs the sources into BUILD/NAME.tar.gz.  Equal sources give equal bytes.

Usage: dist.py BUILD NAME
"""

import gzip
import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
# A tarball has no repository to ask, so it carries the list of its files.
MANIFEST = "MANIFEST"
STAMP = int(os.environ.get("SOURCE_DATE_EPOCH") or 1_000_000_000)


def source_names() -> list[str]:
    if (ROOT / MANIFEST).exists():
        return (ROOT / MANIFEST).read_text().splitlines()
    if not (ROOT / ".git").exists():
        sys.exit("make dist needs a git checkout, or a tree that it packed itself")
    listing = subprocess.run(
        ["git", "ls-files", "-z"], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True
    )
    return [name for name in listing.stdout.split("\0") if (ROOT / name).is_file()]


def add(archive: tarfile.TarFile, name: str, data: bytes, executable: bool = False) -> None:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mtime, entry.mode = len(data), STAMP, 0o755 if executable else 0o644
    archive.addfile(entry, io.BytesIO(data))


def main(build: Path, top: str) -> None:
    names, packed = source_names(), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in names:
            path = ROOT / name
            add(archive, f"{top}/{name}", path.read_bytes(), bool(path.stat().st_mode & 0o100))
        add(archive, f"{top}/{MANIFEST}", "".join(f"{name}\n" for name in names).encode())
    build.mkdir(parents=True, exist_ok=True)
    tarball = build / f"{top}.tar.gz"
    temporary = build / f"{tarball.name}.{os.getpid():08}.tmp"
    temporary.write_bytes(gzip.compress(packed.getvalue(), mtime=0))
    temporary.replace(tarball)
    print(f"Wrote {tarball}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
