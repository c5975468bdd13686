"""Writes what a build needs to know of the primes and back ends that its variables ask for.

Usage: generate.py FOLDER [LIST]

    NAME_BACKEND.inc       a prime's constants, for NASM
    NAME_fp.c              its tables over Fp
    NAME_fields.c          those over Fp2, and its direct accessor
    classes.c              the tables of the size classes, which have include files too
    numbers.h              this folder's parameters, for c/runtime
    primes.h, backends.h   what the build has, for C
    primes.mk              the same, for make
    primes.txt             the names and values, for the tests and the Sage scripts
    request, backends      $PRIMES and $BACKENDS themselves
    runtime                $RUNTIME_PRIMES

A refused request writes nothing.  LIST is that of c/install/folder.py, which gains these files.
"""

import fcntl
import os
import sys
from pathlib import Path

import backends
import primes
import size_classes
import tables
from include_file import has_theta, include_file
from layout import Layout, UnprovedError


def files_of(name: str, p: int, wanted: list[str]) -> dict[str, str]:
    layouts: dict[str, Layout] = {}
    for backend in wanted:
        try:
            layouts[backend] = backends.BACKENDS[backend].choose(p, False)
        except UnprovedError as error:
            raise primes.PrimeError(f"{name} on {backend}: cannot prove that {error}") from None
    return {f"{name}_{backend}.inc": include_file(layouts[backend]) for backend in wanted} | {
        f"{name}_fp.c": tables.fp_file(name, p, layouts),
        f"{name}_fields.c": tables.fields_file(name, p, layouts),
    }


def files_of_classes(classes: dict[str, dict[str, Layout]]) -> dict[str, str]:
    files = {"classes.c": tables.classes_file(classes), "numbers.h": size_classes.context_header()}
    for name, layouts in classes.items():
        for backend, layout in layouts.items():
            files[f"{name}_{backend}.inc"] = include_file(layout)
            formulas = size_classes.formulas(backend)
            files[f"{size_classes.FORMULAS}_{backend}.inc"] = include_file(formulas)
    return files


def write(folder: Path, files: dict[str, str], made: Path | None) -> None:
    """Only those that change, which spares make the objects of the other primes.  The last is
    absent meanwhile, so that make repeats a broken run."""
    folder.mkdir(parents=True, exist_ok=True)
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)  # against a second make, until exit
    contents = {folder / name: os.fsencode(text) for name, text in files.items()}
    changed = [p for p, data in contents.items() if not p.exists() or p.read_bytes() != data]
    *_, last = contents
    if made:
        with made.open("ab") as listing:
            listing.write(os.fsencode("".join(f"{folder.parent} {path}\n" for path in contents)))
    if changed:
        last.unlink(missing_ok=True)
    for path in dict.fromkeys([*changed, last]):
        temporary = folder / f"{path.name}.{os.getpid():08}.tmp"
        temporary.write_bytes(contents[path])
        temporary.replace(path)


def main(folder: Path, made: Path | None = None) -> None:
    request, backends_request, runtime_request = (
        os.environ.get(name, "") for name in ("PRIMES", "BACKENDS", "RUNTIME_PRIMES")
    )
    wanted = backends.choose(backends_request)
    classes = size_classes.choose(runtime_request, wanted)
    earlier = folder / "primes.txt"
    chosen = primes.choose(request, primes.read(earlier).values() if earlier.exists() else ())
    files = files_of_classes(classes)
    for name, p in chosen.items():
        files |= files_of(name, p, wanted)
    files["primes.h"] = tables.primes_header(chosen, primes.built_in())
    files["backends.h"] = "".join(
        f"#define VELU8_BUILT_{name} {int(name in wanted)}\n" for name in backends.BACKENDS
    )
    files["primes.txt"] = "".join(f"{name} = {p:#x}\n" for name, p in chosen.items())
    files["request"], files["backends"] = request + "\n", backends_request + "\n"
    files["runtime"] = runtime_request + "\n"
    lists = {
        "PRIME_NAMES": list(chosen),
        "FP2_PRIME_NAMES": [name for name, p in chosen.items() if 2 in tables.degrees(p)],
        "THETA_PRIME_NAMES": [name for name, p in chosen.items() if has_theta(p)],
        "CLASS_NAMES": list(classes),
        "BACKEND_NAMES": wanted,
    } | {f"MODULES_{tables.FIELDS[d]}": list(modules) for d, modules in tables.MODULES.items()}
    files["primes.mk"] = "".join(f"{key} := {' '.join(names)}\n" for key, names in lists.items())
    write(folder, files, made)


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except primes.PrimeError as error:
        sys.exit(f"PRIMES: {error}")
    except backends.BackendError as error:
        sys.exit(f"BACKENDS: {error}")
    except size_classes.RequestError as error:
        sys.exit(f"RUNTIME_PRIMES: {error}")
