"""Equilibria in fractions, verified in exact arithmetic.

Floating point usually finds the right vertex, and exact linear algebra then gives its coordinates.
Where it does not, the simplex method runs in fractions from the start.
"""

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from hedgerow.equilibria.certificate import bounds
from hedgerow.equilibria.goal import Goal
from hedgerow.errors import TooLargeError
from hedgerow.games.game import ROUNDING
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.spaced import Pair
from hedgerow.games.sequence.strategy import SequenceStrategy

MAX_SEQUENCES, MAX_ENTRIES = 5_000, 100_000
# In floats: the least that counts as played, and the denominator that a free choice is rounded to.
PLAYED, DENOMINATOR = 1e-12, 10**9

# A linear expression, as {variable: coefficient}.
Sum = dict[int, fmpq]


def fits(game: SequenceGame) -> bool:
    """Whether the game is small enough to solve exactly."""
    return sum(space.size for space in game.spaces) <= MAX_SEQUENCES and game.entries <= MAX_ENTRIES


def check_fits(game: SequenceGame) -> None:
    """Refuse a game that is too large to solve exactly."""
    if not fits(game):
        raise TooLargeError(
            f"{game.name} is too large for the exact method, which takes up to {MAX_SEQUENCES:,} "
            f"actions and {MAX_ENTRIES:,} payoffs: the method lp solves to rounding error"
        )


def solve_exactly(game: SequenceGame, approximate: Pair, goal: Goal) -> Pair | None:
    """An exact equilibrium, given one in floats. None if time runs out."""
    return sharpen(game, approximate) or _simplex(game, approximate, goal)


def sharpen(game: SequenceGame, approximate: Pair) -> Pair | None:
    """The exact equilibrium that one in floats stands for, if there is one."""
    row, column = (_sharpen(game, strategy) for strategy in approximate)
    if row is None or column is None or bounds(game, (row, column)).gap:
        return None
    return row, column


def _constraints(game: SequenceGame, player: int) -> tuple[list[Sum], list[Sum]]:
    """A player's linear program: (flows, replies).

    The variables are the player's plan, and then their payoff from each of the other's information
    sets on, the root last. Each flow is zero, and each of the other's sequences is a reply that
    must be at least zero.
    """
    own, other = game.spaces[player], game.spaces[1 - player]
    flows = [
        dict.fromkeys(range(own.first[at], own.first[at + 1]), 1) | {int(own.parent[at]): -1}
        for at in range(len(own))
    ]
    values = own.size + 1
    replies: list[Sum] = [{values + at: -1} for at in [*other.infoset.tolist(), len(other)]]
    for infoset, parent in enumerate(other.parent.tolist()):
        replies[parent][values + infoset] = 1
    for pair, entry in game.exact_operator.items():
        payoff = fmpq(entry.numerator, entry.denominator)
        replies[pair[1 - player]][pair[player]] = -payoff if player else payoff
    return flows, replies


def _sharpen(game: SequenceGame, strategy: SequenceStrategy) -> SequenceStrategy | None:
    """Solve exactly the constraints that `strategy` meets with equality, on the same support."""
    own, other = strategy.space, game.spaces[1 - strategy.player]
    flows, replies = _constraints(game, strategy.player)
    tight = np.append(other.shortfalls(game.best_values(strategy)) <= ROUNDING * game.spread, True)
    equations = flows + [replies[sequence] for sequence in np.flatnonzero(tight)]
    support = np.flatnonzero(strategy.plan > PLAYED).tolist()
    # Values go first and so are solved for. Any freedom left is in the plan, whose root is last.
    unknowns = [*range(own.size + 1, own.size + len(other) + 2), *support]
    places = {variable: place for place, variable in enumerate(unknowns)}
    system = fmpq_mat(len(equations), len(unknowns))
    for row, equation in enumerate(equations):
        for variable in equation.keys() & places.keys():
            system[row, places[variable]] = equation[variable]
    reduced, rank = system.rref()

    leading, place = {}, 0
    for row in range(rank):
        while not reduced[row, place]:
            place += 1
        leading[place] = row
    plan = np.full(own.size + 1, Fraction(0))
    free = [sequence for sequence in support if places[sequence] not in leading]
    plan[free] = [
        Fraction(strategy.plan[sequence]).limit_denominator(DENOMINATOR) for sequence in free
    ]
    for sequence in set(support) - set(free):
        row = leading[places[sequence]]
        plan[sequence] -= sum(_fraction(reduced[row, places[at]]) * plan[at] for at in free)
    return game.strategy_from(strategy.player, plan) if plan[-1] and min(plan) >= 0 else None


def _simplex(game: SequenceGame, guide: Pair, goal: Goal) -> Pair | None:
    """The simplex method on player 0's program, in a sparse dictionary of fractions.

    It starts from `guide`'s likeliest pure strategy, and prefers the variables that `guide` uses.
    """
    own, other = game.spaces
    flows, replies = _constraints(game, 0)
    root, slack = own.size, own.size + len(other) + 2
    # Each basic variable is a sum of {variable: coefficient}. The root's plan is the constant 1.
    table = {
        slack + at: {v: fmpq(c) for v, c in reply.items() if c} for at, reply in enumerate(replies)
    }

    def substitute(entering: int, equation: Sum) -> None:
        """Solve `equation = 0` for `entering`, and put that in everywhere."""
        scale = -1 / fmpq(equation.pop(entering))
        solved = {variable: coefficient * scale for variable, coefficient in equation.items()}
        for row in table.values():
            if factor := row.pop(entering, None):
                for variable, coefficient in solved.items():
                    if total := row.get(variable, 0) + factor * coefficient:
                        row[variable] = total
                    else:
                        del row[variable]
        table[entering] = solved

    for infoset in reversed(range(len(own))):
        likeliest = own.first[infoset] + guide[0].probabilities[own.span(infoset)].argmax()
        substitute(int(likeliest), flows[infoset])
    for infoset in [*reversed(range(len(other))), len(other)]:
        start, stop = np.append(other.first, other.size + 1)[infoset : infoset + 2].tolist()
        worst = min(range(slack + start, slack + stop), key=lambda at: table[at].get(root, 0))
        substitute(root + 1 + infoset, table.pop(worst) | {worst: -1})
    objective = slack - 1
    for value in range(root + 1, objective):
        del table[value]

    used = np.concatenate([guide[0].plan > 0, np.zeros(len(other) + 1, bool), guide[1].plan == 0])
    stalled = 0
    while gains := {v: gain for v, gain in table[objective].items() if gain > 0 and v != root}:
        if goal.remaining <= 0:
            return None
        # Bland's rule, the lowest variable first, cannot cycle but is slow, so it waits its turn.
        cycling = stalled > len(table)
        entering = min(gains) if cycling else max(gains, key=lambda v: (used[v], gains[v]))
        step, leaving = min(
            (-row.get(root, 0) / row[entering], variable)
            for variable, row in table.items()
            if row.get(entering, 0) < 0
        )
        stalled = 0 if step else stalled + 1
        substitute(entering, table.pop(leaving) | {leaving: -1})
    row = [_fraction(table.get(sequence, {}).get(root, 0)) for sequence in range(own.size)]
    column = [-_fraction(table[objective].get(slack + at, 0)) for at in range(other.size)]
    return game.strategies_from(np.array(row, object), np.array(column, object))


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))
