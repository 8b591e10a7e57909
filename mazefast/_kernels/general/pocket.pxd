# A short flood from some ends, to see whether they are walled in. A search from the other side would fill the map.
# It keeps its cells in a hash table of its own, so it takes no marks and can run beside another search.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from mazefast._kernels.grid cimport MOST_STEPS, Grid, follow, legal_steps
from mazefast._kernels.interrupts cimport Interrupts, poll_interrupt
from mazefast._kernels.memory cimport zeroed
from mazefast._kernels.portable cimport hash_of, highest_bit, take_lowest
from mazefast._kernels.query cimport Ends, end_cell


cdef struct CellSet:
    int64_t* slots    # 0 is empty
    int bits
    int64_t* members  # in the order added
    int64_t count


cdef inline int64_t* slot_for(const CellSet* cells, int64_t cell) noexcept nogil:
    cdef uint64_t slot = hash_of(cell, cells.bits)
    while cells.slots[slot] and cells.slots[slot] != cell:
        slot = (slot + 1) & ((<uint64_t>1 << cells.bits) - 1)
    return &cells.slots[slot]


cdef inline void add_cell(CellSet* cells, int64_t cell) noexcept nogil:
    cdef int64_t* slot = slot_for(cells, cell)
    if not slot[0]:
        slot[0] = cells.members[cells.count] = cell
        cells.count += 1


cdef inline int is_walled_in(const Grid* grid, Ends ends, Ends others, bint backward, int64_t most_cells,
                             Interrupts* interrupts) except -1 nogil:
    """Whether `ends` reach at most `most_cells` cells, and none of `others`."""
    if ends.count > most_cells:
        return False
    cdef int bits = highest_bit(most_cells + MOST_STEPS) + 2
    cdef int64_t* slots = <int64_t*>zeroed((3 * sizeof(int64_t)) << (bits - 1))
    cdef CellSet pocket = CellSet(slots, bits, slots + (<int64_t>1 << bits), 0)
    cdef int64_t i, done = 0
    cdef uint64_t steps
    cdef bint shut
    for i in range(ends.count):
        add_cell(&pocket, end_cell(grid, ends, i))
    while done < pocket.count <= most_cells:
        steps = legal_steps(grid, pocket.members[done], backward)
        while steps:
            add_cell(&pocket, follow(grid, pocket.members[done], take_lowest(&steps)))
        done += 1
    shut = done == pocket.count
    for i in range(others.count if shut else 0):
        shut &= slot_for(&pocket, end_cell(grid, others, i))[0] == 0
    free(slots)
    poll_interrupt(interrupts, done)
    return shut
