"""The view of any game whose strategies have a probability for each sequence."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.strategy import SequenceStrategy
from hedgerow.reports.views.plain import GameT, View

# Fractions are tried for games with up to this many entries, and shown if they are short.
FRACTIONS_LIMIT, LONGEST_DENOMINATOR = 150, 10_000
# Payoffs that are all far from zero differ only in their later digits.
OFFSET_DIGITS = 11


class SequenceView(View[GameT, SequenceStrategy]):
    """Tables, in fractions where a small game allows."""

    def __init__(self, game: GameT, strategies: Sequence[SequenceStrategy]) -> None:
        super().__init__(game, strategies)
        if isinstance(game, SequenceGame) and game.offset:
            self.digits = OFFSET_DIGITS

    @property
    def size(self) -> int:
        return sum(strategy.space.size for strategy in self.strategies)

    def probabilities(self, player: int) -> np.ndarray:
        return self.strategies[player].probabilities

    def in_fractions(self) -> Sequence[SequenceStrategy] | None:
        game = self.game
        if not isinstance(game, SequenceGame) or game.entries > FRACTIONS_LIMIT:
            return None
        from hedgerow.equilibria.programs.exact import fits, sharpen  # It loads FLINT.

        exact = sharpen(game, game.pair(self.strategies)) if fits(game) else None
        if exact is None:
            return None
        value = Fraction(game.expected(*exact))
        numbers = [value, *exact[0].probabilities, *exact[1].probabilities]
        short = max(number.denominator for number in numbers) <= LONGEST_DENOMINATOR
        return exact if short else None
