"""Hedge: play each action in proportion to exp(rate * its regret)."""

import math
from typing import Any

import numpy as np

from hedgerow.compiled.kernel import kernel
from hedgerow.compiled.lanes import exp, larger
from hedgerow.learners.builtin import CompiledLearner
from hedgerow.learners.rule import Rule, Vector


@kernel(inline=True, fast=True)
def largest(values: Vector, count: int) -> Any:
    """The largest of the first `count` values."""
    best = values[0]
    for index in range(count):
        best = larger(best, values[index])
    return best


@kernel(inline=True, fast=True)
def softmax(scores: Vector, rate: Any, strategy: Vector) -> None:
    """strategy = exp(rate * scores), normalised. Subtracting the best score avoids overflow."""
    actions = len(strategy)
    best, total = largest(scores, actions), 0.0
    for action in range(actions):
        weight = exp(rate * (scores[action] - best))
        strategy[action] = weight
        total += weight
    scale = 1.0 / total
    for action in range(actions):
        strategy[action] *= scale


@kernel(inline=True, fast=True)
def observe(memory: Vector, regret: Vector, strategy: Vector, step: Any) -> None:
    """Slot 0 is the running regret."""
    for action in range(len(regret)):
        memory[action] += regret[action]


@kernel(inline=True)
def schedule(parameters: np.ndarray, t: int) -> float:
    """The rate in round t: constant, or over sqrt(t) if the second parameter is set."""
    return parameters[0] / math.sqrt(t) if parameters[1] else parameters[0]


@kernel(inline=True)
def decide(memory: Vector, strategy: Vector, rate: float) -> None:
    softmax(memory, rate, strategy)


def hedge(rate: float, falling: bool = False) -> Rule:
    """Hedge at a constant rate, or if `falling` at `rate / sqrt(t)` in round t."""
    return Rule("hedge", observe, decide, schedule, (float(rate), float(falling)))


class Hedge(CompiledLearner):
    """Exponential weights.

    With a `horizon` T the rate is sqrt(8 ln N / T), and regret is at most sqrt(T ln N / 2). With a
    `rate` it is at most ln N / rate + rate T / 8. With neither, round t uses sqrt(8 ln N / t), and
    regret is at most sqrt(2 T ln N) + sqrt(ln N / 8) at every T.

    A rate is per width of `loss_range`.
    """

    def __init__(
        self, n: int, horizon: int | None = None, rate: float | None = None, **options: Any
    ) -> None:
        super().__init__(n, **options)
        anytime = math.sqrt(8 * math.log(self.n))
        self.rate, self.anytime = self._tune(
            horizon, rate, lambda T: anytime / math.sqrt(T), anytime
        )
        self._follow(hedge(self.rate, self.anytime))

    def bound_at(self, rounds: Any) -> Any:
        entropy = math.log(self.n)
        if self.anytime or not entropy:
            return np.sqrt(2 * entropy * rounds) + math.sqrt(entropy / 8)
        return entropy / self.rate + self.rate * rounds / 8


@kernel(inline=True, fast=True)
def observe_spread(memory: Vector, regret: Vector, strategy: Vector, step: Any) -> None:
    """Slot 1 starts with S, the sum over rounds of (best regret - worst regret) ** 2."""
    observe(memory, regret, strategy, step)
    best = worst = regret[0]
    for action in range(len(regret)):
        best, worst = max(best, regret[action]), min(worst, regret[action])
    memory[len(regret)] += (best - worst) * (best - worst)


@kernel(inline=True)
def decide_by_spread(memory: Vector, strategy: Vector, step: Any) -> None:
    """The anytime rate sqrt(8 ln N / t), with S in place of t.

    They agree when every round's losses span 0 to 1. Deep in a tree the spread is scaled by the
    chance of getting there, and a rate that ignored that would hardly learn.
    """
    actions = len(strategy)
    rate = math.sqrt(8 * math.log(actions)) / (math.sqrt(memory[actions]) + 1e-36)
    softmax(memory, rate, strategy)


RULES = (Rule("hedge", observe_spread, decide_by_spread, slots=2),)
