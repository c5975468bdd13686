"""Which cases of oracle/exhaustive_*.py each command takes over small primes.

A field has a limit for each family.  A family with no more inputs than that is complete."""

import random
from dataclasses import replace

from formats.vector_file import VectorFile
from tools.request import grouped

FOLDER = "small"  # within a folder of vectors

Limits = dict[str, int]
Fields = dict[tuple[int, int], Limits]  # by p and degree

CURVES = ("fields", "elements", "multiples", "differences", "pairs", "plans", "isomorphisms")
TORSION = ("bases", "point counts", "pairings", "logarithms", "combinations", "strangers")
ALL = 10**7


def _limits(curves: int, isogenies: int, torsion: int = 0) -> Limits:
    limits = dict.fromkeys(CURVES, curves) | {"isogenies": isogenies}
    return limits | dict.fromkeys(TORSION if torsion else (), torsion)


def _theta(diamonds: int, others: int) -> Limits:
    return {"diamonds": diamonds, "isotropic kernels": others}


def _special(supersingular: int, large: int) -> Limits:
    return {"supersingular isogenies": supersingular, "large degrees": large}


KAT = _limits(60, 60, 24) | _special(24, 2) | _theta(12, 4)

FRESH: Fields = {
    (7, 2): _limits(200, 100, 100) | {"fields": ALL, "point counts": ALL} | _special(ALL, 0),
    (431, 2): _limits(50, 16, 50) | _special(222, 2) | {"bases": 100, "point counts": 400},
    (1279, 2): _theta(16, 100),
    (431, 1): _limits(431, 150),
    (11, 2): dict.fromkeys(TORSION, 121),
    (23, 2): {"large degrees": 4, "point counts": 100},
    **{(p, 1): _limits(ALL, ALL) for p in (5, 7, 11, 13)},
}

# Each entry is a test of its own.
LONG: Fields = {
    **{(p, 1): _limits(ALL, ALL) for p in (17, 19, 23, 29, 31)},
    (7, 2): _limits(ALL, ALL, ALL),
    (11, 2): _limits(20_000, 20_000, 20_000),
    **{(p, 2): {"bases": ALL, "point counts": ALL} for p in (19, 23, 31, 43, 59, 127, 131)},
    (47, 2): {"large degrees": 100},
    **{(p, 1): _limits(200_000, 200_000) | {"pairs": 20_000} for p in (431, 433)},
    (431, 2): _limits(5000, 2000, 20_000)
    | _special(5000, 50)
    | {"fields": 200_000, "bases": ALL, "point counts": 200_000},
    **{(p, 2): _theta(1000, 1000) for p in (1279, 3583)},
}

# These are thinned to KEPT cases of each family, kind and status.
STORED: Fields = {
    **{(p, 1): _limits(ALL, ALL) for p in (5, 7, 13)},
    (7, 2): _limits(200, 200, 200),
    (11, 2): dict.fromkeys(TORSION, 200),
    (23, 2): {"large degrees": 4},
    (431, 1): _limits(100, 200) | _special(0, 2),
    (431, 2): dict.fromkeys(TORSION, 100) | _special(50, 2),
    (1279, 2): _theta(20, 400),
}
KEPT = 20


def jobs(fields: Fields) -> list[dict[str, object]]:
    return [
        {"task": "small prime", "prime": f"toy{p}", "p": p, "degree": degree, "limits": limits}
        for (p, degree), limits in fields.items()
    ]


def thinned(file: VectorFile) -> VectorFile:
    chance = random.Random(file.name)
    groups = grouped(file.cases, lambda case: (case["note"], case["kind"], case.get("status", "")))
    kept = (case for group in groups for case in chance.sample(group, min(KEPT, len(group))))
    return replace(file, cases=list(kept))
