"""Pictures of plans and crowds."""

import io

import numpy as np
import pytest
from PIL import Image

from mazefast import FormatError, Maze, MazeError, save

pytestmark = pytest.mark.once
ALCOVE, ENDS = [[0, 0, 0], [1, 0, 1]], [(0, 0), (0, 2)]


def colors_at(picture, cells, scale):
    pixels = np.asarray(picture.convert("RGB"))
    return [pixels[row * scale + scale // 2, col * scale + scale // 2].tolist() for row, col in cells]


def test_a_gif_shows_each_agent_where_the_plan_has_it(tmp_path):
    plan = Maze(ALCOVE).solve_agents(ENDS, ENDS[::-1])
    save(tmp_path / "plan.gif", plan, scale=20)
    with Image.open(tmp_path / "plan.gif") as picture:
        hues = colors_at(picture, ENDS, 20)
        assert hues[0] != hues[1]
        assert picture.n_frames == 4 * plan.makespan + 1
        for tick, cells in enumerate(plan.positions):
            picture.seek(4 * tick)
            assert colors_at(picture, cells, 20) == hues


@pytest.mark.parametrize("options", [{}, {"moves": "hex-odd-r"}, {"cost": [[1, 2, 3]] * 2}])
def test_plans_and_crowds_show_in_a_notebook(options):
    maze = Maze(ALCOVE, **options)
    for subject in maze.solve_agents(ENDS, ENDS[::-1]), maze.crowd(ENDS, (1, 1)):
        assert Image.open(io.BytesIO(subject._repr_png_())).width >= 72


def test_what_cannot_be_drawn_is_refused(tmp_path):
    maze = Maze(ALCOVE)
    plan = maze.solve_agents(ENDS, ENDS)
    with pytest.raises(FormatError, match=r"use '.png', '.gif' or '.html'"):
        save(tmp_path / "plan.svg", plan)
    with pytest.raises(FormatError, match="volume"):
        save(tmp_path / "plan.gif", Maze(np.zeros((2, 2, 2))).solve_agents((0, 0, 0), (1, 1, 1)))
    maze.update((1, 1), wall=True)
    with pytest.raises(MazeError, match="this Plan is stale"):
        save(tmp_path / "plan.gif", plan)
    assert not list(tmp_path.iterdir())
