"""The constants of one prime on one back end, as the text of a NASM include file."""

import struct
from collections.abc import Iterable

from layout import Layout, unsigned_limbs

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
