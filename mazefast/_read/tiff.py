"""A TIFF may be a georeferenced raster, a stack of pages that is a volume, or just a picture."""

from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

import numpy as np

from .._core.origin import Origin
from .._errors import FormatError, require
from . import geotiff
from .picture import image
from .picture import maze as picture
from .reading import Options, Reading, as_costs
from .source import check_cells

GEO_TAGS = {33550, 33922, 34264}  # a pixel scale, tie points, a transformation
BANDS_TAG = 277


def looks_like(head: bytes) -> bool:
    return (image.format_of(head) or ("",))[0] == "TIFF"


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    tags = _first_tags(stream)
    if GEO_TAGS.isdisjoint(tags):
        pages = _pages(stream) if tags.next else []
        return _as_volume(pages, options) if len(pages) > 1 else picture.read(stream, path, options)
    is_readable = find_spec("rasterio") is not None
    if options.cost or (options.threshold is not None and tags.get(BANDS_TAG, 1) == 1 and is_readable):
        return geotiff.read(stream, options)
    if options.threshold is None and (geotiff.has_many_values(stream) if is_readable else _has_many_values(stream)):
        raise FormatError(
            "it is a georeferenced raster of many values; give cost (--cost) if they are costs, or threshold "
            "(--threshold) to make walls of those below it"
        )
    reading = picture.read(stream, path, options)
    return geotiff.placed(reading, stream, options) if is_readable else reading


def _first_tags(stream: IO[bytes]) -> Any:
    directory = require("PIL.TiffImagePlugin", "reading a TIFF").ImageFileDirectory_v2
    try:
        head = stream.read(16)
        tags = directory(head if b"+" in head[2:4] else head[:8])
        stream.seek(tags.next)
        tags.load(stream)
    except Exception as error:  # Pillow's parser fails in many ways
        raise FormatError(f"this TIFF picture is truncated or damaged: {error}") from None
    stream.seek(0)
    return tags


def _has_many_values(stream: IO[bytes]) -> bool:
    pixels = np.asarray(image.decode(stream))
    stream.seek(0)
    return geotiff.are_many(pixels)


def _pages(stream: IO[bytes]) -> list[Any]:
    """None, unless all are of one size: other pages are thumbnails or overviews."""
    first, pages = image.decode(stream), list[Any]()
    size = first.size
    try:
        check_cells(first.n_frames * first.height, first.width)
        for number in range(first.n_frames):
            first.seek(number)
            if first.size != size:
                pages = []
                break
            pages.append(first.copy())
    except (FormatError, MemoryError):
        raise
    except Exception as error:
        raise FormatError(f"page {len(pages) + 1} of this TIFF is truncated or damaged: {error}") from None
    stream.seek(0)
    return pages


def _as_volume(pages: list[Any], options: Options) -> Reading:
    if any(len(page.getbands()) > 1 for page in pages) and not options.cost:
        pages = [page.convert("L") for page in pages]
    values = np.stack([image.values_of(page)[0] for page in pages])
    if options.cost:
        return as_costs(values, False, Origin("gray levels are costs"))
    if options.threshold is None and geotiff.are_many(values.reshape(-1, values.shape[-1])):
        raise FormatError(
            f"its {len(pages)} pages are a volume with gray levels from {values.min()} to {values.max()}; give "
            "threshold (--threshold) to make walls of those below it, with invert (--invert) for the rest, or cost "
            "(--cost)"
        )
    is_dark = values < ((values.max() or 1) if options.threshold is None else options.threshold)
    return Reading(
        (is_dark != options.invert) | (values != values),
        Origin(f"{'light' if options.invert else 'dark'} voxels are walls"),
    )
