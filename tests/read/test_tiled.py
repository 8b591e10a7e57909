"""Tiled maps, with their collisions marked in each of the ways that people use."""

import base64
import json
import tracemalloc
import zlib
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import pytest

from mazefast import FormatError, load, parse

pytestmark = pytest.mark.once
WALLS = np.array([[0, 1, 0, 0, 0, 0], [0, 1, 0, 1, 1, 0], [0, 1, 0, 0, 1, 0], [0, 0, 0, 0, 1, 0]], bool)
GROUND, LEFT = np.ones(WALLS.shape, int), np.arange(6) < 2
TAGS = {"tilelayer": "layer", "tilesets": "tileset", "tiles": "tile", "objects": "object"}


def said(**properties):
    return {"properties": [{"name": name, "value": value} for name, value in properties.items()]}


def tiles(name, numbers, **more):
    return {"type": "tilelayer", "name": name, "height": 4, "width": 6, "data": numbers.ravel().tolist(), **more}


def objects(name, *things, **more):
    return {"type": "objectgroup", "name": name, "objects": list(things), **more}


def as_xml(node, element, form):
    for key, value in node.items():
        if key == "layers":
            for layer in value:
                tag = TAGS.get(layer["type"], layer["type"])
                as_xml({name: each for name, each in layer.items() if name != "type"}, SubElement(element, tag), form)
        elif key in TAGS:
            for each in value:
                as_xml(each, SubElement(element, TAGS[key]), form)
        elif key == "properties":
            parent = SubElement(element, key)
            for each in value:
                SubElement(parent, "property", name=each["name"], value=str(each["value"]).lower())
        elif key == "data" and form == "csv":
            SubElement(element, key, encoding="csv").text = ",".join(map(str, value))
        elif key == "data":
            packed = np.array(value, "<u4").tobytes()
            packed = zlib.compress(packed) if form == "zlib" else pytest.importorskip("imagecodecs").zstd_encode(packed)
            SubElement(element, key, encoding="base64", compression=form).text = base64.b64encode(packed).decode()
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{each['x']},{each['y']}" for each in value))
        elif key in ("objectgroup", "ellipse", "point"):
            as_xml(value if key == "objectgroup" else {}, SubElement(element, key), form)
        else:
            element.set(key, str(value))
    return element


@pytest.fixture(params=["json", "csv", "zlib", "zstd"])
def level(request, tmp_path):
    """Writes a map and loads it. `tile` describes the tile numbered 12, which is in a file of its own."""

    def write(name, tag, node):
        text = (
            json.dumps(node)
            if request.param == "json"
            else tostring(as_xml(node, Element(tag), request.param), "unicode")
        )
        (tmp_path / name).write_text(text)
        return tmp_path / name

    def made(*layers, tile=None, header=None, source="art.tsx", **options):
        write("art.tsx", "tileset", {"tiles": [{"id": 2, **(tile or {})}]})
        tilesets = [{"firstgid": 1}, {"firstgid": 10, "source": source}, {"firstgid": 99, "source": "unused.tsx"}]
        root = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 8, "tilesets": tilesets, **(header or {})}
        return load(write("level.tmx", "map", root | {"layers": list(layers)}), **options)

    return made


@pytest.mark.parametrize(
    "tile",
    [
        said(collides=True),
        said(isSolid="true"),
        said(walkable=False),
        {"class": "Wall"},
        {"objectgroup": {"objects": [{}]}},
    ],
    ids=str,
)
def test_tiles_that_collide_in_any_layer(tile, level):
    flipped, flowers = 12 + (1 << 31), tiles("flowers", 3 * ~WALLS)
    layers = tiles("ground", np.where(WALLS & LEFT, 12, 1)), flowers, tiles("trees", flipped * (WALLS & ~LEFT))
    assert np.array_equal(level(*layers, tile=tile).walls, WALLS)


@pytest.mark.parametrize("name", ["Walls", "collision_layer", "OuterWall2", "Collision rects", "obstacles"])
def test_a_layer_named_for_walls(name, level):
    others = (
        tiles("Wall shadows", 4 * ~WALLS),
        tiles("no collision", GROUND),
        tiles("walls 2", GROUND, **said(collides=False)),
    )
    assert np.array_equal(level(tiles(name, 3 * WALLS), *others).walls, WALLS)
    group = {"type": "group", "name": name, "layers": [tiles("a", np.where(WALLS, 3, 12))]}
    assert np.array_equal(level(group, tile=said(collides=False)).walls, WALLS)


