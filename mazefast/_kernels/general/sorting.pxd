# Sorting the offers in a bucket, whose distances are spread fairly evenly over a narrow range.

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from mazefast._kernels.memory cimport Buffer, extend


cdef struct Offer:
    double distance
    int64_t entry

cdef enum:
    FEW_OFFERS = 8
    MOST_MOVES = 16  # for each offer, after which insertion is given up


cdef inline Offer* sorted_offers(const Offer* offers, int64_t count, double low, double width,
                                 Buffer* space) except NULL nogil:
    """A counting sort into as many bins as offers leaves little for insertion to do. The result lies in `space`."""
    space.size = 0
    cdef Offer* result = <Offer*>extend(space, count * sizeof(Offer) + (count + 2) * sizeof(uint32_t))
    cdef uint32_t* firsts = <uint32_t*>(result + count)
    cdef double per_bin = 0.999 * count / width
    cdef int64_t i, place
    if count <= FEW_OFFERS:
        memcpy(result, offers, count * sizeof(Offer))
    else:
        memset(firsts, 0, (count + 2) * sizeof(uint32_t))
        for i in range(count):
            firsts[1 + min(<int64_t>((offers[i].distance - low) * per_bin), count)] += 1
        for i in range(count):
            firsts[i + 1] += firsts[i]
        for i in range(count):
            place = min(<int64_t>((offers[i].distance - low) * per_bin), count)
            result[firsts[place]] = offers[i]
            firsts[place] += 1
    if not sort_by_insertion(result, count):
        qsort(result, count, sizeof(Offer), compare_offers)
    return result


cdef inline bint sort_by_insertion(Offer* offers, int64_t count) noexcept nogil:
    """Distances that differ only by rounding are left as they are. False if it gave up."""
    cdef int64_t i, j, moves_left = MOST_MOVES * count
    cdef Offer offer
    for i in range(1, count):
        offer, j = offers[i], i
        while j and offer.distance * (1 + 2.0 ** -49) < offers[j - 1].distance:
            offers[j], j = offers[j - 1], j - 1
        offers[j], moves_left = offer, moves_left - (i - j)
        if moves_left < 0:
            return False
    return True


cdef inline int compare_offers(const void* one, const void* other) noexcept nogil:
    cdef const Offer* a = <const Offer*>one
    cdef const Offer* b = <const Offer*>other
    if a.distance != b.distance:
        return -1 if a.distance < b.distance else 1
    return (a.entry > b.entry) - (a.entry < b.entry)
