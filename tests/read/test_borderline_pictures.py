"""Pictures that lie near the line between two readings."""

from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from PIL import Image, ImageFilter

from mazefast import generate
from mazefast._internal import source_info_of
from mazefast._read.picture.ink import Tones

from support.pictures import (
    OBSTACLES,
    Drawing,
    drawn_on,
    framed,
    ground,
    is_crossed_rightly,
    lit,
    loaded,
    marked_beside_a_line,
    noisy,
    on_ground,
    on_table,
    painted,
    see_through,
    slanting,
    small,
    solved,
    with_filled_ends,
)

pytestmark = pytest.mark.once


def box(left, top, right, bottom, color="black"):
    return "rectangle", [left, top, right, bottom], color


def line(*points, color="black", width=3):
    return "line", points, color, width


def sketch(width, height, *strokes, paper="white"):
    return drawn_on(SimpleNamespace(picture=Image.new("RGB", (width, height), paper)), *strokes)


def room(width, height, *strokes, wall="black", thickness=1):
    floor = box(thickness, thickness, width - thickness - 1, height - thickness - 1, "white")
    return sketch(width, height, floor, *strokes, paper=wall)


def corridor(end_walls, *strokes):
    return sketch(40, 40, box(15, end_walls, 24, 39 - end_walls, "white"), *strokes, paper="black")


def cells(walls, *strokes, margin=0):
    height, width = np.add(walls.shape, 2 * margin)
    return sketch(width, height, ("bitmap", (margin, margin), Image.fromarray(walls), "black"), *strokes)


def closed(**options):
    """With no ends, there is no route to tell a wrong reading from the right one."""
    return small(gaps=False, **options)


def dotted(start="lime", radius=5, **options):
    return small(**options).dot((1, 3), start, radius).dot((7, 7), "red", radius)


def on_navy_ground():
    return on_ground(dotted(gaps=False, radius=3, margin=30, ink="navy"), "navy")


def with_route(drawing):
    steps = [(0, 3), *generate(4, 5, seed=1).solve(*drawing.ends).path, (8, 7)]
    return drawn_on(drawing, line(*map(drawing.center, steps), color="blue", width=18))


def fading(drawing, by=0.7):
    drawing.picture = lit(lambda rows, cols: 1 - by * cols)(drawing.picture)
    return drawing


def blurred(drawing, radius):
    drawing.picture = drawing.picture.filter(ImageFilter.GaussianBlur(radius))
    return drawing


def is_wall(drawing, x, y):
    return loaded(drawing).walls[y, x]


def starts_near(drawing, x, y):
    path = loaded(drawing).solve().path
    return len(path) > 0 and np.hypot(*(path[0] - (y, x))) < 12


def joins_dots(drawing, *strokes):
    path = loaded(drawn_on(drawing, *strokes)).solve().path
    return len(path) > 0 and np.abs(path[[0, -1]] - [(24, 48), (96, 96)]).max() < 9


def is_exact(drawing):
    return np.array_equal(loaded(drawing).walls, np.asarray(drawing.picture.convert("L")) < 128)


def dim_gap_is_found():
    return starts_near(fading(small(margin=14)), 52, 14)


def dim_paper_is_floor(*strokes):
    return not is_wall(drawn_on(fading(closed(margin=14)), *strokes), 148, 28)


def gray_block_is_wall(blur):
    return is_wall(blurred(drawn_on(closed(margin=14), box(40, 40, 90, 90, (90, 90, 90))), blur), 52, 52)


def dark_ground_is_floor(wall=8, margin=30, lightest=90, room_at=41):
    drawing = closed(wall=wall, margin=margin, ink="white", paper="black")
    levels = np.linspace(0, lightest, drawing.picture.width).astype(np.uint8)[:, None]
    return not is_wall(drawing.changed(lambda picture: Image.fromarray(np.maximum(picture, levels))), room_at, room_at)


def gray_ground_is_floor():
    return not is_wall(blurred(closed(margin=14, ink="gold", paper=(40, 40, 40)), 3), 28, 28)


def gray_on_two_sides_is_wall():
    sides = box(0, 0, 143, 5, "gray"), box(0, 0, 5, 119, "gray"), box(138, 0, 143, 20, "gray")
    return is_wall(drawn_on(closed(), *sides), 0, 60)


def blocked_maze_with_filled_gaps_has_no_route():
    drawing = small(seed=2, wall=14, margin=30).dot((0, 3), "lime", 4).dot((8, 7), "red", 4)
    return not loaded(painted(drawing, "black", *((4, col) for col in range(1, 10, 2)))).solve()


