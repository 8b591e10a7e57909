# A shortest path through a lattice maze with few loops. Its short dead ends are filled (doors.pxd), the corridors
# between the junctions that are left are measured (walkers.pxd), and Dijkstra's algorithm runs on those junctions.
# Then the corridors of the answer are walked again, leaving a trail.

from libc.stdint cimport UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from mazefast._kernels.base cimport (bit, count_bits, extend, highest_bit, load_word, lowest_bit,
                                     poll_interrupt, room_for, take_lowest)
from mazefast._kernels.model cimport FOUR, Grid, Query, Route, Scratch, is_open
from mazefast._kernels.simd.corridors.doors cimport (BAND, MAX_END_ROOMS, Doors, begin_doors, bytes_for_doors,
                                                     count_junctions, exits_of, fill_band, pack_band, spare)
from mazefast._kernels.simd.corridors.walkers cimport (STATE_AT, WALKERS, Walkers, begin_walkers, block_of,
                                                       bytes_for_walkers, leaving, length_of, stop_at, stopped, walk,
                                                       walk_with_trails)
from mazefast._kernels.simd.interface cimport FOUND, GAVE_UP, NOT_FOUND, simd
from mazefast._kernels.square.directions cimport Point, cell_of, end_point, moved
from mazefast._kernels.square.lattice.rooms cimport Lattice, all_posts_stand, is_door, lattice_near
from mazefast._kernels.square.legs cimport add_leg


cdef enum:
    ROOMS_PER_JUNCTION = 60  # With fewer, the maze has too many loops, and a search from room to room is quicker.
    GAP = 4                  # between two corridors in a trail

cdef struct Corridor:
    uint32_t to
    uint32_t length  # shifted up by 2, with the heading that leads back from the other end; 0 for none

cdef struct Junction:
    Corridor corridors[4]
    uint32_t distance  # from the goal
    uint16_t row, col
    uint8_t unwalked   # a bit for each of its exits
    uint8_t heading    # toward the goal

cdef struct Waiting:  # an entry in a bucket of the queue
    uint32_t junction, distance, following

