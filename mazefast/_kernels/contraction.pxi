# A contraction hierarchy over the corner graph.
#
# Corners are taken out one at a time, the least important first. Where the only shortest way between two neighbours
# led through the corner, a shortcut replaces it. The arcs that a corner has when it goes all lead to more important
# corners, and those are the only arcs that a query follows. In dense clutter the last corners are too dear to take
# out; they stay, with all their arcs, as the core.

cdef struct Arc:
    double length
    int32_t to
    int32_t link

cdef struct Link:  # what an arc stands for: a leg from a to b, or the links a-middle and middle-b
    int32_t a, b
    int32_t first, second  # LEG in both; or, once it is spelt out, minus the number of its steps and where they are

cdef struct Node:
    Buffer arcs
    double distance    # in the witness search that last reached it
    double wanted      # the length via the corner being contracted, while a way round is still sought
    int32_t depth      # of the hierarchy below it

cdef struct Graph:
    Node* nodes
    int64_t count
    Buffer links
    Buffer shortcuts   # those that the corner last tried needs
    Heap queue, witnesses
    Stack reached
    int64_t work
    Pulse* pulse

cdef struct Shortcut:
    Arc one, other

cdef enum:
    LEG = -1
    WITNESS_REACH = 60  # corners settled in a search for a way round; giving up only adds a needless shortcut


cdef inline Arc* arcs_of(const Node* node) noexcept nogil:
    return <Arc*>node.arcs.data


cdef inline int64_t degree_of(const Node* node) noexcept nogil:
    return node.arcs.size // <int64_t>sizeof(Arc)


cdef void remove_arc(Node* node, int64_t to) noexcept nogil:
    cdef int64_t i
    for i in range(degree_of(node)):
        if arcs_of(node)[i].to == to:
            arcs_of(node)[i] = arcs_of(node)[degree_of(node) - 1]
            node.arcs.size -= sizeof(Arc)
            return


cdef int connect(Graph* graph, int32_t a, int32_t b, double length, int32_t first, int32_t second) except -1 nogil:
    cdef Link* link = <Link*>extend(&graph.links, sizeof(Link))
    cdef Arc arc
    link.a, link.b, link.first, link.second = a, b, first, second
    arc.length, arc.link = length, <int32_t>(link - <Link*>graph.links.data)
    arc.to = b
    (<Arc*>extend(&graph.nodes[a].arcs, sizeof(Arc)))[0] = arc
    arc.to = a
    (<Arc*>extend(&graph.nodes[b].arcs, sizeof(Arc)))[0] = arc
    return 0


cdef int seek_witnesses(Graph* graph, int64_t source, int64_t avoided, double bound, int64_t sought) except -1 nogil:
    """Search from `source` for ways that avoid one corner, and clear `wanted` on each corner that has one."""
    cdef Node* nodes = graph.nodes
    cdef Node* node
    cdef Arc arc
    cdef double distance
    cdef int64_t i, settled = 0
    graph.witnesses.size = 0
    nodes[source].distance = nodes[avoided].distance = 0
    push(&graph.reached, source)
    push(&graph.reached, avoided)
    heap_push(&graph.witnesses, 0, source)
    while graph.witnesses.size and sought and settled < WITNESS_REACH:
        distance = heap_least(&graph.witnesses)
        node = &nodes[heap_pop(&graph.witnesses)]
        if distance > node.distance:
            continue
        settled += 1
        graph.work += degree_of(node)
        for i in range(degree_of(node)):
            arc = arcs_of(node)[i]
            arc.length += distance
            if arc.length <= bound and arc.length < nodes[arc.to].distance:
                nodes[arc.to].distance = arc.length
                push(&graph.reached, arc.to)
                heap_push(&graph.witnesses, arc.length, arc.to)
                if arc.length <= nodes[arc.to].wanted:
                    nodes[arc.to].wanted = 0
                    sought -= 1
    while graph.reached.size:
        nodes[pop(&graph.reached)].distance = INFINITY
    return 0


cdef double importance(Graph* graph, int64_t corner) except -1 nogil:
    """List the shortcuts that taking a corner out would need, and say how late it should go."""
    cdef Node* node = &graph.nodes[corner]
    cdef Arc* arcs = arcs_of(node)
    cdef int64_t i, j, degree = degree_of(node), work = graph.work
    cdef Shortcut* shortcut
    cdef double bound
    graph.shortcuts.size = 0
    for i in range(1, degree):
        bound = 0
        for j in range(i):
            graph.nodes[arcs[j].to].wanted = arcs[i].length + arcs[j].length
            bound = max(bound, arcs[i].length + arcs[j].length)
        seek_witnesses(graph, arcs[i].to, corner, bound, i)
        for j in range(i):
            if graph.nodes[arcs[j].to].wanted:
                graph.nodes[arcs[j].to].wanted = 0
                shortcut = <Shortcut*>extend(&graph.shortcuts, sizeof(Shortcut))
                shortcut.one, shortcut.other = arcs[i], arcs[j]
        graph.work += i
    beat(graph.pulse, 16 + graph.work - work)
    return node.depth + 4.0 * (graph.shortcuts.size // <int64_t>sizeof(Shortcut)) / max(degree, 1)


cdef int take_out(Graph* graph, int64_t corner) except -1 nogil:
    cdef Node* node = &graph.nodes[corner]
    cdef Node* neighbour
    cdef Shortcut shortcut
    cdef int64_t i
    for i in range(degree_of(node)):
        neighbour = &graph.nodes[arcs_of(node)[i].to]
        remove_arc(neighbour, corner)
        neighbour.depth = max(neighbour.depth, node.depth + 1)
    for i in range(graph.shortcuts.size // <int64_t>sizeof(Shortcut)):
        shortcut = (<Shortcut*>graph.shortcuts.data)[i]
        remove_arc(&graph.nodes[shortcut.one.to], shortcut.other.to)  # any arc there is longer, or it was a witness
        remove_arc(&graph.nodes[shortcut.other.to], shortcut.one.to)
        connect(graph, shortcut.one.to, shortcut.other.to, shortcut.one.length + shortcut.other.length,
                shortcut.one.link, shortcut.other.link)
    return 0


cdef int contract(Graph* graph, int64_t budget, uint8_t* in_core) except -1 nogil:
    """Take out corners until none is left or the work passes `budget`, and clear `in_core` for each."""
    cdef int64_t corner
    cdef double priority
    for corner in range(graph.count):
        graph.nodes[corner].distance = INFINITY
    for corner in range(graph.count):
        if graph.work < budget:
            heap_push(&graph.queue, importance(graph, corner), corner)
    while graph.queue.size and graph.work < budget:
        corner = heap_pop(&graph.queue)
        priority = importance(graph, corner)  # it may have risen since it was queued
        if priority > heap_least(&graph.queue):
            heap_push(&graph.queue, priority, corner)
        else:
            take_out(graph, corner)
            in_core[corner] = False
    return 0


cdef void release_graph(Graph* graph) noexcept nogil:
    cdef int64_t corner
    for corner in range(graph.count):
        free(graph.nodes[corner].arcs.data)
    free(graph.nodes)
    free(graph.links.data)
    free(graph.shortcuts.data)
    free(graph.queue.items)
    free(graph.witnesses.items)
    free(graph.reached.data)
