"""The sizes of SIKE's keys, ciphertexts and secrets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Set:
    """Sizes in bytes, but for sk3_bits.  `message` is that of both s and m."""

    name: str
    pk: int
    message: int
    ss: int
    sk3_bits: int

    @property
    def sk3(self) -> int:
        return (self.sk3_bits + 7) // 8

    @property
    def sk(self) -> int:
        return self.message + self.sk3 + self.pk

    @property
    def ct(self) -> int:
        return self.pk + self.message


SETS = {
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
