"""A debugger or a profiler can name every kernel, and unwind through it from any instruction."""

import itertools
import re

import pytest

from tests.packaging.tools import INCLUDE, USER, output
from tests.packaging.unwind import faults
from tests.support.runners import NATIVE, require
from tools.project import BUILD, PRIMES, ROOT

OBJECTS = [
    f"linked/{path.name}"
    for path in sorted(BUILD.glob("linked/*.so"))
    if path.stem.rpartition("_")[0] in PRIMES
]
OBJECTS += [f"asm/{path.stem}.o" for path in sorted(ROOT.glob("asm/util/*.asm"))]
BY_SIZE = sorted(PRIMES, key=lambda name: PRIMES[name].bits)


@pytest.mark.parametrize("name", OBJECTS)
def test_every_instruction_has_a_name_and_a_true_unwind_rule(name):
    found, functions = faults(BUILD / name)
    assert found == []
    assert functions > 0


FRAMED = "push %rbp; .cfi_def_cfa_offset 16; mov %rsp, %rbp; .cfi_def_cfa_register %rbp"
RETURN = "leave; .cfi_def_cfa %rsp, 8; ret"


@pytest.mark.parametrize(
    ("body", "outside", "complaint"),
    [
        (f"{FRAMED}; sub %rax, %rsp; push %rax; {RETURN}", "", None),
        ("push %rax; pop %rax; ret", "", "f has a wrong unwind table"),
        (f"{FRAMED}; leave; ret", "", "f has a wrong unwind table"),
        (f"{FRAMED}; xor %ebp, %ebp; {RETURN}", "", "f loses its frame at 4"),
        (f"{FRAMED}; mulx %rax, %rbp, %rax; {RETURN}", "", "f loses its frame at 4"),
        ("mov %rax, %rbp; ret", "", "f loses its frame at 0"),
        ("ret", "ret", "the code at 1 belongs to no function"),
        ("ret", ".type g, @function; g: ret; .size g, 1", "g has no unwind table"),
    ],
)
def test_a_planted_fault_is_caught(body, outside, complaint, tmp_path):
    function = f".type f, @function; f: .cfi_startproc; {body}; .cfi_endproc; .size f, . - f"
    (tmp_path / "f.s").write_text(f"{function}; {outside}\n")
    output("cc", "-c", "f.s", cwd=tmp_path)
    assert faults(tmp_path / "f.o")[0] == ([complaint] if complaint else [])


STEPS = 150
# Every instruction at first, then ever longer strides, to get deep into a large field's core.
SCRIPT = f"""
set language c
tbreak *'{{entry}}'
run
set $k = 0
while $k < {STEPS}
  echo ---\\n
  backtrace
  stepi 1 + $k / 40
  set $k = $k + 1
end
"""


@pytest.mark.parametrize("prime", dict.fromkeys(BY_SIZE[:1] + BY_SIZE[-1:]))
@pytest.mark.parametrize("runner", NATIVE)
def test_gdb_names_the_frames_from_a_kernel_up_to_main(runner, prime, tmp_path):
    require("gdb")
    program, entry = tmp_path / "user", f"velu8_{prime}_{runner.backend}_fp_mul"
    flags = [INCLUDE, f"-DALONE={prime}", "-Wl,--strip-debug"]
    output("cc", *flags, USER, BUILD / "libvelu8.a", "-o", program)
    (tmp_path / "script").write_text(SCRIPT.format(entry=entry))
    text = output(
        "gdb", "-nx", "-batch", "-x", "script", program, cwd=tmp_path, VELU8_BACKEND=runner.backend
    )
    traces = [re.findall(r"^#\d+ +\w+ in (\S+)", part, re.M) for part in text.split("---\n")[1:]]
    kernel, callers = f"velu8_{prime}_{runner.backend}_", traces[0][1:]
    inside = list(itertools.takewhile(lambda trace: trace[0].startswith(kernel), traces))
    assert len(traces) == STEPS
    assert callers[-2:] == ["user", "main"]  # velu8_mul may have left by a tail call
    assert all("mul" in name for name in callers[:-2])
    assert max(map(len, inside)) > 1 + len(callers)
    for trace in inside:
        assert trace[-1 - len(callers) :] == [entry, *callers]
        assert all(name.startswith(kernel) for name in trace[: -len(callers)])
