"""Calls SIKE through filters/kem_filter.c."""

import io

from formats.sike_sets import Set
from tools.runners import Runner

Column = list[bytes]  # one value for each item


def call(runner: Runner, s: Set, name: str, *inputs: Column) -> list[Column]:
    """One call of the library, on all items at once."""
    count = len(inputs[0])
    stdin = b"".join(value for column in inputs for value in column)
    result = runner.run("kem_filter", [s.name, name, count], stdin)
    assert result.returncode == 0, result.stderr.decode()
    sizes = {"keygen": (s.pk, s.sk), "encaps": (s.ct, s.ss), "decaps": (s.ss,)}[name]
    assert len(result.stdout) == count * sum(sizes)
    output = io.BytesIO(result.stdout)
    return [[output.read(size) for _ in range(count)] for size in sizes]
