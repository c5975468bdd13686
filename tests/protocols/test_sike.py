"""SIKE's official answers, and the rules that take a hash to check."""

import random
from functools import cache

import pytest

from formats.sike_sets import PLAIN, SETS
from tests.support.runners import BASE, BEST, FAST, SLOW
from tests.support.sike_answers import (
    DIGESTS,
    ENTRIES,
    OFFICIAL_FILES,
    answer,
    file_text,
    flip,
    is_official,
    shake,
)
from tools.kem import call


def each_set(names, *repeated_on):
    """Parametrizes `name`.  On those back ends, every prime but p434 counts as repeated."""
    others = [pytest.mark.repeated(*repeated_on)] if repeated_on else []
    sets = [
        pytest.param(s.name, marks=[pytest.mark.needs(s.prime), *others * (s.prime != "p434")])
        for s in map(SETS.get, names)
    ]
    return pytest.mark.parametrize("name", sets)


@cache
def all_answers(runner, name):
    return answer(runner, SETS[name], range(ENTRIES))


def official_answers(name):
    entries = all_answers(BEST, name)
    assert is_official(SETS[name], entries)
    return entries


@each_set(DIGESTS, "base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_official_answers_in_a_batch_and_one_at_a_time(runner, name):
    entries = all_answers(runner, name)
    assert is_official(SETS[name], entries)
    for k in (0, 1, ENTRIES - 1):
        assert answer(runner, SETS[name], range(k, k + 1)) == [entries[k]]


@pytest.mark.needs("p434")
@pytest.mark.parametrize("numbers", [range(8), range(8, 9)], ids=["batch", "single"])
@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.repeated("fma-bochs")
def test_first_official_answers(runner, numbers):
    expected = official_answers("SIKEp434")[numbers.start : numbers.stop]
    assert answer(runner, SETS["SIKEp434"], numbers) == expected


@each_set(DIGESTS)
def test_official_files_match_byte_for_byte(name):
    path = OFFICIAL_FILES / f"PQCkemKAT_{SETS[name].sk}.rsp"
    if not path.exists():
        pytest.skip("no official files in ../shared/vectors/sike; their digests are still checked")
    text = file_text(SETS[name], all_answers(BEST, name))
    assert text.replace("\n", "\r\n").encode().splitlines(True) == path.read_bytes().splitlines(
        True
    )


@pytest.mark.needs("p434")
def test_one_wrong_bit_changes_the_digest():
    *others, last = official_answers("SIKEp434")
    assert not is_official(SETS["SIKEp434"], [*others, last | {"ss": flip(last["ss"], 0)}])


@each_set(PLAIN, "base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_a_malformed_ciphertext_gives_the_hash_of_s_and_itself(runner, name):
    s, draw = SETS[name], random.Random(name).randbytes
    [pk], [sk] = call(runner, s, "keygen", [draw(s.message + s.scalar)])
    m = draw(s.message)
    [ct], [ss] = call(runner, s, "encaps", [pk], [m])
    assert ss == shake(m + ct, s.ss)

    one = (1).to_bytes(s.pk // 3, "little")
    malformed = [
        flip(ct, 0),
        flip(ct, 8 * s.pk),  # in c1
        flip(ct, 8 * s.ct - 1),
        flip(ct, 8 * s.pk - 1),  # out of range
        bytes(s.ct),  # no curve
        b"\xff" * s.ct,
        3 * one + ct[s.pk :],  # a singular curve
        pk + ct[s.pk :],  # points of the other torsion
    ]
    expected = [shake(sk[: s.message] + bad, s.ss) for bad in malformed]
    batch = [*malformed[:3], ct, *malformed[3:]]
    assert call(runner, s, "decaps", batch, [sk] * 9) == [[*expected[:3], ss, *expected[3:]]]
    for k in (1, 4):
        assert call(runner, s, "decaps", [malformed[k]], [sk]) == [[expected[k]]]


@each_set(PLAIN, "base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_extreme_secret_keys_work_and_excess_bits_are_ignored(runner, name):
    s = SETS[name]
    scalars = [0, 2**s.scalar_bits - 1, 256**s.scalar - 1]
    coins = [b"s" * s.message + k.to_bytes(s.scalar, "little") for k in scalars]
    pk, sk = call(runner, s, "keygen", coins)
    assert sk == [coins[0] + pk[0], coins[1] + pk[1], coins[1] + pk[1]]
    assert pk[1] == pk[2]
    ct, ss = call(runner, s, "encaps", pk, [b"m" * s.message] * 3)
    assert call(runner, s, "decaps", ct, sk) == [ss]


@each_set([name for name in PLAIN if name not in DIGESTS])
@pytest.mark.parametrize("runner", [runner for runner in FAST if runner != BASE])
def test_sets_without_official_answers_agree_across_back_ends(runner, name):
    assert answer(runner, SETS[name], range(9)) == answer(BASE, SETS[name], range(9))
