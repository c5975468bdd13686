"""`make check-kat` on both formats, and what `make kat` refuses before it needs Sage."""

import codecs
import os
import re
import subprocess
from dataclasses import replace
from functools import cache

import pytest

from formats import rational_file, rsp_file, vector_file
from formats.sike_sets import COMPRESSED, SETS
from formats.vector_file import VectorError
from formats.vector_kinds import NEW_KINDS
from tests.support import cases as marked
from tests.support.given import needs_classes
from tests.support.runners import BASE, BEST
from tests.support.sike_answers import OFFICIAL_FILES, answer, file_text, flip, message_of, shake
from tests.support.vectors import VECTOR_FOLDER
from tools import check_kat, make_kat, make_vectors, replay, small_primes
from tools.project import BUILD, PRIMES, ROOT

SMALL = min(PRIMES.values(), key=lambda prime: prime.p)
RATIONAL = rational_file.read(VECTOR_FOLDER / rational_file.NAME)
FILE = make_vectors.completed(SMALL.name, SMALL.p, max(SMALL.degrees), [], RATIONAL)
SIKE = SETS["SIKEp434"]
TOY = vector_file.read(VECTOR_FOLDER / small_primes.FOLDER / "toy431-fp.json")
needs_sike = pytest.mark.needs("p434")


@cache
def responses(count=2):
    """test_sike.py shows that these are the first of the official ones."""
    return file_text(SIKE, answer(BASE, SIKE, range(count)))


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("VELU8_BACKEND", "base")

    def run(content, records=""):
        if isinstance(content, vector_file.VectorFile):
            content = vector_file.encoded(content)
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        status = check_kat.main(str(tmp_path / "file"), records)
        return status, "".join(capsys.readouterr())

    return run


def test_make_passes_a_files_name_on_without_running_it(tmp_path):
    path = tmp_path / "a $(error no) `false` 'file'.json"
    path.write_bytes(vector_file.encoded(replace(FILE, prime="another_name")))
    dropped = "MAKE|VELU8_BACKEND|PYTHONPATH"
    environment = {k: v for k, v in os.environ.items() if not re.match(dropped, k)}
    old = (f"--assume-old={BUILD}/{name}" for name in ("tools/driver", "gen/primes.mk"))
    command = ["make", "-s", *old, f"BUILD={BUILD}"]
    command += ["check-kat", f"FILE={path}"]
    printed = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    assert printed.startswith(f"{path}: {len(FILE.cases)} cases over {FILE.name} agree")


def flipped(element):
    return (element[0] ^ 1, *element[1:])


@pytest.mark.parametrize(
    "place",
    [
        *(f"field {name}" for name in ("sum", "product", "inverse", "root")),
        *("point multiple", "pair sum", "pair j", "step codomain", "chain codomain"),
    ],
)
def test_the_first_wrong_case_is_named_with_both_values(check, place):
    kind, member = place.split()
    k, case = next((k, c) for k, c in enumerate(FILE.cases) if c["kind"] == kind)
    later = FILE.cases[0] | {"as_element": "singular"}
    cases = [*FILE.cases[:k], case | {member: flipped(case[member])}, *FILE.cases[k + 1 :], later]
    status, text = check(replace(FILE, cases=cases))
    assert status == 1 and f'MISMATCH on base: case {k + 1} ({kind}, "{case["note"]}")' in text
    has = rf'{member}:\n +the file has +\["{case[member][0] ^ 1:x}".*\n +the library has \["'
    assert re.search(f'{has}{case[member][0]:x}"', text)


@pytest.mark.parametrize(
    ("kind", "change", "complaint"),
    [
        (
            "chain",
            lambda c: {"images": [c["images"][0], c["curve"]]},
            r'images\[1\]:(.|\n)*"infinity"',
        ),
        ("chain", lambda c: {"kernel": flipped(c["kernel"])}, "has ok, the library kernel_order"),
        ("chain", lambda c: {"ell": 4}, "has ok, the library ell_composite"),
        ("plan", lambda c: {"status": "ok"}, "has ok, the library ell_composite"),
        ("plan", lambda c: {"ell": 3}, "has ell_composite, the library ok"),
        ("decode", lambda c: {"as_curve": "singular"}, "as_curve: the file has singular"),
        ("field", lambda c: {"root": None}, "root: the library finds one"),
        ("field", lambda c: {"b": (SMALL.p, *c["b"][1:])}, "refuses an input: .*not below p"),
    ],
)
def test_a_wrong_status_image_or_input_is_named(check, kind, change, complaint):
    case = next(c for c in FILE.cases if c["kind"] == kind)
    status, text = check(replace(FILE, cases=[FILE.cases[0], case | change(case)]))
    assert status == 1 and re.search(f"case 2 .*{complaint}", text)


