"""The fixed mix of forecasts that would have lost least."""

import numpy as np

from hedgerow.applications.forecasting.combiner import LOSSES
from hedgerow.applications.forecasting.mixing import loss_of, slope_of
from hedgerow.errors import HedgerowError

_losses = loss_of.interpreted(slope_of=slope_of.function)


def mean_loss(predictions: np.ndarray, actual: np.ndarray, loss: str, quantile: float) -> float:
    """The named loss, on average over the rows."""
    return float(_losses(LOSSES.index(loss), quantile, predictions, actual).mean())


def best_mix(forecasts: np.ndarray, actual: np.ndarray, loss: str, quantile: float) -> np.ndarray:
    """Weights, at least 0 and summing to 1, for a table [row, expert] with nothing missing."""
    if loss in ("absolute", "pinball"):
        return _by_program(forecasts - actual[:, None], quantile if loss == "pinball" else 0.5)
    return _by_descent(forecasts, actual, loss)


def _by_descent(forecasts: np.ndarray, actual: np.ndarray, loss: str) -> np.ndarray:
    """Weights are divided by their sum, which leaves only bounds for L-BFGS to keep."""
    from scipy.optimize import minimize

    experts = forecasts.shape[1]
    start = np.full(experts, 1 / experts)
    scale = mean_loss(forecasts @ start, actual, loss, 0.0) or 1.0

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        mixed = forecasts @ (weights / weights.sum())
        slopes = slope_of.function(LOSSES.index(loss), 0.0, mixed, actual)
        gradient = slopes @ (forecasts - mixed[:, None]) / (len(actual) * weights.sum())
        return mean_loss(mixed, actual, loss, 0.0) / scale, gradient / scale

    bounds, options = [(1e-15, None)] * experts, {"ftol": 1e-15, "gtol": 1e-10}
    weights = minimize(cost, start, jac=True, bounds=bounds, options=options).x
    return weights / weights.sum()


def _by_program(errors: np.ndarray, quantile: float) -> np.ndarray:
    """The dual of a linear program that has one constraint for each expert, not each row."""
    from scipy.optimize import linprog

    rows, experts = errors.shape
    constraints = np.hstack([-errors.T / (abs(errors).max() or 1.0), np.ones((experts, 1))])
    limits = [(-quantile, 1 - quantile)] * rows + [(None, None)]
    result = linprog(np.append(np.zeros(rows), -1), constraints, np.zeros(experts), bounds=limits)
    if result.status != 0:
        raise HedgerowError(f"the best fixed mix could not be found: {result.message}")
    return -result.ineqlin.marginals + 0.0
