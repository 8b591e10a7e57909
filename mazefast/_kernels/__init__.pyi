"""The interface between the Python layer and a back end. `mazefast._fallback` has the same names."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Bits, Cell, Cells, Chunk, Ends, Flat, Floats, PathAnswer, SearchCodes
from .._grid.grid_map import GridMap
from .._grid.index import Index
from .._grid.moves import Moves
from .._grid.states import StateTable

class Workspace:
    """A workspace holds the memory for one thread's queries. If `reused`, each query clears only what it wrote."""

    accelerator: str | None  # compiled only: the kernel that answered last, unless that was the general search
    work: int  # what its searches have reported doing, in about nanoseconds; the fallback's report nothing
    corner_graph: tuple[GridMap, CornerGraph] | None  # for the Python layer; it goes when another map is searched
    def __init__(self, reused: bool) -> None: ...

def pack(grid: NDArray[np.uint8], bits: Bits) -> None:
    """Set a bit, row by row, for each zero byte of `grid`."""

def transpose(source: Bits, target: Bits) -> None:
    """Transpose rows of bits."""

def search(view: Any, start: Any, goal: Any, options: SearchCodes | None = None) -> PathAnswer | None:
    """Find a path on a `MapView`. Unless the options say that the ends are checked, they may be anything, and the
    answer is None unless each is one open cell.
    """

def search_many(
    space: Workspace, grid_map: GridMap, starts: Cells, goals: Cells, paths: bool, cancelled: bytearray
) -> Chunk:
    """Return each pair's cost and number of cells, all their paths end to end, and the method that ran for each."""

def build_index(grid_map: GridMap, max_subgoals: int, budget: int, label_bytes: int) -> Index | None:
    """Return the index for repeated queries, or None if the map can have none. `budget` bounds the work."""

def nearest_cells(space: Workspace, grid_map: GridMap, starts: Ends, goals: Ends, budget: int) -> Cells:
    """Return the reachable cells closest to a goal. If `budget` is too small, they may be out of reach after all."""

def flood(
    grid_map: GridMap, sources: Cells, initial: Floats | None, limit: float, outward: bool, distances: Floats
) -> None:
    """Write each cell's distance into a padded array."""

def lower_from(
    grid_map: GridMap, cells: NDArray[np.int64], limit: float, outward: bool, budget: int, distances: Floats
) -> bool:
    """Lower a field wherever a step into one of these open cells gains, and return True; or False, once `budget` cells
    have been lowered. Only the compiled back end has this function.
    """

def flood_nearby(
    space: Workspace,
    grid_map: GridMap,
    sources: Cells,
    initial: Floats | None,
    limit: float,
    outward: bool,
    budget: int,
) -> bytes | None:
    """Return a record for each cell within the limit, or None if those are more than `budget`. Compiled only."""

def mend_field(
    space: Workspace,
    grid_map: GridMap,
    changed: Sequence[int],
    sources: NDArray[np.int64],
    limit: float,
    outward: bool,
    budget: int,
    distances: Floats,
    then: GridMap,
) -> bool:
    """Bring a field and its copy of the map, `then`, up to date, and return True. If that would take more than about
    `budget` cells, or a source is now a wall, change nothing and return False. Compiled only.
    """

def step_down(grid_map: GridMap, outward: bool, distances: Floats, corner: Cells, cells: Cells) -> list[int]:
    """Move each cell one step down a field that begins at `corner`, in place. Return the indices of those that are in
    reach and have no nearer neighbor: sources, and cells among free steps.
    """

def find_parents(grid_map: GridMap, outward: bool, distances: Floats, parents: Bits) -> None:
    """Write how each cell is reached into a padded array, in which only the sources are marked."""

def descend(grid_map: GridMap, outward: bool, distances: Floats, parents: Bits | None, first: Cells) -> Cells:
    """Return the path from a cell back along the marks; without marks, down the distances as long as they fall."""

def edt_1d(squared: Floats, spacing: float, beyond: float) -> None:
    """Along the middle of three axes, lower each squared distance to what it is by way of any other cell's square.

    `beyond` is the squared distance of the cells just past either end.
    """

def spread_labels(grid_map: GridMap, parents: Bits, labels: NDArray[np.int32]) -> None:
    """Give each cell that a flood reached the label of its source. Others hold -1."""

