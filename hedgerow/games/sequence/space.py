"""A decision space: one player's information sets, flattened into sequences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hedgerow.errors import unknown
from hedgerow.games.mixes import DUST
from hedgerow.games.rules.histories import depths
from hedgerow.runtime.kernel import kernel

# Python goes through a list of up to this length sooner than NumPy starts on an array.
SHORT = 100


@dataclass(frozen=True, eq=False)
class DecisionSpace:
    """One player's information sets, each after those that lead to it.

    A sequence is an action at an information set: set i owns sequences `first[i]:first[i + 1]`.
    One more, numbered `size`, is the empty sequence that precedes the player's first move.

    Attributes:
        names: Each information set's name. No two are the same.
        actions: Each set's action labels. No two in one set are the same.
        first: Each set's first sequence, and then `size`.
        parent: The player's last sequence on the way to each set.
    """

    names: Sequence[str]
    actions: Sequence[Sequence[str]]
    first: np.ndarray
    parent: np.ndarray

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def size(self) -> int:
        """The number of sequences, without the empty one."""
        return int(self.first[-1])

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of actions at each information set."""
        return np.diff(self.first)

    @cached_property
    def infoset(self) -> np.ndarray:
        """Each sequence's information set."""
        return np.repeat(np.arange(len(self), dtype=np.uint32), self.counts)

    @cached_property
    def previous(self) -> np.ndarray:
        """Each sequence's parent sequence."""
        return self.parent.astype(np.uint32)[self.infoset]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each information set's number, by name."""
        return {name: number for number, name in enumerate(self.names)}

    def find(self, name: str) -> int:
        """The number of the information set with this name."""
        if name not in self.numbers:
            raise unknown("information set", name, self.names)
        return self.numbers[name]

    def totals(self, weights: np.ndarray) -> np.ndarray:
        """The sum of `weights`, one a sequence, over each information set."""
        return np.add.reduceat(weights[: self.size], self.first[:-1])

    def shortfalls(self, values: np.ndarray) -> np.ndarray:
        """How far each sequence's value is below the best at its information set."""
        values = values[: self.size]
        return np.maximum.reduceat(values, self.first[:-1])[self.infoset] - values

    def span(self, infoset: int) -> slice:
        """An information set's sequences."""
        return slice(self.first[infoset], self.first[infoset + 1])

    def depths(self, parent: np.ndarray) -> np.ndarray:
        """Each information set's depth, from 1, given each one's parent sequence."""
        set_above = np.append(self.infoset + 1, 0)[parent]
        return depths(np.append(0, set_above).astype(np.int64))[1:]

    def back_up(self, values: np.ndarray) -> np.ndarray:
        """From the leaves up, add each set's best value to its parent sequence's, in place."""
        if len(self) == 1:
            values[-1] += values[:-1].max()
        else:
            back_up = _back_up.function if values.dtype == object else _back_up.sized(self.size)
            back_up(self.first, self.parent, values)
        return values

    def normalised(self, weights: np.ndarray) -> np.ndarray:
        """Probabilities in proportion to `weights` at each set, and uniform where all are zero."""
        if len(self) == 1 and (total := weights[: self.size].sum()) > 0:
            return weights[: self.size] / total
        exact = weights.dtype == object
        probabilities = np.empty(self.size, object if exact else np.float64)
        normalise = _normalise.function if exact else _normalise.sized(2 * self.size)
        normalise(self.first, weights, probabilities)
        return probabilities

    def is_strategy(self, probabilities: np.ndarray) -> bool:
        """Whether these are a distribution at every set: exactly, if they are fractions."""
        if probabilities.shape != (self.size,):
            return False
        slack = 0.0 if probabilities.dtype == object else DUST
        if len(self) == 1 and self.size <= SHORT:
            chances = probabilities.tolist()
            return min(chances) >= 0 and abs(sum(chances) - 1) <= slack
        if len(self) == 1:
            return bool(probabilities.min() >= 0 and abs(probabilities.sum() - 1) <= slack)
        sound = _sound.sized(self.size) if slack else _sound.function
        return bool(sound(self.first, probabilities, slack))

    def plan(self, probabilities: np.ndarray) -> np.ndarray:
        """The realisation plan: each sequence's product of the player's own probabilities."""
        plan = np.ones(self.size + 1, probabilities.dtype)
        if len(self) == 1:
            plan[:-1] = probabilities
        else:
            realise = _realise.function if plan.dtype == object else _realise.sized(self.size)
            realise(self.previous, probabilities, plan)
        return plan


@kernel
def _normalise(first: np.ndarray, weights: np.ndarray, probabilities: np.ndarray) -> None:
    for infoset in range(len(first) - 1):
        start, stop = np.uint64(first[infoset]), np.uint64(first[infoset + 1])
        total = weights[start] * 0
        for sequence in range(start, stop):
            total += weights[sequence]
        # One is added to every weight if all are zero. Fractions stay fractions that way.
        extra = 0 if total > 0 else 1
        total += extra * int(first[infoset + 1] - first[infoset])
        for sequence in range(start, stop):
            probabilities[sequence] = (weights[sequence] + extra) / total


@kernel
def _sound(first: np.ndarray, probabilities: np.ndarray, slack: float) -> bool:
    sound = True
    for infoset in range(len(first) - 1):
        total = 0
        for sequence in range(np.uint64(first[infoset]), np.uint64(first[infoset + 1])):
            total += probabilities[sequence]
            sound &= probabilities[sequence] >= 0
        sound &= abs(total - 1) <= slack
    return sound


@kernel
def _realise(previous: np.ndarray, probabilities: np.ndarray, plan: np.ndarray) -> None:
    for sequence in range(len(previous)):
        plan[sequence] = plan[previous[sequence]] * probabilities[sequence]


@kernel
def _back_up(first: np.ndarray, parent: np.ndarray, values: np.ndarray) -> None:
    for infoset in range(len(parent) - 1, -1, -1):
        best = values[np.uint64(first[infoset])]
        for sequence in range(np.uint64(first[infoset] + 1), np.uint64(first[infoset + 1])):
            best = max(best, values[sequence])
        values[np.uint64(parent[infoset])] += best
