"""Checks that every instruction of an object has a name, and an unwind rule that is true."""

import re

from tests.packaging.tools import output

FUNCTION = re.compile(r"^\s*\d+: (\w+) +(\w+) FUNC +\w+ +\w+ +\d+ (\S+)$", re.M)
FRAME = re.compile(r"FDE .*pc=(\w+)\.\.(\w+)\n((?:.+\n)*)")
ROW = re.compile(r"^([0-9a-f]{16}) (\S+)", re.M)
# What moves rsp or writes rbp, with the address of the instruction after it, if there is one.
MOVE = re.compile(
    r"^ *(\w+):\t((?:push|pop|leave|enter|ret).*|(?!cmp|test|bt )\S+ +[re]?[sb]pl?\b.*"
    r"|(?:xchg|xadd|mulx) .*,[re]?[sb]p\b.*)\n(?= *(\w+):|)",
    re.M,
)
BREAKS_FRAME = re.compile(r"ret|enter|\S+ [re]?bpl?\b|(xchg|xadd|mulx) .*,[re]?bp\b")


def rule_after(rule, instruction):
    """Where the caller's frame is after an instruction, as (register, offset); None if lost."""
    register, offset = rule
    if register == "rbp":
        if instruction in ("leave", "pop rbp"):
            return "rsp", offset - 8
        return None if BREAKS_FRAME.match(instruction) else rule
    if instruction == "mov rbp,rsp":
        return "rbp", offset
    if instruction.startswith(("push", "pop")):
        return "rsp", offset + (8 if instruction.startswith("push") else -8)
    if step := re.fullmatch(r"(sub|add) rsp,(0x\w+)", instruction):
        return "rsp", offset + int(step[2], 16) * (1 if step[1] == "sub" else -1)
    return rule if instruction == "ret" and offset == 8 else None


def rules_of(frame):
    """{address: rule} where the rule changes."""
    rows = {int(frame[1], 16): "rsp+8"} | {int(a, 16): cfa for a, cfa in ROW.findall(frame[3])}
    return {address: (cfa[:3], int(cfa[3:])) for address, cfa in rows.items()}


def changes(rules):
    rows = list(rules.items())
    return [rows[0], *(row for row, last in zip(rows[1:], rows, strict=False) if row[1] != last[1])]


def faults(path):
    """What would mislead a debugger or a profiler, and the number of functions."""
    listing = output("readelf", "--wide", "--symbols", "--debug-dump=frames-interp", path)
    functions = sorted((int(a, 16), int(n, 0), name) for a, n, name in FUNCTION.findall(listing))
    frames = {(int(f[1], 16), int(f[2], 16)): rules_of(f) for f in FRAME.finditer(listing)}
    code = output("objdump", "-d", "-j.text", "-Mintel", "--no-show-raw-insn", path)
    moves = MOVE.findall(code)[::-1]

    found = []
    for start, size, name in functions:
        rule = ("rsp", 8)
        true_rules = {start: rule}
        while moves and int(moves[-1][0], 16) < start + size:
            address, instruction, following = moves.pop()
            if int(address, 16) < start:
                found.append(f"the code at {address} belongs to no function")
            elif rule and not (rule := rule_after(rule, " ".join(instruction.split()))):
                found.append(f"{name} loses its frame at {address}")
            elif rule and following:
                true_rules[int(following, 16)] = rule
        if (start, start + size) not in frames:
            found.append(f"{name} has no unwind table")
        elif rule and changes(frames[start, start + size]) != changes(true_rules):
            found.append(f"{name} has a wrong unwind table")
    found += [f"the code at {address} belongs to no function" for address, _, _ in moves]
    return found, len(functions)
