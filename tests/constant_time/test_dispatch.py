"""Whole calls on CPUs and systems that lack something, and the first calls of many threads.

test_api.py has the choice of a back end itself.
"""

import pytest

from tests.constant_time.subjects import FIELDS, each
from tests.support.runners import BASE, assert_passes, bochs_command, require, run
from tools.project import BUILD, PRIMES

SUBJECTS = [
    FIELDS[-1],
    "--siblings 0 wrong csidh512 1 131 1 1 2",
    "--only *_keygen sike SIKEp434 4",
]
SUBJECTS += ["--only *_@(keygen|vartime) csidh ctidh511 1", "--only @(mul|inv) field ctidh1024 1"]


def emulate(cpu, program, subject, **variables):
    require("qemu-x86_64")
    command = ["qemu-x86_64", "-cpu", cpu, BASE.path(f"constant_time/{program}"), *subject.split()]
    return run(*command, VELU8_BACKEND="", **variables)


@pytest.mark.parametrize("cpu", ["Nehalem", "Haswell", "Broadwell"])
@pytest.mark.parametrize("subject", each(SUBJECTS))
def test_an_older_cpu_meets_no_illegal_instruction_and_is_wiped(cpu, subject):
    assert_passes(emulate(cpu, "leftovers", subject))


def test_an_illegal_instruction_is_caught():
    assert (
        b"Illegal instruction" in emulate("Haswell", "secrets", FIELDS[0], SECRETS_ON="adx").stderr
    )


@pytest.mark.parametrize("registers", ["xmm", "ymm"])
def test_registers_that_the_os_has_not_enabled_are_not_used(registers):
    require("bochs")

    def in_bochs(backend, program, *arguments):
        options = [*bochs_command("tigerlake", backend), "--registers", registers]
        return run(*options, BASE.path(program), *arguments)

    best = b"avx2" if registers == "ymm" else b"adx"
    assert in_bochs("", "which_backend").stdout == best + b" 0 0\n"
    assert in_bochs("fma", "which_backend").stdout == b"NULL 6 6\n"
    assert_passes(in_bochs("", "constant_time/leftovers", "--only", "mul", *FIELDS[0].split()))


def first_use(*arguments):
    fixed_addresses = ["setarch", "-R"] if run("setarch", "-R", "true").returncode == 0 else []
    return run(*fixed_addresses, BUILD / "variants/threads/first_use", *arguments)


def test_first_use_from_many_threads_has_no_race():
    result = first_use()
    assert result.returncode == 0, result.stderr.decode()
    expected = ["sike"] * ("p434" in PRIMES) + ["csidh"] * ("csidh512" in PRIMES)
    assert result.stdout.decode().split()[1:] == expected


def test_a_race_at_first_use_is_caught():
    assert b"ThreadSanitizer: data race" in first_use("plant").stderr
