"""The counts behind `make predict` are those of the back end that they name."""

import subprocess

import pytest

from bench.model.listing import disassemble
from tools.project import BUILD

pytestmark = pytest.mark.needs("p434")


def calls(backend, items):
    command = [BUILD / "bench/model/count", backend, "SIKEp434", str(items)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return {(row[0], row[1]): (float(row[2]), float(row[3])) for row in map(str.split, lines)}


@pytest.mark.parametrize("backend", ["fma", "ifma"])
def test_eight_exchanges_share_each_call_of_the_wide_table(backend):
    """Key generation takes 137 isogenies of degree 3 and one ladder, encapsulation twice 108 of
    degree 4 and two ladders.  The two on a fixed basis take one addition for each bit."""
    counted, table = calls(backend, 8), f"p434_{backend}_fp2"
    assert counted[table, "isog3"][0] == 137 / 8
    assert counted[table, "isog4"][0] == 2 * 108 / 8
    assert counted[table, "ladder3"] == (1 / 8, 216 / 8)
    assert counted[table, "ladder3_step"][0] == (217 + 216) / 8


def test_one_exchange_takes_the_narrow_tables():
    assert calls("ifma", 1)["p434_ifma_fp2x1", "isog3"][0] == 137


def test_the_model_follows_the_windows_of_an_exponent():
    """A root in Fp takes a squaring for each bit of (p - 3)/4, less those of the first window."""
    code = disassemble(BUILD / "linked" / "p434_ifma.so")
    pieces = code.pieces(code.symbols["velu8_p434_ifma_fp_sqrt.body"], {}, 10**7)
    squaring = max(code.pieces(code.symbols["velu8_p434_ifma_fp_sqr.body"], {}, 10**7), key=len)
    assert 434 - 8 <= pieces.count(squaring) <= 434
