"""Random numbers inside kernels: SplitMix64, whose whole state is a key and a count of draws.

Both are held as floats, so they sit in any state array and are saved with it.
"""

import math

import numpy as np

from hedgerow.errors import checked_seed
from hedgerow.runtime.kernel import kernel

Seed = int | np.random.Generator | None
# The bits of a whole number that a float64 holds exactly.
FLOAT_BITS = 53


def generator_of(seed: Seed) -> np.random.Generator:
    """The generator for a seed, which may be one already."""
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(checked_seed(seed))


def new_stream(seed: Seed) -> np.ndarray:
    """[key, 0] for a seed, or from the system's entropy."""
    return np.array([generator_of(seed).integers(2**FLOAT_BITS), 0], np.float64)


@kernel(inline=True)
def uniform(stream: np.ndarray) -> float:
    """A number in [0, 1)."""
    stream[1] += 1
    key, count = np.uint64(np.int64(stream[0])), np.uint64(np.int64(stream[1]))
    bits = key + count * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(64 - FLOAT_BITS)) * 2.0**-FLOAT_BITS


@kernel(inline=True)
def pick(probabilities: np.ndarray, chance: float) -> int:
    """The index at which the running sum passes `chance`. It never has probability zero."""
    chosen = 0
    for index in range(len(probabilities)):
        if probabilities[index] > 0:
            chosen = index
            chance -= probabilities[index]
            if chance < 0:
                break
    return chosen


@kernel
def gamma(stream: np.ndarray, shape: float) -> float:
    """A draw from the gamma distribution with a shape of at least 1, by Marsaglia and Tsang."""
    centre = shape - 1 / 3
    while True:
        radius = math.sqrt(-2 * math.log(1 - uniform(stream)))
        normal = radius * math.cos(2 * math.pi * uniform(stream))
        cube = (1 + normal / math.sqrt(9 * centre)) ** 3
        if cube > 0:
            threshold = normal**2 / 2 + centre * (1 - cube + math.log(cube))
            if math.log(1 - uniform(stream)) < threshold:
                return centre * cube