cdef struct Network:
    Doors doors
    Walkers walkers
    uint8_t* bitmap    # of the junctions
    uint32_t* ranks    # for each of its words that has one, the number of the first
    Junction* junctions
    int64_t count, total_length
    Point ends[MAX_END_ROOMS]  # the rooms of the start, and then those of the goal
    int start_count, end_count


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Return FOUND, NOT_FOUND or GAVE_UP. The two ends must not share a room."""
    cdef Lattice lattice = lattice_near(grid, end_point(query.starts, 0))
    cdef Network network
    cdef Doors* doors = &network.doors
    doors.first, network.end_count = lattice.first, 0
    doors.rows, doors.cols = (grid.shape[1] + 1 - lattice.first.row) // 2, (grid.shape[2] + 1 - lattice.first.col) // 2
    network.start_count = add_end(&network, grid, lattice, end_point(query.starts, 0))
    if not (lattice.span == 2 and network.start_count and add_end(&network, grid, lattice, end_point(query.goals, 0))):
        return GAVE_UP
    cdef int64_t door_bytes = bytes_for_doors(doors), walker_bytes = bytes_for_walkers(&network.walkers, doors)
    cdef int64_t bitmap_bytes = (doors.rows + 1) * doors.width
    cdef uint8_t* block = <uint8_t*>room_for(&scratch.bit_planes, door_bytes + walker_bytes + 2 * bitmap_bytes + 128)
    block += -<size_t>block & 63
    network.bitmap = block + door_bytes + walker_bytes
    network.ranks = <uint32_t*>(network.bitmap + bitmap_bytes)
    begin_doors(doors, block)
    if not (all_posts_stand(grid, lattice) and fill_dead_ends(&network, grid, scratch)):
        return GAVE_UP
    begin_walkers(&network.walkers, doors, simd(grid), block + door_bytes, network.bitmap)
    if not list_junctions(&network, scratch):
        return GAVE_UP
    route.accelerator = "corridors"
    measure_corridors(&network, scratch)
    cdef const Junction* start = nearest_start(&network, scratch)
    if start.distance == UINT32_MAX:
        return NOT_FOUND
    write_route(&network, grid, query, start, scratch, route)
    return FOUND


cdef inline int add_end(Network* network, const Grid* grid, Lattice lattice, Point end) noexcept nogil:
    """List the room of an end, or the open rooms beside its door, and return how many."""
    cdef int heading, before = network.end_count
    cdef Point cell
    for heading in range(4 if is_door(lattice, end) else 1):
        cell = moved(end, heading, is_door(lattice, end))
        if not is_door(lattice, cell) and is_open(grid.bitmap, cell_of(grid.bitmap, cell)):
            network.ends[network.end_count] = Point(cell.row >> 1, cell.col >> 1)
            network.end_count += 1
    return network.end_count - before


cdef inline bint fill_dead_ends(Network* network, const Grid* grid, Scratch* scratch) except -1 nogil:
    """Pack the doors and fill the short dead ends. Return False as soon as a band shows that many loops are left."""
    cdef Doors* doors = &network.doors
    cdef int64_t band
    cdef int i
    for i in range(network.end_count):
        spare(doors, network.ends[i], i)
    for band in range(0, doors.rows + BAND + 1, 32):
        pack_band(doors, grid, band)
        fill_band(doors, band)
        if (band == BAND or band & (8 * BAND - 1) == 5 * BAND) and band < doors.rows and (
                ROOMS_PER_JUNCTION * count_junctions(doors, band - 20, band - 4) > 16 * doors.cols):
            return False
        poll_interrupt(&scratch.interrupts, 4 * doors.cols)
    return True


cdef inline bint list_junctions(Network* network, Scratch* scratch) except -1 nogil:
    """Number the junctions and the ends in reading order. Return False if there are too many."""
    cdef const Doors* doors = &network.doors
    cdef int64_t words = doors.width >> 3, i, busy = 0, row, col
    cdef uint32_t* busy_words = network.ranks + doors.rows * words
    cdef Junction* junction
    cdef uint64_t bits
    cdef Point room
    for i in range(network.end_count):
        room = network.ends[i]
        stop_at(&network.walkers, room)
        network.bitmap[room.row * doors.width + (room.col >> 3)] |= 1 << (room.col & 7)
    for i in range(doors.rows * words):
        busy_words[busy], busy = <uint32_t>i, busy + (load_word(network.bitmap + 8 * i) != 0)
    network.count = 0
    for i in range(busy):
        network.ranks[busy_words[i]] = <uint32_t>network.count
        network.count += count_bits(load_word(network.bitmap + 8 * <int64_t>busy_words[i]))
    if ROOMS_PER_JUNCTION * network.count > 2 * doors.rows * doors.cols:
        return False
    junction = network.junctions = <Junction*>room_for(&scratch.junctions, (network.count + 8) * sizeof(Junction))
    memset(junction, 0, (network.count + 8) * sizeof(Junction))
    for i in range(busy):
        bits, row = load_word(network.bitmap + 8 * <int64_t>busy_words[i]), busy_words[i] // <uint32_t>words
        while bits:
            col = 64 * (busy_words[i] - row * words) + take_lowest(&bits)
            junction.row, junction.col, junction.distance = <uint16_t>row, <uint16_t>col, UINT32_MAX
            junction.unwalked, junction = exits_of(doors, row, col), junction + 1
    return True


cdef inline int64_t junction_at(const Network* network, int64_t row, int64_t col) noexcept nogil:
    """Return the number of the junction in a room, or -1."""
    cdef int64_t word = row * (network.doors.width >> 3) + (col >> 6)
    cdef uint64_t bits = load_word(network.bitmap + 8 * word)
    return network.ranks[word] + count_bits(bits & (bit(col & 63) - 1)) if bits >> (col & 63) & 1 else -1


cdef inline int measure_corridors(Network* network, Scratch* scratch) except -1 nogil:
    """Walk from every exit of every junction.

    The junctions are taken from eight bands in turn, so that a corridor is seldom walked from both ends at once.
    """
    cdef Walkers* walkers = &network.walkers
    cdef uint32_t[WALKERS] origins
    cdef int64_t eighth = (network.count + 7) // 8, turn = 0, walking = 0, number = 0
    cdef Junction* junction
    cdef uint64_t halted
    cdef int i, heading
    network.total_length = 0
    for i in range(WALKERS):
        walkers.words[i] = walkers.idle
    while walking or turn < 8 * eighth:
        halted = stopped(walkers)
        while halted:
            i = take_lowest(&halted)
            if walkers.words[i] != walkers.idle:
                note_corridor(network, origins[i], walkers.words[i])
                walkers.words[i], walking = walkers.idle, walking - 1
            while turn < 8 * eighth:
                number = (turn & 7) * eighth + (turn >> 3)
                junction = &network.junctions[number]
                if junction.unwalked:
                    heading = lowest_bit(junction.unwalked)
                    junction.unwalked ^= 1 << heading
                    origins[i], walking = <uint32_t>number << 2 | heading, walking + 1
                    walkers.words[i] = leaving(walkers, junction.row, junction.col, heading, 1)
                    break
                turn += 1
        walk(walkers)
        poll_interrupt(&scratch.interrupts, 64)
    return 0


cdef inline void note_corridor(Network* network, uint32_t origin, uint64_t walker) noexcept nogil:
    """Record the corridor that a walker has come to the end of, unless that is a dead end."""
    cdef uint32_t pitch = <uint32_t>network.walkers.pitch, row = block_of(walker) // pitch
    cdef int64_t to = junction_at(network, 2 * row + (walker >> 63),
                                  2 * (block_of(walker) - row * pitch) + (walker >> 62 & 1))
    cdef int back = (walker >> STATE_AT & 3) ^ 2
    if to >= 0:
        network.junctions[origin >> 2].corridors[origin & 3] = Corridor(<uint32_t>to, length_of(walker) << 2 | back)
        network.junctions[to].corridors[back] = Corridor(origin >> 2, length_of(walker) << 2 | (origin & 3))
        network.junctions[to].unwalked &= ~(1 << back)
        network.total_length += length_of(walker)


cdef inline const Junction* nearest_start(Network* network, Scratch* scratch) except NULL nogil:
    """Run Dijkstra's algorithm from the goal, and return the nearer of the start's rooms.

    Its buckets are a fraction of a mean corridor wide. A junction that improves within one is simply taken again.
    """
    cdef int shift = highest_bit(network.total_length // network.count // 4 | 1), i, heading
    cdef int64_t size = 4 * ((network.total_length >> shift) + 2), bucket = 0, waiting = 0
    cdef uint32_t* heads = <uint32_t*>memset(room_for(&scratch.bucket, size), 0, size)
    cdef Junction* starts[2]
    cdef Junction* junction
    cdef Corridor corridor
    cdef uint32_t distance
    cdef Waiting entry
    scratch.bucket_pool.size = 0
    extend(&scratch.bucket_pool, sizeof(Waiting))
    for i in range(network.end_count):
        junction = &network.junctions[junction_at(network, network.ends[i].row, network.ends[i].col)]
        if i < network.start_count:
            starts[i] = starts[1] = junction
        else:
            waiting += enqueue(network, <uint32_t>(junction - network.junctions), 0, heads, scratch)
    while waiting and bucket << shift < min(starts[0].distance, starts[1].distance):
        if not heads[bucket]:
            bucket += 1
            continue
        entry = (<Waiting*>scratch.bucket_pool.data)[heads[bucket]]
        heads[bucket], waiting, junction = entry.following, waiting - 1, &network.junctions[entry.junction]
        for heading in range(4 if entry.distance == junction.distance else 0):
            corridor = junction.corridors[heading]
            distance = entry.distance + (corridor.length >> 2)
            if (corridor.length != 0) & (distance < network.junctions[corridor.to].distance):
                network.junctions[corridor.to].heading = corridor.length & 3
                waiting += enqueue(network, corridor.to, distance, heads + (distance >> shift), scratch)
        poll_interrupt(&scratch.interrupts, 4)
    return starts[starts[1].distance < starts[0].distance]


cdef inline int enqueue(Network* network, uint32_t junction, uint32_t distance, uint32_t* head,
                        Scratch* scratch) except -1 nogil:
    cdef uint32_t number = <uint32_t>(scratch.bucket_pool.size // sizeof(Waiting))
    (<Waiting*>extend(&scratch.bucket_pool, sizeof(Waiting)))[0] = Waiting(junction, distance, head[0])
    network.junctions[junction].distance, head[0] = distance, number
    return 1


cdef inline int write_route(Network* network, const Grid* grid, const Query* query, const Junction* start,
                            Scratch* scratch, Route* route) except -1 nogil:
    cdef Walkers* walkers = &network.walkers
    cdef uint8_t* trail = <uint8_t*>room_for(&scratch.spare_steps, start.distance + GAP * (network.count + 2))
    cdef const Junction* junction = start
    cdef int64_t used = GAP, i, length  # An idle walker spoils the first bytes.
    cdef uint64_t halted = stopped(walkers)
    cdef uint8_t* steps
    while junction.distance or halted != bit(WALKERS) - 1:
        while halted and junction.distance:
            trail[used] = junction.heading
            walkers.words[take_lowest(&halted)] = leaving(walkers, junction.row, junction.col, junction.heading,
                                                          used + 1)
            used += (junction.corridors[junction.heading].length >> 2) + GAP
            junction = &network.junctions[junction.corridors[junction.heading].to]
        walk_with_trails(walkers, simd(grid), trail)
        halted = stopped(walkers)
        poll_interrupt(&scratch.interrupts, 64)
    route.first = cell_of(grid.bitmap, end_point(query.starts, 0))
    add_leg(&route.steps, end_point(query.starts, 0), cell_of_junction(network, start), FOUR)
    steps, junction = <uint8_t*>extend(&route.steps, 2 * <int64_t>start.distance), start
    while junction.distance:
        trail, length = trail + GAP, junction.corridors[junction.heading].length >> 2
        for i in range(length):
            steps[2 * i] = steps[2 * i + 1] = trail[i]
        steps, trail = steps + 2 * length, trail + length
        junction = &network.junctions[junction.corridors[junction.heading].to]
    return add_leg(&route.steps, cell_of_junction(network, junction), end_point(query.goals, 0), FOUR)


cdef inline Point cell_of_junction(const Network* network, const Junction* junction) noexcept nogil:
    return Point(2 * junction.row + network.doors.first.row, 2 * junction.col + network.doors.first.col)
