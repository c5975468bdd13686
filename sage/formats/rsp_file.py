"""Reads the response files of NIST's known-answer program, for SIKE.  Needs no Sage."""

import re
from dataclasses import dataclass

from formats.sike_sets import SETS
from formats.vector_file import VectorError, text_of

# NIST's program writes this many.  Nothing else shows that a file was cut between two records.
RECORDS = 100
SEED_BYTES = 48
MEMBERS = ("seed", "pk", "sk", "ct", "ss")


@dataclass(frozen=True)
class Value:
    line: int
    data: bytes


Record = dict[str, Value]


@dataclass(frozen=True)
class ResponseFile:
    name: str  # of the parameter set
    records: list[Record]  # by their count


def _sizes(name: str) -> dict[str, int]:
    return {"seed": SEED_BYTES} | {part: getattr(SETS[name], part) for part in MEMBERS[1:]}


def _add(records: list[Record], number: int, line: str) -> None:
    key, equals, value = (part.strip() for part in line.partition("="))
    key = key.lower()
    if not equals or key not in ("count", *MEMBERS):
        raise VectorError(
            f"truncated, or not a line like count = 0 or {', '.join(MEMBERS)} = HEX: {line[:30]!a}"
        )
    if key == "count":
        if not value or (value.lstrip("0") or "0") != str(len(records)):
            raise VectorError(f"truncated, or out of order: count is not {len(records)}")
        records.append({})
    elif not records or key in records[-1]:
        raise VectorError(f"{key} comes before its record's count")
    elif bad := re.search("[^0-9a-fA-F]", value):
        raise VectorError(f"{key} holds {bad[0]!a}, which is no hex digit")
    elif not value or len(value) % 2:
        raise VectorError(f"truncated: {key} has {len(value)} hex digits")
    else:
        records[-1][key] = Value(number, bytes.fromhex(value))


def _set_of(titles: list[str], first: Record) -> str:
    """The parameter set that a comment names, or else the one with this record's key sizes."""
    for title in titles:
        for name in SETS:
            if title.lower() == name.lower():
                return name
    for name in SETS:
        if "pk" not in first or all(
            len(first[key].data) == _sizes(name)[key] for key in ("pk", "sk") if key in first
        ):
            return name
    raise VectorError(
        f"truncated, or for another scheme: the sizes of the keys are none of {', '.join(SETS)}"
    )


def parse(data: bytes, expected: int = RECORDS) -> ResponseFile:
    records: list[Record] = []
    titles = []
    for number, line in enumerate(map(str.strip, re.split("\r\n|\r|\n", text_of(data))), 1):
        if line.startswith("#"):
            titles.append(line[1:].strip())
        elif line:
            try:
                _add(records, number, line.partition("#")[0])
            except VectorError as error:
                raise VectorError(f"line {number}: {error}") from None
    if not records:
        raise VectorError("truncated: the file has no records")

    name = _set_of(titles, records[0])
    for count, record in enumerate(records):
        for key, size in _sizes(name).items():
            if key not in record:
                raise VectorError(f"truncated: the record with count = {count} has no {key}")
            if (length := len(record[key].data)) != size:
                cause = "truncated" if length < size else "too long"
                raise VectorError(
                    f"line {record[key].line}: {cause}: {key} has {length} bytes, "
                    f"and that of {name} has {size}"
                )
    if len(records) != expected:
        cause = "truncated" if len(records) < expected else "too long"
        raise VectorError(
            f"{cause}: the number of records is {len(records)}, not {expected}.  "
            f"If the file is whole, say so with RECORDS={len(records)}"
        )
    return ResponseFile(name, records)
