"""What every back end's representation of a field has in common."""

import math
from dataclasses import dataclass

# No formula builds a larger magnitude, and the table of multiples of p ends here.
MAGNITUDE_CAP = 12
LEADING_BITS = 12  # at most, of the second limb from the top, in an estimate of a quotient by p
MIN_PRODUCT = 36  # lets a formula multiply values of magnitude 3 over Fp2


class UnprovedError(Exception):
    """A bound that fails for a candidate layout."""


def require(holds: bool, claim: str) -> None:
    if not holds:
        raise UnprovedError(claim)


def unsigned_limbs(x: int, radix: int, count: int) -> list[int]:
    """The top limb takes whatever is left."""
    mask = (1 << radix) - 1
    return [x >> (radix * i) & mask for i in range(count - 1)] + [x >> (radix * (count - 1))]


def balanced_limbs(x: int, radix: int, count: int) -> list[int]:
    """Limbs in [-2^(radix-1), 2^(radix-1)), but for the top one."""
    half = 1 << (radix - 1)
    bias = sum(half << (radix * i) for i in range(count - 1))
    limbs = unsigned_limbs(x + bias, radix, count)
    return [limb - half for limb in limbs[:-1]] + limbs[-1:]


@dataclass
class Layout:
    """Montgomery form with R = 2^(radix * limbs).  c/field/table.h defines magnitudes.

    Once a back end has proved a layout, its kernels are exact on every value up to max_magnitude.
    A sum of one or two products, of magnitude max_product in all, reduces to magnitude 1.
    asm/base/magnitudes.inc holds every formula to those two numbers.

    A size class is `generic`.  Its p is the greatest number of its length, and its modulus has the
    greatest limbs.  No bound grows as those shrink, so its proof serves every smaller odd number.
    """

    p: int
    radix: int
    limbs: int
    unit: int = 2
    signed: bool = False
    block: int = 0  # the limbs in a strip of a looped core; 0 for an unrolled one
    levels: int = 0  # of Karatsuba's method, above those strips
    lane_bits: int = 64  # of the integer that holds a limb
    generic: bool = False

    def has_room(self, least_product: int = MIN_PRODUCT) -> bool:
        """For lazy sums.  Size classes share their formulas, so each must allow the most."""
        return self.max_product >= (MAGNITUDE_CAP**2 if self.generic else least_product)

    @property
    def montgomery(self) -> int:
        return 1 << (self.radix * self.limbs)

    @property
    def max_magnitude(self) -> int:
        room = self.montgomery // 2 if self.signed else self.montgomery
        return min(MAGNITUDE_CAP, room // (self.unit * self.p))

    @property
    def max_product(self) -> int:
        """T reduces to (T + qp)/R.  Unsigned, q < R, so T < pR gives less than 2p.  Signed, the
        digits of q are balanced, |q| < 0.51 R, so |T| <= 0.49 pR gives p at most."""
        room = self.montgomery * 49 // 100 if self.signed else self.montgomery
        return min(MAGNITUDE_CAP**2, room // (self.unit**2 * self.p))

    @property
    def complex_limit(self) -> int:
        """The greatest magnitude m of a factor in Fp2, whose product reduces sums of 4m^2."""
        return max(1, min(self.max_magnitude // 2, math.isqrt(self.max_product // 4)))

    def split(self, x: int) -> list[int]:
        return (balanced_limbs if self.signed else unsigned_limbs)(x, self.radix, self.limbs)

    @property
    def top_limb(self) -> int:
        """No value has a limb above this one that is not zero."""
        return min(self.limbs - 1, (4 * MAGNITUDE_CAP * self.p).bit_length() // self.radix)

    @property
    def leading_bits(self) -> int:
        """So many that 4p, cut off that far below its top limb, still fits a signed lane."""
        in_top_limb = self.p.bit_length() - self.radix * self.top_limb
        return min(LEADING_BITS, self.lane_bits - 4 - in_top_limb)

    @property
    def leading(self) -> int:
        """The part of p in the top limb, with leading_bits of the one below."""
        return self.p >> (self.radix * self.top_limb - self.leading_bits)

    @property
    def zero_limbs(self) -> int:
        """The low limbs of p + 1 that are zero.  With one or more, the quotient digit is free.  A
        looped core takes a block of digits at once, so it needs as many."""
        zeros = (((self.p + 1) & ~self.p).bit_length() - 1) // self.radix
        return zeros if zeros >= self.block and not self.generic else 0

    @property
    def modulus(self) -> list[int]:
        """The limbs that a quotient digit multiplies: those of p + 1 where it has zero limbs."""
        limbs = self.split(self.p + 1 if self.zero_limbs else self.p)
        if self.generic and self.signed:
            half = 1 << (self.radix - 1)
            return [min(half, (self.p >> (self.radix * k)) + 1) for k in range(self.limbs)]
        while limbs[-1] == 0:
            limbs.pop()
        return limbs

    @property
    def inverse(self) -> int:
        """-1/p mod 2^radix."""
        if self.generic:
            return (1 << (self.radix - self.signed)) - (not self.signed)
        return self.split(pow(-self.p, -1, 1 << self.radix))[0]

    def column(self, k: int) -> list[tuple[int, int]]:
        """The pairs of limb indices whose product falls in column k."""
        return [(i, k - i) for i in range(self.limbs) if 0 <= k - i < self.limbs]

    def own_numbers(self) -> dict[str, int]:
        """Constants that only this back end's multiplier reads, by their names in NASM."""
        return {}

    def own_lists(self) -> dict[str, list[int]]:
        return {}


def prove_unsigned_sums(layout: Layout) -> None:
    """The bounds of asm/fp/vector/unsigned.inc."""
    require(layout.has_room(), "there is room for lazy sums")
    require(layout.radix <= layout.lane_bits - 3, "three limbs and a carry fit a signed lane")

    # A reduced sum allows its estimate an error of p/2.  That and its bound each lose under 3.
    require(
        12 <= layout.leading < 1 << (layout.lane_bits - 4),
        "the leading bits of a sum estimate its quotient by p",
    )
