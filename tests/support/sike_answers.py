"""SIKE's official known-answer files: their digests, and how to compute them again."""

import hashlib
from functools import cache

from formats.sike_sets import CompressedSet, Set
from tools.batches import Column
from tools.drbg import Drbg
from tools.kem import call
from tools.project import ROOT
from tools.runners import Runner

# SHA-256 of the round-3 files PQCkemKAT_<size of sk>.rsp, with LF line ends.
DIGESTS = {
    "SIKEp434": "99ccad44bc88d1d2871ec4d9cead0cb21e9f398f18b15b0df523de568fa03297",
    "SIKEp503": "6368f9bfe5347f0ad2aabe8d963186b50f0c7250edc1161715368f4592d373ba",
    "SIKEp610": "08369a50dcd77250d76795db27ed8533f44cafb960df3e864f15015867c72b9f",
    "SIKEp751": "ded12da3077ac0f74315e7142f5d3a877fc907bc5546657f1cac9ca8986a2984",
}
# With compression: `unsigned_digest` of the entries of those files.
UNSIGNED_DIGESTS = {
    "SIKEp434_compressed": "ab18402c3bc88e926af2d5fcf6d797000829c15e68778050f4f85107b0ed3f4e",
    "SIKEp503_compressed": "501dfaafa6c4325bfab7104e1da79a3af72f0aca02b3271e00bf12cc55151695",
    "SIKEp610_compressed": "6c586989fe2478de2946b01d72646af2decb27369bac1745da019daf9b56fdc2",
    "SIKEp751_compressed": "1bfa62fe6d582513d62c630691e3e6000978f59c6276218bc40ad6dcf73fc0b2",
}
ENTRIES = 100
OFFICIAL_FILES = ROOT.parent / "shared/vectors/sike"

Entry = dict[str, bytes]


@cache
def seeds() -> Column:
    generator = Drbg(bytes(range(48)))
    return [generator.draw(48) for _ in range(ENTRIES)]


def answer(runner: Runner, s: Set, numbers: range) -> list[Entry]:
    """Those entries of a set's file, from one batch.  Each must decapsulate."""
    chosen = [seeds()[k] for k in numbers]
    generators = [Drbg(seed) for seed in chosen]
    pk, sk = call(runner, s, "keygen", [g.draw(s.message) + g.draw(s.scalar) for g in generators])
    ct, ss = call(runner, s, "encaps", pk, [g.draw(s.message) for g in generators])
    assert call(runner, s, "decaps", ct, sk) == [ss]
    names = ("seed", "pk", "sk", "ct", "ss")
    return [dict(zip(names, row, strict=True)) for row in zip(chosen, pk, sk, ct, ss, strict=True)]


def file_text(s: Set, entries: list[Entry]) -> str:
    lines = [f"# {s.name}", ""]
    for count, entry in enumerate(entries):
        lines += [f"count = {count}", *(f"{k} = {v.hex().upper()}" for k, v in entry.items()), ""]
    return "\n".join(lines) + "\n"


def is_official(s: Set, entries: list[Entry]) -> bool:
    return hashlib.sha256(file_text(s, entries).encode()).hexdigest() == DIGESTS[s.name]


def unsigned_digest(s: CompressedSet, entries: list[Entry]) -> str:
    """Of all that does not depend on the sign of ct, and so not of ss."""
    parts = (e["seed"] + e["pk"] + e["sk"] + min(e["ct"], s.negated(e["ct"])) for e in entries)
    return hashlib.sha256(b"".join(parts)).hexdigest()


def message_of(s: Set, entry: Entry) -> bytes:
    """The m that an entry encapsulates."""
    generator = Drbg(entry["seed"])
    return [generator.draw(size) for size in (s.message, s.scalar, s.message)][-1]


def flip(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def shake(data: bytes, size: int) -> bytes:
    return hashlib.shake_256(data).digest(size)
