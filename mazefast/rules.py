"""Rules for a path: turn costs, runs, keys, breakable walls and moving obstacles. Combine them with `&`.

>>> from mazefast import rules, solve
>>> solve([[0, 0, 0], [0, 0, 0]], (0, 0), (1, 2), rules=rules.turns(10)).cost
13.0
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._check.arrays import as_any_array
from ._check.cells import as_cell, parse_cells, refuse_set
from ._check.values import check_count, check_number
from ._errors import MazeError
from ._grid.codes import Cell
from ._grid.costs import PER_STEP
from ._grid.grid_map import GridMap
from ._grid.moves import CUT, STRICT
from ._queries.rules.automaton import Automaton, Rule
from ._queries.rules.tables import check_states

__all__ = ["Automaton", "breaks", "keys", "moving", "runs", "turns"]

FACINGS = {
    "N": (-1, 0),
    "E": (0, 1),
    "S": (1, 0),
    "W": (0, -1),
    "NE": (-1, 1),
    "SE": (1, 1),
    "SW": (1, -1),
    "NW": (-1, -1),
}
GREATEST_COST = 1e200


def turns(cost: float, facing: str | ArrayLike | None = None) -> Automaton:
    """Charge for turning. The state is the last move.

    Parameters
    ----------
    cost : float
        Of a quarter turn. Other turns cost in proportion to their angle.
    facing : {"N", "E", "S", "W", "NE", "SE", "SW", "NW"} or a move, optional
        The heading at the start. By default the first step is free to go any way.

    Returns
    -------
    Automaton

    Examples
    --------
    Facing north, the walker turns twice to go east and then south. Facing east, it turns once.

    >>> [solve([[0, 0], [0, 0]], (0, 0), (1, 1), rules=rules.turns(1000, facing)).cost for facing in "NE"]
    [2002.0, 1002.0]
    """
    price = check_number(cost, "the cost of a turn", GREATEST_COST)

    def rule(grid_map: GridMap) -> Rule:
        scale, hexagons = grid_map.moves.spacing, grid_map.moves.hexagons
        if hexagons:  # their moves count half cells along the shifted lines
            scale = (math.sqrt(3), 1) if hexagons.axis else (1, math.sqrt(3))
        start = _heading(facing, grid_map)

        def step(heading: Cell | None, move: Cell, kind: int) -> tuple[Cell, float]:
            return move, 0 if heading is None else price * _quarter_turns(heading, move, scale)

        return Rule("turns", step, start)

    return Automaton._of((turns, (cost, facing)), rule)


def _heading(facing: Any, grid_map: GridMap) -> Cell | None:
    ndim = len(grid_map.layout.shape)
    if facing is None or (isinstance(facing, str) and facing in FACINGS):
        return None if facing is None else (0,) * (ndim - 2) + FACINGS[facing]
    move = np.asarray(facing if np.iterable(facing) and all(map(np.isscalar, facing)) else None)
    if move.dtype.kind not in "iu" or move.shape != (ndim,) or not move.any():
        raise MazeError(
            f"facing is {facing!r:.60}; it must be one of {', '.join(FACINGS)}, or a move of {ndim} numbers"
        )
    return tuple(move.tolist())


@cache
def _quarter_turns(one: Cell, other: Cell, scale: tuple[float, ...]) -> float:
    """Return the angle between two moves. It is rounded, so that equal angles tie and a right angle is exactly 1."""
    a, b = (np.multiply(move, scale) / math.hypot(*np.multiply(move, scale)) for move in (one, other))
    return float(f"{4 * math.atan2(math.hypot(*(a - b)), math.hypot(*(a + b))) / math.pi:.14f}")


def runs(least: int = 1, most: int | None = None) -> Automaton:
    """Bound the length of every straight run, the last included. The path never reverses.

    The state is the last move and its run's length. Without `most`, that counts only up to `least`.

    Parameters
    ----------
    least, most : int
        In steps.

    Returns
    -------
    Automaton

    Examples
    --------
    Three steps in a row are too many, so the path swerves through the other row.

    >>> solve([[0] * 4] * 2, (0, 0), (0, 3), rules=rules.runs(most=2)).steps
    5
    """
    least = check_count(least, "least")
    longest = least if most is None else check_count(most, "most", least)

    def step(state: tuple[Cell | None, int], move: Cell, kind: int) -> tuple[Any, float] | None:
        heading, length = state
        if move == heading:
            return ((move, min(length + 1, longest)), 0) if most is None or length < longest else None
        may_turn = heading is None or (length >= least and any(map(int.__add__, move, heading)))
        return ((move, 1), 0) if may_turn else None

    return Automaton._of(
        (runs, (least, most)), lambda _: Rule("runs", step, (None, 0), lambda state: not 0 < state[1] < least)
    )


def keys(pairs: Iterable[tuple[ArrayLike, ArrayLike]], collect: bool = False) -> Automaton:
    """Lock some doors until their keys are fetched. The state has bit `i` set once key `i` is held.

    Parameters
    ----------
    pairs : list of (key, doors)
        A key's cell, and its door's cell or a list of those, which may be empty. All must be open cells.
    collect : bool
        Whether the path must fetch every key.

    Returns
    -------
    Automaton

    Examples
    --------
    The key lies in column 0 and its door in column 2, so the path goes back for it first.

    >>> quest = solve([[0] * 4], (0, 1), (0, 3), rules=rules.keys([((0, 0), (0, 2))]))
    >>> quest.path[:, 1].tolist(), quest.states
    ([1, 0, 1, 2, 3], [0, 1, 1, 1, 1])
    """
    refuse_set(pairs, "pairs")
    try:
        listed = [(key, doors) for key, doors in (pairs.items() if isinstance(pairs, Mapping) else pairs)]
    except (TypeError, ValueError):
        raise MazeError("pairs must be a list of (key's cell, doors' cells)") from None

    def step(held: int, move: Cell, kind: tuple[int, int]) -> tuple[int, float] | None:
        gives, needs = kind
        return None if needs & ~held else (held | gives, 0)

    @lru_cache(1)
    def rule_with(kinds: tuple[Cell, ...]) -> Rule:
        """The rule is cached with its tables, which are slow to make for many keys."""
        accept = (lambda held: held == 2 ** len(listed) - 1) if collect else None
        return Rule("keys", step, 0, accept, list(kinds), begin=lambda kind: kind[0], sees_moves=False)

    def rule(grid_map: GridMap) -> Rule:
        shape, roles = grid_map.layout.shape, dict[Cell, list[int]]()
        check_states(2 ** len(listed), grid_map, f"{len(listed)} keys have")
        for number, (key, doors) in enumerate(listed):
            cells = parse_cells(doors, f"the doors of key {number}", shape).reshape(-1, len(shape)).tolist()
            for role, cell in (0, as_cell(key, f"key {number}", shape)), *((1, tuple(door)) for door in cells):
                if not grid_map.is_open(cell):
                    raise MazeError(
                        f"{'the door of ' * role}key {number} at {cell} is a wall; leave it open in the grid"
                    )
                roles.setdefault(cell, [0, 0])[role] |= 1 << number
        kinds, cell_kinds = list(dict.fromkeys([(0, 0), *map(tuple, roles.values())])), np.zeros(shape, np.uint16)
        for cell, kind in roles.items():
            cell_kinds[cell] = kinds.index(tuple(kind))
        return replace(rule_with(tuple(kinds)), cell_kinds=cell_kinds)

    return Automaton._of((keys, (listed, collect)), rule)


def breaks(count: int) -> Automaton:
    """Let the path enter some walls. The state is how many it has entered.

    Parameters
    ----------
    count : int
        The most that it may. A wall costs what `cost` has for its cell, and one that costs `inf` cannot be broken.

    Returns
    -------
    Automaton

    Examples
    --------
    Two walls need two breaks.

    >>> corridor = Maze([[0, 1, 0, 1, 0]])
    >>> corridor.solve((0, 0), (0, 4), rules=rules.breaks(1)).found
    False
    >>> corridor.solve((0, 0), (0, 4), rules=rules.breaks(2)).states
    [0, 1, 1, 2, 2]
    """
    most = check_count(count, "count", 0)

    def step(used: int, move: Cell, is_wall: int) -> tuple[int, float] | None:
        return (used + is_wall, 0) if used + is_wall <= most else None

    def rule(grid_map: GridMap) -> Rule:
        if grid_map.movement.diagonal_rule in (STRICT, CUT):
            raise MazeError("rules.breaks cannot honor a diagonal that minds corners; use diagonal=False or 'squeeze'")
        _refuse_step_costs(grid_map, "breaks", "wall")
        walls = grid_map.walls().view(np.uint8)
        return Rule("breaks", step, 0, None, [0, 1], walls, sees_moves=False, breaks_walls=True)

    return Automaton._of((breaks, (count,)), rule)


def moving(frames: ArrayLike) -> Automaton:
    """Avoid obstacles that move in a cycle. The path may wait, as a step that enters its own cell.

    It may not swap cell_kinds with an obstacle. The state is the tick within the cycle, from 0 at the start.

    Parameters
    ----------
    frames : array_like of bool
        For each tick, a mask of the map that is true on the obstacles.

    Returns
    -------
    Automaton

    Examples
    --------
    A gate shuts the middle cell at tick 1 of every three, so the walker waits once.

    >>> gate = [[[0, 0, 0]], [[0, 1, 0]], [[0, 0, 0]]]
    >>> solve([[0, 0, 0]], (0, 0), (0, 2), rules=rules.moving(gate)).path[:, 1].tolist()
    [0, 0, 1, 2]
    """
    obstacles = as_any_array(frames, masked_truth=True)
    if obstacles.dtype.kind not in "biu" or obstacles.ndim < 3 or not len(obstacles):
        raise MazeError("frames must be bools with the shape (period, rows, cols)")
    obstacles, period = obstacles != 0, len(obstacles)

    def rule(grid_map: GridMap) -> Rule:
        if obstacles.shape[1:] != grid_map.layout.shape:
            raise MazeError(
                f"each frame has shape {obstacles.shape[1:]}, but the grid has shape {grid_map.layout.shape}"
            )
        _refuse_step_costs(grid_map, "moving", "wait")
        return Rule(
            "moving", lambda tick, move, kind: ((tick + 1) % period, 0), 0, sees_moves=False, obstacles=obstacles
        )

    return Automaton._of((moving, (obstacles,)), rule)


def _refuse_step_costs(grid_map: GridMap, name: str, thing: str) -> None:
    if grid_map.movement.cost_model == PER_STEP:
        raise MazeError(f"rules.{name} cannot honor a step_cost function, which gives a {thing} no price")
