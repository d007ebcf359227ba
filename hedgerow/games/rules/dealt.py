"""Rules with a deal, played one pair of hands at a time, as sampling needs."""

import numpy as np

from hedgerow.games.rules.deal import deal_chances
from hedgerow.games.rules.turns import (
    Amount,
    Chance,
    Deal,
    Decision,
    Move,
    Payoff,
    Rules,
    State,
    Turn,
)


class Dealt(Rules):
    """A state is (hands, public state)."""

    name = "dealt"

    def __init__(self, rules: Rules, deal: Deal) -> None:
        self.rules, self.name, self.hands = rules, rules.name, deal.hands
        chances = deal_chances(deal)
        self.shape = chances.shape
        self.first = Chance({pair: chance for pair, chance in np.ndenumerate(chances) if chance})

    def start(self) -> State:
        return None, self.rules.start()

    def turn(self, state: State) -> Turn:
        hands, public = state
        if hands is None:
            return self.first

        def own(number: Amount) -> Amount:
            return np.broadcast_to(number, self.shape)[hands]

        turn = self.rules.turn(public)
        if isinstance(turn, Decision):
            hand = self.hands[turn.player][hands[turn.player]]
            return turn._replace(infoset=f"{hand} {turn.infoset}".rstrip())
        if isinstance(turn, Chance):
            return Chance({move: own(chance) for move, chance in turn.outcomes.items()})
        return Payoff(*map(own, turn.payoffs))

    def after(self, state: State, move: Move) -> State:
        hands, public = state
        return (move, public) if hands is None else (hands, self.rules.after(public, move))

    def label(self, state: State, move: Move) -> str:
        return self.rules.label(state[1], move)
