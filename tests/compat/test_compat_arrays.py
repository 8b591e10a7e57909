"""The adapters for scikit-image and tcod, against the originals."""

from importlib.metadata import version

import numpy as np
import pytest
from packaging.version import Version

from mazefast import MazeError
from mazefast.compat import skimage as our_skimage
from mazefast.compat.tcod import path as our_tcod

from support.weights import cases

pytestmark = pytest.mark.usefixtures("either_size")


@pytest.fixture
def skimages():
    return our_skimage, pytest.importorskip("skimage.graph")


@pytest.fixture
def tcods():
    return our_tcod, pytest.importorskip("tcod.path")


def outcome_of(call, *arguments):
    try:
        return call(*arguments)
    except ValueError:
        return None


@pytest.mark.parametrize("wall", [-1, np.inf, 0, 1e300])
@pytest.mark.parametrize("ndim", [2, 3])
def test_route_through_array(skimages, ndim, wall):
    for number, (weights, start, goal) in enumerate(cases(80, wall, ndim)):
        given = np.ma.masked_equal(weights, 3) if number % 5 else weights.tolist()
        arguments = given, list(start), np.subtract(goal, weights.shape), bool(number & 1), bool(number & 2)
        mine, theirs = (outcome_of(each.route_through_array, *arguments) for each in skimages)
        assert (mine is None) == (theirs is None or weights[start] < 0)
        if mine:
            assert mine[1] == pytest.approx(theirs[1])
            assert (mine[0][0], mine[0][-1]) == (start, goal)
            assert [type(each) for each in (*mine, mine[0][0])] == [type(each) for each in (*theirs, theirs[0][0])]
            assert np.abs(np.diff(mine[0], axis=0)).sum(axis=1).max(initial=0) <= (ndim if number & 1 else 1)


@pytest.mark.parametrize("kind", ["MCP", "MCP_Geometric"])
@pytest.mark.parametrize("ndim", [2, 3])
def test_mcp(skimages, kind, ndim):
    for number, (weights, start, goal) in enumerate(cases(90, np.inf, ndim)):
        rng = np.random.default_rng(number)
        weights = np.where(np.isinf(weights) & (number % 2 == 0), -1, weights + rng.random(weights.shape))
        reach = 1 + (kind == "MCP")
        made = [
            {},
            {"fully_connected": False},
            {"sampling": (1, 2.5, 0.5)[:ndim]},
            {"offsets": [(1,) * ndim, *rng.integers(-reach, reach + 1, (4, ndim))]},
        ][number % 4]
        others = list(dict.fromkeys([goal, *map(tuple, rng.integers(weights.shape, size=(2, ndim)))]))
        asked = [
            {},
            {"ends": [goal]},
            {"ends": others},
            {"ends": others, "find_all_ends": False},
            {"max_coverage": 0.4},
            {"max_step_cost": 7},
            {},
        ][number % 7]
        starts = [start, others[-1]] if number % 7 == 6 and (kind == "MCP" or number % 2) else [start]
        finders = [getattr(each, kind)(weights, **made) for each in skimages]
        if any(weights[cell] < 0 for cell in starts):
            with pytest.raises(MazeError, match="negative cost"):
                finders[0].find_costs(starts, **asked)
            continue
        (mine, steps), (theirs, their_steps) = (finder.find_costs(starts, **asked) for finder in finders)
        assert np.allclose(mine, theirs), number
        assert (mine.dtype, steps.dtype) == (theirs.dtype, their_steps.dtype), number
        assert np.array_equal(*(finder.offsets for finder in finders))
        for cell in map(tuple, np.argwhere(np.isfinite(mine))[::5]):
            path = finders[0].traceback(cell)
            assert path[0] in starts
            assert path[-1] == cell
            assert steps[path[0]] == -1
            if len(path) > 1:
                move = np.subtract(cell, path[-2])
                price = (
                    weights[cell]
                    if kind == "MCP"
                    else (weights[cell] + weights[path[-2]]) / 2 * np.linalg.norm(move * made.get("sampling", 1))
                )
                assert np.array_equal(finders[0].offsets[steps[cell]], move)
                assert mine[cell] == pytest.approx(mine[path[-2]] + price)
        assert len({outcome_of(finder.traceback, goal) is None for finder in finders}) == 1


