"""A TIFF may be a georeferenced raster, a stack of pages that is a volume, a scientific image or just a picture."""

from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._libraries import require
from .._map.earth import options_on_earth
from .._map.source import SourceInfo
from .._map.view import MapView
from . import tiff_pages
from .picture import image
from .picture import maze as picture
from .raster import band, gdal, local
from .reading import Options, Reading, as_costs
from .values import few_values, named_reading

GEO_TAGS = {33550, 33922, 34264}  # a pixel scale, tie points, a transformation
SIDECARS = ".tfw", ".tifw", ".tiffw", ".wld", ".tab", ".aux", ".aux.xml", ".msk"  # after its name or its stem
GDAL_TAGS = {42112, 42113}  # a scale and an offset among other notes, and the code for no data


def looks_like(head: bytes) -> bool:
    return local.driver_for(head) == "GTiff"


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading | MapView:
    with tiff_pages.opened(stream) as tiff:
        is_raster, is_in_color = _is_raster(tiff, gdal.on_disk(stream, path)), tiff_pages.is_in_color(tiff)
        is_geotiff, is_shallow = _is_geotiff(tiff), tiff.pages.first.bitspersample <= 8
    if not is_raster:
        return _read_plain(stream, path, options)
    wants_a_band = options.cost or options.wall is not None or options.layer is not None
    if wants_a_band or not (is_in_color or (is_shallow and not is_geotiff)):
        return _read_band(stream, path, options)
    require("rasterio", "reading a TIFF that has a place or cells of no data")
    if is_geotiff and options.threshold is None and _has_many_colors(stream):
        raise FormatError(
            "it is a georeferenced picture in many colors; give threshold (--threshold) to make walls of the "
            "darker ones, or layer (--layer) to choose a band"
        )
    return _read_scan(stream, path, options, is_in_color) or _read_band(stream, path, options)


def _is_geotiff(tiff: Any) -> bool:
    return any(code in tiff.pages.first.tags for code in GEO_TAGS)


def _is_raster(tiff: Any, path: Path | None) -> bool:
    if _is_geotiff(tiff):
        return True
    if tiff_pages.is_stack(tiff):
        return False
    if path and local.sidecars(path, {name + ending for name in (path.name, path.stem) for ending in SIDECARS}):
        return True
    return any(code in tiff.pages.first.tags for code in GDAL_TAGS) or any(page.is_mask for page in tiff.pages)


def _read_scan(stream: IO[bytes], path: Path | None, options: Options, is_in_color: bool) -> Reading | None:
    """A scanned map, in color or placed only by a sidecar, is read as a picture is. None if it is not one."""
    with gdal.opened(stream, path) as raster:
        frame = gdal.frame_in(raster)
        no_data = raster.dataset_mask() == 0 if frame or raster.count == 1 or raster.nodata is not None else False
    if not is_in_color and (np.any(no_data) or (frame and options.threshold is None and not _has_many_colors(stream))):
        return None
    reading = _read_plain(stream, path, options)
    summary = reading.source.summary
    if np.any(no_data) and (reading.walls | no_data).all():
        summary += ", its color for no data is all its floor and so no wall"
    else:
        reading.walls = reading.walls | no_data
    if frame is not None:
        moves, remark = options_on_earth(frame)
        # Its walls are drawn lines, which a step between two corners would leak through.
        reading.options, summary = moves._asdict() | {"diagonal": True}, f"{summary}, {remark}"
        del reading.options["cost"]
    return replace(reading, source=replace(reading.source, summary=summary, frame=frame))


def _read_band(stream: IO[bytes], path: Path | None, options: Options) -> Reading | MapView:
    """Read one band. With no options, one that has no place and nothing missing is read as a picture."""
    with gdal.opened(stream, path) as raster:
        plane = gdal.band_of(raster, options.layer)
        if plane.frame or options != Options(options.invert) or any(each[-1].any() for each in plane.strips()):
            return band.read(plane, options)
    return _read_plain(stream, path, options)


def _has_many_colors(stream: IO[bytes]) -> bool:
    decoded = image.decode(stream)
    stream.seek(0)
    return few_values(np.asarray(decoded)) is None if len(decoded.getbands()) == 1 else decoded.getcolors(2) is None


def _read_plain(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    with tiff_pages.opened(stream) as tiff:
        values = tiff_pages.gray_levels(tiff, options)
        voxel = None if values is None or values.ndim == 2 else tiff_pages.spacing_of(tiff)
    if values is None:
        return picture.read(stream, path, options)
    if options.wall is not None:
        return _with_voxel(named_reading(values, options), voxel)
    if options.cost:
        return _with_voxel(as_costs(values, False, SourceInfo("gray levels are costs")), voxel)
    if values.ndim == 3:
        return _with_voxel(_as_volume(values, options), voxel)
    levels = values if values.dtype == np.uint8 else np.nan_to_num(values.astype(np.float32))
    return picture.from_picture(require("PIL.Image", "reading a picture").fromarray(levels), options)


def _with_voxel(reading: Reading, voxel: tuple[tuple[float, ...], str] | None) -> Reading:
    if voxel is None:
        return reading
    spacing, unit = voxel
    summary = f"{reading.source.summary}, voxels are {' x '.join(f'{size:.4g}' for size in spacing)} {unit}"
    return replace(reading, source=replace(reading.source, summary=summary), options={"spacing": spacing})


def _as_volume(values: NDArray[Any], options: Options) -> Reading:
    no_data, level = values != values, options.threshold
    if level is None:
        if (kinds := few_values(values[~no_data] if no_data.any() else values)) is None:
            raise FormatError(
                f"its {len(values)} pages are a volume with gray levels from {np.nanmin(values)} to "
                f"{np.nanmax(values)}; give threshold (--threshold) to make walls of those below it, with invert "
                "(--invert) for the rest, or cost (--cost)"
            )
        level = kinds[-1] if any(kinds) else 1
    walls = ((values < level) != options.invert) | no_data
    return Reading(walls, SourceInfo(f"{'light' if options.invert else 'dark'} voxels are walls"))
