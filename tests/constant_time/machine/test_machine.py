"""The static check of every shipped kernel, and the faults that it must catch."""

import importlib.util
import os
import subprocess

import pytest
import size_classes

from tests.support.cases import LEAST
from tests.support.given import HAS_CLASSES, needs_classes
from tools.project import BUILD, PRIMES, ROOT
from tools.runners import NEEDS, NOT_INSTALLED

if importlib.util.find_spec("iced_x86"):
    from tests.constant_time.machine.analysis import Analysis
    from tests.constant_time.machine.elf import Image
    from tests.constant_time.machine.objects import (
        check_class,
        check_objects,
        objects_of,
        tables_of,
    )
    from tests.constant_time.machine.state import FaultError
else:
    pytestmark = pytest.mark.skip(f"the Python package iced-x86 {NOT_INSTALLED}")

UTILITIES = [path.stem for path in sorted(ROOT.glob("asm/util/*.asm"))]


@pytest.mark.parametrize("backend", NEEDS)
@pytest.mark.parametrize("prime", PRIMES)
def test_every_kernel_keeps_the_rules(prime, backend):
    assert check_objects(objects_of(BUILD, prime, backend)) > 0


# The least class has every layout.  The formulas state their stack for the second here, and scale
# it for the third.  The number is the power of 2 in p - 1.
WITH_FORMULAS = {374: 1, 1030: 3, 9216: 2}
CLASSES = [f"Class{bits}" for bits in size_classes.BITS] * HAS_CLASSES


@needs_classes
@pytest.mark.parametrize("backend", NEEDS)
@pytest.mark.parametrize("bits", size_classes.BITS)
def test_every_kernel_of_a_size_class_keeps_the_rules(bits, backend):
    options = bits in WITH_FORMULAS, WITH_FORMULAS.get(bits, 2)
    assert check_class(BUILD, f"Class{bits}", backend, *options) >= (180 if options[0] else 40)


@pytest.mark.parametrize("name", UTILITIES)
def test_every_utility_keeps_the_rules(name):
    assert check_objects([BUILD / f"asm/{name}.o"]) > 0


def test_those_are_all_the_objects_of_the_library_that_nasm_made():
    members = subprocess.check_output(["ar", "t", BUILD / "libvelu8.a"], text=True).split()
    compiled = {f"{path.stem}.o" for path in BUILD.glob("gen/*.c")}
    compiled |= {f"{path.parent.name}-{path.stem}.o" for path in ROOT.glob("c/**/*.c")}
    compiled |= {f"{path.stem}.o" for path in ROOT.glob("sched/*.c")}
    names = [*PRIMES, *CLASSES, *["Any"] * HAS_CLASSES]
    checked = {path.name for p in names for b in NEEDS for path in objects_of(BUILD, p, b)}
    assert set(members) - compiled - {f"{name}.o" for name in UTILITIES} == checked


# ---- Planted faults.  Each is the body of f(r, a, mask, count), with "/" between its lines.

PARAMETERS = ["void *r", "const void *a", "unsigned mask", "size_t count"]
FRAME = "push rbp / mov rbp, rsp / sub rsp, 64"
FILL = "lea r8, [rbp - 64] / mov r9d, {} / .a: mov [r8], rdx / add r8, 8 / dec r9d / jnz .a"
COUNT_DOWN = ".b: sub qword [rbp - 8], 1 / jnc .b / leave"
DEFAULT_MXCSR = "stmxcsr [rsp - 4] / mov dword [rsp - 8], 0x1f80 / ldmxcsr [rsp - 8]"
BRANCH, ADDRESS, UNKNOWN = "a branch depends", "an address depends", "not known to take constant"

