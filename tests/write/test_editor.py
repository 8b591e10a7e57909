"""The editor: its page in a real headless Chromium, and its server on loopback."""

import http.client
import json
import os
import shlex
import signal
import subprocess
import sys
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazefast
from mazefast import Maze, MazeError, generate, load, save
from mazefast._cli import main
from mazefast._cli.edit import document_of
from mazefast._edit.server import MOST_BYTES, Editor
from mazefast._read.reading import Options

pytestmark = pytest.mark.once
START, GOAL = (10, 4), (10, 25)


@pytest.fixture
def serve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    editors = []

    def start(name=None):
        editors.append(Editor(document_of(name, Options())))
        Thread(target=editors[-1].serve_forever, args=[0.01], daemon=True).start()
        return editors[-1]

    yield start
    for editor in editors:
        editor.shutdown()
        editor.server_close()


class Visit:
    def __init__(self, page):
        self.page = page

    def counts(self):
        self.page.wait_for_selector("#editor[aria-busy=false]")
        return self.page.inner_text("#counts")

    def point(self, cell):
        return self.page.evaluate(
            """([row, col]) => {
              const box = byId("board").getBoundingClientRect(), [x, y] = view.center(row * cols + col);
              return [box.left + x / devicePixelRatio, box.top + y / devicePixelRatio];
            }""",
            cell,
        )

    def drag(self, tool, *cells):
        self.page.click(f"#tools [value={tool}]")
        self.page.mouse.move(*self.point(cells[0]))
        self.page.mouse.down()
        for cell in cells[1:]:
            self.page.mouse.move(*self.point(cell))
        self.page.mouse.up()
        return self.counts()

    def download(self, suffix):
        with self.page.expect_download() as download:
            self.page.click(f"#downloads [value={suffix}]")
        download.value.save_as(name := download.value.suggested_filename)
        return name

    def repeated(self, capsys):
        """Run the command and the Python that the page shows, and return their costs."""
        self.counts()
        assert main([*shlex.split(self.page.inner_text("#command"))[1:], "--json"]) == 0
        exec(self.page.inner_text("#python"), names := {})
        return json.loads(capsys.readouterr().out)["cost"], names["solution"].cost


