# Sorting the nodes in a bucket, whose distances are spread fairly evenly over a narrow range.

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport Buffer, extend


cdef struct OpenNode:
    double distance
    int64_t entry

cdef enum:
    FEW_NODES = 8
    MAX_SHIFTS_PER_NODE = 16  # on average; past this, insertion sort gives way to qsort


cdef inline OpenNode* sorted_nodes(const OpenNode* nodes, int64_t count, double low, double width,
                                   Buffer* space) except NULL nogil:
    """Return the nodes sorted by distance, stored in `space`.

    A counting sort into as many bins as nodes leaves little for the insertion sort to do.
    """
    space.size = 0
    cdef OpenNode* result = <OpenNode*>extend(space, count * sizeof(OpenNode) + (count + 2) * sizeof(uint32_t))
    cdef uint32_t* firsts = <uint32_t*>(result + count)
    cdef double per_bin = 0.999 * count / width
    cdef int64_t i, place
    if count <= FEW_NODES:
        memcpy(result, nodes, count * sizeof(OpenNode))
    else:
        memset(firsts, 0, (count + 2) * sizeof(uint32_t))
        for i in range(count):
            firsts[1 + min(<int64_t>((nodes[i].distance - low) * per_bin), count)] += 1
        for i in range(count):
            firsts[i + 1] += firsts[i]
        for i in range(count):
            place = min(<int64_t>((nodes[i].distance - low) * per_bin), count)
            result[firsts[place]] = nodes[i]
            firsts[place] += 1
    if not sort_by_insertion(result, count):
        qsort(result, count, sizeof(OpenNode), compare_nodes)
    return result


cdef inline bint sort_by_insertion(OpenNode* nodes, int64_t count) noexcept nogil:
    """Sort nodes by distance, ignoring differences of rounding. Return False if that took too many shifts."""
    cdef int64_t i, j, moves_left = MAX_SHIFTS_PER_NODE * count
    cdef OpenNode node
    for i in range(1, count):
        node, j = nodes[i], i
        while j and node.distance * (1 + 2.0 ** -49) < nodes[j - 1].distance:
            nodes[j], j = nodes[j - 1], j - 1
        nodes[j], moves_left = node, moves_left - (i - j)
        if moves_left < 0:
            return False
    return True


cdef inline int compare_nodes(const void* one, const void* other) noexcept nogil:
    cdef const OpenNode* a = <const OpenNode*>one
    cdef const OpenNode* b = <const OpenNode*>other
    if a.distance != b.distance:
        return -1 if a.distance < b.distance else 1
    return (a.entry > b.entry) - (a.entry < b.entry)
