"""SQIsign's verdicts on valid and damaged signatures, and the bases that hints name."""

import hashlib
import itertools
import json
from dataclasses import replace
from functools import cache

import pytest

from formats import rsp_file
from formats.sqisign_sets import SETS
from tests.support.runners import BEST, FAST, NATIVE, SLOW, assert_passes, require, run
from tests.support.signed import SHARED_FILES, Item, stored
from tools import batches, sqisign
from tools.project import BUILD

LEVEL_1 = SETS["SQIsign_p324_3"]
ENTRIES = ("m00", "m01", "m10", "m11")


def each_set(*repeated_on):
    """Parametrizes `s`.  Levels III and V count as repeated, on those back ends or else on all."""
    others = [pytest.mark.repeated(*repeated_on)]
    sets = [
        pytest.param(s, id=s.prime, marks=[pytest.mark.needs(s.prime), *others * (s != LEVEL_1)])
        for s in SETS.values()
    ]
    return pytest.mark.parametrize("s", sets)


def check(runner, s, items, *options):
    """In one call."""
    found = sqisign.verify(runner, s.name, [(i.signature, i.pk, i.message) for i in items], options)
    assert [i.note for i, valid in zip(items, found, strict=True) if valid != i.valid] == []


def shared_file(pattern):
    paths = sorted(SHARED_FILES.glob(pattern))
    if not paths:
        pytest.skip(f"no {pattern} in ../shared/vectors/sqisign")
    return paths[0].read_bytes()


# ---- Damage


