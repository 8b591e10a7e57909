"""Costs and volumes in files: GeoTIFF, tables, pictures and stacks of pages, in and out."""

import io
import json
import pickle
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from mazefast import EndpointError, FormatError, Frame, Maze, MazeError, load, save
from mazefast._cli import main
from mazefast._read.notes import COLORS

from support import oracle

pytestmark = pytest.mark.once
VALUES = np.random.default_rng(0).integers(1, 10, (20, 30)).astype(np.int16)
UTM = {"crs": "EPSG:32633", "transform": (30, 0, 500000, 0, -20, 5200000)}


@pytest.fixture
def geotiff(tmp_path):
    rasterio = pytest.importorskip("rasterio")

    def write(values=VALUES, **options):
        options, bands = UTM | options, values.reshape(-1, *values.shape[-2:])
        options["transform"] = rasterio.Affine(*options["transform"])
        size = dict(zip(("count", "height", "width"), bands.shape, strict=True))
        with rasterio.open(tmp_path / "map.tif", "w", dtype=values.dtype, **size, **options) as file:
            file.write(bands)
        return tmp_path / "map.tif"

    return write


@pytest.mark.parametrize(
    ("dtype", "nodata", "options"),
    [
        ("u1", 255, {}),
        ("i2", -9999, {"compress": "lzw"}),
        ("f4", -3e38, {"bigtiff": "yes"}),
        ("f8", np.nan, {"tiled": True}),
    ],
)
def test_a_geotiff_gives_costs_walls_spacing_and_a_frame(dtype, nodata, options, geotiff):
    values = VALUES.astype(dtype)
    values[5, 1:] = nodata
    maze = pickle.loads(pickle.dumps(load(geotiff(values, nodata=float(values[5, 1]), **options), cost=True)))
    assert np.argwhere(maze.walls).tolist() == [[5, col] for col in range(1, 30)]
    assert maze.spacing == (20, 30)
    oracle.check(
        maze.solve((0, 9), (19, 9)), maze.walls, (0, 9), (19, 9), "squeeze", VALUES, spacing=(20, 30), step_cost="mean"
    )
    assert maze.frame.to_world((1, 2)).tolist() == [500075, 5199970]
    assert "32633" in maze.frame.crs
    assert maze.frame.to_cell([500000, 500075], [5200000, 5199970]).tolist() == [[0, 0], [1, 2]]
    with pytest.raises(EndpointError, match=r"\(0.0, 1.0\) is off the map.*500000 to 500900"):
        maze.frame.to_cell([500000, 0], [5200000, 1])


def test_a_ros_frame_takes_arrays():
    frame, cells = Frame(0.05, (-1, 2, 0.3), (7, 9)), np.argwhere(np.ones((7, 9)))
    assert np.array_equal(frame.to_cell(*frame.to_world(cells).T), cells)


def test_spacing_is_in_meters_whatever_the_crs(geotiff):
    assert load(geotiff(crs="EPSG:2263"), cost=True).spacing == pytest.approx((20 * 0.3048, 30 * 0.3048), rel=1e-5)
    degrees = {"crs": "EPSG:4326", "transform": (0.001, 0, 10, 0, -0.001, 60.01)}
    assert load(geotiff(**degrees), cost=True).spacing == pytest.approx((111.41, 55.80), rel=1e-3)
    with pytest.raises(FormatError, match="beyond a pole"):
        load(geotiff(crs="EPSG:4326"), cost=True)


def test_a_geotiff_of_many_values_needs_cost_or_threshold(geotiff):
    with pytest.raises(FormatError, match=r"cost \(--cost\).*threshold \(--threshold\)"):
        load(geotiff())
    assert np.array_equal(load(geotiff(VALUES * 100), threshold=450).walls, VALUES < 5)
    binary = load(geotiff(np.where(VALUES < 2, 0, 255).astype(np.uint8)), wall=0)
    assert np.array_equal(binary.walls, VALUES < 2)
    assert binary.frame
    assert binary.spacing == (20, 30)


