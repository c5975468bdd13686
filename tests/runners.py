"""The ways to run each back end on this machine: natively, emulated, or in Bochs."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = (ROOT / os.environ.get("VELU8_BUILD", "build")).resolve()
os.environ["VELU8_BUILD"] = str(BUILD)  # for bochs/run.py, from any folder


@dataclass(frozen=True)
class Prime:
    name: str
    p: int

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def degrees(self) -> tuple[int, ...]:
        return (1, 2) if self.p % 4 == 3 else (1,)


def built_primes(build: Path) -> dict[str, Prime]:
    listing = build / "gen/primes.txt"
    lines = listing.read_text().splitlines() if listing.exists() else []
    return {name: Prime(name, int(p, 16)) for name, _, p in map(str.split, lines)}


# What `make PRIMES=...` built.  A test that needs some of them says so: @pytest.mark.needs("p434").
PRIMES = built_primes(BUILD)


def build_lacks(*primes: str) -> str | None:
    absent = [name for name in primes if name not in PRIMES]
    return f"the build's PRIMES lack {', '.join(absent)}" if absent else None


# The flags of /proc/cpuinfo that each back end needs, from the slowest back end to the fastest.
NEEDS = {
    "base": set(),
    "adx": {"bmi2", "adx"},
    "avx2": {"avx2"},
    "fma": {"bmi2", "adx", "avx2", "avx512f", "avx512dq", "avx512vl"},
    "ifma": {"bmi2", "adx", "avx2", "avx512f", "avx512dq", "avx512vl", "avx512ifma"},
}
CPU_FLAGS = set(Path("/proc/cpuinfo").read_text().split())

# What a test lacks when a tool is missing.  CI must have every tool, so there such a skip fails.
NOT_INSTALLED = "is not installed"


def missing(tool: str) -> str | None:
    return None if shutil.which(tool) else f"{tool} {NOT_INSTALLED}"


def require(*tools: str) -> None:
    """Skips the test that is running unless these programs are installed."""
    import pytest  # the Sage scripts use this module too, without pytest

    for reason in filter(None, map(missing, tools)):
        pytest.skip(reason)


def cpu_lacks(backend: str) -> str | None:
    flags = sorted(NEEDS[backend] - CPU_FLAGS)
    return f"this CPU lacks {', '.join(flags)}" if flags else None


def bochs_command(cpu: str, backend: str) -> list[str]:
    script = str(ROOT / "tests/bochs/run.py")
    return [sys.executable, script, "--cpu", cpu, "--env", f"VELU8_BACKEND={backend}"]


@dataclass(frozen=True)
class Runner:
    backend: str
    how: str  # native, emu or bochs
    skip_reason: str | None
    emulated: bool = False  # runs the programs of `make emu`

    @property
    def id(self) -> str:
        return f"{self.backend}-{'emu-' if self.slow and self.emulated else ''}{self.how}"

    @property
    def slow(self) -> bool:
        return self.how == "bochs"

    def path(self, program: str) -> Path:
        return BUILD / ("emu/tests" if self.emulated else "tests") / program

    def run(
        self,
        program: str,
        args: Sequence[object] = (),
        stdin: bytes = b"",
        files: Sequence[Path | str] = (),
    ) -> subprocess.CompletedProcess[bytes]:
        command = [str(self.path(program)), *map(str, args)]
        if self.slow:
            cpu = "tigerlake" if self.id == "ifma-bochs" else "corei7_skylake_x"
            options = [word for file in files for word in ("--file", str(file))]
            command = [*bochs_command(cpu, self.backend), *options, *command]
        env = os.environ | {"VELU8_BACKEND": self.backend}
        return subprocess.run(command, input=stdin, capture_output=True, env=env, check=False)


NATIVE = [Runner(backend, "native", cpu_lacks(backend)) for backend in NEEDS]
EMU = Runner("ifma", "emu", cpu_lacks("fma"), emulated=True)
BOCHS = [Runner(backend, "bochs", missing("bochs")) for backend in ("fma", "ifma")]

# Bochs stands in for adx and avx2 where the CPU cannot run them.
RUNNERS = [*NATIVE, EMU, *BOCHS]
RUNNERS += [Runner(name, "bochs", missing("bochs")) for name in ("adx", "avx2") if cpu_lacks(name)]

FAST = [runner for runner in RUNNERS if not runner.slow]
SLOW = [runner for runner in RUNNERS if runner.slow]
BASE, _, AVX2, *_ = NATIVE
BEST = [runner for runner in NATIVE if not runner.skip_reason][-1]

# Only for a short run of the kernels, where EMU cannot run.
EMU_IN_BOCHS = Runner("ifma", "bochs", missing("bochs"), emulated=True)


# The cases that cmocka programs skipped during this test.  conftest.py reports and clears them.
SKIPPED_CASES: list[str] = []


def assert_passes(result: subprocess.CompletedProcess[bytes]) -> None:
    """For a cmocka program, which must have found some test."""
    errors = result.stderr.decode(errors="replace")
    last_lines = result.stdout.decode(errors="replace")[-400:]
    assert result.returncode == 0, f"exit status {result.returncode}\n{errors[:8000]}\n{last_lines}"
    skipped = sorted(set(re.findall(r"^\[  SKIPPED \] (\w+)$", errors, re.M)))
    assert skipped or re.search(r"PASSED  \] [1-9]", errors), errors
    SKIPPED_CASES.extend(skipped)
