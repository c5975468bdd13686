"""The shared library, through ctypes, which releases the GIL in every call."""

import ctypes
import functools
import operator
import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_size_t, c_uint, c_uint32, c_void_p
from itertools import count, takewhile
from pathlib import Path
from typing import Any, SupportsIndex

from ._errors import Error

MAX_THREADS = 1024

# The statuses of <velu8/core.h>, from 0.
CAUSES = (
    *("ok", "argument", "memory", "thread", "random", "backend_unknown", "backend_unsupported"),
    *("name", "field_degree", "range", "singular", "kernel_order", "ell_composite"),
    *("ell_unsupported", "hasse", "two_over_fp", "ordinary", "key_space", "no_fp2"),
    *("ell_repeated", "no_model", "not_isomorphic", "needs_fp2", "torsion_order", "point_count"),
    *("not_torsion", "not_basis", "no_theta", "off_curve", "not_isotropic", "no_gluing"),
    *("product_midway", "no_splitting", "signature", "prime_size", "prime_even"),
    *("prime_composite", "no_runtime", "csidh_field", "csidh_ells", "csidh_bounds", "not_ctidh"),
)

_P = c_void_p
_ACTION = (c_int, _P, c_size_t, _P, _P, _P, _P, _P)
_CONVERSION = (c_int, _P, c_size_t, _P, _P, _P)
# Each function's result type, then those of its arguments.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "backend": (c_char_p,),
    "strerror": (c_char_p, c_int),
    "pool_create": (c_int, _P, c_uint),
    "pool_destroy": (None, _P),
    "prime_name": (c_char_p, c_size_t),
    "field_find": (c_int, _P, c_char_p, c_uint),
    "field_bytes": (c_size_t, _P),
    "field_prime": (None, _P, _P),
    "plan_create": (c_int, _P, _P, c_uint32, c_uint32, c_size_t, c_uint),
    "plan_destroy": (None, _P),
    "isogeny": (c_int, _P, c_size_t, _P, _P, _P, _P, _P, _P, _P),
    "csidh_find": (c_int, _P, c_char_p),
    "csidh_ell": (c_uint32, _P, c_size_t),
    "csidh_sk_bytes": (c_size_t, _P),
    "csidh_keygen": (c_int, _P, c_size_t, _P),
    "csidh_validate": (c_int, _P, c_size_t, _P, _P, _P),
    "csidh_shared": _ACTION,
    "csidh_action": _ACTION,
    "csidh_action_vartime": _ACTION,
    "csidh_pk_to_a": _CONVERSION,
    "csidh_pk_from_a": _CONVERSION,
}


def _load() -> ctypes.CDLL:
    path = os.environ.get("VELU8_LIBRARY") or str(Path(__file__).with_name("libvelu8.so"))
    try:
        library = ctypes.CDLL(os.path.abspath(path))
        for name, (result, *arguments) in _FUNCTIONS.items():
            function = getattr(library, f"velu8_{name}")
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"velu8 cannot load its library: {error}.  Install the package with pip, or set "
            "VELU8_LIBRARY to the path of a libvelu8.so of the same version."
        ) from None
    return library


lib = _load()


def error_of(status: int) -> Error:
    cause = CAUSES[status] if status < len(CAUSES) else f"status_{status}"
    return Error(cause, lib.velu8_strerror(status).decode())


def check(status: int, each: Sequence[int] = ()) -> None:
    """Raises for an error of the whole call: a status that is no item's in `each`."""
    if status and status not in each:
        error = error_of(status)
        if error.cause == "memory":
            raise MemoryError(str(error))
        raise OSError(str(error)) if error.cause in ("thread", "random") else error


def buffer(size: int) -> Any:  # noqa: ANN401
    return ctypes.create_string_buffer(size)


def statuses(items: int) -> Any:  # noqa: ANN401
    return (c_int * items)()


def pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def thread_count(threads: SupportsIndex) -> int:
    if not 1 <= (number := operator.index(threads)) <= MAX_THREADS:
        raise Error("argument", f"threads is {number}, and must be 1 to {MAX_THREADS}")
    return number


@contextmanager
def pool_of(threads: int) -> Iterator[c_void_p]:
    """A pool for one call, so that no thread is ever left over at a fork."""
    pool = c_void_p()
    if threads > 1:
        check(lib.velu8_pool_create(ctypes.byref(pool), threads))
    try:
        yield pool
    finally:
        lib.velu8_pool_destroy(pool)


class Field:
    """Fp or Fp2.  Elements are the library's bytes."""

    def __init__(self, name: str, degree: int) -> None:
        self.name, self.degree = name, degree
        self.handle = c_void_p()
        check(lib.velu8_field_find(ctypes.byref(self.handle), name.encode(), degree))
        self.size: int = lib.velu8_field_bytes(self.handle)
        self.infinity: bytes = b"\xff" * self.size
        p = buffer(self.size // degree)
        lib.velu8_field_prime(self.handle, p)
        self.p = int.from_bytes(p, "little")

    def coordinates(self, element: bytes) -> list[int]:
        return [
            int.from_bytes(part, "little") for part in pieces(element, self.size // self.degree)
        ]

    def element(self, coordinates: Sequence[int]) -> bytes:
        """Missing coordinates are zero."""
        if not all(0 <= coordinate < self.p for coordinate in coordinates):
            raise Error("range", f"an integer is negative or not below {self.name}: reduce it")
        parts = (part.to_bytes(self.size // self.degree, "little") for part in coordinates)
        return b"".join(parts).ljust(self.size, b"\0")


field_of: Callable[[str, int], Field] = functools.cache(Field)


class Plan:
    def __init__(self, field: Field, ell: int, e: int, points: int, threads: int) -> None:
        self.handle = c_void_p()
        place = ctypes.byref(self.handle)
        check(lib.velu8_plan_create(place, field.handle, ell, e, points, threads))
        # Not at exit, when a daemon thread may still be using it.
        weakref.finalize(self, lib.velu8_plan_destroy, self.handle).atexit = False


plan_of = functools.lru_cache(maxsize=64)(Plan)


@functools.cache
def _primes() -> dict[str, int]:
    names = takewhile(bool, map(lib.velu8_prime_name, count()))
    return {name: field_of(name, 1).p for name in map(bytes.decode, names)}


def primes() -> dict[str, int]:
    """The primes that this build of the library has, by name."""
    return dict(_primes())


def name_of(prime: str | SupportsIndex) -> str:
    """The name in this build of a prime, which is given by its name or its value."""
    wanted = prime if isinstance(prime, str) else operator.index(prime)
    for name, p in _primes().items():
        if wanted in (name, p):
            return name
    which = repr(wanted) if isinstance(wanted, str) else f"of {wanted.bit_length()} bits like this"
    raise Error(
        "name",
        f"this build has no prime {which}; it has {', '.join(_primes())}.  "
        'Install it again with PRIMES="name=expression" to add one',
    )


def backend() -> str:
    """The back end in use: "ifma", "fma", "avx2", "adx" or "base"."""
    _primes()  # raises if VELU8_BACKEND names one that cannot run
    name: bytes = lib.velu8_backend()
    return name.decode()


def version() -> str:
    text: bytes = lib.velu8_version()
    return text.decode()
