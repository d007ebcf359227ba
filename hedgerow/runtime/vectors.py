"""What kernels compute on, whether one decision at a time or eight."""

import math
from typing import Protocol

import numpy as np
from numpy.typing import DTypeLike

CACHE_LINE = 64
# A number at one decision, or lanes of them, which take the same arithmetic.
Entry = float


class Vector(Protocol):
    """An entry for each action, or for each slot of each: an array, or a view of lanes."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Entry: ...
    def __setitem__(self, index: int, entry: Entry, /) -> None: ...


def aligned(shape: int | tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = int(math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    spare = np.zeros(size + CACHE_LINE, np.uint8)
    start = -spare.ctypes.data % CACHE_LINE
    return spare[start : start + size].view(dtype).reshape(shape)
