"""Where the thin layer's arrays become the kernels' structs."""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, uint64_t

from mazefast._kernels.bitmap cimport Bitmap
from mazefast._kernels.grid cimport MOST_STEPS, NOT_SQUARE, UNIT, Costs, Grid, Moves, find_offsets
from mazefast._kernels.index.arrays cimport Arc, Link
from mazefast._kernels.route cimport Route, release_route, write_path
from mazefast._kernels.sample cimport sample_map
from mazefast._kernels.scratch cimport release
from mazefast._kernels.square.steps cimport stride_for

import os

import numpy as np


cdef object new_array = np.empty
cdef object INT32 = np.dtype(np.int32)
# For tests: with this off, only the general searches run.
cdef bint ACCELERATED = os.environ.get("MAZEFAST_ACCELERATORS") != "off"


cdef tuple with_layer(tuple by_axis, layer):
    """A flat map has one layer."""
    return by_axis if len(by_axis) == 3 else (layer, by_axis[0], by_axis[1])


cdef class Workspace:
    """One thread's view of a terrain, and its memory for searching it."""

    def __cinit__(self, bint reused):
        self.scratch.reused = reused

    def __dealloc__(self):
        release(&self.scratch)
        release_route(&self.route)

    cdef void reset(self) noexcept:
        """After a search that failed, whose marks may be anywhere."""
        release(&self.scratch)
        release_route(&self.route)

    cdef const Grid* bind(self, terrain) except NULL:
        cdef Grid* grid = &self.grid
        if terrain is self.terrain:
            return grid
        self.terrain, layout = None, terrain.layout
        grid.ndim, grid.origin, grid.size = len(layout.shape), layout.origin, layout.size
        grid.shape[0], grid.shape[1], grid.shape[2] = with_layer(layout.shape, 1)
        grid.strides[0], grid.strides[1], grid.strides[2] = with_layer(layout.strides, 0)
        self.bits, self.columns, self.regions = terrain.bits, terrain.columns, terrain.regions
        if 8 * self.bits.shape[0] != grid.size:
            raise ValueError("the bitmap does not fit the layout")
        grid.bitmap = Bitmap(&self.bits[0], grid.strides[1])
        grid.columns.bits = NULL if self.columns is None else &self.columns[0]
        grid.columns.stride = stride_for(grid.shape[1])
        grid.regions = NULL if self.regions is None else &self.regions[0]
        if terrain.moves is not self.moves:
            self.bind_moves(terrain.moves)
        find_offsets(grid)
        self.bind_costs(terrain.costs)
        self.bind_index(terrain.index)
        grid.sample, self.terrain = sample_map(grid), terrain
        return grid

    cdef int bind_moves(self, moves) except -1:
        cdef Moves* table = &self.grid.moves
        cdef int step
        if len(moves.steps) > MOST_STEPS:
            raise ValueError("the table of moves is too long")
        self.moves, table.count, table.with_needs = None, len(moves.steps), 0
        for step in range(table.count):
            deltas, table.lengths[step], table.needs_all[step], table.needs_any[step] = moves.steps[step]
            table.deltas[step][0], table.deltas[step][1], table.deltas[step][2] = with_layer(deltas, 0)
            table.with_needs |= <uint64_t>(table.needs_any[step] != 0) << step
        table.allowed[0], table.allowed[1] = moves.allowed
        table.shortest, table.longest = moves.length_range
        self.by_neighborhood, self.facets = moves.by_neighborhood, moves.facets
        table.by_neighborhood = NULL if self.by_neighborhood is None else &self.by_neighborhood[0]
        table.facets, table.facet_count = &self.facets[0, 0], <int>self.facets.shape[0]
        self.grid.rule, self.grid.isotropic = moves.rule if ACCELERATED else NOT_SQUARE, moves.isotropic
        self.moves = moves
        return 0

    cdef int bind_costs(self, costs) except -1:
        if costs is None:
            self.costs, self.grid.costs = None, Costs(UNIT, NULL, 1, 1)
        else:
            self.costs = costs.plane
            self.grid.costs = Costs(costs.pricing, &self.costs[0], costs.least, costs.greatest)
        return 0

    cdef int bind_index(self, arrays) except -1:
        self.grid.index = NULL
        if arrays is None:
            self.plain = self.plain_columns = self.in_core = self.unpacked_steps = None
            self.before = self.first_arc = self.links = None
            self.points, self.arcs = None, None
            return 0
        self.plain, self.plain_columns = arrays.plain, arrays.plain_columns
        self.before, self.points, self.in_core = arrays.before, arrays.points, arrays.in_core
        self.first_arc, self.arcs, self.links = arrays.first_arc, arrays.arcs, arrays.links
        self.unpacked_steps = arrays.unpacked_steps
        self.index.corners.plain = Bitmap(&self.plain[0], self.grid.bitmap.stride)
        self.index.corners.plain_columns = Bitmap(&self.plain_columns[0], self.grid.columns.stride)
        self.index.corners.before, self.index.corners.count = &self.before[0], self.points.shape[0]
        self.index.corners.coordinates = &self.points[0, 0] if len(self.points) else NULL
        self.index.first_arc, self.index.in_core = &self.first_arc[0], &self.in_core[0]
        self.index.arcs = <const Arc*>&self.arcs[0] if len(self.arcs) else NULL
        self.index.links = <const Link*>&self.links[0] if len(self.links) else NULL
        self.index.unpacked_steps = &self.unpacked_steps[0] if len(self.unpacked_steps) else NULL
        self.grid.index = &self.index
        return 0


cdef object path_array(const Grid* grid, const Route* route, bint found):
    cdef Py_buffer view  # of an array made here, so it needs none of a memoryview's checks
    path = new_array((route.steps.size + 1 if found else 0, grid.ndim), INT32)
    if found:
        PyObject_GetBuffer(path, &view, PyBUF_WRITABLE)
        write_path(grid, route.first, route.steps.data, route.steps.size, <int32_t*>view.buf)
        PyBuffer_Release(&view)
    return path
