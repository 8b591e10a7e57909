"""Rasters as GDAL reads them: sidecars, other formats, mosaics that name other files, and the ground beneath."""

import gzip
import io
import json
import struct
import subprocess
import sys
import threading
import tracemalloc
import warnings
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from PIL import Image

from mazefast import FormatError, Maze, MazeError, generate, load, parse, save
from mazefast._cli import main

rasterio = pytest.importorskip("rasterio")
copy = pytest.importorskip("rasterio.shutil").copy
pytestmark = [pytest.mark.once, pytest.mark.filterwarnings("ignore:::rasterio")]
LAND = np.random.default_rng(0).integers(1, 10, (20, 30)).astype(np.uint8)
LAND[10] = 255
RIVER = LAND == 255
UTM = {"crs": "EPSG:32633", "transform": (30, 0, 500000, 0, -30, 5200000)}
NOWHERE = {"crs": None, "transform": (1, 0, 0, 0, 1, 0)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(values=LAND, name="land.tif", mask=None, **options):
    options, bands = UTM | options, values.reshape(-1, *values.shape[-2:])
    options["transform"] = rasterio.Affine(*options["transform"])
    with rasterio.open(name, "w", "GTiff", *bands.shape[::-1], dtype=values.dtype, **options) as file:
        file.write(bands)
        if mask is not None:
            file.write_mask(mask)
    return name


def with_mask(is_internal, **options):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_internal):
        return write(mask=~RIVER, **options)


def with_aux_xml(**options):
    with open(write(**options) + ".aux.xml", "w") as file:
        file.write('<PAMDataset><PAMRasterBand band="1"><NoDataValue>255</NoDataValue></PAMRasterBand></PAMDataset>')
    return "land.tif"


def as_format(driver, name, values=LAND):
    copy(write(values, nodata=255), name, driver=driver)
    return name


RIVERS = {
    "a tag": lambda: write(nodata=255),
    "a tag and no place": lambda: write(nodata=255, **NOWHERE),
    "a mask inside": lambda: with_mask(True, **NOWHERE),
    "a .msk": lambda: with_mask(False),
    "a .msk and no place": lambda: with_mask(False, **NOWHERE),
    "an .aux.xml": with_aux_xml,
    "an .aux.xml and no place": lambda: with_aux_xml(**NOWHERE),
    "a world file": lambda: write(nodata=255, PROFILE="BASELINE", TFW="YES"),
    "big-endian BigTIFF": lambda: write(nodata=255, BIGTIFF="YES", ENDIANNESS="BIG"),
    "an odd name": lambda: write(name="a b#c!d%e.tif", nodata=255),
    ".asc": lambda: as_format("AAIGrid", "land.asc"),
    ".img": lambda: as_format("HFA", "land.img"),
    ".vrt": lambda: as_format("VRT", "land.vrt"),
    ".gpkg of bytes": lambda: as_format("GPKG", "land.gpkg"),
    ".gpkg of floats": lambda: as_format("GPKG", "land.gpkg", LAND.astype("f4")),
}


@pytest.mark.parametrize("kind", RIVERS)
def test_a_river_of_no_data_is_never_crossed(kind):
    name = RIVERS[kind]()
    with rasterio.open(name) as raster, open(name, "rb") as stream:
        for maze in (load(name, cost=True), load(stream, cost=True)):
            assert np.array_equal(maze.cost, np.where(RIVER, np.inf, LAND))
            assert maze.spacing == raster.res
            assert (maze.frame and maze.frame.crs) == (raster.crs and raster.crs.to_wkt())
            assert not maze.solve((0, 0), (19, 0))
    assert np.array_equal(load(name, threshold=3).walls, RIVER | (LAND < 3))


@pytest.mark.parametrize("kind", [kind for kind in RIVERS if kind != "big-endian BigTIFF"])
def test_without_rasterio_a_raster_is_never_silently_plain(kind, monkeypatch):
    name = RIVERS[kind]()
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(MazeError, match=r"mazefast\[geo\]"):
        load(name, cost=True)
    with pytest.raises(MazeError, match=r"mazefast\[geo\]"):
        load(name)


