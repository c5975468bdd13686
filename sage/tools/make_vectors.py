"""Has Sage make vectors for the primes of the build.  As a script, it is `make vectors`.

Usage: python3 -m tools.make_vectors SAGE FOLDER
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from formats import csidh_file, rational_file, vector_file
from formats.vector_file import VectorFile
from tools import small_primes
from tools.project import BUILD, BUILT, BUILT_IN, degrees

COMMITTED_SEED = "1"
# Where `make vectors` puts the files of primes that are not built in.
OWN = BUILD / "vectors"

# Scopes are those of oracle/generate.py.  Only p434 gets every case, to keep the folder small.
COMMITTED_SCOPES = {"p434": "all"} | dict.fromkeys(
    ("p377", "p503", "p546", "p610", "p697", "p751", "csidh512"), "sample"
)

# The cases of version 2 have a folder of their own, so that released files never change.
VERSION_2 = "version2"
# The share of their other cases that these primes get beside the core.  The user's own get all.
COMMITTED_SHARES = {"p434": 1, "csidh512": 0.1, "p248": 0, "p751": 0}
# The same for theta chains, whose cases are long.  So the least prime is the one that gets all.
THETA_SHARES = {"p248": 1, "p324": 0, "p434": 0, "p500": 0, "p751": 0}
# No built-in prime is 1 mod 4, where even degrees have a rule of their own.
ONE_MOD_FOUR = {"p25519": 2**255 - 19}

Job = dict[str, object]

# Every Sage takes -c, but some launchers neither pass arguments on nor keep PYTHONPATH.
START = (
    "import importlib, os, sys; "
    "path = os.environ['PYTHONPATH'] = os.environ['VELU8_SAGE_PATH']; "
    "sys.path[:0] = path.split(os.pathsep); "
    "importlib.import_module(os.environ['VELU8_SAGE_MODULE']).main()"
)


def _interpreter(sage: str) -> list[str]:
    """The shell launcher of Sage has -python.  The newer launcher and Python need no option."""
    try:
        probe = subprocess.run([sage, "-python", "-c", "pass"], capture_output=True, check=False)
    except OSError as error:
        raise SystemExit(f"SAGE: cannot run {sage}: {error.strerror}") from None
    return [sage] if probe.returncode else [sage, "-python"]


def run_in_sage(sage: str, module: str, given: object) -> bool:
    """Whether the module's main() succeeds, with that value in JSON on its standard input."""
    command = [*_interpreter(sage), "-c", START]
    path = os.environ["PYTHONPATH"]
    environment = os.environ | {"VELU8_SAGE_PATH": path, "VELU8_SAGE_MODULE": module}
    stdin = json.dumps(given).encode()
    return not subprocess.run(command, input=stdin, env=environment, check=False).returncode


def generate(
    sage: str, seed: str, jobs: list[Job], others: Iterable[Job] = ()
) -> tuple[list[VectorFile], rational_file.Vectors]:
    """Runs the jobs in Sage, and returns their non-empty files and the rational cases.  `others`
    are jobs that make no field's file."""
    with TemporaryDirectory() as temporary:
        folder, rational = Path(temporary), Path(temporary, "rational")
        numbered = [job | {"path": str(folder / f"{k:04}.json")} for k, job in enumerate(jobs)]
        every: list[Job] = [*others, *numbered, {"task": "rational", "path": str(rational)}]
        if not run_in_sage(sage, "oracle.generate", [j | {"seed": seed} for j in every]):
            raise SystemExit(f"{sage} failed, with seed {seed}")
        if not rational.exists():
            raise SystemExit(f"SAGE: {sage} made no vectors; name Sage, or a Python with Sage")
        files = [vector_file.read(path) for path in sorted(folder.glob("*.json"))]
        return files, rational_file.read(rational)


def field_jobs(scopes: dict[str, str]) -> list[Job]:
    """One job for each field of these primes, the slowest first."""
    return [
        {"task": "field", "prime": name, "p": BUILT[name], "degree": degree, "scope": scopes[name]}
        for name in sorted(scopes, key=BUILT.__getitem__, reverse=True)
        for degree in reversed(degrees(BUILT[name]))
    ]


