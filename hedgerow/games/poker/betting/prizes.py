"""What the leaves of a betting tree pay."""

from typing import NamedTuple

from hedgerow.games.poker.betting.tree import Node


class Prizes(NamedTuple):
    """Chips, counted from an even split of the starting pot. One's win is the other's loss."""

    pot: int

    def showdown(self, node: Node) -> float:
        """What the better hand wins."""
        return self.pot / 2 + node.stakes[0]

    def fold(self, node: Node, player: int) -> float:
        """What `player` wins when either folds."""
        given_up = self.pot / 2 + node.stakes[node.player]
        return -given_up if player == node.player else given_up
