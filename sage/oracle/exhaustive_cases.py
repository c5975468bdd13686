"""Fields, curves, isogenies and isomorphisms over a small prime, where no case is assumed generic.

Each family goes through all of its inputs, or through a sample if they are more than the limit."""

from collections.abc import Callable, Iterator

from formats.vector_file import INFINITY, Case
from oracle import chain_cases, kernel_cases, reference, small_cases, smooth_cases
from oracle.enumeration import ATTEMPTS, Enumerator, order_of
from oracle.isomorphism_cases import isomorphism_case
from oracle.sagemath import ZZ, Hasse_bounds, Sage
from oracle.smooth import factored, smooth_part

SCALAR_BITS = 10
# A kernel keeps the primes of its order that are below this.
MAX_ELL = 128
# The greatest order of the q of a `pair`, whose multiples are all checked.
MAX_ORDER = 128
# A field of at most so many elements has every x pushed, and every degree claimed for a kernel.
EVERY_X = 50
EVERY_DEGREE = 20
# The degrees of `large_degrees`, and the points of the kernel that it pushes.
GRID_ELLS = range(100, 1000)
SAMPLED_KERNEL = 3


def _pushed(s: Enumerator, *special: Sage) -> list[Sage]:
    if s.q <= EVERY_X:
        return [s.numbered(k) for k in range(s.q + 1)]
    return [s.element(), s.element(), INFINITY, *map(s.field, (0, 1, -1)), *special]


def fields(s: Enumerator) -> Iterator[Case]:
    """Every pair, or else every element beside a random one."""
    pairs = s.tuples(s.q, s.q)
    if s.q**2 > s.limit:
        pairs = ((k, s.random.randrange(s.q)) for (k,) in s.tuples(s.q))
    for j, k in pairs:
        yield kernel_cases.field_case(s.numbered(j), s.numbered(k))


def elements(s: Enumerator) -> Iterator[Case]:
    draw = s.random.randrange
    factors = [draw(-(2**31), 2**31), -s.p if s.p < 2**31 else 0]
    exponents = [draw(2**SCALAR_BITS), (s.q - 1) % 2**SCALAR_BITS]
    for k, which in s.tuples(s.q, 2):
        value = (draw(-(2**63), 2**63), k % 2**63 - s.p)[which]
        yield small_cases.element_case(
            s.numbered(k), value, factors[which], exponents[which], SCALAR_BITS
        )


def multiples(s: Enumerator) -> Iterator[Case]:
    for a, x in s.on_curves(1):
        yield kernel_cases.point_case(s, a, x, SCALAR_BITS)


def differences(s: Enumerator) -> Iterator[Case]:
    for a, p, q in s.on_curves(2):
        yield small_cases.two_points_case(a, p, q, s.random.randrange(4))


def pairs(s: Enumerator) -> Iterator[Case]:
    """Those that meet the conditions of velu8_ladder3 and velu8_curve_from_x."""
    for a, u, v in s.on_curves(2):
        twist, q = reference.lift(a, v)
        if (p := twist.point(u)) is None:
            continue
        order = order_of(q)
        kept = max(d for d in ZZ(order).divisors() if d <= MAX_ORDER)
        q *= order // kept
        if all(twist.x(r) not in (INFINITY, 0) for r in (q, *(p + j * q for j in range(kept)))):
            scalar = s.random.getrandbits(SCALAR_BITS)
            yield kernel_cases.combination_case(twist, p, q, SCALAR_BITS, scalar)


