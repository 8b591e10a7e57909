"""A TIFF's pages as an array, through tifffile, which knows the layouts of ImageJ, OME and others."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError, MazeError
from .._libraries import quietly, require
from .picture.image import ORIENTATION
from .reading import Options
from .source import check_claim, size_of
from .values import chosen_layer

MIN_IS_WHITE, MIN_IS_BLACK, RGB, PALETTE, CMYK, Y_CB_CR = 0, 1, 2, 3, 5, 6  # a page's photometric interpretation
NO_DATA = 42113  # the tag
SPACE = "ZYXIQ"  # tifffile's letters for the axes of space, and for pages with no stated meaning
METERS = {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "nm": 1e-9, "pm": 1e-12}


@contextmanager
def opened(stream: IO[bytes]) -> Iterator[Any]:
    tifffile, size = require("tifffile", "reading a TIFF"), size_of(stream)
    try:
        with quietly("tifffile"), tifffile.TiffFile(stream, name="-", _multifile=False) as tiff:
            _check_whole(tiff, size)
            yield tiff
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # its parser and each codec fail in their own ways
        raise FormatError(f"this TIFF is truncated or damaged: {error}") from None
    finally:
        stream.seek(0)


def _check_whole(tiff: Any, size: int) -> None:
    """Raise if the file is truncated. tifffile would read what it can, and only log the rest."""
    check_claim(tiff.pages.first.shape, size, per_cell=tiff.pages.first.samplesperpixel)
    tiff.pages.cache = True
    for number, page in enumerate(tiff.pages, 1):
        ends = [begin + count for begin, count in zip(page.dataoffsets, page.databytecounts, strict=True)]
        if max(ends) > size or len(ends) < math.prod(page.chunked):
            raise ValueError(f"part of page {number} is missing")
    tiff.filehandle.seek(tiff.pages.next_page_offset)
    if tiff.filehandle.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
        raise ValueError(f"the pages after page {len(tiff.pages)} are missing")


def is_stack(tiff: Any) -> bool:
    return len(_full_pages(tiff)) > 1 or tiff.series[0].size > tiff.pages.first.size


def is_in_color(tiff: Any) -> bool:
    return tiff.pages.first.photometric in (RGB, CMYK, Y_CB_CR)


def _full_pages(tiff: Any) -> list[Any]:
    """Return the full-size pages, leaving out thumbnails, overviews and masks."""
    first = tiff.pages.first
    size = first.imagelength, first.imagewidth
    return [page for page in tiff.pages if (page.imagelength, page.imagewidth) == size and not page.is_mask]


def gray_levels(tiff: Any, options: Options) -> NDArray[Any] | None:
    """Return one channel as a 2D or 3D array, or None for a single picture that is better left to Pillow."""
    page = tiff.pages.first
    _check_nothing_lost(tiff)
    has_deep_costs = options.cost and page.bitspersample > 8 and page.samplesperpixel > 1  # Pillow keeps only 8 bits
    if not is_stack(tiff) and options.layer is None and _is_a_picture(page) and not has_deep_costs:
        return None
    values, axes = _all_planes(tiff)
    if "S" in axes and page.extrasamples and all(page.extrasamples):  # the extra samples are alpha
        if options.cost and (is_clear := values.take([-1], axes.index("S")) == 0).any():
            values = np.where(is_clear, np.inf, values)
        values = values.take(range(page.samplesperpixel - len(page.extrasamples)), axes.index("S"))
    if "S" in axes and page.photometric == CMYK and values.dtype == np.uint8:
        light = np.moveaxis(~values, axes.index("S"), 0)
        values = np.moveaxis((light[:3] * (light[3] / 255)).astype(np.uint8), 0, axes.index("S"))
    if "S" in axes and is_in_color(tiff) and options.layer is None:
        values, axes = _gray_of(np.moveaxis(values, axes.index("S"), -1), options.cost), axes.replace("S", "")
    values = _one_image(values, axes, options)
    values = values.reshape(*(side for side in values.shape[:-2] if side > 1), *values.shape[-2:])
    if values.ndim > 3:
        raise FormatError(f"it has the axes {axes}, of which a volume has three; save one volume on its own")
    return _as_shown(values, tiff, options)


def _one_image(values: NDArray[Any], axes: str, options: Options) -> NDArray[Any]:
    """Pick the channel, or the moment of a time series, that `layer` names. No path leads from one to the next."""
    others = [number for number, axis in enumerate(axes) if axis not in SPACE]
    long_axes = {axes[number] for number in others if values.shape[number] > 1}
    may_be_slices = len(long_axes) == 1 and "S" not in long_axes and np.squeeze(values).ndim == 3
    if may_be_slices and options.literal and options.layer is None:
        return values
    if len(long_axes) > 1 and long_axes != {"C", "S"}:
        raise FormatError(f"it has the axes {axes}, so it is a series of several channels; save one of them on its own")
    values = np.moveaxis(values, others, range(len(others)))
    values = values.reshape(-1, *values.shape[len(others) :])
    kind = "time point" if "T" in long_axes else "channel"
    advice = "; if they are the slices of a volume, give literal (--literal)" * may_be_slices
    return np.asarray(values[chosen_layer(options.layer, [None] * len(values), kind, advice)])


def spacing_of(tiff: Any) -> tuple[tuple[float, ...], str] | None:
    """Return the size of a voxel and its unit, if an ImageJ or OME stack states them."""
    if tiff.series[0].kind == "ome":
        pixels = next(each for each in ElementTree.fromstring(tiff.ome_metadata).iter() if each.tag.endswith("Pixels"))
        sizes: list[Any] = [pixels.get(f"PhysicalSize{axis}") for axis in "ZYX"]
        units = [pixels.get(f"PhysicalSize{axis}Unit", "\xb5m") for axis in "ZYX"]
    elif not {"spacing", "unit"}.isdisjoint(stated := tiff.imagej_metadata or {}):
        resolutions = (tiff.pages.first.tags.valueof(f"{axis}Resolution", (1, 1)) for axis in "YX")
        sizes = [stated.get("spacing", 1), *(length / (count or 1) for count, length in resolutions)]
        units = [stated.get(f"{axis}unit", stated.get("unit", "units")) for axis in "zyx"]
    else:
        return None
    if None in sizes:
        return None
    units = [re.sub(r"^(?:[u\xb5\u03bc]|\\u00B5)m$|^microns?$", "um", str(unit)) for unit in units]
    if len(set(units)) > 1 and not METERS.keys() >= set(units):
        raise FormatError(f"its axes have the units {', '.join(units)}, which cannot be compared; save it with one")
    scales = [METERS.get(unit, 1) / METERS.get(units[-1], 1) for unit in units]
    spacing = tuple(abs(float(size)) * scale for size, scale in zip(sizes, scales, strict=True))
    return (spacing, units[-1]) if all(spacing) else None


def _check_nothing_lost(tiff: Any) -> None:
    """Raise if stated pages are missing. Layouts with one directory, or with several files, state their count."""
    first, series = tiff.pages.first, tiff.series[0]
    stated = (tiff.imagej_metadata or {}).get("images", 1) * first.imagelength * first.imagewidth
    if first.is_shaped and '"truncated": true' in first.shaped_description:
        stated = math.prod(json.loads(first.shaped_description)["shape"])
    if stated > series.size or (series.kind == "ome" and any(page is None for page in series)):
        raise ValueError("some of its pages are missing, or are in other files")


def _is_a_picture(page: Any) -> bool:
    if page.photometric == MIN_IS_WHITE and page.bitspersample > 8:  # Pillow would take zero for black
        return False
    if page.photometric != MIN_IS_BLACK or page.tags.valueof(ORIENTATION, 1) != 1:
        return bool(page.bitspersample <= 16)
    return page.bitspersample < 8 or (page.samplesperpixel == 2 and all(page.extrasamples))


def _all_planes(tiff: Any) -> tuple[NDArray[Any], str]:
    """Return all the planes as one array, and its axes. Pages written one by one are separate series, so stack them."""
    series, pages = tiff.series[0], _full_pages(tiff)
    if (kind := pages[0].compression) not in require("tifffile", "reading a TIFF").TIFF.DECOMPRESSORS:
        raise FormatError(
            f"its compression, {getattr(kind, 'name', kind)}, cannot be decoded here; "
            "install or upgrade imagecodecs and tifffile, or save it with another"
        )
    is_one_of_several = series.kind == "ome" and len(tiff.series) > 1
    if is_one_of_several and series.size > pages[0].size:
        raise FormatError(f"it holds {len(tiff.series)} images; save one of them on its own")
    if not is_one_of_several and (series.kind in ("imagej", "ome") or series.size >= len(pages) * pages[0].size):
        check_claim(series.shape, tiff.filehandle.size)
        return series.asarray(), series.axes
    if len({(page.shape, page.dtype, page.photometric) for page in pages}) > 1:
        raise FormatError("its pages are of one size, but differ in depth or color; save them all alike")
    check_claim((len(pages), *pages[0].shape), tiff.filehandle.size)
    return np.stack([page.asarray() for page in pages]), "I" + pages[0].axes


def _as_shown(values: NDArray[Any], tiff: Any, options: Options) -> NDArray[Any]:
    """Return the values with dark as low and no data as NaN. Costs keep their stored values."""
    page = tiff.pages.first
    if page.photometric == PALETTE:
        pages = _full_pages(tiff)
        planes = values.reshape(-1, *values.shape[-2:]).astype(np.uint16)
        pages = pages if len(pages) == len(planes) else [page] * len(planes)
        grays = [_gray_of((each.colormap.T >> 8).astype(np.uint8), False) for each in pages]
        return values if options.cost else np.stack([*map(np.take, grays, planes)]).reshape(values.shape)
    no_data = values == page.nodata if NO_DATA in page.tags else None
    if page.photometric == MIN_IS_WHITE and not options.cost:
        black = 2**page.bitspersample - 1 if values.dtype.kind in "bu" else np.nanmax(values)
        values = black - values.astype(float) if values.dtype.kind in "if" else values ^ values.dtype.type(black)
    if page.bitspersample < 8:
        values = values.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
    return values if no_data is None else np.where(no_data, np.nan, values)


def _gray_of(colors: NDArray[Any], are_costs: bool) -> NDArray[Any]:
    if (colors[..., :3] == colors[..., :1]).all():
        return colors[..., 0]
    if are_costs:
        raise FormatError("it is in color, and only gray levels can be costs; choose a channel with layer (--layer)")
    return np.asarray(np.rint(colors[..., :3] @ np.array([0.299, 0.587, 0.114], np.float32)), colors.dtype)
