"""Agents on their map: a picture of their routes, an animated GIF, and a page that replays a plan."""

import colorsys
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import Cells, Floats
from .._internal import cell_states_of, ends_of, hexagons_of
from .._libraries import require
from .._results.crowd import Crowd
from .._results.plan import Plan
from . import gif, notes, page
from .hexagons import comb_of
from .palette import check_pixels, usual_scale
from .raster import draw_cells
from .replay import check_size
from .scene import MAX_DRAWN_CELLS, Scene, cut_at_jumps, hex_of

HUES = 24
# Agents with consecutive numbers get very different hues.
COLORS = [tuple(round(255 * each) for each in colorsys.hsv_to_rgb(k * 7 / HUES, 0.85, 0.85)) for k in range(HUES)]
MAX_FRAMES, MAX_FRAMES_PER_TICK, TICK_MS = 400, 4, 200
MAX_PAGE_POSITIONS = 20_000_000


@dataclass
class AgentScene:
    ground: Scene
    positions: Cells  # one row per tick; a crowd or a failed plan has a single row
    goals: Cells
    caption: str

    @classmethod
    def of(cls, subject: Plan | Crowd) -> "AgentScene":
        starts, goals = ends_of(subject)
        ground = Scene(subject.maze, starts[:0], goals[:0])
        ground.cell_states = cell_states_of(subject)
        if len(subject.maze.shape) == 3:
            raise FormatError("agents in a volume have no picture; save their positions with numpy.save")
        is_plan = isinstance(subject, Plan) and subject.found
        return cls(ground, subject.positions if is_plan else starts[None], goals, repr(subject)[1:-1])


class Stage:
    """The map at some scale, on which agents are drawn."""

    def __init__(self, scene: AgentScene, scale: int) -> None:
        check_pixels(scene.ground.cell_states.shape, scale, 4 * MAX_DRAWN_CELLS)
        self.scale, self.drawing = scale, require("PIL.ImageDraw", "drawing a picture")
        hexagons = hexagons_of(scene.ground.maze)
        self.comb = hexagons and comb_of(scene.ground, hexagons)
        bare = draw_cells(scene.ground, scale).convert("RGB").quantize(256 - HUES, dither=0)
        bare.putpalette([*np.resize(bare.getpalette(), 3 * (256 - HUES)), *np.ravel(COLORS)])
        self.bare, self.colors = bare, (256 - HUES + np.arange(len(scene.goals)) % HUES).tolist()
        if scale > 3:
            pen = self.drawing.Draw(bare)
            for box, color in zip(self.boxes(self.centers(scene.goals), 0.4), self.colors, strict=True):
                pen.rectangle(box, outline=color, width=max(scale // 12, 1))

    def centers(self, cells: NDArray[Any]) -> Floats:
        return np.asarray((self.comb.centers(cells) if self.comb else cells[:, ::-1] + 0.5) * self.scale - 0.5)

    def boxes(self, centers: Floats, radius: float) -> list[list[float]]:
        half = max(radius * self.scale - 0.5, 0.5)
        return list(np.hstack([centers - half, centers + half]).round().tolist())

    def with_agents(self, centers: Floats, picture: Any = None) -> Any:
        picture = picture or self.bare.copy()
        pen = self.drawing.Draw(picture)
        for box, color in zip(self.boxes(centers, 0.4), self.colors, strict=True):
            pen.ellipse(box, color)
        return picture


def draw(scene: AgentScene, scale: int) -> Any:
    """Return a picture of each agent at its start, with its route."""
    stage = Stage(scene, scale)
    picture = stage.bare.copy()
    pen = stage.drawing.Draw(picture)
    for route, color in zip(scene.positions.swapaxes(0, 1), stage.colors, strict=True):
        route = route[np.r_[True, np.diff(route, axis=0).any(axis=1)]]
        for stretch in cut_at_jumps(route, 1):
            pen.line(stage.centers(stretch).ravel().tolist(), color, max(scale // 10, 1))
    return stage.with_agents(stage.centers(scene.positions[0]), picture)


def write_png(stream: IO[bytes], scene: AgentScene, scale: int | None) -> None:
    notes.write_png(stream, draw(scene, scale or usual_scale(scene.ground.cell_states.shape)))


def write_gif(stream: IO[bytes], scene: AgentScene, scale: int | None) -> None:
    """Write a GIF in which agents glide from cell to cell. A long plan shows only some of its ticks."""
    shape, ticks = scene.ground.cell_states.shape, len(scene.positions) - 1
    stage = Stage(scene, gif.checked_scale(shape, scale))
    most = min(MAX_FRAMES, gif.ALL_PIXELS // (stage.bare.width * stage.bare.height)) - 1
    per_tick = min(most // max(ticks, 1), MAX_FRAMES_PER_TICK)
    times = np.linspace(0, ticks, ticks * per_tick + 1) if per_tick else np.linspace(0, ticks, most + 1).round()

    def frame(time: float) -> Any:
        cells, following = scene.positions[int(time)], scene.positions[min(int(time) + 1, ticks)]
        following = np.where((np.abs(following - cells) > 1).any(axis=1, keepdims=True), cells, following)
        return stage.with_agents(stage.centers(cells) + time % 1 * (stage.centers(following) - stage.centers(cells)))

    gif.write_frames(stream, map(frame, times), len(times), TICK_MS // MAX_FRAMES_PER_TICK)


def write_page(stream: IO[bytes], scene: AgentScene, title: str) -> None:
    scene.ground.check_flat("a .html", hexagons=False)
    check_size(shape := scene.ground.cell_states.shape)
    if scene.positions[..., 0].size > MAX_PAGE_POSITIONS:
        raise FormatError(f"a page holds up to {MAX_PAGE_POSITIONS:,} agents times ticks; save this plan as a .gif")
    moves = (np.diff(scene.positions, axis=0) + 1) % np.maximum(shape, 3) @ np.array([3, 1], np.int32)
    starts, goals = (each @ (shape[1], 1) for each in (scene.positions[0], scene.goals))
    data = {
        "moves": page.encoded(moves.astype(np.uint8)),
        "starts": starts.tolist(),
        "goals": goals.tolist(),
        "hues": list(map(hex_of, COLORS)),
        "caption": scene.caption,
    }
    page.write_page(stream, scene.ground, title, "agents", data)
