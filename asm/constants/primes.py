"""The built-in primes, read from asm/primes.txt."""

import re
from pathlib import Path

LIST = Path(__file__).resolve().parent.parent / "primes.txt"
NAME = re.compile(r"[a-z][a-z0-9_]*")
POWER = re.compile(r"(0x[0-9a-fA-F]+|[0-9]+)(?:\^([0-9]{1,5}))?")


class PrimeError(Exception):
    """A prime that cannot be read, or that the kernels cannot serve."""


def parse(expression: str) -> int:
    """The value of a sum of products of powers, such as 2^216 * 3^137 - 1."""
    total = 0
    pieces = re.split(r"([+-])", "+" + expression)
    for sign, term in zip(pieces[1::2], pieces[2::2], strict=True):
        product = -1 if sign == "-" else 1
        for factor in term.split("*"):
            match = POWER.fullmatch(factor.strip())
            if not match:
                raise PrimeError(f"'{factor.strip()}' is neither a number nor a power of one")
            base = int(match[1], 16 if match[1].startswith("0x") else 10)
            product *= base ** int(match[2] or 1)
        total += product
    return total


def is_probable_prime(n: int) -> bool:
    """Miller and Rabin's test to a dozen bases: it catches slips, not forgeries."""
    if n < 41 or n % 2 == 0:
        return False
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37):
        x = pow(base, (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << k, n) != n - 1 for k in range(twos)):
            return False
    return True


def built_in() -> dict[str, int]:
    """Each prime by its name, in the order of the list."""
    primes: dict[str, int] = {}
    for line in LIST.read_text(encoding="utf-8").splitlines():
        if not line.strip() or line.startswith("#"):
            continue
        name, _, expression = (part.strip() for part in line.partition("="))
        if not NAME.fullmatch(name) or name in primes:
            raise PrimeError(f"'{name}' must be a new name in lower-case letters, digits and _")
        primes[name] = parse(expression)
    return primes


def check(p: int) -> None:
    """Refuses a number that the kernels' mathematics does not hold for."""
    if not is_probable_prime(p):
        raise PrimeError("it is composite")
    if p % 4 != 3:
        raise PrimeError("it is 1 mod 4, and square roots and Fp2 need 3 mod 4")
