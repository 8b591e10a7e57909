"""Maze generators. Every draw has its twin, in the same order, in _kernels/generate.pyx, which explains the canvas."""

import numpy as np

from .._grid.codes import Bits

CARVED, SOLID, UNVISITED, FRINGE = range(4)
WORD = 2**64 - 1


class Canvas:
    def __init__(self, canvas: Bits, seed: int) -> None:
        self.cells, self.state = canvas.reshape(-1).data, seed
        self.width = width = canvas.shape[1]
        self.rows, self.cols = (len(canvas) - 3) // 2, width // 2
        self.offsets = (-1, -width, 1, width)
        self.rooms: list[int] = [
            (2 * row + 2) * width + 2 * col + 1 for row in range(self.rows) for col in range(self.cols)
        ]

    def draw(self, bound: int) -> int:
        """SplitMix64, reduced to below `bound`."""
        self.state = mixed = self.state + 0x9E3779B97F4A7C15 & WORD
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & WORD
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & WORD
        return (mixed ^ mixed >> 31) % bound

    def any_room(self) -> int:
        while self.cells[room := self.rooms[self.draw(len(self.rooms))]] == SOLID:
            pass
        return room

    def take_any(self, rooms: list[int]) -> int:
        place = self.draw(len(rooms))
        rooms[place], rooms[-1] = rooms[-1], rooms[place]
        return rooms.pop()

    def pick_door(self, room: int, kind: int) -> int:
        """The offset of a random shut door to a room of this kind, or 0."""
        cells = self.cells
        choices = [step for step in self.offsets if cells[room + 2 * step] == kind and cells[room + step] == SOLID]
        return choices[self.draw(len(choices))] if choices else 0

    def is_dead_end(self, room: int) -> bool:
        return sum(self.cells[room + offset] for offset in self.offsets) == 3 * SOLID


def backtracker(c: Canvas) -> None:
    stack = [c.any_room()]
    c.cells[stack[0]] = CARVED
    while stack:
        room = stack.pop()
        if offset := c.pick_door(room, UNVISITED):
            c.cells[room + offset] = c.cells[room + 2 * offset] = CARVED
            stack += room, room + 2 * offset


def prim(c: Canvas) -> None:
    fringe = [c.any_room()]
    while fringe:
        room = c.take_any(fringe)
        c.cells[room + c.pick_door(room, CARVED)] = c.cells[room] = CARVED
        for offset in c.offsets:
            if c.cells[room + 2 * offset] == UNVISITED:
                c.cells[room + 2 * offset] = FRINGE
                fringe.append(room + 2 * offset)


def kruskal(c: Canvas) -> None:
    parents = {room: room for room in c.rooms if c.cells[room] != SOLID}
    doors: list[tuple[int, int]] = []
    for room in parents:
        c.cells[room] = CARVED
        for offset in (1, c.width):
            if room + 2 * offset in parents:
                doors.append((room, offset))
                place = c.draw(len(doors))
                doors[place], doors[-1] = doors[-1], doors[place]

    def root_of(room: int) -> int:
        while parents[room] != room:
            parents[room] = room = parents[parents[room]]
        return room

    for room, offset in doors:
        one, other = root_of(room), root_of(room + 2 * offset)
        if one != other:
            parents[one] = other
            c.cells[room + offset] = CARVED


def wilson(c: Canvas) -> None:
    middle = c.rooms[c.rows // 2 * c.cols + c.cols // 2]
    c.cells[middle if c.cells[middle] != SOLID else c.any_room()] = CARVED
    for first in (room for room in c.rooms if c.cells[room] != SOLID):
        room, left_by = first, {}
        while c.cells[room] != CARVED:
            offset = c.offsets[c.draw(4)]
            if c.cells[room + 2 * offset] != SOLID:
                left_by[room] = offset
                room += 2 * offset
        room = first
        while c.cells[room] != CARVED:
            c.cells[room] = c.cells[room + left_by[room]] = CARVED
            room += 2 * left_by[room]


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
            remaining -= 1 + c.is_dead_end(room + 2 * offset)
            c.cells[room + offset] = CARVED


def carve(grids: Bits, mask: Bits | None, method: str, seed: int, loops: float, cancelled: bytearray) -> None:
    generator = {"dfs": backtracker, "prim": prim, "kruskal": kruskal, "wilson": wilson, "division": division}[method]
    for number, grid in enumerate(grids):
        if cancelled[0]:
            raise InterruptedError("the batch was cancelled")
        canvas = np.full((len(grid) + 2, grid.shape[1]), SOLID, np.uint8)
        canvas[2:-1:2, 1::2] = UNVISITED if mask is None else np.where(mask, UNVISITED, SOLID)
        generator(c := Canvas(canvas, seed + number))
        if loops:
            open_dead_ends(c, loops)
        grid[:] = canvas[1:-1]
