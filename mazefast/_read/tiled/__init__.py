"""Maps from the Tiled editor. Tiled has no one way to say what collides, so each of its users' ways is read."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._check.walls import cells_holding
from ..._errors import FormatError, MazeError
from ..._grid.codes import Mask
from ..._map.source import SourceInfo
from ..reading import Options, Reading, as_costs
from ..source import HEAD
from ..values import chosen_layer, numbers_in, some_of
from . import shapes
from .document import TILE_BITS, Layer, Node, described_tiles, layers_in, parsed, properties_of

WALL_WORD = r"(wall|collision|collider?|collidable|obstacle|solid|block(ed|ing)?|barrier|impassable|unwalkable)s?"
COLLIDES, PASSES = rf"(is|has|ge)?{WALL_WORD}", r"(is)?(walkable|passable)"
COST = r"(ge|move|movement|path)?cost"
FILLERS = r"layers?|tiles?|objects?|map|shapes?|box(es)?|rects?|areas?|mask|\d+"
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def looks_like(text: str) -> bool:
    if re.match(r"\s*+<", text):
        return re.search(r"<map\s[^>]*tilewidth", text[:HEAD]) is not None
    return re.match(r"\s*+\{", text) is not None and '"tilewidth"' in text and '"layers"' in text


def read(text: str, path: Path | None, options: Options) -> Reading:
    try:
        level = Level(parsed(text), path)
        moves, (walls, words) = _moves_of(level.root), level.walls(options)
        source = SourceInfo(f"in this Tiled map, {'all but ' * options.invert}{words} are walls")
        reading = (
            as_costs(level.costs(options), walls, source) if options.cost else Reading(walls != options.invert, source)
        )
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # XML, JSON, base64 and zlib each fail in their own ways
        raise FormatError(
            f"this Tiled map cannot be decoded, and may be truncated or damaged: {error!s:.200}"
        ) from None
    reading.options = {"moves": moves}
    return reading


def _moves_of(root: Node) -> str | None:
    orientation = root.get("orientation", "orthogonal")
    if orientation == "hexagonal":
        return f"hex-{root.get('staggerindex')}-{'q' if root.get('staggeraxis') == 'x' else 'r'}"
    if orientation not in ("orthogonal", "isometric", "oblique"):
        raise FormatError(f"this Tiled map is {orientation}; only orthogonal, isometric and hexagonal ones are read")
    return None


def _said_by(properties: Node) -> bool | None:
    """Return whether these properties say that a thing collides, or None if they do not say."""
    truths = ((name, TRUTHS.get(str(value).lower())) for name, value in properties.items())
    verdicts = [
        truth == bool(re.fullmatch(COLLIDES, name))
        for name, truth in truths
        if truth is not None and re.fullmatch(f"{COLLIDES}|{PASSES}", name)
    ]
    return any(verdicts) if verdicts else None


def _is_named_for_walls(name: str) -> bool:
    """The name's last telling word decides, so "Outer walls" is, and "Wall shadows" is not."""
    words = [
        word
        for word in map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name))
        if not re.fullmatch(FILLERS, word)
    ]
    if not words or {"no", "non", "not", "behind", "above", "over", "under"} & set(words):
        return False
    return bool(re.fullmatch(WALL_WORD, words[-1])) or words[0].startswith("colli")


def _collides(node: Node) -> bool | None:
    """Return whether a tile or an object collides, by its properties, its class, or the shapes drawn on a tile."""
    if (said := _said_by(properties_of(node))) is not None:
        return said
    has_shapes = (node.get("objectgroup") or {}).get("objects")
    return True if has_shapes or _is_named_for_walls(node.get("class") or node.get("type") or "") else None