@pytest.fixture
def visit(browser, serve):
    context, errors, strays = [], [], []

    def open_editor(name=None, **options):
        address = serve(name).address
        context.append(browser.new_context(**options))
        page = context[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("request", lambda request: request.url.startswith(address) or strays.append(request.url))
        page.goto(address)
        (opened := Visit(page)).counts()
        return opened

    yield open_editor
    for each in context:
        each.close()
    assert errors == strays == []


def hall():
    """A room with a partition that has a door at its foot, and a faint stretch near its head."""
    picture = Image.new("L", (200, 200), 255)
    pen = ImageDraw.Draw(picture)
    pen.rectangle([0, 0, 199, 199], outline=0, width=4)
    pen.rectangle([98, 0, 101, 160], 0)
    pen.rectangle([98, 20, 101, 40], 185)
    picture.save("my hall.png")
    return "my hall.png"


def test_painting_dragging_undoing_and_downloading(visit, capsys):
    editor, walls, cost = visit(), np.zeros((20, 30), bool), np.ones((20, 30))
    assert editor.counts().startswith("21 steps")
    walls[3:16, 10] = True
    assert editor.drag("wall", (3, 10), (15, 10)).startswith(f"{Maze(walls).solve(START, GOAL).steps} steps")
    assert np.array_equal(load(editor.download("txt")).walls, walls)
    editor.drag("wall", GOAL, (5, 20), (2, 27))
    editor.drag("cost", (0, 20), (19, 20))
    cost[:, 20] = 5
    editor.page.select_option("#method", "dijkstra")
    editor.page.select_option("#corners", "cut")
    expected = Maze(walls, cost=cost, diagonal="cut").solve(START, (2, 27), method="dijkstra", trace=True)
    assert f"cost {expected.cost:.2f} · {(expected.marked() > 1).sum()} visited" in editor.counts()
    saved = load(editor.download("npz"))
    assert (saved.start, saved.goal, saved.diagonal) == (START, (2, 27), "cut")
    assert np.array_equal(saved.walls, walls)
    assert np.array_equal(saved.cost, cost)
    assert editor.repeated(capsys) == pytest.approx([expected.cost] * 2)
    assert Image.open(editor.download("png")).size == (720, 480)

    before = editor.counts()
    editor.page.reload()
    assert editor.counts() == before
    editor.drag("floor", (3, 10), (15, 10))
    assert editor.counts() != before
    editor.page.keyboard.press("Control+z")
    assert editor.counts() == before
    editor.page.click("#redo")
    assert not load(editor.download("npz")).walls.any()


def test_a_refused_stroke_is_taken_back(visit):
    editor = visit()
    editor.page.fill("#cost", "-1")
    editor.drag("cost", (3, 3))
    assert "cost is -1" in editor.page.inner_text("#message")
    assert editor.drag("wall", (9, 10), (11, 10)).startswith("25 steps")


def test_an_end_steps_aside_for_a_wall_and_a_lone_end_is_downloaded(visit):
    editor = visit()
    assert editor.drag("wall", (5, 4), (15, 4)).split()[1] == "steps"
    assert np.abs(np.subtract(load(editor.download("npz")).start, START)).sum() == 1
    save("bare.npy", np.zeros((5, 5)))
    editor = visit("bare.npy")
    editor.drag("start", (1, 2))
    assert load(editor.download("npz")).start == (1, 2)


def test_a_slanting_wall_does_not_leak(visit):
    editor = visit()
    editor.page.select_option("#corners", "squeeze")
    assert editor.drag("wall", (0, 8), (19, 22)).startswith("No path")


def test_any_search_can_be_played(visit):
    save("maze.txt", maze := generate(5, 7, seed=2))
    editor = visit("maze.txt")
    for method in "dfs", "bibfs", "jps":
        editor.page.select_option("#method", method)
        editor.page.click("#watch")
        editor.page.click("#end")
        cells = np.reshape(editor.page.evaluate("Array.from(board.cells)"), maze.shape)
        assert np.array_equal(cells, maze.solve(method=method, trace=True).marked())


def test_by_keyboard_alone(visit):
    editor = visit()
    editor.page.focus("#board")
    for key in "1", "Space", "Shift+ArrowUp", "Shift+ArrowUp", "5", "ArrowRight", "Enter":
        editor.page.keyboard.press(key)
    saved = load(editor.download("npz"))
    assert (np.argwhere(saved.walls).tolist(), saved.goal) == ([[8, 15], [9, 15], [10, 15]], (8, 16))


def test_by_touch_on_a_phone(visit):
    editor = visit(has_touch=True, is_mobile=True, viewport={"width": 360, "height": 700})
    touch = editor.page.context.new_cdp_session(editor.page)

    def gesture(*frames):
        for kind, cells in zip(["touchStart", "touchMove", "touchEnd"], [*frames, []], strict=True):
            points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(cells)]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            editor.page.wait_for_timeout(50)

    gesture([editor.point((5, 15))], [editor.point((12, 15))])
    assert editor.counts().startswith("27 steps")
    gesture(*([editor.point((10, 15 - gap)), editor.point((10, 15 + gap))] for gap in (3, 6)))
    assert editor.page.evaluate("camera.zoom") == pytest.approx(2, 0.1)
    assert load(editor.download("npz")).walls.sum() == 8
    assert editor.page.evaluate("document.documentElement.scrollWidth") == 360


def test_zoom_and_pan_keep_the_brush_under_the_pointer(visit):
    editor = visit()
    editor.page.mouse.move(*(point := editor.point((5, 12))))
    editor.page.mouse.wheel(0, -100)
    editor.page.wait_for_function("camera.zoom > 1")
    assert editor.point((5, 12)) == pytest.approx(point, abs=8)
    editor.drag("pan", (5, 12), (7, 14))
    assert editor.point((5, 12))[0] > point[0] + 40
    editor.drag("wall", (5, 12))
    assert np.argwhere(load(editor.download("npz")).walls).tolist() == [[5, 12]]


def test_a_doubtful_picture_is_settled_by_the_slider_or_by_the_brush(visit, capsys):
    editor, ends = visit(name := hall()), ((30, 30), (30, 170))
    assert editor.counts() == "Click the start."
    assert editor.drag("start", ends[0]) == "Click the goal."
    assert editor.drag("goal", ends[1]).startswith("140 steps")
    assert "faint stroke may be a wall near (30, 99)" in editor.page.inner_text("#message")
    editor.page.fill("#threshold", "200")
    right = load(name, threshold=200).solve(*ends).steps
    assert editor.repeated(capsys) == (right, right)
    assert not editor.page.is_visible("#message")
    editor.page.click("#undo")
    editor.page.fill("#size", "4")
    assert editor.drag("wall", (15, 99), (45, 99)).startswith(f"{right} steps")
    assert not editor.page.is_visible("#message")
    assert load(editor.download("npz")).solve().steps == right
    assert Image.open(editor.download("png")).size == (200, 200)
    editor.page.click("#undo")
    editor.page.check("#invert")
    editor.counts()
    assert load(editor.download("npz")).walls[30, 30]


