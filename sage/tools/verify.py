"""Checks every back end that this machine can run against fresh vectors from Sage."""

import argparse
import random
import secrets
import shlex
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from formats import csidh_file, vector_file
from tools import csidh_replay, make_vectors, replay, small_primes
from tools.project import BUILD, BUILT, BUILT_IN, HAS_CLASSES, build_lacks
from tools.runners import Runner, every_runner

# The seed picks this many built-in primes of up to this size, which get the core cases.
SAMPLED_PRIMES = 1
SAMPLED_BITS = 512

# It picks this many more for the cases of large torsion.  Every prime gets the rational cases.
TORSION_PRIMES = 6

# The primes with the core cases also get those of version 2, and this share of its others.
VERSION_2_SHARE = 0.2

# The SQALE primes are left to the committed vectors.
CSIDH_PRIMES = ("csidh512", "ctidh1024", "ctidh2048")

FOLDER = BUILD / "fresh-vectors"

Verdict = tuple[bool, str]


def scopes(seed: str) -> dict[str, str]:
    """The user's own primes also get the core cases, as does every prime if there are few."""
    small = [name for name in BUILT if name in BUILT_IN and BUILT[name] < 2**SAMPLED_BITS]
    featured = random.Random(f"{seed} featured").sample(small, min(SAMPLED_PRIMES, len(small)))
    featured += [name for name in BUILT if name not in BUILT_IN or len(BUILT) <= 3]
    others = [name for name in BUILT if name not in featured]
    torsion = random.Random(f"{seed} torsion").sample(others, min(TORSION_PRIMES, len(others)))
    return dict.fromkeys(torsion, "fresh torsion") | dict.fromkeys(featured, "fresh core")


def verify(runner: Runner, files: list[vector_file.VectorFile]) -> Verdict:
    """The fault is planted in the least field that has a chain."""
    requests = replay.without_slow_roots(replay.requests_for(files, quick=runner.slow), files)
    chains = (file for file in files if any(case["kind"] == "chain" for case in file.cases))
    fault = replay.planted(min(chains, key=lambda file: file.p))
    try:
        wrong = replay.check(runner, [*requests, fault])
    except RuntimeError as error:
        return False, f"FAILED: {error}"
    if wrong.pop(fault, None) is None:
        return False, "FAILED: the planted fault was not caught"
    if wrong:
        title = f"FAILED: {len(wrong)} of {len(requests)} calls, among them"
        return False, "\n    ".join([title, *list(wrong.values())[:10]])
    subset = " (a subset)" if runner.slow else ""
    return True, f"{len(requests)} calls{subset} agree with Sage; the planted fault was caught"


def verify_csidh(runner: Runner, vectors: csidh_file.Vectors) -> Verdict:
    try:
        wrong = list(csidh_replay.check(runner, vectors))
    except RuntimeError as error:
        wrong = [str(error)]
    if wrong:
        return False, "\n    ".join(["FAILED:", *wrong[:10]])
    return True, "every set agrees with Sage, commutes and inverts; the planted fault was caught"


def on_each(runners: list[Runner], check: Callable[[Runner], Verdict], in_bochs: bool) -> bool:
    """Prints each runner's verdict.  Returns whether some ran and none failed."""
    able = [r for r in runners if not r.skip_reason and (in_bochs or not r.slow)]
    with ThreadPoolExecutor(2) as pool:
        runs = {runner: pool.submit(check, runner) for runner in able}
        for runner in runners:
            reason = runner.skip_reason or "too slow here; see make test-long"
            report = runs[runner].result()[1] if runner in runs else f"NOT RUN: {reason}"
            print(f"  {runner.backend:5}{runner.how:7}{report}", flush=True)
    return bool(runs) and all(run.result()[0] for run in runs.values())


def verify_small_primes(sage: str, seed: str, runners: list[Runner]) -> bool:
    if not HAS_CLASSES:
        print("Small primes: NOT RUN: the build has RUNTIME_PRIMES=0", flush=True)
        return True
    files = make_vectors.generate(sage, seed, small_primes.jobs(small_primes.FRESH))[0]
    for file in files:
        vector_file.write(FOLDER, file)
    primes = ", ".join(map(str, sorted({file.p for file in files})))
    print(f"{sum(len(file.cases) for file in files)} cases over p = {primes}:", flush=True)
    files = [replay.at_run_time(file) for file in files]
    return on_each(runners, partial(verify, files=files), in_bochs=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sage", help="the sage launcher, or a Python that has Sage")
    parser.add_argument("--seed", help="any text; random if empty")
    parser.add_argument("--tests", required=True, help="a module whose main() runs in Sage last")
    parser.add_argument("--emulator", required=True, nargs=argparse.REMAINDER, help="its command")
    arguments = parser.parse_args()
    sage, seed = arguments.sage, arguments.seed or secrets.token_hex(4)
    runners = every_runner(arguments.emulator)

    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    print(f"Sage is making vectors with SEED={shlex.quote(seed)} in {FOLDER}", flush=True)
    csidh = make_vectors.csidh_jobs(FOLDER / "csidh", CSIDH_PRIMES, corners=False)
    chosen = scopes(seed)
    shares = {name: VERSION_2_SHARE for name in chosen if chosen[name] == "fresh core"}
    jobs = [*make_vectors.field_jobs(chosen), *make_vectors.version_2_jobs(shares, BUILT)]
    jobs += make_vectors.theta_jobs(shares, BUILT)
    made = make_vectors.generate(sage, seed, jobs, [*csidh, {"task": "formulas"}])
    files = make_vectors.for_every_field(*made)
    for file in files:
        vector_file.write(FOLDER, file)
    print("The maps in <velu8/isogeny.h> agree with Sage.")

    print(f"{sum(len(file.cases) for file in files)} cases over {len(files)} fields:", flush=True)
    verdicts = [on_each(runners, partial(verify, files=files), in_bochs=True)]
    verdicts.append(verify_small_primes(sage, seed, runners))
    for prime in CSIDH_PRIMES:
        lack = build_lacks(prime)
        print(f"Actions over {prime}:{f' NOT RUN: {lack}' if lack else ''}", flush=True)
        if not lack:
            vectors = csidh_file.read(FOLDER / f"csidh/{prime}.json")
            verdicts.append(
                on_each(runners, partial(verify_csidh, vectors=vectors), in_bochs=False)
            )
    print("The Python package on Sage's objects, and make kat:", flush=True)
    verdicts.append(make_vectors.run_in_sage(sage, arguments.tests, seed))
    if all(verdicts):
        return 0
    print(f"Verification failed.  SEED={shlex.quote(seed)} repeats it.", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
