"""The instructions that a kernel runs, in order, with its calls followed and its loops unrolled.

A kernel's counts and pointers are public, so following the general registers that hold them is
enough to decide its branches.
"""

import functools
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

MAX_INSTRUCTIONS = 400_000
POINTERS = ["rdi", "rsi", "rdx", "rcx", "r8", "r9", "rsp"]  # taken to be far apart
VECTOR = re.compile(r"%[xyzk]m{0,2}\d")
LOADED_AT = 2**49  # the base of a linked file, whose constants lie at their file offsets
ITEM_COUNT = "r15"  # as in asm/base/abi.inc
MEMORY = re.compile(r"(-?0x\w+)?\((?:%(\w+))?(?:,%(\w+),(\d))?\)")
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "cmp": lambda a, b: a - b,
    "and": lambda a, b: a & b,
    "test": lambda a, b: a & b,
    "dec": lambda a, _: a - 1,
    "neg": lambda a, _: -a,
}
# Counts are far from overflow, so the sign of a result stands for every flag.
CONDITIONS: dict[str, Callable[[int], bool]] = {
    "je": lambda result: result == 0,
    "jne": lambda result: result != 0,
    "jg": lambda result: result > 0,
    **dict.fromkeys(("jb", "jl", "js"), lambda result: result < 0),
}


class ModelError(Exception):
    """A tool is missing or fails, or a filter is wrong."""


def run(command: list[str], text: str = "") -> str:
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if result.returncode or "error:" in result.stderr:  # llvm-mca may drop a line and go on
        raise ModelError(f"{command[0]} failed:\n{result.stderr[:2000]}")
    return result.stdout


def whole_register(name: str) -> str:
    return re.sub(r"^e", "r", name) if name[0] == "e" else re.sub(r"(?<=\d)d$", "", name)


class Counts:
    """The registers and stack slots whose values are known."""

    def __init__(self, file: bytes) -> None:
        self.file = file
        self.values: dict[str | int, int] = {name: (k + 1) << 32 for k, name in enumerate(POINTERS)}
        self.result: int | None = None

    def place(self, operand: str) -> str | int | None:
        """A register's name, or an address."""
        if not (match := MEMORY.fullmatch(operand)):
            return whole_register(operand[1:])
        base, index = (self.values.get(name) if name else 0 for name in (match[2], match[3]))
        if base is None or index is None:
            return None
        return int(match[1] or "0", 16) + base + index * int(match[4] or 0)

    def read(self, operand: str) -> int | None:
        if operand[0] == "$":
            return (int(operand[1:], 16) + 2**63) % 2**64 - 2**63
        return self.values.get(self.place(operand) or "")

    def write(self, operand: str, value: int | None) -> None:
        place = self.place(operand) or ""
        if value is None or not place:
            self.values.pop(place, None)
        else:
            self.values[place] = value

    def move_stack(self, by: int) -> None:
        self.values["rsp"] += by

    def execute(self, mnemonic: str, text: str, constant: int | None) -> None:
        """`constant` is the address that a relocated operand stands for."""
        operands = re.split(r",(?![^(]*\))", text)
        name = mnemonic[:-1] if mnemonic[:-1] in (*ARITHMETIC, "mov", "leave") else mnemonic
        if name == "push":
            self.move_stack(-8)
            self.write("(%rsp)", self.read(text))
        elif name == "leave":
            self.write("%rsp", self.read("%rbp"))
            self.write("%rbp", self.read("(%rsp)"))
            self.move_stack(8)
        elif name == "lea":
            address = constant or self.place(operands[0])
            self.write(operands[1], address if isinstance(address, int) else None)
        elif name == "mov":
            self.write(operands[1], self.read(operands[0]))
        elif name == "movzwl":  # the windows of an exponent
            place = self.place(operands[0])
            offset = place - LOADED_AT if isinstance(place, int) else -1
            word = int.from_bytes(self.file[offset : offset + 2], "little")
            self.write(operands[1], word if 0 <= offset < len(self.file) else None)
        elif name == "xor" and operands[0] == operands[1]:
            self.write(operands[1], 0)
        elif name in ARITHMETIC:
            a, b = self.read(operands[-1]), self.read(operands[0])
            self.result = None if a is None or b is None else ARITHMETIC[name](a, b)
            if name not in ("cmp", "test"):
                self.write(operands[-1], self.result)
        elif re.fullmatch(r"%[re]\w+", operands[-1]):
            self.result = None
            self.write(operands[-1], None)


class Disassembly:
    """The instructions of an object's .text section."""

    def __init__(self, path: Path) -> None:
        self.file = path.read_bytes()
        self.lines: list[str] = []
        self.index_of: dict[int, int] = {}
        self.constants: dict[int, int] = {}  # by the index of a relocated instruction
        listing = run(["objdump", "-dr", "-j", ".text", "--no-show-raw-insn", str(path)])
        rows = re.findall(r"^\s*([0-9a-f]+):\s+([^#\n]*)(?:# (\w+))?", listing, re.M)
        for address, text, target in rows:
            if text.startswith("R_X86_64"):
                addend = re.search(r"[+-]0x\w+", text)
                self.constants[len(self.lines) - 1] = 2**48 + (int(addend[0], 16) if addend else 0)
            else:
                if target and text.startswith("lea"):
                    self.constants[len(self.lines)] = LOADED_AT + int(target, 16)
                self.index_of[int(address, 16)] = len(self.lines)
                self.lines.append(text.strip())
        # The listing shows only one of several names for an address; nm shows them all.
        symbols = re.findall(r"^([0-9a-f]+) [tT] (\S+)$", run(["nm", "-n", str(path)]), re.M)
        self.symbols = {name: int(address, 16) for address, name in symbols}

    def flatten(self, address: int, items: int) -> list[str] | None:
        """What runs from the address to its return, without the jumps.  None if that depends on an
        argument, or is very long."""
        pieces = self.pieces(address, {ITEM_COUNT: items}, MAX_INSTRUCTIONS)
        return None if pieces is None else [line for piece in pieces for line in piece]

    def pieces(self, address: int, known: dict[str, int], most: int) -> list[list[str]] | None:
        """The same, cut at each call and return, and given the values of some registers."""
        flat: list[list[str]] = [[]]
        returns: list[int] = []
        counts, index = Counts(self.file), self.index_of[address]
        counts.values.update(known.items())
        for _ in range(most):
            if index == len(self.lines):
                raise ModelError(f"the code at {address:#x} never returns")
            line, constant = self.lines[index], self.constants.get(index)
            mnemonic, operands, *_ = [*line.split(), ""]
            index += 1
            if mnemonic.startswith("ret"):
                if not returns:
                    return flat
                counts.move_stack(8)
                index = returns.pop()
                flat.append([])
            elif mnemonic.startswith(("call", "jmp")):
                if constant or operands.startswith("*"):
                    raise ModelError(f"cannot follow `{line}` out of the object's .text")
                if mnemonic.startswith("call"):
                    counts.move_stack(-8)
                    returns.append(index)
                    flat.append([])
                index = self.index_of[int(operands, 16)]
            elif mnemonic.startswith("j"):
                if counts.result is None:
                    return None
                if CONDITIONS[mnemonic](counts.result):
                    index = self.index_of[int(operands, 16)]
            elif "nop" not in line:
                flat[-1].append(line)
                if "%zmm" not in line and "%ymm" not in line:
                    counts.execute(mnemonic, operands, constant)
        return None


disassemble = functools.cache(Disassembly)
