"""A short seeded run of parsers.py."""

import pytest
from parsers import TARGETS, expression, fuzz

RUNS = 2000
NEEDS = {"vectors": ["p434"], "responses": ["p377"]}  # the primes of their seeds


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.needs(*NEEDS.get(n, []))) for n in TARGETS]
)
def test_a_short_run_finds_nothing(name):
    accepted, complaints = fuzz(*TARGETS[name], RUNS, seed=1)
    assert accepted >= 10
    assert complaints >= 5


@pytest.mark.parametrize(
    ("name", "planted", "complaint"),
    [
        ("number", int, "ValueError"),
        ("bounded", lambda value: abs(value) % 2**500, "AssertionError"),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, name, planted, complaint):
    monkeypatch.setattr(expression, name, planted)
    with pytest.raises(AssertionError, match=complaint):
        fuzz(*TARGETS["expression"], RUNS, seed=1)