FAULTS = {
    "branch on memory": ("cmp qword [rsi], 0 / jz .a / .a:", BRANCH),
    "branch on a mask": ("test edx, edx / jz .a / .a:", BRANCH),
    "branch on a carry": ("add rdx, 1 / dec rcx / jc .a / .a:", BRANCH),
    "branch on a kept flag": ("test edx, edx / mov eax, 1 / shl eax, cl / jz .a / .a:", BRANCH),
    "branch on a vector": ("vptestmq k1, zmm0, zmm0 / kortestb k1, k1 / jz .a / .a:", BRANCH),
    "branch on a lane": ("vmovq rax, xmm3 / test rax, rax / jz .a / .a:", BRANCH),
    "branch on an upper half": ("mov rax, [rsi] / mov al, 0 / test rax, rax / jz .a / .a:", BRANCH),
    "branch on a chosen count": ("test edx, edx / cmovz rcx, rdi / jrcxz .a / .a:", BRANCH),
    "branch on a product": ("mulx rax, r8, rcx / test r8, r8 / jz .a / .a:", BRANCH),
    "branch on a borrow": ("neg rdx / sbb ecx, ecx / jrcxz .a / .a:", BRANCH),
    "branch above a borrow": ("mov rcx, [rsi] / clc / sbb cl, cl / jrcxz .a / .a:", BRANCH),
    "branch on a spill": ("mov [rsp - 8], rdx / cmp qword [rsp - 8], 0 / jz .a / .a:", BRANCH),
    "branch in a callee": ("mov r8, [rsi] / call .a / ret / .a: dec r8 / jz .b / .b:", BRANCH),
    "branch on a callee's overflow": (
        "call .a / ret / .a: lea rax, [rdx + 1] / cmp rax, rdx / jb .b / .b:",
        ADDRESS,
    ),
    "branch on a result": ("call .a / jrcxz .b / .b: ret / .a: mov rcx, [rsi]", BRANCH),
    "branch in a late pass": (
        "xor eax, eax / xor r8d, r8d / .a: test rax, rax / js .b / .b: mov rax, r8 / mov r8, [rsi]"
        " / dec rcx / jnz .a",
        BRANCH,
    ),
    "branch on a rare path": ("cmp rcx, 12345 / jne .a / test edx, edx / jz .a / .a:", BRANCH),
    "loop that overruns a count": (
        f"{FRAME} / mov [rbp - 8], rcx / {FILL.format(8)} / {COUNT_DOWN}",
        BRANCH,
    ),
    "callee that overruns a count": (
        f"{FRAME} / mov [rbp - 8], rcx / lea rdi, [rbp - 64] / call .c / {COUNT_DOWN} / ret"
        " / .c: vmovdqu64 [rdi], zmm0",
        BRANCH,
    ),
    "aligned store over a count": (
        f"{FRAME} / mov [rbp - 8], rcx / and rsp, -64 / mov [rsp + 63], dl / {COUNT_DOWN}",
        "reaches the return address|a branch depends",
    ),
    "unbounded store": (f"{FRAME} / mov [rsp + 8 * rcx], rdx / leave", "no known bound"),
    "table lookup": ("movzx eax, byte [rsi] / mov rax, [rsi + 8 * rax]", ADDRESS),
    "chosen pointer": ("test edx, edx / cmovz rsi, rdi / vmovdqa64 zmm0, [rsi]", ADDRESS),
    "pointer from memory": ("mov rdi, [rsi] / call .a / ret / .a: mov [rdi], rax", ADDRESS),
    "stray pointer": ("mov rax, [r10]", "holds no argument"),
    "bit test in memory": ("bt [rsi], rdx", "bit test in memory"),
    "masked store": ("kmovb k1, edx / vmovdqa64 [rdi]{k1}, zmm0", "mask of a memory access"),
    "masked load": ("kmovb k1, edx / vpaddq zmm0{k1}, zmm0, [rsi]", "mask of a memory access"),
    "gather": ("kxnorb k1, k1, k1 / vpgatherqq zmm0{k1}, [rsi + 8 * zmm1]", UNKNOWN),
    "scatter": ("kxnorb k1, k1, k1 / vpscatterqq [rdi + 8 * zmm1]{k1}, zmm0", UNKNOWN),
    "division": ("mov rax, [rsi] / xor edx, edx / div rcx", "a division or scan"),
    "vector division": (f"{DEFAULT_MXCSR} / vdivpd zmm0, zmm0, zmm1", UNKNOWN),
    "string comparison": ("repe cmpsb", UNKNOWN),
    "computed jump": ("lea rax, [.a] / add rax, [rsi] / jmp rax / .a:", "target of a jump"),
    "no landing": ("lea rax, [.a] / jmp rax / .a:", "lacks endbr64"),
    "lost rbx": ("call .a / ret / .a: xor ebx, ebx", "rbx is not restored"),
    "swapped registers": ("push r12 / push r13 / pop r12 / pop r13", "r12 is not restored"),
    "lost rsp": ("push rax", "rsp is not restored"),
    "smashed return address": ("mov [rsp], rdx", "reaches the return address"),
    "beyond the red zone": ("mov [rsp - 136], rdx", "below the stack"),
    "direction flag": ("std", UNKNOWN),
    "lost MXCSR": (DEFAULT_MXCSR, "MXCSR is not restored"),
    "caller's rounding": ("call .a / ret / .a: vaddpd xmm0, xmm0, xmm1", "caller's MXCSR"),
    "no vzeroupper": ("vpaddq zmm0, zmm0, zmm1", "no vzeroupper"),
    "early vzeroupper": ("vzeroupper / call .a / ret / .a: vpaddq ymm0, ymm0, ymm1", "vzeroupper"),
    "legacy SSE": ("pxor xmm0, xmm0", "legacy SSE"),
    "IFMA on fma": ("vpmadd52luq zmm0, zmm1, zmm2 / vzeroupper", "may lack"),
    "written input": ("mov [rsi + 8], rdx", "constant argument"),
}

