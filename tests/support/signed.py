"""The valid signatures of SQIsign in tests/vectors/sqisign, and where those of others may be."""

import re
from dataclasses import dataclass

from tests.support.vectors import VECTOR_FOLDER
from tools.project import ROOT

SHARED_FILES = ROOT.parent / "shared/vectors/sqisign"


@dataclass(frozen=True)
class Item:
    note: str
    pk: bytes
    signature: bytes
    message: bytes
    valid: bool = True


def stored(name: str) -> list[Item]:
    """In the order that signed.h describes."""
    text = (VECTOR_FOLDER / "sqisign/signatures.def").read_text()
    rows = (re.findall('"(.*?)"', row) for row in text.split("\nSIGNATURE(")[1:])
    return [Item(note, *map(bytes.fromhex, parts)) for of, note, *parts in rows if of == name]


def response_text(name: str, items: list[Item]) -> str:
    """As NIST's program writes it, but for the values of `seed` and `sk`, which nothing reads."""
    text = f"# {name}\n\n"
    for count, item in enumerate(items):
        sm = item.signature + item.message
        record = {"count": count, "seed": bytes(48), "mlen": len(item.message), "msg": item.message}
        record |= {"pk": item.pk, "sk": item.pk, "smlen": len(sm), "sm": sm}
        for key, value in record.items():
            text += f"{key} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
        text += "\n"
    return text
