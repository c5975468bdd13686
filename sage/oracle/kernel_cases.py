"""Cases for <velu8/field.h> and <velu8/curve.h>."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from formats import rational_file
from formats.vector_file import INFINITY, Case
from oracle import reference
from oracle.sagemath import ZZ, Sage
from oracle.samples import Sampler


@dataclass
class Recipe:
    """A case that is computed on demand.  Most files take only a sample of the non-core ones."""

    note: str
    make: Callable[[], Case]
    core: bool = False


def field_results(a: Sage, b: Sage) -> Case:
    """A field case without its square root."""
    return {
        "kind": "field",
        "a": a,
        "b": b,
        "sum": a + b,
        "difference": a - b,
        "product": a * b,
        "negative": -a,
        "square": a**2,
        "inverse": 1 / a if a else a,
    }


def field_case(a: Sage, b: Sage) -> Case:
    return field_results(a, b) | {"root": reference.even_root(a)}


def _scalar(s: Sampler, bits: int) -> int:
    """Whole bytes, whose bits past `bits` must be ignored."""
    return s.random.getrandbits((bits + 7) // 8 * 8)


def point_case(s: Sampler, a: Sage, x: Sage, bits: int, scalar: int | None = None) -> Case:
    return multiple_case(a, x, bits, _scalar(s, bits) if scalar is None else scalar)


def multiple_case(a: Sage, x: Sage, bits: int, scalar: int) -> Case:
    return {
        "kind": "point",
        "curve": a,
        "p": x,
        "scalar": scalar,
        "bits": bits,
        "twice": reference.multiple(a, x, 2),
        "thrice": reference.multiple(a, x, 3),
        "multiple": reference.multiple(a, x, scalar % 2**bits),
    }


def pair_case(s: Sampler, bits: int, on_twist: bool) -> Case:
    a, scalar = s.element(), _scalar(s, bits)
    twist, p = reference.lift(a, s.x_on(a, on_twist))
    x = s.x_on(a, on_twist)
    q = twist.curve(twist.b * x, reference.even_root(twist.b**3 * reference.cubic(a, x)))
    return combination_case(twist, p, q, bits, scalar)


def combination_case(twist: reference.Twist, p: Sage, q: Sage, bits: int, scalar: int) -> Case:
    return {
        "kind": "pair",
        "curve": twist.a,
        "p": twist.x(p),
        "q": twist.x(q),
        "difference": twist.x(p - q),
        "scalar": scalar,
        "bits": bits,
        "twice": twist.x(2 * p),
        "sum": twist.x(p + q),
        "combination": twist.x(p + ZZ(scalar % 2**bits) * q),
        "j": twist.curve.j_invariant(),
    }


def special_xs(s: Sampler, a: Sage, kernel: Sage, ell: int, e: int) -> list[Sage]:
    """Infinity, 0, 1, -1, and the kernel's generator and its point of order ell."""
    inside = [reference.multiple(a, kernel, ell**k) for k in sorted({0, e - 1})] if e else []
    return [INFINITY, s.field(0), s.field(1), s.field(-1), *inside]


def step_case(s: Sampler, ell: int, e: int, special: bool) -> Case:
    a, kernel = s.ordinary(ell, e, twist=special)
    xs = special_xs(s, a, kernel, ell, e) if special else [s.element()]
    return step_results(ell, e, a, kernel, xs)


def step_results(ell: int, e: int, a: Sage, kernel: Sage, xs: list[Sage]) -> Case:
    codomain, images = reference.isogeny(a, kernel, ell, e, xs)
    return {
        "kind": "step",
        "degree": ell**e,
        "curve": a,
        "kernel": kernel,
        "xs": xs,
        "codomain": codomain,
        "images": images,
    }


def _decodings(s: Sampler) -> Iterator[Recipe]:
    for case in rational_file.decodings(s.p, s.degree):
        yield Recipe(case["note"], case.copy, core=case["note"] in ("p", "2"))


def _fields(s: Sampler) -> Iterator[Recipe]:
    def drawn(square: bool) -> Case:
        while (a := s.element()).is_square() != square:
            pass
        return field_case(a, s.element())

    def real(sign: int) -> Case:
        a = sign * s.field(s.random.randrange(s.p)) ** 2
        return field_case(a, a)

    yield Recipe("a square", partial(drawn, True), core=True)
    yield Recipe("no square", partial(drawn, False), core=True)
    yield Recipe("0 and 0", partial(field_case, s.field(0), s.field(0)), core=True)
    yield Recipe("-1 and 1", partial(field_case, s.field(-1), s.field(1)))
    yield Recipe("a = b, a square in Fp", partial(real, 1))
    yield Recipe("a = b, no square in Fp", partial(real, -1))
    if s.degree == 2:
        i = s.field.gen()
        yield Recipe("i and -1 - i", partial(field_case, i, -1 - i))
        yield Recipe("equal real parts", partial(field_case, 3 + 4 * i, s.field(3)))


def _points(s: Sampler) -> Iterator[Recipe]:
    def drawn(bits: int, twist: bool = False, scalar: int | None = None) -> Case:
        a = s.element()
        return point_case(s, a, s.x_on(a, twist), bits, scalar)

    def fixed(x: Sage, scalar: int) -> Case:
        return point_case(s, s.element(), x, 13, scalar)

    def of_order(ell: int, e: int, scalar: int) -> Case:
        return point_case(s, *s.ordinary(ell, e), 13, scalar)

    bits = s.p.bit_length()
    yield Recipe("a long scalar", partial(drawn, bits), core=True)
    yield Recipe("on the twist", partial(drawn, 13, twist=True))
    yield Recipe("no bits", partial(drawn, 0))
    yield Recipe("one bit", partial(drawn, 1, scalar=0xFF))
    yield Recipe("scalar 0", partial(drawn, 13, scalar=0xE000))
    yield Recipe("65 ones", partial(drawn, 65, scalar=2**65 - 1))
    yield Recipe("infinity", partial(fixed, INFINITY, 0x1235))
    for x in (0, 1, -1):
        for scalar in (0x1235, 0x1236):
            yield Recipe(f"x = {x}", partial(fixed, s.field(x), scalar))
    for ell, e, scalar in ((2, 1, 7), (2, 1, 6), (3, 1, 6), (3, 1, 11), (2, 2, 10)):
        yield Recipe(f"order {ell**e}", partial(of_order, ell, e, scalar))
    yield Recipe("a long scalar", partial(pair_case, s, bits // 2, False), core=True)
    yield Recipe("on the twist", partial(pair_case, s, 13, True))
    for short in (0, 1, 13, 64):
        yield Recipe(f"{short} bits", partial(pair_case, s, short, False))


def recipes(s: Sampler) -> Iterator[Recipe]:
    yield from _decodings(s)
    yield from _fields(s)
    yield from _points(s)
    for ell, e in ((2, 1), (3, 1), (2, 2)):
        yield Recipe("random", partial(step_case, s, ell, e, False), core=True)
        yield Recipe("special points, twist", partial(step_case, s, ell, e, True))
