"""A search as a list of changes to cells, for the GIF and the page to play."""

from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import EXPLORED, ON_PATH, WALL, Cell
from .._internal import grid_map_of
from .._queries.rooms import neighbors_along
from .scene import MAX_DRAWN_CELLS, Scene

MAX_EVENTS = 5_000_000
MOST_NOTED = 50  # cells a side, in a replay that shows distances and parents
OPEN_CORNERS = {False: 3, True: 2, "cut": 1, "squeeze": 0}  # open corner cells that a diagonal step needs
FRONTIER, FRONTIER_COLOR = 6, (255, 221, 87)  # the next index after those of COLORS


def check_size(shape: tuple[int, ...]) -> None:
    if shape[0] * shape[1] > MAX_DRAWN_CELLS:
        raise FormatError(
            f"{shape[0]} x {shape[1]} is too large to animate; "
            f"use a maze of up to {MAX_DRAWN_CELLS:,} cells, or save a .png"
        )


def events_of(scene: Scene) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Return the flat index and the new state of each changed cell. Applying them in order gives `Solution.marked`."""
    check_size(scene.cell_states.shape)
    if scene.solution is None:
        return np.empty(0, np.int64), np.empty(0, np.uint8)
    trace = np.empty((0, 3), np.int32) if scene.solution.trace is None else scene.solution.trace
    if len(trace) > MAX_EVENTS:
        raise FormatError(
            f"a trace of {len(trace):,} events is too long to animate; the limit is {MAX_EVENTS:,}, "
            "so use a smaller maze or method 'astar', or save a .png"
        )
    width = scene.cell_states.shape[1]
    cells, path = (each[:, 0].astype(np.int64) * width + each[:, 1] for each in (trace, scene.path))
    # A depth-first trace already holds cell states, which show its current path. Other searches only mark EXPLORED.
    kinds = trace[:, 2] if scene.solution.method.endswith("dfs") else np.full(len(trace), EXPLORED)
    final, shown = scene.cell_states.ravel(), np.zeros(scene.cell_states.size, np.uint8)
    np.maximum.at(shown, cells, kinds.astype(np.uint8))
    abandoned = np.flatnonzero((shown == ON_PATH) & (final == EXPLORED))
    closing = np.concatenate([abandoned, path[shown[path] != ON_PATH]])
    return np.concatenate([cells, closing]), np.concatenate([kinds, final[closing]]).astype(np.uint8)


def frontier_of(scene: Scene) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Return the flat indices of the frontier cells, in order, and the event at which each joins the frontier.

    A frontier cell is an unvisited neighbor of a visited one. Jump point search and custom moves leap over cells, so
    they show no frontier.
    """
    maze, solution = scene.maze, scene.solution
    if solution is None or solution.trace is None or solution.method == "jps" or maze.moves:
        return np.empty(0, np.intp), np.empty(0, np.int32)
    never, is_open = len(solution.trace), scene.cell_states != WALL
    entered = np.full(is_open.shape, never, np.int32)
    np.minimum.at(entered, tuple(solution.trace[:, :2].T), np.arange(never, dtype=np.int32))

    since = entered
    for down, across in product((-1, 0, 1), repeat=2):
        times = neighbors_along(neighbors_along(entered, 0, down, maze.wrap, never), 1, across, maze.wrap, never)
        if down and across:
            corners = neighbors_along(is_open, 0, down, maze.wrap), neighbors_along(is_open, 1, across, maze.wrap)
            times[np.sum(corners, axis=0) < OPEN_CORNERS[maze.diagonal]] = never
        since = np.minimum(since, times)
    cells = np.flatnonzero(is_open & (since < entered))
    cells = cells[since.flat[cells].argsort(kind="stable")]
    return cells, since.flat[cells]


def notes_of(scene: Scene) -> dict[int, tuple[int, float]] | None:
    """Return, for a small maze, each visited cell's parent and its distance from its end, by their flat indices.

    A trace has no parents, but they follow from its order: the last neighbor entered for a depth-first search, the
    one that gives the least distance where costs count, and else the first.
    """
    maze, solution = scene.maze, scene.solution
    is_simple = not (maze.moves or maze.wrap or maze.links or maze.frame) and maze.step_cost == "entered"
    if solution is None or solution.trace is None or solution.method == "jps" or max(maze.shape) > MOST_NOTED:
        return None
    if not is_simple:
        return None
    cost, is_open, method = maze.cost, np.pad(scene.cell_states != WALL, 1), solution.method
    ends = set(map(tuple, np.vstack([scene.start, scene.goal] if method.startswith("bi") else [scene.start]).tolist()))
    on_path = {} if method.startswith("bi") else {after: before for before, after in pairwise(solution)}
    steps = grid_map_of(maze).moves.used
    notes: dict[Cell, tuple[int, Cell, float]] = {}  # the time, the parent and the distance
    way = set[Cell]()
    for time, (row, col, state) in enumerate(solution.trace.tolist()):
        if state == EXPLORED and method.endswith("dfs"):
            way.discard((row, col))
        if (cell := (row, col)) in notes:
            continue
        parents = [
            (notes[near][0], near, notes[near][2] + step.length * (1 if cost is None else float(cost[cell])))
            for step in steps
            if (near := (row + step.deltas[0], col + step.deltas[1])) in way
            and on_path.get(cell, near) == near
            and int(is_open[near[0] + 1, col + 1]) + is_open[row + 1, near[1] + 1]
            >= all(step.deltas) * OPEN_CORNERS[maze.diagonal]
        ]
        if cell in ends or not parents:
            notes[cell] = time, cell, 0
        elif method in ("astar", "dijkstra"):
            notes[cell] = time, *min(parents, key=lambda each: (each[2], each[0]))[1:]
        else:
            notes[cell] = time, *(max if method.endswith("dfs") else min)(parents)[1:]
        way.add(cell)
    width = maze.shape[1]
    return {row * width + col: (up[0] * width + up[1], far) for (row, col), (_, up, far) in notes.items()}
