# What a search by tiles keeps between its visits to a tile: the distances on the faces that it shares with its
# neighbors. The rest can be found again from those. Each tile's record holds its low faces, and is made when needed.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from mazefast._kernels.base cimport fill, pop, push, quotient, room_for
from mazefast._kernels.model cimport Ends, Grid, Place, Scratch, begin_search, end_place, left_clean, row_start
from mazefast._kernels.simd.batch cimport Batch, Lane, spot_of, stride_in


cdef struct TileRecord:  # its faces follow it
    double key           # its priority in the queue, or infinity
    int64_t parent       # the tile that gave it that key
    int32_t last_end[2]  # 1 + the last start and goal in it; `scratch.end_chains` lead to the others
    uint8_t heading, is_prefetched
    uint8_t known_faces  # a bit for each of its faces, low and high, that has a distance
    int32_t visits

cdef struct Tiling:
    int64_t counts[3]
    int64_t strides[3]   # tiles are numbered from 1 in reading order, with a spare one at the end of each axis
    int64_t span         # cells from one tile's corner to the next
    int64_t face_size, record_size, record_count
    int first_axis
    uint32_t* numbers    # of each tile's record; 0, a blank one, if it has none
    uint8_t* records


cdef inline int begin_tiling(Tiling* tiling, const Grid* grid, int64_t side, Scratch* scratch) except -1 nogil:
    cdef int64_t count = 1
    cdef int axis
    tiling.span, tiling.first_axis, tiling.face_size = side - 1, 3 - grid.ndim, side * side if grid.ndim == 3 else side
    for axis in reversed(range(3)):
        tiling.counts[axis], tiling.strides[axis] = max(grid.shape[axis] - 2, 0) // tiling.span + 1, count
        count *= tiling.counts[axis] + (axis >= tiling.first_axis)
    tiling.record_size, tiling.record_count = sizeof(TileRecord) + grid.ndim * tiling.face_size * sizeof(double), 1
    tiling.numbers = <uint32_t*>begin_search(scratch, 4 * (count + 1))
    tiling.records = <uint8_t*>room_for(&scratch.tile_records, (count + 1) * tiling.record_size)
    blank(tiling, record_of(tiling, 0))
    return 0


cdef inline void end_tiling(Tiling* tiling, Scratch* scratch) noexcept nogil:
    while scratch.dirty.size:
        tiling.numbers[pop(&scratch.dirty)] = 0
    left_clean(scratch)


cdef inline int64_t tile_holding(const Tiling* tiling, Place place) noexcept nogil:
    """Return the last of the tiles that share the cell at `place`."""
    cdef int64_t tile = 1
    cdef int axis
    for axis in range(tiling.first_axis, 3):
        tile += min(quotient(place.at[axis], tiling.span), tiling.counts[axis] - 1) * tiling.strides[axis]
    return tile


cdef inline Place corner_of(const Tiling* tiling, int64_t tile) noexcept nogil:
    cdef Place corner
    cdef int64_t along
    cdef int axis
    corner.at[0], tile = 0, tile - 1
    for axis in range(tiling.first_axis, 2):
        along = quotient(tile, tiling.strides[axis])
        corner.at[axis], tile = along * tiling.span, tile - along * tiling.strides[axis]
    corner.at[2] = tile * tiling.span
    return corner


cdef inline TileRecord* record_of(const Tiling* tiling, int64_t tile) noexcept nogil:
    return <TileRecord*>(tiling.records + tiling.numbers[tile] * tiling.record_size)


cdef inline void blank(const Tiling* tiling, TileRecord* record) noexcept nogil:
    memset(record, 0, sizeof(TileRecord))
    record.key = INFINITY
    fill(<double*>(record + 1), (3 - tiling.first_axis) * tiling.face_size, INFINITY)


cdef inline TileRecord* own_record(Tiling* tiling, int64_t tile, Scratch* scratch) except NULL nogil:
    if not tiling.numbers[tile]:
        push(&scratch.dirty, tile)
        tiling.numbers[tile], tiling.record_count = <uint32_t>tiling.record_count, tiling.record_count + 1
        blank(tiling, record_of(tiling, tile))
    return record_of(tiling, tile)


