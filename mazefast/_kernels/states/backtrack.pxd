# The ways back from the goals, by depth-first search over the tight arcs: those that reach a node at its distance.
# No parents are kept, so arcs are found from the table, reversed.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport Buffer, Interrupts, append, bit, extend, out_of_memory, poll_interrupt, take_lowest
from mazefast._kernels.model cimport Bitmap, follow, is_open, legal_steps, opposite
from mazefast._kernels.states.product cimport (Product, Visit, distance_at, kind_of, moves_from, node_of, set_distance,
                                               take_step)


cdef enum:  # numbers of nodes in the graph of cheapest paths. A node's is negative while it is on the search's stack
    SOURCE, SINK

cdef struct Frame:
    int64_t cell, state
    double distance
    int64_t way_in      # the next to try
    int64_t trail_size  # in bytes, with this node last

cdef struct Backtrack:
    Product* product
    const int64_t* first_way_in  # for each state; they end where the next state's begin
    const int64_t* ways_in       # `state * move_count + move`
    Buffer trail                 # of Visits from a goal back. Each has the cost of the step out of it
    Buffer frames
    Interrupts* interrupts
    # Only for all cheapest paths:
    double tie
    int32_t* numbers
    int32_t count
    Buffer edges
    uint8_t* cells


cdef inline void release(Backtrack* back) noexcept nogil:
    free(back.trail.data)
    free(back.frames.data)
    free(back.edges.data)
    free(back.numbers)


cdef inline Visit* last_visit(const Backtrack* back) noexcept nogil:
    return <Visit*>(back.trail.data + back.trail.size) - 1


cdef inline Frame* top_frame(const Backtrack* back) noexcept nogil:
    return <Frame*>(back.frames.data + back.frames.size) - 1


cdef inline int step_back(Backtrack* back, int64_t way_in) except -1 nogil:
    """Add to the trail the visit before its last one, and return True; or return False if `way_in` does not fit."""
    cdef const Product* product = back.product
    cdef Visit here = last_visit(back)[0], before = Visit(0, way_in // product.move_count, 0)
    cdef int step, wait = product.grid.moves.count
    cdef int32_t move = way_in % product.move_count
    cdef uint64_t steps = legal_steps(product.grid, here.cell, True) | bit(wait)
    while steps:
        step = take_lowest(&steps)
        before.cell = here.cell if step == wait else follow(product.grid, here.cell, step)
        step = step if step == wait else opposite(step)
        if moves_from(product, before.cell)[step] == move:
            if take_step(product, before.cell, before.state, step, move, here.cell, &before.distance) != here.state:
                return False
            append(&back.trail, &before, sizeof(Visit))
            return True
    return False


cdef inline int is_tight(Backtrack* back, int64_t trail_size, double distance) except -1 nogil:
    """Extend the trail back to a node, and return True if the arc from that node is tight.

    The arc ends at the visit that was last when the trail had `trail_size` bytes, whose distance is `distance`.
    """
    cdef const Product* product = back.product
    while product.slots[last_visit(back).state] < 0:
        if not step_back(back, back.ways_in[back.first_way_in[last_visit(back).state]]):
            return False
    cdef const Visit* visit = last_visit(back)
    cdef double total = distance_at(product, node_of(product, visit.cell, visit.state))
    while <const uint8_t*>visit >= back.trail.data + trail_size:
        total, visit = total + visit.distance, visit - 1
    return total <= distance * (1 + back.tie)


cdef inline int enter(Backtrack* back) except -1 nogil:
    """Push a frame for the trail's last node, and return True if that node is a start."""
    cdef const Product* product = back.product
    cdef const Visit* visit = last_visit(back)
    cdef Frame frame = Frame(visit.cell, visit.state, distance_at(product, node_of(product, visit.cell, visit.state)),
                             back.first_way_in[visit.state], back.trail.size)
    append(&back.frames, &frame, sizeof(Frame))
    return is_open(Bitmap(product.starts, 0), frame.cell) and frame.state == product.first[kind_of(product, frame.cell)]


cdef inline int next_tight_arc(Backtrack* back) except -1 nogil:
    """Return True if there is another tight arc into the top frame's node. The trail then ends at the arc's tail."""
    cdef Frame* frame = top_frame(back)
    while frame.way_in < back.first_way_in[frame.state + 1]:
        back.trail.size, frame.way_in = frame.trail_size, frame.way_in + 1
        poll_interrupt(back.interrupts, 8)
        if step_back(back, back.ways_in[frame.way_in - 1]) and is_tight(back, frame.trail_size, frame.distance):
            return True
    return False


cdef inline int arrives_best(Backtrack* back, int64_t goal, int64_t state) except -1 nogil:
    back.trail.size = back.frames.size = 0
    (<Visit*>extend(&back.trail, sizeof(Visit)))[0] = Visit(goal, state, 0)
    poll_interrupt(back.interrupts, 8)
    return back.product.accepts[state] and is_tight(back, sizeof(Visit), back.product.best)


cdef inline int find_path(Backtrack* back) except -1 nogil:
    """Extend the trail that `arrives_best` began back to a start, and return True if one is reached.

    Free steps may lead in a circle, so a node that has been entered loses its distance.
    """
    while not enter(back):
        set_distance(back.product, node_of(back.product, top_frame(back).cell, top_frame(back).state), INFINITY)
        while not next_tight_arc(back):
            back.frames.size -= sizeof(Frame)
            if not back.frames.size:
                return False
    return True


cdef inline int32_t* number_at(const Backtrack* back, int64_t cell, int64_t state) noexcept nogil:
    return back.numbers + node_of(back.product, cell, state)


cdef inline int add_edge(Backtrack* back, int32_t tail) except -1 nogil:
    """Add an edge from `tail` into the top frame's node, or into the sink if there is no frame."""
    cdef int32_t[2] edge = [tail, SINK]
    if back.frames.size:
        edge[1] = -number_at(back, top_frame(back).cell, top_frame(back).state)[0]
    return append(&back.edges, edge, 8)


cdef inline int64_t list_edges(Backtrack* back) except -1 nogil:
    """List the edges of all cheapest paths to the goal of `arrives_best`.

    Return a cell on a cycle, or 0. An edge is listed after all those into its tail.
    """
    cdef const Visit* visit
    cdef int32_t* number
    while True:
        visit = <const Visit*>(back.trail.data + (top_frame(back).trail_size if back.frames.size else 0))
        while visit <= last_visit(back):
            back.cells[visit.cell], visit = True, visit + 1
        number = number_at(back, last_visit(back).cell, last_visit(back).state)
        if number[0] < 0:
            return last_visit(back).cell
        if number[0]:
            add_edge(back, number[0])
        else:
            if back.count >> 30:
                out_of_memory(2 * back.edges.size)
            number[0], back.count = -back.count, back.count + 1
            if enter(back):
                add_edge(back, SOURCE)
        while back.frames.size and not next_tight_arc(back):
            number = number_at(back, top_frame(back).cell, top_frame(back).state)
            number[0], back.frames.size = -number[0], back.frames.size - sizeof(Frame)
            add_edge(back, number[0])
        if not back.frames.size:
            return 0
