"""Solving to rounding error: the linear-programming methods, and which to use where."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from hedgerow.equilibria.certificate import Certificate, bounds
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.programs.outliers import around_outliers
from hedgerow.equilibria.programs.simplex import solve_by_simplex
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.payoffs import unit

# The simplex method is the quickest up to this many steps: entries times the shorter side.
SIMPLEX_LIMIT = 2e7
# A tree whose program should take more seconds than this is first narrowed down by CFR.
WORTH_NARROWING = 0.5


def estimated_seconds(game: SequenceGame) -> float:
    """Roughly how long `solve_linear` takes, from the game's size alone."""
    if isinstance(game, MatrixGame):
        side = min(game.shape)
        return 2e-8 * game.entries + 2e-10 * side**3 + 1e-7 * side**2
    size = game.entries + 3 * sum(space.size for space in game.spaces)
    return 3e-3 + 4e-6 * size * (1 + size / 2e5)


def tolerance(game: SequenceGame, strategies: Any) -> float:
    """The gap that counts as solved: small beside the payoff range, and beside what is played."""
    return 1e-5 * game.stakes(strategies, 1e7 * game.rounding) + 1e-14 * abs(game.offset)


def solve_linear(game: SequenceGame, goal: Goal) -> tuple[Any, Certificate]:
    """The best strategies that the methods find, and their certificate."""
    *_, best = improvements(game, goal, None)
    return best


def improvements(game: SequenceGame, goal: Goal, start: Any) -> Iterator[tuple[Any, Certificate]]:
    """Ever better strategies with their certificates, from one method after another.

    It ends at the goal's gap or at rounding error, or when methods or time run out. `start` is an
    approximate equilibrium, if there is one.
    """
    least = np.inf
    for strategies in filter(None, _attempts(game, goal, start)):
        proof = bounds(game, strategies)
        if proof.gap < least:
            least = proof.gap
            yield strategies, proof
        if proof.gap <= (goal.gap or min(10 * game.rounding, tolerance(game, strategies))):
            return


def _attempts(game: SequenceGame, goal: Goal, start: Any) -> Iterator[Any]:
    """Pairs of strategies, the quickest to find first, and None for a method that failed."""
    if not game.spread:
        yield game.strategy(0), game.strategy(1)
    yield start
    if isinstance(game, MatrixGame):
        yield from _matrix_attempts(game, goal, start)
    from hedgerow.equilibria.programs.highs import refine_by_highs, solve_by_highs

    if game.kind == "tree":
        if not start and estimated_seconds(game) > WORTH_NARROWING:
            yield (start := _approximate(game, goal, 1e-7, 1000))
        if start and goal.remaining > 0:
            yield refine_by_highs(game, start, goal)
    if goal.remaining > 0:
        yield solve_by_highs(game, goal)
    yield game.strategy(0), game.strategy(1)


def _matrix_attempts(game: MatrixGame, goal: Goal, start: Any) -> Iterator[Any]:
    rows, columns = game.shape
    if rows * columns * min(rows, columns) <= SIMPLEX_LIMIT:
        yield game.strategies_from(*solve_by_simplex(unit(game.to_array())))
    else:
        from hedgerow.equilibria.programs.supports import on_likely_actions

        if not start:
            yield (start := _approximate(game, goal, 2e-5, 500))
        yield from on_likely_actions(game, goal, start)
    yield from around_outliers(game, lambda tamed: solve_linear(tamed, goal)[0])


def _approximate(game: SequenceGame, goal: Goal, share: float, iterations: int) -> Any:
    """Strategies from CFR, stopped at a gap of `share` of the payoff range."""
    from hedgerow.equilibria.iterative.solver import Solver

    rough = replace(goal, gap=share * game.spread, iterations=iterations)
    return Solver(game).pursue(rough).strategies
