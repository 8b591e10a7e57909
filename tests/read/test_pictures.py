"""A generated maze is drawn, then spoilt as real pictures are. Its route must still visit the same rooms."""

import io
import itertools
import math
import struct
import warnings
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from mazefast import EndpointError, FormatError, generate, load, save

from support import oracle
from support.pictures import PITCH, Drawing, noisy, see_through

pytestmark = pytest.mark.once


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "PPM", "TIFF"])
@pytest.mark.parametrize("margin", [0, 30])
def test_file_formats(kind, margin):
    Drawing(margin=margin).check(kind)
    Drawing(margin=margin).changed(lambda picture: picture.convert("L")).check(kind)


SPOILT = {
    "thin": lambda seed: Drawing(seed, wall=1),
    "even": lambda seed: Drawing(seed, wall=12),
    "thick": lambda seed: Drawing(seed, wall=17),
    "navy on cream": lambda seed: Drawing(seed, ink="navy", paper="cornsilk"),
    "yellow on white": lambda seed: Drawing(seed, ink="gold"),
    "red on green": lambda seed: Drawing(seed, ink=(230, 60, 60), paper=(30, 160, 60)),
    "light on dark": lambda seed: Drawing(seed, ink="white", paper="black"),
    "light on dark, even": lambda seed: Drawing(seed, wall=12, margin=0, ink="white", paper="black"),
    "anti-aliased": lambda seed: Drawing(seed, wall=2).resized(0.55),
    "blurred": lambda seed: Drawing(seed).changed(lambda picture: picture.filter(ImageFilter.GaussianBlur(1.2))),
    "noisy": lambda seed: Drawing(seed).changed(noisy),
    "askew": lambda seed: Drawing(seed).turned(3),
    "askew and thin": lambda seed: Drawing(seed, wall=2).turned(-1.5).changed(noisy),
    "decorated": lambda seed: Drawing(seed, margin=70).decorated(),
    "decorated, askew": lambda seed: Drawing(seed, margin=70).decorated().turned(4),
    "irregular": lambda seed: Drawing(seed, notch=True),
    "dots": lambda seed: Drawing(seed, gaps=False).dot((1, 3), "lime").dot((17, 7), "red"),
    "dots on dark": lambda seed: (
        Drawing(seed, ink="white", paper="black", gaps=False).dot((1, 3), "lime").dot((17, 7), "red")
    ),
    "dots in the gaps": lambda seed: Drawing(seed).dot((0, 3), "blue", 8).dot((18, 7), "red", 8),
    "blue on black": lambda seed: Drawing(seed, ink=(30, 60, 255), paper="black"),
    "dark dots on gray": lambda seed: (
        Drawing(seed, wall=2, paper="gainsboro").dot((1, 3), "green", 7).dot((17, 7), "darkred", 7)
    ),
    "dots in a wide frame": lambda seed: Drawing(seed, margin=130).decorated().dot((1, 3), "green").dot((17, 7), "red"),
    "light in a wide frame": lambda seed: Drawing(seed, margin=130).decorated().changed(ImageOps.invert),
    "enlarged": lambda seed: Drawing(seed, wall=2, margin=70).resized(2.7),
    "dots in thick light walls": lambda seed: (
        Drawing(seed, 12, 130, "dodgerblue", "black", False).dot((1, 3), "lime").dot((17, 7), "red")
    ),
    "dots outside": lambda seed: Drawing(seed).dot((-1.4, 3), "green").dot((19.4, 7), "red"),
}


@pytest.mark.parametrize("kind", SPOILT)
@pytest.mark.parametrize("seed", [1, 2])
def test_spoilt_pictures(kind, seed):
    SPOILT[kind](seed).check()
    SPOILT[kind](seed).check("JPEG", quality=60)


@pytest.mark.parametrize(
    "change",
    [
        lambda picture: picture.convert("1"),
        lambda picture: picture.convert("P"),
        lambda picture: Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 200 + 3000),
        see_through("navy"),
        see_through("white"),
        lambda picture: see_through("black")(picture).convert("LA"),
        lambda picture: see_through("black")(picture).convert("P"),
    ],
)
def test_pixel_formats(change):
    Drawing().changed(change).check()


def test_specks_on_thin_colored_walls_are_not_marks():
    Drawing(628, 2, 130, "purple", gaps=False).dot((1, 3), "lime").dot((17, 7), "red").check("JPEG", quality=50)


def test_exif_rotation():
    exif = Image.Exif()
    exif[0x0112] = 6
    Drawing().changed(lambda picture: picture.transpose(Image.Transpose.ROTATE_90)).check("JPEG", exif=exif)


def test_green_is_the_start_wherever_it_is():
    solution = Drawing(gaps=False).dot((1, 3), "red").dot((17, 7), "green").check()
    assert solution.path[0, 0] > solution.path[-1, 0]


