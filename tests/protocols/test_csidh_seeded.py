"""Keys from a caller's source, against the mappings that docs/formats.md states."""

import ctypes
import hashlib
import io
import itertools
import math
import struct
from contextlib import contextmanager
from functools import cache

import pytest

from formats.csidh_file import KEY_SPACES, PRIMES, KeySpace, prime_of
from tests.protocols.csidh_checks import keys_within as count_keys
from tests.protocols.csidh_checks import shared_file
from tests.support.cases import case
from tools.csidh_replay import OK, secret_key
from tools.project import BUILD

ARGUMENT, RANDOM, NO_RUNTIME, NOT_CTIDH = 1, 4, 37, 41
CTIDH = ["ctidh511", "ctidh512", "ctidh1024", "ctidh2048"]
SOURCE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


@cache
def library():
    """The driver has no way to pass a function.  Drawing a key calls no kernel of a back end."""
    return ctypes.CDLL(str(BUILD / "libvelu8.so"))


def find(name):
    handle = ctypes.c_void_p()
    assert library().velu8_csidh_find(ctypes.byref(handle), name.encode()) == OK
    return handle


@contextmanager
def own_set(p, ells, space):
    field, handle, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t
    prime = p.to_bytes((p.bit_length() + 7) // 8, "little")
    status = library().velu8_field_create(ctypes.byref(field), prime, size(len(prime)), 1)
    if status == NO_RUNTIME:
        pytest.skip("the build makes no field at run time")
    bounds = b"".join(struct.pack("II", len(batch), bound) for batch, bound in space.batches)
    lists = struct.pack(f"{len(ells)}I", *ells), size(len(ells)), bounds, size(len(space.sizes))
    assert library().velu8_csidh_create(ctypes.byref(handle), field, *lists) == OK
    yield handle
    library().velu8_csidh_destroy(handle)
    library().velu8_field_destroy(field)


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


keys_within = cache(count_keys)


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


P512, P9216 = PRIMES["csidh512"], PRIMES["sqale9216"]
OWN = {
    "as ctidh512": (P512.p, P512.ells, KEY_SPACES["ctidh512"]),
    "more keys than curves": (419, [3, 5, 7], KeySpace([2, 1], [127, 3])),
    "one key": (11, [3], KeySpace([1], [0])),
    "more keys than p": (P512.p, P512.ells, KeySpace([1] * 74, [127] * 74)),
    "batches around 2^64 keys": (P512.p, P512.ells, KeySpace([24, 26, 24], [31, 26, 29])),
    "one batch": (P512.p, P512.ells, KeySpace([74], [127])),
}


@pytest.mark.parametrize("name", OWN)
def test_a_set_of_ones_own_takes_128_bits_to_spare(name):
    p, ells, space = OWN[name]
    bits = max(p.bit_length(), sum(size.bit_length() for size in batch_sizes(space)) + 128)
    with own_set(p, ells, space) as handle:
        assert_maps(handle, space, 8 * math.ceil(bits / 64))


@pytest.mark.needs("sqale9216")
def test_the_greatest_batch_has_its_first_and_last_key():
    with own_set(P9216.p, P9216.ells, KeySpace([838], [127])) as handle:
        _, keys, _ = draw("keygen_from", handle, bytes(1152) + b"\xff" * 1152, 2)
    assert keys == [[0] * 837 + [127], [0] * 838]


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


# ---- velu8_csidh_keygen_highctidh ----


def ctidh_batch(stream, primes, bound):
    """The sampler of the CTIDH paper, by sorting."""
    while True:
        words = struct.unpack(f"<{primes + bound}i", stream.read(4 * (primes + bound)))
        order = sorted((word >> 1, k < primes) for k, word in enumerate(words))
        if len({height for height, _ in order[:primes]}) < primes:
            continue
        bars = [-1, *(k for k, (_, is_bar) in enumerate(order) if is_bar)]
        gaps = [after - before - 1 for before, after in itertools.pairwise(bars)]
        (signs,) = struct.unpack("<I", stream.read(4))
        zeros = [k for k, gap in enumerate(gaps) if gap == 0]
        if not any(signs >> k & 1 for k in zeros[max(primes - bound, 0) :]):
            return [-gap if signs >> k & 1 else gap for k, gap in enumerate(gaps)]


def with_ties(data):
    """Each word keeps its sign, five bits of height, and the lowest bit, which does not count."""
    return bytes(byte & (0x3F, 0, 0, 0x80)[k % 4] for k, byte in enumerate(data))


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("name", each_set(CTIDH))
def test_keys_follow_the_sampler_of_the_ctidh_paper(name, ties):
    data = shake(name.encode(), 200000)
    stream = Stream(data := with_ties(data) if ties else data)
    batches = KEY_SPACES[name].batches
    keys = [[e for at, m in batches for e in ctidh_batch(stream, len(at), m)] for _ in range(5)]
    assert draw("keygen_highctidh", find(name), data, 5) == (OK, keys, stream.reads)


@pytest.mark.parametrize("name", each_set(CTIDH))
def test_keys_and_reads_are_those_of_highctidh(name):
    vectors = shared_file("vectors/csidh/highctidh_seeded.json")["vectors"]
    vectors = [vector for vector in vectors if vector["set"] == name]
    assert len(vectors) == 4
    for v in vectors:
        _, (key,), reads = draw("keygen_highctidh", find(name), shake(bytes.fromhex(v["seed"])))
        found = secret_key(key).hex(), sum(reads), len(reads)
        assert found == (v["secret"], v["bytes_read"], v["calls"])


@pytest.mark.needs("csidh512")
def test_a_source_that_is_stuck_or_fails_leaves_no_key():
    handle, spoiled = find("ctidh511"), [[-128] * 74] * 2
    assert draw("keygen_highctidh", handle, bytes(10**6), 2) == (RANDOM, spoiled, [32] * 1024)
    reads = draw("keygen_highctidh", handle, shake(b""), 2)[2]
    for good in (0, 1, len(reads) - 2, len(reads) - 1):
        found = draw("keygen_highctidh", handle, shake(b"", sum(reads[:good])), 2)
        assert found == (RANDOM, spoiled, reads[: good + 1])


@pytest.mark.needs("csidh512")
def test_only_the_sets_of_highctidh_have_its_keys():
    untouched = (NOT_CTIDH, [[0] * 74], [])
    for name in ("csidh512", "csidh512-oayt", "csidh512-dummyfree"):
        assert draw("keygen_highctidh", find(name), shake(b"")) == untouched
    with own_set(*OWN["as ctidh512"]) as handle:
        assert draw("keygen_highctidh", handle, shake(b"")) == untouched
    arguments = find("ctidh512"), ctypes.c_size_t(1), ctypes.create_string_buffer(74), None, None
    assert library().velu8_csidh_keygen_highctidh(*arguments) == ARGUMENT