def version_2_jobs(shares: dict[str, float], primes: dict[str, int]) -> list[Job]:
    return [
        {"task": "version 2", "prime": name, "p": primes[name], "degree": degree, "share": share}
        for name, share in shares.items()
        for degree in reversed(degrees(primes[name]))
    ]


def theta_jobs(shares: dict[str, float], primes: dict[str, int]) -> list[Job]:
    jobs = version_2_jobs(shares, primes)
    return [job | {"task": "theta"} for job in jobs if job["degree"] == 2]


def completed(
    prime: str, p: int, degree: int, files: list[VectorFile], rational: rational_file.Vectors
) -> VectorFile:
    """The files' cases for one field, matched by the value of p, and the rational cases."""
    own = [case for file in files if (file.p, file.degree) == (p, degree) for case in file.cases]
    more = [case for case in rational_file.reduced(rational, p, degree) if case not in own]
    return VectorFile(rational.seed, prime, p, degree, [*own, *more])


def for_every_field(files: list[VectorFile], rational: rational_file.Vectors) -> list[VectorFile]:
    return [completed(n, p, d, files, rational) for n, p in BUILT.items() for d in degrees(p)]


def stored(committed: Path) -> list[VectorFile]:
    """For every field of the build, what `make vectors` has written."""
    folders = (committed, OWN, committed / VERSION_2, OWN / VERSION_2)
    paths = [path for folder in folders for path in sorted(folder.glob("*.json"))]
    files = [vector_file.read(path) for path in paths]
    return for_every_field(files, rational_file.read(committed / rational_file.NAME))


def csidh_jobs(folder: Path, primes: Iterable[str], corners: bool) -> list[Job]:
    return [
        {"task": "csidh", "prime": name, "path": str(folder / f"{name}.json"), "corners": corners}
        for name in primes
        if name in BUILT
    ]


def _write(folder: Path, file: VectorFile) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    vector_file.write(folder, file)
    print(f"Wrote {os.path.relpath(folder / file.name)}.json")


def _joined(files: list[VectorFile]) -> list[VectorFile]:
    """One for each field and version."""
    joined: dict[tuple[str, int], VectorFile] = {}
    for file in files:
        joined.setdefault((file.name, file.version), replace(file, cases=[])).cases.extend(
            file.cases
        )
    return list(joined.values())


def write_small_primes(sage: str, committed: Path) -> None:
    for file in generate(sage, COMMITTED_SEED, small_primes.jobs(small_primes.STORED))[0]:
        _write(committed / small_primes.FOLDER, small_primes.thinned(file))


def main(sage: str, committed: Path) -> None:
    scopes = {n: COMMITTED_SCOPES.get(n, "torsion") if n in BUILT_IN else "user" for n in BUILT}
    others: list[Job] = [
        *csidh_jobs(committed / "csidh", csidh_file.PRIMES, corners=True),
        {"task": "formulas"},
    ]
    shares, theta_shares = (
        {name: given.get(name, 1) for name in BUILT if name in given or name not in BUILT_IN}
        for given in (COMMITTED_SHARES, THETA_SHARES)
    )
    jobs = [*field_jobs(scopes), *version_2_jobs(shares, BUILT), *theta_jobs(theta_shares, BUILT)]
    files, rational = generate(sage, COMMITTED_SEED, jobs, others)
    rational_file.write(committed / rational_file.NAME, rational)
    for file in _joined(files):
        folder = committed if file.prime in BUILT_IN else OWN
        _write(folder if file.version == 1 else folder / VERSION_2, file)
    jobs = version_2_jobs(dict.fromkeys(ONE_MOD_FOUR, 1), ONE_MOD_FOUR)
    for file in generate(sage, COMMITTED_SEED, jobs)[0]:
        _write(committed / VERSION_2, file)
    write_small_primes(sage, committed)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
