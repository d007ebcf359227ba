"""Optimistic Hedge, as a stand-alone learner."""

import math
from typing import Any

from hedgerow.learners.compiled import CompiledLearner
from hedgerow.learners.rules.hedge import at_rate, decide
from hedgerow.learners.rules.optimistic_hedge import observe


class OptimisticHedge(CompiledLearner):
    """Regret is at most ln N / rate + rate T / 2, and far less when losses change slowly.

    The default rate of 1/2 is for self-play, where the two regrets' sum stays bounded. With a
    `horizon`, the rate is tuned for the worst case instead.
    """

    def __init__(
        self, n: int, horizon: int | None = None, rate: float | None = None, **options: Any
    ) -> None:
        super().__init__(n, **options)
        self.rate, _ = self._tune(
            horizon, rate, lambda T: math.sqrt(2 * math.log(self.n) / T) or 1.0, 0.5
        )
        self._follow(at_rate("optimistic-hedge", observe, decide, self.rate, slots=2))

    def bound_at(self, rounds: Any) -> Any:
        return math.log(self.n) / self.rate + self.rate * rounds / 2
