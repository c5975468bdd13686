"""Building less than everything: BACKENDS, `make object`, and what an edit assembles again."""

import re

import backends
import pytest

from tests.packaging.tools import (
    INCLUDE,
    USER,
    assert_user_runs,
    make,
    make_command,
    output,
    run,
    symbols,
)

PRIME = "mine=2^128-173"


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("", "base adx avx2 fma ifma"),
        ("base", "base"),
        ("ifma", "adx ifma"),
        ("avx2", "base adx avx2"),
        ("avx2,base", "base avx2"),
        (" ifma avx2 ", "adx avx2 ifma"),
    ],
)
def test_a_vector_back_end_brings_the_scalar_one_that_it_borrows(text, chosen):
    assert backends.choose(text) == chosen.split()


@pytest.mark.parametrize("text", ["avx512", "$(shell false)", "base;adx"])
def test_an_unknown_back_end_is_refused_as_text(text, tmp_path):
    result = run(*make_command(BUILD=tmp_path / "out", BACKENDS=text))
    assert result.returncode != 0
    assert f"BACKENDS: '{text.split()[0]}' is not all, native or base, adx" in result.stderr
    assert not (tmp_path / "out/gen").exists()


def test_make_object_needs_one_prime(tmp_path):
    assert "needs a PRIME" in run(*make_command("object", BUILD=tmp_path)).stderr
    assert "composite" in run(*make_command("object", BUILD=tmp_path, PRIME="a=2^200")).stderr


def test_one_prime_on_one_back_end_as_one_object(checkout):
    """One story, since each step reuses the objects of the one before."""
    options = {"tree": checkout, "CFLAGS": "-O0", "PRIME": "mine"}
    make("build/gen/primes.mk", PRIMES=f"p434 {PRIME}", BACKENDS="base", **options)
    make("object", **options)
    joined, program = checkout / "build/velu8_mine.o", checkout / "user"
    names = symbols("--defined-only", joined)
    assert "velu8_mine_base_fp2_mul" in names
    assert not [name for name in names if re.match("velu8_(p434|mine_(adx|avx2|i?fma))", name)]
    listed = (checkout / "c/exports.txt").read_text()
    public = {*re.findall(r"^\w+$", listed, re.M), "velu8_field_find_mine"}
    assert symbols("--defined-only", "--extern-only", joined) == public

    output("cc", INCLUDE, USER, joined, "-pthread", "-o", program)
    assert_user_runs(program, VELU8_BACKEND="")
    assert run(program, VELU8_BACKEND="avx2").returncode == 1

    def assembled_after_editing(source):
        (checkout / "asm" / source).touch()
        return set(
            re.findall(r"-o build/object/kernels/mine_base_(\w+)\.o", make("object", **options))
        )

    assert assembled_after_editing("curve/points.inc") == {"fp_curve", "fp2_curve"}
    assert assembled_after_editing("csidh/elligator.inc") == {"fp_csidh"}
    assert assembled_after_editing("isogeny/small.inc") == {"fp_isogeny", "fp2_isogeny"}

    make("clean", tree=checkout)
    assert not (checkout / "build").exists()
