"""Benchmarks: `python -m bench --help`. docs/benchmark.md gives the method and the figures."""
