"""The sequence form, and exact best responses in it."""

from abc import abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.games.game import Game
from hedgerow.games.sequence.space import DecisionSpace
from hedgerow.games.sequence.strategy import Strategy
from hedgerow.runtime.kernel import kernel


class SequenceGame(Game):
    """A game whose payoff operator is a matrix that fits in memory: a matrix game or a tree.

    Attributes:
        spaces: The two players' decision spaces.
        operator: Player 0's payoff for each pair of sequences, less `offset` and times the chance
            of getting there. Dense or sparse. A matrix game leaves out the empty sequences.
    """

    spaces: tuple[DecisionSpace, DecisionSpace]
    operator: Any
    strategy_type: type[Strategy]

    @property
    def offset(self) -> float:
        """What is taken off payoffs far from zero, so that it does not eat their digits."""
        low, high = self.payoff_range
        nearest = min(max(low, 0.0), high)
        return nearest if abs(nearest) > 16 * self.spread else 0.0

    @property
    def entries(self) -> int:
        """How many numbers the operator holds."""
        return int(self.operator.size)

    @property
    def stored_entries(self) -> np.ndarray:
        """Those numbers, in one row."""
        operator = self.operator
        return operator.ravel() if isinstance(operator, np.ndarray) else operator.data

    @cached_property
    def _operators(self) -> tuple[Any, Any]:
        return self.operator, self.operator.T

    @cached_property
    def exact_operator(self) -> dict[tuple[int, int], Fraction]:
        """The operator's non-zero entries as fractions, with no offset taken off."""
        entries: dict[tuple[int, int], Fraction] = {}
        for row, column, term in self._exact_terms():
            entries[row, column] = entries.get((row, column), 0) + term
        return entries

    def utilities(self, player: int, plan: np.ndarray) -> np.ndarray:
        """The operator's payoff to player 0 at each of `player`'s sequences, against `plan`."""
        result = np.zeros(self.spaces[player].size + 1, plan.dtype)
        if plan.dtype == object:
            for pair, entry in self.exact_operator.items():
                if plan[pair[1 - player]]:
                    result[pair[player]] += entry * plan[pair[1 - player]]
        else:
            operator = self._operators[player]
            result[: operator.shape[0]] = operator @ plan[: operator.shape[1]]
        return result

    def expected(self, row: Strategy, column: Strategy) -> Any:
        if row.probabilities.dtype != column.probabilities.dtype:
            row, column = row.rounded, column.rounded
        return self._in_units(row.plan @ column.utilities)

    def guarantee(self, strategy: Strategy) -> Any:
        sign = 1 if strategy.player else -1
        return self._in_units(sign * self.best_values(strategy)[-1])

    def reply(self, strategy: Strategy) -> Strategy:
        space = self.spaces[1 - strategy.player]
        values = self.best_values(strategy)
        best = np.flatnonzero(space.shortfalls(values) == 0)
        pure = np.zeros(space.size)
        pure[best[np.unique(space.infoset[best], return_index=True)[1]]] = 1
        return self.strategy_from(1 - strategy.player, pure)

    def table(self, row: Strategy, column: Strategy) -> dict[str, Any]:
        parts = []
        for own, other in ((row.rounded, column.rounded), (column.rounded, row.rounded)):
            space, values = own.space, other.utilities.copy()
            _average_up.sized(space.size)(space.previous, own.probabilities, values)
            visits = self.visits(own.player, other.plan)[space.infoset]
            part = own.columns() | {
                "reach": own.plan[space.previous] * visits,
                "action_value": values[:-1] / np.where(visits > 0, visits, np.nan) + self.offset,
            }
            parts.append(part)
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def write(self, path: Any) -> None:
        """Write the game as Gambit's `.efg`, or a matrix game as `.nfg`, `.csv` or `.npy` too."""
        from hedgerow.games.formats.endings import write_game

        write_game(self, path)

    def stakes(self, strategies: Any, cap: float = np.inf) -> float:
        """The size of the payoffs that matter: those played, or else small ones. At most `cap`.

        A gap that is tiny beside one huge payoff may still be large beside these.
        """
        if self._small_payoff >= cap:
            return cap
        sizes, (row, column) = abs(self.operator), strategies
        played = row.plan[: sizes.shape[0]] @ (sizes @ column.plan[: sizes.shape[1]])
        return min(max(float(played), self._small_payoff), cap)

    @cached_property
    def _small_payoff(self) -> float:
        """The size that a tenth of the operator's non-zero entries are under, in a sample."""
        sample = abs(self.stored_entries[:: self.entries // 997 + 1])
        sample = np.sort(sample[sample > 0])
        return float(sample[len(sample) // 10]) if len(sample) else self.spread

    def restore_strategy(self, player: int, record: Any) -> Strategy:
        """The strategy whose `record` this is."""
        probabilities = np.array(record)
        space = self.spaces[player]
        if probabilities.shape != (space.size,) or probabilities.dtype not in (object, np.float64):
            raise ValueError("a strategy does not fit its game")
        floats = probabilities.astype(np.float64)
        if not ((floats >= 0).all() and np.allclose(space.totals(floats), 1)):
            raise ValueError("a strategy's probabilities do not sum to 1")
        return self.strategy_type(self, player, probabilities)

    def strategy_from(self, player: int, weights: np.ndarray) -> Any:
        """The strategy that plays in proportion to `weights`, one a sequence, at each decision."""
        return self.strategy_type(self, player, self.spaces[player].normalised(weights))

    def strategies_from(self, row: np.ndarray, column: np.ndarray) -> tuple[Any, Any]:
        """`strategy_from` for both players."""
        return self.strategy_from(0, row), self.strategy_from(1, column)

    @abstractmethod
    def _exact_terms(self) -> Iterator[tuple[int, int, Fraction]]:
        """Terms (sequence, sequence, payoff times chance) that add up to the exact operator."""

    @abstractmethod
    def visits(self, player: int, plan: np.ndarray) -> np.ndarray:
        """The chance of getting to each of a player's information sets, if they play to."""

    def best_values(self, strategy: Strategy) -> np.ndarray:
        """What each of the other player's sequences is worth to them, with best play after it."""
        own = strategy.utilities * (1 if strategy.player else -1)
        return self.spaces[1 - strategy.player].back_up(own)

    def _in_units(self, total: Any) -> Any:
        return float(total) + self.offset if isinstance(total, float) else Fraction(total)


@kernel
def _average_up(previous: np.ndarray, probabilities: np.ndarray, values: np.ndarray) -> None:
    for sequence in range(len(previous) - 1, -1, -1):
        values[previous[sequence]] += probabilities[sequence] * values[sequence]
