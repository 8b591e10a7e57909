"""Mazes drawn as pictures, and the ways in which those are cluttered or spoilt."""

import io
import itertools
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from mazefast import generate, load

from support import oracle

PITCH = 24


class Drawing:
    """The picture, and a twin that numbers its rooms and goes through the same changes of shape."""

    def __init__(self, seed=1, wall=4, margin=30, ink="black", paper="white", gaps=True, notch=False, size=(9, 12)):
        walls = generate(*size, seed=seed).walls.copy()
        if notch:  # an L: a smaller maze, joined on below by one door
            extra = np.pad(generate(4, 5, seed=seed).walls[1:], ((0, 0), (0, 14)))
            walls = np.vstack([walls, extra])
            walls[18, 5] = False
        self.ends = (1, 3), (len(walls) - 2, 7)
        inside = walls | (np.indices(walls.shape) > np.reshape((18, 10), (2, 1, 1))).all(axis=0)
        steps = [oracle.distances(inside, end) for end in self.ends]
        self.numbers = np.zeros(walls.shape, np.int32)
        self.numbers[1::2, 1::2] = 1 + np.arange(self.numbers[1::2, 1::2].size).reshape(-1, size[1])
        self.rooms = set(self.numbers[steps[0] + steps[1] == steps[0][self.ends[1]]]) - {0}
        walls[0, 3] = walls[-1, 7] = not gaps
        self.wall, self.margin = wall, margin
        self.picture = ImageOps.colorize(Image.fromarray(self.stretched(walls) * np.uint8(255)), paper, ink)
        self.twin = Image.fromarray(self.stretched(self.numbers))

    def stretched(self, cells):
        for axis in (0, 1):
            cells = cells.repeat(np.resize([self.wall, PITCH - self.wall], cells.shape[axis]), axis)
        return np.pad(cells, self.margin)

    def center(self, cell):
        return tuple(self.margin + PITCH * place / 2 + self.wall / 2 for place in cell[::-1])

    def dot(self, cell, color, radius=5):
        x, y = self.center(cell)
        ImageDraw.Draw(self.picture).ellipse([x - radius, y - radius, x + radius, y + radius], color)
        return self

    def turned(self, degrees):
        self.picture = self.picture.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor="white")
        self.twin = self.twin.rotate(degrees, expand=True)
        return self

    def resized(self, factor):
        size = [int(side * factor) for side in self.picture.size]
        self.picture, self.twin = self.picture.resize(size), self.twin.resize(size, Image.Resampling.NEAREST)
        return self

    def changed(self, change):
        self.picture = change(self.picture)
        return self

    def decorated(self):
        pen, (x, y) = ImageDraw.Draw(self.picture), self.center((0, 3))
        pen.text((x + 30, y - 22), "Help the mouse to find the cheese", "black")
        pen.polygon([(x - 7, y - 22), (x + 7, y - 22), (x, y - 6)], "black")
        pen.rectangle([2, 2, self.picture.width - 3, self.picture.height - 3], outline="black", width=2)
        return self

    def loaded(self, kind="PNG", **options):
        stream = io.BytesIO()
        self.picture.save(stream, kind, **options)
        return load(io.BytesIO(stream.getvalue()))

    def check(self, kind="PNG", **options):
        maze = self.loaded(kind, **options)
        solution = maze.solve()
        assert maze.shape == self.twin.size[::-1]
        assert solution
        assert self.rooms_of(solution.path) == self.rooms
        return solution

    def rooms_of(self, path):
        """The rooms that a path is in or beside, since a shortest one grazes their corners."""
        twin = np.pad(self.twin, 2)
        visits = np.concatenate([twin[tuple((path + step).T)] for step in itertools.product((1, 2, 3), repeat=2)])
        return set(visits) - {0}


def noisy(picture):
    pixels = np.asarray(picture) + np.random.default_rng(0).normal(0, 12, (picture.height, picture.width, 3))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def see_through(color):
    def change(picture):
        result = Image.new("RGBA", picture.size, color)
        result.putalpha(ImageOps.invert(picture.convert("L")))
        return result

    return change


def marked(**options):
    return Drawing(margin=60, gaps=False, **options).dot((1, 3), "lime", 4).dot((17, 7), "red", 4)


def with_filled_ends(*arguments, **options):
    drawing = Drawing(*arguments, gaps=False, **options)
    for cell, color in zip(drawing.ends, ("green", "red"), strict=True):
        painted(drawing, color, cell)
    return drawing


def framed(drawing, color="black", thickness=2):
    width, height = drawing.picture.size
    ImageDraw.Draw(drawing.picture).rectangle([0, 0, width - 1, height - 1], None, color, thickness)
    return drawing


def on_ground(drawing, ink):
    """Its margin has the color of its walls."""
    return framed(drawing, ink, drawing.margin)


def painted(drawing, color, *cells):
    for row, col in cells:
        x, y = drawing.center((row, col))
        across, down = ((PITCH - drawing.wall if place % 2 else drawing.wall) / 2 for place in (col, row))
        ImageDraw.Draw(drawing.picture).rectangle([x - across, y - down, x + across - 1, y + down - 1], color)
    return drawing


def slanting(rows, cols):
    return 1 - (rows + cols > 0.9) / 2


def lit(light):
    def change(picture):
        rows, cols = np.indices(picture.size[::-1]) / max(picture.size)
        return Image.fromarray((np.asarray(picture) * light(rows, cols)[..., None] * (1, 0.95, 0.8)).astype(np.uint8))

    return change


def on_table(color, degrees, light=lambda rows, cols: 0.95 - 0.3 * cols, **options):
    drawing = Drawing(margin=60, **options)
    drawing.picture, drawing.twin = ImageOps.expand(drawing.picture, 70, color), ImageOps.expand(drawing.twin, 70)
    drawing.picture = drawing.picture.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=color)
    drawing.twin = drawing.twin.rotate(degrees)
    return drawing.changed(lit(light))


def marked_beside_a_line():
    drawing = marked(ink="navy", paper="cornsilk")
    ImageDraw.Draw(drawing.picture).rectangle([0, 0, 1, 999], "blue")
    return drawing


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


def small(margin=10, **options):
    """Walls begin at 10, 34, 58 and so on. The gaps lead to the rooms at x, y = 48, 24 and 96, 96."""
    return Drawing(size=(4, 5), margin=margin, **options)


def drawn_on(drawing, *strokes):
    """Each stroke is the name of one of Pillow's shapes, and its arguments."""
    for shape, *arguments in strokes:
        getattr(ImageDraw.Draw(drawing.picture), shape)(*arguments)
    return drawing


def loaded(drawing):
    drawing.picture.save(stream := io.BytesIO(), "PNG", compress_level=0)
    return load(io.BytesIO(stream.getvalue()))


def solved(drawing, *strokes):
    path = loaded(drawn_on(drawing, *strokes)).solve().path
    return len(path) > 0 and drawing.rooms_of(path) == drawing.rooms


def on_a_map(walls):
    """Return these walls as a robot's map, with cells of half a meter."""
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(np.where(walls, 0, 254).astype(np.uint8)).save(f"{folder}/map.pgm")
        fields = "resolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
        Path(folder, "map.yaml").write_text(f"image: map.pgm\n{fields}")
        return load(f"{folder}/map.yaml")
