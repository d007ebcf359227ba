"""Combining a table of forecasts, and judging the result in hindsight."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.applications.forecasting.combiner import Combiner, as_numbers
from hedgerow.applications.forecasting.hindsight import best_mix, mean_loss
from hedgerow.errors import HedgerowError, unknown
from hedgerow.labels import distinct


@dataclass(frozen=True, eq=False, repr=False)
class Combination:
    """Predictions made row by row, none of which saw its own or a later actual.

    Attributes:
        predictions: One for each row. NaN only where every expert was asleep.
        weights: [row, expert], as used for that row.
        combiner: The learner after the last row, ready for more.
    """

    predictions: np.ndarray
    weights: np.ndarray
    names: list[str]
    forecasts: np.ndarray
    actual: np.ndarray
    combiner: Combiner
    regret_bound: float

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

    def summary(self) -> dict[str, Any]:
        """The headline figures as plain numbers, ready for JSON."""
        about = {
            "method": self.combiner.method,
            "loss": self.combiner.loss,
            "rows": len(self.actual),
            "weights": dict(zip(self.names, self.combiner.weights.tolist(), strict=True)),
            "predictions": np.where(np.isnan(self.predictions), None, self.predictions).tolist(),  # type: ignore[call-overload]
        }
        if not self._rows.any():
            return about
        bound = self.regret_bound if np.isfinite(self.regret_bound) else None
        return about | {
            "rmse": self.rmse,
            "mean_losses": self.losses,
            "best_expert": self.best_expert,
            "regret_bound": bound,
        }

    def plot(self, ax: Any = None) -> Any:
        """Plot the weights over the rows. Returns the axes."""
        from hedgerow.reports.plots import plot_weights

        return plot_weights(self, ax=ax)

    def __repr__(self) -> str:
        rows, experts = self.weights.shape
        return f"<{experts} forecasts combined over {rows:,} rows by {self.combiner.method}>"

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


def combine_forecasts(
    forecasts: Any,
    actual: Any,
    method: str = "mlpol",
    loss: str = "square",
    *,
    names: Any = None,
    **options: Any,
) -> Combination:
    """Combine forecasts online. The default needs no tuning, and the data's scale does not matter.

    Args:
        forecasts: [row, expert], as an array or a DataFrame. NaN is an expert asleep.
        actual: One for each row, or the name of a DataFrame's column. Rows whose actual is NaN, or
            that come after the last actual, are predicted and not learned from.
        names: The experts' names. By default, the DataFrame's columns.
        method, loss, options: See `Combiner`.
    """
    if isinstance(actual, str):
        if actual not in getattr(forecasts, "columns", ()):
            raise unknown("column", actual, getattr(forecasts, "columns", ()))
        forecasts, actual = forecasts.drop(columns=actual), forecasts[actual]
    if hasattr(forecasts, "iloc"):
        _check_order(forecasts.index, actual)
    table, outcomes = as_numbers(forecasts, "forecasts"), as_numbers(actual, "actual")
    if table.ndim != 2 or not table.size:
        raise HedgerowError(
            f"forecasts must be a table [row, expert], but have shape {table.shape}"
        )
    outcomes = outcomes[:, 0].copy() if outcomes.shape[1:] == (1,) else outcomes
    if outcomes.ndim == 1 and len(outcomes) < len(table):
        outcomes = np.append(outcomes, np.full(len(table) - len(outcomes), np.nan))
    combiner = Combiner(table.shape[1], method, loss, **options)
    predictions, weights = combiner.run(table, outcomes)
    names = getattr(forecasts, "columns", range(table.shape[1])) if names is None else names
    labels = list(distinct(list(names)))
    if len(labels) != combiner.experts:
        raise HedgerowError(f"there are {len(labels)} names for {combiner.experts} experts")
    bound = combiner.regret_bound
    return Combination(predictions, weights, labels, table, outcomes, combiner, bound)


def _check_order(index: Any, actual: Any) -> None:
    """A DataFrame's rows must be in the actuals' order, and run forward in time."""
    if hasattr(actual, "iloc") and not actual.index.equals(index[: len(actual)]):
        raise HedgerowError(
            "the forecasts and the actuals have different indexes: align them, or pass arrays"
        )
    if hasattr(index, "year") and index.is_monotonic_decreasing and index.nunique() > 2:
        raise HedgerowError("the newest rows come first: sort them oldest first")
