# The workspace turns the Python layer's arrays into the kernels' structs.

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from mazefast._kernels.base cimport has_avx2
from mazefast._kernels.index.arrays cimport Arc, Labels, Link, Way
from mazefast._kernels.model cimport (FLOAT32, FLOAT64, GENERAL_ONLY, INT32, MAX_STEPS, NOT_SQUARE, UINT8, UINT16, UNIT,
                                      Bitmap, Grid, Moves, Route, Uneven, describe, find_offsets, forget_jumps, release,
                                      release_route, stride_for, use_costs, write_path)
from mazefast._kernels.square.directions cimport Point, point_of
from mazefast._kernels.square.jump_lists cimport forget_near

import importlib
import os

import numpy as np


cdef object new_array = np.empty
cdef object CELL_TYPE = np.dtype(np.int32)
cdef dict COST_TYPES = {np.dtype(np.uint8): UINT8, np.dtype(np.uint16): UINT16, np.dtype(np.int32): INT32,
                        np.dtype(np.float32): FLOAT32, np.dtype(np.float64): FLOAT64}
# For tests: with this off, only the general searches run.
cdef bint ACCELERATED = os.environ.get("MAZEFAST_ACCELERATORS") != "off"


cdef object choose_instructions():
    """Return the SIMD module for the best instruction set here; or, for tests, the one that MAZEFAST_SIMD names."""
    wanted, names = os.environ.get("MAZEFAST_SIMD"), []
    for variant in ("avx2", "usual")[not has_avx2():]:
        module = importlib.import_module(f"mazefast._kernels.simd_{variant}")
        if not wanted or module.NAME == wanted:
            return module
        names.append(module.NAME)
    raise ValueError(f"MAZEFAST_SIMD is {wanted!r}; here it may be {', '.join(dict.fromkeys(names))}")


SIMD = choose_instructions()
cdef const void* SIMD_KERNELS = PyCapsule_GetPointer(SIMD.TABLE, NULL)


cdef tuple with_layer(tuple by_axis, layer):
    """Return a value for each of three axes, putting `layer` first if the map is flat."""
    return by_axis if len(by_axis) == 3 else (layer, by_axis[0], by_axis[1])


