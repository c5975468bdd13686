"""model.py finds the known costs of small kernels."""

import json
import shutil
import subprocess
import sys

import pytest

SOURCE = """
default rel
%macro BODY 1
velu8_toy_ifma_fp_%1:
    ud2
.body:
%endmacro
section .rodata
constant: dq 1
section .text
BODY spread                 ; 16 products on port 0 and 32 sums on ports 0 and 5, with no chain
%assign k 0
%rep 16
    vpmadd52luq zmm %+ k, zmm30, [constant]{1to8}
.label %+ k:
    vpaddq zmm28, zmm30, zmm31
    vpaddq zmm29, zmm30, zmm31
%assign k k + 1
%endrep
    ret
BODY chain                  ; each sum waits one cycle for the last
    times 100 vpaddq zmm0, zmm0, zmm1
    ret
BODY thrice
    call velu8_toy_ifma_fp_chain.body
    call velu8_toy_ifma_fp_chain.body
    jmp velu8_toy_ifma_fp_chain.body
BODY counted                ; four turns of the chain, counted in a frame and by a pointer
    push rbp
    mov rbp, rsp
    sub rsp, 16
    mov qword [rbp - 8], 2
.outer:
    lea rax, [rdi + 128]
.inner:
    call velu8_toy_ifma_fp_chain.body
    add rdi, 64
    cmp rdi, rax
    jne .inner
    dec qword [rbp - 8]
    jnz .outer
    leave
    ret
BODY loops
    dec dword [rdi]
    jnz .body
    ret
BODY calls_loops
    call velu8_toy_ifma_fp_loops.body
    ret
"""
HALVES = """
velu8_toy_avx2_fp_mul.body:     ; 12 sums for each four items
    mov r9d, r15d
half:
    times 12 vpaddq ymm0, ymm1, ymm2
    sub r9d, 4
    jnz half
    ret
"""
SCALAR = "velu8_toy_adx_fp_mul.body:\ntimes 5 imul rax, rbx, 3\nret"


@pytest.fixture
def model(tmp_path):
    if not shutil.which("nasm"):
        pytest.skip("NASM is not installed")
    for backend, source in {"ifma": SOURCE, "avx2": HALVES, "adx": SCALAR}.items():
        (tmp_path / f"toy_{backend}.asm").write_text(source)
        subprocess.run(["nasm", "-f", "elf64", tmp_path / f"toy_{backend}.asm"], check=True)

    def run(*options):
        command = [
            sys.executable,
            "-m",
            "bench.model.model",
            "--backend=ifma",
            *options,
            *tmp_path.glob("*.o"),
        ]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if "no llvm-mca" in result.stderr:
            pytest.skip(result.stderr.strip())
        return result

    return run


def test_cycles_follow_latency_and_the_floor_follows_ports(model):
    report = json.loads(model("--json").stdout)
    rows = {row["kernel"]: row for row in report["rows"]}
    assert report["not_modelled"] == ["loops", "calls_loops"]
    assert [row["instructions"] for row in rows.values()] == [48, 100, 300, 417]
    assert [row["floor"] for row in rows.values()][:3] == [24, 50, 150]
    assert 24 <= rows["spread"]["cycles"] < 33
    assert (rows["chain"]["cycles"], rows["thrice"]["cycles"]) == (100, 300)


def test_avx2_is_modelled_on_each_cpu_beside_adx(model):
    rows = json.loads(model("--json", "--backend=avx2").stdout)["rows"]
    floors = {row["cpu"]: row["floor"] for row in rows}
    assert floors == {"znver3": 6, "znver2": 8, "skylake": 8, "alderlake": 8}
    assert [row["adx_floor"] for row in rows if row["cpu"] == "skylake"] == [40]


def test_a_filter_keeps_only_its_kernels(model):
    table = model("--kernel=chain,spread", "--prime=toy").stdout
    assert "modelled" in table
    assert [line.split()[3] for line in table.splitlines()[3:]] == ["spread", "chain"]


@pytest.mark.parametrize("name", ["prime", "backend", "field", "kernel"])
def test_an_unknown_name_is_refused(model, name):
    result = model(f"--{name}=absent")
    assert result.returncode == 1
    assert f"{name.upper()}: 'absent' is not one of" in result.stderr
