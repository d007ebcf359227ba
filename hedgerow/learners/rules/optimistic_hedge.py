"""Optimistic Hedge: count the last round twice, as a guess at the next."""

from typing import Any

from hedgerow.learners.rule import Vector
from hedgerow.runtime.kernel import kernel


@kernel(inline=True, fast=True)
def observe(memory: Vector, regret: Vector, strategy: Vector, step: Any) -> None:
    """Slot 1 is the running regret, and slot 0, which Hedge plays by, is that plus the last."""
    actions = len(regret)
    for action in range(actions):
        memory[actions + action] += regret[action]
        memory[action] = memory[actions + action] + regret[action]
