# LaCAM (Okumura, 2023): depth-first search over configurations, each of which gives every agent a cell. PIBT proposes
# the next one. On each further visit to a configuration, the steps of its first few agents are fixed in a new way,
# until all ways for all agents have been tried. So the search is complete.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from mazefast._kernels.agents.fleet cimport WAIT, Fleet, random_below
from mazefast._kernels.agents.pibt cimport Turn, begin_tick, claim, end_tick, move_all, reorder
from mazefast._kernels.base cimport WORK_BETWEEN_CHECKS, Stack, bit, count_bits, hash_of, lowest_bit, pop, push, zeroed


cdef enum:  # as in _grid/codes.py
    SEARCHING, SOLVED, IMPOSSIBLE

cdef enum:
    RESTART_ODDS = 1000  # once in so many returns to a known configuration, the search goes back to the first
    BLOCK_BYTES = 1 << 21

cdef struct Node:  # the agents' cells follow it, and then their order
    Node* parent
    Node* same_slot
    uint64_t hash
    uint64_t tried   # ways of fixing the first `fixed` agents
    int32_t fixed
    int32_t tick, away

cdef struct Lacam:
    Stack open       # of nodes
    Stack blocks     # of memory for them
    char* unused
    int64_t room, node_bytes, node_count
    Node** slots     # a hash table of all of them
    int slot_bits
    Node* root
    Node* last       # the goal, once it is found


cdef inline void release(Lacam* search) noexcept nogil:
    while search.blocks.size:
        free(<void*>pop(&search.blocks))
    free(search.blocks.data)
    free(search.open.data)
    free(search.slots)
    search.blocks.data = search.open.data = NULL
    search.slots = NULL


cdef inline int32_t* cells_of(const Node* node) noexcept nogil:
    return <int32_t*>(node + 1)


cdef inline int begin(Lacam* search, Fleet* fleet, const int32_t* starts, const int32_t* order) except -1 nogil:
    search.node_bytes = sizeof(Node) + 8 * fleet.count
    memcpy(cells_of(spare_node(search)), starts, 4 * fleet.count)
    search.root = node_for(search, fleet, NULL, order)
    return push(&search.open, <int64_t>search.root)


cdef inline int go_on(Lacam* search, Fleet* fleet, Turn* turns) except -1 nogil:
    """Search for a few milliseconds, so that Python can check the clock. Return SEARCHING, SOLVED or IMPOSSIBLE."""
    cdef Node* node
    cdef Node* reached
    cdef bint is_valid
    while fleet.interrupts.work < 2 * WORK_BETWEEN_CHECKS:
        if not search.open.size:
            return IMPOSSIBLE
        node = <Node*>search.open.data[search.open.size - 1]
        if not node.away:
            search.last = node
            return SOLVED
        if node.fixed > fleet.count:
            pop(&search.open)
            continue
        reached = spare_node(search)
        begin_tick(fleet, cells_of(node))
        is_valid = fix_next_way(fleet, node) and move_all(fleet, turns, cells_of(node) + fleet.count)
        end_tick(fleet, cells_of(reached))
        if is_valid:
            reached = node_for(search, fleet, node, cells_of(node) + fleet.count)
            if reached.tried + reached.fixed and not random_below(fleet, RESTART_ODDS):
                reached = search.root
            if reached != node and reached.fixed <= fleet.count:
                push(&search.open, <int64_t>reached)
        fleet.interrupts.work += 8 * fleet.count
    return SEARCHING


cdef inline bint fix_next_way(Fleet* fleet, Node* node) noexcept nogil:
    """Fix the steps of a node's first agents in the next untried way, and return False if those steps collide.

    The number of a way has a digit for each fixed agent, which picks its step.
    """
    cdef const int32_t* order = cells_of(node) + fleet.count
    cdef uint64_t way = node.tried, ways = 1, steps, choices, _
    cdef bint is_valid = True
    cdef int32_t i
    for i in reversed(range(node.fixed)):
        steps = fleet.sites[cells_of(node)[order[i]]].steps | bit(WAIT)
        choices = count_bits(steps)
        for _ in range((way + hash_of(node.hash + i, 16)) % choices):
            steps &= steps - 1
        way, ways, is_valid = way // choices, ways * choices, is_valid and claim(fleet, order[i], lowest_bit(steps))
    node.tried += 1
    if node.tried == ways:
        node.tried, node.fixed = 0, node.fixed + 1
    return is_valid


cdef inline Node* spare_node(Lacam* search) except NULL nogil:
    """Return the memory where the next node goes, if that node is kept."""
    cdef int64_t count = min(search.node_count + 16, BLOCK_BYTES // search.node_bytes + 1)
    if not search.room:
        push(&search.blocks, 0)
        search.unused, search.room = <char*>zeroed(count * search.node_bytes), count
        search.blocks.data[search.blocks.size - 1] = <int64_t>search.unused
    return <Node*>search.unused


cdef inline Node* node_for(Lacam* search, const Fleet* fleet, Node* parent, const int32_t* order) except NULL nogil:
    """Return the known node that has the spare node's cells. If there is none, keep the spare node and return it."""
    cdef Node* node = <Node*>search.unused
    cdef const int32_t* cells = cells_of(node)
    cdef uint64_t total = 0
    cdef uint32_t i, cell
    for i in range(<uint32_t>fleet.count):
        cell = cells[i]
        total += <uint64_t><uint32_t>(cell + i * 0x9E3779B9U) * <uint32_t>((cell << 13) + i * 0x85EBCA6BU + 1)
    if search.node_count >= (bit(search.slot_bits) >> 1):
        grow_slots(search)
    cdef Node** slot = &search.slots[hash_of(total, search.slot_bits)]
    cdef Node* known = slot[0]
    while known != NULL:
        if known.hash == total and not memcmp(cells_of(known), cells, 4 * fleet.count):
            return known
        known = known.same_slot
    node.parent, node.same_slot, node.hash, node.tick = parent, slot[0], total, 0 if parent == NULL else parent.tick + 1
    node.away, slot[0] = reorder(fleet, cells, order, cells_of(node) + fleet.count), node
    search.unused += search.node_bytes
    search.room, search.node_count = search.room - 1, search.node_count + 1
    return node


cdef inline int grow_slots(Lacam* search) except -1 nogil:
    cdef int bits = search.slot_bits + 3
    cdef Node** slots = <Node**>zeroed(sizeof(Node*) << bits)
    cdef Node* node
    cdef uint64_t i
    if search.slots != NULL:
        for i in range(bit(search.slot_bits)):
            while search.slots[i] != NULL:
                node = search.slots[i]
                search.slots[i], node.same_slot = node.same_slot, slots[hash_of(node.hash, bits)]
                slots[hash_of(node.hash, bits)] = node
    free(search.slots)
    search.slots, search.slot_bits = slots, bits
    return 0
