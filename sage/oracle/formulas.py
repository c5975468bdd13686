"""Checks the maps printed in <velu8/isogeny.h>: that each is an isogeny onto the printed curve, as
an identity of rational functions, and that chains of them give the models of reference.py."""

from collections.abc import Callable

from oracle import reference
from oracle.sagemath import QQ, PolynomialRing, Sage
from oracle.samples import Sampler, bottom

Step = tuple[Callable[[Sage], Sage], Sage]  # the map of x, and A'


def two(k: Sage) -> Step:
    return lambda x: x * (k * x - 1) / (x - k), 2 - 4 * k**2


def four(k: Sage) -> Step:
    def image(x: Sage) -> Sage:
        numerator = x * (k**2 * x + x - 2 * k) * (k * x - 1) ** 2
        return numerator / ((x - k) ** 2 * (k**2 + 1 - 2 * k * x))

    return image, 4 * k**4 - 2


def four_above_origin(a: Sage, k: Sage) -> Step:
    def image(x: Sage) -> Sage:
        return (x + k) ** 2 * (x**2 + a * x + 1) / ((2 * k - a) * x * (x - k) ** 2)

    return image, 2 * (a + 6 * k) / (a - 2 * k)


def two_above_origin(a: Sage, b: Sage, s: Sage) -> Step:
    return lambda x: (x**2 + b * x + 1) / (s * x), (a - 3 * b) / s


def _is_isogeny(a: Sage, step: Step, x: Sage) -> bool:
    """An isogeny pulls dx/y back to a constant multiple of dx/y."""
    image, codomain = step[0](x), step[1]
    ratio = image.derivative(x) ** 2 * reference.cubic(a, x) / reference.cubic(codomain, image)
    return bool(ratio != 0 and ratio.derivative(x) == 0)


def _identities() -> dict[str, bool]:
    """Each family of curves is parametrised by t."""
    t, x = PolynomialRing(QQ, ["t", "x"]).fraction_field().gens()
    half = (t + 1 / t) / 2  # x of twice the point t, if that has order 4
    steps = {
        "2-isogeny": (-t - 1 / t, two(t)),
        "4-isogeny": (-half - 1 / half, four(t)),
        "4-isogeny, k = 1": (t, four_above_origin(t, 1)),
        "4-isogeny, k = -1": (t, four_above_origin(t, -1)),
    }
    for a, b, s in ((t**2 - 2, -2, 2 * t), (2 - t**2, 2, 2 * t), (2 * half, 2 * half, t - 1 / t)):
        steps[f"2-isogeny, k = 0, b = {b}"] = a, two_above_origin(a, b, s)
    facts = {f"the {name} is an isogeny": _is_isogeny(*step, x) for name, step in steps.items()}
    twisted = two(t)[0], -two(t)[1]
    return facts | {"a planted wrong sign is caught": not _is_isogeny(-t - 1 / t, twisted, x)}


def _first_step(a: Sage, kernel: Sage, e: int) -> Step:
    if e % 2 == 0:
        k = bottom(a, kernel, e, 2)
        return four_above_origin(a, k) if k**2 == 1 else four(k)
    if (k := bottom(a, kernel, e, 1)) != 0:
        return two(k)
    if e > 1:
        b = -2 * bottom(a, kernel, e, 2)
        return two_above_origin(a, b, two_above_origin(a, b, 1)[0](bottom(a, kernel, e, 3)))
    b = next(b for b in (-2, 2, a) if (3 * b**2 - 2 * a * b - 4).is_square())
    return two_above_origin(a, b, reference.even_root(3 * b**2 - 2 * a * b - 4))


def _printed_chain(a: Sage, kernel: Sage, e: int, x: Sage) -> tuple[Sage, list[Sage]]:
    image, codomain = _first_step(a, kernel, e)
    if e <= 2:
        return codomain, [image(x)]
    return _printed_chain(codomain, image(kernel), e - 2 + e % 2, image(x))


def check(seed: str) -> None:
    s = Sampler(2**61 - 1, 2, seed)
    chains = [(1, s.element(), s.field(0)) for _ in range(24)]
    chains += [(e, *s.torsion(2, e)) for e in range(1, 8)]
    chains += [(e, *s.above_origin(e, sign)) for e in range(2, 8) for sign in (1, -1)]
    failures = [fact for fact, holds in _identities().items() if not holds]
    for e, a, kernel in chains:
        x = s.element()
        if _printed_chain(a, kernel, e, x) != reference.isogeny(a, kernel, 2, e, [x]):
            failures.append(f"the chain of 2^{e} on A = {a} from x = {kernel} is Sage's")
    if failures:
        raise SystemExit("\n".join(f"isogeny.h: it is false that {fact}" for fact in failures))
