"""Awkward grids that must work, and bad ones that must be named."""

from functools import partial

import numpy as np
import pytest

import mazefast
from mazefast import EndpointError, Maze, MazeError, generate, solve
from mazefast._grid.methods import METHODS

GRID = np.array([[0, 1, 0, 0, 0], [0, 1, 0, 1, 0], [0, 0, 0, 1, 0]])
ENDS = (0, 0), (2, 4)


@pytest.mark.parametrize("dtype", list("?bBhHiIlLqQefdgFDG"))
@pytest.mark.parametrize("byte_order", "<>")
def test_every_dtype(dtype, byte_order):
    assert solve(GRID.astype(np.dtype(dtype).newbyteorder(byte_order)), *ENDS).steps == 10


@pytest.mark.parametrize("wall", [256, 0.5, -1, 2**40, 1e-300, np.inf, 1j, np.int8(-128), np.uint8(255)])
def test_any_number_but_zero_is_a_wall(wall):
    assert solve(np.where(GRID, wall, type(wall)(0)), *ENDS).steps == 10


@pytest.mark.parametrize("wall", [1, True, 255, 256, -1, 0.5, np.True_, np.int64(7)])
def test_a_list_of_lists_may_mix_its_types(wall):
    rows = [[wall if cell else 0 for cell in row] for row in GRID]
    assert np.array_equal(solve(rows, *ENDS).maze.walls, GRID)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_every_memory_layout(dtype, tmp_path):
    grid = GRID.astype(dtype)
    np.save(tmp_path / "grid.npy", grid)
    for same in [
        np.asfortranarray(grid),
        grid.repeat(2, 0).repeat(3, 1)[::2, ::3],
        grid.repeat(2, 0)[::2],
        grid[::-1].copy()[::-1],
        grid[:, ::-1].copy()[:, ::-1],
        np.broadcast_to(grid, grid.shape),
        np.load(tmp_path / "grid.npy", mmap_mode="r"),
        np.ma.masked_array(np.zeros_like(grid), GRID),
        grid.tolist(),
    ]:
        solution = solve(same, *ENDS)
        assert solution.steps == 10
        assert np.array_equal(solution.maze.walls, GRID)


@pytest.mark.parametrize("method", METHODS)
def test_the_smallest_grids(method):
    assert solve([[0]], (0, 0), (0, 0), method=method).path.tolist() == [[0, 0]]
    assert solve([[0] * 9], (0, 8), (0, 0), method=method).steps == 8
    assert solve([[0]] * 9, (0, 0), (8, 0), method=method).steps == 8
    same = solve(GRID, (1, 2), (1, 2), method=method)
    assert (same.found, same.steps, same.cost) == (True, 0, 0)


def test_a_maze_owns_its_data_and_lends_it_read_only():
    grid, cost = GRID.astype(np.uint8), np.ones(GRID.shape)
    maze, solution = Maze(grid, cost=cost), solve(grid, *ENDS)
    assert np.array_equal(grid, GRID)
    grid[:], cost[:] = 1, 9
    assert maze.solve(*ENDS).cost == 10
    assert np.array_equal(solution.maze.walls, GRID)
    assert not maze.walls.flags.writeable
    assert not maze.cost.flags.writeable
    assert (solution.maze.start, solution.maze.goal) == ENDS


def test_arguments_override_a_mazes_own():
    maze = Maze(np.zeros((3, 3)), diagonal=True, cost=np.full((3, 3), 2), start=(0, 0), goal=(2, 2))
    assert solve(maze).cost == pytest.approx(4 * 2**0.5)
    assert solve(maze, diagonal=False).cost == 8
    assert solve(maze, goal=(0, 1), cost=np.ones((3, 3))).cost == 1
    Maze(maze).update((1, 1), wall=True)
    assert not maze.walls.any()


def test_costs_alone_make_a_maze():
    assert solve(None, (0, 0), (0, 2), cost=[[5, np.inf, 1], [1, 2, 3]]).cost == 7


