"""`make kat`, `check-kat`, `vectors` and `verify`.  They start Sage, but do not import it."""
