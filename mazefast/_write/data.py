"""The formats that hold a maze as data: .npz, .npy, .csv and Moving AI's .map."""

from typing import IO, Any

import numpy as np

from .._check.cells import as_array
from .._check.options import SAVED_OPTIONS
from .._internal import ask, source_info_of
from .._maze import Maze
from .._read import npz
from .._read.notes import packed
from .._read.npy import NOTE_LEAD
from .._results.solution import Solution
from .._stored import maze_state
from .heat import AnyField
from .notes import lacking, note_of, refuse_loss
from .scene import Scene


def facts_of(route: Any) -> dict[str, Any]:
    """Return a route's figures for JSON, which has no infinity. A route of straight legs has no steps."""
    steps, method = (route.steps, route.method) if isinstance(route, Solution) else (None, "any-angle")
    return {"found": route.found, "steps": steps, "cost": route.cost if route.cost < np.inf else None, "method": method}


def write_npz(stream: IO[bytes], scene: Scene) -> None:
    """Write a .npz in the format that _read/npz.py describes."""
    state, source = ask(scene.maze, maze_state), source_info_of(scene.maze)
    walls = np.unpackbits(~state["open"], axis=-1, count=state["shape"][-1], bitorder="little").view(bool)
    arrays = {"cost": state["cost"], "picture": source.picture, "outside": source.outside}
    if isinstance(steps := state["step_cost"], dict):
        arrays |= {"step_offsets": np.array(list(steps)), "step_costs": np.array(list(steps.values()))}
    if source.unsure:
        arrays |= source.unsure._asdict()
    if state["uneven"]:
        arrays |= {"sides": state["uneven"][0], "shifts": state["uneven"][1]}
    if state["inflation"]:
        arrays |= dict(zip(("real_walls", "unit_size"), state["inflation"], strict=True))
    ends = {end: as_array(state[end]).tolist() for end in ("start", "goal") if scene.solution is None}
    stated = {name: getattr(source, name) for name in (*npz.SOURCE_FIELDS, "openings")}
    note = note_of(scene, **ends, source=stated, gaps=[gap.tolist() for gap in source.gaps])
    arrays = {"version": npz.VERSION, "walls": walls, "note": note, **arrays}
    if scene.solution is not None:
        arrays["path"] = scene.path
    np.savez_compressed(stream, **{name: array for name, array in arrays.items() if array is not None})


def write_npy(stream: IO[bytes], scene: Scene) -> None:
    """Write the cell states as a .npy. A solution counts as a drawing, so it may lose details; a maze may not."""
    lost, is_solved = lacking(scene.maze, *SAVED_OPTIONS, "frame"), scene.solution is not None
    if not is_solved:
        refuse_loss(lost, ".npy")
    hidden = {"walls": packed(scene.walls()), "shape": scene.maze.shape} if scene.breaks_walls() else {}
    np.save(stream, scene.cell_states)
    stream.write(NOTE_LEAD + note_of(scene, solved=is_solved, lacks=lost or None, **hidden).encode())


def write_csv(stream: IO[bytes], scene: Scene) -> None:
    refuse_loss(lacking(scene.maze), ".csv")
    cells = scene.lettered(np.frombuffer(b"01", np.uint8)[scene.cell_states])
    text = np.full((len(cells), 2 * cells.shape[1]), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = cells, ord("\n")
    stream.write(text.tobytes())


def write_map(stream: IO[bytes], scene: Scene) -> None:
    """Write a Moving AI .map, which holds no ends. Raise if two openings would be read back as different ends."""
    maze, walls = scene.maze, scene.walls()
    refuse_loss(lacking(maze, "diagonal") or "rule for corners" * isinstance(maze.diagonal, str), ".map")
    if (
        (bare := Maze(walls)).start is not None
        and maze.start is not None
        and (bare.start, bare.goal) != (maze.start, maze.goal)
    ):
        refuse_loss("ends, which are not its two openings", ".map")
    cells, (rows, cols) = np.where(walls, np.uint8(ord("@")), np.uint8(ord("."))), walls.shape
    stream.write(f"type {'octile' if maze.diagonal else 'tile'}\nheight {rows}\nwidth {cols}\nmap\n".encode())
    stream.write(np.pad(cells, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes())


def write_field(stream: IO[bytes], field: AnyField) -> None:
    np.save(stream, field.distance)
