"""Books, several routes on one map, the shapes in print, and drawings that explain themselves."""

import html
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from mazefast import FormatError, Maze, MazeError, generate, load, rules, save
from mazefast._cli import main
from mazefast._read.notes import COLORS
from mazefast._write.routes import HUES

pytestmark = pytest.mark.once

MAZE = generate(6, 8, seed=4, loops=0.8)
ROUTES = [MAZE.solve(method=method) for method in ("dfs", "bfs")]
STYLES = {"square": "lines", "hex": "lines", "round": "round"}


def texts_of(file):
    pytest.importorskip("reportlab")
    with pytest.importorskip("pypdfium2").PdfDocument(file) as document:
        return [page.get_textpage().get_text_range().split() for page in document]


def colors_of(file):
    return set(map(tuple, np.array(Image.open(file).convert("RGB")).reshape(-1, 3).tolist()))


def test_a_book_has_titles_page_numbers_and_answers(tmp_path):
    pytest.importorskip("reportlab")
    book = tmp_path / "book.pdf"
    assert main(["generate", "6x6", "--count", "5", "--difficulty", "hard", "--title", "<Été>", "-o", str(book)]) == 0
    pages = texts_of(book)
    assert pages[:5] == [["<Été>", str(number), str(number)] for number in range(1, 6)]
    assert [page.count("<Été>") for page in pages[5:]] == [4, 1]
    assert [(page[0], page[-1]) for page in pages[5:]] == [("Answers", "6"), ("Answers", "7")]


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize("shape", STYLES)
def test_a_printed_page_is_solved_by_the_same_way(tmp_path, shape, suffix):
    for library in {".png": [], ".svg": ["resvg_py"], ".pdf": ["reportlab", "pypdfium2"]}[suffix]:
        pytest.importorskip(library)
    maze = generate(6, 24 if shape == "round" else 9, shape=shape, seed=3)
    for name, subject in ("puzzle", maze), ("answer", maze.solve()):
        save(tmp_path / f"{name}{suffix}", subject, style=STYLES[shape])
    route = load(tmp_path / f"puzzle{suffix}", threshold=128).solve()  # as a picture, and not by its note
    assert route
    if suffix == ".png":  # a leak through a wall would leave part of the drawn answer far from the route
        pixels = np.array(Image.open(tmp_path / "answer.png").convert("RGB"))
        drawn = np.argwhere((pixels == COLORS[2]).all(axis=2))[::50]
        assert np.linalg.norm(drawn[:, None] - route.path[::3], axis=2).min(axis=1).max() < 3 * 24


def test_arcs_are_arcs(tmp_path):
    save(tmp_path / "round.svg", generate(4, 16, shape="round", seed=1), style="round")
    assert len(set(re.findall(r"A([0-9.]+) ", (tmp_path / "round.svg").read_text()))) == 5


def test_several_routes_on_one_map(tmp_path):
    titles = ["<b>deep</b> & far", "wide"]
    for name in "routes.png", "routes.svg":
        save(tmp_path / name, ROUTES, titles=titles)
    assert {ImageColor.getrgb(hue) for hue in HUES[:2]} <= colors_of(tmp_path / "routes.png")
    assert [each.text for each in ElementTree.parse(tmp_path / "routes.svg").findall("{*}text")] == titles


def test_several_routes_as_geojson(tmp_path):
    rasterio = pytest.importorskip("rasterio")
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500000, 0, -30, 5200000)}
    with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 4, 3, 1, dtype="uint8", **place) as raster:
        raster.write(np.ones((1, 3, 4), np.uint8))
    land = load(tmp_path / "a.tif", cost=True)
    save(tmp_path / "a.geojson", [land.solve((0, 0), goal) for goal in ((0, 3), (2, 0))], titles="Road")
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    assert [(each["properties"]["title"], each["properties"]["steps"]) for each in features] == [
        ("Road 1", 3),
        ("Road 2", 2),
    ]


@pytest.mark.parametrize(
    ("name", "subject", "options", "message"),
    [
        ("a.png", [MAZE, MAZE], {}, "only a .pdf holds several mazes"),
        ("a.html", [ROUTES[0], generate(6, 8, seed=5).solve()], {}, "item 1 .* another map"),
        ("a.txt", ROUTES, {}, "several mazes or routes as '.txt'"),
        ("a.pdf", [], {}, "the list is empty"),
        ("a.png", ROUTES, {"titles": "Глубина"}, "font lacks"),
        ("a.svg", ROUTES, {"titles": ["one"]}, "each of the 2"),
        ("a.svg", ROUTES, {"titles": ["a", "b\0"]}, "one line of text"),
        ("a.pdf", ROUTES, {"titles": "迷路"}, "Western European"),
        ("a.png", MAZE, {"style": "round"}, "shape 'round'"),
        ("a.png", generate(3, 9, shape="round"), {"style": "lines"}, "use style 'round'"),
    ],
)
def test_refusals_leave_no_file(tmp_path, name, subject, options, message):
    with pytest.raises(MazeError, match=message):
        save(tmp_path / name, subject, **options)
    assert not list(tmp_path.iterdir())


def test_open_hexagons_are_not_drawn_as_rooms(tmp_path):
    with pytest.raises(FormatError, match="needs a maze of rooms"):
        save(tmp_path / "a.png", Maze(np.zeros((5, 6)), moves="hex-odd-r"), style="lines")


