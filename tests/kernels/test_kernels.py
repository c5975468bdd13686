"""Every kernel against GMP, through test_kernels.c, and in Bochs against the scalar kernels too."""

import re

import pytest

from tests.support.cases import DISTINCT, each_prime, glob, repeated, up_to
from tests.support.runners import BASE, EMU, EMU_IN_BOCHS, FAST, SLOW, assert_passes
from tools.project import PRIMES, ROOT

LISTS = "".join(path.read_text() for path in ROOT.glob("asm/*/kernels.def"))
KERNELS = re.findall(r"^ROW\(\w+, (\w+)", LISTS, re.M)

# The kernels with instructions of their own.  The others are lists of calls.
MULTIPLIERS = ["mul", "sqr"]
CORE = [*MULTIPLIERS, "load", "store", "add", "sub", "select", "cswap", "shuffle", "equal"]
CORE += ["sum_product", "sum_add", "sum_sub", "sum_reduce"]
CORE += ["theta_hadamard", "theta_hadamard_across"]

# These spread one item over the lanes, so no scalar table has them.
ACROSS = [name for name in KERNELS if name.endswith("_across")]

# Each of these is slow.
ROOTS = ["sqrt", "origin2_only", "xdifference", "isomorphism", "lift", "two_torsion"]
ROOTS += ["theta_roots", "hinted_difference"]

# Bochs runs every kernel up to this size; long_primes.py takes the larger primes.
WHOLE_IN_BOCHS = up_to(1024)


def assert_agrees(runner, prime, kernels, *options):
    assert_passes(runner.run("test_kernels", ["--prime", prime, "--kernel", kernels, *options]))


def digests(runner, prime, fields, kernels):
    """By prime, table, kernel and item."""
    result = runner.run("kernel_digests", [prime, fields, kernels])
    assert result.returncode == 0, result.stderr
    rows = [line.split() for line in result.stdout.decode().splitlines()]
    return {(*row[:3], item[0]): item[2:] for row in rows for item in row[3:]}


def assert_equals_scalar(runner, prime, fields="*", kernels="*"):
    """Returns the kernels that ran."""
    expected = digests(BASE, prime, fields, kernels)
    found = digests(runner, prime, fields, kernels)
    assert expected.keys() <= found.keys()
    for (name, table, kernel, item), digest in found.items():
        scalar = expected[name, table.partition("x")[0], kernel, item]
        assert digest == scalar, (name, table, kernel, item)
    return {kernel for _, _, kernel, _ in found}


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("prime", PRIMES)
def test_cores_agree_with_gmp(runner, prime):
    """144 rounds let every pair of patterns meet."""
    bits = PRIMES[prime].bits
    assert_agrees(runner, prime, glob(CORE), "--rounds", 144 if bits <= 1024 else 2**16 // bits)


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("prime", each_prime())
def test_formulas_agree_with_gmp(runner, prime):
    bits = PRIMES[prime].bits
    others = "!" + glob(CORE + ROOTS * (runner.emulated and bits > 2048))[1:]
    amount = ["--rounds", 2**13 // bits] if bits <= 2048 else ["--calls", 1]
    assert_agrees(runner, prime, others, *amount)


# Each run takes several primes, since Bochs takes seconds to start.
KINDS = up_to(1024, DISTINCT)
FORMULAS = [name for name in KINDS if name not in ("p248", "p751", "ctidh1024")] or KINDS
LARGE = [name for name in PRIMES if name not in WHOLE_IN_BOCHS]
IN_BOCHS = {
    "linear": (KINDS, [name for name in CORE if name not in MULTIPLIERS], "fp", 2),
    "multipliers": (KINDS, MULTIPLIERS, "*", 2),
    "other multipliers": ([n for n in WHOLE_IN_BOCHS if n not in KINDS], MULTIPLIERS, "fp", 2),
    "across": (FORMULAS, ACROSS, "*", 2),
    "looped": ([n for n in LARGE if n in up_to(2048) + DISTINCT], CORE, "fp", 1),
    "looped inverses": (up_to(2048, LARGE)[:1], ["inv", "is_square"], "fp", 1),
}


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("part", IN_BOCHS)
def test_cores_agree_with_gmp_in_bochs(runner, part):
    primes, kernels, fields, calls = IN_BOCHS[part]
    if not primes:
        pytest.skip("the build's PRIMES have none of that size")
    assert_agrees(runner, glob(primes), glob(kernels), "--calls", calls, "--field", fields)


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize(
    "primes",
    [FORMULAS, *repeated(*([p] for p in WHOLE_IN_BOCHS if p not in FORMULAS))],
    ids=" ".join,
)
def test_kernels_equal_the_scalar_ones_in_bochs(runner, primes):
    if not primes:
        pytest.skip("the build's PRIMES have none of that size")
    ran = assert_equals_scalar(runner, glob(primes))
    if any(2 in PRIMES[prime].degrees for prime in primes):
        assert ran | set(CORE + ACROSS) == set(KERNELS)


if EMU.skip_reason:

    @pytest.mark.needs("p434", "ctidh1024")
    @pytest.mark.parametrize("runner", [EMU_IN_BOCHS])
    def test_emulated_multiplications_agree_with_gmp(runner):
        assert_agrees(runner, "p434", glob(MULTIPLIERS), "--calls", 2, "--field", "fp?(x1|2x1)")
        assert_agrees(runner, "ctidh1024", glob(MULTIPLIERS), "--calls", 1, "--field", "fp")


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("extreme", "the value is wrong"),
        ("magnitude", "the magnitude is above 1"),
        ("alias", "aliasing changes the result"),
        ("overrun", "memory beside an operand is overwritten"),
        ("input", "an input is overwritten"),
        ("mxcsr", "MXCSR is not restored"),
    ],
)
def test_a_planted_fault_is_caught(fault, complaint):
    prime = next(iter(PRIMES))
    options = ["--prime", prime, "--field", "fp", "--kernel", "mul", "--fault", fault]
    result = BASE.run("test_kernels", options)
    assert result.returncode == 1
    assert f"{prime}_base_fp mul, call" in result.stderr.decode()
    assert complaint in result.stderr.decode()


@pytest.mark.needs("p324")
@pytest.mark.parametrize("runner", FAST)
def test_a_product_splits_in_every_theta_structure(runner):
    assert_passes(runner.run("test_splitting", []))
