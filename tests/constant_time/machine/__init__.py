"""Static analysis of the kernels' machine code."""
