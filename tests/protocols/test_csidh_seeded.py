"""Keys from a caller's source, against the mappings that docs/csidh.md states."""

import ctypes
import hashlib
import io
import math
import struct
from functools import cache

import pytest

from formats.csidh_file import KEY_SPACES, PRIMES, prime_of
from tests.protocols.test_csidh import keys_within
from tests.support.cases import case
from tools.csidh_replay import OK, secret_key
from tools.project import BUILD

SOURCE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


@cache
def library():
    """The driver has no way to pass a function.  Drawing a key calls no kernel of a back end."""
    return ctypes.CDLL(str(BUILD / "libvelu8.so"))


def find(name):
    handle = ctypes.c_void_p()
    assert library().velu8_csidh_find(ctypes.byref(handle), name.encode()) == OK
    return handle


class Stream:
    """It notes the size of each read, and fails at its end."""

    def __init__(self, data):
        self.data, self.reads = io.BytesIO(data), []

    def read(self, size):
        self.reads.append(size)
        return self.data.read(size)


def shake(seed, size=40000):
    return hashlib.shake_256(seed).digest(size)


def draw(function, handle, data, count=1):
    """The call's status, its keys and the sizes of its reads."""
    stream, primes = Stream(data), library().velu8_csidh_sk_bytes(handle)

    def fill(_, address, size):
        ctypes.memmove(address, got := stream.read(size), len(got))
        return len(got) < size

    keys = ctypes.create_string_buffer(count * primes)
    call = getattr(library(), f"velu8_csidh_{function}")
    status = call(handle, ctypes.c_size_t(count), keys, SOURCE(fill), None)
    return status, [list(key) for key in struct.iter_unpack(f"{primes}b", keys.raw)], stream.reads


def each_set(names):
    return [case(name, needs=[prime_of(name)]) for name in names]


# ---- velu8_csidh_keygen_from ----


def vector_number(number, primes, bound):
    """The vectors go by their last exponent first, in the order m, -m, m - 1 ... 1, -1, 0."""
    if not primes:
        return []
    for e in sorted(range(-bound, bound + 1), key=lambda e: (-abs(e), -e)):
        if number < (share := keys_within(primes - 1, bound - abs(e))):
            return [*vector_number(number, primes - 1, bound - abs(e)), e]
        number -= share
    raise ValueError("there are not that many vectors")


def batch_sizes(space):
    return [m + 1 if space.parity else keys_within(len(batch), m) for batch, m in space.batches]


def key_from(space, data):
    sizes, key = batch_sizes(space), []
    number = int.from_bytes(data, "little") * math.prod(sizes) >> 8 * len(data)
    for (batch, bound), size in reversed(list(zip(space.batches, sizes, strict=True))):
        number, digit = divmod(number, size)
        key[:0] = [2 * digit - bound] if space.parity else vector_number(digit, len(batch), bound)
    return key


def assert_maps(handle, space, size):
    inputs = [bytes(size), b"\xff" * size, *(shake(bytes([k]), size) for k in range(6))]
    expected = [key_from(space, data) for data in inputs]
    assert draw("keygen_from", handle, b"".join(inputs), 8) == (OK, expected, [size] * 8)


@pytest.mark.parametrize("name", each_set(KEY_SPACES))
def test_given_bytes_make_the_key_of_their_number(name):
    assert_maps(find(name), KEY_SPACES[name], PRIMES[prime_of(name)].key_bytes)


# The start of SHA-256 of key_from's key, for the stream SHAKE256 of the set's name.
KNOWN = {
    "ctidh511": "f1bb9524073887a2058a5c8ca9ee4095",
    "ctidh512": "aa8a32bf97d98150ae778a6b19c67c7a",
    "csidh512": "01ce9abaa6ce246b11b3249aed180863",
    "csidh512-oayt": "a761c9768a62beeffba14660d7bd24a7",
    "csidh512-dummyfree": "c1154343743c868bbaedf200dab05703",
    "ctidh1024": "8b6e5038495e5b9fb948940831d8bf56",
    "ctidh2048": "631114dcf279afd7320965b01dd99c59",
    "sqale4096": "68c56a6a9a6bb527d322bfc017a8c6a0",
    "sqale9216": "29c4ea3492d9a2765061d949651c3c8c",
}


@pytest.mark.parametrize("name", each_set(KEY_SPACES))
def test_a_seed_keeps_its_key_in_every_release(name):
    _, (key,), _ = draw("keygen_from", find(name), shake(name.encode()))
    assert hashlib.sha256(secret_key(key)).hexdigest()[:32] == KNOWN[name]