def test_bad_geotiffs(geotiff):
    for file, message in [
        (geotiff(np.stack([VALUES] * 2)).read_bytes(), "2 bands"),
        (geotiff(-VALUES).read_bytes(), r"cost at \(0, 0\) is -"),
        (geotiff(transform=(30, 9, 0, 0, -30, 0), crs=None).read_bytes(), "sheared"),
        (geotiff().read_bytes()[:-400], "truncated or damaged"),
    ]:
        with pytest.raises(FormatError, match=message):
            load(io.BytesIO(file), cost=True)


def test_world_coordinates_in_and_geojson_out(geotiff, tmp_path, capsys):
    ends = ["--start", "500015,5199990", "--goal", "500885,5199610.5"]
    assert main(["solve", str(geotiff()), "--cost", "--world", *ends, "-o", str(tmp_path / "way.geojson")]) == 0
    assert "from (0, 0) = x 500015, y 5199990 to (19, 29) = x 500885, y 5199610" in capsys.readouterr().out
    (feature,) = json.loads((tmp_path / "way.geojson").read_text())["features"]
    points = feature["geometry"]["coordinates"]
    assert len(points) == feature["properties"]["steps"] + 1
    assert points[0] == pytest.approx([15.0002, 46.9534], abs=1e-4)
    assert main(["solve", str(geotiff()), "--cost", *ends]) == 2
    assert "add --world" in capsys.readouterr().err
    with pytest.raises(FormatError, match="GeoTIFF with a CRS"):
        save(tmp_path / "way.geojson", Maze([[0, 0]]).solve((0, 0), (0, 1)))


def test_a_field_is_saved_with_its_place(geotiff, tmp_path):
    maze = load(geotiff(nodata=9), cost=True)
    field = maze.field(maze.nearest_open((9, 9)), limit=900)
    for suffix in ("tif", "npy", "png"):
        save(tmp_path / f"field.{suffix}", field)
    again = load(tmp_path / "field.tif", cost=True)
    assert again.frame == maze.frame
    assert np.array_equal(np.where(again.walls, np.inf, again.cost), field.distance)
    assert np.array_equal(np.load(tmp_path / "field.npy"), field.distance)
    pixels = np.asarray(Image.open(tmp_path / "field.png"))[::24, ::24]
    assert (
        np.diff(pixels[tuple(field.reached.T)][np.argsort(field.distance[tuple(field.reached.T)])].astype(int)) >= 0
    ).all()
    with pytest.raises(FormatError, match=r"use '\.png', '\.npy'"):
        save(tmp_path / "field.svg", field)


@pytest.mark.parametrize("name", ["nlcd", "srtm"])
def test_real_rasters_agree_with_scikit_image(name, data):
    pytest.importorskip("rasterio")
    graph = pytest.importorskip("skimage.graph")
    maze = load(data / f"rasters/{name}.tif", cost=True)
    maze = Maze(maze, spacing=maze.spacing)  # scikit-image has only even cells
    source = maze.nearest_open((200, 200))
    theirs = graph.MCP_Geometric(np.where(maze.walls, -1, maze.cost), sampling=maze.spacing).find_costs([source])[0]
    assert np.allclose(maze.field(source).distance, theirs, rtol=1e-11, atol=0)


@pytest.mark.parametrize(
    "text",
    [
        "1.0,2,3\n4,,6.5\n",
        "1,0;2;3\r\n4;nan;6,5\r\n\r\n",
        '\ufeff"1.0","2","3"\n"4","#","6.5"',
        "1.0  2 3\n4 NA 65e-1\n",
        "V1\tV2\tV3\n1\t2\t3\n4\tinf\t6.5\n",
        ",0,1,2\n0,1.0,2.0,3.0\n1,4.0,,6.5\n",
        "id,c1,c2,c3\n0,1,2,3\n1,4,,6.5\n",
        "A,B,C\n1,2,3\n4,,6.5\n",
        "2 3\n1 2 3\n4 # 6.5\n",
    ],
)
def test_tables_of_costs(text):
    maze = load(io.BytesIO(text.encode()), cost=True)
    assert np.where(maze.walls, -1, maze.cost).tolist() == [[1, 2, 3], [4, -1, 6.5]]


