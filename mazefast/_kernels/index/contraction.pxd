# A contraction hierarchy (Geisberger and others, 2008) over the subgoal graph.
#
# Subgoals are taken out one at a time, the least important first. Where the only shortest way between two neighbors
# led through the subgoal, a shortcut replaces it. The arcs that a subgoal has when it goes all lead to more important
# subgoals, and those are the only arcs that a query follows. In dense clutter the last subgoals are too slow to take
# out; they stay, with all their arcs, as the core.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport (Buffer, Heap, Interrupts, Stack, extend, heap_least, heap_pop, heap_push,
                                     poll_interrupt, pop, push)
from mazefast._kernels.index.arrays cimport Arc, Link
from mazefast._kernels.model cimport CUT, FOUR
from mazefast._kernels.square.directions cimport last_sides, next_sides


cdef struct Node:
    Buffer arcs
    double distance    # in the witness search that last reached it
    double wanted      # the length via the subgoal being contracted, while a witness is still sought
    int32_t depth      # of the hierarchy below it
    uint8_t around     # bit d is set if the neighboring cell in direction d is open

cdef struct Graph:
    Node* nodes
    int64_t count
    int rule
    Buffer links
    Buffer headings    # for each end of each link, the directions in which it can set out from there
    Buffer shortcuts   # those needed to take out the subgoal that was tried last
    Heap queue, witnesses
    Stack reached
    Stack order        # of the subgoals taken out
    int64_t work
    Interrupts* interrupts

cdef struct Shortcut:
    Arc one, other

cdef enum:
    WITNESS_WORK = 100  # arcs tried in a witness search; giving up only adds a needless shortcut


cdef inline Arc* arcs_of(const Node* node) noexcept nogil:
    return <Arc*>node.arcs.data


cdef inline int64_t degree_of(const Node* node) noexcept nogil:
    return node.arcs.size // <int64_t>sizeof(Arc)


cdef inline void remove_arc(Node* node, int64_t to) noexcept nogil:
    cdef int64_t i
    for i in range(degree_of(node)):
        if arcs_of(node)[i].to == to:
            arcs_of(node)[i] = arcs_of(node)[degree_of(node) - 1]
            node.arcs.size -= sizeof(Arc)
            return


