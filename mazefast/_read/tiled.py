"""Maps from the Tiled editor, as XML or JSON. Tilesets are never opened."""

import base64
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError, MazeError
from .._libraries import require
from .._map.source import SourceInfo
from .reading import Options, Reading
from .source import HEAD
from .values import chosen_layer, some_of, walls_named_in

TILE_BITS = 0x0FFFFFFF  # the other bits flip and turn a tile
MAX_CELLS = 1 << 24
ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def looks_like(text: str) -> bool:
    if re.match(r"\s*+<", text):
        return re.search(r"<map\s[^>]*tilewidth", text[:HEAD]) is not None
    return re.match(r"\s*+\{", text) is not None and '"tilewidth"' in text and '"layers"' in text


def read(text: str, path: Path | None, options: Options) -> Reading:
    try:
        header, name, count, tiles = _decoded(text.strip(), options.layer)
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # XML, JSON, base64 and zlib each fail in their own ways
        raise FormatError(
            f"this Tiled map cannot be decoded, and may be truncated or damaged: {error!s:.200}"
        ) from None
    kinds = np.unique(tiles).tolist()
    if options.wall is not None:
        walls, words = walls_named_in(options.wall, tiles), f"tiles {options.wall}"
    elif kinds[0] == 0 and (count > 1 or len(kinds) <= 2):  # the layer is drawn over the floor
        walls, words = tiles != 0, "its tiles"
    else:
        raise FormatError(f"layer {name!r} has the tiles {some_of(kinds)}; list the walls with wall (--wall)")
    summary = f"in Tiled layer {name!r}, {'all but ' * options.invert}{words} are walls"
    return Reading(walls != options.invert, SourceInfo(summary), options={"moves": _moves_of(header)})


def _decoded(text: str, wanted: str | int | None) -> tuple[dict[str, Any], str, int, NDArray[np.int64]]:
    """Return the map's attributes, the chosen layer's name, the number of tile layers, and that layer's tiles."""
    is_xml = text.startswith("<")
    root: Any = ElementTree.fromstring(text) if is_xml else json.loads(text)
    header, layers = (root.attrib, list(root.iter("layer"))) if is_xml else (root, list(_tile_layers(root)))
    if int(header.get("infinite", 0)):
        raise FormatError("it is an infinite Tiled map; clear Infinite in its properties, and save it again")
    if not layers:
        raise FormatError("this Tiled map has no layer of tiles")
    layer: Any = layers[chosen_layer(wanted, [each.get("name") for each in layers], "tile layer")]
    rows, cols = int(layer.get("height")), int(layer.get("width"))
    if min(rows, cols) < 1:
        raise FormatError(f"its layer has no tiles: it is {rows} x {cols}")
    if rows * cols > MAX_CELLS:
        raise FormatError(f"{rows} x {cols} is over the limit of {MAX_CELLS:,} cells for a Tiled map")
    if is_xml and layer.find("data/tile") is not None:
        raise FormatError("its tiles are in Tiled's old XML form; set its Tile Layer Format to CSV, and save it again")
    data, form = (layer.findtext("data"), layer.find("data")) if is_xml else (layer["data"], layer)
    if form.get("encoding") == "base64":
        tiles = np.frombuffer(_inflated(base64.b64decode(data), form.get("compression"), 4 * rows * cols), "<u4")
    else:
        tiles = np.array(data.split(",") if is_xml else data, np.int64)
    return header, layer.get("name", ""), len(layers), tiles.astype(np.int64).reshape(rows, cols) & TILE_BITS


def _inflated(data: bytes, compression: str | None, size: int) -> bytes:
    """Decompress a layer, but never to more than the size that it states."""
    if not compression:
        return data
    if compression == "zstd":
        return bytes(require("imagecodecs", "reading a Zstandard layer").zstd_decode(data, out=size))
    inflater = zlib.decompressobj(ZLIB_OR_GZIP)
    inflated = inflater.decompress(data, size + 1)
    if len(inflated) != size or not inflater.eof:
        raise ValueError("its layer holds more or fewer tiles than its width and height say")
    return inflated


def _tile_layers(group: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for layer in group.get("layers", ()):
        yield from [layer] if layer.get("type") == "tilelayer" else _tile_layers(layer)


def _moves_of(header: dict[str, Any]) -> str | None:
    orientation = header.get("orientation", "orthogonal")
    if orientation == "hexagonal":
        return f"hex-{header.get('staggerindex')}-{'q' if header.get('staggeraxis') == 'x' else 'r'}"
    if orientation not in ("orthogonal", "isometric", "oblique"):
        raise FormatError(f"this Tiled map is {orientation}; only orthogonal, isometric and hexagonal ones are read")
    return None
