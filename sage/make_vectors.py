"""Makes vector files, in one Sage process per prime.  As a script, it rewrites tests/vectors."""

import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import csidh_file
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
    primes: dict[str, int] = importlib.import_module("primes").built_in()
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


def _run(sage: str, seed: str, subject: str, job: dict[str, object]) -> None:
    command = [*_interpreter(sage), "-c", START]
    environment = os.environ | {"VELU8_SAGE_SCRIPTS": str(HERE)}
    stdin = json.dumps(job | {"seed": seed}).encode()
    if subprocess.run(command, input=stdin, env=environment, check=False).returncode:
        raise SystemExit(f"{sage} failed on {subject}, seed {seed}")


def generate_csidh(sage: str, seed: str, path: Path, corners: bool) -> csidh_file.Vectors:
    """With `corners`, also the keys at the ends of each key space."""
    _run(sage, seed, "CSIDH", {"path": str(path), "corners": corners})
    return csidh_file.read(path)


def generate(sage: str, seed: str, share: Callable[[str], float]) -> list[vector_file.VectorFile]:
    """Checks the formulas of isogeny.h, and makes two files per prime."""
    primes = built_in_primes()

    def run(job: dict[str, object]) -> None:
        _run(sage, seed, str(job.get("prime", "the formulas")), job)

    with TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs: list[dict[str, object]] = [
            {"prime": prime, "p": primes[prime], "share": share(prime), "folder": folder}
            for prime in sorted(primes, key=primes.__getitem__, reverse=True)
        ]
        list(pool.map(run, [{}, *jobs]))
        if len(os.listdir(folder)) != 2 * len(primes):
            raise SystemExit(f"SAGE: {sage} made no vectors; name Sage, or a Python with Sage")
        return vector_file.read_folder(Path(folder))


def replace_folder(folder: Path, files: list[vector_file.VectorFile]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.json"):
        stale.unlink()
    for file in files:
        vector_file.write(folder, file)


if __name__ == "__main__":
    replace_folder(vector_file.COMMITTED, generate(sys.argv[1], COMMITTED_SEED, committed_share))
    generate_csidh(sys.argv[1], COMMITTED_SEED, csidh_file.COMMITTED, corners=True)
    print(f"Wrote {vector_file.COMMITTED}, from seed {COMMITTED_SEED}.")
