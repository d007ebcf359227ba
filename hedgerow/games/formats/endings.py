"""Which reader or writer a file's ending calls for."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from hedgerow.errors import FileError, unknown
from hedgerow.files.disk import naming, replacing, write_text
from hedgerow.games.formats.efg import efg_text, read_efg
from hedgerow.games.formats.nfg import nfg_text, read_nfg
from hedgerow.games.formats.table import read_table, write_table
from hedgerow.games.sequence.matrix import MatrixGame

TABLES = (".csv", ".tsv", ".txt", ".xlsx")
ENDINGS = (*TABLES, ".npy", ".nfg", ".efg", ".toml")
TABLE_OPTIONS = ("header", "labels", "decimal", "sheet")


def read_game(path: Any, max_nodes: int | None, options: dict[str, Any]) -> Any:
    """The game in a file."""
    path = os.path.expanduser(path)
    ending = Path(path).suffix.lower()
    with naming(path):
        if "\0" in path or not os.path.exists(path):
            raise FileError("no such file")
        allowed = TABLE_OPTIONS if ending in TABLES else ()
        for option in options.keys() - set(allowed):
            raise unknown(f"option for a {ending} file", option, allowed)
        if ending in TABLES:
            return read_table(path, **options)
        if ending == ".efg":
            return read_efg(path, max_nodes)
        if ending == ".nfg":
            return read_nfg(path)
        if ending == ".npy":
            return _read_npy(path)
        if ending == ".toml":
            from hedgerow.games.formats.spots import read_spot

            return read_spot(path)
        raise FileError(
            f"a game's file must end in one of {', '.join(ENDINGS)}. "
            "A saved solution opens with hedgerow report, or Solution.load"
        )


def write_game(game: Any, path: Any) -> None:
    """Write a matrix game or a tree."""
    ending, matrix = Path(path).suffix.lower(), isinstance(game, MatrixGame)
    if ending == ".efg":
        write_text(path, efg_text(game.to_tree() if matrix else game))
    elif matrix and ending == ".nfg":
        write_text(path, nfg_text(game))
    elif matrix and ending == ".csv":
        write_table(game, path)
    elif matrix and ending == ".npy":
        with replacing(path) as stream:
            np.save(stream, game.to_array())
    else:
        raise FileError(
            f"{path}: a {'matrix goes to .nfg, .csv, .npy or' if matrix else 'tree goes to'} .efg"
        )


def _read_npy(path: str) -> MatrixGame:
    try:
        # Mapping checks the header's claim against the file's length before anything is read.
        table = np.array(np.lib.format.open_memmap(path, mode="r"))
    except OSError:
        raise
    except Exception as error:  # A bad header fails in whichever of Python's parsers meets it.
        raise FileError(f"this is not a whole .npy array of numbers: {error}") from None
    return MatrixGame(table, name=Path(path).name)
