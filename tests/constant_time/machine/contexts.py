"""A context for the objects of a size class, with the numbers that steer their code.

They are public, and the same instructions run for any values.  These take each path: every digit of
a window, and both kinds of prime.
"""

import re
import struct
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
ENTRIES = re.findall(r"CONTEXT_(\w+)\((\w+), (\d+)\)", (ROOT / "asm/base/context.def").read_text())
FIRST_ROW = 192
FIELDS = [f"{field}{width}" for field in ("fp", "fp2") for width in ("", "x1", "x2", "x4")]
WINDOWS = [9, *(number for digit in range(9) for number in (digit % 3, digit))]


def limbs_of(build, name, backend):
    return int(re.search(r" LIMBS (\d+)", (build / f"gen/{name}_{backend}.inc").read_text())[1])


def add_context(image, core, limbs, two_adicity):
    offsets, word, row = {}, 0, FIRST_ROW
    for kind, name, count in ENTRIES:
        if kind == "WORDS":
            offsets[name], word = word, word + 8 * int(count)
        else:
            offsets[name], row = row, row + 8 * limbs * int(count)
    data = bytearray(row)
    image.context = image.add_constants(data)
    top = (limbs - 1) * (32 if core.endswith("avx2") else 64)
    numbers = {"row_bytes": 8 * limbs, "two_adicity": two_adicity, "top_limb_offset": top}
    for name, number in numbers.items():
        struct.pack_into("<Q", data, offsets[name], number)
    struct.pack_into(f"<{len(WINDOWS)}H", data, offsets["windows"], *WINDOWS)
    for k, field in enumerate(FIELDS):
        if address := image.globals.get(f"{core}_{field}_field_module"):
            image.write_pointer(image.context + offsets["field_modules"] + 8 * k, address)
