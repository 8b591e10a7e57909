# One agent's earliest route through the others' routes. For each tick there is a bitmap of the cells that are taken,
# and one for each kind of move that would swap with another agent or cross it. A breadth-first wave then goes from one
# tick to the next by shifting bitmaps, with no queue.
#
# A "shift" is a move as a difference of cells. Where the map wraps, a step has more than one.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free, llabs
from libc.string cimport memset

from mazefast._kernels.agents.fleet cimport Crossings, Fleet, after, random_bits
from mazefast._kernels.agents.safe_intervals cimport NO_ROUTE
from mazefast._kernels.base cimport bit, poll_interrupt, take_lowest, zeroed
from mazefast._kernels.model cimport is_open
from mazefast._kernels.simd.interface cimport WaveTick, simd


cdef enum:
    MAX_SHIFTS = 124

cdef struct Span:  # of words
    int64_t first, last

cdef struct SpaceTime:
    int64_t words, horizon  # of a bitmap; and the last tick
    int shift_count         # a multiple of four; a spare one is 0, and lands nowhere
    int64_t shifts[MAX_SHIFTS]
    int64_t longest_shift
    uint64_t* landings      # for each shift, the cells that it may enter
    uint64_t* planes        # a blank; then for each tick the wave, the taken cells, and those barred to each shift
    uint64_t* goals
    uint64_t* allowed       # the cells that a route may use
    Span* spans             # of each tick's wave


cdef inline bint has_cell(const uint64_t* bitmap, int64_t cell) noexcept nogil:
    return bitmap[cell >> 6] >> (cell & 63) & 1


cdef inline void add_cell(uint64_t* bitmap, int64_t cell) noexcept nogil:
    bitmap[cell >> 6] |= bit(cell & 63)


cdef inline void flip(uint64_t* bitmap, int64_t cell) noexcept nogil:
    bitmap[cell >> 6] ^= bit(cell & 63)


cdef inline uint64_t* wave_at(const SpaceTime* space, int64_t tick) noexcept nogil:
    return space.planes + (1 + tick * (space.shift_count + 2)) * space.words


cdef inline uint64_t* taken_at(const SpaceTime* space, int64_t tick) noexcept nogil:
    return wave_at(space, tick) + space.words


cdef inline uint64_t* barred_at(const SpaceTime* space, int64_t tick, int shift) noexcept nogil:
    return wave_at(space, tick) + (2 + shift) * space.words


cdef inline int number_of(const SpaceTime* space, int64_t shift) noexcept nogil:
    """Return the index of a shift, or the count of shifts if it is not listed."""
    cdef int number = 0
    while number < space.shift_count and space.shifts[number] != shift:
        number += 1
    return number


cdef inline int begin(SpaceTime* space, Fleet* fleet, int64_t horizon, int64_t max_bytes) except -1 nogil:
    """Set up the bitmaps. If those of the ticks would take over `max_bytes`, leave `planes` NULL."""
    cdef int64_t cell, neighbor, words = (fleet.grid.size >> 6) + 1
    cdef uint64_t steps
    cdef int number
    space.words, space.horizon = words, horizon
    space.goals = <uint64_t*>zeroed(8 * words * (2 + min(MAX_SHIFTS, 5 * fleet.grid.moves.count)))
    space.allowed, space.landings = space.goals + words, space.goals + 2 * words
    memset(space.allowed, 255, 8 * words)
    for cell in range(fleet.grid.size):
        steps = fleet.sites[cell].steps if is_open(fleet.grid.bitmap, cell) else 0
        while steps:
            neighbor = after(fleet, <int32_t>cell, take_lowest(&steps))
            number = number_of(space, neighbor - cell)
            space.shifts[number], space.shift_count = neighbor - cell, max(space.shift_count, number + 1)
            space.longest_shift = max(space.longest_shift, llabs(neighbor - cell))
            add_cell(space.landings + number * words, neighbor)
        poll_interrupt(&fleet.interrupts, fleet.grid.moves.count)
    for number in range(fleet.count):
        add_cell(space.goals, fleet.agents[number].goal)
    space.shift_count = (space.shift_count + 3) & ~3
    cdef int64_t size = 8 * words * (1 + (space.shift_count + 2) * (horizon + 1))
    if size <= max_bytes:
        space.spans = <Span*>zeroed(sizeof(Span) * (horizon + 1))
        space.planes = <uint64_t*>zeroed(size)
    return 0


cdef inline void release(SpaceTime* space) noexcept nogil:
    free(space.goals)
    free(space.planes)
    free(space.spans)


