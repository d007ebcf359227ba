"""Kernels that combine forecasts with free linear weights: follow the regularised leader.

One fit is kept for each penalty of a grid. The one in use is the leader by its error on rows that
it had not yet seen.
"""

import math
from typing import NamedTuple

import numpy as np

from hedgerow.learners.rules.leader import share_the_lead
from hedgerow.runtime.kernel import kernel

# In units of the forecasts' mean square. The first stands for the plain mean, which is never
# refitted, and so leads until a fit has beaten it.
PENALTIES = np.append(0.0, 10.0 ** np.arange(0, -6.5, -0.5))


class Regression(NamedTuple):
    """Sums over the rows so far, and for each penalty its `fits` and their `errors`.

    `lasso` is the share of the penalty on absolute values. The rest is on squares, which are taken
    from the plain mean's weights in pure ridge and otherwise from zero.
    """

    gram: np.ndarray
    moments: np.ndarray
    counts: np.ndarray
    penalties: np.ndarray
    fits: np.ndarray
    errors: np.ndarray
    lasso: float


def new_regression(experts: int, lasso: float) -> Regression:
    """No rows yet, and every fit the plain mean."""
    sums = np.zeros((experts, experts)), np.zeros(experts), np.zeros(1)
    fits = np.full((len(PENALTIES), experts), 1 / experts)
    return Regression(*sums, PENALTIES, fits, np.zeros(len(fits)), lasso)


@kernel(allocates=True)
def regress(
    model: Regression,
    forecasts: np.ndarray,
    actual: np.ndarray,
    weights: np.ndarray,
    predictions: np.ndarray,
) -> None:
    """As `mix`. A missing forecast is replaced by the mean of the others, who take its weight."""
    experts = forecasts.shape[1]
    filled, leaders = np.empty(experts), np.empty(len(model.errors))
    for row in range(len(forecasts)):
        share_the_lead(model.errors, leaders)
        fit = model.fits[leaders.argmax()]
        total = awake = unused = 0.0
        for expert in range(experts):
            if math.isnan(forecasts[row, expert]):
                unused += fit[expert]
            else:
                total, awake = total + forecasts[row, expert], awake + 1
        predictions[row] = 0.0
        for expert in range(experts):
            asleep = math.isnan(forecasts[row, expert])
            filled[expert] = total / awake if asleep else forecasts[row, expert]
            weights[row, expert] = 0.0 if asleep else fit[expert] + unused / awake
            predictions[row] += fit[expert] * filled[expert]
        if not math.isnan(predictions[row] + actual[row]):
            _learn(model, filled, actual[row])


@kernel(allocates=True)
def _learn(model: Regression, forecasts: np.ndarray, actual: float) -> None:
    model.counts[0] += 1
    experts, typical = len(forecasts), 0.0
    for i in range(experts):
        model.moments[i] += forecasts[i] * actual
        for j in range(experts):
            model.gram[i, j] += forecasts[i] * forecasts[j]
        typical += model.gram[i, i] / (experts * model.counts[0])
    scratch = np.empty((experts + 2, experts))
    for at in range(len(model.fits)):
        error = -actual
        for i in range(experts):
            error += model.fits[at, i] * forecasts[i]
        model.errors[at] += error * error
        penalty = model.penalties[at] * typical * math.sqrt(model.counts[0])
        squares = penalty * (1 - model.lasso) + 1e-13 * typical * model.counts[0]
        if penalty > 0:
            _refit(model, model.fits[at], penalty * model.lasso, squares, scratch)


@kernel
def _refit(
    model: Regression, fit: np.ndarray, absolutes: float, squares: float, scratch: np.ndarray
) -> None:
    """Minimise half the squared error plus the penalties, starting from the last fit.

    Forecasts of one thing are nearly collinear, which stalls coordinate descent. So a sweep only
    chooses which weights are not zero, and a Newton step then solves for those.
    """
    experts = len(fit)
    pull = 0.0 if model.lasso else squares / experts
    system, target = scratch[:experts], scratch[experts]
    solved = False
    for _ in range(10 * experts):
        changed = False
        for i in range(experts):
            rest = model.moments[i] + pull + model.gram[i, i] * fit[i]
            for j in range(experts):
                rest -= model.gram[i, j] * fit[j]
            weight = np.sign(rest) * max(abs(rest) - absolutes, 0.0) / (model.gram[i, i] + squares)
            changed |= np.sign(weight) != np.sign(fit[i])
            fit[i] = weight
        if solved and not changed:
            return
        for i in range(experts):
            target[i] = model.moments[i] + pull - absolutes * np.sign(fit[i]) if fit[i] else 0.0
            for j in range(experts):
                system[i, j] = model.gram[i, j] if fit[i] and fit[j] else 0.0
            system[i, i] += squares
        _solve(system, target)
        # Go no further than where the first weight reaches zero.
        length, stopper = 1.0, -1
        for i in range(experts):
            if absolutes and fit[i] * target[i] < 0 and fit[i] / (fit[i] - target[i]) < length:
                length, stopper = fit[i] / (fit[i] - target[i]), i
        for i in range(experts):
            fit[i] = 0.0 if i == stopper else fit[i] + length * (target[i] - fit[i])
        solved = stopper < 0


@kernel(inline=True)
def _solve(system: np.ndarray, target: np.ndarray) -> None:
    """Gaussian elimination in place. LAPACK's call would cost more than these few operations."""
    for pivot in range(len(target)):
        for row in range(len(target)):
            if row != pivot and system[row, pivot]:
                factor = system[row, pivot] / system[pivot, pivot]
                target[row] -= factor * target[pivot]
                for column in range(pivot, len(target)):
                    system[row, column] -= factor * system[pivot, column]
    for row in range(len(target)):
        target[row] /= system[row, row]
