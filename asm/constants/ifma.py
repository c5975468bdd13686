"""The layout of the ifma back end, and its bounds.

Where p + 1 has zero limbs the radix is 2^51, so that the sum of two limbs is still an operand and
products go by pairs.  Otherwise reduction dominates, and the radix is 2^52.
"""

from layout import Layout, require

MIN_PRODUCT = 36  # lets a formula multiply values of weight 3 over Fp2


def prove(layout: Layout) -> None:
    """Every limb that is stored has been carried, so it is below 2^radix whatever the weight."""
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

    require(layout.max_product >= MIN_PRODUCT, "there is room for lazy sums")


def choose(p: int) -> Layout:
    radix = 51 if (p + 1) % (1 << 52) == 0 else 52
    layout = Layout(p, radix, -(-p.bit_length() // radix))
    if layout.max_product < MIN_PRODUCT:
        layout.limbs += 1
    prove(layout)
    return layout
