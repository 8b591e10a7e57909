# A field with a small limit, by Dijkstra's algorithm on a hash table. It touches nothing that is as large as the map,
# so its time depends only on the cells that it reaches, wherever they lie.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from mazefast._kernels.base cimport (extend, hash_of, heap_least, heap_pop, heap_push, poll_interrupt, room_for,
                                     take_lowest)
from mazefast._kernels.general.descent cimport explains
from mazefast._kernels.model cimport (BACKWARD, END_POINT, START_SIDE, Grid, Query, Scratch, edge_cost, end_cell,
                                      follow, has, legal_steps, opposite, start_distance, step_mark, way_back)


cdef struct Reached:  # as REACHED in _queries/sparse_field.py
    int64_t cell
    double distance
    int32_t parent  # the number of the next cell toward a source; its own at a source
    int32_t mark

cdef struct Table:
    Reached* cells
    int32_t* slots  # each is one more than the number of a cell, or 0
    int32_t count
    int bits


cdef inline bint search(const Grid* grid, const Query* query, Scratch* scratch) except -1 nogil:
    """List the cells in reach in `scratch.bucket_pool`. Return False if they are more than the query's budget."""
    cdef Table table = Table(NULL, NULL, 0, 0)
    cdef bint backward = has(query, BACKWARD)
    cdef int64_t i, neighbor
    cdef uint64_t steps
    cdef Reached here
    cdef double key
    cdef int step
    scratch.bucket_pool.size = scratch.heaps[0].size = 0
    rehash(&table, 10, scratch)
    for i in range(query.starts.count):
        offer(&table, Reached(end_cell(grid, query.starts, i), start_distance(query, i), -1, END_POINT), query, scratch)
    while scratch.heaps[0].size and table.count <= query.budget:
        key = heap_least(&scratch.heaps[0])
        i = heap_pop(&scratch.heaps[0])
        here = table.cells[i]
        steps = legal_steps(grid, here.cell, backward) if key == here.distance - query.lowest else 0
        while steps:
            step = take_lowest(&steps)
            neighbor = follow(grid, here.cell, step)
            offer(&table, Reached(neighbor, here.distance + edge_cost(grid, here.cell, neighbor, step, backward),
                                  <int32_t>i, step_mark(opposite(way_back(grid, here.cell, step)), START_SIDE)),
                  query, scratch)
        poll_interrupt(&scratch.interrupts, 16)
    if table.count > query.budget:
        return False
    for i in range(table.count):
        straighten(grid, &table, &table.cells[i], not backward)
    return True


cdef inline int32_t* slot_of(const Table* table, int64_t cell) noexcept nogil:
    cdef uint64_t slot = hash_of(cell, table.bits)
    while table.slots[slot] and table.cells[table.slots[slot] - 1].cell != cell:
        slot = (slot + 1) & ((1ULL << table.bits) - 1)
    return table.slots + slot


cdef inline int rehash(Table* table, int bits, Scratch* scratch) except -1 nogil:
    cdef int32_t number
    table.slots, table.bits = <int32_t*>memset(room_for(&scratch.bucket, 4LL << bits), 0, 4LL << bits), bits
    for number in range(table.count):
        slot_of(table, table.cells[number].cell)[0] = number + 1
    return 0


cdef inline int offer(Table* table, Reached way, const Query* query, Scratch* scratch) except -1 nogil:
    """Keep a way to a cell, and queue the cell, if that way is within the limit and the best so far."""
    if way.distance > query.limit:
        return 0
    cdef int32_t* slot = slot_of(table, way.cell)
    cdef int32_t number = slot[0] - 1
    if number < 0:
        (<Reached*>extend(&scratch.bucket_pool, sizeof(Reached)))[0] = Reached(way.cell, INFINITY, 0, 0)
        table.cells, number, table.count = <Reached*>scratch.bucket_pool.data, table.count, table.count + 1
        slot[0] = table.count
        if table.count >> (table.bits - 2):
            rehash(table, table.bits + 2, scratch)
    if way.distance < table.cells[number].distance:
        way.parent = number if way.parent < 0 else way.parent
        table.cells[number] = way
        heap_push(&scratch.heaps[0], way.distance - query.lowest, number)
    return 0


cdef inline void straighten(const Grid* grid, const Table* table, Reached* here, bint outward) noexcept nogil:
    """Of the equally cheap steps into a cell, take the one that descent.pxd would."""
    cdef uint64_t steps = legal_steps(grid, here.cell, outward)
    cdef int64_t neighbor
    cdef int32_t number
    cdef int step
    while steps:
        step = take_lowest(&steps)
        neighbor = follow(grid, here.cell, step)
        number = slot_of(table, neighbor)[0] - 1
        if number >= 0 and explains(table.cells[number].distance, edge_cost(grid, here.cell, neighbor, step, outward),
                                    here.distance):
            here.parent, here.mark = number, step_mark(opposite(step), START_SIDE)
            return
