"""`hr.solve`: from any source to a certified equilibrium."""

import os
import warnings
from collections.abc import Callable
from typing import Any

from hedgerow.equilibria.auto import DIRECT
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.solution import Interrupted, Solution
from hedgerow.errors import ConvergenceWarning, HedgerowError, TooLargeError, checked_seed
from hedgerow.games.oracle.game import OracleGame
from hedgerow.games.rules.turns import Rules
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.locks import check_locks
from hedgerow.games.sources import load, resolve
from hedgerow.learners.catalogue import rule_of


def solve(
    source: Any,
    gap: float | None = None,
    method: Any = "auto",
    iterations: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    *,
    locked: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    max_nodes: int | None = None,
    progress: Callable[[int, float, float], None] | None = None,
) -> Solution:
    """An equilibrium of a two-player constant-sum game, with bounds that prove how close it is.

    Args:
        source: Anything that `hr.load` takes.
        gap: Stop once `upper - lower` is this small, in the game's own units. By default "auto"
            solves to rounding error where that is quick, and otherwise the target is 1e-4 of the
            payoff range, or in hold'em an exploitability of 0.25% of the pot.
        method: "auto", "lp", "exact", a rule or its name ("hedge", "cfr", "cfr+", "linear-cfr",
            "dcfr", "dcfr+", "pcfr+", "pdcfr+", "apdcfr+", "anchored"), "external-sampling" or
            "outcome-sampling".
        iterations: Stop after this many. With no `gap`, all of them are run.
        seconds: Stop after this long, not counting loading and compiling.
        seed: For the sampling methods.
        locked: {information set: {action: probability}} to hold fixed while the rest is solved.
        checkpoint: A file to save the run in, and to resume from if it exists.
        threads: For hold'em and large trees. The default is every core, or HEDGEROW_THREADS.
        max_nodes: As for `hr.load`. A sampling method runs on a larger game's rules, uncertified.
        progress: Called now and then with the iteration, the last gap and the target.

    A run that stops short of its target warns, and its solution is not `converged`. Ctrl-C raises
    a `KeyboardInterrupt` whose `solution` is the best answer so far.
    """
    goal = Goal(gap, iterations, seconds, progress, checkpoint, threads)
    solution = pursue(source, goal, method, seed, locked, max_nodes)
    if solution.stopped_short:
        warnings.warn(solution.shortfall(), ConvergenceWarning, stacklevel=2)
    return solution


def pursue(
    source: Any,
    goal: Goal,
    method: Any = "auto",
    seed: Any = None,
    locked: Any = None,
    max_nodes: int | None = None,
) -> Solution:
    """`solve`, without the warning."""
    method, seed, locked = checked_method(method), checked_seed(seed), check_locks(locked)
    with goal.paused():
        game = load_for(source, method, max_nodes)
    if isinstance(game, OracleGame):
        from hedgerow.equilibria.programs.double_oracle import by_oracles

        if method not in ("auto", "double-oracle") or locked or goal.checkpoint:
            raise HedgerowError("an oracle game takes the method auto, and no locks or checkpoint")
        return by_oracles(game, goal)
    if isinstance(game, SequenceGame) and not _is_stepwise(method, goal):
        return _directly(game, method, goal, locked)
    with goal.paused():
        from hedgerow.equilibria.iterative.solver import Solver

        solver = Solver(game, method, seed, locked=locked, threads=goal.threads)
        if goal.checkpoint is not None:
            solver.resume(goal.checkpoint)
    return solver.pursue(goal)


def checked_method(method: Any) -> Any:
    """A name in lower case, or a rule. A learner stands for the rule that it follows."""
    return method.lower() if isinstance(method, str) else rule_of(method)


def load_for(source: Any, method: Any, max_nodes: int | None) -> Any:
    """The game. For a sampling method, rules that are too large to flatten stay as they are."""
    found = resolve(source, max_nodes)
    try:
        return load(found, max_nodes=max_nodes)
    except TooLargeError:
        if not (isinstance(method, str) and "-sampling" in method and isinstance(found, Rules)):
            raise
    from hedgerow.games.visited import VisitedGame

    return VisitedGame.of(found)


def _is_stepwise(method: Any, goal: Goal) -> bool:
    if method == "auto":
        return goal.iterations is not None or goal.checkpoint is not None
    return method not in tuple(DIRECT)


def _directly(game: Any, method: str, goal: Goal, locked: Any) -> Solution:
    if goal.checkpoint is not None:
        raise HedgerowError(f"{method} has no steps to checkpoint: use auto, or a rule")
    if not locked:
        return DIRECT[method](game, goal)
    try:
        return DIRECT[method](game.lock(locked), goal).under(locked)
    except Interrupted as interrupt:
        raise Interrupted(interrupt.solution.under(locked)) from None
