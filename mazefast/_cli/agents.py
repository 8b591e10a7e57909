"""`mazefast agents`: plans for the agents of a Moving AI scenario file."""

import json
import time
from argparse import Namespace
from pathlib import Path

from .._check.values import check_count, counted
from .._errors import EndpointError, FormatError, MazeError
from .._internal import plan_with_progress
from .._maze import Maze
from .._read.movingai import read_scenarios
from .._write.save import save
from .scenarios import map_for
from .terminal import check_output, progress_bar, say, source_of


def agents(options: Namespace) -> int:
    check_output(options.output, "agents")
    rows = read_scenarios(source_of(options.file))
    if options.count is not None and check_count(options.count, "--count") > len(rows):
        raise MazeError(f"--count is {options.count}, but {options.file} has only {len(rows)} agents")
    rows = rows[: options.count]
    if stranger := next((row for row in rows if row.map_name != rows[0].map_name), None):
        raise FormatError(f"{options.file}: line {stranger.line} names another map; all agents must be on one")
    maze = Maze(map_for(Path(options.file), rows[0].map_name, rows), diagonal=False)  # the benchmark has no diagonals
    ends, began = ([row.start for row in rows], [row.goal for row in rows]), time.perf_counter()
    with progress_bar(max(options.improve, 0), "round") as bar:

        def advance(done: int, cost: int) -> None:
            bar.set_postfix_str(f"cost {cost:,}", refresh=False)
            bar.update(done)

        try:
            plan = plan_with_progress(maze, *ends, options.improve, options.seed, options.time_limit, advance)
        except EndpointError as error:
            raise FormatError(f"{options.file}: {str(error).partition(';')[0]}; use a smaller --count") from None
    seconds = time.perf_counter() - began
    if options.output:
        save(options.output, plan)
    if options.json:
        figures = {"cost": plan.cost, "makespan": plan.makespan, "lower_bound": plan.lower_bound}
        figures = {name: value if isinstance(value, int) else None for name, value in figures.items()}
        print(json.dumps({"found": plan.found, **figures, "reason": plan.reason, "positions": plan.positions.tolist()}))
    else:
        over = f", {plan.cost / plan.lower_bound:.3f} times the lower bound" if plan.lower_bound else ""
        outcome = plan.reason or f"{counted(plan.makespan or 0, 'tick')}, cost {plan.cost}{over}"
        say(f"{counted(len(rows), 'agent')}: {outcome}; {1000 * seconds:,.1f} ms")
    return 0 if plan else 1