def label_cells(
    grid_map: GridMap, outward: bool, distances: Floats, cells: NDArray[np.int64], labels: NDArray[np.int32]
) -> None:
    """Do as `spread_labels` does for some cells in reach, with no marks. It stops at free steps. Compiled only."""

def label_regions(grid_map: GridMap, labels: NDArray[np.int32]) -> None:
    """Number the connected regions from 1, in reading order, in a padded array of zeros."""

def flood_continuous(grid_map: GridMap, sources: Cells, limit: float, distances: Floats) -> None:
    """Do as `flood` does, along lines in any direction. The map's moves must cut corners, and its costs be means."""

def descend_lines(space: Workspace, grid_map: GridMap, distances: Floats, sources: Any, cell: int) -> Cells:
    """Return the hops down a continuous field from a flat cell: to a source, unless rounding hides the slope."""

def sees(space: Workspace, grid_map: GridMap, cells: Cells, others: Cells, out: Bits) -> None:
    """Write to `out`, for each pair of cells, whether the line between them is clear."""

def mark_visible(
    space: Workspace, grid_map: GridMap, cell: Cell, window: tuple[slice, ...], walls: bool, seen: Bits
) -> None:
    """Set the cells in the window that an open cell sees; and if `walls`, each wall that a ray from it touches."""

def turning_points(path: Cells) -> Cells:
    """Return the two ends and the turning points of a path of three cells or more."""

def pull_taut(space: Workspace, grid_map: GridMap, points: Cells, rule: int) -> int:
    """Drop, in place, the points that a line under this corner rule can skip at no cost. Returns how many are left."""

def cost_along(space: Workspace, grid_map: GridMap, points: Cells) -> float:
    """Return the cost of the ground under the lines through these cells."""

class CornerGraph:
    """A corner graph holds the wall corners of one version of a flat map, for one thread."""

    def __init__(self, grid_map: GridMap) -> None: ...
    def search(self, starts: Cells, goals: Cells, are_connected: Callable[[], bool]) -> tuple[Floats, float]:
        """Return the points of the shortest line from any start to any goal, and its length.

        A long search calls `are_connected` once, so as not to try every corner for goals that are out of reach.
        """

def carve(
    grids: Bits, mask: Bits | None, method: str | None, shape: str, seed: int, loops: float, cancelled: bytearray
) -> None:
    """Generate a maze in each grid of a stack, from one seed after another."""

def unpack_walls(bits: Bits, origin: int, stride: int, walls: Bits) -> None:
    """Turn a stack of padded bitmaps into grids of 0 and 1."""

def mark_paths(
    cell_states: Bits, starts: Cells, lengths: NDArray[np.int64], steps: Bits, offsets: NDArray[np.int64], mark: int
) -> None:
    """Mark a path in each grid of a stack. `offsets` says how far each step moves within one."""

def climb_down(heights: NDArray[Any], row: int, col: int, offsets: tuple[Cell, ...], diagonal: float = 100) -> Cells:
    """Step to the lowest neighbor, or the first of those, for as long as it is lower. Heights are int32 or float64.

    A diagonal step is `diagonal` hundredths of a straight one long, and "lowest" means by the steepest slope.
    """

class GridTemplate:
    """A template holds moves and a cost model, for searching arrays in place.

    The fallback has None instead. A cell is open if its cost is finite and at least `cheapest`.
    """

    def __init__(self, full: Moves, straight: Moves, cost_model: int) -> None: ...
    def search(
        self, walls: Any, costs: Any, start: Any, goal: Any, options: SearchCodes | None = None, cheapest: float = -1
    ) -> tuple[PathAnswer, Any] | None:
        """Return the answer, and the bitmap or the costs' checksum; or None for anything unusual, or a bad cost."""

    def checksum(self, costs: Any) -> int:
        """Return the checksum that `search` gives for a large array of costs."""

    def flood(
        self,
        costs: NDArray[Any],
        cheapest: float,
        sources: Cells,
        initial: Floats | None,
        limit: float,
        distances: Floats,
        parents: Bits | None,
    ) -> None:
        """Run `flood` outward on an array of costs, and then `find_parents` if `parents` is given."""

    def lower(self, costs: NDArray[Any], cheapest: float, heights: NDArray[Any]) -> bool:
        """Spread the finite distances of a flat array in place.

        Return False, with nothing done, if one is on a wall.
        """

    def search_stack(
        self,
        walls: Bits,
        costs: NDArray[Any] | None,
        starts: Cells,
        goals: Cells,
        paths: bool,
        bits: Bits,
        cancelled: bytearray,
    ) -> Chunk:
        """Do as `search_many` does on a stack of maps, but give each path as a byte for each step.

        Each map's padded bitmap is written to `bits`.
        """

    def flood_stack(
        self, walls: Bits, costs: NDArray[Any] | None, cells: Cells, out: Floats, cancelled: bytearray
    ) -> None:
        """Write to `out` each map's distances to its own cell in `cells`."""

