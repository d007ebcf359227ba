"""`hr.Solver`: an iterative method, step by step or until it reaches a goal."""

import math
import os
import time
from copy import deepcopy
from dataclasses import replace
from typing import Any, Self

from hedgerow.equilibria.certificate import Certificate, bounds
from hedgerow.equilibria.dispatch import checked_method, load_for
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.methods import is_named, make_engine
from hedgerow.equilibria.solution import Check, Interrupted, Solution, check, conclude
from hedgerow.errors import checked_seed, whole
from hedgerow.files.disk import check_writable
from hedgerow.games.sequence.locks import check_locks
from hedgerow.runtime.signals import held_interrupt

# Compiled code runs for about this many seconds between looks at the clock and at Ctrl-C.
CHUNK = 0.05


class Solver:
    """An iterative method on a game. It can be run in steps, saved, and resumed.

    Args:
        source: Anything that `hr.load` takes.
        method: A rule, its name, or the name of a sampling method.
        seed: For the sampling methods.
        locked: {information set: {action: probability}} to hold fixed.
        threads: For hold'em. The default is every core, or HEDGEROW_THREADS.
        max_nodes: As for `hr.solve`.

    Attributes:
        iterations: How many have been run.
        target: The gap that its solutions count as converged: the last that was pursued.
    """

    def __init__(
        self,
        source: Any,
        method: Any = "auto",
        seed: int | None = None,
        *,
        locked: Any = None,
        threads: int | None = None,
        max_nodes: int | None = None,
    ) -> None:
        method, self.seed = checked_method(method), checked_seed(seed)
        self.game = load_for(source, method, max_nodes)
        self.locked = deepcopy(check_locks(locked)) or None
        self._played = self.game.lock(self.locked) if self.locked else self.game
        self.target = Goal().target(self.game, self.game.default_gap)
        if threads is not None:
            self._played = self._played.on_threads(whole("threads", threads))
        self.engine = make_engine(self._played, method, self.seed)
        self._open_choice = method == "auto"
        self.iterations = 0
        self.history: list[Check] = []
        self._chunk = math.ceil(CHUNK / self.engine.pace)

    @property
    def method(self) -> str:
        """The method's name."""
        return self.engine.name

    def run(self, iterations: int = 1) -> Self:
        """Run this many more iterations. Ctrl-C stops between two, and the solver can go on."""
        stop = self.iterations + whole("iterations", iterations, 0)
        self.engine.advance(self.iterations, 0)
        with held_interrupt() as heard:
            while self.iterations < stop and not heard:
                self._step(stop)
        if heard:
            raise KeyboardInterrupt
        return self

    def solution(self) -> Solution:
        """The average strategies so far, certified. Later iterations do not change it."""
        strategies = self.engine.strategies(copy=True)
        proof = bounds(self._played, strategies)
        self._log(proof)
        return self._conclude(strategies, proof)

    def pursue(self, goal: Goal, pause: int = 2**62) -> Solution:
        """Run until the goal's gap or one of its limits, or until iteration `pause`.

        Given iterations and no gap, it runs them all. The gap is checked at iterations that
        depend only on the gaps so far, so a run that is stopped and resumed ends the same. To
        spare memory, a hold'em solution shares this solver's arrays.
        """
        self.target = goal.target(self.game, self.game.default_gap)
        if goal.iterations is None:
            aim, limit = self.target, pause if goal.seconds else min(pause, self.engine.patience)
        else:
            aim, limit = 0.0 if goal.gap is None else self.target, min(pause, goal.iterations)
        self.engine.aim(aim)
        with goal.paused():
            self.engine.advance(self.iterations, 0)
        best, self._saved = None, time.monotonic()
        with held_interrupt() as heard:
            while True:
                due = self._next_check(aim)
                while self.iterations < min(due, limit) and not heard and goal.remaining > 0:
                    self._step(min(due, limit))
                    self._report(goal)
                strategies = self.engine.strategies()
                proof = bounds(self._played, strategies)
                if self.iterations == due:
                    self._log(proof)
                if best is None or self.engine.live or proof.gap <= best[1].gap:
                    best = strategies, proof
                if (aim and proof.gap <= aim) or self.iterations >= limit:
                    break
                if heard or goal.remaining <= 0:
                    strategies, proof = best
                    break
            if goal.checkpoint:
                self.save(goal.checkpoint)
            solution = self._conclude(strategies, proof)
            if goal.gap is None and goal.iterations is not None:
                solution = replace(solution, counted_out=self.iterations >= goal.iterations)
        if heard:
            raise Interrupted(solution)
        return solution

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game and all of the run's state to one file."""
        from hedgerow.equilibria.saving import save_solver

        save_solver(self, path)

    def resume(self, path: str | os.PathLike[str]) -> None:
        """Go on from a checkpoint of this same run, if there is one. "auto" takes its method."""
        from hedgerow.equilibria.saving import restore_solver, solver_record

        if not os.path.exists(path):
            check_writable(path)
            return
        with solver_record(path) as record:
            if self._open_choice and record["method"] != self.method and is_named(record["method"]):
                self.engine = make_engine(self._played, record["method"], self.seed)
            restore_solver(self, record)

    @staticmethod
    def load(path: str | os.PathLike[str], method: Any = None, source: Any = None) -> "Solver":
        """Open a saved solver.

        A file holds no code. So give the `method` again if it was a rule of your own, and the
        `source` if it was sampled straight from rules of your own.
        """
        from hedgerow.equilibria.saving import load_solver

        return load_solver(path, method, source)

    def __repr__(self) -> str:
        return f"<Solver of {self.game.name}: {self.iterations:,} iterations of {self.method}>"

    def _step(self, stop: int) -> None:
        count, start = min(self._chunk, stop - self.iterations), time.monotonic()
        self.engine.advance(self.iterations, count)
        self.iterations += count
        if count == self._chunk:
            self._chunk = math.ceil(count * CHUNK / max(time.monotonic() - start, CHUNK / 4))

    def _report(self, goal: Goal) -> None:
        """Tell of progress, and save a checkpoint if one is due."""
        if goal.progress:
            gap = self.history[-1].gap if self.history else math.inf
            goal.progress(self.iterations, gap, self.target)
        if goal.checkpoint and time.monotonic() > self._saved + goal.interval:
            self.save(goal.checkpoint)
            self._saved = time.monotonic()

    def _log(self, proof: Certificate) -> None:
        if self.iterations > (self.history[-1].iteration if self.history else 0):
            self.history.append(check(self.iterations, proof))

    def _next_check(self, aim: float) -> int:
        """Where the gap should reach `aim` at its present rate, but not too far off or too near."""
        cost = self.engine.check_cost
        if not self.history:
            return max(self.iterations, 2 * cost)
        last = self.history[-1]
        if aim and last.gap <= aim:
            return self.iterations
        # A check is worth its cost once the step since the last is about sqrt(cost * iterations).
        least = int(math.sqrt(cost * last.iteration) / 2) + last.iteration // 50 + 1
        growth = growth_needed(self.history, aim, slowest=1.6) if aim else 2.0
        due = int(last.iteration * min(growth, 2.0 if last.iteration > 20 * cost else 3.0))
        return max(due, last.iteration + least, self.iterations)

    def _conclude(self, strategies: Any, proof: Certificate) -> Solution:
        history = [line for line in self.history if line.iteration < self.iterations]
        fields = self.engine.findings() | {
            "method": self.method,
            "target": self.target,
            "iterations": self.iterations,
            "history": [*history, check(self.iterations, proof)],
        }
        solution = conclude(strategies[0].game, strategies, proof, **fields)
        return solution.under(self.locked) if self.locked else solution


def growth_needed(history: list[Check], aim: float, slowest: float) -> float:
    """By what factor the iterations must grow to reach `aim`, if gap ~ iterations ** -power.

    The power is measured over the last doubling, and taken to be at least `slowest`.
    """
    last, power = history[-1], slowest
    earlier = [line for line in history if 0 < 2 * line.iteration <= last.iteration]
    if earlier and earlier[-1].gap > last.gap > 0:
        fall = math.log(earlier[-1].gap / last.gap)
        power = max(power, fall / math.log(last.iteration / earlier[-1].iteration))
    return min(last.gap / aim, 1e30) ** (1 / power)
