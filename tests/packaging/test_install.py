"""make install and uninstall, and finding the result with pkg-config and CMake."""

import os
import re
import shlex

import pytest

from tests.packaging.tools import (
    USER,
    assert_user_runs,
    make,
    make_command,
    needed_libraries,
    output,
    run,
)
from tests.support.runners import require
from tools.project import BUILD, ROOT

VERSION = re.search(r'VELU8_VERSION "(.*)"', (ROOT / "c/include/velu8/core.h").read_text())[1]
AS_BUILT = "--assume-old=all"  # other tests are using the libraries


def install(goal="install", **variables):
    make(AS_BUILT, goal, BUILD=BUILD, **variables)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def expected_files(lib, include):
    names = ["libvelu8.a", "libvelu8.so", "libvelu8.so.0", f"libvelu8.so.{VERSION}"]
    names += ["pkgconfig/velu8.pc", *(f"cmake/velu8/velu8Config{x}.cmake" for x in ("", "Version"))]
    headers = files_under(ROOT / "c/include")
    return {f"{lib}/{name}" for name in names} | {f"{include}/{name}" for name in headers}


def test_a_staged_tree_is_whole_and_does_not_name_its_stage(tmp_path):
    mask = os.umask(0o077)
    try:
        install(DESTDIR=tmp_path, PREFIX="/opt/v", LIBDIR="/opt/v/lib64")
    finally:
        os.umask(mask)
    assert files_under(tmp_path) == expected_files("opt/v/lib64", "opt/v/include")
    for path in tmp_path.rglob("*"):
        assert path.stat().st_mode & 0o066 == 0o044
        assert path.is_dir() or os.fsencode(tmp_path) not in path.read_bytes()
    lib = tmp_path / "opt/v/lib64"
    assert os.readlink(lib / "libvelu8.so") == "libvelu8.so.0"
    assert os.readlink(lib / "libvelu8.so.0") == f"libvelu8.so.{VERSION}"


def test_uninstall_removes_what_was_installed_and_nothing_else(tmp_path):
    for _ in range(2):
        install(DESTDIR=tmp_path)
    assert files_under(tmp_path) == expected_files("usr/local/lib", "usr/local/include")
    others = {"usr/local/lib/libvelu8_extras.a", "usr/local/include/velu8/mine.h"}
    for name in others:
        (tmp_path / name).touch()
    for _ in range(2):
        install("uninstall", DESTDIR=tmp_path)
    assert files_under(tmp_path) == others
    assert not (tmp_path / "usr/local/lib/cmake/velu8").exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = run(*make_command(AS_BUILT, "install", BUILD=BUILD, PREFIX=tmp_path / "file"))
    assert result.returncode != 0
    assert f"cannot install {tmp_path}/file" in result.stderr


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_gives_flags_that_link(static, tmp_path):
    require("pkg-config")
    prefix, program = tmp_path / "it's a #1 prefix", tmp_path / "user"
    install(PREFIX=prefix)
    where = {"PKG_CONFIG_LIBDIR": prefix / "lib/pkgconfig"}
    assert output("pkg-config", "--modversion", "velu8", **where) == f"{VERSION}\n"
    flags = output("pkg-config", *["--static"] * static, "--cflags", "--libs", "velu8", **where)
    output("cc", *["-static"] * static, USER, *shlex.split(flags), "-o", program)
    assert ("libvelu8.so.0" in needed_libraries(program)) != static
    assert_user_runs(program, LD_LIBRARY_PATH=prefix / "lib")


CMAKE_PROJECT = f"""
cmake_minimum_required(VERSION 3.13)
project(user C)
find_package(velu8 99 QUIET)
if(velu8_FOUND)
  message(FATAL_ERROR "found a later version")
endif()
find_package(velu8 QUIET COMPONENTS absent)
if(velu8_FOUND)
  message(FATAL_ERROR "found an unknown component")
endif()
find_package(velu8 0.1 REQUIRED COMPONENTS static OPTIONAL_COMPONENTS absent)
find_package(velu8 {VERSION} EXACT REQUIRED)
foreach(kind velu8 static)
  add_executable(with_${{kind}} "{USER}")
  target_link_libraries(with_${{kind}} velu8::${{kind}})
endforeach()
"""


@pytest.mark.parametrize("moved", [False, True])
def test_cmake_finds_both_libraries(moved, tmp_path):
    require("cmake")
    prefix, built = tmp_path / "a prefix", tmp_path / "built"
    install(PREFIX=prefix)
    if moved:
        prefix = prefix.rename(tmp_path / "elsewhere")
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    output("cmake", "-S", tmp_path, "-B", built, f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", built)
    for kind in ("velu8", "static"):
        assert ("libvelu8.so.0" in needed_libraries(built / f"with_{kind}")) == (kind == "velu8")
        assert_user_runs(built / f"with_{kind}")
