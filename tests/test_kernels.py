"""Every kernel against GMP, through test_kernels.c."""

import pytest
from runners import BASE, EMU, EMU_IN_BOCHS, assert_passes

PRIMES = ["p377", "p434", "p503", "p546", "p610", "p697", "p751", "csidh512"]


@pytest.mark.parametrize("prime", PRIMES)
def test_kernels_agree_with_gmp(runner, prime):
    rounds = ["--calls", 2] if runner.slow else []
    assert_passes(runner.run("test_kernels", ["--prime", prime, *rounds]))


def test_no_prime_is_left_out():
    result = BASE.run("test_kernels", ["--prime", f"!({'|'.join(PRIMES)})"])
    assert b"no kernel matches" in result.stderr


if EMU.skip_reason:

    @pytest.mark.parametrize("runner", [EMU_IN_BOCHS])
    def test_emulated_multiplications_agree_with_gmp(runner):
        kernels = "@(load|store|mul|sqr|product|square|reduce|muladd)"
        options = ["--prime", "@(p434|csidh512)", "--kernel", kernels, "--calls", 2]
        assert_passes(runner.run("test_kernels", options))


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("extreme", "the value is wrong"),
        ("weight", "the weight is above 1"),
        ("alias", "aliasing changes the result"),
        ("overrun", "memory beside an operand is overwritten"),
        ("input", "an input is overwritten"),
        ("mxcsr", "MXCSR is not restored"),
    ],
)
def test_a_planted_fault_is_caught(fault, complaint):
    options = ["--prime", "p434", "--field", "fp", "--kernel", "mul", "--fault", fault]
    result = BASE.run("test_kernels", options)
    assert result.returncode == 1
    assert "p434_base_fp mul, call" in result.stderr.decode()
    assert complaint in result.stderr.decode()
