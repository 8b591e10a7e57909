from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t

from mazefast._kernels.index.arrays cimport Index
from mazefast._kernels.model cimport Grid, Route, Scratch


cdef class Workspace:
    cdef Grid grid
    cdef Scratch scratch
    cdef Route route
    cdef Index index
    cdef object grid_map, version, moves
    cdef public object corner_graph
    # The views check each array's type, and keep alive what `grid` points at.
    cdef const uint8_t[::1] bits, columns
    cdef const uint8_t[::1] costs
    cdef const int32_t[::1] regions
    cdef const uint64_t[::1] by_neighborhood
    cdef const double[:, ::1] facets, link_weights
    cdef const double[:, :, ::1] lengths_by_block, sides
    cdef const uint8_t[::1] irregular, steps_back
    cdef const int64_t[::1] link_cells, link_others
    cdef const uint8_t[::1] plain, plain_columns, in_core, unpacked_steps
    cdef const int32_t[::1] before, first_arc, links, spans, hubs, ways
    cdef const double[::1] hub_distances
    cdef const uint16_t[::1] runs
    cdef const int16_t[:, ::1] landmark_table
    cdef const int16_t[::1] slack
    cdef const int32_t[:, ::1] points
    cdef const int64_t[::1] arcs

    cdef const Grid* bind(self, grid_map) except NULL
    cdef int forget_edited_jumps(self, grid_map) except -1
    cdef int bind_moves(self, moves) except -1
    cdef int bind_uneven(self, cells) except -1
    cdef int bind_seams(self, seams) except -1
    cdef int bind_costs(self, costs) except -1
    cdef int bind_landmarks(self, landmarks) except -1
    cdef int bind_labels(self, arrays) except -1
    cdef int bind_index(self, arrays) except -1
    cdef void reset(self) noexcept
