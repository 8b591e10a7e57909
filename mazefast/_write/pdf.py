"""Printable PDF pages. A solution gets two: the puzzle, and then the answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from .._errors import FormatError
from .._grid.codes import ON_PATH, WALL
from .._libraries import pdf_lock, require
from .._read.notes import KEY
from . import lines, svg
from .drawing import ROUTE_WIDTH, WALL_WIDTH, Drawing
from .notes import drawing_note
from .scene import GOAL, HEX_COLORS, MAX_DRAWN_CELLS, START, Scene

PAGE = 595.28, 841.89  # A4, in points
CLEAR = 523, 720  # the area that leaves half-inch margins on both A4 and Letter


class Figure:
    """A maze that can be drawn anywhere on a page."""

    def __init__(self, scene: Scene, style: str) -> None:
        if scene.cell_states.size > MAX_DRAWN_CELLS:
            raise FormatError(f"a PDF takes at most {MAX_DRAWN_CELLS:,} cells; save a .png")
        self.scene, self.drawing = scene, None if style == "blocks" else lines.drawing_of(scene, style)
        self.size = scene.cell_states.shape[::-1] if self.drawing is None else self.drawing.size

    def draw(self, canvas: Any, box: tuple[float, float, float, float], is_answer: bool) -> None:
        """Draw the maze as large as fits in `box`, which is (left, top, width, height)."""
        (width, height), unit = self.size, min(box[2] / self.size[0], box[3] / self.size[1])
        canvas.saveState()
        canvas.translate(box[0] + (box[2] - unit * width) / 2, box[1] + (box[3] - unit * height) / 2)
        canvas.scale(unit, unit)
        if self.drawing is None:
            _blocks(canvas, self.scene, is_answer)
        else:
            _lines(canvas, self.drawing, is_answer)
        canvas.restoreState()


@contextmanager
def document(stream: IO[bytes], page: tuple[float, ...], title: str, first: Figure) -> Iterator[Any]:
    reportlab = require("reportlab.pdfgen.canvas", "writing a PDF")
    with pdf_lock():
        canvas = reportlab.Canvas(None, page, bottomup=False, invariant=True)
        canvas.setTitle(title)
        yield canvas
        note = drawing_note(first.scene, is_thin=first.drawing is not None, checksum=canvas.getPageNumber() - 1)
        canvas.setKeywords(f"{KEY} {note}")
        data = canvas.getpdfdata()
    stream.write(data)


def write(stream: IO[bytes], scene: Scene, style: str) -> None:
    figure = Figure(scene, style)
    page, clear = (each[:: 1 if figure.size[0] <= figure.size[1] else -1] for each in (PAGE, CLEAR))
    with document(stream, page, "Maze", figure) as canvas:
        for is_answer in (False, True)[: 1 + (scene.solution is not None)]:
            figure.draw(canvas, ((page[0] - clear[0]) / 2, (page[1] - clear[1]) / 2, clear[0], clear[1]), is_answer)
            canvas.showPage()


def _path_through(canvas: Any, points: Any) -> Any:
    path = canvas.beginPath()
    path.moveTo(*points[0].tolist())
    for point in points[1:].tolist():
        path.lineTo(*point)
    return path


def _set_pen(canvas: Any, kind: int, width: float, is_round: bool) -> None:
    canvas.setStrokeColor(HEX_COLORS[kind])
    canvas.setLineWidth(width)
    canvas.setLineCap(1 if is_round else 2)
    canvas.setLineJoin(1)


def _lines(canvas: Any, drawing: Drawing, is_answer: bool) -> None:
    if is_answer and len(drawing.route):
        _set_pen(canvas, ON_PATH, ROUTE_WIDTH, True)
        canvas.drawPath(_path_through(canvas, drawing.route))
    for kind, polygon in drawing.ends:
        canvas.setFillColor(HEX_COLORS[kind])
        canvas.drawPath(_path_through(canvas, polygon), stroke=False, fill=True)
    _set_pen(canvas, WALL, WALL_WIDTH, False)
    canvas.lines(drawing.walls.tolist())
    for radius, first, last in drawing.arcs.tolist():
        canvas.arc(*(drawing.middle - radius).tolist(), *(drawing.middle + radius).tolist(), first, last - first)


def _blocks(canvas: Any, scene: Scene, is_answer: bool) -> None:
    _set_pen(canvas, ON_PATH, 0.6, True)
    for stretch in scene.stretches() if is_answer else ():
        canvas.drawPath(_path_through(canvas, stretch[:, ::-1] + 0.5))
    cells = scene.printed()
    for kind in (WALL, START, GOAL):
        path = canvas.beginPath()
        for row, begin, end in svg.runs_in(cells == kind):
            path.rect(begin, row, end - begin, 1)
        canvas.setFillColor(HEX_COLORS[kind])
        canvas.drawPath(path, stroke=False, fill=True)
    _set_pen(canvas, GOAL, 0.12, True)
    for row, col in scene.link_ends().tolist():
        canvas.circle(col + 0.5, row + 0.5, svg.LINK_RADIUS)
