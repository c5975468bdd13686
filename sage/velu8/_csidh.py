"""The CSIDH group action, and key exchange."""

import functools
import math
import operator
import os
import struct
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, takewhile
from typing import Any, SupportsIndex, TypeVar, overload

from ._batch import Batch, Task
from ._calls import Operation, Request
from ._csidh_keys import draw, exponents_of, is_batch, source_of
from ._curves import curve_of, model_of
from ._errors import Error, named
from ._factors import integer, words
from ._fields import Prime, field_of, prime_of
from ._library import Handle, buffer, check, find_set, lib
from ._values import (
    BYTES,
    PlainField,
    Sage,
    SageField,
    bytes_of,
    field_for,
    is_curve,
    is_integer,
    parts_of,
)

Key = bytes | Sequence[SupportsIndex]
Curve = TypeVar("Curve", int, bytes)
Bounds = SupportsIndex | Iterable[SupportsIndex | tuple[SupportsIndex, SupportsIndex]]


def _batches(bounds: Any, primes: int) -> tuple[tuple[int, ...], ...]:  # noqa: ANN401
    """As velu8_csidh_bound: how many primes, and the bound on their sum."""
    entries = [bounds] * primes if is_integer(bounds) else bounds
    pairs = ((1, e) if is_integer(e) else parts_of(e, 2, "(primes, bound)") for e in entries)
    return tuple(tuple(integer(number, "5") for number in pair) for pair in pairs)


