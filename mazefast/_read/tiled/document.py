"""Tiled's files, as XML or JSON. XML is first put in the layout of the JSON, so that there is one way to read both."""

import base64
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ..._errors import FormatError
from ..._libraries import require
from .. import source

TILE_BITS = 0x0FFFFFFF  # the other bits flip and turn a tile
MAX_CELLS = 1 << 24
ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
Node = dict[str, Any]


@dataclass
class Layer:
    names: list[str]  # its own, and then those of the groups that hold it
    properties: Node  # with those of its groups
    offset: NDArray[np.float64]
    node: Node

    @property
    def has_tiles(self) -> bool:
        return bool(self.node["type"] == "tilelayer")

    def tiles(self) -> NDArray[np.int64]:
        """Return each cell's global tile number, or 0 where it is empty."""
        rows, cols, data = int(self.node["height"]), int(self.node["width"]), self.node["data"]
        if min(rows, cols) < 1:
            raise FormatError(f"its layer has no tiles: it is {rows} x {cols}")
        if rows * cols > MAX_CELLS:
            raise FormatError(f"{rows} x {cols} is over the limit of {MAX_CELLS:,} cells for a Tiled map")
        if self.node.get("encoding") == "base64":
            data = np.frombuffer(
                _inflated(base64.b64decode(data), self.node.get("compression"), 4 * rows * cols), "<u4"
            )
        return np.array(data.split(",") if isinstance(data, str) else data, np.int64).reshape(rows, cols) & TILE_BITS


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


def parsed(text: str) -> Node:
    text = text.strip()
    return _as_json(ElementTree.fromstring(text)) if text.startswith("<") else dict(json.loads(text))


def _as_json(element: ElementTree.Element) -> Node:
    node: Node = dict(element.attrib)
    for child in element:
        if child.tag == "properties":
            node["properties"] = [{"name": each.get("name"), "value": each.get("value", each.text)} for each in child]
        elif child.tag == "data":
            node |= child.attrib | {"data": [each.get("gid", 0) for each in child] or child.text}
        elif child.tag in ("polygon", "polyline"):
            node[child.tag] = [dict(zip("xy", each.split(","), strict=True)) for each in child.attrib["points"].split()]
        elif child.tag in ("ellipse", "point", "text"):
            node[child.tag] = True
        elif child.tag == "objectgroup" and element.tag == "tile":
            node[child.tag] = _as_json(child)
        elif child.tag in LAYER_TYPES:
            node.setdefault("layers", []).append(_as_json(child) | {"type": LAYER_TYPES[child.tag]})
        elif child.tag in ("tileset", "tile", "object"):
            node.setdefault(f"{child.tag}s", []).append(_as_json(child))
    return node


def properties_of(node: Node) -> Node:
    """Return the custom properties, by their names in small letters with no marks. Old maps keep them in a dict."""
    given = node.get("properties") or {}
    pairs = given.items() if isinstance(given, dict) else ((each["name"], each.get("value")) for each in given)
    return {"".join(filter(str.isalnum, name.lower())): value for name, value in pairs}


def layers_in(group: Node, outer: Layer | None = None) -> Iterator[Layer]:
    """Yield the layers of tiles and of objects, from the bottom up."""
    outer = outer or Layer([], {}, np.zeros(2), group)
    for node in group.get("layers", ()):
        offset = outer.offset + np.array([node.get("offsetx", 0), node.get("offsety", 0)], float)
        layer = Layer([str(node.get("name", "")), *outer.names], outer.properties | properties_of(node), offset, node)
        yield from [layer] if node.get("type") in ("tilelayer", "objectgroup") else layers_in(node, layer)


def described_tiles(root: Node, path: Path | None, used: set[int]) -> dict[int, Node]:
    """Return what the tilesets say of the tiles in use, by their global numbers. Other tilesets are not opened."""
    tilesets, described = sorted(root.get("tilesets", ()), key=lambda each: -int(each.get("firstgid", 1))), {}
    for tileset in tilesets:
        first = int(tileset.get("firstgid", 1))
        own, used = {number for number in used if number >= first}, {number for number in used if number < first}
        tileset = _external(tileset["source"], path) if own and "source" in tileset else tileset
        listed = tileset.get("tiles", {})
        tiles = {
            int(key): tile
            for key, tile in (listed.items() if isinstance(listed, dict) else ((each["id"], each) for each in listed))
        }
        for number in own:
            old = {"properties": tileset.get("tileproperties", {}).get(str(number - first))}
            described[number] = old | tiles.get(number - first, {}) | {"alignment": tileset.get("objectalignment")}
    return described | {number: {} for number in used}


def _external(name: str, path: Path | None) -> Node:
    file = (path or Path()).parent / name.replace("\\", "/")
    if path is None or name.replace("\\", "/").startswith("//") or not file.is_file():
        raise FormatError(
            f"its tileset {name!r:.100} is not beside it, and may say which tiles collide; put it there, or name the "
            "walls with layer (--layer) or wall (--wall)"
        )
    with source.opened(file) as (stream, _):
        return parsed(source.normalized(source.as_text(stream)))
