"""Text that is less plain: what stands round a grid, symbols known by their part, rooms, sheets, SVG and PDF."""

import io
import json
import re
import zipfile

import numpy as np
import pytest
from PIL import Image

from mazefast import EndpointError, FormatError, generate, load, parse
from mazefast._internal import source_info_of

from support.texts import HEX, MAZE, PYAMAZE, as_svg, cells, is_the_maze, sides_of, typed

pytestmark = pytest.mark.once


GRIDS = {
    "#": typed(),
    "%": typed("%", "."),
    "1": typed("1", "0"),
    "1 ": typed("1", "0", between=" "),
    "1,": typed("1", "0", between=","),
    "1 blank": typed("1", " "),
}
ROUND_IT = {
    "rules": ("------- quiz -------\n====================\n", "\n" + "-" * 30 + "\nmy sum: 99\n" + "-" * 30),
    "a rule as wide as the grid": ("=" * 13 + "\n", "=" * 13 + "\n"),
    "a banner": ("*" * 20 + "\n", "*" * 20 + "\n"),
    "legend": ("", "\nS = start, E = end\n# = wall\n"),
    "count": ("0\n", ""),
    "count and size": ("1\n9 13\n", ""),
    "size on two lines": ("9\n13\n", ""),
    "ends above": ("1 1\n7 11\n", ""),
    "size and ends": ("13 9\n1 1\n11 7\n", ""),
    "size and ends in a line": ("9 13 7 11 3 5\n", ""),
    "ends below": ("", "7 11\n1 1\n"),
    "ends in brackets": ("", "\n(1, 1)\n(7, 11)\n"),
    "named ends": ("start 1 1\nend 7 11\n", ""),
    "marks below": ("", "\nS E\n"),
    "answer": ("", "\n42\n"),
    "ruler": ("0123456789012\n", ""),
}


@pytest.mark.parametrize("dressing", ROUND_IT)
@pytest.mark.parametrize("kind", GRIDS)
def test_what_stands_round_a_grid_is_never_cells(kind, dressing):
    above, below = ROUND_IT[dressing]
    for wall in (None, kind[0]):
        assert is_the_maze(parse(above + GRIDS[kind] + below, wall=wall))


@pytest.mark.parametrize("title", ["Stage_number1", "Level00000001", "ABCDEFGHIJKLM"])
def test_a_title_as_wide_as_the_grid(title):
    assert is_the_maze(parse(f"{title}\n{typed()}", wall="#"))


def test_rules_are_not_floor_but_empty_cells_are():
    assert not parse("=====\nS.#.E\n..#..\n-----", wall="#").solve()
    assert parse("S##E\n----").solve().steps == 5
    assert parse("S,,1,,E\n,,1,,\n,,,,\n").solve().steps == parse(",,,,\n,,1,,\nS,,1,,E").solve().steps == 8
    assert is_the_maze(parse("," * 12 + "\n" + typed("X", "", between=",") + "," * 12))


def test_numbered_rows():
    assert is_the_maze(parse("".join(f"{number:2} {row}\n" for number, row in enumerate(typed().splitlines(), 1))))


def test_a_row_is_never_a_size():
    assert parse("111 11111\n1       1\n1111111 1\n").solve().steps == 6


def test_ends_beside_the_grid_are_pointed_out():
    with pytest.raises(EndpointError, match="as in line 1"):
        parse("1 1\n7 11\n" + typed("#", " ", "", "")).solve()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (typed("1", "0", "2", "3", between=" "), "'2' is the start, '3' is the goal"),
        (typed("1", "0", "5", "5"), "'5' is the start, '5' is the goal"),
        (typed("1", "0", "m", "e"), "'m' is the start"),
        (typed("*", " ", "1", "2"), "'*' is wall"),
        (typed("X", "O", "A", "B"), "'O' is floor"),
        (typed("#", "*"), "'*' is floor"),
        (typed("*", "#"), "'*' is wall"),
        (typed("W", "P"), "'P' is floor"),
        (typed("1", "0", "P", "E").replace("000", "0C0", 4), "'C' walked over"),
    ],
)
def test_symbols_by_their_part(text, said):
    assert is_the_maze(maze := parse(text))
    assert said in source_info_of(maze).summary


