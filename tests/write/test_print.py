"""Pages to print, which must be solved again from how they look; and drawings that tell the truth."""

import io
import itertools

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mazefast import FormatError, Maze, MazeError, generate, load, parse, save
from mazefast._cli import main
from mazefast._internal import source_info_of
from mazefast._read.notes import COLORS

pytestmark = pytest.mark.once

DISC = np.hypot(*(np.indices((13, 13)) - 6)) < 6.5
MAZES = {
    "plain": generate(9, 12, seed=1),
    "openings": generate(14, 8, seed=2, method="kruskal", openings=True),
    "masked": generate(13, 13, seed=3, mask=DISC, openings=True),
    "goal inside": Maze(generate(9, 9, seed=4), goal=(9, 9)),
}
NEEDS = {".png": [], ".svg": ["resvg_py"], ".pdf": ["reportlab", "pypdfium2"]}


def rooms_on(path, ink, maze):
    """Pixels as the maze's own cells, by the box that its walls take up."""
    low, high = np.argwhere(ink).min(axis=0), np.argwhere(ink).max(axis=0)
    cells = 2 * ((path - low) / (high - low) * (np.array(maze.shape) // 2)).astype(int) + 1
    return {cell for cell in map(tuple, cells.tolist()) if cell < maze.shape}


@pytest.mark.parametrize("suffix", NEEDS)
@pytest.mark.parametrize("kind", MAZES)
def test_a_printed_page_is_solved(kind, suffix, tmp_path):
    for module in NEEDS[suffix]:
        pytest.importorskip(module)
    maze = MAZES[kind]
    save(page := tmp_path / f"page{suffix}", maze, style="lines")
    seen = load(page, threshold=128)  # as a picture, and not by its note
    picture = source_info_of(seen).picture
    found = rooms_on(seen.solve().path, picture.max(axis=2) < 100, maze)
    rooms = {cell for cell in map(tuple, maze.solve().path.tolist()) if cell[0] & cell[1] & 1}
    assert rooms <= found
    assert len(found) <= len(rooms) + 2
    assert (picture.max(axis=2) < 100).mean() < 0.15


@pytest.mark.parametrize("style", ["lines", "blocks"])
def test_a_solutions_pdf_has_the_puzzle_and_then_the_answer(style, tmp_path):
    pytest.importorskip("reportlab")
    pdfium = pytest.importorskip("pypdfium2")
    for subject, routes in ((MAZES["plain"], [False]), (MAZES["plain"].solve(), [False, True])):
        save(tmp_path / "page.pdf", subject, style=style)
        with pdfium.PdfDocument((tmp_path / "page.pdf").read_bytes()) as document:
            pages = [np.asarray(page.render().to_pil()) for page in document]
            assert all(part.type == pdfium.raw.FPDF_PAGEOBJ_PATH for part in document[0].get_objects())
        assert [(page == COLORS[2]).all(axis=2).any() for page in pages] == routes
        assert pages[0][35:-35, 35:-35].min() < 50
        assert (pages[0] < 255).sum() == (pages[0][35:-35, 35:-35] < 255).sum()


def test_what_lines_cannot_show_is_refused(tmp_path):
    for name, subject, options, message in (
        ("a.gif", MAZES["plain"], {}, "applies only"),
        ("a.png", parse("S..\n..E"), {}, "maze of rooms"),
        ("a.png", Maze(MAZES["plain"], wrap=True), {}, "wrap"),
        ("a.png", MAZES["plain"].field((1, 1)), {}, "field"),
        ("a.png", MAZES["plain"], {"scale": 2}, "scale of 4"),
    ):
        with pytest.raises(FormatError, match=message):
            save(tmp_path / name, subject, style="lines", **options)
    with pytest.raises(MazeError, match="unknown style"):
        save(tmp_path / "a.png", MAZES["plain"], style="thin")
    assert not list(tmp_path.iterdir())


def test_the_command_fills_a_picture(tmp_path, capsys):
    picture = Image.new("L", (100, 100), 255)
    ImageDraw.Draw(picture).rectangle([0, 0, 49, 99], 0)
    picture.save(mask := str(tmp_path / "mask.png"))
    assert main(["generate", "4x4", "--mask", mask, "--openings", "-o", str(tmp_path / "maze.npy")]) == 0
    maze = load(tmp_path / "maze.npy")
    assert maze.walls[1::2, 1::2].tolist() == [[0, 0, 1, 1]] * 4
    assert (maze.start, maze.goal) == ((0, 1), (8, 3))
    assert main(["generate", "4x4", "--mask", mask, "-o", mask]) == main(["generate", "4x4", "--style", "lines"]) == 2


def test_colors_differ_in_gray():
    grays = np.asarray(Image.fromarray(np.uint8([COLORS])).convert("L"), int)[0]
    assert min(abs(one - other) for one, other in itertools.combinations(grays, 2)) >= 35


def test_a_route_never_covers_a_wall(tmp_path):
    pixels = np.full((400, 400), 254, np.uint8)
    pixels[198:202, :380] = pixels[100:300:9, 383] = 0
    Image.fromarray(pixels).save(tmp_path / "map.pgm")
    fields = "resolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.1"
    (tmp_path / "map.yaml").write_text(f"image: map.pgm\n{fields}")
    save(tmp_path / "route.png", load(tmp_path / "map.yaml").solve((197, 5), (202, 5)))
    drawn = np.asarray(Image.open(tmp_path / "route.png"))
    assert not drawn[pixels == 0].any()
    assert (drawn == COLORS[2]).all(axis=2).sum() > 700


def test_a_notebook_shows_a_round_maze_round():
    picture = Image.open(io.BytesIO(generate(4, 16, shape="round", seed=1)._repr_png_()))
    assert picture.width == picture.height


def test_a_route_in_a_picture_is_a_line_on_a_ruled_grid_and_loads_back(tmp_path):
    maze = Maze(np.eye(4, k=2), start=(0, 0), goal=(3, 0))
    save(tmp_path / "a.png", maze.solve(), scale=20)
    pixels = np.array(Image.open(tmp_path / "a.png").convert("RGB"))
    assert [pixels[30, col].tolist() for col in (10, 2, 20)] == [[0, 158, 115], [255, 255, 255], [226, 228, 232]]
    again = load(tmp_path / "a.png")
    assert (again.walls.tolist(), again.start, again.goal) == (maze.walls.tolist(), (0, 0), (3, 0))
