# Distance fields. A field is a search with no goal, whose distances and marks (a byte each) are the result.

def flood(terrain, sources, double limit, bint outward, double[::1] distance, uint8_t[::1] marks):
    cdef Workspace space = Workspace(False)
    cdef Search* s = space.bind(terrain)
    cdef Point source
    cdef int64_t cell
    s.starts, s.limit = points_in(sources, &source), limit
    s.marks, s.distance = Marks(&marks[0], True), <uint64_t*>&distance[0]
    if not outward:  # the search runs against the traveller, who enters the cells that it leaves
        s.leaving_share = 1 - s.leaving_share
    try:
        with nogil:
            if s.cost == NULL and s.rule == FOUR:
                bfs(s, DISTANCES)
            else:
                dijkstra(s)
                for cell in range(s.size):
                    if distance[cell] > limit:
                        distance[cell] = INFINITY
                    elif distance[cell] < INFINITY:
                        marks[cell] = straightest_mark(s, cell, marks[cell])
                    beat(&s.pulse, 2)
    finally:
        s.marks.data, s.distance = NULL, NULL  # they belong to the caller


def follow(const uint8_t[::1] marks, int64_t cols, int64_t row, int64_t col):
    cdef Workspace space = Workspace(False)
    cdef Search* s = &space.search
    cdef int64_t[2] cells
    set_map(s, NULL, 0, cols, FOUR)
    s.first.row, s.first.col = row, col
    cells[0], cells[1] = cell_of(s.bitmap, s.first), 0
    s.marks = Marks(<uint8_t*>&marks[0], True)
    try:
        with nogil:
            walk_back(s, cells)
    finally:
        s.marks.data = NULL
    return path_array(s, True)


def spread_labels(const uint8_t[::1] marks, int64_t cols, int32_t[::1] labels):
    cdef int64_t first, cell, stride = stride_for(cols)
    cdef int32_t label
    cdef Pulse pulse = Pulse(0, NULL)
    with nogil:
        for first in range(marks.shape[0]):
            cell = first
            while labels[cell] < 0 and marks[cell] >= FIRST_STEP:
                cell -= offset_of(stride, direction_of(marks[cell]))
            label, cell = labels[cell], first
            while labels[cell] != label:
                labels[cell] = label
                cell -= offset_of(stride, direction_of(marks[cell]))
            beat(&pulse, 1)
