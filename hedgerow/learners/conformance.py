"""The check that Hedgerow's own tests hold every learner to. Run it on yours."""

from collections.abc import Callable

import numpy as np

from hedgerow.errors import HedgerowError, brief
from hedgerow.learners.learner import Learner

Adversary = Callable[[int, np.ndarray], np.ndarray]
# How many runs judge a bound that holds only on average.
SEEDS = 20
# What rounding may add: to a sum of probabilities or a bound, and to a total of losses.
SLACK, TOTAL_SLACK = 1e-9, 1e-7


def check_learner(
    make: Callable[[int, int, int], Learner], actions: int = 5, rounds: int = 400
) -> None:
    """Raise `AssertionError` unless the learners from `make(actions, rounds, seed)` conform.

    A learner must play distributions, refuse bad losses unchanged, count its regret rightly, and
    keep to its bound: on random losses, on losses that break follow-the-leader, and against an
    adversary who punishes its favourite action. One whose bound holds only on average is judged
    over 20 seeds, and one marked `stochastic` only on random losses.
    """
    first = make(actions, rounds, 0)
    if not isinstance(first, Learner):
        raise HedgerowError(f"check_learner is for subclasses of Learner, not {brief(first)}")
    _check_refusals(first)
    seeds = range(1 if first.always_bounded else SEEDS)
    names = ["random", "alternating", "adaptive"]
    if first.stochastic:
        names = names[:1]
    elif not (first.always_bounded or first.is_bandit):
        names = names[:2]  # Its strategy shows its draws, which an adversary must not see.
    for name in names:
        runs = [_excess(make(actions, rounds, seed), name, rounds, seed) for seed in seeds]
        excess = np.mean(runs)
        _require(excess <= SLACK, f"regret passes its bound by {excess:.3g} on {name} losses")


def _adversary(name: str, actions: int, seed: int) -> Adversary:
    generator = np.random.default_rng(seed)
    means, places = generator.random(actions), np.arange(actions)
    return {
        "random": lambda t, strategy: 1.0 * (generator.random(actions) < means),
        "alternating": lambda t, strategy: np.where(
            places < 2, (places + t + 1) % 2 / (1 if t else 2), 1.0
        ),
        "adaptive": lambda t, strategy: 1.0 * (places == strategy.argmax()),
    }[name]


def _excess(learner: Learner, name: str, rounds: int, seed: int) -> float:
    """By how much the regret, as measured here and as the learner reports it, passes the bound."""
    adversary, regrets = _adversary(name, learner.n, seed), np.zeros(learner.n)
    low, high = learner.loss_range
    update: Callable[..., None] = learner.update
    for t in range(rounds):
        strategy = np.array(learner.strategy, np.float64)
        shaped = strategy.shape == regrets.shape
        valid = shaped and strategy.min() >= 0 and abs(strategy.sum() - 1) < SLACK
        _require(valid, f"the strategy in round {t + 1} is no distribution: {strategy}")
        losses = low + (high - low) * adversary(t, strategy)
        if learner.is_bandit:
            arm = learner.choose()
            update(arm, losses[arm])
            regrets += losses[arm] - losses
        else:
            update(losses)
            regrets += strategy @ losses - losses
    _require(learner.rounds == rounds, f"it counts {learner.rounds} rounds of {rounds}")
    bounded, reported, measured = learner.regret, learner.static_regret, regrets.max()
    if bounded is None or reported is None:
        return measured - learner.regret_bound
    honest = abs(reported - measured) < TOTAL_SLACK
    _require(honest, f"it reports regret {reported}, not {measured}")
    return bounded - learner.regret_bound


def _check_refusals(learner: Learner) -> None:
    n, too_much = learner.n, 2 * learner.loss_range[1] - learner.loss_range[0]
    bad = [np.nan, np.inf] + [too_much] * learner.needs_range
    calls: list[tuple] = [(0, loss) for loss in bad] + [(n, 0.5), (-1, 0.5)]
    if not learner.is_bandit:
        calls = [([*[0.5] * (n - 1), loss],) for loss in bad] + [([0.5] * (n + 1),)]
    for call in calls:
        before = np.array(learner.strategy)
        try:
            learner.update(*call)
        except HedgerowError:
            unchanged = learner.rounds == 0 and (learner.strategy == before).all()
            _require(unchanged, f"update{call} changed it")
        else:
            _require(False, f"update{call} was not refused")


def _require(holds: bool | np.bool_, complaint: str) -> None:
    if not holds:
        raise AssertionError(complaint)
