"""SIKE, CSIDH and SQIsign."""
