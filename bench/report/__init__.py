"""Tables and charts of the benchmark's results and of the scheduler's plans."""
