"""A puzzle book: a maze on each page, and the answers at the back."""

from contextlib import suppress
from typing import IO, Any

from .._errors import EndpointError, FormatError
from .pdf import CLEAR, PAGE, Figure, document
from .scene import Scene, with_plain_spaces

FONT, ENCODING = "Helvetica", "cp1252"  # every PDF viewer has this font, so the text stays text
TITLE_SIZE, SMALL_SIZE = 20, 11  # points
ANSWERS_ACROSS = 2  # and as many down


def write(stream: IO[bytes], scenes: list[Scene], titles: list[str] | None, style: str) -> None:
    titles = list(map(with_plain_spaces, titles or [f"Maze {number}" for number in range(1, len(scenes) + 1)]))
    if any(scene.is_line for scene in scenes):
        raise FormatError("a .pdf holds mazes and solutions; save a Polyline as a .png, a .svg or a .geojson")
    for title in titles:
        if lacking := [char for char in title if not char.encode(ENCODING, "ignore")]:
            raise FormatError(f"the title {title!r} has {lacking[0]!r}; a PDF's font has only Western European letters")
    figures = [Figure(_solved(scene), _style_for(scene, style)) for scene in scenes]
    answers = [
        (title, figure) for title, figure in zip(titles, figures, strict=True) if figure.scene.solution is not None
    ]
    left, top = ((page - clear) / 2 for page, clear in zip(PAGE, CLEAR, strict=True))
    width, height = CLEAR[0], CLEAR[1] - 2 * SMALL_SIZE
    with document(stream, PAGE, titles[0], figures[0]) as canvas:
        for title, figure in zip(titles, figures, strict=True):
            _centered(canvas, title, (PAGE[0] / 2, top + TITLE_SIZE), TITLE_SIZE, width)
            figure.draw(canvas, (left, top + 2 * TITLE_SIZE, width, height - 2 * TITLE_SIZE), is_answer=False)
            _end_page(canvas)
        across, down = width / ANSWERS_ACROSS, (height - 2 * TITLE_SIZE) / ANSWERS_ACROSS
        for first in range(0, len(answers), ANSWERS_ACROSS**2):
            _centered(canvas, "Answers", (PAGE[0] / 2, top + TITLE_SIZE), TITLE_SIZE, width)
            for slot, (title, figure) in enumerate(answers[first : first + ANSWERS_ACROSS**2]):
                x, y = left + across * (slot % ANSWERS_ACROSS), top + 2 * TITLE_SIZE + down * (slot // ANSWERS_ACROSS)
                caption = title if figure.scene.solution else f"{title}: no path"
                _centered(canvas, caption, (x + across / 2, y + 2 * SMALL_SIZE), SMALL_SIZE, across - SMALL_SIZE)
                box = x + SMALL_SIZE / 2, y + 3 * SMALL_SIZE, across - SMALL_SIZE, down - 3 * SMALL_SIZE
                figure.draw(canvas, box, is_answer=True)
            _end_page(canvas)


def _style_for(scene: Scene, style: str) -> str:
    """Return the style for one page. With thin walls, each maze is drawn in its own shape."""
    return style if style == "blocks" else "round" if scene.maze.wrap else "lines"


def _solved(scene: Scene) -> Scene:
    """Return the scene with a solution, or unchanged if its maze has no ends."""
    with suppress(EndpointError):
        return Scene.of(scene.maze.solve()) if scene.solution is None else scene
    return scene


def _centered(canvas: Any, text: str, point: tuple[float, float], size: float, most_width: float) -> None:
    canvas.setFont(FONT, size * min(most_width / max(canvas.stringWidth(text, FONT, size), 1), 1))
    canvas.drawCentredString(*point, text)


def _end_page(canvas: Any) -> None:
    _centered(canvas, str(canvas.getPageNumber()), (PAGE[0] / 2, (PAGE[1] + CLEAR[1]) / 2), SMALL_SIZE, CLEAR[0])
    canvas.showPage()
