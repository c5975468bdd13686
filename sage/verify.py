"""Checks every back end that this machine can run against fresh vectors from Sage."""

import argparse
import importlib
import secrets
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import csidh_file
import csidh_replay
import make_vectors
import replay
import vector_file

# Of the cases outside the core.  Each seed draws others.
SHARE = 0.25


def verify(runner: replay.Runner, files: list[vector_file.VectorFile]) -> tuple[bool, str]:
    requests = replay.requests_for(files, quick=runner.slow)
    fault = replay.planted(min(files, key=lambda file: file.p))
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


def verify_csidh(runner: csidh_replay.Runner, vectors: csidh_file.Vectors) -> tuple[bool, str]:
    try:
        wrong = list(csidh_replay.check(runner, vectors))
    except RuntimeError as error:
        wrong = [str(error)]
    if wrong:
        return False, "\n    ".join(["FAILED:", *wrong[:10]])
    return True, "every set agrees with Sage, commutes and inverts; the planted fault was caught"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sage", help="the sage launcher, or a Python that has Sage")
    parser.add_argument("--seed", help="any text; random if empty")
    arguments = parser.parse_args()
    seed = arguments.seed or secrets.token_hex(4)
    sys.path.append(str(make_vectors.HERE.parent / "tests"))
    runners = importlib.import_module("runners")

    folder: Path = runners.BUILD / "fresh-vectors"
    print(f"Sage is making vectors with SEED={shlex.quote(seed)} in {folder}", flush=True)
    files = make_vectors.generate(arguments.sage, seed, lambda _: SHARE)
    make_vectors.replace_folder(folder, files)
    print("The maps in <velu8/isogeny.h> agree with Sage.")
    print(f"{sum(len(file.cases) for file in files)} cases over {len(files)} fields:", flush=True)

    verdicts = []
    with ThreadPoolExecutor(2) as pool:
        runs = {r: pool.submit(verify, r, files) for r in runners.RUNNERS if not r.skip_reason}
        for runner in runners.RUNNERS:
            report = f"NOT RUN: {runner.skip_reason}"
            if runner in runs:
                passed, report = runs[runner].result()
                verdicts.append(passed)
            print(f"  {runner.backend:5}{runner.how:7}{report}", flush=True)

    print("Sage is computing CSIDH actions:", flush=True)
    vectors = make_vectors.generate_csidh(
        arguments.sage, seed, folder / "csidh/csidh512.json", False
    )
    for runner in runners.RUNNERS:
        report = f"NOT RUN: {runner.skip_reason or 'too slow here; see make test-long'}"
        if not runner.skip_reason and not runner.slow:
            passed, report = verify_csidh(runner, vectors)
            verdicts.append(passed)
        print(f"  {runner.backend:5}{runner.how:7}{report}", flush=True)
    if verdicts and all(verdicts):
        return 0
    print(f"Verification failed.  SEED={shlex.quote(seed)} repeats it.", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
