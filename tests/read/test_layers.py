"""Files of other programs that hold several arrays or list their cells: MATLAB, workbooks and Moving AI's volumes."""

import io
import struct

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from mazefast import FormatError, load, parse

pytestmark = pytest.mark.once
WALLS = np.random.default_rng(0).random((4, 6)) < 0.4


def as_mat(**variables):
    scipy.io.savemat(stream := io.BytesIO(), variables, do_compression=True)
    return io.BytesIO(stream.getvalue())


@pytest.mark.parametrize("grid", [WALLS, WALLS * 1.0, scipy.sparse.csc_matrix(WALLS * 1.0)], ids=type)
def test_matlab_gives_its_one_matrix(grid):
    assert np.array_equal(load(as_mat(start=[1, 1], title="my maze", world=grid)).walls, WALLS)


def test_layer_chooses_a_matlab_variable():
    variables = {"world": WALLS, "effort": WALLS + 1.5}
    assert np.array_equal(load(as_mat(**variables), layer="effort", cost=True).cost, WALLS + 1.5)
    assert np.array_equal(load(as_mat(**variables), layer=1, invert=True).walls, ~WALLS)
    for stream, message in (
        (as_mat(**variables), r"--layer.*'world'.*'effort'"),
        (as_mat(start=[1, 1]), "none of its variables"),
        (io.BytesIO(as_mat(world=WALLS).getvalue()[:-20]), "truncated"),
        (as_mat(world=scipy.sparse.csc_matrix((40000, 40000))), "limit"),
        (io.BytesIO(b"MATLAB 7.3 MAT-file"), "-v7"),
    ):
        with pytest.raises(FormatError, match=message):
            load(stream)


def test_a_matlab_part_of_no_known_type_is_refused():
    scipy.io.savemat(stream := io.BytesIO(), {"w": WALLS * 1.0})
    doubles = bytes([9, 0, 0, 0, 192, 0, 0, 0])
    for kind in (0, 14, 200):
        with pytest.raises(FormatError, match=f"damaged.*type {kind}"):
            load(io.BytesIO(stream.getvalue().replace(doubles, bytes([kind]) + doubles[1:])))


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [([2, 1], [2, 10**8]), *(([0, 1, 2], [0, far, count]) for far in (10**8, -(10**8)) for count in (2, 0, -1))],
    ids=str,
)
def test_a_sparse_matlab_matrix_that_points_outside_itself_is_refused(sound, damaged):
    scipy.io.savemat(stream := io.BytesIO(), {"w": scipy.sparse.csc_matrix([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]])})
    head, _, tail = stream.getvalue().rpartition(np.int32(sound).tobytes())
    with pytest.raises(FormatError, match="damaged"):
        load(io.BytesIO(head + np.int32(damaged).tobytes() + tail))


def test_a_moving_ai_volume():
    maze = parse("voxel 2 3 4\r\n1 2 3\r\n\r\n0 0 1\r\n")
    assert maze.shape == (2, 3, 4)
    assert np.argwhere(maze.walls).tolist() == [[0, 0, 1], [1, 2, 3]]
    for text, message in (
        ("2 2 2\n1 1", "line 2"),
        ("2 2 2\n0 0 0\n1 2 1", "line 3.*outside"),
        ("999 999 999", "limit"),
    ):
        with pytest.raises(FormatError, match=message):
            parse(f"voxel {text}")


def test_only_an_octile_moving_ai_map_has_diagonals():
    body = "\nheight 2\nwidth 2\nmap\n..\n..\n"
    assert [parse(f"type {kind}{body}").diagonal for kind in ("octile", "tile")] == [True, False]
    with pytest.raises(FormatError, match="which lines are shifted"):
        parse(f"type hex{body}")
    with pytest.raises(FormatError, match="does not say how to move"):
        parse(f"type other{body}")


def test_layer_is_refused_where_there_are_none():
    with pytest.raises(FormatError, match=r"layer .* does not apply"):
        load(io.StringIO("type octile\nheight 1\nwidth 1\nmap\n.\n"), layer=1)


def test_a_matlab_string_beside_the_grid_is_passed_over():
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    scipy.io.savemat(stream := io.BytesIO(), {"grid": np.eye(3)})
    header, grid = stream.getvalue()[:128], stream.getvalue()[128:]
    names = b"".join(element(1, name) for name in (b"title", b"MCOS", b"string"))
    string = element(14, element(6, struct.pack("<II", 17, 0)) + names + grid)  # 17 is the class of objects
    assert np.array_equal(load(io.BytesIO(header + string + grid)).walls, np.eye(3))


def test_a_workbook_of_several_mazes_needs_a_layer():
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.title = "Notes"
    book.active.append(["Solve these by Friday"])

    def loaded(**options):
        book.save(stream := io.BytesIO())
        return load(io.BytesIO(stream.getvalue()), **options)

    for name, middle in ("Easy", 0), ("Hard", 1):
        sheet = book.create_sheet(name)
        for row in ["S", middle, "E"], [0, 1, 0], [0, 0, 0]:
            sheet.append(row)
        if name == "Easy":
            assert loaded().solve().steps == 2
    with pytest.raises(FormatError, match=r"--layer.*'Easy'.*'Hard'"):
        loaded()
    assert [loaded(layer=layer).solve().steps for layer in ("Easy", "Hard", 3)] == [2, 6, 6]
