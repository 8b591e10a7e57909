"""SVG and PDF, which resvg and PDFium hand over as pictures."""

import html
import io
import math
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from ..._errors import FormatError
from ..._libraries import pdf_lock, require
from .. import notes
from ..reading import Options, Reading
from ..source import HEAD
from . import image
from .maze import from_picture

PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
SMALLEST, ENLARGED, LARGEST = 64, 512, 4096  # pixels along the longer side
PDF_DPI = 200


def is_svg(text: str) -> bool:
    head = text[:HEAD]
    return re.match(r"\s*+(?:<[?!][\s\S]*?)?<(?:\w+:)?svg[\s>]", head) is not None and "<html" not in head


def read_svg(text: str, path: Path | None, options: Options) -> Reading:
    """Read an SVG at the size that it states, so that its units are cells, unless that size is tiny or huge."""
    if (found := re.search("(.*)".join(notes.SVG_TAGS), text)) is not None:
        note, drawing = notes.read(html.unescape(found[1])), text.replace(found[0], "")
        if saved := notes.maze_behind(note, notes.walls_if_unchanged(note, notes.checksum(drawing)), options):
            return saved
    if undrawn := re.search(r"(?:stroke|fill)[-\w]*\s*[:=][\s'\"]*(var\(--)|(non-scaling-stroke)", text):
        raise FormatError(f"this SVG's {undrawn[1] or undrawn[2]!r} cannot be drawn, so export it as a PNG")
    resvg = require("resvg_py", "reading an SVG")
    try:
        root = ElementTree.fromstring(text.strip())
        _drop_references(root)
        size = _size_of(root)
        side = ENLARGED if max(size) < SMALLEST else min(max(size), LARGEST)
        root.attrib.setdefault("viewBox", f"0 0 {size[0]} {size[1]}")
        root.attrib.update(
            width=str(math.ceil(size[0] * side / max(size))), height=str(math.ceil(size[1] * side / max(size)))
        )
        png = resvg.svg_to_bytes(ElementTree.tostring(root, "unicode"), dpi=96, skip_system_fonts=True)
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        raise FormatError(f"this SVG cannot be drawn: {error}") from None
    return from_picture(image.decode(io.BytesIO(bytes(png))), options)


def _drop_references(root: ElementTree.Element) -> None:
    """Remove links to other files and addresses. For an image, resvg takes even "#name" as a file's name."""
    for element in root.iter():
        allowed = r"data:image/[^,#]*," if element.tag.lower().endswith("image") else "#"
        for name, value in list(element.attrib.items()):
            if name.rpartition("}")[2] == "href" and not re.match(allowed, value):
                del element.attrib[name]


def _size_of(root: ElementTree.Element) -> list[float]:
    stated = [re.fullmatch(r"([0-9.]+) *([a-z]*)", root.get(name, "").strip()) for name in ("width", "height")]
    size = [float(each[1]) * PIXELS_PER_UNIT[each[2]] for each in stated if each and each[2] in PIXELS_PER_UNIT]
    if len(size) < 2:
        size = list(map(float, root.get("viewBox", "").replace(",", " ").split()[2:]))
    if len(size) != 2 or not all(0 < side < math.inf for side in size):
        raise ValueError("it has no width and height, and no viewBox")
    return size


def read_pdf(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    pdfium = require("pypdfium2", "reading a PDF")
    require("PIL.Image", "reading a PDF")
    try:
        with pdf_lock(), pdfium.PdfDocument(stream.read()) as document:
            page, count = document[0], len(document)
            if saved := _as_saved(document.get_metadata_dict(), count, options):
                return saved
            with closing(page.render(min(PDF_DPI / 72, LARGEST / max(page.get_size())))) as bitmap:
                picture = bitmap.to_pil().copy()
    except FormatError:
        raise
    except (pdfium.PdfiumError, ValueError) as error:
        raise FormatError(f"this PDF cannot be drawn: {error}") from None
    return from_picture(picture, options, f" on page 1 of {count}" * (count > 1))


def _as_saved(metadata: dict[str, str], pages: int, options: Options) -> Reading | None:
    """Return the first maze of a PDF that mazefast drew, or None for any other or if another program resaved it."""
    if not metadata["Keywords"].startswith(lead := f"{notes.KEY} "):
        return None
    note = notes.read(metadata["Keywords"].removeprefix(lead))
    is_ours = metadata["Producer"].startswith("ReportLab") and metadata["ModDate"] == metadata["CreationDate"]
    reading = notes.maze_behind(note, notes.walls_if_unchanged(note, pages) if is_ours else None, options)
    if reading and pages > 1:
        reading.source = replace(reading.source, summary=f"{reading.source.summary} on page 1 of {pages}")
    return reading
