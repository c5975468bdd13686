"""A short seeded run of parsers.py."""

import pytest

from tests.fuzz.parsers import TARGETS, expression, fuzz, vector_file

RUNS = 2000
# The primes of their seeds.
NEEDS = {"vectors": ["p434"], "responses": ["p377"], "signatures": ["p324"]}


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


def test_a_file_that_does_not_read_back_is_found(monkeypatch):
    true_encode = vector_file._encode

    def longer_note(value, kind):
        is_note = kind == "text" and value not in vector_file.KINDS
        return f"{value}!" if is_note else true_encode(value, kind)

    monkeypatch.setattr(vector_file, "_encode", longer_note)
    with pytest.raises(AssertionError, match="does not read back"):
        fuzz(*TARGETS["vectors"], RUNS, seed=1)
