"""ELF objects of x86-64, with their sections given addresses and their relocations applied."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

SYMTAB, RELA = 2, 4
WRITE = 1
DATA, FUNCTION = 1, 2
ABSOLUTE_64, RELATIVE_32 = {1}, {2, 4}
SPACING = 22  # section k starts at k << SPACING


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
    def __init__(self, paths: Iterable[Path]) -> None:
        self.sections, self.flags, self.names, self.symbols = [], [], [], []
        self.pointers, self.context = set(), None  # where addresses lie; that of contexts.py
        relocations = [relocation for path in paths for relocation in self.load(path)]
        self.globals = {s.name: s.address for s in self.symbols if s.is_global}
        for relocation in relocations:
            self.relocate(*relocation)

    def load(self, path: Path) -> list[tuple[int, bytearray, list[Symbol]]]:
        """Returns what is left to relocate.  A symbol that another object defines has address 0."""
        raw, first = path.read_bytes(), len(self.sections)
        (start,) = struct.unpack_from("<Q", raw, 0x28)
        count, names = struct.unpack_from("<HH", raw, 0x3C)
        headers = [struct.unpack_from("<IIQQQQII", raw, start + 64 * k) for k in range(count)]
        sections = [bytearray(raw[h[4] : h[4] + h[5]]) for h in headers]
        assert max(map(len, sections)) < 1 << SPACING
        self.sections += sections
        self.flags += [h[2] for h in headers]
        self.names += [string_at(sections[names], h[0]) for h in headers]

        table = next(k for k, h in enumerate(headers) if h[1] == SYMTAB)
        strings, symbols = sections[headers[table][6]], []
        for name, info, _, at, value, size in struct.iter_unpack("<IBBHQQ", sections[table]):
            address = at and (first + at << SPACING) + value
            symbols.append(Symbol(string_at(strings, name), address, size, info & 15, info >= 16))
        self.symbols += [symbol for symbol in symbols if symbol.address]
        return [
            (first + header[7], entries, symbols)
            for header, entries in zip(headers, sections, strict=True)
            if header[1] == RELA and self.names[first + header[7]] != ".eh_frame"
        ]

    def relocate(self, section: int, entries: bytearray, symbols: list[Symbol]) -> None:
        for offset, kind, index, addend in struct.iter_unpack("<QIIq", entries):
            name = symbols[index].name
            address = symbols[index].address or self.globals.get(name)
            if not address or kind not in ABSOLUTE_64 | RELATIVE_32:
                raise ValueError(f"cannot resolve a reference of type {kind} to {name}")
            if kind in ABSOLUTE_64:
                self.write_pointer((section << SPACING) + offset, address + addend)
            else:
                distance = address + addend - (section << SPACING) - offset
                struct.pack_into("<i", self.sections[section], offset, distance)

    def write_pointer(self, at: int, address: int) -> None:
        struct.pack_into("<Q", self.sections[at >> SPACING], at & (1 << SPACING) - 1, address)
        self.pointers.add(at)

    def add_constants(self, data: bytearray) -> int:
        self.sections.append(data)
        self.flags.append(0)
        self.names.append(".rodata")
        return len(self.sections) - 1 << SPACING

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
