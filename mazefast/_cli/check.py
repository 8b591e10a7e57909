"""`mazefast check`: solves a Moving AI scenario file and compares with its published lengths."""

import time
from argparse import Namespace
from pathlib import Path

from .._read.movingai import Scenario, read_scenarios
from .scenarios import map_for
from .terminal import progress_bar, source_of

TOLERANCE = 0.01  # some files give only two decimals
BATCH = 250
MAX_LISTED = 20


def check(options: Namespace) -> int:
    path = Path(options.file)
    by_map: dict[str, list[Scenario]] = {}
    for scenario in read_scenarios(source_of(options.file)):
        by_map.setdefault(scenario.map_name, []).append(scenario)
    batches = []
    for name, scenarios in by_map.items():
        maze = map_for(path, name, scenarios)
        batches += [(maze, scenarios[first : first + BATCH]) for first in range(0, len(scenarios), BATCH)]
    wrong, count, seconds = [], 0, 0.0
    with progress_bar(len(batches), "batch") as bar:
        for maze, batch in batches:
            began = time.perf_counter()
            costs = maze.solve_many([each.start for each in batch], [each.goal for each in batch], paths=False).cost
            seconds += time.perf_counter() - began
            count += len(batch)
            wrong += [pair for pair in zip(batch, costs, strict=True) if not abs(pair[0].length - pair[1]) <= TOLERANCE]
            bar.update()
    for scenario, cost in wrong[:MAX_LISTED]:
        print(f"line {scenario.line}: {scenario.start} to {scenario.goal} costs {cost:.4f}, not {scenario.length:.4f}")
    print(f"{count} scenarios, {len(wrong)} mismatches, mean time {1000 * seconds / count:.3f} ms")
    return 1 if wrong else 0
