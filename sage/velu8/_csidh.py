"""The CSIDH group action, and key exchange."""

import ctypes
import math
import operator
import struct
from collections.abc import Mapping, Sequence, Set
from itertools import count, takewhile
from typing import Any, SupportsIndex, TypeVar, overload

from . import _library
from ._curves import curve_of, model_of
from ._errors import Batch, Error, named
from ._library import buffer, check, error_of, lib, pieces
from ._values import BYTES, PlainField, Sage, SageField, field_for, is_curve, is_integer, kind_of

Key = bytes | Sequence[SupportsIndex]
Curve = TypeVar("Curve", int, bytes)


def _is_batch(keys: object) -> bool:
    """A list of integers is one key."""
    return isinstance(keys, list) and not (keys and is_integer(keys[0]))


class CSIDH:
    """A parameter set, such as "csidh512" or "ctidh512".

    A curve is Sage's, its A as an integer or an element of Sage's Fp, or the bytes of a public key.
    A secret key is one exponent for each prime of `ells`, as integers or as signed bytes.  A list
    of curves or of keys is a batch, which gives a list of results.
    """

    name: str
    p: int
    ells: tuple[int, ...]

    def __init__(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f'expected a name such as "csidh512", not {kind_of(name)}')
        self._set = ctypes.c_void_p()
        spelled = name.encode("unicode_escape")  # so that a null character cannot truncate it
        named(repr(name), check, lib.velu8_csidh_find(ctypes.byref(self._set), spelled))
        ells = list(takewhile(bool, (lib.velu8_csidh_ell(self._set, k) for k in count())))
        self.name, self.p = name, 4 * math.prod(ells) - 1
        self.ells = tuple(ells[: lib.velu8_csidh_sk_bytes(self._set)])
        self._field = _library.field_of(_library.name_of(self.p), 1)

    def __reduce__(self) -> tuple[type["CSIDH"], tuple[str]]:
        return type(self), (self.name,)

    def __repr__(self) -> str:
        return f"velu8.CSIDH({self.name!r})"

    @overload
    def keygen(self) -> tuple[int, ...]: ...
    @overload
    def keygen(self, count: SupportsIndex) -> list[tuple[int, ...]]: ...
    def keygen(self, count: SupportsIndex | None = None) -> Any:
        """A secret key, or a list of `count`, uniform in the key space, from the system."""
        if (number := 1 if count is None else operator.index(count)) < 0:
            raise Error("argument", f"count is {number}, and must be 0 or more")
        data = buffer(number * len(self.ells))
        check(lib.velu8_csidh_keygen(self._set, number, data))
        keys = list(struct.iter_unpack(f"{len(self.ells)}b", data))
        return keys[0] if count is None else keys

    # fmt: off
    @overload
    def public(self, sk: Key, *, threads: int = 1) -> bytes: ...
    @overload
    def public(self, sk: Sequence[Key], *, threads: int = 1) -> list[bytes]: ...
    # fmt: on
    def public(self, sk: object, *, threads: int = 1) -> Any:
        """The bytes of the public key: the action of sk on the curve A = 0."""
        return self._act(lib.velu8_csidh_action, "b", bytes(self._field.size), sk, threads)

    # fmt: off
    @overload
    def shared(self, curve: Curve, sk: Key, *, threads: int = 1) -> Curve: ...
    @overload
    def shared(self, curve: list[Curve], sk: object, *, threads: int = 1) -> list[Curve]: ...
    @overload
    def shared(self, curve: object, sk: object, *, threads: int = 1) -> Any: ...  # noqa: ANN401
    # fmt: on
    def shared(self, curve: object, sk: object, *, threads: int = 1) -> Any:
        """The action of a secret key of this set on a curve, which is validated first."""
        return self._act(lib.velu8_csidh_shared, "b", curve, sk, threads)

    # fmt: off
    @overload
    def action_vartime(self, curve: Curve, exponents: Key, *, threads: int = 1) -> Curve: ...
    @overload
    def action_vartime(
        self, curve: list[Curve], exponents: object, *, threads: int = 1
    ) -> list[Curve]: ...
    @overload
    def action_vartime(
        self, curve: object, exponents: object, *, threads: int = 1
    ) -> Any: ...  # noqa: ANN401
    # fmt: on
    def action_vartime(self, curve: object, exponents: object, *, threads: int = 1) -> Any:
        """The same for public exponents of 32 signed bits, which the running time reveals."""
        return self._act(lib.velu8_csidh_action_vartime, "i", curve, exponents, threads)

    # fmt: off
    @overload
    def validate(self, curve: int | bytes, *, threads: int = 1) -> bool: ...
    @overload
    def validate(self, curve: list[Any], *, threads: int = 1) -> list[bool]: ...
    @overload
    def validate(self, curve: object, *, threads: int = 1) -> Any: ...  # noqa: ANN401
    # fmt: on
    def validate(self, curve: object, *, threads: int = 1) -> Any:
        """Whether the curve is a public key: well formed, and supersingular."""
        threads = _library.thread_count(threads)
        batch = Batch(curve=(curve, isinstance(curve, list)))
        items = batch.prepare(lambda curve: named("curve", self._encode, curve))
        keys = [item for item in items if isinstance(item, bytes)]
        each = _library.statuses(len(keys))
        with _library.pool_of(threads) as pool:
            check(lib.velu8_csidh_validate(self._set, len(keys), b"".join(keys), each, pool), each)
        verdicts = iter(each)
        return batch.deliver([isinstance(item, bytes) and not next(verdicts) for item in items])

    def _convert(self, function: Any, data: bytes) -> bytes:  # noqa: ANN401
        result = buffer(len(data))
        check(function(self._set, 1, result, data, None))
        return bytes(result)

    def _encode(self, curve: Sage) -> bytes:
        if isinstance(curve, BYTES):
            return PlainField(self._field).encode(curve)
        kind = field_for(curve, self._field.name)
        if kind.field.degree != 1:
            raise Error("field", "it is over Fp2, and the action needs Fp")
        a = model_of(kind, curve).a if is_curve(curve) else curve
        return self._convert(lib.velu8_csidh_pk_from_a, kind.encode(a))

    def _decode(self, key: bytes, like: Sage) -> Sage:
        if isinstance(like, BYTES):
            return key
        kind = field_for(like, self._field.name)
        a = kind.decode(self._convert(lib.velu8_csidh_pk_to_a, key))
        return curve_of(kind, a) if is_curve(like) and isinstance(kind, SageField) else a

    def _pack(self, key: Any, code: str) -> bytes:  # noqa: ANN401
        """The exponents as C integers, whose type is the `struct` module's code."""
        if isinstance(key, BYTES):
            key = memoryview(bytes(key)).cast("b")
        if isinstance(key, str | Mapping | Set) or not hasattr(key, "__len__"):
            raise TypeError(f"expected a sequence of integers, not {kind_of(key)}")
        if not all(map(is_integer, exponents := list(key))):
            raise TypeError("expected a sequence of integers, and one is not")
        if len(exponents) != len(self.ells):
            raise Error("length", f"there are {len(exponents)}, not {len(self.ells)}")
        try:
            return struct.pack(f"<{len(exponents)}{code}", *exponents)
        except struct.error:
            bits = 8 * struct.calcsize(code)
            raise Error("key_space", f"one does not fit in {bits} signed bits") from None

    def _act(self, function: Sage, code: str, curve: object, key: object, threads: int) -> Sage:
        def prepare(curve: object, key: object) -> tuple[bytes, bytes]:
            return named("curve", self._encode, curve), named("exponents", self._pack, key, code)

        threads = _library.thread_count(threads)
        batch = Batch(curve=(curve, isinstance(curve, list)), exponents=(key, _is_batch(key)))
        outcomes: list[Any] = batch.prepare(prepare)
        places = [k for k, item in enumerate(outcomes) if not isinstance(item, Error)]
        curves, keys = (b"".join(outcomes[k][part] for k in places) for part in (0, 1))
        aligned = ctypes.create_string_buffer(keys, len(keys))
        results, each = buffer(len(curves)), _library.statuses(len(places))
        with _library.pool_of(threads) as pool:
            check(function(self._set, len(places), results, curves, aligned, each, pool), each)
        for k, status, data in zip(
            places, each, pieces(results.raw, self._field.size), strict=True
        ):
            outcomes[k] = error_of(status) if status else self._decode(data, batch.rows[k][0])
        return batch.deliver(outcomes)
