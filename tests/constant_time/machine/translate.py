"""From machine code to blocks of steps, each a method of State with its arguments."""

from typing import NamedTuple

import iced_x86 as x86
from iced_x86 import FlowControl, OpAccess, OpKind, RegisterExt, RflagsBits

from tests.constant_time.machine.instructions import FEATURES, FLOATING, INTEGER, VARIABLE_TIME
from tests.constant_time.machine.state import FaultError, Fixed, Memory, Register, State
from tests.constant_time.machine.values import (
    CF,
    IMAGE,
    MASKS,
    MXCSR,
    NUMBER,
    OF,
    ONE,
    OPERATIONS,
    PF,
    RBP,
    RCX,
    RSP,
    SECRET,
    SF,
    UPPER,
    XMM15,
    ZERO,
    ZF,
    signed,
)

MNEMONICS = {number: name.lower() for name, number in vars(x86.Mnemonic).items() if name.isupper()}
FLAG_BITS = {flag: getattr(RflagsBits, f"{name}F") for flag, name in enumerate("COZSP", CF)}
READS = {OpAccess.READ, OpAccess.COND_READ, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE}
READS |= {OpAccess.COND_WRITE}
WRITES = {OpAccess.WRITE, OpAccess.COND_WRITE, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE}
HIGH_BYTES = {x86.Register.AH, x86.Register.BH, x86.Register.CH, x86.Register.DH}
INFORMATION = x86.InstructionInfoFactory()

TESTS = {
    ("O", "NO"): ((OF,), bool),
    ("B", "AE"): ((CF,), bool),
    ("E", "NE"): ((ZF,), bool),
    ("BE", "A"): ((CF, ZF), lambda carry, zero: carry or zero),
    ("S", "NS"): ((SF,), bool),
    ("P", "NP"): ((PF,), bool),
    ("L", "GE"): ((SF, OF), lambda sign, overflow: sign != overflow),
    ("LE", "G"): ((ZF, SF, OF), lambda zero, sign, overflow: zero or sign != overflow),
}
CONDITIONS = {}
for (holds, fails), (flags, test) in TESTS.items():
    CONDITIONS[getattr(x86.ConditionCode, holds)] = flags, test
    CONDITIONS[getattr(x86.ConditionCode, fails)] = flags, lambda *bits, test=test: not test(*bits)

DIRTIES, ROUNDS = (State.assign, (((UPPER, SECRET),),)), (State.round, ())


class Block(NamedTuple):
    steps: list  # (address, method, arguments)
    last: int  # the address of the jump, call or return that ends it
    flow: int
    target: tuple | None  # an operand
    condition: tuple | None
    following: int


def tracked(register):
    """None for a vector register."""
    if RegisterExt.is_k(register):
        return Register(MASKS + RegisterExt.number(register))
    if RegisterExt.is_gpr(register):
        number = RegisterExt.number(RegisterExt.full_register(register))
        return Register(number, 8 * RegisterExt.size(register))
    if RegisterExt.is_vector_register(register):
        return None
    raise FaultError("a register is neither general, vector nor mask")


def memory_of(instruction):
    bits = 8 * x86.MemorySizeExt.size(instruction.memory_size)
    if instruction.is_ip_rel_memory_operand:
        return Memory(None, None, 1, instruction.ip_rel_memory_address, bits)
    base, index = (r and tracked(r) for r in (instruction.memory_base, instruction.memory_index))
    narrow = any(register and register.bits < 64 for register in (base, index))
    if instruction.has_segment_prefix or narrow:
        raise FaultError("an address has a segment or is not 64 bits wide")
    base, index = base.number if base else -1, index.number if index else None
    displacement = signed(instruction.memory_displacement)
    return Memory(base, index, instruction.memory_index_scale, displacement, bits)


def operand(instruction, k, bits=64):
    kind = instruction.op_kind(k)
    if kind == OpKind.REGISTER:
        return tracked(instruction.op_register(k))
    if kind == OpKind.MEMORY:
        return memory_of(instruction)
    if kind == OpKind.NEAR_BRANCH64:
        return Fixed((IMAGE, instruction.near_branch_target))
    return Fixed((NUMBER, instruction.immediate(k) % (1 << bits)))


def flags_in(bits):
    return tuple(flag for flag, bit in FLAG_BITS.items() if bits & bit)


