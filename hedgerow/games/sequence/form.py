"""The sequence form, and exact best responses in it."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from hedgerow.files.disk import FilePath
from hedgerow.games.game import Table, ZeroSum, joined
from hedgerow.games.rules.histories import Histories
from hedgerow.games.sequence.locks import Fixed, with_locks
from hedgerow.games.sequence.spaced import Pair, SpacedGame
from hedgerow.games.sequence.strategy import SequenceStrategy
from hedgerow.lazy import handed_on
from hedgerow.rational import Number
from hedgerow.runtime.kernel import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix: TypeAlias = "np.ndarray | csr_array"
# Payoffs that are all this many times their range away from zero are shifted towards it.
FAR = 16
# About how many entries stand for all of the operator's. A prime avoids the period of its rows.
SAMPLE = 997


class SequenceGame(ZeroSum[SequenceStrategy], SpacedGame):
    """A game whose payoff operator is a matrix that fits in memory: a matrix game or a tree.

    Attributes:
        origin: For a locked game, the game that it came from and what was fixed there.
    """

    # Whether floats have rounded its payoffs so far that they may tie where the real ones do not.
    blurred = False
    origin: tuple[SpacedGame, Fixed] | None = None

    @property
    @abstractmethod
    def operator(self) -> Matrix:
        """Player 0's payoff for each pair of sequences, less `offset` and times chance's share.

        It is dense or sparse. A matrix game leaves out the empty sequences.
        """

    @cached_property
    def offset(self) -> float:
        """What is taken off payoffs far from zero, so that it does not eat their digits."""
        low, high = self.payoff_range
        nearest = min(max(low, 0.0), high)
        return nearest if abs(nearest) > FAR * self.spread else 0.0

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
    def _operators(self) -> tuple[Matrix, Matrix]:
        return self.operator, self.operator.T

    @cached_property
    def exact_operator(self) -> dict[tuple[int, int], Fraction]:
        """The operator's non-zero entries as fractions, with no offset taken off."""
        entries: dict[tuple[int, int], Fraction] = {}
        for row, column, term in self._exact_terms():
            entries[row, column] = entries.get((row, column), 0) + term
        return entries

    def utilities(self, strategy: SequenceStrategy) -> np.ndarray:
        """The operator's payoff to player 0 at each sequence of the player who faces `strategy`."""
        if strategy.utilities is None:
            strategy.utilities = self._against(1 - strategy.player, strategy.plan)
        return strategy.utilities

    def _against(self, player: int, plan: np.ndarray) -> np.ndarray:
        result = np.zeros(self.spaces[player].size + 1, plan.dtype)
        if plan.dtype == object:
            for pair, entry in self.exact_operator.items():
                if plan[pair[1 - player]]:
                    result[pair[player]] += entry * plan[pair[1 - player]]
        else:
            operator = self._operators[player]
            result[: operator.shape[0]] = operator @ plan[: operator.shape[1]]
        return result

    def expected(self, row: SequenceStrategy, column: SequenceStrategy) -> Number:
        if row.probabilities.dtype != column.probabilities.dtype:
            row, column = row.rounded, column.rounded
        return self._in_units(row.plan @ self.utilities(column))

    def guarantee(self, strategy: SequenceStrategy) -> Number:
        sign = 1 if strategy.player else -1
        return self._in_units(sign * self.best_values(strategy)[-1])

    def reply(self, strategy: SequenceStrategy) -> SequenceStrategy:
        space = self.spaces[1 - strategy.player]
        values = self.best_values(strategy)
        best = np.flatnonzero(space.shortfalls(values) == 0)
        pure = np.zeros(space.size)
        pure[best[np.unique(space.infoset[best], return_index=True)[1]]] = 1
        return self.strategy_from(1 - strategy.player, pure)

    def table(self, *profile: SequenceStrategy) -> Table:
        parts, (row, column) = [], (strategy.rounded for strategy in profile)
        for own, other in ((row, column), (column, row)):
            space, values = own.space, self.utilities(other).copy()
            _average_up.sized(space.size)(space.previous, own.probabilities, values)
            visits = self.visits(own.player, other.plan)[space.infoset]
            part = own.columns() | {
                "reach": own.plan[space.previous] * visits,
                "action_value": values[:-1] / np.where(visits > 0, visits, np.nan) + self.offset,
            }
            parts.append(part)
        return joined(parts)

    @handed_on
    def write(self, path: FilePath) -> None:
        """Write the game as Gambit's `.efg`, or a matrix game as `.nfg`, `.csv` or `.npy` too."""

    def stakes(self, strategies: Sequence[SequenceStrategy], cap: float = np.inf) -> float:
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
        sample = abs(self.stored_entries[:: self.entries // SAMPLE + 1])
        sample = np.sort(sample[sample > 0])
        return float(sample[len(sample) // 10]) if len(sample) else self.spread

    def pair(self, profile: Sequence[object]) -> Pair:
        """`strategy` for both players."""
        return self.strategy(0, profile[0]), self.strategy(1, profile[1])

    def unlock(self, strategy: SequenceStrategy) -> SequenceStrategy:
        if self.origin is None:
            return strategy
        base, fixed = self.origin
        space = base.spaces[strategy.player]
        whole = with_locks(strategy.probabilities, space, fixed[strategy.player])
        return base.strategy_of(strategy.player, whole)

    @abstractmethod
    def to_histories(self) -> Histories:
        """The game as a tree of histories."""

    @abstractmethod
    def _exact_terms(self) -> Iterator[tuple[int, int, Fraction]]:
        """Terms (sequence, sequence, payoff times chance) that add up to the exact operator."""

    @abstractmethod
    def visits(self, player: int, plan: np.ndarray) -> np.ndarray:
        """The chance of getting to each of a player's information sets, if they play to."""

    def best_values(self, strategy: SequenceStrategy) -> np.ndarray:
        """What each of the other player's sequences is worth to them, with best play after it."""
        own = self.utilities(strategy) * (1 if strategy.player else -1)
        return self.spaces[1 - strategy.player].back_up(own)

    def _in_units(self, total: Number) -> Number:
        return float(total) + self.offset if isinstance(total, float) else Fraction(total)


@kernel
def _average_up(previous: np.ndarray, probabilities: np.ndarray, values: np.ndarray) -> None:
    for sequence in range(len(previous) - 1, -1, -1):
        values[previous[sequence]] += probabilities[sequence] * values[sequence]
