"""The `element` and `two_points` cases: the small operations of <velu8/field.h> and curve.h."""

from collections.abc import Iterator
from functools import partial

from formats.vector_file import INFINITY, Case
from oracle import reference
from oracle.kernel_cases import Recipe
from oracle.sagemath import Sage
from oracle.samples import Sampler


def element_case(a: Sage, value: int, factor: int, scalar: int, bits: int) -> Case:
    field = a.parent()
    conjugate = a ** field.characteristic()
    inputs = {"a": a, "value": value, "factor": factor, "scalar": scalar, "bits": bits}
    return inputs | {
        "kind": "element",
        "constant": field(value),
        "multiple": factor * a,
        "power": a ** (scalar % 2**bits),
        "half": a / 2,
        "conjugate": conjugate,
        "re": (a + conjugate) / 2,
        "im": (a - conjugate) / (2 * field.gen()),
    }


def difference(a: Sage, u: Sage, v: Sage) -> Sage:
    """What velu8_xdifference picks of x(P + Q) and x(P - Q), or None if no twist has both points.

    The header's two roots differ by s/(u - v)^2, so its rule is one on that difference."""
    if u is INFINITY or v is INFINITY:
        return v if u is INFINITY else u
    if u == v:
        return INFINITY
    twist = reference.lift(a, u if reference.cubic(a, u) else v)[0]
    p, q = twist.point(u), twist.point(v)
    if p is None or q is None:
        return None
    plus, minus = twist.x(p + q), twist.x(p - q)
    s = (plus - minus) * (u - v) ** 2
    return plus if s == reference.even_root(s**2) else minus


def two_points_case(a: Sage, p: Sage, q: Sage, n: int) -> Case:
    curve = reference.Twist(a, a.parent().one()).curve
    return {"kind": "two_points", "curve": a, "p": p, "q": q, "n": n} | {
        "doubled": reference.multiple(a, p, 2**n),
        "equal": p is q if p is INFINITY or q is INFINITY else bool(p == q),
        "on_curve": p is INFINITY or bool(curve.is_x_coord(p)),
        "difference": difference(a, p, q),
    }


def _elements(s: Sampler) -> Iterator[Recipe]:
    def recipe(note: str, a: Sage, *integers: int, core: bool = False) -> Recipe:
        return Recipe(note, partial(element_case, a, *integers), core)

    # These share a factor and an exponent, so that one call has them in different lanes.
    draw, bits = s.random.randrange, s.p.bit_length()
    shared = (draw(-(2**31), 2**31), draw(2**16), 13)
    for k in range(2):
        yield recipe("random", s.element(), draw(-(2**63), 2**63), *shared, core=k == 0)
    for n in (0, 1, -1):
        yield recipe(f"a = {n}", s.field(n), n, *shared)
    yield recipe("the least integers", s.element(), -(2**63), -(2**31), 0xE000, 13)
    yield recipe("the greatest integers", s.element(), 2**63 - 1, 2**31 - 1, 2**65 - 1, 65)
    yield recipe("a long exponent", s.element(), 2**52, -1, draw(2**bits), bits, core=True)
    yield recipe("0^0", s.field(0), -2, 1, 0, 0)
    yield recipe("factor 0", s.element(), 2**32, 0, 0xFF, 1)


def _two_points(s: Sampler) -> Iterator[Recipe]:
    def drawn(first: str, second: str, n: int) -> Case:
        root = s.element()
        a = -root - 1 / root
        xs = {"infinity": INFINITY, "(0,0)": s.field(0), "order 2": root, "x = 1": s.field(1)}

        def draw(where: str) -> Sage:
            return xs[where] if where in xs else s.x_on(a, where == "twist")

        p = draw(first)
        if second in ("the same", "1/x"):
            return two_points_case(a, p, p if second == "the same" else 1 / p, n)
        return two_points_case(a, p, draw(second), n)

    for k, (first, second, n) in enumerate(
        [
            ("curve", "curve", 5),
            ("twist", "twist", 5),
            ("curve", "twist", 70),
            ("twist", "the same", 0),
            ("infinity", "twist", 5),
            ("order 2", "twist", 5),
            ("curve", "curve", 1),
            ("twist", "curve", 2),
            ("curve", "infinity", 5),
            ("infinity", "infinity", 0),
            ("(0,0)", "curve", 0),
            ("(0,0)", "infinity", 1),
            ("order 2", "(0,0)", 1),
            ("order 2", "the same", 0),
            ("x = 1", "(0,0)", 1),
            ("curve", "1/x", 5),
        ]
    ):
        yield Recipe(f"{first} and {second}", partial(drawn, first, second, n), core=k < 3)


def recipes(s: Sampler) -> Iterator[Recipe]:
    yield from _elements(s)
    yield from _two_points(s)
