"""The examples run and are right."""

import itertools
import math
import os
import subprocess
from dataclasses import dataclass

import pytest

from tests.support.runners import NATIVE
from tests.support.signed import stored
from tools.project import BUILD, PRIMES, ROOT


def run(name, *args, backend="", stdin=""):
    env = os.environ | {"VELU8_BACKEND": backend}
    command = [BUILD / "examples" / name, *args]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, env=env, check=False
    )


def output(name, *args, **options):
    result = run(name, *args, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_demo_verifies_each_part_whose_prime_the_build_has():
    text = output("demo")
    assert ("Verified: both ways" in text) == ("p434" in PRIMES)
    assert ("Verified: the signatures" in text) == ("p324" in PRIMES)


@pytest.mark.needs("p434")
def test_the_first_example_finds_the_codomain_of_the_documented_formula():
    a = 3
    assert output("first") == f"no error; A' = {2 * (a + 6) // (a - 2)}\n"


@pytest.mark.needs("csidh512")
@pytest.mark.parametrize("runner", NATIVE)
def test_both_sides_of_the_exchange_find_one_secret(runner):
    assert output("exchange", backend=runner.backend) == f"the secrets agree, on {runner.backend}\n"


@pytest.mark.parametrize("runner", NATIVE)
def test_every_prime_is_listed_with_its_fields(runner):
    lines = output("every_prime", backend=runner.backend).splitlines()
    assert [" ".join(line.split()) for line in lines] == [
        f"{name} {prime.bits} bits, {'Fp and Fp2' if 2 in prime.degrees else 'Fp'} "
        f"on {runner.backend}: isogenies of degree 3 verified"
        for name, prime in PRIMES.items()
    ]


@pytest.mark.needs("csidh512")
def test_the_server_agrees_with_every_client_but_the_damaged_one():
    assert output("server").splitlines() == [
        "batch of 1: 1 agreed",
        "request 4 refused: the curve is not supersingular, so it is no public key",
        "batch of 9: 8 agreed",
        "batch of 3: 3 agreed",
    ]


NOT_VALID = "the signature is not valid for this key and message"
MALFORMED = "not a key, signature and message of this set"


@pytest.mark.needs("p324")
def test_the_verifying_server_refuses_the_changed_message_of_its_sample():
    requests = (ROOT / "examples/requests.txt").read_text()
    assert output("verify_server", "SQIsign_p324_3", stdin=requests).splitlines() == [
        "batch of 1: 1 valid",
        f"line 4 refused: {NOT_VALID}",
        "batch of 3: 2 valid",
    ]


@pytest.mark.needs("p324")
def test_the_verifying_server_empties_a_full_queue_and_outlives_malformed_lines():
    items = stored("SQIsign_p324_3")
    good = [f"{item.pk.hex()} {item.signature.hex()} {item.message.hex()}" for item in items]
    text = good[0]
    bad = [text[2:], f"00{text}", text[:-1], text[:200], f"{text} 00", f"{text}\0", "?"]
    lines = [*bad, *(good * 64)[:64], text.upper() + "\r", text[:-2]]
    assert output("verify_server", "SQIsign_p324_3", stdin="\n".join(lines)).splitlines() == [
        *(f"line {k} refused: {MALFORMED}" for k in range(1, len(bad) + 1)),
        "batch of 64: 64 valid",
        f"line {len(lines)} refused: {NOT_VALID}",
        "batch of 2: 1 valid",
    ]


@pytest.mark.needs("p_test")
def test_the_large_isogeny_is_the_same_on_any_pool():
    one, four = (output("large_degree", threads).splitlines()[1:] for threads in ("1", "4"))
    assert one == four
    assert int(one[0].removeprefix("A' = "), 16) != 0
    assert one[1].startswith("Verified")


# ---- The hash walk ----


@dataclass(frozen=True)
class Fp2:
    re: int
    im: int
    p: int

    def __add__(self, other):
        re, im = (other, 0) if isinstance(other, int) else (other.re, other.im)
        return Fp2((self.re + re) % self.p, (self.im + im) % self.p, self.p)

    def __mul__(self, other):
        re, im = (other, 0) if isinstance(other, int) else (other.re, other.im)
        return Fp2(self.re * re - self.im * im, self.re * im + self.im * re, self.p) + 0

    def __pow__(self, n):
        if n < 0:
            return (Fp2(self.re, -self.im, self.p) * pow(self.re**2 + self.im**2, -1, self.p)) ** -n
        return math.prod([self] * n, start=Fp2(1, 0, self.p))

    def sqrt(self):
        """The root whose first non-zero coordinate is even."""
        p = self.p
        norm = pow(self.re**2 + self.im**2, (p + 1) // 4, p)
        re, im = (pow((norm + s * self.re) * (p + 1) // 2, (p + 1) // 4, p) for s in (1, -1))
        roots = [Fp2(s * a, t * b, p) + 0 for a, b in ((re, im), (im, re)) for s, t in SIGNS]
        return next(r for r in roots if r * r == self and (r.re or r.im) % 2 == 0)


SIGNS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
# The modular polynomial, which is 0 at the j-invariants of 2-isogenous curves.  It is symmetric.
PHI_2 = {(3, 0): 1, (2, 2): -1, (2, 1): 1488, (2, 0): -162000, (1, 1): 40773375}
PHI_2 |= {(1, 0): 8748000000, (0, 0): -157464000000000}
PHI_2 |= {(n, m): c for (m, n), c in PHI_2.items()}


def walk(p, message):
    """The j-invariants along the way."""
    curves = [Fp2(6, 0, p)]
    for bit in (byte >> k & 1 for byte in message for k in range(8)):
        a = curves[-1]
        curves.append(((a * a + -4).sqrt() * (-1) ** bit + a * -1) ** 2 * -1 + 2)
    return [(a * a + -3) ** 3 * 256 * (a * a + -4) ** -1 for a in curves]


@pytest.mark.needs("p434")
def test_each_hash_ends_a_walk_of_2_isogenies_that_never_turns_back():
    p, messages = PRIMES["p434"].p, ["", "a", "b", "ab", "ba", "isogeny", "\u00e9", "abc"]
    lines = output("cgl", "p434", *messages).split()
    assert len(set(lines)) == len(messages)
    for message, line in zip(messages, lines, strict=True):
        js, zero = walk(p, os.fsencode(message)), Fp2(0, 0, p)
        assert line == b"".join(x.to_bytes(55, "little") for x in (js[-1].re, js[-1].im)).hex()
        for x, y in itertools.pairwise(js):
            assert sum((x**m * y**n * c for (m, n), c in PHI_2.items()), zero) == zero
        assert len(set(js)) == len(js)


def test_the_hash_says_why_it_cannot_run():
    assert "Usage" in run("cgl", "p434", *"123456789").stderr
    assert "no prime or parameter set has that name" in run("cgl", "?", "message").stderr
