"""Mazes of rooms and doors, as `generate` makes them: which cells are rooms, and what lies beside each cell."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Mask
from .._grid.moves import Hexagons

GENERATED_HEXAGONS = "hex-odd-r"


def neighbors_along(
    values: NDArray[Any], axis: int, step: int, wrap: tuple[bool, ...] | bool, beyond: int = 0
) -> NDArray[Any]:
    """Return each cell's neighboring value, one step along an axis. It is `beyond` past an edge that does not wrap."""
    values = np.roll(values, -step, axis)
    if step and not np.broadcast_to(wrap, values.ndim)[axis]:
        np.moveaxis(values, axis, 0)[-1 if step > 0 else 0] = beyond
    return values


def beside(mask: Mask, hexagons: Hexagons | None, wrap: tuple[bool, ...] | bool) -> list[Mask]:
    """Return a mask for each side of a cell, which is true where the cell across that side is in `mask`."""
    sides = [neighbors_along(mask, axis, step, wrap) for axis in range(mask.ndim) for step in (-1, 1)]
    if hexagons:
        along, across = hexagons.axis, 1 - hexagons.axis
        is_shifted = np.expand_dims(np.arange(mask.shape[across]) % 2 == hexagons.shifted, along)
        for line in sides[2 * across : 2 * across + 2]:
            sides.append(
                np.where(is_shifted, neighbors_along(line, along, 1, wrap), neighbors_along(line, along, -1, wrap))
            )
    return sides


def rooms_of(walls: Mask, hexagons: Hexagons | None) -> Mask | None:
    """Return the open cells that are rooms, or None unless every other open cell is a door."""
    if walls.ndim != 2 or (hexagons and hexagons.name != GENERATED_HEXAGONS):
        return None
    if not (hexagons or walls[::2, ::2].all()):
        return None
    rooms = np.zeros_like(walls)
    rooms[1::4, 1::2] = rooms[3::4, 2 if hexagons else 1 :: 2] = True
    rooms &= ~walls
    if hexagons and (~walls & ~rooms & (np.sum(beside(rooms, hexagons, False), axis=0) != 2)).any():
        return None
    return rooms
