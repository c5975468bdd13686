"""The `isogeny` and `factors` cases: velu8_plan_create_smooth, and the orders of torsion.h."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from formats.vector_file import INFINITY, Case, Factors, product
from oracle import reference, smooth
from oracle.kernel_cases import Recipe
from oracle.sagemath import ZZ, Hasse_bounds, Sage
from oracle.samples import Sampler
from oracle.smooth import factored, smooth_part

ELL_LIMIT = 2**24
# The primes of the longest degree are below these, by the field's degree.
LONGEST = {1: 600, 2: 50}
ATTEMPTS = 400

Draw = Callable[[], tuple[Sage, Sage]]


def isogeny_case(degree: Factors, a: Sage, kernel: Sage, xs: list[Sage]) -> Case:
    """A value out of range is given as the tuple of its coordinates."""
    status, codomain, images = reference.input_status([a], [kernel, *xs]), None, None
    try:
        if status == "ok":
            codomain, images = smooth.isogeny(a, kernel, degree, xs)
    except smooth.WrongOrder:
        status = "kernel_order"
    except reference.NoModel:
        status = "no_model"
    inputs = {"kind": "isogeny", "degree": degree, "curve": a, "kernel": kernel, "xs": xs}
    return inputs | {"status": status, "codomain": codomain, "images": images}


def factors_case(s: Sampler, factors: Factors) -> Case:
    ells, n = [ell for ell, _ in factors], product(factors)
    degree = "hasse" if n > Hasse_bounds(s.field.order())[1] else "ok"
    order = "torsion_order" if n < 3 or (s.p + 1) % n else "ok"
    if not all(ZZ(ell).is_prime() for ell in ells):
        degree = order = "ell_composite"
    elif len(set(ells)) < len(ells):
        degree = order = "ell_repeated"
    elif max(ells, default=0) >= ELL_LIMIT:
        degree = order = "ell_unsupported"
    order = order if s.degree == 2 else "needs_fp2"
    return {"kind": "factors", "factors": factors, "as_degree": degree, "as_order": order}


def _has_order(a: Sage, x: Sage, n: int) -> bool:
    point = reference.lift(a, x)[1]
    return bool((n * point).is_zero() and all(n // ell * point for ell, _ in factored(n)))


def _holds_origin(a: Sage, x: Sage, n: int) -> bool:
    return n % 2 == 0 and bool(reference.multiple(a, x, n // 2) == 0)


def supersingular(
    s: Sampler, n: int, twist: bool = False, origin: bool | None = None
) -> tuple[Sage, Sage]:
    """A curve and a point of order n.  `origin` says whether (0, 0) is among its multiples.

    Over Fp the sampler's curves are cyclic.  For p = 7 mod 8, A = 6 has all points of order 2."""
    a = s.field(6) if s.degree == 1 and origin is False else s.next_supersingular()
    cofactor = (s.p + 1) // n // (2 if s.degree == 1 and origin is False else 1)
    for _ in range(ATTEMPTS):
        x = reference.multiple(a, s.x_on(a, twist), cofactor)
        if origin in (None, _holds_origin(a, x, n)) and _has_order(a, x, n):
            return a, x
        if s.degree == 1 and origin is False:  # there the longest chains lie above one point only
            twist = not twist
    raise ArithmeticError(f"found no point of order {n}")


def ordinary(s: Sampler, e: int, twist: bool, origin: bool) -> tuple[Sage, Sage]:
    """The same for the order 3 * 2^e, on a random curve.  e is 1 or 2."""
    while True:
        a, even = (s.element(), s.field(e - 1)) if origin else s.ordinary(2, e, twist)
        roots = reference.lift(a, INFINITY)[0].curve.division_polynomial(3).roots()
        for x in sorted((root for root, _ in roots), key=reference.coordinates):
            model, three = reference.lift(a, x)
            if model.b.is_square() != twist and (two := model.point(even)):
                return a, model.x(two + three)


def _drawn(s: Sampler, n: int, draw: Draw, status: str = "ok", special: bool = False) -> Case:
    """The first with that status.  The factors descend, so that the library must sort them."""
    for _ in range(ATTEMPTS):
        a, kernel = draw()
        on_twist = kernel is not INFINITY and not reference.cubic(a, kernel).is_square()
        xs = [s.x_on(a, on_twist)]
        xs += [s.x_on(a, not on_twist), INFINITY, s.field(0), s.field(1), kernel] if special else []
        if (case := isogeny_case(factored(n)[::-1], a, kernel, xs))["status"] == status:
            return case
    raise ArithmeticError(f"found no isogeny of degree {n} with the status {status}")


