"""The double-oracle method: solve among the actions found so far, and add each best response."""

import itertools
from typing import NamedTuple

import numpy as np

from hedgerow.equilibria.certificate import Bounds
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.programs.cascade import solve_linear, tolerance
from hedgerow.equilibria.solution import Check, Interrupted, Solution
from hedgerow.errors import GameError
from hedgerow.games.oracle.game import Action, FoundActions, Mixture, OracleGame
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.strategy import SequenceStrategy
from hedgerow.runtime.signals import held_interrupt

# An oracle may miss the best by this many times the rounding error, and this share of the payoff.
SLACK, LOST = 1e3, 1e-12


class Tested(NamedTuple):
    """Probabilities over a player's actions so far, the oracle's reply, and the payoff then."""

    probabilities: np.ndarray
    reply: Action
    bound: float


def by_oracles(game: OracleGame, goal: Goal) -> Solution:
    """A solution whose game is the actions found, and whose bounds are on the whole game."""
    rows, columns = ([action] for action in game.start())
    table = np.array([[game.payoff(rows[0], columns[0])]], np.float64)
    best: list[Tested] = []
    history = []
    with held_interrupt() as heard:
        for iteration in itertools.count(1):
            known = MatrixGame(table)
            strategies = solve_linear(known, Goal())
            row, column = (
                _tested(game, known, *each)
                for each in zip(strategies, (rows, columns), strict=True)
            )
            best = [
                max([*best[:1], row], key=lambda tested: tested.bound),
                min([*best[1:], column], key=lambda tested: tested.bound),
            ]
            proof = Bounds.between(best[0].bound, best[1].bound)
            history.append(Check.of(iteration, proof))
            target = goal.gap or tolerance(known, strategies)
            if goal.progress:
                goal.progress(iteration, float(proof.gap), target)
            spent = goal.iterations is not None and iteration >= goal.iterations
            if proof.gap <= target or spent or heard or goal.remaining <= 0:
                break
            if row.reply not in columns:
                columns.append(row.reply)
                table = np.column_stack([table, [game.payoff(a, row.reply) for a in rows]])
            if column.reply not in rows:
                rows.append(column.reply)
                table = np.vstack([table, [game.payoff(column.reply, b) for b in columns]])
            if table.shape == known.shape:
                break

    found = FoundActions(table, [rows, columns], game.name)
    weights = [
        np.pad(tested.probabilities, (0, size - len(tested.probabilities)))
        for tested, size in zip(best, found.shape, strict=True)
    ]
    pair = found.strategies_from(*weights)
    solution = Solution.of(
        found,
        pair,
        proof,
        iterations=iteration,
        earlier=history,
        method="double-oracle",
        target=target,
    )
    if heard:
        raise Interrupted(solution)
    return solution


def _tested(
    game: OracleGame, known: MatrixGame, strategy: SequenceStrategy, actions: list[Action]
) -> Tested:
    """Ask the oracle for a reply. One that does worse than an action already found is refused."""
    player = strategy.player
    mixture = Mixture(player, zip(actions, strategy.probabilities.tolist(), strict=True))
    reply = game.reply(mixture)
    (action,) = reply
    bound = game.expected(reply, mixture) if player else game.expected(mixture, reply)
    missed = (known.guarantee(strategy) - bound) * (1 if player else -1)
    if not missed <= SLACK * known.rounding + LOST * abs(bound):
        oracle = "best_row" if player else "best_column"
        raise GameError(f"{oracle} gave {action!r}, which is not a best response")
    return Tested(strategy.probabilities, action, bound)
