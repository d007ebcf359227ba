"""A matrix game's view."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.payoffs import dense
from hedgerow.games.sequence.strategy import SequenceStrategy
from hedgerow.reports.views.plain import Moves
from hedgerow.reports.views.sequence import LONGEST_DENOMINATOR, SequenceView

# The most rows or columns of a heat map, and the most payoffs for which uniqueness is quick.
MAX_SIDE, UNIQUE_ENTRIES = 40, 2_500


class MatrixView(SequenceView[MatrixGame]):
    """The page is a heat map of the payoffs among each player's likeliest actions."""

    roles, has_ranges = ("row", "column"), True

    def __init__(self, game: MatrixGame, strategies: Sequence[SequenceStrategy]) -> None:
        super().__init__(game, strategies)
        self.tells_uniqueness = game.entries <= UNIQUE_ENTRIES

    def page_data(self, value: float, line: Moves) -> Mapping[str, object]:
        kept, sides = [], []
        for strategy, labels in zip(self.strategies, self.game.labels, strict=True):
            likeliest = np.argsort(-strategy.rounded.probabilities, kind="stable")[:MAX_SIDE]
            kept.append(np.sort(likeliest))
            chances = strategy.probabilities[kept[-1]].tolist()
            side = {
                "labels": [labels[at] for at in kept[-1]],
                "chances": [float(chance) for chance in chances],
                "texts": [_short(chance) for chance in chances],
                "count": len(labels),
            }
            sides.append(side)
        payoffs = self.game.payoffs[np.ix_(*kept)]
        payoffs = dense(payoffs)
        return {"matrix": {"payoffs": payoffs.tolist(), "sides": sides, "value": value}}


def _short(chance: float | Fraction) -> str:
    short = isinstance(chance, Fraction) and chance.denominator < LONGEST_DENOMINATOR
    return str(chance) if short else f"{float(chance):.3g}"
