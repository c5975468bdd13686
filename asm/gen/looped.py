"""The shape of a looped core: the limbs in a strip, and the levels of Karatsuba's method."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from layout import Layout

MAX_LEVELS = 4
AnyLayout = TypeVar("AnyLayout", bound=Layout)


@dataclass(frozen=True)
class Rates:
    """Cycles, roughly.  They only choose among layouts that are all proved."""

    term: float  # one limb product
    row: float  # what a row takes besides
    latency: float  # the least that a row takes
    strip: float  # for each limb of a strip, to open and flush it
    karatsuba: float  # for each limb of a half


def candidates(least: AnyLayout, blocks: range) -> Iterator[AnyLayout]:
    """Every way to pad a layout to whole blocks."""
    for levels in range(MAX_LEVELS + 1):
        for block in blocks:
            step = block << levels
            yield replace(least, limbs=-(-least.limbs // step) * step, block=block, levels=levels)


def cost(layout: Layout, rates: Rates) -> float:
    """Of a product and a reduction."""

    def strips(limbs: int, rows: int) -> float:
        row = max(layout.block * rates.term + rates.row, rates.latency)
        return limbs // layout.block * (rows * row + layout.block * rates.strip + rates.latency)

    size = layout.limbs >> layout.levels
    product = strips(size, size)
    while size < layout.limbs:
        product = 3 * product + (size + 4) * rates.karatsuba
        size *= 2
    return product + strips(layout.limbs, layout.limbs - layout.zero_limbs)
