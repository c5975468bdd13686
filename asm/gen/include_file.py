"""The constants of one prime or size class on one back end, as the text of a NASM include file."""

import functools
import itertools
import struct
from collections.abc import Iterable

from layout import Layout, unsigned_limbs
from primality import jacobi, split_twos

THETA_BITS, THETA_TWOS = 2048, 8  # the most bits of p, and the fewest twos in p + 1
WINDOW_BITS = 4
DIGIT_BITS = 30  # of asm/field/divsteps.inc


def words(values: Iterable[int]) -> str:
    return ", ".join(f"{value % 2**64:#x}" for value in values)


def doubles(values: Iterable[float]) -> str:
    return words(struct.unpack("<Q", struct.pack("<d", value))[0] for value in values)


def word_count(p: int) -> int:
    return -(-p.bit_length() // 64)


def windows(exponent: int) -> list[int]:
    """Sliding windows from the top: their number, then each (squarings, digit).  A digit d is odd
    and stands as (d + 1)/2; 0 is no multiplication."""
    bits = f"{exponent:b}"
    steps = []
    while bits:
        rest = bits.lstrip("0")
        digit = rest[:WINDOW_BITS].rstrip("0")
        steps += [len(bits) - len(rest) + len(digit), (int(digit or "0", 2) + 1) // 2]
        bits = rest[len(digit) :]
    return [len(steps) // 2, 0, *steps[1:]]


@functools.cache
def root_of_unity(p: int, order_bits: int) -> int:
    if order_bits == 1:
        return p - 1
    non_square = next(x for x in itertools.count(2) if jacobi(x, p) == -1)
    return pow(non_square, p >> order_bits, p)


def has_theta(p: int) -> bool:
    return (p + 1) % 2**THETA_TWOS == 0 and p.bit_length() <= THETA_BITS


def digit_count(p: int) -> int:
    return (p.bit_length() + 1) // DIGIT_BITS + 1


def numbers_of(layout: Layout) -> dict[str, int]:
    """What shapes the code.  A size class serves primes of every kind."""
    p, generic = layout.p, layout.generic
    divsteps = (49 * p.bit_length() + 57) // 17
    return {
        "RUNTIME": generic,
        "THETA": generic or has_theta(p),
        "MAY_BE_1_MOD_4": generic or p % 4 == 1,
        "MAY_BE_3_MOD_4": generic or p % 4 == 3,
        "WORDS": word_count(p),
        "RADIX": layout.radix,
        "LIMBS": layout.limbs,
        "BLOCK": layout.block,
        "LEVELS": layout.levels,
        "UNIT": layout.unit,
        "MAX_MAGNITUDE": layout.max_magnitude,
        "MAX_PRODUCT": layout.max_product,
        "COMPLEX_LIMIT": layout.complex_limit,
        "ZERO_LIMBS": layout.zero_limbs,
        "MODULUS_LIMBS": len(layout.modulus),
        "ODD_POWERS": 1 << (WINDOW_BITS - 1),
        "DIGIT_BITS": DIGIT_BITS,
        "DIGITS": digit_count(p),
        "JUMPS": -(-divsteps // DIGIT_BITS),
    } | layout.own_numbers()


def constants_of(layout: Layout) -> list[str]:
    """What c/runtime/context.c computes for a size class."""
    p, radix = layout.p, layout.radix
    encode = doubles if layout.signed else words

    def element(x: int) -> str:
        return encode(layout.split(x))

    twos, odd = split_twos(p - 1)
    numbers = {
        "TOP_LIMB": layout.top_limb,
        "LEADING_BITS": layout.leading_bits,
        "TWO_ADICITY": twos,
    }
    lists = {
        "P_WORDS": words(unsigned_limbs(p, 64, word_count(p))),
        "P_INTEGERS": words(unsigned_limbs(p, radix, layout.limbs)),
        "P_LIMBS": element(p),
        "MODULUS": encode(layout.modulus + [0] * (layout.limbs - len(layout.modulus))),
        "INVERSE": encode([layout.inverse]),
        "RECIPROCAL": doubles([(1 << (radix * (layout.top_limb - 1))) / p]),
        "SUM_BOUNDS": words(halves * layout.leading // 2 for halves in (3, 5, 1, -1)),
        "MULTIPLES": ", ".join(
            element(k * layout.unit * p) for k in range(layout.max_magnitude + 1)
        ),
        "ONE": element(layout.montgomery % p),
        "HALF": element(layout.montgomery // 2 % p),
        "INTO_MONTGOMERY": element(layout.montgomery**2 % p),
        "OUT_OF_MONTGOMERY": element(1),
        "ROOT_OF_UNITY": element(layout.montgomery * root_of_unity(p, twos) % p),
        "P_DIGITS": words(unsigned_limbs(p, DIGIT_BITS, digit_count(p))),
        "P_DIGIT_INVERSE": words([pow(p, -1, 1 << DIGIT_BITS)]),
        "WINDOWS": ", ".join(map(str, windows(odd // 2))),
    } | {name: words(own) for name, own in layout.own_lists().items()}
    return assignments(numbers) + [f"%define DATA_{name} {value}" for name, value in lists.items()]


def assignments(numbers: dict[str, int]) -> list[str]:
    return [f"%assign {name} {value:d}" for name, value in numbers.items()]


def include_file(layout: Layout) -> str:
    lines = assignments(numbers_of(layout)) + ([] if layout.generic else constants_of(layout))
    return "\n".join(lines) + "\n"
