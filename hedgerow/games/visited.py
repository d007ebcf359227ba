"""A game too large to flatten, of which only the sets that sampling visited are known."""

import math
from typing import Any

import numpy as np

from hedgerow.errors import FileError, GameError, HedgerowError
from hedgerow.games.game import Game
from hedgerow.games.rules.turns import Chance, Decision, Payoff, Rules, Turn
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.space import DecisionSpace
from hedgerow.games.sequence.strategy import TreeStrategy
from hedgerow.games.sources import resolve


class VisitedGame(Game):
    """`infosets` gives each player's {name: action labels}. Their order in the tree is not kept."""

    kind = "visited"
    payoff_range = (0.0, 1.0)
    strategy_type = TreeStrategy
    strategy_from: Any = SequenceGame.strategy_from
    restore_strategy = SequenceGame.restore_strategy

    def __init__(
        self, name: str, openspiel: Any, rules: Any = None, infosets: Any = ({}, {})
    ) -> None:
        self.name, self.openspiel, self.infosets = name, openspiel, infosets
        self.rules = _Dealt(rules) if rules and rules.deal else rules
        self.spaces = tuple(map(_space, infosets))

    @classmethod
    def of(cls, rules: Rules) -> "VisitedGame":
        """The game with nothing visited."""
        return cls(rules.name, getattr(rules, "openspiel", None), rules)

    def having(self, infosets: Any) -> "VisitedGame":
        """The game with these visited."""
        return VisitedGame(self.name, self.openspiel, self.rules, infosets)

    def with_rules(self, source: Any) -> "VisitedGame":
        """A restored game with its rules again: from `source`, or else from its name."""
        try:
            rules = resolve(self.name if source is None else source)
        except HedgerowError:
            rules = None
        if not isinstance(rules, Rules) or rules.name != self.name:
            raise FileError(
                f"it was sampled from your own rules {self.name}: pass them as the source"
            )
        return self.of(rules)

    def guarantee(self, strategy: Any) -> float:
        return math.inf if strategy.player else -math.inf

    def strategy(self, player: int, given: Any = None) -> Any:
        raise GameError(
            f"{self.name} is too large for best responses, so nothing in it can be certified"
        )

    def expected(self, row: Any, column: Any) -> Any:
        return self.strategy(0)

    def reply(self, strategy: Any) -> Any:
        return self.strategy(0)

    def table(self, row: Any, column: Any) -> dict[str, Any]:
        parts = [strategy.columns() for strategy in (row, column)]
        table = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        unknown = np.full(len(table["player"]), np.nan)
        return table | {"reach": unknown, "action_value": unknown}

    def describe(self) -> str:
        return f"{sum(map(len, self.spaces)):,} information sets visited"

    def record(self) -> dict[str, Any]:
        origin = self.openspiel and str(self.openspiel)
        return {
            "kind": self.kind,
            "rules": self.name,
            "name": self.name,
            "openspiel": origin,
            "infosets": self.infosets,
        }

    @classmethod
    def restore(cls, record: dict[str, Any]) -> "VisitedGame":
        return cls(record["rules"], record["openspiel"], None, record["infosets"])


def _space(infosets: dict[str, Any]) -> DecisionSpace:
    first = np.cumsum([0, *map(len, infosets.values())])
    at_the_root = np.full(len(infosets), first[-1])
    return DecisionSpace(list(infosets), list(infosets.values()), first, at_the_root)


class _Dealt(Rules):
    """Rules with a deal, played one pair of hands at a time. A state is (hands, public state)."""

    name = "dealt"

    def __init__(self, rules: Any) -> None:
        self.rules, self.name = rules, rules.name
        chances = np.asarray(rules.deal.probabilities)
        self.first = Chance({pair: chance for pair, chance in np.ndenumerate(chances) if chance})

    def start(self) -> Any:
        return None, self.rules.start()

    def turn(self, state: Any) -> Turn:
        hands, public = state
        if hands is None:
            return self.first

        def own(number: Any) -> Any:
            return np.broadcast_to(number, np.shape(self.rules.deal.probabilities))[hands]

        turn = self.rules.turn(public)
        if isinstance(turn, Decision):
            hand = self.rules.deal.hands[turn.player][hands[turn.player]]
            return turn._replace(infoset=f"{hand} {turn.infoset}".rstrip())
        if isinstance(turn, Chance):
            return Chance({move: own(chance) for move, chance in turn.outcomes.items()})
        return Payoff(*map(own, turn.payoffs))

    def after(self, state: Any, move: Any) -> Any:
        hands, public = state
        return (move, public) if hands is None else (hands, self.rules.after(public, move))

    def label(self, state: Any, move: Any) -> str:
        return self.rules.label(state[1], move)