def _wrong_degrees(s: Enumerator, order: int) -> list[int]:
    most = int(Hasse_bounds(ZZ(s.q))[1])
    if s.q <= EVERY_DEGREE:
        return [n for n in range(1, most + 1) if n != order]
    near = [*(order * ell for ell in (2, 3, 5)), *(order // ell for ell, _ in factored(order))]
    return [n for n in [s.random.choice(near)] if n <= most]


def _from_kernels(s: Enumerator, kernels: Iterator[list[Sage]]) -> Iterator[Case]:
    """Sage finds one quotient for each subgroup, which is all that the header's model rests on."""
    known: dict[tuple[Sage, Sage], Case] = {}
    complete = s.q**2 <= s.limit
    for a, x in kernels:
        twist, point = reference.lift(a, x)
        order = smooth_part(whole := order_of(point), MAX_ELL)
        point *= whole // order
        kernel, degree = twist.x(point), factored(order)
        if (a, kernel) not in known:
            case = smooth_cases.isogeny_case(degree, a, kernel, _pushed(s, kernel))
            units = ZZ(order).coprime_integers(order // 2 + 1) if complete else []
            known |= {(a, twist.x(j * point)): case for j in (1, *units)}
        case = known[a, kernel] | {"kernel": kernel}
        yield case
        if len(degree) == 1 and (degree[0][0], s.degree) != (2, 1):
            chain = {"kind": "chain", "ell": degree[0][0], "e": degree[0][1]}
            yield {member: case[member] for member in case if member != "degree"} | chain
        if order in (2, 3, 4) and (order == 3 or twist.x(order // 2 * point) != 0):
            ell, e = degree[0]
            yield kernel_cases.step_results(ell, e, a, kernel, _pushed(s, kernel))
        for wrong in _wrong_degrees(s, order):
            yield smooth_cases.isogeny_case(factored(wrong), a, kernel, [])


def isogenies(s: Enumerator) -> Iterator[Case]:
    return _from_kernels(s, s.on_curves(1))


def supersingular_isogenies(s: Enumerator) -> Iterator[Case]:
    """Over Fp2, where few of all curves are supersingular.  Each gets its share of the limit."""
    curves = s.supersingular_curves if s.degree == 2 else []
    chosen = [curves[k] for (k,) in s.tuples(len(curves))]
    share = s.limit // max(len(chosen), 1)
    kernels = ([a, s.numbered(k)] for a in chosen for (k,) in s.tuples(s.q + 1, limit=share))
    return _from_kernels(s, kernels)


def large_degrees(s: Enumerator) -> Iterator[Case]:
    """Primes for which the library takes square-root Vélu.  Over Fp2 they may exceed p."""
    found = 0
    for _ in range(ATTEMPTS if s.limit and s.q > 2 * GRID_ELLS.start else 0):
        if (a := s.element()) ** 2 == 4:
            continue
        twist, point = reference.lift(a, s.element())
        order = order_of(point)
        for ell in (ell for ell, _ in factored(order) if ell in GRID_ELLS):
            point *= order // ell
            inside = [twist.x(s.random.randrange(1, ell) * point) for _ in range(SAMPLED_KERNEL)]
            yield chain_cases.chain_case(ell, 1, a, twist.x(point), _pushed(s, *inside))
            found += 1
            break
        if found >= s.limit:
            return


def plans(s: Enumerator) -> Iterator[Case]:
    """Degrees and orders up to twice the Hasse bound, and powers on both sides of it."""
    most = int(Hasse_bounds(ZZ(s.q))[1])
    for (n,) in s.tuples(min(2 * most, smooth_cases.ELL_LIMIT) - 1):
        if n + 1 == smooth_part(n + 1, 4 * MAX_ELL):
            yield smooth_cases.factors_case(s, factored(n + 1))
    for ell in (2, 3, 4, 5):
        last = int(ZZ(most).exact_log(ell))
        yield from (chain_cases.plan_case(s, ell, e) for e in (last, last + 1))


def isomorphisms(s: Enumerator) -> Iterator[Case]:
    """Every pair of coefficients, or else each curve with the others of its j."""
    if s.q**2 <= s.limit:
        for j, k in s.tuples(s.q, s.q):
            yield isomorphism_case(s.numbered(j), s.numbered(k), _pushed(s))
        return
    drawn = (s.numbered(k) for (k,) in s.tuples(s.q, limit=s.limit // 4))
    for a in (*s.models(0), *s.models(1728), *(a for a in drawn if a**2 != 4)):
        j = reference.Twist(a, s.field.one()).curve.j_invariant()
        yield from (isomorphism_case(a, b, _pushed(s)) for b in (*s.models(j), s.element()))


FAMILIES: dict[str, Callable[[Enumerator], Iterator[Case]]] = {
    "fields": fields,
    "elements": elements,
    "multiples": multiples,
    "differences": differences,
    "pairs": pairs,
    "isogenies": isogenies,
    "supersingular isogenies": supersingular_isogenies,
    "large degrees": large_degrees,
    "plans": plans,
    "isomorphisms": isomorphisms,
}
