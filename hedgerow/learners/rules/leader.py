"""Following the leader: plainly, with a regulariser, and on losses that are randomly dropped."""

import numpy as np

from hedgerow.learners.rule import Vector
from hedgerow.learners.rules.hedge import largest
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.lanes import anywhere, where


@kernel(inline=True, fast=True)
def share_the_lead(totals: np.ndarray, strategy: np.ndarray) -> None:
    """Play the actions of least total evenly."""
    least, leaders = totals[0], 0
    for action in range(len(totals)):
        least = min(least, totals[action])
    for action in range(len(totals)):
        leaders += totals[action] == least
    for action in range(len(totals)):
        strategy[action] = (totals[action] == least) / leaders


@kernel(inline=True, fast=True)
def project(memory: Vector, strategy: Vector, rate: float) -> None:
    """The nearest distribution to rate * regret: raise a floor until what is above it sums to 1."""
    best = largest(memory, len(strategy))
    for action in range(len(strategy)):
        strategy[action] = rate * (memory[action] - best)
    floor = 0.0 * best - 1.0
    while True:
        total = count = 0.0
        for action in range(len(strategy)):
            total += where(strategy[action] > floor, strategy[action], 0.0)
            count += where(strategy[action] > floor, 1.0, 0.0)
        raised = (total - 1.0) / count
        if not anywhere(raised > floor):
            break
        floor = max(floor, raised)
    for action in range(len(strategy)):
        strategy[action] = max(strategy[action] - floor, 0.0)
