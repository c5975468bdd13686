"""`make check-kat`: checks a vector file or a NIST response file against the library.

The arguments come as make's variables.  The exit status is 1 for a mismatch, 2 for a bad file."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import primes

from formats import rsp_file, sqisign_sets, vector_file
from formats.sike_sets import SETS
from formats.vector_file import INFINITY, Case, Element, VectorError, VectorFile
from formats.vector_kinds import STATUSES
from tools import drbg, kem, replay, sqisign
from tools.project import BUILT, BUILT_IN, LEAST_PRIME, degrees
from tools.request import Request
from tools.runners import NATIVE, Runner

MAX_SCALAR_BITS = 2**16  # a ladder of 2^32 steps would look like a hang
MAX_ITEMS = 100  # in one call of SIKE or SQIsign

# For each operation, the member of a case that each word of the driver's reply must match.
MEMBERS = {
    "load": "as_element value",
    "point_load": "as_point value",
    "curve_load": "as_curve value",
    "sqrt": "root root",
    "is_square": "root",
    "set_int": "status constant",
    "mul_int": "status multiple",
    "pow": "status power",
    "half": "status half",
    "conj": "status conjugate",
    "re": "status re",
    "im": "status im",
    "xdbl_n": "status doubled",
    "point_equal": "equal",
    "on_curve": "on_curve",
    "xdifference": "difference difference",
    "smooth_plan": "as_degree",
    "torsion": "as_order",
    "isomorphism": "status status images",
    "basis": "status status basis",
    "combine": "status status combination",
    "weil": "status status weil",
    "tate": "status status tate",
    "log": "status status matrix",
    "theta": "status status codomain images",
} | dict.fromkeys(("step2", "step3", "step4"), "status images codomain")
MEMBERS |= dict.fromkeys(("isogeny", "smooth", "smooth_lanes"), "status status codomain images")
MEMBERS |= {operation: f"status {row[2]}" for operation, row in replay.LANEWISE.items()}

# Their roots are the x of each order, but for 0, 1 and -1.  The coefficients, from the leading one,
# are (m, n) for m + nA.
DIVISION_POLYNOMIALS = {
    2: ((1, 0), (0, 1), (1, 0)),
    3: ((3, 0), (0, 4), (6, 0), (0, 0), (-1, 0)),
    4: ((1, 0), (0, 2), (6, 0), (0, 2), (1, 0)),
}


def _as_in_file(file: VectorFile, member: str, words: str) -> list[str]:
    """The values in a word of a reply for the file's one case, as a vector file writes them."""
    data, size = bytes.fromhex(words.strip("-")), file.coordinate_bytes
    if member == "matrix":
        size = vector_file.scalar_bytes(file.cases[0]["order"])
    parts = [data[k : k + size][::-1].hex().lstrip("0") or "0" for k in range(0, len(data), size)]
    if member == "matrix":
        return [json.dumps(part) for part in parts]
    elements = [parts[k : k + file.degree] for k in range(0, len(parts), file.degree)]
    return [json.dumps(INFINITY if set(e) == {"ff" * size} else e) for e in elements]


def _difference(file: VectorFile, request: Request, reply: tuple[str, ...]) -> str:
    """Names the member that differs, for a request with a single case."""
    operation = request.operation.partition("@")[0]
    for position, member in enumerate(MEMBERS.get(operation, "").split()):
        if position >= min(len(reply), len(request.reply)):
            break
        if (got := reply[position]) == request.reply[position]:
            continue
        (case,) = file.cases
        if position == 0 and member in ("root", "difference"):
            return f"{member}: the library finds {'none' if case[member] else 'one'}"
        if isinstance(truth := case.get(member), bool):
            return (
                f"{member}: the file has {json.dumps(truth)}, the library {json.dumps(not truth)}"
            )
        if position == 0:
            status = next((name for name, n in STATUSES.items() if str(n) == got), f"status {got}")
            return f"{member}: the file has {case[member]}, the library {status}"
        if member == "status":
            break
        values = (_as_in_file(file, member, word) for word in (request.reply[position], got))
        for k, (wanted, found) in enumerate(zip(*values, strict=True)):
            if wanted != found:
                listed = isinstance(case[member], list)
                place = f"{member}[{k % len(case[member])}]" if listed else member
                return f"{place}:\n  the file has    {wanted}\n  the library has {found}"
    return replay.describe(request, reply)


