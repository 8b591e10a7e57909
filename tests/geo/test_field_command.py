"""`mazefast field`."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import mazefast
from mazefast._cli import main
from mazefast.geo import _block

LAND = np.random.default_rng(0).choice(np.array([11, 41, 42], np.uint8), (40, 50), p=[0.2, 0.5, 0.3])
LAND[3, 4] = LAND[30, 40] = 41
CLASSES = {11: np.inf, 41: 0.5, 42: 1.25}
USUAL = "field cover.tif --classes classes.csv --from 3,4 30,40 -o time.tif --nearest zones.tif"


@pytest.fixture
def land(tiff):
    Path("classes.csv").write_text("class,minutes\n11,inf\n41,0.5\n42,1.25\n")
    return mazefast.load(tiff("cover.tif", LAND), cost=CLASSES)


def check_files(maze):
    rasterio, field = pytest.importorskip("rasterio"), maze.field([(3, 4), (30, 40)])
    with rasterio.open("time.tif") as times, rasterio.open("zones.tif") as zones:
        np.testing.assert_allclose(times.read(1, masked=True).filled(np.inf), field.distance, rtol=1e-11)
        assert (zones.read(1) == field.nearest).mean() > 0.99
        assert (times.profile["tiled"], times.compression.name, zones.nodata) == (True, "deflate", -1)
        assert (times.transform[:6], zones.crs.to_wkt()) == (maze.frame.transform, maze.frame.crs)


@pytest.mark.parametrize("is_large", [False, True])
def test_times_catchments_and_isochrones(is_large, land, request, capsys):
    if is_large:
        request.getfixturevalue("small_blocks")
    assert main(f"{USUAL} --isochrones 100,300 rings.geojson --workers 2".split()) == 0
    check_files(land)
    assert "cells reach 2 sources" in capsys.readouterr().out
    assert [each["properties"]["level"] for each in json.loads(Path("rings.geojson").read_text())["features"]] == [
        100,
        300,
    ]
    assert sorted(os.listdir()) == ["classes.csv", "cover.tif", "rings.geojson", "time.tif", "zones.tif"]
    assert main(f"{USUAL} --corners strict --step-cost entered".split()) == 0
    check_files(mazefast.Maze(land, diagonal=True, step_cost="entered"))
    x, y = land.frame.to_world((3, 4))
    assert main(USUAL.replace("3,4 30,40", f"{x},{y} {x + 36 * 30},{y - 27 * 30} --world").split()) == 0
    check_files(land)


@pytest.mark.compiled
@pytest.mark.usefixtures("small_blocks")
def test_on_a_cluster(land):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert main([*USUAL.split(), "--scheduler", cluster.scheduler_address]) == 0
        assert cluster.scheduler.n_tasks
    check_files(land)


@pytest.mark.usefixtures("small_blocks", "land")
@pytest.mark.once
def test_ctrl_c_leaves_the_old_files(monkeypatch):
    calls, finish = [], _block.finish

    def interrupted(*arguments):
        calls.append(None)
        if len(calls) > 6:
            raise KeyboardInterrupt
        return finish(*arguments)

    monkeypatch.setattr(_block, "finish", interrupted)
    Path("time.tif").write_text("old")
    assert main(USUAL.split()) == 130
    assert Path("time.tif").read_text() == "old"
    assert sorted(os.listdir()) == ["classes.csv", "cover.tif", "time.tif"]


@pytest.mark.parametrize(
    "table", ["11;inf\r\n41;0,5\r\n42;1,25", "\ufeffcode\tcost\tname\n\n11\tinf\twater\n41\t.5\ta\n42\t1.25\tb"]
)
@pytest.mark.once
def test_tables_as_people_save_them(table, land):
    Path("classes.csv").write_bytes(table.encode())
    assert main(USUAL.split()) == 0
    check_files(land)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("time.tif", "cover.tif"), "is an input too"),
        (("zones.tif", "time.tif"), "a file of its own"),
        (("zones.tif", "zones.png"), ".tif or a .npy"),
        (("3,4", "3,400"), "not a cell of the 40 x 50 grid; for the map's own coordinates, add --world"),
        (("3,4", "sites.shp"), "--from takes"),
        (("-o", "--isochrones a b.geojson -o"), "levels such as"),
        (("-o", "--elevation missing.tif -o"), "cannot be read"),
        (("-o", "--limit -1 -o"), "--limit is -1"),
        (("time.tif", "nowhere/time.tif"), "cannot be written"),
        ("11,inf\n41,0,5", "line 2 has a third number"),
        ("11,inf\n41,slow", "line 2 must begin"),
        ("11;inf\n41;1.500", "may have thousands or decimals"),
        ('11,inf\n41,"1,500"', "may have thousands or decimals"),
        ("41,1\n41,2", "a second cost"),
    ],
)
@pytest.mark.usefixtures("land")
@pytest.mark.once
def test_refusals(change, words, capsys):
    if isinstance(change, str):
        Path("classes.csv").write_text(change)
    assert main((USUAL if isinstance(change, str) else USUAL.replace(*change)).split()) == 2
    assert words in capsys.readouterr().err
    assert sorted(os.listdir()) == ["classes.csv", "cover.tif"]


def test_any_file_that_solve_reads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("maze.txt").write_text("#####\n#   #\n### #\n#   #\n#####\n")
    np.save("volume.npy", np.zeros((2, 3, 4), bool))
    assert main(["field", "maze.txt", "--from", "1,1", "--from", "3,2", "-o", "d.npy", "--nearest", "n.npy"]) == 0
    assert np.load("d.npy")[1].tolist() == [np.inf, 0, 1, 2, np.inf]
    assert np.load("n.npy")[:, 3].tolist() == [-1, 0, 1, 1, -1]
    assert main(["field", "volume.npy", "--from", "0,0,0", "-o", "d.npy"]) == 0
    assert np.load("d.npy").max() == 6
    assert main(["field", "maze.txt", "--from", "0,1", "--snap", "1", "-o", "d.png"]) == 0
    assert Path("d.png").read_bytes().startswith(b"\x89PNG")
