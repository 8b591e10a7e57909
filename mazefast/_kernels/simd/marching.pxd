# A continuous field by fast marching, with a heap of cells: for corridors, where every bend would take a tile's sweep,
# and for cells that are uneven along their rows.
# It lies here because it shares its stencil with the tiles, of which it uses one lane.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t, uint8_t

from mazefast._kernels.base cimport Heap, heap_least, heap_pop, heap_push, poll_interrupt, take_lowest
from mazefast._kernels.model cimport (Grid, Query, Route, Scratch, cost_or_one, end_cell, is_uneven, legal_steps,
                                      opposite, step_length)
from mazefast._kernels.simd.eikonal cimport EikonalStencil, arrival, plan_stencil
from mazefast._kernels.simd.lanes cimport LANES, Lanes, all_of, store
from mazefast._kernels.simd.uneven cimport arrival_on_uneven_cells


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Fill a continuous field, whose distances must begin infinite.

    A cell may be taken again, since a farther neighbor can still lower it.
    """
    cdef double* distances = route.distances
    cdef Heap* heap = &scratch.heaps[0]
    cdef EikonalStencil stencil
    cdef uint8_t[32] ways  # for each step, those whose octants have it
    cdef int64_t i, cell, neighbor
    cdef uint64_t steps
    cdef double key, level, distance
    cdef int step, way, axes, lowest = 3 - grid.ndim
    plan_stencil(&stencil, grid)
    for step in range(32):
        ways[step] = 0
    for way in range(8 >> lowest):
        for axes in range(1, 8 >> lowest):
            ways[stencil.steps[way << lowest][axes << lowest]] |= 1 << (way << lowest)
    heap.size = 0
    for i in range(query.starts.count):
        distances[end_cell(grid, query.starts, i)] = 0
        heap_push(heap, 0, end_cell(grid, query.starts, i))
    while heap.size:
        key = heap_least(heap)
        cell = heap_pop(heap)
        steps = legal_steps(grid, cell, False) if key == distances[cell] else 0
        while steps:
            step = take_lowest(&steps)
            neighbor = cell + grid.moves.offsets[step]
            level = key + 0.5 * step_length(grid, cell, neighbor, step) * (cost_or_one(&grid.costs, cell)
                                                                           - cost_or_one(&grid.costs, neighbor))
            if level < distances[neighbor]:  # or no line through it could gain
                distance = least_arrival(grid, &stencil, distances, neighbor, ways[step])
                if distance * (1 + 2.0 ** -44) < distances[neighbor] and distance <= query.limit:
                    distances[neighbor] = distance
                    heap_push(heap, distance, neighbor)
        poll_interrupt(&scratch.interrupts, 4 * grid.moves.count)
    return False


cdef inline double least_arrival(const Grid* grid, const EikonalStencil* stencil, const double* distances, int64_t cell,
                                 uint64_t ways) noexcept nogil:
    cdef uint64_t back = legal_steps(grid, cell, False)
    cdef double cost = cost_or_one(&grid.costs, cell), least = INFINITY
    cdef double[LANES] found
    cdef Lanes[8] levels
    cdef int64_t neighbor
    cdef int way, k, axes, step
    cdef bint is_flat = grid.ndim == 2
    while ways:
        way = take_lowest(&ways)
        if is_uneven(grid):
            least = min(least, arrival_on_uneven_cells(grid, stencil.steps[way], distances, cell, back))
            continue
        for k in range(1, 4 if is_flat else 8):
            axes = k << is_flat
            step = opposite(stencil.steps[way][axes])
            neighbor, levels[axes] = cell + grid.moves.offsets[step], all_of(INFINITY)
            if back >> step & 1:
                levels[axes] = all_of(distances[neighbor]
                                      + stencil.half_lengths[axes] * (cost_or_one(&grid.costs, neighbor) - cost))
        store(found, arrival(stencil, levels, all_of(cost), is_flat))
        least = min(found[0], least)
    return least
