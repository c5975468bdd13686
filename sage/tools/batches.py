"""Calls a protocol's batch functions, through filters/batches.c."""

from collections.abc import Sequence

from tools.runners import Runner

Column = list[bytes]  # one value for each item


def call(
    runner: Runner, operation: str, name: str, options: Sequence[str], *inputs: Sequence[bytes]
) -> tuple[list[int], list[Column]]:
    """Each item's status, and the results.  A call without input takes a column of empty values."""
    count = len(inputs[0])
    arrays = (b"".join(column).hex() for column in inputs if any(column))
    words = [operation, name, ",".join(options) or "-", count.to_bytes(4, "little").hex(), *arrays]
    done = runner.run("driver", stdin=" ".join(words).encode())
    reply = done.stdout.decode().split()
    if done.returncode or len(reply) < 2:
        cause = done.stderr.decode(errors="replace")[-500:] or f"it replies {reply}"
        raise RuntimeError(f"{operation} {name}: exit status {done.returncode}: {cause}")
    status = int(reply[0])
    each = [0] * count if reply[1] == "-" else list(bytes.fromhex(reply[1]))
    if status != next(filter(None, each), 0):
        raise RuntimeError(f"{operation} {name}: status {status} is not the first item's error")
    results = [(bytes.fromhex(word), len(word) // 2 // count) for word in reply[2:]]
    return each, [[data[k * size : (k + 1) * size] for k in range(count)] for data, size in results]
