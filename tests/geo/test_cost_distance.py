"""`geo.cost_distance`, whole and by blocks; `geo.hiking`; and `geo.isochrones`."""

import json
import math
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import EndpointError, FormatError, Maze, MazeError, geo

from support import oracle

SHAPE = 44, 60
PLACES = ["utm", "degrees", "globe", "globe with its first column again", "sinusoidal"]


def chunked(file, chunks):
    array = pytest.importorskip("rioxarray").open_rasterio(file).load()
    return array.chunk(dict(zip("yx", chunks, strict=True)))


def rough_land(rng, shape=SHAPE):
    return np.where(rng.random(shape) < 0.25, -1, rng.uniform(0.5, 9, shape)).astype(np.float32)


def hills(rng, size=1):
    return (size * (20 * np.sin(np.indices(SHAPE) / 5).sum(axis=0) + rng.normal(0, 2, SHAPE) - 10)).astype(np.float32)


def tobler(heights, cost):
    """The step costs of a hike, written out plainly, as a share of those on flat ground."""

    def step_cost(here, there, meters):
        slope = (heights[there].astype(float) - heights[here]) / meters
        return meters * (cost[here] + cost[there]) / 2 * np.exp(-3.5 * 0.05) / np.exp(-3.5 * np.abs(slope + 0.05))

    return step_cost


def check(travel, maze, cells, rtol=1e-10, **options):
    """The distances are those of one field, and each cell's source is as near as any."""
    expected, distance, nearest = maze.field(cells, **options).distance, travel.distance.values, travel.nearest.values
    np.testing.assert_allclose(np.nan_to_num(distance, nan=np.inf), expected, rtol=rtol)
    assert np.array_equal(nearest >= 0, expected < np.inf)
    for number, cell in enumerate(cells):
        own = maze.field(cell, **options).distance
        np.testing.assert_allclose(own[nearest == number], expected[nearest == number], rtol=rtol)


@pytest.mark.parametrize("chunks", [None, (16, 16), (44, 7), (3, 60), ((1, 20, 2, 21), (30, 1, 29))], ids=str)
@pytest.mark.parametrize("place", PLACES)
def test_blocks_give_the_field_that_memory_does(place, chunks, tiff):
    rng = np.random.default_rng([PLACES.index(place), len(str(chunks))])
    maze = mazefast.load(tiff("cost.tif", rough_land(rng), place, nodata=-1), cost=True)
    assert ("globe" in place) == bool(maze.wrap or maze.links)
    cells = oracle.open_cells(rng, maze.walls[:, :-1], 3)
    raster, points = chunked("cost.tif", chunks) if chunks else "cost.tif", maze.frame.to_world(cells)
    travel = geo.cost_distance(raster, points)
    assert (travel.distance.chunks is not None) == bool(chunks)
    check(travel := travel.compute(), maze, cells)
    limit = float(travel.distance.quantile(0.3)) * 1.0001
    check(geo.cost_distance(raster, points, limit=limit).compute(), maze, cells, limit=limit)
    assert travel.distance.rio.transform()[:6] == pytest.approx(maze.frame.transform)
    assert travel.nearest.rio.crs.to_wkt() == maze.frame.crs
    assert float(travel.distance.sel(x=points[0, 0], y=points[0, 1], method="nearest")) == 0


def test_the_direct_way_agrees_with_the_oracle(tiff):
    land = rough_land(np.random.default_rng(0))
    land[5, 5] = 1
    travel = geo.cost_distance(tiff("cost.tif", land, nodata=-1), [(500165, 5199835)])
    expected = oracle.distances(land < 0, (5, 5), "squeeze", np.abs(land.astype(float)), step_cost="mean", spacing=30)
    np.testing.assert_allclose(travel.distance.fillna(np.inf), expected, rtol=1e-12)


@pytest.mark.parametrize("outward", [False, True])
@pytest.mark.parametrize("chunks", [None, (13, 17)], ids=str)
@pytest.mark.parametrize("place", PLACES)
def test_slopes(place, chunks, outward, tiff):
    rng = np.random.default_rng(PLACES.index(place))
    land, heights = rough_land(rng), hills(rng, 1 if place == "utm" else 1000)
    heights[7, 20:30] = -32768
    flat = mazefast.load(tiff("cost.tif", land, place, nodata=-1), cost=True)
    flat.update(np.s_[7, 20:30], wall=True)
    tiff("dem.tif", heights, place, nodata=-32768)
    with np.errstate(all="ignore"):
        maze = Maze(flat, step_cost=tobler(heights, np.abs(land)))
    cells = oracle.open_cells(rng, maze.walls[:, :-1], 2)
    raster = chunked("cost.tif", chunks) if chunks else "cost.tif"
    travel = geo.cost_distance(raster, maze.frame.to_world(cells), elevation="dem.tif", outward=outward)
    check(travel.compute(), maze, cells, rtol=1e-5, outward=outward)


