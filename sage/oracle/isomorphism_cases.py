"""The `isomorphism` cases.  Sage lists the isomorphisms, and the header's rule picks among them."""

import itertools
from collections.abc import Iterator
from functools import partial

from formats.vector_file import INFINITY, Case
from oracle import reference
from oracle.kernel_cases import Recipe
from oracle.reference import Model, Twist, even_root
from oracle.sagemath import Sage
from oracle.samples import Sampler


def _chosen_slope(a: Sage, b: Sage, j: Sage) -> Sage:
    """The u of <velu8/isogeny.h>, for j = 0 or 1728."""
    if j == 0:
        return b / a
    if b in (a, -a):
        return 1
    root = even_root((3 - b**2) / (3 - a**2))
    return root if root.is_square() else -root


def _x_map(a: Sage, b: Sage) -> Sage:
    """None if the curves are not isomorphic."""
    first, second = (Twist(c, a.parent().one()).curve for c in (a, b))
    if not first.is_isomorphic(second):
        return None
    maps = {phi.x_rational_map() for phi in first.isomorphisms(second)}
    if (j := first.j_invariant()) in (0, 1728):
        maps = {x_map for x_map in maps if x_map(1) - x_map(0) == _chosen_slope(a, b, j)}
    (x_map,) = maps
    return x_map


def isomorphism_case(a: Sage, b: Sage, xs: list[Sage]) -> Case:
    status, images = reference.input_status([a, b], xs), None
    if status == "ok":
        if (x_map := _x_map(a, b)) is None:
            status = "not_isomorphic"
        else:
            images = [reference.evaluate(x_map, x) for x in xs]
    return {"kind": "isomorphism", "from": a, "to": b, "xs": xs, "status": status, "images": images}


def recipes(s: Sampler) -> Iterator[Recipe]:
    def between(a: Sage, b: Sage) -> Case:
        return isomorphism_case(a, b, [s.element()])

    def moved(twist: bool) -> Case:
        """To a model in which another point of order 2 has x = 0."""
        while True:
            t = s.element()
            scale = even_root(t**2 - 1)
            if scale is not None and scale.is_square() != twist:
                a = -t - 1 / t
                b = Model(Twist(a, s.field(1)).curve, t, t + scale).a
                return isomorphism_case(a, b, [s.element(), INFINITY, s.field(0), t])

    yield Recipe("another point at x = 0", partial(moved, False), core=True)
    yield Recipe("the twist", partial(moved, True), core=True)
    a = s.element()
    for note, b in (("the same curve", a), ("A and -A", -a), ("another j", a + 1)):
        yield Recipe(note, partial(between, a, b))
    for j, square, others in ((0, s.field(3), []), (1728, s.field(9) / 2, [s.field(0)])):
        root = even_root(square)
        models = others if root is None else [*others, root, -root]
        for first, second in itertools.product(models, repeat=2):
            yield Recipe(f"j = {j}", partial(between, first, second))
        if models:
            yield Recipe(f"j = {j} and another", partial(between, models[0], s.field(5)))
    five, too_big = s.field(5), (*[0] * (s.degree - 1), s.p)
    for note, (first, second, x) in {
        "from A = 2": (s.field(2), five, five),
        "to A = -2": (five, s.field(-2), five),
        "both singular": (s.field(2), s.field(2), five),
        "from out of range": (too_big, five, five),
        "range before singular": (s.field(2), too_big, five),
        "point out of range": (five, five, too_big),
    }.items():
        yield Recipe(note, partial(isomorphism_case, first, second, [x]))
