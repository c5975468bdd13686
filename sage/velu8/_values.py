"""Field elements of each kind, to and from the library's bytes.

Sage's objects are recognised by their methods, so that the package works without Sage."""

import functools
import importlib
import operator
from typing import Any

from ._errors import Error
from ._fields import Field, field_of

# Any object of Sage's, which has no type annotations.
Sage = Any
BYTES = (bytes, bytearray, memoryview)


def is_curve(value: object) -> bool:
    return hasattr(value, "a_invariants")


def is_point(value: object) -> bool:
    return hasattr(value, "scheme")


def is_row(value: object) -> bool:
    """Whether it is several points.  A tuple of integers is one element of Fp2."""
    return isinstance(value, list) or (isinstance(value, tuple) and any(map(is_point, value)))


def is_element(value: Sage) -> bool:
    """Whether it lies in a finite field of Sage's.  Sage's integers count as plain ones."""
    characteristic = hasattr(value, "parent") and getattr(value.parent(), "characteristic", None)
    return bool(characteristic and characteristic() and hasattr(value, "is_square"))


def is_integer(value: object) -> bool:
    """NumPy's arrays and Sage's field elements have an __index__ too."""
    if isinstance(value, int):
        return True
    return hasattr(value, "__index__") and not hasattr(value, "__len__") and not is_element(value)


def kind_of(value: object) -> str:
    return "None" if value is None else type(value).__name__


def bytes_of(value: object) -> bytes:
    if not isinstance(value, BYTES):
        raise TypeError(f"expected bytes, not {kind_of(value)}")
    return bytes(value)


def from_sage(module: str, name: str) -> Sage:
    """Only for callers that hold an object of Sage's, or that must make one."""
    return getattr(importlib.import_module(f"sage.{module}"), name)


def sage_integer(n: int) -> Sage:
    return from_sage("rings.integer", "Integer")(n)


class SageField:
    """A field of Sage's, and its isomorphism with the library's Fp or Fp[i]/(i^2 + 1)."""

    def __init__(self, ring: Sage) -> None:
        finite_field = from_sage("rings.finite_rings.finite_field_base", "FiniteField")
        p = int(ring.characteristic())
        if p and not isinstance(ring, (finite_field, from_sage("rings.abc", "IntegerModRing"))):
            raise TypeError(f"its field must come from GF, and not be a {kind_of(ring)}")
        if not p or ring.order() not in (p, p * p):
            raise Error("field_degree", f"the field must be Fp or Fp2, not {str(ring)[:60]}")
        self.ring = ring
        self.field: Field = field_of(p, 1 if ring.order() == p else 2)
        self.half = ring((p + 1) // 2)  # to divide by an integer, Sage first proves p prime
        if self.field.degree == 2:
            # The generator is re + im * i.  Of the two such i, this takes the one with 2 * im even.
            c, b, _ = ring.modulus().monic().list()
            fp = sage_field(b.parent())
            re, im = -b * fp.half, fp.root(4 * c - b * b) * fp.half
            self._re, self._im, self._i = int(re), int(im), (ring.gen() - ring(re)) / ring(im)

    def coordinates(self, value: Sage) -> list[int]:
        if self.field.degree == 1:
            return [int(value)]
        low, high, *_ = *map(int, value.polynomial().list()), 0, 0
        return [(low + high * self._re) % self.field.p, high * self._im % self.field.p]

    def element(self, re: int, im: int = 0) -> Sage:
        return self.ring(re) + self.ring(im) * self._i if im else self.ring(re)

    def is_square(self, value: Sage) -> bool:
        return self.field.is_square(self.encode(value))

    def root(self, square: Sage) -> Sage:
        """The library's.  Sage's own choice may be random, and over Fp2 it is slow when a high
        power of 2 divides p + 1."""
        return self.decode(self.field.root(self.encode(square)))

    def coerce(self, value: object) -> Sage:
        try:
            return self.ring.coerce(value)
        except TypeError:
            if is_element(value):
                raise Error("field", "it is not in the curve's field") from None
            raise TypeError(f"expected a point or an element, not {kind_of(value)}") from None

    def encode(self, value: Sage) -> bytes:
        if value is None:
            return self.field.infinity
        return self.field.element(self.coordinates(self.coerce(value)))

    def decode(self, data: bytes, like: object = None) -> Sage:
        return None if data == self.field.infinity else self.element(*self.field.coordinates(data))


@functools.lru_cache(maxsize=32, typed=True)
def sage_field(ring: Sage) -> SageField:
    return SageField(ring)


class PlainField:
    """A field whose elements are integers, pairs of them, or bytes."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def encode(self, value: Any) -> bytes:  # noqa: ANN401
        field = self.field
        if value is None:
            return field.infinity
        if isinstance(value, BYTES):
            if len(data := bytes(value)) != field.size:
                raise Error("length", f"it has {len(data)} bytes, not {field.size}")
            return data
        parts = value if isinstance(value, tuple) and len(value) == 2 else (value,)
        if len(parts) > field.degree:
            raise TypeError("it is a pair, but the curve is over Fp: write the curve as (A, 0)")
        if not all(map(is_integer, parts)):
            if any(map(is_element, parts)):
                raise TypeError("it is Sage's, so give the curve as Sage's too")
            raise TypeError(f"expected an integer, a tuple (re, im) or bytes, not {kind_of(value)}")
        return field.element([operator.index(part) for part in parts])

    def decode(self, data: bytes, like: object = None) -> Any:  # noqa: ANN401
        if isinstance(like, BYTES):
            return data
        if data == self.field.infinity:
            return None
        parts = self.field.coordinates(data)
        return tuple(parts) if self.field.degree == 2 else parts[0]


Kind = SageField | PlainField


def field_for(curve: Any, p: int | None) -> Kind:  # noqa: ANN401
    """The curve's type gives the field's degree.  Sage's objects also give the prime."""
    if is_curve(curve) or is_element(curve):
        found = sage_field(curve.base_ring() if is_curve(curve) else curve.parent())
        if p and p != found.field.p:
            raise Error("field", "it is over another prime")
        return found
    if not is_integer(curve) and not isinstance(curve, (tuple, *BYTES)):
        raise TypeError(f"expected a curve of Sage's or its coefficient A, not {kind_of(curve)}")
    if p is None:
        raise TypeError('it is not Sage\'s, so name the prime, as in prime="p434" or prime=431')
    size = field_of(p, 1).size
    if not isinstance(curve, BYTES):
        return PlainField(field_of(p, 2 if isinstance(curve, tuple) else 1))
    if (length := len(bytes(curve))) not in (size, 2 * size):
        raise Error("length", f"it has {length} bytes, not {size} for Fp or {2 * size} for Fp2")
    return PlainField(field_of(p, length // size))


def parts_of(value: object, count: int, example: str) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple) or len(value) != count:
        raise TypeError(f"expected a tuple of {count}, as in {example}")
    return tuple(value)
