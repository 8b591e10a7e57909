"""Texts and files that lie near the line between two readings, or at a limit."""

import io
import re
import tracemalloc
from types import SimpleNamespace

import pytest

from mazefast import FormatError, load, parse, to_text

from support.pictures import Drawing
from support.texts import as_svg, drawn, is_the_maze, typed

pytestmark = pytest.mark.once


def the_maze(text):
    def check():
        assert is_the_maze(maze := parse(text)), to_text(maze)

    return check


def shaped(text, shape, **options):
    def check():
        assert parse(text, **options).shape == shape

    return check


def refused(text, message):
    def check():
        with pytest.raises(FormatError, match=re.escape(message)):
            load(io.StringIO(text))

    return check


def within(megabytes, read):
    """Return a check that reading takes no more memory than this."""

    def check():
        read()  # so that imports are not counted
        tracemalloc.start()
        try:
            read()
            assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
        finally:
            tracemalloc.stop()

    return check


def far_flung_sheet():
    book, stream = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    book.active["XFD1"] = book.active["A1025"] = 1
    book.save(stream)
    return stream.getvalue()


# What each input shows, and a check that it is read rightly.
CASES = {
    "a very long row with letters is no caption": shaped(
        "CD " * 101 + "#\n" + "S" + " " * 302 + "E", (2, 304), wall="#"
    ),
    "a very long rule above": the_maze("=" * 400 + "\n" + typed()),
    "a title and a banner over three rows": shaped("A small maze\n*******\n###\nS.E\n###", (3, 3)),
    "two dashes are a row": shaped("S#\n.E\n--", (3, 2)),
    "01 is a row and no ruler": shaped("01\n00\n10", (3, 2)),
    "a letter is no maze": refused("Dear Sir,\nhere is\nmy maze:\n#S E#", "no two"),
    "a title as wide as the rows": shaped("my own maze\nS....#....E\n...........", (2, 11)),
    "a banner of stars": the_maze("*" * 20 + "\n" + typed()),
    "a banner over a wall with a gap": shaped("*********\n#S#####\n#     #\n#####E#", (3, 7)),
    "a blank line on open ground is a row": shaped("S#\n\n#E\n #", (4, 2)),
    "ragged rows that lost their spaces": shaped("#####\n#S\n# #\n# #\n# #\n#  E\n#####\n", (7, 5)),
    "one row that begins with a number": shaped("1 ## 2", (1, 6), wall="#"),
    "three wide rows are meant": shaped("#    #\n" * 3 + "#  #\n" * 13, (16, 6)),
    "two mazes with gaps": refused("# ###\n#   #\n### #\n\n" * 2, "holds 2 mazes"),
    "line art with wide rooms": the_maze(drawn("+", "-", "|", 3)),
    "endless brackets": refused("[" * 100, "nested"),
    "an array that is not as declared": refused("int m[3][2] = {{0, 1}, {0, 0}};", "declared 3 x 2"),
    "a broken first row of an array": refused("{0, n/a, 0, 0\n" + "{0, 1, 0, 0},\n" * 3, "line 1 is like a row"),
    "a border with two gaps is the wall": shaped("WSWWW\nWOOOW\nWWWEW", (3, 5)),
    "one symbol for both ends": the_maze(typed("1", "0", "5", "5")),
    "a common letter is no item": refused(typed("1", "0").replace("000", "CCC", 4), "'C'"),
    "short rows of a table are padded": shaped("#," * 19 + "#\n" + "#,,#\n" * 9, (10, 20)),
    "an empty row among dots": shaped("1,1,1\n1,.,1\n,,\n1,.,1", (3, 3)),
    "one row with spaces for floor": shaped("S # E", (1, 5)),
    "a long run of digits is cells": shaped("0 111111\n0 100001\n0 111111", (3, 8)),
    "two rows that count up are no index": shaped("0,1\n0,0\n1,0", (3, 2)),
    "a maze in the middle of a sheet": shaped(",,,,,,\n,,X,X,X,,\n,,S,,E,,\n,,X,X,X,,", (3, 3)),
    "a short wall on an open sheet": shaped(",,,,\n,,1,,\nS,,1,,E", (3, 5)),
    "one hex digit is a symbol": shaped("FFF\nFFF", (2, 3), wall="F"),
    "a few powers of two are no rooms": shaped("[[2, 8], [4, 4], [1, 1]]", (3, 2), wall="1"),
    "blank lines before a Moving AI header": shaped("\n" * 20 + "type octile\nheight 1\nwidth 2\nmap\n.T", (1, 2)),
    "a Moving AI header that claims too much": refused(
        "type octile\nheight 50000\nwidth 50000\nmap\n", "over the limit"
    ),
    "Tiled's keys after long data": refused(
        '{"data": [' + "0, " * 9999 + '0], "tilewidth": 16, "width": 100}', "Tiled"
    ),
    "ends above and a note below": the_maze("1 1\n7 11\n\n" + typed() + "the end"),
    "a numbered heading": the_maze("#1 (2)\n" + typed()),
    "a table whose first row is short": shaped("#\n#,S,#\n#,,#\n#,E,#", (4, 3)),
    "a large table takes little memory": within(8.6, lambda: parse(("0,1," * 500 + "0\n") * 1000)),
    "a large colored picture takes little memory": within(
        15, lambda: Drawing(size=(4, 5), paper="yellow").resized(4).loaded()
    ),
    "a very long YAML": refused("image: a\n" + "# a long note\n" * 5000, "too long"),
    "deeply nested YAML": refused("image: " + "[" * 101, "deeply nested"),
}


@pytest.mark.parametrize("kind", CASES)
def test_it_is_read_rightly(kind):
    CASES[kind]()


@pytest.mark.parametrize(("size", "width"), [('width="13" height="9"', 512), ('width="5000" height="9"', 4096)])
def test_an_svg_is_drawn_at_a_size_that_can_be_solved(size, width):
    pytest.importorskip("resvg_py")
    assert parse(as_svg(size)).shape[1] == width


def test_fine_lines_in_a_pdf_are_walls():
    pytest.importorskip("pypdfium2")
    assert Drawing(wall=2, size=(4, 5)).loaded("PDF", resolution=600).solve().found


def test_a_sheet_is_refused_before_its_rows_are_padded():
    with pytest.raises(FormatError, match="over 16,777,216 cells"):
        load(io.BytesIO(far_flung_sheet()))


def test_an_endless_pipe_is_refused(monkeypatch):
    monkeypatch.setattr("mazefast._read.source.MAX_BYTES", 1 << 21)
    with pytest.raises(FormatError, match="over the limit of 2,097,152 bytes"):
        load(SimpleNamespace(read=lambda size: b"0" * size))
