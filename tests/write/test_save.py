"""Saving and drawing."""

import io
import os
import sys
from contextlib import contextmanager
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

import mazefast
from mazefast import FormatError, Maze, MazeError, generate, load, parse, save, to_text
from mazefast._read.notes import COLORS
from mazefast._write.writers import suffixes_for

from support import oracle

pytestmark = pytest.mark.once


def kinds_in(picture, scale):
    pixels = np.asarray(picture.convert("RGB"))[scale // 2 :: scale, scale // 2 :: scale]
    return (pixels[:, :, None] == COLORS).all(axis=3).argmax(axis=2)


def with_ends(solution):
    marks = solution.marked()
    marks[solution.maze.start], marks[solution.maze.goal] = 4, 5
    return marks


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".npy", ".png"])
def test_a_saved_maze_comes_back(suffix, tmp_path):
    mazes = [
        generate(1, 1),
        generate(4, 7, seed=1),
        Maze([[1]]),
        Maze([[0]]),
        Maze(np.zeros((3, 2))),
        Maze([[1, 0, 1, 0, 1]]),
    ]
    for seed in range(100):
        rng = np.random.default_rng(seed)
        grid = oracle.random_grid(rng, rng.integers(1, 5, 2) if seed % 2 else None)
        grid = np.pad(grid, int(seed % 3 == 0), constant_values=1)
        ends = [sorted(set(oracle.open_cells(rng, grid, rng.integers(3)))) or None for _ in range(2)]
        mazes.append(Maze(grid, start=ends[0], goal=ends[1]))
    for maze in mazes:
        is_solved = maze.start and maze.goal and suffix != ".csv"
        for subject in [maze, *([maze.solve(method="dfs", trace=True)] if is_solved else [])]:
            save(tmp_path / f"maze{suffix}", subject)
            back = load(tmp_path / f"maze{suffix}")
            assert np.array_equal(back.walls, maze.walls)
            assert (back.start, back.goal) == (maze.start, maze.goal)


def test_a_saved_solution_as_npy_gives_its_walls_back_and_its_marks_to_numpy(tmp_path):
    solution = generate(3, 3, seed=1).solve()
    save(tmp_path / "solved.npy", solution)
    assert np.array_equal(np.load(tmp_path / "solved.npy"), solution.marked())


def test_a_moving_ai_map_comes_back(tmp_path):
    maze = generate(3, 5, seed=1)
    save(tmp_path / "maze.map", maze)
    assert np.array_equal(load(tmp_path / "maze.map").walls, maze.walls)


def test_plain_and_colored_text():
    solution = parse("#####\n#S  #\n# #E#\n#####").solve(method="dfs", order="SENW", trace=True)
    assert to_text(solution) == "#####\n#S..#\n#~#E#\n#####"
    assert to_text(solution, color=True).splitlines()[1].count("\x1b[97;48;5;35m    \x1b") == 1


def test_png_shows_path_dead_ends_and_ends(tmp_path):
    solution = generate(6, 8, seed=2).solve(method="dfs", trace=True)
    save(tmp_path / "solved.png", solution, scale=5)
    assert np.array_equal(kinds_in(Image.open(tmp_path / "solved.png"), 5), with_ends(solution))


def test_a_png_that_was_painted_on_is_read_afresh(tmp_path):
    from PIL import PngImagePlugin

    save(tmp_path / "maze.png", generate(4, 4, seed=1), scale=10)
    picture, info = Image.open(tmp_path / "maze.png"), PngImagePlugin.PngInfo()
    info.add_text("mazefast", picture.info["mazefast"])
    picture.paste(1, (10, 40, 80, 43))
    picture.save(tmp_path / "maze.png", pnginfo=info)
    assert not load(tmp_path / "maze.png").solve()


