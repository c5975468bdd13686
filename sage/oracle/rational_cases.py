"""The cases of rational_file.py, from the oracle over Q and Q(i)."""

import itertools
import random
from collections.abc import Iterator
from fractions import Fraction

from formats.rational_file import Vectors
from formats.vector_file import INFINITY, Case
from oracle import reference
from oracle.chain_cases import chain_case
from oracle.kernel_cases import combination_case, field_results, multiple_case, step_results
from oracle.sagemath import QQ, QuadraticField, Sage

# Candidates for non-squares: modulo a given prime, about half of them are.
NON_SQUARES = 16


def _torsion_curves(x: Sage) -> dict[tuple[int, int], Sage]:
    """By (ell, e), an A for which x has order ell^e.  Only that of order 8 lies above (0,0)."""
    return {
        (2, 1): -x - 1 / x,
        (3, 1): (1 - 6 * x**2 - 3 * x**4) / (4 * x**3),
        (2, 2): -(x**4 + 6 * x**2 + 1) / (2 * x**3 + 2 * x),
        (2, 3): (x**2 - 1) ** 2 / (4 * x**2) - x - 1 / x,
    }


class Maker:
    def __init__(self, degree: int, seed: str) -> None:
        self.degree, self.random = degree, random.Random(f"{seed} rational {degree}")
        self.field = QQ if degree == 1 else QuadraticField(-1, "i")
        # Consecutive denominators differ, so that no two elements of a case are equal or opposite.
        self._denominators = itertools.cycle((101, 103, 107, 109, 113, 127, 131))

    def element(self) -> Sage:
        """Of small height, which keeps the results short, yet of full size modulo p."""
        parts = [self.random.choice((1, -1)) * self.random.randrange(2, 100) for _ in "ri"]
        return self.field(parts if self.degree == 2 else parts[0]) / next(self._denominators)

    def torsion(self, ell: int, e: int) -> tuple[Sage, Sage]:
        x = self.element()
        return _torsion_curves(x)[ell, e], x

    def fields(self) -> Iterator[tuple[str, Case]]:
        zero, real = self.field(0), self.field(QQ(self.random.randrange(2, 100)) / 137)
        roots = {"a square": self.element(), "0 and 0": zero, "a = b, a square in Fp": real}
        if self.degree == 2:
            roots["a = b, imaginary root"] = real * self.field.gen()
        for note, root in (*roots.items(), ("a square", self.element())):
            b = self.element() if note == "a square" else root**2
            yield note, field_results(root**2, b) | {"root": root}
        for _ in range(NON_SQUARES):
            yield "no square", field_results(self.element(), self.element()) | {"root": None}

    def points(self) -> Iterator[tuple[str, Case]]:
        """Heights grow with the square of a scalar, so only torsion points get a long one."""
        for scalar in (0xF5, 0x0E):
            yield "3 bits", multiple_case(self.element(), self.element(), 3, scalar)
        for x in (INFINITY, self.field(0), self.field(1)):
            yield f"x = {x}", multiple_case(self.element(), x, 3, 7)
        for ell, e in ((3, 1), (2, 3)):
            yield f"order {ell**e}", multiple_case(*self.torsion(ell, e), 13, 0x1235)
        twist, point = reference.lift(self.element(), self.element())
        yield "2 bits", combination_case(twist, 2 * point, point, 2, 0xFF)

    def isogenies(self) -> Iterator[tuple[str, Case]]:
        special = [INFINITY, self.field(0), self.field(1)]
        for ell, e in ((2, 1), (3, 1), (2, 2)):
            a, kernel = self.torsion(ell, e)
            yield "random", step_results(ell, e, a, kernel, [self.element(), kernel, *special])
        for ell, e in ((3, 1), (2, 1), (2, 2), (2, 3)) if self.degree == 2 else ((3, 1),):
            a, kernel = self.torsion(ell, e)
            note = "above (0,0)" if e == 3 else "random"
            yield note, chain_case(ell, e, a, kernel, [self.element(), kernel])
            yield "kernel of no small order", chain_case(ell, e, a, kernel + 1, [self.element()])
        yield "A = -2", chain_case(3, 1, self.field(-2), self.element(), [self.element()])
        yield "composite", {"kind": "plan", "ell": 9, "e": 1, "status": "ell_composite"}

    def plain(self, value: Sage) -> object:
        if isinstance(value, list):
            return [self.plain(item) for item in value]
        if not hasattr(value, "parent"):
            return value
        return tuple(Fraction(str(c)) for c in (value.list() if self.degree == 2 else [value]))

    def cases(self) -> list[Case]:
        return [
            {name: self.plain(value) for name, value in case.items()}
            | {"note": f"rational, {note}"}
            for part in (self.fields, self.points, self.isogenies)
            for note, case in part()
        ]


def make(seed: str) -> Vectors:
    return Vectors(seed, {degree: Maker(degree, seed).cases() for degree in (1, 2)})
