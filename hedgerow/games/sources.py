"""`hr.load`: any source, as a game."""

import os
import re
from typing import Any

from hedgerow.errors import GameError, brief
from hedgerow.games.game import Game
from hedgerow.games.names import named
from hedgerow.games.rules.flatten import flatten
from hedgerow.games.rules.turns import Rules
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.simultaneous import Simultaneous
from hedgerow.games.sequence.tree import TreeGame


def load(source: Any, *, max_nodes: int | None = None, **options: Any) -> Any:
    """The game that `source` describes.

    Args:
        source: A game; `Rules`; a 2-D array, nested list, sparse matrix or DataFrame; a
            `nashpy.Game` or `pyspiel.Game`; a file's path; a name such as "leduc(ranks=4)"; or
            "openspiel:" and an OpenSpiel game string.
        max_nodes: Refuse a tree with more nodes. The default is 50 million, or the environment
            variable HEDGEROW_MAX_NODES.
        options: For a table that could be read in two ways: `header` and `labels` (whether the
            first row and column are names), `decimal` ("." or ","), and a workbook's `sheet`.
    """
    found = resolve(source, max_nodes, **options)
    if isinstance(found, Game):
        return found
    if isinstance(found, Simultaneous):
        return found.to_matrix()
    return TreeGame(flatten(found, max_nodes), found.name, getattr(found, "openspiel", None))


def resolve(source: Any, max_nodes: int | None = None, **options: Any) -> Game | Rules:
    """The game that `source` describes, or its rules if it has yet to be flattened."""
    if is_path(source):
        from hedgerow.games.formats.endings import read_game

        return read_game(source, max_nodes, options)
    if options:
        raise GameError(f"the option {next(iter(options))} is only for a table in a file")
    if isinstance(source, Game | Rules):
        return source
    if isinstance(source, str):
        foreign = source.startswith("openspiel:")
        return _openspiel(source.removeprefix("openspiel:")) if foreign else named(source)
    if isinstance(source, type) and issubclass(source, Rules):
        return source()
    if hasattr(source, "new_initial_state"):
        return _openspiel(source)
    if hasattr(source, "payoff_matrices"):
        advice = ": Nashpy's own solvers, such as support_enumeration(), take such games"
        own, others = source.payoff_matrices
        return MatrixGame(own).check_constant_sum(others, advice)
    if hasattr(source, "columns") and hasattr(source, "index"):
        # pandas gives this name to a column of row labels that it was not told is the index.
        source = source.set_index("Unnamed: 0") if "Unnamed: 0" in source.columns[:1] else source
        return MatrixGame(source.to_numpy(), list(source.index), list(source.columns))
    if not hasattr(source, "shape") and not isinstance(source, list | tuple):
        raise GameError(f"expected a game, a matrix, a path or a name, not {brief(source)}")
    return MatrixGame(source)


def is_path(source: Any) -> bool:
    """Whether a source is a file's path, which shows by its ending, and not a game's name."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    return not source.startswith("openspiel:") and bool(re.search(r"\.\w+$|^[^(]*/", source))


def _openspiel(game: Any) -> Rules:
    from hedgerow.games.openspiel.rules import OpenSpielRules

    return OpenSpielRules(game)