cdef class Workspace:
    """A workspace holds one thread's view of a map, and the memory for searching that map."""

    def __cinit__(self, bint reused):
        self.scratch.reused, self.grid.features = reused, 0 if ACCELERATED else GENERAL_ONLY
        self.grid.simd = SIMD_KERNELS

    @property
    def work(self):
        return self.scratch.total_work

    @property
    def accelerator(self):
        return None if self.route.accelerator == NULL else self.route.accelerator.decode("ascii")

    def __dealloc__(self):
        release(&self.scratch)
        release_route(&self.route)

    cdef void reset(self) noexcept:
        """Free the search memory. Call this after a search that failed, whose marks may be anywhere."""
        release(&self.scratch)
        release_route(&self.route)

    cdef const Grid* bind(self, grid_map) except NULL:
        cdef Grid* grid = &self.grid
        if grid_map is self.grid_map:
            return grid
        if self.scratch.jumps != NULL:
            self.forget_edited_jumps(grid_map)
        self.grid_map, self.corner_graph, layout, grid.is_kept = None, None, grid_map.layout, True
        grid.ndim, grid.origin, grid.size = len(layout.shape), layout.origin, layout.size
        grid.shape[0], grid.shape[1], grid.shape[2] = with_layer(layout.shape, 1)
        grid.strides[0], grid.strides[1], grid.strides[2] = with_layer(layout.strides, 0)
        self.bits, self.columns, self.regions = grid_map.passable_bits, grid_map.columns, grid_map.regions
        if 8 * self.bits.shape[0] != grid.size:
            raise ValueError("the bitmap does not fit the layout")
        grid.bitmap = Bitmap(&self.bits[0], grid.strides[1])
        grid.columns.bits = NULL if self.columns is None else &self.columns[0]
        grid.columns.stride = stride_for(grid.shape[1])
        grid.regions = NULL if self.regions is None else &self.regions[0]
        if grid_map.moves is not self.moves:
            self.bind_moves(grid_map.moves)
        find_offsets(grid)
        self.bind_uneven(grid_map.movement.uneven)
        self.bind_seams(grid_map.seams)
        self.bind_costs(grid_map.costs)
        self.bind_index(grid_map.index)
        self.bind_landmarks(grid_map.landmarks)
        describe(grid)
        self.grid_map, self.version = grid_map, grid_map.version
        return grid

    cdef int forget_edited_jumps(self, grid_map) except -1:
        cdef Point low, high, point
        cdef int64_t cell
        is_same_maze = self.grid_map is not None and grid_map.passable_bits is self.grid_map.passable_bits
        edits = grid_map.edits_since(self.version) if is_same_maze else None
        if edits is None or len(edits) > 8:
            forget_jumps(&self.scratch)
            return 0
        for cells in edits:
            low, high = Point(1 << 30, 1 << 30), Point(0, 0)
            for cell in cells:
                point = point_of(self.grid.bitmap, cell)
                low = Point(min(low.row, point.row), min(low.col, point.col))
                high = Point(max(high.row, point.row), max(high.col, point.col))
            forget_near(self.scratch.jumps, low, high)
        return 0

    cdef int bind_moves(self, moves) except -1:
        cdef Moves* table = &self.grid.moves
        cdef int step
        if len(moves.steps) > MAX_STEPS:
            raise ValueError("the table of moves is too long")
        self.moves, table.count, table.with_needs = None, len(moves.steps), 0
        for step in range(table.count):
            deltas, table.lengths[step], table.needs_all[step], table.needs_any[step] = moves.steps[step]
            table.deltas[step][0], table.deltas[step][1], table.deltas[step][2] = with_layer(deltas, 0)
            table.with_needs |= <uint64_t>(table.needs_any[step] != 0) << step
        self.grid.spacing[0], self.grid.spacing[1], self.grid.spacing[2] = with_layer(moves.spacing, 1)
        table.allowed[0][0], table.allowed[0][1] = moves.allowed
        table.allowed[1][0], table.allowed[1][1] = moves.allowed_on_odd_lines or moves.allowed
        table.real = table.allowed[0][0] | table.allowed[0][1] | table.allowed[1][0] | table.allowed[1][1]
        table.real_count, table.diagonal_rule = 0, moves.diagonal_rule
        for step in range(table.count):
            table.real_steps[table.real_count] = step
            table.real_count += table.real >> step & 1
        table.staggered_axis, table.shifted_lines = moves.hexagons[1:] if moves.hexagons else (-1, 0)
        table.staggered_axis += 1
        table.shortest, table.longest = moves.length_range
        self.by_neighborhood, self.facets = moves.by_neighborhood, moves.facets
        table.by_neighborhood = NULL if self.by_neighborhood is None else &self.by_neighborhood[0]
        table.facets, table.facet_count = &self.facets[0, 0], <int>self.facets.shape[0]
        self.moves = moves
        return 0

    cdef int bind_uneven(self, cells) except -1:
        cdef Uneven* uneven = &self.grid.uneven
        uneven.lengths = NULL
        if cells is not None:
            self.lengths_by_block, self.sides = self.moves.lengths_by_block, cells.sides
            uneven.lengths, uneven.sides = &self.lengths_by_block[0, 0, 0], &self.sides[0, 0, 0]
            uneven.blocks[0], uneven.blocks[1] = self.sides.shape[0], self.sides.shape[1]
            uneven.corner[0], uneven.corner[1] = cells.corner
            uneven.shifts[0], uneven.shifts[1] = cells.shifts
        return 0

    cdef int bind_seams(self, seams) except -1:
        cdef Grid* grid = &self.grid
        grid.rule = self.moves.rule if seams is None else NOT_SQUARE
        grid.isotropic = seams is None and self.moves.isotropic
        grid.suits_jumps = seams is None and self.moves.suit_jumps
        grid.irregular.bits, grid.links.count, grid.links.least, grid.links.greatest = NULL, 0, INFINITY, 0
        grid.wraps[0] = grid.wraps[1] = grid.wraps[2] = False
        if seams is None:
            return 0
        self.irregular, self.link_cells, self.link_others = seams.irregular, seams.cells, seams.others
        self.steps_back, self.link_weights = seams.steps_back, seams.weights
        grid.wraps[0], grid.wraps[1], grid.wraps[2] = with_layer(seams.wrap, False)
        grid.irregular.bits, grid.links.count = &self.irregular[0], self.link_cells.shape[0]
        if grid.links.count:
            grid.links.cells, grid.links.others = &self.link_cells[0], &self.link_others[0]
            grid.links.steps_back, grid.links.weights = &self.steps_back[0], &self.link_weights[0, 0]
            grid.links.least, grid.links.greatest = seams.weight_range
        return 0

    cdef int bind_costs(self, costs) except -1:
        self.costs = None if costs is None else costs.plane.view(np.uint8)
        if costs is None:
            use_costs(&self.grid, UNIT, FLOAT64, NULL, 1, 1)
        else:
            use_costs(&self.grid, costs.cost_model, COST_TYPES[costs.plane.dtype], &self.costs[0], costs.least,
                      costs.greatest)
        return 0

    cdef int bind_landmarks(self, landmarks) except -1:
        self.grid.landmarks.table, self.landmark_table = NULL, None
        if landmarks is not None:
            self.landmark_table, self.slack, self.grid.landmarks.unit = landmarks.table, landmarks.slack, landmarks.unit
            self.grid.landmarks.table, self.grid.landmarks.slack = &self.landmark_table[0, 0], &self.slack[0]
        return 0

    cdef int bind_labels(self, arrays) except -1:
        cdef Labels* labels = &self.index.labels
        self.spans = self.hubs = self.ways = None
        labels.spans, self.hub_distances, self.runs = NULL, None, None
        if arrays is not None:
            self.spans, self.hubs, self.hub_distances = arrays.spans, arrays.hubs, arrays.distances
            self.ways, self.runs = arrays.ways, arrays.runs
            labels.spans, labels.hubs, labels.distances = &self.spans[0], &self.hubs[0], &self.hub_distances[0]
            labels.ways, labels.runs = <const Way*>&self.ways[0], &self.runs[0] if len(self.runs) else NULL
        return 0

    cdef int bind_index(self, arrays) except -1:
        self.grid.index = NULL
        self.bind_labels(arrays and arrays.labels)
        if arrays is None:
            self.plain = self.plain_columns = self.in_core = self.unpacked_steps = None
            self.before = self.first_arc = self.links = None
            self.points, self.arcs = None, None
            return 0
        self.plain, self.plain_columns = arrays.plain, arrays.plain_columns
        self.before, self.points, self.in_core = arrays.before, arrays.points, arrays.in_core
        self.first_arc, self.arcs, self.links = arrays.first_arc, arrays.arcs, arrays.links
        self.unpacked_steps = arrays.unpacked_steps
        self.index.subgoals.plain = Bitmap(&self.plain[0], self.grid.bitmap.stride)
        self.index.subgoals.plain_columns = Bitmap(&self.plain_columns[0], self.grid.columns.stride)
        self.index.subgoals.before, self.index.subgoals.count = &self.before[0], self.points.shape[0]
        self.index.subgoals.coordinates = &self.points[0, 0] if len(self.points) else NULL
        self.index.first_arc, self.index.in_core = &self.first_arc[0], &self.in_core[0]
        self.index.arcs = <const Arc*>&self.arcs[0] if len(self.arcs) else NULL
        self.index.links = <const Link*>&self.links[0] if len(self.links) else NULL
        self.index.unpacked_steps = &self.unpacked_steps[0] if len(self.unpacked_steps) else NULL
        self.grid.index = &self.index
        return 0


cdef object path_array(const Grid* grid, const Route* route, bint found):
    cdef Py_buffer view  # of an array made here, so it needs none of a memoryview's checks
    path = new_array((route.steps.size + 1 if found else 0, grid.ndim), CELL_TYPE)
    if found:
        PyObject_GetBuffer(path, &view, PyBUF_WRITABLE)
        write_path(grid, route.first, route.steps.data, route.steps.size, <int32_t*>view.buf)
        PyBuffer_Release(&view)
    return path
