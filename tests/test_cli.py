"""The command."""

import csv
import io
import json
import os
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast._cli import main

SMALL = "#####\n#S  #\n# #E#\n#####\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.txt").write_text(SMALL)

    def call(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call


def test_solve_draws_and_says_how_it_read_the_file(run):
    status, out, err = run("solve", "small.txt")
    assert (status, err) == (0, "")
    assert out.startswith("#####\n#S..#\n# #E#\n#####\n3 steps from (1, 1) to (2, 3)")
    assert out.endswith("4 x 5 grid, '#' is wall, ends from marks\n")


def test_json_and_no_path(run, tmp_path):
    status, out, _ = run("solve", "small.txt", "--json", "--method", "bfs", "--goal", "2,1")
    assert status == 0
    assert json.loads(out) == {"found": True, "steps": 1, "cost": 1, "method": "bfs", "path": [[1, 1], [2, 1]]}
    (tmp_path / "shut.txt").write_text("S#E")
    status, out, _ = run("solve", "shut.txt", "--json", "--method", "bfs")
    assert status == 1
    assert json.loads(out) == {"found": False, "steps": None, "cost": None, "method": "bfs", "path": []}


def test_a_wide_maze_gets_only_the_summary(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "4")
    assert run("solve", "small.txt")[1].count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve none.txt", "none.txt: cannot be read"),
        ("solve small.txt --start 0,0", "on a wall"),
        ("solve small.txt --start -1,0", "negative"),
        ("solve small.txt --start 1.5,1", "whole numbers"),
        ("solve small.txt --goal 9,9", "outside"),
        ("solve small.txt --method fast", "unknown method 'fast'"),
        ("solve small.txt --method dfs --order NNNN", "unknown order"),
        ("solve small.txt --threshold 9", "does not apply"),
        ("solve small.txt --radius -1", "--radius is -1"),
        ("solve small.txt --radius 2", "within --radius 2"),
        ("solve small.txt -o out.doc", ".png"),
        ("solve small.txt -o small.txt", "would be overwritten"),
        ("solve", "required"),
        ("", "required"),
        ("generate 0x5", "rows is 0"),
        ("generate -3x5", "rows is -3"),
        ("generate big", "10x30"),
        ("generate 99999999x99999999", "limit"),
        ("play 3x3 -o game.txt", ".html"),
        ("check small.txt", "scenario"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, arguments, message, tmp_path):
    status, out, err = run(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert (tmp_path / "small.txt").read_text() == SMALL


def test_generate_pipes_into_solve(tmp_path):
    command = [sys.executable, "-m", "mazefast"]
    maze = subprocess.check_output([*command, "generate", "10x30", "--seed", "1"], cwd=tmp_path)
    solved = subprocess.check_output([*command, "solve", "-", "--json"], input=maze, cwd=tmp_path)
    assert json.loads(solved)["steps"] == mazefast.generate(10, 30, seed=1).solve().steps


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("encoding", "environment", "expected"),
    [
        ("utf-8", {}, "\x1b[97;48;5;35m    "),
        ("ascii", {}, "\x1b[97;48;5;35m    "),
        ("utf-8", {"COLUMNS": "6"}, "▀"),
        ("utf-8", {"NO_COLOR": "1"}, "██S ••••██"),
        ("ascii", {"NO_COLOR": "1"}, "##S ....##"),
        ("ascii", {"COLUMNS": "6"}, "#S..#"),
    ],
)
def test_terminals(run, encoding, environment, expected, monkeypatch):
    for name, value in {"NO_COLOR": "", "TERM": "xterm", "COLUMNS": "80", **environment}.items():
        monkeypatch.setenv(name, value)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal := Terminal(io.BytesIO(), encoding))
        assert main(["solve", "small.txt"]) == 0
    shown = terminal.buffer.getvalue().decode(encoding)
    assert expected in shown
    assert ("\x1b" in shown) == (expected[0] in "\x1b▀")


def test_an_animated_output_records_the_trace(run):
    assert run("solve", "small.txt", "--method", "dfs", "--order", "SENW", "-o", "search.gif")[0] == 0
    assert Image.open("search.gif").n_frames == 6  # bare; a frontier; into the dead end and out; two steps along


