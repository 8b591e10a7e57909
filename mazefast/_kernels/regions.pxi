# Connected regions, by union-find over the runs of open cells in each row.

cdef inline int32_t root_of(int32_t* parents, int32_t member) noexcept nogil:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


cdef int32_t label_run(Buffer* forest, const int32_t* above, int64_t first, int64_t end) except -1 nogil:
    """Merge the regions that touch a run from above and return the oldest, or else a new one."""
    cdef int32_t label = 0, other
    cdef int64_t col
    for col in range(first, end):
        if above[col] and (col == first or not above[col - 1]):
            other = root_of(<int32_t*>forest.data, above[col])
            if label:
                (<int32_t*>forest.data)[max(label, other)] = min(label, other)
            label = min(label, other) if label else other
    if not label:
        if forest.size >> 2 >= 0x7FFFFFFF:
            out_of_memory(forest.size)
        label = <int32_t>(forest.size >> 2)
        (<int32_t*>extend(forest, 4))[0] = label
    return label


def label_regions(const uint8_t[::1] bits, bint squeeze, int32_t[:, ::1] labels):
    cdef int64_t rows = labels.shape[0], cols = labels.shape[1], row, col, first, i
    cdef Bitmap bitmap = Bitmap(&bits[0], stride_for(cols))
    cdef Buffer forest = Buffer(NULL, 0, 0)
    cdef Pulse pulse = Pulse(0, NULL)
    cdef int32_t label, count = 0
    cdef int32_t* parents
    try:
        with nogil:
            (<int32_t*>extend(&forest, 4))[0] = 0
            for row in range(rows):
                first = 0
                for col in range(cols + 1):
                    if is_open(bitmap, cell_at(bitmap, row, col)):
                        continue
                    if first < col:
                        label = label_run(&forest, &labels[max(row - 1, 0), 0], max(first - squeeze, 0),
                                          min(col + squeeze, cols) if row else 0)
                        for i in range(first, col):
                            labels[row, i] = label
                    first = col + 1
                beat(&pulse, cols)
            parents = <int32_t*>forest.data
            for i in range(1, forest.size >> 2):  # a parent is older than its child, so it has its number already
                count += parents[i] == i
                parents[i] = count if parents[i] == i else parents[parents[i]]
            for row in range(rows):
                for col in range(cols):
                    labels[row, col] = parents[labels[row, col]]
                beat(&pulse, cols)
    finally:
        free(forest.data)