def test_the_outside_of_a_masked_maze_is_white_and_still_wall(tmp_path):
    maze = generate(5, 5, seed=1, mask=np.tri(5))
    save(tmp_path / "a.png", maze, scale=2)
    assert Image.open(tmp_path / "a.png").convert("RGB").getpixel((21, 0)) == (255, 255, 255)
    assert np.array_equal(load(tmp_path / "a.png").walls, maze.walls)


def test_the_ends_of_a_link_are_marked(tmp_path):
    maze = Maze(np.zeros((3, 5)), links=[((0, 0), (2, 4), 1)])
    for name in "a.png", "a.svg":
        save(tmp_path / name, maze, scale=20)
    marked = (np.array(Image.open(tmp_path / "a.png").convert("RGB")) < 200).any(axis=2)
    assert np.argwhere(marked.reshape(3, 20, 5, 20).any(axis=(1, 3))).tolist() == [[0, 0], [2, 4]]
    assert (tmp_path / "a.svg").read_text().count("<circle") == 2


def test_a_traced_solution_plays_in_a_notebook():
    assert '"title": "greedy"' in html.unescape(MAZE.solve(method="greedy", trace=True)._repr_html_())
    assert MAZE.solve()._repr_html_() is MAZE._repr_html_() is None


def test_greedy_search_is_quick_but_not_shortest():
    clutter = Maze(np.random.default_rng(0).random((60, 60)) < 0.3)
    ends = np.argwhere(clutter.regions() == np.bincount(clutter.regions().ravel())[1:].argmax() + 1)[[0, -1]]
    greedy, best = (clutter.solve(*ends, method=method, trace=True) for method in ("greedy", "bfs"))
    assert greedy.steps > best.steps
    assert len(greedy.trace) < len(best.trace) / 3


def test_a_book_draws_each_maze_in_its_own_shape(tmp_path):
    pytest.importorskip("reportlab")
    save(tmp_path / "book.pdf", [generate(3, 9, shape=shape) for shape in STYLES], style="lines")
    assert len(texts_of(tmp_path / "book.pdf")) == 4


def test_the_command_keeps_a_shape_out_of_text_and_counts_what_it_compares(tmp_path, capsys):
    assert main(["generate", "4x5", "--shape", "hex"]) == 2
    assert "would lose the shape" in capsys.readouterr().err
    save(tmp_path / "maze.txt", MAZE)
    assert main(["solve", str(tmp_path / "maze.txt"), "--compare", "dfs,bfs"]) == 0
    visited = [str((MAZE.solve(method=method, trace=True).marked() > 1).sum()) for method in ("dfs", "bfs")]
    assert re.findall(r"([0-9]+) cells visited", capsys.readouterr().out) == visited


def test_a_route_that_breaks_walls_is_still_on_its_map(tmp_path):
    broken = MAZE.solve(rules=rules.breaks(3))
    assert MAZE.walls[tuple(broken.path.T)].any()
    save(tmp_path / "both.png", [MAZE.solve(), broken])
    for name in "maze.npz", "maze.npy", "maze.png", "maze.svg":
        save(tmp_path / name, broken)
        assert np.array_equal(load(tmp_path / name).walls, MAZE.walls)


def test_a_long_title_widens_the_picture(tmp_path):
    titles = ["breadth-first search, which has no heuristic", "b"]
    save(tmp_path / "key.png", ROUTES, titles=titles, scale=4)
    key = np.asarray(Image.open(tmp_path / "key.png").convert("L"))[4 * MAZE.shape[0] :]
    assert key[:, 150:].min() < 128
    assert key[:, -5:].min() == 255
    save(tmp_path / "key.svg", ROUTES, titles=titles, scale=4)
    assert float(ElementTree.parse(tmp_path / "key.svg").getroot().get("width")) > 300


def test_what_a_format_would_misread_or_could_not_play_is_refused(tmp_path):
    with pytest.raises(FormatError, match=r"cannot save a region of cells as '\.npy'"):
        save(tmp_path / "ties.npy", MAZE.best_paths())
    with pytest.raises(MazeError, match="four keys"):
        save(tmp_path / "game.html", Maze([[0, 1, 0]], wrap=True, start=(0, 0), goal=(0, 2)))


@pytest.fixture
def two_halves(tmp_path):
    pixels = np.full((60, 90), 255, np.uint8)
    pixels[:, 40:46] = pixels[10:20, 10:14] = pixels[10:20, 24:28] = 0
    Image.fromarray(pixels).save(tmp_path / "halves.png")
    return load(tmp_path / "halves.png", literal=True)


@pytest.mark.parametrize(
    "options", [{"wrap": True}, {"links": [((30, 20), (30, 70), 1)]}, {"moves": [(0, 1), (0, 10), (1, 0)]}], ids=str
)
def test_a_route_on_a_picture_may_wrap_or_leap(two_halves, options, tmp_path):
    solution = Maze(two_halves, **options).solve((30, 10), (30, 80), trace=True)
    save(tmp_path / "route.gif", solution)
    save(tmp_path / "route.png", solution)
    is_route = (np.asarray(Image.open(tmp_path / "route.png")) == COLORS[2]).all(axis=2)
    assert is_route[tuple(solution.path[1:-1].T)].mean() > 0.5
    assert "moves" in options or not is_route[:, 25:65].any()


def test_a_tour_on_a_picture_is_drawn_to_each_stop(two_halves, tmp_path):
    save(tmp_path / "tour.png", two_halves.tour([(30, 5), (55, 20), (30, 35)], closed=True))
    assert Image.open(tmp_path / "tour.png").getpixel((20, 55)) == COLORS[2]
