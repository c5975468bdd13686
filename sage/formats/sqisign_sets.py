"""The parameters of SQIsign 3.0 that fix the format of its keys and signatures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Set:
    """p = c * 2^f - 1.  A challenge has `security` bits, and the matrix is mod 2^e.  The properties
    that are sizes count bytes."""

    c: int
    f: int
    security: int
    e: int

    @property
    def name(self) -> str:
        return f"SQIsign_{self.prime}_{self.c}"

    @property
    def prime(self) -> str:
        return f"p{self.f}"

    @property
    def p(self) -> int:
        return (self.c << self.f) - 1

    @property
    def coordinate(self) -> int:
        return (self.p.bit_length() + 7) // 8

    @property
    def entry(self) -> int:
        return (self.e + 7) // 8

    @property
    def pk(self) -> int:
        return 2 * self.coordinate + 1

    @property
    def signature(self) -> int:
        return 2 * self.coordinate + 4 * self.entry + self.security // 8 + 2


SETS = {s.name: s for s in (Set(3, 324, 128, 198), Set(27, 500, 192, 304), Set(17, 664, 256, 402))}
