"""Keeping GDAL to local files. It follows any name in a mosaic or a sidecar, so each is checked first."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

from ..._errors import FormatError
from ..._libraries import quietly, require

HEAD_BYTES = 1024  # as many as GDAL tells a format by
DRIVERS = {
    "GTiff": rb"II[*+]\0|MM\0[*+]",
    "HFA": rb"EHFA_HEADER_TAG\0",
    "GPKG": rb"SQLite format 3\0.{52}GP",
    "AAIGrid": rb"(?i)n(cols|rows)\s+[0-9]+\s+n(cols|rows)\s[^<]*\Z",
    "VRT": rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<VRTDataset",
}
REMOTE = r"/vsi|[\\/]{2}|.*<|(?![A-Za-z]:[\\/][^:]*\Z).*:"  # a virtual file system, a share, inline XML, a prefix
MAX_DEPTH = 16  # of mosaics within mosaics


def driver_for(head: bytes) -> str | None:
    return next((driver for driver, signature in DRIVERS.items() if re.match(signature, head, re.DOTALL)), None)


def local_files(path: Path) -> set[Path]:
    """The raster and all that GDAL may open for it. Each is a local file of one of the formats above."""
    found, level = set[Path](), {path}
    for depth in range(MAX_DEPTH):
        found |= level
        level = {each for file in level for each in _named_by(file, is_source=depth > 0)} - found
        if not level:
            return found
    raise FormatError(f"its mosaics are nested over {MAX_DEPTH} deep")


def _named_by(path: Path, is_source: bool) -> list[Path]:
    if not path.is_file():
        raise FormatError(f"it needs {path}, which is not a file here")
    with open(path, "rb") as stream:
        driver = driver_for(stream.read(HEAD_BYTES))
    if driver is None or ".gti." in path.name.lower():  # that is an index of tiles, which may be anywhere
        raise FormatError(f"it needs {path}, which is not a GeoTIFF, .asc, .img, .gpkg or .vrt; {_convert('it')}")
    sources = _sources_of(path) if driver == "VRT" else []
    masks_and_overviews = sidecars(path, {path.name + ".msk", path.name + ".ovr"})
    if is_source:  # only a mosaic reads overviews
        with quietly(), require("rasterio", "reading a raster").open(path, driver=driver) as raster:
            if "OVERVIEW_FILE" in map(str.upper, raster.tags(ns="OVERVIEWS")):
                raise FormatError(f"{path} keeps its overviews in another place; {_convert('the mosaic')}")
    return sources + masks_and_overviews


def sidecars(path: Path, names: set[str]) -> list[Path]:
    """The files beside this one that have one of these names, in any case."""
    wanted = set(map(str.lower, names))
    try:
        return [path.with_name(name) for name in os.listdir(path.parent) if name.lower() in wanted]
    except OSError:  # a folder may be entered and yet not listed
        return [path.with_name(name) for name in names if path.with_name(name).exists()]


def _sources_of(path: Path) -> list[Path]:
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise FormatError(f"{path.name} is not sound XML: {error}") from None
    sources = []
    for element in root.iter():
        tag = element.tag.rpartition("}")[2].lower()
        attributes = {name.lower(): value for name, value in element.attrib.items()}
        is_plain = attributes.get("subclass", "VRTSourcedRasterBand") == "VRTSourcedRasterBand"
        if not is_plain or "sourcefilename" in attributes or tag in ("subclass", "openoptions", "relativetovrt"):
            raise FormatError(f"{path.name} is a warped or computed .vrt, not a plain mosaic; {_convert('it')}")
        if tag == "sourcefilename":
            if re.match(REMOTE, name := (element.text or "").lstrip(), re.DOTALL):
                raise FormatError(f"{path.name} names {name[:80]!r}, and only local files are read")
            is_relative = re.match(r"\s*[-+]?0*[1-9]", attributes.get("relativetovrt", "0"))
            sources.append((path.resolve().parent if is_relative else Path.cwd()) / name)
    return sources


def tiles_of(path: Path, band: int) -> list[tuple[int, int, int, int]] | None:
    """Return the top, bottom, left and right of each tile in a mosaic's band; or None, if one tile may fill it all.

    GDAL reads the cells between them as 0, unless the mosaic has a code for no data.
    """
    tiles = []
    for source in ElementTree.parse(path).findall("VRTRasterBand")[band - 1].findall("*[SourceFilename]"):
        if (box := source.find("DstRect")) is None:
            return None
        left, top, width, height = (float(box.get(name, 0)) for name in ("xOff", "yOff", "xSize", "ySize"))
        tiles.append((round(top), round(top + height), round(left), round(left + width)))
    return tiles


def _convert(what: str) -> str:
    return f"convert {what} to a GeoTIFF with gdal_translate"
