"""The build folder: which names it may have, how outputs appear in it, and `make clean`."""

import os
import re
import subprocess

import pytest

from tests.packaging.tools import INHERITED, make, make_command, run
from tools.project import ROOT

SMALL = {"PRIMES": "p248", "BACKENDS": "base", "CFLAGS": "-O0"}
OUTPUTS = ["c/base/base-status.o", "asm/erase.o"]


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


def build_some(folder, **options):
    make(*(f"{folder}/{name}" for name in OUTPUTS), BUILD=folder, **SMALL, **options)


# ---- Cleaning ----


@pytest.mark.parametrize("name", [".", "absolute", "./out/", "c"])
def test_cleaning_a_folder_of_the_checkout_leaves_its_sources(checkout, name):
    before, folder = files_in(checkout), checkout if name == "absolute" else name
    build_some(folder, tree=checkout)
    assert len(files_in(checkout)) > len(before) + len(OUTPUTS)
    for _ in range(2):
        make("clean", tree=checkout, BUILD=folder)
        assert {x for x in files_in(checkout) if not x.endswith(".made-by-velu8")} == before


def test_cleaning_keeps_files_that_the_build_did_not_make(tmp_path):
    build_some(tmp_path)
    for name in ("notes", "c/mine.o", "gen/mine.inc"):
        (tmp_path / name).write_text("mine")
    (tmp_path / "c/base/base-status.o.a1B2c3D4.tmp").write_text("from a killed make")
    assert "Kept" in make("clean", BUILD=tmp_path)
    assert files_in(tmp_path) == {".made-by-velu8", "notes", "c", "c/mine.o", "gen", "gen/mine.inc"}


def test_cleaning_refuses_another_folder(tmp_path):
    (tmp_path / "libvelu8.a").write_text("mine")
    result = run(*make_command("clean", BUILD=tmp_path))
    assert result.returncode != 0 and "is no build folder" in result.stderr
    assert files_in(tmp_path) == {"libvelu8.a"}
    make("clean", BUILD=tmp_path / "absent")


@pytest.mark.parametrize("built_on", [False, True])
def test_a_folder_of_the_first_release_is_cleaned(tmp_path, built_on):
    folder = tmp_path / "old"
    files = dict.fromkeys(("asm/p434_adx.o", "tests/driver", "venv/installed"), "\x7fELF")
    files |= {"gen/primes.mk": "PRIME_NAMES := p434", "gen/request": "", "gen/p434_adx.inc": ""}
    for name, text in (files | {"fuzz/mine.c": "mine"}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    if built_on:
        build_some(folder)
    make("clean", BUILD=folder)
    assert files_in(folder) == {".made-by-velu8", "fuzz", "fuzz/mine.c"}


def test_cleaning_passes_over_a_build_inside_the_folder(tmp_path):
    build_some(tmp_path / "own")
    before = files_in(tmp_path)
    make("clean", BUILD=tmp_path)
    assert files_in(tmp_path) == before


# ---- Names ----


@pytest.mark.parametrize("goal", ["all", "clean"])
@pytest.mark.parametrize("name", ["", "a b", "a ", "a=b", "a:b", "a(b", "a%b", "a;b", "*", "-rf"])
def test_a_name_that_make_cannot_take_is_refused(checkout, goal, name):
    before = files_in(checkout)
    result = run(*make_command(goal, tree=checkout, BUILD=name))
    assert result.returncode != 0 and "*** BUILD is " in result.stderr
    assert files_in(checkout) == before


@pytest.mark.parametrize(
    ("name", "in_environment", "folder"),
    [
        ("x86_64-conda-linux-gnu", True, "build"),
        ("x86_64-conda_cos6-linux-gnu", True, "build"),
        ("x86_64-conda-linux-gnu", False, "x86_64-conda-linux-gnu"),
        ("out-linux-gnu", True, "out-linux-gnu"),
    ],
)
def test_a_platform_in_the_environment_is_no_folder(name, in_environment, folder):
    arguments, env = ({}, {"BUILD": name}) if in_environment else ({"BUILD": name}, {})
    assert f" clean {folder}\n" in run(*make_command("-n", "clean", **arguments), **env).stdout


def test_a_refused_prime_gets_its_cause_and_no_other_complaint(tmp_path):
    first, *rest = run(*make_command(BUILD=tmp_path / "out", PRIMES="a=4")).stderr.splitlines()
    assert first.startswith("PRIMES: a=4 ")
    assert [line for line in rest if "Error" not in line] == []


@pytest.mark.parametrize("jobs", [[], ["-j1"]])
def test_make_4_2_starts_again_for_every_core(tmp_path, jobs):
    command = ["make", "-C", ROOT, "-n", *jobs, "MAKE_VERSION=4.2.1", f"BUILD={tmp_path}", "dist"]
    assert bool(re.search(r"make -j\d+ dist", run(*command).stdout)) == (not jobs)


# ---- Interruptions ----

KILLER = """#!/bin/sh
# Starts on its output, and then dies with all of make.
while [ "$1" != -o ]; do shift; done
: >"$2"
kill -KILL 0
"""


@pytest.mark.parametrize(("tool", "target"), [("CC", OUTPUTS[0]), ("NASM", OUTPUTS[1])])
def test_a_killed_make_leaves_no_part_of_an_output(tmp_path, tool, target):
    killer, folder = tmp_path / "killer", tmp_path / "out"
    killer.write_text(KILLER)
    killer.chmod(0o755)
    command = make_command(folder / target, BUILD=folder, **SMALL, **{tool: killer})
    assert run("setsid", "--wait", *command).returncode != 0
    assert list(folder.glob(f"{target}.*.tmp")) and not (folder / target).exists()
    build_some(folder)
    assert (folder / target).stat().st_size > 0
    make("clean", BUILD=folder)
    assert not folder.exists()


def test_two_makes_at_once_both_succeed(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name not in INHERITED}
    command = list(map(str, make_command("-s", "run-demo", BUILD=tmp_path / "out", **SMALL)))
    both = [subprocess.Popen(command, env=environment) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    make("clean", BUILD=tmp_path / "out")
    assert files_in(tmp_path) == set()