def test_a_grid_of_digits_and_a_code_for_no_data():
    assert load(io.StringIO("S19\n#02\n#9E\n"), cost=True).solve().cost == 4
    assert load(io.StringIO("9,-9999.0\n1,1"), cost=True, wall="-9999").walls.tolist() == [
        [False, True],
        [False, False],
    ]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("1,2\n3,x7", {}, "line 2: 'x7' is not a cost"),
        ("1,2\n3,-9999", {}, "line 2.*--wall"),
        ("1,2\n1,2\n3", {}, "line 3 has 1 cell,"),
        ("1;2\n3;1,200", {}, "thousands or decimals"),
        ("1.500;2.200;950\n1.500;950;1.250", {}, "point in '1.250' may mark thousands.*--literal"),
        ("1.500\t2.200\n1.500\t1.250", {}, "may mark thousands"),
        ("1.500,950\n1.500,1.250", {}, "may mark thousands"),
        ("0,1,2,3\n5,5,5,5\n5,9,9,5", {}, "line 1 counts up from 0, as a header.*--literal"),
        ("1 2 3\n5 5 5\n5 9 5", {}, "line 1 counts up from 1"),
        ("0,5,5\n1,5,9\n2,5,5", {}, "first column counts up from 0, as an index.*--literal"),
        ("A,B,C\n1,5,5\n2,5,9\n3,5,5", {}, "first column counts up from 1"),
        ("1,5;2\n3;1.250", {}, "both commas and points"),
        ("1.5\n2.5", {}, "one column of decimals"),
        ("[[1, 2], [3, 4]]", {}, "in brackets"),
        ("10,2\n3,4", {"wall": "77"}, "no cell is '77'"),
        ("1,2", {"invert": True}, "cost.*invert"),
        ("type octile\nheight 1\nwidth 1\nmap\n.", {}, "cost .* does not apply"),
    ],
)
def test_bad_tables_of_costs(text, options, message):
    with pytest.raises(MazeError, match=message):
        load(io.StringIO(text), cost=True, **options)


def test_arrays_and_gray_pictures_of_costs(tmp_path):
    np.save(tmp_path / "costs.npy", np.where(VALUES == 9, np.nan, VALUES))
    assert np.array_equal(load(tmp_path / "costs.npy", cost=True).walls, VALUES == 9)
    for name, values in (
        ("a.png", VALUES.astype("u1")),
        ("b.png", VALUES.astype("u2") * 999),
        ("c.tif", VALUES / np.float32(7)),
    ):
        Image.fromarray(values).save(tmp_path / name)
        assert np.array_equal(load(tmp_path / name, cost=True).cost, values)
    Image.new("RGB", (2, 2), "red").save(tmp_path / "red.png")
    with pytest.raises(FormatError, match="in color"):
        load(tmp_path / "red.png", cost=True)


@pytest.mark.parametrize(
    ("text", "options", "costs"),
    [
        ("1,2,3\n4,5,6", {"literal": True}, [[1, 2, 3], [4, 5, 6]]),
        ("123\n456", {}, [[1, 2, 3], [4, 5, 6]]),
        ("1.500;950\n2.250;3", {"literal": True}, [[1.5, 950], [2.25, 3]]),
        ("1.500;0.250\n2.250;3", {}, [[1.5, 0.25], [2.25, 3]]),
        ("1,500;0,25\n2,250;3", {}, [[1.5, 0.25], [2.25, 3]]),
        ("1.500 2.000\n2.250 3.125", {}, [[1.5, 2], [2.25, 3.125]]),
        ("1,1.414\n1.414,1", {}, [[1, 1.414], [1.414, 1]]),
    ],
)
def test_tables_whose_numbers_leave_no_doubt(text, options, costs):
    assert load(io.StringIO(text), cost=True, **options).cost.tolist() == costs


