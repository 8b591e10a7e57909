# Entry points that cover a whole map: fields and regions.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from mazefast._kernels.base cimport WORK_BETWEEN_CHECKS, Stack, append_byte, fill, poll_interrupt
from mazefast._kernels.general cimport astar, bfs, descent, dial, hashed_field, regions, repair
from mazefast._kernels.model cimport (BACKWARD, CONTINUOUS, ENTERED_CELL, FIRST_STEP, FOUR, INITIAL, MEAN_OF_CELLS,
                                      Ends, Grid, Query, Route, Scratch, all_steps_alike, end_cell, field_query, follow,
                                      has, is_open, start_distance, step_back, write_place)
from mazefast._kernels.simd.interface cimport GAVE_UP, simd, tiles_apply, wave_applies
from mazefast._kernels.square cimport run_labeling
from mazefast._kernels.square.lattice cimport room_field

import numpy as np


cdef int check_fit(const Grid* grid, int64_t size) except -1:
    if size != grid.size:
        raise ValueError("an array does not fit the layout")
    return 0


cdef int fill_field(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Fill `route.distances` by the quickest search that applies. A field is a search with no goal."""
    cdef int64_t i, cell
    if wave_applies(grid, query) and simd(grid).wave_search(grid, query, scratch, route) != GAVE_UP:
        return 0
    if room_field.applies(grid, query):
        return room_field.search(grid, query, scratch, route)
    cdef bint is_level = all_steps_alike(grid) and not has(query, INITIAL | CONTINUOUS)
    cdef bint suits_tiles = tiles_apply(grid, query) and not (is_level and grid.moves.diagonal_rule == FOUR)
    if suits_tiles and simd(grid).tile_search(grid, query, scratch, route) != GAVE_UP:
        return 0
    for i in range(grid.size // WORK_BETWEEN_CHECKS + 1):
        cell = i * WORK_BETWEEN_CHECKS
        fill(route.distances + cell, min(WORK_BETWEEN_CHECKS, grid.size - cell), INFINITY)
        poll_interrupt(&scratch.interrupts, WORK_BETWEEN_CHECKS // 4)
    if has(query, CONTINUOUS):
        return simd(grid).march(grid, query, scratch, route)
    if is_level:
        return bfs.search(grid, query, scratch, route)
    for i in range(query.starts.count):
        cell = end_cell(grid, query.starts, i)
        route.distances[cell] = min(route.distances[cell], start_distance(query, i))
    if dial.applies(grid, query):
        return dial.search(grid, query, scratch, route)
    return astar.search(grid, query, scratch, route)


def flood(grid_map, const int32_t[:, ::1] sources, const double[::1] initial, double limit, bint outward,
          double[::1] distances):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    cdef const double* starting = NULL
    if initial is not None:
        starting = &initial[0]
    cdef Query query = field_query(Ends(&sources[0, 0], sources.shape[0]), starting, limit)
    check_fit(grid, distances.shape[0])
    query.flags |= 0 if outward else BACKWARD
    space.route.distances = &distances[0]
    with nogil:
        fill_field(grid, &query, &space.scratch, &space.route)


def flood_continuous(grid_map, const int32_t[:, ::1] sources, double limit, double[::1] distances):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    cdef Query query = field_query(Ends(&sources[0, 0], sources.shape[0]), NULL, limit)
    check_fit(grid, distances.shape[0])
    query.flags |= CONTINUOUS
    space.route.distances = &distances[0]
    with nogil:
        fill_field(grid, &query, &space.scratch, &space.route)


def lower_from(grid_map, const int64_t[::1] cells, double limit, bint outward, int64_t budget, double[::1] distances):
    cdef Workspace space = Workspace(False)
    cdef repair.Repair job = repair.Repair(space.bind(grid_map), outward, 1, NULL, 0, NULL, 0, limit, budget,
                                           NULL, NULL, NULL)
    cdef bint is_done
    check_fit(job.grid, distances.shape[0])
    with nogil:
        repair.take_offers(&job, &distances[0], &cells[0], cells.shape[0], &space.scratch.heaps[0])
        is_done = repair.spread(&job, &distances[0], &space.scratch, budget)
    return is_done


def flood_nearby(Workspace space not None, grid_map, const int32_t[:, ::1] sources, const double[::1] initial,
                 double limit, bint outward, int64_t budget):
    cdef const Grid* grid = space.bind(grid_map)
    cdef const double* starting = NULL
    cdef bint is_done
    if initial is not None:
        starting = &initial[0]
    cdef Query query = field_query(Ends(&sources[0, 0], sources.shape[0]), starting, limit)
    query.flags, query.budget = query.flags | (0 if outward else BACKWARD), budget
    with nogil:
        is_done = hashed_field.search(grid, &query, &space.scratch)
    return space.scratch.bucket_pool.data[:space.scratch.bucket_pool.size] if is_done else None


def mend_field(Workspace space not None, grid_map, changed, const int64_t[::1] sources, double limit, bint outward,
               int64_t budget, double[::1] distances, then):
    cdef const Grid* grid = space.bind(grid_map)
    cdef uint8_t[::1] old_bits = then.passable_bits, old_costs
    cdef Stack* touched = &space.scratch.frontiers[1]
    cdef Stack* journal = &space.scratch.frontiers[2]
    cdef int64_t cell, width = 0
    cdef bint is_done = False
    check_fit(grid, min(distances.shape[0], 8 * old_bits.shape[0]))
    if grid.costs.cost_model == ENTERED_CELL or grid.costs.cost_model == MEAN_OF_CELLS:
        old_costs, width = then.costs.plane.view(np.uint8), space.costs.shape[0] // grid.size
        check_fit(grid, old_costs.shape[0] // width)
    touched.size = journal.size = 0
    for cell in changed:
        repair.list_touched(grid, cell, touched)
    cdef repair.Repair job = repair.Repair(grid, outward, 1, &sources[0], sources.shape[0], touched.data, touched.size,
                                           limit, budget, NULL, NULL, journal)
    for cell in changed:
        if repair.is_source(&job, cell) and not is_open(grid.bitmap, cell):
            return False
    try:
        with nogil:
            is_done = repair.mend(&job, &distances[0], &space.scratch)
    finally:
        if not is_done:
            repair.roll_back(journal, &distances[0])
    for cell in changed if is_done else ():
        old_bits[cell >> 3] = grid.bitmap.bits[cell >> 3]
        if width:
            memcpy(&old_costs[cell * width], &space.costs[cell * width], width)
    return is_done


def step_down(grid_map, bint outward, const double[::1] distances, corner, int32_t[:, ::1] cells):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    cdef int32_t[3] first, within
    cdef int64_t i, cell
    cdef int axis, mark
    cdef bint is_inside
    cdef list stuck = []
    check_fit(grid, distances.shape[0])
    for axis in range(grid.ndim):
        first[axis] = corner[axis]
    for i in range(cells.shape[0]):
        is_inside = True
        for axis in range(grid.ndim):
            within[axis] = cells[i, axis] - first[axis]
            is_inside &= 0 <= within[axis] < grid.shape[3 - grid.ndim + axis]
        cell = end_cell(grid, Ends(&within[0], 1), 0)
        if not (is_inside and distances[cell] < INFINITY):
            continue
        mark = descent.straightest_mark(grid, not outward, &distances[0], cell)
        if mark < FIRST_STEP:
            stuck.append(i)
            continue
        write_place(grid, follow(grid, cell, step_back(mark)), within)
        for axis in range(grid.ndim):
            cells[i, axis] = within[axis] + first[axis]
    return stuck


def find_parents(grid_map, bint outward, const double[::1] distances, uint8_t[::1] parents):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    check_fit(grid, min(distances.shape[0], parents.shape[0]))
    with nogil:
        descent.find_parents_of_cells(grid, not outward, &distances[0], &space.scratch, &parents[0])


def descend(grid_map, bint outward, const double[::1] distances, const uint8_t[::1] parents, const int32_t[::1] first):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    cdef int64_t cell = end_cell(grid, Ends(&first[0], 1), 0)
    cdef bint has_parents = parents is not None
    cdef int mark
    check_fit(grid, parents.shape[0] if has_parents else distances.shape[0])
    space.route.first = cell
    with nogil:
        while True:
            mark = parents[cell] if has_parents else descent.straightest_mark(grid, not outward, &distances[0], cell)
            if mark < FIRST_STEP:
                break
            append_byte(&space.route.steps, step_back(mark))
            cell = follow(grid, cell, step_back(mark))
            poll_interrupt(&space.scratch.interrupts, 4)
    return path_array(grid, &space.route, True)


def spread_labels(grid_map, const uint8_t[::1] parents, int32_t[::1] labels):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    check_fit(grid, min(parents.shape[0], labels.shape[0]))
    with nogil:
        descent.spread_labels(grid, &parents[0], &space.scratch, &labels[0])


def label_cells(grid_map, bint outward, const double[::1] distances, const int64_t[::1] cells, int32_t[::1] labels):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    cdef int64_t i
    check_fit(grid, min(distances.shape[0], labels.shape[0]))
    with nogil:
        for i in range(cells.shape[0]):
            descent.label_from(grid, not outward, &distances[0], cells[i], &space.scratch, &labels[0])
            if labels[cells[i]] < 0:
                break


def label_regions(grid_map, int32_t[::1] labels):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    check_fit(grid, labels.shape[0])
    with nogil:
        if run_labeling.applies(grid):
            run_labeling.label(grid, &space.scratch, &labels[0])
        else:
            regions.label(grid, &space.scratch, &labels[0])