def _step_fault(file: VectorFile, case: Case) -> str | None:
    """Checks a step's curve here: the library takes none, as the kernel's x determines it."""
    if case["kind"] != "step":
        return None
    p = file.p

    def times(u: Element, v: Element) -> Element:
        return (u[0] * v[0] - u[1] * v[1]) % p, (u[0] * v[1] + u[1] * v[0]) % p

    a, x = ((*case[member], 0)[:2] for member in ("curve", "kernel"))
    if max(a) >= p:
        return "curve: a coordinate is not below p"
    if times(a, a) == (4, 0):
        return "curve: it is singular"
    value: Element = (0, 0)
    for constant, of_a in DIVISION_POLYNOMIALS[case["degree"]]:
        real, imaginary = times(value, x)
        value = (real + constant + of_a * a[0]) % p, (imaginary + of_a * a[1]) % p
    return f"curve: the kernel does not have order {case['degree']} on it" if any(value) else None


def _case_mismatch(runner: Runner, file: VectorFile, case: Case) -> str | None:
    file = replace(file, cases=[case])
    try:
        wrong = replay.wrong_replies(runner, replay.requests_for([file], quick=False))
    except RuntimeError as error:
        refusal = re.search(r"driver: line \d+: (.*)", str(error))
        return f"the library refuses an input: {refusal[1]}" if refusal else str(error)
    return next((_difference(file, request, reply) for request, reply in wrong.items()), None)


def vector_mismatch(file: VectorFile, runner: Runner) -> str | None:
    """The first mismatch.  All cases run in batches, then those of failed batches one by one."""
    numbered = [case | {"note": f"case {k}"} for k, case in enumerate(file.cases, 1)]
    try:
        wrong = replay.check(runner, replay.requests_for([replace(file, cases=numbered)], False))
        suspects = {note for request in wrong for note in request.notes}
        in_batch = next(iter(wrong.values()), None)
    except RuntimeError as error:
        suspects, in_batch = {case["note"] for case in numbered}, str(error)
    for case, given in zip(numbered, file.cases, strict=True):
        difference = _case_mismatch(runner, file, case) if case["note"] in suspects else None
        if difference := difference or _step_fault(file, case):
            return f"{case['note']} ({case['kind']}, {json.dumps(given['note'])}): {difference}"
    return in_batch


def _bytes_differ(line: int, count: int, what: str, wanted: bytes, found: bytes) -> str:
    at = next(i for i in range(len(found)) if found[i] != wanted[i])
    return (
        f"line {line} (count = {count}): {what}, from byte {at}:\n"
        f"  the file has    {wanted[at : at + 16].hex().upper()}\n"
        f"  the library has {found[at : at + 16].hex().upper()}"
    )


def response_mismatch(file: rsp_file.ResponseFile, runner: Runner) -> str | None:
    s = SETS[file.name]
    for start in range(0, len(file.records), MAX_ITEMS):
        records = file.records[start : start + MAX_ITEMS]
        sources = [drbg.Drbg(record["seed"].data) for record in records]
        coins = [g.draw(s.message) + g.draw(s.scalar) for g in sources]
        messages = [g.draw(s.message) for g in sources]
        pk, sk = kem.call(runner, s, "keygen", coins)
        ct, ss = kem.call(runner, s, "encaps", pk, messages)
        (received,) = kem.call(runner, s, "decaps", [record["ct"].data for record in records], sk)
        for k, record in enumerate(records):
            given = {key: value.data for key, value in record.items()}
            ours, sent, note = s.with_our_sign(given["ct"]), given["ss"], ""
            if ours != given["ct"]:
                sent = hashlib.shake_256(messages[k] + ours).digest(s.ss)
                note = " with the residues negated"
            for what, wanted, found in (
                ("pk", given["pk"], pk[k]),
                ("sk", given["sk"], sk[k]),
                (f"ct{note}", ours, ct[k]),
                (f"ss{note}", sent, ss[k]),
                ("ss after decapsulation", given["ss"], received[k]),
            ):
                if wanted != found:
                    line = record[what.split()[0]].line
                    return _bytes_differ(line, start + k, what, wanted, found)
    return None


def signature_mismatch(file: rsp_file.ResponseFile, runner: Runner) -> str | None:
    """Each sm must be a valid signature under pk, and then msg."""
    size = sqisign_sets.SETS[file.name].signature
    for start in range(0, len(file.records), MAX_ITEMS):
        records = file.records[start : start + MAX_ITEMS]
        items = [(r["sm"].data[:size], r["pk"].data, r["sm"].data[size:]) for r in records]
        verdicts = sqisign.verify(runner, file.name, items)
        for k, (record, (_, _, opened)) in enumerate(zip(records, items, strict=True)):
            sm, msg = record["sm"], record["msg"]
            if not verdicts[k]:
                return (
                    f"line {sm.line} (count = {start + k}): sm: the library finds that it is not "
                    f"valid under the pk of line {record['pk'].line}"
                )
            if opened != msg.data:
                return _bytes_differ(msg.line, start + k, "msg", msg.data, opened)
    return None


