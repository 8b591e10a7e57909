"""Text with a slip in it is read as the clean text is, or refused. It never becomes another maze."""

import re
from itertools import permutations

import numpy as np
import pytest

from mazefast import EndpointError, FormatError, parse
from mazefast._internal import source_info_of

from support.texts import HEX, MARKED, MAZE, UNMARKED, cells, drawn, is_the_maze, literal, typed, underscored

pytestmark = pytest.mark.once

QUOTED = "".join(f'  "{row}",\n' for row in typed().splitlines())
KINDS = {**MARKED, **UNMARKED, "bare rows": literal("{", "}")[1:-1], "quoted rows": QUOTED}
SLIPS = {
    "a note": "{}  // the top",
    "an arrow": "{}  <- start here",
    "a label": "first row: {}",
    "color": "\x1b[32m{}\x1b[0m",
    "an indent": " {}",
    "a blank line": "{}\n",
    "a stray letter": "{}q",
    "a NUL": "{}\0",
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_slip_in_any_row(kind):
    lines = KINDS[kind].rstrip("\n").split("\n")
    assert np.array_equal(parse(KINDS[kind]).walls, MAZE.walls)
    for name, slip in SLIPS.items():
        for place in {0, len(lines) // 2, len(lines) - 1}:
            try:
                maze = parse("\n".join([*lines[:place], slip.format(lines[place]), *lines[place + 1 :], ""]))
            except FormatError:
                continue
            assert np.array_equal(maze.walls, MAZE.walls), (name, place)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (typed().replace("\n", "  <- north\n", 1), "line 1 seems to be a row with a note"),
        ("## entrance #\n" + typed()[14:], "line 1 seems to be a row with a note"),
        (typed("1", "0", between=",")[:-1] + ",checked", "line 9 seems to be a row with a note"),
        (literal("{", "}")[1:-1].replace(", 1,", ", #DIV/0!,", 1), "line 1 is like a row"),
        (typed().replace("S", "\x1b[1;32mS\x1b[0m"), "line 2 has a terminal's color codes"),
        (drawn("+", "-", "|", 2).replace("\n", "\n  "), "line 1 sticks out"),
        ("#######\n#@ $ .#\n# $  .#\n#######", r"'\$'"),
    ],
    ids=lambda value: value[-20:],
)
def test_the_refusal_names_the_slip(text, message):
    with pytest.raises(FormatError, match=message):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        QUOTED,
        "String maze = " + " +\n".join(f'"{row}\\n"' for row in typed().splitlines()) + ";",
        "".join(f"print('{row}')\n" for row in typed().splitlines()),
        "\x1b[1mLevel one\x1b[0m\n" + typed(),
        "### A maze ###\n" + typed(),
        typed("#", ".") + "$",
        "9x13# o12 v.7\n" + typed(),
        "NO ./north.xpm\n\nF 10,10,10\nC 40,40,40\n\n" + typed("1", "0"),
        "\n".join(map(",".join, [*cells("X", "")[:4], [""] * 13, *cells("X", "")[4:]])),
    ],
    ids=lambda text: text[:12],
)
def test_it_is_still_the_maze(text):
    assert is_the_maze(parse(text))
    assert is_the_maze(parse(text, wall="#X1" if "o12" not in text else "#"))


def test_the_summary_names_the_lines_that_were_set_aside():
    assert source_info_of(parse("My maze\n9 13\n" + typed() + "\nby me")).summary.endswith("lines 1-2 and 13 set aside")


def test_an_empty_row_that_is_the_way_through_stays():
    assert parse("#,#,#\n,,\n#,#,#").solve().steps == 2


def test_a_short_row_with_its_own_mark_is_not_a_caption():
    assert parse("R ##\n#   #\n#   #\n## J#").shape == (4, 5)
    assert parse("# 2\nS   #\n#   #\n## E#").shape == (3, 5)


def test_an_at_sign_is_the_start():
    assert is_the_maze(parse(typed("#", " ", "@", "$")))


