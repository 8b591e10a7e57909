"""The option `wall`, which names the values that are walls."""

import io

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import Maze, MazeError, load, solve

from support import oracle

VALUES = np.array([[1, 0, 1, 1], [1, 0, 7, 1], [1, 1, 1, 1]], np.uint8)
ENDS = (0, 0), (0, 3)


@pytest.mark.parametrize("wall", [0, [0, 7], {7}, range(1)])
@pytest.mark.parametrize("convert", [np.array, np.ndarray.tolist, np.float32])
def test_it_names_values_of_a_grid_or_else_of_the_costs(wall, convert):
    walls, given = np.isin(VALUES, [wall] if wall == 0 else list(wall)), convert(VALUES)
    assert np.array_equal(Maze(given, wall=wall).walls, walls)
    oracle.check(solve(given, *ENDS, wall=wall), walls, *ENDS)
    oracle.check(mazefast.solve_batch([given], *ENDS, wall=wall)[0], walls, *ENDS)
    oracle.check(solve(None, *ENDS, cost=given, wall=wall), walls, *ENDS, cost=VALUES)
    assert np.array_equal(mazefast.distance_batch([given], ENDS[0], wall=wall)[0], oracle.distances(walls, ENDS[0]))


def test_negative_rewards_letters_nan_and_a_phase_of_a_volume():
    assert solve(None, (0, 0), (0, 2), cost=[[1, -50, 1], [1, 2, 1]], wall=-50).cost == 5
    assert solve([list("aXb"), list("ccc")], (0, 0), (0, 2), wall="X").steps == 4
    assert Maze([[0.5, np.nan]], wall=np.nan).walls.tolist() == [[False, True]]
    phases = np.arange(24).reshape(2, 3, 4) % 3
    assert np.array_equal(Maze(phases, wall=[0, 2]).walls, phases != 1)


@pytest.mark.parametrize(
    ("grid", "wall", "message"),
    [([[1, np.nan]], 0, "NaN at"), ([[1, 0]], "#", "no array of symbols"), ([[1, 0]], object(), "must be the value")],
)
def test_what_it_cannot_mean_is_refused(grid, wall, message):
    with pytest.raises(MazeError, match=message):
        Maze(grid, wall=wall)


def as_text(separator):
    return lambda stream: np.savetxt(stream, VALUES, "%d", separator)


def as_sheet(stream):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in VALUES.tolist():
        book.active.append(row)
    book.save(stream)


FORMATS = {
    "digits": as_text(""),
    "csv": as_text(","),
    "json": lambda stream: stream.write(str(VALUES.tolist()).encode()),
    "npy": lambda stream: np.save(stream, VALUES),
    "png": lambda stream: Image.fromarray(VALUES).save(stream, "PNG"),
    "tiff": lambda stream: Image.fromarray(VALUES).save(stream, "TIFF"),
    "matlab": lambda stream: pytest.importorskip("scipy.io").savemat(stream, {"grid": VALUES}),
    "sheet": as_sheet,
    "asc": lambda stream: np.savetxt(
        stream, VALUES, "%d", header="ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1", comments=""
    ),
}


@pytest.mark.once
@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("wall", "named"), [(0, [0]), ([0, 7], [0, 7]), ("0,7", [0, 7])])
def test_it_is_the_same_word_in_every_format(name, wall, named):
    if name == "asc":
        pytest.importorskip("rasterio")
    FORMATS[name](stream := io.BytesIO())
    assert np.array_equal(load(io.BytesIO(stream.getvalue()), wall=wall).walls, np.isin(VALUES, named))
