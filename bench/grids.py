"""The seeded grids, and the real ones from the folder that MAZEFAST_DATA names."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

import mazefast
from mazefast._read.movingai import read_scenarios

Cell = tuple[int, ...]
SIDE, VOLUME_SIDE = 2049, 200


@dataclass
class Case:
    name: str
    grid: np.ndarray
    start: Cell
    goal: Cell


def check_walk(grid: np.ndarray, path: np.ndarray, start: Cell, goal: Cell) -> None:
    """The path joins its ends by open cells, and never turns back. In a maze without loops, it is then the shortest."""
    assert (tuple(path[0]), tuple(path[-1])) == (start, goal)
    for first in range(0, len(path), 1 << 22):
        some = path[first : first + (1 << 22) + 2]
        assert not grid[some[:, 0], some[:, 1]].any()
        assert (np.abs(np.diff(some, axis=0)).sum(axis=1) == 1).all()
        assert (some[2:] != some[:-2]).any(axis=1).all()


def corner_to_corner(name: str, walls: np.ndarray) -> Case:
    """Between the first and the last cell of the largest region."""
    regions = mazefast.Maze(walls).regions()
    cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
    sums = cells.sum(axis=1)
    start, goal = (tuple(cells[place].tolist()) for place in (sums.argmin(), sums.argmax()))
    return Case(name, np.array(walls, np.uint8, order="C"), start, goal)


def generated(seed: int = 1, rows: int = SIDE, cols: int = SIDE) -> Iterator[Case]:
    """Three mazes with one-cell corridors, then three kinds of open ground."""
    rooms = rows // 2, cols // 2
    yield corner_to_corner("backtracker maze", mazefast.generate(*rooms, seed=seed).walls)
    yield corner_to_corner("Kruskal maze", mazefast.generate(*rooms, method="kruskal", seed=seed).walls)
    yield corner_to_corner("maze with loops", mazefast.generate(*rooms, seed=seed, loops=0.3).walls)
    yield corner_to_corner("30% random walls", np.random.default_rng(seed).random((rows, cols)) < 0.3)
    wide = mazefast.generate(rows // 17, cols // 17, seed=seed).walls
    for axis in (0, 1):
        wide = wide.repeat(np.resize([1, 16], wide.shape[axis]), axis)
    yield corner_to_corner("corridors 16 wide", wide)
    room = np.zeros((rows, cols), bool)
    room[rows // 16 :, cols // 2] = True
    yield corner_to_corner("open, one long wall", room)


def _hills(rng: np.random.Generator, shape: Cell, frequency: float) -> np.ndarray:
    """From 0 to 1."""
    rows, cols = np.ogrid[: shape[0], : shape[1]]
    waves = zip(rng.normal(0, frequency / max(shape), (12, 2)), rng.uniform(0, 7, 12), strict=True)
    hills = sum(np.sin(down * rows + across * cols + phase) for (down, across), phase in waves)
    return (hills - hills.min()) / np.ptp(hills)


def terrains(side: int = SIDE) -> Iterator[tuple[str, np.ndarray]]:
    rng, shape = np.random.default_rng(1), (side, side)
    yield "uniform 1..10", rng.integers(1, 11, shape).astype(np.float32)
    yield "smooth", (1 + 9 * _hills(rng, shape, 25)).astype(np.float32)
    classes = (_hills(rng, shape, 60) + 0.5 * _hills(rng, shape, 300)) * 8
    yield "land cover", np.array([5, 1, 20, 3, 200, 10, 2, 50], np.uint8)[classes.astype(int) % 8]
    yield "1..10^6", (10 ** rng.uniform(0, 6, shape)).astype(np.float32)


def priced_maze(side: int = SIDE) -> tuple[np.ndarray, np.ndarray]:
    """A maze with loops, and smooth costs."""
    walls = mazefast.generate(side // 2, side // 2, seed=1, loops=0.3).walls
    return walls, (1 + 9 * _hills(np.random.default_rng(1), walls.shape, 25)).astype(np.float32)


def lanes(side: int = 1000) -> Iterator[tuple[str, np.ndarray]]:
    """One winding way, two or three cells wide or nine, from the top left to the bottom."""
    rows, cols = np.indices((side, side))
    for name, pitch, gap in (("lanes 2 wide", 3, 1), ("lanes 8 wide", 9, 3)):
        yield name, (rows % pitch == pitch - 1) & ~np.where(rows // pitch % 2, cols < gap, cols >= side - gap)
    gaps = np.where((rows + cols) // 4 % 2, (rows < 2) | (cols >= side - 2), (cols < 2) | (rows >= side - 2))
    yield "slanted lanes", ((rows + cols) % 4 == 0) & ~gaps


def volumes(side: int = VOLUME_SIDE) -> Iterator[tuple[str, np.ndarray | None, np.ndarray | None]]:
    """Each has walls or costs. The pores leave 40% of the voxels open."""
    noise = np.random.default_rng(1).random((side,) * 3, np.float32)
    blobs = ndimage.gaussian_filter(noise, 2)
    yield "pores", blobs > np.quantile(blobs, 0.4), None
    for file in data_files("volumes/*.tiff"):
        yield file.stem, mazefast.load(file, threshold=1, invert=True).walls[:side, :side, :side].copy(), None
    yield "costs 1..10", None, 1 + 9 * noise
    hills = ndimage.gaussian_filter(noise, side / 20)
    yield "smooth costs", None, 1 + 9 * (hills - hills.min()) / np.ptp(hills)


def with_a_post_down(case: Case) -> Case:
    """A lattice maze that is one no longer."""
    grid = case.grid.copy()
    grid[tuple(2 * np.random.default_rng(1).integers(1, np.array(grid.shape) // 2))] = 0
    return Case(f"{case.name}, a post down", grid, case.start, case.goal)


def data_files(pattern: str) -> list[Path]:
    if not os.environ.get("MAZEFAST_DATA"):
        print(f"<!-- {pattern} is left out: MAZEFAST_DATA is not set -->")
        return []
    return sorted(Path(os.environ["MAZEFAST_DATA"]).glob(pattern))


def real(pattern: str = "mazes/*[24]k.png") -> Iterator[Case]:
    for path in data_files(pattern):
        maze = mazefast.load(path)
        yield Case(path.stem, maze.walls.astype(np.uint8), maze.start, maze.goal)


def moving_ai(count: int = 200) -> Iterator[tuple[str, mazefast.Maze, list[tuple[Cell, Cell]]]]:
    """Each map, with `count` scenarios spread evenly over its file."""
    for path in data_files("movingai/*.scen"):
        rows = read_scenarios(path)
        pairs = [(rows[place].start, rows[place].goal) for place in np.linspace(0, len(rows) - 1, count).astype(int)]
        yield path.name.removesuffix(".map.scen"), mazefast.load(path.with_suffix("")), pairs


def random_pairs(grid: np.ndarray, count: int) -> list[tuple[Cell, Cell]]:
    cells = np.random.default_rng(1).choice(np.argwhere(grid == 0), (count, 2)).tolist()
    return [(tuple(start), tuple(goal)) for start, goal in cells]


def connected_pairs(case: Case, count: int) -> list[tuple[Cell, Cell]]:
    regions = mazefast.Maze(case.grid).regions()
    return random_pairs(regions != regions[case.start], count)


def short_queries() -> Iterator[tuple[str, np.ndarray, dict[str, Any], tuple[Cell, Cell]]]:
    """Maps of 129 x 129, their options, and two ends near the middle that are 20 steps apart."""
    patch = np.zeros((129, 129), bool)
    patch[60:69, 64] = True
    for name, grid, options in [
        ("maze", mazefast.generate(64, 64, seed=1).walls, {}),
        ("open", patch, {}),
        ("open, diagonal", patch, {"diagonal": True}),
        ("open, costs", patch, {"cost": np.random.default_rng(1).integers(1, 11, patch.shape)}),
    ]:
        maze, start = mazefast.Maze(grid, **options), (63, 57)
        beyond = (cell for cell in np.ndindex(129, 129) if cell[0] > 60 and cell[1] > 64 - 20 * (name == "maze"))
        goal = next(cell for cell in beyond if not grid[cell] and maze.solve(start, cell).steps == 20)
        yield name, grid, options, (start, goal)


def adapter_weights(side: int) -> Iterator[tuple[str, np.ndarray]]:
    yield "maze", np.where(mazefast.generate(side // 2, side // 2, seed=1).walls, np.float32(np.inf), np.float32(1))
    yield from islice(terrains(side), 2)


def scattered_changes(cost: np.ndarray) -> dict[str, np.ndarray]:
    """An update that halves or doubles the cost of 5% of the cells."""
    rng = np.random.default_rng(1)
    return {"where": rng.random(cost.shape) < 0.05, "cost": cost * rng.choice([0.5, 2], cost.shape)}


def game_level() -> Iterator[tuple[np.ndarray, np.ndarray, Cell, list[tuple[Cell, Cell]]]]:
    """Walls, costs, a door in the middle of a busy way, and 300 units with their goals."""
    for path in data_files("movingai/den520d.map"):
        walls = mazefast.load(path).walls
        cost, pairs = np.rint(1 + 4 * _hills(np.random.default_rng(1), walls.shape, 25)), random_pairs(walls, 300)
        busy = mazefast.solve(walls, *pairs[0]).path
        yield walls, cost.astype(np.float32), tuple(busy[len(busy) // 2].tolist()), pairs


def play_two_frames(maze: Any, door: Cell, pairs: list[tuple[Cell, Cell]]) -> list[float]:
    costs = []
    for wall in (True, False):
        maze.update(door, wall=wall)
        costs += [maze.solve(start, goal).cost for start, goal in pairs]
    return costs
