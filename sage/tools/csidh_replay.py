"""Calls CSIDH, and compares its results with vectors.  Needs no Sage."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace

from formats.csidh_file import KEY_SPACES, PRIMES, SHORT, Action, Vectors, prime_of, sets_of
from tools import batches
from tools.runners import Runner

# The numbers of <velu8/core.h>.
OK, RANGE, SINGULAR, ORDINARY, KEY_SPACE = 0, 9, 10, 16, 17


def public_key(set_name: str, a: int) -> bytes:
    prime = PRIMES[prime_of(set_name)]
    return ((a << 8 * prime.key_bytes) % prime.p).to_bytes(prime.key_bytes, "little")


def spoiled(set_name: str) -> bytes:
    return b"\xff" * PRIMES[prime_of(set_name)].key_bytes


def secret_key(exponents: Sequence[int], code: str = "b") -> bytes:
    return struct.pack(f"<{len(exponents)}{code}", *exponents)


def call(runner: Runner, words: Sequence[str], *arrays: Sequence[bytes]) -> list[tuple[int, bytes]]:
    """Each item's status and result.  The words are a set, a call and its options."""
    statuses, results = batches.call(runner, f"csidh_{words[1]}", words[0], words[2:], *arrays)
    return list(zip(statuses, results[0] if results else [b""] * len(statuses), strict=True))


def inverse(action: Action) -> Action:
    exponents = [-e for e in action.exponents]
    return Action(f"{action.note}, inverse", action.result, exponents, action.curve)


def planted(action: Action, prime: str) -> Action:
    """A planted fault: the result is replaced by its twist, as a wrong sign would do."""
    return replace(action, note="planted", result=-action.result % PRIMES[prime].p)


def wrong_actions(runner: Runner, words: Sequence[str], actions: list[Action]) -> list[str]:
    """The notes of the actions that the library gets wrong."""
    keys = [secret_key(a.exponents, "i" if words[1] == "vartime" else "b") for a in actions]
    found = call(runner, words, [public_key(words[0], a.curve) for a in actions], keys)
    pairs = zip(actions, found, strict=True)
    return [a.note for a, item in pairs if item != (OK, public_key(words[0], a.result))]


def actions_in(name: str, vectors: Vectors) -> list[Action]:
    return [a for a in vectors.actions if a.note != SHORT and KEY_SPACES[name].holds(a.exponents)]


def check(runner: Runner, vectors: Vectors) -> Iterator[str]:
    """Yields the failures of each action and its inverse, in every set that has its key."""
    prime = vectors.prime
    calls = {(name, "action"): actions_in(name, vectors) for name in sets_of(prime)}
    for words, actions in (calls | {(prime, "vartime"): vectors.actions}).items():
        if not actions:
            continue
        cases = [*actions, *map(inverse, actions), planted(actions[0], prime)]
        wrong = wrong_actions(runner, words, cases)
        if "planted" not in wrong:
            yield f"{' '.join(words)}: the planted fault was not caught"
        yield from (f"{' '.join(words)}: {note}" for note in wrong if note != "planted")

    curves = {a.note: (a.result, OK) for a in vectors.actions}
    curves |= {note: (a, ORDINARY) for note, a in vectors.ordinary.items()}
    yield from wrong_statuses(runner, prime, curves)


def wrong_statuses(runner: Runner, prime: str, curves: dict[str, tuple[int, int]]) -> Iterator[str]:
    """Validates each A, and yields a message where the status is not the expected one."""
    found = call(runner, [prime, "validate"], [public_key(prime, a) for a, _ in curves.values()])
    for (note, (_, expected)), (status, _) in zip(curves.items(), found, strict=True):
        if status != expected:
            yield f"validate: {note}: status {status}"
