"""An answer that rests on a reader's guess is refused."""

import io
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazefast
from mazefast import FormatError, Maze, generate, load, parse, save
from mazefast._cli import main
from mazefast._internal import source_info_of

pytestmark = pytest.mark.once
ENDS = (30, 30), (30, 170)


def loaded(picture, **options):
    picture.save(stream := io.BytesIO(), "PNG")
    return load(io.BytesIO(stream.getvalue()), **options)


def hall(stroke):
    """A room with a partition, which is black but for a stretch in the gray `stroke`, and has a door at its foot."""
    picture = Image.new("L", (200, 200), 255)
    pen = ImageDraw.Draw(picture)
    pen.rectangle([0, 0, 199, 199], outline=0, width=4)
    pen.rectangle([98, 0, 101, 160], 0)
    pen.rectangle([98, 20, 101, 40], stroke)
    return picture


@pytest.mark.parametrize(("stroke", "why"), [(185, "a faint stroke may be a wall"), (150, "a faint wall may be floor")])
def test_a_gray_stroke_that_decides_the_answer_is_pointed_at(stroke, why, tmp_path):
    maze = loaded(hall(stroke))
    save(tmp_path / "hall.npz", maze)
    for each in maze, Maze(maze, diagonal=True), pickle.loads(pickle.dumps(maze)), load(tmp_path / "hall.npz"):
        for ask in each.solve, each.solve_many, each.solve_any_angle, each.best_paths:
            with pytest.raises(FormatError, match=rf"{why} near \([234]\d, (99|100)\).*--threshold.*mazefast edit"):
                ask(*ENDS)
    with pytest.raises(FormatError, match=why):
        maze.solve(*ENDS, method="dfs")
    assert maze.solve((180, 30), (180, 170)).steps == 140


def test_the_place_to_look_at_is_not_where_the_route_only_grazes_a_blurred_wall():
    picture = hall(185)
    pen = ImageDraw.Draw(picture)
    pen.rectangle([0, 31, 80, 34], 0)
    pen.line([4, 30, 80, 30], 185)
    with pytest.raises(FormatError, match=r"near \(\d+, (9[89]|10[01])\)"):
        loaded(picture).solve((10, 10), (60, 170))


def test_the_users_word_ends_the_doubt():
    assert loaded(hall(185), threshold=200).solve(*ENDS).steps == 140 + 2 * 131
    assert loaded(hall(185), threshold=100).solve(*ENDS).steps == 140
    assert loaded(hall(185), literal=True).solve(*ENDS).steps == 140
    mended = loaded(hall(185))
    mended.update([(row, 100) for row in range(20, 41)], wall=True)
    assert mended.solve(*ENDS).steps == 140 + 2 * 131


def test_two_tones_and_our_own_drawings_are_not_checked(tmp_path):
    save(tmp_path / "ours.png", generate(4, 4, seed=1).solve())
    for maze in loaded(hall(0)), loaded(hall(0).convert("RGB")), load(tmp_path / "ours.png"):
        assert source_info_of(maze).unsure is None


def test_the_command_refuses_but_draws_what_it_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    hall(150).save("hall.png")
    assert main(["solve", "hall.png", "--start", "30,30", "--goal", "30,170", "-o", "read.png"]) == 2
    assert "--threshold" in capsys.readouterr().err
    with Image.open("read.png") as drawn:
        assert drawn.getpixel((100, 30)) == drawn.getpixel((100, 100)) != drawn.getpixel((60, 100))


@pytest.mark.parametrize("gap", [12, 20, 30, 45])
def test_a_wide_gap_in_a_round_wall_is_one_gap(gap):
    picture = Image.new("L", (520, 520), 255)
    for ring, radius in enumerate(range(240, 59, -30)):
        door, middle = (1500 / radius, 90 + 140 * ring) if ring else (gap, 270)
        box = [260 - radius] * 2 + [260 + radius] * 2
        ImageDraw.Draw(picture).arc(box, middle + door / 2, middle - door / 2 + 360, 0, 4)
    maze, ends = loaded(picture), ((8, 260), (260, 260))
    assert maze.solve()[-1] == pytest.approx((260, 260), abs=5)
    if gap > 20:
        with pytest.raises(FormatError, match="--literal"):
            maze.solve(*ends)
    else:
        assert maze.solve(*ends).steps == pytest.approx(loaded(picture, literal=True).solve(*ends).steps, abs=5)


def test_a_street_is_not_walled_off_in_silence():
    house = Image.new("L", (600, 400), 255)
    pen = ImageDraw.Draw(house)
    for left in 100, 200, 300, 400:
        for top in 80, 200:
            pen.rectangle([left, top, left + 104, top + 124], outline=0, width=5)
    for x, y in (
        (200, 140),
        (300, 140),
        (400, 140),
        (200, 260),
        (400, 260),
        (150, 200),
        (450, 200),
        (150, 320),
        (450, 320),
    ):
        pen.rectangle([x - 20, y - 20, x + 20, y + 20], 255)
    with pytest.raises(FormatError, match="--literal"):
        loaded(house).solve((370, 150), (370, 450))
    assert loaded(house, literal=True).solve((370, 150), (370, 450)).steps == 300


@pytest.mark.parametrize("style", ["stroke:var(--wall)", "stroke:black;vector-effect:non-scaling-stroke"])
def test_an_svg_whose_walls_cannot_be_drawn_is_refused(style):
    with pytest.raises(FormatError, match="export it as a PNG"):
        parse(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9" style="{style}"/></svg>')


def test_no_path_in_a_text_needs_sure_walls():
    text = "**S**\n*****\n*---*\n*****\n**E**"
    for maze in parse(text), pickle.loads(pickle.dumps(parse(text))):
        with pytest.raises(FormatError, match=r"'\*' is wall, but that is a guess.*--wall"):
            maze.solve()
    assert parse(text, wall="-").solve().steps == 8
    assert not parse(text, wall="*").solve()
    assert not parse("S.#.E").solve()
    assert not parse("*******\n*S * E*\n*  *  *\n*******").solve()


def test_an_array_without_floor_is_refused_with_its_values(tmp_path):
    np.save(tmp_path / "rewards.npy", [[-1, -10], [-1, 5]])
    with pytest.raises(FormatError, match=r"-10, -1, 5.*--wall"):
        load(tmp_path / "rewards.npy")
    assert load(tmp_path / "rewards.npy", wall=-10).solve((0, 0), (1, 1)).steps == 2
    save(tmp_path / "solid.npy", Maze([[1, 1]]))
    assert load(tmp_path / "solid.npy").walls.all()


def test_a_list_of_rooms_is_given_no_flag_that_cannot_work():
    with pytest.raises(FormatError, match="list of rooms") as refusal:
        mazefast.parse('{"rooms": [\n{"x": 0, "y": 0, "exits": "e"},\n{"x": 1, "y": 0, "exits": "w"}]}')
    assert "--" not in str(refusal.value)
