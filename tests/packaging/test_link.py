"""The ways to link the libraries, and the symbols that they bring."""

import os
import re
import sys

import pytest

from tests.packaging.tools import (
    INCLUDE,
    USER,
    assert_hardened,
    assert_user_runs,
    needed_libraries,
    output,
    symbols,
)
from tests.support.runners import require
from tools.project import BUILD, PRIMES, ROOT

ARCHIVE, SHARED = BUILD / "libvelu8.a", BUILD / "libvelu8.so"
HEADERS = sorted((ROOT / "c/include").rglob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture(params=["cc", "clang"])
def cc(request):
    require(request.param)
    return request.param


def test_the_whole_archive_links_into_a_shared_object(cc, tmp_path):
    """So all primes link together, too."""
    plugin = tmp_path / "plugin.so"
    whole = ["-Wl,--whole-archive", ARCHIVE, "-Wl,--no-whole-archive", "-pthread"]
    flags = ["-shared", "-fPIC", "-Wl,-z,text,-z,defs,--fatal-warnings,--exclude-libs,ALL"]
    output(cc, INCLUDE, "-DLIBRARY", *flags, USER, *whole, "-o", plugin)
    assert_hardened(plugin)
    assert symbols("--dynamic", "--defined-only", plugin) == {"user"}
    assert_user_runs(sys.executable, "-c", f"import ctypes; ctypes.CDLL({str(plugin)!r}).user()")


@pytest.mark.parametrize("kind", ["-static", "-static-pie"])
def test_the_archive_links_into_a_fully_static_program(cc, kind, tmp_path):
    program = tmp_path / "user"
    flags = [kind, "-fPIE", "-Wl,--fatal-warnings", "-pthread"]
    output(cc, INCLUDE, *flags, USER, ARCHIVE, "-o", program)
    assert not needed_libraries(program)
    assert_hardened(program)
    assert_user_runs(program)


@pytest.mark.parametrize("cxx", ["c++", "clang++"])
def test_cxx_calls_every_function_by_its_c_name(cxx, tmp_path):
    require(cxx)
    source = tmp_path / "all.cpp"
    lines = [f'#include "{path}"' for path in (*HEADERS, USER)]
    lines += [f"auto *address_of_{name} = &{name};" for name in listed_exports()]
    lines += [f"VELU8_DECLARE_PRIME({name});" for name in PRIMES]
    lines += [f"auto *accessor_of_{name} = &velu8_field_find_{name};" for name in PRIMES]
    source.write_text("\n".join(lines) + "\n")
    output(cxx, "-std=c++17", *STRICT, INCLUDE, source, SHARED, "-o", tmp_path / "user")
    assert_user_runs(tmp_path / "user", LD_LIBRARY_PATH=BUILD)


@pytest.mark.parametrize(("compiler", "language"), [("cc", "c99"), ("c++", "c++11")])
def test_each_header_stands_alone(compiler, language):
    require(compiler)
    flags = [f"-std={language}", "-x", language[:-2], "-fsyntax-only", *STRICT]
    output(compiler, INCLUDE, *flags, *HEADERS)


# ---- One prime alone ----


def primes_in(program):
    tables = symbols("--defined-only", program)
    return [name for name in PRIMES if f"velu8_{name}_base_fp" in tables]


def test_one_prime_links_alone_without_threads(tmp_path):
    name, program = list(PRIMES)[-1], tmp_path / "user"
    output("cc", INCLUDE, f"-DALONE={name}", USER, ARCHIVE, "-o", program)
    assert primes_in(program) == [name]
    assert not [s for s in symbols(program) if "pthread" in s or s.startswith("velu8_sike")]
    assert_user_runs(program)


def link_protocol(name, *flags, folder):
    source = ROOT / f"tests/packaging/alone/{name}.c"
    output("cc", "-O2", INCLUDE, source, ARCHIVE, "-pthread", *flags, "-o", folder / name)
    assert output(folder / name) == "agreed\n"
    return folder / name


@pytest.mark.needs("p434")
def test_a_set_of_sike_links_no_other_prime_or_protocol(tmp_path):
    program = link_protocol("sike", folder=tmp_path)
    assert primes_in(program) == ["p434"]
    assert not [
        s
        for s in symbols(program)
        if re.match("velu8_(csidh|sqisign)|.*SIKEp(?!434)|pthread_create", s)
    ]


@pytest.mark.needs("p324")
def test_a_set_of_sqisign_links_no_other_prime_or_protocol(tmp_path):
    program = link_protocol("sqisign", f"-iquote{ROOT}", folder=tmp_path)
    assert primes_in(program) == ["p324"]
    others = "velu8_(csidh|sike)|.*SQIsign_p(?!324)|pthread_create"
    assert not [s for s in symbols(program) if re.match(others, s)]


@pytest.mark.needs("csidh512")
def test_ctidh512_links_nothing_but_its_fp_and_takes_at_most_1_2_mb(tmp_path):
    program = link_protocol("ctidh", folder=tmp_path)
    assert primes_in(program) == ["csidh512"]
    assert not [s for s in symbols(program) if re.match("velu8_(sike|sqisign|plan|.*_fp2)", s)]
    assert link_protocol("ctidh", "-static", "-s", folder=tmp_path).stat().st_size <= 1_200_000


def test_no_two_members_of_the_archive_have_one_name():
    members = output("ar", "t", ARCHIVE).split()
    assert members and len(set(members)) == len(members)


def test_finding_a_prime_by_name_links_them_all_and_a_pool_links_threads(tmp_path):
    output("cc", INCLUDE, USER, ARCHIVE, "-pthread", "-o", tmp_path / "user")
    assert primes_in(tmp_path / "user") == list(PRIMES)
    assert "pthread_create" in symbols(tmp_path / "user")


# ---- Symbols ----


def listed_exports():
    lines = (ROOT / "c/exports.txt").read_text().splitlines()
    return {line for line in lines if not line.startswith("#")}


def test_the_shared_library_exports_the_list_and_an_accessor_for_each_prime():
    accessors = {f"velu8_field_find_{name}" for name in PRIMES}
    assert symbols("--dynamic", "--defined-only", SHARED) == listed_exports() | accessors


def test_the_headers_declare_the_list():
    headers = [word for header in HEADERS for word in ("-include", header)]
    source = output("cc", "-E", "-P", INCLUDE, *headers, "-xc", os.devnull)
    assert set(re.findall(r'visibility\("default"\)\)\)[^;(]*?(\w+)\s*\(', source)) == (
        listed_exports()
    )


def test_every_global_symbol_of_the_archive_has_the_prefix_and_one_definition():
    lines = output("nm", "--format=posix", "--extern-only", "--defined-only", ARCHIVE).splitlines()
    names = [line.split()[0] for line in lines if line and not line.endswith(":")]
    assert "velu8_isogeny" in names
    assert [name for name in names if not name.startswith("velu8_")] == []
    assert len(set(names)) == len(names)


def test_the_shared_library_has_its_soname_needs_only_libc_and_is_hardened():
    assert "soname: [libvelu8.so.0]" in output("readelf", "--dynamic", SHARED)
    assert needed_libraries(SHARED) - {"libpthread.so.0"} == {"libc.so.6"}
    assert_hardened(SHARED)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ('.section .note.GNU-stack,"x"', "the stack is executable"),
        (".text; .quad puts; .section .note.GNU-stack", "there are text relocations"),
    ],
)
def test_a_planted_weakness_is_caught(source, complaint, tmp_path):
    (tmp_path / "weak.s").write_text(source + "\n")
    output("cc", "-shared", "-Wl,-z,notext", "weak.s", "-o", "weak.so", cwd=tmp_path)
    with pytest.raises(AssertionError, match=complaint):
        assert_hardened(tmp_path / "weak.so")