def test_an_open_file_is_read_for_its_own_bytes(folder):
    (folder / "land.tif.gz").write_bytes(gzip.compress((folder / write(nodata=255)).read_bytes()))
    with gzip.open("land.tif.gz") as stream:
        assert np.array_equal(load(stream, cost=True).walls, RIVER)
    stream = io.BytesIO((folder / "land.tif").read_bytes())
    stream.name = write(0 * LAND, nodata=255)
    assert np.array_equal(load(stream, cost=True).walls, RIVER)


def test_wall_names_classes_or_an_untagged_code():
    assert np.array_equal(load(write(nodata=255), wall="3,4").walls, np.isin(LAND, (3, 4, 255)))
    assert np.array_equal(load("land.tif", wall="3", invert=True).walls, LAND != 3)
    for code in (-9999, np.finfo("f4").min):
        with pytest.raises(FormatError, match="stands for no data") as caught:
            load(write(np.where(RIVER, np.float32(code), LAND)), cost=True)
        advised = str(caught.value).partition("--wall=")[2].removesuffix(")")
        assert np.array_equal(load("land.tif", cost=True, wall=advised).walls, RIVER)
    for wall, message in (("77", "no cell is '77'.*1.0, 2.0"), ("#", "holds numbers")):
        with pytest.raises(FormatError, match=message):
            load("land.tif", wall=wall)


def test_a_cell_with_no_data_does_not_open_for_nothing():
    with pytest.raises(MazeError, match="costs inf; give a finite cost"):
        load(write(nodata=255), cost=True).update((10, 0), wall=False)


def test_which_of_two_values_is_wall_must_be_said():
    ones = (LAND == 1).astype(np.uint8)
    for make in (
        lambda: as_format("AAIGrid", "land.asc", ones),
        lambda: as_format("HFA", "land.img", ones),
        lambda: write(ones),
        lambda: write(ones, PROFILE="BASELINE", TFW="YES"),
    ):
        with pytest.raises(FormatError, match=r"values 0 and 1.*--wall"):
            load(make())
        assert np.array_equal(load(make(), wall=1).walls, ones)


def test_a_raster_is_searched_as_gis_tools_do(capsys):
    road = np.where(np.eye(20, 30), 2, 255).astype(np.uint8)
    for options, cost in ({"cost": True}, 2), ({}, 1):
        maze = load(write(road, nodata=255), **options)
        assert (maze.diagonal, maze.step_cost) == ("squeeze", "mean")
        assert maze.solve((0, 0), (19, 19)).cost == pytest.approx(19 * 30 * 2**0.5 * cost)
    assert main(["solve", "land.tif", "--start", "0,0", "--goal", "19,19", "--corners", "none"]) == 1
    with pytest.raises(MazeError, match=r"cells\[1\] \(0, 5\) is on a wall or on no data.*nearest_open"):
        maze.field([(0, 0), (0, 5)])
    assert maze.nearest_open([(0, 0), (0, 4)]).tolist() == [[0, 0], [2, 2]]


def test_a_table_gives_each_class_its_cost():
    table = {value: value / 10 for value in range(1, 9)} | {9: np.inf}
    expected = np.where(LAND < 9, LAND / 10, np.inf)
    np.savetxt("land.csv", LAND, "%d", ",")
    for maze in load(write(nodata=255), cost=table), load("land.csv", cost=table, wall=255):
        assert np.array_equal(maze.cost, expected)
        assert np.array_equal(maze.walls, LAND >= 9)
    for file in "land.tif", "land.csv":
        with pytest.raises(FormatError, match="lacks the class 8, 9;"):
            load(file, cost=dict.fromkeys([*range(8), 255], 1))
    for cost, message in ({1: -1}, "class 1 costs -1"), ({"1": 1}, "must be a number"), (LAND, "True, or a dict"):
        with pytest.raises(MazeError, match=message):
            load("land.tif", cost=cost)


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4"])
def test_an_alpha_band_of_any_type_is_no_data(dtype):
    with rasterio.open(write(np.stack([LAND, 255 * ~RIVER]).astype(dtype), alpha="YES"), "r+") as file:
        file.colorinterp = rasterio.enums.ColorInterp.gray, rasterio.enums.ColorInterp.alpha
    assert np.array_equal(load("land.tif", cost=True).walls, RIVER)