def test_marks_are_found_with_flags_too():
    assert is_the_maze(parse(typed("1", "0", "2", "3"), wall="1"))
    assert is_the_maze(parse(typed("0", "1", "2", "3"), invert=True))


@pytest.mark.parametrize("opener", ["{", "(", "["])
def test_rows_with_no_outer_pair(opener):
    rows = [opener + ",".join(row) + {"{": "}", "(": ")", "[": "]"}[opener] for row in cells("1", "0", "", "")]
    for between in ("\n", ",\n", ","):
        assert is_the_maze(parse(between.join(rows)), (None, None))


def test_uneven_line_art_is_read_by_characters():
    assert parse("+--+---+\n|S |   |\n+  +   +\n|     E|\n+--+---+").solve().steps == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (typed("0", "1", "2", "3"), "--invert"),
        (typed("0", "1"), "--invert"),
        ("2 1 1 0\n0 0 1 0\n1 1 1 1\n1 1 0 3", "--invert"),
        ("OOOOO\nOSXEO\nOOXOO\nOOXOO\nOOOOO", "'O'"),
        (typed("1", "0").replace("000", "CCC"), "'C'"),
        (typed("1", "0").replace("111", "1W1", 1), "'W'"),
        (typed("1", "0", "2", "3").replace("000", "040", 1), "'4'"),
        (typed("Q", "R").replace("QQQ", "QRR"), "'Q' and 'R'"),
        (typed().replace("\n", "\nturn left here\n", 3), "line 2.*not a row"),
        ("9 13\n1 1\n7 11\n" + typed()[14:], "size as 9 x 13"),
        ("20\n" + typed(), "size as 20"),
        ("#," * 20000 + "#\n" + "#,,#\n" * 2000, "line 1 has 20001 cells"),
        ("#," * 100000 + "#\n" + "#,,#\n" * 40000, "over the limit"),
        ('<?xml version="1.0"?>\n<tileset name="a" tilewidth="8"/>', "Tiled tileset"),
        (json.dumps([[{"north": True, "east": False}]]), "room objects"),
        ("<!DOCTYPE html><html><svg></svg></html>", "HTML"),
    ],
    ids=lambda value: value[:12],
)
def test_what_could_be_read_two_ways_is_refused(text, message):
    with pytest.raises(FormatError, match=message):
        parse(text)


def test_one_that_seems_open_is_pointed_out():
    with pytest.raises(EndpointError, match="--invert"):
        parse(typed("0", "1", "", "")).solve()
    assert parse("00000\n0S1E0\n00000").solve().steps == 4


def test_formats_of_rooms():
    assert is_the_maze(parse(HEX + "\n0,0\n5,3\nSSEE\n"))
    assert is_the_maze(parse(HEX.lower()), (None, None))
    assert is_the_maze(parse(PYAMAZE), (MAZE.goal, MAZE.start))
    walls = generate(16, 16, seed=1).walls
    mouse = load(io.BytesIO(sides_of(walls)[::-1].T.astype(np.uint8).tobytes()))
    assert np.array_equal(mouse.walls, walls)
    assert mouse.start == (31, 1)
    assert mouse.goal == [(15, 15), (15, 17), (17, 15), (17, 17)]
    assert parse("FFFF\nF00F\nFFFF", wall="F").shape == (3, 4)


