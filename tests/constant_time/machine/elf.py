"""An ELF object of x86-64, with its sections given addresses and its relocations applied."""

import struct
from dataclasses import dataclass
from pathlib import Path

SYMTAB, RELA = 2, 4
WRITE = 1
DATA, FUNCTION = 1, 2
ABSOLUTE_64, RELATIVE_32 = {1}, {2, 4}
SPACING = 26  # section k starts at k << SPACING


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int
    size: int
    kind: int
    is_global: bool


def string_at(table: bytes, offset: int) -> str:
    return table[offset : table.index(0, offset)].decode()


class Image:
    def __init__(self, path: Path) -> None:
        raw = path.read_bytes()
        (start,) = struct.unpack_from("<Q", raw, 0x28)
        count, names = struct.unpack_from("<HH", raw, 0x3C)
        headers = [struct.unpack_from("<IIQQQQII", raw, start + 64 * k) for k in range(count)]
        self.sections = [bytearray(raw[h[4] : h[4] + h[5]]) for h in headers]
        self.flags = [h[2] for h in headers]
        self.names = [string_at(self.sections[names], h[0]) for h in headers]

        table = next(k for k, h in enumerate(headers) if h[1] == SYMTAB)
        strings = self.sections[headers[table][6]]
        self.symbols = [
            Symbol(
                string_at(strings, name), (at << SPACING) + value, size, info & 15, info >> 4 > 0
            )
            for name, info, _, at, value, size in struct.iter_unpack(
                "<IBBHQQ", self.sections[table]
            )
        ]
        for header, entries in zip(headers, self.sections, strict=True):
            if header[1] == RELA and self.names[header[7]] != ".eh_frame":
                self.relocate(header[7], entries)

    def relocate(self, section: int, entries: bytearray) -> None:
        for offset, kind, index, addend in struct.iter_unpack("<QIIq", entries):
            symbol = self.symbols[index]
            if not symbol.address or kind not in ABSOLUTE_64 | RELATIVE_32:
                raise ValueError(f"cannot resolve a reference of type {kind} to {symbol.name}")
            if kind in ABSOLUTE_64:
                struct.pack_into("<Q", self.sections[section], offset, symbol.address + addend)
            else:
                distance = symbol.address + addend - (section << SPACING) - offset
                struct.pack_into("<i", self.sections[section], offset, distance)

    def read(self, address: int, size: int) -> bytes:
        """Fewer bytes where the section ends."""
        offset = address & (1 << SPACING) - 1
        return bytes(self.sections[address >> SPACING][offset : offset + size])

    def number(self, address: int, size: int) -> int:
        return int.from_bytes(self.read(address, size), "little")

    def is_constant(self, address: int) -> bool:
        section = address >> SPACING
        return not self.flags[section] & WRITE or self.names[section] == ".data.rel.ro"

    def describe(self, address: int) -> str:
        for symbol in self.symbols:
            if symbol.kind == FUNCTION and 0 <= address - symbol.address < symbol.size:
                return f"{symbol.name}+{address - symbol.address:#x}"
        return f"{address:#x}"
