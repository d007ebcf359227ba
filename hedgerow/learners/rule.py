"""A rule: what a no-regret learner does at one decision.

The same three functions serve a stand-alone learner, matrix self-play and every information set of
a tree. Their arguments are indexed like arrays, but an entry may be lanes (one number from each of
many decisions), so a rule chooses with `where`, `max` and `min` and never with `if` on an entry.

Drivers use the placeholders below (and SLOTS), and `Rule.bindings` swaps in a rule's own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from hedgerow.runtime.fingerprint import fingerprint
from hedgerow.runtime.kernel import Kernel, kernel
from hedgerow.runtime.lanes import anywhere, exp, where

__all__ = ["Rule", "anywhere", "exp", "where"]

# In kernels: an array, or a view whose entries are lanes.
Vector = Any
# One of a rule's three functions: plain, or compiled already.
Part = Callable[..., object]
SLOTS = 1


def schedule(parameters: np.ndarray, t: int) -> Any:
    """What all decisions share in round t (from 1), computed once: `step`. By default, t."""
    return t


def observe(memory: Vector, regret: Vector, strategy: Vector, step: Any) -> None:
    """Learn from one round: `regret[a]` is how much better action a did than `strategy`.

    `memory` starts as zeros. With n actions, slot s of action a is `memory[s * n + a]`.
    """


def decide(memory: Vector, strategy: Vector, step: Any) -> None:
    """Write the next round's probabilities into `strategy`. `step` is the coming round's."""


@kernel(inline=True, fast=True)
def learn(memory: Vector, values: Vector, strategy: Vector, step: Any) -> Any:
    """Show the rule each action's value, which becomes its regret. Returns the strategy's value."""
    expected = 0.0
    for action in range(len(strategy)):
        expected += strategy[action] * values[action]
    for action in range(len(strategy)):
        values[action] -= expected
    observe(memory, values, strategy, step)
    return expected


@dataclass(frozen=True)
class Rule:
    """A local learner that `hr.solve` and `hr.Solver` can run at every information set.

    Plain functions are compiled on first use. Payoffs reach them scaled to a range of at most 1.

    Attributes:
        name: Reported as the solution's method.
        observe, decide, schedule: See the functions of the same names in this module.
        parameters: The numbers handed to `schedule`.
        slots: How many numbers `memory` holds for each action.
        averaging: Round t has weight t ** averaging in the average strategy.
    """

    name: str
    observe: Any
    decide: Any
    schedule: Any = schedule
    parameters: tuple[float, ...] = ()
    slots: int = 1
    averaging: float = 0.0

    @property
    def fingerprint(self) -> str:
        """A hash of the fields, and of all the code and data that the functions reach.

        It changes whenever the rule's behaviour could, and is the same in every process.
        """
        functions = self.observe, self.decide, self.schedule
        return fingerprint(self.name, functions, self.parameters, self.slots, self.averaging)

    @property
    def bindings(self) -> dict[str, Any]:
        """The arguments of `Kernel.using` that put this rule in a driver."""
        parts = {name: _compiled(getattr(self, name)) for name in ("schedule", "observe", "decide")}
        return parts | {"SLOTS": self.slots}


def _compiled(function: Part) -> Kernel:
    return function if isinstance(function, Kernel) else _kernel(function, fingerprint(function))


@cache
def _kernel(function: Part, version: str) -> Kernel:
    """Compiling freezes the globals that a function reads, so each `version` has its own kernel."""
    return kernel(getattr(function, "py_func", function), inline=True)
