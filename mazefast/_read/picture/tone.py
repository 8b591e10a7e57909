"""Whether a picture's walls are its dark or its light pixels."""

from ..ranking import likeliest
from .guess import Guess, Trust
from .ink import Tones
from .outline import CELL_WIDTH, MAIN_FLOOR, encloses

MOSTLY_LIGHT = 0.3  # the share of dark pixels under which they are the walls
WHOLE_FLOOR = 0.95  # the share of the floor in one piece, for the rest to be specks


def choose_polarity(tones: Tones) -> Guess:
    """Return the guess with dark walls, unless light ones make more sense. Having a route is not evidence."""
    dark = Guess(tones.ink(light_walls=False))
    is_mostly_light = tones.dark_share < MOSTLY_LIGHT
    is_usual = is_mostly_light or (_has_two_gaps(dark) and not dark.is_part_of_its_ink)
    if is_usual and (dark.ink.has_mark_afloat or not dark.ink.markers):
        return dark  # most pictures need no second reading
    cues = [
        lambda guess: guess.trust > Trust.WRONG and not guess.has_buried_mark,
        lambda guess: guess is dark and is_mostly_light,
        _has_two_gaps,
        _net,
        lambda guess: not _is_riddled(guess),
    ]
    return likeliest([dark, Guess(tones.ink(light_walls=True))], cues)[0]


def _has_two_gaps(guess: Guess) -> bool:
    return len(guess.openings) == 2 and guess.trust > Trust.WRONG


def _is_riddled(guess: Guess) -> bool:
    return len(guess.openings) > 2 and guess.width > CELL_WIDTH and guess.joined_floor < MAIN_FLOOR


def _net(guess: Guess) -> tuple[bool, bool]:
    """Return whether the floor is one net of corridors, and whether openings lead to all of it.

    A net with openings ranks higher, since a maze with one gap is a closed net too with its tones swapped.
    """
    if guess.is_sketch or guess.width <= CELL_WIDTH:
        return False, False
    is_net = guess.joined_floor > MAIN_FLOOR if guess.openings else encloses(guess.ink.walls)
    return is_net, guess.joined_floor > WHOLE_FLOOR
