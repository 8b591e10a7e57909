"""Runs mazefast beside its peers, checks that the answers agree, and prints Markdown tables."""

import argparse
import importlib

from .measure import describe_machine

USUAL = ("solve", "terrain", "repeat", "files", "adapters")
SUITES = (*USUAL, "agents", "lines", "rules", "shapes", "geo", "classroom", "cliffs", "variety", "scale")

parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}; by default the first five")
parser.add_argument("--chart", metavar="FILE.svg", help="draw the first table of the suite 'solve'")
parser.add_argument("--against", metavar="COMMIT", help="race the working tree against this commit, not the peers")
parser.add_argument("--only", default="", metavar="REGEX", help="with --against, the jobs to run")
options = parser.parse_args()
if unknown := set(options.suites) - set(SUITES):
    parser.error(f"no suite is called {unknown.pop()}")

print(describe_machine())
if options.against:
    importlib.import_module("bench.race").run(options.against, options.only)
for name in options.suites or (() if options.against else USUAL):
    results = importlib.import_module(f"bench.{name}").run()
    if name == "solve" and options.chart:
        importlib.import_module("bench.chart").draw(results, options.chart)
