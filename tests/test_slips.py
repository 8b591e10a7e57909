"""Text with a slip in it is read as the clean text is, or refused. It never becomes another maze."""

import numpy as np
import pytest
from test_formats import HEX, is_the_maze
from test_text import MARKED, MAZE, UNMARKED, cells, drawn, literal, typed, underscored

from mazefast import EndpointError, FormatError, parse
from mazefast._core.internal import origin_of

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
        "9x13# o12 v.7\n" + typed(),
        "NO ./north.xpm\n\nF 10,10,10\nC 40,40,40\n\n" + typed("1", "0"),
        "\n".join(map(",".join, [*cells("X", "")[:4], [""] * 13, *cells("X", "")[4:]])),
    ],
    ids=lambda text: text[:12],
)
def test_it_is_still_the_maze(text):
    assert is_the_maze(parse(text)) and is_the_maze(parse(text, wall="#X1" if "o12" not in text else "#"))


def test_the_summary_names_the_lines_that_were_set_aside():
    assert origin_of(parse("My maze\n9 13\n" + typed() + "\nby me")).summary.endswith("lines 1-2 and 13 set aside")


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
