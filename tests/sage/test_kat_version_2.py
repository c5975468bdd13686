"""Version 2 of the vector format: what is stored, what the reader refuses, and `make check-kat`."""

import json
import re
from dataclasses import replace

import pytest

from formats import vector_file
from formats.vector_file import INFINITY, VectorError, product
from formats.vector_kinds import NEW_KINDS, NEW_STATUSES
from tests.support.runners import BEST
from tests.support.vectors import VECTOR_FOLDER
from tools import check_kat
from tools.make_vectors import COMMITTED_SHARES, VERSION_2

STORED = {file.name: file for file in vector_file.read_folder(VECTOR_FOLDER / VERSION_2)}
FILE = STORED["p434-fp2"]
needs_p434 = pytest.mark.needs("p434")


def cases_of(kind, file=FILE):
    return [case for case in file.cases if case["kind"] == kind]


def first(kind):
    """A valid case.  In torsion it has a short order, which is quick to check."""
    valid = (case for case in cases_of(kind) if case.get("status", "ok") == "ok")
    return next(case for case in valid if "order" not in case or product(case["order"]) == 72)


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("VELU8_BACKEND", BEST.backend)

    def run(*cases):
        (tmp_path / "file").write_bytes(vector_file.encoded(replace(FILE, cases=list(cases))))
        return check_kat.main(str(tmp_path / "file"), ""), "".join(capsys.readouterr())

    return run


def test_the_stored_files_have_every_new_kind_and_status():
    cases = [case for file in STORED.values() for case in file.cases]
    assert {case["kind"] for case in cases} == set(NEW_KINDS[2])
    statuses = {case.get(name) for case in cases for name in ("status", "as_degree", "as_order")}
    assert statuses >= set(NEW_STATUSES[2])


def test_the_stored_files_have_the_longest_degree_and_orders():
    file = STORED["csidh512-fp"]
    degrees = {product(c["degree"]) for c in cases_of("isogeny", file) if c["status"] == "ok"}
    assert (file.p + 1) // 4 in degrees
    for file in (STORED[f"{name}-fp2"] for name in COMMITTED_SHARES):
        for kind in ("basis", "combine", "pairing", "log"):
            assert file.p + 1 in {product(case["order"]) for case in cases_of(kind, file)}


def test_a_file_is_written_in_the_first_version_that_has_its_cases():
    for folder, version in ((VECTOR_FOLDER, 1), (VECTOR_FOLDER / VERSION_2, 2)):
        for path in folder.glob("*.json"):
            file = vector_file.read(path)
            assert file.version == version and vector_file.encoded(file) == path.read_bytes()


def document(kind):
    return json.loads(vector_file.encoded(replace(FILE, cases=[first(kind)])))


def parse(tree):
    return vector_file.parse(json.dumps(tree).encode())


@pytest.mark.parametrize("kind", NEW_KINDS[2])
def test_version_1_refuses_a_new_kind(kind):
    assert parse(document(kind)).cases == [first(kind)]
    with pytest.raises(VectorError, match=f'case 1: "{kind}" needs version 2'):
        parse(document(kind) | {"version": 1})


def test_version_1_refuses_a_new_status():
    case = {"kind": "plan", "note": "", "ell": 2**24 + 43, "e": 1, "status": "ell_unsupported"}
    tree = document("log") | {"cases": [case]}
    assert parse(tree).cases == [case]
    with pytest.raises(VectorError, match='"ell_unsupported" needs version 2'):
        parse(tree | {"version": 1})


