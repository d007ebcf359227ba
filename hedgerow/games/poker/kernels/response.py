"""The visitor that values strategies and finds best responses, in float64."""

from typing import Any, NamedTuple

import numpy as np

from hedgerow.games.poker.kernels.walk import Locks, Tile, apply_lock, block_of, walk
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.lanes import where


class Judge(NamedTuple):
    """Both players' weights. The player follows their own, or else does their `best`.

    If `record` is set, the best response is written over the player's own weights.
    """

    weights: tuple[np.ndarray, np.ndarray]
    best: bool
    record: bool


@kernel(inline=True)
def _follow(judge: Judge, tile: Tile, strategy: Any) -> None:
    weights = block_of(judge.weights[tile.player], tile, len(strategy), 1)
    for action in range(len(strategy)):
        strategy[action] = weights[action]


@kernel(inline=True)
def _scale(strategy: Any, mass: Any) -> None:
    """Make the weights sum to `mass`, evenly if all are zero."""
    total = 0.0
    for action in range(len(strategy)):
        total += strategy[action]
    extra = where(total > 0.0, 0.0, 1.0)
    scale = mass / (total + extra * len(strategy))
    for action in range(len(strategy)):
        strategy[action] = (strategy[action] + extra) * scale


@kernel(inline=True)
def play(judge: Judge, locks: Locks, tile: Tile, reach: Any, after: Any) -> None:
    _follow(judge, tile, after)
    apply_lock(locks, tile, after)
    _scale(after, reach)


@kernel(inline=True)
def back_up(judge: Judge, locks: Locks, tile: Tile, values: Any, strategy: Any) -> Any:
    if judge.best:
        best = values[0]
        for action in range(1, len(values)):
            best = max(best, values[action])
        if tile.lock < 0 and not judge.record:
            return best
        for action in range(len(values)):
            strategy[action] = where(values[action] == best, 1.0, 0.0)
    else:
        _follow(judge, tile, strategy)
    apply_lock(locks, tile, strategy)
    _scale(strategy, 1.0)
    value = 0.0
    weights = block_of(judge.weights[tile.player], tile, len(values), 1)
    for action in range(len(values)):
        value += strategy[action] * values[action]
        if judge.record:
            weights[action] = strategy[action]
    return value


judging_walk = walk.using(play=play, back_up=back_up)
