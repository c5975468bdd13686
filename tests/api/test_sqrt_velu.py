"""Polynomials and square-root Vélu, through their cmocka programs."""

import pytest

from tests.support.runners import BASE, BEST, FAST, SLOW, assert_passes, valgrind

# The C code is the same on every back end, and test_kernels.py has the leaves on each.


@pytest.mark.parametrize("runner", [BEST])
def test_polynomials_agree_with_gmp(runner):
    assert_passes(runner.run("test_poly"))


@pytest.mark.needs("csidh512")
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base", "adx")
def test_square_root_velu_equals_velu(runner):
    assert_passes(runner.run("test_sqrt_velu", ["!*1000*"] if runner.emulated else []))


@pytest.mark.needs("csidh512")
@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.repeated("fma-bochs")
def test_square_root_velu_fills_real_lanes(runner):
    assert_passes(runner.run("test_sqrt_velu", ["--short"]))


@pytest.mark.needs("csidh512", "p_test")
def test_the_cost_of_a_grid_follows_its_calls():
    assert_passes(BASE.run("test_grid_cost"))


@pytest.mark.needs("csidh512")
@pytest.mark.parametrize("program", ["test_poly", "test_sqrt_velu"])
def test_memcheck_finds_nothing(program):
    assert_passes(valgrind(BASE.path(program), "--short", VELU8_BACKEND="base"))
