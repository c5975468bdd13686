"""No subnormal arises on fma.  Its entries mask every exception, so the kernels' tests run in a
copy whose entries unmask the two that a subnormal operand or result raises."""

import struct
from pathlib import Path

import pytest

from tests.support.cases import LEAST, glob
from tests.support.runners import RUNNERS, Runner, assert_passes
from tools.project import PRIMES
from tools.runners import cpu_lacks

DENORMAL, UNDERFLOW = 0x100, 0x800
INTEGER_ROUNDER = struct.pack("<d", 1.5 * 2**52)

# Natively if possible.
FMA = [r for r in RUNNERS if r.backend == "fma" and r.slow == bool(cpu_lacks("fma"))]
KERNELS = "@(load|store|add|sub|mul|sqr|equal|sum_*)"


def sets_mxcsr(value):
    """mov dword [rbp - 16], value; ldmxcsr [rbp - 16]"""
    return bytes.fromhex("c745f0") + struct.pack("<I", value) + bytes.fromhex("0fae55f0")


class Copy(Runner):
    def path(self, program):
        return Path(program)


def run_copy(runner, folder, name, arguments, edit=lambda program: program):
    program = runner.path(name).read_bytes()
    usual, trapping = sets_mxcsr(0x1F80), sets_mxcsr(0x1F80 ^ DENORMAL ^ UNDERFLOW)
    assert usual in program
    copy = folder / "program"
    copy.write_bytes(edit(program.replace(usual, trapping)))
    copy.chmod(0o700)
    return Copy(**vars(runner)).run(str(copy), arguments)


def run_trapping(runner, folder, prime, *options, **edit):
    calls = ["--calls", 2] if runner.slow else []
    return run_copy(runner, folder, "test_kernels", ["--prime", prime, *calls, *options], **edit)


@pytest.mark.parametrize("runner", FMA)
@pytest.mark.parametrize(
    "subject",
    [
        pytest.param("wrong p434 2 2 9 3 11", marks=pytest.mark.needs("p434")),
        pytest.param(
            "--siblings 2 wrong csidh512 1 131 1 1 1", marks=pytest.mark.needs("csidh512")
        ),
    ],
)
def test_no_call_computes_on_memory_that_it_has_not_written(runner, tmp_path, subject):
    """leftovers.c fills the stack and the heap with a subnormal."""
    assert_passes(run_copy(runner, tmp_path, "constant_time/leftovers", subject.split()))


@pytest.mark.parametrize("runner", FMA)
def test_no_operand_or_result_is_subnormal(runner, tmp_path):
    primes = glob(
        [name for name in ("p434", "csidh512", "ctidh1024") if name in PRIMES] or [LEAST.name]
    )
    assert_passes(
        run_trapping(runner, tmp_path, primes, "--field", "fp?(2x1)", "--kernel", KERNELS)
    )


@pytest.mark.parametrize("runner", FMA)
def test_a_subnormal_constant_is_caught(runner, tmp_path):
    """2^-radix, which follows the constant that rounds to integers, becomes 2^-1074."""

    def edit(program):
        for radix in range(40, 53):
            down = INTEGER_ROUNDER + struct.pack("<d", 2.0**-radix)
            program = program.replace(down, INTEGER_ROUNDER + struct.pack("<Q", 1))
        return program

    result = run_trapping(
        runner, tmp_path, LEAST.name, "--field", "fp", "--kernel", "add", edit=edit
    )
    assert b"floating-point exception" in result.stderr.lower().replace(b"g point", b"g-point")
