"""The part that runs inside Sage.  make_vectors.py starts it, with a job in JSON on stdin."""

import json
import random
import sys
from pathlib import Path

import chain_cases
import csidh_cases
import csidh_file
import formulas
import kernel_cases
import oracle
import vector_file
from sagemath import Sage
from samples import Sampler


def plain(value: Sage) -> object:
    if isinstance(value, list):
        return [plain(item) for item in value]
    return oracle.coordinates(value) if hasattr(value, "parent") else value


def make_file(seed: str, prime: str, p: int, degree: int, share: float) -> vector_file.VectorFile:
    """Every core case, and that share of the others."""
    sampler = Sampler(p, degree, f"{seed} {prime} {degree}")
    lottery = random.Random(f"{seed} {prime} {degree} share")
    cases = [
        {"note": recipe.note} | {name: plain(value) for name, value in recipe.make().items()}
        for recipe in (*kernel_cases.recipes(sampler), *chain_cases.recipes(sampler))
        if recipe.core or lottery.random() < share
    ]
    return vector_file.VectorFile(seed, prime, p, degree, cases)


def main() -> None:
    job = json.load(sys.stdin)
    if "corners" in job:
        csidh_file.write(Path(job["path"]), csidh_cases.make(job["seed"], job["corners"]))
        return
    if "prime" not in job:
        formulas.check(job["seed"])
        return
    for degree in (1, 2):
        file = make_file(job["seed"], job["prime"], job["p"], degree, job["share"])
        vector_file.write(Path(job["folder"]), file)
