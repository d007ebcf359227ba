"""AdaHedge as a stand-alone learner, with its bound."""

from typing import Unpack

from hedgerow.learners.compiled import CompiledLearner
from hedgerow.learners.learner import Numbers, Options
from hedgerow.learners.rules.ada_hedge import ADA_HEDGE
from hedgerow.learners.state import MEMORY, part


class AdaHedge(CompiledLearner):
    """Hedge that tunes itself, and needs neither a horizon nor a range. Regret is at most 2 D."""

    needs_range = False
    _scale_free = ADA_HEDGE

    def __init__(self, n: int, **options: Unpack[Options]) -> None:
        super().__init__(n, **options)
        self._follow(ADA_HEDGE)

    def bound_at(self, rounds: Numbers) -> Numbers:
        """It rests on the losses seen, so it holds for any round so far and for no later one."""
        return 2 * part.function(self.state, MEMORY + 1)[0]
