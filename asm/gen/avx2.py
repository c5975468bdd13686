"""The layout of the avx2 back end, and its bounds.

A limb has 29 bits at most, in a 32-bit lane, and a column of products has 64.  Of the radices that
can be proved, the one with the fewest limb products wins.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from layout import (
    MAGNITUDE_CAP,
    Layout,
    UnprovedError,
    prove_unsigned_sums,
    require,
    unsigned_limbs,
)

RADICES = range(29, 25, -1)
MAX_UNROLLED = 28  # limbs of a whole field
MAX_LEAF = 24  # limbs of the product under Karatsuba's method
FRIENDLY_ZEROS = 2  # at least, so that a quotient digit does not wait for the one before


@dataclass
class Avx2Layout(Layout):
    """asm/fp/avx2/reduce.inc explains the friendly multiple and the free digits."""

    lane_bits: int = 32

    @property
    def zero_limbs(self) -> int:
        zeros = super().zero_limbs
        return zeros if zeros >= FRIENDLY_ZEROS else 0

    @property
    def friendly_zeros(self) -> int:
        return self.zero_limbs or FRIENDLY_ZEROS

    @cached_property
    def friendly(self) -> list[int]:
        multiple = self.p * pow(-self.p, -1, 1 << (self.radix * self.friendly_zeros)) + 1
        if self.generic:
            multiple = ((self.p + 1) << (self.radix * self.friendly_zeros)) - 1
        return unsigned_limbs(multiple, self.radix, -(-multiple.bit_length() // self.radix))

    @property
    def free_digits(self) -> int:
        """An even number, which add less than pR/2^radix unless the multiple is p itself."""
        return self.limbs if self.zero_limbs else self.limbs - FRIENDLY_ZEROS - 2

    @property
    def max_product(self) -> int:
        """The other digits add less than pR, so T < pR - pR/2^radix gives less than 2p."""
        room = self.montgomery - (self.montgomery >> self.radix)
        return min(MAGNITUDE_CAP**2, room // (self.unit**2 * self.p))

    @property
    def largest_value(self) -> int:
        return self.max_magnitude * self.unit * self.p - 1

    @property
    def factor_limbs(self) -> int:
        """No value has more limbs that are not zero."""
        return -(-self.largest_value.bit_length() // self.radix)

    def own_numbers(self) -> dict[str, int]:
        return {
            "FACTOR_LIMBS": self.factor_limbs,
            "FREE_DIGITS": self.free_digits,
            "FRIENDLY_ZEROS": self.friendly_zeros,
            "FRIENDLY_LIMBS": len(self.friendly),
        }

    def own_lists(self) -> dict[str, list[int]]:
        return {"FRIENDLY": self.friendly}


def prove(layout: Avx2Layout) -> None:
    """Every limb that is stored has been carried, so it is below 2^radix whatever the magnitude."""
    prove_unsigned_sums(layout)

    # Each level adds two halves without a carry.  Then a pair is summed, or a square's row doubled.
    require(layout.radix + layout.levels + 1 <= 32, "operands of vpmuludq have 32 bits")

    # Karatsuba's method gives the same columns as the schoolbook, mod 2^64.
    limb = (1 << layout.radix) - 1
    count = layout.factor_limbs
    factor = [limb] * (count - 1) + [layout.largest_value >> (layout.radix * (count - 1))]
    columns = [0] * (2 * layout.limbs)
    for i, x in enumerate(factor):
        for j, y in enumerate(factor):
            columns[i + j] += 2 * x * y
    modulus = layout.modulus
    for i in range(layout.limbs):
        for j, y in enumerate(layout.friendly if i < layout.free_digits else modulus):
            columns[i + j] += limb * y
    carry = 1 << (64 - layout.radix)
    require(max(columns) + carry < 1 << 64, "a column of two products and a reduction fits 64 bits")


def fewest_limbs(p: int, radix: int, generic: bool) -> Avx2Layout:
    """An even number, so that an element is whole cache lines, and one that every level halves."""
    limbs = -(-p.bit_length() // radix)
    if not Avx2Layout(p, radix, limbs, generic=generic).has_room():
        limbs += 1
    levels = 0
    while limbs > (MAX_LEAF << levels if levels else MAX_UNROLLED):
        levels += 1
    step = 1 << max(levels, 1)
    return Avx2Layout(p, radix, -(-limbs // step) * step, levels=levels, generic=generic)


def limb_products(layout: Avx2Layout) -> int:
    """Of a product and a reduction."""
    leaf = min(layout.limbs >> layout.levels, layout.factor_limbs)
    by_pairs = 2 * (-(-leaf // 2)) ** 2 + (leaf // 2) ** 2
    reduction = layout.limbs * (len(layout.modulus) - layout.zero_limbs)
    return by_pairs * int(3**layout.levels) + reduction


def choose(p: int, generic: bool) -> Layout:
    layouts = sorted((fewest_limbs(p, radix, generic) for radix in RADICES), key=limb_products)
    for layout in layouts[:-1]:
        with suppress(UnprovedError):
            prove(layout)
            return layout
    prove(layouts[-1])
    return layouts[-1]