@pytest.mark.parametrize(
    ("kind", "change", "complaint"),
    [
        ("element", {"value": "8000000000000000"}, "not a valid int64"),
        ("element", {"factor": "-80000001"}, "not a valid int32"),
        ("element", {"factor": 3}, "not a valid int32"),
        ("two_points", {"equal": 0}, "not a valid boolean"),
        ("isogeny", {"degree": 6}, "not a valid factors"),
        ("isogeny", {"degree": [[2, 1, 1]]}, "not a valid factor"),
        ("isogeny", {"status": "no_model"}, "null exactly when"),
        ("isomorphism", {"images": []}, "differ in length"),
        ("basis", {"basis": [INFINITY] * 2}, "not a valid pair"),
        ("basis", {"order": [[2, 1]]}, "below 3"),
        ("basis", {"order": [[5, 1]]}, "does not divide"),
        ("basis", {"order": [[3, 2**32 - 1]]}, "does not divide"),
        ("combine", {"a": "100"}, "more bytes than N - 1"),
        ("pairing", {"tate": None}, "null exactly when"),
        ("log", {"matrix": ["0"] * 3}, "not a valid matrix"),
        ("theta", {"kernel": [[INFINITY] * 4]}, "not a valid generators"),
        ("theta", {"points": [[INFINITY] * 2]}, "not a valid product_point"),
        ("theta", {"product": [INFINITY] * 2}, "not a valid element"),
        ("theta", {"images": []}, "lacks two x for each point"),
        ("theta", {"images": [[INFINITY]]}, "lacks two x for each point"),
        ("theta", {"status": "no_gluing"}, "null exactly when"),
    ],
)
def test_a_malformed_case_is_refused_with_the_cause(kind, change, complaint):
    tree = document(kind)
    tree["cases"][0] |= change
    with pytest.raises(VectorError, match=f"case 1: .*{complaint}"):
        parse(tree)


def spoiled(value, kind):
    """Another value that the reader takes for a member of that type."""
    kind = kind.rstrip("?")
    if kind == "factors":
        return [[2, 2]]
    if kind == "status":
        return "range"
    if isinstance(value, list):
        return [spoiled(value[0], vector_file.LISTS[kind][0]), *value[1:]]
    if isinstance(value, bool):
        return not value
    return value ^ 5 if isinstance(value, int) else (value[0] ^ 1, *value[1:])


@needs_p434
@pytest.mark.parametrize("kind", NEW_KINDS[2])
def test_every_member_of_a_new_kind_can_fail(check, kind):
    case = first(kind)
    assert check(case)[0] == 0
    types = vector_file.members(NEW_KINDS[2][kind])
    for member, of_type in types.items():
        change = {member: spoiled(case[member], of_type)}
        if member == "status":
            change |= {name: None for name in types if types[name].endswith("?")}
        if member == "bits":
            change = {"bits": 9}
        assert check(case | change)[0] == 1, member


@needs_p434
@pytest.mark.parametrize(
    "place",
    [
        *(f"element {name}" for name in ("constant", "multiple", "power", "conjugate", "im")),
        *("two_points doubled", "two_points difference", "isogeny codomain", "isogeny images"),
        *("isomorphism images", "basis basis", "combine combination", "log matrix"),
        *("pairing weil", "pairing tate", "theta codomain"),
    ],
)
def test_a_wrong_value_is_named_with_the_right_one(check, place):
    kind, member = place.split()
    case = first(kind)
    right = value = case[member]
    wrong = spoiled(value, vector_file.case_members(kind)[member])
    status, text = check(first("factors"), case | {member: wrong})
    name = member
    if isinstance(value, list):
        name, right, wrong = rf"{member}\[0\]", value[0], wrong[0]
    has = (f'\\[?"{n if isinstance(n, int) else n[0]:x}"' for n in (wrong, right))
    pattern = "{}:\n +the file has +{}.*\n +the library has {}".format(name, *has)
    assert status == 1 and re.search(rf"case 2 \({kind}, .*{pattern}", text)


@needs_p434
@pytest.mark.parametrize(
    ("kind", "change", "complaint"),
    [
        ("two_points", {"equal": True}, "equal: the file has true, the library false"),
        ("two_points", {"difference": None}, "difference: the library finds one"),
        ("factors", {"as_order": "ok"}, "as_order: the file has ok, the library torsion_order"),
        ("isogeny", {"degree": [[4, 1]]}, "has ok, the library ell_composite"),
        ("isomorphism", {"to": (5, 0)}, "has ok, the library not_isomorphic"),
        ("basis", {"curve": (5, 0)}, "has ok, the library point_count"),
        ("basis", {"order": [[6, 1]]}, "has ok, the library ell_composite"),
        ("log", {"basis": [INFINITY] * 3}, "has ok, the library not_basis"),
    ],
)
def test_a_wrong_status_or_truth_is_named(check, kind, change, complaint):
    status, text = check(first(kind) | change)
    assert status == 1 and complaint in text


@needs_p434
def test_doublings_that_would_look_like_a_hang_are_refused(check):
    status, text = check(first("two_points") | {"n": 2**32 - 1})
    assert status == 2 and "doubled more than 65536 times" in text
