"""Checks that the includes of C and NASM run one way: down the layers, and never in a cycle.

Usage: layers.py FILE...
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# From the bottom up.  A folder may include itself and those of the rows before it.
LAYERS = [
    ["c/include", "asm/base"],
    ["sched", "asm/isa", "asm/util"],
    ["c/base", "asm/fp"],
    ["asm/field"],
    ["c/field", "asm/curve", "asm/poly"],
    ["c/curve", "c/poly", "c/runtime", "asm/small", "asm/isogeny", "asm/pairing", "asm/theta"],
    ["c/isogeny", "c/torsion", "asm/csidh"],
    ["c/theta"],
    ["c/csidh", "c/sike", "c/sqisign"],
    ["bench", "examples"],
    ["sage"],
    ["tests"],
]
HEIGHTS = {folder: height for height, row in enumerate(LAYERS) for folder in row}
INCLUDE = re.compile(r'^\s*[#%]\s*include\s+"(.*)"', re.M)


def layer(path: Path) -> str | None:
    return next((folder for folder in HEIGHTS if path.is_relative_to(folder)), None)


def included(path: Path) -> Iterator[Path]:
    """Files that the build writes are left out."""
    for name in INCLUDE.findall(path.read_text()):
        candidates = (folder / name for folder in (path.parent, Path(), Path("asm")))
        if found := next(filter(Path.exists, candidates), None):
            yield found.resolve().relative_to(Path.cwd())


def faults(paths: list[Path]) -> Iterator[str]:
    modules: dict[Path, set[Path]] = defaultdict(set)  # a source and its header are one
    for path in paths:
        own = layer(path)
        if own is None:
            yield f"{path} is in no layer: add its folder to .ci/layers.py"
            continue
        for target in included(path):
            other = layer(target)
            if other and other != own and HEIGHTS[other] >= HEIGHTS[own]:
                yield f"{path} includes {target}, but {other} is not below {own}"
            elif target.with_suffix("") != path.with_suffix(""):
                modules[path.with_suffix("")].add(target.with_suffix(""))
    try:
        graphlib.TopologicalSorter(modules).prepare()
    except graphlib.CycleError as error:
        yield "these include one another in a cycle: " + ", ".join(map(str, error.args[1]))


if __name__ == "__main__":
    sys.exit("\n".join(faults(list(map(Path, sys.argv[1:])))) or None)
