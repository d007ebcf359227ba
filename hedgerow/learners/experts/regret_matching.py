"""Regret matching, as stand-alone learners."""

import math
from typing import Any

import numpy as np

from hedgerow.errors import unknown
from hedgerow.learners.compiled import CompiledLearner
from hedgerow.learners.rules.regret_matching import (
    RULES,
)


class RegretMatching(CompiledLearner):
    """Regret matching, with regret at most sqrt(N T), or any `variant` that CFR has a name for.

    The variants that discount the past bound a weighted regret, and promise nothing of this one.
    """

    def __init__(self, n: int, variant: str = "cfr", **options: Any) -> None:
        super().__init__(n, **options)
        rules = {rule.name: rule for rule in RULES}
        if variant not in rules:
            raise unknown("variant", variant, rules)
        self._follow(rules[variant])

    def bound_at(self, rounds: Any) -> Any:
        # A prediction puts the bound on the change in regret, which can be twice as large, and
        # Farina, Kroer and Sandholm's theorem has a further factor of sqrt(2).
        positive, _, prediction = self.rule.parameters
        return (1 + 2 * prediction) * np.sqrt(self.n * rounds) if math.isinf(positive) else math.inf


class RegretMatchingPlus(RegretMatching):
    """Regret matching that clips regret at zero, so that a bad action is quick to come back."""

    def __init__(self, n: int, **options: Any) -> None:
        super().__init__(n, "cfr+", **options)