def two_red_walls_block_the_way():
    walls = line(10, 72, 133, 72, color="red"), line(70, 12, 133, 12, color="red")
    return not loaded(drawn_on(small(), *walls)).solve()


def red_wall_beside_the_way_is_kept():
    return is_wall(drawn_on(Drawing(), line(200, 104, 318, 104, color="red")), 260, 104)


def anti_aliased_line_is_wall():
    return is_wall(drawn_on(small(), line(60, 24, 80, 24, color=(150, 150, 150), width=1)), 70, 24)


def red_corner_is_wall():
    return is_wall(room(120, 120, line(20, 20, 50, 20, 50, 50, color="red"), box(80, 80, 100, 100)), 30, 20)


def many_red_blocks_are_walls():
    blocks = (box(x, y, x + 3, y + 3, "red") for x in range(8, 90, 10) for y in range(8, 90, 10))
    return is_wall(sketch(100, 100, *(line(x, 0, x, 99, width=1) for x in range(4, 100, 10)), *blocks), 9, 9)


def blurred_mark_leaves_no_ring(width, blur):
    walls = line(30, 4, 100, 4, 100, 54, width=8), line(80, 54, 4, 54, 4, 0, width=8)
    return not loaded(blurred(sketch(width, 60, *walls, box(40, 20, 60, 40, "green")), blur)).walls[14:46, 25:75].any()


def speck_beside_large_marks_is_noise():
    marks = box(10, 10, 40, 40, "lime"), box(100, 100, 130, 130, "red")
    return starts_near(room(150, 150, *marks, box(80, 110, 83, 113, "lime")), 40, 40)


def far_dots_are_not_ends():
    return starts_near(small(margin=20).dot((7, -1.2), "green", 3).dot((0, 11.2), "red", 3), 58, 20)


def loose_sketch_has_no_outside():
    walls = line(22, 10, 107, 10, 107, 85, 30, 85), line(30, 25, 10, 25, 10, 107, 85, 107), line(10, 65, 70, 65)
    marks = box(1, 1, 5, 5, "green"), box(113, 113, 117, 117, "red")
    return loaded(sketch(120, 120, *walls, line(45, 10, 45, 45, 65, 45), *marks)).solve().steps < 225


def way_round_is_pointed_out():
    walls = generate(9, 12, seed=1).walls.copy()
    walls[0, 3] = walls[0, 21] = walls[-1, 7] = False
    drawing = cells(walls, box(6, 3, 6, 3, "lime"), box(24, 3, 24, 3, "red"), margin=3)
    return "goes round" in source_info_of(loaded(drawing)).hint


def two_specks_are_no_ends():
    return loaded(drawn_on(closed(margin=30), box(65, 43, 66, 44, "lime"), box(69, 43, 70, 44, "red"))).start is None


def notch_is_no_opening():
    return solved(Drawing(notch=True, margin=4).resized(0.5))


def sliver_is_no_opening():
    return source_info_of(loaded(Drawing(notch=True, margin=4, gaps=False).resized(0.5))).openings == 0


def corridors_survive_tracing():
    with mock.patch("mazefast._read.picture.outline.TRACED_PIXELS", 100):  # as if the picture were large
        return solved(small().turned(6))


def fishbone_has_no_outside():
    return is_exact(sketch(120, 120, line(10, 60, 110, 60), *(line(x, 20, x, 100) for x in range(10, 120, 20))))


def hut_among_obstacles_is_not_the_maze():
    obstacles = (box(x, y, x + 9, y + 9) for x in range(80, 200, 20) for y in range(10, 200, 20))
    return is_exact(sketch(200, 200, line(20, 10, 10, 10, 10, 50, 50, 50, 50, 10, 35, 10), *obstacles))


def corridor_of_strokes_is_whole(*spans):
    """The caption keeps the corridor from being the picture's rectangle."""
    walls = (line(left, y, right, y) for left, right in spans for y in (40, 60))
    return loaded(sketch(320, 80, *walls, box(90, 5, 99, 9))).solve().steps > 250


def shadow_on_the_maze_is_no_table():
    drawing = small(margin=30).changed(lit(lambda rows, cols: 1 - 0.55 * (cols > 0.7)))
    return is_wall(drawing, 151, 60) and not is_wall(drawing, 140, 44)


def gray_maze_with_filled_rooms_is_no_table():
    filled = box(42, 54, 66, 94, "gray"), box(106, 38, 130, 62, "gray"), box(22, 54, 62, 78, "gray")
    return is_wall(drawn_on(dotted(margin=30, ink="gray", gaps=False), *filled), 54, 66)


def shadowed_page_is_solved():
    return solved(on_table((30, 30, 30), 4, slanting))


