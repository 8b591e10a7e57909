# Every path that repeats no cell, by backtracking, with the blocking of Johnson's algorithm for circuits (1975).
#
# A cell from which no goal was found stays blocked until a cell that it leads to is free again. So the time from one
# path to the next is linear in the map, where plain backtracking may take for ever in a pocket that it has shut.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport (Buffer, Interrupts, Stack, append, bit, extend, poll_interrupt, pop, push,
                                     take_lowest)
from mazefast._kernels.model cimport Grid, Place, edge_cost, follow, is_irregular, legal_steps, place_of


cdef enum:
    FREE, ON_TRAIL, BLOCKED, GOAL

cdef struct Choice:  # a cell to go on to, and the cost of the trail with it
    int64_t cell
    double cost

cdef struct Level:  # a cell of the trail
    int64_t cell
    int64_t first_choice  # its choices lie from here to the top, the preferred one last
    int64_t found         # the number of paths that had been found when it was entered

cdef struct Walk:
    const Grid* grid
    const uint8_t* order
    uint8_t* marks
    Buffer choices, trail
    Buffer places  # the coordinates of the first cells of the trail, which the last path shared with it
    Stack freed
    int64_t found, blocked
    int64_t shared  # the bytes of the trail that those stand for
    Interrupts* interrupts


cdef inline int next_path(Walk* walk, Choice* last) except -1 nogil:
    """Go on until the trail and `last` make a path, and return True; or return False if there are no more."""
    cdef Level* top
    while walk.choices.size or walk.trail.size:
        top = <Level*>(walk.trail.data + walk.trail.size) - 1 if walk.trail.size else NULL
        if top != NULL and walk.choices.size == top.first_choice:
            walk.trail.size -= sizeof(Level)
            walk.shared = min(walk.shared, walk.trail.size)
            leave(walk, top.cell, walk.found > top.found)
            continue
        walk.choices.size -= sizeof(Choice)
        last[0] = (<Choice*>(walk.choices.data + walk.choices.size))[0]
        if walk.marks[last.cell] == GOAL:
            walk.found += 1
            return True
        if walk.marks[last.cell] == FREE:
            enter(walk, last[0])
    return False


cdef inline int write_path(Walk* walk, int64_t goal, Buffer* cells) except -1 nogil:
    cdef int64_t level, count = walk.trail.size // sizeof(Level)
    cdef int32_t* coordinates
    cdef int axis, ndim = walk.grid.ndim
    cdef Place place
    walk.places.size = 4 * ndim * (walk.shared // sizeof(Level))
    for level in range(walk.shared // <int64_t>sizeof(Level), count + 1):
        place = place_of(walk.grid, (<Level*>walk.trail.data)[level].cell if level < count else goal)
        coordinates = <int32_t*>extend(&walk.places, 4 * ndim)
        for axis in range(ndim):
            coordinates[axis] = <int32_t>place.at[3 - ndim + axis]
    walk.shared = walk.trail.size
    return append(cells, walk.places.data, walk.places.size)


cdef inline int enter(Walk* walk, Choice here) except -1 nogil:
    cdef Level level = Level(here.cell, walk.choices.size, walk.found)
    cdef uint64_t steps = legal_steps(walk.grid, here.cell, False)
    cdef int64_t i = 0, count
    cdef Choice choice
    cdef Choice* choices
    cdef int step
    walk.marks[here.cell] = ON_TRAIL
    append(&walk.trail, &level, sizeof(Level))
    while steps:
        step, i = walk.order[i], i + 1
        if steps & bit(step):
            steps ^= bit(step)
            choice.cell = follow(walk.grid, here.cell, step)
            if walk.marks[choice.cell] != ON_TRAIL:
                choice.cost = here.cost + edge_cost(walk.grid, here.cell, choice.cell, step, False)
                if not (is_irregular(walk.grid, here.cell) and is_merged(walk, level.first_choice, choice)):
                    append(&walk.choices, &choice, sizeof(Choice))
    choices = <Choice*>(walk.choices.data + level.first_choice)
    count = (walk.choices.size - level.first_choice) // sizeof(Choice)
    for i in range(count // 2):
        choices[i], choices[count - 1 - i] = choices[count - 1 - i], choices[i]
    return poll_interrupt(walk.interrupts, 4)


cdef inline bint is_merged(Walk* walk, int64_t first, Choice choice) noexcept nogil:
    """If a link or a wrapped step leads where another step does, keep the cheaper of the two, and return True."""
    cdef Choice* other = <Choice*>(walk.choices.data + first)
    while other != <Choice*>(walk.choices.data + walk.choices.size):
        if other.cell == choice.cell:
            other.cost = min(other.cost, choice.cost)
            return True
        other += 1
    return False


cdef inline int leave(Walk* walk, int64_t cell, bint led_to_goal) except -1 nogil:
    cdef uint64_t steps
    cdef int64_t before
    walk.marks[cell] = FREE if led_to_goal else BLOCKED
    walk.blocked += not led_to_goal
    if led_to_goal and walk.blocked:
        push(&walk.freed, cell)
    while walk.freed.size:
        cell = pop(&walk.freed)
        steps = legal_steps(walk.grid, cell, True)
        while steps:
            before = follow(walk.grid, cell, take_lowest(&steps))
            if walk.marks[before] == BLOCKED:
                walk.marks[before] = FREE
                walk.blocked -= 1
                push(&walk.freed, before)
    return 0
