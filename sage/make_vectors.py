"""Makes vector files, in one Sage process per prime.  As a script, it rewrites tests/vectors."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import vector_file

HERE = Path(__file__).resolve().parent
COMMITTED_SEED = "1"

# Every Sage takes -c, but some launchers neither pass arguments on nor keep PYTHONPATH.
START = (
    "import os, sys; sys.path.insert(0, os.environ['VELU8_SAGE_SCRIPTS']); "
    "import generate; generate.main()"
)


def built_in_primes() -> dict[str, int]:
    sys.path.append(str(HERE.parent / "asm" / "constants"))
    primes: dict[str, int] = __import__("primes").built_in()
    return primes


def committed_share(prime: str) -> float:
    """One small prime holds every case, which keeps the folder small."""
    return 1 if prime == "p434" else 0.08


def _interpreter(sage: str) -> list[str]:
    """The shell launcher of Sage has -python.  The newer launcher and Python need no option."""
    try:
        probe = subprocess.run([sage, "-python", "-c", "pass"], capture_output=True, check=False)
    except OSError as error:
        raise SystemExit(f"SAGE: cannot run {sage}: {error.strerror}") from None
    return [sage] if probe.returncode else [sage, "-python"]


def generate(sage: str, seed: str, folder: Path, share: Callable[[str], float]) -> None:
    """Checks the formulas of isogeny.h, and writes two files per prime."""
    command = [*_interpreter(sage), "-c", START]
    environment = os.environ | {"VELU8_SAGE_SCRIPTS": str(HERE)}

    def run(job: dict[str, object]) -> None:
        stdin = json.dumps(job).encode()
        if subprocess.run(command, input=stdin, env=environment, check=False).returncode:
            raise SystemExit(f"{sage} failed on {job.get('prime', 'the formulas')}, seed {seed}")

    folder.mkdir(parents=True, exist_ok=True)
    jobs: list[dict[str, object]] = [{"seed": seed}]
    for prime, p in sorted(built_in_primes().items(), key=lambda entry: -entry[1]):
        jobs.append(
            {"seed": seed, "prime": prime, "p": p, "share": share(prime), "folder": str(folder)}
        )
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, jobs))


if __name__ == "__main__":
    generate(sys.argv[1], COMMITTED_SEED, vector_file.COMMITTED, committed_share)
    print(f"Wrote {vector_file.COMMITTED}, from seed {COMMITTED_SEED}.")
