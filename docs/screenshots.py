"""Takes the manual's pictures of the editor, in Chromium."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from threading import Thread

import numpy as np
from PIL import Image, ImageFilter
from playwright.sync_api import Page, sync_playwright

import mazefast
from mazefast._cli.edit import document_of
from mazefast._edit.server import Editor
from mazefast._read.reading import Options

PICTURES = Path(__file__).resolve().parent / "pictures"


@contextlib.contextmanager
def shot(file: str | None, name: str) -> Iterator[Page]:
    with sync_playwright() as playwright, Editor(document_of(file, Options())) as editor:
        Thread(target=editor.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 620})
        page.goto(editor.address)
        yield page
        page.wait_for_selector("#editor[aria-busy=false]")
        page.screenshot(path=PICTURES / name)
        editor.shutdown()


def photo() -> str:
    """Make a photo of a maze in which the pen ran dry on one wall."""
    walls = mazefast.generate(7, 9, seed=3, openings=True).walls
    ink = np.where(walls, 1.0, 0)
    ink[4, 13] *= 0.28
    ink = ink.repeat(np.resize([5, 50], len(ink)), 0).repeat(np.resize([5, 50], ink.shape[1]), 1)
    gray = Image.fromarray(np.uint8(235 - 200 * np.pad(ink, 40))).rotate(1.5, Image.Resampling.BICUBIC, fillcolor=235)
    gray.filter(ImageFilter.GaussianBlur(1)).save("photo.jpg", quality=90)
    return "photo.jpg"


if __name__ == "__main__":
    with shot(None, "editor.png") as page:
        strokes = [
            {"tool": "wall", "size": 1, "cost": 1, "cells": [[4, 7], [4, 10], [15, 10], [15, 7]]},
            {"tool": "cost", "size": 4, "cost": 5, "cells": [[3, 17], [8, 19], [12, 18]]},
        ]
        page.evaluate("(strokes) => change({ strokes, method: 'astar', corners: 'strict' })", strokes)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), shot(photo(), "editor-photo.png"):
        pass
