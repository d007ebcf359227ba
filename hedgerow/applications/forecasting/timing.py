"""When each row is: the clocks that a table's columns could make, and the one that is meant."""

import re
from collections.abc import Sequence

import numpy as np

from hedgerow.applications.forecasting.dates import Reach, Times, plainly, read_times
from hedgerow.applications.forecasting.experts import (
    CUTOFF,
    HORIZON,
    NEARLY_ALL,
    PARTS,
    TIME,
    plain,
)
from hedgerow.applications.forecasting.schedule import Clock, Course, codes, listed
from hedgerow.applications.forecasting.table import Table
from hedgerow.errors import HedgerowError, brief

# The parts of a time that can follow a date.
WITHIN_DAY = ("period", "hour", "minute", "time")


def times_in(table: Table, name: str, *, stated: bool = False) -> Times | None:
    """A column as times, if it holds dates, or is named as a time, or is `stated` to be one."""
    column, words = table.columns[name], plain(name)
    named = stated or bool(TIME.fullmatch(words) or words in PARTS)
    found = read_times(column)
    if column.dtype.kind == "f" and (found is None or (found.unread.any() and not named)):
        if not (named or CUTOFF.fullmatch(words)) or np.isnan(column).all():
            return None
        if stated or words == "ds":
            return plainly(column, Reach.PERIODS)
        return plainly(column, Reach.CYCLE if words in PARTS[1:] else Reach.COUNT)
    if found is None:
        return plainly(np.full(len(column), np.nan), Reach.CYCLE) if named else None
    # Labels such as "S1" and "P2" are more often shops and products than times.
    initials = column.dtype == object and re.fullmatch(r"(?i)[a-pr-z][-_ ]?\d+", column[0])
    return None if initials and not named else found


def possible_clocks(
    table: Table,
    others: list[str],
    time: list[str] | None,
    cutoff: list[str] | None,
    orders: Sequence[str],
) -> list[Clock]:
    """Every clock that the columns could make."""
    if time == [] and not cutoff:
        return []
    if cutoff and len(cutoff) > 1:
        raise HedgerowError(
            f"the cutoff could be {cutoff[0]!r} or {cutoff[1]!r}: choose with the option cutoff"
        )
    stated = [*(time or ()), *(cutoff or ())]
    times = {
        name: found
        for name in [*others, *stated]
        if (found := times_in(table, name, stated=name in stated))
    }
    free = {name: times[name] for name in others if name in times}
    layouts = _layouts(free) if time is None else [time] * bool(time)
    if cutoff and time is None and not layouts:  # Every row has the same time.
        layouts = [[name] for name in free][:1]
    if cutoff and not layouts:
        raise HedgerowError(
            f"{cutoff[0]!r} is a cutoff, but no column gives each row's time: name it in the "
            "option time, or set the option cutoff to none"
        )
    readings = []
    for names in layouts:
        readings += _clocks(table, times, names, cutoff[0] if cutoff else None, orders)
        # Other dates that are always earlier may be when the forecasts were made.
        for name in free if cutoff is None and len(names) == 1 else ():
            if _always_before(free[name], times[names[0]]):
                readings += _clocks(table, times, names, name, orders)
    return readings


def _layouts(times: dict[str, Times]) -> list[list[str]]:
    """The sets of columns that could be the time, each from its coarsest column."""
    sizes = {name: len(np.unique(next(iter(each.keys.values())))) for name, each in times.items()}
    unread = [name for name, each in times.items() if each.unread.all()]
    varying = [name for name in times if sizes[name] > 1]

    def coarseness(name: str) -> tuple[int, int]:
        part = PARTS.index(plain(name)) if plain(name) in PARTS else len(PARTS)
        return part if times[name].reach == Reach.CYCLE else 0, sizes[name]

    parts = sorted((name for name in varying if times[name].reach == Reach.CYCLE), key=coarseness)
    for reach in (Reach.CALENDAR, Reach.PERIODS, Reach.COUNT):
        leads = [name for name in varying if times[name].reach == reach]
        if not leads:
            continue
        leads = [name for name in leads if plain(name) == "ds"] or leads
        finest = max(sizes[name] for name in leads)
        if reach >= Reach.PERIODS:
            parts = [name for name in parts if plain(name) in WITHIN_DAY]
        return [[lead, *_refining(times, lead, parts)] for lead in leads if sizes[lead] == finest]
    return [parts] if parts else [[name] for name in unread[:1]]


def _refining(times: dict[str, Times], lead: str, parts: list[str]) -> list[str]:
    """The parts, if they tell apart any rows that the leading column does not."""
    keys = [next(iter(times[name].keys.values())) for name in (lead, *parts)]
    return parts if codes(keys).max() > codes(keys[:1]).max() else []


