"""The modules that these scripts share with the build and the tests."""

import importlib
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path += [str(ROOT / "asm" / "constants"), str(ROOT / "tests")]

expression = importlib.import_module("expression")
primes = importlib.import_module("primes")
runners = importlib.import_module("runners")
kem = importlib.import_module("kem")
drbg = importlib.import_module("drbg")

BUILD: Path = runners.BUILD
BUILT_IN: dict[str, int] = primes.built_in()
BUILT: dict[str, int] = {name: prime.p for name, prime in runners.PRIMES.items()}


def degrees(p: int) -> tuple[int, ...]:
    return tuple(runners.Prime("", p).degrees)
