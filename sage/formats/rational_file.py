"""Cases over Q and Q(i), and their reduction modulo any prime.  Needs no Sage.

The library's formulas are rational, so a case that Sage computed in characteristic 0 holds in every
Fp and Fp2.  This covers primes that are too large for Sage, and the user's own."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from formats.vector_file import LANES, Case, Element, case_members

NAME = "rational/rational.json"  # within a folder of vectors

# Up to this size, a case that is generic in characteristic 0, or random, may degenerate by chance.
SMALL_BITS = 40


def is_small(p: int) -> bool:
    return int(p).bit_length() <= SMALL_BITS


@dataclass(frozen=True)
class Vectors:
    """By field degree, cases as in vector_file.py but with fractions for coordinates.

    The `root` of a field case is either root, or None if it has none in characteristic 0."""

    seed: str
    cases: dict[int, list[Case]]


def _mapped(case: Case, convert: Callable[[Any], object]) -> Case:
    """The case with each element converted."""

    def value(given: Any, kind: str) -> object:  # noqa: ANN401
        if not isinstance(given, list | tuple):
            return given
        return (
            [value(point, "point") for point in given] if kind[:6] == "points" else convert(given)
        )

    return {name: value(case[name], kind) for name, kind in case_members(case["kind"]).items()}


def write(path: Path, vectors: Vectors) -> None:
    def lines(cases: list[Case]) -> str:
        records = (_mapped(case, lambda element: [str(c) for c in element]) for case in cases)
        return ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)

    lists = ", ".join(
        f'"{degree}": [\n{lines(cases)}\n]' for degree, cases in vectors.cases.items()
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'{{"seed": {json.dumps(vectors.seed)}, {lists}}}\n')


def read(path: Path) -> Vectors:
    document = json.loads(path.read_bytes())
    cases = {
        degree: [
            _mapped(c, lambda texts: tuple(map(Fraction, texts))) for c in document[f"{degree}"]
        ]
        for degree in (1, 2)
    }
    return Vectors(document["seed"], cases)


def _jacobi(a: int, n: int) -> int:
    sign = 1
    while a := a % n:
        while a % 2 == 0:
            a //= 2
            sign *= -1 if n % 8 in (3, 5) else 1
        sign *= -1 if a % 4 == n % 4 == 3 else 1
        a, n = n, a
    return sign if n == 1 else 0


def _is_square(element: tuple[Fraction, ...], p: int) -> bool:
    """Modulo p.  An element of Fp2 is a square if its norm is."""
    norm = element[0] if len(element) == 1 else element[0] ** 2 + element[1] ** 2
    return _jacobi(norm.numerator * norm.denominator, p) != -1


def _even(root: Element, p: int) -> Element:
    odd = next((c for c in root if c), 0) % 2
    return tuple(-c % p for c in root) if odd else root


def decodings(p: int, degree: int) -> Iterator[Case]:
    """The cases at the ends of the range, which need no arithmetic."""
    ones, rest = 256 ** ((p.bit_length() + 7) // 8) - 1, (0,) * (degree - 1)
    singular = {"2": (2, *rest), "-2": (p - 2, *rest)}
    values = {"p - 1": (p - 1, *rest), "p": (p, *rest)} | singular | {"all ones": (ones,) * degree}
    if degree == 2:
        values |= {"im = p": (2, p), "re all ones": (ones, 0), "2 + i": (2, 1)}
    for note, value in values.items():
        status = "ok" if max(value) < p else "range"
        yield {
            "kind": "decode",
            "note": note,
            "value": value,
            "as_element": status,
            "as_point": "ok" if note == "all ones" else status,
            "as_curve": "singular" if note in singular else status,
        }


def reduced(vectors: Vectors, p: int, degree: int) -> list[Case]:
    """The cases modulo p.  Of the field cases it keeps LANES, each with a known root or none.

    A small prime gets only the decodings."""
    if is_small(p):
        return list(decodings(p, degree))

    def residue(element: tuple[Fraction, ...]) -> Element:
        return tuple(c.numerator * pow(c.denominator, -1, p) % p for c in element)

    given = vectors.cases[degree]
    fields = [c for c in given if c["kind"] == "field" and (c["root"] or not _is_square(c["a"], p))]
    chosen = [*fields[:LANES], *(case for case in given if case["kind"] != "field")]
    cases = [_mapped(case, residue) for case in chosen]
    for case in cases:
        if case.get("root"):
            case["root"] = _even(case["root"], p)
    return [*decodings(p, degree), *cases]
