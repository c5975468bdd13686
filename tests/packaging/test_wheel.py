"""pip builds and installs the package, which then works far from the checkout."""

import base64
import hashlib
import os
import re
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tests.support.runners import require
from tools.project import ROOT
from tools.runners import NOT_INSTALLED

sys.path.append(str(ROOT / "sage/wheel_backend"))
import velu8_wheel

# The 4-isogeny of the README, where p is 3 mod 4, and the refusal of Fp2 where it is not.
USE = """
import velu8
print(velu8.__file__, velu8.__version__, velu8.primes())
try:
    print(velu8.isogeny((3, 0), (1, 0), 4, prime="mine"))
except velu8.Error as error:
    print(error.cause)
"""


def run(*command, cwd, **variables):
    inherited = {k: v for k, v in os.environ.items() if not re.match("VELU8_|PRIMES|PYTHONPATH", k)}
    environment = inherited | {"CFLAGS": "-O0"} | variables
    return subprocess.run(
        [*map(str, command)], cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )


def pip(action, *arguments, cwd, **variables):
    pytest.importorskip("pip", reason=f"pip {NOT_INSTALLED}")
    options = "--no-index", "--no-cache-dir", "--disable-pip-version-check"
    return run(sys.executable, "-m", "pip", action, *options, *arguments, cwd=cwd, **variables)


def succeed(result):
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def use(folder):
    place, version, rest = succeed(run(sys.executable, "-c", USE, cwd=folder)).split(" ", 2)
    assert place == str(folder / "velu8/__init__.py")
    assert (folder / f"velu8-{version}.dist-info").is_dir() and (folder / "velu8/py.typed").exists()
    return rest


def test_a_checkout_installs_with_primes_from_the_environment(tmp_path):
    (temporary := tmp_path / "a (temporary) folder").mkdir()
    variables = {"PRIMES": "mine=2^128-159", "TMPDIR": str(temporary)}
    succeed(pip("install", "--target=site", ROOT, cwd=tmp_path, **variables))
    assert use(tmp_path / "site") == f"{{'mine': {2**128 - 159}}}\nno_fp2\n"


def test_the_sdist_as_a_git_repository_gives_a_wheel_that_installs(tmp_path):
    require("git")
    with tarfile.open(tmp_path / velu8_wheel.build_sdist(str(tmp_path))) as sdist:
        source = tmp_path / os.path.commonpath(sdist.getnames())
    succeed(run("tar", "xf", sdist.name, cwd=tmp_path))
    git = "git", "-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "commit.gpgsign=0"
    for step in (["init"], ["add", "."], ["commit", "-m", "Add everything"]):
        succeed(run(*git, *step, cwd=source))
    setting = "--config-settings=PRIMES=mine=2^128-173"
    succeed(pip("wheel", setting, f"git+{source.as_uri()}", cwd=tmp_path, PRIMES="p434"))

    (path,) = tmp_path.glob("*.whl")
    assert re.fullmatch(r"velu8-[0-9.]+-py3-none-linux_x86_64\.whl", path.name)
    with zipfile.ZipFile(path) as wheel:
        files = {name.rpartition(".dist-info/")[2]: wheel.read(name) for name in wheel.namelist()}
        rows = [line.split(",") for line in files["RECORD"].decode().splitlines()]
        assert [name for name, _, _ in rows] == wheel.namelist()
        for name, digest, _ in rows[:-1]:
            listed = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
            assert listed == hashlib.sha256(wheel.read(name)).digest()
    assert b"Root-Is-Purelib: false" in files["WHEEL"] and b"Requires-Dist" not in files["METADATA"]
    succeed(pip("install", "--target=site", path, cwd=tmp_path))
    assert use(tmp_path / "site") == f"{{'mine': {2**128 - 173}}}\n((18, 0), [])\n"


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"NASM": "absent-nasm"}, "needs nasm .*'absent-nasm' was not found.*apt install nasm"),
        ({"CC": "absent-cc -m64"}, "needs cc .*'absent-cc' was not found"),
        ({"PRIME": "p434"}, "no setting is called PRIME; use PRIMES"),
        ({"PRIMES": "mine=2^128+1"}, "composite"),
    ],
)
def test_a_build_that_cannot_work_says_why(tmp_path, capfd, settings, complaint):
    with pytest.raises(SystemExit) as caught:
        velu8_wheel.build_wheel(str(tmp_path), settings)
    assert re.search(complaint, f"{capfd.readouterr().err}{caught.value}")
    assert not list(tmp_path.iterdir())