def test_underscores_that_have_lost_their_first_space():
    assert np.array_equal(parse(underscored().strip()).walls, MAZE.walls)


def test_rooms_are_read_though_what_is_beneath_them_is_not():
    maze = parse(HEX + "\nEntry: ['0', '0']\nExit: ['5', '3']")
    assert np.array_equal(maze.walls, MAZE.walls)
    with pytest.raises(EndpointError, match="beneath the rooms"):
        maze.solve()


@pytest.mark.parametrize("between", [",", ";", "\t", ", "])
@pytest.mark.parametrize(
    "above", [["9", "13", "1 1", "7 11"], ["9 13"], ["Labyrinthine"], ["1 1", "7 11"]], ids=" ".join
)
def test_a_spreadsheet_pads_the_lines_round_the_grid(between, above):
    for wall, floor in ("10", "01"):
        table = [(line.split() + [""] * 13)[:13] for line in above] + cells(wall, floor, "", "") + [["7", *[""] * 12]]
        assert np.array_equal(parse("\n".join(map(between.join, table)), wall=wall).walls, MAZE.walls)


def test_padding_in_quotes_and_a_fence_as_wide_as_a_row():
    assert parse('"3","",""\n"1","1","1"\n"0","0","0"\n"1","1","1"', wall="0").shape == (3, 3)
    assert parse("```tsv\nS\t\tX\tX\n\tX\t\t\nX\t\tX\tE\n```", wall="X").shape == (3, 4)


def sides_of_rooms(walls, bits):
    around = walls[:-1:2, 1::2], walls[1::2, 2::2], walls[2::2, 1::2], walls[1::2, :-1:2]
    return sum(bit * side for bit, side in zip(bits, around, strict=True))


@pytest.mark.parametrize("doors", [False, True])
def test_the_sides_of_rooms_are_not_taken_for_cells(doors):
    for bits in permutations((1, 2, 4, 8)):
        rooms = sides_of_rooms(MAZE.walls ^ doors, bits)
        texts = ["\n".join("".join(map("{:x}".format, row)) for row in rooms)] * (bits != (1, 2, 4, 8))
        rooms[0, 0] += 16  # a flag for the start
        for text in [*texts, str(rooms.tolist()), "\n".join(" ".join(map(str, row)) for row in rooms)]:
            for wall in (None, "0"):
                with pytest.raises(FormatError, match="four sides of each room"):
                    parse(text, wall=wall)


def test_wall_tiles_numbered_by_their_neighbors_are_cells():
    walls = np.pad(MAZE.walls, 1)
    around = walls[:-2, 1:-1], walls[1:-1, 2:], walls[2:, 1:-1], walls[1:-1, :-2]
    tiles = MAZE.walls * sum(side << place for place, side in enumerate(around))
    assert np.array_equal(parse(str(tiles.tolist()), wall="0", invert=True).walls, tiles > 0)


def test_a_wall_that_is_one_value_is_not_also_its_digits():
    assert parse("1,-1,0\n0,-1,0\n0,0,0", wall="-1").walls.sum() == 2
    assert parse("1,10,0\n0,10,0\n0,0,0", wall="10").walls.sum() == 2


def test_letters_that_compete_for_an_end_are_named():
    with pytest.raises(EndpointError, match="'A' and 'S' could each be an end"):
        parse("C _ B _\n_ B F _\n_ A _ S", wall="B").solve()


def test_of_two_symbols_for_walls_the_error_says_which_was_taken():
    field = "******\n*XX*X*\n**X***\n******"
    with pytest.raises(EndpointError, match=r"'\*' seems to be the wall; if 'X' is, give invert"):
        parse(field).solve()
    assert source_info_of(parse(field, invert=True)).summary == "'X' is wall, '*' is floor"