def test_the_missing_tiles_of_a_mosaic_are_no_data(folder):
    write(np.ones((2, 2), np.uint8), "tile.tif")
    tiles = "".join(
        '<SimpleSource><SourceFilename relativeToVRT="1">tile.tif</SourceFilename><SourceBand>1</SourceBand>'
        f'<SrcRect xOff="0" yOff="0" xSize="2" ySize="2"/><DstRect xOff="{x}" yOff="{y}" xSize="2" ySize="2"/>'
        "</SimpleSource>"
        for x, y in [(0, 0), (0, 2), (2, 2)]
    )
    (folder / "mosaic.vrt").write_text(
        f'<VRTDataset rasterXSize="4" rasterYSize="4"><VRTRasterBand band="1">{tiles}</VRTRasterBand></VRTDataset>'
    )
    assert np.argwhere(load("mosaic.vrt", cost=True).walls).tolist() == [[0, 2], [0, 3], [1, 2], [1, 3]]


def test_a_data_array_is_scaled_once():
    rioxarray = pytest.importorskip("rioxarray")
    with rasterio.open(write(np.full((3, 3), 50, np.int16), nodata=-1), "r+") as file:
        file.scales = [0.1]
    for options in {}, {"masked": True}, {"mask_and_scale": True}:
        with rioxarray.open_rasterio("land.tif", **options) as array:
            assert load(array, cost=True).cost[0, 0] == Maze(None, cost=array).cost[0, 0] == pytest.approx(5)
    with rioxarray.open_rasterio("land.tif") as array, pytest.raises(FormatError, match="applied already"):
        load((array * 0.1).assign_attrs(array.attrs), cost=True)


def test_saving_a_field_removes_the_overviews_of_the_last(folder):
    maze = load(write(np.ones((64, 64), np.uint8)))
    save("reach.tif", maze.field((0, 0)))
    with rasterio.Env(TIFF_USE_OVR=True), rasterio.open("reach.tif", "r+") as file:
        file.build_overviews([4])
    save("reach.tif", maze.field((63, 63)))
    with rasterio.open("reach.tif") as file:
        assert file.read(1, out_shape=(16, 16))[0, 0] > 2500


def test_an_ascii_grid_with_a_byte_order_mark_keeps_its_prj(folder):
    copy(write(crs="EPSG:2263"), "feet.asc", driver="AAIGrid")
    (folder / "feet.asc").write_text((folder / "feet.asc").read_text(), "utf-8-sig")
    assert load("feet.asc", cost=True).spacing == pytest.approx((9.144, 9.144), rel=1e-5)


def test_control_points_are_refused():
    points = [rasterio.control.GroundControlPoint(row, col, 30 * col, -30 * row) for row in (0, 9) for col in (0, 9)]
    with rasterio.open("gcp.tif", "w", "GTiff", 30, 20, 1, "EPSG:32633", dtype="uint8", gcps=points) as file:
        file.write(LAND, 1)
    with pytest.raises(FormatError, match="control points"):
        load("gcp.tif", cost=True)


@pytest.mark.parametrize("dtype", ["f4", "u1"])
def test_loading_takes_little_more_memory_than_the_maze_keeps(dtype):
    costs = np.ones((2500, 2500), dtype)
    costs[-5:] = 0
    load(write(costs, nodata=0, tiled=True), cost=True)  # so that imports are not counted
    tracemalloc.start()
    maze = load("land.tif", cost=True)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.35 * kept < 6 * costs.size
    assert maze.walls.sum() == 12500


