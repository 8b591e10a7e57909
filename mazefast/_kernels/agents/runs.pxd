# The runs of open cells in a flat map's rows, and where they touch, for simd/goal_sweep.pxd.

from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from mazefast._kernels.base cimport Buffer, Interrupts, append, poll_interrupt, zeroed
from mazefast._kernels.model cimport Grid, is_open
from mazefast._kernels.simd.interface cimport FAR, GOAL_LANES, Contact, Run, Runs


cdef struct RunMemory:
    Runs runs
    Buffer listed, contacts
    char* block


cdef inline void release(RunMemory* memory) noexcept nogil:
    free(memory.listed.data)
    free(memory.contacts.data)
    free(memory.block)
    memset(memory, 0, sizeof(RunMemory))


cdef inline int list_runs(RunMemory* memory, const Grid* grid, Interrupts* interrupts) except -1 nogil:
    cdef Runs* runs = &memory.runs
    cdef Run run = Run(0, 0, 0)
    cdef int64_t i, above = 0, below = 0, size = 2 * GOAL_LANES * grid.size
    cdef int32_t cell, stride = <int32_t>grid.bitmap.stride
    release(memory)
    for cell in range(1, <int32_t>grid.size):
        if is_open(grid.bitmap, cell) != is_open(grid.bitmap, cell - 1):
            run.first, run.end = run.end, cell
            if is_open(grid.bitmap, cell - 1):
                append(&memory.listed, &run, sizeof(Run))
    run.first = run.end = <int32_t>grid.size + stride
    append(&memory.listed, &run, sizeof(Run))
    runs.all, runs.count = <Run*>memory.listed.data, memory.listed.size // sizeof(Run) - 1
    for i in range(runs.count):
        above, below = add_contacts(memory, i, above, -stride), add_contacts(memory, i, below, stride)
        runs.all[i + 1].contacts = memory.contacts.size // sizeof(Contact)
        poll_interrupt(interrupts, 8)
    memory.block = <char*>zeroed(size + runs.count // 8 + 48)
    runs.contacts = <Contact*>memory.contacts.data
    runs.distances = <int16_t*>(memory.block + (-<size_t>memory.block & 31))
    runs.pending = <uint64_t*>(runs.distances + GOAL_LANES * grid.size)
    for i in range(GOAL_LANES * grid.size):
        runs.distances[i] = FAR
    return 0


cdef inline int64_t add_contacts(RunMemory* memory, int64_t number, int64_t first, int32_t shift) except -1 nogil:
    """List a run's contacts with the row above or below.

    No run before `first` can touch this run. The result is the `first` to pass for the next run.
    """
    cdef const Run* runs = memory.runs.all
    cdef Contact contact
    while runs[first].end <= runs[number].first + shift:
        first += 1
    contact.run, contact.shift = <int32_t>first, shift
    while runs[contact.run].first < runs[number].end + shift:
        contact.first = max(runs[number].first, runs[contact.run].first - shift)
        contact.count = min(runs[number].end, runs[contact.run].end - shift) - contact.first
        append(&memory.contacts, &contact, sizeof(Contact))
        contact.run += 1
    return first
