"""What the symbols of a typed maze mean. Each that could be the wall gives a reading, and those are ranked."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..._check.cells import as_array
from ..._errors import FormatError
from ..._grid.codes import Mask
from ..._map.source import SourceInfo
from ..._maze import Maze
from ..ranking import likeliest
from ..reading import Options, Reading
from .sides import check_not_rooms
from .symbols import (
    BLOCKS,
    BOTH_ENDS,
    FLOORS,
    GOALS,
    MARKERS,
    NUMBER,
    STARTS,
    WALLS,
    Symbols,
    named_by,
    shown,
)

BORDER = 0.75  # the share of the border that the wall makes up, in a maze that has an outer wall
MAX_MARKER_CELLS = 2  # a symbol is rare if at most this many cells have it
FREQUENT = 0.15  # a symbol that covers more than this share of the floor is neither an end nor an item
LINES = frozenset("+-|")
HINT = "list the walls with wall (--wall), and give any ends that are not marked with start (--start) and goal (--goal)"
ONES_ARE_OPEN = "1 seems to mean open, for which give invert (--invert)"


class Meaning:
    """One reading of a grid's symbols: which are floor, ends and items, given which are the walls."""

    def __init__(self, symbols: Symbols, walls: set[str]) -> None:
        self.symbols, self.walls, self.said = symbols, walls, list[str]()
        self.counts = counts = Counter({name: count for name, count in symbols.counts.items() if name not in walls})
        self.floor = set(counts.keys() & FLOORS - set("-_" * (" " in counts)))
        self.ends, self.scenery = self._lettered_ends()
        others = [name for name, _ in counts.most_common() if name not in self.marks]
        if others and counts[others[0]] > MAX_MARKER_CELLS >= max(map(counts.__getitem__, self.floor), default=0):
            self.floor.add(others[0])
        rare = {name for name in others[1:] if counts[name] <= MAX_MARKER_CELLS}
        self.lone = self._take_rare({name for name in rare if len(name) == 1 or NUMBER.fullmatch(name)})
        self.items = set(others) - self.floor - self.marks

    @property
    def marks(self) -> set[str]:
        """Return the symbols that are neither walls nor floor, which `invert` leaves open."""
        return self.ends[0] | self.ends[1] | self.scenery

    def _is_frequent(self, name: str) -> bool:
        is_as_saved = name in ("S", "E", BOTH_ENDS) and self.floor  # a saved maze may have any number of ends
        return self.counts[name] > max(MAX_MARKER_CELLS, FREQUENT * self.counts.total()) and not is_as_saved

    def _lettered_ends(self) -> tuple[list[set[str]], set[str]]:
        """Return the rarest of the usual letters for each end, and the symbols that are only to be walked over."""
        present = set(self.counts)
        has_goal = present & set(GOALS + GOALS.lower())
        if {".", " "} <= present and present & set("Pp") and ("%" in self.walls or not has_goal):
            return [present & set("Pp"), {"."}], present & set("Go1234" if "%" in self.walls else "o")  # Pac-Man
        letters = {name for name in present & MARKERS if not self._is_frequent(name)}
        if doors := {name for name in present - set("SEX") if name.isupper() and name.lower() in present}:
            letters = {name for name in letters - doors if not name.islower()}  # both cases: a key and a door
        ends = []
        for usual in STARTS, GOALS:
            kinds = [kind for letter in usual if (kind := letters & {letter, letter.lower()})]
            rarest = likeliest(kinds, [lambda kind: -sum(map(self.counts.__getitem__, kind))])
            ends.append((rarest[0] if len(rarest) == 1 else set()) | letters & {BOTH_ENDS})
        return ends, set()

    def _take_rare(self, rare: set[str]) -> set[str]:
        """Make rare symbols the missing ends, if there are just enough of them.

        If both ends are missing and only one cell is rare, return its symbol: it is whichever end is not given.
        """
        missing = [index for index, names in enumerate(self.ends) if not names]
        at_the_edge = {name for name in rare if self.symbols.on_border[name]}
        rare = at_the_edge if len(rare) > len(missing) == len(at_the_edge) else rare
        if rare & (FLOORS | MARKERS) or (rare & WALLS and not self.is_border):
            return set()
        if len(rare) == 1 < len(missing) and self.counts[min(rare)] == 1:
            self.scenery |= rare
            return rare
        names = sorted(rare, key=lambda name: (name != "@", name)) * (len(missing) if len(rare) == 1 else 1)
        if len(names) == len(missing):
            for index, name in zip(missing, names, strict=True):
                self.ends[index] = {name}
                self.said.append(f"{name!r} is the {('start', 'goal')[index]}")
        return set()

    @property
    def unexplained(self) -> set[str]:
        """Return the symbols that this reading cannot account for.

        A few letters may lie on the floor, and any number between drawn lines, but none that could be an end.
        """
        are_few = self.walls & {"|"} or sum(map(self.counts.__getitem__, self.items)) <= FREQUENT * self.counts.total()
        letters = {name for name in self.items - WALLS if len(name) == 1 and name.isalpha() and are_few}
        letters -= set() if all(self.ends) else MARKERS - {name for name in letters if name.swapcase() in letters}
        floors = self.floor if not self.walls and len(self.floor) > 1 and not self.floor <= set("-.~") else set()
        return self.items - {name for name in letters if "|" in self.walls or not self.symbols.on_border[name]} | floors

    @property
    def is_border(self) -> bool:
        return _is_border(self.symbols, self.walls)

    def is_outer_wall(self) -> bool:
        """Return True if the walls make up the border and do not shut an end in."""
        ends = as_array(self.symbols.cells_of(self.ends[0] | self.ends[1]))[:, None] + [(0, 1), (1, 0), (1, 2), (2, 1)]
        shut = np.pad(self.symbols.mask_of(self.walls), 1, constant_values=True)[tuple(ends.T)].all(axis=0)
        return self.is_border and not shut.any()


