"""Random numbers that are the same on every platform and in every release, which numpy's own need not be."""

import math

import numpy as np
from numpy.typing import NDArray

GOLDEN = 0x9E3779B97F4A7C15


class Draws:
    """The kernels' SplitMix64 generator, vectorized to draw many numbers at a time."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def words(self, count: int) -> NDArray[np.uint64]:
        mixed = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(GOLDEN) + np.uint64(self.state)
        self.state = (self.state + count * GOLDEN) % 2**64
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            mixed ^= mixed >> np.uint64(shift)
            mixed *= np.uint64(factor)
        return np.asarray(mixed ^ mixed >> np.uint64(31))

    def below(self, bounds: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return a random integer below each bound. The bounds must be small, since each draw uses 16 bits."""
        return np.asarray(self.octets(2 * bounds.size).view("<u2").reshape(bounds.shape) * bounds >> 16)

    def octets(self, *shape: int) -> NDArray[np.uint8]:
        count = math.prod(shape)
        return self.words(-(-count // 8)).astype("<u8", copy=False).view(np.uint8)[:count].reshape(shape)
