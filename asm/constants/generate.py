"""Writes the constants of every prime: an include file per back end, and a list for the C glue.

Usage: generate.py FOLDER
"""

import math
import sys
from collections.abc import Callable
from pathlib import Path

import fma
import ifma
import primes
import scalar
from include_file import include_file, word_count, words
from layout import Layout, UnprovedError, unsigned_limbs

BACKENDS: dict[str, Callable[[int], Layout]] = {
    "base": scalar.choose,
    "adx": scalar.choose,
    "fma": fma.choose,
    "ifma": ifma.choose,
}


def prime_row(name: str, p: int) -> str:
    count = word_count(p)
    hasse = (unsigned_limbs(q + 1 + math.isqrt(4 * q), 64, 2 * count + 1) for q in (p, p * p))
    lists = ", ".join(f"({words(x)})" for x in (unsigned_limbs(p, 64, count), *hasse))
    return f"PRIME({name}, {p.bit_length()}, {lists})\n"


def write_if_changed(path: Path, text: str) -> None:
    """Spares make the objects of the other primes."""
    if not path.exists() or path.read_text(encoding="ascii") != text:
        path.write_text(text, encoding="ascii")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    where = str(primes.LIST)
    try:
        chosen = primes.built_in()
        for name, p in chosen.items():
            where = name
            primes.check(p)
            for backend, choose in BACKENDS.items():
                where = f"{name} on {backend}"
                write_if_changed(folder / f"{name}_{backend}.inc", include_file(choose(p)))
    except primes.PrimeError as error:
        sys.exit(f"{where}: {error}")
    except UnprovedError as error:
        sys.exit(f"{where}: cannot prove that {error}")
    write_if_changed(folder / "primes.def", "".join(prime_row(*row) for row in chosen.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
