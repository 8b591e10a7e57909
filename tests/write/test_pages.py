"""The replay and the game, in a real headless Chromium."""

import itertools

import numpy as np
import pytest
from scipy.ndimage import binary_dilation

from mazefast import Maze, MazeError, generate, save
from mazefast._cli import main

from support import oracle

pytestmark = pytest.mark.once

KEYS = {(-1, 0): ("ArrowUp", "w"), (1, 0): ("ArrowDown", "S"), (0, -1): ("ArrowLeft", "a"), (0, 1): ("ArrowRight", "d")}
FRONTIER, POSITION = 6, "byId('scrubber').valueAsNumber"
MAZE = generate(6, 8, seed=4, loops=0.2)


@pytest.fixture
def visit(browser, tmp_path):
    contexts, errors, requests = [], [], []

    def open_page(subject, **options):
        if subject is not None:
            save(tmp_path / "page.html", subject)
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
    assert set(requests) == {(tmp_path / "page.html").as_uri()}


def cells_of(page):
    return np.reshape(page.evaluate("Array.from(data.runs ? runs[0].cells : cells)"), MAZE.shape)


@pytest.mark.parametrize("method", ["dfs", "bidfs", "bibfs", "jps"])
def test_a_replay_ends_on_the_marked_grid(visit, method):
    solution = MAZE.solve(method=method, trace=True)
    page = visit(solution)
    assert np.array_equal(cells_of(page), MAZE.walls)
    page.fill("#speed", "3")
    page.click("#play")
    page.wait_for_selector(f".counts:has-text('{solution.steps} steps')")
    assert np.array_equal(cells_of(page), solution.marked())
    assert f"{(solution.marked() >= 2).sum()} visited" in page.inner_text(".counts")


def test_a_replay_with_no_trace_counts_no_visits(visit):
    page = visit(solution := MAZE.solve(method="bfs"))
    page.click("#end")
    assert page.inner_text(".counts") == f"bfs: {solution.steps} steps · the search was not traced"


def test_step_scrub_and_pause_follow_the_trace(visit):
    solution = MAZE.solve(method="dfs", trace=True)
    page = visit(solution)
    for act, position in [
        (lambda: page.fill("#scrubber", "20"), 20),
        (lambda: page.click("#step"), 21),
        (lambda: page.click("#back"), 20),
    ]:
        act()
        expected = MAZE.walls.astype(int)
        for row, col, state in solution.trace[:position]:
            expected[row, col] = state
        assert np.array_equal(cells_of(page) % FRONTIER, expected)
    page.fill("#speed", "1")
    page.click("#play")
    page.wait_for_function(f"{POSITION} > 20")
    page.click("text=Pause")
    paused = page.evaluate(POSITION)
    page.wait_for_timeout(300)
    assert page.evaluate(POSITION) == paused
    assert "dead end" in page.inner_text("#legend")


@pytest.mark.compiled
def test_a_million_events(visit):
    solution = generate(800, 800, seed=1, method="kruskal").solve(
        (1, 1), (1, 1199), method="dfs", order="SWNE", trace=True
    )
    assert len(solution.trace) > 1_000_000
    page = visit(solution)
    page.click("#end")
    assert page.evaluate("runs[0].cells.filter(kind => kind === 2).length") == len(solution.path)
    page.fill("#scrubber", "500000")
    page.click("#play")
    page.wait_for_function(f"{POSITION} > 500000")
    page.click("text=Pause")
    assert page.evaluate(POSITION) < len(solution.trace)


def test_a_game_by_keyboard(visit):
    page, path = visit(MAZE), MAZE.solve().path
    moves = [KEYS[tuple(move)] for move in np.diff(path, axis=0).tolist()]
    page.keyboard.press(moves[0][0])
    assert page.is_visible("#welcome")
    assert page.inner_text("#steps") == "0"
    page.click("#start")
    page.keyboard.press("ArrowUp")
    assert page.inner_text("#steps") == "0"
    assert page.evaluate("player") == MAZE.shape[1] + 1
    page.click("#show")
    assert (cells_of(page) == 2).sum() == len(path) - 1
    for key in [
        moves[0][0],
        KEYS[tuple(path[0] - path[1])][0],
        *map(tuple.__getitem__, moves, itertools.cycle((0, 1))),
    ]:
        assert not page.is_visible("#won")
        page.keyboard.press(key)
    verdict = page.inner_text("#verdict")
    assert f"{len(moves) + 2} steps" in verdict
    assert f"shortest way takes {len(moves)}, which is 2 fewer" in verdict
    page.click("#again")
    assert page.inner_text("#steps") == "0"
    assert not page.is_visible("#won")


def test_a_game_by_touch(visit):
    page = visit(generate(1, 3), has_touch=True, is_mobile=True, viewport={"width": 360, "height": 640})
    page.tap("#start")
    page.tap("[data-key=ArrowRight]")
    touch = page.context.new_cdp_session(page)
    for kind, x in [("touchStart", 100), *(("touchMove", x) for x in (130, 160, 190))]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 200}]})
        page.wait_for_timeout(50)
    page.wait_for_selector("text=That is the shortest way!")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_file_name_stays_text(visit, tmp_path):
    name = "<img src=x onerror=alert(1)>&amp;$body.txt"
    save(tmp_path / name, MAZE)
    assert main(["play", str(tmp_path / name), "-o", str(tmp_path / "page.html")]) == 0
    page = visit(None)
    assert page.title() == page.inner_text("h1") == name
    assert page.locator("img").count() == 0


