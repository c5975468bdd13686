"""The 511-bit sets against the vectors of Sage and of other implementations."""

import itertools
import json
import math
import random
import struct
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from formats import csidh_file
from formats.csidh_file import KEY_SPACES, PRIMES, SHORT, prime_of, sets_of
from tests.support.cases import case
from tests.support.runners import BEST, FAST, SLOW, assert_passes
from tests.support.vectors import VECTOR_FOLDER
from tools.csidh_replay import (
    KEY_SPACE,
    OK,
    ORDINARY,
    RANGE,
    actions_in,
    call,
    check,
    inverse,
    planted,
    public_key,
    secret_key,
    spoiled,
    wrong_actions,
)
from tools.project import ROOT

pytestmark = pytest.mark.needs("csidh512")


@cache
def vectors_of(prime):
    return csidh_file.read(VECTOR_FOLDER / f"csidh/{prime}.json")


VECTORS = vectors_of("csidh512")
SETS = sets_of("csidh512")
STYLES = ["ctidh511", "csidh512-oayt", "csidh512-dummyfree"]
METHODS = ["lockstep", "extra-dummy", "extra-infinity", "combined"]
NARROW = {"x1": 1, "x2": 2, "x4": 4}
FILES = {"ctidh511": "ctidh511", "ctidh512": "ctidh512", "csidh512": "csidh512_reference"}
VECTOR = [runner for runner in FAST if runner.backend in ("avx2", "fma", "ifma")]


def shared_file(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"there is no ../shared/{name}")
    return json.loads(path.read_text())


def lanes_of(name, count):
    """That many actions, no two neighbours alike."""
    actions = actions_in(name, vectors_of(prime_of(name)))[::-1]
    return ([*actions, *map(inverse, actions)] * count)[:count]


def layouts_of(runner):
    """Those for fewer than eight items, and how many each holds."""
    return {"half": 4} if runner.backend == "avx2" else NARROW


def assert_acts(runner, name, options, count):
    assert not wrong_actions(runner, [name, "action", *options], lanes_of(name, count))


# ---- Sage ----


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base", "adx")
def test_every_set_agrees_with_sage_and_inverts(runner):
    assert not list(check(runner, VECTORS))


def test_the_vectors_reach_every_set_and_commute():
    by_note = {action.note: action for action in VECTORS.actions}
    assert by_note["Alice on Bob's curve"].result == by_note["Bob on Alice's curve"].result
    for name in SETS:
        notes = {action.note for action in actions_in(name, VECTORS)}
        assert {"Alice", f"{name}, random", f"{name}, all negative"} <= notes


def test_a_wrong_vector_is_caught():
    alice = VECTORS.actions[0]
    assert wrong_actions(BEST, ["ctidh511", "action"], [planted(alice, "csidh512"), alice]) == [
        "planted"
    ]
    lie = replace(VECTORS, actions=[alice], ordinary={"a lie": 0})
    assert list(check(BEST, lie)) == ["validate: a lie: status 0"]


@pytest.mark.parametrize(
    ("old", "new"),
    [('"version": 1', '"version": 2'), ('"result":"', '"result":"x'), (":[", ":[0,"), ("]}\n", "")],
)
def test_a_malformed_file_is_refused(tmp_path, old, new):
    path = tmp_path / "vectors.json"
    path.write_text((VECTOR_FOLDER / "csidh/csidh512.json").read_text().replace(old, new))
    with pytest.raises(ValueError, match=r"vectors\.json: not version 1"):
        csidh_file.read(path)


# ---- Methods and layouts ----


def with_each_style(values):
    """Every pair, of which `make check` takes one for each value."""
    pairs = itertools.product(enumerate(STYLES), enumerate(values))
    return [case(name, value, repeated=j != k % len(STYLES)) for (j, name), (k, value) in pairs]


@pytest.mark.parametrize(("name", "method"), with_each_style(METHODS))
def test_every_method_agrees_on_modelled_lanes(name, method):
    assert_acts(BEST, name, ["model", "wide", method], 8)


@pytest.mark.parametrize("layout", NARROW)
@pytest.mark.parametrize("name", STYLES)
def test_every_narrow_layout_agrees_on_modelled_lanes(name, layout):
    assert_acts(BEST, name, ["model", layout], NARROW[layout])


@pytest.mark.parametrize("threads", [2, 3, 4, 8])
@pytest.mark.parametrize("name", STYLES)
def test_one_action_agrees_on_any_team(name, threads):
    assert_acts(BEST, name, ["scalar", f"team={threads}"], 1)


