"""Goofspiel."""

from hedgerow.errors import whole
from hedgerow.games.rules.turns import Decision, Payoff, Rules, Turn


class Goofspiel(Rules):
    """Prizes come up from the highest down, and each player bids one card from 1 to `cards`.

    Players learn who took the prize but not the other's bid. A tie discards it. Most points wins 1.
    """

    name = "goofspiel"

    def __init__(self, cards: int = 5) -> None:
        self.cards = whole("cards", cards, 2, 13)
        self.name = f"goofspiel(cards={self.cards})"

    def start(self) -> tuple[object, ...]:
        """(hands, what each player has seen, player 0's lead in points, a bid not yet answered)."""
        hand = tuple(range(1, self.cards + 1))
        return (hand, hand), ("", ""), 0, None

    def turn(self, state: tuple) -> Turn:
        hands, seen, lead, bid = state
        if len(hands[0]) == 1:
            lead += _sign(hands[0][0] - hands[1][0])
            return Payoff(_sign(lead))
        player = int(bid is not None)
        return Decision(player, f"{seen[player]}prize {len(hands[0])}", hands[player])

    def after(self, state: tuple, move: int) -> tuple[object, ...]:
        (mine, yours), seen, lead, bid = state
        if bid is None:
            return (mine, yours), seen, lead, move
        result = _sign(bid - move)
        first, second = mine.index(bid), yours.index(move)
        hands = (mine[:first] + mine[first + 1 :], yours[:second] + yours[second + 1 :])
        words = ("tied", "won", "lost")
        seen = (f"{seen[0]}{bid} {words[result]}, ", f"{seen[1]}{move} {words[-result]}, ")
        return hands, seen, lead + result * len(mine), None


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