def _always_before(first: Times, second: Times) -> bool:
    orders = first.keys.keys() & second.keys.keys()
    dated = first.reach == second.reach == Reach.CALENDAR
    return dated and any((first.keys[order] < second.keys[order]).all() for order in orders)


def _clocks(
    table: Table,
    times: dict[str, Times],
    names: list[str],
    cutoff: str | None,
    orders: Sequence[str],
) -> list[Clock]:
    """These columns under each order of day, month and year that fits them all."""
    used = names if cutoff is None else [*names, cutoff]
    for name in used:
        if times[name].unread.any():
            row = int(times[name].unread.argmax())
            raise HedgerowError(
                f"{table.place(row)} has no time: its {name!r} is {brief(table.cell(name, row))}. "
                "Mend or remove that row, or set the option time to none if rows run oldest first"
            )
    reach = times[names[0]].reach
    if cutoff is not None:
        if len(names) > 1 or (reach == Reach.CALENDAR) != (times[cutoff].reach == Reach.CALENDAR):
            raise HedgerowError(
                f"the time, {listed(names)}, must be one column written as {cutoff!r} is. If that "
                "is no cutoff, set the option cutoff to none"
            )
        reach = max(reach, Reach.PERIODS) if table.columns[names[0]].dtype.kind == "f" else reach
        if reach < Reach.PERIODS:
            raise HedgerowError(f"with a cutoff, the times in {names[0]!r} need their years")
    fitting = [order for order in orders if all(order in times[name].keys for name in used)]
    if not fitting:
        raise HedgerowError(
            f"the dates in {listed(used)} are not all in the order {' or '.join(orders)}"
        )
    return [
        Clock(
            names,
            np.array([times[name].keys[order] for name in names]),
            reach,
            cutoff,
            None if cutoff is None else times[cutoff].keys[order],
        )
        for order in fitting
    ]


def settle(table: Table, readings: list[Clock], series: list[np.ndarray]) -> list[Course]:
    """The courses, if the readings that a person could have meant agree on them."""
    if not readings:
        return [Course(rows, np.arange(len(rows))) for rows in series]
    readings = [clock for clock in readings if clock.in_order(series)] or readings
    found = [(clock, courses) for clock in readings if (courses := clock.courses(series))]
    if not found:
        raise HedgerowError(
            f"the rows are not in order of {listed(readings[0].names)}: sort them oldest first, "
            "or set the option time to none if they already are"
        )
    first, courses = found[0]
    for other, theirs in found[1:]:
        if all(map(np.array_equal, courses, theirs)):
            continue
        if other.names != first.names:
            either = f"{listed(first.names)} or {listed(other.names)}"
            doubt = f"the time could be {either}: choose with the option time"
        elif other.cutoff != first.cutoff:
            name = other.cutoff or first.cutoff
            doubt = f"{name!r} could be a cutoff: name it in the option cutoff, or set that to none"
        else:
            row = int((first.keys != other.keys).any(axis=0).argmax())
            doubt = (
                f"dates such as {brief(table.cell(first.names[0], row))} ({table.place(row)}) "
                "can be read in two ways: set the option dates to dmy, mdy or ymd"
            )
        raise HedgerowError(doubt)
    return courses


def check_no_countdown(
    table: Table, others: list[str], series: list[np.ndarray], actual: np.ndarray
) -> None:
    """With no time to go by, refuse the signs that the newest rows come first."""
    waiting = np.isnan(actual)
    if 0 < waiting.sum() < len(actual) - 1 and not waiting[waiting.sum() :].any():
        raise HedgerowError(
            "only the first rows have no actual, as if the newest came first: sort them oldest "
            "first, or set the option time to none if they already are"
        )
    for name in others:
        column = table.columns[name]
        if column.dtype.kind == "f":
            steps = np.concatenate([np.diff(column[rows]) for rows in series])
            if (steps < 0).sum() > 1 and (steps < 0).mean() >= NEARLY_ALL:
                raise HedgerowError(
                    f"{name!r} falls, as if the newest rows came first: name it in the option "
                    "time, or set that to none if rows run oldest first"
                )


def check_no_horizon(table: Table, others: list[str]) -> None:
    """Forecasts made several steps ahead must not learn from the steps between."""
    for name in others:
        column = table.columns[name]
        if HORIZON.fullmatch(plain(name)) and not (
            column.dtype.kind == "f" and (column == 1).all()
        ):
            raise HedgerowError(
                f"{name!r} says that forecasts were made ahead, but no column says when: add a "
                "column named cutoff, or set the option cutoff to none"
            )
