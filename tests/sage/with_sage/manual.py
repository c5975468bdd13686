"""The commands, examples and pages that need Sage."""

import contextlib
import io
import re
import runpy
import sys
import unittest
from tempfile import TemporaryDirectory
from unittest import mock

from oracle.sagemath import GF, EllipticCurve
from tests.sage.with_sage.common import SEED, any_prime, least, needs
from tools import check_kat, make_kat
from tools.project import ROOT


@unittest.skipUnless(least(1) or least(3), "the build has no small prime")
class KnownAnswers(unittest.TestCase):
    def test_a_file_that_kat_makes_passes_check_kat(self):
        with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as output:
            given = {"PRIME": hex(least(1) or least(3)), "DEGREE": "1", "ISOGENY": "3**2"}
            make_kat.main(given | {"SEED": SEED, "FILE": f"{folder}/f", "SAGE": sys.executable})
            self.assertEqual(check_kat.main(f"{folder}/f", ""), 0)
        self.assertIn("5 cases", output.getvalue())

    @any_prime
    def test_kat_takes_a_small_prime_and_refuses_an_order_that_it_lacks(self):
        with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            given = {"PRIME": "5", "DEGREE": "", "SEED": SEED, "FILE": f"{folder}/f"}
            make_kat.main(given | {"ISOGENY": "", "SAGE": sys.executable})
            self.assertEqual(check_kat.main(f"{folder}/f", ""), 0)
            with self.assertRaisesRegex(make_kat.UsageError, "found no curve"):
                make_kat.main(given | {"ISOGENY": "7", "SAGE": sys.executable})


@needs("p434", "csidh512")
class Example(unittest.TestCase):
    def test_the_manuals_example_runs(self):
        manual = (ROOT / "docs/python.md").read_text()
        names = {"EllipticCurve": EllipticCurve, "GF": GF}
        exec(manual.split("## In Sage\n\n```python")[1].split("```")[0], names)
        self.assertTrue(names["csidh"].validate(names["E2"]))

    @any_prime
    def test_the_tutorial_runs(self):
        page = (ROOT / "docs/getting-started.md").read_text()
        blocks = re.findall("```python\n(.*?)```", page, re.S)
        self.assertGreater("".join(blocks).count("assert "), 8)
        exec("".join(blocks), {"EllipticCurve": EllipticCurve, "GF": GF})

    def test_the_session_agrees_with_sage(self):
        with contextlib.redirect_stdout(io.StringIO()) as output, mock.patch("sys.argv", [""]):
            runpy.run_path(str(ROOT / "examples/session.py"), run_name="__main__")
        self.assertIn("The results agree.", output.getvalue())
