"""Combined forecasts, judged in hindsight."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hedgerow.applications.forecasting.combiner import Combiner
from hedgerow.applications.forecasting.hindsight import best_mix, mean_loss
from hedgerow.errors import HedgerowError
from hedgerow.lazy import handed_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Combination:
    """Predictions made row by row, none of which saw its own or a later actual.

    Attributes:
        predictions: One for each row, in the order given. NaN only where every expert was asleep.
        weights: [row, expert], as used for that row.
        combiners: Each series' learner after its last row, ready for more.
        left_out: The columns that are not experts, each with the reason.
    """

    predictions: np.ndarray
    weights: np.ndarray
    names: list[str]
    forecasts: np.ndarray
    actual: np.ndarray
    combiners: dict[str, Combiner]
    regret_bound: float
    left_out: dict[str, str]

    @property
    def combiner(self) -> Combiner:
        """The learner of the only series, or of the last."""
        return next(reversed(self.combiners.values()))

    @cached_property
    def losses(self) -> dict[str, float]:
        """Mean losses: "combined", "best expert", "plain mean", and "best fixed mix" in hindsight.

        In these rivals, a missing forecast counts as the mean of the row's others.
        """
        forecasts, _ = self._scored
        return {
            "combined": self._mean_loss(self.predictions[self._rows]),
            "best expert": min(self.expert_losses.values()),
            "plain mean": self._mean_loss(forecasts.mean(axis=1)),
            "best fixed mix": self._mean_loss(forecasts @ self.best_mix),
        }

    @cached_property
    def expert_losses(self) -> dict[str, float]:
        """Each expert's mean loss."""
        return {
            name: self._mean_loss(column)
            for name, column in zip(self.names, self._scored[0].T, strict=True)
        }

    @property
    def best_expert(self) -> str:
        """The name of the expert with the least loss."""
        return min(self.expert_losses, key=lambda name: self.expert_losses[name])

    @property
    def rmse(self) -> float:
        """The root of the predictions' mean squared error."""
        return float(np.sqrt(np.mean((self.predictions[self._rows] - self._scored[1]) ** 2)))

    @cached_property
    def best_mix(self) -> np.ndarray:
        """The fixed weights, at least 0 and summing to 1, that would have lost least."""
        return best_mix(*self._scored, self.combiner.loss, self.combiner.quantile)

    @cached_property
    def next_weights(self) -> dict[str, dict[str, float]]:
        """For each series, each expert's weight in the row to come."""
        return {
            title: dict(zip(self.names, combiner.weights.tolist(), strict=True))
            for title, combiner in self.combiners.items()
        }

    def summary(self) -> dict[str, object]:
        """The headline figures as plain numbers, ready for JSON.

        With several series, "series" has each one's next weights, and "weights" their mean.
        """
        each = self.next_weights.values()
        about: dict[str, object] = {
            "method": self.combiner.method,
            "loss": self.combiner.loss,
            "rows": len(self.actual),
            "weights": {name: sum(own[name] for own in each) / len(each) for name in self.names},
            "predictions": [None if math.isnan(x) else x for x in self.predictions.tolist()],
            "left_out": self.left_out,
        }
        if len(each) > 1:
            about["series"] = self.next_weights
        if not self._rows.any():
            return about
        bound = self.regret_bound if np.isfinite(self.regret_bound) else None
        return about | {
            "rmse": self.rmse,
            "mean_losses": self.losses,
            "best_expert": self.best_expert,
            "regret_bound": bound,
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the weights over the rows. Returns the axes."""
        return self._plot(ax=ax)

    @handed_on
    def _plot(self, *, ax: "Axes | None") -> "Axes":
        """The provider's second argument is a match's player, so `ax` has to go by name."""

    def __repr__(self) -> str:
        rows, experts = self.weights.shape
        series = f" of {len(self.combiners):,} series" * (len(self.combiners) > 1)
        rest = ", ".join(f"{name!r} ({reason})" for name, reason in self.left_out.items())
        head = f"{experts} forecasts combined over {rows:,} rows{series} by {self.combiner.method}"
        return f"<{head}, leaving out {rest}>" if rest else f"<{head}>"

    @cached_property
    def _rows(self) -> np.ndarray:
        return ~np.isnan(self.predictions + self.actual)

    @cached_property
    def _scored(self) -> tuple[np.ndarray, np.ndarray]:
        if not self._rows.any():
            raise HedgerowError(
                "no row has both a forecast and an actual, so there is nothing to score"
            )
        forecasts = self.forecasts[self._rows]
        means = np.nanmean(forecasts, axis=1, keepdims=True)
        return np.where(np.isnan(forecasts), means, forecasts), self.actual[self._rows]

    def _mean_loss(self, predictions: np.ndarray) -> float:
        return mean_loss(predictions, self._scored[1], self.combiner.loss, self.combiner.quantile)
