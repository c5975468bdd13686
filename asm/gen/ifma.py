"""The layout of the ifma back end, and its bounds.

Where p + 1 has two zero limbs or more the radix is 2^51, so that the sum of two limbs is still an
operand and products go by pairs.  Otherwise reduction dominates, and the radix is 2^52, as it is
where such a reduction would not fit the registers, and in a looped core.
"""

import looped
from layout import Layout, prove_unsigned_sums, require

MAX_UNROLLED = 16
ACCUMULATORS = 25  # registers
BLOCKS = range(5, 13)
RATES = looped.Rates(term=2, row=0.5, latency=12, strip=2, karatsuba=12)  # 18 on Zen 4, 7 modelled


def prove(layout: Layout) -> None:
    """Every limb that is stored has been carried, so it is below 2^radix whatever the magnitude."""
    half = 1 << 52  # above either half of a limb product
    limb = (1 << layout.radix) - 1
    high_scale = 1 << (52 - layout.radix)
    operand = 2 * limb if layout.radix < 52 else limb
    require(operand < half, "operands of vpmadd52 have 52 bits")

    # Columns are signed 64-bit integers.  Going by pairs, one holds at most n/2 pairs, n diagonal
    # terms with a minus sign and one with a factor 2; a plain product or square holds n terms.
    term = half * (1 + high_scale)
    product = (layout.limbs // 2 + layout.limbs + 2) * term
    column = 2 * product + len(layout.modulus) * term + (1 << (63 - layout.radix)) + half
    require(column < 1 << 63, "a column of two products and a reduction fits 63 bits")
    prove_unsigned_sums(layout)


def prove_looped(layout: Layout) -> None:
    """A strip carries its columns.  A square doubles them and adds the diagonal, and each level of
    Karatsuba's method sums four columns and two limbs.  Then wide values are carried again."""
    limb = 1 << layout.radix
    column = 3 * limb
    for _ in range(layout.levels):
        column = 4 * column + 2 * limb + 1
    row = 2 * layout.block * limb + (1 << (63 - layout.radix))
    require(2 * column + row < 1 << 63, "a column of two products and a reduction fits 63 bits")
    prove_unsigned_sums(layout)


def pairs_fit(layout: Layout) -> bool:
    """In radix 2^51 a reduction has two rings of registers, as in asm/fp/ifma/reduce.inc."""
    window = len(layout.modulus) - layout.zero_limbs
    spans = {parts: (window - 1) // parts * parts for parts in (1, 2, 4)}
    rings = (layout.zero_limbs + 2 * span + max(parts, 2) + 1 for parts, span in spans.items())
    return max(rings) <= ACCUMULATORS


def fewest_limbs(p: int, radix: int, generic: bool) -> Layout:
    layout = Layout(p, radix, -(-p.bit_length() // radix), generic=generic)
    if not layout.has_room():
        layout.limbs += 1
    return layout


def choose(p: int, generic: bool) -> Layout:
    layout = fewest_limbs(p, 51, generic)
    if layout.zero_limbs < 2 or layout.limbs > MAX_UNROLLED or not pairs_fit(layout):
        layout = fewest_limbs(p, 52, generic)
    if layout.limbs <= MAX_UNROLLED:
        prove(layout)
        return layout
    candidates = looped.candidates(fewest_limbs(p, 52, generic), BLOCKS)
    layout = min(candidates, key=lambda x: looped.cost(x, RATES))
    prove_looped(layout)
    return layout
