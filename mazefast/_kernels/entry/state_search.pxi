# The cheapest paths over (cell, state). Cells are flat indices here.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from mazefast._kernels.base cimport zeroed
from mazefast._kernels.model cimport max_edge_cost, min_edge_cost
from mazefast._kernels.states cimport backtrack, dijkstra
from mazefast._kernels.states.product cimport Product, Visit, is_struck, kind_of, list_arcs, node_of

import numpy as np


cdef const void* address(const uint8_t[::1] data) except? NULL:
    return &data[0] if data.shape[0] else NULL


cdef class StateSearch:
    cdef Workspace space
    cdef Product product
    cdef dijkstra.Queue queue
    cdef backtrack.Backtrack back
    cdef list arrays
    cdef const int64_t[::1] goals

    def __cinit__(self, grid_map, table, slots, bint is_whole):
        cdef Product* product = &self.product
        self.space, self.arrays = Workspace(False), []
        product.grid, product.is_whole, product.best = self.space.bind(grid_map), is_whole, INFINITY
        product.state_count, product.move_count, product.kind_count = table.following.shape
        product.following = <const int32_t*>self.keep(table.following, np.int32)
        product.extras = <const double*>self.keep(table.extras, np.float64)
        product.accepts = <const uint8_t*>self.keep(table.accepts, np.uint8)
        product.first = <const int32_t*>self.keep(table.first, np.int32)
        product.kinds = <const uint16_t*>self.keep(table.kinds, np.uint16)
        product.moves = <const int32_t*>self.keep(table.moves, np.int32)
        product.obstacles = <const uint8_t*>self.keep(table.obstacles, np.uint8)
        product.ticks = <const int32_t*>self.keep(table.ticks, np.int32)
        product.slots, product.slot_count = <const int32_t*>self.keep(slots, np.int32), slots.max() + 1
        product.kept_states = <const int32_t*>self.keep(np.flatnonzero(slots >= 0), np.int32)
        may_move = (table.following >= 0).any(axis=2)
        may_step = (may_move[:, table.moves] & (table.moves >= 0)).any(axis=1)
        product.steps = <const uint64_t*>self.keep(may_step @ (1 << np.arange(may_step.shape[1], dtype=np.int64)),
                                                   np.uint64)
        self.reverse(table.following)
        product.starts = <uint8_t*>zeroed(product.grid.size >> 2)
        product.goals = product.starts + (product.grid.size >> 3)
        product.distances = zeroed(product.grid.size * product.slot_count * (4 if is_whole else 8))
        list_arcs(product)
        longest_walk = 1 + product.state_count - product.slot_count
        dijkstra.begin(&self.queue, min_edge_cost(product.grid),
                       longest_walk * (max_edge_cost(product.grid) + table.extras.max()))

    def __dealloc__(self):
        free(self.product.starts)
        free(self.product.arcs)
        free(self.product.first_arcs)
        free(self.product.distances)
        dijkstra.release(&self.queue)
        backtrack.release(&self.back)

    cdef const void* keep(self, array, dtype) except? NULL:
        self.arrays.append(np.ascontiguousarray(() if array is None else array, dtype).reshape(-1).view(np.uint8))
        return address(self.arrays[len(self.arrays) - 1])

    cdef int reverse(self, following) except -1:
        count = self.product.state_count * self.product.move_count
        ways = np.unique(following.reshape(count, -1).astype(np.int64) * count + np.arange(count)[:, None])
        firsts = np.searchsorted(ways, np.arange(self.product.state_count + 1) * count)
        self.back.first_way_in = <const int64_t*>self.keep(firsts, np.int64)
        self.back.ways_in = <const int64_t*>self.keep(ways % count, np.int64)
        self.back.product, self.back.interrupts = &self.product, &self.space.scratch.interrupts
        return 0

    @property
    def cost(self):
        return self.product.best

    def run(self, const int64_t[::1] starts, const int64_t[::1] goals):
        cdef Product* product = &self.product
        cdef int64_t i, cell, state
        self.goals = np.unique(goals)
        with nogil:
            for i in range(goals.shape[0]):
                product.goals[goals[i] >> 3] |= 1 << (goals[i] & 7)
            for i in range(starts.shape[0]):
                cell, state = starts[i], product.first[kind_of(product, starts[i])]
                if not is_struck(product, cell, state):
                    product.starts[cell >> 3] |= 1 << (cell & 7)
                    dijkstra.relax(product, &self.queue, node_of(product, cell, state), 0)
            dijkstra.search(product, &self.queue, self.back.interrupts)
        return not self.queue.has_overflowed

    def path(self):
        cdef int64_t i, count = 0, states = self.product.state_count
        with nogil:
            for i in range(self.goals.shape[0] * states):
                if self.is_best(i) and backtrack.find_path(&self.back):
                    count = self.back.trail.size // sizeof(Visit)
                    break
        cdef int64_t[:, ::1] out = np.empty((2, count), np.int64)
        cdef const Visit* trail = <const Visit*>self.back.trail.data
        for i in range(count):
            out[0, i], out[1, i] = trail[count - 1 - i].cell, trail[count - 1 - i].state
        return tuple(out.base)

    cdef int is_best(self, int64_t ending) except -1 nogil:
        """Return True if an ending is reached at the best cost. An ending is one number for a goal and a state."""
        cdef int64_t states = self.product.state_count
        return self.product.best < INFINITY and backtrack.arrives_best(&self.back, self.goals[ending // states],
                                                                       ending % states)

    def best_edges(self, double tie, uint8_t[::1] cells):
        cdef int64_t i, cycle = 0
        self.back.tie, self.back.cells, self.back.count = tie, &cells[0], backtrack.SINK + 1
        with nogil:
            self.back.numbers = <int32_t*>zeroed(4 * self.product.grid.size * self.product.slot_count)
            for i in range(self.goals.shape[0] * self.product.state_count):
                if not cycle and self.is_best(i):
                    cycle = backtrack.list_edges(&self.back)
        cdef int32_t[:, ::1] edges = np.empty((self.back.edges.size // 8, 2), np.int32)
        if edges.shape[0]:
            memcpy(&edges[0, 0], self.back.edges.data, self.back.edges.size)
        return cycle or edges.base

    def numbered_nodes(self):
        numbers = np.asarray(<int32_t[:self.product.grid.size * self.product.slot_count]>self.back.numbers)
        nodes = np.flatnonzero(numbers)
        return numbers[nodes].astype(np.int64), nodes
