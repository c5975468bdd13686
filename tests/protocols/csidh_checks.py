"""What the tests of CSIDH share: the sets, their vectors, and checks that serve any set."""

import json
import math
import struct
from collections import Counter
from functools import cache

import pytest

from formats import csidh_file
from formats.csidh_file import KEY_SPACES, PRIMES, prime_of, sets_of
from tests.support.cases import each_prime
from tests.support.runners import BEST, FAST
from tests.support.vectors import VECTOR_FOLDER
from tools.csidh_replay import (
    KEY_SPACE,
    OK,
    ORDINARY,
    RANGE,
    actions_in,
    call,
    inverse,
    secret_key,
    spoiled,
    wrong_actions,
)
from tools.project import ROOT

SETS = sets_of("csidh512")
CTIDH = each_prime(["ctidh1024", "ctidh2048"], usual=PRIMES)
SQALE = each_prime(["sqale4096", "sqale9216"], usual=PRIMES)
LARGE = [*CTIDH, *SQALE]

METHODS = ["lockstep", "extra-dummy", "extra-infinity", "combined"]
NARROW = {"x1": 1, "x2": 2, "x4": 4}
FILES = {"ctidh511": "ctidh511", "ctidh512": "ctidh512", "csidh512": "csidh512_reference"}
VECTOR = [runner for runner in FAST if runner.backend in ("avx2", "fma", "ifma")]


def succeeded(items):
    assert {status for status, _ in items} == {OK}
    return [result for _, result in items]


def shared_file(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"there is no ../shared/{name}")
    return json.loads(path.read_text())


# ---- Sage's actions ----


@cache
def vectors_of(prime):
    return csidh_file.read(VECTOR_FOLDER / f"csidh/{prime}.json")


def noted(name, note):
    actions = [action for action in vectors_of(name).actions if action.note == note]
    assert actions
    return actions


def with_inverses(name, note, count):
    """That many, no two neighbours alike."""
    actions = noted(name, note)
    return ([*actions, *map(inverse, actions)] * count)[:count]


def lanes_of(name, count):
    """That many actions, no two neighbours alike."""
    actions = actions_in(name, vectors_of(prime_of(name)))[::-1]
    return ([*actions, *map(inverse, actions)] * count)[:count]


def layouts_of(runner):
    """Those for fewer than eight items, and how many each holds."""
    return {"half": 4} if runner.backend == "avx2" else NARROW


def assert_acts(runner, name, options, count):
    assert not wrong_actions(runner, [name, "action", *options], lanes_of(name, count))


# ---- Key spaces ----


def assert_bounds_hold(name):
    space, keys = KEY_SPACES[name], []
    for k, (batch, bound) in enumerate(space.batches):
        if (
            k % 11
            and k + 1 < len(space.batches) > 100
            and space.bounds[k - 1 : k + 2] == [bound] * 3
        ):
            continue  # a sample of a long run of equal bounds, with both its ends
        sign = (1, -1)[k % 2]
        for excess in (1, 2, -1) if space.parity else (1,):
            key = space.corner(sign, 0)
            key[batch[-1]] += -sign * excess if len(batch) > 1 else sign * excess
            assert not space.holds(key)
            keys.append(secret_key(key))
    keys += [secret_key([extreme] * sum(space.sizes)) for extreme in (-128, 127, 64)]
    for first in range(0, len(keys), 300):
        found = call(BEST, [name, "public"], keys[first : first + 300])
        assert set(found) == {(KEY_SPACE, spoiled(name))}


def keys_within(primes, bound):
    return sum(2**k * math.comb(primes, k) * math.comb(bound, k) for k in range(primes + 1))


def uneven_exponents(space, keys):
    """Each value's count against its share of the key space.  Chance stays within 8 sigma."""
    for batch, bound in space.batches:
        values = range(-bound, bound + 1, 1 + space.parity)
        shares = {e: keys_within(len(batch) - 1, bound - abs(e)) for e in values}
        for k in batch:
            counts = Counter(key[k] for key in keys)
            for e, share in shares.items():
                mean = len(keys) * share / sum(shares.values())
                if abs(counts[e] - mean) > 8 * math.sqrt(mean) + 8:
                    yield k, e


def assert_uniform(name, calls):
    space = KEY_SPACES[name]
    found = [item for _ in range(calls) for item in call(BEST, [name, "keygen"], [b""] * 400)]
    keys = [struct.unpack(f"{len(key)}b", key) for key in succeeded(found)]
    assert len(set(keys)) == len(keys) and all(map(space.holds, keys))
    assert not list(uneven_exponents(space, keys))


# ---- Other implementations ----


def column(cases, member):
    return [bytes.fromhex(case[member]) for case in cases]


def unpacked(runner, name, keys):
    return succeeded(call(runner, [name, "from_nibbles"], keys)) if name == "csidh512" else keys


def exchanges_of(name):
    cases = shared_file(f"vectors/csidh/{FILES.get(name, name)}.json")["vectors"]
    assert len(cases) == {"csidh512": 8, "ctidh2048": 4}.get(name, 16)
    return cases


def assert_exchanges(runner, name, cases, options=(), sides=("alice", "bob")):
    for own in sides:
        other = "bob" if own == "alice" else "alice"
        sk = unpacked(runner, name, column(cases, f"{own}_secret"))
        found = call(runner, [name, "public", *options], sk)
        assert succeeded(found) == column(cases, f"{own}_public")
        found = call(runner, [name, "shared", *options], column(cases, f"{other}_public"), sk)
        assert succeeded(found) == column(cases, "shared_secret")


def sqale_answers(name):
    return shared_file("vectors/csidh/sqale.json")[name]


CIRCL = {
    "valid": 100,
    "invalid_shared_secret": 64,
    "invalid_public_key1": 100,
    "invalid_public_key2": 64,
}


def assert_circl(runner, status, step=1):
    cases = shared_file("vectors/csidh/circl_csidh_testvectors.json")["Vectors"]
    assert Counter(case["status"] for case in cases) == CIRCL
    cases = [case for case in cases if case["status"] == status][::step]

    def matches(found, member):
        return {a == b for a, b in zip(succeeded(found), column(cases, member), strict=True)}

    sk = unpacked(runner, "csidh512", column(cases, "Pr1"))
    found = call(runner, ["csidh512", "public"], sk)
    assert matches(found, "Pk1") == {status != "invalid_public_key1"}
    if status == "invalid_public_key2":
        pk = column(cases, "Pk2")
        p = PRIMES["csidh512"].p
        expected = [RANGE if int.from_bytes(k, "little") >= p else ORDINARY for k in pk]
        assert [item[0] for item in call(runner, ["csidh512", "validate"], pk)] == expected
        assert [item[0] for item in call(runner, ["csidh512", "shared"], pk, sk)] == expected
    elif status != "invalid_public_key1":
        found = call(runner, ["csidh512", "shared"], column(cases, "Pk2"), sk)
        assert matches(found, "Ss") == {status == "valid"}
