"""The methods that need no rule, and "auto", which chooses among them all.

Every choice rests on sizes and gaps, never on the clock, so that a call gives the same answer on
any machine.
"""

import math
from dataclasses import replace
from typing import Any

from hedgerow.equilibria.certificate import Certificate, bounds
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.programs.cascade import estimated_seconds, improvements, tolerance
from hedgerow.equilibria.solution import Interrupted, Solution, check, conclude
from hedgerow.games.sequence.form import SequenceGame

# A linear program counts as quick, or as not worth iterating first, under these estimated seconds.
QUICK, INSTANT = 5.0, 0.004
# The gap falls slowly at first, so its rate is not judged before about this many iterations.
TRIAL = {"matrix": 120, "tree": 1000}
# Up to this many payoffs, fractions take at most a minute or two, and stand in where floats fail.
FRACTIONS_LIMIT = 10_000


def by_program(game: SequenceGame, goal: Goal, earlier: Solution | None = None) -> Solution:
    """The method "lp". `earlier` is what iterating has found so far."""
    best, interrupted = None, False
    try:
        for found in improvements(game, goal, earlier and earlier.strategies):
            best = found
    except KeyboardInterrupt as interrupt:
        interrupted = True
        if isinstance(interrupt, Interrupted) and interrupt.solution.game is game:
            earlier = interrupt.solution
    if best is None:
        start = earlier.strategies if earlier else (game.strategy(0), game.strategy(1))
        best = start, bounds(game, start)
    strategies, proof = best
    solution = _programmed(
        game, strategies, proof, goal.gap or tolerance(game, strategies), earlier
    )
    if interrupted:
        raise Interrupted(solution)
    return solution


def by_fractions(game: SequenceGame, goal: Goal, earlier: Solution | None = None) -> Solution:
    """The method "exact". `earlier` is the linear program's answer."""
    from hedgerow.equilibria.programs.exact import check_fits, solve_exactly

    check_fits(game)
    target = goal.gap or 0.0
    try:
        earlier = earlier or by_program(game, replace(goal, gap=None))
        exact = solve_exactly(game, earlier.strategies, goal)
    except KeyboardInterrupt as interrupt:
        found = getattr(interrupt, "solution", earlier)
        if found is None:
            raise
        raise Interrupted(replace(found, target=target)) from None
    if exact is None:
        return replace(earlier, target=target)
    return conclude(game, exact, bounds(game, exact), method="exact", target=target)


def automatically(game: SequenceGame, goal: Goal) -> Solution:
    """The method "auto": iterations, a linear program, and fractions, each only if needed."""
    cost = estimated_seconds(game)
    if cost <= (INSTANT if goal.gap else QUICK) or goal.gap == 0:
        solution = by_program(game, goal)
    else:
        solution = _race(game, goal, cost)
    if solution.method == "lp" and goal.remaining > 0 and not _floats_suffice(solution, goal):
        from hedgerow.equilibria.programs.exact import fits

        if fits(game) and game.entries <= FRACTIONS_LIMIT:
            return by_fractions(game, goal, solution)
    return solution


DIRECT = {"auto": automatically, "lp": by_program, "exact": by_fractions}


def _programmed(
    game: SequenceGame, strategies: Any, proof: Certificate, target: float, earlier: Solution | None
) -> Solution:
    """The program's solution, with the iterations that led to it."""
    if earlier and strategies is earlier.strategies:
        return replace(earlier, target=target)
    done, history = (earlier.iterations, earlier.history[:-1]) if earlier else (0, [])
    steps: Any = {"iterations": done, "history": [*history, check(done, proof)]}
    return conclude(game, strategies, proof, method="lp", target=target, **steps)


def _race(game: SequenceGame, goal: Goal, cost: float) -> Solution:
    """Iterate for as long as that promises to be quicker than a program of this `cost`."""
    with goal.paused():
        from hedgerow.equilibria.iterative.solver import Solver, growth_needed

        solver = Solver(game)
    # The program's cost, in iterations. What they find spares a tree about half of it.
    budget = cost / solver.engine.pace / (2 if game.kind == "tree" else 1)
    stop = math.ceil(min(max(TRIAL[game.kind], budget / 16), budget / 2))
    while True:
        solution = solver.pursue(goal, stop)
        if solution.converged or solver.iterations < stop:
            return solution
        ahead = stop * (growth_needed(solution.history, solver.target, slowest=2.0) - 1)
        if max(ahead, stop / 2) > budget and cost < goal.remaining:
            return by_program(game, goal, solution)
        stop += stop // 2 + 1


def _floats_suffice(solution: Solution, goal: Goal) -> bool:
    """Whether the gap is rounding error beside the payoffs that are played."""
    game = solution.game
    if goal.gap or not solution.converged:
        return solution.converged
    if getattr(game, "exact", None) is not None and max(map(abs, game.payoff_range)) >= 2**53:
        return False
    needed = 1e9 * (solution.gap - 1e-14 * abs(game.offset))
    return game.stakes(solution.strategies, needed) == needed