@dataclass
class Level:
    root: Node
    path: Path | None

    def __post_init__(self) -> None:
        if int(self.root.get("infinite", 0)):
            raise FormatError("it is an infinite Tiled map; clear Infinite in its properties, and save it again")
        self.layers = sorted(layers_in(self.root), key=lambda layer: not layer.has_tiles)
        self.tiles = [layer.tiles() for layer in self.layers if layer.has_tiles]
        if not self.tiles:
            raise FormatError("this Tiled map has no layer of tiles")
        self.shape = np.broadcast_shapes(*(tiles.shape for tiles in self.tiles))

    @cached_property
    def described(self) -> dict[int, Node]:
        placed = (int(thing.get("gid", 0)) for layer in self.layers for thing in layer.node.get("objects", ()))
        used = {number & TILE_BITS for number in placed}.union(*(np.unique(tiles).tolist() for tiles in self.tiles))
        return described_tiles(self.root, self.path, used - {0})

    def walls(self, options: Options) -> tuple[Mask, str]:
        """Return the walls, and what they are in words."""
        chosen = self._chosen(options.layer)
        if options.wall is not None:
            return self._named_tiles(options.wall, chosen or range(len(self.tiles))), f"the tiles {options.wall}"
        if chosen:
            names = ", ".join(repr(self.layers[index].names[0]) for index in chosen)
            return np.any([self._whole_layer(index) for index in chosen], axis=0), f"the contents of {names}"
        found = [(layer.names[0], self._colliding(index)) for index, layer in enumerate(self.layers)]
        if holders := [repr(name) for name, walls in found if walls.any()]:
            return np.any([walls for _, walls in found], axis=0), f"the things that collide in {some_of(holders)}"
        if options.cost or any(map(self._is_all_wall, self.layers)):
            return np.zeros(self.shape, bool), "no tiles"
        raise FormatError(
            "nothing in this Tiled map is said to collide; give its tiles a property such as collides, or name the "
            "layers that hold only walls with layer (--layer), or the tiles with wall (--wall). "
            + self._listed(range(len(self.layers)))
        )

    def _chosen(self, wanted: Any) -> list[int]:
        names = [layer.names[0] for layer in self.layers]
        if isinstance(wanted, str) and wanted not in names:
            wanted = [part.strip() for part in wanted.split(",")]
        listed = wanted if isinstance(wanted, (list, tuple)) else [] if wanted is None else [wanted]
        return [chosen_layer(each, names, "layer") for each in listed]

    def _listed(self, indices: Any) -> str:
        contents = (
            f"{self.layers[index].names[0]!r:.40} has "
            + (f"the tiles {some_of(np.unique(self.tiles[index]).tolist())}" if index < len(self.tiles) else "objects")
            for index in indices
        )
        numbering = "Tiles are numbered as in the file: Tiled's ID plus the tileset's firstgid, and 0 for none."
        return f"{numbering} {'; '.join(contents)}"

    def _named_tiles(self, wall: str, indices: Any) -> Mask:
        found = [cells_holding(self.tiles[index], numbers_in(wall)) for index in indices if index < len(self.tiles)]
        if not np.any(found):
            raise FormatError(f"no tile is {wall!r}, which wall (--wall) names. {self._listed(indices)}")
        objects = [self._whole_layer(index) for index in indices if index >= len(self.tiles)]
        return np.asarray(np.any(found + objects, axis=0))

    def _whole_layer(self, index: int) -> Mask:
        """Return the walls of a layer that the user chose. One with no empty cell must say which its walls are."""
        if index >= len(self.tiles):
            return self._objects(self.layers[index], lambda thing: True)
        if not self.tiles[index].all():
            return np.asarray(self.tiles[index] != 0)
        if (walls := self._colliding(index)).any() and not walls.all():
            return walls
        raise FormatError(
            f"that layer has no empty cell, so list its walls with wall (--wall). {self._listed([index])}"
        )

    @staticmethod
    def _is_all_wall(layer: Layer) -> bool:
        said = _said_by(layer.properties)
        return any(map(_is_named_for_walls, layer.names)) if said is None else said

    def _colliding(self, index: int) -> Mask:
        """Return what the file says collides in one layer. A thing's own word counts before its layer's."""
        layer, usual = self.layers[index], self._is_all_wall(self.layers[index])

        def collides(*nodes: Node) -> bool:
            return next((said for said in map(_collides, nodes) if said is not None), usual)

        if not layer.has_tiles:
            return self._objects(layer, lambda thing: collides(thing, self._tile_of(thing)))
        return np.isin(self.tiles[index], [number for number, tile in self.described.items() if collides(tile)])

    def _tile_of(self, thing: Node) -> Node:
        return self.described[int(thing["gid"]) & TILE_BITS] if "gid" in thing else {}

    def _objects(self, layer: Layer, is_wall: Any) -> Mask:
        walls = np.zeros(self.shape, bool)
        for thing in filter(is_wall, layer.node.get("objects", ())):
            shapes.cover(walls, thing, layer, self.root, self._tile_of(thing).get("alignment"))
        return walls

    def costs(self, options: Options) -> NDArray[Any]:
        """Return the cost of each cell's topmost tile that has one, or else 1. For a table of classes, its number."""
        costs = np.zeros(self.shape) if options.classes else np.full(self.shape, np.nan)
        for layer, tiles in zip(self.layers, self.tiles, strict=False):
            for number in np.unique(tiles[tiles != 0]).tolist():
                if options.classes:
                    costs[(tiles == number) & ((costs == 0) | (number in options.classes))] = number
                    continue
                properties = layer.properties | properties_of(self.described[number])
                for name in [name for name in properties if re.fullmatch(COST, name)][-1:]:
                    costs[tiles == number] = _as_cost(properties[name], number)
        if np.isnan(costs).all():
            raise FormatError("no tile or layer in this Tiled map has a property called cost; leave out cost (--cost)")
        return np.where(np.isnan(costs), 1, costs)


def _as_cost(value: Any, number: int) -> float:
    if not re.fullmatch(r"\d+\.?\d*(e[-+]?\d+)?|\.\d+|inf", str(value).strip().lower()):
        raise FormatError(f"tile {number} has the cost {value!r:.40}; a cost must be a number, 0 or more")
    return float(value)
