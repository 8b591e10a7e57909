"""Levels for games, whose floor is one piece. Each function carves a grid that is all wall."""

import numpy as np

from mazefast._backend import kernels

from .._grid.codes import Mask
from .._maze import Maze
from .draws import Draws

ROCK = 0.44  # the share of a cave that starts as wall
SMOOTHING_ROUNDS = 4
SECTOR = 5  # rooms along the side of a dungeon's sector, which holds one hall
SMALLEST_HALL = 2  # rooms a side


def caves(walls: Mask, draws: Draws) -> None:
    """Carve a cave: smooth random noise by a majority vote in each 3 x 3 block, and keep the largest open region."""
    inner = walls[1:-1, 1:-1]
    inner[:] = draws.octets(*inner.shape) < int(256 * ROCK)
    for _ in range(SMOOTHING_ROUNDS):
        across = walls[:, :-2].astype(np.uint8) + walls[:, 1:-1] + walls[:, 2:]
        inner[:] = across[:-2] + across[1:-1] + across[2:] > 4
    if inner.all():  # too small for any cave to last
        inner[:] = False
    pieces = Maze(walls).regions()
    walls[:] = pieces != np.bincount(pieces[~walls]).argmax()


def dungeon(walls: Mask, draws: Draws, loops: float) -> None:
    """Carve one hall in each sector. A small maze of the sectors decides which halls are joined by corridors."""
    edges = [np.arange((count := max(side // 2 // SECTOR, 1)) + 1) * (side // 2) // count for side in walls.shape]
    corners = np.stack(np.meshgrid(*edges, indexing="ij"), axis=-1)
    room = corners[1:, 1:] - corners[:-1, :-1]
    least = np.minimum(room, SMALLEST_HALL)
    sizes = least + draws.below(room - least + 1)
    firsts = corners[:-1, :-1] + draws.below(room - sizes + 1)
    for (top, left), (rows, cols) in zip(firsts.reshape(-1, 2).tolist(), sizes.reshape(-1, 2).tolist(), strict=True):
        walls[2 * top + 1 : 2 * (top + rows), 2 * left + 1 : 2 * (left + cols)] = False

    hubs, plan = 2 * (firsts + draws.below(sizes)) + 1, np.empty((1, *(2 * len(each) - 1 for each in edges)), np.uint8)
    kernels.carve(plan, None, "kruskal", "square", draws.words(1).item(), loops, bytearray(1))
    east, south = plan[0, 1::2, 2:-1:2] == 0, plan[0, 2:-1:2, 1::2] == 0
    corridors = np.r_[np.c_[hubs[:, :-1][east], hubs[:, 1:][east]], np.c_[hubs[:-1][south], hubs[1:][south]]]
    for row, col, far_row, far_col in corridors.tolist():
        walls[row, min(col, far_col) : max(col, far_col) + 1] = False
        walls[min(row, far_row) : max(row, far_row) + 1, far_col] = False