def test_a_route_that_winds_through_the_blocks_and_over_free_ground(tiff):
    walls = mazefast.generate(15, 15, seed=1).walls
    land = np.where(walls, -1, np.random.default_rng(0).integers(0, 3, walls.shape)).astype(np.int16)
    maze, cells = mazefast.load(tiff("cost.tif", land, nodata=-1), cost=True), [(1, 1), (29, 29)]
    check(geo.cost_distance(chunked("cost.tif", (6, 5)), maze.frame.to_world(cells)).compute(), maze, cells)


@pytest.fixture(params=["whole", "by blocks"])
def either_way(request):
    if request.param == "by blocks":
        request.getfixturevalue("small_blocks")


@pytest.mark.usefixtures("either_way")
def test_classes_and_five_hundred_labels(tiff):
    cover, labels = np.full((20, 25), 41, np.uint8), np.arange(1, 501, dtype=np.uint16).reshape(20, 25)
    travel = geo.cost_distance(tiff("cover.tif", cover), tiff("zones.tif", labels), cost={41: 2})
    assert np.array_equal(travel.nearest, labels)
    cover[3, 4] = 11
    with pytest.raises(FormatError, match="lacks the class 11"):
        geo.cost_distance(tiff("cover.tif", cover), "zones.tif", cost={41: 2})
    with pytest.raises(EndpointError, match="source 80 is on no data"):
        geo.cost_distance("cover.tif", "zones.tif", cost={41: 2, 11: math.inf})
    with pytest.raises(FormatError, match=r"holds \d+\.5"):
        geo.cost_distance("cover.tif", tiff("zones.tif", labels / 2))
    with pytest.raises(MazeError, match="is 20 x 24, but the map is 20 x 25"):
        geo.cost_distance("cover.tif", tiff("zones.tif", labels[:, 1:]))
    with pytest.raises(MazeError, match="elevation lies in another place"):
        geo.cost_distance("cover.tif", [], elevation=tiff("dem.tif", labels, "degrees"))
    assert geo.cost_distance("cover.tif", []).distance.isnull().all()


@pytest.mark.usefixtures("either_way")
def test_sources_with_no_open_cell_are_listed_or_moved(tiff):
    land = np.ones((40, 60), np.float32)
    land[:, 10:50] = -9999
    frame = mazefast.load(tiff("cost.tif", land, nodata=-9999), cost=True).frame
    points = frame.to_world([(1, 1), (5, 11), (-2, 55), (30, 33), (20, 9000)])
    with pytest.raises(
        EndpointError, match=r"sources 1, 3 are on no data or a wall; sources 2, 4 are off the map.*snap"
    ):
        geo.cost_distance("cost.tif", points)
    with pytest.raises(EndpointError, match=r"source 3 is on no data or a wall; source 4 is off the map.*within snap"):
        geo.cost_distance("cost.tif", points, snap=60)
    travel = geo.cost_distance("cost.tif", points[:4], snap=510).compute()
    assert np.argwhere(travel.distance.values == 0).tolist() == [[0, 55], [1, 1], [5, 9], [30, 50]]
    assert travel.nearest.values[travel.distance == 0].tolist() == [2, 0, 1, 3]
    with pytest.raises(FormatError, match=r"cost at \(\d+, (10|16|32|48)\) is -9999"):
        geo.cost_distance(tiff("cost.tif", land), points[:1])


@pytest.mark.usefixtures("either_way")
def test_features_in_other_coordinates(tiff):
    geopandas, shapely = pytest.importorskip("geopandas"), pytest.importorskip("shapely")
    frame = mazefast.load(tiff("cost.tif", np.ones(SHAPE, np.uint8)), cost=True).frame
    point, line = shapely.Point(frame.to_world((2, 3))), shapely.LineString(frame.to_world([(20, 5), (20, 70)]))
    area = shapely.box(*frame.to_world((40, 10)), *frame.to_world((30, 20)))
    table = geopandas.GeoDataFrame(geometry=[point, line, area], crs=frame.crs)
    expected = np.full(SHAPE, -1)
    expected[2, 3], expected[20, 5:], expected[30:41, 10:21] = range(3)
    Path("sites.geojson").write_text(text := table.to_crs(4326).to_json())
    Path("named.geojson").write_text(table.to_crs(3857).to_json())
    given = table, table.to_crs(3857), table.geometry.to_crs(4326), [point, line, area], json.loads(text)
    for sources in (*given, "sites.geojson", "named.geojson", table.__geo_interface__):
        travel = geo.cost_distance("cost.tif", sources).compute()
        assert np.array_equal(travel.nearest.where(travel.distance == 0, -1), expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not GeoJSON"),
        ("[1]", "not sound GeoJSON"),
        ('{"type": "Circle", "coordinates": [1, 2]}', "not a kind of geometry"),
        ('{"type": "Point", "coordinates": [1]}', "not sound GeoJSON"),
        ('{"type": "Feature", "geometry": null}', "source 0 is off the map"),
        ('{"type": "Point", "coordinates": [1, 2], "crs": {"properties": {"name": "?"}}}', "cannot be put"),
    ],
)
@pytest.mark.once
def test_bad_features(text, words, tiff):
    Path("sites.geojson").write_text(text)
    with pytest.raises(MazeError, match=words):
        geo.cost_distance(tiff("cost.tif", np.ones((3, 3))), "sites.geojson")


