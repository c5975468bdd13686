"""The source tree, the build folder, and the primes that it was built for."""

import os
from dataclasses import dataclass
from pathlib import Path

import primes

ROOT = Path(__file__).resolve().parents[2]
BUILD = (ROOT / os.environ.get("VELU8_BUILD", "build")).resolve()

# That velu8_field_create takes.
LEAST_PRIME = 5


def degrees(p: int) -> tuple[int, ...]:
    """Of the fields over p: Fp2 needs p = 3 mod 4."""
    return (1, 2) if p % 4 == 3 else (1,)


@dataclass(frozen=True)
class Prime:
    name: str
    p: int

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def degrees(self) -> tuple[int, ...]:
        return degrees(self.p)


def built_primes(build: Path) -> dict[str, Prime]:
    listing = build / "gen/primes.txt"
    lines = listing.read_text().splitlines() if listing.exists() else []
    return {name: Prime(name, int(p, 16)) for name, _, p in map(str.split, lines)}


# What `make PRIMES=...` built.
PRIMES = built_primes(BUILD)
BUILT = {name: prime.p for name, prime in PRIMES.items()}
BUILT_IN = primes.built_in()
HAS_CLASSES = any("NAMES := Class" in path.read_text() for path in BUILD.glob("gen/primes.mk"))


def build_lacks(*primes: str) -> str | None:
    absent = [name for name in primes if name not in PRIMES]
    return f"the build's PRIMES lack {', '.join(absent)}" if absent else None
