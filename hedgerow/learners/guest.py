"""An object that only behaves like a learner, behind the `Learner` interface."""

import math
from typing import Any

import numpy as np

from hedgerow.learners.learner import Learner, Numbers


def is_playable(given: object) -> bool:
    """Whether it has a `strategy` and `update(losses)`, or `choose()` and `update(arm, loss)`."""
    plays = hasattr(given, "strategy") or hasattr(given, "choose")
    return plays and hasattr(given, "update") and not isinstance(given, type)


class Guest(Learner):
    """Stands for a playable object, of `n` actions unless it says otherwise. It keeps no score.

    This is the one place that probes a learner for what it can do.
    """

    def __init__(self, own: Any, n: int) -> None:
        super().__init__(getattr(own, "n", n), loss_range=getattr(own, "loss_range", (0, 1)))
        self.own, self._arm = own, 0
        self.is_bandit = getattr(own, "is_bandit", hasattr(own, "choose"))
        self.sees_ahead = getattr(own, "sees_ahead", False)
        self.stochastic = getattr(own, "stochastic", False)
        self._bounded = hasattr(own, "bound_at") and getattr(own, "rounds", None) == 0
        self._shows_strategy = hasattr(own, "strategy")

    @property
    def strategy(self) -> np.ndarray:
        """Its own, or else the last arm that it chose."""
        return self.own.strategy if self._shows_strategy else 1.0 * (np.arange(self.n) == self._arm)

    def choose(self) -> int:
        self._arm = self.own.choose()
        return self._arm

    def update(self, *feedback: object) -> None:
        self.own.update(*feedback)

    def learn(self, losses: np.ndarray) -> None:
        self.update(losses)

    def bound_at(self, rounds: Numbers) -> Numbers:
        return self.own.bound_at(rounds) if self._bounded else math.inf
