"""Kuhn poker."""

import numpy as np

from hedgerow.games.rules.turns import Deal, Decision, Payoff, Rules, Turn

HIGHER = np.sign(np.subtract.outer(range(3), range(3)))


class Kuhn(Rules):
    """Each antes 1 and is dealt one of three cards. One bet of 1 is allowed."""

    name = "kuhn"
    deal = Deal((tuple("JQK"), tuple("JQK")), abs(HIGHER) / 6)

    def turn(self, state: tuple[str, ...]) -> Turn:
        player = len(state) % 2
        match state:
            case (*_, "fold"):
                return Payoff(-1 if player else 1)
            case (*_, "call"):
                return Payoff(2 * HIGHER)
            case ("check", "check"):
                return Payoff(HIGHER)
        actions = ("fold", "call") if "bet" in state else ("check", "bet")
        return Decision(player, " ".join(state), actions)