cdef inline void toggle(SpaceTime* space, const Fleet* fleet, const int32_t* route, int64_t arrival) noexcept nogil:
    """Reserve a route, or free it. No two pass the middle of one step at once, so none bars what another does."""
    cdef int64_t tick
    for tick in range(1, space.horizon + 1):
        flip(taken_at(space, tick), route[min(tick, arrival)])
    for tick in range(1, arrival + 1):
        if route[tick] != route[tick - 1]:
            bar(space, tick, route[tick], route[tick - 1])
            if fleet.grid.moves.count > 2 * fleet.grid.ndim:
                bar_crossings(space, fleet, tick, route[tick - 1], route[tick])


cdef inline void bar(SpaceTime* space, int64_t tick, int32_t cell, int32_t next_cell) noexcept nogil:
    cdef int number = number_of(space, next_cell - cell)
    if number < space.shift_count:
        flip(barred_at(space, tick, number), next_cell)


cdef inline void bar_crossings(SpaceTime* space, const Fleet* fleet, int64_t tick, int32_t cell,
                               int32_t next_cell) noexcept nogil:
    cdef uint64_t steps = fleet.sites[cell].steps
    cdef int i, step = take_lowest(&steps)
    while after(fleet, cell, step) != next_cell:
        step = take_lowest(&steps)
    cdef const Crossings* crossings = &fleet.crossings[step]
    for i in range(crossings.count):
        bar(space, tick, after(fleet, cell, crossings.ends[i][0]), after(fleet, cell, crossings.ends[i][1]))


cdef inline int64_t earliest_route(SpaceTime* space, Fleet* fleet, int32_t start, int32_t goal, int64_t latest,
                                   int32_t* route) noexcept nogil:
    """Write an agent's earliest route to `route`, and return its arrival tick, or NO_ROUTE if that is too late.

    No other agent enters the goal after the arrival.
    """
    cdef int64_t tick = 0, last_visit = space.horizon, arrival = NO_ROUTE
    while last_visit and not has_cell(taken_at(space, last_visit), goal):
        last_visit -= 1
    latest = min(latest, space.horizon)
    if last_visit and last_visit >= latest:
        return NO_ROUTE
    space.spans[0] = Span(start >> 6, start >> 6)
    add_cell(wave_at(space, 0), start)
    while True:
        fleet.interrupts.work += 8 + space.spans[tick].last - space.spans[tick].first
        if tick >= last_visit and has_cell(wave_at(space, tick), goal):
            arrival = tick
            walk_back(space, fleet, goal, arrival, route)
            break
        if tick == latest or not advance(space, fleet, tick, goal, (latest - tick - 1) * space.longest_shift):
            break
        tick += 1
    for tick in range(tick + 1):
        memset(wave_at(space, tick) + space.spans[tick].first, 0,
               8 * (space.spans[tick].last + 1 - space.spans[tick].first))
    return arrival


cdef inline bint advance(SpaceTime* space, const Fleet* fleet, int64_t tick, int64_t goal,
                         int64_t reach) noexcept nogil:
    """Compute the part of the next tick's wave that is within reach of the goal. Return False if it is empty."""
    cdef uint64_t* following = wave_at(space, tick + 1)
    cdef int64_t spread = (space.longest_shift >> 6) + 1
    cdef int64_t first = max(space.spans[tick].first - spread, (goal - reach) >> 6, 0)
    cdef int64_t last = min(space.spans[tick].last + spread, (goal + reach) >> 6, space.words - 1)
    cdef WaveTick bitmaps = WaveTick(space.words, space.shift_count, &space.shifts[0], wave_at(space, tick),
                                     space.landings, barred_at(space, tick + 1, 0), space.allowed,
                                     taken_at(space, tick + 1), following)
    simd(fleet.grid).shift_wave(&bitmaps, first, last + 1)
    while first <= last and not following[first]:
        first += 1
    while first <= last and not following[last]:
        last -= 1
    space.spans[tick + 1] = Span(first, last)
    return first <= last


cdef inline void walk_back(const SpaceTime* space, Fleet* fleet, int32_t cell, int64_t arrival,
                           int32_t* route) noexcept nogil:
    """Trace a route back through the waves at random. It avoids others' goals if it can, so that they arrive early."""
    cdef int64_t tick, before
    cdef uint64_t chance, score, best
    cdef int number
    route[arrival] = cell
    for tick in reversed(range(1, arrival + 1)):
        cell, chance, best = route[tick], random_bits(fleet), 0
        for number in range(space.shift_count + 1):
            before, chance = cell, chance >> 7 | chance << 57
            if number < space.shift_count:
                if (has_cell(barred_at(space, tick, number), cell)
                        or not has_cell(space.landings + number * space.words, cell)):
                    continue
                before -= space.shifts[number]
            score = 1 + (chance & 127) + 128 * (not has_cell(space.goals, before))
            if score > best and has_cell(wave_at(space, tick - 1), before):
                best, route[tick - 1] = score, <int32_t>before