def test_max_coverage_among_ties(skimages):
    found = (each.MCP(np.ones((5, 5))).find_costs([(2, 2)], max_coverage=0.4)[0] for each in skimages)
    assert np.array_equal(*(np.sort(each, axis=None) for each in found))


def test_a_near_end_on_a_large_array(skimages):
    weights = np.random.default_rng(0).uniform(1, 9, (70, 80))
    for kind in ("MCP", "MCP_Geometric"):
        assert np.allclose(*(getattr(each, kind)(weights).find_costs([(30, 30)], [(35, 22)])[0] for each in skimages))


@pytest.mark.once
@pytest.mark.parametrize("ndim", [2, 3])
def test_shortest_path(skimages, ndim):
    for number, (weights, *_) in enumerate(cases(40, -1, ndim)):
        weights = weights + np.random.default_rng(number).random(weights.shape) / 2
        arguments = weights, number % 3, number % ndim - number % 2, number % 4 == 0
        mine, theirs = (outcome_of(each.shortest_path, *arguments) for each in skimages)
        assert (mine is None) == (theirs is None)
        if mine:
            assert mine[1] == pytest.approx(theirs[1])
            assert np.shape(mine[0]) == np.shape(theirs[0])
            assert type(mine[0]) is type(theirs[0])
            if arguments[3]:
                assert np.abs(np.diff(weights[tuple(np.transpose(mine[0]))])).sum() == pytest.approx(mine[1])


def test_what_is_not_supported_is_named():
    class Early(our_skimage.MCP):
        def goal_reached(self, index, cumcost):
            return 2

    for name, attempt in {
        "goal_reached": lambda: Early([[1]]),
        "3-D": lambda: our_skimage.MCP(np.ones((2,) * 4)),
        "offsets": lambda: our_skimage.MCP([[1]], offsets=[(0, 99)]),
        "callback": lambda: our_tcod.AStar(lambda *cells: 1),
    }.items():
        with pytest.raises(NotImplementedError, match=name):
            attempt()


def price_of(path, costs, cardinal, diagonal):
    path = np.reshape(path, (-1, 2))
    axes = np.abs(np.diff(path, axis=0)).sum(axis=1)
    assert np.abs(np.diff(path, axis=0)).max(initial=0) <= 1
    assert (costs[tuple(path[1:].T)] > 0).all()
    multiples = np.where(axes == 1, cardinal, diagonal)
    assert multiples.all()
    return (costs[tuple(path[1:].T)] * multiples).sum()


@pytest.mark.parametrize("steps", [(2, 3), (1, 0), (1, 1), (0, 1), (2, 7)])
def test_pathfinder(tcods, steps):
    for number, (weights, start, goal) in enumerate(cases(40, 0)):
        if min(weights.shape) == 1:  # the original takes a path through every cell for a loop
            continue
        costs = np.array(weights, [np.int8, np.int64, np.uint16, bool][number % 4], order="CF"[number % 2])
        finders = [
            each.Pathfinder(each.SimpleGraph(cost=costs, cardinal=steps[0], diagonal=steps[1])) for each in tcods
        ]
        for finder in finders:
            finder.add_root(start)
            if number % 3 == 0:
                finder.add_root((0, 0), -4)
        mine = finders[0].path_to(goal)
        for finder in finders:
            finder.resolve()
        theirs, distance = finders[1].path_to(goal), finders[1].distance
        assert np.array_equal(finders[0].distance, distance)
        assert finders[0].distance.dtype == distance.dtype
        assert mine.dtype == theirs.dtype
        assert (len(mine) == 1) == (len(theirs) == 1)
        assert tuple(mine[-1]) == goal
        for path in (mine, finders[0].path_from(goal)[::-1]):
            assert distance[tuple(path[0])] + price_of(path, costs, *steps) == distance[goal]
        assert np.array_equal(finders[0].traversal[goal], path[-2:][0])
        for finder in finders:
            finder.distance[goal] = -50
            finder.rebuild_frontier()
            finder.resolve()
        assert np.array_equal(finders[0].distance, finders[1].distance)
        finders[0].clear()
        assert finders[0].path_to(goal).tolist() == [list(goal)]
        assert finders[0].distance.min() == 2**31 - 1


