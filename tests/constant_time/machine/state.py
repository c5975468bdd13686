"""The registers and stack of a routine on one path, and what each kind of instruction does to them.

Vector registers are always secret, as is all memory but constants and the words of the stack that
were last given a known value.  An operand is a Register, a Memory or a Fixed.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from tests.constant_time.machine.values import (
    ANYWHERE,
    CF,
    IMAGE,
    MXCSR,
    NUMBER,
    PUBLIC,
    RSP,
    SECRET,
    ZERO,
    calculate,
    cut,
    is_public,
    join,
    moved,
    signed,
    total,
)

RED_ZONE, ALIGNMENT_SLACK = 128, 63
DEFAULT_MXCSR = (NUMBER, 0x1F80)


class FaultError(Exception):
    """The code breaks a rule, or cannot be shown to keep it."""


class Register(NamedTuple):
    number: int
    bits: int = 64


class Memory(NamedTuple):
    base: int | None  # a register; without one, the displacement is an address in the image
    index: int | None
    scale: int
    displacement: int
    bits: int


class Fixed(NamedTuple):
    value: tuple | None


@dataclass
class Footprint:
    """What all paths of a routine need of its caller."""

    pointers: set = field(default_factory=set)  # entry registers that are used as addresses
    written: dict = field(default_factory=dict)  # base: the first offset, and that past the last
    lowest: int = 0  # on the stack
    rounds: bool = False  # under the caller's MXCSR


def slack(a, b):
    """How much lower than its offset says an address of stack base a may lie, relative to b."""
    common = 0
    while common < min(len(a), len(b)) and a[common] == b[common]:
        common += 1
    return ALIGNMENT_SLACK * (len(a) - common)


class State:
    def __init__(self, image, footprint, registers, cells):
        self.image, self.footprint = image, footprint
        self.registers = registers
        self.cells = cells  # offset on the stack: (base, bytes, value)

    def copy(self):
        return State(self.image, self.footprint, self.registers[:], dict(self.cells))

    def absorb(self, other):
        """Keeps what holds of both states.  Returns whether this one changed."""
        before = self.registers, self.cells
        self.registers = [join(a, b) for a, b in zip(self.registers, other.registers, strict=True)]
        self.cells = {
            offset: (base, size, join(value, other.cells[offset][2]))
            for offset, (base, size, value) in self.cells.items()
            if other.cells.get(offset, ())[:2] == (base, size)
        }
        return before != (self.registers, self.cells)

    # ---- Memory

    def address(self, memory):
        base, index, scale, displacement, _ = memory
        start = (IMAGE, 0) if base is None else ZERO if base < 0 else self.registers[base]
        start = moved(start, displacement)
        return start if index is None else total(start, self.registers[index], scale)

    def reach(self, address):
        if address is SECRET:
            raise FaultError("an address depends on a secret")
        base, offset = address
        if type(base) is int:
            self.footprint.pointers.add(base)
        elif type(base) is tuple and offset is not None:
            top = self.registers[RSP]
            if top is SECRET or top[1] is None or offset < top[1] - RED_ZONE:
                raise FaultError("an access lies below the stack")
            self.descend(offset - ALIGNMENT_SLACK * len(base))

    def descend(self, offset):
        self.footprint.lowest = min(self.footprint.lowest, offset)

    def load(self, address, size):
        self.reach(address)
        base, offset = address
        if base == IMAGE and offset is not None and self.image.is_constant(offset):
            is_pointer = size == 8 and offset in self.image.pointers
            return IMAGE if is_pointer else NUMBER, self.image.number(offset, size)
        if type(base) is tuple and offset in self.cells:
            written_from, written, value = self.cells[offset]
            if written_from == base and written >= size:
                return value if written == size else cut(value, 8 * size)
        return SECRET

    def store(self, address, size, value=SECRET):
        self.reach(address)
        base, offset = address
        if type(base) is not tuple:
            if base in (NUMBER, IMAGE, ANYWHERE):
                raise FaultError("a store goes to neither an argument nor the stack")
            first, end = self.footprint.written.get(base, (offset or 0, offset or 0))
            self.footprint.written[base] = min(first, offset or 0), max(end, (offset or 0) + size)
            return
        if offset is None:
            raise FaultError("a store to the stack has no known bound")
        if offset + size > 0:
            raise FaultError("a store reaches the return address or the caller's frame")
        widest = ALIGNMENT_SLACK * 8
        for at in [at for at in self.cells if offset - widest < at < offset + size + widest]:
            other, length, _ = self.cells[at]
            mine, its = (0, 0) if other == base else (slack(base, other), slack(other, base))
            if offset - mine < at + length and at - its < offset + size:
                del self.cells[at]
        if value is not SECRET:
            self.cells[offset] = base, size, value

    def drop_below_top(self):
        top = self.registers[RSP][1]
        self.cells = {at: cell for at, cell in self.cells.items() if at >= top}

    # ---- Operands

    def get(self, operand):
        kind = type(operand)
        if kind is Register:
            return cut(self.registers[operand.number], operand.bits)
        if kind is Memory:
            return self.load(self.address(operand), operand.bits // 8)
        return operand.value

    def put(self, operand, value):
        if type(operand) is Memory:
            self.store(self.address(operand), operand.bits // 8, value)
        elif operand.bits >= 32:
            self.registers[operand.number] = value
        else:
            self.registers[operand.number] = cut(join(self.registers[operand.number], PUBLIC), 32)
            if value is SECRET:
                self.registers[operand.number] = SECRET

    # ---- Steps

    def touch(self, memory, writes):
        """An access by an instruction whose other operands are vectors."""
        if writes:
            self.store(self.address(memory), memory.bits // 8)
        else:
            self.reach(self.address(memory))

    def mix(self, sources, targets):
        """Any instruction: its results are public if all that it reads are public numbers."""
        result = PUBLIC
        for source in sources:
            value = self.get(source)
            if value is SECRET or value[0] != NUMBER:
                result = SECRET
        for target in targets:
            self.put(target, result)

    def assign(self, pairs):
        for number, value in pairs:
            self.registers[number] = value

    def move(self, target, source):
        self.put(target, self.get(source))

    def extend_sign(self, target, source):
        value = cut(self.get(source), source.bits)
        if value is not SECRET and value[1] is not None:
            value = NUMBER, signed(value[1], source.bits) % (1 << target.bits)
        self.put(target, value)

    def exchange(self, a, b):
        first, second = self.get(a), self.get(b)
        self.put(a, second)
        self.put(b, first)

    def point(self, target, memory):
        self.put(target, cut(self.address(memory), target.bits))

    def compute(self, name, target, a, b, bits, flags):
        first, second = self.get(a), self.get(b)
        result, every_flag = calculate(name, first, second, bits)
        if first and type(first[0]) is int and is_public(every_flag[0]):
            self.footprint.pointers.add(first[0])  # the flags hold only if it does not wrap around
        if target is not None:
            self.put(target, result)
        for flag in flags:
            self.registers[flag] = every_flag[flag - CF]

    def choose(self, target, source, condition):
        old, new, holds = self.get(target), self.get(source), self.decide(condition)
        known = {SECRET: SECRET, ZERO: old, PUBLIC: join(old, new)}
        self.put(target, known.get(holds, new))

    def decide(self, condition):
        """SECRET, PUBLIC, ZERO or ONE."""
        sources, test = condition
        values = [self.registers[source] for source in sources]
        if not all(map(is_public, values)):
            return SECRET
        if any(base != NUMBER or offset is None for base, offset in values):
            return PUBLIC
        return NUMBER, int(test(*(offset for _, offset in values)))

    def push(self, source):
        value = self.get(source)
        self.registers[RSP] = moved(self.registers[RSP], -8)
        self.store(self.registers[RSP], 8, value)

    def pop(self, target):
        value = self.load(self.registers[RSP], 8)
        self.registers[RSP] = moved(self.registers[RSP], 8)
        self.put(target, value)

    def align_stack(self):
        top = self.registers[RSP]
        if top is SECRET or type(top[0]) is not tuple or top[1] is None:
            raise FaultError("rsp is lost")
        self.registers[RSP] = (*top[0], top[1]), top[1]

    def demand(self, sources, otherwise):
        if not all(is_public(self.get(source)) for source in sources):
            raise FaultError(otherwise)

    def round(self):
        if self.registers[MXCSR] == (MXCSR, 0):
            self.footprint.rounds = True
        elif self.registers[MXCSR] != DEFAULT_MXCSR:
            raise FaultError("floating point runs under an unknown MXCSR")