def _mixed(s: Sampler) -> Iterator[Recipe]:
    for e, twist, origin in (
        (1, False, False),
        (1, True, True),
        (2, True, False),
        (2, False, True),
    ):
        note = "ordinary" + ", twist" * twist + ", above (0,0)" * origin
        draw = partial(ordinary, s, e, twist, origin)
        make = partial(_drawn, s, 3 << e, draw, special=twist)
        yield Recipe(note, make, core=e == 1 and not twist)
    if s.p % 4 != 3:
        return
    longest = smooth_part(s.p + 1, LONGEST[s.degree])
    short = math.gcd(s.p + 1, 2**5 * 3**3 * 5 * 7)
    for above in (True, False) if s.degree == 2 else (None,):
        draw = partial(supersingular, s, short, origin=above)
        note = "supersingular" + ", above (0,0)" * (above is not False)
        yield Recipe(note, partial(_drawn, s, short, draw, special=True), core=above is not False)
    if s.degree == 1:
        draw = partial(supersingular, s, short, True)
        yield Recipe("supersingular, twist, above (0,0)", partial(_drawn, s, short, draw))
    odd = longest // (longest & -longest)
    for note, n in (("every small prime of p + 1", longest), ("every small odd prime", odd)):
        if n != short and (n == longest or len(factored(n)) > 1):
            make = partial(_drawn, s, n, partial(supersingular, s, n))
            yield Recipe(note, make, core=n == odd and s.degree == 1)


def _even_over_fp(s: Sampler) -> Iterator[Recipe]:
    """Each kind twice, since the formulas give the twist about every other time."""

    def origin() -> tuple[Sage, Sage]:
        return s.element(), s.field(0)

    draws: list[tuple[str, int, Draw]] = [("kernel (0,0)", 1, origin)] * 2
    draws.append(("ordinary", 1, partial(s.ordinary, 2, 1)))
    for e in (2, 3):
        draws.append(("ordinary", e, partial(s.ordinary, 2, e)))
        draws.append(("ordinary, twist", e, partial(s.ordinary, 2, e, True)))
        draws += [(f"above (0,0), x = {x}", e, partial(s.above_origin, e, x)) for x in (1, -1)]
    for note, e, draw in draws:
        yield Recipe(note, partial(_drawn, s, 2**e, draw, special=True), core=e == 3)
        yield Recipe(note, partial(_drawn, s, 2**e, draw))
    yield Recipe("no model", partial(_drawn, s, 2, origin, "no_model"), core=True)
    yield Recipe("no model before the order", partial(_drawn, s, 6, origin, "no_model"))
    for e in (1, 2, 3) if s.p % 4 == 1 else ():
        draw = partial(s.ordinary, 2, e, True)
        yield Recipe("no model but the twist's", partial(_drawn, s, 2**e, draw, "no_model"))
    if (e := s.full(2)) > 3:
        for n in (2**e, 2 ** (e - 1)):
            draw = partial(supersingular, s, n, n < 2**e)
            yield Recipe("full length, above (0,0)", partial(_drawn, s, n, draw))
        draw = partial(supersingular, s, 2 ** (e - 1), origin=False)
        yield Recipe("full length, A = 6", partial(_drawn, s, 2 ** (e - 1), draw))


def _failures(s: Sampler) -> Iterator[Recipe]:
    """They have the degree 6 of valid cases, and so share their batches."""
    five, too_big = s.field(5), (*[0] * (s.degree - 1), s.p)
    wrong_orders: dict[str, Draw] = {
        "order 2": partial(s.ordinary, 2, 1),
        "order 3": partial(s.ordinary, 3, 1),
        "order 12": partial(ordinary, s, 2, False, False),
        "kernel at infinity": lambda: (five, INFINITY),
        "kernel of no small order": lambda: (s.element(), s.element()),
    }
    for note, draw in wrong_orders.items():
        yield Recipe(note, partial(_drawn, s, 6, draw, "kernel_order"), core=note == "order 3")
    for note, (a, kernel, x) in {
        "A = -2": (s.field(-2), five, five),
        "curve out of range": (too_big, five, five),
        "kernel out of range": (five, too_big, five),
        "range before singular": (s.field(2), five, too_big),
    }.items():
        yield Recipe(note, partial(isogeny_case, [[3, 1], [2, 1]], a, kernel, [x]))
    yield Recipe("no factors", partial(isogeny_case, [], five, INFINITY, [five]))
    yield Recipe("degree 1, and a kernel", partial(isogeny_case, [[5, 0]], five, five, [five]))


def _factors(s: Sampler) -> Iterator[Recipe]:
    within = int((Hasse_bounds(s.field.order())[1] // 3).exact_log(2))
    lists: dict[str, Factors] = {
        "no factors": [],
        "2": [[2, 1]],
        "4, with an exponent 0": [[5, 0], [2, 2]],
        "composite": [[2, 2], [9, 1]],
        "repeated": [[2, 1], [3, 1], [2, 1]],
        "one 2 more than p + 1 has": [[2, int(ZZ(s.p + 1).valuation(2)) + 1]],
        "past the Hasse bound": [[3, 1], [2, within + 1]],
    }
    if s.degree == 1:  # as an order it would break two rules, which the header does not rank
        lists["a prime past 2^24"] = [[int(ZZ(ELL_LIMIT).next_prime()), 1]]
    for note, factors in lists.items():
        yield Recipe(note, partial(factors_case, s, factors), core=note == "repeated")


def recipes(s: Sampler) -> Iterator[Recipe]:
    yield from _mixed(s)
    yield from _even_over_fp(s) if s.degree == 1 else ()
    yield from _failures(s)
    yield from _factors(s)