def test_layer_chooses_a_band():
    with rasterio.open(write(np.stack([LAND, LAND // 2])), "r+") as raster:
        raster.descriptions, raster.scales = ("walking", "cycling"), (1, 3)
    for layer in (2, "2", "cycling"):
        assert np.array_equal(load("land.tif", cost=True, layer=layer).cost, LAND // 2 * 3.0)
    for layer in (None, 0, 3, "flying"):
        with pytest.raises(FormatError, match=r"2 bands.*--layer.*1 \('walking'\), 2 \('cycling'\)"):
            load("land.tif", cost=True, layer=layer)


def test_a_field_with_no_place_comes_back():
    field = Maze(np.eye(9, k=3)).field((0, 0))
    save("field.tif", field)
    again = load("field.tif", cost=True)
    assert np.array_equal(again.cost, field.distance)
    assert again.frame is None


ASCII = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -1\n0.1 2 3\n4 -1 6\n"


def test_an_ascii_grid_as_people_save_it(folder):
    for encoding, newline in (("ascii", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n")):
        (folder / "a.asc").write_bytes(ASCII.replace("\n", newline).encode(encoding))
        assert load("a.asc", cost=True).cost.tolist() == [[0.1, 2, 3], [4, np.inf, 6]]
    assert parse(ASCII.replace("-1", "NaN"), cost=True).walls[1, 1]
    for text, message in (
        (ASCII.replace("6", "NA"), "line 8: 'NA'"),
        (ASCII + "7 8 9", "9 values"),
        (ASCII[:-7], "3 values, but its header says 6"),
    ):
        with pytest.raises(FormatError, match=message):
            parse(text, cost=True)


@pytest.mark.parametrize("side", [9000, 46000, 2**31 - 1])
def test_a_header_that_claims_too_much_is_refused_at_once(side, folder):
    data = bytearray(
        (folder / write(LAND[:9, :9], compress="deflate", tiled=True, blockxsize=16, blockysize=16)).read_bytes()
    )
    directory = struct.unpack_from("<I", data, 4)[0]
    for entry in (directory + 2, directory + 14):  # the width and the height
        struct.pack_into("<HII", data, entry + 2, 4, 1, side)
    with pytest.raises(FormatError, match="limit"):
        load(io.BytesIO(data), cost=True)
    (folder / "a.vrt").write_text(
        mosaic("land.tif").replace('XSize="30" rasterYSize="20', f'XSize="{side}" rasterYSize="{side}')
    )
    with pytest.raises(FormatError, match="limit"):
        load("a.vrt", cost=True)


def test_a_sparse_raster_is_read():
    values = np.zeros((2000, 2000), np.uint8)
    values[:9, :9] = 1
    assert load(write(values, nodata=0, tiled=True, sparse_ok=True, compress="deflate"), cost=True).solve(
        (0, 0), (8, 8)
    )


def mosaic(source, relative=1, band=""):
    """It halves its source, so that GDAL looks for overviews."""
    return (
        f'<VRTDataset rasterXSize="30" rasterYSize="20"><VRTRasterBand dataType="Byte" band="1" {band}><SimpleSource>'
        f'<SourceFilename relativeToVRT="{relative}">{source}</SourceFilename><SourceBand>1</SourceBand>'
        '<SrcRect xOff="0" yOff="0" xSize="30" ySize="20"/><DstRect xOff="0" yOff="0" xSize="15" ySize="10"/>'
        "</SimpleSource></VRTRasterBand></VRTDataset>"
    )


@pytest.fixture
def server(monkeypatch):
    """A loopback address that notes each request, and has nothing to give."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}/a.tif", requests
        listening.shutdown()


def mask_from(url):
    return mosaic(url, 0).replace(
        "<VRTRasterBand", '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata><VRTRasterBand'
    )


REMOTE = {
    "an address": lambda url: {"a.vrt": mosaic(url, 0)},
    "a virtual file": lambda url: {"a.vrt": mosaic(f"/vsicurl/{url}", 0)},
    "a mosaic within": lambda url: {"a.vrt": mosaic("b.vrt"), "b.vrt": mosaic(f"/vsicurl/{url}", 0)},
    "other capitals": lambda url: {"a.vrt": mosaic(url, 0).replace("SourceFilename", "SOURCEFILENAME")},
    "an attribute": lambda url: {
        "a.vrt": mosaic("land.tif").replace("<SimpleSource", f'<SimpleSource SourceFilename="/vsicurl/{url}"')
    },
    "a warp": lambda url: {
        "a.vrt": '<VRTDataset rasterXSize="3" rasterYSize="2" subClass="VRTWarpedDataset"><VRTRasterBand band="1" '
        f'subClass="VRTWarpedRasterBand"/><GDALWarpOptions><SourceDataset>{url}</SourceDataset></GDALWarpOptions></VRTDataset>'
    },
    "a web service": lambda url: {
        "a.vrt": mosaic("b.xml"),
        "b.xml": f"<GDAL_WMTS><GetCapabilitiesUrl>{url}</GetCapabilitiesUrl></GDAL_WMTS>",
    },
    "a mask": lambda url: {"land.tif.msk": mask_from(url)},
    "overviews": lambda url: {
        "a.vrt": mosaic("land.tif"),
        "land.tif.ovr": mosaic(url, 0).replace('"30" rasterYSize="20', '"15" rasterYSize="10'),
    },
    "a note of overviews": lambda url: {
        "a.vrt": mosaic("land.tif"),
        "land.tif.aux.xml": '<PAMDataset><Metadata domain="OVERVIEWS">'
        f'<MDI key="OVERVIEW_FILE">{url}</MDI></Metadata></PAMDataset>',
    },
}


@pytest.mark.parametrize("kind", REMOTE)
def test_only_local_files_are_read(kind, server, folder):
    (url, requests), name = server, write()
    for file, text in REMOTE[kind](url).items():
        (folder / file).write_text(text)
        name = file if file == "a.vrt" else name
    with pytest.raises(FormatError, match=r"only local files|gdal_translate"):
        load(name, cost=True)
    assert requests == []
    by_gdal = "import rasterio, sys; r = rasterio.open(sys.argv[1]); r.read(1); r.read_masks(1)"
    subprocess.run([sys.executable, "-c", by_gdal, name], capture_output=True, timeout=60)
    assert requests, "left to itself, GDAL would not have asked the server either"


def test_mosaics_with_a_missing_part_or_a_circle(folder):
    for source, message in (("gone.tif", r"needs .*gone\.tif"), ("a.vrt", "damaged")):
        (folder / "a.vrt").write_text(mosaic(source))
        with pytest.raises(FormatError, match=message):
            load("a.vrt", cost=True)
    with pytest.raises(FormatError, match="its path"):
        load(io.StringIO(mosaic(write())), cost=True)


def in_degrees(west, cols=30, size=0.1):
    return write(np.ones((3, cols), "f4"), crs="EPSG:4326", transform=(size, 0, west, 0, -size, 1.5 * size))


def geometry_of(route):
    save("route.geojson", route)
    with open("route.geojson") as file:
        return json.load(file)["features"][0]["geometry"]


@pytest.mark.parametrize("west", [178.5, -181.5])
def test_geojson_is_cut_at_the_antimeridian(west):
    maze = Maze(load(in_degrees(west), cost=True), diagonal=True)
    assert [maze.frame.to_cell(x, 0) for x in (179.95, -180.05, 180.05, -179.95)] == [
        (1, 14),
        (1, 14),
        (1, 15),
        (1, 15),
    ]
    parts = [[[179.95, 0.1], [180, 0.05]], [[-180, 0.05], [-179.95, 0]]]
    assert geometry_of(maze.solve((0, 14), (1, 15))) == {"type": "MultiLineString", "coordinates": parts}
    assert geometry_of(maze.solve((1, 15), (0, 14)))["coordinates"] == [part[::-1] for part in parts[::-1]]


def test_geojson_longitudes_are_within_180():
    maze = load(in_degrees(200), cost=True)
    route = maze.solve(maze.frame.to_cell(-159.95, 0), maze.frame.to_cell(200.15, 0))
    assert geometry_of(route) == {"type": "LineString", "coordinates": [[-159.95, 0], [-159.85, 0]]}
    ending_on_the_cut = load(in_degrees(178.5, 3, 1), cost=True).solve((1, 0), (1, 1))
    assert {tuple(point) for point in geometry_of(ending_on_the_cut)["coordinates"]} == {(179, 0), (180, 0)}


def test_only_a_raster_round_the_globe_wraps(capsys):
    assert (
        main(["solve", in_degrees(-180, 360, 1), "--cost", "--world", "--start", "179.5,0", "--goal", "-179.5,0"]) == 0
    )
    assert capsys.readouterr().out.startswith("1 step, cost 111319.49, 111319.49 m")
    assert not any(load(in_degrees(-180, 350, 1), cost=True).wrap or ())


def test_a_data_array_keeps_its_place():
    rioxarray = pytest.importorskip("rioxarray")
    expected = load(write(nodata=255), cost=True)
    for masked in (False, True):
        with rioxarray.open_rasterio("land.tif", masked=masked) as array:
            for given in (array, array.squeeze().T):
                maze = load(given, cost=True)
                assert np.array_equal(maze.cost, expected.cost)
                assert (maze.frame.transform, maze.spacing) == (expected.frame.transform, (30, 30))
            assert load(array[0, ::2, 3:], cost=True).spacing == (60, 30)
            with pytest.raises(FormatError, match="not evenly spaced"):
                load(array[0, [0, 1, 9]], cost=True)
            assert np.array_equal(Maze(None, cost=array).walls, RIVER)


def test_a_data_array_with_bands_or_with_no_place():
    rioxarray, xarray = pytest.importorskip("rioxarray"), pytest.importorskip("xarray")
    with rioxarray.open_rasterio(write(np.stack([LAND, LAND // 2]))) as array:
        assert np.array_equal(load(array, cost=True, layer=2).cost, LAND // 2)
        with pytest.raises(FormatError, match=r"2 bands.*--layer"):
            load(array, cost=True)
    assert Maze(xarray.DataArray(np.eye(3))).shape == (3, 3)
    with pytest.raises(FormatError, match=r"no x and y.*Maze\(\)"):
        load(xarray.DataArray(np.eye(3)))


PLAN = np.where(LAND == 1, 0, 255).astype(np.uint8)


@pytest.mark.parametrize(("mode", "threshold"), [("1", 128), ("P", 128), ("L", None)])
def test_a_scan_with_a_world_file_is_still_a_picture(mode, threshold, folder):
    Image.fromarray(PLAN - (PLAN > 0) * LAND % 3).convert(mode, dither=Image.Dither.NONE).save("scan.tif")
    (folder / "scan.tfw").write_text("30\n0\n0\n-30\n500015\n5199985\n")
    maze = load("scan.tif", threshold=threshold)
    assert np.array_equal(maze.walls, PLAN == 0)
    assert maze.frame.transform == UTM["transform"]


def test_a_plan_whose_paper_has_the_color_for_no_data():
    maze = load(write(np.stack([PLAN] * 3), photometric="RGB", nodata=255))
    assert np.array_equal(maze.walls, PLAN == 0)
    assert "color for no data" in maze.reading


def test_a_data_array_with_a_scale_for_each_band_or_a_rotation():
    rioxarray = pytest.importorskip("rioxarray")
    with rasterio.open(write(np.stack([LAND] * 2)), "r+") as raster:
        raster.descriptions, raster.scales = ("walking", "cycling"), (1, 3)
    with warnings.catch_warnings(action="ignore"), rioxarray.open_rasterio("land.tif") as array:
        for given, layer in ((array, "cycling"), (array[1], None)):
            assert np.array_equal(load(given, cost=True, layer=layer).cost, LAND * 3.0)
    with (
        rioxarray.open_rasterio(write(transform=(24, 18, 5e5, 18, -24, 5e6))) as array,
        pytest.raises(FormatError, match="rotated"),
    ):
        load(array[:, 2:], cost=True)


def test_giving_the_ends_does_not_change_how_a_scan_is_read(capsys):
    save("scan.png", generate(6, 6, seed=2), style="lines", scale=8)
    write(np.stack([np.uint8(255) * (np.asarray(Image.open("scan.png").convert("L")) > 128)] * 3), "scan.tif")
    path = load("scan.tif").solve().path
    ends = [",".join(map(str, cell)) for cell in path[[0, -1]]]
    assert main(["solve", "scan.tif", "--start", ends[0], "--goal", ends[1], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["steps"] == len(path) - 1
