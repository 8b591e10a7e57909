"""Lengths on rasters, against SciPy's Dijkstra on steps that pyproj measured one by one."""

import io
import pickle
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import mazefast
from mazefast import FormatError, Maze, MazeError, load, rules

rasterio, pyproj = pytest.importorskip("rasterio"), pytest.importorskip("pyproj")
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # from rasterio and rioxarray
WGS84 = pyproj.Geod(ellps="WGS84")
EIGHT = [(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1) if row or col]
KNIGHTS = [(row, col) for row in range(-2, 3) for col in range(-2, 3) if abs(row * col) == 2]
# Each raster's CRS, its west, south, east and north edges, and the share by which its lengths may be off.
RASTERS = {
    "degrees": ("EPSG:4326", (-10, 20, 50, 60), 1e-3),
    "globe": ("EPSG:4326", (-180, -90, 180, 90), 1e-3),
    "Web Mercator": ("EPSG:3857", (-1e6, 4e6, 5e6, 1.1e7), 1e-3),
    "Web Mercator near the equator": ("EPSG:3857", (0, 1.3e6, 1e5, 1.4e6), 1e-3),
    "equal-area cylinder": ("EPSG:6933", (0, 2e6, 4e6, 7e6), 1e-3),
    "sinusoidal": ("ESRI:54008", (3e6, 2e6, 8e6, 6e6), 1e-2),
    "polar": ("EPSG:3413", (-4e6, -4e6, 4e6, 4e6), 1e-2),
}


def raster(values, crs, bounds, **profile):
    (rows, cols), stream = values.shape, io.BytesIO()
    transform = rasterio.transform.from_bounds(*bounds, cols, rows)
    with rasterio.open(stream, "w", "GTiff", cols, rows, 1, crs, transform, values.dtype, **profile) as file:
        file.write(values, 1)
    return io.BytesIO(stream.getvalue())


def terrain(name, shape=(40, 60), walls=0.1):
    rng = np.random.default_rng(1)
    costs = rng.uniform(1, 4, shape).astype(np.float32)
    costs[rng.random(shape) < walls] = -9999
    costs[3, 4] = costs[-4, -3] = costs[-5, 6] = 1
    return load(raster(costs, *RASTERS[name][:2], nodata=-9999), cost=True)


def degrees_of(maze, cells):
    to_degrees = pyproj.Transformer.from_crs(maze.frame.crs, 4326, always_xy=True)
    return to_degrees.transform(*np.moveaxis(maze.frame.to_world(cells), -1, 0))


def graph_of(maze, moves=EIGHT, is_mean=True, wraps=False):
    costs = np.ones(maze.shape) if maze.cost is None else maze.cost
    cells, edges = np.argwhere(~maze.walls), []
    for move in moves:
        there = cells + move
        there[:, 1] %= maze.shape[1] if wraps else 1 << 30
        is_legal = ((there >= 0) & (there < maze.shape)).all(axis=1)
        is_legal[is_legal] = ~maze.walls[tuple(there[is_legal].T)]
        tails, heads = cells[is_legal], there[is_legal]
        meters = WGS84.inv(*degrees_of(maze, tails), *degrees_of(maze, heads))[2]
        paid = (costs[tuple(heads.T)] + costs[tuple((tails if is_mean else heads).T)]) / 2
        edges.append((meters * paid, *(np.ravel_multi_index(each.T, maze.shape) for each in (tails, heads))))
    weights, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    return coo_array((weights, (tails, heads)), (maze.walls.size,) * 2).tocsr()


def distances_from(maze, cell, graph):
    return dijkstra(graph, indices=np.ravel_multi_index(cell, maze.shape)).reshape(maze.shape)


@pytest.mark.parametrize("name", RASTERS)
def test_fields_and_paths_have_their_true_lengths(name):
    maze, start, goal, share = terrain(name), (3, 4), (36, 57), RASTERS[name][2]
    true = distances_from(maze, start, graph_of(maze, wraps=name == "globe"))
    field = maze.field(start, outward=True)
    np.testing.assert_allclose(field.distance, true, rtol=share)
    for solution in (
        *(maze.solve(start, goal, method=method) for method in ("auto", "astar", "dijkstra")),
        maze.solve(start, goal, trace=True),
        maze.solve(goal, start),
        maze.solve_many([start], [goal])[0],
        maze.solve(start, goal, rules=rules.turns(0)),
        maze.best_paths(start, goal),
        maze.tour([start, goal]),
        field.path_from(goal),
        Maze(maze).prepare().solve(start, goal),
    ):
        assert solution.cost == pytest.approx(field.distance[goal], rel=1e-9)


