"""Matrix games: one decision each, with a dense or sparse table of player 0's payoffs."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.errors import GameError
from hedgerow.games.game import LARGEST_PAYOFF
from hedgerow.games.rules.histories import LEAF, Histories
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.payoffs import dense_table, sparse_table
from hedgerow.games.sequence.space import DecisionSpace
from hedgerow.games.sequence.strategy import MixedStrategy, distribution
from hedgerow.games.sequence.tree import TreeGame
from hedgerow.labels import distinct
from hedgerow.rational import float_suffices, rational, sums_differ


class MatrixGame(SequenceGame):
    """Player 0 picks a row, player 1 a column, and the entry is what player 0 gets.

    Args:
        payoffs: A 2-D array, a nested list of numbers or fractions, or a SciPy sparse matrix.
        rows, columns: The actions' labels. By default, their positions from 0.

    Attributes:
        payoffs: The table in float64: an array, or a sparse CSR array.
        exact: The table as it was given, if floats might not hold it. Otherwise None.
    """

    kind = "matrix"
    strategy_type = MixedStrategy
    payoffs: Any
    exact: Any

    def __init__(
        self,
        payoffs: Any,
        rows: Sequence[object] | None = None,
        columns: Sequence[object] | None = None,
        name: str = "matrix",
    ) -> None:
        self.name = name
        self.sparse = hasattr(payoffs, "tocsr")
        if self.sparse:
            self.payoffs, self.exact = sparse_table(payoffs), None
        else:
            self.payoffs, self.exact = dense_table(payoffs)
        self.shape: tuple[int, int] = self.payoffs.shape
        self.spaces = (_space("row", rows, self.shape[0]), _space("column", columns, self.shape[1]))
        self.payoff_range = (float(self.payoffs.min()), float(self.payoffs.max()))
        if not all(abs(end) <= LARGEST_PAYOFF for end in self.payoff_range):
            raise self._bad_entry()

    @property
    def labels(self) -> tuple[Sequence[str], Sequence[str]]:
        """The rows' and the columns' labels."""
        return self.spaces[0].actions[0], self.spaces[1].actions[0]

    @cached_property
    def operator(self) -> Any:
        if not self.offset:
            return self.payoffs
        shifted = self.to_array() - self.offset
        return type(self.payoffs)(shifted) if self.sparse else shifted

    def to_array(self) -> np.ndarray:
        """The payoffs as a dense float64 array."""
        return self.payoffs.toarray() if self.sparse else self.payoffs

    def to_frame(self) -> Any:
        """The payoffs as a DataFrame, with their labels."""
        import pandas as pd

        return pd.DataFrame(self.to_array(), *map(list, self.labels))

    def to_tree(self) -> TreeGame:
        """The game as a tree, in which the column is chosen second without seeing the row."""
        rows, columns = self.shape
        # After the root, each row has a node for the column player and then its leaves.
        row, place = np.divmod(np.arange(rows * (columns + 1), dtype=np.int32), columns + 1)
        entries = () if self.exact is None else np.ndenumerate(self.exact)
        exact = {2 + i * (columns + 1) + j: x for (i, j), x in entries if not float_suffices(x)}
        histories = Histories(
            parent=np.insert(np.where(place, 1 + row * (columns + 1), 0), 0, 0),
            owner=np.insert(np.where(place, LEAF, 1).astype(np.int8), 0, 0),
            infoset=np.zeros(len(row) + 1, np.int32),
            move=np.insert(np.where(place, place - 1, row), 0, 0),
            payoff=np.insert(np.pad(self.to_array(), ((0, 0), (1, 0))), 0, 0),
            probability=np.ones(len(row) + 1),
            names=(["row"], ["column"]),
            actions=([self.labels[0]], [self.labels[1]], []),
            exact_payoffs=exact,
            exact_probabilities={},
        )
        return TreeGame(histories, self.name)

    def to_nashpy(self) -> Any:
        """The game as a `nashpy.Game`."""
        import nashpy

        return nashpy.Game(self.to_array().copy())

    def check_constant_sum(self, others: Any, advice: str = "") -> "MatrixGame":
        """This game, if player 1's payoffs `others` add up with player 0's to a constant."""
        own, others = self.to_array(), MatrixGame(others, *self.labels).to_array()
        total = own[0, 0] + others[0, 0]
        for row, column in np.argwhere(sums_differ(own, others, total)):
            raise GameError(
                f"the game is general-sum, not constant-sum: payoffs sum to {total:.15g} in the "
                f"first cell and to {own[row, column] + others[row, column]:.15g} at row "
                f"{self.labels[0][row]}, column {self.labels[1][column]}{advice}"
            )
        return self

    def _exact_terms(self) -> Iterator[tuple[int, int, Fraction]]:
        table = self.payoffs if self.exact is None else self.exact
        for row, column in zip(*table.nonzero(), strict=True):
            yield int(row), int(column), rational(table[row, column])

    def strategy(self, player: int, given: Any = None) -> MixedStrategy:
        space = self.spaces[player]
        if given is None:
            return MixedStrategy(self, player, np.full(space.size, 1 / space.size))
        if isinstance(given, MixedStrategy) and given.space is space:
            return given
        place = f"the {space.names[0]} strategy"
        return MixedStrategy(self, player, distribution(given, space.actions[0], place))

    def lock(self, locks: Any) -> "MatrixGame":
        from hedgerow.games.sequence.locks import LockedMatrix

        return LockedMatrix(self, locks)

    def describe(self) -> str:
        return f"{self.shape[0]:,} x {self.shape[1]:,} {'sparse ' * self.sparse}matrix"

    def record(self) -> dict[str, Any]:
        payoffs = self.payoffs if self.exact is None else self.exact
        if self.sparse:
            table = payoffs.tocoo()
            payoffs = {"entries": table.data, "rows": table.row, "columns": table.col}
        return {"kind": self.kind, "name": self.name, "payoffs": payoffs, "labels": self.labels}

    @classmethod
    def restore(cls, record: dict[str, Any]) -> "MatrixGame":
        payoffs, (rows, columns) = record["payoffs"], record["labels"]
        if isinstance(payoffs, dict):
            from scipy.sparse import coo_array

            places = payoffs["rows"], payoffs["columns"]
            payoffs = coo_array((payoffs["entries"], places), shape=(len(rows), len(columns)))
        return cls(payoffs, rows, columns, record["name"])

    def _repr_html_(self) -> str:
        corner = self.payoffs[:12, :12]
        shown = MatrixGame(corner, self.labels[0][:12], self.labels[1][:12]).to_frame()
        rest = "<p>The first 12 rows and columns.</p>" * (corner.shape != self.shape)
        return super()._repr_html_() + shown.to_html(float_format="{:.4g}".format) + rest

    def visits(self, player: int, plan: np.ndarray) -> np.ndarray:
        return np.ones(1)

    def _bad_entry(self) -> GameError:
        if self.sparse:
            table = self.payoffs.tocoo()
            first = np.argmin(abs(table.data) <= LARGEST_PAYOFF)
            row, column = table.row[first], table.col[first]
        else:
            row, column = divmod(np.argmin(abs(self.payoffs) <= LARGEST_PAYOFF), self.shape[1])
        return GameError(
            f"the payoff at row {self.labels[0][row]}, column {self.labels[1][column]} is "
            f"{self.payoffs[row, column]}: payoffs must be finite, and within {LARGEST_PAYOFF:g}"
        )


def _space(role: str, labels: Sequence[object] | None, count: int) -> DecisionSpace:
    if labels is not None and len(labels) != count:
        raise GameError(f"there are {len(labels)} {role} labels for {count} {role}s")
    actions = tuple(map(str, range(count))) if labels is None else distinct(labels)
    return DecisionSpace([role], [actions], np.array([0, count]), np.array([count]))
