"""SIKE and CSIDH."""
