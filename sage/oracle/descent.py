"""All but the last steps of a long chain, by Vélu's formulas in PARI, which comes with Sage.

Sage's own isogeny class takes a hundred times as long for each step."""

from collections.abc import Callable

from formats.vector_file import INFINITY
from oracle.sagemath import EllipticCurve, Sage, pari

# The coordinates need a higher priority in PARI than y, the generator of a number field.
Y, X = pari('varhigher("Y")'), pari('varhigher("X")')


def descend(point: Sage, ell: int, e: int, steps: int) -> tuple[Sage, Callable[[Sage], Sage]]:
    """The first steps of the chain whose kernel is a point of order ell^e, for steps < e.

    Returns that point's image, on the new curve, and the map of X."""
    if steps <= 0:
        return point, lambda x: x
    field = point.curve().base_ring()
    curve = pari(point.curve())
    maps: list[tuple[Sage, Sage]] = []
    stack = [(pari(list(point.xy())), e)]  # points of the kernel, each of order ell^height
    while len(maps) < steps:
        top, height = stack[-1]
        if height > 1:
            stack.append((pari.ellmul(curve, top, ell ** (height // 2)), height - height // 2))
            continue
        invariants, rational_map = pari.ellisogeny(curve, stack.pop()[0], 0, X, Y)
        stack = [(pari.ellisogenyapply(rational_map, p), height - 1) for p, height in stack]
        curve = pari.ellinit(invariants)
        maps.append((rational_map[0], rational_map[2]))

    def push(x: Sage) -> Sage:
        if x is INFINITY:
            return INFINITY
        x = pari(field(x))
        for numerator, root in maps:
            if (value := root.subst(X, x)) == 0:
                return INFINITY
            x = numerator.subst(X, x) / value**2
        return field(x)

    codomain = EllipticCurve(field, [field(a) for a in invariants])
    return codomain([field(c) for c in stack[0][0]]), push