def exact_steps(instruction, name):
    """For the instructions that compute counts and pointers, else None."""
    count = instruction.op_count
    a = operand(instruction, 0) if count else None
    bits = getattr(a, "bits", 64)
    b = operand(instruction, 1, bits) if count > 1 else None
    written = flags_in(instruction.rflags_written)

    def compute(operation, target, first, second):
        return [(State.compute, (operation, target, first, second, bits, written))]

    if name in ("xor", "sub") and a == b:
        return compute("xor", a, Fixed(ZERO), Fixed(ZERO))
    if name == "and" and a == Register(RSP) and type(b) is Fixed and signed(b.value[1]) >= -64:
        return [(State.align_stack, ()), (State.assign, (tuple((f, SECRET) for f in written),))]
    if name == "imul" and count == 3:
        return compute(name, a, b, operand(instruction, 2, bits))
    if name in OPERATIONS and count == 2:
        return compute(name, a, a, b)
    if name in ("cmp", "test"):
        return compute("sub" if name == "cmp" else "and", None, a, b)
    if name in ("inc", "dec"):
        return compute("add" if name == "inc" else "sub", a, a, Fixed(ONE))
    if name == "neg":
        return compute("sub", a, Fixed(ZERO), a)
    if name.startswith("cmov"):
        return [(State.choose, (a, b, CONDITIONS[instruction.condition_code]))]
    return {
        "mov": [(State.move, (a, b))],
        "movzx": [(State.move, (a, b))],
        "movsx": [(State.extend_sign, (a, b))],
        "movsxd": [(State.extend_sign, (a, b))],
        "xchg": [(State.exchange, (a, b))],
        "lea": [(State.point, (a, b))],
        "push": [(State.push, (a,))],
        "pop": [(State.pop, (a,))],
        "leave": [(State.move, (Register(RSP), Register(RBP))), (State.pop, (Register(RBP),))],
        "stmxcsr": [(State.move, (a, Register(MXCSR)))],
        "ldmxcsr": [(State.move, (Register(MXCSR), a))],
        "zeroupper": [(State.assign, (((UPPER, ZERO),),))],
        "zeroall": [(State.assign, (((UPPER, ZERO),),))],
        "nop": [],
    }.get(name.removeprefix("v"))


def general_steps(instruction, name):
    """From what the decoder knows of an instruction's reads and writes."""
    information = INFORMATION.info(instruction)
    sources = [Register(flag) for flag in flags_in(instruction.rflags_read)]
    targets = [Register(flag) for flag in flags_in(instruction.rflags_written)]
    steps, memory, writes = [], None, False
    for k in range(instruction.op_count):
        if instruction.op_kind(k) == OpKind.MEMORY:
            memory, writes = memory_of(instruction), information.op_access(k) in WRITES
            sources += [memory] * (information.op_access(k) in READS)
            targets.insert(0, memory) if writes else None

    # The decoder lists the registers of an address among those read, once for each use.
    addressing = [instruction.memory_base, instruction.memory_index] if memory else []
    vectors = False
    for use in information.used_registers():
        register = tracked(use.register)
        if use.access == OpAccess.READ and use.register in addressing:
            addressing.remove(use.register)
        elif register is None:
            vectors = True
        else:
            whole = Register(register.number) if register.bits < 32 else register
            sources += [whole] * (use.access in READS or register.bits < 32)
            targets += [whole] * (use.access in WRITES)

    if memory and instruction.op_mask:
        mask = (tracked(instruction.op_mask),)
        steps.append((State.demand, (mask, "the mask of a memory access depends on a secret")))
    if memory and name.startswith("bt") and instruction.op1_kind == OpKind.REGISTER:
        raise FaultError("a bit test in memory takes its address from a register's value")
    if VARIABLE_TIME.fullmatch(name):
        steps.append((State.demand, (tuple(sources), "a division or scan depends on a secret")))
    if vectors and all(type(target) is Memory for target in targets):
        return steps + [(State.touch, (memory, writes))] * bool(memory)
    same = instruction.op0_register == instruction.op1_register != 0
    if name == "sbb" and same and RegisterExt.size(instruction.op0_register) >= 4:
        sources = [Register(CF)]
    return [*steps, (State.mix, ((*sources, *[Fixed(SECRET)] * vectors), tuple(targets)))]