def test_end_points_come_from_the_openings():
    grid = np.array([[1, 1, 0, 0, 1], [1, 0, 0, 0, 1], [0, 0, 1, 0, 1], [1, 1, 1, 1, 1]])
    assert (Maze(grid).start, Maze(grid).goal) == ([(0, 2), (0, 3)], (2, 0))
    assert solve(grid).path.tolist() == [[0, 2], [1, 2], [1, 1], [2, 1], [2, 0]]
    assert solve(grid, start=(2, 0)).path[-1].tolist() == [0, 2]
    grid[3, 3] = 0
    with pytest.raises(EndpointError, match=r"3 openings.*give a start .* and a goal"):
        solve(grid)
    with pytest.raises(EndpointError, match=r"no outer wall; give a goal"):
        solve(np.zeros((3, 3)), (0, 0))


@pytest.mark.parametrize("cell", [[2, 4], np.array([2, 4], np.uint8), (np.int64(2), np.int16(4)), (2.0, 4.0), {(2, 4)}])
def test_a_cell_in_any_spelling(cell):
    assert solve(GRID.astype(bool), (0, 0), cell).steps == 10


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([[0, 0], [0]], "ragged: row 1 has 1 cells, but row 0 has 2"),
        ([[0, 0], 0], "ragged: row 1"),
        ([[0, 0], [0, [0]]], r"ragged: cell \(1, 1\)"),
        ([], "empty"),
        (np.zeros((3, 0), np.uint8), "empty"),
        (np.zeros(3, np.uint8), "1-D"),
        (np.zeros((2, 2, 2, 2), np.uint8), r"4-D with shape \(2, 2, 2, 2\)$"),
        (np.zeros((5, 5, 3), np.uint8), "color image"),
        ([[0, 0], [np.nan, 0]], r"NaN at \(1, 0\)"),
        ([[0, 0], [0, "S"]], r"text.*'S' at \(1, 1\)"),
        (["# #", "# #"], "parse"),
        ([[0, None]], r"objects.*None at \(0, 1\)"),
        (np.zeros((2, 2), object), "astype"),
        (np.zeros((2, 2), "datetime64[s]"), "datetime64"),
        ("maze.png", "load"),
        (None, "grid is None"),
        (np.broadcast_to(np.uint8(0), (2**20, 2**20)), "limit is 68,719,476,736 cells"),
    ],
)
def test_bad_grids(grid, message):
    with pytest.raises(MazeError, match=message):
        solve(grid, (0, 0), (0, 0))


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ((4, 2), r"goal \(4, 2\) is outside the 3 x 5 grid; cells are \(row, col\), and \(2, 4\) would fit"),
        ((2**40, 0), "outside"),
        ((2**70, 0), "goal is"),
        ((-1, 0), "negative"),
        ((0.5, 0), "whole numbers"),
        ((np.nan, 0), "whole numbers"),
        ((0, 1), r"goal \(0, 1\) is on a wall.*invert.*\(1, 0\) is open"),
        ([(0, 0), (1, 1)], r"goal\[1\] \(1, 1\) is on a wall$"),
        ((1, 2, 3), r"\(row, col\)"),
        ("a1", r"\(row, col\)"),
        ((True, False), r"\(row, col\)"),
        ([], "empty"),
    ],
)
def test_bad_end_points(goal, message):
    with pytest.raises(EndpointError, match=message):
        solve(GRID.astype(np.uint8), (0, 0), goal)