def test_a_game_that_cannot_be_won_is_refused(tmp_path):
    with pytest.raises(MazeError, match="could not be won"):
        save(tmp_path / "game.html", Maze([[0, 1, 0]], start=(0, 0), goal=(0, 2)))


def test_a_plan_plays_pauses_and_scrubs(visit):
    cells = np.argwhere(~MAZE.walls)
    plan = Maze(MAZE.walls, wrap=True, diagonal="squeeze").solve_agents(cells[:9], cells[-9:])
    page = visit(plan)
    assert np.array_equal(page.evaluate("Array.from(places)"), (plan.positions @ (MAZE.shape[1], 1)).ravel())
    page.click("#play")
    page.wait_for_function("byId('scrubber').value > 0")
    page.click("#play")
    assert page.inner_text("#play") == "Play"
    page.locator("#scrubber").fill("3")
    assert "tick 3 " in page.inner_text("#counts")
    page.click("#end")
    assert page.inner_text("#counts").endswith(f"tick {plan.makespan} · 9 on their goals")


def test_a_race_runs_on_one_clock_and_shows_each_frontier(visit, tmp_path):
    save(tmp_path / "maze.txt", MAZE)
    methods = ["greedy", "dijkstra"]
    assert (
        main(["solve", str(tmp_path / "maze.txt"), "--compare", ",".join(methods), "-o", str(tmp_path / "page.html")])
        == 0
    )
    page = visit(None)
    page.fill("#scrubber", "15")
    for number, method in enumerate(methods):
        cells = np.reshape(page.evaluate(f"Array.from(runs[{number}].cells)"), MAZE.shape)
        visited = np.zeros(MAZE.shape, bool)
        visited[tuple(MAZE.solve(method=method, trace=True).trace[:15, :2].T)] = True
        assert np.array_equal(cells == 3, visited)
        assert np.array_equal(cells == FRONTIER, binary_dilation(visited) & ~visited & ~MAZE.walls)
        assert page.locator(".counts").nth(number).inner_text().startswith(f"{method}: 15 visited")


def test_titles_stay_text(visit, tmp_path):
    title = "</script><img src=x onerror=alert(1)>"
    save(tmp_path / "page.html", [MAZE.solve(trace=True)], titles=title)
    assert visit(None).inner_text(".counts").startswith(title)


def pixel_at(page, cell):
    """The color at the middle of a cell, and off its middle."""
    return page.evaluate(
        """(cell) => {
          const canvas = document.querySelector("canvas"), { width, height } = canvas, pen = canvas.getContext("2d");
          const size = Math.floor(Math.min(width / cols, height / rows, 64));
          const x = (width - cols * size) / 2 + cell[1] * size, y = (height - rows * size) / 2 + cell[0] * size;
          return [0.5, 0.15].map((at) => [...pen.getImageData(x + at * size, y + at * size, 1, 1).data.slice(0, 3)]);
        }""",
        cell,
    )


def test_costs_are_shaded_and_the_route_is_a_line(visit):
    page = visit(Maze(None, cost=[[1, 9, 1], [1, 1, 1]]).solve((0, 0), (0, 2)))
    assert sum(pixel_at(page, (0, 1))[0]) < sum(pixel_at(page, (1, 1))[0]) - 200
    page.click("#end")
    middle, beside = pixel_at(page, (1, 1))
    assert middle == [0, 158, 115] != beside


@pytest.mark.parametrize("method", ["bfs", "dijkstra", "astar", "dfs"])
def test_a_small_replay_shows_distances_parents_and_its_frontier(visit, method):
    cost = 1 + np.indices(MAZE.shape).prod(axis=0) % 4 if method in ("dijkstra", "astar") else None
    solution = Maze(MAZE, cost=cost).solve(method=method, trace=True)
    page, width = visit(solution), MAZE.shape[1]
    notes = {
        divmod(int(cell), width): (divmod(up, width), far)
        for cell, (up, far) in page.evaluate("data.runs[0].notes").items()
    }
    assert [notes[cell][0] for cell in solution[1:]] == solution[:-1]
    assert notes[solution[-1]][1] == solution.cost
    if method != "dfs":
        expected = oracle.distances(MAZE.walls, solution[0], cost=cost)
        assert all(far == expected[cell] for cell, (_, far) in notes.items())
    page.fill("#scrubber", "4")
    first = solution.trace[3 if method == "dfs" else 4]
    assert f"first: ({first[0]},\xa0{first[1]})" in page.inner_text(".frontier")
    pictures = set()
    for choice in "", "distance", "parent":
        page.select_option("#notes", choice)
        pictures.add(page.locator("canvas").screenshot())
    assert len(pictures) == 3


def test_in_a_notebook_a_replay_starts_by_itself(visit, tmp_path):
    (tmp_path / "page.html").write_text(MAZE.solve(trace=True)._repr_html_(), "utf-8")
    visit(None).frame_locator("iframe").locator("#play:has-text('Pause')").wait_for()