@pytest.mark.parametrize("name", STYLES)
@pytest.mark.parametrize("runner", VECTOR)
@pytest.mark.lengthy
def test_every_method_layout_and_count_agrees(runner, name):
    for method in METHODS:
        assert_acts(runner, name, [method], 8)
    for layout, count in layouts_of(runner).items():
        assert_acts(runner, name, [layout], count)
    for count in (1, 2, 3, 5, 7, 9):
        assert_acts(runner, name, [], count)


@pytest.mark.parametrize("runner", [runner for runner in SLOW if runner.backend == "ifma"])
@pytest.mark.repeated
def test_eight_lanes_of_ctidh_agree_with_sage(runner):
    """The short actions run these kernels, and the modelled lanes this glue."""
    assert_acts(runner, "ctidh511", [], 8)


@pytest.mark.parametrize("runner", SLOW)
def test_short_actions_agree_with_sage(runner):
    actions = [action for action in VECTORS.actions if action.note == SHORT]
    assert not wrong_actions(runner, ["csidh512", "vartime"], actions)


# ---- Key spaces and other rules ----


def test_the_key_spaces_are_the_published_ones():
    published = shared_file("params/csidh.json")
    for name, prime in PRIMES.items():
        assert (published[name]["primes"], int(published[name]["p"], 16)) == (prime.ells, prime.p)
    csidh = published["csidh512"]
    assert KEY_SPACES["csidh512"].bounds == [csidh["reference_bound"]] * len(csidh["primes"])
    assert KEY_SPACES["csidh512-oayt"].bounds == csidh["oayt"]["bounds"]
    assert KEY_SPACES["csidh512-dummyfree"].bounds == csidh["dummy_free"]["bounds"]
    for name in ("ctidh511", "ctidh512", "ctidh1024", "ctidh2048"):
        assert KEY_SPACES[name].sizes == published[name]["batch_sizes"]
        assert KEY_SPACES[name].bounds == published[name]["batch_bounds"]
    for name in ("sqale4096", "sqale9216"):
        assert KEY_SPACES[name].bounds == published[name]["dummy_free_bounds"]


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


@pytest.mark.parametrize("name", SETS)
def test_a_key_just_outside_each_bound_is_refused(name):
    assert_bounds_hold(name)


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


@pytest.mark.parametrize("name", SETS)
def test_keys_are_uniform_in_their_space(name):
    assert_uniform(name, 10)
    space, source = KEY_SPACES[name], random.Random(1)
    assert next(uneven_exponents(space, [space.draw(source) for _ in range(4000)]))


@pytest.mark.parametrize("options", [[], ["model", "wide"], ["model", "combined"]], ids=" ".join)
@pytest.mark.parametrize("name", STYLES)
def test_the_unvalidated_action_ends_on_ordinary_curves(name, options):
    curves = [public_key(name, a) for a in VECTORS.ordinary.values()]
    keys = [secret_key(VECTORS.actions[0].exponents)] * len(curves)
    assert set(call(BEST, [name, "action", *options], curves, keys)) == {(ORDINARY, spoiled(name))}


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base")
def test_the_rules_of_the_header_hold(runner):
    assert_passes(runner.run("test_csidh", [] if runner == BEST else ["--short"]))


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.lengthy
@pytest.mark.repeated("base", "adx", "avx2", "fma")
def test_sets_of_ones_own_agree_with_the_reference(runner):
    assert_passes(runner.run("test_csidh_create", []))


@pytest.mark.parametrize("runner", [runner for runner in FAST if runner != BEST])
def test_fewer_sets_of_ones_own_agree_on_the_other_back_ends(runner):
    assert_passes(runner.run("test_csidh_create", ["--short"]))


def test_a_tiny_field_reveals_no_sign():
    assert_passes(BEST.run("test_csidh_reveals", []))


# ---- Other implementations ----


def column(cases, member):
    return [bytes.fromhex(case[member]) for case in cases]


def succeeded(items):
    assert {status for status, _ in items} == {OK}
    return [result for _, result in items]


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


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.lengthy
@pytest.mark.repeated("base", "adx")
def test_exchanges_of_highctidh_and_the_reference_code(runner, name):
    assert_exchanges(runner, name, exchanges_of(name)[: None if runner == BEST else 8])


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


@pytest.mark.parametrize("status", CIRCL)
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.lengthy
def test_the_cases_of_circl(runner, status):
    """A sample.  long_csidh.py has them all."""
    assert_circl(runner, status, 8 if runner in (BEST, *VECTOR) else 32)
