"""Reading numbers that are stored in another layout, or in 16 bits."""

from typing import NamedTuple

import numpy as np

from hedgerow.games.poker.kernels.route import HANDS_WIDE
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.rows import gather, rows


class Index(NamedTuple):
    """Where one player's numbers in a layout are in a coarser one.

    Attributes:
        homes: [stage, sequence, (1 if it is on pooled boards there or else 0, its row there)].
        start, stride: [pooled, board], where the block starts there, and the length of its rows.
        columns: [pooled, board, position], the hand's place in such a row.
    """

    homes: np.ndarray
    start: np.ndarray
    stride: np.ndarray
    columns: np.ndarray


@kernel
def copy_rows(
    source: np.ndarray, starts: np.ndarray, columns: np.ndarray, factors: np.ndarray,
    target: np.ndarray, targets: np.ndarray,
) -> None:  # fmt: skip
    """target[targets[k] + hand] = source[starts[k] + columns[hand]] * factors[hand]."""
    vectors = len(factors) // HANDS_WIDE
    scale = rows(factors, 0, vectors, HANDS_WIDE, HANDS_WIDE)
    for k in range(len(starts)):
        copied = rows(target, targets[k], vectors, HANDS_WIDE, HANDS_WIDE)
        for at in range(vectors):
            copied[at] = scale[at] * gather(
                source[starts[k] :], columns, at * HANDS_WIDE, HANDS_WIDE
            )
