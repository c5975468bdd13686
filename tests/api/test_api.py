"""The public API: its cmocka programs, and the choice of a back end."""

import pytest

from tests.support.cases import DISTINCT, LEAST, glob, up_to
from tests.support.runners import BASE, BEST, assert_passes, bochs_command, require, run, valgrind
from tools.project import PRIMES

INSTRUMENTED = [
    f"test_{name}" for name in ("field", "curve", "isogeny", "refusals", "teams", "sike")
]
# These two watch the stack or the heap, which memcheck and the sanitizers would take over.
PROGRAMS = [*INSTRUMENTED, "test_limits", "test_resources"]
UNKNOWN, UNSUPPORTED = "NULL 5 5", "NULL 6 6"


def output(*command, backend=None):
    result = run(*command, VELU8_BACKEND=backend)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode().strip()


# Bochs spends most of its time in the reference.  `make test-long` gives it every case.
IN_BOCHS = {
    "test_isogeny": ["short_chains*"],
    "test_refusals": [],
    "test_teams": ["results_depend_on_neither*", "a_large_degree_depends*"],
    "test_limits": ["chains*_fit_the_stack"],
    "test_resources": [],
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_rules_of_the_headers_hold(runner, program):
    """The scalar back ends share their glue, so only the best one takes several primes."""
    short = runner.slow or (runner.backend in ("base", "adx") and runner != BEST)
    patterns = IN_BOCHS.get(program, ["*"]) if runner.slow else ["*"]
    if not patterns:
        pytest.skip("in Bochs, only `make test-long` runs it")
    primes = glob(up_to(1100, DISTINCT) or [LEAST.name])
    for cases in patterns:
        assert_passes(runner.run(program, ["--short", cases] if short else ["--prime", primes]))


@pytest.mark.parametrize("program", INSTRUMENTED)
def test_memcheck_finds_nothing(program):
    leaks = ["--leak-check=full", "--errors-for-leak-kinds=definite", "--show-leak-kinds=definite"]
    assert_passes(valgrind(*leaks, BASE.path(program), "--short", VELU8_BACKEND="base"))


# ---- The choice of a back end ----


def test_each_runner_runs_its_own_back_end(runner):
    result = runner.run("which_backend")
    assert (result.returncode, result.stdout.decode()) == (0, f"{runner.backend} 0 0\n")


@pytest.mark.parametrize("value", [None, ""])
def test_the_default_is_the_best_that_the_cpu_runs(value):
    assert output(BASE.path("which_backend"), backend=value) == f"{BEST.backend} 0 0"


@pytest.mark.parametrize("value", ["avx512", "BASE", "base ", "bas", "basex", "x" * 5000], ids=len)
def test_an_unknown_name_fails_every_find(value):
    assert output(BASE.path("which_backend"), backend=value) == UNKNOWN


@pytest.mark.parametrize(
    ("cpu", "value", "expected"),
    [
        ("Nehalem", None, "base 0 0"),
        ("IvyBridge", None, "base 0 0"),
        ("Haswell", None, "avx2 0 0"),
        ("Broadwell", None, "avx2 0 0"),
        ("Broadwell,-bmi2", None, "avx2 0 0"),
        ("Broadwell,-avx2", None, "adx 0 0"),
        ("Broadwell,-avx2,-bmi2", None, "base 0 0"),
        ("Broadwell,-xsave", None, "adx 0 0"),
        ("Broadwell", "adx", "adx 0 0"),
        ("IvyBridge", "avx2", UNSUPPORTED),
        ("Broadwell,-xsave", "avx2", UNSUPPORTED),
        ("Broadwell", "base", "base 0 0"),
        ("Haswell", "adx", UNSUPPORTED),
        ("Broadwell", "fma", UNSUPPORTED),
        ("Broadwell", "ifma", UNSUPPORTED),
    ],
)
def test_dispatch_on_older_cpus(cpu, value, expected):
    require("qemu-x86_64")
    assert output("qemu-x86_64", "-cpu", cpu, BASE.path("which_backend"), backend=value) == expected


@pytest.mark.parametrize(
    ("cpu", "value", "expected"),
    [
        ("tigerlake", "", "ifma 0 0"),
        ("corei7_skylake_x", "", "fma 0 0"),
        ("corei7_skylake_x", "ifma", UNSUPPORTED),
    ],
)
def test_dispatch_on_cpus_with_avx512(cpu, value, expected):
    require("bochs")
    assert output(*bochs_command(cpu, value), BASE.path("which_backend")) == expected


@pytest.mark.parametrize("cpu", ["Opteron_G1", "Haswell,-bmi2,-fma"])
def test_base_and_avx2_need_no_more_than_dispatch_asks(cpu):
    require("qemu-x86_64")
    emulator = ["qemu-x86_64", "-cpu", cpu]
    for prime in {LEAST.name, *{"p751", "csidh512", "p_test"} & set(PRIMES)}:
        assert_passes(run(*emulator, BASE.path("test_kernels"), "--prime", prime, "--calls", "1"))
    assert_passes(run(*emulator, BASE.path("test_sike"), "--short"))
