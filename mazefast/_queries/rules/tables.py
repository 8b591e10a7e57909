"""From rules to one table: each is tabulated alone, and then their product is taken."""

import math
import numbers
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._check.arrays import machine_memory
from ..._errors import MazeError
from ..._grid.codes import Bits, Cell, Floats, Mask
from ..._grid.grid_map import GridMap
from ..._grid.states import FORBIDDEN, StateTable
from ..._map.packing import pack_grid
from .automaton import Rule

MAX_STATES = 1 << 16  # of one rule
MAX_CALLS = 1 << 22  # of one rule's `step`
MAX_ENTRIES = 1 << 24  # in the table of a product
MAX_KINDS = 1 << 16


@dataclass
class Table:
    states: list[tuple[Any, ...]]  # each state has a part for each rule
    following: NDArray[np.int32]
    extras: Floats
    accepts: Mask
    first: NDArray[np.int32]
    cell_kinds: NDArray[np.integer] | None


def check_states(count: int, grid_map: GridMap, subject: str, node_bytes: int = 4) -> None:
    cells = grid_map.layout.size
    if count * cells * node_bytes > machine_memory():
        raise MazeError(
            f"{subject} {count:,} states, which on {math.prod(grid_map.layout.shape):,} cells need "
            f"{count * cells * node_bytes:,} bytes; that is more memory than there is"
        )


def moves_of(grid_map: GridMap) -> tuple[list[Cell], NDArray[np.int32]]:
    """Return the moves as a rule sees them, and each step's move from even and odd lines. The last step is a wait.

    On hexagons they count half cells along the shifted lines, so that one direction is one move on every line.
    """
    table, moves = grid_map.moves, dict[Cell, int]()
    numbers = np.full((2, len(table.steps) + 1), FORBIDDEN, np.int32)
    for line, (allowed, _) in enumerate((table.allowed, table.allowed_on_odd_lines or table.allowed)):
        for number, step in enumerate(table.steps):
            move = list(step.deltas)
            if hexagons := table.hexagons:
                leaning = abs(move[1 - hexagons.axis]) * (-1 if line == hexagons.shifted else 1)
                move[hexagons.axis] = 2 * move[hexagons.axis] + leaning
            if allowed >> number & 1:
                numbers[line, number] = moves.setdefault(tuple(move), len(moves))
    return list(moves), numbers


def combined(rules: list[Rule], grid_map: GridMap) -> tuple[StateTable, list[Any]]:
    """Return the table of all the rules together, and its states as a user sees them."""
    layout, (moves, numbers) = grid_map.layout, moves_of(grid_map)
    for rule in rules:
        if rule.cell_kinds is not None and rule.cell_kinds.shape != layout.shape:
            raise MazeError(f"kinds has shape {rule.cell_kinds.shape}, but the grid has shape {layout.shape}")
    timed = [number for number, rule in enumerate(rules) if rule.obstacles is not None]
    if timed:
        numbers[:, -1] = len(moves)
    table = reduce(_product, [_tabulated(rule, tuple(moves), bool(timed)) for rule in rules])
    kinds = None if table.cell_kinds is None else np.zeros(layout.size, np.uint16)
    if kinds is not None:
        layout.unpadded(kinds)[:] = table.cell_kinds
    obstacles = ticks = None
    if timed:
        times: dict[tuple[int, ...], int] = {}
        ticks = np.array(
            [times.setdefault(tuple(state[k] for k in timed), len(times)) for state in table.states], np.int32
        )
        obstacles = np.array([_obstacles([rules[k] for k in timed], time, grid_map) for time in times])
    arrays = table.following, table.extras, table.accepts.view(np.uint8), table.first
    return StateTable(*arrays, kinds, numbers, obstacles, ticks), [
        each if rules[1:] else each[0] for each in table.states
    ]


def _obstacles(rules: list[Any], ticks: tuple[int, ...], grid_map: GridMap) -> Bits:
    frames = [rule.obstacles[tick] for rule, tick in zip(rules, ticks, strict=True)]
    return ~pack_grid(reduce(np.logical_or, frames), grid_map.layout)


def _tabulated(rule: Rule, moves: tuple[Cell, ...], may_wait: bool) -> Table:
    """Tabulate one rule. A wait changes no state but that of moving obstacles."""
    if (moves, may_wait) not in rule.tables:
        states, following, extras, first = _explored(rule, moves if rule.sees_moves else moves[:1])
        columns = [number * rule.sees_moves for number in range(len(moves))] + [0] * may_wait
        following, extras = following.take(columns, 1), extras.take(columns, 1)
        if may_wait and rule.obstacles is None:
            following[:, -1], extras[:, -1] = np.arange(len(states))[:, None], 0
        accepts = np.array([rule.accept is None or bool(rule.accept(state)) for state in states])
        rule.tables[moves, may_wait] = [(each,) for each in states], following, extras, accepts, first
    states, following, extras, accepts, first = rule.tables[moves, may_wait]
    return Table(states, following, extras, accepts, first, rule.cell_kinds)


