"""Pictures with more in them than a maze, ends outside it, and what is drawn on them."""

import io
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mazefast import FormatError, MazeError, generate, load, save
from mazefast._internal import source_info_of
from mazefast._read.notes import COLORS

from support.pictures import (
    Drawing,
    lit,
    marked,
    marked_beside_a_line,
    noisy,
    on_ground,
    on_table,
    painted,
    slanting,
    with_filled_ends,
)

pytestmark = pytest.mark.once


def surrounded(color, lines=False, drawing=None):
    drawing = drawing or Drawing(margin=60)
    page = Image.new("RGB", drawing.picture.size, color)
    page.paste(drawing.picture.crop(box := (60, 60, page.width - 60, page.height - 60)), box)
    drawing.picture = page
    for cell, mark in (((0, 3), "lime"), ((18, 7), "cyan")) if lines else ():
        x, y = drawing.center(cell)
        ImageDraw.Draw(page).rectangle([x - 10, y - 2, x + 9, y + 1], mark)
    return drawing


def solved_in(color, width, **options):
    drawing = Drawing(**options)
    steps = np.pad(generate(9, 12, seed=1).solve(*drawing.ends).path, ((1, 1), (0, 0)), "edge")
    steps[[0, -1], 0] += (-1, 1)
    ImageDraw.Draw(drawing.picture).line(list(map(drawing.center, steps)), color, width, "curve")
    return drawing


def lettered():
    drawing = Drawing()
    for left in range(140, 300, 12):
        ImageDraw.Draw(drawing.picture).line([(left, 31), (left, 14), (left + 7, 14)], "black", 3)
    return drawing


def edged():
    drawing = Drawing(wall=12, margin=0)
    ImageDraw.Draw(drawing.picture).rectangle([0, 0, 999, 1], (70, 70, 80))
    return drawing


CLUTTERED = {
    "yellow surround": lambda: surrounded("gold"),
    "blue surround": lambda: surrounded("steelblue"),
    "gray surround": lambda: surrounded("gray"),
    "surround and gates": lambda: surrounded("gold", lines=True),
    "fading light": lambda: Drawing(ink=(30, 30, 30)).changed(lit(lambda rows, cols: 1 - 0.7 * cols)),
    "a lamp": lambda: Drawing().changed(lit(lambda rows, cols: 1 - 1.6 * np.hypot(rows - 0.4, cols - 0.5) ** 2)),
    "a hard shadow": lambda: Drawing().changed(lit(lambda rows, cols: 1 - 0.55 * (cols > 0.55))),
    "a slanting shadow": lambda: Drawing(ink="navy").changed(lit(slanting)),
    "a shadow on brown walls": lambda: marked(wall=12, ink="saddlebrown", paper="wheat").changed(lit(slanting)),
    "a shadow on navy walls": lambda: marked(ink="navy", paper="cornsilk").resized(1.5).changed(lit(slanting)),
    "light walls in a surround": lambda: surrounded("gold", drawing=marked(wall=10, ink="white", paper="black")),
    "on a wooden table": lambda: on_table((120, 80, 45), 6, notch=True),
    "on a black table": lambda: on_table((20, 20, 20), -8),
    "on a gray table": lambda: on_table((150, 150, 150), 3, lambda rows, cols: 0.9 + 0 * cols),
    "thick route": lambda: solved_in("blue", 18),
    "thin route": lambda: solved_in("red", 3),
    "route among green walls": lambda: solved_in("blue", 18, ink="darkgreen"),
    "route in fading light": lambda: solved_in("red", 18).changed(lit(lambda rows, cols: 1 - 0.5 * cols)),
    "blue route on cream": lambda: solved_in("blue", 16, wall=6).changed(lit(lambda rows, cols: 1 - 0.4 * cols)),
    "lettering": lettered,
    "edge line": edged,
    "large and askew": lambda: Drawing(margin=50).turned(3).resized(3),
}


