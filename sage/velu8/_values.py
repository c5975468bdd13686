"""Field elements of each kind, to and from the library's bytes.

Sage's objects are recognised by their methods, so that the package works without Sage."""

import functools
import operator
from typing import Any

from ._errors import Error
from ._library import Field, field_of, name_of

# Any object of Sage's, which has no type annotations.
Sage = Any
BYTES = (bytes, bytearray, memoryview)


def is_curve(value: object) -> bool:
    return hasattr(value, "a_invariants")


def is_point(value: object) -> bool:
    return hasattr(value, "scheme")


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


class SageField:
    """A field of Sage's, and its isomorphism with the library's Fp or Fp[i]/(i^2 + 1)."""

    def __init__(self, ring: Sage) -> None:
        p = int(ring.characteristic())
        if not p or not ring.is_finite() or ring.order() not in (p, p * p):
            raise Error("field_degree", f"the field must be Fp or Fp2, not {str(ring)[:60]}")
        self.ring = ring
        self.field: Field = field_of(name_of(p), 1 if ring.order() == p else 2)
        if self.field.degree == 2:
            # The generator is re + im * i.  Of the two such i, this takes the one with 2 * im even.
            c, b, _ = ring.modulus().monic().list()
            self._re, self._im = -b / 2, self._even((4 * c - b * b).sqrt()) / 2
            self._i = (ring.gen() - self._re) / self._im

    @staticmethod
    def _even(root: Sage) -> Sage:
        return -root if int(root) % 2 else root

    def _parts(self, value: Sage) -> list[Sage]:
        if self.field.degree == 1:
            return [value]
        polynomial = value.polynomial()
        return [polynomial[0] + polynomial[1] * self._re, polynomial[1] * self._im]

    def coordinates(self, value: Sage) -> list[int]:
        return [int(part) for part in self._parts(value)]

    def element(self, re: int, im: int = 0) -> Sage:
        return self.ring(re) + self.ring(im) * self._i if im else self.ring(re)

    def root(self, square: Sage) -> Sage:
        """The root whose first non-zero coordinate is even.  Sage's own choice may be random, and
        over Fp2 it is slow when a high power of 2 divides p + 1."""
        if self.field.degree == 1:
            return self._even(square.sqrt())
        re, im = self._parts(square)
        if not im and not re.is_square():
            return self.element(0, int(self._even((-re).sqrt())))
        if not im:
            return self.element(int(self._even(re.sqrt())))
        half = (re + (re * re + im * im).sqrt()) / 2
        x = self._even((half if half.is_square() else re - half).sqrt())
        return self.element(int(x), int(im / (2 * x)))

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


def field_for(curve: Any, prime: str | None) -> SageField | PlainField:  # noqa: ANN401
    """The curve's type gives the field's degree.  Sage's objects also give the prime."""
    if is_curve(curve) or is_element(curve):
        found = sage_field(curve.base_ring() if is_curve(curve) else curve.parent())
        if prime and field_of(prime, 1).p != found.field.p:
            raise Error("field", f"it is over {found.field.name}, not {prime}")
        return found
    if not is_integer(curve) and not isinstance(curve, (tuple, *BYTES)):
        raise TypeError(f"expected a curve of Sage's or its coefficient A, not {kind_of(curve)}")
    if prime is None:
        raise TypeError('it is not Sage\'s, so name the prime, as in prime="p434"')
    size = field_of(prime, 1).size
    if not isinstance(curve, BYTES):
        return PlainField(field_of(prime, 2 if isinstance(curve, tuple) else 1))
    if (length := len(bytes(curve))) not in (size, 2 * size):
        raise Error("length", f"it has {length} bytes, not {size} for Fp or {2 * size} for Fp2")
    return PlainField(field_of(prime, length // size))
