"""`make check-kat` on the response files of SQIsign."""

import re

import pytest

from formats import rsp_file
from formats.sqisign_sets import SETS
from formats.vector_file import VectorError
from tests.sage.test_kat import SPELLINGS
from tests.support.cases import case
from tests.support.signed import response_text, stored
from tools import check_kat

NAME = "SQIsign_p324_3"
ITEMS = stored(NAME)[:3]  # the second has no message
TEXT = response_text(NAME, ITEMS)


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("VELU8_BACKEND", "base")

    def run(text, records="3"):
        (tmp_path / "file").write_text(text)
        return check_kat.main(str(tmp_path / "file"), records), "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", [case(s.name, needs=[s.prime]) for s in SETS.values()])
def test_valid_records_pass_and_the_keys_tell_the_set(check, name):
    untitled = response_text(name, stored(name)[:2]).partition("\n")[2]
    status, text = check(untitled, "2")
    assert status == 0 and f"2 records of {name} agree" in text
    status, text = check(untitled, "")
    assert status == 2 and "RECORDS=2" in text


@pytest.mark.needs("p324")
@pytest.mark.parametrize(
    ("line", "named"),
    [
        (24, "line 24 .*: msg, from byte 299:"),
        (25, "line 28 .*: sm: .* not valid under the pk of line 25"),
        (28, "line 28 .*: sm: .* not valid"),
    ],
)
def test_a_wrong_digit_is_named(check, monkeypatch, line, named):
    monkeypatch.setattr(check_kat, "MAX_ITEMS", 2)
    lines = TEXT.split("\n")
    lines[line - 1] = lines[line - 1][:-1] + "10"[lines[line - 1][-1] == "1"]
    status, text = check("\n".join(lines))
    assert status == 1 and re.search(named, text) and "(count = 2)" in text


def test_a_build_without_the_prime_says_how_to_add_it(check, monkeypatch):
    monkeypatch.setattr(check_kat, "BUILT", {})
    status, text = check(TEXT)
    assert status == 2 and "PRIMES=p324" in text


FORMS = SPELLINGS | {
    "00 for no message": lambda text: text.replace("msg = \n", "msg = 00\n").encode(),
    "no secrets": lambda text: re.sub("(seed|sk) = .*\n", "", text).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_spelling_does_not_change_the_records(form):
    file = rsp_file.parse(FORMS[form](TEXT), 3)
    found = [(r["pk"].data, r["msg"].data, r["sm"].data) for r in file.records]
    assert file.name == NAME
    assert found == [(item.pk, item.message, item.signature + item.message) for item in ITEMS]


def test_a_file_truncated_anywhere_is_refused():
    data = response_text(NAME, ITEMS[:2]).encode()
    for length in range(1, len(data.rstrip())):
        with pytest.raises(VectorError, match="truncated"):
            rsp_file.parse(data[:length], 2)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("\nmlen = 27", "\nmlen = 26", "line 6: too long: msg has 27 bytes, and mlen is 26"),
        ("\nmlen = 27", "\nmlen = -27", "line 5: .*no number of bytes: mlen is '-27'"),
        ("\nmlen = 27", "", "count = 0 has no mlen"),
        ("smlen = 227", "smlen = 228", "line 10: truncated: sm has 227 bytes, and smlen is 228"),
        ("227\nsm = ", "228\nsm = 00", f"line 10: too long: .* of {NAME} with msg has 227"),
        ("msg = \n", "msg = 01\n", "line 15: too long: msg has 1 bytes, and mlen is 0"),
        ("\nsm = ", "\nct = ", "line 10: .*not a line like .* smlen, sm"),
        (NAME, "SQIsign_p500_27", "line 7: truncated: pk .* that of SQIsign_p500_27 has 129"),
    ],
)
def test_malformed_records_are_refused_with_the_line(old, new, complaint):
    with pytest.raises(VectorError, match=complaint):
        rsp_file.parse(TEXT.replace(old, new).encode(), 3)


def test_the_responses_of_another_version_are_refused():
    text = re.sub("pk = .*", "pk = " + "00" * 65, TEXT.replace(NAME, "SQIsign_lvl1"))
    with pytest.raises(VectorError, match=f"another scheme or version: .* none of {NAME}"):
        rsp_file.parse(text.encode(), 3)
