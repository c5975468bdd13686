"""Runs a kernel's machine code on unknown secrets, and refuses it unless it keeps the rules.

Counts and pointers are computed for real, so a loop of fixed length runs to its end and every store
to the stack is located exactly.  At a branch on a count that the caller gives, both ways are taken,
and states are joined until nothing changes.

A routine is first run alone, knowing nothing of its registers but avx2's count of items and a size
class's context.  If that works, it leaves a summary for all its calls.  If not, each call runs it
in the caller's state.
"""

from functools import cache
from typing import NamedTuple

import iced_x86 as x86
from iced_x86 import FlowControl

from tests.constant_time.machine.state import (
    ALIGNMENT_SLACK,
    FaultError,
    Fixed,
    Footprint,
    Register,
    State,
)
from tests.constant_time.machine.translate import Translator
from tests.constant_time.machine.values import (
    IMAGE,
    MXCSR,
    PUBLIC,
    R8,
    R9,
    RBP,
    RBX,
    RCX,
    RDI,
    RDX,
    REGISTERS,
    RSI,
    RSP,
    SECRET,
    SOME_ARGUMENT,
    UPPER,
    XMM15,
    ZERO,
    moved,
)

ARGUMENTS = (RDI, RSI, RDX, RCX, R8, R9)
KEPT = {RBX: "rbx", RBP: "rbp", **{k: f"r{k}" for k in range(12, 16)}, MXCSR: "MXCSR"}
ENDBR64 = bytes.fromhex("f30f1efa")
CALLS = (FlowControl.CALL, FlowControl.INDIRECT_CALL)
INDIRECT = (FlowControl.INDIRECT_CALL, FlowControl.INDIRECT_BRANCH)
ITEM_COUNT, PASSED_CONTEXT, VECTOR_CONTEXT = 15, 10, 14  # as in asm/base/abi.inc
MOST_BLOCKS = 20_000_000
SCRATCH = Register(REGISTERS)

translator_for = cache(Translator)


class Summary(NamedTuple):
    footprint: Footprint
    changes: list  # (register, value in terms of the entry's)


