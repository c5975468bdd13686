"""Fuzzers for the library and for the Python parsers."""
