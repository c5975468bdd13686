"""A user's first hour: the tarball, a prime of their own, their compiler and their flags."""

import re
import tarfile

from backends import BACKENDS
from expression import parse
from include_file import has_theta
from tables import FIELDS, MODULES

from tests.packaging.tools import assert_hardened, dist, make, make_command, output, run, symbols
from tests.support.runners import require

# The least size, 1 mod 4, and named after a macro of the compilers' GNU dialects.
MINE = "linux = 2^127 + 29"
OTHER = "2^128 - 173"


def test_the_tarball_holds_only_sources_and_packs_itself_again(tree, tmp_path):
    [first] = (tmp_path / "first").glob("velu8-*")
    with tarfile.open(first) as archive:
        names = archive.getnames()
    assert all(name.startswith(f"{tree.name}/") for name in names)
    assert not [name for name in names if re.search(r"/(build|\.git)/|\.(o|a|so|pyc)$", name)]
    for stray in ("notes.txt", "c/stray.c", "sage/velu8/libvelu8.so"):
        (tree / stray).write_text("stray")
    assert dist(tree, tree / "second").read_bytes() == first.read_bytes()


def test_a_checkout_packs_what_git_tracks(tree, tmp_path):
    require("git")
    for name in ("MANIFEST", "PKG-INFO"):
        (tree / name).unlink()
    output("git", "init", cwd=tree)
    output("git", "add", ".", cwd=tree)
    (tree / "c/stray.c").write_text("stray")
    [first] = (tmp_path / "first").glob("velu8-*")
    assert dist(tree, tree / "second").read_bytes() == first.read_bytes()


def test_the_tarball_builds_a_users_primes_with_their_compiler_and_flags(tree):
    """One story, since each step reuses the objects of the one before."""
    require("gcc", "clang")
    build = tree / "out"
    shared, example = build / "libvelu8.so", build / "examples/every_prime"

    def build_and_list(compiler, **variables):
        flags = {"CFLAGS": "-O0 -fstack-protector-all", "LDFLAGS": "-Wl,-rpath,/marker"}
        options = {"tree": tree, "BUILD": "out", "CC": compiler, "WERROR": 1, **flags, **variables}
        commands = make("all", "out/examples/every_prime", **options)
        assert ("clang" in output("readelf", "-p.comment", shared)) == (compiler == "clang")
        assert "__stack_chk_fail" in symbols("--dynamic", shared)
        assert "[/marker]" in output("readelf", "--dynamic", shared)
        assert_hardened(shared)
        listed = re.findall(r"^(\w+) +(\d+) bits, (.*) on .* verified", output(example), re.M)
        accessors = {s for s in symbols("--dynamic", shared) if s.startswith("velu8_field_find_")}
        assert accessors == {f"velu8_field_find_{name}" for name, _, _ in listed}
        return listed, set(re.findall(r"-o out/\S*?(\w+)\.o", commands))

    only_fp = [("linux", "128", "Fp")]
    assert build_and_list("gcc", PRIMES=MINE, RUNTIME_PRIMES=0)[0] == only_fp
    make("out/examples/cgl", tree=tree, BUILD="out")
    assert "Fp2 needs p = 3 mod 4" in run(build / "examples/cgl", "linux", "message").stderr

    # The folder remembers its primes, even past a request that is refused.
    assert run(*make_command(tree=tree, BUILD="out", PRIMES="linux=2^127+1")).returncode != 0
    assert build_and_list("gcc") == (only_fp, set())

    for glue in (*build.glob("c/**/*.o"), *build.glob("sched/*.o"), *build.glob("gen/*.o")):
        glue.unlink()
    assert build_and_list("clang")[0] == only_fp

    # A new value under the old name rebuilds that prime's objects, and no others.
    kernels = {f"{field}_{m}" for d, field in FIELDS.items() for m in MODULES[d]}
    kernels -= set() if has_theta(parse(OTHER)) else {"fp2_theta"}
    objects = {f"linux_{backend}_{kernel}" for backend in BACKENDS for kernel in kernels}
    changed = build_and_list("clang", PRIMES=f"linux={OTHER}")
    assert changed[0] == [("linux", "128", "Fp and Fp2")]
    assert {name for name in changed[1] if re.match("linux_.*_", name)} == objects
    assert "linux_fields" in changed[1] and "batch" not in changed[1]
