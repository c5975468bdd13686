"""Reads the response files of NIST's known-answer programs, for SIKE and SQIsign, without Sage."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from formats import sike_sets, sqisign_sets
from formats.vector_file import VectorError, text_of

# NIST's programs write this many.  Nothing else shows that a file was cut between two records.
RECORDS = 100
SEED_BYTES = 48
KEM_MEMBERS = ("seed", "pk", "sk", "ct", "ss")
SIGNATURE_MEMBERS = ("seed", "mlen", "msg", "pk", "sk", "smlen", "sm")
LENGTHS = {"msg": "mlen", "sm": "smlen"}


@dataclass(frozen=True)
class Value:
    line: int
    data: bytes  # for mlen and smlen, their decimal digits


Record = dict[str, Value]


@dataclass(frozen=True)
class ResponseFile:
    name: str  # of the parameter set
    records: list[Record]  # by their count


# ---- Lines


def _data(key: str, value: str) -> bytes:
    if key in LENGTHS.values():
        if not re.fullmatch("[0-9]{1,18}", value):
            raise VectorError(f"truncated, or no number of bytes: {key} is {value[:30]!a}")
        return value.encode()
    if bad := re.search("[^0-9a-fA-F]", value):
        raise VectorError(f"{key} holds {bad[0]!a}, which is no hex digit")
    if (not value and key != "msg") or len(value) % 2:
        raise VectorError(f"truncated: {key} has {len(value)} hex digits")
    return bytes.fromhex(value)


def _add(records: list[Record], number: int, line: str, members: tuple[str, ...]) -> None:
    key, equals, value = (part.strip() for part in line.partition("="))
    key = key.lower()
    if not equals or key not in ("count", *members):
        raise VectorError(
            f"truncated, or not a line like count = 0 or {', '.join(members)} = VALUE: "
            f"{line[:30]!a}"
        )
    if key == "count":
        if not value or (value.lstrip("0") or "0") != str(len(records)):
            raise VectorError(f"truncated, or out of order: count is not {len(records)}")
        records.append({})
    elif not records or key in records[-1]:
        raise VectorError(f"{key} comes before its record's count")
    else:
        records[-1][key] = Value(number, _data(key, value))


def _is_of_signatures(lines: list[str]) -> bool:
    """The first key that only one kind of file has decides."""
    keys = (line.partition("=")[0].strip().lower() for line in lines)
    telling = set(KEM_MEMBERS) ^ set(SIGNATURE_MEMBERS)
    return next((key for key in keys if key in telling), None) in SIGNATURE_MEMBERS


# ---- Sizes


def _fixed_sizes(signatures: bool) -> dict[str, dict[str, int]]:
    """By set and member.  A verification reads neither seed nor sk."""
    if signatures:
        return {name: {"pk": s.pk} for name, s in sqisign_sets.SETS.items()}
    return {
        name: {"seed": SEED_BYTES} | {part: getattr(s, part) for part in KEM_MEMBERS[1:]}
        for name, s in sike_sets.SETS.items()
    }


def _set_of(sets: dict[str, dict[str, int]], titles: list[str], first: Record) -> str:
    """The parameter set that a comment names, or else the one with this record's key sizes."""
    for title in titles:
        for name in sets:
            if title.lower() == name.lower():
                return name
    for name, sizes in sets.items():
        if "pk" not in first or all(
            len(first[key].data) == sizes[key] for key in {"pk", "sk"} & set(first) & set(sizes)
        ):
            return name
    raise VectorError(
        "truncated, or for another scheme or version: the sizes of the keys are none of "
        + ", ".join(sets)
    )


def _stated_sizes(name: str, record: Record) -> Iterator[tuple[str, int, str]]:
    """A signed message's members, their sizes, and where those come from."""
    for key, length in LENGTHS.items():
        yield key, int(record[length].data), f"{length} is"
    signed = sqisign_sets.SETS[name].signature + len(record["msg"].data)
    yield "sm", signed, f"a signature of {name} with msg has"


def _check_sizes(name: str, fixed: dict[str, int], count: int, record: Record) -> None:
    signatures = name in sqisign_sets.SETS
    for key in ("mlen", "msg", "pk", "smlen", "sm") if signatures else fixed:
        if key not in record:
            raise VectorError(f"truncated: the record with count = {count} has no {key}")
    sizes = [(key, size, f"that of {name} has") for key, size in fixed.items()]
    if signatures:
        msg = record["msg"]
        if int(record["mlen"].data) == 0 and msg.data == b"\0":  # how NIST's program prints none
            record["msg"] = Value(msg.line, b"")
        sizes += _stated_sizes(name, record)
    for key, size, source in sizes:
        if (length := len(record[key].data)) != size:
            cause = "truncated" if length < size else "too long"
            raise VectorError(
                f"line {record[key].line}: {cause}: {key} has {length} bytes, and {source} {size}"
            )


def parse(data: bytes, expected: int = RECORDS) -> ResponseFile:
    lines = [line.strip() for line in re.split("\r\n|\r|\n", text_of(data))]
    signatures = _is_of_signatures(lines)
    members = SIGNATURE_MEMBERS if signatures else KEM_MEMBERS
    records: list[Record] = []
    titles = []
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            titles.append(line[1:].strip())
        elif line:
            try:
                _add(records, number, line.partition("#")[0], members)
            except VectorError as error:
                raise VectorError(f"line {number}: {error}") from None
    if not records:
        raise VectorError("truncated: the file has no records")

    sets = _fixed_sizes(signatures)
    name = _set_of(sets, titles, records[0])
    for count, record in enumerate(records):
        _check_sizes(name, sets[name], count, record)
    if len(records) != expected:
        cause = "truncated" if len(records) < expected else "too long"
        raise VectorError(
            f"{cause}: the number of records is {len(records)}, not {expected}.  "
            f"If the file is whole, say so with RECORDS={len(records)}"
        )
    return ResponseFile(name, records)
