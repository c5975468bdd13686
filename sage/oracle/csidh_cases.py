"""Cases for <velu8/csidh.h>, from Sage's generic isogenies of Weierstrass curves."""

import random
from collections.abc import Iterator
from functools import partial

from formats.csidh_file import KEY_SPACES, PRIMES, SHORT, Action, Prime, Vectors, sets_of
from oracle import reference
from oracle.sagemath import GF, ZZ, EllipticCurve, Sage, pari
from oracle.samples import Sampler

# Above this, one whole key would take Sage many minutes.
WHOLE_KEY_BITS = 4096


def curve_of(prime: Prime, a: int) -> Sage:
    field = GF(prime.p)
    field.is_field = lambda *_, **__: True  # else the first isogeny proves p prime, for hours
    return EllipticCurve(field, [0, a, 0, 1, 0])


def coefficient_of(curve: Sage) -> int:
    """The one A whose curve is isomorphic to this one over Fp."""
    curve = curve.short_weierstrass_model()
    cubic = curve.two_division_polynomial().monic()
    (zero,) = cubic.roots(multiplicities=False)
    (scale,) = (s for s in cubic.derivative()(zero).sqrt(all=True) if s.is_square())
    return int(reference.Model(curve, zero, zero + scale).a)


def _walk(prime: Prime, curve: Sage, steps: list[int]) -> Sage:
    """That many isogenies of each degree, with rational kernels, by PARI's Vélu."""
    field, current = curve.base_ring(), pari(curve)
    for ell, count in zip(prime.ells, steps, strict=True):
        while count > 0:
            kernel = pari.ellmul(current, pari.random(current), (prime.p + 1) // ell)
            if len(kernel) == 2:  # else it is infinity
                current = pari.ellinit(pari.ellisogeny(current, kernel, 1))
                count -= 1
    return EllipticCurve(field, [field(current[k]) for k in range(5)])


def _act(prime: Prime, note: str, a: int, exponents: list[int]) -> Action:
    twist = _walk(prime, curve_of(prime, a), exponents).quadratic_twist(-1)
    curve = _walk(prime, twist, [-e for e in exponents]).quadratic_twist(-1)
    return Action(note, a, exponents, coefficient_of(curve))


def _actions_512(source: random.Random, corners: bool) -> Iterator[Action]:
    """Alice's key lies in every key space, so all sets must agree on its action."""
    act, sparse = partial(_act, PRIMES["csidh512"]), PRIMES["csidh512"].sparse
    parities = [bound % 2 for bound in KEY_SPACES["csidh512-dummyfree"].bounds]
    alice = act("Alice", 0, [parity * source.choice((1, -1)) for parity in parities])
    bob = act("Bob", 0, KEY_SPACES["ctidh511"].draw(source))
    shared = act("Alice on Bob's curve", bob.result, alice.exponents)
    yield from (alice, bob, shared)
    yield Action("Bob on Alice's curve", alice.result, bob.exponents, shared.result)
    yield act("no isogeny", shared.result, sparse({}))
    yield act("beyond a byte", bob.result, sparse({3: source.randrange(128, 300), 5: -129, 587: 2}))
    for _ in range(8):
        yield act(SHORT, 0, sparse({ell: source.randint(-1, 1) for ell in (3, 5, 7, 13, 37)}))
    for name in sets_of("csidh512"):
        space = KEY_SPACES[name]
        yield act(f"{name}, random", shared.result, space.draw(source))
        if corners:
            yield act(f"{name}, all positive", 0, space.corner(1, 0))
            yield act(f"{name}, all negative", alice.result, space.corner(-1, -1))


def _large_actions(name: str, source: random.Random, whole: bool) -> Iterator[Action]:
    """Short actions, one with the largest degree and a medium one, and one with a full key."""
    prime = PRIMES[name]
    ells, curve = prime.ells, 0
    for _ in range(2 if whole else 0):
        exponents = {ell: source.choice((1, -1)) for ell in source.sample(ells[8:20], 3)}
        yield (action := _act(prime, SHORT, curve, prime.sparse(exponents)))
        curve = action.result
    degrees = {source.choice(ells[20:-1]): 1, ells[-1]: -1}
    yield _act(prime, "large degrees", curve, prime.sparse(degrees))
    if whole and prime.p.bit_length() <= WHOLE_KEY_BITS:
        yield _act(prime, f"{name}, random", curve, KEY_SPACES[name].draw(source))


def _ordinary(name: str, seed: str) -> dict[str, int]:
    """Some have points whose order divides p + 1, as those of a valid curve do."""
    prime = PRIMES[name]
    curves = {"A = 1": 1, "A = -3": prime.p - 3}
    if name == "csidh512":
        s = Sampler(prime.p, 1, seed)
        curves["random"] = int(s.element())
        for ell, e in ((2, 3), (3, 2), (5, 1), (7, 1)):
            curves[f"with a point of order {ell**e}"] = int(s.ordinary(ell, e)[0])
    else:
        x = GF(prime.p)(random.Random(seed).randrange(1, prime.p))
        curves["with a point of order 3"] = int((1 - 6 * x**2 - 3 * x**4) / (4 * x**3))
    for a in curves.values():
        if not ZZ(prime.p + 1) * curve_of(prime, a).random_point():
            raise ArithmeticError(f"A = {a} may be supersingular")
    return curves


def make(seed: str, corners: bool, prime: str = "csidh512") -> Vectors:
    """Without `corners`, a large prime gets one short action only."""
    source = random.Random(f"{seed} csidh")
    make_actions = _actions_512 if prime == "csidh512" else partial(_large_actions, prime)
    return Vectors(seed, list(make_actions(source, corners)), _ordinary(prime, seed), prime)