def spoiled(value, kind):
    """Other values that the reader takes for a member of that type."""
    kind = kind.rstrip("?")
    if value is None or value == vector_file.INFINITY:
        return [(5,) * FILE.degree]
    if kind == "status":
        return [name for name in ("range", "ok") if name != value]
    if kind == "points":
        return [[*value[:-1], other] for other in spoiled(value[-1], "point")] if value else []
    if isinstance(value, int):
        return [value ^ 1, value ^ 4, value ^ 7, 9999]
    return [flipped(value), (SMALL.p, *value[1:])]


@pytest.mark.parametrize(
    ("kind", "member", "of_type"),
    [
        (kind, *member)
        for kind, schema in NEW_KINDS[1].items()
        for member in vector_file.members(schema).items()
    ],
)
def test_every_member_of_every_kind_of_case_can_fail(check, kind, member, of_type):
    cases = [case for case in FILE.cases if case["kind"] == kind]
    if kind == "plan":
        cases.append(cases[0] | {"ell": 3, "e": 1, "status": "ok"})
    if (kind, member) == ("chain", "status"):  # only a refusal can change by itself
        refused = {"status": "kernel_order", "codomain": None, "images": None}
        cases = [cases[0] | refused | {"kernel": flipped(cases[0]["kernel"])}]
    assert check(replace(FILE, cases=cases))[0] == 0
    wrong = (case | {member: other} for case in cases for other in spoiled(case[member], of_type))
    assert any(check(replace(FILE, cases=[case]))[0] == 1 for case in wrong)


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_the_curve_of_a_step_is_checked(check, degree):
    case = next(c for c in FILE.cases if c["kind"] == "step" and c["degree"] == degree)
    rest = (0,) * (FILE.degree - 1)
    for curve, complaint in (
        (flipped(case["curve"]), f"the kernel does not have order {degree}"),
        ((SMALL.p - 2, *rest), "it is singular"),
        ((case["curve"][0] + SMALL.p, *case["curve"][1:]), "not below p|too long"),
    ):
        status, text = check(replace(FILE, cases=[case | {"curve": curve}]))
        assert status != 0 and re.search(f"curve: .*({complaint})", text)


def test_a_file_that_cannot_be_checked_is_no_pass(check, tmp_path, monkeypatch):
    point = next(c for c in FILE.cases if c["kind"] == "point")
    plan = [case for case in FILE.cases if case["kind"] == "plan"]
    for content, complaint in (
        ("", "empty"),
        ("\ufeff \r\n", "empty"),
        (vector_file.encoded(FILE)[:-3], "truncated"),
        (b"// a title\n" + vector_file.encoded(FILE), "not JSON: .*line 1"),
        ("# SIKEp434\n", "no records"),
        (b"\x1f\x8b\x08\0", "not text"),
        (replace(FILE, p=3, cases=plan), "not a prime from 5 up"),
        (replace(FILE, p=2**9216 + 3, cases=plan), "not a prime from 5 up"),
        (replace(FILE, cases=[point | {"bits": 2**32 - 1}]), "more than 65536 bits"),
    ):
        status, text = check(content)
        assert status == 2 and re.search(f"file: .*{complaint}", text)
    assert check(FILE, records="0")[0] == check_kat.main(str(tmp_path / "absent"), "") == 2
    monkeypatch.setenv("VELU8_BACKEND", "avx")
    assert check(FILE)[0] == 2


@needs_classes
def test_a_prime_that_the_build_lacks_is_made_at_run_time(check):
    status, text = check(TOY)
    assert status == 0 and "over toy431-fp, made at run time, agree" in text
    case = next(c for c in TOY.cases if c["kind"] == "field")
    status, text = check(replace(TOY, cases=[case | {"sum": flipped(case["sum"])}]))
    assert status == 1 and "sum:" in text
    for composite in (432, 437):
        status, text = check(replace(TOY, p=composite))
        assert status == 2 and "p is not a prime" in text


