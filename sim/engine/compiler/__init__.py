"""From plain Python functions to cached machine code. Only this folder imports Numba."""
