"""The double-oracle method: solve among the actions found so far, and add each best response."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from hedgerow.equilibria.certificate import Certificate
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.programs.cascade import solve_linear, tolerance
from hedgerow.equilibria.solution import Interrupted, Solution, check, conclude
from hedgerow.errors import GameError
from hedgerow.games.oracle.game import FoundActions, Mixture, OracleGame
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.runtime.signals import held_interrupt


class Tested(NamedTuple):
    """Probabilities over a player's actions so far, the oracle's reply, and the payoff then."""

    probabilities: np.ndarray
    reply: Any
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
            strategies, _ = solve_linear(known, Goal())
            row, column = map(_tested, (game, game), strategies, (rows, columns))
            best = [
                max([*best[:1], row], key=lambda tested: tested.bound),
                min([*best[1:], column], key=lambda tested: tested.bound),
            ]
            proof = Certificate(*sorted(tested.bound for tested in best))
            history.append(check(iteration, proof))
            target = goal.gap or tolerance(known, strategies)
            if goal.progress:
                goal.progress(iteration, proof.gap, target)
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
    fields: Any = {"target": target, "iterations": iteration, "history": history}
    pair = found.strategies_from(*weights)
    solution = conclude(found, pair, proof, method="double-oracle", **fields)
    if heard:
        raise Interrupted(solution)
    return solution


def _tested(game: OracleGame, strategy: Any, actions: list[Any]) -> Tested:
    """Ask the oracle for a reply. One that does worse than an action already found is refused."""
    player, known = strategy.player, strategy.game
    mixture = Mixture(player, zip(actions, strategy, strict=True))
    reply = game.reply(mixture)
    (action,) = reply
    bound = game.expected(reply, mixture) if player else game.expected(mixture, reply)
    missed = (known.guarantee(strategy) - bound) * (1 if player else -1)
    if not missed <= 1e3 * known.rounding + 1e-12 * abs(bound):
        oracle = "best_row" if player else "best_column"
        raise GameError(f"{oracle} gave {action!r}, which is not a best response")
    return Tested(strategy.probabilities, action, bound)
