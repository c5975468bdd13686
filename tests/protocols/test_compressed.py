"""Compressed SIKE: the official answers, the sign of a ciphertext, and the rules that take a hash.

test_sike.c has what it shares with the plain sets, and test_compression.c the rest."""

from functools import cache

import pytest

from formats import rsp_file
from formats.sike_sets import COMPRESSED
from tests.protocols.test_sike import all_answers, each_set
from tests.support.runners import BEST, FAST, SLOW
from tests.support.sike_answers import (
    OFFICIAL_FILES,
    UNSIGNED_DIGESTS,
    answer,
    flip,
    message_of,
    shake,
    unsigned_digest,
)
from tools.kem import call

P434 = COMPRESSED["SIKEp434_compressed"]
OTHERS = [runner for runner in FAST if runner != BEST]


def official_answers(name):
    """With the library's sign."""
    entries = all_answers(BEST, name)
    assert unsigned_digest(COMPRESSED[name], entries) == UNSIGNED_DIGESTS[name]
    return entries


@cache
def first_answers(name):
    """The first test shows that they are official."""
    return answer(BEST, COMPRESSED[name], range(9))


def column(entries, key):
    return [entry[key] for entry in entries]


@each_set(COMPRESSED)
def test_all_answers_are_official_up_to_a_sign_that_follows_our_rule(name):
    s, entries = COMPRESSED[name], official_answers(name)
    assert entries[:9] == first_answers(name)
    for entry in entries:
        assert s.with_our_sign(s.negated(entry["ct"])) == entry["ct"]
        assert entry["ss"] == shake(message_of(s, entry) + entry["ct"], s.ss)

    path = OFFICIAL_FILES / f"compressed/PQCkemKAT_{s.sk}.rsp"
    if not path.exists():
        pytest.skip("their digest matches, but ../shared/vectors/sike has no official files")
    records = rsp_file.parse(path.read_bytes()).records
    official = [{key: value.data for key, value in record.items()} for record in records]
    assert unsigned_digest(s, official) == UNSIGNED_DIGESTS[name]
    received = call(BEST, s, "decaps", column(official, "ct"), column(official, "sk"))
    assert received == [column(official, "ss")]


@pytest.mark.needs("p434")
def test_the_digest_sees_every_change_but_the_common_sign():
    *others, last = first_answers(P434.name)

    def digest_with(**change):
        return unsigned_digest(P434, [*others, last | change])

    negated, official = P434.negated(last["ct"]), digest_with()
    assert digest_with(ct=negated) == official
    assert digest_with(ct=negated[: P434.scalar] + last["ct"][P434.scalar :]) != official
    for key in ("pk", "sk", "ct"):
        assert digest_with(**{key: flip(last[key], 8 * len(last[key]) - 1)}) != official


@each_set(COMPRESSED, "base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_each_back_end_gives_the_same_bytes_in_a_batch_and_alone(runner, name):
    for numbers in (range(1), range(1, 9)):
        expected = first_answers(name)[numbers.start : numbers.stop]
        assert answer(runner, COMPRESSED[name], numbers) == expected


@each_set(COMPRESSED)
@pytest.mark.parametrize("runner", OTHERS)
@pytest.mark.repeated
def test_each_back_end_gives_all_answers(runner, name):
    assert all_answers(runner, name) == official_answers(name)


@pytest.mark.needs("p434")
@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.repeated
def test_bochs_gives_the_first_answers(runner):
    assert answer(runner, P434, range(8)) == first_answers(P434.name)[:8]


@each_set(COMPRESSED)
def test_the_other_sign_decapsulates_to_the_hash_of_m_and_itself(name):
    s, entries = COMPRESSED[name], first_answers(name)[:8]
    ct = [s.negated(entry["ct"]) for entry in entries]
    expected = [shake(message_of(s, e) + c, s.ss) for e, c in zip(entries, ct, strict=True)]
    assert call(BEST, s, "decaps", ct, column(entries, "sk")) == [expected]


def damaged(s, ct, other):
    """Each field of a ciphertext in turn.  `other` is a valid one for another key."""
    curve, square = 4 * s.scalar, 4 * s.scalar + s.element

    def put(at, data):
        return ct[:at] + data + ct[at + len(data) :]

    return [
        *(flip(ct, 8 * s.scalar * k + 1) for k in range(4)),
        flip(ct, 8 * s.scalar - 1),  # out of range, where a residue has spare bits
        put(0, s.negated(ct)[: 2 * s.scalar]),  # P' alone is negated
        put(0, bytes(curve)),  # the kernel is infinity
        flip(ct, 8 * curve),  # an ordinary curve
        flip(ct, 8 * square - 1),  # out of range
        put(curve, (2).to_bytes(s.element, "little")),
        put(curve, bytes(s.element)),
        flip(ct, 8 * square),
        flip(ct, 8 * square + 1),  # neither 0 nor 1
        flip(ct, 8 * square + 8),  # the index
        put(square + 1, b"\xff"),
        flip(ct, 8 * s.ct - 1),  # c1
        bytes(s.ct),
        b"\xff" * s.ct,
        other,
    ]


@each_set(COMPRESSED, "base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_a_damaged_ciphertext_gives_the_hash_of_s_and_itself(runner, name):
    s, (entry, other, *_) = COMPRESSED[name], first_answers(name)
    batch = damaged(s, entry["ct"], other["ct"])
    expected = [shake(entry["sk"][: s.message] + ct, s.ss) for ct in batch]
    batch.insert(3, entry["ct"])
    expected.insert(3, entry["ss"])
    assert call(runner, s, "decaps", batch, [entry["sk"]] * len(batch)) == [expected]


@each_set(COMPRESSED)
def test_extreme_secret_keys_work_and_the_lowest_and_excess_bits_are_ignored(name):
    s = COMPRESSED[name]
    scalars = [0, 1, 2**s.scalar_bits - 2, 256**s.scalar - 1]
    coins = [b"s" * s.message + k.to_bytes(s.scalar, "little") for k in scalars]
    pk, sk = call(BEST, s, "keygen", coins)
    assert sk[0] == sk[1] and sk[0].startswith(coins[0] + pk[1])
    assert sk[2] == sk[3] and sk[2].startswith(coins[2] + pk[3])
    ct, ss = call(BEST, s, "encaps", pk, [b"m" * s.message] * len(pk))
    assert call(BEST, s, "decaps", ct, sk) == [ss]
