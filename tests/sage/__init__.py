"""The Python package, and the tools of sage/."""
