"""Games too large to write down, given by their best responses."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from hedgerow.errors import StrategyError, brief
from hedgerow.games.game import Table, ZeroSum
from hedgerow.games.mixes import DUST, distribution
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.strategy import MixedStrategy, SequenceStrategy
from hedgerow.games.strategy import Seed, draw
from hedgerow.rational import Number

# Any hashable object that the game's author chooses.
Action = Any
Mix = Mapping[Action, float]


class Mixture(dict[Action, float]):
    """A strategy in an oracle game: {action: probability}."""

    def __init__(self, player: int, items: Iterable[tuple[Action, float]]) -> None:
        super().__init__(items)
        self.player = player

    def to_dict(self) -> dict[Action, float]:
        return dict(self)

    def sample(self, infoset: str | None = None, seed: Seed = None) -> Action:
        return draw(self, seed)

    def is_sound(self) -> bool:
        return all(chance >= 0 for chance in self.values()) and abs(sum(self.values()) - 1) <= DUST


class OracleGame(ZeroSum[Mixture]):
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
    def payoff(self, row: Action, column: Action) -> float:
        """What player 0 gets."""

    @abstractmethod
    def best_row(self, columns: Mix) -> Hashable:
        """Player 0's best action against {action: probability}."""

    @abstractmethod
    def best_column(self, rows: Mix) -> Hashable:
        """Player 1's best action against {action: probability}."""

    def strategy(self, player: int, given: object = None) -> Mixture:
        if isinstance(given, _FoundStrategy):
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

    def reply(self, strategy: Mixture) -> Mixture:
        oracle = self.best_row if strategy.player else self.best_column
        played = {action: chance for action, chance in strategy.items() if chance}
        return Mixture(1 - strategy.player, [(oracle(played), 1.0)])

    def guarantee(self, strategy: Mixture) -> float:
        reply = self.reply(strategy)
        return self.expected(reply, strategy) if strategy.player else self.expected(strategy, reply)

    def describe(self) -> str:
        return "given by best-response oracles"

    def table(self, *profile: Mixture) -> Table:
        found = FoundActions.among(self, [list(mixture) for mixture in profile])
        weights = (np.array(list(mixture.values())) for mixture in profile)
        return found.table(*found.strategies_from(*weights))


class _FoundStrategy(MixedStrategy):
    actions: Sequence[Action]

    def to_dict(self) -> dict[Action, Number]:
        """{action: probability}, with the actions as the oracles gave them."""
        return {action: chance for action, chance in zip(self.actions, self, strict=True) if chance}


class FoundActions(MatrixGame):
    """The part of an oracle game among the `actions` that its oracles have given."""

    def __init__(self, payoffs: np.ndarray, actions: Sequence[Sequence[Action]], name: str) -> None:
        super().__init__(payoffs, actions[0], actions[1], name)
        self.actions = actions

    @classmethod
    def among(cls, game: OracleGame, actions: Sequence[Sequence[Action]]) -> Self:
        """Tabulate these actions."""
        payoffs = [[game.payoff(row, column) for column in actions[1]] for row in actions[0]]
        return cls(np.array(payoffs, np.float64), actions, game.name)

    def strategy_of(self, player: int, probabilities: np.ndarray) -> SequenceStrategy:
        strategy = _FoundStrategy(self.spaces[player], player, probabilities)
        strategy.actions = self.actions[player]
        return strategy

    def describe(self) -> str:
        return f"{self.shape[0]:,} x {self.shape[1]:,} actions found by the oracles"
