"""The examples run, and the README shows the first one as it is."""

import subprocess

from runners import BUILD, ROOT


def output(name):
    return subprocess.run(
        [BUILD / "examples" / name], capture_output=True, text=True, check=True
    ).stdout


def test_the_demo_verifies_its_isogenies():
    assert "Verified" in output("demo")


def test_the_first_example_finds_the_codomain_of_the_documented_formula():
    a = 3
    assert output("first") == f"no error; A' = {2 * (a + 6) // (a - 2)}\n"


def test_the_readme_shows_the_first_example():
    assert (ROOT / "examples/first.c").read_text() in (ROOT / "README.md").read_text()
