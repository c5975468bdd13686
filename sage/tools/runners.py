"""The ways to run each back end on this machine: natively, emulated, or in Bochs."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.project import BUILD

# The flags of /proc/cpuinfo that each back end needs, from the slowest back end to the fastest.
NEEDS = {
    "base": set(),
    "adx": {"bmi2", "adx"},
    "avx2": {"avx2"},
    "fma": {"bmi2", "adx", "avx2", "avx512f", "avx512dq", "avx512vl"},
    "ifma": {"bmi2", "adx", "avx2", "avx512f", "avx512dq", "avx512vl", "avx512ifma"},
}
CPU_FLAGS = set(Path("/proc/cpuinfo").read_text().split())

# How the reason for a skip ends when a tool is missing.
NOT_INSTALLED = "is not installed"


def missing(tool: str) -> str | None:
    return None if shutil.which(tool) else f"{tool} {NOT_INSTALLED}"


def cpu_lacks(backend: str) -> str | None:
    flags = sorted(NEEDS[backend] - CPU_FLAGS)
    return f"this CPU lacks {', '.join(flags)}" if flags else None


@dataclass(frozen=True)
class Runner:
    backend: str
    how: str  # native, emu or bochs
    skip_reason: str | None
    emulated: bool = False  # runs the programs of `make emu`
    emulator: tuple[str, ...] = ()  # the command that starts Bochs

    @property
    def id(self) -> str:
        return f"{self.backend}-{'emu-' if self.slow and self.emulated else ''}{self.how}"

    @property
    def slow(self) -> bool:
        return self.how == "bochs"

    def path(self, program: str) -> Path:
        """Of the driver, which filters/ holds."""
        return BUILD / ("emu/tools" if self.emulated else "tools") / program

    def run(
        self, program: str, args: Sequence[object] = (), stdin: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        command = [str(self.path(program)), *map(str, args)]
        if self.slow:
            cpu = "tigerlake" if self.id == "ifma-bochs" else "corei7_skylake_x"
            options = ["--cpu", cpu, "--env", f"VELU8_BACKEND={self.backend}"]
            command = [*self.emulator, *options, *command]
        env = os.environ | {"VELU8_BACKEND": self.backend, "VELU8_BUILD": str(BUILD)}
        return subprocess.run(command, input=stdin, capture_output=True, env=env, check=False)


NATIVE = [Runner(backend, "native", cpu_lacks(backend)) for backend in NEEDS]
EMU = Runner("ifma", "emu", cpu_lacks("fma"), emulated=True)


def every_runner(emulator: Sequence[str]) -> list[Runner]:
    """`emulator` is the command that runs a program in Bochs.  It serves fma and ifma on any CPU,
    and adx and avx2 on one that lacks them."""
    emulated = ["fma", "ifma", *filter(cpu_lacks, ("adx", "avx2"))]
    bochs = (Runner(name, "bochs", missing("bochs"), emulator=tuple(emulator)) for name in emulated)
    return [*NATIVE, EMU, *bochs]
