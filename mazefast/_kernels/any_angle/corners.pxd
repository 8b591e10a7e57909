# The visibility graph of the walls' convex corners, which are the only points where a shortest line bends. A line
# bends round a corner only if it is a tangent there, so it leaves into one of the two quadrants beside the wall.
# A quadrant's edges are found when a search first needs them, and are kept for the next.

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, int8_t, uint64_t, uint8_t
from libc.stdlib cimport free, llabs, qsort

from mazefast._kernels.any_angle.beams cimport Beam, View, cast, first_beam
from mazefast._kernels.base cimport (Buffer, append, bit, count_bits, load_word, out_of_memory, poll_interrupt,
                                     take_lowest, zeroed)
from mazefast._kernels.model cimport Grid, Place, cells_from, place_of


cdef enum:
    UNKNOWN = -1
    MAX_EDGES = 1 << 22  # the most edges that are kept; past this, all are forgotten

cdef struct Corner:
    double distance      # in the present search
    int32_t x, y
    int32_t parent       # a corner, or -1 less the number of a start
    int32_t goal         # the nearest that it sees, or UNKNOWN
    int32_t first_edge[2]  # north and south
    int32_t edge_count[2]
    int8_t wall_x, wall_y  # toward its wall
    bint is_closed

cdef struct Edge:  # sorted from the one that bends most round the wall
    double length
    int32_t to
    int32_t toward, away  # how far it goes along the wall's side of its quadrant, and along the other

cdef struct CornerGraph:
    uint8_t* bits        # set on the cell whose top left is a corner
    int32_t* before      # for each word of those, the number of corners before it
    Buffer corners, edges


cdef inline void release(CornerGraph* graph) noexcept nogil:
    free(graph.bits)
    free(graph.before)
    free(graph.corners.data)
    free(graph.edges.data)


cdef inline Corner* corners_of(const CornerGraph* graph) noexcept nogil:
    return <Corner*>graph.corners.data


cdef inline int find_corners(CornerGraph* graph, View* view) except -1 nogil:
    """List the walls' convex corners. Of the four cells around a convex corner, just one is a wall."""
    cdef const Grid* grid = view.grid
    cdef int64_t word, cell, count = 0
    cdef uint64_t a, b, c, d, found
    cdef Corner corner
    cdef Place place
    graph.bits, graph.before = <uint8_t*>zeroed(grid.size // 8 + 8), <int32_t*>zeroed(grid.size // 16 + 4)
    corner.distance, corner.goal, corner.is_closed = INFINITY, UNKNOWN, False
    corner.first_edge[0] = corner.first_edge[1] = UNKNOWN
    for word in range((grid.origin + grid.bitmap.stride) >> 5,
                      (grid.origin + grid.shape[1] * grid.bitmap.stride + 31) >> 5):
        cell = 32 * word
        if not word & 1:
            graph.before[word >> 1] = <int32_t>count
        a, b = cells_from(grid.bitmap, cell - 1, -1), cells_from(grid.bitmap, cell, -1)  # a b
        c, d = cells_from(grid.bitmap, cell - 1, 0), cells_from(grid.bitmap, cell, 0)    # c d
        found = ((a & b & (c ^ d)) | (c & d & (a ^ b))) & 0xFFFFFFFFU
        while found:
            cell, count = 32 * word + take_lowest(&found), count + 1
            graph.bits[cell >> 3] |= 1 << (cell & 7)
            place = place_of(grid, cell)
            corner.x, corner.y = <int32_t>place.at[2], <int32_t>place.at[1]
            corner.wall_x = 2 * ((a & c) >> (cell & 31) & 1) - 1
            corner.wall_y = 2 * ((a & b) >> (cell & 31) & 1) - 1
            append(&graph.corners, &corner, sizeof(Corner))
            poll_interrupt(view.interrupts, 8)
        if count >> 30:
            out_of_memory(2 * graph.corners.size)
        poll_interrupt(view.interrupts, 2)
    return 0


cdef inline int32_t number_at(const CornerGraph* graph, int64_t cell) noexcept nogil:
    return graph.before[cell >> 6] + count_bits(load_word(graph.bits + 8 * (cell >> 6)) & (bit(cell & 63) - 1))


cdef inline double length_of(const Grid* grid, int64_t across, int64_t down) noexcept nogil:
    """Return the length of a gap that is given in doubled units."""
    cdef double x = across * grid.spacing[2], y = down * grid.spacing[1]
    return 0.5 * sqrt(x * x + y * y)


cdef inline bint is_tangent(const Corner* corner, int64_t across, int64_t down) noexcept nogil:
    return across * down * corner.wall_x * corner.wall_y <= 0


cdef inline int find_edges(CornerGraph* graph, View* view, int32_t number, bint is_south) except -1 nogil:
    cdef Corner* corners = corners_of(graph)
    cdef Corner* corner = &corners[number]
    cdef int64_t i, count = graph.corners.size // sizeof(Corner)
    cdef int heading = 2 * is_south - 1, side = -heading * corner.wall_x * corner.wall_y
    if graph.edges.size > MAX_EDGES * sizeof(Edge):
        graph.edges.size = 0
        for i in range(count):
            corners[i].first_edge[0] = corners[i].first_edge[1] = UNKNOWN
    cdef int64_t first = graph.edges.size // sizeof(Edge)
    view.x, view.y, view.heading, view.found.size = 2 * corner.x, 2 * corner.y, heading, 0
    cdef Beam beam = first_beam(view, corner.y - (heading < 0), corner.x - (side < 0))
    if 0 <= number + side < count and corner[side].y == corner.y and beam.left <= corner[side].x <= beam.right:
        add_edge(graph, view, corner, number + side)  # along the grid line
    beam.low.across, beam.high.across = beam.low.across * (side < 0), beam.high.across * (side > 0)
    cast(view, beam)
    for i in range(view.found.size):
        add_edge(graph, view, corner, number_at(graph, view.found.data[i]))
    corner.first_edge[is_south], corner.edge_count[is_south] = first, graph.edges.size // sizeof(Edge) - first
    if corner.edge_count[is_south] > 1:
        qsort(<Edge*>graph.edges.data + first, corner.edge_count[is_south], sizeof(Edge), by_bend)
    return 0


cdef inline int add_edge(CornerGraph* graph, const View* view, const Corner* corner, int32_t to) except -1 nogil:
    cdef const Corner* other = corners_of(graph) + to
    cdef int64_t across = other.x - corner.x, down = other.y - corner.y
    cdef bint is_upright = view.heading == corner.wall_y  # the wall's side of the quadrant
    cdef Edge edge
    if is_tangent(other, across, down):
        edge.length, edge.to = length_of(view.grid, 2 * across, 2 * down), to
        edge.toward, edge.away = llabs(down if is_upright else across), llabs(across if is_upright else down)
        append(&graph.edges, &edge, sizeof(Edge))
    return 0


cdef inline int by_bend(const void* one, const void* other) noexcept nogil:
    cdef const Edge* a = <const Edge*>one
    cdef const Edge* b = <const Edge*>other
    cdef int64_t order = <int64_t>a.away * b.toward - <int64_t>b.away * a.toward
    order = order if order else a.to - b.to
    return (order > 0) - (order < 0)
