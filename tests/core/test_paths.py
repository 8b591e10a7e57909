"""Listing paths, spelling them, printing them, and the farthest ends."""

import itertools
import pickle

import numpy as np
import pytest

from mazefast import Maze, MazeError, generate, rules, solve, to_text

from support import oracle

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


def recursively(following, path, goals):
    if path[-1] in goals:
        yield path
        return
    for cell in following(path[-1]):
        if cell not in path:
            yield from recursively(following, [*path, cell], goals)


@pytest.mark.parametrize(("side", "count"), [(1, 1), (3, 12), (4, 184), (5, 8512), (6, 1262816)])
def test_the_known_counts(side, count, backend):
    if side == 6 and backend == "python":
        pytest.skip("it takes minutes in pure Python")
    assert sum(1 for _ in Maze(np.zeros((side, side))).paths((0, 0), (side - 1, side - 1))) == count


@pytest.mark.parametrize("seed", range(40))
def test_paths_come_in_the_order_of_the_textbook_recursion(seed):
    rng = np.random.default_rng(seed)
    walls, cost = rng.random((4, 5)) < 0.15, rng.integers(1, 9, (4, 5))
    order, cells = "".join(rng.permutation(list(STEPS))), set(map(tuple, np.argwhere(~walls).tolist()))
    starts, goals = (list(map(tuple, rng.permutation(sorted(cells))[: 1 + seed % 2].tolist())) for _ in range(2))

    def following(cell):
        return [each for letter in order if (each := tuple(np.add(cell, STEPS[letter]).tolist())) in cells]

    found = list(Maze(walls, cost=cost).paths(starts, goals, order=order))
    assert list(map(list, found)) == [path for start in starts for path in recursively(following, [start], goals)]
    assert [each.cost for each in found] == [sum(cost[cell] for cell in each[1:]) for each in found]


@pytest.mark.parametrize(
    "options",
    [
        {"diagonal": "squeeze"},
        {"wrap": True},
        {"moves": "hex-odd-r"},
        {"moves": [(0, 1), (1, 0), (-1, -1), (0, 2)]},
        {"links": [((0, 0), (0, 1), 0.5), ((1, 3), (0, 1), 9), ((0, 2), (1, 0), 9)]},
    ],
)
def test_other_moves(options):
    maze, cells = Maze(np.zeros((2, 4)), **options), list(np.ndindex(2, 4))

    def following(here):
        """A step exists if there is a way with every other cell shut."""
        others = {**options, "diagonal": "squeeze"} if "diagonal" in options else options
        return [each for each in cells if each != here and pair(here, each, others)]

    def pair(here, there, others):
        walls = np.ones((2, 4), bool)
        walls[here] = walls[there] = False
        return np.isfinite(oracle.distances(walls, here, **others)[there])

    steps = {cell: following(cell) for cell in cells}
    found = list(maze.paths((0, 0), (1, 2)))
    assert sorted(map(list, found)) == sorted(recursively(steps.get, [(0, 0)], [(1, 2)]))
    assert min(each.cost for each in found) == pytest.approx(maze.solve((0, 0), (1, 2)).cost)


def test_a_pocket_does_not_hold_up_the_next_path():
    maze = Maze(np.zeros((40, 40)))
    assert len({each.directions() for each in itertools.islice(maze.paths((20, 20), (19, 20)), 50)}) == 50
    maze.update([(0, 1), (1, 0)], wall=True)
    assert list(maze.paths((20, 20), (0, 0))) == []


def test_refusals():
    maze = Maze(np.zeros((5, 5)))
    for arguments, order, message in (((0, 9), "ESWN", "outside"), ((4, 4), "goal", "order"), ((4, 4), "UDLR", "N, E")):
        with pytest.raises(MazeError, match=message):
            maze.paths((0, 0), arguments, order=order)
    paths = maze.paths((0, 0), (4, 4))
    next(paths)
    maze.update((2, 2), wall=True)
    with pytest.raises(MazeError, match="updated while"):
        list(paths)


