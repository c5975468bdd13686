"""Lays out a Linux program, its libraries and its files as the job that kernel.h describes."""

import os
import re
import struct
import subprocess
import time
from dataclasses import dataclass
from mmap import PROT_READ, PROT_WRITE
from pathlib import Path

MIB = 1 << 20
PAGE = 4096
SECTOR = 512

# The guest's memory.  The kernel has what is below PROGRAM, and from 96 MiB on the heap, this job
# and whatever the program maps.
PROGRAM = 4 * MIB
INTERPRETER = 80 * MIB
STACK = 86 * MIB
STACK_END = 95 * MIB
MEMORY = 512 * MIB  # Bochs's time to start grows with its square

LIBRARY_FOLDER = "/bochs-libraries"
HEADER = struct.Struct("<10Q")
PT_LOAD, PT_INTERP, PF_W, ET_DYN = 1, 3, 2, 3
AT_PHDR, AT_PHENT, AT_PHNUM, AT_PAGESZ, AT_BASE, AT_ENTRY, AT_RANDOM = 3, 4, 5, 6, 7, 9, 25


class JobError(Exception):
    """The program cannot be run."""


@dataclass
class Segment:
    address: int
    size: int
    protection: int
    data: bytes


class Elf:
    """An executable, placed between two addresses."""

    def __init__(self, path: str, start: int, end: int) -> None:
        data = Path(path).read_bytes()
        if len(data) < 64 or data[:5] != b"\x7fELF\x02" or data[18:20] != b"\x3e\x00":
            raise JobError(f"{path} is not an x86-64 ELF program")
        kind, entry, table, entry_size, count = struct.unpack_from("<H6xQQ14xHH", data, 16)
        if table + count * entry_size > len(data):
            raise JobError(f"{path} is truncated")
        self.base = start if kind == ET_DYN else 0
        self.entry = self.base + entry
        self.interpreter: str | None = None
        self.segments: list[Segment] = []
        self.auxiliary = {AT_ENTRY: self.entry, AT_PHENT: entry_size, AT_PHNUM: count}
        for index in range(count):
            kind, flags, offset, address, stored, size = struct.unpack_from(
                "<IIQQ8xQQ", data, table + index * entry_size
            )
            address += self.base
            if kind == PT_INTERP:
                self.interpreter = os.fsdecode(data[offset : offset + stored - 1])
            elif kind == PT_LOAD and size:
                if address < start or address + size > end:
                    raise JobError(f"{path} does not fit between {start:#x} and {end:#x}")
                if offset <= table < offset + stored:
                    self.auxiliary[AT_PHDR] = address + table - offset
                lead = address % PAGE
                protection = PROT_READ | (PROT_WRITE if flags & PF_W else 0)
                content = data[offset - lead : offset + stored]
                self.segments.append(Segment(address - lead, size + lead, protection, content))


def libraries(program: str, interpreter: str, environment: dict[str, str]) -> dict[str, str]:
    """Ask the host's ld.so for the program's libraries.  Maps guest paths to host paths."""
    search = {name: value for name, value in environment.items() if name == "LD_LIBRARY_PATH"}
    listing = subprocess.run(
        [interpreter, "--list", os.path.abspath(program)],
        env={**os.environ, **search},
        capture_output=True,
        text=True,
        check=False,
    )
    if listing.returncode:
        raise JobError(listing.stderr.strip())
    found = {}
    for name, path in re.findall(r"^\t(.+?)(?: => (.+))? \(0x\w+\)$", listing.stdout, re.M):
        if "/" not in name and path:
            found[f"{LIBRARY_FOLDER}/{name}"] = path
        elif "/" in name and name != interpreter:
            found[name] = path or name
    return found


def first_frame(argv: list[str], environment: dict[str, str], auxiliary: dict[int, int]) -> Segment:
    """The top of the stack, as execve leaves it.  The stack pointer is its address."""
    groups = [argv, [f"{name}={value}" for name, value in environment.items()]]
    text = bytearray(os.urandom(16))
    offsets: list[list[int]] = []
    for group in groups:
        offsets.append([])
        for string in group:
            offsets[-1].append(len(text))
            text += os.fsencode(string) + b"\0"
    text_address = STACK_END - len(text)

    words = [len(argv)]
    for group_offsets in offsets:
        words += [text_address + offset for offset in group_offsets] + [0]
    for pair in {**auxiliary, AT_PAGESZ: PAGE, AT_RANDOM: text_address, 0: 0}.items():
        words += pair
    address = (text_address - 8 * len(words)) // PAGE * PAGE
    if address < STACK_END - MIB:
        raise JobError("the arguments and the environment exceed 1 MiB")
    data = struct.pack(f"<{len(words)}Q", *words).ljust(text_address - address, b"\0") + text
    return Segment(address, len(data), PROT_READ | PROT_WRITE, data)


def make_job(
    argv: list[str], environment: dict[str, str], paths: list[str], stdin: bytes, xcr0: int
) -> bytes:
    """The start of the disk, in whole sectors."""
    program = Elf(argv[0], PROGRAM, INTERPRETER)
    segments, entry = program.segments, program.entry
    files = {alias: path for path in paths for alias in (path, os.path.abspath(path))}
    if program.interpreter:
        interpreter = Elf(program.interpreter, INTERPRETER, STACK - PAGE)
        segments, entry = segments + interpreter.segments, interpreter.entry
        program.auxiliary[AT_BASE] = interpreter.base
        files |= libraries(argv[0], program.interpreter, environment)
        environment = {**environment, "LD_LIBRARY_PATH": LIBRARY_FOLDER}
    frame = first_frame(argv, environment, program.auxiliary)
    segments += [Segment(STACK, frame.address - STACK, PROT_WRITE, b""), frame]

    job = bytearray(HEADER.size)

    def append(data: bytes) -> int:
        offset = len(job)
        job.extend(data + bytes(-len(data) % 8))
        return offset

    contents = {path: Path(path).read_bytes() for path in files.values()}
    stored = {path: (append(data), len(data)) for path, data in contents.items()}
    file_rows = [struct.pack("<3Q", 0, append(stdin), len(stdin))] + [
        struct.pack("<3Q", append(os.fsencode(name) + b"\0"), *stored[path])
        for name, path in files.items()
    ]
    segment_rows = [
        struct.pack("<5Q", s.address, s.size, s.protection, append(s.data), len(s.data))
        for s in segments
    ]
    tables = append(b"".join(segment_rows)), len(segments), append(b"".join(file_rows))
    job.extend(bytes(-len(job) % SECTOR))
    if len(job) > MEMORY // 4:
        raise JobError(f"the program, its files and its input exceed {MEMORY // 4 // MIB} MiB")
    seed = int.from_bytes(os.urandom(8), "little")
    HEADER.pack_into(
        job, 0, len(job), entry, frame.address, seed, time.time_ns(), xcr0, *tables, len(file_rows)
    )
    return bytes(job)