# Their near misses, so that the check is not merely suspicious.
SOUND = {
    "public loop around a carry": ".a: adc [rdi], rdx / lea rdi, [rdi + 8] / dec rcx / jnz .a",
    "loop that stops short": f"{FRAME} / mov [rbp - 8], rcx / {FILL.format(7)} / {COUNT_DOWN}",
    "loop to an end pointer": "lea r8, [rdi + 64] / .a: add rdi, 8 / cmp rdi, r8 / jb .a",
    "cleared secret": "xor edx, edx / add rdx, rcx / mov rax, [rsi + rdx]",
    "public mask": "mov eax, 5 / kmovb k1, eax / vmovdqa64 [rdi]{k1}, zmm0 / vzeroupper",
    "public division": "mov rax, rcx / xor edx, edx / mov ecx, 7 / div rcx / mov al, [rsi + rdx]",
    "own rounding": f"{DEFAULT_MXCSR} / vaddpd xmm0, xmm0, xmm1 / ldmxcsr [rsp - 4]",
}


def check(folder, body, entry="endbr64"):
    lines = ["default rel", "global f:function f.end - f", "f:", entry, *body.split("/")]
    (folder / "f.asm").write_text("\n".join([*lines, "ret", "f.end:"]))
    subprocess.run([os.environ.get("NASM", "nasm"), "-f", "elf64", folder / "f.asm"], check=True)
    image = Image([folder / "f.o"])
    address = image.globals["f"]
    return Analysis(image, "fma").check_entry(address, PARAMETERS)


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(tmp_path, name):
    body, message = FAULTS[name]
    with pytest.raises(FaultError, match=message):
        check(tmp_path, body)


@pytest.mark.parametrize("name", SOUND)
def test_sound_code_passes(tmp_path, name):
    assert check(tmp_path, SOUND[name]) >= 8


def test_an_entry_without_endbr64_is_caught(tmp_path):
    with pytest.raises(FaultError, match="lacks endbr64"):
        check(tmp_path, "nop", entry="nop")


def test_the_stack_is_counted_through_calls_and_alignment(tmp_path):
    body = f"{FRAME} / and rsp, -64 / call .a / leave / ret / .a: mov [rsp - 100], al"
    assert check(tmp_path, body) == 8 + 8 + 64 + 63 + 8 + 100


def patched(folder, backend, module, old, new):
    """The least prime's objects, with some bytes replaced in one module over Fp."""
    paths = objects_of(BUILD, LEAST.name, backend)
    shipped = next(path for path in paths if path.name.endswith(f"_fp_{module}.o"))
    assert old in shipped.read_bytes()
    (folder / shipped.name).write_bytes(shipped.read_bytes().replace(old, new))
    return [folder / path.name if path == shipped else path for path in paths]


@pytest.mark.parametrize("backend", NEEDS)
def test_a_branch_patched_into_a_shipped_kernel_is_caught(tmp_path, backend):
    """In a routine that only the ladders reach, where it has just read a byte of a scalar."""
    keep_lowest_bit, leave_if_carry = bytes.fromhex("d3ea83e201"), bytes.fromhex("d1ea720090")
    with pytest.raises(FaultError, match=r"a branch depends on a secret: \w+_scalar_bits"):
        check_objects(patched(tmp_path, backend, "curve", keep_lowest_bit, leave_if_carry))


def test_a_table_that_states_too_little_stack_is_caught(tmp_path):
    image = Image(objects_of(BUILD, LEAST.name, "base"))
    table = next(t for t in tables_of(image) if (t.field, t.module) == ("fp", "field"))
    with pytest.raises(FaultError, match=r"takes \d+ bytes of stack, not"):
        check_objects(patched(tmp_path, "base", "field", image.read(table.address, 8), bytes(8)))


@needs_classes
@pytest.mark.parametrize(("backend", "keeps_it"), [("ifma", "4d89d6"), ("adx", "664d0f6efa")])
def test_an_entry_that_drops_its_context_is_caught(tmp_path, backend, keeps_it):
    (tmp_path / "kernels").mkdir()
    (tmp_path / "gen").symlink_to(BUILD / "gen")
    move = bytes.fromhex(keeps_it)
    for path in objects_of(BUILD, "Class374", backend):
        patched = path.read_bytes().replace(move, b"\x90" * len(move))
        (tmp_path / "kernels" / path.name).write_bytes(patched)
    with pytest.raises(FaultError, match="the context is lost"):
        check_class(tmp_path, "Class374", backend, False, 1)
