"""What each row may learn from: the rows of its own series that came before it, or its cutoff."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hedgerow.applications.forecasting.dates import Reach, is_whole
from hedgerow.applications.forecasting.table import Table
from hedgerow.errors import HedgerowError

# Times that come round again run forward if this share of their steps do.
MOSTLY = 0.6
# Series are looked for if this share of rows have a time that an earlier row has, and then among
# combinations of up to so many of the first few columns.
STACKED, MOST_KEYS, MOST_CANDIDATES = 0.2, 3, 12


class Course(NamedTuple):
    """One series: its `rows` in order of time, and how many of them are `known` to each."""

    rows: np.ndarray
    known: np.ndarray


class Clock(NamedTuple):
    """One reading of when each row is.

    Attributes:
        names, keys: The columns of the time from the coarsest, and their numbers [column, row].
        cutoff, cutoffs: The column of cutoffs if there is one, and its numbers.
    """

    names: list[str]
    keys: np.ndarray
    reach: Reach
    cutoff: str | None = None
    cutoffs: np.ndarray | None = None

    def courses(self, series: list[np.ndarray]) -> list[Course] | None:
        """Each series in order. None if the times can neither be sorted nor run one way."""
        ranks = codes(self.keys)
        if self.reach >= Reach.PERIODS:
            return [self._sorted(rows, ranks) for rows in series]
        found = []
        for rows in series:
            steps = np.sign(np.diff(ranks[rows]))
            way = -1 if steps.sum() < 0 else 1
            strays = (way * np.diff(self.keys[0, rows]) < 0).any() and self.reach == Reach.COUNT
            if strays or (steps == way).sum() < MOSTLY * np.count_nonzero(steps):
                return None
            found.append(Course(rows[::way], np.arange(len(rows))))
        return found

    def in_order(self, series: list[np.ndarray]) -> bool:
        """Whether the rows stand oldest first or newest first, at least between cutoffs."""
        ranks = codes(self.keys if self.cutoffs is None else [self.cutoffs, *self.keys])
        steps = np.concatenate([np.diff(ranks[rows]) for rows in series])
        return bool((steps >= 0).all() or (steps <= 0).all())

    def _sorted(self, rows: np.ndarray, ranks: np.ndarray) -> Course:
        # Rows of one time keep their order, from the older end of the table.
        rows = rows[::-1] if ranks[rows[0]] > ranks[rows[-1]] else rows
        ties = () if self.cutoffs is None else (self.cutoffs[rows],)
        rows = rows[np.lexsort((*ties, ranks[rows]))]
        known = np.searchsorted(ranks[rows], ranks[rows])
        if self.cutoffs is not None:
            known = np.minimum(
                known, np.searchsorted(self.keys[0, rows], self.cutoffs[rows], "right")
            )
        return Course(rows, known)


def codes(columns: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """Each row's rank among the distinct rows of these columns."""
    ranks = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, own = np.unique(
            column.astype(str) if column.dtype == object else column, return_inverse=True
        )
        ranks = np.unique(ranks * len(values) + own, return_inverse=True)[1]
    return ranks


def groups(table: Table, names: Sequence[str], size: int) -> list[np.ndarray]:
    """The rows that agree in these columns, in order of first appearance."""
    if not names:
        return [np.arange(size)]
    ranks = codes([table.labels(name) for name in names])
    found = np.split(np.argsort(ranks, kind="stable"), np.bincount(ranks).cumsum()[:-1])
    return sorted(found, key=lambda rows: rows[0])


def find_series(
    table: Table, clock: Clock, candidates: Sequence[str], actual: np.ndarray
) -> list[str]:
    """The fewest columns that tell apart the rows of one time. Empty if none do, or need to."""
    moments = codes(clock.keys if clock.cutoffs is None else [clock.cutoffs, *clock.keys])
    if moments.max() + 1 > (1 - STACKED) * len(moments):
        return []
    most = 2 * np.bincount(moments).max()
    columns = {name: table.columns[name] for name in candidates}
    keys = {
        name: codes([table.labels(name)])
        for name, each in columns.items()
        if each.dtype.kind != "f" or is_whole(each)
    }
    names = [name for name, key in keys.items() if 0 < key.max() < most][:MOST_CANDIDATES]
    for count in range(1, MOST_KEYS + 1):
        parts = {
            chosen: codes([keys[name] for name in chosen]) for chosen in combinations(names, count)
        }
        fitting = [
            chosen
            for chosen, part in parts.items()
            if part.max() < most and codes([part, moments]).max() + 1 == len(moments)
        ]
        if not fitting:
            continue
        first = parts[fitting[0]]
        for other in fitting[1:]:
            if not codes([first, parts[other]]).max() == first.max() == parts[other].max():
                raise HedgerowError(
                    f"times repeat, and either {listed(fitting[0])} or {listed(other)} could "
                    "tell the series apart: choose with the option series, or set it to none"
                )
        if codes([moments, actual]).max() == moments.max() and np.nanstd(actual):
            raise HedgerowError(
                f"each actual is repeated for every {listed(fitting[0])}: give each forecast a "
                "column of its own, or name that column in the option series"
            )
        return list(fitting[0])
    return []


def listed(names: Sequence[str]) -> str:
    """Columns, for a message."""
    return " and ".join(map(repr, names))