def test_a_text_that_was_refused_opens_and_its_name_stays_text(visit, tmp_path):
    (tmp_path / (name := "<img src=x>&amp;.txt" if os.name == "posix" else "&amp;.txt")).write_text(
        "#abc#\n#cab#\n#bca#"
    )
    with pytest.raises(MazeError):
        load(name)
    editor = visit(name)
    assert editor.page.inner_text("h1") == name
    assert "cannot tell" in editor.page.inner_text("#message")
    editor.drag("start", (0, 1))
    assert editor.drag("goal", (2, 3)).startswith("4 steps")


def request(editor, path="solve", body=None, token=None, **headers):
    connection = http.client.HTTPConnection(editor.host, timeout=20)
    content = body if isinstance(body, bytes | None) else json.dumps(body)
    connection.request("GET" if body is None else "POST", f"/{token or editor.token}/{path}", content, headers)
    reply = connection.getresponse()
    answer = reply.status, reply.read()
    connection.close()
    return answer


def test_the_server_answers_only_its_own_page(serve, tmp_path):
    editor = serve()
    good = {"state": editor.state.as_json()}
    assert editor.socket.getsockname()[0] == "127.0.0.1"
    assert editor.token != serve().token
    assert request(editor, body=good, Origin=f"http://{editor.host}")[0] == request(editor, "")[0] == 200
    for wrong in {"token": "guess"}, {"token": editor.token[:-1]}, {"Host": "other.test"}, {"Origin": "null"}:
        assert request(editor, body=b"", **wrong)[0] == request(editor, "", **wrong)[0] == 403
    status, why = request(editor, body=b"", **{"Content-Length": str(MOST_BYTES + 1)})
    assert (status, why) == (413, b"a request may have at most 4,194,304 bytes")
    assert request(editor, body=b"", **{"Content-Length": "-1"})[0] == 411
    (tmp_path / "notes.txt").write_text("private")
    assert {request(editor, path)[0] for path in ("notes.txt", "../notes.txt", "photo", "solve")} == {404}
    assert request(editor, "download", good | {"format": "../x.npz"})[0] == 400
    assert request(editor, "download", good | {"format": "npz"})[0] == 200
    assert os.listdir(tmp_path) == ["notes.txt"]


STROKE = {"tool": "wall", "size": 1, "cost": 1, "cells": [[0, 0]]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": [99, 0]}, "outside the grid"),
        ({"goal": [0.5, 0]}, "not a cell"),
        ({"method": "magic"}, "unknown method"),
        ({"corners": []}, "unknown corners"),
        ({"threshold": "dark"}, "must be a number"),
        ({"invert": 1}, "true or false"),
        ({"file": "notes.txt"}, "expected an object with"),
        ({"strokes": [STROKE | {"size": 10**9}]}, "at most 200 wide"),
        ({"strokes": [STROKE | {"cells": []}]}, "some cells"),
        ({"strokes": [STROKE | {"tool": "cost", "cost": -1}]}, "cost is -1"),
        ({"strokes": [STROKE | {"cells": [[0, 0], [19, 29]] * 10_000}]}, "too many strokes"),
    ],
)
def test_a_request_is_checked(serve, changes, message):
    editor = serve()
    status, why = request(editor, body={"state": editor.state.as_json() | changes})
    assert status == 400
    assert message in why.decode()
    assert {request(editor, body=body)[0] for body in (b"\xff", b"3", b"[" * 10**5, b"{}")} == {400}


def test_what_the_editor_cannot_open(tmp_path, capsys):
    mazefast.save(tmp_path / "volume.npz", Maze(np.zeros((2, 2, 2))))
    for words, message in ([tmp_path / "volume.npz"], "flat map"), (["none.png"], "none.png"), (["9999x9999"], "up to"):
        assert main(["edit", *map(str, words), "--no-browser"]) == 2
        assert message in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_the_command_prints_its_address_and_ends_on_ctrl_c(tmp_path):
    code = "from signal import *; signal(SIGINT, default_int_handler); from mazefast._cli import main; exit(main())"
    with subprocess.Popen(
        [sys.executable, "-c", code, "edit", "5x5", "--no-browser"], stdout=-1, stderr=-1, text=True
    ) as process:
        try:
            host, token = process.stdout.readline().split("/")[2:4]
            assert request(SimpleNamespace(host=host, token=token), "")[0] == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read()) == (0, "")
