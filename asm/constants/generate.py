"""Writes the constants of every prime: an include file per back end, and a list for the C glue.

Usage: generate.py FOLDER
"""

import math
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import fma
import ifma
import primes
import scalar
from layout import Layout, UnprovedError, unsigned_limbs

BACKENDS: dict[str, Callable[[int], Layout]] = {
    "base": scalar.choose,
    "adx": scalar.choose,
    "fma": fma.choose,
    "ifma": ifma.choose,
}
WINDOW_BITS = 4


def words(values: Iterable[int]) -> str:
    return ", ".join(f"{value % 2**64:#x}" for value in values)


def doubles(values: Iterable[float]) -> str:
    return words(struct.unpack("<Q", struct.pack("<d", value))[0] for value in values)


def word_count(p: int) -> int:
    return -(-p.bit_length() // 64)


def windows(exponent: int) -> list[int]:
    """Sliding windows from the top: the first digit, then each (squarings, digit).  A digit d is
    odd and stands as (d + 1)/2; 0 is no multiplication."""
    bits = f"{exponent:b}"
    steps = []
    while bits:
        rest = bits.lstrip("0")
        digit = rest[:WINDOW_BITS].rstrip("0")
        steps += [len(bits) - len(rest) + len(digit), (int(digit or "0", 2) + 1) // 2]
        bits = rest[len(digit) :]
    return steps[1:]


def include_file(layout: Layout) -> str:
    p, radix = layout.p, layout.radix
    encode = doubles if layout.signed else words

    def element(x: int) -> str:
        return encode(layout.split(x))

    steps = windows((p - 3) // 4)
    numbers = {
        "WORDS": word_count(p),
        "RADIX": radix,
        "LIMBS": layout.limbs,
        "UNIT": layout.unit,
        "MAX_WEIGHT": layout.max_weight,
        "MAX_PRODUCT": layout.max_product,
        "ZERO_LIMBS": layout.zero_limbs,
        "MODULUS_LIMBS": len(layout.modulus),
        "ODD_POWERS": 1 << (WINDOW_BITS - 1),
        "WINDOW_COUNT": len(steps) // 2,
    }
    lists = {
        "P_WORDS": words(unsigned_limbs(p, 64, word_count(p))),
        "P_INTEGERS": words(unsigned_limbs(p, radix, layout.limbs)),
        "P_LIMBS": element(p),
        "MODULUS": encode(layout.modulus),
        "INVERSE": encode([layout.inverse]),
        "RECIPROCAL": doubles([(1 << (radix * (layout.limbs - 2))) / p]),
        "MULTIPLES": ", ".join(element(k * layout.unit * p) for k in range(layout.max_weight + 1)),
        "ONE": element(layout.montgomery % p),
        "HALF": element(layout.montgomery // 2 % p),
        "INTO_MONTGOMERY": element(layout.montgomery**2 % p),
        "OUT_OF_MONTGOMERY": element(1),
        "WINDOWS": ", ".join(map(str, steps)),
    }
    lines = [f"%assign {name} {value}" for name, value in numbers.items()]
    lines += [f"%define DATA_{name} {value}" for name, value in lists.items()]
    return "\n".join(lines) + "\n"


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