@pytest.mark.compiled
@pytest.mark.parametrize("name", RASTERS)
def test_a_large_raster_has_its_true_lengths(name):
    maze = terrain(name, (270, 530), walls=0.02)
    true = distances_from(maze, (3, 4), graph_of(maze, wraps=name == "globe"))
    np.testing.assert_allclose(maze.field((3, 4)).distance, true, rtol=RASTERS[name][2])
    assert maze.prepare().solve((3, 4), (266, 527)).cost == pytest.approx(true[266, 527], rel=RASTERS[name][2])


@pytest.mark.parametrize("name", ["degrees", "sinusoidal"])
@pytest.mark.parametrize("has_costs", [True, False])
@pytest.mark.parametrize(
    ("options", "moves"),
    [({}, EIGHT), ({"diagonal": False}, EIGHT[1::5] + EIGHT[3:5]), ({"moves": EIGHT + KNIGHTS}, EIGHT + KNIGHTS)],
)
def test_other_moves_and_cost_models_keep_those_lengths(name, has_costs, options, moves):
    loaded = terrain(name) if has_costs else load(raster(np.ones((40, 60), np.uint8), *RASTERS[name][:2]))
    maze = Maze(loaded, step_cost="entered", **options)
    graph, share = graph_of(maze, moves, is_mean=False), RASTERS[name][2]
    for outward, edges in (True, graph), (False, graph.T):
        true = distances_from(maze, (35, 6), edges)
        np.testing.assert_allclose(maze.field((35, 6), outward=outward).distance, true, rtol=share)
    assert maze.solve((3, 4), (35, 6)).cost == pytest.approx(true[3, 4], rel=share)


@pytest.mark.parametrize("name", ["degrees", "globe", "sinusoidal"])
def test_a_step_cost_function_is_given_each_steps_length(name):
    maze = terrain(name)
    costs = maze.cost
    by_function = Maze(maze, step_cost=lambda here, there, meters: meters * (costs[here] + costs[there]) / 2)
    np.testing.assert_allclose(by_function.field((3, 4)).distance, maze.field((3, 4)).distance, rtol=1e-9)


@pytest.mark.parametrize("name", ["degrees", "sinusoidal"])
def test_limits_edits_and_stored_copies_keep_those_lengths(name):
    maze, source = terrain(name, (80, 90)), (75, 6)
    whole = maze.field(source).distance
    limit = whole[np.isfinite(whole)].mean() / 9
    near = pickle.loads(pickle.dumps(maze.field(source, limit=limit)))
    np.testing.assert_allclose(near.distance, np.where(whole <= limit, whole, np.inf), rtol=1e-9)
    assert len(near.path_from(tuple(near.reached[-1]))) > 1
    mazefast.save(stream := io.BytesIO(), maze, format="npz")
    edited = Maze(maze)
    for cost in 50, 1:
        edited.update(source, cost=cost)
    for copy in pickle.loads(pickle.dumps(maze)), load(io.BytesIO(stream.getvalue())), edited:
        np.testing.assert_allclose(copy.field(source).distance, whole, rtol=1e-9)


@pytest.mark.once
def test_only_a_format_that_holds_uneven_cells_takes_them():
    maze = load(raster(np.ones((9, 9), np.uint8), *RASTERS["degrees"][:2]))
    with pytest.raises(FormatError, match=r"uneven cells.*\.npz"):
        mazefast.save(io.BytesIO(), maze, format="npy")


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("crs", "bounds"),
    [RASTERS["degrees"][:2], ("EPSG:4326", (0, 60, 40, 75)), RASTERS["sinusoidal"][:2], RASTERS["polar"][:2]],
)
def test_a_continuous_field_follows_the_geodesics(crs, bounds):
    maze, source = load(raster(np.ones((300, 400), np.uint8), crs, bounds)), (170, 180)
    cells = np.moveaxis(np.indices(maze.shape), 0, -1)
    true = WGS84.inv(*degrees_of(maze, cells), *degrees_of(maze, np.broadcast_to(source, cells.shape)))[2]
    is_far = np.hypot(*np.moveaxis(cells - source, -1, 0)) > 100
    is_far[:30] = False  # The geodesics to the northern edge leave the raster.
    field = maze.continuous_field(source)
    np.testing.assert_allclose(field.distance[is_far], true[is_far], rtol=0.015)
    assert field.path_from((60, 390)).cost == pytest.approx(true[60, 390], rel=0.015)


