"""Sage's side of each check.  These modules run inside Sage, and never call the library."""
