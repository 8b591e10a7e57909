"""The shortest line among walls: A* over their convex corners. _kernels/any_angle/ explains it."""

import heapq
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache

import numpy as np

from .._grid.codes import Cells, Floats
from .._grid.grid_map import GridMap
from .._grid.moves import CUT
from .grid import Grid
from .lines import line_cost

Point = tuple[int, int]  # (y, x), doubled: a cell's center is odd, and its top left corner is 1 less


class CornerGraph:
    def __init__(self, grid_map: GridMap) -> None:
        self.grid, walls = Grid(grid_map), np.pad(grid_map.walls(), 1, constant_values=True)
        a, b, c, d = walls[:-1, :-1], walls[:-1, 1:], walls[1:, :-1], walls[1:, 1:]
        positions = np.nonzero(np.sum([a, b, c, d], axis=0) == 1)
        slants = np.where(a | d, 1, -1)[
            positions
        ].tolist()  # the slant of the diagonal on which each corner's wall lies
        self.corners = dict(zip(map(tuple, (2 * np.transpose(positions)).tolist()), slants, strict=True))
        self.rows = [row.tobytes() for row in walls]  # of padded cells
        self.edges = cache(lambda corner: list(self._tangents(corner)))

    def _run(self, row: int, col: int) -> tuple[int, int]:
        """Return the doubled x of both ends of the run of open cells that holds this cell."""
        return 2 * self.rows[row + 1].rindex(1, 0, col + 1), 2 * self.rows[row + 1].index(1, col + 1) - 2

    def _in_sight(self, eye: Point) -> Iterator[Point]:
        """Yield the points of the grid lines that `eye` sees, whether or not they are corners of walls."""
        y, x = eye
        for heading in (-1, 1):
            row = (y + heading - y % 2 * heading) // 2
            for left, right in {
                self._run(row, col) for col in (x // 2, (x - 1) // 2) if not self.rows[row + 1][col + 1]
            }:
                yield from ((y, along) for along in range(left, right + 1, 2) if y % 2 == 0)
                near = 2 - y % 2
                beams = [(near, Fraction(left - x, near), Fraction(right - x, near), left, right)]
                for near, low, high, left, right in beams:  # the list grows during the loop
                    line, first, last = y + heading * near, math.ceil((x + low * near) / 2), (x + high * near) // 2
                    yield from ((line, 2 * along) for along in range(first, last + 1))
                    row, cols = (line + heading) // 2, range(max(first - 1, left // 2), min(last + 1, right // 2))
                    for ends in sorted({self._run(row, col) for col in cols if not self.rows[row + 1][col + 1]}):
                        least = max(low, *(Fraction(ends[0] - x, far) for far in (near, near + 2)))
                        most = min(high, *(Fraction(ends[1] - x, far) for far in (near, near + 2)))
                        beams += [(near + 2, least, most, *ends)] * (least < most)

    def _tangents(self, eye: Point) -> Iterator[Point]:
        for point in sorted((self.corners.keys() & self._in_sight(eye)) - {eye}):
            slant = (point[0] - eye[0]) * (point[1] - eye[1])
            if slant * self.corners[point] <= 0 and slant * self.corners.get(eye, 0) <= 0:
                yield point

    def _between(self, a: Point, b: Point) -> float:
        down, across = self.grid.moves.spacing
        return math.hypot((a[0] - b[0]) * down, (a[1] - b[1]) * across) / 2

    def search(self, starts: Cells, goals: Cells, are_connected: Callable[[], bool]) -> tuple[Floats, float]:
        if not are_connected():
            return np.empty((0, 2)), math.inf
        firsts, lasts = (
            dict(zip(map(tuple, (2 * ends + 1).tolist()), self.grid.cells(ends), strict=True))
            for ends in (starts, goals)
        )
        onward: dict[Point, list[Point]] = {}
        for goal, cell in lasts.items():
            seen = [start for start in firsts if line_cost(self.grid, firsts[start], cell, CUT) < math.inf]
            for point in (*seen, *self._tangents(goal)):
                onward.setdefault(point, []).append(goal)
        heap: list[tuple[float, float, Point, Point]] = sorted((0, 0.0, start, start) for start in firsts)
        parents: dict[Point, Point] = {}
        while heap:
            _, distance, point, parent = heapq.heappop(heap)
            if point in parents:
                continue
            parents[point] = parent
            if point in lasts:
                return (np.array(_bends(parents, point), float) - 1) / 2, distance
            for other in (*onward.get(point, ()), *(self._tangents(point) if point in firsts else self.edges(point))):
                if other not in parents:
                    further = distance + self._between(point, other)
                    key = further + min(self._between(other, goal) for goal in lasts)
                    heapq.heappush(heap, (key, further, other, point))
        return np.empty((0, 2)), math.inf


def _bends(parents: dict[Point, Point], goal: Point) -> list[Point]:
    line = [goal]
    while (before := parents[line[-1]]) != line[-1]:
        (y, x), (next_y, next_x) = line[-1], line[-2:][0]
        if len(line) > 1 and (y - next_y) * (before[1] - x) == (x - next_x) * (before[0] - y):
            line.pop()
        line.append(before)
    return line[::-1]