@pytest.mark.parametrize("diagonal", [1.41, 0, 0.5, 1, 2.5])
def test_astar_and_dijkstra(tcods, diagonal):
    weighs_diagonals = Version(version("tcod")) >= Version("21.2.5")  # before, its Dijkstra could take a dearer path
    for number, (weights, start, goal) in enumerate(cases(60, 0)):
        costs = weights.astype([np.float32, np.int8, np.uint32][number % 3])
        mine, theirs = (each.AStar(costs, diagonal).get_path(*start, *goal) for each in tcods)
        floods = [each.Dijkstra(costs, diagonal) for each in tcods]
        for flood in floods:
            flood.set_goal(*start)
        paths = [mine, theirs, *(flood.get_path(*goal) for flood in floods)]
        least, *others = (price_of([start, *path], costs, 1, diagonal) for path in paths)
        assert all(path[-1:] == mine[-1:] for path in paths)
        assert least <= min(others) + 1e-4
        assert others[1] == pytest.approx(least)
        if diagonal in (0, 1) or weighs_diagonals:
            assert paths[2] == paths[3]
    assert our_tcod.AStar(costs).get_path(0, 0, 99, 0) == []


def test_dijkstra_passes_a_lower_neighbor_if_the_step_to_it_is_dear():
    flood = our_tcod.Dijkstra(np.array([[1, 1], [2, 9]], np.int8))
    flood.set_goal(0, 0)
    assert flood.get_path(1, 1) == [(0, 1), (1, 1)]  # 1 + 9, against 1.41 * 9


def test_a_short_query_on_a_large_array_may_stray(tcods):
    for length in (3, 25, 70, 149):
        costs = np.ones((150, 150), np.int8)
        costs[75, :length] = 0
        assert len({len(each.AStar(costs, 0).get_path(74, 1, 76, 1)) for each in tcods}) == 1


EDGE_MAPS = [
    [[0, 1, 0], [1, 0, 1], [1, 1, 0]],
    [[0, 5, 0], [1, 0, 2], [3, 1, 0]],
    [[0, 1, 0, 1, 0], [0] * 5, [0, 0, 0, 0, 2]],
]


@pytest.mark.parametrize(
    "edges",
    [
        {"cardinal": 2, "diagonal": 3},
        {"cardinal": 1},
        {"diagonal": 2},
        {"cardinal": 3, "diagonal": 1},
        {},
        *({"edge_map": each} for each in EDGE_MAPS),
    ],
)
def test_dijkstra2d_and_hillclimb2d(tcods, edges):
    for number, (weights, start, goal) in enumerate(cases(40, 0)):
        results = []
        for each in tcods:
            distance = each.maxarray(weights.shape, [np.int32, np.int16, np.int8][number % 3], "CF"[number % 2])
            distance[start], distance[0, 0] = 0, [-5, distance[0, 0]][number % 2]
            found = each.dijkstra2d(distance, weights.astype(int), **edges, out=distance if number % 4 else None)
            assert (found is distance) == bool(number % 4)
            results.append(
                (found.tolist(), found.dtype, (path := each.hillclimb2d(found, goal, **edges)).tolist(), path.dtype)
            )
        assert results[0] == results[1]


def test_skimage_refuses_where_walls_leave_no_path():
    for costs in ([[1, -1.0]], [[np.inf, 1]], [[-1, -1.0]], [[-9999, 1.0]], [[1, -1.0, 1]]):
        with pytest.raises(MazeError, match=r"no minimum-cost path|negative cost, so it is a wall"):
            our_skimage.route_through_array(np.array(costs), (0, 0), (0, -1))


def test_hillclimb2d_tells_large_heights_apart():
    heights = 2**30 + np.arange(5, dtype=np.int32)[None]
    assert our_tcod.hillclimb2d(heights, (0, 4), cardinal=True)[:, 1].tolist() == [4, 3, 2, 1, 0]
