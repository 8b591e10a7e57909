"""Choosing among the possible readings of a file."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def likeliest(readings: Iterable[T], cues: Iterable[Callable[[T], Any]]) -> list[T]:
    """The first cue that tells readings apart decides, so later ones may never be measured. Several are a tie."""
    left = list(readings)
    for cue in cues:
        if len(left) > 1:
            scores = list(map(cue, left))
            best = max(scores)
            left = [reading for reading, score in zip(left, scores, strict=True) if score == best]
    return left
