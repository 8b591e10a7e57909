"""`Maze`, a map that can be asked many times, and `solve`, which asks once."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._backend import kernels
from .._frame import Frame
from .._grid.codes import AUTO, DIAGONAL_OF_RULE, METHODS, NEAREST, SQUEEZE, Bits, Cell, Diagonal, Ends, Mask, Path
from .._grid.layout import Layout
from . import clearance as _clearance
from .batch import solve_batch
from .build import Terrain, build_terrain
from .checks import DEFAULT_ORDER, check_method, check_number, check_rule
from .edit import Edit, plan_edit
from .ends import as_array, as_cell, as_ends, as_public, check_ends, from_openings, missing_ends
from .field import Field
from .solution import Solution, Solutions, read_only

T = TypeVar("T")

MOST_CORNERS = 8_000_000  # past this, about 2 GB while building, `prepare` makes no index
INDEX_WORK = 300_000_000  # past this, a few seconds, it leaves the rest of the hierarchy uncontracted
INDEX_FORMAT = 1  # raise it when the index's arrays change: a pickle with another is opened without its index


class Maze:
    """A grid, with its costs, movement rule and end points. It owns a copy of its data, and threads may share it.

    >>> maze = Maze([[0, 1, 0],
    ...              [0, 0, 0]])
    >>> maze.solve((0, 0), (0, 2)).path.tolist()
    [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
    """

    __module__ = "mazefast"

    _frame: Frame | None = None
    # What a reader saw in its file, for summaries and errors
    _reading = ""
    _ends_from = "marks"
    _openings: int | None = None
    _picture: NDArray[np.uint8] | None = None  # the pixels it was read from, to draw a route on

    def __init__(
        self,
        grid: "ArrayLike | Maze | None",
        *,
        cost: ArrayLike | None = None,
        diagonal: Diagonal | None = None,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
    ) -> None:
        self._start: Ends | None = None
        self._goal: Ends | None = None
        if isinstance(grid, Maze):
            rule = grid._rule if diagonal is None else check_rule(diagonal)
            terrain = grid._steady(lambda theirs: build_terrain(theirs, grid.cost if cost is None else cost, rule))
            self._start, self._goal, self._frame, self._picture = grid._start, grid._goal, grid._frame, grid._picture
            self._openings = grid._openings
        else:
            rule = check_rule(diagonal)
            terrain = build_terrain(grid, cost, rule)
        self._adopt(terrain, rule)
        if start is not None:
            self._start = check_ends(start, "start", terrain)
        if goal is not None:
            self._goal = check_ends(goal, "goal", terrain)

    def _adopt(self, terrain: Terrain, rule: int) -> None:
        self._terrain, self._rule = terrain, rule
        self._edits = 0  # odd while one is under way
        self._edit_lock = threading.RLock()
        self._idle: list[Any] = []  # work spaces
        self._walls: tuple[int, Mask] | None = None

    @staticmethod
    def _from_bits(packed: bytes, rows: int, cols: int, start: Cell, goal: Cell) -> "Maze":
        maze, bits = Maze.__new__(Maze), np.frombuffer(packed, np.uint8).copy()
        maze._adopt(Terrain(Layout(rows, cols), bits, bits), 0)
        maze._start, maze._goal = start, goal
        return maze

    @property
    def shape(self) -> Cell:
        return self._terrain.layout.shape

    @property
    def walls(self) -> Mask:
        """True on walls, including cells that cost `inf`."""
        cached = self._walls
        if cached is None or cached[0] != self._edits:
            cached = self._walls = self._steady(lambda terrain: (self._edits, read_only(terrain.walls())))
        return cached[1]

    @property
    def cost(self) -> NDArray[np.float64] | None:
        terrain = self._terrain
        return None if terrain.cost is None else read_only(terrain.layout.plain(terrain.cost))

    @property
    def diagonal(self) -> Diagonal:
        return DIAGONAL_OF_RULE[self._rule]

    @property
    def start(self) -> Cell | list[Cell] | None:
        """The start that `solve` takes if given none: marked, or else an opening in the outer wall."""
        return as_public(self._own_ends()[0])

    @property
    def goal(self) -> Cell | list[Cell] | None:
        return as_public(self._own_ends()[1])

    @property
    def frame(self) -> Frame | None:
        """For a ROS map, the conversion between metres and cells."""
        return self._frame

    def _own_ends(self) -> tuple[Ends | None, Ends | None]:
        if self._start is None or self._goal is None:
            return from_openings(self._terrain, self._start, self._goal)
        return self._start, self._goal

    def _steady(self, ask: Callable[..., T], *arguments: Any) -> T:
        """Call `ask(terrain, *arguments)` on a map that holds still. Only a call that an edit overlaps takes a lock."""
        edits = self._edits
        if not edits & 1:
            answer = ask(self._terrain, *arguments)
            if edits == self._edits:
                return answer
        with self._edit_lock:
            return ask(self._terrain, *arguments)

    def _with_space(self, kernel: Callable[..., T], terrain: Terrain, *arguments: Any) -> T:
        try:
            space = self._idle.pop()
        except IndexError:
            space = kernels.workspace(True)
        answer = kernel(space, terrain, *arguments)
        if not self._edits & 1 and terrain is self._terrain:  # a search that an edit overlapped may have left litter
            self._idle.append(space)
        return answer

    def solve(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        *,
        method: str = "auto",
        order: str = DEFAULT_ORDER,
        trace: bool = False,
        closest: bool = False,
    ) -> Solution:
        """Find a path from a start to a goal. The options are those of `mazefast.solve`."""
        edits = self._edits
        if method == "auto" and order is DEFAULT_ORDER and not (trace or closest or edits & 1):
            answer = self._with_space(kernels.search_plain, self._terrain, start, goal)
            if answer is not None and edits == self._edits:  # the usual case, in half the time of the general way
                path, cost, ran, _ = answer
                ends: Any = start, goal
                return Solution(cost < math.inf, path, cost, METHODS[ran], None, self, edits, ends)
        return self._steady(self._solve, start, goal, method, order, trace, closest, self._with_space)

    def _solve(
        self,
        terrain: Terrain,
        start: Any,
        goal: Any,
        method: str,
        order: str,
        trace: bool,
        closest: bool,
        run: Callable[..., tuple[Path, float, int, Path | None]],
    ) -> Solution:
        edits = self._edits
        if method == "auto" and order is DEFAULT_ORDER:
            code, directions = AUTO, b""
        else:
            code, directions = check_method(method, order, terrain.cost is not None)
        if start is None or goal is None:
            start, goal = self._fill_in(terrain, start, goal, closest)
        start = check_ends(start, "start", terrain)
        goal = targets = check_ends(goal, "goal", terrain, on_walls=closest)
        if closest:
            targets = _open_among(as_array(goal), terrain)
        found = False
        if len(targets):
            path, cost, ran, events = run(kernels.search, terrain, code, start, targets, directions, trace)
            found = len(path) > 0
        if closest and not found:
            nearest = run(kernels.search, terrain, NEAREST, start, goal, b"", False)[0][:1]
            path, cost, ran, events = run(kernels.search, terrain, code, start, nearest, directions, trace)
        return Solution(found, path, cost, METHODS[ran], events, self, edits, (start, goal))

    def _fill_in(self, terrain: Terrain, start: Any, goal: Any, closest: bool) -> tuple[Ends, Ends]:
        start = self._start if start is None else check_ends(start, "start", terrain)
        goal = self._goal if goal is None else check_ends(goal, "goal", terrain, on_walls=closest)
        if start is None or goal is None:
            start, goal = from_openings(terrain, start, goal)
        if start is None or goal is None:
            raise missing_ends(terrain, start, goal, self._openings)
        return start, goal

    def solve_many(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        paths: bool = True,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> Solutions:
        """Find a cheapest path from each start to the goal in the same place; a single cell serves for all.

        The work is shared among `workers` threads, or sent in chunks to `executor`. `paths=False` keeps only costs.
        """
        return self._steady(solve_batch, self, starts, goals, paths, workers, executor)

    def field(self, cells: ArrayLike, *, limit: float | None = None, outward: bool = False) -> Field:
        """The cost from every cell to the nearest of `cells`, or from them if `outward`, as far as `limit`."""
        bound = math.inf if limit is None else check_number(limit, "limit")
        return self._steady(lambda terrain: Field(self, terrain, check_ends(cells, "cells", terrain), bound, outward))

    def regions(self) -> NDArray[np.int32]:
        """0 on walls, and 1 to n, in reading order, on the areas that this maze's moves connect."""
        return self._steady(lambda terrain: _regions(terrain) if terrain.regions is None else terrain.regions.copy())

    def prepare(self) -> "Maze":
        """Build the index that speeds up later queries with method "auto". It lasts until the next `update`."""
        with self._edit_lock:
            terrain = self._terrain
            if terrain.regions is None or (terrain.index is None and terrain.cost is None):
                index = kernels.build_index(terrain, MOST_CORNERS, INDEX_WORK) if terrain.cost is None else None
                regions = _regions(terrain) if terrain.regions is None else terrain.regions
                self._terrain = replace(terrain, regions=regions, index=index)
        return self

    def update(self, where: Any, *, wall: ArrayLike | None = None, cost: ArrayLike | None = None) -> None:
        """Change walls or costs at a cell, a list of cells, a pair of slices or a mask: all of them, or none."""
        with self._edit_lock:
            edit = plan_edit(self._terrain, self._rule, where, wall, cost)
            if edit is not None:
                edits = self._edits
                try:
                    self._commit(edit, edits)
                except BaseException:  # Ctrl-C: finish, so that the arrays agree with each other
                    self._commit(edit, edits)
                    raise

    def _commit(self, edit: Edit, edits: int) -> None:
        self._edits = edits + 1
        for target, values in edit.copies:
            target[...] = values
        self._terrain, self._picture = edit.terrain, None
        self._edits = edits + 2

    def nearest_open(self, cell: ArrayLike) -> Cell:
        """The open cell nearest in a straight line, which may be `cell`; on a tie, the first in reading order."""
        return self._steady(_clearance.nearest_open, as_cell(cell, "cell", self.shape))

    def inflated(self, radius: float) -> "Maze":
        """A maze that is open only where a disc of this radius, in cells, is clear of every wall and of the edge."""
        return self._steady(self._inflated, check_number(radius, "radius"))

    def _inflated(self, terrain: Terrain, radius: float) -> "Maze":
        maze = Maze(_clearance.inflate(terrain.walls(), radius), cost=self.cost, diagonal=self.diagonal)
        maze._frame, maze._picture = self._frame, self._picture
        maze._start, maze._goal = (_surviving(ends, maze._terrain) for ends in self._own_ends())
        return maze

    def __repr__(self) -> str:
        extras = ", with costs" * (self._terrain.cost is not None) + f", diagonal={self.diagonal!r}" * (self._rule > 0)
        return f"<Maze {self.shape[0]} x {self.shape[1]}{extras}>"

    def __getstate__(self) -> dict[str, Any]:
        """Stored data: keys may be added, but these keep their meaning."""
        return self._steady(
            lambda terrain: {
                "shape": self.shape,
                "open": terrain.layout.rows_of(terrain.ground).copy(),  # cols // 8 + 1 bytes a row, low bit first
                "cost": None if self.cost is None else self.cost.copy(),
                "diagonal": self.diagonal,
                "start": self._start,
                "goal": self._goal,
                "frame": self._frame and (self._frame.resolution, self._frame.origin),
                "picture": self._picture,
                "edits": self._edits & ~1,
                "prepared": terrain.regions is not None,
                "index": terrain.index and (INDEX_FORMAT, terrain.rule, terrain.index),
            }
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        layout, rule = Layout(*state["shape"]), check_rule(state["diagonal"])
        ground: Bits = layout.new_bits()
        layout.rows_of(ground)[:] = state["open"]
        terrain = build_terrain(Terrain(layout, ground, ground), state["cost"], rule)
        if state["prepared"]:
            usable = state["index"] and state["index"][:2] == (INDEX_FORMAT, terrain.rule)
            terrain = replace(terrain, regions=_regions(terrain), index=state["index"][2] if usable else None)
        self._adopt(terrain, rule)
        self._start, self._goal, self._picture = state["start"], state["goal"], state["picture"]
        self._frame = state["frame"] and Frame(state["frame"][0], state["frame"][1], layout.shape)
        self._edits = state["edits"]


def _regions(terrain: Terrain) -> NDArray[np.int32]:
    labels = np.zeros(terrain.layout.shape, np.int32)
    kernels.label_regions(terrain.bits, terrain.rule == SQUEEZE, labels)
    return labels


def _open_among(cells: Path, terrain: Terrain) -> Ends:
    return as_ends(cells[terrain.layout.at(terrain.bits, cells[:, 0], cells[:, 1])])


def _surviving(ends: Ends | None, terrain: Terrain) -> Ends | None:
    """The end points that are still open. If none is they all stay, so that `solve` says they are on walls."""
    still_open = _open_among(as_array(ends), terrain)
    return still_open if len(still_open) else ends


def _run_once(kernel: Callable[..., T], *arguments: Any) -> T:
    return kernel(kernels.workspace(False), *arguments)


BYTE_TYPES = frozenset(map(np.dtype, (np.uint8, np.int8, np.bool_)))


def solve(
    grid: ArrayLike | Maze | None,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    *,
    method: str = "auto",
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    order: str = DEFAULT_ORDER,
    trace: bool = False,
    closest: bool = False,
) -> Solution:
    """Find a path through a grid in which 0 is open and anything else is a wall.

    >>> solve([[0, 0, 0],
    ...        [1, 1, 0],
    ...        [0, 0, 0]], (0, 0), (2, 0)).steps
    6

    `start` and `goal` are each a (row, col) or a list of them. Left out, they are the maze's marks or else the two
    openings in its outer wall. `method` is "auto", "astar", "dijkstra" or "jps" for a cheapest path, "bfs" or "bibfs"
    for the fewest steps, and "dfs" or "bidfs" for some path, trying directions in `order`. `cost` gives the price of
    entering each cell. `diagonal` is False, True (never past a corner), "cut" or "squeeze". `trace` records the
    search. With `closest`, a goal out of reach gives the path to the nearest cell in reach. The same call always
    gives the same path.
    """
    if cost is None and diagonal is None:
        if type(grid) is np.ndarray:
            if grid.dtype in BYTE_TYPES and method == "auto" and order is DEFAULT_ORDER and not (trace or closest):
                small = kernels.solve_small(grid, start, goal)
                if small is not None:
                    path, parts = small
                    steps = len(path) - 1
                    cost = float(steps) if steps >= 0 else math.inf
                    return Solution(steps >= 0, path, cost, "bibfs", None, (Maze._from_bits, parts), 0, parts[3:])
        elif isinstance(grid, Maze):
            return grid.solve(start, goal, method=method, order=order, trace=trace, closest=closest)
    maze = Maze(grid, cost=cost, diagonal=diagonal)
    solution = maze._solve(maze._terrain, start, goal, method, order, trace, closest, _run_once)
    maze._start, maze._goal = solution._ends
    return solution
