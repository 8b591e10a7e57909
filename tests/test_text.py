"""One generated maze, typed in every way that people type them."""

import io
import json

import numpy as np
import pytest

from mazefast import FormatError, Maze, generate, load, parse

pytestmark = pytest.mark.once

MAZE = generate(4, 6, seed=2, loops=0.2)


def cells(wall="#", floor=" ", start="S", goal="E"):
    rows = np.where(MAZE.walls, wall, floor).tolist()
    rows[1][1], rows[-2][-2] = start or floor, goal or floor
    return rows


def typed(*symbols, between="", **named):
    return "".join(between.join(row) + "\n" for row in cells(*symbols, **named))


def literal(opener, closer, wall="1", floor="0", between=", ", lines=",\n  "):
    return opener + lines.join(opener + between.join(row) + closer for row in cells(wall, floor, "", "")) + closer


def drawn(post, across, down, room):
    def piece(row, col, cell):
        if row % 2 == 0:
            return post if col % 2 == 0 else (across if cell == "#" else " ") * room
        return (down if cell == "#" else " ") if col % 2 == 0 else cell.center(room)

    return "".join("".join(piece(r, c, cell) for c, cell in enumerate(row)) + "\n" for r, row in enumerate(cells()))


def boxed(compact):
    joints = " ╴╶─╵┘└┴╷┐┌┬│┤├┼"
    walls, lines = np.pad(MAZE.walls, 1), [list(line) for line in drawn("+", "─", "│", 3).splitlines()]
    for row, col in np.ndindex(5, 7):
        arms = walls[[2 * row + 1, 2 * row + 1, 2 * row, 2 * row + 2], [2 * col, 2 * col + 2, 2 * col + 1, 2 * col + 1]]
        lines[2 * row][4 * col] = joints[arms @ [1, 2, 4, 8]]
    return "\n".join(map("".join, lines[:: 1 + compact]))


def underscored():
    sides, floors = np.where(MAZE.walls[1::2], "|", " "), np.where(MAZE.walls[2::2], "_", " ")
    sides[:, 1::2] = floors[:, 1::2]
    return "\n".join([" _" * 6, *map("".join, sides)]) + "\n"


def indexed(header, first=0, between=","):
    rows = [[str(number), *row] for number, row in enumerate(cells("1", "0"), first)]
    return "\n".join(between.join(row) for row in [["", *header], *rows])


MARKED = {
    **{f"walls {wall}": typed(wall) for wall in "#%*Xx1█"},
    **{f"floor {floor}": typed("#", floor) for floor in ".-0"},
    **{f"marks {marks}": typed("#", " ", *marks) for marks in ("se", "SG", "sf", "AB", "ab")},
    **{f"between {between!r}": typed("1", "0", between=between) for between in (" ", "\t", ",", ";", ", ", "   ")},
    "pac-man": typed("%", " ", "P", "."),
    "shades": typed("█", "░"),
    "spaced": typed("#", "-", between=" "),
    "spaced blocks": typed("█", ".", between=" "),
    "spaced blanks": typed("#", " ", between=" "),
    "decimals": typed("1.0", "0.0", between=" "),
    "decimal commas": typed("1,0", "0,0", between=";"),
    "truth": typed("TRUE", "false", between=","),
    "255": typed("255", "0", between=" "),
    "quoted": typed('"1"', '"0"', '"S"', '"E"', between=","),
    "empty cells": typed("X", "", between=","),
    "trailing separators": typed("1", "0", between=",").replace("\n", ",\n"),
    "index": indexed(map(str, range(13))),
    "index of letters": indexed("ABCDEFGHIJKLM", 1, ";"),
    "index of names": indexed([f"V{number}" for number in range(1, 14)], 1),
    "header only": ",".join(map(str, range(13))) + "\n" + typed("1", "0", between=","),
    "spreadsheet title": "sep=,\nMy maze" + "," * 12 + "\n" + "," * 12 + "\n" + typed("1", "0", between=","),
    "strings": "maze = " + json.dumps(typed().splitlines(), indent=4),
    "c strings": "char maze[9][14] = {" + json.dumps(typed().splitlines())[1:-1] + "};",
    "characters": repr(cells()),
    "docstring": f'maze = """\n{typed()}"""\n',
    "plus 2": drawn("+", "-", "|", 2),
    "plus 3": drawn("+", "-", "|", 3),
    "plus 1": drawn("+", "-", "|", 1),
    "micromouse": drawn("o", "-", "|", 3),
    "boxes": boxed(False),
}
UNMARKED = {
    "python": "maze = " + literal("[", "]") + "  # 1 is wall",
    "tuples": literal("(", ")", "True", "False"),
    "json": json.dumps({"name": "a maze", "grid": MAZE.walls.tolist()}, indent=1),
    "c": "/* level [1] */\nstatic int maze[9][13] = " + literal("{", "}", lines=", // row\n") + ";",
    "java": "int[][] maze = new int[][]" + literal("{", "}") + ";",
    "c#": "var maze = new bool[9, 13] " + literal("{", "}", "true", "false") + ";",
    "c# jagged": "new[] " + literal("{", "}", lines=",\n new int[] "),
    "numpy str": str(MAZE.walls.astype(float)),
    "numpy repr": repr(MAZE.walls.astype(np.uint8)),
    "numpy wrapped": np.array2string(MAZE.walls, max_line_width=40),
    "savetxt": typed("1.000000000000000000e+00", "0.000000000000000000e+00", "", "", between=" "),
    "printed rows": "\n".join(map(str, MAZE.walls.astype(int).tolist())),
    "compact boxes": boxed(True),
    "underscores": underscored(),
    "plus signs": json.dumps(cells("+", ".", "", "")),
}
DRESSINGS = {
    "as it is": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "blank lines round": lambda text: f"\n\n{text}\n\n",
    "indented": lambda text: "".join(f"    {line}\n" for line in text.splitlines()),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "title": lambda text: f"Level 3 (the cellar)\n\n{text}",
    "comment": lambda text: f"# my first maze\n{text}",
    "size": lambda text: f"9 13\n{text}",
    "size in rooms": lambda text: f"Maze\n6x4\n{text}",
}


