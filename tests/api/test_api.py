"""The public API: its cmocka programs, and the choice of a back end."""

import pytest

from tests.support.cases import DISTINCT, LEAST, USUAL, case, glob, up_to
from tests.support.given import LOOPED, ONE_MOD_4, given
from tests.support.given import USUAL as USUAL_GIVEN
from tests.support.runners import (
    BASE,
    BEST,
    FAST,
    SLOW,
    assert_passes,
    bochs_command,
    require,
    run,
    valgrind,
)

INSTRUMENTED = [
    *(f"test_{name}" for name in ("field", "curve", "isogeny", "refusals", "teams", "sike")),
    *(f"test_{name}" for name in ("small_operations", "smooth", "lanes", "isomorphism")),
    *("test_torsion", "test_compression", "test_theta"),
]
# These watch the stack or the heap, which memcheck and the sanitizers would take over.
PROGRAMS = [*INSTRUMENTED, "test_limits", "test_resources", "test_theta_limits", "test_create"]
UNKNOWN, UNSUPPORTED = "NULL 5 5", "NULL 6 6"


def output(*command, backend=None):
    result = run(*command, VELU8_BACKEND=backend)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode().strip()


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("program", PROGRAMS)
def test_the_rules_of_the_headers_hold(runner, program):
    """The scalar back ends share their glue, so only the best one takes several primes."""
    short = runner.backend in ("base", "adx") and runner != BEST
    primes = glob(up_to(1100, DISTINCT) or [LEAST.name])
    assert_passes(runner.run(program, ["--short"] if short else ["--prime", primes]))


WITH_FIELD_TESTS = ("field", "curve", "small_operations", "isogeny", "smooth", "isomorphism")
WITH_FIELD_TESTS += ("torsion", "theta", "limits", "theta_limits")


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base", "adx")
@pytest.mark.parametrize("name", WITH_FIELD_TESTS)
@pytest.mark.parametrize(
    "prime", [given(USUAL_GIVEN), given(ONE_MOD_4), given(LOOPED, repeated=True)]
)
def test_the_rules_of_the_headers_hold_in_a_field_made_at_run_time(runner, name, prime):
    assert_passes(runner.run(f"test_{name}", ["--short", "--prime", prime]))


@pytest.mark.parametrize("runner", [BEST])
@pytest.mark.parametrize("prime", [given(1048415 * 2**1004 - 1), given(1045949 * 2**2028 - 1)])
def test_the_largest_theta_chains_keep_to_their_limits(runner, prime):
    assert_passes(runner.run("test_theta_limits", ["--short", "--prime", prime, "a_chain*"]))


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.repeated("fma-bochs")
@pytest.mark.parametrize(
    ("program", "cases"),
    [
        ("test_teams", "results_depend_on_neither*"),
        case("test_sike", "a_bad_public_key*", repeated=True),
        # Most of their time goes to the reference, and the vectors make the same calls in Bochs.
        *(
            case(f"test_{name}", "*", repeated=True)
            for name in ("field", "curve", "isogeny", "teams")
        ),
        *(
            case(f"test_{name}", "*", repeated=True)
            for name in ("small_operations", "smooth", "lanes", "isomorphism", "torsion", "theta")
        ),
    ],
)
def test_the_rules_of_the_headers_hold_in_bochs(runner, program, cases):
    assert_passes(runner.run(program, ["--short", cases]))


MEMCHECKED = ("test_field", "test_curve", "test_isogeny", "test_sike")


@pytest.mark.parametrize("program", [case(p, repeated=p not in MEMCHECKED) for p in INSTRUMENTED])
def test_memcheck_finds_nothing(program):
    """The sanitizers see the glue of the repeated ones.  Their kernels run under Valgrind here or
    in constant_time/."""
    leaks = ["--leak-check=full", "--errors-for-leak-kinds=definite", "--show-leak-kinds=definite"]
    assert_passes(valgrind(*leaks, BASE.path(program), "--short", "!any_*", VELU8_BACKEND="base"))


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
@pytest.mark.parametrize(
    "command",
    [
        case(f"test_kernels --calls 1 --prime {USUAL and USUAL.name}"),
        case("test_kernels --calls 1 --field fp --kernel mul --prime *"),
        *(
            case(f"test_kernels --calls 1 --prime {p}", needs=[p], repeated=True)
            for p in ("p751", "csidh512", "p_test")
        ),
        case("test_sike --short", repeated=True),
    ],
)
def test_base_and_avx2_need_no_more_than_dispatch_asks(cpu, command):
    require("qemu-x86_64")
    program, *arguments = command.split()
    assert_passes(
        run("qemu-x86_64", "-cpu", cpu, BASE.path(program), *arguments, VELU8_BACKEND=None)
    )
