"""A payoff matrix as a NumPy array."""

from pathlib import Path

import numpy as np

from hedgerow.errors import FileError
from hedgerow.files.disk import FilePath, Kind, replacing
from hedgerow.games.formats.writing import begins
from hedgerow.games.sequence.matrix import MatrixGame

HEADER = rb"(?s)\x93NUMPY.*'descr': '.[biuf]\d+'.*'shape': \(\d+, \d+\)"
NPY = Kind("a matrix of numbers", begins(HEADER))


def read_npy(path: FilePath) -> MatrixGame:
    """The game in a `.npy` file."""
    try:
        # Mapping checks the header's claim against the file's length before anything is read.
        table = np.array(np.lib.format.open_memmap(path, mode="r"))
    except OSError:
        raise
    except Exception as error:  # A bad header fails in whichever of Python's parsers meets it.
        raise FileError(f"this is not a whole .npy array of numbers: {error}") from None
    return MatrixGame(table, name=Path(path).name)


def write_npy(game: MatrixGame, path: FilePath) -> None:
    """Write the payoffs, without their labels."""
    with replacing(path, NPY) as stream:
        np.save(stream, game.to_array())
