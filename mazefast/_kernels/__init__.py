"""The compiled back end. __init__.pyi says what each function does; importing fails if they were not built."""

from .blank import Blank, mark_paths
from .fields import descend, flood, label_regions, mark_field, mean_cost, spread_labels
from .generate import carve
from .indexing import build_index
from .maps import climb_down, lower_to_squares, pack, transpose, unpack_walls
from .queries import nearest_cells, search, search_many, search_plain, solve_plain
from .workspace import Workspace

__all__ = [
    "Blank",
    "Workspace",
    "build_index",
    "carve",
    "climb_down",
    "descend",
    "flood",
    "label_regions",
    "lower_to_squares",
    "mark_field",
    "mark_paths",
    "mean_cost",
    "nearest_cells",
    "pack",
    "search",
    "search_many",
    "search_plain",
    "solve_plain",
    "spread_labels",
    "transpose",
    "unpack_walls",
]