def steps_of(instruction, backend):
    name = MNEMONICS[instruction.mnemonic]
    floating = FLOATING.fullmatch(name)
    if not (floating or INTEGER.fullmatch(name) or VARIABLE_TIME.fullmatch(name)):
        raise FaultError("the instruction is not known to take constant time")
    if not FEATURES[backend].issuperset(instruction.cpuid_features()):
        raise FaultError(f"a CPU that runs {backend} may lack the instruction")
    registers = [instruction.op_register(k) for k in range(instruction.op_count)]
    legacy = instruction.encoding == x86.EncodingKind.LEGACY
    vector_code = x86.CpuidFeature.AVX in FEATURES[backend]
    if legacy and vector_code and any(map(RegisterExt.is_xmm, registers)):
        raise FaultError("a legacy SSE instruction sits in vector code")
    if floating and backend != "fma":
        raise FaultError("floating point is for the fma back end alone")

    on_context = x86.Register.XMM15 in registers and not vector_code
    if on_context and name == "movq" and x86.Register.NONE not in registers:
        return [(State.move, tuple(tracked(r) or Register(XMM15) for r in registers))]

    steps = None if HIGH_BYTES.intersection(registers) else exact_steps(instruction, name)
    if steps is None:
        steps = general_steps(instruction, name)

    # A flag that is undefined, or that a shift by 0 leaves alone, may keep a secret.
    by_register = name[:2] in ("sh", "sa", "ro") and registers[-1] == x86.Register.CL
    unknown = instruction.rflags_modified if by_register else instruction.rflags_undefined
    flags = [(flag, SECRET) for flag in flags_in(unknown)]
    flags += [(flag, ZERO) for flag in flags_in(instruction.rflags_cleared & ~unknown)]
    flags += [(flag, ONE) for flag in flags_in(instruction.rflags_set)]
    wide = any(RegisterExt.is_ymm(r) or RegisterExt.is_zmm(r) for r in registers)
    return (
        steps
        + [(State.assign, (tuple(flags),))] * bool(flags)
        + [(State.assign, (((XMM15, SECRET),),))] * on_context
        + [DIRTIES] * wide
        + [ROUNDS] * bool(floating)
    )


class Translator:
    """Most instructions recur, so each encoding is translated once for a back end."""

    def __init__(self, backend):
        self.backend, self.known = backend, {}

    def block(self, image, start):
        code = image.read(start, 1 << 14)
        decoder = x86.Decoder(64, code, ip=start)
        steps, spans, marks = [], {}, {}

        # A run of vector instructions becomes one access for each pointer that it goes through.
        def flush():
            for (*parts, writes), (address, first, end) in spans.items():
                steps.append(
                    (address, State.touch, (Memory(*parts, first, 8 * (end - first)), writes))
                )
            steps.extend((address, *mark) for mark, address in marks.items())
            spans.clear()
            marks.clear()

        for instruction in decoder:
            address = instruction.ip
            if instruction.flow_control != FlowControl.NEXT:
                break
            key = code[address - start : instruction.next_ip - start]
            translated = self.known.get(key)
            if translated is None:
                translated = self.translate(instruction, key)
            for step in translated:
                if step is DIRTIES or step is ROUNDS:
                    marks[step] = address
                elif step[0] is State.touch:
                    (base, index, scale, first, bits), writes = step[1]
                    where, end = (base, index, scale, writes), first + bits // 8
                    span = spans.get(where)
                    if span and writes and (first > span[2] or end < span[1]):
                        flush()  # the words between may be counts
                    elif span:
                        first, end = min(first, span[1]), max(end, span[2])
                    spans[where] = address, first, end
                else:
                    if spans or marks:
                        flush()
                    steps.append((address, *step))
        flush()
        if len(code) == 1 << 14 and instruction.next_ip - start > len(code) - 15:
            return Block(
                steps, address, FlowControl.UNCONDITIONAL_BRANCH, Fixed((IMAGE, address)), None, 0
            )
        return Block(steps, address, *self.ending(instruction), instruction.next_ip)

    def translate(self, instruction, key):
        try:
            steps = steps_of(instruction, self.backend)
        except FaultError as fault:
            return [(State.demand, ((Fixed(SECRET),), str(fault)))]
        if not instruction.is_ip_rel_memory_operand:
            self.known[key] = steps
        return steps

    @staticmethod
    def ending(instruction):
        flow, name = instruction.flow_control, MNEMONICS[instruction.mnemonic]
        if name == "ret" and not instruction.op_count:
            return flow, None, None
        if name == "jrcxz":
            return flow, operand(instruction, 0), ((RCX,), lambda count: count == 0)
        if name in ("call", "jmp") or instruction.is_jcc_short_or_near:
            return flow, operand(instruction, 0), CONDITIONS.get(instruction.condition_code)
        return FlowControl.EXCEPTION, None, None
