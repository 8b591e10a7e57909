"""Loading what was saved answers as the maze did, or is refused."""

import io
import os
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from mazefast import FormatError, Frame, Maze, MazeError, generate, load, rules, save

from support import oracle
from support.pictures import on_a_map

pytestmark = pytest.mark.once
SUFFIXES = ["npz", "npy", "png", "svg", "txt", "csv", "map", "gif"]
SUFFIXES += ["pdf"] * bool(find_spec("reportlab") and find_spec("pypdfium2"))
OPTIONS = "shape", "diagonal", "moves", "spacing", "step_cost", "wrap", "links", "frame"
WALLS = np.arange(9)[:, None] * (np.arange(12) == 5) % 8 > 0
ENDS = {"start": (1, 1), "goal": (1, 10)}


def saved(subject, suffix, **options):
    save(stream := io.BytesIO(), subject, format=suffix, **options)
    return stream.getvalue()


def loaded(data, **options):
    return load(io.BytesIO(data), **options)


def check_same(back, maze):
    assert {name: getattr(back, name) for name in OPTIONS} == {name: getattr(maze, name) for name in OPTIONS}
    assert np.array_equal(back.walls, maze.walls)
    assert np.array_equal(back.field(maze.goal).distance, maze.field(maze.goal).distance)


def random_maze(seed):
    rng = np.random.default_rng(seed)
    grid = (rng.random(rng.integers(2, 9, 3 if seed % 5 == 0 else 2)) < 0.2).astype(np.uint8)
    grid.flat[0] = 0
    options = oracle.random_options(rng, grid) if seed % 4 else {}
    start, goal = oracle.open_cells(rng, grid, 2, options.get("cost"))
    return Maze(grid, start=start, goal=goal, **options)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_kind_of_map_comes_back_or_is_refused(suffix):
    shapes = [generate(3, 6, shape=shape, seed=1) for shape in ("square", "hex", "round")]
    returned = 0
    for maze in [*map(random_maze, range(80)), *shapes, Maze(on_a_map(WALLS), **ENDS)]:
        for subject in maze, maze.solve():
            try:
                back = loaded(saved(subject, suffix))
            except FormatError:
                assert suffix != "npz"
                continue
            check_same(back, maze)
            assert suffix == "map" or (back.start, back.goal) == (maze.start, maze.goal)
            returned += 1
    assert returned >= {"gif": 0, "csv": 15, "map": 15, "txt": 30}.get(suffix, 60)


@pytest.mark.parametrize("suffix", [each for each in SUFFIXES if each in ("png", "svg", "pdf")])
@pytest.mark.parametrize("shape", ["square", "hex", "round"])
def test_thin_walls_give_their_maze_back(shape, suffix):
    maze = generate(4, 12, shape=shape, seed=1)
    check_same(loaded(saved(maze, suffix, style="round" if shape == "round" else "lines")), maze)


@pytest.mark.parametrize("suffix", ["npy", "txt", "csv", "map"])
def test_a_data_format_that_would_lose_costs_says_what_to_do(suffix, tmp_path):
    with pytest.raises(FormatError, match=r"cannot hold this maze's costs; save it as \.npz"):
        save(tmp_path / f"maze.{suffix}", Maze(WALLS, cost=np.full(WALLS.shape, 5)))
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("suffix", ["npy", "txt", "png", "gif"])
def test_a_drawing_that_lacks_something_is_loaded_only_as_literal(suffix):
    maze = Maze(WALLS, cost=np.ones(WALLS.shape), **ENDS)
    data = saved(maze.solve(), suffix, **({"scale": 1} if suffix in ("png", "gif") else {}))
    with pytest.raises(FormatError, match=r"mazefast drew it without.*--literal"):
        loaded(data)
    assert loaded(data, literal=True).walls[WALLS].all()


def test_pictures_of_fields_and_agents_are_no_mazes():
    maze = Maze(WALLS)
    for subject in maze.field((0, 0)), maze.crowd([(0, 0)], (0, 1)):
        with pytest.raises(FormatError, match="mazefast drew it without"):
            loaded(saved(subject, "png"))


@pytest.mark.parametrize("options", [{"wrap": True}, {"moves": "hex-odd-r"}])
def test_a_changed_drawing_does_not_pass_for_its_maze(options):
    picture, info = Image.open(io.BytesIO(saved(Maze(WALLS, **ENDS, **options), "png"))), PngImagePlugin.PngInfo()
    info.add_text("mazefast", picture.info["mazefast"])
    picture.paste(1, (30, 30, 60, 33))
    picture.save(painted := io.BytesIO(), "PNG", pnginfo=info)
    edited = saved(Maze(WALLS, **ENDS, **options), "svg").replace(b"<rect", b'<path d="M0 3h9v1z"/><rect')
    for data in painted.getvalue(), edited:
        with pytest.raises(FormatError, match="--literal"):
            loaded(data)


