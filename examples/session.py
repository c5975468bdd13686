"""A Sage session: an isogeny of degree 2^216 and a CSIDH-512 action, by Sage alone and by velu8.

Run it with `sage -python examples/session.py`, once docs/python.md's install is done."""

import importlib
import importlib.util
import random
import time
from collections.abc import Callable
from typing import Any

import velu8

# SageMath itself, or its passagemath wheels.
sage = importlib.import_module(
    "passagemath_schemes" if importlib.util.find_spec("passagemath_schemes") else "sage.all"
)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and its time in milliseconds."""
    start = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - start)


def warm_up(E: Any) -> None:  # noqa: ANN401
    """On a field's first use Sage loads modules and proves p prime, which is not to be timed."""
    E.isogeny(E(0, 0), algorithm="factored")(E.random_point())
    velu8.isogeny(E, E(0), 1, [E.random_point()])


def compare(title: str, alone: Callable[[], Any], ours: Callable[[], Any]) -> tuple[Any, Any]:
    (found, fast), (expected, slow) = timed(ours), timed(alone)
    print(f"{title:34}{slow:10.0f} ms{fast:10.1f} ms{slow / fast:8.0f}x")
    return expected, found


def isogeny() -> None:
    p = velu8.primes()["p434"]
    E = sage.EllipticCurve(sage.GF(p**2, "i", modulus=[1, 0, 1]), [0, 6, 0, 1, 0])
    K = 3**137 * E.random_point()
    while not 2**215 * K:
        K = 3**137 * E.random_point()
    K.set_order(2**216, check=False)
    P, Q = E.random_point(), E.random_point()
    warm_up(E)

    def alone() -> tuple[Any, list[Any]]:
        phi = E.isogeny(K, algorithm="factored")
        return phi.codomain(), [phi(P), phi(Q)]

    (E1, images1), (E2, images2) = compare(
        "2^216-isogeny, two points", alone, lambda: velu8.isogeny(E, K, 2**216, [P, Q])
    )
    if not any([iso(R) for R in images1] == images2 for iso in E1.isomorphisms(E2)):
        raise SystemExit("the isogenies differ")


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
    exponents = random.Random(1).choices(range(-5, 6), k=len(csidh.ells))
    warm_up(E)
    E1, E2 = compare(
        "CSIDH-512 action",
        lambda: sage_action(E, csidh.ells, exponents),
        lambda: csidh.action_vartime(E, exponents),
    )
    if not E1.is_isomorphic(E2):
        raise SystemExit("the actions differ")


if __name__ == "__main__":
    print(f"{'':34}{'Sage alone':>13}{f'velu8 ({velu8.backend()})':>13}")
    isogeny()
    action()
    print("The results agree.")
