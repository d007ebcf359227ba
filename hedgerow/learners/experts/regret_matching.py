"""Regret matching, as stand-alone learners."""

import math
from typing import Any

import numpy as np

from hedgerow.learners.catalogue import named_rule
from hedgerow.learners.compiled import CompiledLearner


class RegretMatching(CompiledLearner):
    """Regret matching, with regret at most sqrt(N T), or any `variant` that CFR has a name for.

    The variants that discount the past bound a weighted regret, and promise nothing of this one.
    """

    def __init__(self, n: int, variant: str = "cfr", **options: Any) -> None:
        super().__init__(n, **options)
        self._scale_free = named_rule(variant)
        self._follow(self._scale_free)

    def bound_at(self, rounds: Any) -> Any:
        # A prediction puts the bound on the change in regret, which can be twice as large, and
        # Farina, Kroer and Sandholm's theorem has a further factor of sqrt(2).
        factor = {"cfr": 1, "cfr+": 1, "pcfr+": 3}.get(self.rule.name)
        return factor * np.sqrt(self.n * rounds) if factor else math.inf


class RegretMatchingPlus(RegretMatching):
    """Regret matching that clips regret at zero, so that a bad action is quick to come back."""

    def __init__(self, n: int, **options: Any) -> None:
        super().__init__(n, "cfr+", **options)