def _possible_walls(symbols: Symbols) -> Iterator[set[str]]:
    present = set(symbols.counts)
    if blocks := present & BLOCKS - set("░" * (len(present & WALLS) > 1)):  # ░ is floor beside a darker shade
        yield blocks
    if "|" in present:
        yield present & LINES
    for name in sorted(present - FLOORS - BLOCKS - {"|"}):
        is_usual = name in WALLS or name == "+" or ("0" in present and NUMBER.fullmatch(name))
        if (is_usual or symbols.counts[name] > MAX_MARKER_CELLS) and name.lower() != "nan":
            yield {name}
    if not present & WALLS:
        yield set()


def _likeliest_meaning(symbols: Symbols, options: Options) -> Meaning:
    if {"", "0"} <= symbols.counts.keys():
        raise FormatError(f"line {symbols.line_of({''})} has an empty cell among its numbers")
    given = [symbols.name_at(cell) for cell in options.floor]
    best = likeliest(
        [Meaning(symbols, walls) for walls in _possible_walls(symbols)],
        [
            lambda meaning: not meaning.unexplained,
            lambda meaning: meaning.is_outer_wall() + bool(meaning.walls & WALLS),  # if these disagree, it is a tie
            lambda meaning: (
                not (meaning.floor & set("#%") or (meaning.walls == {"@"} and meaning.floor & WALLS))
                or meaning.is_border
            ),
            lambda meaning: meaning.walls.isdisjoint(given),
        ],
    )
    if unclear := set[str]().union(*(each.unexplained for each in best)):
        unclear |= set[str]().union(*(each.walls | each.floor - FLOORS for each in best)) - WALLS
        mean = "means" if len(unclear) == 1 else "mean"
        raise FormatError(f"line {symbols.line_of(unclear)}: cannot tell what {shown(unclear)} {mean}; {HINT}")
    if len(best) > 1:
        rivals = set[str]().union(*(each.walls for each in best))
        raise FormatError(f"cannot tell which of {shown(rivals)} are walls; {HINT}")
    return best[0]


