"""Reads and writes vector files, as docs/formats.md describes them.  Needs no Sage."""

import codecs
import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from formats.vector_kinds import KINDS, STATUSES, VERSIONS, first_version

FORMAT = "velu8-vectors"
LANES = 8  # items in one call of <velu8/field.h>

# In memory an element is the tuple of its coordinates, and a status is its name.
Element = tuple[int, ...]
Factors = list[list[int]]  # each is [ell, e]
Case = dict[str, Any]
INFINITY = "infinity"

# The types that are lists: the type of an entry, and how many there are if that is fixed.
LISTS = {
    "points": ("point", None),
    "pair": ("point", 3),
    "matrix": ("integer", 4),
    "factors": ("factor", None),
    "factor": ("count", 2),
    "product": ("element", 2),
    "product_point": ("point", 4),
    "product_points": ("product_point", None),
    "generators": ("product_point", 2),
    "choices": ("points", None),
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

    @property
    def version(self) -> int:
        """The first that has all of its cases."""
        return max((first_version(n) for case in self.cases for n in _names(case)), default=1)


def members(schema: str) -> dict[str, str]:
    return dict(member.split(":") for member in schema.split())


def case_members(kind: str) -> dict[str, str]:
    return members(f"kind:text note:text {KINDS[kind]}")


def _names(case: Case) -> list[str]:
    """Its kind and its statuses."""
    types = case_members(case["kind"])
    return [case["kind"], *(case[name] for name in types if types[name] == "status")]


def product(factors: Factors) -> int:
    return math.prod(ell**e for ell, e in factors)


def scalar_bytes(order: Factors) -> int:
    return ((product(order) - 1).bit_length() + 7) // 8


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise VectorError(complaint)


def _decode(value: object, kind: str, field: VectorFile | None) -> object:
    if (value is None and kind.endswith("?")) or (
        value == INFINITY and kind.rstrip("?") == "point"
    ):
        return value
    match kind.rstrip("?"), value:
        case ("text", str()) | ("list", list()) | ("boolean", bool()):
            return value
        case "status", str(name) if name in STATUSES:
            return name
        case "count", int(count) if not isinstance(count, bool) and 0 <= count < 2**32:
            return count
        case "integer", str(digits) if re.fullmatch("[0-9a-fA-F]+", digits):
            return int(digits, 16)
        case "int32" | "int64", str(digits) if re.fullmatch("-?[0-9a-fA-F]+", digits):
            limit = 2 ** (int(kind.removeprefix("int")) - 1)
            if -limit <= int(digits, 16) < limit:
                return int(digits, 16)
        case name, list(items) if name in LISTS and LISTS[name][1] in (None, len(items)):
            return [_decode(item, LISTS[name][0], field) for item in items]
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


def _check_torsion(case: Case, field: VectorFile) -> None:
    """The order fixes the length of a scalar, so it must be one that the field can have."""
    order = case["order"]
    _require(field.degree == 2, f"a {case['kind']} case needs the degree 2")
    short = sum(e * (ell // 2).bit_length() for ell, e in order) <= field.p.bit_length()
    _require(
        short and product(order) >= 3 and (field.p + 1) % product(order) == 0,
        "order: it is below 3, or does not divide p + 1",
    )
    scalars = [case.get("a", 0), case.get("b", 0), *(case.get("matrix") or [])]
    _require(max(scalars) < 256 ** scalar_bytes(order), "a scalar has more bytes than N - 1")


def _check_theta(case: Case, field: VectorFile) -> None:
    _require(field.degree == 2, "a theta case needs the degree 2")
    if case["images"] is not None:
        lengths = {len(choice) for choice in case["images"]}
        _require(lengths == {2 * len(case["points"])}, "images: a list lacks two x for each point")


def _case(record: object, field: VectorFile, version: int) -> Case:
    if not isinstance(record, dict):
        raise VectorError("not an object")
    kind = record.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise VectorError(f"unknown kind {json.dumps(kind)[:40]}: it is one of {', '.join(KINDS)}")
    case = _record(record, case_members(kind), field)
    for name in _names(case):
        first = first_version(name)
        _require(first <= version, f'"{name}" needs version {first}, and the file has {version}')
    if "status" in case:
        results = [name for name, its in case_members(kind).items() if its.endswith("?")]
        _require(
            all((case[name] is None) == (case["status"] != "ok") for name in results),
            f'{" and ".join(results)} must be null exactly when the status is not "ok"',
        )
    if "order" in case:
        _check_torsion(case, field)
    if kind == "theta":
        _check_theta(case, field)
    elif case.get("images") is not None:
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
        version in VERSIONS,
        f"unknown version {json.dumps(version)}: this reader knows the numbers 1 to {VERSIONS[-1]}",
    )
    header = _record(document, members(HEADER), None)
    _require(re.fullmatch(r"[!-~]+", header["prime"]), "the prime's name is not one ASCII word")
    _require(header["degree"] in (1, 2), "the degree is neither 1 nor 2")
    _require(header["cases"], "the file has no cases")
    field = VectorFile(header["seed"], header["prime"], header["p"], header["degree"], [])
    for number, record in enumerate(header["cases"], 1):
        field.cases.append(_within(f"case {number}", _case, record, field, version))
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
        return [_encode(item, LISTS[kind.rstrip("?")][0]) for item in value]
    return f"{value:x}" if kind in ("integer", "int32", "int64") else value


def write(folder: Path, file: VectorFile) -> None:
    (folder / f"{file.name}.json").write_bytes(encoded(file))


def encoded(file: VectorFile) -> bytes:
    """The file's bytes, with one case on each line.  Raises unless they read back the same."""
    header = {"format": FORMAT, "version": file.version, "seed": file.seed, "prime": file.prime}
    header |= {"p": f"{file.p:x}", "degree": file.degree}
    records = (
        {name: _encode(case[name], kind) for name, kind in case_members(case["kind"]).items()}
        for case in file.cases
    )
    lines = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    data = f'{json.dumps(header)[:-1]}, "cases": [\n{lines}\n]}}\n'.encode()
    _require(parse(data) == file, f"{file.name} does not read back as it was written")
    return data