class CSIDH:
    """A parameter set: one with a name, such as "csidh512" or "ctidh512", or one's own.

    One's own has the odd primes `ells`, ascending, which divide p + 1.  p is 4 times their product
    less 1, unless it is given.  `bounds` is a bound on every |e|, or a list with one for each
    prime, in which a pair (k, bound) bounds the sum of |e| over the next k primes.

    A curve is Sage's, its A as an integer or an element of Sage's Fp, or the bytes of a public key.
    A secret key is one exponent for each prime of `ells`, as integers or as signed bytes.  A list
    of curves or of keys is a batch, which gives a list of results.
    """

    name: str
    p: int
    ells: tuple[int, ...]

    def __init__(
        self,
        name: str | None = None,
        *,
        p: Prime | None = None,
        ells: Iterable[SupportsIndex] | None = None,
        bounds: Bounds | None = None,
    ) -> None:
        self._own: dict[str, Any] = {}
        if name is None and ells is not None and bounds is not None:
            self._create(p, ells, bounds)
        elif isinstance(name, str) and all(given is None for given in (p, ells, bounds)):
            self._find(name)
        else:
            raise TypeError('expected a name such as "csidh512", or else ells and bounds')
        self._field = field_of(self.p, 1)

    def _find(self, name: str) -> None:
        self._set = find_set(lib.velu8_csidh_find, name, "csidh512, ctidh512 and ctidh1024")
        ells = list(takewhile(bool, (lib.velu8_csidh_ell(self._set, k) for k in count())))
        self.name, self.p = name, 4 * math.prod(ells) - 1
        self.ells = tuple(ells[: lib.velu8_csidh_sk_bytes(self._set)])

    def _create(self, p: Prime | None, ells: Iterable[SupportsIndex], bounds: Bounds) -> None:
        self.name = ""
        self.ells = named("ells", lambda: tuple(integer(ell, "3") for ell in ells))
        batches = named("bounds", _batches, bounds, len(self.ells))
        self.p = named("p", prime_of, 4 * math.prod(self.ells) - 1 if p is None else p) or 0
        make, destroy = lib.velu8_csidh_create, lib.velu8_csidh_destroy
        arrays = words([*self.ells]), len(self.ells), words([*chain(*batches)]), len(batches)
        self._set = Handle(make, field_of(self.p, 1), *arrays, destroy=destroy)
        self._own = {"p": self.p, "ells": self.ells, "bounds": batches}

    def __reduce__(self) -> tuple[Callable[..., "CSIDH"], tuple[str, ...]]:
        if self._own:
            return functools.partial(type(self), **self._own), ()
        return type(self), (self.name,)

    def __repr__(self) -> str:
        own = ", ".join(f"{key}={value}" for key, value in self._own.items())
        return f"velu8.CSIDH({own or repr(self.name)})"

    # fmt: off
    @overload
    def keygen(
        self, *, seed: bytes | None = None, rng: object = None, highctidh: bool = False
    ) -> tuple[int, ...]: ...
    @overload
    def keygen(
        self, count: SupportsIndex,
        *, seed: bytes | None = None, rng: object = None, highctidh: bool = False,
    ) -> list[tuple[int, ...]]: ...
    def keygen(
        self, count: SupportsIndex | None = None,
        *, seed: bytes | None = None, rng: object = None, highctidh: bool = False,
    ) -> Any:
        """A secret key, or a list of `count`, uniform in the key space.

        Its bytes come from the system, from SHAKE256 of `seed`, or from `rng`: a random.Random, or
        a function that returns so many bytes.  With `highctidh`, they give that library's keys."""
        if (number := 1 if count is None else operator.index(count)) < 0:
            raise Error("argument", f"count is {number}, and must be 0 or more")
        source = source_of(seed, rng) or (os.urandom if highctidh else None)
        keys = draw(self._set, number, source, highctidh)
        return keys[0] if count is None else keys

    @overload
    def public(self, sk: Key, *, threads: int = 1, progress: bool = False) -> bytes: ...
    @overload
    def public(
        self, sk: Sequence[Key], *, threads: int = 1, progress: bool = False
    ) -> list[bytes]: ...
    def public(self, sk: object, *, threads: int = 1, progress: bool = False) -> Any:
        """The bytes of the public key: the action of sk on the curve A = 0."""
        task = functools.partial(self._act, self._operation(lib.velu8_csidh_action))
        return self._actions(bytes(self._field.size), sk).run(task, threads, progress)

    @overload
    def shared(
        self, curve: Curve, sk: Key, *, threads: int = 1, progress: bool = False
    ) -> Curve: ...
    @overload
    def shared(
        self, curve: list[Curve], sk: object, *, threads: int = 1, progress: bool = False
    ) -> list[Curve]: ...
    @overload
    def shared(
        self, curve: object, sk: object, *, threads: int = 1, progress: bool = False
    ) -> Any: ...  # noqa: ANN401
    def shared(self, curve: object, sk: object, *, threads: int = 1, progress: bool = False) -> Any:
        """The action of a secret key of this set on a curve, which is validated first."""
        task = functools.partial(self._act, self._operation(lib.velu8_csidh_shared))
        return self._actions(curve, sk).run(task, threads, progress)

    @overload
    def action_vartime(
        self, curve: Curve, exponents: Key, *, threads: int = 1, progress: bool = False
    ) -> Curve: ...
    @overload
    def action_vartime(
        self, curve: list[Curve], exponents: object, *, threads: int = 1, progress: bool = False
    ) -> list[Curve]: ...
    @overload
    def action_vartime(
        self, curve: object, exponents: object, *, threads: int = 1, progress: bool = False
    ) -> Any: ...  # noqa: ANN401
    def action_vartime(
        self, curve: object, exponents: object, *, threads: int = 1, progress: bool = False
    ) -> Any:
        """The same for public exponents of 32 signed bits, which the running time reveals."""
        task = functools.partial(self._walk, self._operation(lib.velu8_csidh_action_vartime))
        return self._actions(curve, exponents).run(task, threads, progress)

    @overload
    def validate(self, curve: int | bytes, *, threads: int = 1, progress: bool = False) -> bool: ...
    @overload
    def validate(
        self, curve: list[Any], *, threads: int = 1, progress: bool = False
    ) -> list[bool]: ...
    @overload
    def validate(
        self, curve: object, *, threads: int = 1, progress: bool = False
    ) -> Any: ...  # noqa: ANN401
    def validate(self, curve: object, *, threads: int = 1, progress: bool = False) -> Any:
        """Whether the curve is a public key: well formed, and supersingular."""
        operation = Operation(lib.velu8_csidh_validate, self._set)

        def task(curve: object) -> Task[bool]:
            try:
                yield Request(operation, [named("curve", self._encode, curve)])
            except Error:
                return False
            return True

        return Batch.of_lists(curve=curve).run(task, threads, progress)
    # fmt: on

    def public_to_bytes(self, curve: object) -> Any:  # noqa: ANN401
        """The bytes of the public key that is this curve.  It is not validated."""
        return Batch.of_lists(curve=curve).each(lambda curve: named("curve", self._encode, curve))

    def public_from_bytes(self, data: object) -> Any:  # noqa: ANN401
        """The A of a public key, as an integer.  It is not validated."""

        def convert(data: object) -> Sage:
            return self._decode(self._encode(bytes_of(data)), 0)

        return Batch.of_lists(data=data).each(convert)

    def secret_to_bytes(self, sk: object, *, packed: bool = False) -> Any:  # noqa: ANN401
        """A signed byte for each exponent, or if `packed`, the nibbles of the reference code."""

        def convert(key: object) -> bytes:
            data = self._pack(self._exponents(key, "b"), "b")
            size = (len(data) + 1) // 2
            return self._convert(lib.velu8_csidh_sk_to_nibbles, data, size) if packed else data

        return Batch(sk=(sk, is_batch(sk))).each(convert)

    def secret_from_bytes(self, data: object, *, packed: bool = False) -> Any:  # noqa: ANN401
        """The exponents that secret_to_bytes wrote."""

        def convert(given: object) -> tuple[int, ...]:
            data, size = bytes_of(given), len(self.ells)
            if len(data) != (expected := (size + 1) // 2 if packed else size):
                raise Error("length", f"it has {len(data)} bytes, not {expected}")
            if packed:
                data = self._convert(lib.velu8_csidh_sk_from_nibbles, data, size)
            return self._exponents(data, "b")

        return Batch.of_lists(data=data).each(convert)

    def _convert(self, function: Any, data: bytes, size: int) -> bytes:  # noqa: ANN401
        result = buffer(size)
        check(function(self._set, 1, result, data, None))
        return bytes(result)

    def _encode(self, curve: Sage) -> bytes:
        if isinstance(curve, BYTES):
            return PlainField(self._field).encode(curve)
        kind = field_for(curve, self.p)
        if kind.field.degree != 1:
            raise Error("field", "it is over Fp2, and the action needs Fp")
        a = model_of(kind, curve).a if is_curve(curve) else curve
        return self._convert(lib.velu8_csidh_pk_from_a, kind.encode(a), self._field.size)

    def _decode(self, key: bytes, like: Sage) -> Sage:
        if isinstance(like, BYTES):
            return key
        kind = field_for(like, self.p)
        a = kind.decode(self._convert(lib.velu8_csidh_pk_to_a, key, self._field.size))
        return curve_of(kind, a) if is_curve(like) and isinstance(kind, SageField) else a

    def _exponents(self, key: object, code: str) -> tuple[int, ...]:
        return named("exponents", exponents_of, key, len(self.ells), code)

    @staticmethod
    def _pack(exponents: Sequence[int], code: str) -> bytes:
        return struct.pack(f"{len(exponents)}{code}", *exponents)

    @staticmethod
    def _actions(curve: object, key: object) -> Batch:
        return Batch(curve=(curve, isinstance(curve, list)), exponents=(key, is_batch(key)))

    def _operation(self, function: object) -> Operation:
        return Operation(function, self._set, self._field.size)

    def _act(self, operation: Operation, curve: object, key: object) -> Task[Sage]:
        inputs = named("curve", self._encode, curve), self._pack(self._exponents(key, "b"), "b")
        (result,) = yield Request(operation, inputs)
        return self._decode(result, curve)

    def _walk(self, operation: Operation, curve: object, key: object) -> Task[Sage]:
        """Large exponents go in strides, so that no call is long."""
        data, left = named("curve", self._encode, curve), self._exponents(key, "i")
        longest = max(1, *map(abs, left))
        stride = max(1, 2**32 // max(self.p.bit_length(), 512) ** 3)  # 32 at 512 bits
        while True:
            step = [max(-stride, min(e, stride)) for e in left]
            share = max(map(abs, step)) / longest
            (data,) = yield Request(operation, (data, self._pack(step, "i")), share)
            if not any(left := tuple(map(operator.sub, left, step))):
                return self._decode(data, curve)
            stride *= 2 if operation.is_short() else 1
