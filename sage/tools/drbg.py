"""NIST's AES-256 CTR DRBG without a derivation function, as its known-answer programs use it."""

from functools import reduce
from operator import xor


def times(a: int, b: int) -> int:
    """The product in AES's field of 256 elements."""
    product = 0
    for bit in range(7, -1, -1):
        product = (product << 1) ^ (0x11B if product & 0x80 else 0) ^ (a if b >> bit & 1 else 0)
    return product


def make_sbox() -> list[int]:
    powers = [1]
    while len(powers) < 255:
        powers.append(times(powers[-1], 3))
    inverses = {0: 0} | {a: powers[-k] for k, a in enumerate(powers)}
    spread = (reduce(xor, (inverses[a] << k for k in range(5))) for a in range(256))
    return [(s ^ s >> 8 ^ 0x63) & 0xFF for s in spread]


SBOX = make_sbox()
TWICE = [times(a, 2) for a in range(256)]


def expand(key: bytes) -> list[int]:
    words = [list(key[k : k + 4]) for k in range(0, 32, 4)]
    for k in range(8, 60):
        word = words[-1]
        if k % 4 == 0:
            word = [SBOX[a] for a in word]
        if k % 8 == 0:
            word = [word[1] ^ 1 << (k // 8 - 1), word[2], word[3], word[0]]
        words.append(list(map(xor, words[-8], word)))
    return [a for word in words for a in word]


def mix(column: list[int]) -> list[int]:
    total = reduce(xor, column)
    return [a ^ total ^ TWICE[a ^ column[(k + 1) % 4]] for k, a in enumerate(column)]


def encrypt(round_keys: list[int], block: bytes) -> bytes:
    state = list(map(xor, block, round_keys))
    for step in range(1, 15):
        state = [SBOX[state[5 * k % 16]] for k in range(16)]
        if step < 14:
            state = [a for k in range(0, 16, 4) for a in mix(state[k : k + 4])]
        state = list(map(xor, state, round_keys[16 * step :]))
    return bytes(state)


class Drbg:
    def __init__(self, seed: bytes) -> None:
        self.round_keys, self.counter = expand(bytes(32)), 0
        self.update(seed)

    def stream(self, size: int) -> bytes:
        blocks = b""
        while len(blocks) < size:
            self.counter = (self.counter + 1) % 2**128
            blocks += encrypt(self.round_keys, self.counter.to_bytes(16, "big"))
        return blocks[:size]

    def update(self, data: bytes) -> None:
        state = bytes(map(xor, self.stream(48), data))
        self.round_keys, self.counter = expand(state[:32]), int.from_bytes(state[32:], "big")

    def draw(self, size: int) -> bytes:
        result = self.stream(size)
        self.update(bytes(48))
        return result
