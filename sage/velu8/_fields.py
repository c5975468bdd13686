"""The library's fields, by the value of their prime.  Elements are the library's bytes."""

import ctypes
import functools
import operator
from collections.abc import Callable, Sequence
from itertools import count, takewhile
from typing import Any, SupportsIndex

from ._errors import Error
from ._library import Handle, buffer, check, lib, pieces
from ._waiting import directly, interruptibly

Prime = str | SupportsIndex
ALIGNMENT = 64
SHORT_BITS = 1024  # up to which a root or a ladder is no long call


class Field(Handle):
    """Fp or Fp2: with tuned kernels if the build has p, and else made at run time."""

    def __init__(self, p: int, degree: int) -> None:
        data = max(p, 0).to_bytes((p.bit_length() + 7) // 8, "little")
        make, destroy = lib.velu8_field_create, lib.velu8_field_destroy
        super().__init__(make, data, len(data), degree, destroy=destroy)
        self.p, self.degree, self.size = p, degree, degree * len(data)
        self.infinity = b"\xff" * self.size
        self._lane = Handle(lib.velu8_field_with_lanes, self._as_parameter_, 1)
        self._vector_size: int = lib.velu8_vec_size(self._lane)
        self._call = directly if p.bit_length() <= SHORT_BITS else interruptibly

    def coordinates(self, element: bytes) -> list[int]:
        return [
            int.from_bytes(part, "little") for part in pieces(element, self.size // self.degree)
        ]

    def element(self, coordinates: Sequence[int]) -> bytes:
        """Missing coordinates are zero."""
        if not all(0 <= coordinate < self.p for coordinate in coordinates):
            raise Error("range", "an integer is negative or not below p: reduce it")
        parts = (part.to_bytes(self.size // self.degree, "little") for part in coordinates)
        return b"".join(parts).ljust(self.size, b"\0")

    def _memory(self) -> Any:  # noqa: ANN401
        """Two vectors of one lane: room for a point or a curve."""
        memory = buffer(2 * self._vector_size + ALIGNMENT)
        return ctypes.byref(memory, -ctypes.addressof(memory) % ALIGNMENT)

    def _load(self, function: Any, element: bytes) -> Any:  # noqa: ANN401
        check(function(self._lane, memory := self._memory(), element, 1))
        return memory

    def _store(self, function: Any, memory: object) -> bytes:  # noqa: ANN401
        function(self._lane, result := buffer(self.size), memory, 1)
        return bytes(result)

    def is_square(self, element: bytes) -> bool:
        return bool(lib.velu8_is_square(self._lane, self._load(lib.velu8_load, element)))

    def root(self, square: bytes) -> bytes:
        """The one whose first non-zero coordinate is even."""
        vector = self._load(lib.velu8_load, square)
        self._call(lib.velu8_sqrt, self._lane, vector, vector, held=self)
        return self._store(lib.velu8_store, vector)

    def multiple(self, a: bytes, x: bytes, k: int) -> bytes:
        """The x of [k]P, on the curve with the coefficient a."""
        curve, point = self._load(lib.velu8_curve_load, a), self._load(lib.velu8_point_load, x)
        scalar = k.to_bytes((k.bit_length() + 7) // 8, "little"), k.bit_length()
        self._call(lib.velu8_ladder, self._lane, point, point, *scalar, curve, held=self)
        return self._store(lib.velu8_point_store, point)


field_of: Callable[[int, int], Field] = functools.lru_cache(maxsize=64)(Field)


def _built_prime(name: bytes) -> int:
    field = Handle(lib.velu8_field_find, name, 1)
    p = buffer(lib.velu8_field_bytes(field))
    lib.velu8_field_prime(field, p)
    return int.from_bytes(p, "little")


@functools.cache
def _primes() -> dict[str, int]:
    names = takewhile(bool, map(lib.velu8_prime_name, count()))
    return {name.decode(): _built_prime(name) for name in names}


def primes() -> dict[str, int]:
    """The primes that this build has tuned kernels for, by name.  Any other works too."""
    return dict(_primes())


def prime_of(prime: Prime | None) -> int | None:
    """The value of a prime that is given by that, or by its name in this build."""
    if prime is None:
        return None
    if not isinstance(prime, str):
        return field_of(operator.index(prime), 1).p
    if prime not in _primes():
        raise Error(
            "name",
            f"this build has no prime {prime!r}; it has {', '.join(_primes())}.  Give p as an "
            'integer, or install the package again with PRIMES="name=expression"',
        )
    return _primes()[prime]


def backend() -> str:
    """The back end in use: "ifma", "fma", "avx2", "adx" or "base"."""
    _primes()  # raises if VELU8_BACKEND names one that cannot run
    name: bytes = lib.velu8_backend()
    return name.decode()
