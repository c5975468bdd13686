"""Runs inside Sage, for long_sqrt_velu.py: one isogeny by both methods, as a file of vectors."""

import json
import sys
from pathlib import Path

from formats import vector_file
from oracle import generate, large_cases
from oracle.samples import Sampler


def main():
    job = json.load(sys.stdin)
    sampler = Sampler(job["p"], 1, job["seed"])
    made = large_cases.case(sampler, job["ell"], list(large_cases.ALGORITHMS), special=True)
    case = {"note": "velusqrt and Velu"} | {k: generate.plain(v) for k, v in made.items()}
    file = vector_file.VectorFile(job["seed"], job["prime"], job["p"], 1, [case])
    Path(job["path"]).write_bytes(vector_file.encoded(file))
