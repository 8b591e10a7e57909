"""Checks on the maps, starts and goals of agents."""

from typing import Any

import numpy as np

from ..._check.cells import cell_words, check_cells, refuse_set
from ..._check.values import check_count, counted
from ..._errors import EndpointError, MazeError
from ..._grid.codes import Flat
from ..._grid.costs import PER_STEP
from ..._grid.grid_map import GridMap

MAX_CELLS = 2**30  # with padding
MIN_WRAPPED_SIDE = 3  # on a shorter wrapped axis, two steps lead to the same cell


def check_map(grid_map: GridMap, caller: str) -> None:
    movement, layout = grid_map.movement, grid_map.layout
    for option, is_given in [
        ("links", movement.links),
        ("a list of moves", movement.offsets),
        ("a step_cost function", movement.cost_model == PER_STEP),
    ]:
        if is_given:
            raise MazeError(f"{caller} does not take a maze with {option}; agents step between neighboring cells")
    if grid_map.inflation and grid_map.inflation.size > 1:
        raise MazeError(f"{caller} keeps agents only one cell apart, so on a maze inflated by size they would overlap")
    if any(wraps and side < MIN_WRAPPED_SIDE for wraps, side in zip(movement.wrap, layout.shape, strict=False)):
        raise MazeError(f"{caller} does not take wrap on an axis of under {MIN_WRAPPED_SIDE} cells")
    if layout.size > MAX_CELLS:
        raise MazeError(f"{caller} takes maps of up to about {MAX_CELLS:,} cells")


def check_starts(starts: Any, grid_map: GridMap, may_be_empty: bool = False, first: int = 0) -> Flat:
    """`first` is the number of the first of these agents."""
    cells = _flat(starts, "starts", grid_map)
    if not (len(cells) or may_be_empty):
        raise EndpointError(f"starts is empty; give a {cell_words(len(grid_map.layout.shape))} for each agent")
    refuse_shared(cells, "start", grid_map, first)
    return cells


def check_goals(goals: Any, count: int, grid_map: GridMap) -> Flat:
    """Return each agent's goal as a flat index. A single cell becomes every agent's goal."""
    cells = _flat(goals, "goals", grid_map)
    if len(cells) not in (1, count):
        raise EndpointError(f"{len(cells)} goals are given for {counted(count, 'agent')}; give one for each")
    return np.resize(cells, count)


def refuse_shared(cells: Flat, name: str, grid_map: GridMap, first: int = 0) -> None:
    order = cells.argsort(kind="stable")
    if len(repeats := np.flatnonzero(np.diff(cells[order]) == 0)):
        one, other = order[repeats[0] : repeats[0] + 2]
        cell = tuple(grid_map.layout.cells_at(cells[one]).tolist())
        hint = (
            "; for agents that head for one place, use Maze.crowd, and remove those that arrive"
            if name == "goal"
            else ""
        )
        raise EndpointError(f"agents {first + one} and {first + other} have the same {name}, {cell}{hint}")


def check_seed(seed: Any) -> int:
    if check_count(seed, "seed", 0) >= 2**64:
        raise MazeError(f"seed is {seed}; it must be below 2**64")
    return int(seed)


def _flat(cells: Any, name: str, grid_map: GridMap) -> Flat:
    refuse_set(cells, name)
    return grid_map.layout.flat(check_cells(cells, name, grid_map)).astype(np.int32)
