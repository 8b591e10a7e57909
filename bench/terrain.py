"""Costs and distance fields."""

import io
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import rasterio
from rasterio.transform import from_bounds
from skimage.graph import MCP_Geometric

import mazefast

from . import baselines, grids, peers
from .measure import Entry, fastest, geometric_mean, heading, peak_memory, race, row, take_turns, times_as_fast

PLACES = {
    "degrees": ("EPSG:4326", (0, 20, 40, 60)),
    "Web Mercator": ("EPSG:3857", (0, 2e6, 6e6, 8e6)),
    "globe": ("EPSG:4326", (-180, -90, 180, 90)),
    "sinusoidal": ("ESRI:54008", (3e6, 2e6, 7e6, 6e6)),
}


def _field_of(grid: Any, source: grids.Cell, **options: Any) -> np.ndarray:
    return mazefast.Maze(grid, **options).field(source).distance


def _rasters() -> Iterator[tuple[str, np.ndarray, Any]]:
    for file in grids.data_files("rasters/*.tif"):
        maze = mazefast.load(file, cost=True)
        yield file.stem, np.where(maze.walls, np.inf, maze.cost).astype(np.float32), maze.spacing


def _paths() -> None:
    columns = "neighbors", "mazefast", "ratio", "fastest peer", "its time", "bytes per cell"
    heading("Costs, corner to corner (ms)", "terrain", *columns)
    ratios = []
    for name, cost in [*grids.terrains(), *(each[:2] for each in _rasters())]:
        ends = (0, 0), (cost.shape[0] - 1, cost.shape[1] - 1)
        for diagonal in (False, True):
            call = partial(mazefast.solve, None, *ends, cost=cost, diagonal=diagonal)
            theirs = peers.weighted(cost.astype(np.float32), *ends, diagonal)
            seconds, times = race(Entry("", call, lambda found: found.cost), theirs)
            memory = peak_memory(call)[0] / cost.size
            peer, best = fastest(times) if times else ("none is within 1% of the best", math.nan)
            ratios.append(best / seconds)
            row(name, 4 + 4 * diagonal, 1000 * seconds, times_as_fast(best, seconds), peer, 1000 * best, memory)
    print(
        geometric_mean(filter(math.isfinite, ratios[:8])),
        "over the four generated terrains, less any row in which no peer is right.",
    )


def _near_ends() -> None:
    heading(
        "Ends 20 steps apart on a cost array, in a single call (ms)", "terrain", "mazefast", "ratio", "fastest peer"
    )
    for name, cost in grids.terrains():
        ends = (1000, 1000), (1010, 1010)
        ours = Entry("", partial(mazefast.solve, None, *ends, cost=cost), lambda found: found.cost)
        seconds, times = race(ours, peers.weighted(cost.astype(np.float32), *ends, False))
        row(name, 1000 * seconds, times_as_fast(fastest(times)[1], seconds), fastest(times)[0])


def _geometric(cost: np.ndarray, source: grids.Cell, spacing: Any) -> np.ndarray:
    return MCP_Geometric(cost, sampling=spacing).find_costs([source])[0]


def _priced_fields() -> None:
    heading("A whole field of mean costs, eight neighbors (ms)", "terrain", "mazefast", "ratio", "MCP_Geometric")
    for name, cost, spacing in [*((*each, (1, 1)) for each in grids.terrains()), *_rasters()]:
        source, options = (len(cost) // 2,) * 2, {"diagonal": "squeeze", "step_cost": "mean", "spacing": spacing}
        ours = Entry("", partial(_field_of, None, source, cost=cost, **options), peers.total_distance)
        seconds, times = race(ours, [Entry("", partial(_geometric, cost.astype(float), source, spacing), ours.answer)])
        row(name, 1000 * seconds, times_as_fast(times[""], seconds), 1000 * times[""])


def _on_earth(cost: np.ndarray, crs: str, bounds: tuple[float, ...], has_costs: bool) -> mazefast.Maze:
    (rows, cols), stream = cost.shape, io.BytesIO()
    with rasterio.open(stream, "w", "GTiff", cols, rows, 1, crs, from_bounds(*bounds, cols, rows), cost.dtype) as file:
        file.write(cost, 1)
    return mazefast.load(io.BytesIO(stream.getvalue()), cost=has_costs)


def _uneven_fields() -> None:
    """The same map with even cells is the peer. Its answers are other ones, so they are not compared."""
    columns = "uneven", "even", "times as long", "bytes per cell", "on even cells"
    heading("A whole field where cells differ in size (ms)", "terrain", "raster", *columns)
    terrains = [(name, cost, True) for name, cost in grids.terrains()]
    terrains.append(("no costs", np.ones_like(terrains[0][1], np.uint8), False))
    cases = [(*terrain, "degrees") for terrain in terrains] + [(*terrains[2], kind) for kind in list(PLACES)[1:]]
    for name, cost, has_costs, kind in [*cases, (*terrains[2], "degrees, continuous")]:
        maze = _on_earth(cost, *PLACES[kind.partition(",")[0]], has_costs)
        ask = mazefast.Maze.continuous_field if "continuous" in kind else mazefast.Maze.field
        calls = [
            partial(ask, each, (len(cost) // 2,) * 2) for each in (maze, mazefast.Maze(maze, spacing=maze.spacing))
        ]
        (uneven, even), _ = take_turns(calls)
        row(
            name, kind, 1000 * uneven, 1000 * even, uneven / even, *(peak_memory(call)[0] / cost.size for call in calls)
        )


def _plain_fields() -> None:
    heading("A whole distance field (ms)", "grid", "mazefast", "ratio", "tcod", "dijkstra3d", "numba", "ratio to it")
    ratios = []
    for case in grids.generated():
        ours = Entry("", partial(_field_of, case.grid, case.start), peers.total_distance)
        (seconds, times), (again, loop) = race(ours, peers.fields(case)), race(ours, [baselines.field(case)])
        ratios.append((fastest(times)[1] / seconds, loop["numba"] / again))
        others = (1000 * each for each in (times["tcod"], times["dijkstra3d"], loop["numba"]))
        row(case.name, 1000 * seconds, times_as_fast(ratios[-1][0], 1), *others, times_as_fast(ratios[-1][1], 1))
    to_peers, to_numba = map(geometric_mean, zip(*ratios, strict=True))
    print(f"{to_peers} the fastest peer, and {to_numba.split(': ')[1]} numba.")


def _diagonal_lengths() -> None:
    heading("A field with `diagonal_length`, over one with the usual diagonals", "map", "usual (ms)", "1", "1.5")
    cases = [(case.name, case.grid, None, case.start) for case in list(grids.generated())[3:]]
    for name, grid, cost, source in [
        *cases,
        *((name, None, cost, (0, 0)) for name, cost in list(grids.terrains())[:2]),
    ]:
        mazes = (mazefast.Maze(grid, cost=cost, diagonal=True, diagonal_length=each) for each in (None, 1, 1.5))
        (usual, *others), _ = take_turns([partial(maze.field, source) for maze in mazes])
        row(name, 1000 * usual, *(each / usual for each in others))


def run() -> None:
    _paths()
    _near_ends()
    _priced_fields()
    _uneven_fields()
    _plain_fields()
    _diagonal_lengths()
