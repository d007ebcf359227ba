"""Matrix games in which a few huge payoffs mark moves to avoid, and would drown the rest in floats.

Each way round them is only a guess, which the certificate then judges on the game as it is.
"""

from collections.abc import Callable, Iterator

import numpy as np

from hedgerow.games.sequence.form import Matrix
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.payoffs import dense
from hedgerow.games.sequence.spaced import Pair

# From a smaller game to its two strategies.
Solve = Callable[[MatrixGame], Pair]
# A payoff is huge at this many times the usual size, if the range is as many times that again.
HUGE = 1e3


def around_outliers(game: MatrixGame, solve: Solve) -> Iterator[Pair | None]:
    """Pairs of strategies, if the game has such payoffs."""
    entries = game.stored_entries
    limit = HUGE * np.median(abs(entries[entries != 0]), overwrite_input=True)
    if game.spread > HUGE * limit:
        yield _avoiding(game, limit, solve)
        yield _clipping(game, limit, solve)


def _avoiding(game: MatrixGame, limit: float, solve: Solve) -> Pair | None:
    """Nobody plays an action that risks a huge loss. A tiny chance of that loss deters it."""
    table = game.operator
    # Each action's worst payoff to its own player, and the reply that brings it about.
    worst = [_flat(table.min(axis=1)), -_flat(table.max(axis=0))]
    punishments = table.argmin(axis=1), table.argmax(axis=0)
    safe = [np.flatnonzero(losses >= -limit) for losses in worst]
    if not (len(safe[0]) and len(safe[1])) or tuple(map(len, safe)) == game.shape:
        return None
    weights = [np.zeros(size) for size in game.shape]
    for player, strategy in enumerate(solve(MatrixGame(table[np.ix_(*safe)]))):
        weights[player][safe[player]] = strategy.probabilities
    row, column = weights
    gains = table @ column, -(row @ table)
    for player, gain in enumerate(gains):
        risky = worst[player] < -limit
        temptation = (gain[risky] - gain[safe[player]].max()).clip(0)
        deterrent = 2 * temptation / -worst[player][risky]
        np.add.at(weights[1 - player], punishments[player][risky], deterrent)
    return game.strategies_from(row, column)


def _clipping(game: MatrixGame, limit: float, solve: Solve) -> Pair:
    """The huge payoffs are cut down. That suffices where they lie off the equilibrium's path."""
    table = game.operator.copy()
    entries = table if isinstance(table, np.ndarray) else table.data
    np.clip(entries, -limit, limit, out=entries)
    return game.strategies_from(*(strategy.probabilities for strategy in solve(MatrixGame(table))))


def _flat(extremes: Matrix) -> np.ndarray:
    return np.ravel(dense(extremes))
