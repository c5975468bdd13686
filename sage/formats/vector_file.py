"""Reads and writes vector files, as docs/vectors.md describes them.  Needs no Sage."""

import codecs
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = "velu8-vectors"
VERSION = 1
LANES = 8  # items in one call of <velu8/field.h>

# In memory an element is the tuple of its coordinates, and a status is its name.
Element = tuple[int, ...]
Case = dict[str, Any]
INFINITY = "infinity"

# The numbers of <velu8/core.h>.
STATUSES = {
    "ok": 0,
    "range": 9,
    "singular": 10,
    "kernel_order": 11,
    "ell_composite": 12,
    "hasse": 14,
    "two_over_fp": 15,
}

# The members of each kind of case, beside "kind" and "note".  A type with "?" may be null.
KINDS = {
    "decode": "value:element as_element:status as_point:status as_curve:status",
    "field": "a:element b:element sum:element difference:element product:element "
    "negative:element square:element inverse:element root:element?",
    "point": "curve:element p:point scalar:integer bits:count "
    "twice:point thrice:point multiple:point",
    "pair": "curve:element p:element q:element difference:element scalar:integer bits:count "
    "twice:point sum:point combination:point j:element",
    "step": "degree:count curve:element kernel:element xs:points codomain:element images:points",
    "chain": "ell:count e:count curve:element kernel:point xs:points "
    "status:status codomain:element? images:points?",
    "plan": "ell:count e:count status:status",
}
HEADER = "format:text version:count seed:text prime:text p:integer degree:count cases:list"


class VectorError(Exception):
    """A file is not a vector file that this reader knows."""


@dataclass(frozen=True)
class VectorFile:
    seed: str
    prime: str
    p: int
    degree: int
    cases: list[Case]

    @property
    def name(self) -> str:
        return f"{self.prime}-{'fp' if self.degree == 1 else 'fp2'}"

    @property
    def coordinate_bytes(self) -> int:
        return (self.p.bit_length() + 7) // 8


def members(schema: str) -> dict[str, str]:
    return dict(member.split(":") for member in schema.split())


def case_members(kind: str) -> dict[str, str]:
    return members(f"kind:text note:text {KINDS[kind]}")


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise VectorError(complaint)


def _decode(value: object, kind: str, field: VectorFile | None) -> object:
    if (value is None and kind.endswith("?")) or (value == INFINITY and kind == "point"):
        return value
    match kind.rstrip("?"), value:
        case ("text", str()) | ("list", list()):
            return value
        case "status", str(name) if name in STATUSES:
            return name
        case "count", int(count) if not isinstance(count, bool) and 0 <= count < 2**32:
            return count
        case "integer", str(digits) if re.fullmatch("[0-9a-fA-F]+", digits):
            return int(digits, 16)
        case "points", list(points):
            return [_decode(point, "point", field) for point in points]
        case "element" | "point", list(parts) if field and len(parts) == field.degree:
            element: Any = tuple(_decode(part, "integer", field) for part in parts)
            _require(max(element) < 256**field.coordinate_bytes, "a coordinate is too long")
            return element
    raise VectorError(f"{json.dumps(value)[:40]} is not a valid {kind.rstrip('?')}")


def _within(place: str, action: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
    try:
        return action(*arguments)
    except VectorError as error:
        raise VectorError(f"{place}: {error}") from None


def _record(record: Case, types: dict[str, str], field: VectorFile | None) -> Case:
    for name in sorted(record.keys() ^ types.keys()):
        raise VectorError(f'{"unknown" if name in record else "missing"} member "{name}"')
    return {name: _within(name, _decode, record[name], types[name], field) for name in types}


def _case(record: object, field: VectorFile) -> Case:
    if not isinstance(record, dict):
        raise VectorError("not an object")
    kind = record.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise VectorError(f"unknown kind {json.dumps(kind)[:40]}: it is one of {', '.join(KINDS)}")
    case = _record(record, case_members(kind), field)
    if kind == "chain":
        failed = case["status"] != "ok"
        _require(
            (case["codomain"] is None) == (case["images"] is None) == failed,
            'codomain and images are null exactly when the status is not "ok"',
        )
    if case.get("images") is not None:
        _require(len(case["images"]) == len(case["xs"]), "xs and images differ in length")
    if kind == "step":
        _require(case["degree"] in (2, 3, 4), "a step's degree is 2, 3 or 4")
        _require(case["xs"], "a step has no xs")
    if "scalar" in case:
        room = (case["bits"] + 7) // 8 * 8
        _require(case["scalar"].bit_length() <= room, "the scalar is too long")
    return case


def _unique(pairs: list[tuple[str, object]]) -> Case:
    _require(len(dict(pairs)) == len(pairs), "an object repeats a member")
    return dict(pairs)


def text_of(data: bytes) -> str:
    """Decodes UTF-8, or UTF-16 after a byte-order mark.  Refuses a blank file."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise VectorError(f"truncated, or not text in UTF-8, at byte {error.start}") from None
    _require(text.strip(), "the file is empty")
    _require("\0" not in text, "not text in UTF-8: it holds a null byte")
    return text


def parse(data: bytes) -> VectorFile:
    text = text_of(data)
    try:
        document = json.loads(text, object_pairs_hook=_unique)
    except (ValueError, RecursionError) as error:
        raise VectorError(f"truncated, or not JSON: {error}") from None
    _require(
        isinstance(document, dict) and document.get("format") == FORMAT,
        f'not a vector file: "format" is not "{FORMAT}"',
    )
    version = document.get("version")
    _require(
        version == VERSION,
        f"unknown version {json.dumps(version)}: this reader knows the number {VERSION}",
    )
    header = _record(document, members(HEADER), None)
    _require(re.fullmatch(r"[!-~]+", header["prime"]), "the prime's name is not one ASCII word")
    _require(header["degree"] in (1, 2), "the degree is neither 1 nor 2")
    _require(header["cases"], "the file has no cases")
    field = VectorFile(header["seed"], header["prime"], header["p"], header["degree"], [])
    for number, record in enumerate(header["cases"], 1):
        field.cases.append(_within(f"case {number}", _case, record, field))
    return field


def read(path: Path) -> VectorFile:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise VectorError(f"{path}: {error.strerror}") from None
    file: VectorFile = _within(str(path), parse, data)
    return file


def read_folder(folder: Path) -> list[VectorFile]:
    paths = sorted(folder.glob("*.json"))
    _require(paths, f"{folder}: no vector files")
    return [read(path) for path in paths]


def _encode(value: object, kind: str) -> object:
    if isinstance(value, tuple):
        return [f"{coordinate:x}" for coordinate in value]
    if isinstance(value, list):
        return [_encode(point, "point") for point in value]
    return f"{value:x}" if kind == "integer" else value


def write(folder: Path, file: VectorFile) -> None:
    (folder / f"{file.name}.json").write_bytes(encoded(file))


def encoded(file: VectorFile) -> bytes:
    """The file's bytes, with one case on each line.  Raises unless they read back the same."""
    header = {"format": FORMAT, "version": VERSION, "seed": file.seed, "prime": file.prime}
    header |= {"p": f"{file.p:x}", "degree": file.degree}
    records = (
        {name: _encode(case[name], kind) for name, kind in case_members(case["kind"]).items()}
        for case in file.cases
    )
    lines = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    data = f'{json.dumps(header)[:-1]}, "cases": [\n{lines}\n]}}\n'.encode()
    _require(parse(data) == file, f"{file.name} does not read back as it was written")
    return data
