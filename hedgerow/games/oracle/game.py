"""Games too large to write down, given by their best responses."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from hedgerow.errors import GameError, StrategyError, brief
from hedgerow.games.game import Game
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.strategy import MixedStrategy, distribution

Mix = Mapping[Any, float]


class OracleGame(Game):
    """A matrix game that is never tabulated. Write the four abstract methods.

    Actions are any hashable objects. The certificate is as exact as the two oracles are.
    """

    kind = "oracle"
    name = "oracle game"
    payoff_range = (0.0, 0.0)

    @abstractmethod
    def start(self) -> tuple[Hashable, Hashable]:
        """Any one action of each player."""

    @abstractmethod
    def payoff(self, row: Any, column: Any) -> float:
        """What player 0 gets."""

    @abstractmethod
    def best_row(self, columns: Mix) -> Hashable:
        """Player 0's best action against {action: probability}."""

    @abstractmethod
    def best_column(self, rows: Mix) -> Hashable:
        """Player 1's best action against {action: probability}."""

    def strategy(self, player: int, given: Any = None) -> "Mixture":
        if isinstance(given, MixedStrategy) and isinstance(given.game, FoundActions):
            given = given.to_dict()
        if not isinstance(given, Mapping):
            raise StrategyError(
                f"expected a mapping from actions to probabilities, not {brief(given)}"
            )
        labels = list(map(str, given))
        chances = distribution(list(given.values()), labels, f"player {player}'s strategy")
        return Mixture(player, zip(given, chances.tolist(), strict=True))

    def expected(self, row: Mix, column: Mix) -> float:
        pairs = ((a, b, p * q) for a, p in row.items() for b, q in column.items() if p and q)
        return float(sum(chance * self.payoff(a, b) for a, b, chance in pairs))

    def reply(self, strategy: "Mixture") -> "Mixture":
        oracle = self.best_row if strategy.player else self.best_column
        played = {action: chance for action, chance in strategy.items() if chance}
        return Mixture(1 - strategy.player, {oracle(played): 1.0})

    def guarantee(self, strategy: "Mixture") -> float:
        reply = self.reply(strategy)
        return self.expected(reply, strategy) if strategy.player else self.expected(strategy, reply)

    def describe(self) -> str:
        return "given by best-response oracles"

    def table(self, row: Any, column: Any) -> dict[str, Any]:
        return self.record()

    def record(self) -> dict[str, Any]:
        raise GameError(f"{self.name} is code: only its solution, over the actions found, is data")


class Mixture(dict[Any, float]):
    """A strategy in an oracle game: {action: probability}."""

    def __init__(self, player: int, items: Any) -> None:
        super().__init__(items)
        self.player = player


class _FoundStrategy(MixedStrategy):
    def to_dict(self) -> dict[Any, Any]:
        """{action: probability}, with the actions as the oracles gave them."""
        actions = self.game.actions[self.player]  # type: ignore[attr-defined]
        return {action: chance for action, chance in zip(actions, self, strict=True) if chance}


class FoundActions(MatrixGame):
    """The part of an oracle game among the `actions` that its oracles have given."""

    strategy_type = _FoundStrategy

    def __init__(self, payoffs: np.ndarray, actions: Any, name: str) -> None:
        super().__init__(payoffs, actions[0], actions[1], name)
        self.actions = actions

    def describe(self) -> str:
        return f"{self.shape[0]:,} x {self.shape[1]:,} actions found by the oracles"