TOO_CLUTTERED = {
    "a legend by the entrance": lambda: Drawing(margin=60).dot((-1.5, 2), "lime").dot((-1.5, 4), "red"),
    "a legend farther off": lambda: Drawing(margin=60).dot((-4, 1), "lime").dot((-4, 5), "red"),
    "in a shadow on a table": lambda: on_table((30, 30, 30), 4, slanting),
    "on a grainy table": lambda: on_table((120, 80, 45), 8, size=(4, 5)).changed(noisy),
    "edge line beyond a margin": marked_beside_a_line,
}


@pytest.mark.parametrize("kind", TOO_CLUTTERED)
def test_what_cannot_be_cleaned_is_refused_and_points_to_the_editor(kind):
    with pytest.raises(MazeError, match="mazefast edit"):
        TOO_CLUTTERED[kind]().loaded().solve()


@pytest.mark.parametrize("kind", CLUTTERED)
def test_cluttered_pictures(kind):
    CLUTTERED[kind]().check()
    CLUTTERED[kind]().check("JPEG", quality=85)


@pytest.mark.parametrize(("ink", "paper"), [("white", "black"), ("black", "white")])
@pytest.mark.parametrize("margin", [0, 3, 30, 130])
@pytest.mark.parametrize("wall", [1, 8, 12, 15])
def test_walls_are_the_tone_round_the_other_when_marks_touch_both(wall, margin, ink, paper):
    radius = min(12 - wall // 2, 10)
    for gaps in (False, True):
        drawing = Drawing(2, wall, margin, ink, paper, gaps).dot((1, 3), "lime", radius).dot((17, 7), "red", radius)
        drawing.check()


@pytest.mark.parametrize(("ink", "paper"), [("white", "black"), ("black", "white")])
def test_one_gap_in_walls_that_the_marks_touch(ink, paper):
    drawing = Drawing(2, 14, 60, ink, paper, gaps=False).dot((1, 3), "lime").dot((17, 7), "red")
    x, y = drawing.center((0, 19))
    ImageDraw.Draw(drawing.picture).rectangle([x - 5, y - 7, x + 4, y + 6], paper)
    drawing.check()


@pytest.mark.parametrize(("ink", "paper"), [("white", "black"), ("black", "white")])
@pytest.mark.parametrize("margin", [6, 12])
@pytest.mark.parametrize("seed", [1, 3, 5])
def test_a_narrow_margin_round_a_small_maze_is_no_outer_wall(seed, margin, ink, paper):
    with_filled_ends(seed, 12, margin, ink, paper, size=(5, 6)).check()


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("saddlebrown", "wheat")])
@pytest.mark.parametrize("factor", [0.8, 1.1, 1.7, 1.8])
@pytest.mark.parametrize("wall", [4, 8])
def test_the_blended_edge_of_a_filled_room_is_no_wall(wall, factor, ink, paper):
    with_filled_ends(1, wall, 30, ink, paper).resized(factor).check()


@pytest.mark.parametrize(("ink", "paper"), [("white", "black"), ("black", "white")])
def test_corridors_are_not_walls_that_have_been_cropped(ink, paper):
    drawing = Drawing(12, 12, 0, ink, paper, gaps=False, size=(5, 15))
    drawing.dot(drawing.ends[0], "lime", 7).dot(drawing.ends[1], "red", 7).check()


@pytest.mark.parametrize(("seed", "size"), [(9, (5, 7)), (12, (5, 7)), (11, (6, 7))])
@pytest.mark.parametrize("wall", [8, 14])
def test_dark_corridors_that_reach_the_edge_are_no_wall_with_lettering(wall, seed, size):
    Drawing(seed, wall, 0, "white", "black", size=size).check()


@pytest.mark.parametrize(("ink", "paper"), [("white", "black"), ("black", "white")])
@pytest.mark.parametrize("margin", [5, 20, 40])
@pytest.mark.parametrize("wall", [1, 6, 12])
def test_corridors_cut_into_a_ground(wall, margin, ink, paper):
    on_ground(with_filled_ends(2, wall, margin, ink, paper), ink).check()
    on_ground(Drawing(3, wall, margin, ink, paper, gaps=False), ink).dot((1, 3), "lime").dot((17, 7), "red").check()


