"""Regret matching and the other named rules as stand-alone learners, with their bounds."""

import math
from typing import Unpack

import numpy as np

from hedgerow.learners.catalogue import named_rule
from hedgerow.learners.compiled import CompiledLearner
from hedgerow.learners.learner import Numbers, Options

# Regret is at most so many times sqrt(N T). A prediction puts the bound on the change in regret,
# which can be twice as large, and Farina, Kroer and Sandholm's theorem has a further sqrt(2).
FACTORS = {"cfr": 1, "cfr+": 1, "pcfr+": 3}


class RegretMatching(CompiledLearner):
    """Regret matching, with regret at most sqrt(N T), or any named rule as its `variant`.

    Only "cfr", "cfr+" and "pcfr+" promise a bound. Those that discount bound a weighted regret.
    """

    def __init__(self, n: int, variant: str = "cfr", **options: Unpack[Options]) -> None:
        super().__init__(n, **options)
        self._scale_free = named_rule(variant)
        self._follow(self._scale_free)

    def bound_at(self, rounds: Numbers) -> Numbers:
        factor = FACTORS.get(self.rule.name)
        return factor * np.sqrt(self.n * rounds) if factor else math.inf


class RegretMatchingPlus(RegretMatching):
    """Regret matching that clips regret at zero, so that a bad action is quick to come back."""

    def __init__(self, n: int, **options: Unpack[Options]) -> None:
        super().__init__(n, "cfr+", **options)
