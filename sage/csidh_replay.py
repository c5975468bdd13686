"""Calls tests/csidh_filter.c, and compares its results with vectors.  Needs no Sage."""

import struct
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from csidh_file import ELLS, KEY_SPACES, SHORT, Action, P, Vectors

KEY_BYTES = 64
SPOILED = b"\xff" * KEY_BYTES

# The numbers of <velu8/core.h>.
OK, RANGE, SINGULAR, ORDINARY, KEY_SPACE = 0, 9, 10, 16, 17


class Runner(Protocol):
    """As in tests/runners.py."""

    def run(
        self, program: str, args: Sequence[object], stdin: bytes
    ) -> subprocess.CompletedProcess[bytes]: ...


def public_key(a: int) -> bytes:
    return ((a << 8 * KEY_BYTES) % P).to_bytes(KEY_BYTES, "little")


def secret_key(exponents: Sequence[int], code: str = "b") -> bytes:
    return struct.pack(f"<{len(ELLS)}{code}", *exponents)


def call(runner: Runner, words: Sequence[str], *arrays: Sequence[bytes]) -> list[tuple[int, bytes]]:
    """Each item's status and result, for the filter's arguments and input arrays."""
    count = len(arrays[0])
    done = runner.run("csidh_filter", [count, *words], b"".join(map(b"".join, arrays)))
    if done.returncode:
        raise RuntimeError(f"{words}: exit status {done.returncode}: {done.stderr.decode()[-500:]}")
    statuses, results = done.stdout[:count], done.stdout[count:]
    size = len(results) // count
    return [(statuses[k], results[k * size : (k + 1) * size]) for k in range(count)]


def inverse(action: Action) -> Action:
    exponents = [-e for e in action.exponents]
    return Action(f"{action.note}, inverse", action.result, exponents, action.curve)


def planted(action: Action) -> Action:
    """With the twist for a result, which is what a wrong sign would give."""
    return replace(action, note="planted", result=-action.result % P)


def wrong_actions(runner: Runner, words: Sequence[str], actions: list[Action]) -> list[str]:
    """The notes of those that the library gets wrong."""
    keys = [secret_key(a.exponents, "i" if words[1] == "vartime" else "b") for a in actions]
    found = call(runner, words, [public_key(a.curve) for a in actions], keys)
    pairs = zip(actions, found, strict=True)
    return [a.note for a, item in pairs if item != (OK, public_key(a.result))]


def actions_in(name: str, vectors: Vectors) -> list[Action]:
    return [a for a in vectors.actions if a.note != SHORT and KEY_SPACES[name].holds(a.exponents)]


def check(runner: Runner, vectors: Vectors) -> Iterator[str]:
    """What is wrong, of each action and its inverse in every set that holds its key."""
    calls = {(name, "action"): actions_in(name, vectors) for name in KEY_SPACES}
    for words, actions in (calls | {("csidh512", "vartime"): vectors.actions}).items():
        cases = [*actions, *map(inverse, actions), planted(actions[0])]
        wrong = wrong_actions(runner, words, cases)
        if "planted" not in wrong:
            yield f"{' '.join(words)}: the planted fault was not caught"
        yield from (f"{' '.join(words)}: {note}" for note in wrong if note != "planted")

    curves = {a.note: (a.result, OK) for a in vectors.actions}
    curves |= {note: (a, ORDINARY) for note, a in vectors.ordinary.items()}
    found = call(runner, ["csidh512", "validate"], [public_key(a) for a, _ in curves.values()])
    for (note, (_, expected)), (status, _) in zip(curves.items(), found, strict=True):
        if status != expected:
            yield f"validate: {note}: status {status}"
