"""The role of each column of a table: the actuals, a forecast, the time, a cutoff or the series."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hedgerow.applications.forecasting import experts
from hedgerow.applications.forecasting.dates import ORDERS, Reach
from hedgerow.applications.forecasting.experts import CUTOFF, SERIES, plain
from hedgerow.applications.forecasting.schedule import (
    Clock,
    Course,
    codes,
    find_series,
    groups,
)
from hedgerow.applications.forecasting.table import Table
from hedgerow.applications.forecasting.timing import (
    check_no_countdown,
    check_no_horizon,
    possible_clocks,
    settle,
    times_in,
)
from hedgerow.errors import HedgerowError, unknown
from hedgerow.labels import distinct

# One column or several. None finds them, and "none" or an empty list says that there are none.
Names = Hashable | Sequence[Hashable] | None


class Choices(NamedTuple):
    """What the user has said about a table. See `combine_forecasts`."""

    columns: Names = None
    time: Names = None
    series: Names = None
    cutoff: Names = None
    dates: str | None = None


class Backtest(NamedTuple):
    """Forecasts [row, expert] and actuals in the table's order, and each series' course.

    `labels` are the columns that say which row is which.
    """

    names: list[str]
    forecasts: np.ndarray
    actual: np.ndarray
    courses: dict[str, Course]
    left_out: dict[str, str]
    labels: list[str]


def arrange(table: Table, actual: str | np.ndarray, choices: Choices) -> Backtest:
    """Give each column its role, or refuse. `actual` is a column's name, or its numbers."""
    if choices.dates not in (None, *ORDERS):
        raise unknown("order of dates", choices.dates, ORDERS)
    chosen, time, keys, cutoff = (_named(table, names) for names in choices[:4])
    stated = {name for names in (chosen, time, keys, cutoff) for name in names or ()}
    experts.check_labels(table)
    if isinstance(actual, str):
        target = table.find(actual)
        if target in stated:
            raise HedgerowError(f"the column {target!r} cannot be the actuals and something else")
        stated.add(target)
        actual = table.numbers(target)

    # Series known by their names come first, since a forecast is judged within its series.
    free = [name for name in table.columns if name not in stated]
    if keys is None:
        keys = [name for name in free if SERIES.fullmatch(plain(name)) and _repeats(table, name)]
    if cutoff is None and time != []:
        named = [name for name in free if CUTOFF.fullmatch(plain(name)) and times_in(table, name)]
        cutoff = named or None
    free = [name for name in free if name not in {*keys, *(cutoff or ())}]
    if chosen is None:
        reasons = experts.choose_experts(table, actual, free, groups(table, keys, len(actual)))
    else:
        reasons = dict.fromkeys(chosen, "") | dict.fromkeys(free, "not among the columns chosen")

    others = [name for name in free if reasons[name]]
    orders = [choices.dates] if choices.dates else ORDERS
    readings = possible_clocks(table, others, time, cutoff, orders)
    if readings and choices.series is None:
        keys += _more_keys(table, readings[0], keys, others, free, actual)
    elif choices.series is None and not keys:
        keys = [name for name in others if experts.is_category(table, name)]
    roles = dict.fromkeys(readings[0].names if readings else (), "the time")
    roles |= dict.fromkeys(keys, "the series") | dict.fromkeys(cutoff or (), "the cutoff")
    reasons |= roles
    names = [name for name, reason in reasons.items() if not reason]
    forecasts = _forecasts(table, names, actual)

    series = groups(table, keys, len(actual))
    if time is None and not readings:
        check_no_countdown(table, others, series, actual)
    if cutoff is None:
        check_no_horizon(table, others)
    courses = dict(zip(_titles(table, keys, series), settle(table, readings, series), strict=True))
    left_out = {name: reasons[name] for name in table.columns if reasons.get(name)}
    labels = [name for name in left_out if name in roles or experts.is_label(table, name)]
    return Backtest(names, forecasts, actual, courses, left_out, labels)


def _forecasts(table: Table, names: list[str], actual: np.ndarray) -> np.ndarray:
    if not names:
        raise HedgerowError("no column is a forecast: list the forecasts in the option columns")
    forecasts = np.column_stack([table.numbers(name) for name in names])
    experts.check_sums(table, np.column_stack([forecasts, actual]))
    return forecasts


def _titles(table: Table, keys: list[str], series: list[np.ndarray]) -> Sequence[str]:
    titles = [", ".join(table.cell(key, rows[0]) for key in keys) for rows in series]
    return distinct(titles) if keys else titles


def _named(table: Table, names: Names) -> list[str] | None:
    if names is None:
        return None
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return [] if listed == ["none"] else list(dict.fromkeys(map(table.find, listed)))


def _repeats(table: Table, name: str) -> bool:
    """Whether a column names series, and not rows: an `id` that hardly repeats numbers the rows."""
    ranks = codes([table.columns[name]])
    return plain(name) != "id" or 2 * (ranks.max() + 1) <= len(ranks)


def _is_dated(table: Table, name: str) -> bool:
    """Whether a column is surely of times, and not words that start as months do or hold a year."""
    found = times_in(table, name)
    if found is None or table.columns[name].dtype != object:
        return found is not None
    return found.reach != Reach.COUNT and not table.cell(name, 0).isalpha()


def _more_keys(
    table: Table,
    clock: Clock,
    keys: list[str],
    others: list[str],
    free: list[str],
    actual: np.ndarray,
) -> list[str]:
    """Columns that part series which `keys` leave mixed. An id may even look like a forecast."""
    within = clock._replace(
        keys=np.array([*clock.keys, *(codes([table.labels(key)]) for key in keys)])
    )
    for names in (others, free):
        candidates = [
            name for name in names if name not in clock.names and not _is_dated(table, name)
        ]
        if found := find_series(table, within, candidates, actual):
            return found
    return []
