"""The arrays behind a distance field, and the search that fills them."""

from dataclasses import dataclass

import numpy as np

from .._backend import kernels
from .._grid.codes import Bits, Cells, Floats
from .._grid.terrain import Terrain
from .build import BAND_CELLS, moves_of


@dataclass
class Flood:
    terrain: Terrain  # as it was, with only its walls and moves
    sources: Cells
    outward: bool
    method: str
    distance: Floats
    marks: Bits  # padded

    @staticmethod
    def snapshot(terrain: Terrain, bits: Bits, version: int) -> Terrain:
        return Terrain(terrain.layout, bits, bits, terrain.rules, moves_of(terrain.rules), version=version)

    @classmethod
    def of(cls, terrain: Terrain, sources: Cells, limit: float, outward: bool) -> "Flood":
        layout = terrain.layout
        distance, marks = np.empty(layout.size), np.zeros(layout.size, np.uint8)
        for first in range(0, layout.size, BAND_CELLS):  # in bands, so that Ctrl-C is heard
            distance[first : first + BAND_CELLS] = np.inf
        kernels.flood(terrain, sources, limit, outward, distance, marks)
        method = "bfs" if terrain.costs is None and len(set(terrain.moves.length_range)) == 1 else "dijkstra"
        then = cls.snapshot(terrain, terrain.bits.copy(), terrain.version)
        return cls(then, sources, outward, method, layout.plain(distance), marks)
