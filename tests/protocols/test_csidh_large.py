"""CTIDH-1024, CTIDH-2048 and the SQALE sets.  long_csidh.py has the runs of many seconds."""

import pytest

from formats.csidh_file import PRIMES, SHORT
from tests.protocols.csidh_checks import (
    CTIDH,
    LARGE,
    SQALE,
    VECTOR,
    assert_acts,
    assert_bounds_hold,
    assert_exchanges,
    assert_uniform,
    exchanges_of,
    noted,
    sqale_answers,
    succeeded,
    vectors_of,
    with_inverses,
)
from tests.support.cases import case, each_prime
from tests.support.runners import AVX2, BEST, FAST, SLOW, assert_passes
from tools.csidh_replay import (
    OK,
    ORDINARY,
    RANGE,
    SINGULAR,
    call,
    planted,
    public_key,
    secret_key,
    spoiled,
    wrong_actions,
    wrong_statuses,
)

# Within each family, a larger set differs only in its constants.
FIRST_CTIDH = each_prime(["ctidh1024", "ctidh2048"], usual=["ctidh1024"])
FIRST_OF_EACH = [*FIRST_CTIDH, *each_prime(["sqale4096", "sqale9216"], usual=["sqale4096"])]
REPEATED_SQALE = case("sqale4096", needs=["sqale4096"], repeated=True)


# ---- Sage ----


@pytest.mark.parametrize("name", FIRST_OF_EACH)
def test_the_greatest_degree_agrees_with_sage(name):
    assert not wrong_actions(BEST, [name, "vartime", "team=2"], noted(name, "large degrees"))


@pytest.mark.parametrize("name", [*CTIDH, SQALE[0]])
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base")
def test_short_actions_agree_with_sage_and_invert(runner, name):
    actions = with_inverses(name, SHORT, 4 if runner in VECTOR else 3)[1:]
    fault = planted(actions[0], name)
    assert wrong_actions(runner, [name, "vartime"], [*actions, fault]) == ["planted"]


@pytest.mark.parametrize("name", FIRST_CTIDH)
@pytest.mark.parametrize("runner", VECTOR)
def test_a_batch_agrees_with_sage(runner, name):
    assert_acts(runner, name, [], 8)


@pytest.mark.parametrize("name", [*CTIDH, REPEATED_SQALE])
def test_a_whole_key_agrees_with_sage(name):
    assert_acts(BEST, name, [], 1)


@pytest.mark.needs("ctidh1024")
@pytest.mark.parametrize(
    ("runner", "count"),
    [case(runner, 4, repeated=True) for runner in SLOW]
    + [(runner, 1) for runner in SLOW if runner.backend == "ifma"],
)
def test_large_degrees_agree_with_sage_in_bochs(runner, count):
    actions = with_inverses("ctidh1024", "large degrees", count)
    assert not wrong_actions(runner, ["ctidh1024", "vartime"], actions)


@pytest.mark.needs("sqale4096")
def test_a_key_of_the_authors_of_sqale():
    sk, pk = (bytes.fromhex(sqale_answers("sqale4096")[f"bob_{x}"]) for x in ("secret", "public"))
    assert succeeded(call(BEST, ["sqale4096", "public"], [sk])) == [pk]


# ---- Lanes and threads ----


@pytest.mark.parametrize("name", FIRST_CTIDH)
@pytest.mark.parametrize("threads", [2, 3, 4, 8])
def test_one_action_agrees_on_any_team(name, threads):
    assert_acts(BEST, name, [f"team={threads}"], 1)


@pytest.mark.needs("ctidh1024")
@pytest.mark.parametrize("runner", [AVX2])
def test_a_team_spreads_one_action_over_lanes(runner):
    assert_acts(runner, "ctidh1024", ["over-base", "team=3"], 1)


@pytest.mark.needs("ctidh1024")
@pytest.mark.parametrize("options", [["threads=2"], ["threads=4"]], ids=" ".join)
@pytest.mark.parametrize("count", [1, 5])
def test_single_and_batch_agree(count, options):
    assert_acts(BEST, "ctidh1024", options, count)


# ---- Keys ----


def test_a_set_exists_if_its_prime_does_and_converts_its_keys():
    assert_passes(BEST.run("test_csidh", ["a_set_*"]))


@pytest.mark.parametrize("name", LARGE)
def test_a_key_just_outside_each_bound_is_refused(name):
    assert_bounds_hold(name)


@pytest.mark.parametrize("name", LARGE)
def test_keys_are_uniform_in_their_space(name):
    assert_uniform(name, 10 if name.startswith("ctidh") else 2)


@pytest.mark.parametrize("name", FIRST_OF_EACH)
def test_validation_refuses_bad_curves(name):
    prime, vectors = PRIMES[name], vectors_of(name)
    curves = {"valid": (vectors.actions[-1].result, OK), "2": (2, SINGULAR), "-2": (-2, SINGULAR)}
    notes = list(vectors.ordinary)[-1 if name == "sqale9216" else 0 :]
    curves |= {note: (vectors.ordinary[note], ORDINARY) for note in notes}
    assert not list(wrong_statuses(BEST, name, curves))
    at_p = prime.p.to_bytes(prime.key_bytes, "little")
    assert call(BEST, [name, "validate"], [at_p, spoiled(name)]) == [(RANGE, b"")] * 2


@pytest.mark.parametrize("name", [*FIRST_CTIDH, REPEATED_SQALE])
def test_the_unvalidated_action_ends_on_an_ordinary_curve(name):
    vectors = vectors_of(name)
    curve = public_key(name, vectors.ordinary["with a point of order 3"])
    key = secret_key(vectors.actions[-1].exponents)
    assert call(BEST, [name, "action", "team=2"], [curve], [key]) == [(ORDINARY, spoiled(name))]


# ---- highctidh ----


@pytest.mark.parametrize("name", CTIDH)
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base", "adx")
def test_a_sample_of_the_exchanges_of_highctidh(runner, name):
    count = 4 if runner in (BEST, *VECTOR) and name == "ctidh1024" else 1
    assert_exchanges(runner, name, exchanges_of(name)[:count], sides=["alice"])
