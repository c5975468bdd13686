"""CSIDH's secret keys: their forms, and drawing them from the caller's source."""

import ctypes
import hashlib
import struct
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager
from typing import Any

from ._errors import Error, named
from ._library import Handle, RandomSource, buffer, check, lib
from ._values import BYTES, bytes_of, is_integer, kind_of

Source = Callable[[int], bytes]
KEYS_AT_ONCE = 256


def is_batch(keys: object) -> bool:
    """A list of integers is one key."""
    return isinstance(keys, list) and not (keys and is_integer(keys[0]))


def exponents_of(key: Any, count: int, code: str) -> tuple[int, ...]:  # noqa: ANN401
    """They must fit the C type that has this code in the `struct` module."""
    if isinstance(key, BYTES):
        key = memoryview(bytes(key)).cast("b")
    if isinstance(key, str | Mapping | Set) or not hasattr(key, "__len__"):
        raise TypeError(f"expected a sequence of integers, not {kind_of(key)}")
    if not all(map(is_integer, exponents := list(key))):
        raise TypeError("expected a sequence of integers, and one is not")
    if len(exponents) != count:
        raise Error("length", f"there are {len(exponents)}, not {count}")
    try:
        return struct.unpack(f"{count}{code}", struct.pack(f"{count}{code}", *exponents))
    except struct.error:
        bits = 8 * struct.calcsize(code)
        raise Error("key_space", f"one does not fit in {bits} signed bits") from None


class _Stream:
    """SHAKE256 of a seed.  hashlib gives only its start, so this doubles the part that it holds."""

    def __init__(self, seed: bytes) -> None:
        self._hash, self._held, self._end = hashlib.shake_256(seed), b"", 0

    def __call__(self, count: int) -> bytes:
        self._end += count
        if self._end > len(self._held):
            self._held = self._hash.digest(2 * self._end)
        return self._held[self._end - count : self._end]


def source_of(seed: object, rng: Any) -> Source | None:  # noqa: ANN401
    if seed is not None and rng is not None:
        raise TypeError("give a seed or an rng, not both")
    if seed is not None:
        return _Stream(named("seed", bytes_of, seed))
    source: Source | None = getattr(rng, "randbytes", rng)
    if source is not None and not callable(source):
        raise TypeError(f"rng: expected a random.Random or a function, not {kind_of(rng)}")
    return source


@contextmanager
def _raising_from_callbacks() -> Iterator[None]:
    """A signal's exception can strike as a callback starts, and ctypes then only reports it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reports: list[Any] = []
    previous = sys.unraisablehook
    try:
        sys.unraisablehook = reports.append
        yield
    finally:
        sys.unraisablehook = previous
    for report in reports:
        if "ctypes callback" in (report.err_msg or ""):
            raise report.exc_value
        previous(report)


def _from_source(function: Any, handle: Handle, count: int, keys: Any, source: Source) -> int:  # noqa: ANN401
    """An exception of the source is carried past the library."""
    raised: list[BaseException] = []

    def fill(_: object, address: int, size: int) -> bool:
        try:
            if len(data := named("rng", bytes_of, source(size))) != size:
                raise Error("length", f"rng: it returned {len(data)} bytes, not {size}")
            ctypes.memmove(address, data, size)
        except BaseException as error:
            raised.append(error)
        return bool(raised)

    with _raising_from_callbacks():
        status: int = function(handle, count, keys, RandomSource(fill), None)
    if raised:
        raise raised[0]
    return status


def draw(handle: Handle, count: int, source: Source | None, highctidh: bool) -> list[Any]:
    size = lib.velu8_csidh_sk_bytes(handle)
    function = lib.velu8_csidh_keygen_highctidh if highctidh else lib.velu8_csidh_keygen_from
    keys: list[Any] = []
    while len(keys) < count:
        data = buffer(size * (part := min(KEYS_AT_ONCE, count - len(keys))))
        if source:
            check(_from_source(function, handle, part, data, source))
        else:
            check(lib.velu8_csidh_keygen(handle, part, data))
        keys += struct.iter_unpack(f"{size}b", data)
    return keys