@pytest.mark.parametrize(("wall", "floor"), [("10", "1"), ("255", "7"), ("4", "16")])
def test_spaced_numbers_of_unequal_length_need_no_zero(wall, floor):
    assert np.array_equal(parse(typed(wall, floor, "", "", between=" "), wall=wall).walls, MAZE.walls)


def test_a_column_of_spaces_beside_open_ground_is_refused_if_it_changes_the_answer():
    rows = ["S #  ", "     ", " ### ", "  #E "]
    shortcut = " S  #  \n ## #  \n ## ## \n ##    \n #### #\n E     \n"
    for text in "\n".join(rows), "\n".join(row[::-1] for row in rows), shortcut, re.sub("[SE]", " ", "\n".join(rows)):
        with pytest.raises(FormatError, match=r"over the columns of spaces beside it.*--literal"):
            parse(text)
    assert parse("\n".join(rows), literal=True).solve((0, 0), (3, 3)).steps == 8
    stray = parse("S#  \n  E ")
    assert stray.shape == (2, 3)
    assert "spaces beside it set aside" in source_info_of(stray).summary
    assert is_the_maze(parse(typed().replace("\n", "  \n")))


@pytest.mark.parametrize("between", ["", ",", "\t"])
def test_an_empty_row_between_walls_is_floor(between):
    rows = ["#S# ", "#   ", "    ", "# ##", "#E##"]
    assert parse("\n".join(map(between.join, rows))).solve().steps == 4


def test_any_captions_round_any_grid():
    """Sizes of 10 and 11 and the cell 1,1 are among them, which are made of the digits that the rows are."""
    rng = np.random.default_rng(0)
    for wall, floor in (("#", " "), ("#", "."), ("1", "0"), ("0", "1"), ("1", " "), ("255", "0"), ("-1", "0"), "21"):
        for between in ("", " ", ",", ";", "\t", ", ")[len(wall) > 1 :]:
            for _ in range(12 * (between != floor)):
                walls = np.pad(rng.random(rng.integers(4, 10, 2)) < 0.3, 1, constant_values=True)
                height, width = map(str, walls.shape)
                above = [[], [[height, width]], [[height], [width]], [["My maze"]]][rng.integers(4)]
                below = [[], [["1", "1"], ["3", "4"]], [["the end"]]][rng.integers(3)]
                if between.strip(" ") and rng.integers(2):
                    for line in above + below:
                        line += [""] * (int(width) - len(line))
                join, grid = (between or " ").join, map(between.join, np.where(walls, wall, floor))
                text = "\n".join([*map(join, above), *grid, *map(join, below), ""])
                assert np.array_equal(parse(text, wall=wall).walls, walls), text


def test_a_size_as_wide_as_the_rows():
    assert parse("4 3\n010\n130\n101\n111\n1 1\n2 2", wall="0").shape == (4, 3)
    assert parse("10x4\n" + "0100\n0001\n" * 5).shape == (10, 4)
    assert parse("111\n1 1\n111\n1 1\n111").shape == (5, 3)
    assert parse("1 1\n111\n111\n111\n1 1").shape == (5, 3)


def test_a_size_with_a_comma_does_not_make_a_table():
    assert parse("5,4\n1111\n 1  \n1 1 \n1   \n1 11").walls[1].tolist() == [0, 1, 0, 0]


def test_an_empty_row_under_an_index_is_floor():
    assert parse(",0,1,2\n0,S,#,\n1,,,\n2,#,#,E").solve().steps == parse("0,1,2\nS,#,\n,,\n#,#,E").solve().steps == 4


@pytest.mark.parametrize(("wall", "floor"), [("W", "O"), ("TRUE", "FALSE"), ("1.0", "0.0"), ("255", "0")])
@pytest.mark.parametrize("indent", ["", "\t"])
def test_cells_two_spaces_apart(wall, floor, indent):
    rows = typed(wall, floor, between="  ").splitlines()
    assert is_the_maze(parse("9 x 13\n" + "".join(f"{indent}{row}\n" for row in rows), wall=wall))
