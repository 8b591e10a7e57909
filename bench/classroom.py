"""Listing every path against the textbook's recursion, and how soon the editor redraws in Chromium."""

import shutil
import statistics
import tempfile
from pathlib import Path
from threading import Thread

import numpy as np
from PIL import Image, ImageFilter

import mazefast
from mazefast._cli.edit import document_of
from mazefast._edit.server import Editor
from mazefast._read.reading import Options

from .measure import heading, row, timed, times_as_fast

SIDE = 6
# Move the goal, wait for the answer, and make the browser finish its drawing.
DRAG = """async (goal) => {
  const began = performance.now();
  change({ goal });
  while (isAsking) await new Promise((resolve) => setTimeout(resolve));
  view.pen.getImageData(0, 0, 1, 1);
  return [performance.now() - began, answer.counts];
}"""


def _count_by_recursion(row: int, col: int, is_free: list[list[bool]]) -> int:
    """Count the paths. Unlike ours, this makes no list of any of them."""
    if row == col == SIDE - 1:
        return 1
    count, is_free[row][col] = 0, False
    for down, across in (row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col):
        if 0 <= down < SIDE and 0 <= across < SIDE and is_free[down][across]:
            count += _count_by_recursion(down, across, is_free)
    is_free[row][col] = True
    return count


def paths() -> None:
    heading(f"Every path across an open square of {SIDE} (s)", "paths", "mazefast", "recursion", "ratio")
    maze = mazefast.Maze(np.zeros((SIDE, SIDE)))
    ours, count = min(timed(lambda: sum(1 for _ in maze.paths((0, 0), (SIDE - 1, SIDE - 1)))) for _ in range(3))
    theirs, expected = timed(lambda: _count_by_recursion(0, 0, [[True] * SIDE for _ in range(SIDE)]))
    assert count == expected
    row(f"{count:,}", ours, theirs, times_as_fast(theirs, ours))


def _files(folder: Path) -> dict[str, Path]:
    rng, files = np.random.default_rng(1), {}
    for name, walls in ("maze", mazefast.generate(250, 250, seed=1).walls), ("clutter", rng.random((500, 500)) < 0.2):
        mazefast.save(file := folder / f"{name}.npz", mazefast.Maze(walls, start=np.argwhere(~walls)[0]))
        files[f"500 x 500, {name}"] = file
    mazefast.save(folder / "lines.png", mazefast.generate(21, 29, seed=1), style="lines", scale=16)
    drawn = Image.open(folder / "lines.png").convert("L").resize((4000, 3000)).filter(ImageFilter.GaussianBlur(3))
    lit = (40 + 0.8 * np.asarray(drawn)) * np.linspace(1, 0.7, 4000) + rng.normal(0, 3, (3000, 4000))
    Image.fromarray(lit.clip(0, 255).astype(np.uint8)).convert("RGB").save(folder / "photo.jpg", quality=85)
    return files | {"a photo of 12 megapixels": folder / "photo.jpg"}


def editor() -> None:
    from playwright.sync_api import sync_playwright

    heading("The editor's redraw after an end is moved to a random cell (ms)", "map", "median", "worst of 30")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, file in _files(Path(folder)).items():
            with Editor(document := document_of(str(file), Options())) as server:
                Thread(target=server.serve_forever, daemon=True).start()
                page = browser.new_page()
                page.goto(server.address)
                page.wait_for_selector("#editor[aria-busy=false]")
                goals = np.random.default_rng(1).integers(document.shape, size=(31, 2)).tolist()
                times, counts = zip(*[page.evaluate(DRAG, goal) for goal in goals][1:], strict=True)
                assert sum("steps" in each for each in counts) > 25
                row(name, statistics.median(times), max(times))
                server.shutdown()


def run() -> None:
    paths()
    editor()