@pytest.mark.parametrize("name", ["degrees", "sinusoidal"])
def test_a_continuous_field_is_never_above_the_steps_and_its_lines_cost_what_they_cross(name):
    maze = Maze(terrain(name, (20, 30)), diagonal="cut")
    field, steps = maze.continuous_field((3, 4)), maze.field((3, 4)).distance
    assert np.array_equal(np.isinf(field.distance), np.isinf(steps))
    assert (field.distance <= steps * (1 + 1e-9)).all()
    assert field.distance[16, 27] < 0.999 * steps[16, 27]
    line, cost = field.path_from((16, 27)), 0
    for one, other in pairwise(line.points):
        points = np.linspace(one, other, 2001)
        meters = WGS84.line_lengths(*degrees_of(maze, points))
        cost += meters @ maze.cost[tuple(np.floor((points[1:] + points[:-1]) / 2 + 0.5).astype(int).T)]
    assert line.cost == pytest.approx(cost, rel=0.02)


@pytest.mark.parametrize("cols", [72, 73])
def test_a_way_crosses_the_antimeridian_and_may_touch_a_pole(cols):
    maze = load(raster(np.ones((37, cols), np.uint8), "EPSG:4326", (-182.5, -92.5, 5 * cols - 182.5, 92.5)))
    ends = maze.frame.to_cell([170, -170], [0, 0])
    assert maze.solve(*map(tuple, ends)).cost == pytest.approx(WGS84.inv(170, 0, -170, 0)[2], rel=1e-3)
    ends = maze.frame.to_cell([0, 175], [85, 85])
    assert maze.solve(*map(tuple, ends)).cost == pytest.approx(WGS84.inv(0, 85, 175, 85)[2], rel=2e-3)


@pytest.mark.once
def test_a_projection_that_is_true_to_three_percent_keeps_its_cell_size():
    ones = np.ones((30, 30), np.uint8)
    assert load(raster(ones, "EPSG:32633", (5e5, 52e5, 500900, 5200900))).spacing == (30, 30)
    assert load(raster(ones, "EPSG:2263", (1e6, 2e5, 1003000, 203000))).spacing == pytest.approx((30.48, 30.48), 1e-5)
    town = load(raster(ones, "EPSG:4326", (10, 45, 10.003, 45.003)))
    assert town.clearance()[15, 15] == pytest.approx(14.5 * WGS84.inv(10, 45, 10.0001, 45)[2], rel=1e-3)


@pytest.mark.once
def test_a_whole_world_with_corners_off_the_globe_is_measured():
    maze = load(raster(np.ones((90, 180), np.uint8), "ESRI:54009", (-18.1e6, -9.1e6, 18.1e6, 9.1e6)))
    true = WGS84.line_length(*degrees_of(maze, (solution := maze.solve((20, 60), (60, 120))).path))
    assert solution.cost == pytest.approx(true, rel=0.01)


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "ask"),
    [
        ("clearance", lambda maze: maze.clearance()),
        ("radius", lambda maze: maze.inflated(1)),
        ("solve_any_angle", lambda maze: maze.solve_any_angle((0, 0), (1, 1))),
        ("sees", lambda maze: maze.sees((0, 0), (1, 1))),
        ("visible", lambda maze: maze.visible((0, 0))),
        ("closest", lambda maze: maze.solve((0, 0), (1, 1), closest=True)),
        ("hex-odd-r", lambda maze: Maze(maze, moves="hex-odd-r")),
    ],
)
def test_what_needs_even_cells_is_refused_by_name(name, ask):
    maze = load(raster(np.ones((9, 9), np.uint8), *RASTERS["degrees"][:2]))
    with pytest.raises(MazeError, match=f"{name}.* needs cells of one size"):
        ask(maze)
    assert ask(Maze(maze, spacing=1)) is not None


def test_a_wait_costs_the_shortest_step_there():
    maze, frames = load(raster(np.ones((9, 3), np.uint8), "EPSG:4326", (0, 0, 3, 90))), np.zeros((3, 9, 3), bool)
    frames[1] = True
    frames[1, 8, 0] = False
    step = maze.solve((8, 0), (8, 1)).cost
    assert maze.solve((8, 0), (8, 1), rules=rules.moving(frames)).cost == pytest.approx(2 * step)


