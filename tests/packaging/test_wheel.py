"""pip builds and installs the package, which then works far from the checkout."""

import os
import re
import runpy
import subprocess
import sys
import zipfile

import pytest

from tests.support.runners import require, require_module
from tests.support.signed import stored
from tools.project import ROOT

# The 4-isogeny of examples/first.c, where p is 3 mod 4, and the refusal of Fp2 where it is not.
USE = """
import velu8
print(velu8.__file__, velu8.__version__, velu8.primes())
try:
    print(velu8.isogeny((3, 0), (1, 0), 4, prime="mine"))
except velu8.Error as error:
    print(error.cause)
"""


# A chain and a pairing over a prime that the build lacks, and a verification.
WORK = """
import sys, velu8
given = {"curve": (0, 0), "prime": 431}
p, q, difference = velu8.torsion_basis(n=432, **given)
value = velu8.weil_pairing(p, q, 432, difference=difference, **given)
a, xs = velu8.isogeny(kernel=(1, 0), degree=4, points=[p, q, difference], **given)
image = velu8.weil_pairing(*xs[:2], 432, curve=a, difference=xs[2], prime=431)
pk, message, signature = map(bytes.fromhex, sys.argv[1:])
print(*value, *image, *velu8.SQIsign("SQIsign_p324_3").verify(pk, [message, b"?"], signature))
"""


def run(*command, cwd, **variables):
    inherited = {k: v for k, v in os.environ.items() if not re.match("VELU8_|PRIMES|PYTHONPATH", k)}
    environment = inherited | {"CFLAGS": "-O0", "BACKENDS": "base"} | variables
    return subprocess.run(
        [*map(str, command)], cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )


def pip(action, *arguments, cwd, **variables):
    for module in ("pip", "hatchling", "editables"):
        require_module(module)
    options = "--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"
    return run(sys.executable, "-m", "pip", action, *options, *arguments, cwd=cwd, **variables)


def succeed(result):
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def use(folder):
    place, version, rest = succeed(run(sys.executable, "-c", USE, cwd=folder)).split(" ", 2)
    assert place == str(folder / "velu8/__init__.py")
    assert (folder / f"velu8-{version}.dist-info").is_dir() and (folder / "velu8/py.typed").exists()
    return rest


def assert_works(folder):
    item = next(item for item in stored("SQIsign_p324_3") if item.valid)
    given = (data.hex() for data in (item.pk, item.message, item.signature))
    *numbers, good, bad = succeed(run(sys.executable, "-c", WORK, *given, cwd=folder)).split()
    a, b, *image = map(int, numbers)
    for _ in range(2):
        a, b = (a * a - b * b) % 431, 2 * a * b % 431
    assert (image, good, bad) == ([a, b], "True", "False") and b


def test_a_checkout_installs_with_primes_from_the_environment(tmp_path):
    (temporary := tmp_path / "a (temporary) folder").mkdir()
    variables = {"PRIMES": "mine=2^128-159", "TMPDIR": str(temporary)}
    succeed(pip("install", "--target=site", ROOT, cwd=tmp_path, **variables))
    assert use(tmp_path / "site") == f"{{'mine': {2**128 - 159}}}\nno_fp2\n"


def test_the_sdist_as_a_git_repository_gives_a_wheel_that_installs(tree, tmp_path):
    require("git")
    git = "git", "-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "commit.gpgsign=0"
    for step in (["init"], ["add", "."], ["commit", "-m", "Add everything"]):
        succeed(run(*git, *step, cwd=tree))
    url, setting = f"git+{tree.as_uri()}", "--config-settings=PRIMES=p324 mine=2^128-173"
    succeed(pip("install", "--target=direct", url, cwd=tmp_path, PRIMES="p324"))
    assert_works(tmp_path / "direct")
    succeed(pip("wheel", setting, url, cwd=tmp_path, PRIMES="p434"))

    (path,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        files = {name.rpartition(".dist-info/")[2]: wheel.read(name) for name in wheel.namelist()}
    assert b"Root-Is-Purelib: false" in files["WHEEL"]
    assert re.findall(rb"Requires-Dist: (.*)", files["METADATA"]) == [b"tqdm; extra == 'progress'"]
    succeed(pip("install", "--target=site", path, cwd=tmp_path))
    assert use(tmp_path / "site").endswith(f"'mine': {2**128 - 173}}}\n((18, 0), [])\n")
    assert_works(tmp_path / "site")
    versions = succeed(run("readelf", "--version-info", "site/velu8/libvelu8.so", cwd=tmp_path))
    minor = max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", versions)))
    assert re.fullmatch(rf"velu8-[0-9.]+-py3-none-manylinux_2_{minor}_x86_64\.whl", path.name)


def test_an_editable_install_runs_the_checkout_and_exposes_only_the_package(tree, tmp_path):
    setting = "--config-settings=PRIMES=mine=2^128-159"
    succeed(pip("install", "--target=site", "--no-deps", setting, "-e", tree, cwd=tmp_path))
    code = (
        "import site; site.addsitedir('site'); import velu8; print(velu8.__file__, *velu8.primes())"
    )
    result = run(sys.executable, "-c", f"{code}; import formats", cwd=tmp_path)
    assert result.stdout == f"{tree}/sage/velu8/__init__.py mine\n"
    assert "No module named 'formats'" in result.stderr


@pytest.mark.parametrize(
    ("strings", "tag"),
    [
        (b"\0GLIBC_2.2.5\0GLIBC_2.25\0GLIBC_2.6\0", "manylinux_2_25_x86_64"),
        (b"\0GLIBC_2.34\0GLIBC_ABI_DT_RELR\0", "manylinux_2_36_x86_64"),
        (b"\0libc.so\0", "linux_x86_64"),
    ],
)
def test_the_tag_names_the_newest_glibc_that_the_library_needs(strings, tag):
    require_module("hatchling")
    assert runpy.run_path(ROOT / "sage/wheel_backend/hatch_hook.py")["platform_tag"](strings) == tag


def refusal(folder, *settings, **variables):
    settings = (f"--config-settings={setting}" for setting in settings)
    result = pip("wheel", *settings, ROOT, cwd=folder, **variables)
    assert result.returncode and not list(folder.glob("*.whl"))
    return result.stdout + result.stderr


def test_backends_reaches_make(tmp_path):
    make = "sh -c 'echo got $BACKENDS; false'"
    assert "got adx,base" in refusal(tmp_path, "BACKENDS=adx,base", MAKE=make)


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("NASM=absent-nasm", "needs nasm .*'absent-nasm' was not found.*apt install nasm"),
        ("CC=absent-cc -m64", "needs cc .*'absent-cc' was not found"),
        ("PRIME=p434", "no setting is called PRIME; use PRIMES"),
        ("PRIMES=mine=2^128+1", "composite"),
    ],
)
def test_a_build_that_cannot_work_says_why(tmp_path, setting, complaint):
    assert re.search(complaint, refusal(tmp_path, setting))
