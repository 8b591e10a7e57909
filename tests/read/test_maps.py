"""Moving AI maps, ROS maps and .npy, whole and damaged."""

import io
import math
import pickle

import numpy as np
import pytest
from PIL import Image

from mazefast import EndpointError, FormatError, Maze, load, parse
from mazefast._cli import main

from support.texts import MARKED, UNMARKED

pytestmark = pytest.mark.once

MAP = "type octile\nheight 2\nwidth 4\nmap\n.G@T\nS.OW\n"
YAML = "image: map.png\nresolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


@pytest.mark.parametrize(
    "text", [MAP, MAP.replace("\n", "\r\n") + "\r\n", MAP.replace("height 2\nwidth 4", "width 4\nheight 2")]
)
def test_a_moving_ai_map(text):
    maze = parse(text)
    assert maze.walls.tolist() == [[0, 0, 1, 1]] * 2
    assert maze.diagonal is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP.replace("width 4", "width 5"), "line 5 has 4 cells, but the header says width 5"),
        (MAP.replace("height 2", "height 3"), "line 6: the map has 2 rows"),
        (MAP + "....\n", "line 7: the map has 3 rows"),
        (MAP.replace("height 2", "height two"), "line 2.*'height N'"),
        (MAP.replace("height 2", "height 99999999999"), "limit"),
        (MAP.replace("G", "?"), r"line 5: '\?' in column 2"),
        ("type octile\n", "line 2"),
    ],
)
def test_a_map_that_disagrees_with_itself(text, message):
    with pytest.raises(FormatError, match=message):
        parse(text)


def test_the_content_decides_the_format(tmp_path):
    (tmp_path / "level.map").write_text("###\nS E\n###")
    assert load(tmp_path / "level.map").diagonal is False


@pytest.fixture
def ros(tmp_path):
    def make(text=YAML, pixels=((0, 50, 100, 205, 254, 255),) * 2):
        Image.fromarray(np.uint8(pixels)).save(tmp_path / "map.png")
        (tmp_path / "map.yaml").write_text(text)
        return load(tmp_path / "map.yaml")

    return make


@pytest.mark.parametrize(
    ("text", "walls"),
    [
        (YAML, [1, 1, 1, 1, 0, 0]),
        (YAML.replace("0.196", "0.25"), [1, 1, 1, 1, 0, 0]),
        (YAML.replace("negate: 0", "negate: true"), [0, 1, 1, 1, 1, 1]),
        (YAML + "mode: scale", [1, 1, 0, 0, 0, 0]),
        (YAML + "mode: raw", [0, 0, 1, 1, 1, 1]),
        (YAML.replace("0.65", "1.0") + "mode: scale", [1, 0, 0, 0, 0, 0]),
        ("%YAML:1.0\n---\n" + YAML.replace(": ", ":\t") + "# <<< edit\n---\n", [1, 1, 1, 1, 0, 0]),
        ("# saved by map_saver\n" + YAML.replace("0.5", "5e-1"), [1, 1, 1, 1, 0, 0]),
    ],
)
def test_ros_thresholds_and_modes(ros, text, walls):
    assert ros(text).walls[0].tolist() == walls


@pytest.mark.parametrize(
    ("mode", "occupied", "free", "first_open"),
    [("trinary", 1.0, 0.0, 255), ("trinary", 0.6, 0.2, 204), ("scale", 1.0, 0.0, 2), ("scale", 0.6, 0.2, 103)],
)
def test_ros_grays_on_a_threshold_are_read_as_nav2_reads_them(ros, mode, occupied, free, first_open):
    text = YAML.replace("0.65", str(occupied)).replace("0.196", str(free)) + f"mode: {mode}"
    walls = (np.arange(256) < first_open) | ((np.arange(256) == 205) & (mode == "trinary"))
    assert np.array_equal(ros(text, [range(256)]).walls[0], walls)


def test_a_raw_ros_value_of_100_is_always_occupied(ros):
    assert ros(YAML.replace("0.65", "1.0") + "mode: raw", [(99, 100, 101)]).walls.tolist() == [[0, 1, 1]]


def test_ros_averages_colors_and_takes_transparency_as_unknown(ros):
    pixels = [[(255, 255, 255, 255), (255, 255, 0, 255), (255, 255, 255, 200)]]
    assert ros(YAML, pixels).walls.tolist() == [[0, 1, 1]]


def test_ros_takes_pixels_as_they_are_stored(ros, tmp_path):
    assert ros(YAML + "mode: raw", [[(0, 0, 0, 9), (99, 99, 99, 255)]]).walls.tolist() == [[0, 1]]
    ros()
    exif = Image.Exif()
    exif[0x0112] = 3
    Image.fromarray(np.uint8([[0, 255]])).save(tmp_path / "map.png", exif=exif)
    assert load(tmp_path / "map.yaml").walls.tolist() == [[1, 0]]
    Image.fromarray(np.uint16([[0, 254]])).save(tmp_path / "map.png")
    assert load(tmp_path / "map.yaml").walls.tolist() == [[1, 1]]


@pytest.mark.parametrize("free", ["0.196", "0.25"])
def test_a_robot_may_explore_unknown_cells(ros, free, capsys, tmp_path):
    assert ros(YAML.replace("0.196", free), [[254, 205, 128, 254, 0]]).walls[0].tolist() == [0, 1, 1, 0, 1]
    [file] = tmp_path.glob("*.yaml")
    assert load(file, unknown="open").walls[0].tolist() == [0, 0, 0, 0, 1]
    assert main(["solve", str(file), "--unknown", "open", "--start", "0,0", "--goal", "0,3"]) == 0
    assert "3 steps, cost 1.50, 1.50 m" in capsys.readouterr().out
    with pytest.raises(FormatError, match=r"unknown \(--unknown\) does not apply"):
        load(io.StringIO("S E"), unknown="open")


