"""For `make test-long`: runs the parts that PART names, or all, and says how each ended.

The arguments are pytest's command.  ONLY is an expression for its option -k.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
NO_TESTS = 5  # pytest's status

# Each part's tests, as arguments of pytest.
PARTS = {path.stem.removeprefix("long_"): [str(path)] for path in TESTS.rglob("long_*.py")}
PARTS["repeats"] = ["--only-left-out", str(TESTS)]


def run(pytest: list[str], part: str, only: str) -> str:
    command = [*pytest, "-v", "--durations=5", "-k", only, *PARTS[part]]
    status = subprocess.run(command, check=False).returncode
    return {0: "passed", NO_TESTS: "had no such tests"}.get(status, "FAILED")


def main(pytest: list[str], wanted: str, only: str) -> int:
    parts = wanted.split(",") if wanted else sorted(PARTS)
    for part in parts:
        if part not in PARTS:
            sys.exit(f"PART: {part!r} is not one of {', '.join(sorted(PARTS))}")
    endings, lines = [], []
    for part in parts:
        start = time.monotonic()
        endings.append(run(pytest, part, only))
        lines.append(f"{part:12}{endings[-1]}, in {(time.monotonic() - start) / 60:.1f} minutes")
    print(*lines, sep="\n")
    return int("FAILED" in endings or "passed" not in endings)


if __name__ == "__main__":
    given = (os.environ.get(f"VELU8_{name}", "") for name in ("PART", "ONLY"))
    sys.exit(main(sys.argv[1:], *given))
