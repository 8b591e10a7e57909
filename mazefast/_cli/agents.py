"""`mazefast agents`: plans for the agents of a Moving AI scenario file."""

import json
import time
from argparse import Namespace
from pathlib import Path

from .._core.internal import plan_with_progress
from .._core.maze import Maze
from .._core.validate.values import check_count
from .._errors import EndpointError, FormatError, MazeError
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
    maze = Maze(map_for(Path(options.file), rows[0].map_name, rows), diagonal=False)  # as the benchmark has it
    ends, began = ([row.start for row in rows], [row.goal for row in rows]), time.perf_counter()
    with progress_bar(check_count(options.improve, "--improve", 0), "round") as advance:
        try:
            plan = plan_with_progress(
                maze,
                *ends,
                options.improve,
                options.seed,
                options.time_limit,
                lambda done, cost: advance(done, cost=cost),
            )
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
        outcome = plan.reason or f"{plan.makespan} tick{'s' * (plan.makespan != 1)}, cost {plan.cost}{over}"
        say(f"{len(rows)} agent{'s' * (len(rows) != 1)}: {outcome}; {1000 * seconds:,.1f} ms")
    return 0 if plan else 1
