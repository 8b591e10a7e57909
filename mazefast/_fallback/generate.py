"""Maze generators. Every draw has its twin, in the same order, in _kernels/generate.pyx, which explains the canvas."""

import numpy as np

from .._grid.codes import HEX_MARGIN, Bits

CARVED, SOLID, UNVISITED, FRINGE, SEAM = range(5)
WORD = 2**64 - 1


class Canvas:
    def __init__(self, canvas: Bits, shape: str, seed: int) -> None:
        self.cells, self.state = canvas.reshape(-1).data, seed
        self.width = width = canvas.shape[1]
        self.shear = int(shape == "hex")
        self.rows, self.cols = (len(canvas) - 3) // 2, (width - self.shear * HEX_MARGIN) // 2
        self.slanted_cols = self.cols + self.shear * ((self.rows - 1) // 2)
        self.offsets = (-1, -width, 1, width, width - 1, 1 - width)[: 6 if self.shear else 4]
        self.rooms: list[int] = [
            (2 * row + 2) * width + 2 * (col - self.shear * (row // 2)) + 1
            for row in range(self.rows)
            for col in range(self.cols)
        ]

    def slanted_room(self, row: int, col: int) -> int:
        col -= self.slanted_cols - self.cols - self.shear * (row // 2)
        return self.rooms[row * self.cols + col] if 0 <= col < self.cols else 0

    def draw(self, bound: int) -> int:
        """Return the next random number from SplitMix64, reduced to below `bound`."""
        self.state = mixed = self.state + 0x9E3779B97F4A7C15 & WORD
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & WORD
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & WORD
        return (mixed ^ mixed >> 31) % bound

    def any_room(self) -> int:
        room = 0
        while self.cells[room] == SOLID:
            room = self.slanted_room(*divmod(self.draw(self.rows * self.slanted_cols), self.slanted_cols))
        return room

    def take_any(self, rooms: list[int]) -> int:
        index = self.draw(len(rooms))
        rooms[index], rooms[-1] = rooms[-1], rooms[index]
        return rooms.pop()

    def beyond(self, room: int, offset: int) -> int:
        room += 2 * offset
        return room - 2 * self.cols * offset if self.cells[room] == SEAM else room

    def go_through(self, room: int, offset: int) -> int:
        """Open a door, and return the room beyond it."""
        far = self.beyond(room, offset)
        self.cells[room + offset] = self.cells[far - offset] = CARVED
        return far

    def any_offset(self) -> int:
        return self.offsets[self.draw(len(self.offsets))]

    def pick_door(self, room: int, kind: int) -> int:
        """Return the offset of a random shut door to a room of this kind, or 0."""
        cells = self.cells
        choices = [
            step for step in self.offsets if cells[room + step] == SOLID and cells[self.beyond(room, step)] == kind
        ]
        return choices[self.draw(len(choices))] if choices else 0

    def is_dead_end(self, room: int) -> bool:
        return sum(self.cells[room + offset] for offset in self.offsets) == (len(self.offsets) - 1) * SOLID


def backtracker(c: Canvas) -> None:
    stack = [c.any_room()]
    c.cells[stack[0]] = CARVED
    while stack:
        room = stack.pop()
        if offset := c.pick_door(room, UNVISITED):
            stack += room, c.go_through(room, offset)
            c.cells[stack[-1]] = CARVED


def prim(c: Canvas) -> None:
    fringe = [c.any_room()]
    while fringe:
        room = c.take_any(fringe)
        c.go_through(room, c.pick_door(room, CARVED))
        c.cells[room] = CARVED
        for offset in c.offsets:
            if c.cells[neighbor := c.beyond(room, offset)] == UNVISITED:
                c.cells[neighbor] = FRINGE
                fringe.append(neighbor)


def kruskal(c: Canvas) -> None:
    parents = {room: room for room in c.rooms if c.cells[room] != SOLID}
    doors: list[tuple[int, int]] = []
    for room in parents:
        c.cells[room] = CARVED
        for offset in c.offsets[2:5]:
            if c.beyond(room, offset) in parents:
                doors.append((room, offset))
                index = c.draw(len(doors))
                doors[index], doors[-1] = doors[-1], doors[index]

    def root_of(room: int) -> int:
        while parents[room] != room:
            parents[room] = room = parents[parents[room]]
        return room

    for room, offset in doors:
        one, other = root_of(room), root_of(c.beyond(room, offset))
        if one != other:
            parents[one] = other
            c.go_through(room, offset)


def wilson(c: Canvas) -> None:
    middle = c.slanted_room(c.rows // 2, c.slanted_cols // 2)
    c.cells[middle if c.cells[middle] != SOLID else c.any_room()] = CARVED
    for first in (room for room in c.rooms if c.cells[room] != SOLID):
        room, left_by = first, {}
        while c.cells[room] != CARVED:
            offset = c.any_offset()
            if c.cells[neighbor := c.beyond(room, offset)] != SOLID:
                left_by[room], room = offset, neighbor
        room = first
        while c.cells[room] != CARVED:
            c.cells[room] = CARVED
            room = c.go_through(room, left_by[room])


def aldous_broder(c: Canvas) -> None:
    c.cells[room := c.any_room()] = CARVED
    remaining = sum(c.cells[each] == UNVISITED for each in c.rooms)
    while remaining:
        neighbor = c.beyond(room, offset := c.any_offset())
        if c.cells[neighbor] == UNVISITED:
            c.cells[c.go_through(room, offset)] = CARVED
            remaining -= 1
        if c.cells[neighbor] != SOLID:
            room = neighbor


def hunt_and_kill(c: Canvas) -> None:
    is_first = True
    while unvisited := [room for room in c.rooms if c.cells[room] == UNVISITED]:
        for room in unvisited:
            if c.cells[room] == UNVISITED and ((offset := c.pick_door(room, CARVED)) or is_first):
                c.go_through(room, offset)
                c.cells[here := room], is_first = CARVED, False
                while offset := c.pick_door(here, UNVISITED):
                    c.cells[here := c.go_through(here, offset)] = CARVED


def growing_tree(c: Canvas) -> None:
    active = [c.any_room()]
    c.cells[active[0]] = CARVED
    while active:
        room = active.pop() if c.draw(2) else c.take_any(active)
        if offset := c.pick_door(room, UNVISITED):
            active += room, c.go_through(room, offset)
            c.cells[active[-1]] = CARVED


def eller(c: Canvas) -> None:
    left, right = list(range(c.cols)), list(range(c.cols))
    for number, room in enumerate(c.rooms):
        col, is_last = number % c.cols, number // c.cols == c.rows - 1
        c.cells[room] = CARVED
        if col + 1 < c.cols and right[col] != col + 1 and (is_last or c.draw(2)):
            right[left[col + 1]], left[right[col]] = right[col], left[col + 1]
            right[col], left[col + 1] = col + 1, col
            c.cells[room + 1] = CARVED
        if right[col] != col and (is_last or c.draw(2)):
            left[right[col]], right[left[col]] = left[col], right[col]
            left[col] = right[col] = col
        elif not is_last:
            c.cells[room + c.width] = CARVED


def division(c: Canvas) -> None:
    chambers = [(c.rooms[0], c.rows, c.cols)]
    while chambers:
        room, rows, cols = chambers.pop()
        if rows == 1 or cols == 1:
            for along in range(2 * (rows + cols) - 3):
                c.cells[room + along * (1 if rows == 1 else c.width)] = CARVED
        elif rows > cols or (rows == cols and c.draw(2)):
            split = 1 + c.draw(rows - 1)
            c.cells[room + (2 * split - 1) * c.width + 2 * c.draw(cols)] = CARVED
            chambers += (room + 2 * split * c.width, rows - split, cols), (room, split, cols)
        else:
            split = 1 + c.draw(cols - 1)
            c.cells[room + 2 * split - 1 + 2 * c.draw(rows) * c.width] = CARVED
            chambers += (room + 2 * split, rows, cols - split), (room, rows, split)


def open_dead_ends(c: Canvas, share: float) -> None:
    dead_ends = [room for room in c.rooms if c.is_dead_end(room)]
    remaining = (int(share * (2 * len(dead_ends))) + 1) // 2
    while remaining > 0 and dead_ends:
        room = c.take_any(dead_ends)
        if c.is_dead_end(room) and (offset := c.pick_door(room, CARVED)):
            remaining -= 1 + c.is_dead_end(c.beyond(room, offset))
            c.go_through(room, offset)


GENERATORS = {
    "dfs": backtracker,
    "prim": prim,
    "kruskal": kruskal,
    "wilson": wilson,
    "division": division,
    "aldous-broder": aldous_broder,
    "hunt-and-kill": hunt_and_kill,
    "growing-tree": growing_tree,
    "eller": eller,
}


def carve(
    grids: Bits, mask: Bits | None, method: str | None, shape: str, seed: int, loops: float, cancelled: bytearray
) -> None:
    for number, grid in enumerate(grids):
        if cancelled[0]:
            raise InterruptedError("the batch was cancelled")
        canvas = np.full((len(grid) + 2, grid.shape[1]), SOLID, np.uint8)
        c = Canvas(canvas, shape, seed + number)
        canvas.flat[c.rooms] = UNVISITED if mask is None else np.where(mask, UNVISITED, SOLID)
        if shape == "round":
            canvas[1:-2:2, -1] = canvas[3::2, 0] = SEAM
        if method is None:
            canvas[1:-1] = grid
        else:
            GENERATORS[method](c)
        if loops:
            open_dead_ends(c, loops)
        grid[:] = canvas[1:-1]
