"""The sources of a field, as cells with labels: finding those in a window, and moving or refusing those on no data."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import EndpointError, FormatError
from .._grid.codes import Cell, Cells, Floats, Mask
from .._grid.layout import Window
from .._grid.movement import Movement
from .._libraries import require
from .._map.frame import Frame, extent_of
from ._layer import Layer

Labels = NDArray[np.int32]
MAX_NAMED = 40
FIRST_REACH = 8  # cells that `snap` looks round a source at first


class Shape(NamedTuple):
    """A line or an area, as GeoJSON whose x and y count cells across and down."""

    number: int
    geometry: dict[str, Any]
    box: Window


class Tally(NamedTuple):
    placed: Labels  # the labels that have an open cell in a window
    stranded: dict[int, Floats]  # one cell for each of the others there


@dataclass(frozen=True)
class Sources:
    points: Floats  # in cells from the map's first corner, so that a cell's middle lies at halves
    numbers: Labels  # of each point
    count: int  # Each number below this must be placed.
    shapes: tuple[Shape, ...] = field(default=())
    zones: Layer | None = None  # a raster of labels, which the caller reads

    def within(self, window: Window) -> "Sources":
        """Return the points and shapes that may touch a window."""
        corner, end = np.transpose([(span.start, span.stop) for span in window])
        is_inside = ((self.points >= corner) & (self.points < end)).all(axis=1)
        shapes = tuple(shape for shape in self.shapes if _overlap(shape.box, window))
        return Sources(self.points[is_inside], self.numbers[is_inside], self.count, shapes)

    def cells_in(self, window: Window, zones: Labels | None) -> tuple[Cells, Labels]:
        """Return the cells in a window, counted from its corner, in the order of their labels; and those labels."""
        inside, corner = self.within(window), [span.start for span in window]
        found = [(np.floor(inside.points) - corner, inside.numbers)]
        if zones is not None:
            found.append((np.argwhere(zones), zones[zones != 0]))
        for number, geometry, box in inside.shapes:
            cells = _cells_under(geometry, _overlap(box, window) or window) - corner
            found.append((cells, np.full(len(cells), number, np.int32)))
        cells, labels = (np.concatenate(column).astype(np.int32) for column in zip(*found, strict=True))
        order = np.argsort(labels, kind="stable")
        return cells[order], labels[order]


def _overlap(one: Window, other: Window) -> Window | None:
    common = tuple(slice(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(one, other, strict=True))
    return common if all(span.start < span.stop for span in common) else None


def _cells_under(geometry: dict[str, Any], window: Window) -> NDArray[Any]:
    (rows, cols), features = window, require("rasterio.features", "a source that is a line or an area")
    shape, shift = (rows.stop - rows.start, cols.stop - cols.start), features.Affine.translation(cols.start, rows.start)
    try:
        touched = features.rasterize(
            [geometry], shape, transform=shift, all_touched=True, dtype="uint8", skip_invalid=False
        )
    except ValueError:
        raise FormatError(f"a source is a {geometry['type']} with too few points") from None
    return np.asarray(np.argwhere(touched) + np.array([rows.start, cols.start]))


def as_labels(corner: Cell, stored: NDArray[Any], values: NDArray[Any], no_data: Mask) -> Labels:
    """Read a window of a raster of labels. Where there is no source it holds 0."""
    values = np.where(no_data, 0, values)
    if (is_bad := ~((values >= 0) & (values < 2**31) & (values == np.floor(values)))).any():
        raise FormatError(f"the raster of sources holds {values[is_bad][0]}; a label is a whole number from 1, or 0")
    return values.astype(np.int32)


def tally(cells: Cells, labels: Labels, is_open: Mask, window: Window) -> Tally:
    placed, (all_labels, firsts) = np.unique(labels[is_open]), np.unique(labels, return_index=True)
    firsts = firsts[~np.isin(all_labels, placed)]
    middles = cells[firsts] + np.array([span.start + 0.5 for span in window])
    return Tally(placed, dict(zip(labels[firsts].tolist(), middles, strict=True)))


class Ground(NamedTuple):
    """What moving a source needs to know of the map."""

    shape: Cell
    frame: Frame | None
    movement: Movement
    walls_in: Callable[[list[Window]], Iterable[Mask]]


def settled(sources: Sources, tallies: list[Tally], snap: float, ground: Ground) -> Sources:
    """Return the sources, with a further point for each that had no open cell. Raise if `snap` finds none for some."""
    placed = set(np.concatenate([each.placed for each in tallies]).tolist())
    stranded = {label: point for each in tallies for label, point in each.stranded.items() if label not in placed}
    lost = sorted(set(range(sources.count)) - placed - set(stranded))
    is_unplaced = ~np.isin(sources.numbers, list(placed)) & np.isfinite(sources.points).all(axis=1)
    origins = stranded | dict(zip(sources.numbers[is_unplaced].tolist(), sources.points[is_unplaced], strict=True))
    moved = _snapped(origins, snap, ground) if snap else {}
    off_map, on_walls = (sorted(set(labels) - set(moved)) for labels in (lost, stranded))
    if off_map or on_walls:
        raise EndpointError(_complaint(off_map, on_walls, snap, ground.frame))
    points = np.reshape([*sources.points, *moved.values()], (-1, len(ground.shape)))
    return replace(sources, points=points, numbers=np.array([*sources.numbers, *moved], np.int32))


def _complaint(off_map: list[int], on_walls: list[int], snap: float, frame: Frame | None) -> str:
    def named(numbers: list[int]) -> str:
        more = f" and {len(numbers) - MAX_NAMED:,} more" * (len(numbers) > MAX_NAMED)
        listed = ", ".join(map(str, numbers[:MAX_NAMED])) + more
        return f"source {listed} is" if len(numbers) == 1 else f"sources {listed} are"

    faults = [f"{named(on_walls)} on no data or a wall"] if on_walls else []
    if off_map:
        faults.append(
            f"{named(off_map)} off the map"
            + (f", which spans {extent_of(frame)}; a point is x and then y, so longitude comes first" if frame else "")
        )
    remedy = f"no open cell is within snap (--snap), {snap:g}" if snap else "snap (--snap) moves each to an open cell"
    return "; ".join([*faults, remedy + " within so many meters" * (not snap)])


def _snapped(points: dict[int, Floats], snap: float, ground: Ground) -> dict[int, Floats]:
    """Find each point's nearest open cell within `snap`, in windows that grow until they must hold it."""
    moved, reach, last = {}, FIRST_REACH, np.subtract(ground.shape, 1)
    while points:
        nearest = {number: np.clip(point, 0, last).astype(int) for number, point in points.items()}
        windows = [
            tuple(map(slice, np.maximum(cell - reach, 0).tolist(), (np.minimum(cell + reach, last) + 1).tolist()))
            for cell in nearest.values()
        ]
        for (number, cell), window, walls in zip(nearest.items(), windows, ground.walls_in(windows), strict=True):
            metric = _metric_at(ground, tuple(cell.tolist()))
            middles = np.argwhere(~walls) + np.array([span.start + 0.5 for span in window])
            gaps = middles - points[number]
            meters = np.sqrt(np.einsum("ij,jk,ik->i", gaps, metric, gaps))
            # No cell outside the window is nearer than this.
            covered = max(reach, np.abs(cell + 0.5 - points[number]).max() - 1) * np.linalg.eigvalsh(metric)[0] ** 0.5
            if reach > last.max() or min(meters.min(initial=np.inf), snap) <= covered:
                if meters.min(initial=np.inf) <= snap and len(meters):
                    moved[number] = middles[meters.argmin()]
                points = {other: point for other, point in points.items() if other != number}
        reach *= 4
    return moved


def _metric_at(ground: Ground, cell: Cell) -> Floats:
    movement = ground.movement
    return movement.uneven.metric_at(cell) if movement.uneven else np.diag(np.square(movement.table(len(cell)).spacing))
