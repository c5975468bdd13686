"""The 511-bit sets against the vectors of Sage and of other implementations."""

import itertools
import random
from dataclasses import replace

import pytest

from formats import csidh_file
from formats.csidh_file import KEY_SPACES, PRIMES, SHORT
from tests.protocols.csidh_checks import (
    CIRCL,
    FILES,
    METHODS,
    NARROW,
    SETS,
    VECTOR,
    assert_acts,
    assert_bounds_hold,
    assert_circl,
    assert_exchanges,
    assert_uniform,
    exchanges_of,
    layouts_of,
    shared_file,
    uneven_exponents,
    vectors_of,
)
from tests.support.cases import case
from tests.support.runners import BEST, FAST, SLOW, assert_passes
from tests.support.vectors import VECTOR_FOLDER
from tools.csidh_replay import (
    ORDINARY,
    actions_in,
    call,
    check,
    planted,
    public_key,
    secret_key,
    spoiled,
    wrong_actions,
)

pytestmark = pytest.mark.needs("csidh512")


VECTORS = vectors_of("csidh512")
STYLES = ["ctidh511", "csidh512-oayt", "csidh512-dummyfree"]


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


@pytest.mark.parametrize("name", SETS)
def test_a_key_just_outside_each_bound_is_refused(name):
    assert_bounds_hold(name)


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


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.lengthy
@pytest.mark.repeated("base", "adx")
def test_exchanges_of_highctidh_and_the_reference_code(runner, name):
    assert_exchanges(runner, name, exchanges_of(name)[: None if runner == BEST else 8])


@pytest.mark.parametrize("status", CIRCL)
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.lengthy
def test_the_cases_of_circl(runner, status):
    """A sample.  long_csidh.py has them all."""
    assert_circl(runner, status, 8 if runner in (BEST, *VECTOR) else 32)
