"""Choosing among the possible readings of a file."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def likeliest(readings: Iterable[T], cues: Iterable[Callable[[T], Any]]) -> list[T]:
    """Return the readings that score best, cue by cue. Several are a tie. Once one is left, no more cues are run."""
    left = list(readings)
    for cue in cues:
        if len(left) > 1:
            scores = list(map(cue, left))
            best = max(scores)
            left = [reading for reading, score in zip(left, scores, strict=True) if score == best]
    return left
