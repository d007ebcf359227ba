"""Hedge: play each action in proportion to exp(rate * its regret)."""

import math
from typing import Any

import numpy as np

from hedgerow.learners.rule import Part, Rule, Vector
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.lanes import exp, larger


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


def at_rate(
    family: str, observe: Part, decide: Part, rate: float, falling: bool = False, slots: int = 1
) -> Rule:
    """A rule whose step is its rate. The name holds the rate, as each rate makes another rule."""
    name = f"{family}(rate={rate}{'/sqrt(t)' if falling else ''})"
    return Rule(name, observe, decide, schedule, (rate, float(falling)), slots)


def hedge(rate: float, falling: bool = False) -> Rule:
    """Hedge at a constant rate, or if `falling` at `rate / sqrt(t)` in round t."""
    return at_rate("hedge", observe, decide, rate, falling)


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


HEDGE = Rule("hedge", observe_spread, decide_by_spread, slots=2)