def large_photo_is_read_once():
    picture = fading(closed(margin=14)).picture.resize((1800, 1600))
    with mock.patch("mazefast._read.picture.maze.Tones", side_effect=Tones) as tones:
        loaded(SimpleNamespace(picture=picture))
    return tones.call_count == 1


def with_bay():
    """A hook on the outer wall, with a pocket behind it."""
    return drawn_on(small(margin=40), line(163, 66, 190, 66, 190, 116, 180, 116), line(163, 42, 163, 66)).turned(10)


BLOT = box(100, 1, 106, 6)  # in the margin

# A threshold, a value that puts it out of action, and whether the picture that it exists for is read rightly.


# What each picture shows, and whether it is read rightly.
CASES = {
    "a tiny sketch": lambda: is_exact(sketch(16, 16, box(0, 0, 15, 0), box(4, 5, 10, 8))),
    "dim gap is found": dim_gap_is_found,
    "a hard shadow": lambda: solved(Drawing().changed(lit(lambda rows, cols: 1 - (rows + cols > 0.9) / 2))),
    "dim paper with a dark corner": lambda: dim_paper_is_floor(box(0, 0, 10, 10)),
    "dark ground is floor": dark_ground_is_floor,
    "a gray wall across bordered ground": lambda: is_crossed_rightly(ground(OBSTACLES["a wall across"], "dimgray", 10)),
    "a sharp gray block is wall": lambda: gray_block_is_wall(blur=0),
    "dim paper is floor": dim_paper_is_floor,
    "a blurred gray block is wall": lambda: gray_block_is_wall(blur=1),
    "shadowed page is solved": shadowed_page_is_solved,
    "grain on a table is no mark": lambda: solved(on_table((120, 80, 45), 8, size=(4, 5)).changed(noisy)),
    "gray maze with filled rooms is no table": gray_maze_with_filled_rooms_is_no_table,
    "shadow on the maze is no table": shadow_on_the_maze_is_no_table,
    "an outline with a bay": lambda: solved(with_bay()),
    "a fading gray frame is floor": lambda: not is_wall(fading(framed(closed(), "gray", 10), by=0.08), 3, 3),
    "gray on two sides is wall": gray_on_two_sides_is_wall,
    "an enlarged maze on navy ground": lambda: solved(on_navy_ground().resized(1.3)),
    "pale walls in a black frame": lambda: is_wall(framed(closed(ink=(180, 180, 180))), 0, 30),
    "two red walls block the way": two_red_walls_block_the_way,
    "filled ends blend into brown walls": lambda: solved(
        with_filled_ends(1, 8, 30, "saddlebrown", "wheat").resized(1.7)
    ),
    "a blurred route": lambda: solved(blurred(with_route(small()), 1)),
    "a thick edge is a wall": lambda: loaded(corridor(0, box(0, 0, 39, 1, (70, 70, 80)))).solve(),
    "an enlarged line along the edge": lambda: solved(marked_beside_a_line().resized(3)),
    "a black edge is a wall": lambda: is_wall(sketch(40, 40, box(0, 0, 39, 1), box(18, 0, 21, 30)), 5, 0),
    "far dots are not ends": far_dots_are_not_ends,
    "a lone dot far from the openings": lambda: solved(small().dot((5, 1), "blue")),
    "specks on the walls": lambda: solved(small().dot((0, 8), "lime", 1).dot((8, 2), "red", 1)),
    "a mark far from its opening stays": lambda: starts_near(
        small(margin=30).dot((-2, 3), "green").dot((10, 7), "red"), 68, 2
    ),
    "loose sketch has no outside": loose_sketch_has_no_outside,
    "one thin line on white": lambda: is_exact(sketch(60, 40, line(10, 0, 10, 20, 45, 20, 45, 39, width=1))),
    "thick walls in a thin margin": lambda: is_exact(closed(seed=2, wall=14, margin=2)),
    "blocked maze with filled gaps has no route": blocked_maze_with_filled_gaps_has_no_route,
    "thick walls in a wide margin": lambda: is_exact(closed(wall=14, margin=30)),
    "red wall beside the way is kept": red_wall_beside_the_way_is_kept,
    "two specks are no ends": two_specks_are_no_ends,
    "way round is pointed out": way_round_is_pointed_out,
    "anti aliased line is wall": anti_aliased_line_is_wall,
    "pale walls and a black blot": lambda: solved(small(ink=(180, 180, 180)), BLOT),
    "pale dots are floor": lambda: solved(small().dot((3, 5), "wheat").dot((5, 5), "lightcyan")),
    "a blurred mark in a small picture": lambda: blurred_mark_leaves_no_ring(width=120, blur=1.5),
    "a blurred mark in a large picture": lambda: blurred_mark_leaves_no_ring(width=1600, blur=2.5),
    "white walls on a clear ground": lambda: solved(small().changed(see_through("white"))),
    "white walls on a clear ground with a blot": lambda: solved(small().changed(see_through("white")), BLOT),
    "red walls on noisy green": lambda: solved(small(ink="red", paper="green").changed(noisy)),
    "gray ground is floor": gray_ground_is_floor,
    "one block on open ground": lambda: is_crossed_rightly(ground(OBSTACLES["a block"])),
    "a reduced maze on navy ground": lambda: solved(on_navy_ground().resized(0.6)),
    "a speck beside the dots": lambda: joins_dots(dotted(radius=7), box(95, 71, 97, 73, "lime")),
    "speck beside large marks is noise": speck_beside_large_marks_is_noise,
    "marks of a few pixels": lambda: joins_dots(small(), box(47, 23, 49, 25, "lime"), box(95, 95, 96, 96, "red")),
    "many red blocks are walls": many_red_blocks_are_walls,
    "red corner is wall": red_corner_is_wall,
    "a long red line is wall": lambda: is_wall(drawn_on(closed(), line(10, 72, 133, 72, color="red")), 24, 72),
    "small dots in tinted black": lambda: joins_dots(dotted(radius=2, ink=(12, 0, 0))),
    "small dots in navy": lambda: joins_dots(dotted(radius=2, ink="navy")),
    "a blue dot in navy": lambda: joins_dots(dotted((0, 60, 255), ink="navy")),
    "a dot with a gray ring": lambda: joins_dots(dotted().dot((1, 3), "gray", 7).dot((1, 3), "lime")),
    "a speck among thick walls": lambda: not is_wall(closed(seed=2, wall=14, margin=30).dot((1, 3), "lime", 1), 46, 46),
    "large photo is read once": large_photo_is_read_once,
    "noise at one pixel a cell": lambda: is_exact(cells(np.random.default_rng(0).random((80, 60)).T < 0.45)),
    "a decorated page": lambda: solved(small(margin=50).decorated()),
    "thick walls in a frame": lambda: solved(framed(small(wall=20, margin=40))),
    "notch is no opening": notch_is_no_opening,
    "a crack is no opening": lambda: solved(small(), box(120, 10, 120, 13, "white")),
    "sliver is no opening": sliver_is_no_opening,
    "an opening split by an arrow": lambda: (
        source_info_of(loaded(drawn_on(small(), line(48, 0, 48, 50, width=4)))).openings == 2
    ),
    "fishbone has no outside": fishbone_has_no_outside,
    "corridors survive tracing": corridors_survive_tracing,
    "a turned maze with a stroke at its gap": lambda: solved(drawn_on(small(), box(42, 10, 54, 13)).turned(3)),
    "a corridor of one long stroke": lambda: corridor_of_strokes_is_whole((20, 298)),
    "hut among obstacles is not the maze": hut_among_obstacles_is_not_the_maze,
    "a frame round a wide margin": lambda: solved(framed(small(margin=50))),
    "a heavy frame round a small maze": lambda: solved(
        small(margin=100).resized(0.5), ("rectangle", [6, 6, 154, 143], None, "black", 2)
    ),
    "a corridor of three strokes": lambda: corridor_of_strokes_is_whole((20, 120), (122, 200), (202, 298)),
    "a tiny room": lambda: is_wall(room(16, 16, box(5, 5, 8, 8, (110, 110, 110))), 0, 8),
    "a pale block in a room": lambda: is_wall(room(60, 60, box(20, 20, 30, 30, (180, 180, 180))), 0, 30),
    "gray on two sides": lambda: is_wall(
        room(60, 60, line(0, 59, 59, 59, 59, 9), box(20, 20, 30, 30), wall="gray"), 0, 30
    ),
    "navy up to the edge": lambda: is_exact(closed(wall=6, margin=0, ink="navy").dot((1, 3), "orange")),
    "an uneven dark ground": lambda: dark_ground_is_floor(wall=4, margin=14, lightest=60, room_at=28),
    "blurred gold on gray": lambda: (
        not is_wall(blurred(Drawing(gaps=False, ink="gold", paper=(40, 40, 40)), 2), 68, 44)
    ),
    "thick dark walls": lambda: is_exact(closed(wall=14, margin=0).resized(0.5)),
    "thin light walls": lambda: not is_wall(closed(margin=2, ink="white", paper="black"), 16, 16),
    "dots in thick light walls": lambda: solved(
        dotted(radius=3, seed=2, wall=14, margin=0, ink="white", paper="black")
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_it_is_read_rightly(kind):
    assert CASES[kind]()
