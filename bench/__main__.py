"""Runs mazefast beside its peers, checks that the answers agree, and prints Markdown tables."""

import argparse
import importlib

from .measure import describe_machine

USUAL = ("solve", "terrain", "repeat", "files", "adapters")
SUITES = (*USUAL, "variety", "scale")

parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}; by default the first five")
parser.add_argument("--chart", metavar="FILE.svg", help="draw the first table of the suite 'solve'")
options = parser.parse_args()
if unknown := set(options.suites) - set(SUITES):
    parser.error(f"no suite is called {unknown.pop()}")

print(describe_machine())
for name in options.suites or USUAL:
    results = importlib.import_module(f"bench.{name}").run()
    if name == "solve" and options.chart:
        importlib.import_module("bench.chart").draw(results, options.chart)
