"""Decision stumps: the split of one feature that leaves the classes purest (Gini)."""

from typing import NamedTuple

import numpy as np

from hedgerow.runtime.kernel import kernel


class Stump(NamedTuple):
    """Predicts the class numbered `low` where `feature` is at most `threshold`, else `high`."""

    feature: int
    threshold: float
    low: int
    high: int

    def predict(self, samples: np.ndarray) -> np.ndarray:
        return np.where(samples[:, self.feature] <= self.threshold, self.low, self.high)


class StumpFitter:
    """Fits stumps to one set of samples under changing weights. It sorts them only once."""

    def __init__(self, samples: np.ndarray, classes: np.ndarray) -> None:
        order = np.argsort(np.ascontiguousarray(samples.T), axis=1)
        self.values = np.take_along_axis(samples.T, order, axis=1)
        self.order, self.classes = order.astype(np.uint32), classes.astype(np.uint32)
        self.splits = np.ascontiguousarray(self.values[:, 1:] > self.values[:, :-1])

    def fit(self, weights: np.ndarray) -> Stump:
        totals = np.bincount(self.classes, weights)
        feature, last = _best_split(
            self.order, self.classes, self.splits, weights, totals, totals.copy()
        )
        if feature < 0:
            return Stump(0, 0.0, _heaviest(totals), _heaviest(totals))
        lower = self.order[feature, : last + 1]
        below = np.bincount(self.classes[lower], weights[lower], len(totals))
        left, right = self.values[feature, last : last + 2]
        middle = left / 2 + right / 2
        return Stump(
            feature, middle if middle < right else left, _heaviest(below), _heaviest(totals - below)
        )


def _heaviest(totals: np.ndarray) -> int:
    """The first class that is heaviest up to rounding."""
    return int(np.argmax(totals >= totals.max() - 1e-12))


@kernel
def _best_split(
    order: np.ndarray,
    classes: np.ndarray,
    splits: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    below: np.ndarray,
) -> tuple[int, int]:
    """The feature and the last position below the split that maximise the two sides' purity.

    A side's purity is the sum over classes of their squared weights, over its own weight.
    """
    best, chosen = 0.0, (-1, -1)
    for feature in range(len(order)):
        light = heavy = left = right = 0.0
        for label in range(len(totals)):
            below[label] = 0.0
            heavy, right = heavy + totals[label], right + totals[label] ** 2
        for at in range(splits.shape[1]):
            sample = order[feature, at]
            weight, label = weights[sample], classes[sample]
            left += weight * (2 * below[label] + weight)
            right -= weight * (2 * (totals[label] - below[label]) - weight)
            below[label] += weight
            light, heavy = light + weight, heavy - weight
            # Multiplied out, so that only an improvement costs a division.
            if (
                left * heavy + right * light > best * light * heavy
                and splits[feature, at]
                and min(light, heavy) > 1e-9
            ):
                best, chosen = (left / light + right / heavy) * (1 + 1e-9), (feature, at)
    return chosen