cdef inline int connect(Graph* graph, Link link, double length, uint8_t from_a, uint8_t from_b) except -1 nogil:
    cdef int32_t number = <int32_t>(graph.headings.size // 2)
    cdef uint8_t* headings = <uint8_t*>extend(&graph.headings, 2)
    headings[link.a > link.b], headings[link.b > link.a] = from_a, from_b
    (<Link*>extend(&graph.links, sizeof(Link)))[0] = link
    (<Arc*>extend(&graph.nodes[link.a].arcs, sizeof(Arc)))[0] = Arc(length, link.b, number)
    (<Arc*>extend(&graph.nodes[link.b].arcs, sizeof(Arc)))[0] = Arc(length, link.a, number)
    return 0


cdef inline uint8_t heading(const Graph* graph, int32_t link, int64_t subgoal, int64_t other) noexcept nogil:
    return graph.headings.data[2 * <int64_t>link + (subgoal > other)]


cdef inline unsigned too_sharp(unsigned headings, unsigned around, int rule) noexcept nogil:
    """Return the directions in which no shortest path leaves a subgoal, if the path came along these headings."""
    cdef unsigned straight = headings & 15, diagonal = headings >> 4, sides = around & 15
    cdef unsigned square = 15 if rule >= CUT else around >> 4  # diagonals across which a right angle can be cut
    if rule == FOUR:
        return headings
    return (headings | diagonal | last_sides(diagonal) | (straight | next_sides(straight)) << 4
            | last_sides(straight & square) | (next_sides(straight) & square)
            | (next_sides(diagonal & sides) | (last_sides(diagonal) & sides)) << 4)


cdef inline int witness_search(Graph* graph, int64_t source, int64_t avoided, double bound,
                               int64_t sought) except -1 nogil:
    """Search a little way from `source`, avoiding one subgoal, until `sought` subgoals are as near as wanted."""
    cdef Node* nodes = graph.nodes
    cdef Node* node
    cdef Arc arc
    cdef double distance
    cdef int64_t i, enough = graph.work + WITNESS_WORK
    graph.witnesses.size = 0
    nodes[source].distance = nodes[avoided].distance = 0
    push(&graph.reached, source)
    heap_push(&graph.witnesses, 0, source)
    while graph.witnesses.size and sought and graph.work < enough:
        distance = heap_least(&graph.witnesses)
        node = &nodes[heap_pop(&graph.witnesses)]
        if distance > node.distance:
            continue
        graph.work += degree_of(node)
        for i in range(degree_of(node)):
            arc = arcs_of(node)[i]
            arc.length += distance
            if arc.length <= bound and arc.length < nodes[arc.to].distance:
                sought -= arc.length <= nodes[arc.to].wanted < nodes[arc.to].distance
                nodes[arc.to].distance = arc.length
                push(&graph.reached, arc.to)
                heap_push(&graph.witnesses, arc.length, arc.to)
    nodes[avoided].distance = INFINITY
    return 0


cdef inline bint has_witness(Graph* graph, const Node* node) noexcept nogil:
    """Return True if the last witness search came near enough to a subgoal, or to one of its neighbors."""
    cdef int64_t i
    if node.distance <= node.wanted:
        return True
    for i in range(degree_of(node)):
        if graph.nodes[arcs_of(node)[i].to].distance + arcs_of(node)[i].length <= node.wanted:
            graph.work += i // 4
            return True
    graph.work += degree_of(node) // 4
    return False


cdef inline double importance(Graph* graph, int64_t subgoal) except -1 nogil:
    """List the shortcuts that taking a subgoal out would need, and say how late it should go."""
    cdef Node* node = &graph.nodes[subgoal]
    cdef Arc* arcs = arcs_of(node)
    cdef int64_t i, j, sought, degree = degree_of(node), work = graph.work
    cdef unsigned sharp
    cdef Shortcut* shortcut
    cdef double bound
    graph.shortcuts.size = 0
    for i in range(1, degree):
        bound, sought = 0, 0
        sharp = too_sharp(heading(graph, arcs[i].link, subgoal, arcs[i].to), node.around, graph.rule)
        for j in range(i):
            if not sharp & heading(graph, arcs[j].link, subgoal, arcs[j].to):
                graph.nodes[arcs[j].to].wanted = arcs[i].length + arcs[j].length
                bound = max(bound, arcs[i].length + arcs[j].length)
                sought += 1
        graph.work += i // 4
        if not sought:
            continue
        witness_search(graph, arcs[i].to, subgoal, bound, sought)
        for j in range(i):
            if graph.nodes[arcs[j].to].wanted and not has_witness(graph, &graph.nodes[arcs[j].to]):
                shortcut = <Shortcut*>extend(&graph.shortcuts, sizeof(Shortcut))
                shortcut.one, shortcut.other = arcs[i], arcs[j]
            graph.nodes[arcs[j].to].wanted = 0
        while graph.reached.size:
            graph.nodes[pop(&graph.reached)].distance = INFINITY
    poll_interrupt(graph.interrupts, 16 + graph.work - work)
    return 0.5 * node.depth + 0.1 * degree + 4.0 * (graph.shortcuts.size // <int64_t>sizeof(Shortcut)) / max(degree, 1)


cdef inline int contract_node(Graph* graph, int64_t subgoal) except -1 nogil:
    cdef Node* node = &graph.nodes[subgoal]
    cdef Node* neighbor
    cdef Arc one, other
    cdef int64_t i
    for i in range(degree_of(node)):
        neighbor = &graph.nodes[arcs_of(node)[i].to]
        remove_arc(neighbor, subgoal)
        neighbor.depth = max(neighbor.depth, node.depth + 1)
    for i in range(graph.shortcuts.size // <int64_t>sizeof(Shortcut)):
        one, other = (<Shortcut*>graph.shortcuts.data)[i].one, (<Shortcut*>graph.shortcuts.data)[i].other
        remove_arc(&graph.nodes[one.to], other.to)  # any arc there is longer, or it would have been a witness
        remove_arc(&graph.nodes[other.to], one.to)
        connect(graph, Link(one.to, other.to, one.link, other.link), one.length + other.length,
                heading(graph, one.link, one.to, subgoal), heading(graph, other.link, other.to, subgoal))
    return 0


cdef inline int contract(Graph* graph, int64_t budget, uint8_t* in_core) except -1 nogil:
    """Take out subgoals until none is left or the work passes `budget`, and clear `in_core` for each."""
    cdef int64_t subgoal
    cdef double priority
    for subgoal in range(graph.count):
        graph.nodes[subgoal].distance = INFINITY
    for subgoal in range(graph.count):
        if graph.work < budget:
            heap_push(&graph.queue, importance(graph, subgoal), subgoal)
    while graph.queue.size and graph.work < budget:
        subgoal = heap_pop(&graph.queue)
        priority = importance(graph, subgoal)  # it may have risen since it was queued
        if priority > heap_least(&graph.queue):
            heap_push(&graph.queue, priority, subgoal)
        else:
            contract_node(graph, subgoal)
            in_core[subgoal] = False
            push(&graph.order, subgoal)
    return 0


cdef inline void release_graph(Graph* graph) noexcept nogil:
    cdef int64_t subgoal
    for subgoal in range(graph.count):
        free(graph.nodes[subgoal].arcs.data)
    free(graph.nodes)
    free(graph.links.data)
    free(graph.headings.data)
    free(graph.shortcuts.data)
    free(graph.queue.items)
    free(graph.witnesses.items)
    free(graph.reached.data)
    free(graph.order.data)
