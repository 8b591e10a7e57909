"""The named heuristics. A finder accepts any of these, and finds a cheapest path whichever it is given."""

import math


def null(dx: float, dy: float) -> float:
    return 0


def manhattan(dx: float, dy: float) -> float:
    return dx + dy


def euclidean(dx: float, dy: float) -> float:
    return math.hypot(dx, dy)


def chebyshev(dx: float, dy: float) -> float:
    return max(dx, dy)


def octile(dx: float, dy: float) -> float:
    return abs(dx - dy) + math.sqrt(2) * min(dx, dy)