@pytest.mark.parametrize("seed", range(15))
def test_iterating_over_the_best_paths(seed):
    rng = np.random.default_rng(seed)
    walls = rng.random((4, 4)) < 0.1
    walls[0, 0] = walls[3, 3] = False
    maze = Maze(walls, cost=rng.integers(1, 3, (4, 4)))
    every = list(maze.paths((0, 0), (3, 3)))
    for rule, price in (None, 0), (rules.turns(1), 1):
        costs = [each.cost + price * (len(list(itertools.groupby(each.directions()))) - 1) for each in every]
        best = maze.best_paths((0, 0), (3, 3), rules=rule)
        assert sorted(map(list, best)) == sorted(
            list(each) for each, cost in zip(every, costs, strict=True) if cost == min(costs)
        )
        assert all(each.cost == best.cost and (each.states is None) == (rule is None) for each in best)


def test_unpickled_best_paths_never_iterate_without_their_rules():
    maze = Maze(np.zeros((3, 3)))
    plain, turning = (pickle.dumps(maze.best_paths((0, 0), (2, 2), rules=each)) for each in (None, rules.turns(1)))
    assert len(list(pickle.loads(plain))) == 6
    with pytest.raises(MazeError, match="best_paths again"):
        list(pickle.loads(turning))


def test_directions():
    ring = np.zeros((4, 5))
    assert solve(ring, (0, 0), (0, 4), wrap=True).directions() == "W"
    assert solve(ring, (3, 1), (0, 1), wrap=True).directions("^>v<") == "v"
    assert solve([[0, 1, 0]], (0, 0), (0, 2)).directions() == ""
    for options, message in ({"diagonal": True}, r"\(0, 0\) to \(1, 1\)"), ({"moves": "hex-odd-r"}, "squares"):
        with pytest.raises(MazeError, match=message):
            solve(ring, (0, 0), (1, 1), **options).directions()
    for letters, message in ("UD", "give four"), ("UDLR", "give 'URDL'"), ("nsew", "give 'NESW'"):
        with pytest.raises(MazeError, match=message):
            solve(ring, (0, 0), (1, 1)).directions(letters)


def test_print_draws_what_is_small():
    maze = generate(2, 3, seed=1)
    solution = maze.solve()
    assert (str(maze), str(solution)) == (to_text(maze), f"{to_text(solution)}\n{solution!r}")
    maze.update((1, 2), wall=not maze.walls[1, 2])
    for each in solution, generate(50, 50), generate(3, 3, shape="hex"), Maze(np.zeros((2, 2, 2))):
        assert str(each) == repr(each)


@pytest.mark.parametrize(
    ("given", "meant"),
    [("BFS", "bfs"), ("A*", "astar"), ("a-star", "astar"), ("Djikstra", "dijkstra"), ("depth-first search", "dfs")],
)
def test_a_misspelled_method_is_told_its_name(given, meant):
    with pytest.raises(MazeError, match=f"called '{meant}'"):
        solve([[0]], (0, 0), (0, 0), method=given)


@pytest.mark.parametrize(
    "options", [{}, {"loops": 0.7}, {"shape": "round", "loops": 1}, {"method": "prim"}, {"mask": np.tri(5, 6)}]
)
def test_the_farthest_ends(options):
    for seed in range(4):
        maze = generate(5, 6, seed=seed, ends="farthest", **options)
        assert np.array_equal(maze.walls, generate(5, 6, seed=seed, **options).walls)
        rooms = np.argwhere(~maze.walls[1::2, 1::2]) * 2 + 1
        each = [oracle.distances(maze.walls, tuple(room), wrap=maze.wrap)[tuple(rooms.T)].max() for room in rooms]
        assert maze.solve().steps == max(each)
    assert generate(1, 1, ends="farthest").solve().steps == 0
    with pytest.raises(MazeError, match="cannot honor openings"):
        generate(5, 6, ends="farthest", openings=True)
