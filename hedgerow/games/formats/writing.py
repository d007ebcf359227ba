"""What the writers of games share."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hedgerow.files.numerals import EXACT_LIMIT
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.rational import rationals

OPENING_BYTES = 256


def begins(pattern: bytes) -> Callable[[Path], bool]:
    """The test of whether a file opens with this pattern."""

    def recognises(path: Path) -> bool:
        with open(path, "rb") as stream:
            return re.match(pattern, stream.read(OPENING_BYTES)) is not None

    return recognises


def written_exactly(game: MatrixGame) -> np.ndarray:
    """A matrix's payoffs in a form whose text is exact: fractions, or floats if there are many."""
    if game.exact is not None:
        return game.exact
    table = game.to_array()
    return rationals(table) if len(np.unique(table)) <= EXACT_LIMIT else table