class Analysis:
    def __init__(self, image, backend):
        self.image, self.translator = image, translator_for(backend)
        self.blocks, self.summaries = {}, {}
        self.at, self.counts_items = 0, backend == "avx2"
        self.keeps_context = XMM15 if backend in ("base", "adx") else VECTOR_CONTEXT

    def fresh(self):
        registers = [(number, 0) for number in range(REGISTERS + 1)]
        registers[RSP] = ((), 0)
        return State(self.image, Footprint(), registers, {})

    def check_entry(self, address, parameters):
        """For a function that C calls, with these parameters.  Returns the stack it takes."""
        try:
            return self.run_entry(address, parameters)
        except FaultError as fault:
            instruction = x86.Decoder(64, self.image.read(self.at, 15), ip=self.at).decode()
            where = f"{self.image.describe(self.at)} ({instruction:n})"
            raise FaultError(f"{fault}: {where}, from {self.image.describe(address)}") from None

    def run_entry(self, address, parameters):
        self.at = address
        self.check_landing(address)
        state, constant = self.fresh(), {SOME_ARGUMENT}
        if self.image.context:
            state.registers[PASSED_CONTEXT] = IMAGE, self.image.context
        for register, parameter in zip(ARGUMENTS, parameters, strict=False):
            if "*" in parameter:
                state.registers[register] = parameter, 0
                constant |= {parameter} if parameter.startswith("const ") else set()
            else:
                state.registers[register] = PUBLIC if parameter.startswith("size_t ") else SECRET

        end, footprint = self.run(address, state), state.footprint
        if footprint.pointers:
            raise FaultError("an address comes from a register that holds no argument")
        if footprint.rounds:
            raise FaultError("floating point runs under the caller's MXCSR")
        if len(constant) > 1 and constant & footprint.written.keys():
            raise FaultError("a constant argument is written")
        for register, name in KEPT.items():
            if end.registers[register] != (register, 0):
                raise FaultError(f"{name} is not restored")
        if end.registers[UPPER] not in ((UPPER, 0), ZERO):
            raise FaultError("no vzeroupper precedes the return to C")
        return 8 - footprint.lowest

    def check_landing(self, address):
        if self.image.read(address, len(ENDBR64)) != ENDBR64:
            raise FaultError("the target of an indirect jump lacks endbr64")

    def summary(self, address, items):
        """For the calls with that value in the register of the count."""
        if not (self.counts_items and items and items[0] == ZERO[0]):
            items = ITEM_COUNT, 0
        key = address, items
        if key not in self.summaries:
            self.summaries[key] = None
            state = self.fresh()
            state.registers[ITEM_COUNT] = items
            if self.image.context:
                state.registers[self.keeps_context] = IMAGE, self.image.context
            try:
                end = self.run(address, state)
            except FaultError:
                return None
            changes = [
                (register, SECRET if value and type(value[0]) is tuple else value)
                for register, value in enumerate(end.registers)
                if register != RSP and value != (register, 0)
            ]
            self.summaries[key] = Summary(state.footprint, changes)
        return self.summaries[key]

    @staticmethod
    def apply(summary, state):
        footprint, before = summary.footprint, state.registers[:]
        base, top = before[RSP]
        state.descend(top - ALIGNMENT_SLACK * len(base) - 8 + footprint.lowest)
        for register in footprint.pointers:
            state.reach(before[register] and (before[register][0], None))
        for register, (first, end) in footprint.written.items():
            start = moved(before[register], first)
            if start and type(start[0]) is tuple and start[1] is not None and start[1] < top:
                raise FaultError("a callee's results overlap its frame")
            state.store(start, end - first)
        if footprint.rounds:
            state.round()
        for register, value in summary.changes:
            relative = value and type(value[0]) is int
            state.registers[register] = moved(before[value[0]], value[1]) if relative else value

    def run(self, address, state):
        """The state after the routine's return, on whichever path."""
        paths, joined, end, budget = [(address, (), state)], {}, None, MOST_BLOCKS
        while paths:
            address, returns, state = paths.pop()
            while address is not None:
                block = self.blocks.get(address)
                if block is None:
                    block = self.blocks[address] = self.translator.block(self.image, address)
                for self.at, method, arguments in block.steps:
                    method(state, *arguments)
                self.at, budget = block.last, budget - 1
                if not budget:
                    raise FaultError("a loop does not end")

                if block.condition:
                    taken = state.decide(block.condition)
                    if taken is SECRET:
                        raise FaultError("a branch depends on a secret")
                    address = block.following if taken == ZERO else block.target.value[1]
                    if taken == PUBLIC:
                        seen = joined.setdefault((block.last, returns), state)
                        if seen is state or seen.absorb(state):
                            paths += [
                                (to, returns, seen.copy()) for to in (address, block.following)
                            ]
                        address = None
                elif block.flow == FlowControl.RETURN and not returns:
                    if state.registers[RSP] != ((), 0):
                        raise FaultError("rsp is not restored")
                    end.absorb(state) if end else (end := state)
                    address = None
                else:
                    address, returns = self.transfer(block, state, returns)
        if end is None:
            raise FaultError("no path returns")
        return end

    def transfer(self, block, state, returns):
        """A jump, a call or a return from one.  Returns where it leads, and the calls left open."""
        if block.flow == FlowControl.EXCEPTION:
            raise FaultError("the instruction is not known to take constant time")
        if block.flow == FlowControl.RETURN:
            state.pop(SCRATCH)
            if state.get(SCRATCH) != (IMAGE, returns[-1]):
                raise FaultError("the return address is lost")
            state.drop_below_top()
            return returns[-1], returns[:-1]

        target = state.get(block.target)
        if target is SECRET or target[0] != IMAGE or target[1] is None:
            raise FaultError("the target of a jump depends on a secret, or is unknown")
        if block.flow in INDIRECT:
            self.check_landing(target[1])
        if block.flow not in CALLS:
            return target[1], returns

        top = state.registers[RSP]
        if top is SECRET or type(top[0]) is not tuple or top[1] is None or len(returns) > 64:
            raise FaultError("rsp is lost")
        if state.cells and min(state.cells) < top[1]:
            state.drop_below_top()
        if self.image.context and state.registers[self.keeps_context] != (
            IMAGE,
            self.image.context,
        ):
            raise FaultError("the context is lost")
        summary = self.summary(target[1], state.registers[ITEM_COUNT])
        self.at = block.last
        if summary:
            self.apply(summary, state)
            return block.following, returns
        state.push(Fixed((IMAGE, block.following)))
        return target[1], (*returns, block.following)
