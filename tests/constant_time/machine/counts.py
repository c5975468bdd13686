"""The operations that a formula calls, found by running its machine code."""

import re
from collections import Counter

from tests.constant_time.machine.analysis import ARGUMENTS, Analysis, Summary
from tests.constant_time.machine.elf import FUNCTION, SPACING
from tests.constant_time.machine.state import Footprint
from tests.constant_time.machine.values import NUMBER

# The members of velu8_counts in their order, and the routines of the field that each counts.  A
# routine that stands several times does so many such operations.
MEMBERS = {
    "mul": "mul muladd packed_mul1",
    "mul2": "packed_mul2",
    "mul4": "packed_mul4",
    "sqr": "sqr packed_sqr1",
    "sqr2": "packed_sqr2",
    "product": "product sum_product carried_product",
    "sum_add": "sum_add sum_sub",
    "linear": "add sub neg lazy_add lazy_sub reduced_add reduced_sub copy constant select cswap"
    + " shuffle addsub_across"
    + 2 * " lazy_addsub carry_wide carried_product hadamard_across"
    + 8 * " hadamard",
}
OPERATIONS = {routine for routines in MEMBERS.values() for routine in routines.split()}
BODY = re.compile(r".*_fp2?(?:x\d)?_(\w+)\.body")


class Tracer(Analysis):
    """It enters the formulas of the caller's own object, and steps over every other call."""

    def __init__(self, image, backend):
        super().__init__(image, backend)
        bodies = ((s, BODY.fullmatch(s.name)) for s in image.symbols if s.kind == FUNCTION)
        self.routines = {symbol.address: name[1] for symbol, name in bodies if name}
        self.calls, self.entry = Counter(), None

    def summary(self, address, items):
        from_entry, self.entry = self.entry is not None, None
        name = self.routines[address]
        if from_entry or (name not in OPERATIONS and address >> SPACING == self.at >> SPACING):
            return None
        self.calls[name] += 1
        return Summary(Footprint(), [])

    def counts(self, kernel, size):
        """As velu8_counts has them, for a call whose every size_t is `size`."""
        state, self.calls, self.entry = self.fresh(), Counter(), kernel.address
        for register, parameter in zip(ARGUMENTS, kernel.parameters, strict=False):
            state.registers[register] = (parameter, 0) if "*" in parameter else (NUMBER, size)
        self.run(kernel.address, state)
        return [sum(self.calls[name] for name in names.split()) for names in MEMBERS.values()]
