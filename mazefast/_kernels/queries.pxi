# Queries as the thin layer asks them. It has checked every argument; the last two alone check their own.

cdef object new_array = np.empty
cdef object INT32 = np.dtype(np.int32)


cdef class Workspace:
    """One thread's memory for searching one terrain. A query leaves it clean, unless the query raises."""

    cdef Search search
    cdef Index index
    cdef Method usual
    cdef bint reused
    cdef bint indexed
    cdef const int32_t* regions
    cdef object terrain  # keeps alive all that the pointers point at

    def __cinit__(self, bint reused):
        self.reused = reused

    def __dealloc__(self):
        release(&self.search)
        free(self.index.labels)

    cdef Search* bind(self, terrain) except NULL:
        """Point at a terrain's arrays. It may be another edit of the last one, but not another shape."""
        cdef Search* s = &self.search
        if terrain is self.terrain:
            return s
        rows, cols = terrain.layout.shape
        set_map(s, <uint8_t*>address_of(terrain.bits), rows, cols, terrain.rule)
        s.columns = Bitmap(<uint8_t*>address_of(terrain.columns), stride_for(rows))
        s.cost = <double*>address_of(terrain.cost)
        s.least_cost, s.greatest_cost = terrain.cost_range
        s.diagonal_length, s.leaving_share = terrain.pricing
        s.marks.wide = s.rule != FOUR
        s.touch_limit = s.size // TOUCH_SHARE + 64 if self.reused else 0
        self.regions = <int32_t*>address_of(terrain.regions)
        self.indexed = terrain.index is not None
        free(self.index.labels)
        self.index.labels = NULL
        if self.indexed:
            set_index(&self.index, s, terrain.index)
        self.usual, self.terrain = glance(s), terrain
        return s

    cdef int answer(self, Method* method) except -1 nogil:
        """Run one query, and say which method it took."""
        cdef Search* s = &self.search
        cdef int found
        if method[0] == AUTO:
            method[0] = choose(s, self.usual, self.indexed)
            # Worth a look only in a single query, which has read the whole map anyway.
            if not (self.reused or s.tracing or method[0] == BIBFS) and is_walled_in(s):
                method[0] = BIBFS
                return False
        if self.regions != NULL and not s.tracing and method[0] != NEAREST and not share_a_region(s, self.regions):
            return False
        found = run_method(s, method[0], &self.index)
        if self.reused and method[0] != INDEX:
            wipe(s, method[0] == DIJKSTRA or method[0] == ASTAR)
        return found

    cdef tuple results(self, Method method):
        cdef Search* s = &self.search
        cdef int found
        s.trace.size, s.pulse.cancelled = 0, NULL
        with nogil:
            found = self.answer(&method)
        return (path_array(s, found), route_cost(s) if found else INFINITY, <int>method,
                trace_array(s) if s.tracing else None)


cdef bint share_a_region(const Search* s, const int32_t* regions) noexcept nogil:
    cdef int64_t i, j
    if s.starts.count * s.goals.count > WORK_BETWEEN_CHECKS:
        return True  # searching is quicker than comparing so many pairs
    for i in range(s.starts.count):
        for j in range(s.goals.count):
            if (regions[s.starts.at[i].row * s.cols + s.starts.at[i].col]
                    == regions[s.goals.at[j].row * s.cols + s.goals.at[j].col]):
                return True
    return False


cdef Points points_in(ends, Point* single) except *:
    """End points come as one (row, col) tuple or an (n, 2) array."""
    cdef const int32_t[:, ::1] view
    cdef Points points
    if type(ends) is tuple:
        single.row, single.col = ends
        points.at, points.count = single, 1
    else:
        view = ends
        points.at, points.count = <const Point*>&view[0, 0], view.shape[0]
    return points


cdef object path_array(const Search* s, bint found):
    path = new_array((s.steps.size + 1 if found else 0, 2), INT32)
    if found:
        write_points(s.first, s.steps.data, s.steps.size, <Point*>address_of(path))
    return path


cdef object trace_array(const Search* s):
    trace = new_array((s.trace.size, 3), INT32)
    cdef int32_t[:, ::1] events = trace
    cdef int64_t i
    cdef Point point
    with nogil:
        for i in range(s.trace.size):
            point = point_of(s.bitmap, s.trace.data[i] >> 2)
            events[i, 0], events[i, 1], events[i, 2] = point.row, point.col, s.trace.data[i] & 3
    return trace


def workspace(bint reused):
    return Workspace(reused)


