"""What was written against a release works with this tree.  Its files come from git's history."""

import filecmp
import re

import pytest

from tests.packaging.tools import (
    INCLUDE,
    USER,
    assert_user_runs,
    make_command,
    output,
    run,
    symbols,
)
from tests.support.runners import require
from tools.project import BUILD, PRIMES, ROOT

RELEASES = ["0079976"]
FILES = ["examples", "c/include", "c/exports.txt", "docs/building.md", "tests/vectors"]
# Their arguments, and the prime that they need.  Each checks its own results.
EXAMPLES = {
    "cgl": (["p434", "message"], "p434"),
    "demo": ([], "p434"),
    "every_prime": ([], "p434"),
    "first": ([], "p434"),
    "large_degree": ([], "p_test"),
    "server": ([], "csidh512"),
}


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    require("git")
    folder = tmp_path_factory.mktemp("release")
    if run(
        "git", "archive", "-o", folder / "files.tar", request.param, *FILES, cwd=ROOT
    ).returncode:
        pytest.skip(f"this tree's history lacks the release {request.param}")
    output("tar", "-xf", "files.tar", cwd=folder)
    return folder


@pytest.mark.needs(*(prime for _, prime in EXAMPLES.values()))
def test_its_examples_run_as_they_were_compiled_and_compile_again(release, tmp_path):
    sources = sorted(release.glob("examples/*.c"))
    assert [source.stem for source in sources] == list(EXAMPLES)
    for source in sources:
        flags = ["-Wall", "-Wextra", "-Werror", source]
        output("cc", INCLUDE, "-fsyntax-only", *flags)
        library = [BUILD / "libvelu8.so", "-pthread", "-o", tmp_path / "example"]
        output("cc", f"-I{release}/c/include", *flags, *library)
        assert output(tmp_path / "example", *EXAMPLES[source.stem][0], LD_LIBRARY_PATH=BUILD)


def test_its_functions_are_all_exported(release):
    names = re.findall(r"^velu8_\w+$", (release / "c/exports.txt").read_text(), re.M)
    assert names and set(names) <= symbols("--dynamic", "--defined-only", BUILD / "libvelu8.so")


def test_its_recipe_links_one_prime_from_objects_without_threads(release, tmp_path):
    name, program = list(PRIMES)[-1], tmp_path / "user"
    recipe = re.search(
        r"^objects=.*?^cc .*?$", (release / "docs/building.md").read_text(), re.M | re.S
    )[0]
    assert recipe in (ROOT / "docs/building.md").read_text()
    (tmp_path / "build").symlink_to(BUILD)
    (tmp_path / "c").symlink_to(ROOT / "c")
    (tmp_path / "program.c").symlink_to(USER)
    script = recipe.replace("p434", name) + f" -DALONE={name} -o user"
    result = run("bash", "-c", script, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert not [s for s in symbols(program) if "pthread" in s or s.startswith("velu8_sike")]
    assert_user_runs(program)


@pytest.mark.needs("p434")
def test_its_vector_files_still_pass(release):
    """One that this tree still has, byte for byte, is replayed by the tests of the vectors."""
    names = [path.relative_to(release) for path in release.glob("tests/vectors/**/*.json")]
    kept = filecmp.cmpfiles(release, ROOT, names, shallow=False)[0]
    for name in {*names} - {*kept} | {"tests/vectors/p434-fp2.json"}:
        said = output(
            *make_command("check-kat", BUILD=BUILD, FILE=release / name), VELU8_BACKEND="base"
        )
        assert "agree with the library" in said
