"""The `tree` fixture: the sources, as `make dist` packs them into the folder `first`."""

import pytest

from tests.packaging.tools import dist, output
from tests.support.runners import require
from tools.project import ROOT


@pytest.fixture
def tree(tmp_path):
    if not (ROOT / "MANIFEST").exists():
        require("git")
        if not (ROOT / ".git").exists():
            pytest.skip("this tree is neither a git checkout nor from `make dist`")
    tarball = dist(ROOT, tmp_path / "first")
    output("tar", "-xzf", tarball, "-C", tmp_path)
    return tmp_path / tarball.name.removesuffix(".tar.gz")
