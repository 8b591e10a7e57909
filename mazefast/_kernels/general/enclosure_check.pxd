# A short flood from some ends, to see whether they are walled in. A search from the other side would fill the map.
# It keeps its cells in a hash table of its own, so it takes no marks and can run beside another search.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport CellSet, Interrupts, add_cell, make_set, poll_interrupt, slot_for, take_lowest
from mazefast._kernels.model cimport MAX_STEPS, Ends, Grid, end_cell, follow, legal_steps


cdef inline int is_enclosed(const Grid* grid, Ends ends, Ends others, bint backward, int64_t most_cells,
                            Interrupts* interrupts) except -1 nogil:
    """Return True if `ends` reach at most `most_cells` cells, and none of `others`."""
    if not 0 < ends.count <= most_cells or leads_far(grid, end_cell(grid, ends, 0), backward, most_cells):
        return False
    cdef CellSet enclosure
    cdef int64_t i, done = 0
    cdef uint64_t steps
    cdef bint shut
    make_set(&enclosure, most_cells + MAX_STEPS)
    for i in range(ends.count):
        add_cell(&enclosure, end_cell(grid, ends, i))
    while done < enclosure.count <= most_cells:
        steps = legal_steps(grid, enclosure.members[done], backward)
        while steps:
            add_cell(&enclosure, follow(grid, enclosure.members[done], take_lowest(&steps)))
        done += 1
    shut = done == enclosure.count
    if shut:
        for i in range(others.count):
            shut &= slot_for(&enclosure, end_cell(grid, others, i))[0] == 0
    free(enclosure.slots)
    poll_interrupt(interrupts, done)
    return shut


cdef inline bint leads_far(const Grid* grid, int64_t first, bint backward, int64_t most_cells) noexcept nogil:
    """Return True if two quick walks from `first` prove that it reaches more than `most_cells` cells.

    One goes to ever higher indices and the other to ever lower ones, so they pass no cell twice.
    """
    cdef int64_t cell, neighbor, count = 1
    cdef uint64_t steps
    cdef int hand
    for hand in range(2):
        cell, steps = first, legal_steps(grid, first, backward)
        while steps and count <= most_cells:
            neighbor = follow(grid, cell, take_lowest(&steps))
            if neighbor < cell if hand else neighbor > cell:
                cell, steps, count = neighbor, legal_steps(grid, neighbor, backward), count + 1
    return count > most_cells
