"""The benchmarks, the models and their reports."""