def test_play_opens_the_page(run, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert run("play")[0] == 0
    assert opened == [next(tmp_path.glob("mazefast-*/game.html")).as_uri()]


def test_radius_is_in_meters_on_a_ros_map(run, tmp_path):
    pixels = np.full((21, 21), 254, np.uint8)
    pixels[10, :7] = pixels[10, 12:] = 0
    Image.fromarray(pixels).save("map.pgm")
    fields = "resolution: 0.1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2"
    (tmp_path / "map.yaml").write_text(f"image: map.pgm\n{fields}")
    statuses = [run("solve", "map.yaml", "--start", "4,9", "--goal", "16,9", "--radius", r)[0] for r in (0.25, 0.26)]
    assert statuses == [0, 1]


def test_ends_on_a_picture_with_a_margin(run):
    walls = mazefast.generate(4, 4, seed=1).walls.copy()
    walls[0, 1] = walls[-1, -2] = False
    Image.fromarray(~np.pad(walls.repeat(10, 0).repeat(10, 1), 20)).save("maze.png")
    assert [run("solve", "maze.png", "--radius", radius)[0] for radius in (3, 6)] == [0, 2]
    assert " from (5, 35) to (109, " in run("solve", "maze.png", "--start", "5,35")[1]
    assert "on a wall; the nearest open cell is (25, 30)" in run("solve", "maze.png", "--start", "25,28")[2]


def test_check_compares_both_ways(run, tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 3\nmap\n...\n..@\n")
    rows = [f"0\told/a.map\t3\t2\t0\t1\t2\t0\t{length}" for length in (2.41, 2.3, 2.5)]
    (tmp_path / "a.scen").write_text("\r\n".join(["version 1", *rows, ""]))
    status, out, _ = run("check", "a.scen")
    assert status == 1
    assert "line 3" in out
    assert "line 4" in out
    assert "3 scenarios, 2 mismatches, mean time" in out
    for row, message in (
        ("3 2 2 1 0 0 1", "line 2: start (1, 2) is on a wall"),
        ("2 3 0 0 0 0 0", "is 2 x 3"),
        ("3", "line 2"),
    ):
        (tmp_path / "a.scen").write_text(f"version 1\n0 a.map {row}")
        status, _, err = run("check", "a.scen")
        assert status == 2
        assert message in err


@pytest.mark.compiled
def test_every_real_scenario_with_and_without_the_index(run, data):
    files = sorted(data.glob("movingai/*.scen"))
    assert files
    for file in files:
        status, out, _ = run("check", file)
        assert status == 0
        assert " 0 mismatches" in out
        ends = np.loadtxt(file, skiprows=1, usecols=(5, 4, 7, 6), dtype=int)[::5].reshape(-1, 2, 2).transpose(1, 0, 2)
        maze = mazefast.load(file.with_suffix(""))
        plain, prepared = maze.solve_many(*ends, paths=False), maze.prepare().solve_many(*ends, paths=False)
        assert np.array_equal(plain.cost, prepared.cost)
        assert prepared[0].method == "index" or "random" in file.name  # In clutter an index would not pay.


# The box, as (top, bottom, left, right), round each gap of the real pictures that have no exact answer.
GAPS = {
    "margin_thickwalls.jpg": [(200, 239, 40, 50), (400, 439, 440, 450)],
    "stock_1.jpg": [(8, 28, 215, 268), (378, 398, 153, 207)],
    "transparent_navy.png": [(0, 8, 349, 372), (712, 719, 9, 32)],
    "arrows_18x18.gif": [(5, 16, 6, 34), (553, 566, 530, 559)],
    "red_green_gates.png": [(728, 736, 717, 763), (141, 186, 171, 179)],
    "worksheet_chicken.jpg": [(88, 98, 265, 285), (346, 356, 16, 36)],
}


def test_every_real_file(run, data, backend):
    with open(data / "expected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        if backend == "python" and row["file"].endswith("k.png"):
            continue
        status, out, _ = run("solve", data / row["file"], *row["arguments"].split(), "--json")
        assert status == {"none": 1, "error": 2}.get(row["steps"], 0), row
        if row["steps"].isdigit():
            assert json.loads(out)["steps"] == int(row["steps"]), row
        elif row["steps"] == "through":
            path = json.loads(out)["path"]
            for (y, x), (top, bottom, left, right) in zip(
                (path[0], path[-1]), GAPS[os.path.basename(row["file"])], strict=True
            ):
                assert top <= y <= bottom, row
                assert left <= x <= right, row


@pytest.mark.compiled
@pytest.mark.parametrize("name", ["expected_hard.tsv", "expected_found.tsv", "expected_misread.tsv"])
def test_every_hard_file(run, data, name):
    with open(data / name) as table:
        rows = list(csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    assert rows
    for file, arguments, steps, refusal in rows:
        arguments += " --corners none" * file.endswith(".asc")  # The table counts steps to four neighbors.
        status, out, err = run("solve", data / file, *shlex.split(arguments), "--json")
        refusal = "--literal" if file == "found/r69.jpg" else refusal  # its way leaves an outline with six gaps
        if not (status == 2 and refusal and refusal in err):
            assert status == {"none": 1, "error": 2}.get(steps, 0), (file, err)
            if status == 0 and steps != "through":
                assert json.loads(out)["steps"] == pytest.approx(int(steps.lstrip("~")), 0.1 * ("~" in steps)), file


@pytest.mark.once
def test_a_scenario_may_give_the_path_of_its_map(run, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    (tmp_path / "a.scen").write_text("version 1\n0 maps\\a.map 3 1 0 0 2 0 2")
    assert run("check", "a.scen")[0] == 0


def test_corners_step_cost_and_wrap(run, tmp_path):
    (tmp_path / "road.csv").write_text("1,,,7\n,3,,\n,,5,\n")
    command = "solve", "road.csv", "--cost", "--start", "0,0", "--goal"
    for strict in ([], ["--diagonal"], ["--corners", "cut"]):
        status, out, _ = run(*command, "2,2", *strict)
        assert status == 1
        assert "with --corners squeeze there is a path" in out
    assert "--corners" not in run(*command, "0,3")[1]
    for flags, cost in (
        ("2,2 --corners squeeze", 8 * 2**0.5),
        ("2,2 --corners squeeze --step-cost mean", 6 * 2**0.5),
        ("0,3 --wrap", 7),
    ):
        assert json.loads(run(*command, *flags.split(), "--json")[1])["cost"] == pytest.approx(cost)
    assert "needs --cost" in run("solve", "small.txt", "--step-cost", "mean")[2]


@pytest.mark.once
@pytest.mark.parametrize(
    ("arguments", "steps"),
    [
        ("grid.mat --start 5,1 --goal 5,9", 24),
        ("level.tmx --wall 7 --start 5,1 --goal 5,9", 24),
        ("friction.asc --cost --start 0,0 --goal 3,4", 7),
        ("slab.3dmap --start 0,0,0 --goal 2,0,0", 10),
    ],
)
def test_samples_of_other_programs_formats(run, data, arguments, steps):
    name, *flags = arguments.split()
    pytest.importorskip({"friction.asc": "rasterio"}.get(name, "scipy"))
    assert json.loads(run("solve", data / "slips" / name, *flags, "--json")[1])["steps"] == steps


def test_agents(run, tmp_path):
    (tmp_path / "t.map").write_text("type octile\nheight 2\nwidth 3\nmap\n...\n@.@\n")
    rows = ("0 0 2 0", "2 0 0 0", "1 0 1 0", "1 1 1 0")
    (tmp_path / "t.scen").write_text("version 1\n" + "".join(f"0 t.map 3 2 {row} 2\n" for row in rows))
    status, out, _ = run("agents", "t.scen", "--count", 2, "--improve", 50, "-o", "plan.html")
    assert status == 0
    assert re.fullmatch(r"2 agents: \d ticks, cost \d, \d\.\d+ times the lower bound; [\d.,]+ ms\n", out)
    assert (tmp_path / "plan.html").exists()
    status, out, _ = run("agents", "t.scen", "--count", 3, "--json")
    assert (status, json.loads(out)["cost"], json.loads(out)["reason"][:10]) == (1, None, "impossible")
    assert "agents 2 and 3 have the same goal" in run("agents", "t.scen")[2]
    assert "has only 4 agents" in run("agents", "t.scen", "--count", 5)[2]
    (tmp_path / "t.scen").write_text("version 1\n0\tt.map\t0\t0\t0\t0\t2\t0\t2.0\n")
    assert run("agents", "t.scen")[1].startswith("1 agent: 2 ticks")
    assert re.search("scenario file.*mazefast agents.*mazefast check", run("solve", "t.scen")[2])


def test_any_angle(run, tmp_path):
    (tmp_path / "open.txt").write_text("S....\n.....\n.#...\n....E\n")
    status, out, _ = run("solve", "open.txt", "--any-angle", "-o", "line.svg")
    assert status == 0
    assert out.startswith("1 leg, cost 5.00 from (0, 0) to (3, 4), by any-angle")
    assert 'points="0.5,0.5 4.5,3.5"' in (tmp_path / "line.svg").read_text()
    (tmp_path / "costs.csv").write_text("2,2,2,2,2\n" * 4)
    out = run("solve", "costs.csv", "--cost", "--any-angle", "--start", "0,0", "--goal", "3,4", "--json")[1]
    assert (json.loads(out)["path"], json.loads(out)["cost"]) == ([[0, 0], [3, 4]], pytest.approx(10))
    assert "--step-cost does not apply" in run("solve", "costs.csv", "--cost", "--any-angle", "--step-cost", "mean")[2]


def test_turn_cost(run):
    status, out, _ = run("solve", "small.txt", "--turn-cost", 10, "-o", "turns.html")
    assert status == 0
    assert out.startswith("3 steps, cost 13.00 from")
    assert "cannot honor method 'dfs'" in run("solve", "small.txt", "--turn-cost", 1, "--method", "dfs")[2]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--compare bfs,astar --order NESW", "--compare names neither"),
        ("--any-angle --turn-cost 0", "--turn-cost does not apply"),
        ("--compare dfs,bfs -o race.gif", "or '.html'"),
        ("--world", "coordinates of its own"),
    ],
)
def test_no_flag_is_ignored(run, flags, message):
    status, _, errors = run("solve", "small.txt", *flags.split())
    assert status == 2
    assert message in errors


@pytest.mark.once
def test_no_file_that_was_read_is_overwritten(tmp_path):
    def command(*words, **options):
        return subprocess.run([sys.executable, "-m", "mazefast", *words], cwd=tmp_path, capture_output=True, **options)

    Image.new("L", (9, 9), 254).save(tmp_path / "lab.png")
    fields = "image: lab.png\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    (tmp_path / "lab.yaml").write_text(fields)
    (tmp_path / "land.txt").write_text("1,9,1\n1,2,1\n")
    before, ends = {file: file.read_bytes() for file in tmp_path.iterdir()}, ("--start", "0,0", "--goal", "0,2")
    with open(tmp_path / "land.txt") as redirected:
        runs = [
            command("solve", "lab.yaml", *ends, "-o", "lab.png"),
            command("solve", "-", "--cost", *ends, "-o", "land.txt", stdin=redirected),
        ]
    assert [(each.returncode, b"is an input too" in each.stderr) for each in runs] == [(2, True)] * 2
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.once
@pytest.mark.parametrize("control", ["\x1b[2J", "\x9b2J", "\x07", "\u202e"])
def test_control_characters_never_reach_the_terminal(control, tmp_path, capsys):
    tiled = {"tilewidth": 1, "layers": [{"type": "tilelayer", "width": 2, "height": 2, "data": [0, 1, 0, 0]}]}
    (tmp_path / "level.json").write_text(json.dumps(tiled | {"orientation": control}))
    (tmp_path / "lists.json").write_text(json.dumps({control: ["S..E", "####"], "route": [[0, 0], [0, 1]]}))
    for name in "level.json", "lists.json", f"{control}.txt":
        main(["solve", str(tmp_path / name)])
        said = "".join(capsys.readouterr())
        assert ascii(control)[1:-1] in said
        assert control not in said