def deep_png(samples):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = struct.pack(">IIBBBBB", samples.shape[1], len(samples), 16, {2: 4, 3: 2, 4: 6}[samples.shape[2]], 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in samples))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def deep_tiff(samples):
    options = {"photometric": "rgb" if samples.shape[2] > 2 else "minisblack", "planarconfig": "contig"}
    extras = ["unassalpha"] * (1 - samples.shape[2] % 2)
    pytest.importorskip("tifffile").imwrite(stream := io.BytesIO(), samples, extrasamples=extras, **options)
    return stream.getvalue()


@pytest.mark.parametrize("encode", [deep_png, deep_tiff])
@pytest.mark.parametrize(("colors", "has_alpha"), [(1, True), (3, False), (3, True)])
def test_sixteen_bit_costs_keep_their_depth(encode, colors, has_alpha):
    pytest.importorskip("imagecodecs")
    levels, alpha = np.array([[10, 200, 10], [10, 10, 1000]]), np.array([[0, 9, 65535], [65535] * 3])
    samples = np.dstack([levels] * colors + [alpha] * has_alpha).astype(np.uint16)
    expected = np.where(has_alpha & (alpha == 0), np.inf, levels)
    assert np.array_equal(load(io.BytesIO(encode(samples)), cost=True).cost, expected)


def test_what_cannot_be_costs_is_refused():
    with pytest.raises(FormatError, match="PPM of over 8 bits"):
        load(io.BytesIO(b"P6 1 1 65535 " + b"\x03\xe8" * 3), cost=True)
    np.save(mask := io.BytesIO(), np.eye(2, dtype=bool))
    with pytest.raises(FormatError, match="mask of bools"):
        load(io.BytesIO(mask.getvalue()), cost=True)


def test_a_route_is_drawn_over_shaded_terrain(tmp_path):
    cost, walls = np.kron(VALUES, np.ones((40, 40))), np.random.default_rng(0).random((800, 1200)) < 0.05
    walls[9, 9] = walls[700, 1100] = False
    save(tmp_path / "way.png", Maze(walls, cost=cost, start=(9, 9), goal=(700, 1100)).solve())
    pixels = np.asarray(Image.open(tmp_path / "way.png").convert("RGB")).astype(int)
    assert all((pixels == color).all(axis=2).sum() > 200 for color in (COLORS[2], COLORS[4], COLORS[5]))
    assert np.median(pixels[cost == 1]) > np.median(pixels[cost == 5]) > np.median(pixels[cost == 9])


def test_volumes_in_and_out(tmp_path, capsys):
    walls = np.random.default_rng(0).random((4, 9, 12)) < 0.3
    walls[0, 0, 0] = walls[3, 8, 11] = False
    pages = [Image.fromarray(np.uint8(255) * ~layer) for layer in walls]
    pages[0].save(tmp_path / "stack.tif", save_all=True, append_images=pages[1:])
    steps = int(oracle.cheapest(walls, (0, 0, 0), (3, 8, 11)))
    assert (
        main(
            [
                "solve",
                str(tmp_path / "stack.tif"),
                "--start",
                "0,0,0",
                "--goal",
                "3,8,11",
                "-o",
                str(tmp_path / "way.npy"),
            ]
        )
        == 0
    )
    assert main(["solve", str(tmp_path / "way.npy"), "-o", str(tmp_path / "way.png")]) == 0
    assert capsys.readouterr().out.count(f"{steps} steps from (0, 0, 0) to (3, 8, 11)") == 2
    thirds = np.array_split(np.asarray(Image.open(tmp_path / "way.png")), 3, axis=1)
    assert all((third == COLORS[2]).all(axis=2).any() for third in thirds)
    assert main(["solve", str(tmp_path / "stack.tif")]) == 2
    assert "a start (--start) and a goal (--goal) as (layer, row, col)" in capsys.readouterr().err
    with pytest.raises(FormatError, match="cannot hold a volume"):
        save(tmp_path / "way.txt", Maze(walls))


