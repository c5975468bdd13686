"""The library's own SHAKE256 against hashlib, at lengths around the rate."""

import hashlib
import itertools
import random
import struct

import pytest

from tools.replay import Request, check, number

RATE = 136
LENGTHS = [0, 1, 7, 8, 9, *(n * RATE + k for n in (1, 2) for k in (-8, -2, -1, 0, 1, 8)), 700]
SIZES = [1, 16, 47, RATE - 1, RATE, RATE + 1, 2 * RATE + 3]


def digest(message, size):
    return hashlib.shake_256(message).hexdigest(size)


def in_parts(rows, sizes):
    """Each row has one part of every message.  The digests come out in pieces of these sizes."""
    parts = [part for row in rows for part in row]
    lengths = struct.pack(f"<{len(parts)}H", *map(len, parts)).hex()
    pieces = struct.pack(f"<{len(sizes)}H", *sizes).hex()
    operands = number(len(rows[0])), lengths, b"".join(parts).hex() or "-", pieces
    digests = (digest(b"".join(message), sum(sizes)) for message in zip(*rows, strict=True))
    return Request("shake", "- -", operands, ("0", "".join(digests)))


def requests():
    source, counts = random.Random(0), itertools.cycle([1, 8, 2, 5, 3, 7, 4, 6])
    for length, size in itertools.product(LENGTHS, SIZES):
        message = source.randbytes(length)
        operation = "shake256@0" if size <= length and source.random() < 0.5 else "shake256"
        operands = message.hex() or "-", number(size)
        yield Request(operation, "- -", operands, ("0", digest(message, size)))

        # Messages of one length, in two parts.
        cut = source.choice([0, length, min(length, RATE), source.randint(0, length)])
        count = next(counts)
        rows = [[source.randbytes(n) for _ in range(count)] for n in (cut, length - cut)]
        yield in_parts(rows, [size])

        # Every part has its own length, so the lanes fill their rate at different times.
        count, parts = source.randint(2, 8), source.randint(1, 3)
        rows = [
            [source.randbytes(source.choice(LENGTHS)) for _ in range(count)] for _ in range(parts)
        ]
        yield in_parts(rows, [size, 0, source.choice(SIZES)])


@pytest.mark.repeated("fma-bochs")
def test_digests_agree_with_hashlib_for_any_parts_and_a_length_for_each_lane(runner):
    sound = in_parts([[b"a", b"bc"]], [8])
    fault = Request("shake", "- -", in_parts([[b"ab", b"c"]], [8]).operands, sound.reply)
    assert list(check(runner, [sound, *[*requests()][:: 4 if runner.slow else 1], fault])) == [
        fault
    ]
