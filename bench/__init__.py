"""The benchmarks: run/ measures, model/ predicts, and report/ makes tables and charts."""
