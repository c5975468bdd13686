"""The shared library, through ctypes, which releases the GIL in every call."""

import ctypes
import os
import weakref
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_size_t, c_uint, c_uint8, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from ._errors import Error
from ._waiting import directly, interruptibly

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

# Where the library's own message is about C's functions or formats.
_MESSAGES = {
    "not_torsion": "the order of a point does not divide n, or an x(P - Q) is wrong or missing",
    "not_ctidh": "highctidh has only ctidh511, ctidh512, ctidh1024 and ctidh2048: leave it False",
}

_P = c_void_p
RandomSource = ctypes.CFUNCTYPE(c_int, _P, _P, c_size_t)


def _batch(pointers: int) -> tuple[Any, ...]:
    """A function of a handle, a count and so many pointers."""
    return c_int, _P, c_size_t, *[_P] * pointers


# Each function's result type, then those of its arguments.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("version", "backend"), (c_char_p,)),
    "strerror": (c_char_p, c_int),
    "prime_name": (c_char_p, c_size_t),
    "pool_create": (c_int, _P, c_uint),
    "field_create": (c_int, _P, _P, c_size_t, c_uint),
    "plan_create_smooth": (c_int, _P, _P, _P, c_size_t, c_size_t, c_uint),
    "torsion_create": (c_int, _P, _P, _P, c_size_t),
    "theta_plan_create": (c_int, _P, _P, c_uint32, c_size_t),
    "csidh_create": (c_int, _P, _P, _P, c_size_t, _P, c_size_t),
    **{
        f"{kind}_destroy": (None, _P)
        for kind in ("pool", "field", "plan", "torsion", "theta_plan", "csidh")
    },
    "field_find": (c_int, _P, c_char_p, c_uint),
    **dict.fromkeys(("csidh_find", "sqisign_find"), (c_int, _P, c_char_p)),
    "field_with_lanes": (c_int, _P, _P, c_uint),
    **dict.fromkeys(("field_bytes", "vec_size", "torsion_scalar_bytes"), (c_size_t, _P)),
    **dict.fromkeys(
        ("csidh_sk_bytes", "sqisign_pk_bytes", "sqisign_signature_bytes"), (c_size_t, _P)
    ),
    "field_prime": (None, _P, _P),
    "csidh_ell": (c_uint32, _P, c_size_t),
    **dict.fromkeys(("load", "point_load", "curve_load"), (c_int, _P, _P, _P, c_size_t)),
    **dict.fromkeys(("store", "point_store"), (None, _P, _P, _P, c_size_t)),
    "is_square": (c_uint8, _P, _P),
    "sqrt": (c_uint8, _P, _P, _P),
    "ladder": (None, _P, _P, _P, _P, c_size_t, _P),
    "csidh_keygen": _batch(1),
    **dict.fromkeys(("csidh_keygen_from", "csidh_keygen_highctidh"), _batch(3)),
    **dict.fromkeys(("csidh_validate", "csidh_pk_to_a", "csidh_pk_from_a"), _batch(3)),
    **dict.fromkeys(("csidh_sk_to_nibbles", "csidh_sk_from_nibbles"), _batch(3)),
    "torsion_basis": _batch(4),
    **dict.fromkeys(("csidh_shared", "csidh_action", "csidh_action_vartime"), _batch(5)),
    **dict.fromkeys(("weil_pairing", "tate_pairing"), _batch(5)),
    **dict.fromkeys(("torsion_log", "sqisign_verify"), _batch(6)),
    **dict.fromkeys(("isogeny", "theta_isogeny"), _batch(7)),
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
    return Error(cause, _MESSAGES.get(cause) or lib.velu8_strerror(status).decode())


def check(status: int, each: Sequence[int] = ()) -> None:
    """Raises for an error of the whole call: a status that is no item's in `each`."""
    if status and status not in each:
        error = error_of(status)
        if error.cause == "memory":
            raise MemoryError(str(error))
        raise OSError(str(error)) if error.cause in ("thread", "random") else error


class Handle:
    """An object of the library, which ctypes passes as its pointer."""

    def __init__(self, make: Any, *arguments: object, destroy: Any = None) -> None:  # noqa: ANN401
        """One that has a `destroy` keeps its arguments, such as its field, until then."""
        pointer = self._as_parameter_ = c_void_p()
        if destroy:  # not at exit, when another thread may still be using it
            weakref.finalize(self, lambda _: destroy(pointer), arguments).atexit = False
        call = interruptibly if destroy else directly
        check(call(make, ctypes.byref(pointer), *arguments, held=self))


def find_set(find: Any, name: str, examples: str) -> Handle:  # noqa: ANN401
    try:
        return Handle(find, name.encode("unicode_escape"))  # no null character may truncate it
    except Error as error:
        hint = f"; names are such as {examples}" if error.cause == "name" else ""
        raise Error(error.cause, f"{name!r}: {error}{hint}") from None


def buffer(size: int) -> Any:  # noqa: ANN401
    return ctypes.create_string_buffer(size)


def pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def version() -> str:
    text: bytes = lib.velu8_version()
    return text.decode()
