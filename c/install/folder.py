"""Removes what the build made in a folder, and nothing else.

Usage: folder.py adopt|clean BUILD

Each line of the folder's list has BUILD as make knew it, and the path of an output.  One that ends
with a slash is a whole tree.  `adopt` makes the list for a folder of velu8 0.1.0, which kept none.
It knows that release's outputs by their places and kinds.
"""

import contextlib
import glob
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

LIST = ".made-by-velu8"

OLD_MARK = "gen/primes.mk"
TARBALL = "velu8-*.tar.gz"
OLD_FILES = "libvelu8.a libvelu8.so libvelu8.so.0 plan.svg bochs/rom.bin bench/peers.json"
OLD_FILES += " bench/peers.svg gen/*.inc gen/*_fields.[cod] gen/primes.* gen/request"
OLD_FILES += f" {TARBALL}"
OLD_FOLDERS = "asm bench bochs c emu examples kat sched tests tidy variants"
OLD_SUFFIXES = (".o", ".d", ".a", ".0", ".passed")
# Each with a file that shows it to be ours.
OLD_TREES = {"venv": "installed", "sage-venv": "installed", "awkward": OLD_MARK}
OLD_TREES |= {"mypy": "CACHEDIR.TAG", "fuzz/corpus": "."}


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def old_outputs(folder: Path) -> Iterator[str]:
    files = [path for pattern in OLD_FILES.split() for path in folder.glob(pattern)]
    for path in (path for name in OLD_FOLDERS.split() for path in (folder / name).rglob("*")):
        if path.is_file() and (path.suffix in OLD_SUFFIXES or is_elf(path)):
            files.append(path)
    yield from (str(path.relative_to(folder)) for path in files)
    yield from (f"{name}/" for name, mark in OLD_TREES.items() if (folder / name / mark).exists())


def has_primes(folder: Path) -> bool:
    mark = folder / OLD_MARK
    return mark.is_file() and mark.read_bytes().startswith(b"PRIME_NAMES := ")


def adopt(folder: Path) -> None:
    if has_primes(folder) and not (folder / LIST).exists():
        (folder / LIST).write_bytes(os.fsencode("".join(f". {x}\n" for x in old_outputs(folder))))


def outputs(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Each one's path within the folder, and whether it is a tree."""
    for line in set(os.fsdecode((folder / LIST).read_bytes()).splitlines()):
        build, _, target = line.partition(" ")
        if build and target:
            path = Path(os.path.relpath(target, os.path.expanduser(build)))
            if path.parts and ".." not in path.parts:
                yield path, target.endswith("/")


def clean(folder: Path) -> None:
    adopt(folder)
    if not (folder / LIST).exists():
        entries = folder.iterdir() if folder.exists() else ()
        if not all(x.match(TARBALL) or has_primes(x) or os.path.exists(x / LIST) for x in entries):
            sys.exit(f"BUILD: {folder} is no build folder of velu8, so nothing was removed")
        return
    parents: set[Path] = set()
    for path, is_tree in outputs(folder):
        made = folder / path
        if is_tree and made.is_dir() and not made.is_symlink():
            shutil.rmtree(made)
        elif not is_tree:
            for file in (made, *made.parent.glob(f"{glob.escape(made.name)}.????????.tmp*")):
                file.unlink(missing_ok=True)
        parents.update(path.parents[:-1])
    for parent in sorted(parents, reverse=True):
        with contextlib.suppress(OSError):  # absent, or holding another's files
            (folder / parent).rmdir()

    if [path.name for path in folder.iterdir()] == [LIST]:
        (folder / LIST).unlink()
        with contextlib.suppress(OSError):  # a link, or a mount point
            folder.rmdir()
    else:
        (folder / LIST).write_bytes(b"")
        print(f"Kept {folder}, which holds files that the build did not make")


if __name__ == "__main__":
    try:
        {"adopt": adopt, "clean": clean}[sys.argv[1]](Path(sys.argv[2]))
    except OSError as error:
        sys.exit(f"cannot {sys.argv[1]} {error.filename}: {error.strerror}")
