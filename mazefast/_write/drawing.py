"""A maze as it is printed: thin walls, an arrow in and an arrow out, and the route as a line. Units are cells."""

from dataclasses import dataclass, field

import numpy as np

from .._grid.codes import Floats

MARGIN = 3
WALL_WIDTH, ROUTE_WIDTH, DOT_RADIUS = 0.25, 0.5, 0.55
# The arrow's outline, as (along, across) offsets from its tip.
ARROW = np.array([(0, 0), (-0.9, 0.6), (-0.9, 0.2), (-1.7, 0.2), (-1.7, -0.2), (-0.9, -0.2), (-0.9, -0.6)])
ARROW_GAP = 0.5


@dataclass
class Drawing:
    size: tuple[float, float]
    walls: Floats  # a row of (x, y, x, y) for each stroke
    ends: list[tuple[int, Floats]]  # polygons, each with its index in COLORS
    route: Floats  # a row of (x, y) for each point
    arcs: Floats = field(default_factory=lambda: np.empty((0, 3)))  # about the middle: radius, from and to in degrees

    @property
    def middle(self) -> Floats:
        return np.array([side / 2 for side in self.size])


def heading(degrees: Floats) -> Floats:
    """Return the unit vector for each angle, measured clockwise from the right."""
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def dot(point: Floats) -> Floats:
    return np.asarray(point + DOT_RADIUS * heading(np.linspace(0, 360, 24, endpoint=False)))


def arrow(door: Floats, outward: Floats, inward: bool) -> Floats:
    along, tip = (-outward, ARROW_GAP) if inward else (outward, ARROW_GAP - ARROW[:, 0].min())
    return np.asarray(door + tip * outward + ARROW @ [along, (-along[1], along[0])])