def places(s):
    """Each integer of a key or a signature: which of the two has it, its start and its bytes."""
    key = {"A_pk.re": s.coordinate, "A_pk.im": s.coordinate, "hint_pk": 1}
    signature = {"A_aux.re": s.coordinate, "A_aux.im": s.coordinate}
    signature |= dict.fromkeys(ENTRIES, s.entry)
    signature |= {"k": s.security // 8, "hint_aux": 1, "hint_chl": 1}
    return {
        name: (whole, sum([*sizes.values()][:k]), size)
        for whole, sizes in (("pk", key), ("signature", signature))
        for k, (name, size) in enumerate(sizes.items())
    }


def changed(s, item, note, changes):
    """`changes` has a new value for some integers, or a function of the old one."""
    for name, change in changes.items():
        whole, start, size = places(s)[name]
        data = bytearray(getattr(item, whole))
        old = int.from_bytes(data[start : start + size], "little")
        new = change(old) if callable(change) else change
        data[start : start + size] = new.to_bytes(size, "little")
        item = replace(item, **{whole: bytes(data)})
    return replace(item, note=note, valid=False)


def without_hint(s):
    """A^2 = 2, so ihA^2 - (1 + ih)^2 = h^2 - 1.  That is in Fp, and hence a square in Fp2."""
    a = pow(2, (s.p + 1) // 4, s.p)
    assert a * a % s.p == 2
    return a


def malformed(s):
    """The rules of the format.  Where an integer grows or the matrix is negated, a verifier that
    lacked the rule would compute on the same points, and accept."""
    for part in ("A_aux.re", "A_aux.im", "A_pk.re", "A_pk.im"):
        yield f"{part} + p", {part: lambda x: x + s.p}
    for curve in ("A_pk", "A_aux"):
        for a in (2, -2):
            yield f"{curve} = {a}", {f"{curve}.re": a % s.p, f"{curve}.im": 0}
    for entry in ENTRIES if s.e % 8 else ():
        yield f"{entry} + 2^e", {entry: lambda x: x + 2**s.e}
    yield "the matrix negated", dict.fromkeys(ENTRIES, lambda x: -x % 2**s.e)


def degenerate(s):
    yield "the matrix is 0", dict.fromkeys(ENTRIES, 0)
    yield "every entry is 2^(e-1)", dict.fromkeys(ENTRIES, 2 ** (s.e - 1))
    yield "a column is 0", {"m01": 0, "m11": 0}
    yield "a column is even", {"m00": 2, "m10": 6}
    yield "the columns are equal", dict.fromkeys(ENTRIES, 1)
    yield "k = 0", {"k": 0}
    yield "A_aux = 0", {"A_aux.re": 0, "A_aux.im": 0}
    for part in ("pk", "aux"):
        curve = {f"A_{part}.re": without_hint(s), f"A_{part}.im": 0}
        yield f"A_{part} has no hint", curve | {f"hint_{part}": 1}


def forged(s):
    """A chain that fails leaves A = 0 as the commitment, whose hash anyone can compute.  So only
    the checks of the bases, the chain and the splitting can reject these."""
    item = replace(stored(s.name)[0], message=b"never signed")
    hashed = b"SQI" + item.pk + bytes(s.pk - 1) + item.message
    k = int.from_bytes(hashlib.shake_256(hashed).digest(s.security // 8), "little")
    matrices = (0, 0, 0, 0), (1, 1, 1, 1), (2, 0, 6, 1), (1, 0, 0, 1)
    for a, matrix in itertools.product((6, 0), matrices):
        parts = {"A_aux.re": a, "A_aux.im": 0, "k": k, "hint_aux": 2, "hint_chl": 2}
        parts |= dict(zip(ENTRIES, matrix, strict=True))
        yield changed(s, item, f"forged, with A_aux = {a} and the matrix {matrix}", parts)


@cache
def damaged(s):
    """The edits take turns on the first three signatures."""
    flips = [(f"a bit of {name}", {name: lambda x: x ^ 2}) for name in places(s)]
    flips += [(f"type of {name}", {name: lambda x: x ^ 1}) for name in places(s) if "hint" in name]
    flips += [("the last bit of k", {"k": lambda x: x ^ 1 << s.security - 1})]
    good = stored(s.name)
    edits = enumerate([*malformed(s), *flips, *(degenerate(s) if s == LEVEL_1 else ())])
    items = [changed(s, good[k % 3], *edit) for k, edit in edits]
    text, empty, long = good[:3]
    last_bit = long.message[:-1] + bytes([long.message[-1] ^ 128])
    others = [
        replace(long, note="the last bit of the message", message=last_bit),
        replace(text, note="no message", message=b""),
        replace(empty, note="a zero byte for no message", message=b"\0"),
        replace(text, note="another key", pk=long.pk),
        replace(text, note="all zero", pk=bytes(s.pk), signature=bytes(s.signature)),
        changed(s, good[5], "a hint that only the hash reads", {"hint_pk": 2}),
    ]
    return items + [replace(item, valid=False) for item in others]


def mixed(s, count, first=0):
    """Two valid items, then a damaged one, and so on."""
    good, bad = stored(s.name), damaged(s)
    numbers = range(first, first + count)
    return [bad[5 * k % len(bad)] if k % 3 == 2 else good[k % len(good)] for k in numbers]


# ---- The stored signatures


@each_set("base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_the_stored_signatures_are_valid_together_and_alone(runner, s):
    items = stored(s.name)
    assert len(items) >= 7
    for batch in (items, *([item] for item in items)):
        check(runner, s, batch)


@each_set("base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_damaged_signatures_are_rejected_and_change_no_other_verdict(runner, s):
    good, bad = stored(s.name), damaged(s)
    items = list(bad)
    for k in range(0, len(bad), 4):
        items.insert(k + k // 4, good[k % len(good)])
    check(runner, s, items)


@pytest.mark.needs("p324")
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base", "adx")
def test_damaged_signatures_are_rejected_alone(runner):
    for item in damaged(LEVEL_1):
        check(runner, LEVEL_1, [item])


@each_set("base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_a_signature_that_hashes_the_commitment_of_a_failed_chain_is_rejected(runner, s):
    items = list(forged(s))
    for batch in (items, items[:4], *([item] for item in items)):
        check(runner, s, batch)


@each_set("base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_verdicts_do_not_depend_on_the_count(runner, s):
    for count in (2, 3, 4, 8, 9) if s == LEVEL_1 else (2, 4):
        check(runner, s, mixed(s, count, first=count))


@pytest.mark.needs("p324")
@pytest.mark.parametrize("runner", FAST)
def test_verdicts_are_the_same_on_threads(runner):
    for threads, count in ((2, 1), (2, 3), (4, 19)):
        check(runner, LEVEL_1, mixed(LEVEL_1, count), f"threads={threads}")


@pytest.mark.needs("p324")
@pytest.mark.parametrize("count", [8, 1], ids=["batch", "single"])
@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.repeated("fma-bochs")
def test_verdicts_in_bochs(runner, count):
    check(runner, LEVEL_1, mixed(LEVEL_1, count, first=3))


# sqisign-rs 0.6.1 made this for the empty message and A = 0, changed so that it hashes the key with
# p in place of the real part.  Only the check of a key's range can reject it.
UNDER_P = (
    "bc5520d1fdcb8fd307b03f72fbf8a73b6986b38fb24d28bdcde997f81f821dabf8284fe3039b8d4a"
    "219808488c4f77453aca22cad44d24d1ab3f0d75cf257b6923f910993eda15c3f7eb714dd20a4cfd"
    "132a0453989eafc0ec1a11e891e8ce94ece703699a397637183a18ef3045a21aaf3dfdc49fac7025"
    "08b96d68f47f315ef424cd256f24a5ff28f57741c6dc767d6c8bab2eae2608e03b8d4894151c75df"
    "b44256ba1b2848b401f102097ee1e2b3bc2859af7412651ef0e1f8a132d775f5011fa236ecd4020a"
)


@pytest.mark.needs("p324")
@pytest.mark.parametrize("runner", FAST)
def test_a_key_out_of_range_is_rejected_though_the_signer_hashed_it(runner):
    pk = LEVEL_1.p.to_bytes(LEVEL_1.pk, "little")
    check(runner, LEVEL_1, [Item("A_pk = p", pk, bytes.fromhex(UNDER_P), b"", valid=False)])


# ---- The files of the port


@each_set("base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_the_cases_of_the_port_get_its_verdicts(runner, s):
    """A batch cannot hold a wrong length.  test_sqisign.c gives those to NIST's function."""
    items = [
        Item(row["what"], *(bytes.fromhex(row[k]) for k in ("pk", "sig", "msg")), row["valid"])
        for row in json.loads(shared_file(f"cases-{s.prime}.json"))
    ]
    whole = [item for item in items if len(item.signature) == s.signature]
    assert not any(item.valid for item in items if item not in whole)
    check(runner, s, whole)


@each_set()
@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated(*(runner.backend for runner in NATIVE))
def test_the_known_answers_of_the_port_are_valid(runner, s):
    records = rsp_file.parse(shared_file(f"PQCsignKAT_*_{s.name}.rsp")).records
    items = [
        Item(f"count = {k}", r["pk"].data, r["sm"].data[: s.signature], r["msg"].data)
        for k, r in enumerate(records)
    ]
    check(runner, s, items)


# ---- Bases


def bases(runner, s, g, keys):
    return batches.call(
        runner, "sqisign_basis", s.name, [], keys, [g.to_bytes(4, "little")] * len(keys)
    )


@each_set("base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_hints_name_the_bases_that_the_port_finds(runner, s):
    """For A = 0 and other curves, with the hints 0, 1, 254 and 255."""
    cases = json.loads(shared_file("bases.json"))[s.prime]
    for g in (s.security + 2, s.e):
        rows = [c for c in cases if c["g"] == g]
        keys = [bytes.fromhex(c["A"]) + bytes([c["hint"]]) for c in rows]
        expected = [bytes.fromhex(c["x_P"] + c["x_Q"] + c["x_P_minus_Q"]) for c in rows]
        for part in (slice(None), slice(0, 1), slice(4, 5), slice(5, 6), slice(2, 6)):
            assert bases(runner, s, g, keys[part]) == ([0] * len(keys[part]), [expected[part]])


@each_set("base", "adx")
@pytest.mark.parametrize("runner", FAST)
def test_only_a_singular_curve_or_a_search_without_a_result_has_no_basis(runner, s):
    def key(a, hint):
        return a.to_bytes(s.pk - 1, "little") + bytes([hint])

    a, searched = without_hint(s), [item.pk for item in stored(s.name)[3:5]]
    keys = [key(a, 1), *searched, key(2, 2), key(s.p - 2, 0), key(a, 0), key(a, 3), key(0, 1)]
    failed = [k for k, status in enumerate(bases(runner, s, s.e, keys)[0]) if status]
    assert failed == [0, 3, 4]


# ---- The rules of the header


@pytest.mark.parametrize("program", ["test_sqisign", "test_sqisign_limits"])
@pytest.mark.parametrize("runner", FAST)
def test_the_rules_of_the_header_hold(runner, program):
    short = runner.backend in ("base", "adx") and runner != BEST
    assert_passes(runner.run(program, ["--short"] * short))


def test_the_sanitizers_find_nothing():
    require("clang")
    assert_passes(run(BUILD / "variants/sanitized/test_sqisign", "--short"))
