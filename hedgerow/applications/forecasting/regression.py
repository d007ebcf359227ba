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
# A penalty on squares that every fit has, so that collinear forecasts still give one answer.
JITTER = 1e-13
# A weight joins a fit once its slope passes the penalty by this share, which rounding cannot fake.
SLACK = 1e-9
# A fit changes each weight's membership a few times at most. This only ends a cycle of rounding.
MAX_CHANGES = 50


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


class Active(NamedTuple):
    """The `members` of a fit, whose weights are not zero, with their `signs`.

    `factor` is the lower Cholesky factor of their penalised Gram matrix, and `target` is where
    their weights are heading.
    """

    members: np.ndarray
    signs: np.ndarray
    factor: np.ndarray
    target: np.ndarray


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
    active = Active(
        np.empty(experts, np.int64),
        np.empty(experts),
        np.empty((experts, experts)),
        np.empty(experts),
    )
    for at in range(len(model.fits)):
        error = -actual
        for i in range(experts):
            error += model.fits[at, i] * forecasts[i]
        model.errors[at] += error * error
        penalty = model.penalties[at] * typical * math.sqrt(model.counts[0])
        squares = penalty * (1 - model.lasso) + JITTER * typical * model.counts[0]
        if penalty > 0:
            _refit(model, model.fits[at], penalty * model.lasso, squares, active)


@kernel
def _refit(
    model: Regression, fit: np.ndarray, absolutes: float, squares: float, active: Active
) -> None:
    """Minimise half the squared error plus the penalties, starting from the last fit.

    Forecasts of one thing are nearly collinear, which stalls coordinate descent. So each step
    solves exactly for the members, and then one weight joins or leaves, at a quadratic cost.
    """
    members, signs, _, target = active
    experts, size = len(fit), 0
    pull = 0.0 if model.lasso else squares / experts
    for expert in range(experts):
        if model.lasso == 1 and model.counts[0] == 1:  # One row needs only one weight.
            fit[expert] = 0.0
        if fit[expert] or not absolutes:
            size = _join(model.gram, squares, active, size, expert, np.sign(fit[expert]))
    for _ in range(MAX_CHANGES * experts):
        for at in range(size):
            target[at] = model.moments[members[at]] + pull - absolutes * signs[at]
        _solve(active.factor, target, size)
        # Go no further than where the first weight reaches zero.
        length, leaver = 1.0, -1
        for at in range(size):
            weight = fit[members[at]]
            if absolutes and signs[at] * target[at] < 0 and weight / (weight - target[at]) < length:
                length, leaver = weight / (weight - target[at]), at
        for at in range(size):
            weight = fit[members[at]]
            fit[members[at]] = 0.0 if at == leaver else weight + length * (target[at] - weight)
        if leaver >= 0:
            size = _leave(active, size, leaver)
            continue
        joiner, steepest = -1, absolutes * (1 + SLACK)
        for expert in range(experts):
            if absolutes and not fit[expert]:
                slope = model.moments[expert] - _dot(model.gram[expert], fit, experts)
                if abs(slope) > abs(steepest):
                    joiner, steepest = expert, slope
        if joiner < 0 or size == experts:
            return
        size = _join(model.gram, squares, active, size, joiner, np.sign(steepest))


@kernel
def _join(
    gram: np.ndarray, squares: float, active: Active, size: int, expert: int, sign: float
) -> int:
    """Add a member, and a row to the factor. Returns the new size."""
    active.members[size], active.signs[size], row = expert, sign, active.factor[size]
    for at in range(size):
        above = active.factor[at]
        row[at] = (gram[expert, active.members[at]] - _dot(row, above, at)) / above[at]
    row[size] = math.sqrt(max(gram[expert, expert] - _dot(row, row, size), 0.0) + squares)
    return size + 1


@kernel
def _leave(active: Active, size: int, leaver: int) -> int:
    """Drop a member's row, and rotate the factor back into a triangle. Returns the new size."""
    members, signs, factor, _ = active
    for at in range(leaver, size - 1):
        members[at], signs[at] = members[at + 1], signs[at + 1]
        for column in range(at + 2):
            factor[at, column] = factor[at + 1, column]
    for at in range(leaver, size - 1):
        radius = math.hypot(factor[at, at], factor[at, at + 1])
        cosine, sine = factor[at, at] / radius, factor[at, at + 1] / radius
        for row in range(at, size - 1):
            left, right = factor[row, at], factor[row, at + 1]
            factor[row, at] = cosine * left + sine * right
            factor[row, at + 1] = cosine * right - sine * left
    return size - 1


@kernel(inline=True)
def _solve(factor: np.ndarray, target: np.ndarray, size: int) -> None:
    """Substitute forward and back, in place. LAPACK's call would cost more than these few steps."""
    for row in range(size):
        target[row] = (target[row] - _dot(factor[row], target, row)) / factor[row, row]
    for row in range(size - 1, -1, -1):
        target[row] = solved = target[row] / factor[row, row]
        for column in range(row):
            target[column] -= factor[row, column] * solved


@kernel(inline=True, fast=True)
def _dot(first: np.ndarray, second: np.ndarray, size: int) -> float:
    total = 0.0
    for at in range(size):
        total += first[at] * second[at]
    return total
