"""The compiled back end. __init__.pyi says what each function does; importing fails if they were not built."""

from .fields import flood, follow, label_regions, mean_cost, spread_labels
from .generate import carve
from .indexing import build_index
from .maps import pack, transpose
from .queries import search, search_many, search_plain, solve_plain
from .workspace import Workspace

__all__ = [
    "Workspace",
    "build_index",
    "carve",
    "flood",
    "follow",
    "label_regions",
    "mean_cost",
    "pack",
    "search",
    "search_many",
    "search_plain",
    "solve_plain",
    "spread_labels",
    "transpose",
]
