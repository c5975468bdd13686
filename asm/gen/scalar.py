"""The layout of the adx and base back ends, and its bounds.

Limbs are whole words and every carry is propagated, so only values can overflow.  A row adds a word
times m words, and one more word, to m words: (B - 1)(B^m - 1) + (B - 1) + (B^m - 1) < B^(m+1).
Reduction holds T + qp < 2pR, which fits 2n words since 2p < R.
"""

import math

import looped
from layout import Layout, require

MAX_UNROLLED = 12  # the squaring's window, with its top word, fills the registers
MAX_REDUCTION_WINDOW = 9
BLOCKS = range(4, 9)
RATES = looped.Rates(term=1.45, row=1, latency=8, strip=1.5, karatsuba=14)


def choose(p: int, generic: bool) -> Layout:
    layout = Layout(p, 64, p.bit_length() // 64 + 1, generic=generic)
    if layout.limbs > MAX_UNROLLED or layout.limbs - layout.zero_limbs > MAX_REDUCTION_WINDOW:
        layout = min(looped.candidates(layout, BLOCKS), key=lambda x: looped.cost(x, RATES))
    if layout.max_product < 4:
        layout.unit = 1  # too few spare bits for [0, 2p): reduction ends by subtracting p
    require(layout.max_magnitude >= 2, "a sum of two values fits the limbs")
    require(layout.max_product >= 2, "a sum of two products reduces")
    smaller = min(layout.max_magnitude, math.isqrt(layout.max_product)) * layout.unit * p
    require(smaller + p < layout.montgomery, "an interleaved product's running value fits")
    return layout
