"""The sizes of SIKE's keys, ciphertexts and secrets, and the sign of a compressed ciphertext."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Set:
    """Sizes in bytes, but for the bits of the secret scalar.  `message` is that of both s and m."""

    name: str
    pk: int
    message: int
    ss: int
    scalar_bits: int

    @property
    def prime(self) -> str:
        return self.name.removeprefix("SIKE").removesuffix("_compressed")

    @property
    def scalar(self) -> int:
        return (self.scalar_bits + 7) // 8

    @property
    def sk(self) -> int:
        return self.message + self.scalar + self.pk

    @property
    def ct(self) -> int:
        return self.pk + self.message

    def with_our_sign(self, ct: bytes) -> bytes:
        """As the library encapsulates it.  Without compression there is no sign to choose."""
        return ct


@dataclass(frozen=True)
class CompressedSet(Set):
    """A ciphertext starts with four residues mod 2^scalar_bits.  `element` is one of Fp2."""

    element: int

    @property
    def sk(self) -> int:
        return super().sk + self.element

    @property
    def ct(self) -> int:
        return 4 * self.scalar + self.element + 2 + self.message

    def residues(self, ct: bytes) -> list[int]:
        return [int.from_bytes(ct[k * self.scalar :][: self.scalar], "little") for k in range(4)]

    def negated(self, ct: bytes) -> bytes:
        residues = (-r % 2**self.scalar_bits for r in self.residues(ct))
        return b"".join(r.to_bytes(self.scalar, "little") for r in residues) + ct[4 * self.scalar :]

    def with_our_sign(self, ct: bytes) -> bytes:
        """The first residue that is not its own negative is in the lower half of the range.  A
        ciphertext with one out of range stays as it is."""
        half, residues = 2 ** (self.scalar_bits - 1), self.residues(ct)
        first = next((r for r in residues if r % half), 0)
        return self.negated(ct) if first > half and max(residues) < 2 * half else ct


PLAIN = {
    s.name: s
    for s in (
        Set("SIKEp377", 288, 16, 16, 185),
        Set("SIKEp434", 330, 16, 16, 217),
        Set("SIKEp503", 378, 24, 24, 252),
        Set("SIKEp546", 414, 24, 24, 272),
        Set("SIKEp610", 462, 24, 24, 304),
        Set("SIKEp697", 528, 32, 32, 340),
        Set("SIKEp751", 564, 32, 32, 378),
    )
}
COMPRESSED = {
    s.name: s
    for s in (
        CompressedSet("SIKEp434_compressed", 197, 16, 16, 216, 110),
        CompressedSet("SIKEp503_compressed", 225, 24, 24, 250, 126),
        CompressedSet("SIKEp610_compressed", 274, 24, 24, 305, 154),
        CompressedSet("SIKEp751_compressed", 335, 32, 32, 372, 188),
    )
}
SETS: dict[str, Set] = {**PLAIN, **COMPRESSED}
