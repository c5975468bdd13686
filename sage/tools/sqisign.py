"""Calls SQIsign's verification."""

from collections.abc import Sequence

from tools import batches
from tools.runners import Runner

NOT_VALID = 33  # VELU8_ERR_SIGNATURE


def verify(
    runner: Runner,
    name: str,
    items: Sequence[tuple[bytes, bytes, bytes]],
    options: Sequence[str] = (),
) -> list[bool]:
    """Whether each (signature, key, message) is valid, from one call of the library."""
    signatures, keys, messages = zip(*items, strict=True)
    counted = [len(message).to_bytes(4, "little") + message for message in messages]
    statuses, _ = batches.call(runner, "sqisign_verify", name, options, signatures, keys, counted)
    if others := set(statuses) - {0, NOT_VALID}:
        raise RuntimeError(f"{name}: an item has the status {min(others)}")
    return [status == 0 for status in statuses]
