"""When to check the gap. That rests only on the gaps so far, so a resumed run ends the same."""

import math
from collections.abc import Sequence

from hedgerow.equilibria.solution import Check

# The gap is taken to fall at least as fast as this power of the iterations.
SLOWEST = 1.6
# And about this fast, by one who must tell how long that will take.
USUAL = 1.3
# Between checks the iterations grow at most so: at first, and after the cost of SETTLED checks.
EARLY_GROWTH, GROWTH, SETTLED = 3.0, 2.0, 20
# And at least by this share.
LEAST_STEP = 1 / 50


def next_check(history: Sequence[Check], done: int, aim: float, cost: int) -> int:
    """Where the gap should reach `aim` at its present rate, but not too far off or too near.

    `cost` is that of a check, in iterations.
    """
    if not history:
        return max(done, 2 * cost)
    last = history[-1]
    if aim and last.gap <= aim:
        return done
    # A check is worth its cost once the step since the last is about sqrt(cost * iterations).
    least = int(math.sqrt(cost * last.iteration) / 2) + int(last.iteration * LEAST_STEP) + 1
    growth = growth_needed(history, aim, SLOWEST) if aim else GROWTH
    due = int(
        last.iteration * min(growth, GROWTH if last.iteration > SETTLED * cost else EARLY_GROWTH)
    )
    return max(due, last.iteration + least, done)


def growth_needed(history: Sequence[Check], aim: float, slowest: float) -> float:
    """By what factor the iterations must grow to reach `aim`, if gap ~ iterations ** -power.

    The power is measured over the last doubling, and taken to be at least `slowest`.
    """
    last, power = history[-1], slowest
    earlier = [line for line in history if 0 < 2 * line.iteration <= last.iteration]
    if earlier and earlier[-1].gap > last.gap > 0:
        fall = math.log(earlier[-1].gap / last.gap)
        power = max(power, fall / math.log(last.iteration / earlier[-1].iteration))
    return min(last.gap / aim, 1e30) ** (1 / power)


class Outlook:
    """How far a run has come and has to go, from what its `progress` hears."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.checks: list[Check] = []
        self.first: tuple[int, float] | None = None

    def hear(self, iteration: int, gap: float, target: float, now: float) -> tuple[float, float]:
        """The share of the iterations that are done, and the seconds left: inf if not yet known."""
        start, since = self.first = self.first or (iteration, now)
        if gap < math.inf and (not self.checks or gap != self.checks[-1].gap):
            self.checks.append(Check(iteration, None, None, gap))
        needed = self.limit
        if self.checks and target > 0 and needed == math.inf:
            needed = self.checks[-1].iteration * growth_needed(self.checks, target, USUAL)
        if iteration <= start or needed == math.inf:
            return 0.0, math.inf
        needed = max(needed, iteration + 1)
        return iteration / needed, (needed - iteration) * (now - since) / (iteration - start)