def box(x, y, width, height, **more):
    return {"x": x, "y": y, "width": width, "height": height, **more}


def through(kind, *points):
    return {"x": 48, "y": 8, kind: [{"x": x, "y": y} for x, y in points]}


@pytest.mark.parametrize(
    "things",
    [
        [box(16, 0, 16, 24), box(48, 8, 32, 8), box(64, 8, 16, 24), {"x": 3, "y": 3, "point": True}],
        [box(15, -9, 17.5, 33.6), through("polygon", (0, 0), (32, 0), (32, 24), (16, 24), (16, 8), (0, 8))],
        [box(32, 0, 24, 16, rotation=90), through("polyline", (4, 4), (24, 4), (24, 99))],
        [box(16, 0, 1, 24), box(48, 8, 32, 8, ellipse=True), box(64, 32, 16, 16, gid=3)],
    ],
    ids=["boxes", "drawn by hand", "turned, and a line", "thin, round, and a tile"],
)
def test_objects(things, level):
    assert np.array_equal(level(tiles("ground", GROUND), objects("collisions", *things)).walls, WALLS)
    marked = [thing | said(solid=True) for thing in things]
    assert np.array_equal(level(tiles("ground", GROUND), objects("things", *marked, box(0, 0, 9, 9))).walls, WALLS)


def test_a_line_between_cells_still_blocks(level):
    maze = level(tiles("ground", GROUND), objects("walls", through("polyline", (0, -8), (0, 24))))
    assert not maze.solve((0, 0), (0, 5))


def test_options_name_the_walls(level):
    layers = tiles("ground", np.where(WALLS, 7, 3)), tiles("a", 12 * (WALLS & LEFT)), tiles("b", 5 * (WALLS & ~LEFT))
    for options in {"wall": 7}, {"wall": "5,12"}, {"layer": ["a", 3]}, {"layer": "a,b"}, {"layer": 1, "wall": 7}:
        assert np.array_equal(level(*layers, source="gone.tsx", **options).walls, WALLS)
    hexagons = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "even"}
    assert level(*layers, header=hexagons, layer="a").moves == "hex-even-q"
    for options, words in (
        (
            {},
            r"said to collide.*firstgid.*'ground' has the tiles 3, 7; 'a' has the tiles 0, 12",
        ),
        ({"source": "gone.tsx"}, "'gone.tsx' is not beside it"),
        ({"wall": 6}, r"no tile is '6\.0'.*firstgid.*3, 7"),
        ({"layer": "ground"}, "no empty cell"),
        ({"layer": "c"}, "3 layers"),
        ({"cost": True}, "no tile or layer"),
        ({"cost": True, "tile": said(cost=-1)}, "tile 12 has the cost"),
        ({"header": {"infinite": 1}}, "infinite"),
        ({"header": {"orientation": "staggered"}}, "staggered"),
    ):
        with pytest.raises(FormatError, match=words):
            level(*layers, **options)
    for layers, words in ([tiles("ground", GROUND[1:])], "damaged"), ([], "no layer of tiles"):
        with pytest.raises(FormatError, match=words):
            level(*layers)


def test_costs(level):
    layers = tiles("ground", np.where(LEFT, 12, GROUND)), tiles("road", 2 * np.eye(4, 6, dtype=int), **said(cost=0.5))
    expected = np.where(WALLS, np.inf, np.where(np.eye(4, 6), 0.5, np.where(LEFT, 3, 1)))
    for cost in True, {1: 1, 2: 0.5, 12: 3}:
        assert np.array_equal(level(*layers, tiles("walls", 4 * WALLS), tile=said(cost=3), cost=cost).cost, expected)


def test_the_properties_of_old_maps():
    tileset = {"firstgid": 1, "tileproperties": {"1": {"collides": True}}, "tiles": {"0": {"type": "grass"}}}
    text = json.dumps({"tilewidth": 8, "layers": [tiles("World", 1 + WALLS)], "tilesets": [tileset]})
    assert np.array_equal(parse(text).walls, WALLS)


def test_a_layer_is_never_inflated_past_its_size():
    data = base64.b64encode(zlib.compress(bytes(40 << 20))).decode()
    layer = f'<layer width="2" height="2"><data encoding="base64" compression="zlib">{data}</data></layer>'
    parse("S E")
    tracemalloc.start()
    with pytest.raises(FormatError, match="more or fewer tiles"):
        parse(f'<map width="2" height="2" tilewidth="8">{layer}</map>')
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 << 20
