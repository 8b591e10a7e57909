"""Polylines and continuous fields, as files."""

import json

import numpy as np
import pytest
from PIL import Image

from mazefast import Maze, MazeError, load, save
from mazefast._grid.codes import ON_PATH

pytestmark = pytest.mark.once


def test_a_line_is_drawn_between_its_points_and_its_picture_opens_again(tmp_path):
    maze = Maze(np.pad(np.ones((6, 3)), ((6, 0), (8, 9))))
    line = maze.solve_any_angle((10, 1), (10, 18))
    save(tmp_path / "line.png", line, scale=20)
    middles = ((line.points[1:] + line.points[:-1]) / 2 + 0.5) * 20 - 1
    assert (np.asarray(Image.open(tmp_path / "line.png"))[tuple(middles.astype(int).T)] == ON_PATH).all()
    assert np.array_equal(load(tmp_path / "line.png").walls, maze.walls)
    for subject in (
        line,
        maze.continuous_field((0, 0)),
        Maze(np.zeros((3, 4, 5))).continuous_field((0, 0, 0)).path_from((2, 3, 4)),
    ):
        assert subject._repr_png_().startswith(b"\x89PNG")
    maze.update((0, 0), wall=True)
    with pytest.raises(MazeError, match="this Polyline is stale"):
        save(tmp_path / "line.png", line)


def test_on_a_raster(tmp_path):
    rasterio = pytest.importorskip("rasterio")
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.01, 0, 10, 0, -0.01, 50)}
    with rasterio.open(tmp_path / "flat.tif", "w", width=50, height=9, count=1, dtype="uint8", **place) as file:
        file.write(np.ones((9, 50), np.uint8), 1)
    maze = load(tmp_path / "flat.tif", cost=True)
    field = maze.continuous_field((8, 48))
    save(tmp_path / "line.geojson", line := field.path_from((2, 0)))
    assert np.allclose(maze.frame.to_world(line), [[10.005, 49.975], [10.485, 49.915]])
    points = json.loads((tmp_path / "line.geojson").read_text())["features"][0]["geometry"]["coordinates"]
    assert np.allclose(points, np.linspace(*maze.frame.to_world(line), 4))
    save(tmp_path / "field.tif", field)
    with rasterio.open(tmp_path / "field.tif") as file:
        assert (file.read(1).tolist(), file.transform) == (field.distance.tolist(), place["transform"])
