# The cost of a straight line between the centres of two cells, for waypoints.

def line_cost(Workspace space, terrain, int64_t row, int64_t col, int64_t end_row, int64_t end_col):
    cdef Search* s = space.bind(terrain)
    cdef int64_t rows = llabs(end_row - row), cols = llabs(end_col - col)
    cdef int64_t down = s.bitmap.stride if end_row > row else -s.bitmap.stride, across = 1 if end_col > col else -1
    # Time runs from 0 to `whole`, scaled so that the line crosses every grid line at a whole number.
    cdef int64_t row_time = max(cols, 1), col_time = max(rows, 1), whole = 2 * row_time * col_time
    cdef int64_t next_row = row_time if rows else whole, next_col = col_time if cols else whole
    cdef int64_t cell = cell_at(s.bitmap, row, col), time = 0, leaving
    cdef double total = 0
    while is_open(s.bitmap, cell):
        leaving = min(next_row, next_col, whole)
        total += (leaving - time) * (1 if s.cost == NULL else s.cost[cell])
        time = leaving
        if time == whole:
            return total / whole * sqrt(<double>(rows * rows + cols * cols))
        if next_row == next_col and not (is_open(s.bitmap, cell + down) and is_open(s.bitmap, cell + across)):
            break
        if next_row == time:
            cell, next_row = cell + down, next_row + 2 * row_time
        if next_col == time:
            cell, next_col = cell + across, next_col + 2 * col_time
    return INFINITY
