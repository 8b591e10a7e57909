"""Pictures of open ground with obstacles, which must not be taken for a maze, a shadow, a table or a surround."""

import io

import numpy as np
import oracle
import pytest
from PIL import Image, ImageDraw

from mazefast import load

pytestmark = pytest.mark.once

START, GOAL = (30, 20), (110, 180)
OBSTACLES = {
    "a block": [("rectangle", 70, 40, 120, 100)],
    "a disc": [("ellipse", 60, 30, 140, 110)],
    "a wall from the top": [("rectangle", 70, 0, 110, 110)],
    "a wall across": [("rectangle", 70, 0, 110, 140)],
    "a corner": [("rectangle", 100, 0, 200, 70)],
    "two lines": [("rectangle", 80, 20, 83, 120), ("rectangle", 110, 20, 113, 120)],
    "two blocks": [("rectangle", 60, 20, 100, 55), ("rectangle", 60, 75, 100, 120)],
    "a cluster": [("rectangle", 60, 10, 90, 70), ("rectangle", 110, 30, 140, 100), ("ellipse", 60, 90, 95, 125)],
}


def ground(shapes, ink="black", border=0):
    picture = Image.new("RGB", (200, 140), "white")
    pen = ImageDraw.Draw(picture)
    for shape, *box in shapes:
        getattr(pen, shape)(box, ink)
    pen.rectangle([0, 0, 199, 139], None, ink, border)
    return picture


def is_crossed_rightly(picture):
    """Its ends are marked, and the route must be as short as the walls that were drawn allow."""
    walls = np.asarray(picture).min(axis=2) < 255
    for (row, col), color in ((START, "lime"), (GOAL, "red")):
        ImageDraw.Draw(picture).rectangle([col - 3, row - 3, col + 3, row + 3], color)
    picture.save(stream := io.BytesIO(), "PNG")
    path = load(io.BytesIO(stream.getvalue())).solve().path
    steps = oracle.cheapest(walls, *(np.argwhere(np.ones((7, 7))) + end - 3 for end in (START, GOAL)))
    return not len(path) if np.isinf(steps) else len(path) - 1 == steps and not walls[tuple(path.T)].any()


@pytest.mark.parametrize("border", [0, 2, 10])
@pytest.mark.parametrize("ink", ["black", "navy", "dimgray"])
@pytest.mark.parametrize("kind", OBSTACLES)
def test_the_route_between_marks_goes_round_obstacles(kind, ink, border):
    assert is_crossed_rightly(ground(OBSTACLES[kind], ink, border))


@pytest.mark.parametrize("border", [0, 2, 10])
@pytest.mark.parametrize("kind", ["a block", "a disc", "a corner", "a wall from the top", "two lines", "a cluster"])
def test_unmarked_ground_is_read_as_it_was_drawn(kind, border):
    picture = ground(OBSTACLES[kind], "dimgray", border)
    picture.save(stream := io.BytesIO(), "PNG")
    assert np.array_equal(load(io.BytesIO(stream.getvalue())).walls, np.asarray(picture)[..., 0] < 255)
