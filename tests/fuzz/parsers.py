"""Fuzzes the parsers of users' text: a prime's expression, PRIMES, and files of known answers.

`make fuzz` runs it, with the arguments RUNS [SEED].

A parser may raise its own error and no other, and what it accepts is checked independently.  An
input that draws a complaint not seen before joins the corpus.
"""

import ast
import json
import operator
import random
import re
import sys

import expression
import primes

from formats import rsp_file, sqisign_sets, vector_file
from formats.sike_sets import SETS
from tests.support import signed
from tests.support.vectors import VECTOR_FOLDER
from tools import check_kat
from tools.make_vectors import VERSION_2

# ---- Mutation

TOKENS = [*'+-*^(),= \t\n\r\0{}[]":#\\', "**", "0x", "0", "2", "99999", "9" * 5000, "(" * 2000]
TOKENS += [
    "[" * 5000,
    "all",
    "p434",
    "e9",
    ".5",
    "_",
    "\u0663",
    "\xb2",
    "\u2028",
    "\ufeff",
    "\\ud800",
]
TOKENS += ["count = 1\n", "pk = ", "mlen = 0\n", "msg = 00\n", "ct = ", "null", "NaN"]
VALUES = [None, True, 0, -1, 1, 2, 3, 1.0, 2**32 - 1, 2**64, "", "0", "-1", "f" * 999, "infinity"]
VALUES += ["ok", "chain", "step", "\ud800", [], [[]], ["0"], ["0", "0"], {}, {"kind": []}]
VALUES += ["log", "no_model", [[2, 2**32 - 1]], [[0, 0], [1, 2**32 - 1]], [2, 2], ["infinity"] * 3]


def mutate_bytes(source, data):
    start = source.randrange(len(data) + 1)
    end = start + source.choice([0, 0, 1, 1, 2, source.randrange(len(data) + 1)])
    token, other = source.choice(TOKENS).encode(), source.randrange(len(data) + 1)
    middle = source.choice([b"", token, token, source.randbytes(1), data[other : other + 20]])
    return data[:start] + middle + data[end:]


def mutate_tree(source, node):
    """Somewhere in a JSON document, drops or replaces a member."""
    keys = list(node) if isinstance(node, dict) else range(len(node))
    if not keys:
        return
    key = "cases" if "cases" in keys and source.random() < 0.8 else source.choice(keys)
    if isinstance(node[key], dict | list) and source.random() < 0.8:
        mutate_tree(source, node[key])
    elif source.random() < 0.2:
        del node[key]
    else:
        node[key] = source.choice(VALUES)


def mutate(source, data):
    if data.startswith(b"{") and source.random() < 0.7:
        try:
            document = json.loads(data)
            mutate_tree(source, document)
            return json.dumps(document).encode()
        except (ValueError, RecursionError):
            pass
    for _ in range(source.randint(1, 3)):
        data = mutate_bytes(source, data)
    return data


# ---- What is accepted

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
OPERATORS |= {ast.Pow: operator.pow, ast.USub: operator.neg, ast.UAdd: operator.pos}


def value_of(node):
    if isinstance(node, ast.Constant):
        return node.value
    operands = [node.operand] if isinstance(node, ast.UnaryOp) else [node.left, node.right]
    return OPERATORS[type(node.op)](*map(value_of, operands))


def check_expression(data):
    """Against Python's grammar, which has the same precedence."""
    text = data.decode(errors="surrogateescape")
    value = expression.parse(text)
    python = re.sub(r"\b0+(?=\d)", "", " ".join(text.split())).replace("^", "**")
    assert value == value_of(ast.parse(python, mode="eval").body)


def check_primes(data):
    for name, p in primes.choose(data.decode(errors="surrogateescape")).items():
        assert re.fullmatch(r"[a-z]\w*", name, re.ASCII)
        assert 128 <= p.bit_length() <= 9216
        assert p.bit_length() > 1100 or pow(3, p - 1, p) == 1