def rings(gaps, outer_gap=70):
    """Four circles. The way in spirals through a gap in each; the outermost has the gaps given."""
    picture = Image.new("L", (900, 900), 255)
    pen = ImageDraw.Draw(picture)
    for radius, angles in ((400, gaps), (320, [180]), (240, [0]), (160, [90])):
        box = [450 - radius, 450 - radius, 450 + radius, 450 + radius]
        pen.ellipse(box, outline=0, width=6)
        for angle in angles:
            half = math.degrees((outer_gap if radius == 400 else 70) / 2 / radius)
            pen.arc([box[0] - 2, box[1] - 2, box[2] + 2, box[3] + 2], angle - half, angle + half, 255, 10)
    pen.line([450, 52, 450, 132], 0, 6)
    stream = io.BytesIO()
    picture.resize((300, 300)).save(stream, "PNG")
    return io.BytesIO(stream.getvalue())


def test_a_round_maze_is_crossed_the_long_way_inside():
    path = load(rings([255, 285])).solve().path
    assert np.hypot(*(path - 150).T).max() < 136
    assert path[:, 0].max() > 250
    with pytest.raises(EndpointError, match=r"0 openings.*give a start .* and a goal"):
        load(rings([])).solve()


def test_a_round_maze_with_openings_three_corridors_wide():
    path = load(rings([225, 315], outer_gap=240)).solve().path
    assert np.hypot(*(path - 150).T).max() < 136
    assert path[:, 0].max() > 250


@pytest.mark.parametrize("margin", [0, 3])
@pytest.mark.parametrize("inverted", [False, True])
def test_one_pixel_per_cell_is_exact(margin, inverted, tmp_path):
    walls = generate(20, 15, seed=1).walls.copy()
    walls[0, 5] = walls[7, -1] = False
    Image.fromarray(np.pad(walls, margin) == inverted).save(tmp_path / "maze.png")
    maze = load(tmp_path / "maze.png")
    assert np.array_equal(maze.walls, np.pad(walls, margin, constant_values=True))
    assert maze.solve().steps == oracle.cheapest(walls, (0, 5), (7, 30))


@pytest.mark.parametrize("density", [0, 0.05, 0.3, 0.45])
def test_scattered_obstacles_are_read_pixel_for_pixel(density, tmp_path):
    walls = np.random.default_rng(0).random((60, 80)) < density
    Image.fromarray(~walls).save(tmp_path / "map.png")
    assert np.array_equal(load(tmp_path / "map.png").walls, walls)


def test_flags_override_the_guesses(tmp_path):
    Image.fromarray(np.uint8([[0, 100, 200, 255]])).save(tmp_path / "gray.png")
    assert load(tmp_path / "gray.png", threshold=50).walls.tolist() == [[1, 0, 0, 0]]
    assert load(tmp_path / "gray.png", threshold=201).walls.tolist() == [[1, 1, 1, 0]]
    assert load(tmp_path / "gray.png", threshold=150, invert=True).walls.tolist() == [[0, 0, 1, 1]]
    with pytest.raises(FormatError, match="--wall"):
        load(tmp_path / "gray.png", wall="#")


def test_the_route_is_drawn_on_the_picture_clear_of_its_walls(tmp_path):
    drawing = Drawing(ink="navy", paper="cornsilk")
    save(tmp_path / "solved.png", drawing.check())
    before, after = np.asarray(drawing.picture), np.asarray(Image.open(tmp_path / "solved.png"))
    route = np.argwhere((after == (0, 158, 115)).all(axis=2))
    assert drawing.rooms_of(route) == drawing.rooms
    assert len(route) > 3 * PITCH * len(drawing.rooms)
    for step in itertools.product((-3, 0, 3), repeat=2):
        assert (before[tuple((route + step).T)] != (0, 0, 128)).any(axis=1).all()
    assert (before != after).any(axis=2).mean() < 0.1


def test_a_15001_pixel_png_loads_quietly(tmp_path):
    picture = Image.new("1", (15001, 15001))
    ImageDraw.Draw(picture).line([7, 0, 7, 15000], 1)
    picture.save(tmp_path / "large.png", compress_level=1)
    limit = Image.MAX_IMAGE_PIXELS
    with warnings.catch_warnings(action="error"):
        maze = load(tmp_path / "large.png")
    assert (maze.start, maze.goal, limit) == ((0, 7), (15000, 7), Image.MAX_IMAGE_PIXELS)


def png_claiming(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(100))) + chunk(b"IEND")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (png_claiming(100_000), "limit"),
        (png_claiming(30_000), "header claims 30000 x 30000"),
        (png_claiming(100), "truncated"),
        (b"P5\n20000 20000\n255\n" + bytes(50), "header claims"),
        (b"\x89PNG\r\n", "truncated or damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_header_that_claims_too_much(content, message):
    with pytest.raises(FormatError, match=message):
        load(io.BytesIO(content))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "PPM"])
def test_half_a_file(kind):
    stream = io.BytesIO()
    Drawing().picture.save(stream, kind)
    with pytest.raises(FormatError, match="truncated"):
        load(io.BytesIO(stream.getvalue()[: stream.tell() // 2]))


@pytest.mark.once
def test_a_png_without_its_palette_is_damaged():
    stream = io.BytesIO()
    Image.new("L", (4, 4)).convert("P").save(stream, "PNG")
    data = stream.getvalue()
    begin = data.index(b"PLTE") - 4
    with pytest.raises(FormatError, match="no palette"):
        load(io.BytesIO(data[:begin] + data[begin + 12 + int.from_bytes(data[begin : begin + 4]) :]))