class Planner:
    """A planner moves agents on a map. _kernels/agents/fleet.pxd describes their tables."""

    random_state: int
    def __init__(
        self, grid_map: GridMap, has_wide_tables: bool, scale: float, random_state: int, max_bytes: int
    ) -> None: ...
    def sweep(self, goals: Flat, starts: Flat, tables: Bits, rows: NDArray[np.int64], lengths: Flat) -> int:
        """Fill in narrow tables on a flat map, and the steps from each start.

        Return how many goals were done. Only the compiled back end has this method.
        """

    def fill_strictly(self, goal: int, distances: NDArray[np.float32]) -> None:
        """Fill in a wide table on which even a free step, or one lost in rounding, leads down."""

    def mend(
        self,
        grid_map: GridMap,
        changed: NDArray[np.int64],
        old_regions: Flat,
        tables: Bits,
        rows: NDArray[np.int64],
        goals: Flat,
        is_mended: Bits,
    ) -> None:
        """Move on to a map with the same moves, and mend some tables. Only the compiled back end has this method."""

    def neighbors(self, cell: int) -> list[int]: ...
    def set_goals(self, goals: Flat, tables: Bits, rows: NDArray[np.int64]) -> None:
        """Give each agent its goal and its table's row, which is -1 if the goal is out of reach."""

    def tick(self, records: Flat, detours: Floats, led: Flat | None, leads: Flat | None) -> bool:
        """Move a crowd by one tick, in place. Return True if the agents `led` could go to the cells `leads`."""

    def begin(self, starts: Flat, order: Flat, earliest: Flat) -> None:
        """Begin the search for a plan. `earliest` holds each agent's fewest steps."""

    def go_on(self) -> int:
        """Search for a moment, and return SEARCHING, SOLVED or IMPOSSIBLE."""

    def improve(self, rounds: int, bitmap_bytes: int) -> tuple[int, int]:
        """Refine the plan for a moment. Return the rounds done, and the cost over the lower bound.

        If a bitmap for each tick would take over `bitmap_bytes`, a slower search that needs none is used.
        """

    def positions(self) -> tuple[Cells, Flat]:
        """Return the plan, and each agent's arrival tick."""

    def places(self, cells: Flat) -> Cells:
        """Return the coordinates of flat cells, as `Layout.cells_at` does."""

class PathLister:
    """Lists the paths that repeat no cell, from each start to the first goal that they meet. The ends are flat."""

    def __init__(self, grid_map: GridMap, starts: Flat, goals: Flat, order: bytes) -> None: ...
    def take(self, enough: int, version: int, start: Ends, goal: Ends) -> list[PathAnswer]:
        """Return the next paths, until they have `enough` cells. The other arguments go into each answer."""

class StateSearch:
    """One search over (cell, state). `slots` says which states' distances are kept; if `is_whole`, in 32 bits."""

    cost: float
    def __init__(self, grid_map: GridMap, table: StateTable, slots: NDArray[np.int32], is_whole: bool) -> None: ...
    def run(self, starts: NDArray[np.int64], goals: NDArray[np.int64]) -> bool:
        """Search from `starts` to `goals`, which are flat cells. Return False if a distance did not fit."""

    def path(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the flat cells of a cheapest path, and its states."""

    def best_edges(self, tie: float, cells: Bits) -> Cells | int:
        """Return the graph of all cheapest paths, and mark their cells.

        Call this instead of `path`. The graph leads from node 0 to node 1, as (tail, head) pairs in an order in which
        to count the paths. If there is a free cycle, the result is a flat cell on that cycle.
        """

    def numbered_nodes(self) -> tuple[Flat, Flat]:
        """After `best_edges`, with every state kept, return the nodes' numbers, and `cell * states + state` of each."""
