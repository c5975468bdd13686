"""The functions of an object that C calls, with their declarations, and the check of them all.

python3 -m tests.constant_time.machine.objects build/kernels/p434_ifma.o
"""

import functools
import re
import sys
from pathlib import Path

from tests.constant_time.machine.analysis import Analysis
from tests.constant_time.machine.elf import DATA, FUNCTION, Image
from tests.constant_time.machine.instructions import FEATURES
from tests.constant_time.machine.state import FaultError

ROOT = Path(__file__).resolve().parents[3]
ROWS = re.findall(r"^ROW\(\w+, \w+, \((.*)\)\)", (ROOT / "asm/kernels.def").read_text(), re.M)
TABLE = (ROOT / "c/table.h").read_text().partition("} velu8_table;")[0]
MEMBERS = re.findall(r"^    uint32_t (\w+);", TABLE, re.M)

# Functions outside the tables run on any CPU, but for these.
NEEDS = {"velu8_keccak_x4": "avx2", "velu8_erase_ymm": "avx2"}
NEEDS |= {"velu8_keccak_x8": "fma", "velu8_erase_zmm": "fma"}

# Its stores go as deep as its argument says.  It reads nothing; ../leftovers.c runs it.
UNBOUNDED = "velu8_erase_stack"


def split(parameters):
    return [" ".join(parameter.split()) for parameter in parameters.split(",")]


def check_table(analysis, table):
    """Returns the number of its kernels."""
    image = analysis.image
    start = table.address + table.size - 8 * len(ROWS)
    assert start - table.address == (4 * len(MEMBERS) + 7) // 8 * 8, "c/table.h has changed shape"
    stated = image.number(table.address + 4 * MEMBERS.index("stack"), 4)
    entries = {k: at for k in range(len(ROWS)) if (at := image.number(start + 8 * k, 8))}
    for k, address in entries.items():
        if (taken := analysis.check_entry(address, split(ROWS[k]))) > stated:
            raise FaultError(
                f"{image.describe(address)} takes {taken} bytes of stack, not {stated}"
            )
    return len(entries)


def check_function(image, symbol):
    analysis = Analysis(image, NEEDS.get(symbol.name, "base"))
    if symbol.name == UNBOUNDED:
        return analysis.check_landing(symbol.address)
    glue = "".join(path.read_text() for path in ROOT.glob("c/*.[ch]"))
    declaration = re.search(rf"^\w+ {symbol.name}\(([^)]*)\);", glue, re.M)
    assert declaration, f"c/ does not declare {symbol.name}"
    return analysis.check_entry(symbol.address, split(declaration[1]))


def check_object(path):
    """Returns the number of functions that passed, or raises FaultError."""
    image, backend = Image(path), path.stem.rpartition("_")[2]
    exported = [symbol for symbol in image.symbols if symbol.is_global]
    entries = [s for s in exported if s.kind == FUNCTION and not s.name.endswith(".body")]
    if backend not in FEATURES:
        for symbol in entries:
            check_function(image, symbol)
        return len(entries)
    analyses = functools.cache(lambda name: Analysis(image, name))  # an object may hold several
    tables = [symbol for symbol in exported if symbol.kind == DATA]
    checked = sum(check_table(analyses(table.name.split("_")[-2]), table) for table in tables)
    assert checked >= len(entries), "some function is in no table"
    return checked


if __name__ == "__main__":
    for name in sys.argv[1:]:
        try:
            print(f"{name}: {check_object(Path(name))} functions pass")
        except FaultError as fault:
            sys.exit(f"{name}: {fault}")