def interpret(symbols: Symbols, options: Options) -> Reading:
    present, wall, invert = set(symbols.counts), options.wall, options.invert
    if not options.literal:
        check_not_rooms(symbols)
    given = named_by(wall, present) if wall else set()
    if options.literal:
        names = given or present & (WALLS | LINES if "|" in present else WALLS)
        source = SourceInfo(f"{'all but ' * invert}{_as_walls(names)}", has_guesses=False)
        return Reading(symbols.mask_of(names) != invert, source)
    meaning = Meaning(symbols, given) if given else _likeliest_meaning(symbols, options)
    items, odd_floor = set() if given else meaning.items, set() if given else meaning.floor - FLOORS
    names = present - meaning.marks - meaning.walls - items if invert else meaning.walls
    start, goal = map(symbols.cells_of, meaning.ends)
    if start is not None and goal is not None and meaning.ends[0] == meaning.ends[1] != {BOTH_ENDS}:
        start, goal = start[:1], goal[1:]
    reading, hint = Reading(symbols.mask_of(names), SourceInfo(), start, goal), ""
    if names == {"1"} and "0" in present and not (invert or wall):
        hint = ONES_ARE_OPEN * _is_border(symbols, {"0"})
        if (hint or meaning.said) and _ones_are_open(reading, bool(meaning.said)):
            raise FormatError(f"{ONES_ARE_OPEN}; if it is the wall, give wall (--wall 1)")
    if odd_floor & WALLS and not invert:
        hint = f"{shown(names)} seems to be the wall; if {shown(odd_floor)} is, give invert (--invert)"
    elif not all(meaning.ends) and len(rivals := present & MARKERS - meaning.marks - meaning.walls) > 1:
        hint = f"{shown(rivals)} could each be an end"
    said = [_as_walls(names), *[f"{shown(meaning.walls if invert else odd_floor)} is floor"] * bool(odd_floor)]
    said += [f"{shown(items)} walked over"] * bool(items) + meaning.said
    said += [f"{shown(meaning.lone)} is the other end if one is given"] * bool(meaning.lone)
    lone = symbols.cells_of(meaning.lone)
    is_plain = not odd_floor and (names <= BLOCKS | set("#1") or "|" in names)
    is_sure = wall or invert or is_plain or meaning.is_outer_wall()
    doubt = "" if is_sure else f"there is no path if {_as_walls(names)}, but that is a guess; say with wall (--wall)"
    reading.source = SourceInfo(", ".join(said), gaps=() if lone is None else (lone,), hint=hint, doubt=doubt)
    return reading


def _as_walls(names: set[str] | frozenset[str]) -> str:
    return f"{shown(set(names))} {'are walls' if len(names) > 1 else 'is wall'}"


def _is_border(symbols: Symbols, names: set[str]) -> bool:
    border = symbols.on_border
    return min(symbols.codes.shape) > 2 and sum(map(border.__getitem__, names)) >= BORDER * border.total()


def _ones_are_open(reading: Reading, are_ends_guessed: bool) -> bool:
    """Return True if the ones make a corridor from mark to mark, and the zeros look like walls.

    The zeros do if they stand as posts at the marks' corners, or if the ends are guessed and no zeros join them.
    """
    ones: Mask = reading.walls
    if reading.start is None or reading.goal is None:
        return False
    markers, zeros = np.concatenate([reading.start, reading.goal]), ~ones
    zeros[tuple(markers.T)] = False
    if len(Maze(zeros).solve(reading.start, reading.goal).path) <= max(ones.shape):  # so few are just a wall
        return False
    corners = markers[:, None] + np.array([(0, 0), (0, 2), (2, 0), (2, 2)])
    has_posts = not np.pad(ones, 1)[tuple(corners.T)].any()
    return has_posts or (are_ends_guessed and not Maze(ones).solve(reading.start, reading.goal))
