"""Push or fold."""

from hedgerow.errors import GameError, positive
from hedgerow.games.poker.cards.deck import CLASSES
from hedgerow.games.poker.cards.preflop import class_equities, class_pairs
from hedgerow.games.rules.turns import Deal, Decision, Payoff, Rules, Turn


class PushFold(Rules):
    """The small blind (player 0) goes all-in or folds, and the big blind calls or folds.

    Amounts are in big blinds. `stack` is what each has before posting a blind and the `ante`.
    """

    name = "push_fold"
    view = "push-fold"

    def __init__(self, stack: float = 10, ante: float = 0) -> None:
        self.stack, self.ante = positive("stack", stack), positive("ante", ante, zero=True)
        if self.stack < 1 + self.ante:
            raise GameError(
                f"a stack of {stack} cannot post the big blind of 1 and an ante of {ante}"
            )
        self.name = f"push_fold(stack={self.stack:.15g}{f',ante={self.ante:.15g}' * (ante != 0)})"
        self.deal = Deal((CLASSES, CLASSES), class_pairs() / class_pairs().sum())

    def turn(self, state: tuple[str, ...]) -> Turn:
        match state:
            case ():
                return Decision(0, "", ("fold", "push"))
            case ("fold",):
                return Payoff(-0.5 - self.ante)
            case ("push",):
                return Decision(1, "push", ("fold", "call"))
            case ("push", "fold"):
                return Payoff(1 + self.ante)
        return Payoff(self.stack * (2 * class_equities() - 1))
