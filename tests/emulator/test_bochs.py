"""The Bochs runner passes on what a program does, and reports every way in which it can fail."""

import os
import random
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.runners import EMULATOR
from tools.project import BUILD

RUN = Path(__file__).with_name("run.py")
PROBE = BUILD / "bochs" / "probe"
SKYLAKE = ("--cpu", "corei7_skylake_x")

pytestmark = pytest.mark.skipif(not shutil.which("bochs"), reason="Bochs is not installed")


def bochs(*words, stdin=b"", build=BUILD):
    return subprocess.run(
        [*EMULATOR, *map(str, words)],
        input=stdin,
        capture_output=True,
        env={**os.environ, "VELU8_BUILD": str(build)},
        check=False,
    )


def output(*words, **options):
    result = bochs(*words, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("program", ["probe", "probe-static"])
def test_arguments_and_environment_arrive_unchanged(program):
    words = ["a b", "", "--cpu", "$(x)", "ℓ"]  # noqa: RUF001
    result = bochs("--env", "PROBE=x=y", PROBE.with_name(program), "echo", *words)
    assert (result.returncode, result.stderr) == (0, b"x=y")
    assert result.stdout.decode().splitlines() == words


def test_binary_input_comes_back_unchanged():
    data = random.Random(1).randbytes(300_001)
    assert output(PROBE, "cat", stdin=data) == data


def test_only_the_named_files_are_readable():
    assert output("--file", RUN, PROBE, "cat", RUN) == RUN.read_bytes()
    assert bochs("--file", RUN, PROBE, "cat", __file__).returncode == 2


def test_simultaneous_runs_each_pass_on_their_own_status():
    statuses = [0, 1, 255]
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda status: bochs(PROBE, "exit", status), statuses)
    assert [result.returncode for result in results] == statuses


def test_thread_creation_fails_cleanly():
    assert bochs(PROBE, "thread").returncode == 3


def test_tigerlake_has_ifma_and_skylake_lacks_only_that():
    assert output(PROBE, "features") == b"f=1 dq=1 ifma=1\n"
    assert output(*SKYLAKE, PROBE, "features") == b"f=1 dq=1 ifma=0\n"


def test_ifma_multiplies_the_low_52_bits_in_every_lane():
    a, b, c, radix = 2**60 + 2**52 - 4, 2**55 + 0xFEDCBA9876543, 2**62 + 5, 2**52
    products = [(a + lane) % radix * (b % radix) for lane in range(8)]
    expected = [f"{c + product % radix} {c + product // radix}" for product in products]
    assert output(PROBE, "ifma", a, b, c).decode().splitlines() == expected


def test_ifma_is_illegal_on_skylake():
    result = bochs(*SKYLAKE, PROBE, "ifma", 1, 2, 3)
    assert result.returncode == 128 + signal.SIGILL
    assert b"#UD" in result.stderr


@pytest.mark.parametrize("cpu", ["tigerlake", "corei7_skylake_x"])
def test_fma_rounds_only_once(cpu):
    a, b = 2**48 - 12345, 2**48 - 987654321
    c = -int(float(a * b))
    expected = [int(float((a + lane) * b + c)) for lane in range(8)]
    assert expected[0] != 0
    assert list(map(int, output("--cpu", cpu, PROBE, "fma", a, b, c).split())) == expected


@pytest.mark.parametrize(
    ("kind", "name", "vector", "number"),
    [
        ("illegal", "#UD", 6, signal.SIGILL),
        ("misaligned", "#GP", 13, signal.SIGSEGV),
        ("null", "#PF", 14, signal.SIGSEGV),
        ("guard", "#PF", 14, signal.SIGSEGV),
        ("readonly", "#PF", 14, signal.SIGSEGV),
        ("unmasked", "#XM", 19, signal.SIGFPE),
    ],
)
def test_a_fault_is_reported_with_its_vector_and_rip(kind, name, vector, number):
    result = bochs(PROBE, "fault", kind)
    rip = int(result.stdout, 16)
    assert result.returncode == 128 + number
    assert name in result.stderr.decode()
    assert f"(vector {vector}) at RIP {rip:#x}" in result.stderr.decode()


@pytest.mark.parametrize(
    ("kind", "status", "message"),
    [
        ("overflow", 128 + signal.SIGSEGV, b"#PF"),
        ("abort", 128 + signal.SIGABRT, b"raised signal 6"),
        ("triple", 125, b"stopped before the program exited"),
    ],
)
def test_a_program_that_never_exits_fails(kind, status, message):
    result = bochs(PROBE, "fault", kind)
    assert result.returncode == status
    assert message in result.stderr


def test_an_endless_loop_times_out():
    result = bochs("--timeout", 2, PROBE, "fault", "spin")
    assert result.returncode == 124
    assert b"timeout" in result.stderr


def test_bad_input_gets_a_clear_error(tmp_path):
    for result, message in [
        (bochs(RUN), b"not an x86-64 ELF program"),
        (bochs(tmp_path / "absent"), b"No such file"),
        (bochs("--env", "PROBE", PROBE), b"not NAME=VALUE"),
        (bochs(PROBE, build=tmp_path), b"make bochs"),
    ]:
        assert result.returncode != 0
        assert message in result.stderr


def test_a_fused_product_keeps_what_is_left_when_63_bits_cancel():
    a, b, c = (
        float.fromhex(x)
        for x in ("0x1.8f9c0a66a4ecp+47", "-0x1.000000000029p+48", "0x1.8f9c0a66a52cp+95")
    )
    lanes = output(PROBE, "fma", a.hex(), b.hex(), c.hex()).split()
    assert int(lanes[0]) == int(a) * int(b) + int(c) != 0


@pytest.mark.parametrize(("a", "b", "expected"), [(-1, 1, [0, 1]), (2**62, 2**62, [-(2**63), 0])])
def test_adox_carries_as_an_unsigned_addition(a, b, expected):
    assert list(map(int, output(PROBE, "adox", a, b).split())) == expected