def test_a_map_has_its_true_type():
    assert [saved(Maze(WALLS, diagonal=each), "map").split()[1] for each in (False, True)] == [b"tile", b"octile"]
    with pytest.raises(FormatError, match="rule for corners"):
        saved(Maze(WALLS, diagonal="cut"), "map")
    with pytest.raises(FormatError, match="not its two openings"):
        saved(Maze(generate(3, 3, seed=1, openings=True), start=(3, 3)), "map")


@pytest.mark.parametrize("suffix", ["csv", "map"])
def test_a_solution_is_never_saved_without_its_route(suffix):
    with pytest.raises(FormatError, match=rf"cannot save a solution as '\.{suffix}'.*'\.npz'"):
        saved(Maze(WALLS, **ENDS).solve(), suffix)


def test_numpy_opens_a_npz_without_pickle():
    maze = Maze(WALLS, cost=np.where(np.eye(9, 12, 3), np.inf, np.float32(2)), **ENDS)
    solution = maze.solve(rules=rules.turns(1))
    arrays = dict(np.load(io.BytesIO(saved(solution, "npz")), allow_pickle=False))
    assert np.array_equal(arrays["walls"], WALLS)
    assert np.array_equal(arrays["path"], solution.path)
    assert np.array_equal(arrays["cost"], maze.cost)


def test_a_npz_keeps_an_end_that_was_walled_in_and_a_frame():
    maze = Maze(on_a_map(WALLS), **ENDS)
    maze.update(maze.start, wall=True)
    back = loaded(saved(maze, "npz"))
    assert (back.start, back.frame) == (maze.start, Frame(0.5, (1, 2, 0), WALLS.shape))
    with pytest.raises(MazeError, match="on a wall"):
        back.solve()


def test_a_damaged_or_foreign_npz_is_refused():
    whole = saved(random_maze(1), "npz")
    for size in range(60, len(whole), 37):
        with pytest.raises(FormatError, match="truncated or damaged"):
            loaded(whole[:size])
    arrays = dict(np.load(io.BytesIO(whole)))
    for changes, message in (
        ({"version": 99}, "newer mazefast"),
        ({"note": "{"}, "damaged"),
        ({"cost": -np.ones(1)}, "cost"),
    ):
        np.savez(stream := io.BytesIO(), **arrays | changes)
        with pytest.raises(FormatError, match=message):
            loaded(stream.getvalue())


def test_a_plain_array_is_saved_as_walls_unless_it_holds_more():
    for grid in WALLS, WALLS.tolist(), 255 * WALLS:
        assert np.array_equal(loaded(saved(grid, "csv")).walls, WALLS)
    with pytest.raises(MazeError, match=r"3 different values.*Maze\(None, cost=array\)"):
        saved([[0, 1], [5, 1]], "npy")


def test_any_open_file_is_written_with_a_format():
    save(text := io.StringIO(), generate(1, 1), format=".TXT")
    assert text.getvalue() == "###\n#&#\n###\n"
    with pytest.raises(FormatError, match="give format"):
        save(io.BytesIO(), generate(1, 1))
    with pytest.raises(FormatError, match="binary mode"):
        save(io.StringIO(), generate(1, 1), format="png")


@pytest.mark.parametrize("suffix", [each for each in SUFFIXES if each in ("png", "svg", "pdf")])
def test_a_title_may_hold_a_no_break_space(suffix):
    maze = generate(2, 2, seed=1)
    check_same(loaded(saved([maze.solve()], suffix, titles=["Niveau\xa01\u202f!"])), maze)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_a_temporary_copy_is_no_more_readable_than_its_target(tmp_path, monkeypatch):
    (target := tmp_path / "private.txt").touch(0o600)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda number: modes.append(os.fstat(number).st_mode & 0o777))
    save(target, generate(2, 2))
    assert modes == [0o600]


def test_routes_in_one_picture_share_one_copy_of_the_map(monkeypatch):
    solutions = Maze(np.zeros((50, 50))).solve_many([(row, 0) for row in range(50)], (5, 5))
    monkeypatch.delattr(type(solutions[0]), "marked")
    assert loaded(saved(solutions, "png")).goal == [(5, 5)] * 50
