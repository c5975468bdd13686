"""Cases for <velu8/isogeny.h>."""

from collections.abc import Callable, Iterator
from functools import partial

from formats.vector_file import INFINITY, Case
from oracle import reference
from oracle.kernel_cases import Recipe, special_xs
from oracle.sagemath import ZZ, Hasse_bounds, Sage
from oracle.samples import Sampler

# The longest chains for which solving for an ordinary curve is quick.
ORDINARY = {2: 3, 3: 2}


def chain_case(ell: int, e: int, a: Sage, kernel: Sage, xs: list[Sage]) -> Case:
    """A value out of range is given as the tuple of its coordinates."""
    status, codomain, images = reference.input_status([a], [kernel, *xs]), None, None
    if status == "ok" and not reference.has_order(a, kernel, ell, e):
        status = "kernel_order"
    if status == "ok":
        codomain, images = reference.isogeny(a, kernel, ell, e, xs)
    inputs = {"kind": "chain", "ell": ell, "e": e, "curve": a, "kernel": kernel, "xs": xs}
    return inputs | {"status": status, "codomain": codomain, "images": images}


def plan_case(s: Sampler, ell: int, e: int) -> Case:
    if not ZZ(ell).is_prime():
        status = "ell_composite"
    elif (ell, s.degree) == (2, 1):
        status = "two_over_fp"
    else:
        status = "hasse" if ell**e > Hasse_bounds(s.field.order())[1] else "ok"
    return {"kind": "plan", "ell": ell, "e": e, "status": status}


def _longest(s: Sampler, ell: int) -> int:
    return max(s.full(ell), ORDINARY[ell])


def _valid(
    s: Sampler, ell: int, e: int, draw: Callable[[], tuple[Sage, Sage]], special: bool = False
) -> Case:
    a, kernel = draw()
    xs = [s.element(), *(special_xs(s, a, kernel, ell, e) if special else [])]
    case = chain_case(ell, e, a, kernel, xs)
    if case["status"] != "ok":
        raise ArithmeticError(f"the kernel drawn for {ell}^{e} has another order")
    return case


def _lengths(s: Sampler, ell: int) -> Iterator[Recipe]:
    full = s.full(ell)
    medium = s.random.randrange(8, 40)
    for e in sorted({0, 1, 2, 3, 4, 5, medium, medium + 1, full}):
        if e <= _longest(s, ell):
            make = partial(_valid, s, ell, e, partial(s.torsion, ell, e))
            yield Recipe("full length" if e == full else "random", make, core=e in (1, 2, 3, full))
            if e <= 4:
                yield Recipe("special points", partial(make, special=True))
    for e in range(1, ORDINARY[ell] + 1):
        for twist in (False, True) if ell**e > 2 else (False,):
            make = partial(_valid, s, ell, e, partial(s.ordinary, ell, e, twist))
            yield Recipe("ordinary, twist" if twist else "ordinary", make)
    if s.degree == 1:
        for e in sorted({min(4, full), full}):
            make = partial(_valid, s, ell, e, partial(s.supersingular, ell, e, True))
            yield Recipe("supersingular, twist", make)


def _above_origin(s: Sampler) -> Iterator[Recipe]:
    def squares(wanted: tuple[bool, bool]) -> tuple[Sage, Sage]:
        while True:
            a = s.element()
            if ((2 + a).is_square(), (2 - a).is_square()) == wanted:
                return a, s.field(0)

    cases_of_b = {
        "b = -2 of three": (True, True),
        "b = -2": (True, False),
        "b = 2": (False, True),
        "b = A": (False, False),
    }
    for note, wanted in cases_of_b.items():
        make = partial(_valid, s, 2, 1, partial(squares, wanted), special=True)
        yield Recipe(f"above (0,0), {note}", make)
    lengths = [(e, sign) for e in (2, 3, 4, 5) for sign in (1, -1)]
    lengths += [(e, s.random.choice((1, -1))) for e in (18, 19, s.full(2)) if e > 5]
    for e, sign in lengths:
        if e <= _longest(s, 2):
            make = partial(_valid, s, 2, e, partial(s.above_origin, e, sign), special=e <= 3)
            yield Recipe(f"above (0,0), x = {sign}", make)


