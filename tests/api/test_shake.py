"""The library's own SHAKE256 against hashlib, at lengths around the rate."""

import hashlib
import io
import itertools
import random
import struct

RATE = 136
LENGTHS = [0, 1, 7, 8, 9, *(n * RATE + k for n in (1, 2) for k in (-8, -2, -1, 0, 1, 8)), 700]
DIGEST_SIZES = [1, 16, 47, RATE - 1, RATE, RATE + 1, 2 * RATE + 3]
COUNTS = [1, 8, 2, 9, 3, 7, 17, 0]


def test_digests_agree_with_hashlib(runner):
    generator, counts = random.Random(0), itertools.cycle(COUNTS)
    requests, cases = [], []
    for length, size in itertools.product(LENGTHS, DIGEST_SIZES):
        for cut in (0, length, min(length, RATE), generator.randint(0, length), length // 2):
            messages = [generator.randbytes(length) for _ in range(next(counts))]
            in_place = size <= length and generator.random() < 0.5
            header = (len(messages), cut, length - cut, size, in_place)
            requests += [struct.pack("<5H", *header), *messages]
            cases += [(header, hashlib.shake_256(message).digest(size)) for message in messages]

    result = runner.run("shake_filter", stdin=b"".join(requests))
    assert result.returncode == 0, result.stderr.decode()
    replies = io.BytesIO(result.stdout)
    for header, digest in cases:
        assert replies.read(len(digest)) == digest, header
    assert not replies.read()
