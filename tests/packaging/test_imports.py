"""`make lint` refuses an import or include that runs against the layers, or closes a cycle."""

import os
import shutil
import sys

import pytest

from tests.packaging.tools import run
from tests.support.runners import require_module
from tools.project import ROOT

LINT = "from importlinter.cli import lint_imports_command as lint; lint(['--no-cache'])"
LAYERS, CYCLE = "Imports run downwards", "No cycle between modules or folders"


@pytest.mark.parametrize(
    ("file", "module", "contract"),
    [
        ("sage/tools/verify.py", "formats.rsp_file", None),
        ("sage/tools/verify.py", "tests.support.vectors", LAYERS),
        ("bench/model/listing.py", "tests.support.parts", LAYERS),
        ("sage/formats/sike_sets.py", "tools.drbg", LAYERS),
        ("sage/oracle/samples.py", "velu8", "The oracle is independent of the library"),
        ("sage/formats/vector_file.py", "formats.rsp_file", CYCLE),
        ("tests/support/vectors.py", "tests.api.test_shake", CYCLE),
    ],
)
def test_a_planted_import_breaks_its_contract(tmp_path, pytestconfig, file, module, contract):
    require_module("importlinter")
    for folder in ("sage", "bench", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.json"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / file).open("a") as source:
        source.write(f"import {module}\n")
    path = os.pathsep.join(os.path.relpath(p, ROOT) for p in pytestconfig.getini("pythonpath"))
    result = run(sys.executable, "-c", LINT, cwd=tmp_path, PYTHONPATH=path)
    assert result.returncode == (1 if contract else 0), result.stdout + result.stderr
    assert not contract or f"{contract} BROKEN" in result.stdout


@pytest.mark.parametrize(
    ("file", "line", "complaint"),
    [
        ("c/curve/encode.c", '#include "c/base/shake.h"', None),
        ("c/base/shake.h", '#include "c/isogeny/plan.h"', "c/isogeny is not below c/base"),
        ("c/sike/sike.c", '#include "../csidh/set.h"', "c/csidh is not below c/sike"),
        ("sched/walk.c", '#include "c/field/table.h"', "c/field is not below sched"),
        ("bench/run/main.c", '#include "tests/sched/checker.h"', "tests is not below bench"),
        ("asm/curve/points.inc", '%include "isogeny/shared.inc"', "not below asm/curve"),
        ("c/isogeny/chain.c", '#include "plan.h"', "in a cycle"),
        ("c/new.c", "", "is in no layer"),
    ],
)
def test_a_planted_include_is_caught(checkout, file, line, complaint):
    with (checkout / file).open("a") as source:
        source.write(line + "\n")
    files = [file, *(path.relative_to(checkout) for path in checkout.glob("c/*/*.[ch]"))]
    result = run(sys.executable, ".ci/layers.py", *files, cwd=checkout)
    assert result.returncode == (1 if complaint else 0), result.stderr
    assert not complaint or complaint in result.stderr
