"""Pictures with the flaws that real ones have: shadows, blur, frames, tinted ink and stray marks."""

import numpy as np
import pytest
from PIL import ImageFilter

from mazefast import generate

from support.pictures import (
    Drawing,
    drawn_on,
    framed,
    lit,
    loaded,
    noisy,
    painted,
    see_through,
    small,
)

pytestmark = pytest.mark.once


def box(left, top, right, bottom, color="black"):
    return "rectangle", [left, top, right, bottom], color


def line(*points, color="black", width=3):
    return "line", points, color, width


def dotted(radius=5, **options):
    return small(**options).dot((1, 3), "lime", radius).dot((7, 7), "red", radius)


def solved_with_a_blurred_pen():
    drawing = small()
    steps = [(0, 3), *generate(4, 5, seed=1).solve(*drawing.ends), (8, 7)]
    drawn_on(drawing, line(*map(drawing.center, steps), color="blue", width=18))
    drawing.picture = drawing.picture.filter(ImageFilter.GaussianBlur(1))
    return drawing


SOLVABLE = {
    "a hard shadow": lambda: Drawing().changed(lit(lambda rows, cols: 1 - (rows + cols > 0.9) / 2)),
    "a route already drawn": solved_with_a_blurred_pen,
    "pale walls and a black blot": lambda: drawn_on(small(ink=(180, 180, 180)), box(100, 1, 106, 6)),
    "white walls on a transparent background": lambda: small().changed(see_through("white")),
    "red walls on noisy green": lambda: small(ink="red", paper="green").changed(noisy),
    "light walls with dots": lambda: dotted(3, seed=2, wall=14, margin=0, ink="white", paper="black"),
    "a decorated page": lambda: small(margin=50).decorated(),
    "a frame round the page": lambda: framed(small(margin=50)),
    "a crack in the outer wall": lambda: drawn_on(small(), box(120, 10, 120, 13, "white")),
    "a page that lies askew": lambda: small().turned(6),
}
BLOCKED = {
    "red walls across it": lambda: drawn_on(
        small(), line(10, 72, 133, 72, color="red"), line(70, 12, 133, 12, color="red")
    ),
    "black walls across it, and dots in its gaps": lambda: painted(
        small(seed=2, wall=14, margin=30).dot((0, 3), "lime", 4).dot((8, 7), "red", 4),
        "black",
        *((4, col) for col in range(1, 10, 2)),
    ),
}


@pytest.mark.parametrize("name", SOLVABLE)
def test_the_route_goes_through_the_right_rooms(name):
    drawing = SOLVABLE[name]()
    maze = loaded(drawing)
    assert drawing.rooms_of(maze.solve().path) == drawing.rooms, maze.reading


@pytest.mark.parametrize("name", BLOCKED)
def test_a_blocked_maze_has_no_route(name):
    assert loaded(BLOCKED[name]()).solve().steps is None


@pytest.mark.parametrize("ink", ["black", (12, 0, 0), "navy"])
def test_small_dots_are_the_ends(ink):
    path = loaded(dotted(radius=2, ink=ink)).solve().path
    assert path[[0, -1]] == pytest.approx(np.array([(24, 48), (96, 96)]), abs=8)


@pytest.mark.parametrize(("seed", "margin"), [(2, 2), (1, 30)])
def test_walls_as_thick_as_the_corridors_are_not_taken_for_floor(seed, margin):
    drawing = small(gaps=False, seed=seed, wall=14, margin=margin)
    np.testing.assert_array_equal(loaded(drawing).walls, np.asarray(drawing.picture.convert("L")) < 128)