@pytest.mark.parametrize(
    ("p", "remedy"), [(431, "RUNTIME_PRIMES=1"), (2**521 - 1, f"PRIMES=mine={2**521 - 1:#x}")]
)
def test_a_build_without_run_time_fields_names_a_remedy(check, monkeypatch, p, remedy):
    monkeypatch.setattr(replay, "creation_status", lambda *_: 37)
    status, text = check(replace(TOY, p=p))
    assert status == 2 and f"lacks the file's prime: add BUILD=build/own {remedy}" in text


@needs_sike
def test_responses_pass_only_with_the_number_of_records_that_is_expected(check):
    status, text = check(responses(), records="2")
    assert status == 0 and "2 records of SIKEp434 agree" in text
    for records in ("", "1", "3"):
        status, text = check(responses(), records)
        assert status == 2 and "RECORDS=2" in text


@needs_sike
@pytest.mark.parametrize(
    ("line", "named"),
    [(11, "line 12 .*: pk, from byte 0"), (12, "line 12 .*: pk, from byte 329")]
    + [(line, f"line {line} .*: {key}") for line, key in ((13, "sk"), (14, "ct"), (15, "ss"))],
)
def test_a_wrong_digit_in_a_response_is_named(check, line, named):
    lines = responses().split("\n")
    lines[line - 1] = lines[line - 1][:-1] + "10"[lines[line - 1][-1] == "1"]
    status, text = check("\n".join(lines), records="2")
    assert status == 1 and re.search(named, text) and "(count = 1)" in text


SHORT = COMPRESSED["SIKEp434_compressed"]


@cache
def compressed_entries():
    """The second has the other sign, and the secret that goes with it."""
    first, second = answer(BASE, SHORT, range(2))
    ct = SHORT.negated(second["ct"])
    return first, second | {"ct": ct, "ss": shake(message_of(SHORT, second) + ct, SHORT.ss)}


@needs_sike
def test_compressed_responses_pass_with_either_sign_and_the_other_sign_is_counted(check):
    text = file_text(SHORT, compressed_entries())
    for content in (text, text.partition("\n")[2]):
        status, printed = check(content, records="2")
        assert (
            status == 0 and f"2 records of {SHORT.name}, 1 of them only up to the sign" in printed
        )
    status, printed = check(file_text(SHORT, compressed_entries()[:1]), records="1")
    assert status == 0 and "sign" not in printed


@needs_sike
@pytest.mark.parametrize(
    ("key", "change", "named"),
    [
        ("sk", lambda sk: flip(sk, 8 * SHORT.sk - 9), "line 13 .*: sk, from byte 348"),
        ("ct", lambda ct: flip(ct, 8 * SHORT.ct - 1), "line 14 .*: ct with the residues negated"),
        ("ct", lambda ct: ct[: SHORT.scalar] + SHORT.negated(ct)[SHORT.scalar :], "line 14 .*: ct"),
        ("ct", SHORT.negated, "line 15 .*: ss,"),
        ("ss", lambda ss: flip(ss, 0), "line 15 .*: ss after decapsulation"),
    ],
    ids=["sk", "message", "one residue negated", "ss of the other sign", "ss"],
)
def test_the_sign_excuses_no_other_difference(check, key, change, named):
    first, second = compressed_entries()
    status, text = check(file_text(SHORT, [first, second | {key: change(second[key])}]), "2")
    assert status == 1 and re.search(named, text)


def test_a_residue_out_of_range_is_not_reduced_by_a_change_of_sign():
    s = COMPRESSED["SIKEp503_compressed"]
    ct = (2**s.scalar_bits - 1).to_bytes(s.ct, "little")
    assert s.with_our_sign(ct) == (1).to_bytes(s.ct, "little")
    spoiled_ct = flip(ct, 8 * s.scalar + s.scalar_bits)
    assert s.with_our_sign(spoiled_ct) == spoiled_ct


@pytest.mark.parametrize(
    "s",
    [marked.case(s, needs=[s.prime], repeated=s != SHORT) for s in COMPRESSED.values()],
    ids=COMPRESSED,
)
def test_the_official_compressed_responses_pass(check, monkeypatch, s):
    path = OFFICIAL_FILES / f"compressed/PQCkemKAT_{s.sk}.rsp"
    if not path.exists():
        pytest.skip("no official files in ../shared/vectors/sike/compressed")
    monkeypatch.setenv("VELU8_BACKEND", BEST.backend)
    status, text = check(path.read_bytes())
    assert status == 0 and re.search(rf"100 records of {s.name}, \d+ of them only up to", text)