def _explored(rule: Rule, moves: tuple[Cell, ...]) -> tuple[list[Any], NDArray[np.int32], Floats, NDArray[np.int32]]:
    numbers: dict[Any, int] = {}
    states: list[Any] = []

    def number_of(state: Any) -> int:
        try:
            number = numbers.setdefault(state, len(numbers))
        except TypeError:
            raise MazeError(f"the state {state!r:.60} is not hashable; use a tuple or a frozenset") from None
        if number == len(states):
            states.append(state)
        return number

    first = [number_of(rule.begin(kind) if rule.begin else rule.start) for kind in rule.kinds]
    cases, following, extras = [(move, kind) for move in moves for kind in rule.kinds], [], []
    for state in states:  # the list grows during the loop
        if len(states) > MAX_STATES or len(states) * len(cases) > MAX_CALLS or len(rule.kinds) > MAX_KINDS:
            raise MazeError(
                f"rules.{rule.name} has made {len(states):,} states, for {len(rule.kinds):,} kinds of cell, and that "
                "is too many to tabulate; if its state counts something, stop the count at a limit"
            )
        for move, kind in cases:
            result = rule.step(state, move, kind)
            if result is not None and not (isinstance(result, tuple) and len(result) == 2 and _is_cost(result[1])):
                raise MazeError(
                    f"step({state!r:.40}, {move}, {kind!r}) gave {result!r:.60}; it must give None, or the next state "
                    "and an extra cost that is finite and not negative"
                )
            following.append(FORBIDDEN if result is None else number_of(result[0]))
            extras.append(0 if result is None else result[1])
    shape = len(states), len(moves), len(rule.kinds)
    return (
        states,
        np.array(following, np.int32).reshape(shape),
        np.array(extras, float).reshape(shape),
        np.array(first, np.int32),
    )


def _is_cost(value: Any) -> bool:
    return isinstance(value, (int, float, numbers.Real)) and 0 <= value < 1e250  # type: ignore[operator]


def _product(a: Table, b: Table) -> Table:
    """Combine two tables, keeping only the pairs of kinds that are on the map and of states that can be reached."""
    count, (kinds, cell_kinds) = len(b.states), _joint_kinds(a, b)
    in_a, in_b = np.divmod(kinds, len(b.first))
    if (pairs := len(a.states) * count) * a.following.shape[1] * len(kinds) > MAX_ENTRIES or len(kinds) > MAX_KINDS:
        raise MazeError(
            f"together these rules have {pairs:,} states, for {len(kinds):,} kinds of cell; that is too many"
        )
    ones, others = a.following[:, None, :, in_a], b.following[None, :, :, in_b]
    following = np.where((ones < 0) | (others < 0), FORBIDDEN, ones * count + others).reshape(pairs, -1, len(kinds))
    extras = (a.extras[:, None, :, in_a] + b.extras[None, :, :, in_b]).reshape(following.shape)
    first = a.first[in_a] * count + b.first[in_b]
    reached = _reachable(following, first)
    numbers = np.full(pairs + 1, FORBIDDEN, np.int32)
    numbers[reached] = range(len(reached))
    states = [a.states[pair // count] + b.states[pair % count] for pair in reached]
    accepts = np.outer(a.accepts, b.accepts).ravel()[reached]
    arrays = numbers[following[reached]], extras[reached]
    return Table(
        states, np.ascontiguousarray(arrays[0]), np.ascontiguousarray(arrays[1]), accepts, numbers[first], cell_kinds
    )


def _joint_kinds(a: Table, b: Table) -> tuple[NDArray[np.intp], NDArray[np.integer] | None]:
    """Return the pairs of kinds that are on the map, each as one number, and each cell's index into them."""
    pairs = len(a.first) * len(b.first)
    if a.cell_kinds is None or b.cell_kinds is None:
        return np.arange(pairs), b.cell_kinds if a.cell_kinds is None else a.cell_kinds
    codes = a.cell_kinds.astype(np.min_scalar_type(pairs)) * len(b.first) + b.cell_kinds.astype(
        np.min_scalar_type(pairs)
    )
    numbers = np.zeros(pairs, np.uint16)
    numbers[codes] = 1
    kinds = np.flatnonzero(numbers)
    numbers[kinds] = np.arange(len(kinds))
    return kinds, numbers[codes]


def _reachable(following: NDArray[Any], first: NDArray[Any]) -> list[int]:
    reached = sorted(set(first.tolist()))
    seen = {FORBIDDEN, *reached}
    for state in reached:  # the list grows during the loop
        reached += (new := sorted(set(following[state].ravel().tolist()) - seen))
        seen.update(new)
    return reached
