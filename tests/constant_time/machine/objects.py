"""The functions that C calls, with their declarations, and the check of them all.

It takes the objects of one prime and back end together, since they call one another:

python3 -m tests.constant_time.machine.objects build/kernels/p434_ifma_*.o
"""

import re
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from tests.constant_time.machine.analysis import Analysis
from tests.constant_time.machine.contexts import add_context, limbs_of
from tests.constant_time.machine.elf import DATA, FUNCTION, Image
from tests.constant_time.machine.state import FaultError

ROOT = Path(__file__).resolve().parents[3]

# Functions outside the tables run on any CPU, but for these.
NEEDS = {"velu8_keccak_x4": "avx2", "velu8_erase_ymm": "avx2"}
NEEDS |= {"velu8_keccak_x8": "fma", "velu8_erase_zmm": "fma"}

# Its stores go as deep as its argument says.  It reads nothing; ../leftovers.c runs it.
UNBOUNDED = "velu8_erase_stack"

# As in c/field/module.h: two depths of stack, then a function and two counts for each row.
HEADER_BYTES, ENTRY_BYTES = 8, 24
PASSED = {"in": "const {} *{}", "out": "{} *{}", "inout": "{} *{}", "value": "{} {}"}
TABLE_NAME = re.compile(
    r"(?P<core>\w+_(?P<backend>\w+))_(?P<field>fp2?(x\d)?)_(?P<module>\w+)_module"
)


def rows_of(path):
    """The parameters of each kernel in a module's list."""
    rows = re.findall(r"^ROW\(\w+, (\w+), (.*)\)", path.read_text(), re.M)
    operands = re.compile(r"\((\w+), (\w+), (\w+)").findall
    return {
        name: [PASSED[role].format(*rest) for role, *rest in operands(text)] for name, text in rows
    }


MODULES = {path.parent.name: rows_of(path) for path in ROOT.glob("asm/*/kernels.def")}


class Kernel(NamedTuple):
    name: str
    parameters: list
    address: int
    counts: bytes  # outside its loops, and then for one pass


@dataclass
class Table:
    image: Image
    address: int
    core: str
    backend: str
    field: str
    module: str

    def kernels(self):
        for k, (name, parameters) in enumerate(MODULES[self.module].items()):
            entry = self.address + HEADER_BYTES + k * ENTRY_BYTES
            if address := self.image.number(entry, 8):
                yield Kernel(name, parameters, address, self.image.read(entry + 8, 16))

    def stated_stack(self, core, scale):
        """Its own frames, and those of the field modules below it, as c/field/stack.c adds them."""
        stack, root = (int(self.image.number(self.address + at, 4) * scale) for at in (0, 4))
        if self.module == "field":
            stack = root = 0
        ground = self.field.replace("fp2", "fp")
        if self.backend == "avx2" and ground != "fp":  # its narrow tables stand on the half one
            ground = "fpx4"
        for field in {self.field, ground}:
            below = self.image.globals[f"{core}_{field}_field_module"]
            stack += self.image.number(below, 4)
            root += max(self.image.number(below + at, 4) for at in (0, 4))
        return max(stack, root)


def tables_of(image):
    for symbol in image.symbols:
        if symbol.is_global and symbol.kind == DATA and (name := TABLE_NAME.fullmatch(symbol.name)):
            table = Table(image, symbol.address, **name.groupdict())
            size = HEADER_BYTES + ENTRY_BYTES * len(MODULES[table.module])
            assert symbol.size == size, f"{symbol.name} is not as c/field/module.h was"
            yield table


def objects_of(build, prime, backend):
    names = (
        f"{prime}_{backend}_{field}_{module}.o" for field in ("fp", "fp2") for module in MODULES
    )
    return [path for name in names if (path := build / "kernels" / name).exists()]


def check_tables(image, tables, scale=1):
    """Returns the addresses of their kernels."""
    analysis, checked = Analysis(image, tables[0].backend), set()
    [core] = {table.core for table in tables if table.module == "field"}
    for table in tables:
        for kernel in table.kernels():
            taken, stated = (
                analysis.check_entry(kernel.address, kernel.parameters),
                table.stated_stack(core, scale),
            )
            if taken > stated:
                raise FaultError(
                    f"{image.describe(kernel.address)} takes {taken} bytes of stack, not {stated}"
                )
            checked.add(kernel.address)
    return checked


def check_function(image, symbol):
    analysis = Analysis(image, NEEDS.get(symbol.name, "base"))
    if symbol.name == UNBOUNDED:
        return analysis.check_landing(symbol.address)
    glue = "".join(path.read_text() for path in ROOT.glob("c/base/*.[ch]"))
    declaration = re.search(rf"^\w+ {symbol.name}\(([^)]*)\);", glue, re.M)
    assert declaration, f"c/base does not declare {symbol.name}"
    parameters = [" ".join(parameter.split()) for parameter in declaration[1].split(",")]
    return analysis.check_entry(symbol.address, parameters)


def check_objects(paths):
    """Returns the number of functions that passed, or raises FaultError."""
    image = Image(paths)
    functions = (s for s in image.symbols if s.is_global and s.kind == FUNCTION)
    entries = [symbol for symbol in functions if not symbol.name.endswith(".body")]
    if tables := list(tables_of(image)):
        checked = check_tables(image, tables)
        assert checked == {symbol.address for symbol in entries}, "some function is in no table"
    else:
        for symbol in entries:
            check_function(image, symbol)
    return len(entries)


def check_class(build, name, backend, with_formulas, two_adicity):
    """A size class, and if asked the shared formulas in each layout that it has.  Returns as
    above."""
    image = Image(
        objects_of(build, name, backend) + objects_of(build, "Any", backend) * with_formulas
    )
    core, limbs = f"velu8_{name}_{backend}", limbs_of(build, name, backend)
    add_context(image, core, limbs, two_adicity)
    tables = [t for t in tables_of(image) if f"{core}_{t.field}_field_module" in image.globals]
    scale = max(Fraction(limbs, limbs_of(build, "Any", backend)), 1)
    return len(check_tables(image, tables, scale))


if __name__ == "__main__":
    try:
        print(f"{check_objects(map(Path, sys.argv[1:]))} functions pass")
    except FaultError as fault:
        sys.exit(str(fault))
