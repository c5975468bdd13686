"""The back ends of a build: those that BACKENDS asks for.  c/base/backend.h has C's side."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import avx2
import fma
import ifma
import scalar
from expression import shorten
from layout import Layout


@dataclass(frozen=True)
class Backend:
    choose: Callable[[int, bool], Layout]  # for a prime, or for a size class
    flags: frozenset[str]  # of /proc/cpuinfo
    borrows: tuple[str, ...] = ()  # the scalar table of any one of these


ADX = frozenset({"bmi2", "adx"})
AVX512 = ADX | {"avx2", "avx512f", "avx512dq", "avx512vl"}
BACKENDS = {
    "base": Backend(scalar.choose, frozenset()),
    "adx": Backend(scalar.choose, ADX),
    "avx2": Backend(avx2.choose, frozenset({"avx2"}), ("adx", "base")),
    "fma": Backend(fma.choose, AVX512, ("adx",)),
    "ifma": Backend(ifma.choose, AVX512 | {"avx512ifma"}, ("adx",)),
}


class BackendError(Exception):
    """A value of BACKENDS that cannot be read."""


def native() -> set[str]:
    flags = set(Path("/proc/cpuinfo").read_text().split())
    return {name for name, backend in BACKENDS.items() if backend.flags <= flags}


def choose(request: str) -> list[str]:
    """A vector back end brings the scalar ones that it may borrow, unless one is there already."""
    chosen: set[str] = set()
    for entry in re.findall(r"[^\s,]+", request) or ["all"]:
        if entry not in (*BACKENDS, "all", "native"):
            raise BackendError(f"'{shorten(entry)}' is not all, native or {', '.join(BACKENDS)}")
        chosen |= native() if entry == "native" else set(BACKENDS) if entry == "all" else {entry}
    for name, backend in reversed(BACKENDS.items()):
        if name in chosen and chosen.isdisjoint(backend.borrows):
            chosen.update(backend.borrows)
    return [name for name in BACKENDS if name in chosen]
