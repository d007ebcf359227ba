"""AdaHedge: Hedge at the rate ln N / D, where D sums each round's mixability gap."""

import math
from typing import Any

from hedgerow.compiled.kernel import kernel
from hedgerow.compiled.lanes import exp, where
from hedgerow.learners.builtin import CompiledLearner
from hedgerow.learners.hedge import largest, softmax
from hedgerow.learners.rule import Rule, Vector
from hedgerow.learners.state import MEMORY, part


@kernel(inline=True)
def rate(memory: Vector, actions: int) -> Any:
    """Slot 1 starts with D. While that is zero the rate is huge, which follows the leader."""
    tuned = math.log(max(actions, 2)) / memory[actions]
    return where(tuned < math.inf, tuned, 1e36)


@kernel(inline=True, fast=True)
def observe(memory: Vector, regret: Vector, strategy: Vector, step: Any) -> None:
    """The gap is the rise in the soft maximum of the regrets, ln(sum(exp(rate * R))) / rate."""
    actions = len(regret)
    before, likeliest = largest(memory, actions), largest(strategy, actions)
    for action in range(actions):
        memory[action] += regret[action]
    after, eta, total = largest(memory, actions), rate(memory, actions), 0.0
    for action in range(actions):
        total += exp(eta * (memory[action] - after))
    # The same sum before the round was 1 / likeliest.
    memory[actions] += max(after - before + math.log(total * likeliest) / eta, 0.0)


@kernel(inline=True)
def decide(memory: Vector, strategy: Vector, step: Any) -> None:
    softmax(memory, rate(memory, len(strategy)), strategy)


ADA_HEDGE = Rule("adahedge", observe, decide, slots=2)
RULES = (ADA_HEDGE,)


class AdaHedge(CompiledLearner):
    """Hedge that tunes itself, and needs neither a horizon nor a range. Regret is at most 2 D."""

    needs_range = False

    def __init__(self, n: int, **options: Any) -> None:
        super().__init__(n, **options)
        self._follow(ADA_HEDGE)

    def bound_at(self, rounds: Any) -> Any:
        """It rests on the losses seen, so it holds for any round so far and for no later one."""
        return 2 * part.function(self.state, MEMORY + 1)[0]