def contents(data):
    file = rsp_file.parse(data, 2)
    return file.name, [{key: value.data for key, value in r.items()} for r in file.records]


SPELLINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "lower case": lambda text: text.lower().encode(),
    "upper case": lambda text: text.upper().encode(),
    "more blank lines": lambda text: text.replace("\n", "\n \t\n").encode(),
    "no blank lines": lambda text: text.replace("\n\n", "\n").strip().encode(),
    "no spaces": lambda text: text.replace(" ", "").encode(),
    "no title": lambda text: text.partition("\n")[2].encode(),
    "comments": lambda text: text.replace("\n", " # note\n# more\n").encode(),
}


@needs_sike
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spelling_does_not_change_the_responses(spelling):
    assert contents(SPELLINGS[spelling](responses())) == contents(responses().encode())


@needs_sike
def test_responses_truncated_anywhere_are_refused():
    data = responses().encode()
    for length in range(1, len(data.rstrip())):
        with pytest.raises(VectorError, match="truncated"):
            rsp_file.parse(data[:length], 2)


@needs_sike
@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("count = 1", "count = 2", "line 10: .*count is not 1"),
        ("count = 1\n", "", "line 10: seed comes before"),
        ("count = 0\n", "", "line 3: seed comes before"),
        ("sk = ", "sk = 0x", "line 6: sk holds 'x'"),
        ("ss = ", "ss = 00", "line 8: too long: ss has 17 bytes"),
        ("ss = ", "sm = ", "line 8: .*not a line like"),
        ("SIKEp434", "SIKEp503", "that of SIKEp503 has 378"),
    ],
)
def test_malformed_responses_are_refused_with_the_line(old, new, complaint):
    with pytest.raises(VectorError, match=complaint):
        rsp_file.parse(responses().replace(old, new).encode(), 2)


def test_another_schemes_responses_are_refused():
    with pytest.raises(VectorError, match="another scheme"):
        rsp_file.parse(b"# Other\ncount = 0\nseed = 00\npk = 00\nsk = 00\nct = 00\nss = 00\n", 1)


def test_a_prime_is_a_name_or_an_expression():
    p434 = 2**216 * 3**137 - 1
    assert make_kat.prime_of("p434") == make_kat.prime_of("2**216 * 3^137 - 1") == ("p434", p434)
    assert make_kat.prime_of("own=2^130-5") == ("own", 2**130 - 5)
    assert make_kat.prime_of(hex(2**130 - 5))[1] == 2**130 - 5
    assert make_kat.prime_of("5") == ("user3", 5)
    assert make_kat.prime_of("toy = 2^4*3^3-1") == ("toy", 431)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"PRIME": ""}, "PRIME is missing"),
        ({"PRIME": "3*2^324+1"}, r"PRIME: 3\*2\^324\+1 is composite"),
        ({"PRIME": "p435"}, "no built-in prime"),
        *(({"PRIME": text}, "5 or more, and below") for text in ("3", "0-7", "2^9216+1")),
        ({"PRIME": "437"}, "437 is composite"),
        ({"PRIME": "p434=431"}, "name of a built-in prime"),
        ({"PRIME": "Toy=431"}, "bad name"),
        ({"PRIME": "a=431 b=433"}, "one prime"),
        ({"PRIME": "p434 p503"}, "one prime"),
        ({"PRIME": "2^255-19", "DEGREE": "2"}, "1 mod 4"),
        ({"DEGREE": "2^216"}, "ISOGENY"),
        *(({"ISOGENY": text}, "power of a prime") for text in ("6", "1", "0-3", "2^24+43")),
        ({"ISOGENY": "2^217"}, "at hand"),
        ({"ISOGENY": "2^4", "DEGREE": "1"}, "needs Fp2"),
        ({"FILE": "/"}, "cannot write"),
        ({"FILE": str(BUILD / "absent/file.json")}, "cannot write"),
    ],
)
def test_make_kat_names_the_variable_that_is_wrong(given, complaint):
    blank = dict.fromkeys(("DEGREE", "ISOGENY", "SEED", "FILE", "SAGE"), "")
    with pytest.raises(make_kat.UsageError, match=complaint):
        make_kat.main(blank | {"PRIME": "p434"} | given)