def _failures(s: Sampler, ell: int) -> Iterator[Recipe]:
    """Invalid items.  Most have the e of a core case, so they share batches with valid ones."""
    two, five, origin = s.field(2), s.field(5), s.field(0)
    too_big = (s.p,) if s.degree == 1 else (0, s.p)

    def claim(e: int, draw: Callable[..., tuple[Sage, Sage]], *arguments: int) -> Case:
        return chain_case(ell, e, *draw(*arguments), [five])

    def spoil(e: int, member: str) -> Case:
        a, kernel = s.torsion(ell, e)
        given = {"curve": a, "kernel": kernel, "point": five} | {member: too_big}
        return chain_case(ell, e, given["curve"], given["kernel"], [five, given["point"]])

    def fixed(e: int, a: Sage, kernel: Sage, x: Sage = five) -> Callable[[], Case]:
        return partial(chain_case, ell, e, a, kernel, [x])

    for e in sorted({0, 1, 2, 3, s.full(ell)}):
        if 1 < e <= _longest(s, ell) + 1:
            yield Recipe("order too small", partial(claim, e, s.torsion, ell, e - 1))
        if e < _longest(s, ell):
            yield Recipe("order too large", partial(claim, e, s.torsion, ell, e + 1))
        if e > 0:
            yield Recipe("kernel at infinity", fixed(e, five, INFINITY), core=e == 2)
        if (ell, e) != (2, 1):
            yield Recipe("kernel (0,0)", fixed(e, five, origin))
        if ell == 2 and e != 2:
            yield Recipe("kernel x = 1", fixed(e, five, s.field(1)))
        yield Recipe("kernel of no small order", fixed(e, five, s.field(7)), core=e == s.full(ell))
        yield Recipe("A = 2", fixed(e, two, five if e else INFINITY), core=e == 3)
    for e in (1, 2):
        yield Recipe("order of the other prime", partial(claim, e, s.ordinary, 5 - ell, 1))
        yield Recipe("A = -2", fixed(e, -two, origin if e == 1 else s.field(-1)))
    if ell == 2:
        for e, actual in ((2, 3), (4, 3), (3, 4)):
            if actual <= _longest(s, 2):
                yield Recipe(
                    "wrong order above (0,0)", partial(claim, e, s.above_origin, actual, 1)
                )
    for member in ("curve", "kernel", "point"):
        yield Recipe(f"{member} out of range", partial(spoil, 2, member))
    yield Recipe("range before singular", fixed(1, two, five, too_big), core=True)
    yield Recipe("range before order", fixed(0, five, five, too_big))


def _larger_degrees(s: Sampler) -> Iterator[Recipe]:
    def claim(ell: int, e: int, *actual: int) -> Case:
        return chain_case(ell, e, *s.divided(actual[0], actual[1]), [s.element()])

    for ell, e in [(5, 1), (5, 2), (5, 3), (7, 1), *([(5, 4), (7, 2)] if s.degree == 1 else [])]:
        make = partial(_valid, s, ell, e, partial(s.divided, ell, e))
        yield Recipe("ordinary", make, core=(ell, e) in ((5, 2), (7, 1)))
        if e < 3:
            draw = partial(s.divided, ell, e, True)
            yield Recipe("ordinary, twist", partial(_valid, s, ell, e, draw, special=True))
    for ell in (11, 251, 257, 587) if s.degree == 1 else (11, 29):
        if s.full(ell):
            draw = partial(s.supersingular, ell, 1, s.degree == 1 and ell % 4 == 1)
            yield Recipe("supersingular", partial(_valid, s, ell, 1, draw, special=True), core=True)
    yield Recipe("order too small", partial(claim, 5, 2, 5, 1), core=True)
    yield Recipe("order too large", partial(claim, 5, 1, 5, 2))
    yield Recipe("order of another prime", partial(claim, 7, 1, 5, 1))
    for note, kernel in (("kernel at infinity", INFINITY), ("kernel (0,0)", s.field(0))):
        yield Recipe(note, partial(chain_case, 5, 2, s.field(5), kernel, [s.field(5)]))


def recipes(s: Sampler) -> Iterator[Recipe]:
    for ell in (2, 3) if s.degree == 2 else (3,):
        yield from _lengths(s, ell)
        yield from _above_origin(s) if ell == 2 else ()
        yield from _failures(s, ell)
        last = int(Hasse_bounds(s.field.order())[1].exact_log(ell))
        yield Recipe("within the Hasse bound", partial(plan_case, s, ell, last))
        yield Recipe("past the Hasse bound", partial(plan_case, s, ell, last + 1), core=True)
    yield Recipe("composite", partial(plan_case, s, 4, 1))
    yield Recipe("ell = 2", partial(plan_case, s, 2, 1))
    yield from _larger_degrees(s)
