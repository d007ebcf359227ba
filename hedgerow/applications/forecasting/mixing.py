"""Kernels that mix forecasts with a rule's weights, one row after another."""

import math
from typing import Any, NamedTuple

import numpy as np

from hedgerow.learners.rule import decide, observe, schedule
from hedgerow.runtime.kernel import kernel

SQUARE, ABSOLUTE, PINBALL, LOG = range(4)
# Probabilities are kept this far from 0 and 1, where the log loss is infinite.
MARGIN = 1e-12


class Mixer(NamedTuple):
    """A rule's state, and how to feed it.

    Attributes:
        regrets: Each expert's total of what the rule was shown.
        counts: The rows learned from, and the sum of their squared spreads of regret.
        aggregating: Vovk's algorithm: the rule sees the loss itself, and not its tangent.
        standardising: The rule has a fixed rate, so regrets are divided by their typical size.
    """

    memory: np.ndarray
    strategy: np.ndarray
    regret: np.ndarray
    regrets: np.ndarray
    counts: np.ndarray
    parameters: np.ndarray
    loss: int
    quantile: float
    low: float
    high: float
    aggregating: bool
    standardising: bool


@kernel(inline=True)
def loss_of(kind: int, quantile: float, forecast: Any, actual: Any) -> Any:
    """The loss, of numbers in a kernel or of arrays outside one."""
    error = forecast - actual
    if kind == SQUARE:
        return error * error
    if kind == LOG:
        chance = np.minimum(np.maximum(forecast, MARGIN), 1 - MARGIN)
        return -actual * np.log(chance) - (1 - actual) * np.log(1 - chance)
    return error * slope_of(kind, quantile, forecast, actual)


@kernel(inline=True)
def slope_of(kind: int, quantile: float, forecast: Any, actual: Any) -> Any:
    """The loss's derivative by the forecast."""
    if kind == SQUARE:
        return 2 * (forecast - actual)
    if kind == LOG:
        chance = np.minimum(np.maximum(forecast, MARGIN), 1 - MARGIN)
        return (chance - actual) / (chance * (1 - chance))
    return np.sign(forecast - actual) * 1.0 if kind == ABSOLUTE else (forecast > actual) - quantile


@kernel
def mix(
    mixer: Mixer,
    forecasts: np.ndarray,
    actual: np.ndarray,
    weights: np.ndarray,
    predictions: np.ndarray,
) -> None:
    """Predict each row, and only then learn from it. NaN is an expert asleep, or no actual."""
    experts, kind = forecasts.shape[1], mixer.loss
    for row in range(len(forecasts)):
        t = int(mixer.counts[0]) + 1
        decide(mixer.memory, mixer.strategy, schedule(mixer.parameters, t))
        predictions[row] = prediction = _predict(mixer, forecasts[row], weights[row])
        if math.isnan(prediction + actual[row]):
            continue
        # An expert asleep is taken to have agreed with the mixture, and so has no regret.
        slope, least, most = slope_of(kind, mixer.quantile, prediction, actual[row]), 0.0, 0.0
        for expert in range(experts):
            regret = slope * (prediction - forecasts[row, expert])
            if mixer.aggregating and not math.isnan(regret):
                own = min(max(forecasts[row, expert], mixer.low), mixer.high)
                regret = loss_of(kind, 0.0, prediction, actual[row])
                regret -= loss_of(kind, 0.0, own, actual[row])
            mixer.regret[expert] = regret = 0.0 if math.isnan(regret) else regret
            mixer.regrets[expert] += regret
            least, most = min(least, regret), max(most, regret)
        mixer.counts[0] = t
        mixer.counts[1] += (most - least) ** 2
        if mixer.standardising and mixer.counts[1] > 0:
            for expert in range(experts):
                mixer.regret[expert] /= math.sqrt(mixer.counts[1] / t)
        observe(mixer.memory, mixer.regret, mixer.strategy, schedule(mixer.parameters, t))


@kernel(inline=True)
def _predict(mixer: Mixer, forecasts: np.ndarray, weights: np.ndarray) -> float:
    total = awake = 0.0
    for expert in range(len(forecasts)):
        present = not math.isnan(forecasts[expert])
        total += mixer.strategy[expert] * present
        awake += present
    mean = at_low = at_high = 0.0
    for expert in range(len(forecasts)):
        weights[expert] = 0.0
        if not math.isnan(forecasts[expert]):
            weights[expert] = weight = mixer.strategy[expert] / total if total > 0 else 1 / awake
            mean += weight * forecasts[expert]
            if mixer.aggregating and mixer.loss == SQUARE:
                scaled = (forecasts[expert] - mixer.low) / (mixer.high - mixer.low)
                scaled = min(max(scaled, 0.0), 1.0)
                at_low += weight * math.exp(-2 * scaled**2)
                at_high += weight * math.exp(-2 * (1 - scaled) ** 2)
    if at_low > 0:  # Vovk's substitution: do as well as the mixed loss at both ends of the range.
        return mixer.low + (mixer.high - mixer.low) * (0.5 + math.log(at_high / at_low) / 4)
    return mean if awake else math.nan