def test_a_data_array_means_the_same_wherever_it_is_passed(tmp_path):
    rioxarray, costs = pytest.importorskip("rioxarray"), np.full((7, 9), 10, np.uint8)
    costs[:6, 4] = 0
    (tmp_path / "lake.tif").write_bytes(raster(costs, *RASTERS["degrees"][:2], nodata=0).getvalue())
    ends, maze = ((0, 0), (0, 8)), load(tmp_path / "lake.tif", cost=True)
    with rioxarray.open_rasterio(tmp_path / "lake.tif") as array:
        turned = array.squeeze().transpose("x", "y")
        for solution in (
            load(array, cost=True).solve(*ends),
            Maze(None, cost=array).solve(*ends),
            Maze(Maze(np.zeros((7, 9))), cost=array).solve(*ends),
            Maze(maze, cost=turned).solve(*ends),
            mazefast.solve(None, *ends, cost=turned),
            mazefast.solve_batch(None, *ends, cost=array)[0],
            mazefast.solve_batch(np.zeros((2, 7, 9)), *ends, cost=turned)[1],
        ):
            assert solution.cost == pytest.approx(maze.solve(*ends).cost, rel=1e-9)
            assert solution.maze.frame.to_cell(20, 40) == maze.frame.to_cell(20, 40)
        assert mazefast.distance_batch(None, ends[1], cost=array)[0][ends[0]] == pytest.approx(solution.cost)
        assert mazefast.solve(array, *ends, wall=7).cost == pytest.approx(solution.cost / 10)
        assert not Maze(None, cost=array, diagonal=False).diagonal
        with pytest.raises(MazeError, match="lie in different places"):
            Maze(maze, cost=array.assign_coords(x=array.x + 3))


def netcdf_style(values, has_units=True):
    xarray, _ = pytest.importorskip("xarray"), pytest.importorskip("rioxarray")
    array = xarray.DataArray(values, {"lat": 61.0 - np.arange(3), "lon": np.arange(11.0)})
    if not has_units:
        return array.rio.write_crs(4326)
    array["lat"].attrs["units"], array["lon"].attrs["units"] = "degrees_north", "degrees_east"
    return array


@pytest.mark.parametrize("has_units", [True, False])
def test_latitudes_and_longitudes_are_measured_in_meters_also_in_a_list(has_units):
    costs, ends = netcdf_style(np.ones((3, 11)), has_units), ((1, 0), (1, 10))
    meters = pytest.approx(10 * WGS84.inv(0, 60, 1, 60)[2], rel=1e-3)
    assert load(costs, cost=True).solve(*ends).cost == meters
    assert mazefast.solve(None, *ends, cost=costs).cost == meters
    assert mazefast.solve_batch([costs < 0] * 2, *ends, cost=[costs] * 2).cost[1] == meters
    assert mazefast.distance_batch(None, ends[1], cost=[costs])[0][ends[0]] == meters


def test_a_comparison_of_a_data_array_with_no_data_is_a_grid():
    classes = netcdf_style(np.eye(3, 11, dtype=np.uint8)).assign_attrs(_FillValue=255)
    assert np.array_equal(Maze((classes == 1).assign_attrs(classes.attrs)).walls, np.eye(3, 11))


def test_a_rotated_pole_is_measured_on_the_ellipsoid_and_never_loses_its_crs(tmp_path):
    crs = "+proj=ob_tran +o_proj=longlat +o_lon_p=0 +o_lat_p=39.25 +lon_0=18 +datum=WGS84"
    transform = rasterio.transform.from_bounds(-5, -5, 5, 5, 20, 20)
    with rasterio.open(tmp_path / "pole.tif", "w", "GTiff", 20, 20, 1, crs, transform, np.float32) as file:
        file.write(np.ones((20, 20), np.float32), 1)
    maze = load(tmp_path / "pole.tif", cost=True)
    (west, east), (south, north) = degrees_of(maze, [(10, 0), (10, 19)])
    assert maze.solve((10, 0), (10, 19)).cost == pytest.approx(WGS84.inv(west, south, east, north)[2], rel=1e-3)
    with pytest.raises(FormatError, match="cannot hold this raster's CRS"):
        mazefast.save(tmp_path / "field.tif", maze.field((0, 0)))
    assert not (tmp_path / "field.tif").exists()
