"""Integer expressions, parsed and never evaluated as code.

sum     = product {("+" | "-") product}
product = signed {"*" signed}
signed  = ("+" | "-") signed | atom [("^" | "**") signed]
atom    = decimal | hexadecimal | "(" sum ")"
"""

import re

# Far above any prime that is served, and low enough that every step is instant.
MOST_BITS = 1 << 15
MOST_DIGITS = 4000
MOST_DEPTH = 64

TOKEN = re.compile(r"[A-Za-z0-9_]+|\*\*|\S")
DECIMAL = re.compile(r"[0-9]+")
HEXADECIMAL = re.compile(r"0[xX][0-9a-fA-F]+")


class ExpressionError(Exception):
    """Text that has no value."""


def shorten(text: str) -> str:
    """Text as a message shows it: on one line, and only its ends if it is long."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.split()))
    return line if len(line) <= 60 else f"{line[:36]}...{line[-20:]}"


def bounded(value: int) -> int:
    if value.bit_length() > MOST_BITS:
        raise ExpressionError(f"a value is too large: it has over {MOST_BITS} bits")
    return value


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ExpressionError("an exponent is negative")
    if exponent * max(base.bit_length() - 1, 1) > MOST_BITS:
        raise ExpressionError(f"an exponent is too large: a power may have {MOST_BITS} bits")
    return bounded(pow(base, exponent))


def number(token: str) -> int:
    if HEXADECIMAL.fullmatch(token):
        return bounded(int(token, 16))
    if not DECIMAL.fullmatch(token):
        raise ExpressionError(
            f"'{shorten(token)}' stands where a number should: in decimal, or in hex after 0x"
            if token
            else "it ends where a number should stand"
        )
    if len(token) > MOST_DIGITS:
        raise ExpressionError(f"a number is too large: it has over {MOST_DIGITS} digits")
    return int(token)


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(TOKEN.findall(text))]  # the next one is last

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens[-1] in wanted else None

    def close(self, closer: str) -> None:
        if self.take(closer) is None:
            found = shorten(self.tokens[-1])
            if found in ("", ")"):
                raise ExpressionError("its brackets do not match")
            raise ExpressionError(f"'{found}' stands where one of + - * ^ ** should")

    def sum(self, depth: int) -> int:
        value = self.product(depth)
        while sign := self.take("+", "-"):
            term = self.product(depth)
            value = value + term if sign == "+" else value - term
        return value

    def product(self, depth: int) -> int:
        value = self.signed(depth)
        while self.take("*"):
            value = bounded(value * self.signed(depth))
        return value

    def signed(self, depth: int) -> int:
        if depth > MOST_DEPTH:
            raise ExpressionError(f"it is nested more than {MOST_DEPTH} deep")
        if sign := self.take("+", "-"):
            value = self.signed(depth + 1)
            return value if sign == "+" else -value
        if self.take("("):
            value = self.sum(depth + 1)
            self.close(")")
        else:
            value = number(self.tokens.pop())
        return power(value, self.signed(depth + 1)) if self.take("^", "**") else value


def parse(text: str) -> int:
    """The value of an expression such as 2^216 * 3^137 - 1."""
    parser = Parser(text)
    value = parser.sum(0)
    parser.close("")
    return value
