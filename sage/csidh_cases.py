"""Cases for <velu8/csidh.h>, from Sage's generic isogenies of Weierstrass curves."""

import random
from collections.abc import Iterator

import oracle
from csidh_file import ELLS, KEY_SPACES, SHORT, Action, P, Vectors
from sagemath import GF, ZZ, EllipticCurve, Sage
from samples import Sampler

FIELD = GF(P)


def curve_of(a: int) -> Sage:
    return EllipticCurve(FIELD, [0, a, 0, 1, 0])


def coefficient_of(curve: Sage) -> int:
    """The one A whose curve is isomorphic to this one over Fp."""
    curve = curve.short_weierstrass_model()
    cubic = curve.two_division_polynomial().monic()
    (zero,) = cubic.roots(multiplicities=False)
    (scale,) = (s for s in cubic.derivative()(zero).sqrt(all=True) if s.is_square())
    return int(oracle.Model(curve, zero, zero + scale).a)


def _walk(curve: Sage, steps: list[int]) -> Sage:
    """That many isogenies of each degree, with rational kernels."""
    for ell, count in zip(ELLS, steps, strict=True):
        while count > 0:
            if kernel := ZZ((P + 1) // ell) * curve.random_point():
                kernel.set_order(ell, check=False)
                curve = curve.isogeny_codomain(kernel)
                count -= 1
    return curve


def act(note: str, a: int, exponents: list[int]) -> Action:
    twist = _walk(curve_of(a), exponents).quadratic_twist(-1)
    curve = _walk(twist, [-e for e in exponents]).quadratic_twist(-1)
    return Action(note, a, exponents, coefficient_of(curve))


def _sparse(exponents: dict[int, int]) -> list[int]:
    return [exponents.get(ell, 0) for ell in ELLS]


def _actions(source: random.Random, corners: bool) -> Iterator[Action]:
    """Alice's key lies in every key space, and so ties all sets together."""
    parities = [bound % 2 for bound in KEY_SPACES["csidh512-dummyfree"].bounds]
    alice = act("Alice", 0, [parity * source.choice((1, -1)) for parity in parities])
    bob = act("Bob", 0, KEY_SPACES["ctidh511"].draw(source))
    shared = act("Alice on Bob's curve", bob.result, alice.exponents)
    yield from (alice, bob, shared)
    yield Action("Bob on Alice's curve", alice.result, bob.exponents, shared.result)
    yield act("no isogeny", shared.result, _sparse({}))
    yield act(
        "beyond a byte", bob.result, _sparse({3: source.randrange(128, 300), 5: -129, 587: 2})
    )
    for _ in range(8):
        yield act(SHORT, 0, _sparse({ell: source.randint(-1, 1) for ell in (3, 5, 7, 13, 37)}))
    for name, space in KEY_SPACES.items():
        yield act(f"{name}, random", shared.result, space.draw(source))
        if corners:
            yield act(f"{name}, all positive", 0, space.corner(1, 0))
            yield act(f"{name}, all negative", alice.result, space.corner(-1, -1))


def _ordinary(seed: str) -> dict[str, int]:
    """Some have points whose order divides p + 1, as those of a valid curve do."""
    s = Sampler(P, 1, seed)
    curves = {"A = 1": 1, "A = -3": P - 3, "random": int(s.element())}
    for ell, e in ((2, 3), (3, 2), (5, 1), (7, 1)):
        curves[f"with a point of order {ell**e}"] = int(s.ordinary(ell, e)[0])
    for a in curves.values():
        if not ZZ(P + 1) * curve_of(a).random_point():
            raise ArithmeticError(f"A = {a} may be supersingular")
    return curves


def make(seed: str, corners: bool) -> Vectors:
    return Vectors(seed, list(_actions(random.Random(f"{seed} csidh"), corners)), _ordinary(seed))