def test_a_longitude_may_be_given_either_way_round(tiff):
    tiff("cost.tif", np.ones(SHAPE), "globe")
    east, west = (geo.cost_distance("cost.tif", [(x, 10)]).distance for x in (200, -160))
    assert east.equals(west)
    across = {"type": "LineString", "coordinates": [[171, 10], [189, 10]]}
    assert np.argwhere(geo.cost_distance("cost.tif", across).distance.values == 0)[:, 1].tolist() == [0, 1, 58, 59]


def _die_once(block, marker):
    """A worker that reads a block for the second time kills itself, but only once in all."""
    try:
        os.close(os.open(f"{marker}-{hash(block.tobytes())}", os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        if not os.path.exists(marker):
            Path(marker).touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    return block


@pytest.mark.compiled
def test_a_cluster_that_loses_a_worker(tiff, tmp_path, monkeypatch):
    distributed, rng = pytest.importorskip("distributed"), np.random.default_rng(0)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")]))
    maze = mazefast.load(tiff("cost.tif", rough_land(rng), nodata=-1), cost=True)
    raster, cells = chunked("cost.tif", (15, 20)), oracle.open_cells(rng, maze.walls, 3)
    raster.data = raster.data.map_blocks(_die_once, str(tmp_path / "killed"), meta=np.empty((0, 0, 0), np.float32))
    with distributed.Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        before = set(client.run(os.getpid).values())
        check(geo.cost_distance(raster, maze.frame.to_world(cells)).compute(), maze, cells)
        assert (tmp_path / "killed").exists()
        assert before - set(client.run(os.getpid).values())


@pytest.mark.parametrize("place", PLACES)
def test_hiking(place, tiff):
    heights = hills(np.random.default_rng(0), 1 if place == "utm" else 1000)
    heights[5:9, 5:9] = -32768
    walker = geo.hiking(tiff("dem.tif", heights, place, nodata=-32768))
    with np.errstate(all="ignore"):
        pace = np.full(SHAPE, 1 / (6 / 3.6 * math.exp(-3.5 * 0.05)))
        plain = Maze(mazefast.load("dem.tif", threshold=-1e9), step_cost=tobler(heights, pace))
    for outward in (False, True):
        fields = (each.field((20, 0), outward=outward).distance for each in (walker, plain))
        np.testing.assert_allclose(*fields, rtol=1e-5)
    assert walker.solve((1, 1), (40, 50)).cost == pytest.approx(plain.solve((1, 1), (40, 50)).cost, rel=1e-5)
    mazefast.save("walker.npz", walker)
    assert mazefast.load("walker.npz").solve((1, 1), (40, 50)).cost == pytest.approx(
        walker.solve((1, 1), (40, 50)).cost
    )


def test_heights_in_feet_and_a_hike_on_shaded_relief(tiff):
    rasterio = pytest.importorskip("rasterio")
    peak = 300 - 6 * np.hypot(*(np.indices((41, 41)) - 20.0))
    hike = geo.hiking(tiff("dem.tif", peak)).solve((0, 40), (1, 40))
    with rasterio.open(tiff("feet.tif", peak / 0.3048), "r+") as file:
        file.units = ["ft"]
    assert geo.hiking("feet.tif").solve((0, 40), (1, 40)).cost == pytest.approx(hike.cost)
    mazefast.save("hike.png", hike, scale=1)
    light = np.asarray(Image.open("hike.png").convert("L"))
    assert light[10, 10] > light[10, 30] + 20 > light[30, 30] + 40


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("place", ["utm", "globe"])
def test_isochrones_hold_just_the_cells_within_each_level(place, tiff):
    shapely, pyproj, rng = pytest.importorskip("shapely"), pytest.importorskip("pyproj"), np.random.default_rng(1)
    land = rough_land(rng)
    land[20, 1] = 1
    frame = mazefast.load(tiff("cost.tif", land, place, nodata=-1), cost=True).frame
    distance = geo.cost_distance("cost.tif", frame.to_world([(20, 1)])).distance.compute()
    levels = [-1, *distance.quantile([0.1, 0.5]).values.tolist()]
    features = json.loads(json.dumps(geo.isochrones(distance, levels)))["features"]
    assert [feature["properties"]["level"] for feature in features] == levels
    assert features[0]["geometry"] is None
    middles = frame.to_world(np.moveaxis(np.indices(SHAPE), 0, -1))
    degrees = pyproj.Transformer.from_crs(frame.crs, 4326, always_xy=True).transform(middles[..., 0], middles[..., 1])
    for level, feature in zip(levels[1:], features[1:], strict=True):
        area = shapely.geometry.shape(feature["geometry"])
        assert area.is_valid
        assert all(part.exterior.is_ccw for part in area.geoms)
        assert np.array_equal(shapely.contains_xy(area, *degrees), distance <= level)
