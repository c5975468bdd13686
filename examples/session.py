"""A Sage session: everyday work over p434 and a CSIDH-512 action, by Sage alone and by velu8.

Run it with `sage -python examples/session.py [ROUNDS]`, once docs/python.md's install is done."""

import importlib
import importlib.util
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import velu8

# SageMath itself, or its passagemath wheels.
sage = importlib.import_module(
    "passagemath_schemes" if importlib.util.find_spec("passagemath_schemes") else "sage.all"
)
N = sage.ZZ(2**216)
ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 1


def timed(work: Callable[..., Any], given: Any) -> tuple[Any, float]:  # noqa: ANN401
    """The result, and its time in milliseconds."""
    start = time.perf_counter()
    return work(*given), 1000 * (time.perf_counter() - start)


def compare(
    title: str, alone: Callable[..., Any], ours: Callable[..., Any], inputs: Callable[[], Any]
) -> tuple[Any, Any, Any]:
    """Prints median times, each on new inputs, so that no curve's cache helps.  A first round is
    not timed: in it Sage loads modules and proves p prime, and velu8 makes its plans."""
    times = []
    for _ in range(1 + ROUNDS):
        given = inputs()
        (found, fast), (expected, slow) = timed(ours, given), timed(alone, given)
        times.append((slow, fast))
    slow, fast = map(statistics.median, zip(*times[1:], strict=True))
    print(f"{title:34}{slow:10.1f} ms{fast:10.2f} ms{slow / fast:8.0f}x")
    return given, expected, found


def require(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"{what} differ")


def new_curve() -> Any:  # noqa: ANN401
    """Supersingular over p434, and told its order, so that Sage counts no points."""
    p = velu8.primes()["p434"]
    E = sage.EllipticCurve(sage.GF(p**2, "i", modulus=[1, 0, 1]), [0, 6, 0, 1, 0])
    P, Q = velu8.torsion_basis(E, 3**137)
    E = velu8.isogeny(E, P + random.randrange(3**137) * Q, 3**137)[0]
    E = sage.EllipticCurve(E.base_field(), [0, -E.a2(), 0, 1, 0])  # which velu8 has not seen
    E.set_order((p + 1) ** 2, check=False)
    return E


def new_points() -> tuple[Any, Any, Any]:
    """A basis of E[N], and a point of order N."""
    P, Q = velu8.torsion_basis(new_curve(), N)
    points = P, Q, (2 * random.randrange(N) + 1) * P + random.randrange(N) * Q
    for point in points:
        point.set_order(N, check=False)
    return points


def torsion() -> None:
    _, *bases = compare(
        "A basis of E[2^216]",
        lambda E: E.torsion_basis(N),
        lambda E: velu8.torsion_basis(E, N),
        lambda: [new_curve()],
    )
    require(all(P.weil_pairing(Q, N) ** (N // 2) == -1 for P, Q in bases), "the groups")
    for title, alone, ours in (
        (
            "A Weil pairing",
            lambda P, _, R: P.weil_pairing(R, N),
            lambda P, _, R: velu8.weil_pairing(P, R, N),
        ),
        (
            "A Tate pairing",
            lambda P, _, R: P.tate_pairing(R, N, 1, q=P.base_ring().order()),
            lambda P, _, R: velu8.tate_pairing(P, R, N),
        ),
        (
            "A logarithm",
            lambda P, Q, R: tuple(R.log([P, Q])),
            lambda P, Q, R: velu8.discrete_log(R, (P, Q), N),
        ),
    ):
        _, expected, found = compare(title, alone, ours, new_points)
        require(expected == found, f"the results of: {title}")


def isogeny() -> None:
    def evaluated(phi: Any, *points: Any) -> list[Any]:  # noqa: ANN401
        return [phi(point) for point in points]

    def inputs() -> tuple[Any, ...]:
        E = (K := new_points()[2]).curve()
        return E, K, E.random_point(), E.random_point()

    _, expected, found = compare(
        "A 2^216-isogeny, two evaluations",
        lambda E, K, P, Q: evaluated(E.isogeny(K, algorithm="factored"), P, Q),
        lambda E, K, P, Q: evaluated(velu8.hom(E, K), P, Q),
        inputs,
    )
    changes = expected[0].curve().isomorphisms(found[0].curve())
    require(any(evaluated(change, *expected) == found for change in changes), "the isogenies")


def sage_action(E: Any, ells: tuple[int, ...], exponents: list[int]) -> Any:  # noqa: ANN401
    """CSIDH's usual loop: one random point serves every degree that is left."""
    for sign in (1, -1):
        left = {ell: sign * e for ell, e in zip(ells, exponents, strict=True) if sign * e > 0}
        while left:
            order = sage.prod(left)
            P = (E.base_field().order() + 1) // order * E.random_point()
            for ell in sorted(left, reverse=True):
                order //= ell
                if K := order * P:
                    K.set_order(ell, check=False)
                    phi = E.isogeny(K)
                    E, P = phi.codomain(), phi(P)
                    left[ell] -= 1
            left = {ell: e for ell, e in left.items() if e}
        E = E.quadratic_twist(-1)
    return E


def action() -> None:
    csidh = velu8.CSIDH("csidh512")
    E = sage.EllipticCurve(sage.GF(csidh.p), [1, 0])
    _, expected, found = compare(
        "A CSIDH-512 action",
        lambda exponents: sage_action(E, csidh.ells, exponents),
        lambda exponents: csidh.action_vartime(E, exponents),
        lambda: [random.choices(range(-5, 6), k=len(csidh.ells))],
    )
    require(expected.is_isomorphic(found), "the actions")


if __name__ == "__main__":
    print(f"{'':34}{'Sage alone':>13}{f'velu8 ({velu8.backend()})':>13}")
    torsion()
    isogeny()
    action()
    print("The results agree.")
