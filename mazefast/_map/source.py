"""Where a maze came from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Bits, Cells, Mask
from .frame import Frame


class Unsure(NamedTuple):
    """The pixels that another fair reading of a picture would read otherwise, packed as the rows of a map are."""

    faint: Bits  # floor that may be wall
    weak: Bits  # wall that may be floor
    width: int  # of a corridor

    @classmethod
    def of(cls, faint: Mask, weak: Mask, width: int) -> "Unsure":
        return cls(np.packbits(faint, axis=1, bitorder="little"), np.packbits(weak, axis=1, bitorder="little"), width)


@dataclass(frozen=True, eq=False)
class SourceInfo:
    """What a reader saw in its file, for summaries, errors and drawings."""

    summary: str = ""  # what the reader took for walls
    ends_from: str = "marks"
    openings: int | None = None  # as a picture's reader counted them
    picture: NDArray[np.uint8] | None = None  # the pixels, to draw a route on
    frame: Frame | None = None
    gaps: tuple[Cells, ...] = ()  # in a pictured maze's outer wall, or a text's lone mark: each stands for an end
    outside: Mask | None = None  # the floor round the maze, which is walled off
    has_guesses: bool = True
    hint: str = ""  # a possible reason, to show if the maze has no ends
    unsure: Unsure | None = None
    doubt: str = ""  # why "no path" would not be believed, in a text


NO_FILE = SourceInfo()
