"""The reader of vector files takes version 1 in any spelling, and refuses all else."""

import json

import pytest

from formats import vector_file
from formats.vector_file import VectorError

# Version 1 as first released, with every kind of case.  It must stay readable: never edit it.
VERSION_1 = """{"format": "velu8-vectors", "version": 1, "seed": "", "prime": "p431", "p": "1af",
"degree": 1, "cases": [
{"kind":"decode","note":"","value":["1af"],"as_element":"range","as_point":"range",
 "as_curve":"range"},
{"kind":"field","note":"","a":["1ae"],"b":["2"],"sum":["1"],"difference":["1ac"],"product":["1ad"],
 "negative":["1"],"square":["1"],"inverse":["1ae"],"root":null},
{"kind":"point","note":"","curve":["0"],"p":["0"],"scalar":"fe","bits":3,"twice":"infinity",
 "thrice":["0"],"multiple":"infinity"},
{"kind":"pair","note":"","curve":["f4"],"p":["3b"],"q":["c2"],"difference":["96"],"scalar":"b",
 "bits":3,"twice":["c0"],"sum":["13a"],"combination":["9d"],"j":["14a"]},
{"kind":"step","note":"","degree":3,"curve":["136"],"kernel":["95"],"xs":[["11"]],
 "codomain":["1a5"],"images":[["14f"]]},
{"kind":"chain","note":"","ell":3,"e":0,"curve":["6"],"kernel":"infinity","xs":[["ab"]],
 "status":"ok","codomain":["6"],"images":[["ab"]]},
{"kind":"plan","note":"","ell":4,"e":1,"status":"ell_composite"}
]}
"""


def read(tmp_path, content):
    path = tmp_path / "vectors.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return vector_file.read(path)


def test_version_1_stays_readable(tmp_path):
    file = read(tmp_path, VERSION_1)
    assert (file.p, file.degree) == (431, 1)
    assert (
        " ".join(case["kind"] for case in file.cases) == "decode field point pair step chain plan"
    )
    assert file.cases[1]["a"] == (430,) and file.cases[1]["root"] is None
    assert file.cases[2]["scalar"] == 254 and file.cases[2]["twice"] == vector_file.INFINITY


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + VERSION_1,
        VERSION_1.encode("utf-16"),
        VERSION_1.replace("\n", "\r\n"),
        VERSION_1.replace("\n", "\n\n"),
        VERSION_1.replace('"1af"', '"1AF"').replace('"ab"', '"aB"').replace('"fe"', '"FE"'),
        VERSION_1.replace('"ab"', '"000ab"'),
        json.dumps(json.loads(VERSION_1), indent=4, sort_keys=True),
    ],
    ids=["BOM", "UTF-16", "CRLF", "blank lines", "upper case", "leading zeros", "reformatted"],
)
def test_spelling_does_not_change_what_is_read(tmp_path, variant):
    assert variant != VERSION_1
    assert read(tmp_path, variant) == read(tmp_path, VERSION_1)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"version": 1', '"version": 3, "novelty": 0', "unknown version 3"),
        ('"version": 1', '"version": "1"', "unknown version"),
        ('"version": 1', '"version": true', "not a valid count"),
        ('"version": 1,', "", "unknown version null"),
        ("velu8-vectors", "other", "not a vector file"),
        ('"degree": 1', '"degree": 3', "neither 1 nor 2"),
        ('"degree": 1', '"degree": 2', "case 1: value: .* not a valid element"),
        ("p431", "p431 1", "not one ASCII word"),
        ('"kind":"plan"', '"kind":"csidh"', 'case 7: unknown kind "csidh"'),
        ('"kind":"plan"', '"kind":[]', "unknown kind"),
        (',"root":null', "", 'missing member "root"'),
        ('"root":null', '"root":null,"cube":["1"]', 'unknown member "cube"'),
        ('"root":null', '"root":null,"root":null', "repeats a member"),
        ('"sum":["1"]', '"sum":null', "not a valid element"),
        ('"sum":["1"]', '"sum":"infinity"', "not a valid element"),
        *(('"fe"', bad, "not a valid integer") for bad in ('"0xfe"', '"-1"', '"f_e"', '""', "254")),
        ('"fe"', '"1fe"', "the scalar is too long"),
        ('["1af"]', '["10000"]', "a coordinate is too long"),
        ('"e":0', '"e":-1', "not a valid count"),
        ('"status":"ok"', '"status":"fine"', "not a valid status"),
        ('"status":"ok"', '"status":"range"', "null exactly when"),
        ('"images":[["ab"]]', '"images":[]', "differ in length"),
        ('"cases": [', '"cases": [1,', "case 1: not an object"),
    ],
)
def test_a_malformed_file_is_refused_with_its_name_and_the_cause(tmp_path, old, new, complaint):
    with pytest.raises(VectorError, match=f"vectors.json: .*{complaint}"):
        read(tmp_path, VERSION_1.replace(old, new))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "empty"),
        ("\ufeff\r\n", "empty"),
        ("[]", "not a vector file"),
        ("[" * 100_000, "not JSON"),
        (VERSION_1.encode("utf-16-le"), "UTF-8"),
        (json.dumps(json.loads(VERSION_1) | {"cases": []}), "no cases"),
    ],
    ids=["empty", "blank", "a list", "deep", "UTF-16 without a mark", "no cases"],
)
def test_a_file_without_vectors_is_refused(tmp_path, content, complaint):
    with pytest.raises(VectorError, match=complaint):
        read(tmp_path, content)


def test_a_file_truncated_anywhere_is_refused():
    for length in range(1, len(VERSION_1.rstrip())):
        with pytest.raises(VectorError, match="truncated"):
            vector_file.parse(VERSION_1[:length].encode())


def test_a_missing_file_or_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(VectorError, match="No such file"):
        vector_file.read(tmp_path / "absent.json")
    with pytest.raises(VectorError, match="no vector files"):
        vector_file.read_folder(tmp_path)
