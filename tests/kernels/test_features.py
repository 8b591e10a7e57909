"""An accelerator takes only what it says that it supports."""

import numpy as np
import pytest

from mazefast import Maze, _kernels, generate
from mazefast._check.search import ORDERS
from mazefast._grid.codes import SearchCodes
from mazefast._map.view import MapView

pytestmark = pytest.mark.accelerated
UNHEARD_OF = 1 << 15
WALLS = generate(50, 50, seed=1, loops=0.5).walls
COST = np.random.default_rng(0).uniform(1, 9, WALLS.shape)
HAIRPIN = np.zeros((20, 2000), bool)
HAIRPIN[10, :-5] = True
HAIRPIN[4::11, 4::3] = True
SPECKS = np.random.default_rng(1).random((300, 300)) < 0.1
SPECKS[:3] = SPECKS[-3:] = False
QUERIES = {
    "corridors": (lambda: generate(370, 370, seed=1), "bibfs"),
    "row_rounds": (lambda: Maze(SPECKS), "astar"),
    "canonical": (lambda: Maze(SPECKS, diagonal=True), "jps"),
    "remembered": (
        lambda: Maze(SPECKS[:30, :30].repeat(4, 0).repeat(4, 1) & ~np.eye(120, dtype=bool), diagonal=True),
        "jps",
    ),
    "bfs_four": (lambda: Maze(WALLS[:9, :9]), "bfs"),
    "dfs_four": (lambda: Maze(WALLS), "dfs"),
    "room_search": (lambda: Maze(WALLS), "bibfs"),
    "hadlock": (lambda: Maze(WALLS), "astar"),
    "jps": (lambda: Maze(0 * WALLS, diagonal="cut"), "jps"),
    "hub_labels": (lambda: Maze(WALLS).prepare(), "auto"),
    "tiles": (lambda: Maze(None, cost=COST), "dijkstra"),
    "wave": (lambda: Maze(HAIRPIN), "auto"),
    "dial": (lambda: Maze(WALLS, cost=COST, wrap=True), "dijkstra"),
    "alt": (lambda: Maze(None, cost=COST, moves="hex-odd-r").prepare(), "astar"),
    "unit_astar": (lambda: Maze(WALLS, wrap=True), "astar"),
}


@pytest.mark.parametrize("accelerator", QUERIES)
def test_a_flag_that_no_accelerator_knows_sends_a_query_to_a_general_search(accelerator):
    make, method = QUERIES[accelerator]
    maze, space, answers = make(), _kernels.Workspace(True), {}
    for flags in (0, UNHEARD_OF):
        options = SearchCodes(method, ORDERS["ESWN"], flags)
        answer = _kernels.search(MapView(maze._shared.grid_map, space=space), (1, 1), (maze.shape[0] - 2,) * 2, options)
        answers[space.accelerator] = answer.cost
    assert list(answers) == [accelerator, None]
    assert answers[None] == pytest.approx(answers[accelerator], rel=1e-12)
