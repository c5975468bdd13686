"""The runners of sage/tools, extended to the test programs, and the checks on how those end."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import pytest

from tools import runners
from tools.project import BUILD
from tools.runners import NOT_INSTALLED, missing

EMULATOR = (sys.executable, "-m", "tests.emulator.run")


class Runner(runners.Runner):
    def path(self, program: str) -> Path:
        if program == "driver":
            return super().path(program)
        return BUILD / ("emu/tests" if self.emulated else "tests") / program


RUNNERS = [Runner(**vars(runner)) for runner in runners.every_runner(EMULATOR)]
NATIVE = [runner for runner in RUNNERS if runner.how == "native"]
(EMU,) = (runner for runner in RUNNERS if runner.emulated)
FAST = [runner for runner in RUNNERS if not runner.slow]
SLOW = [runner for runner in RUNNERS if runner.slow]
BASE, _, AVX2, *_ = NATIVE
BEST = [runner for runner in NATIVE if not runner.skip_reason][-1]

# Only for a short run of the kernels, where EMU cannot run.
EMU_IN_BOCHS = replace(EMU, how="bochs", skip_reason=missing("bochs"), emulator=EMULATOR)


def run(*command: object, cwd: Path | None = None, **variables: str | None):
    """With more variables in the environment, or without those that are None."""
    env = {name: value for name, value in (os.environ | variables).items() if value is not None}
    return subprocess.run([*map(str, command)], capture_output=True, env=env, cwd=cwd, check=False)


def valgrind(*command: object, **variables: str):
    """Options may precede the program."""
    require("valgrind")
    options = ["-q", "--error-exitcode=9", "--max-stackframe=2000000", "--read-inline-info=no"]
    return run("valgrind", *options, *command, **variables)


def bochs_command(cpu: str, backend: str) -> list[str]:
    return [*EMULATOR, "--cpu", cpu, "--env", f"VELU8_BACKEND={backend}"]


def require_module(name: str) -> ModuleType:
    """Imports it, or skips the test that is running if a package that it needs is missing."""
    return pytest.importorskip(name, reason=f"a package that {name} needs {NOT_INSTALLED}")


def require(*tools: str) -> None:
    """Skips the test that is running unless these programs are installed."""
    for reason in filter(None, map(missing, tools)):
        pytest.skip(reason)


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