def test_pages_of_many_grays_need_a_threshold_and_a_thumbnail_is_no_page(tmp_path):
    page = Image.fromarray(VALUES.astype(np.uint8))
    page.save(tmp_path / "stack.tif", save_all=True, append_images=[page])
    with pytest.raises(FormatError, match=r"2 pages.*--threshold"):
        load(tmp_path / "stack.tif")
    assert np.array_equal(load(tmp_path / "stack.tif", threshold=4, invert=True).walls, [VALUES >= 4] * 2)
    page.save(tmp_path / "one.tif", save_all=True, append_images=[page.reduce(2)])
    assert load(tmp_path / "one.tif", cost=True).shape == VALUES.shape


@pytest.mark.parametrize("layout", ["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"])
def test_hexagons_are_drawn_where_they_lie(layout, tmp_path):
    walls = VALUES[:6, :7] > 6
    for suffix in ("png", "svg"):
        save(tmp_path / f"map.{suffix}", Maze(walls, moves=layout), scale=20)
    spots = (oracle.hex_centers(np.argwhere(np.ones_like(walls)), layout) + np.array([3**-0.5, 0.5])) * 20
    pixels = np.asarray(Image.open(tmp_path / "map.png"))[tuple(spots.astype(int).T[:: 1 if layout[-1] == "r" else -1])]
    assert np.array_equal((pixels == COLORS[1]).all(axis=1), walls.ravel())
    assert (tmp_path / "map.svg").read_text().count("l-") == walls.size
    field = Maze(0 * walls, moves=layout).field((2, 3), limit=1)
    save(tmp_path / "map.png", field, scale=20)
    pixels = np.asarray(Image.open(tmp_path / "map.png"))[tuple(spots.astype(int).T[:: 1 if layout[-1] == "r" else -1])]
    assert np.array_equal((pixels != COLORS[0]).any(axis=1), field.distance.ravel() <= 1)


def test_a_step_cost_function_may_read_the_maze_that_is_copied():
    land = Maze(None, cost=np.array([[1, 5, 2]], np.uint8))
    walker = Maze(land, step_cost=lambda here, there, length: np.abs(land.cost[there] - land.cost[here]))
    assert walker.solve((0, 0), (0, 2)).cost == 7


@pytest.mark.parametrize(
    ("text", "wall"),
    [
        ("1,2\n,\n4,5", None),
        ("1\t2\n\t\n4\t5", None),
        ("11\n09\n11", "09"),
        ("1,10\n8,9\n1,1", "8,9"),
        ("1,10\n*,x\n1,1", "x*"),
    ],
)
def test_a_row_of_walls_among_costs_is_a_barrier(text, wall):
    assert load(io.StringIO(text), cost=True, wall=wall).walls.tolist() == [[False] * 2, [True] * 2, [False] * 2]


@pytest.mark.parametrize("top", [9, 255, 1000])
def test_a_pgm_gives_its_own_levels(top):
    assert load(io.BytesIO(b"P2\n# made by a test\n3 1\n%d\n1 2 9\n" % top), cost=True).cost.tolist() == [[1, 2, 9]]


def test_web_mercator_is_measured_on_the_ground(geotiff):
    maze = load(geotiff(crs="EPSG:3857", transform=(10, 0, 0, 0, -10, 8.4e6)), cost=True)
    assert maze.spacing == pytest.approx((5, 5), rel=0.01)


def test_no_data_is_wall_in_a_raster_of_two_values(geotiff):
    for values, wall in (np.where(VALUES == 9, 255, 1), None), (np.where(VALUES == 9, 255, VALUES > 1), 0):
        assert np.array_equal(load(geotiff(values.astype(np.uint8), nodata=255), wall=wall).walls, values != 1)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("1,2,\n3,4,\n", (2, 3)),
        ("1,2\n3,4\n,\n", (3, 2)),
        ("A;B;\n1;2;\n3;4;\n;;\n\n", (3, 3)),
        ("1,2,\n3,4\n", (2, 2)),
    ],
)
def test_an_empty_last_row_or_column_of_costs_is_wall(text, shape):
    expected = np.full(shape, np.inf)
    expected[:2, :2] = [[1, 2], [3, 4]]
    assert np.array_equal(load(io.StringIO(text), cost=True).cost, expected)
