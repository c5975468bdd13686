"""`make kat`: Sage writes a vector file for any prime.  The arguments come as make's variables."""

import math
import os
import secrets
from pathlib import Path

import expression
import primes
from primality import is_prime

from formats import rational_file, vector_file
from tools import make_vectors, small_primes
from tools.project import BUILD, BUILT, BUILT_IN, LEAST_PRIME, degrees

# For each ell, the largest e for which Sage finds an ordinary curve with ell^e-torsion in seconds.
SEARCHED = {2: 3, 3: 2, 5: 2, 7: 1}
MAX_SEARCHED_BITS = 1024
ELL_LIMIT = 2**24


class UsageError(Exception):
    """One of the variables is wrong."""


def prime_of(text: str) -> tuple[str, int]:
    """A name that is built in or in this build, NAME=EXPRESSION, or an expression."""
    known = BUILT_IN | BUILT
    if not text:
        raise UsageError("PRIME is missing: give a name like p434, or a value like 3*2^324-1")
    if text in known:
        return text, known[text]
    if "=" not in text and text[0].isalpha():
        try:
            primes.choose(text)
        except primes.PrimeError as error:
            raise UsageError(f"PRIME: {error}") from None
        raise UsageError("PRIME: a file holds one prime")
    name, _, value = (part.strip() for part in text.rpartition("="))
    if "=" in name:
        raise UsageError("PRIME: a file holds one prime")
    try:
        p = expression.parse(value)
        if "=" in text:
            primes.check_name(name)
    except (expression.ExpressionError, primes.PrimeError) as error:
        raise UsageError(f"PRIME: {expression.shorten(text)}: {error}") from None
    if BUILT_IN.get(name, p) != p:
        raise UsageError(f"PRIME: '{name}' is the name of a built-in prime: choose another")
    if not LEAST_PRIME <= p < 2**primes.MOST_BITS:
        raise UsageError(f"PRIME: it must be {LEAST_PRIME} or more, and below 2^{primes.MOST_BITS}")
    if p not in known.values() and not is_prime(p):
        raise UsageError(f"PRIME: {expression.shorten(text)} is composite")
    return name or next((n for n in known if known[n] == p), f"user{p.bit_length()}"), p


def degree_of(text: str, p: int) -> int:
    if text not in ("", "1", "2"):
        raise UsageError("DEGREE is 1 for Fp or 2 for Fp2; that of an isogeny goes in ISOGENY")
    if (degree := int(text or max(degrees(p)))) not in degrees(p):
        raise UsageError("DEGREE: Fp2 needs p = 3 mod 4, and this prime is 1 mod 4")
    return degree


def isogeny_of(text: str) -> tuple[int, int]:
    try:
        n = expression.parse(text)
    except expression.ExpressionError as error:
        raise UsageError(f"ISOGENY: {error}") from None
    limit = min(math.isqrt(max(n, 0)), ELL_LIMIT)
    ell = next((d for d in range(2, limit + 1) if n % d == 0), n)
    if not 2 <= ell < ELL_LIMIT or ell ** (e := round(math.log(n, ell))) != n:
        raise UsageError("ISOGENY is a power of a prime below 2^24, like 3^137")
    return ell, e


def reachable(p: int, degree: int, ell: int, e: int) -> None:
    """Refuses a degree for which the oracle cannot find a curve with a point of that order."""
    if (ell, degree) == (2, 1):
        raise UsageError("ISOGENY: a power of 2 needs Fp2")
    orders = (p + 1, p - 1)[: degree if ell > 2 else 1] if p % 4 == 3 else ()
    searched = e <= SEARCHED.get(ell, 0) and p.bit_length() <= MAX_SEARCHED_BITS
    if not searched and all(order % ell**e for order in orders):
        raise UsageError(
            f"ISOGENY: no curve with a point of order {ell}^{e} is at hand: p must be 3 mod 4, "
            "and the degree divide p + 1, or over Fp2 p - 1"
        )


def main(given: dict[str, str]) -> str:
    prime, p = prime_of(given["PRIME"].strip())
    degree = degree_of(given["DEGREE"].strip(), p)
    seed = given["SEED"] or secrets.token_hex(4)
    job: make_vectors.Job = {"task": "field", "scope": "user"}
    if rational_file.is_small(p):
        job = {"task": "small prime", "limits": small_primes.KAT}
    if given["ISOGENY"]:
        ell, e = isogeny_of(given["ISOGENY"])
        reachable(p, degree, ell, e)
        job = {"task": "chains", "ell": ell, "e": e}
    name = vector_file.VectorFile(seed, prime, p, degree, []).name
    path = Path(given["FILE"] or os.path.relpath(BUILD / f"{name}.json")).expanduser()
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"FILE: cannot write a file at {path}")

    job |= {"prime": prime, "p": p, "degree": degree}
    jobs = [job]
    if job["task"] == "field":
        newer = make_vectors.version_2_jobs({prime: 1}, {prime: p})
        newer += make_vectors.theta_jobs({prime: 1}, {prime: p})
        jobs += [other for other in newer if other["degree"] == degree]
    files, rational = make_vectors.generate(given["SAGE"], seed, jobs)
    if given["ISOGENY"] and not files:
        raise UsageError("ISOGENY: Sage found no curve over this field with a point of that order")
    whole = make_vectors.completed(prime, p, degree, files, rational)
    file = files[0] if given["ISOGENY"] else whole
    path.write_bytes(vector_file.encoded(file))
    return f"Wrote {len(file.cases)} cases over {file.name} to {path}, from seed {seed}."


if __name__ == "__main__":
    names = ("PRIME", "DEGREE", "ISOGENY", "SEED", "FILE", "SAGE")
    try:
        print(main({name: os.environ.get(f"VELU8_{name}", "") for name in names}))
    except (UsageError, OSError) as error:
        raise SystemExit(str(error)) from None
