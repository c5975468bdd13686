"""The entry point inside Sage: reads jobs as JSON on stdin, and writes their vector files."""

import json
import math
import multiprocessing
import os
import random
import sys
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from formats import csidh_file, rational_file, vector_file
from formats.vector_file import Case
from oracle import (
    chain_cases,
    csidh_cases,
    exhaustive_cases,
    exhaustive_theta,
    exhaustive_torsion,
    formulas,
    isomorphism_cases,
    kernel_cases,
    large_cases,
    rational_cases,
    reference,
    small_cases,
    smooth_cases,
    theta_cases,
    torsion_cases,
)
from oracle.enumeration import Enumerator
from oracle.kernel_cases import Recipe
from oracle.sagemath import Sage
from oracle.samples import Sampler, TooCostly

# Above this size, Sage takes seconds for each polynomial root, which most recipes need.
MAX_BITS = 1024
CHOSEN_CHAINS = 4


def _needs_torsion(recipe: Recipe) -> bool:
    """Whether it is a core case that cannot be reduced from a case over Q or Q(i)."""
    return recipe.core and recipe.note in ("full length", "supersingular")


@dataclass(frozen=True)
class Scope:
    """Which cases a file gets: all that `keeps` accepts, and a random `share` of the others."""

    keeps: Callable[[Recipe], bool]
    share: float
    max_searched_order: float = math.inf
    large: Literal["none", "moderate", "all"] = "none"  # of the degrees of large_cases.py


SCOPES = {
    "all": Scope(lambda _: True, 1),
    "sample": Scope(lambda recipe: recipe.core, 0.08),
    "torsion": Scope(_needs_torsion, 0, large="all"),
    "user": Scope(lambda _: True, 1, 7, "moderate"),
    "fresh core": Scope(lambda recipe: recipe.core, 0.25, 7, "moderate"),
    "fresh torsion": Scope(_needs_torsion, 0.02, 7, "moderate"),
}


def plain(value: Sage) -> object:
    if isinstance(value, list):
        return [plain(item) for item in value]
    return reference.coordinates(value) if hasattr(value, "parent") else value


def _made(recipes: Iterable[Recipe]) -> list[Case]:
    cases = []
    for recipe in recipes:
        with suppress(TooCostly):
            cases.append({"note": recipe.note} | {k: plain(v) for k, v in recipe.make().items()})
    return cases


def field_cases(seed: str, prime: str, p: int, degree: int, scope: str) -> list[Case]:
    wanted, name, cases = SCOPES[scope], f"{seed} {prime} {degree}", []
    if p.bit_length() <= MAX_BITS:
        sampler, chance = (
            Sampler(p, degree, name, wanted.max_searched_order),
            random.Random(f"{name} share"),
        )
        recipes = (*kernel_cases.recipes(sampler), *chain_cases.recipes(sampler))
        cases = _made(r for r in recipes if wanted.keeps(r) or chance.random() < wanted.share)
    elif p.bit_length() * degree <= large_cases.MAX_BITS:
        sampler = Sampler(p, degree, name)
    else:
        return []
    if wanted.large != "none":
        cases += _made(large_cases.recipes(sampler, fresh=wanted.large == "moderate"))
    # Where 3 does not divide p + 1, the longest chain of 3-isogenies is the identity.
    return cases if wanted.share else [case for case in cases if case["e"]]


def version_2_cases(seed: str, prime: str, p: int, degree: int, share: float) -> list[Case]:
    """The core cases, and a random share of the others."""
    if p.bit_length() > MAX_BITS:
        return []
    name = f"{seed} {prime} {degree} version 2"
    sampler, chance = Sampler(p, degree, name), random.Random(f"{name} share")
    modules = (small_cases, smooth_cases, isomorphism_cases, torsion_cases)
    recipes = (recipe for module in modules for recipe in module.recipes(sampler))
    return _made(recipe for recipe in recipes if recipe.core or chance.random() < share)


def theta_chains(seed: str, prime: str, p: int, degree: int, share: float) -> list[Case]:
    """The core cases, and a random share of the others."""
    if p.bit_length() > MAX_BITS or (p + 1) % 2**theta_cases.LEAST_N:
        return []
    name = f"{seed} {prime} theta"
    recipes, chance = theta_cases.recipes(Sampler(p, degree, name)), random.Random(f"{name} share")
    return _made(recipe for recipe in recipes if recipe.core or chance.random() < share)


def small_prime_cases(
    seed: str, prime: str, p: int, degree: int, limits: dict[str, int]
) -> list[Case]:
    """For each family that is named, all cases, or a sample if they are more than its limit."""
    families = exhaustive_cases.FAMILIES | exhaustive_torsion.FAMILIES | exhaustive_theta.FAMILIES
    return [
        {"note": family} | {member: plain(value) for member, value in case.items()}
        for family, limit in limits.items()
        for case in families[family](Enumerator(p, degree, f"{seed} {prime} {family}", limit))
    ]


def chosen_chains(seed: str, prime: str, p: int, degree: int, ell: int, e: int) -> list[Case]:
    """Isogenies of one degree, and an item whose kernel has too small an order."""
    s = Enumerator(p, degree, f"{seed} {prime} {degree} {ell}^{e}", CHOSEN_CHAINS)
    small = rational_file.is_small(p)

    def chain(claimed: int, actual: int) -> Case:
        a, kernel = (s.counted if small else s.of_order)(ell, actual)
        return chain_cases.chain_case(ell, claimed, a, kernel, [s.element(), s.element()])

    if e == 1 and ell >= large_cases.MODERATE.start and s.full(ell):
        return _made(
            [Recipe("random", lambda: large_cases.case(s, ell, ["velusqrt"]))] * CHOSEN_CHAINS
        )
    valid = _made([Recipe("random", lambda: chain(e, e))] * CHOSEN_CHAINS)
    return valid and valid + _made([Recipe("order too small", lambda: chain(e, e - 1))])


MAKERS: dict[str, Callable[..., list[Case]]] = {
    "field": field_cases,
    "version 2": version_2_cases,
    "theta": theta_chains,
    "small prime": small_prime_cases,
    "chains": chosen_chains,
}


def run(job: dict[str, Any]) -> None:
    task, path, seed = job.pop("task"), Path(job.pop("path", "")), job["seed"]
    if task == "formulas":
        formulas.check(seed)
    elif task == "rational":
        rational_file.write(path, rational_cases.make(seed))
    elif task == "csidh":
        csidh_file.write(path, csidh_cases.make(seed, job["corners"], job["prime"]))
    elif cases := MAKERS[task](**job):
        file = vector_file.VectorFile(seed, job["prime"], job["p"], job["degree"], cases)
        path.write_bytes(vector_file.encoded(file))


def _failure(job: dict[str, Any]) -> str | None:
    """Runs the job, and returns any error as text: PARI's exceptions cannot be pickled."""
    try:
        run(dict(job))
    except Exception:
        return f"{traceback.format_exc()}Sage failed on {job.get('prime', job['task'])}"
    return None


def main() -> None:
    """Workers are forked, so that Sage, which takes seconds to load, is loaded once."""
    jobs = json.load(sys.stdin)
    workers = min(len(jobs), len(os.sched_getaffinity(0)))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for failure in filter(None, pool.map(_failure, jobs)):
            pool.shutdown(cancel_futures=True)
            raise SystemExit(failure)
