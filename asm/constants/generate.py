"""Writes what a build needs to know of the primes that $PRIMES asks for.

Usage: generate.py FOLDER [LIST]

    NAME_BACKEND.inc   a prime's constants, for NASM
    NAME_fields.c      its fields, in the macros of c/prime.h
    primes.def         the names, for c/registry.c
    primes.mk          the names, for make
    primes.txt         the names and values, for the tests and the Sage scripts
    request            $PRIMES itself

A refused request writes nothing.  LIST is that of c/install/folder.py, which gains these files.
"""

import fcntl
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path

import avx2
import fma
import ifma
import primes
import scalar
from include_file import include_file, word_count, words
from layout import Layout, UnprovedError, unsigned_limbs

BACKENDS: dict[str, Callable[[int], Layout]] = {
    "base": scalar.choose,
    "adx": scalar.choose,
    "avx2": avx2.choose,
    "fma": fma.choose,
    "ifma": ifma.choose,
}


def fields_file(name: str, p: int, layouts: dict[str, Layout]) -> str:
    count = word_count(p)
    hasse = (unsigned_limbs(q + 1 + math.isqrt(4 * q), 64, 2 * count + 1) for q in (p, p * p))
    lists = ", ".join(f"({words(x)})" for x in (unsigned_limbs(p, 64, count), *hasse))
    degrees = "FP_AND_FP2" if p % 4 == 3 else "FP_ALONE"
    kinds = "".join(f"#define KIND_OF_{key} {layout.kind}\n" for key, layout in layouts.items())
    arguments = f"{name}, {degrees}, {p.bit_length()}, {lists}"
    return f'#include "c/prime.h"\n{kinds}DEFINE_PRIME({arguments})\n'


def files_of(name: str, p: int) -> dict[str, str]:
    files: dict[str, str] = {}
    layouts: dict[str, Layout] = {}
    for backend, choose in BACKENDS.items():
        try:
            layouts[backend] = choose(p)
            files[f"{name}_{backend}.inc"] = include_file(layouts[backend])
        except UnprovedError as error:
            raise primes.PrimeError(f"{name} on {backend}: cannot prove that {error}") from None
    return files | {f"{name}_fields.c": fields_file(name, p, layouts)}


def write(folder: Path, files: dict[str, str], made: Path | None) -> None:
    """Only those that change, which spares make the objects of the other primes.  The last is
    absent meanwhile, so that make repeats a broken run."""
    folder.mkdir(parents=True, exist_ok=True)
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)  # against a second make, until exit
    contents = {folder / name: os.fsencode(text) for name, text in files.items()}
    changed = [p for p, data in contents.items() if not p.exists() or p.read_bytes() != data]
    *_, last = contents
    if made:
        with made.open("ab") as listing:
            listing.write(os.fsencode("".join(f"{folder.parent} {path}\n" for path in contents)))
    if changed:
        last.unlink(missing_ok=True)
    for path in dict.fromkeys([*changed, last]):
        temporary = folder / f"{path.name}.{os.getpid():08}.tmp"
        temporary.write_bytes(contents[path])
        temporary.replace(path)


def main(folder: Path, request: str, made: Path | None = None) -> None:
    earlier = folder / "primes.txt"
    chosen = primes.choose(request, primes.read(earlier).values() if earlier.exists() else ())
    files: dict[str, str] = {}
    for name, p in chosen.items():
        files |= files_of(name, p)
    files["primes.def"] = "".join(f"PRIME({name})\n" for name in chosen)
    files["primes.txt"] = "".join(f"{name} = {p:#x}\n" for name, p in chosen.items())
    files["request"] = request + "\n"
    write(folder, files | {"primes.mk": f"PRIME_NAMES := {' '.join(chosen)}\n"}, made)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), os.environ.get("PRIMES", ""), *map(Path, sys.argv[2:]))
    except primes.PrimeError as error:
        sys.exit(f"PRIMES: {error}")
