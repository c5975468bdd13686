"""Running make, compilers and binutils as a user would."""

import os
import re
import shlex
import subprocess
import sys

from tests.support.runners import require_module
from tools.project import ROOT

# What an outer make or the user's shell would otherwise pass on.
INHERITED = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "PRIMES", "BUILD", "DESTDIR")
INHERITED += ("PREFIX", "LIBDIR", "INCLUDEDIR", "CC", "CFLAGS", "CPPFLAGS", "LDFLAGS")
INHERITED += ("PYTHONPATH", "BACKENDS", "PRIME", "RUNTIME_PRIMES")


def run(*command, cwd=None, **env):
    clean = {name: value for name, value in os.environ.items() if name not in INHERITED}
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=clean | {"LC_ALL": "C"} | {name: str(value) for name, value in env.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )


def output(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-4000:]
    return result.stdout


def make_command(*goals, tree=ROOT, **variables):
    return ["make", "-j1", "-C", tree, *goals, *(f"{k}={v}" for k, v in variables.items())]


def make(*goals, **variables):
    return output(*make_command(*goals, **variables))


def dist(tree, build):
    require_module("hatchling")
    make("dist", tree=tree, BUILD=build, DEV_PYTHON=shlex.quote(sys.executable))
    [tarball] = build.glob("velu8-*.tar.gz")
    return tarball


def symbols(*arguments):
    lines = output("nm", "--format=posix", *arguments).splitlines()
    return {line.split()[0].split("@")[0] for line in lines if line and not line.endswith(":")}


def needed_libraries(path):
    return set(re.findall(r"Shared library: \[(.*)\]", output("readelf", "--dynamic", path)))


def assert_hardened(path):
    """No executable stack, and no relocation in code."""
    text = output("readelf", "--wide", "--dynamic", "--segments", path)
    assert re.search(r"GNU_STACK.* RW ", text), "the stack is executable"
    assert "TEXTREL" not in text, "there are text relocations"


USER = ROOT / "tests/packaging/user.c"
INCLUDE = f"-I{ROOT}/c/include"


def assert_user_runs(*command, **env):
    assert output(*command, **env) == "42 11\n"
