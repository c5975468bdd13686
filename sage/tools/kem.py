"""Calls SIKE."""

from formats.sike_sets import Set
from tools import batches
from tools.batches import Column
from tools.runners import Runner


def call(runner: Runner, s: Set, name: str, *inputs: Column) -> list[Column]:
    """One call of the library, on all items at once.  None may fail."""
    statuses, results = batches.call(runner, f"sike_{name}", s.name, [], *inputs)
    sizes = {"keygen": [s.pk, s.sk], "encaps": [s.ct, s.ss], "decaps": [s.ss]}[name]
    if any(statuses) or [len(column[0]) for column in results] != sizes:
        raise RuntimeError(f"{s.name} {name}: an item fails, or a result has the wrong size")
    return results