cdef inline int file_ends(Tiling* tiling, const Grid* grid, Ends ends, int side, Scratch* scratch) except -1 nogil:
    cdef TileRecord* record
    cdef int64_t i
    for i in range(ends.count):
        record = own_record(tiling, tile_holding(tiling, end_place(grid, ends, i)), scratch)
        push(&scratch.end_chains[side], record.last_end[side])
        record.last_end[side] = <int32_t>(i + 1)
    return 0


cdef struct Face:  # of a tile in a lane. It has `rows` of cells along its last axis
    int64_t owner                # the tile whose record holds it
    int64_t spot, down, across   # of its least cell, and from there to the next row and the next cell
    int64_t rows
    int outer, inner             # the axes along it


cdef inline Face face_of(const Tiling* tiling, const Batch* batch, int lane, int axis, bint is_high) noexcept nogil:
    cdef const Lane* view = &batch.lanes[lane]
    cdef Face face
    face.owner, face.outer, face.inner = view.tile + is_high * tiling.strides[axis], axis == 0, 1 if axis == 2 else 2
    face.down, face.across = stride_in(batch, view, face.outer), stride_in(batch, view, face.inner)
    face.spot = spot_of(batch, lane, view.corner) + is_high * tiling.span * stride_in(batch, view, axis)
    face.rows = batch.sides[face.outer]
    return face


cdef inline double* kept_for(const Tiling* tiling, const Face* face, int axis) noexcept nogil:
    return <double*>(record_of(tiling, face.owner) + 1) + (axis - tiling.first_axis) * tiling.face_size


cdef inline void load_faces(const Tiling* tiling, Batch* batch, int lane) noexcept nogil:
    cdef const double* kept
    cdef double* here
    cdef int64_t row, i, side = batch.sides[2]
    cdef int axis, is_high, known = record_of(tiling, batch.lanes[lane].tile).known_faces
    cdef Face face
    for axis in range(tiling.first_axis, 3):
        for is_high in range(2):
            if not known >> (2 * axis + is_high) & 1:
                continue
            face = face_of(tiling, batch, lane, axis, is_high)
            kept = kept_for(tiling, &face, axis)
            for row in range(face.rows):
                here = batch.distances + face.spot + row * face.down
                for i in range(side):
                    here[i * face.across] = min(here[i * face.across], kept[row * side + i])


cdef inline uint64_t store_face(const Batch* batch, const Face* face, double* kept, double margin,
                                double limit) noexcept nogil:
    """Keep the distances that are lower. Returns a bit for each cell that gains by more than the margin."""
    cdef int64_t row, i, side = batch.sides[2], place = 0, across = face.across
    cdef const double* here
    cdef uint64_t gains = 0
    cdef double distance
    for row in range(face.rows):
        here = batch.distances + face.spot + row * face.down
        for i in range(side):
            distance = here[i * across]
            gains |= <uint64_t>((distance * margin < kept[place]) & (distance <= limit)) << place
            kept[place], place = min(kept[place], distance), place + 1
    return gains


cdef inline void write_field(const Tiling* tiling, const Grid* grid, const Batch* batch, int lane, Place corner,
                             double limit, double* distances) noexcept nogil:
    """Write the distances of the cells that `tile_holding` gives to a tile. If `batch` is NULL, write infinity."""
    cdef int64_t[3] counts, strides
    cdef int64_t layer, row, col, first = 0
    cdef const double* here
    cdef double* out
    cdef int axis
    for axis in range(3):
        counts[axis] = grid.shape[axis] - corner.at[axis]
        counts[axis] = counts[axis] if counts[axis] <= tiling.span + 1 else tiling.span
    if batch != NULL:
        first = spot_of(batch, lane, corner)
        for axis in range(3):
            strides[axis] = stride_in(batch, &batch.lanes[lane], axis)
    for layer in range(counts[0]):
        for row in range(counts[1]):
            out = distances + row_start(grid, corner.at[0] + layer, corner.at[1] + row) + corner.at[2]
            if batch == NULL:
                fill(out, counts[2], INFINITY)
                continue
            here = batch.distances + first + layer * strides[0] + row * strides[1]
            for col in range(counts[2]):
                out[col] = here[col * strides[2]] if here[col * strides[2]] <= limit else INFINITY
