"""The Python package of the checkout, on the library under test."""

import importlib
import os
import subprocess
import sys

from tools.project import BUILD, ROOT

os.environ["VELU8_LIBRARY"] = str(BUILD / "libvelu8.so")
velu8 = importlib.import_module("velu8")
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "sage")}


def python(code, **variables):
    command, environment = [sys.executable, "-c", code], ENVIRONMENT | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
