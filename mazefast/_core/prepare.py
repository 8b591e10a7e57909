"""What `prepare` builds, and where it builds nothing because queries would be no quicker."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .._backend import backend, kernels
from .._grid.index import Index
from .._grid.moves import FOUR
from .._grid.terrain import Terrain
from .landmarks import landmarks_for

MOST_CORNERS = 8_000_000  # past this, about 2 GB while building, there is no index
INDEX_WORK = 300_000_000  # past this, a few seconds, the rest of the hierarchy is left as a core
LABEL_BYTES = 1 << 28  # past this there are no hub labels
SAMPLES = 48
# With four neighbors and with eight: how much longer than across an empty map paths must be, for an index to beat the
# search that heads straight for the goal; and the greatest share of the corners that its core may hold.
LEAST_DETOUR = 0.045, 0.008
MOST_IN_CORE = 0.002, 0.1


def regions_of(terrain: Terrain) -> NDArray[np.int32]:
    if terrain.regions is not None:
        return terrain.regions
    labels = np.zeros(terrain.layout.size, np.int32)
    kernels.label_regions(terrain, labels)
    return labels


def prepared(terrain: Terrain) -> Terrain:
    if terrain.regions is not None:
        return terrain
    regions = regions_of(terrain)
    terrain = replace(terrain, regions=regions, landmarks=landmarks_for(terrain, regions))
    return replace(terrain, index=_index_for(terrain))


def _index_for(terrain: Terrain) -> Index | None:
    if backend() != "c" or terrain.costs is not None or terrain.seams is not None or not terrain.moves.isotropic:
        return None
    has_diagonals = terrain.moves.rule != FOUR
    if _detour(terrain) < LEAST_DETOUR[has_diagonals]:
        return None
    index = kernels.build_index(terrain, MOST_CORNERS, INDEX_WORK, LABEL_BYTES)
    return index if index and index.in_core[:-1].sum() <= MOST_IN_CORE[has_diagonals] * len(index.points) else None


def _detour(terrain: Terrain) -> float:
    """Over a fixed sample of pairs of cells; `inf` if no pair has a path."""
    shape = terrain.layout.shape
    # An additive recurrence spreads the cells evenly, and is the same on every platform.
    cells = (np.arange(1, 64 * SAMPLES)[:, None] * np.array([0.7548776662, 0.5698402910]) % 1 * shape).astype(np.int32)
    cells = cells[terrain.layout.at(terrain.bits, cells)][:SAMPLES]
    others = cells[np.argsort(np.arange(len(cells)) * 0.6180339887 % 1)]
    costs = kernels.search_many(kernels.Workspace(True), terrain, cells, others, False, bytearray(1))[0]
    direct = (np.abs(cells - others) @ terrain.moves.facets[:, 1:].T).max(axis=1)[costs < np.inf].sum()
    return float(costs[costs < np.inf].sum() / direct - 1) if direct else np.inf