def test_a_ros_map_is_in_meters(ros):
    maze = ros(YAML, np.full((9, 9), 254))
    assert (maze.solve((0, 0), (0, 8)).cost, maze.clearance()[4, 4]) == (4, 2.25)
    assert np.argwhere(~maze.inflated(1.75).walls)[[0, -1]].tolist() == [[3, 3], [5, 5]]


def test_the_frame(ros):
    frame = pickle.loads(pickle.dumps(ros().inflated(0))).frame
    assert frame.to_cell(-1, 2) == (1, 0)
    assert frame.to_cell(1.9, 2.6) == (0, 5)
    assert frame.to_world([(1, 0), (0, 5)]).tolist() == [[-0.75, 2.25], [1.75, 2.75]]
    with pytest.raises(EndpointError, match="off the map"):
        frame.to_cell(-1.01, 2)
    turned = ros(YAML.replace("2, 0]", f"2, {math.pi / 2}]")).frame
    assert turned.to_world((1, 2)) == pytest.approx([-1.25, 3.25])
    assert turned.to_cell(-1.25, 3.25) == (1, 2)
    assert Maze([[0]]).frame is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (YAML.replace("map.png", "gone.pgm"), r"gone\.pgm: cannot be read"),
        (YAML.replace("map.png", "map.yaml"), "not a PNG"),
        (YAML.replace("negate: 0\n", ""), "needs negate"),
        (YAML.replace("0.5", "-1"), "resolution"),
        (YAML.replace("0.5", ".nan"), "resolution"),
        (YAML.replace("0.196", "0.9"), "free_thresh"),
        (YAML.replace(", 0]", "]"), "origin"),
        (YAML + "mode: binary", "mode"),
        (YAML + "a: !!python/name:os.getcwd", "line 7: bad YAML"),
        (YAML + "a: &a {b: 1}\nc: {<<: *a}", "merge keys"),
        (YAML + "a: " + "[" * 5000, "nested"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_ros_maps(ros, text, message):
    with pytest.raises(FormatError, match=message):
        ros(text)


def test_the_real_ros_maps(data):
    for name in "depot", "tb3_sandbox":
        pixels = np.asarray(Image.open(data / f"ros/{name}.pgm"))
        assert np.array_equal(load(data / f"ros/{name}.yaml").walls, pixels <= 205)


def as_npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    "array", [np.eye(3, 4), np.asfortranarray(np.eye(3, 4, dtype=">i2")), np.eye(3, 4, dtype=bool)]
)
def test_npy(array, tmp_path):
    (tmp_path / "grid").write_bytes(as_npy(array))
    assert np.array_equal(load(tmp_path / "grid").walls, array)
    assert np.array_equal(load(io.BytesIO(as_npy(array)), invert=True).walls, array == 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (as_npy(np.eye(9))[:-1], "truncated"),
        (as_npy(np.eye(9))[:40], "header"),
        (as_npy(np.array([[{}]])), "pickled objects"),
        (as_npy(np.zeros((0, 3))), "empty"),
        (as_npy(np.zeros(3)), "1-D"),
        (as_npy([[0, np.nan]]), r"NaN at \(0, 1\)"),
        (b"PK\x03\x04\0\0\0\0\1", "not a known format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(content, message, tmp_path):
    (tmp_path / "grid.npy").write_bytes(content)
    with pytest.raises(FormatError, match=rf"grid\.npy: .*{message}"):
        load(tmp_path / "grid.npy")


def test_missing_files(tmp_path):
    for path in (tmp_path / "none.txt", tmp_path):
        with pytest.raises(FormatError, match="cannot be read"):
            load(path)


def damaged(content, rng):
    content = bytearray(content)
    scraps = [
        b"\n",
        b" ",
        b",",
        b"[",
        b"]",
        b'"',
        b"\0",
        b"\xff",
        b"-1",
        b"9" * 30,
        b":",
        b"\t",
        b"+",
        b"|",
        b"S",
        b"&",
        b"...",
    ]
    for _ in range(rng.integers(1, 5)):
        begin = rng.integers(len(content) + 1)
        end = begin + rng.choice([0, 1, 1, 3, 20, 9999])
        content[begin:end] = [b"", scraps[rng.integers(len(scraps))], content[:end][-30:] * 2][rng.integers(3)]
    return bytes(content)


@pytest.mark.parametrize("kind", ["text", "moving ai", "ros", "npy"])
def test_damage_gives_a_maze_or_a_format_error(kind, ros, tmp_path):
    texts = {"text": [*MARKED.values(), *UNMARKED.values()], "moving ai": [MAP], "ros": [YAML]}
    samples = [text.encode() for text in texts[kind]] if kind in texts else [as_npy(np.eye(3))]
    ros()
    rng, outcomes = np.random.default_rng(0), set()
    for turn in range(1500 if kind == "text" else 300):
        (tmp_path / "damaged").write_bytes(damaged(samples[turn % len(samples)], rng))
        try:
            outcomes.add(type(load(tmp_path / "damaged")))
        except FormatError as error:
            outcomes.add(type(error))
    assert outcomes == {Maze, FormatError}


def test_a_wall_symbol_that_no_moving_ai_map_has_is_refused():
    text = "type octile\nheight 1\nwidth 3\nmap\n.@.\n"
    assert not parse(text, wall="T").walls.any()
    with pytest.raises(FormatError, match="no cell is '#'"):
        parse(text, wall="#")
