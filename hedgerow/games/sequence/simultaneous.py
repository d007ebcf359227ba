"""The rules of a game in which both players move once, at the same time."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from hedgerow.errors import TooLargeError
from hedgerow.games.rules.turns import Amount, Decision, Move, Payoff, Rules, Turn
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.runtime.resources import check_memory

MAX_ACTIONS = 20_000


class Simultaneous(Rules):
    """Rules that load as a matrix game. Set `actions`, and write `payoff` for whole arrays."""

    actions: tuple[Sequence[Move], Sequence[Move]]

    @abstractmethod
    def payoff(self, row: np.ndarray, column: np.ndarray) -> Amount:
        """Player 0's payoffs, for actions given as arrays that broadcast against each other."""

    def turn(self, state: tuple[Move, ...]) -> Turn:
        if len(state) == 2:
            return Payoff(self.payoff(*map(np.asarray, state)))
        return Decision(len(state), ("row", "column")[len(state)], self.actions[len(state)])

    def to_matrix(self) -> MatrixGame:
        """The payoff of every pair of actions."""
        check_actions(self.name, max(map(len, self.actions)))
        rows, columns = map(np.asarray, self.actions)
        entry = np.asarray(self.payoff(rows[0], columns[:1])).itemsize
        check_memory((2 * entry + 8) * len(rows) * len(columns), f"the table of {self.name}")
        payoffs = np.array([self.payoff(row, columns) for row in rows])
        labels = [[self.label((), action) for action in actions] for actions in self.actions]
        return MatrixGame(payoffs, labels[0], labels[1], self.name)


def check_actions(name: str, count: int) -> None:
    """Refuse a game with more actions a player than can be tabulated."""
    if count > MAX_ACTIONS:
        raise TooLargeError(f"{name} is too large: a player has over {MAX_ACTIONS:,} actions")