def test_svg(tmp_path):
    solution = generate(6, 8, seed=2).solve(method="dfs", trace=True)
    save(tmp_path / "solved.svg", solution, scale=7)
    root = ElementTree.parse(tmp_path / "solved.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("119", "91")
    points = root.find("{*}polyline").get("points").split()
    assert (points[0], points[-1], len(points)) == ("1.5,1.5", "15.5,11.5", oracle.turns(solution.path) + 2)


@pytest.mark.parametrize("method", ["dfs", "bidfs", "bfs", "astar"])
def test_a_gif_has_bounded_frames_and_ends_on_the_answer(method, tmp_path):
    solution = generate(20, 25, seed=2).solve(method=method, trace=True)
    save(tmp_path / "search.gif", solution, scale=3)
    frames = [kinds_in(frame, 3) for frame in ImageSequence.Iterator(Image.open(tmp_path / "search.gif"))]
    assert 60 < len(frames) <= 120
    assert set(frames[0].flat) == {0, 1, 4, 5}
    assert np.array_equal(frames[-1], with_ends(solution))


@pytest.mark.parametrize("rooms", [5, 900])
def test_notebook_pictures_are_small_and_show_the_path(rooms):
    walls = np.zeros((2 * rooms, 3 * rooms), bool)
    walls[2:, rooms] = True
    maze = (
        Maze(walls, start=(9, 0), goal=(9, 3 * rooms - 1))
        if rooms < 100 or mazefast.backend() == "c"
        else generate(200, 9)
    )
    pictures = [Image.open(io.BytesIO(each._repr_png_())) for each in (maze, maze.solve(), maze.field(maze.goal))]
    assert all(max(picture.size) <= 640 for picture in pictures)
    assert [(kinds_in(picture, 1) == 2).sum() > 300 for picture in pictures[:2]] == [False, True]
    assert len(pictures[2].convert("RGB").getcolors(1 << 16)) > 15


WRITTEN = [
    *(("solution", suffix, "blocks") for suffix in suffixes_for("solution") if suffix != ".geojson"),
    *(("solution", suffix, "lines") for suffix in suffixes_for("solution", "lines")),
    *(("field", suffix, "blocks") for suffix in suffixes_for("field")),
    ("maze", ".map", "blocks"),
    ("route", ".geojson", "blocks"),
]


def subject_of(kind, suffix):
    pytest.importorskip(
        {".pdf": "reportlab", ".tif": "rasterio", ".tiff": "rasterio", ".geojson": "rasterio"}.get(suffix, "PIL")
    )
    if kind == "route":
        rasterio = pytest.importorskip("rasterio")
        with rasterio.open(
            stream := io.BytesIO(), "w", "GTiff", 4, 4, 1, "EPSG:32633", rasterio.Affine.scale(30), "uint8"
        ) as file:
            file.write(np.ones((1, 4, 4), "u1"))
        return load(io.BytesIO(stream.getvalue()), cost=True).solve((0, 0), (3, 3))
    maze = generate(30, 30, seed=1)
    return {"field": maze.field(maze.goal), "solution": maze.solve(), "maze": maze}[kind]


@contextmanager
def files_cut_at(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(("kind", "suffix", "style"), WRITTEN)
def test_a_write_that_fails_in_its_last_block_is_an_error_and_loses_nothing(kind, suffix, style, tmp_path):
    subject, target = subject_of(kind, suffix), tmp_path / f"old{suffix}"
    save(target, subject, style=style)
    whole = target.read_bytes()
    for missing in (1, 100):
        with pytest.raises(FormatError, match="cannot be written"), files_cut_at(len(whole) - missing):
            save(target, subject, style=style)
        assert target.read_bytes() == whole
        assert os.listdir(tmp_path) == [target.name]
    with open(target, "wb", buffering=0) as unbuffered, pytest.raises(OSError), files_cut_at(len(whole) - 1):
        save(unbuffered, subject, style=style)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    target = tmp_path / "maze.npy"
    target.write_bytes(b"old")

    def fill_the_disk(stream, array):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "save", fill_the_disk)
    with pytest.raises(FormatError, match=r"maze\.npy: cannot be written: No space"):
        save(target, generate(2, 2))
    assert target.read_bytes() == b"old"
    assert os.listdir(tmp_path) == ["maze.npy"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
def test_saving_keeps_a_files_mode_and_follows_its_link(tmp_path):
    (tmp_path / "real.txt").touch(0o600)
    (tmp_path / "link.txt").symlink_to("real.txt")
    save(tmp_path / "link.txt", generate(1, 1))
    assert (tmp_path / "real.txt").read_text() == "###\n#&#\n###\n"
    assert (tmp_path / "real.txt").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "subject", "options", "message"),
    [
        ("maze.jpg", [[0]], {}, r"'\.jpg'; use '\.png'"),
        ("none/maze.txt", [[0]], {}, "cannot be written"),
        ("maze.png", [[0]], {"scale": 0}, "scale is 0"),
        ("maze.png", [[0]], {"scale": 10**6}, "use scale=46340 or less"),
        ("maze.txt", [[0]], {"scale": 2}, "scale applies"),
        ("maze.gif", np.zeros((2100, 2100), bool), {}, "too large to animate.*save a .png"),
        ("maze.gif", np.zeros((2, 70000), bool), {}, "65,535 pixels a side.*save a .png"),
        ("maze.gif", np.zeros((1, 30000), bool), {"scale": 3}, "use scale=2 or less"),
        ("maze.html", np.zeros((2100, 2100), bool), {}, "too large to animate"),
        ("maze.svg", np.zeros((2100, 2100), bool), {}, "save a .png"),
    ],
)
def test_bad_saves(name, subject, options, message, tmp_path):
    with pytest.raises(MazeError, match=message):
        save(tmp_path / name, Maze(subject), **options)
    assert not os.listdir(tmp_path)


def test_a_trace_too_long_to_animate(tmp_path, monkeypatch):
    monkeypatch.setattr("mazefast._write.replay.MAX_EVENTS", 10)
    with pytest.raises(FormatError, match="too long to animate; the limit is 10"):
        save(tmp_path / "search.html", generate(9, 9).solve(trace=True))


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    with pytest.raises(MazeError, match=r"needs Pillow.*mazefast\[all\]"):
        save(tmp_path / "maze.png", generate(2, 2))
    assert generate(2, 2)._repr_png_() is None


@pytest.mark.once
@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
@pytest.mark.parametrize("suffix", [".txt", ".npy", ".png"])
def test_a_named_pipe_is_written_into(suffix, tmp_path):
    pipe, maze = tmp_path / f"pipe{suffix}", generate(3, 3, seed=1)
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(pipe, maze)
        assert np.array_equal(load(io.BytesIO(reader.read())).walls, maze.walls)
        assert pipe.is_fifo()


@pytest.mark.once
@pytest.mark.skipif(os.name == "nt" or os.getuid(), reason="only root may give a file away")
def test_a_file_keeps_its_owner(tmp_path):
    file = tmp_path / "maze.txt"
    file.touch()
    os.chown(file, 1234, 4321)
    save(file, generate(3, 3))
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 4321)
    assert load(file).shape == (7, 7)
