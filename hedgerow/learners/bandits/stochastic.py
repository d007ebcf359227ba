"""Bandit learners for losses that come from a fixed distribution. An adversary can beat them."""

import math
from typing import Unpack

import numpy as np

from hedgerow.learners.bandits.bandit import Bandit
from hedgerow.learners.learner import Numbers, Options
from hedgerow.learners.rules.leader import share_the_lead
from hedgerow.learners.state import MEMORY, PARAMETERS, ROUNDS, SCRATCH, STRATEGY, STREAM, part
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.random import gamma, uniform

# The loss hoped of an arm not yet pulled: less than any other's.
UNTRIED = -1e9


@kernel
def be_optimistic(state: np.ndarray, arm: int, loss: float) -> None:
    pulls, totals, hoped = part(state, MEMORY), part(state, MEMORY + 1), part(state, SCRATCH)
    pulls[arm] += 1
    totals[arm] += loss
    doubt = 2 * math.log(state[ROUNDS])
    for other in range(len(pulls)):
        mean = totals[other] / pulls[other] - math.sqrt(doubt / pulls[other])
        hoped[other] = mean if pulls[other] else UNTRIED
    share_the_lead(hoped, part(state, STRATEGY))


class UCB1(Bandit):
    """Pulls the arm with the least mean loss less sqrt(2 ln t / its pulls). Ties go by the seed.

    Regret grows as ln T, by a factor that the arms' gaps set. The bound is for the worst gaps.
    """

    stochastic = True

    def __init__(self, n: int, seed: int | None = None, **options: Unpack[Options]) -> None:
        super().__init__(n, **options)
        self._build(2, (), seed, hear=be_optimistic)

    def bound_at(self, rounds: Numbers) -> Numbers:
        exploring = np.sqrt(32 * self.n * rounds * np.log(np.maximum(rounds, 1)))
        return exploring + (1 + math.pi**2 / 3) * self.n


@kernel
def sample_beliefs(state: np.ndarray, arm: int, loss: float) -> None:
    bad, good, drawn = part(state, MEMORY), part(state, MEMORY + 1), part(state, SCRATCH)
    stream = state[STREAM:PARAMETERS]
    (bad if uniform(stream) < loss else good)[arm] += 1
    # A beta draw is a / (a + b) for two gamma draws, and a / b is in the same order.
    for other in range(len(bad)):
        drawn[other] = gamma(stream, bad[other] + 1) / gamma(stream, good[other] + 1)
    share_the_lead(drawn, part(state, STRATEGY))


class Thompson(Bandit):
    """Draws each arm's mean loss from a beta belief, and pulls the least. `strategy` is that arm.

    Its bound, sqrt(T N ln N / 2), is on average over means drawn uniformly from [0, 1].
    """

    stochastic = True

    def __init__(self, n: int, seed: int | None = None, **options: Unpack[Options]) -> None:
        super().__init__(n, **options)
        self._build(2, (), seed, hear=sample_beliefs)

    def bound_at(self, rounds: Numbers) -> Numbers:
        return np.sqrt(rounds * self.n * math.log(self.n) / 2)
