"""Whole calls: secret-dependent branches and addresses, wiping, and memory safety."""
