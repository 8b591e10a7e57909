"""Mazes in which each row is made without regard to the others. Each function carves a grid that is all wall."""

import numpy as np

from .._grid.codes import Mask
from .draws import Draws


def binary_tree(walls: Mask, draws: Draws) -> None:
    """Carve a maze in which each room opens to the north or to the west."""
    north = draws.octets(*walls[1::2, 1::2].shape) < 128
    north[:, 0], north[0] = True, False
    walls[1::2, 1::2] = False
    walls[2:-1:2, 1::2] = ~north[1:]
    walls[1::2, 2:-1:2] = north[:, 1:]


def sidewinder(walls: Mask, draws: Draws) -> None:
    """Carve a maze by cutting each row into runs, each of which opens to the north once."""
    walls[1::2, 1::2] = walls[1, 1:-1] = False
    ends_run = draws.octets(*walls[3::2, 1::2].shape) < 128
    ends_run[:, -1] = True
    walls[3::2, 2::2] = ends_run
    lasts = np.flatnonzero(ends_run)
    lengths = lasts + 1
    lengths[1:] -= lasts[:-1] + 1
    shut = np.ones(ends_run.size, bool)
    shut[lasts - draws.below(lengths)] = False
    walls[2:-1:2, 1::2] = shut.reshape(ends_run.shape)