def _read_responses(data: bytes, records: int) -> tuple[str, Callable[[Runner], str | None]]:
    file = rsp_file.parse(data, records)
    s = SETS.get(file.name) or sqisign_sets.SETS[file.name]
    if s.prime not in BUILT:
        raise VectorError(f"this build lacks its prime: add BUILD=build/own PRIMES={s.prime}")
    title = f"{len(file.records)} records of {s.name}"
    if isinstance(s, sqisign_sets.Set):
        return title, partial(signature_mismatch, file)
    ciphertexts = (record["ct"].data for record in file.records)
    if negated := sum(s.with_our_sign(ct) != ct for ct in ciphertexts):
        title += f", {negated} of them only up to the sign of ct,"
    return title, partial(response_mismatch, file)


def _for_driver(file: VectorFile) -> VectorFile:
    """Under the build's name for p, which may differ from the file's, or else at run time."""
    p = file.p
    if names := [built for built in BUILT if BUILT[built] == p]:
        return replace(file, prime=file.prime if file.prime in names else names[0])
    in_range = LEAST_PRIME <= p < 2**primes.MOST_BITS
    status = in_range and replay.creation_status(_runners()[0], p)
    if status == replay.NO_RUNTIME:
        entry = next((n for n in BUILT_IN if BUILT_IN[n] == p), f"mine={p:#x}")
        remedy = f"PRIMES={entry}" if p.bit_length() >= primes.LEAST_BITS else "RUNTIME_PRIMES=1"
        raise VectorError(f"this build lacks the file's prime: add BUILD=build/own {remedy}")
    if status or not in_range:
        raise VectorError(f"p is not a prime from {LEAST_PRIME} up and below 2^{primes.MOST_BITS}")
    return replay.at_run_time(file)


def read(data: bytes, records: int) -> tuple[str, Callable[[Runner], str | None]]:
    """What the file holds, and its check.  The content tells the format."""
    if not re.search(r"\A\s*\[|^[ \t]*\{", vector_file.text_of(data), re.MULTILINE):
        return _read_responses(data, records)
    file = vector_file.parse(data)
    if file.degree not in degrees(file.p):
        raise VectorError("the degree is 2, but Fp2 needs p = 3 mod 4")
    if any(case.get("bits", 0) > MAX_SCALAR_BITS for case in file.cases):
        raise VectorError(f"a scalar has more than {MAX_SCALAR_BITS} bits")
    if any(case.get("n", 0) > MAX_SCALAR_BITS for case in file.cases):
        raise VectorError(f"a point is doubled more than {MAX_SCALAR_BITS} times")
    served = _for_driver(file)
    name = served.name if served.prime in BUILT else f"{file.name}, made at run time,"
    return f"{len(file.cases)} cases over {name}", partial(vector_mismatch, served)


def _runners() -> list[Runner]:
    native = {runner.backend: runner for runner in NATIVE if not runner.skip_reason}
    if (wanted := os.environ.get("VELU8_BACKEND", "")) not in ("", *native):
        raise VectorError(f"VELU8_BACKEND is none that this CPU runs: {', '.join(native)}")
    return [native[wanted]] if wanted else list(reversed(native.values()))


def main(path: str, records: str) -> int:
    try:
        if not path:
            raise VectorError("FILE is missing: name a vector file or a .rsp file")
        if not re.fullmatch("([1-9][0-9]{0,8})?", records):
            raise VectorError("RECORDS is a number of records, 1 or more")
        runners = _runners()
        try:
            data = Path(os.path.expanduser(path)).read_bytes()
            title, check = read(data, int(records or rsp_file.RECORDS))
        except (OSError, VectorError) as error:
            raise VectorError(f"{path}: {getattr(error, 'strerror', error)}") from None
    except VectorError as error:
        print(error, file=sys.stderr)
        return 2
    for runner in runners:
        if mismatch := check(runner):
            print(f"{path}: MISMATCH on {runner.backend}: {mismatch}", file=sys.stderr)
            return 1
    backends = ", ".join(runner.backend for runner in runners)
    print(f"{path}: {title} agree with the library, on {backends}.")
    return 0


if __name__ == "__main__":
    sys.exit(main(os.environ.get("VELU8_FILE", ""), os.environ.get("VELU8_RECORDS", "")))
