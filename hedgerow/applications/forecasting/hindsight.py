"""Judging predictions in hindsight: their loss, their regret, and the best fixed mix."""

import numpy as np

from hedgerow.applications.forecasting.combiner import LOSSES, Combiner
from hedgerow.applications.forecasting.mixing import loss_of, slope_of
from hedgerow.errors import HedgerowError

# No entry of a linear program is more than this many times its column's unit.
WIDEST = 1e7

_losses = loss_of.interpreted(slope_of=slope_of.function)


def mean_loss(predictions: np.ndarray, actual: np.ndarray, loss: str, quantile: float) -> float:
    """The named loss, on average over the rows."""
    return float(_losses(LOSSES.index(loss), quantile, predictions, actual).mean())


def regret(
    combiner: Combiner, predictions: np.ndarray, forecasts: np.ndarray, actual: np.ndarray
) -> float:
    """`Combiner.regret_bound`, for predictions made before it had learned all earlier rows."""
    if np.isinf(combiner.regret_bound):
        return np.inf
    slopes = slope_of.function(LOSSES.index(combiner.loss), combiner.quantile, predictions, actual)
    return float(np.nansum(slopes * (predictions - forecasts.T), axis=1).max())


def best_mix(forecasts: np.ndarray, actual: np.ndarray, loss: str, quantile: float) -> np.ndarray:
    """Weights, at least 0 and summing to 1, for a table [row, expert] with nothing missing."""
    errors = forecasts - actual[:, None]
    own = [mean_loss(column, actual, loss, quantile) for column in forecasts.T]
    leader = (np.arange(len(own)) == np.argmin(own)).astype(float)
    if not min(own):
        return leader
    if loss == "log":
        weights = _by_descent(forecasts, actual, loss)
    elif loss == "square":
        weights = _by_least_squares(errors)
    else:
        weights = _by_program(errors, quantile if loss == "pinball" else 0.5)
    weights /= weights.sum()
    # Where one expert alone is best, a solver's tolerance could leave the mix just behind it.
    return weights if mean_loss(forecasts @ weights, actual, loss, quantile) < min(own) else leader


def _by_least_squares(errors: np.ndarray) -> np.ndarray:
    """A multiple of the best weights minimises |errors @ w|^2 + (sum(w) - 1)^2 over w >= 0.

    Each column is in units of its own size, so that a wild one does not drown the others.
    """
    from scipy.optimize import nnls

    units = np.linalg.norm(errors, axis=0)
    shares = units.min() / units
    system = np.vstack([np.linalg.qr(errors / units, mode="r"), shares])
    return (
        shares * nnls(system, np.append(np.zeros(len(system) - 1), 1), maxiter=100 * len(units))[0]
    )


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
    return minimize(cost, start, jac=True, bounds=bounds, options=options).x


def _by_program(errors: np.ndarray, quantile: float) -> np.ndarray:
    """The dual of a linear program that has one constraint for each expert, not each row."""
    from scipy.optimize import linprog

    rows, experts = errors.shape
    units = np.maximum(np.median(abs(errors), axis=0), abs(errors).max(axis=0) / WIDEST)
    shares = units.min() / units
    constraints = np.column_stack([-(errors / units).T, shares])
    limits = [(-quantile, 1 - quantile)] * rows + [(None, None)]
    result = linprog(np.append(np.zeros(rows), -1), constraints, np.zeros(experts), bounds=limits)
    if result.status != 0:
        raise HedgerowError(f"the best fixed mix could not be found: {result.message}")
    return shares * abs(result.ineqlin.marginals)
