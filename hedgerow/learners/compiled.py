"""What the built-in learners share: a state array, and kernels specialised for them."""

import math
from functools import cache
from typing import Any

import numpy as np

from hedgerow.errors import HedgerowError, positive, whole
from hedgerow.learners.learner import Learner
from hedgerow.learners.rule import Rule
from hedgerow.learners.state import (
    LOSS,
    LOSSES,
    PARAMETERS,
    ROUNDS,
    STRATEGY,
    STREAM,
    TOTALS,
    feed,
    follow_rule,
    new_state,
    part,
    respond,
    see_all,
    step,
)
from hedgerow.runtime.kernel import Kernel, kernel
from hedgerow.runtime.random import new_stream


@kernel
def begin(state: np.ndarray) -> None:
    respond(state, part(state, LOSSES))


class CompiledLearner(Learner):
    """A learner whose round is a kernel. A subclass calls `_build` once it knows its parameters.

    Attributes:
        state: See `hedgerow.learners.state`.
        room: How many more rounds can run in compiled code before `refresh` must be called.
    """

    horizon: int | None = None
    room: float = math.inf
    # What it runs as a method: a rule that needs no tuning to the size of the regrets.
    _scale_free: Rule | None = None
    # Whether it was given a horizon or a rate.
    _tuned = False

    @property
    def strategy(self) -> np.ndarray:
        """The probabilities for the coming round."""
        return part.function(self.state, STRATEGY).copy()

    @property
    def rounds(self) -> int:
        return int(self.state[ROUNDS])

    @property
    def regret(self) -> Any:
        return self.width * float(self.state[LOSS] - part.function(self.state, TOTALS).min())

    def learn(self, losses: np.ndarray) -> None:
        self._feed(losses[None])

    def as_method(self) -> Rule:
        if self._scale_free is None:
            return super().as_method()
        advice = f"leave it out, or pass the method {self._scale_free.name!r}"
        if self._tuned:
            raise HedgerowError(
                f"one rate or horizon for {type(self).__name__} cannot suit every information set, "
                f"as their values differ in scale: {advice}"
            )
        if self.history is not None:
            raise HedgerowError(f"a learner that is the method keeps no history: {advice}")
        return self._scale_free

    def kernel(self, driver: Any) -> Any:
        """A driver compiled for this learner."""
        return _specialised(driver, self._bindings)

    def refresh(self) -> None:
        """Get `state` ready for rounds that a kernel will play on it."""

    def _start(self) -> None:
        pass

    def _build(self, memory: int, parameters: Any = (), seed: Any = None, **bindings: Any) -> None:
        self.state = new_state(self.n, memory, self.loss_range, parameters)
        if not self.always_bounded:
            self.state[STREAM:PARAMETERS] = new_stream(seed)
        self._bindings = tuple(({"step": see_all} | bindings).items())

    def _round(self, strategy: np.ndarray, losses: np.ndarray) -> float:
        return self._feed(losses[None])[0]

    def _play(self, table: np.ndarray) -> np.ndarray:
        return self._feed(table) if self.history is None else super()._play(table)

    def _feed(self, table: np.ndarray) -> np.ndarray:
        """Undoing the rounds before a bad loss spares a large table a second trip from memory."""
        before = self.state.copy() if len(table) > 1 else self.state
        suffered, row = np.empty(len(table)), 0
        while 0 <= row < len(table):
            row = self.kernel(feed)(self.state, table, row, *self._limits, suffered)
        if row < 0:
            self.state[:] = before
            self._check(table)
        return suffered

    def _tune(self, horizon: Any, rate: Any, tuned: Any, anytime: float) -> tuple[float, bool]:
        """The rate: as given, else `tuned(horizon)`, else `anytime`. And whether it is the last."""
        self.horizon = None if horizon is None else whole("horizon", horizon)
        self._tuned = horizon is not None or rate is not None
        if rate is not None:
            if positive("rate", rate) > 1e100:
                raise HedgerowError("rate must be at most 1e100")
            return float(rate), False
        return (anytime, True) if self.horizon is None else (tuned(self.horizon), False)

    def _follow(self, rule: Rule, respond: Kernel = follow_rule, extra: int = 0) -> None:
        """Build on a rule, with `extra` rows of memory after its own."""
        self.rule = rule
        self._build(rule.slots + extra, rule.parameters, respond=respond, **rule.bindings)


class RuleLearner(CompiledLearner):
    """A stand-alone learner that follows any `Rule`, such as one of your own."""

    def __init__(self, n: int, rule: Rule, **options: Any) -> None:
        super().__init__(n, **options)
        self._follow(rule)
        self._scale_free = rule
        self.kernel(begin)(self.state)


@cache
def _specialised(driver: Any, bindings: tuple[tuple[str, Any], ...]) -> Any:
    chosen = dict(bindings)
    return (chosen["step"] if driver is step else driver).using(chosen).compiled