def check_vectors(data):
    file = vector_file.parse(data)
    try:
        vector_file.encoded(file)  # reads it back
    except vector_file.VectorError as error:
        raise AssertionError(error) from error  # or it would pass for a refusal of the input
    check_kat.read(data, 2)


def check_responses(data):
    file = rsp_file.parse(data, 2)
    assert [len(record["sk"].data) for record in file.records] == [SETS[file.name].sk] * 2
    assert all(
        r["ct"].data.hex().encode() in data.replace(b"\0", b"").lower() for r in file.records
    )
    check_kat.read(data, 2)


def check_signatures(data):
    file = rsp_file.parse(data, 2)
    s, text = sqisign_sets.SETS[file.name], data.replace(b"\0", b"").lower()
    for record in file.records:
        pk, msg, sm = (record[key].data for key in ("pk", "msg", "sm"))
        assert (len(pk), len(sm) - len(msg)) == (s.pk, s.signature)
        assert (int(record["mlen"].data), int(record["smlen"].data)) == (len(msg), len(sm))
        assert all(part.hex().encode() in text for part in (pk, msg, sm))
    check_kat.read(data, 2)


# ---- Seeds


def vector_seeds():
    seeds = []
    for folder in (VECTOR_FOLDER, VECTOR_FOLDER / VERSION_2):
        document = json.loads((folder / "p434-fp2.json").read_bytes())
        kinds = {case["kind"]: case for case in reversed(document["cases"])}
        seeds += [json.dumps(document | {"cases": [case]}).encode() for case in kinds.values()]
    return seeds


def response_seed():
    source, s = random.Random(0), SETS["SIKEp377"]
    sizes = {"seed": 48, "pk": s.pk, "sk": s.sk, "ct": s.ct, "ss": s.ss}
    lines = [f"# {s.name}"]
    for count in range(2):
        lines += ["", f"count = {count}"]
        lines += [
            f"{name} = {source.randbytes(size).hex().upper()}" for name, size in sizes.items()
        ]
    return "\n".join(lines).encode()


def signature_seed():
    name = "SQIsign_p324_3"
    return signed.response_text(name, signed.stored(name)[:2]).encode()


EXPRESSIONS = [b"2^216 * 3^137 - 1", b"-(0x1F + 07)**2^2*-3", b"(5-+2)^0 - 2^(1+1)"]
TARGETS = {
    "expression": (check_expression, expression.ExpressionError, EXPRESSIONS),
    "primes": (check_primes, primes.PrimeError, [b"p434 a=2^130 - 5, b_1 = 2**255-19", b"p248"]),
    "vectors": (check_vectors, vector_file.VectorError, vector_seeds()),
    "responses": (check_responses, vector_file.VectorError, [response_seed()]),
    "signatures": (check_signatures, vector_file.VectorError, [signature_seed()]),
}


def fuzz(check, refusal, seeds, runs, seed):
    """Returns how many inputs were accepted, and how many kinds of complaint there were."""
    source, corpus, complaints, accepted = random.Random(seed), list(seeds), set(), 0
    for _ in range(runs):
        data = mutate(source, source.choice(source.choice([seeds, corpus])))
        try:
            check(data)
            accepted += 1
        except refusal as error:
            kind = re.sub(r"\d+|(['\"]).*\1|^.*=", "", str(error))[-30:]
            if kind not in complaints:
                complaints.add(kind)
                corpus.append(data)
        except Exception as error:
            raise AssertionError(f"{error!r} for {data[:3000]!r}") from error
    return accepted, len(complaints)


if __name__ == "__main__":
    runs, seed = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else random.randrange(2**32)
    for name, target in TARGETS.items():
        accepted, kinds = fuzz(*target, runs, seed)
        print(f"{name}: {runs} runs from seed {seed}, {accepted} accepted, {kinds} complaints")
