"""The dozen lines of numba that a user would write: padded bytes, flat offsets and one queue. They are not peers."""

from functools import partial

import numba
import numpy as np

from .grids import Case
from .measure import Entry
from .peers import steps_of, total_distance


@numba.njit
def _search(padded: np.ndarray, width: int, start: int, goal: int) -> np.ndarray:
    seen, queue, offsets = padded.copy(), np.empty(len(padded), np.int32), (1, width, -1, -width)
    seen[goal], queue[0], head, tail = 1, goal, 0, 1
    while head < tail and not seen[start]:
        for direction in range(4):
            cell = queue[head] + offsets[direction]
            if not seen[cell]:
                seen[cell], queue[tail], tail = 2 + direction, cell, tail + 1
        head += 1
    queue[0], count = start, int(seen[start] > 0)
    while count and queue[count - 1] != goal:
        queue[count], count = queue[count - 1] - offsets[seen[queue[count - 1]] - 2], count + 1
    return np.stack((queue[:count] // width - 1, queue[:count] % width - 1), axis=1)


@numba.njit
def _field(padded: np.ndarray, width: int, source: int) -> np.ndarray:
    seen, queue, distance = padded.copy(), np.empty(len(padded), np.int32), np.full(len(padded), np.inf)
    seen[source], distance[source], queue[0], head, tail = 1, 0, source, 0, 1
    while head < tail:
        for offset in (1, width, -1, -width):
            cell = queue[head] + offset
            if not seen[cell]:
                seen[cell], distance[cell], queue[tail], tail = 1, distance[queue[head]] + 1, cell, tail + 1
        head += 1
    return distance


def _ready(case: Case) -> tuple[np.ndarray, int, int, int]:
    width = case.grid.shape[1] + 2
    start, goal = ((row + 1) * width + col + 1 for row, col in (case.start, case.goal))
    return np.pad(case.grid, 1, constant_values=1).ravel(), width, start, goal


def search(case: Case) -> Entry:
    return Entry("numba", partial(_search, *_ready(case)), steps_of)


def field(case: Case) -> Entry:
    return Entry("numba", partial(_field, *_ready(case)[:3]), total_distance)
