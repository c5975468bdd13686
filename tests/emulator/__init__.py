"""Runs test programs in Bochs, on instructions that the host lacks."""
