"""The sources: a plain copy, and what `make dist` packs into the folder `first`."""

import shutil

import pytest

from tests.packaging.tools import dist, output
from tests.support.runners import require
from tools.project import ROOT

SOURCES = "Makefile pyproject.toml .ci asm bench c examples sage sched tests"


@pytest.fixture
def checkout(tmp_path):
    for name in SOURCES.split():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    return tmp_path


@pytest.fixture
def tree(tmp_path):
    if not (ROOT / "MANIFEST").exists():
        require("git")
        if not (ROOT / ".git").exists():
            pytest.skip("this tree is neither a git checkout nor from `make dist`")
    tarball = dist(ROOT, tmp_path / "first")
    output("tar", "-xzf", tarball, "-C", tmp_path)
    return tmp_path / tarball.name.removesuffix(".tar.gz")
