"""The two forms in which a distance field is kept: arrays over a window of the map, or a list of the cells in reach."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import backend, kernels

from .._grid.codes import END_POINT, FIRST_STEP, Bits, Cell, Cells, Floats
from .._grid.grid_map import GridMap, History
from .._grid.layout import Window

REACHED = np.dtype([("cell", np.int64), ("distance", np.float64), ("parent", np.int32), ("mark", np.int32)])


class FieldQuestion(NamedTuple):
    sources: Cells  # on the whole map
    initial: Floats | None
    limit: float  # NaN if a pickle did not store it
    outward: bool
    is_ordered: bool = True  # false if the sources were given as a set


@dataclass
class DenseField:
    """A distance for every cell of a window, which is the whole map unless there is a limit."""

    question: FieldQuestion
    grid_map: GridMap  # a snapshot of the window
    window: Window
    distances: Floats  # padded
    history: History | None = None  # for a window, the whole map's history, from which the other walls are recovered
    stored_method: str | None = None  # from a pickle, whose snapshot has no costs to tell it by

    @property
    def dense(self) -> "DenseField":
        return self

    @cached_property
    def corner(self) -> Cells:
        return np.array([span.start for span in self.window], np.int32)

    @cached_property
    def source_cells(self) -> NDArray[np.int64]:
        return np.sort(self.grid_map.layout.flat(self.question.sources - self.corner))

    @cached_property
    def roots(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The cells whose distance is a source's own, and the first such source of each."""
        cells, initial = self.grid_map.layout.flat(self.question.sources - self.corner), self.question.initial
        numbers = np.flatnonzero(self.distances[cells] == (0 if initial is None else initial))
        roots, firsts = np.unique(cells[numbers], return_index=True)
        return roots, numbers[firsts]

    @cached_property
    def _roots_as_cells(self) -> set[Cell]:
        sources = self.question.sources if self.question.initial is None else self.question.sources[self.roots[1]]
        return set(map(tuple, sources.tolist()))

    @cached_property
    def parents(self) -> Bits:
        parents = np.zeros(self.grid_map.layout.size, np.uint8)
        parents[self.roots[0]] = END_POINT
        kernels.find_parents(self.grid_map, self.question.outward, self.distances, parents)
        return parents

    def labels(self) -> NDArray[np.int32]:
        labels = np.full(self.grid_map.layout.size, -1, np.int32)
        roots, numbers = self.roots
        labels[roots] = np.where(self.parents[roots] == END_POINT, numbers, -1)
        kernels.spread_labels(self.grid_map, self.parents, labels)
        return labels

    def labels_at(self, cells: NDArray[np.int64]) -> NDArray[np.int32]:
        """Return the labels of some flat cells that are in reach, by following only their paths where that works."""
        labels = np.full(self.grid_map.layout.size, -1, np.int32)
        labels[self.roots[0]] = self.roots[1]
        if backend() == "c":
            kernels.label_cells(self.grid_map, self.question.outward, self.distances, cells, labels)
        return (labels if (labels[cells] >= 0).all() else self.labels())[cells]

    def reached(self) -> Cells:
        return np.argwhere(self.grid_map.layout.unpadded(self.distances) < np.inf).astype(np.int32) + self.corner

    def descend(self, cell: Cell) -> tuple[float, Cells]:
        """Return a cell's distance and its path to a source. The distances alone show it, unless steps are free."""
        layout, within, outward = self.grid_map.layout, np.array(cell, np.int32) - self.corner, self.question.outward
        is_inside = all(span.start <= along < span.stop for along, span in zip(cell, self.window, strict=True))
        if not is_inside or (cost := float(self.distances[layout.flat(within)])) == np.inf:
            return np.inf, np.empty((0, len(cell)), np.int32)
        path = kernels.descend(self.grid_map, outward, self.distances, vars(self).get("parents"), within)
        if layout.flat(path[-1]) not in self.roots[0]:
            path = kernels.descend(self.grid_map, outward, self.distances, self.parents, within)
        path += self.corner
        return cost, path

    def step(self, cells: Cells) -> None:
        """Move each cell one step toward its source, in place."""
        layout = self.grid_map.layout
        if "parents" in vars(self):
            within = cells - self.corner
            left: Any = ((within >= 0) & (within < layout.shape)).all(axis=-1)
        else:
            left = kernels.step_down(self.grid_map, self.question.outward, self.distances, self.corner, cells)
            if not left or self._roots_as_cells.issuperset(map(tuple, cells[left].tolist())):
                return
        cells[left] = self._parents_of(cells[left] - self.corner) + self.corner

    def steps_by_parent(self) -> NDArray[np.int8]:
        steps = np.zeros((256, len(self.window)), np.int8)
        table = self.grid_map.movement.table(len(self.window)).steps
        steps[FIRST_STEP : FIRST_STEP + 2 * len(table) : 2] = np.negative([step.deltas for step in table])
        return steps

    def _parents_of(self, cells: Cells) -> Cells:
        layout, seams = self.grid_map.layout, self.grid_map.seams
        flat = layout.flat(cells)
        parents = self.parents[flat]
        following: Cells = ((cells + self.steps_by_parent()[parents]) % layout.shape).astype(np.int32)
        if seams is not None:
            slots = ((parents.astype(np.int64) - FIRST_STEP) // 2 ^ 2) - len(self.grid_map.moves.steps)
            ends = (np.searchsorted(seams.cells, flat) + slots)[slots >= 0]
            following[slots >= 0] = layout.cells_at(seams.others[ends])
        return following


@dataclass
class SparseField:
    """A record for each of the few cells that are within a limit."""

    question: FieldQuestion
    grid_map: GridMap  # Its arrays are the maze's own, so only what no edit changes is read.
    records: NDArray[Any]  # of REACHED
    stored_method = None

    @property
    def history(self) -> History:
        return self.grid_map.history

    @cached_property
    def dense(self) -> DenseField:
        layout, movement, records = self.grid_map.layout, self.grid_map.movement, self.records
        blank = GridMap(
            layout, bits := layout.new_bits(), bits, movement, self.grid_map.moves, seams=self.grid_map.seams
        )
        field = DenseField(self.question, blank, layout.whole, np.full(layout.size, np.inf))
        field.parents = np.zeros(layout.size, np.uint8)
        field.distances[records["cell"]], field.parents[records["cell"]] = records["distance"], records["mark"]
        return field

    @cached_property
    def _order(self) -> NDArray[np.intp]:
        return self.records["cell"].argsort()

    def _find(self, cells: Any) -> tuple[Any, Any]:
        """Return the number of each cell's record, and whether it has one."""
        listed, flat = self.records["cell"], self.grid_map.layout.flat(cells)
        numbers = self._order.take(listed.searchsorted(flat, sorter=self._order), mode="clip")
        return numbers, listed[numbers] == flat

    def reached(self) -> Cells:
        return self.grid_map.layout.cells_at(np.sort(self.records["cell"]))

    def descend(self, cell: Cell) -> tuple[float, Cells]:
        number, is_listed = self._find(cell)
        if not is_listed:
            return np.inf, np.empty((0, len(cell)), np.int32)
        numbers, parents = [int(number)], self.records["parent"]
        while (parent := parents.item(numbers[-1])) != numbers[-1]:
            numbers.append(parent)
        return float(self.records["distance"][number]), self.grid_map.layout.cells_at(self.records["cell"][numbers])

    def step(self, cells: Cells) -> None:
        numbers, are_listed = self._find(cells)
        following = self.records["cell"][self.records["parent"][numbers[are_listed]]]
        cells[are_listed] = self.grid_map.layout.cells_at(following)


FieldData = DenseField | SparseField