def zipped(name):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, "application/vnd.oasis.opendocument.spreadsheet")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((HEX + "\n0,0\n6,3").encode(), "outside"),
        (("F" + HEX[1:] + "\n0,0\n5,3").encode(), "disagree"),
        ((HEX[:-3] + "?").encode(), "beneath"),
        (PYAMAZE.encode()[: -17 * 4], "cut short"),
        (PYAMAZE.encode()[:-17], "23 of 4 x 6"),
        (PYAMAZE.encode()[:-3], "line 25"),
        (bytes([15] * 255), "256 bytes"),
        (zipped("mimetype"), "OpenDocument"),
        (zipped("grid.npy"), "npz"),
        (b"\x1f\x8b\x08\0", "compressed"),
        (b"%PDF-1.4\n", "PDF cannot be drawn"),
        (b"<svg><line", "SVG cannot be drawn"),
        (b"<svg></svg>", "no width"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_or_unread_formats(content, message):
    if content.startswith((b"%PDF", b"<svg")):
        pytest.importorskip("pypdfium2" if content[:1] == b"%" else "resvg_py")
    with pytest.raises(FormatError, match=message):
        load(io.BytesIO(content))


def test_an_encoding_may_be_named():
    assert is_the_maze(load(io.BytesIO(typed("█").encode("koi8-r")), encoding="koi8-r"))
    assert is_the_maze(load(io.StringIO(typed("█")), encoding="cp437"))
    for encoding in ("ascii", "no such thing", "hex"):
        with pytest.raises(FormatError, match="--encoding"):
            load(io.BytesIO(typed("█").encode()), encoding=encoding)


def workbook(rows, merged=()):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        book.active.append(row)
    for cells_merged in merged:
        book.active.merge_cells(cells_merged)
    book.save(stream := io.BytesIO())
    return io.BytesIO(stream.getvalue())


def test_spreadsheets():
    numbers = [[int(cell) if cell.isdigit() else cell for cell in row] for row in cells("1", "0")]
    assert is_the_maze(load(workbook(numbers)))
    assert is_the_maze(
        load(workbook([["My maze"], [], *([None, *(cell or None for cell in row)] for row in cells("X", ""))]))
    )
    assert load(workbook([[1.5, 2], [3, 4]]), cost=True).cost.tolist() == [[1.5, 2], [3, 4]]
    with pytest.raises(FormatError, match="colors"):
        load(workbook([["S", None, 0, "E"]]))
    with pytest.raises(FormatError, match="row 1 has a formula"):
        load(workbook([["S", "=D1", "E", 1]]))
    assert load(workbook([["S", 1, 1, 1], [], [], [1, 1, 1, "E"]])).solve().steps == 6
    with pytest.raises(FormatError, match="damaged"):
        load(io.BytesIO(workbook(numbers).getvalue()[:-99]))


def rewritten(stream, *changes):
    """The workbook as another program would have stored it."""
    with zipfile.ZipFile(stream) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for pattern, replacement in changes:
                content = re.sub(pattern, replacement, content)
            new.writestr(name, content)
    return io.BytesIO(result.getvalue())


def test_formulas_need_their_stored_results():
    rows, no_result, calculated = [["S", "=1*1", "E"], [0, 0, 0]], rb"<v ?/>|<v></v>", (rb'fullCalcOnLoad="1"', b"")
    assert load(rewritten(workbook(rows), (no_result, b"<v>1</v>"))).solve().steps == 4
    assert load(rewritten(workbook([*rows, [1, 1, 1]]), (no_result, b"<v>0</v>"), calculated)).solve().steps == 2
    blank = [["S", '=IF(1=2,1,"")', "E"], [1, 1, 1]]
    assert load(rewritten(workbook(blank), (rb'r="B1"', b'r="B1" t="str"'), calculated)).solve().steps == 2
    for uncalculated in (rewritten(workbook(rows), (no_result, b"<v>0</v>")), workbook(blank)):
        with pytest.raises(FormatError, match="row 1 has a formula with no stored result"):
            load(uncalculated)


def test_a_merged_cell_fills_its_range_unless_it_is_a_title():
    rows = [["My maze"], [], ["S", 1, None, "E"], [None, None, None, None], [None, None, None, None], [1]]
    maze = load(workbook(rows, merged=["A1:D1", "B3:C4", "A6:D6"]))
    assert maze.walls.astype(int).tolist() == [[0, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 0], [1, 1, 1, 1]]
    assert load(workbook([[1, 2.5]], merged=["A1:A2", "B1:B2"]), cost=True).cost.tolist() == [[1, 2.5]] * 2
    with pytest.raises(FormatError, match="over 16,777,216 cells"):
        load(rewritten(workbook([[1, 0]], merged=["A1:A2"]), (b"A1:A2", b"A1:XFD1048576")))


def test_a_cell_that_has_only_a_style_does_not_enlarge_a_sheet_of_costs():
    styled = b"</sheetData>", b'<row r="12"><c r="H12" s="0"/></row></sheetData>'
    assert load(rewritten(workbook([[1, 2], [3, 4]]), styled), cost=True).shape == (2, 2)


def test_parse_takes_lines_rows_and_costs():
    lines = typed().splitlines()
    for text in (lines, tuple(typed().splitlines(keepends=True)), list(map(list, lines)), np.array(lines)):
        assert is_the_maze(parse(text))
    assert parse(["19", "11"], cost=True).cost.tolist() == [[1, 9], [1, 1]]
    with pytest.raises(FormatError, match=r"Maze\(\) takes arrays"):
        parse(np.eye(3))


def test_a_last_row_of_two_numbers_is_a_row():
    assert parse("A,0\n0,0\n0,B\n9,9\n").walls[:, 0].tolist() == [0, 0, 0, 1]
    assert parse("3,2\nA,0\n0,1\n0,B\n").shape == (3, 2)


def test_keys_and_doors_are_not_ends():
    maze = parse("#########\n#a.@.A.f#\n#.###C#.#\n#c......#\n#########", wall="#")
    assert (maze.start, maze.goal) == (None, None)
    maze = parse("#########\n#a.S.A.b#\n#.###B#.#\n#......E#\n#########", wall="#")
    assert (maze.start, maze.goal) == ((1, 3), (3, 7))


def test_an_error_names_the_symbols_as_they_are_typed():
    with pytest.raises(FormatError, match="what 'a', 'b', 'c', 'd' and 'p' mean"):
        parse("Sabpa\nccdpE\nabcdd")


@pytest.mark.parametrize(
    ("size", "width"),
    [
        ('width="130" height="90" viewBox="0 0 13 9"', 130),
        ('viewBox="0 0 13 9"', 512),
        ('width="13" height="9"', 512),
        ('width="1e3" height="100%" viewBox="0,0,13,9"', 512),
        ('width="13in" height="9in" viewBox="0 0 13 9"', 1248),
        ('width="130000" height="90000" viewBox="0 0 13 9"', 4096),
    ],
)
def test_svg(size, width):
    pytest.importorskip("resvg_py")
    maze = parse(as_svg(size))
    middles = ((np.indices((9, 13)) + 0.5) * width / 13).astype(int)
    assert maze.shape[1] == width
    assert np.array_equal(maze.walls[tuple(middles)][1:-1], MAZE.walls[1:-1])
    assert maze.solve()


@pytest.mark.parametrize("name", ["black.png", "#black.png"])
@pytest.mark.parametrize(
    "element",
    [
        '<image href="{}" width="13" height="9"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="13" height="9" fill="none" filter="url(#f)"/>',
    ],
    ids=["image", "filter"],
)
def test_an_svg_does_not_follow_references(name, element, tmp_path, monkeypatch):
    pytest.importorskip("resvg_py")
    monkeypatch.chdir(tmp_path)
    Image.new("L", (9, 9)).save(name)
    size = 'width="13" height="9"'
    for reference in (name, tmp_path / name):
        assert np.array_equal(parse(as_svg(size, element.format(reference))).walls, parse(as_svg(size)).walls)
