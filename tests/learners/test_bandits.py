"""Learners that see one arm's loss."""

import numpy as np
import pytest
from learners.every_learner import maker

from hedgerow import learners
from hedgerow.learners import (
    Exp3,
)


@pytest.mark.parametrize("kind", [Exp3, learners.Exp3IX, learners.UCB1, learners.Thompson])
def test_bandits_learn_where_their_bounds_bite(kind):
    regrets = []
    for seed in range(10):
        table = 1.0 * (np.random.default_rng(seed).random((20_000, 3)) < [0.2, 0.7, 0.8])
        bandit = maker(kind)(3, 20_000, seed)
        regrets.append(bandit.update_many(table).sum() - table.sum(axis=0).min())
    assert np.mean(regrets) <= bandit.regret_bound < 0.3 * 20_000