def costs_with(value):
    cost = np.ones(GRID.shape)
    cost[1, 2] = cost[2, 2] = value
    return cost


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "quick"}, "unknown method 'quick'.*'bfs'"),
        ({"method": "index"}, "unknown method"),
        ({"method": "dfs", "order": "NESS"}, "unknown order 'NESS'"),
        ({"method": "bfs", "order": "NESW"}, "cannot honor order"),
        ({"order": "goal"}, "cannot honor order"),
        ({"diagonal": "yes"}, "diagonal is 'yes'"),
        *(({"method": name, "cost": costs_with(2)}, "cannot honor cost") for name in ("bfs", "bidfs", "jps")),
        ({"cost": costs_with(np.nan)}, r"cost at \(1, 2\) is NaN"),
        ({"cost": costs_with(-1)}, r"cost at \(1, 2\) is -1"),
        ({"cost": costs_with(-np.inf)}, r"cost at \(1, 2\) is -inf"),
        ({"cost": costs_with(1e308)}, r"cost at \(1, 2\).*overflow"),
        ({"cost": costs_with(1) * 1j}, "complex"),
        ({"cost": np.ones((5, 3))}, r"\(5, 3\).*\(3, 5\)"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(MazeError, match=message):
        solve(GRID.astype(np.uint8), *ENDS, **options)


@pytest.mark.parametrize("count", [1, 3])
def test_index_arrays_are_refused_by_name(count):
    maze, mask = Maze(np.zeros((4, 4))), np.arange(16).reshape(4, 4) < count
    cells = np.nonzero(mask)
    for call in (
        partial(maze.solve, (3, 3)),
        maze.field,
        partial(maze.update, wall=True),
        partial(maze.solve_many, (3, 3)),
    ):
        with pytest.raises(MazeError, match=r"np\.argwhere"):
            call(cells)


def test_index_arrays_of_two_cells_are_refused():
    maze, cells = Maze(np.zeros((3, 3))), np.nonzero([[0, 0, 1], [0, 0, 1]])
    for call in maze.field, partial(maze.solve, (0, 0)), partial(maze.update, wall=True), maze.distances:
        with pytest.raises(EndpointError, match=r"put them in a list.*np\.argwhere"):
            call(cells)
    assert np.argwhere(maze.field(list(cells)).distance == 0).tolist() == [[0, 1], [2, 2]]


def test_a_mask_of_bools_is_no_cost():
    mask, ends = np.eye(3, dtype=bool), ((0, 0), (2, 2))
    for call in (
        lambda: solve(None, *ends, cost=mask),
        lambda: solve(np.zeros((3, 3)), *ends, cost=mask.tolist()),
        lambda: Maze(None, cost=np.ma.masked_array(mask, mask)),
        lambda: mazefast.solve_batch(np.zeros((2, 3, 3)), *ends, cost=mask),
        lambda: Maze(np.zeros((3, 3))).update(np.s_[:, :], cost=mask),
        lambda: Maze(np.zeros((3, 3)), step_cost=lambda here, there, length: mask[there]),
    ):
        with pytest.raises(MazeError, match="bool"):
            call()
    assert solve(None, *ends, cost=mask.astype(int)).cost == 1


def as_dask(masked):
    array = pytest.importorskip("dask.array")
    return array.ma.masked_array(array.from_array(masked.data, 1), array.from_array(masked.mask, 1))


@pytest.mark.parametrize("convert", [np.ma.copy, list, tuple, as_dask, lambda rows: list(as_dask(rows))])
def test_a_mask_is_kept_however_it_is_held(convert):
    costs, ends = np.ma.masked_equal([[1, 0, 1], [1, 1, 1]], 0), ((0, 0), (0, 2))
    edited = Maze(np.zeros((2, 3)))
    edited.update(np.s_[:, :], cost=convert(costs))
    for solution in (
        solve(None, *ends, cost=convert(costs)),
        solve(convert(0 * costs), *ends),
        solve([convert(0 * costs)], (0, 0, 0), (0, 0, 2)),
        mazefast.solve_batch([convert(0 * costs)], *ends)[0],
        mazefast.solve_batch(np.zeros((1, 2, 3)), *ends, cost=convert(costs))[0],
        edited.solve(*ends),
    ):
        assert solution.steps == 4
    assert len(Maze(np.zeros((2, 3))).field(convert(costs < 5), limit=0).reached) == 5


def test_numpy_strings_name_methods():
    maze = mazefast.generate(3, 3, method=np.str_("prim"), seed=1)
    assert np.array_equal(maze.walls, mazefast.generate(3, 3, method="prim", seed=1).walls)
    assert Maze(maze, diagonal=np.str_("cut")).solve(method=np.str_("dfs"), order=np.str_("NESW")).method == "dfs"


def test_the_tiniest_costs_and_the_largest_ints():
    cost = np.array([[1, 9, 9, 1], [1, 1, 1, 1]]) * 1e-300
    assert solve(None, (0, 0), (0, 3), cost=cost).cost == pytest.approx(5e-300, abs=0)
    assert Maze([[0, 0]], links=[((0, 0), (0, 1), 10**400)]).field((0, 0), limit=10**400).distance.tolist() == [[0, 1]]


@pytest.mark.once
def test_advice_fits_what_was_given():
    with pytest.raises(MazeError, match=r"start is a mask with shape \(4, 3\)"):
        Maze(np.zeros((3, 4))).solve(np.ones((4, 3), bool), (0, 0))
    with pytest.raises(MazeError, match="only the command's --mask takes a picture"):
        generate(3, 3, mask="heart.png")
