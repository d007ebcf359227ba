"""The best response under a penalty for being predictable, and its derivative."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import wrightomega, xlogy

from hedgerow.games.sequence.space import DecisionSpace


class Answer(NamedTuple):
    """A regularised best response, with its value after the penalty, and the penalty."""

    probabilities: np.ndarray
    plan: np.ndarray
    value: float
    penalty: float
    sensitivity: np.ndarray


class Responder:
    """One player's regularised best response, a level of information sets at a time."""

    def __init__(self, space: DecisionSpace) -> None:
        self.space = space
        depth = space.depths(space.parent)[space.infoset]
        order = np.argsort(-depth, kind="stable")
        levels = np.split(order, np.flatnonzero(np.diff(depth[order])) + 1) if len(order) else []
        # Each level's sequences, where each of its sets starts, and each sequence's set.
        self.levels = [
            (level, *np.unique(space.infoset[level], return_index=True, return_inverse=True)[1:])
            for level in levels
        ]

    def answer(self, utilities: np.ndarray, entropy: float, l2: float) -> Answer:
        """The response to a utility for each sequence."""
        space, values = self.space, utilities.copy()
        probabilities = np.zeros(space.size)
        for level, starts, group in self.levels:
            chosen = _smooth_choice(values[level], starts, group, entropy, l2)
            probabilities[level] = chosen
            earned = chosen * values[level] - entropy * xlogy(chosen, chosen) - l2 * chosen**2 / 2
            np.add.at(values, space.previous[level], earned)
        plan = space.plan(probabilities)
        sensitivity = _sensitivity(probabilities, entropy, l2)
        return Answer(probabilities, plan, values[-1], plan @ utilities - values[-1], sensitivity)

    def slope(self, answer: Answer) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Sparse L and C, for which the plan's derivative by the utilities is inv(L) C inv(L').

        C is each set's own derivative times its reach, and inv(L) carries a change down the tree.
        """
        space, size = self.space, self.space.size + 1

        def by_sequence(entries: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_array:
            places = np.arange(space.size), columns
            return sparse.csr_array((entries, places), shape=(size, width))

        down = by_sequence(answer.probabilities, space.previous, size)
        scaled = answer.sensitivity * answer.plan[space.previous]
        shares = answer.sensitivity / space.totals(answer.sensitivity)[space.infoset]
        left, right = (by_sequence(part, space.infoset, len(space)) for part in (scaled, shares))
        own = sparse.diags_array(np.append(scaled, 0)) - left @ right.T
        return sparse.eye_array(size) - down, own


def _sensitivity(probabilities: np.ndarray, entropy: float, l2: float) -> np.ndarray:
    """How fast each probability rises with its own action's value, were the rest free to stay."""
    return probabilities / np.maximum(entropy + l2 * probabilities, 1e-300)


def _smooth_choice(
    values: np.ndarray, starts: np.ndarray, group: np.ndarray, entropy: float, l2: float
) -> np.ndarray:
    """In each group, the p that sums to 1 with entropy ln p + l2 p = value - some level.

    The sum is convex and falling in the level, so Newton's method from below cannot overshoot.
    """
    excess = values - np.maximum.reduceat(values, starts)[group] + l2
    for _ in range(200):
        if not l2:
            chosen = np.exp(excess / entropy)
        elif entropy:
            chosen = entropy / l2 * wrightomega(excess / entropy + np.log(l2 / entropy))
        else:
            chosen = excess.clip(0) / l2
        total = np.add.reduceat(chosen, starts)
        if not l2 or abs(total - 1).max() < 1e-14:
            break
        slope = np.add.reduceat(_sensitivity(chosen, entropy, l2), starts)
        excess -= ((total - 1) / slope)[group]
    return chosen / total[group]
