# One tick of the wave in agents/space_time.pxd, as simple loops that the compiler vectorizes.

from libc.stdint cimport int64_t, uint64_t

from mazefast._kernels.simd.interface cimport WaveTick


cdef enum:
    CHUNK = 128  # words. They gather on the stack, where nothing else can point


cdef inline void shift_wave(const WaveTick* tick, int64_t first, int64_t end) noexcept nogil:
    cdef uint64_t[CHUNK] reached
    cdef uint64_t* following = tick.following
    cdef const uint64_t* wave = tick.wave
    cdef const uint64_t* allowed = tick.allowed
    cdef const uint64_t* taken = tick.taken
    cdef int64_t i, count
    cdef int four
    while first < end:
        count = min(CHUNK, end - first)
        for i in range(count):
            reached[i] = wave[first + i]
        for four in range(tick.shift_count >> 2):
            for i in range(count):
                reached[i] |= (entered(tick, 4 * four, first + i) | entered(tick, 4 * four + 1, first + i)
                               | entered(tick, 4 * four + 2, first + i) | entered(tick, 4 * four + 3, first + i))
        for i in range(count):
            following[first + i] = reached[i] & allowed[first + i] & ~taken[first + i]
        first += count


cdef inline uint64_t entered(const WaveTick* tick, int number, int64_t word) noexcept nogil:
    """Return the cells of one word that the wave enters by shift `number`.

    This may read beyond the wave, but only for cells that the shift cannot land on.
    """
    cdef const uint64_t* source = tick.wave + word - (tick.shifts[number] >> 6)
    cdef int by = tick.shifts[number] & 63
    word += number * tick.words
    return (source[0] << by | (source - 1)[0] >> 1 >> (63 - by)) & tick.landings[word] & ~tick.barred[word]
