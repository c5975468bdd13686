"""For `make test-long`: the runs of CSIDH and CTIDH that take too long for `make check`."""

import pytest

from tests.protocols.csidh_checks import (
    CIRCL,
    CTIDH,
    FILES,
    LARGE,
    METHODS,
    SETS,
    SQALE,
    VECTOR,
    assert_acts,
    assert_circl,
    assert_exchanges,
    exchanges_of,
    layouts_of,
    noted,
    sqale_answers,
    succeeded,
    vectors_of,
    with_inverses,
)
from tests.support.runners import AVX2, BEST, FAST, SLOW
from tools.csidh_replay import call, check, secret_key, wrong_actions

BATCH = 8
small = pytest.mark.needs("csidh512")


def progress(runner, name, text):
    print(f"\n{runner.id} {name}: {text}", end=" ", flush=True)


# ---- The 511-bit sets ----


@small
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("status", CIRCL)
def test_all_cases_of_circl(runner, status):
    assert_circl(runner, status)


@small
@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("name", FILES)
def test_eight_exchanges_in_bochs(runner, name):
    assert_exchanges(runner, name, exchanges_of(name)[:BATCH])


@small
@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("name", SETS)
def test_every_method_and_layout_in_bochs(runner, name):
    for option, count in (dict.fromkeys(METHODS, BATCH) | layouts_of(runner)).items():
        assert_acts(runner, name, [option], count)


# ---- The large sets ----


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("name", CTIDH)
def test_all_exchanges_of_highctidh(runner, name):
    cases = exchanges_of(name)
    for first in range(0, len(cases), BATCH):
        assert_exchanges(runner, name, cases[first : first + BATCH], ["threads=2"] if first else [])
        progress(runner, name, f"{min(first + BATCH, len(cases))} of {len(cases)} exchanges")


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("name", LARGE)
def test_every_vector_of_sage(runner, name):
    assert not list(check(runner, vectors_of(name)))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", [*CTIDH, SQALE[0]])
@pytest.mark.parametrize("runner", [AVX2])
def test_every_method_agrees_on_lanes(runner, name, method):
    assert_acts(runner, name, ["wide", method], 2)


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("name", CTIDH)
@pytest.mark.parametrize("count", [1, BATCH])
def test_whole_keys_in_bochs(runner, name, count):
    assert_acts(runner, name, [], count)


@pytest.mark.needs("sqale4096", "sqale9216")
def test_all_answers_of_the_authors_of_sqale():
    assert_exchanges(BEST, "sqale4096", [sqale_answers("sqale4096")], ["threads=2"])
    sk, pk = (bytes.fromhex(sqale_answers("sqale9216")[x]) for x in ("secret", "public"))
    assert succeeded(call(BEST, ["sqale9216", "public", "threads=2"], [sk])) == [pk]


@pytest.mark.parametrize("runner", [*VECTOR, *SLOW])
@pytest.mark.parametrize("name", SQALE)
def test_sqale_on_vector_tables(runner, name):
    if runner.slow and name == "sqale9216":
        pytest.skip("this would take Bochs many hours")
    assert not wrong_actions(runner, [name, "vartime"], noted(name, "large degrees"))
    progress(runner, name, "one item")
    assert not wrong_actions(runner, [name, "vartime"], with_inverses(name, "large degrees", BATCH))


@pytest.mark.parametrize("name", SQALE)
def test_sqale_commutes_alone_in_a_batch_and_in_variable_time(name):
    keys = succeeded(call(BEST, [name, "keygen"], [b""] * 2))
    alice, bob = succeeded(call(BEST, [name, "public", "threads=2"], keys))
    progress(BEST, name, "both public keys")
    (shared,) = succeeded(call(BEST, [name, "shared", "threads=3"], [bob], keys[:1]))
    progress(BEST, name, "Alice's secret")
    assert shared not in (alice, bob, bytes(len(shared)))
    exponents = secret_key(memoryview(keys[1]).cast("b").tolist(), "i")
    assert succeeded(call(BEST, [name, "vartime", "threads=2"], [alice], [exponents])) == [shared]