@pytest.mark.parametrize("kind", [*MARKED, *UNMARKED])
def test_every_kind_in_every_dressing(kind):
    ends = (MAZE.start, MAZE.goal) if kind in MARKED else (None, None)
    for name, dress in DRESSINGS.items():
        maze = parse(dress({**MARKED, **UNMARKED}[kind]))
        assert np.array_equal(maze.walls, MAZE.walls) and (maze.start, maze.goal) == ends, name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp437"])
def test_encodings(encoding):
    assert np.array_equal(load(io.BytesIO(typed("█").encode(encoding))).walls, MAZE.walls)


def test_stripped_spaces_are_an_opening():
    assert parse("#####\n    #\n### #\n#\n#####\n").solve().steps == 6


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("+-------+\n|S      |\n|-----  |\n|E      |\n+-------+", 12),
        ("+-------+\n|S  |  E|\n| | | | |\n| |   | |\n+-------+", 10),
        ("┌─────┬─────┐\n│ S   │   E │\n│     │     │\n│           │\n└─────┴─────┘", 12),
        ("+----+\n|S   |\n+-  -+\n|E   |\n+----+", 4),
        ("+-----+\n|S   E|\n+-----+", 4),
        ("+ - + - +\n| S |   |\n+   + - +\n|     E |\n+ - + - +", 4),
        ("┌───┬───┐\n    │   │\n│   ╵   │\n│        \n└───────┘", 6),
    ],
)
def test_a_drawing_keeps_every_way_through_it(text, steps):
    assert parse(text).solve().steps == steps


def test_a_row_of_spaces_at_the_edge_is_floor():
    assert parse("   \nS#E\n").solve().steps == parse("S#E\n   \n").solve().steps == 4


def test_rows_of_letters_are_not_a_title():
    assert parse("SOOO\nOXXO\nXXOE", wall="X").solve().steps == 5
    assert parse("SFFF\nFHFH\nFFFH\nHFFG", wall="H").goal == (3, 3)
    assert parse("SEEG\nHHHG", wall="H").goal is None


def test_several_goals():
    assert parse("G S  G").goal == [(0, 0), (0, 5)]


def test_flags_settle_what_is_unclear():
    assert parse("S*#\n.#E", wall="#").walls.tolist() == [[0, 0, 1], [0, 1, 0]]
    assert parse("S*#\n.#E", wall="#*").walls.tolist() == [[0, 1, 1], [0, 1, 0]]
    assert parse("9110\n0012", wall="0").walls.tolist() == [[0, 0, 0, 1], [1, 1, 0, 0]]
    assert parse("S10\n01E", invert=True).walls.tolist() == [[0, 0, 1], [1, 0, 0]]
    assert parse("WWWW\nS  W\nWWEW", wall="W").solve().steps == 3


def test_a_side_cropped_of_its_wall_has_no_openings():
    walls = generate(12, 12, seed=1).walls[:, 1:].copy()
    walls[0, 4] = walls[-1, 8] = False
    assert (Maze(walls).start, Maze(walls).goal) == ((0, 4), (24, 8))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n\n", "empty"),
        ("9110\n0012\n0800", "'2', '8' and '9'.*--wall"),
        ("S*#\n.#E", r"'#' and '\*'.*--wall"),
        ("SOOO\n.##.\n...E", "line 1.*'O'"),
        ("#S  #\n#-- #\n#E  #", "line 2.*'-'"),
        ("S E\n#G#", "'E' and 'G'"),
        ("0 1 0\n0 0\n0 1 0", "line 2 has 2 cells, but line 1 has 3"),
        ("010\n00\n010", "line 2 has 2 cells"),
        ("0,1,0\n0,,1\n0,1,0", "line 2 has an empty cell"),
        ("0,1,0\n0,nan,1\n0,1,0", "line 2.*nan"),
        ("9 12\n" + typed(), "line 1 gives the size as 9 x 12, but the grid is 9 x 13"),
        ("int m[9][12] = " + literal("{", "}"), "declared 9 x 12"),
        (typed()[:-6], "line 9 is cut short"),
        (typed() + "\n" + typed(), "line 11: a second maze"),
        (typed().replace("\n", "#\n", 1), "line 1 has 14 cells"),
        ("[[0, 1],\n [0]]", "line 2 has 1 cell,"),
        ("[[0, 1],\n [0, 0]", "text ends"),
        ("[[[0, 1]], [[0, 0]]]", "three dimensions"),
        ("a = [[0, 1]]\nb = [[0, 0]]", "line 2: here is a second array"),
        (str(np.zeros((50, 50))), "left out"),
        ("[[0, exit], [0, 1]]", "'exit'"),
        ("[" * 100_000, "nested"),
        ("+--+--+\n|   | |\n+--+--+", "line 2.*column 5.*out of line"),
        ("+--+--+\n| ?   |\n+--+--+", r"line 2: '\?'"),
    ],
    ids=lambda value: value[:20],
)
def test_unclear_or_damaged_text_is_refused(text, message):
    with pytest.raises(FormatError, match=message):
        parse(text)


@pytest.mark.parametrize("blank", ["\f", "\u3000\n", "\v\x1c \x85", "\u2003\n\u2028", "'\f'", "\f'\f)\f"])
def test_any_kind_of_blank_text_is_empty(blank):
    with pytest.raises(FormatError, match="empty"):
        parse(blank)
