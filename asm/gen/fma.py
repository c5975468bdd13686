"""The layout of the fma back end, and its bounds.

Limbs are integers held in doubles.  A column has a high accumulator, which must stay in the binade
of C = 1.5 * 2^(52 + radix), where doubles are 2^radix apart, and a low one, which must stay an
exact integer.  The proof follows the kernels' worst case, column by column.
"""

from dataclasses import dataclass, replace

import looped
from layout import Layout, UnprovedError, require

SLACK = 64  # VELU8_LIMB_SLACK in c/field/table.h
MIN_PRODUCT = 16  # lets a formula multiply sums over Fp2
MAX_WINDOW = 11  # columns of a reduction, at two registers each
MAX_UNROLLED = 16
BLOCKS = range(5, 12)
RATES = looped.Rates(term=2, row=3, latency=20, strip=4, karatsuba=16)
EXACT = 1 << 53


@dataclass
class FmaLayout(Layout):
    """With split_columns, a reduction drops a column's excess before it multiplies by -1/p.  That
    is slower, but it lets a size class, whose -1/p may be any limb, have a larger radix."""

    split_columns: bool = False

    def own_numbers(self) -> dict[str, int]:
        return {"SPLIT_COLUMNS": int(self.split_columns)}


class Column:
    """Bounds on the two accumulators of a column."""

    def __init__(self, radix: int, products: list[int]) -> None:
        self.radix = radix
        self.low = sum(min(xy, 1 << (radix - 1)) for xy in products)
        self.high = sum(products) + self.low  # each step rounds by what goes to the low one
        require(self.high < 1 << (51 + radix), "a high accumulator stays in its binade")

    def carry(self) -> int:
        return (self.high >> self.radix) + 1


def limb_bounds(layout: Layout) -> list[int]:
    below_top = (1 << (layout.radix - 1)) + SLACK
    top = (layout.max_magnitude * layout.p >> (layout.radix * (layout.limbs - 1))) + 2
    return [below_top] * (layout.limbs - 1) + [top]


def product_terms(layout: Layout, k: int) -> list[int]:
    """A square has the same sum of |xy| in each column, in fewer terms: these bound it too."""
    limb = limb_bounds(layout)
    return [limb[i] * limb[j] for i, j in layout.column(k)]


def reduction_terms(layout: Layout, k: int) -> list[int]:
    terms = list(enumerate(layout.modulus))[max(layout.zero_limbs, 1) :]
    digit = (1 << (layout.radix - 1)) + SLACK * (layout.zero_limbs > 0)
    return [abs(limb) * digit for j, limb in terms if 0 <= k - j < layout.limbs]


def product_bounds(layout: Layout) -> list[int]:
    wide = []
    carry = 0
    for k in range(2 * layout.limbs):
        column = Column(layout.radix, product_terms(layout, k))
        wide.append(column.low + carry)
        carry = column.carry()
    return wide


def reduction_bounds(layout: Layout, wide: list[int]) -> list[int]:
    """The greatest value that each low accumulator reaches."""
    digit = 1 << (layout.radix - 1)
    lows = []
    carry = 0
    for k, start in enumerate(wide):
        column = Column(layout.radix, reduction_terms(layout, k))
        lows.append(start + column.low + carry)
        carry = column.carry()
        if k < layout.limbs:
            lowest = 0 if layout.zero_limbs else digit * abs(layout.modulus[0])
            carry += ((lows[k] + lowest) >> layout.radix) + 1
    return lows


def prove_linear(layout: Layout) -> None:
    require(layout.has_room(MIN_PRODUCT), "there is room for lazy sums")

    # A weak reduction subtracts kp, where two limbs give k to within 2^-20.  So does a reduced
    # sum, with k <= 2, which is four limbs' worth.
    leading = layout.p >> (layout.radix * (layout.top_limb - 1))
    require(leading >= 1 << 30, "the top two limbs of p estimate a quotient")
    difference = max(layout.max_magnitude + 1, 4) * max(limb_bounds(layout))
    require(difference <= min(EXACT, (SLACK - 1) << layout.radix), "x - kp carries in one pass")


def prove_looped(layout: Layout) -> None:
    """Every wide value in memory is carried, but for the last column of a strip: that has the high
    half of one product on top.  Karatsuba's method carries it too, so then a product is a sum."""
    prove_linear(layout)
    limb = max(limb_bounds(layout))
    column = Column(layout.radix, [limb * limb] * layout.block)
    low = 2 * limb + column.low + column.carry() + SLACK
    require(low <= EXACT, "the low accumulators are exact")
    require(column.high + low < 1 << (51 + layout.radix), "a column's excess fits its high half")
    if not layout.zero_limbs:
        Column(layout.radix, [low * abs(layout.inverse)])  # its low half is the quotient digit
    require(6 * limb + 1 <= EXACT, "a column of Karatsuba's method is exact")


def prove(layout: FmaLayout) -> None:
    prove_linear(layout)
    window = len(layout.modulus) - layout.zero_limbs
    require(window <= MAX_WINDOW, "the reduction's columns fit the registers")
    require(max(product_bounds(layout)) <= (SLACK - 1) << layout.radix, "a sum carries in one pass")

    # Two products go into one reduction.  The bounds only grow on the way, so the last suffice.
    lows = reduction_bounds(layout, [2 * column for column in product_bounds(layout)])
    lower, upper = max(lows[: layout.limbs]), max(lows[layout.limbs :])
    require(max(lower, upper) <= EXACT, "the low accumulators are exact")
    require(upper <= (SLACK - 1) << layout.radix, "the result carries in one pass")
    if layout.zero_limbs:
        require(lower <= (SLACK - 1) << layout.radix, "the digits carry in one pass")
    else:
        factor = 1 << (layout.radix - 1) if layout.split_columns else lower
        Column(layout.radix, [factor * abs(layout.inverse)])  # its low half is the quotient digit
        for k in range(2 * layout.limbs):  # interleaved, both share a high accumulator
            Column(layout.radix, product_terms(layout, k) + reduction_terms(layout, k))
        require(len(layout.modulus) == layout.limbs, "a product's row fits the reduction's window")


def cost(layout: Layout) -> int:
    """Limb products of a multiplication over Fp2."""
    window = len(layout.modulus) - layout.zero_limbs
    return 3 * layout.limbs**2 + 2 * layout.limbs * window


def is_proved(layout: FmaLayout) -> bool:
    try:
        (prove_looped if layout.block else prove)(layout)
    except UnprovedError:
        return False
    return True


def choose(p: int, generic: bool) -> Layout:
    plain = [
        FmaLayout(p, radix, -(-p.bit_length() // radix) + spare, 1, signed=True, generic=generic)
        for radix in range(50, 43, -1)
        for spare in (0, 1)
    ]
    split = [replace(layout, split_columns=True) for layout in plain if generic]
    for layouts in plain, split:
        if unrolled := [x for x in layouts if x.limbs <= MAX_UNROLLED and is_proved(x)]:
            return min(unrolled, key=lambda layout: (cost(layout), -layout.max_product))
    padded = [layout for least in plain for layout in looped.candidates(least, BLOCKS)]
    for layout in sorted(padded, key=lambda x: looped.cost(x, RATES)):
        if is_proved(layout):
            return layout
    raise UnprovedError("any layout keeps its bounds")
