"""Where the committed vectors are."""

from tools.project import ROOT

VECTOR_FOLDER = ROOT / "tests/vectors"
