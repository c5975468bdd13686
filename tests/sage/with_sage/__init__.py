"""The package on Sage's objects, against Sage's own results.  `make verify` runs it in Sage."""

import importlib
import io
import json
import os
import pkgutil
import sys
import unittest


def main():
    os.environ["VELU8_SEED"] = json.load(sys.stdin)
    names = (module.name for module in pkgutil.iter_modules(__path__, f"{__name__}."))
    load = unittest.defaultTestLoader.loadTestsFromModule
    suite = unittest.TestSuite(map(load, map(importlib.import_module, names)))
    result = unittest.TextTestRunner(report := io.StringIO()).run(suite)
    for reason in sorted({reason for _, reason in result.skipped}):
        print(f"  NOT RUN in part: {reason}")
    if not result.wasSuccessful():
        raise SystemExit(report.getvalue())
    print(f"  {result.testsRun - len(result.skipped)} tests passed")