def search(Workspace space, terrain, Method method, starts, goals, bytes order, bint trace):
    cdef Search* s = space.bind(terrain)
    cdef Point start, goal
    s.starts, s.goals = points_in(starts, &start), points_in(goals, &goal)
    s.order = <const uint8_t*>PyBytes_AsString(order) if order else NULL
    s.tracing = trace
    return space.results(method)


def search_many(Workspace space, terrain, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, bint paths,
                const uint8_t[::1] cancelled):
    cdef Search* s = space.bind(terrain)
    cdef double[::1] costs = np.full(starts.shape[0], INFINITY)
    cdef int64_t[::1] lengths = np.zeros(starts.shape[0], np.int64)
    cdef Buffer routes = Buffer(NULL, 0, 0)  # each a first point and its steps
    cdef int32_t[:, ::1] cells
    cdef Method method = AUTO
    cdef int64_t i, read = 0, written = 0
    cdef Point first
    s.tracing, s.pulse.cancelled = False, &cancelled[0]
    s.starts.count = s.goals.count = 1
    try:
        with nogil:
            for i in range(starts.shape[0]):
                s.starts.at, s.goals.at = <const Point*>&starts[i, 0], <const Point*>&goals[i, 0]
                if space.answer(&method):
                    costs[i], lengths[i] = route_cost(s), s.steps.size + 1
                    if paths and s.steps.size:
                        memcpy(extend(&routes, s.steps.size), s.steps.data, s.steps.size)
                beat(&s.pulse, 256 + s.steps.size)
        cells = new_array((np.sum(lengths.base) if paths else 0, 2), INT32)
        with nogil:
            for i in range(starts.shape[0] if paths else 0):
                if lengths[i]:
                    first.row, first.col = starts[i, 0], starts[i, 1]
                    write_points(first, routes.data + read if read else routes.data, lengths[i] - 1,
                                 <Point*>&cells[written, 0])
                    read += lengths[i] - 1
                    written += lengths[i]
    finally:
        free(routes.data)
    return costs.base, lengths.base, cells.base, <int>method


def build_index(terrain, int64_t most_corners, int64_t budget):
    cdef Workspace space = Workspace(False)
    cdef list arrays = []
    return tuple(arrays) if build_index_arrays(space.bind(terrain), terrain, arrays, most_corners, budget) else None


cdef inline int64_t whole_number(value) except? -1:
    """-1 unless it is a plain int that fits."""
    cdef int overflow
    return PyLong_AsLongLongAndOverflow(value, &overflow) if type(value) is int else -1


cdef bint read_point(end, const Search* s, Point* point) except -1:
    if type(end) is not tuple or len(<tuple>end) != 2:
        return False
    cdef int64_t row = whole_number((<tuple>end)[0]), col = whole_number((<tuple>end)[1])
    if not (0 <= row < s.rows and 0 <= col < s.cols):
        return False
    point.row, point.col = <int32_t>row, <int32_t>col
    return is_open(s.bitmap, cell_of(s.bitmap, point[0]))


def search_plain(Workspace space, terrain, start, goal):
    cdef Search* s = space.bind(terrain)
    cdef Point first, last
    if not read_point(start, s, &first) or not read_point(goal, s, &last):
        return None
    s.starts, s.goals, s.tracing = Points(&first, 1), Points(&last, 1), False
    return space.results(AUTO)


def solve_small(grid, start, goal):
    cdef Py_buffer view
    cdef Search s
    cdef Point first, last
    cdef uint8_t* bits
    cdef int64_t row
    PyObject_GetBuffer(grid, &view, PyBUF_STRIDES)
    memset(&s, 0, sizeof(Search))
    try:
        if view.ndim != 2 or view.strides[1] != 1 or not 0 < view.len < TINY:
            return None
        if size_for(view.shape[0], view.shape[1]) > TINY:
            return None
        packed = PyBytes_FromStringAndSize(NULL, size_for(view.shape[0], view.shape[1]) >> 3)
        bits = <uint8_t*>PyBytes_AsString(packed)
        set_map(&s, bits, view.shape[0], view.shape[1], FOUR)
        memset(bits, 0, s.size >> 3)
        for row in range(s.rows):
            pack_row(<uint8_t*>view.buf + row * view.strides[0], s.cols, bits + (cell_at(s.bitmap, row, 0) >> 3))
        if not read_point(start, &s, &first) or not read_point(goal, &s, &last):
            return None
        s.starts, s.goals = Points(&first, 1), Points(&last, 1)
        return path_array(&s, run_method(&s, BIBFS, NULL)), (packed, s.rows, s.cols, start, goal)
    finally:
        release(&s)
        PyBuffer_Release(&view)