@pytest.mark.parametrize(("ink", "paper"), [("white", "black"), ("black", "white")])
@pytest.mark.parametrize("margin", [0, 5, 30])
@pytest.mark.parametrize("gaps", [1, 3, 6])
def test_any_number_of_gaps_tells_the_walls_from_the_floor(gaps, margin, ink, paper):
    cells = [(0, 9), (9, 0), (18, 19), (5, 24), (0, 17), (15, 24)][:gaps]
    painted(with_filled_ends(2, 12, margin, ink, paper), paper, *cells).check()
    unmarked = painted(Drawing(2, 12, margin, ink, paper, gaps=False), paper, *cells).loaded()
    assert unmarked.walls[margin, margin]
    assert not unmarked.walls[margin + 18, margin + 18]


@pytest.mark.parametrize(("ink", "paper"), [("white", "black"), ("black", "white")])
@pytest.mark.parametrize("margin", [0, 12, 30])
@pytest.mark.parametrize("seed", range(3))
def test_a_closed_maze_with_no_route_gets_none_along_its_walls(seed, margin, ink, paper):
    drawing = with_filled_ends(seed, 12, margin, ink, paper)
    steps = generate(9, 12, seed=seed).solve(*drawing.ends).path
    assert not painted(drawing, ink, steps[len(steps) // 2 | 1]).loaded().solve()


@pytest.mark.parametrize("margin", [0, 30])
@pytest.mark.parametrize("seed", range(4))
def test_marks_that_cover_walls_say_nothing_of_their_tone(seed, margin):
    drawing = Drawing(seed, 12, margin, gaps=False).dot((4, 4), "lime", 20).dot((14, 18), "red", 20)
    assert source_info_of(drawing.loaded()).summary == "dark pixels are walls"


@pytest.mark.parametrize("factor", [0.8, 1, 1.3])
@pytest.mark.parametrize("seed", range(6))
def test_a_route_along_a_light_outer_wall_is_not_inside_a_dark_one(seed, factor):
    Drawing(seed, 3, 0, "white", "black", size=(9, 4)).resized(factor).check()


def test_far_marks_lead_through_even_a_tiny_maze():
    drawing = Drawing(2, margin=60, size=(3, 4)).dot((-3, 3), "lime").dot((9, 7), "red")
    assert drawing.loaded().walls[[30, 170], 20].all()
    drawing.check()


@pytest.mark.parametrize("factor", [2.4, 2.95, 3.5, 4.1])
@pytest.mark.parametrize("seed", range(3))
def test_no_route_slips_round_a_large_maze(seed, factor):
    drawing = Drawing(seed, margin=70).decorated()
    maze = drawing.resized(factor).loaded(compress_level=0)
    x, y = (round(factor * place) for place in drawing.center((9, 24)))
    assert maze.walls[y, x:].all()
    assert maze.walls[round(factor * drawing.center((18, 13))[1]) :, x // 2].all()
    assert drawing.rooms_of(maze.solve().path) == drawing.rooms


def test_one_side_of_a_frame_is_no_line_along_the_edge():
    drawing = with_filled_ends(3, 8, 2, "gold", "black")
    pen = ImageDraw.Draw(drawing.picture)
    pen.rectangle([0, 2, 1, 2], (40, 30, 0))  # as JPEG smears a corner
    pen.rectangle([drawing.picture.width - 2, 2, drawing.picture.width, 2], (40, 30, 0))
    assert source_info_of(drawing.loaded()).summary == "light pixels are walls"
    drawing.check()


def test_a_route_that_leaves_room_beside_it_is_no_wall_either():
    assert np.array_equal(solved_in("red", 3).loaded().walls, Drawing().loaded().walls)


def test_ends_outside_the_outline_go_through_the_maze():
    drawing = Drawing()
    for maze in (drawing.loaded(), pickle.loads(pickle.dumps(drawing.loaded()))):
        path = maze.solve((3, 3), (275, 100)).path
        assert path[[0, -1]].tolist() == [[3, 3], [275, 100]]
        assert drawing.rooms_of(path) == drawing.rooms
        assert (np.abs(np.diff(path, axis=0)).sum(axis=1) == 1).all()
        assert drawing.rooms_of(maze.solve((275, 100)).path) == drawing.rooms


def test_far_marks_stay_where_they_are():
    solution = Drawing(margin=70).dot((-4.5, 3), "green").dot((22.5, 7), "red").check()
    assert solution.path[0, 0] < 30
    assert solution.path[-1, 0] > 330


def test_a_sketch_has_no_outside():
    picture = Image.new("RGB", (240, 240), "white")
    pen = ImageDraw.Draw(picture)
    pen.line([45, 20, 215, 20, 215, 170, 60, 170], "black", 3)
    pen.line([60, 50, 20, 50, 20, 215, 170, 215], "black", 3)
    pen.line([20, 130, 140, 130], "black", 3)
    pen.line([90, 20, 90, 90, 130, 90], "black", 3)
    pen.ellipse([4, 4, 12, 12], "green")
    pen.ellipse([226, 226, 234, 234], "red")
    picture.save(stream := io.BytesIO(), "PNG")
    assert load(io.BytesIO(stream.getvalue())).solve().steps < 450


def test_one_gap_and_one_end_are_enough():
    drawing = Drawing()
    x, y = drawing.center((18, 7))
    ImageDraw.Draw(drawing.picture).rectangle([x - 12, y - 2, x + 12, y + 1], "black")
    assert drawing.rooms_of(drawing.loaded().solve(goal=(int(y) - 9, int(x))).path) == drawing.rooms


def test_with_no_path_the_ends_and_the_walls_are_shown(tmp_path):
    drawing = Drawing(ink="navy")
    ImageDraw.Draw(drawing.picture).line([30, 140, 320, 140], "navy", 3)
    save(tmp_path / "none.png", drawing.loaded().solve())
    shown = np.asarray(Image.open(tmp_path / "none.png"))
    assert np.array_equal((shown == COLORS[1]).all(axis=2), np.asarray(drawing.picture)[..., 0] == 0)
    assert all((shown == color).all(axis=2).sum() > 20 for color in COLORS[4:])


def test_a_gif_shows_the_picture(tmp_path):
    save(tmp_path / "search.gif", Drawing(ink="navy", paper="cornsilk").loaded().solve(trace=True))
    with Image.open(tmp_path / "search.gif") as gif:
        gif.seek(gif.n_frames - 1)
        counts = {color: count for count, color in gif.convert("RGB").getcolors()}
    assert min(counts[0, 0, 128], counts[255, 248, 220], counts[COLORS[2]]) > 2000


def test_junk_exif_and_bigtiff():
    Drawing().check(exif=b"Exif\0\0junk")
    Drawing().check("TIFF", big_tiff=True)


@pytest.mark.parametrize("kind", ["TIFF", "WEBP"])
def test_pillows_own_limit_stops_only_the_formats_that_apply_it_themselves(kind, monkeypatch):
    drawing = Drawing()
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    drawing.check("PNG")
    if Image.__version__.startswith("10."):  # It does not apply the limit to them either.
        drawing.check(kind)
        return
    with pytest.raises(FormatError, match="save it as a PNG"):
        drawing.check(kind)


@pytest.mark.parametrize("seed", range(4))
def test_a_thin_outer_wall_is_not_a_line_along_the_edge(seed):
    Drawing(seed, margin=0, gaps=False, size=(4, 5)).picture.save(stream := io.BytesIO(), "PNG")
    maze = load(io.BytesIO(stream.getvalue()))
    assert maze.start is None
    assert maze.walls[0].all()
