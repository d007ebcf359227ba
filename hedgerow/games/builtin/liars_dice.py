"""Liar's Dice."""

import numpy as np

from hedgerow.errors import whole
from hedgerow.games.rules.turns import Deal, Decision, Payoff, Rules, Turn


class LiarsDice(Rules):
    """Each rolls one die. The bid "2x5" claims at least two fives, and the highest face is wild.

    Players bid higher in turn until one calls "liar", and whoever was right wins 1.
    """

    name = "liars_dice"

    def __init__(self, faces: int = 6) -> None:
        faces = whole("faces", faces, 2, 30)
        self.name = f"liars_dice(faces={faces})"
        die = range(1, faces + 1)
        self.deal = Deal((tuple(map(str, die)),) * 2, np.full((faces, faces), 1 / faces**2))
        dice = np.indices((faces, faces)) + 1
        self.bidder_wins = {
            f"{count}x{face}": np.where(((dice == face) | (dice == faces)).sum(0) >= count, 1, -1)
            for count in (1, 2)
            for face in die
        }
        self.bids = tuple(self.bidder_wins)

    def turn(self, state: tuple[str, ...]) -> Turn:
        player = len(state) % 2
        if not state:
            return Decision(player, "", self.bids)
        if state[-1] == "liar":
            won = self.bidder_wins[state[-2]]
            return Payoff(-won if player else won)
        higher = self.bids[self.bids.index(state[-1]) + 1 :]
        return Decision(player, " ".join(state), (*higher, "liar"))
