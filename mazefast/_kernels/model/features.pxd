# What a map has and a query asks for, as one set of bits.
#
# Each accelerator lists those that it supports, and is passed over if there is any other. So a new feature needs only a
# new bit: it goes to the general searches until an accelerator is taught it, and is never silently ignored.

cdef enum:  # in `Query.flags`. The first three are as in _grid/codes.py
    TRACE = 1 << 0
    TOWARD_GOAL = 1 << 1     # depth-first search prefers the step that lands nearest a goal
    CHECKED = 1 << 2         # only in a call: its ends are checked, and may be several
    BACKWARD = 1 << 3        # follow steps in reverse: the real route runs from the goals to the starts
    BOTH_ENDS = 1 << 4       # breadth-first and depth-first search set out from the goals too
    HEURISTIC = 1 << 5       # without it, A* is Dijkstra's algorithm
    MANY_ENDS = 1 << 6       # other than one start and one goal
    FIELD = 1 << 7           # there is no goal, and every distance up to the limit is wanted
    INITIAL = 1 << 8         # each start has a distance of its own
    CONTINUOUS = 1 << 9      # a field of lines in any direction, not of steps
    TINY_COSTS = 1 << 10     # the path costs so little that a trifle charged for each free step could change it

cdef enum:  # in `Grid.features`
    DIAGONALS = 1 << 16
    OBLONG_CELLS = 1 << 17   # or diagonal steps shorter than one straight step, or longer than two
    CELL_COSTS = 1 << 18
    EDGE_COSTS = 1 << 19
    VOLUME = 1 << 20
    OTHER_MOVES = 1 << 21    # hexagons, or a list of offsets
    SEAMS = 1 << 22
    GENERAL_ONLY = 1 << 23   # for tests: MAZEFAST_ACCELERATORS=off
    UNEVEN_CELLS = 1 << 24   # a step's length depends on where it is
    OTHER_DIAGONALS = 1 << 25  # as long as one to two straight steps, but not as long as they look
    ANY_SQUARES = DIAGONALS | OTHER_DIAGONALS | OBLONG_CELLS | CELL_COSTS | EDGE_COSTS
    ANY_MAP = ANY_SQUARES | VOLUME | OTHER_MOVES | SEAMS | GENERAL_ONLY | UNEVEN_CELLS
