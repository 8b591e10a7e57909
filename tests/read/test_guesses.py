"""The readers say what they guessed, refuse a tie, and can be told to guess nothing."""

import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mazefast import EndpointError, FormatError, Maze, MazeError, generate, load, parse

from support.texts import MAZE, is_the_maze, typed

pytestmark = pytest.mark.once


def loaded(picture, **options):
    picture.save(stream := io.BytesIO(), "PNG")
    return load(io.BytesIO(stream.getvalue()), **options)


def pictured(walls, scale=10, margin=30):
    light = np.pad(~walls.repeat(scale, 0).repeat(scale, 1), margin, constant_values=True)
    return Image.fromarray(light).convert("RGB")


def test_a_maze_tells_how_it_was_read():
    maze = parse("A small maze\n" + typed())
    assert maze.reading == pickle.loads(pickle.dumps(maze)).reading == "'#' is wall, line 1 set aside"
    assert Maze([[0]]).reading is None


def test_literal_text_has_no_ends_and_loses_no_line():
    maze = parse("#S#\n# #\n   \n", literal=True)
    assert maze.walls.tolist() == [[True, False, True]] * 2 + [[False] * 3]
    assert maze.start is None
    assert maze.inflated(0).start is None


def test_a_literal_picture_keeps_its_outside():
    picture = pictured(generate(5, 5, seed=1, openings=True).walls)
    assert loaded(picture).walls[0, 0]
    assert np.array_equal(loaded(picture, literal=True).walls, ~np.array(picture.convert("1")))


@pytest.mark.parametrize(("wall", "floor", "start", "goal"), [("&", " ", "S", "E"), ("#", " ", "k", "z")])
def test_counts_and_places_tell_a_symbols_role(wall, floor, start, goal):
    assert is_the_maze(parse(typed(wall, floor, start, goal)))


def test_a_frequent_letter_is_no_end():
    maze = parse("#####\n#Saa#\n#a#a#\n#aaE#\n#####")
    assert (maze.start, maze.solve().steps) == ((1, 1), 4)


def test_a_tie_is_refused_and_its_advice_works():
    text = "qrq\nrqr\nqrr"
    with pytest.raises(FormatError, match="--wall"):
        parse(text)
    assert parse(text, wall="q").walls.sum() == 4


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("9 12\n" + typed(), "its size is given as 9 x 12"),
        (typed().replace("\n", "#\n", 1), "a wall too many"),
        (typed() + "\nMade for the class.\n#1 was first to solve it\n", "set aside"),
    ],
    ids=["size", "border", "notes"],
)
def test_a_slip_beside_a_whole_outer_wall_is_remarked_on(text, remark):
    maze = parse(text)
    assert is_the_maze(maze)
    assert remark in maze.reading


def test_layer_picks_one_of_several_mazes():
    text = "#####\n#S E#\n#####\n\n" + typed()
    assert parse(text, layer=1).shape == (3, 5)
    assert is_the_maze(parse(text, layer=2))
    with pytest.raises(FormatError, match="holds 2 mazes"):
        parse(text, layer=3)


def test_the_grid_in_json_is_the_list_that_looks_like_one():
    text = json.dumps({"route": MAZE.solve().path.tolist(), "grid": MAZE.walls.astype(int).tolist()})
    assert np.array_equal(parse(text).walls, MAZE.walls)


def test_shelves_on_open_ground_are_not_walled_in():
    picture = Image.new("RGB", (400, 300), "white")
    for left in range(60, 340, 50):
        ImageDraw.Draw(picture).rectangle([left, 50, left + 15, 250], "black")
    assert loaded(picture).solve((10, 10), (10, 390)).steps == 380


def test_a_central_chamber_is_the_goal_of_a_maze_with_one_gap():
    walls = generate(13, 13, seed=2).walls.copy()
    walls[11:16, 11:16] = walls[0, 1] = False
    route = loaded(pictured(walls)).solve()
    assert np.abs(route.path[-1] - (30 + 135)).max() < 15


def test_a_letter_under_a_given_end_is_floor():
    picture = pictured(generate(6, 6, seed=3).walls, 30)
    ImageDraw.Draw(picture).ellipse([68, 68, 82, 82], outline="black", width=2)
    assert loaded(picture).solve((69, 75), (375, 375))
    with pytest.raises(MazeError, match=r"round \(75, 75\) may be a letter or a sealed room.*--literal"):
        loaded(picture).solve((75, 75), (375, 375))


def test_a_blocked_maze_has_no_path_and_says_when_the_outside_would_give_one():
    walls = generate(6, 6, seed=3, openings=True).walls.copy()
    walls[6] = True
    maze = loaded(pictured(walls))
    assert not maze.solve()
    with pytest.raises(MazeError, match=r"outside the maze.*--literal"):
        maze.solve((45, 45), (145, 145))
    assert loaded(pictured(walls), literal=True).solve((45, 45), (145, 145))


def test_gaps_side_by_side_are_not_trusted_as_ends():
    walls = generate(20, 20, seed=3).walls.copy()
    walls[0, [1, 3]] = walls[1, 2] = False
    with pytest.raises(EndpointError, match="give a start"):
        loaded(pictured(walls)).solve()
