"""Every way in which a column of text can be read as times."""

import re
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

import numpy as np

ORDERS = ("dmy", "mdy", "ymd")
# The formats that are tried in turn, once a date's parts are spaced and its month is in English.
PLAIN = (
    "%Y %m %d",
    "%Y %b %d",
    "%d %b %Y",
    "%b %d %Y",
    "%Y %m",
    "%m %Y",
    "%Y %b",
    "%b %Y",
    "%Y%m%d",
)
WITH_YEAR = {
    "dmy": ("%d %m %Y", "%d %m %y", "%d %b %y"),
    "mdy": ("%m %d %Y", "%m %d %y", "%b %d %y"),
    "ymd": ("%y %m %d",),
}
# These come round again, or may lack a year: "Jan 24" is a month or a day, and rises as either.
IN_PART = {
    "dmy": ("%d %m", "%d %b", "%b %d", "%b %y", "%y %b", "%b"),
    "mdy": ("%m %d", "%m %y"),
    "ymd": ("%y %m",),
}
# How each month's name starts in English, German, French, Spanish, Italian, Portuguese and Dutch.
MONTHS = {
    "Jan": "jan|jän|ene|gen", "Feb": "feb|f[eé]v", "Mar": "m[aä]r|mrz|mrt|maart", "Apr": "a[pvb]r",
    "May": "ma[yig]|mei", "Jun": "jun|juin|giu", "Jul": "jul|juil|lug", "Aug": "aug|ago|ao[uû]",
    "Sep": "se[pt]", "Oct": "o[cktu]t", "Nov": "nov", "Dec": "d[eéi]c|dez",
}  # fmt: skip
MONTH = re.compile("|".join(f"(?P<{name}>{start})" for name, start in MONTHS.items()))
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
FILLERS = {
    "st",
    "nd",
    "rd",
    "th",
    "of",
    "de",
    "at",
    "week",
    "ending",
    "w",
    "c",
    "e",
    "年",
    "月",
    "日",
}
CLOCK = re.compile(r"(?i)(?:(?<=\d)T|\b)(\d\d?:\d\d.*|\d\d? ?[ap]m)$")
# The words of labels such as "2023-Q4", "FY23 H1" and "Week 3".
PERIOD = re.compile(r"[qhwmpst]|[fc]y|wk|[kc]w|qtr|quarter|week|month|day|year|period|step|年")
YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
DAY_SECONDS = 86_400
# Numbers are taken for years only between these.
FIRST_YEAR, LAST_YEAR = 1800, 2200


class Reach(IntEnum):
    """How much a column says about the order of rows."""

    CYCLE = 0  # It comes round again, as months do, so it shows only a direction.
    COUNT = 1  # It should only rise or only fall, but may not be a time at all.
    PERIODS = 2  # Rows can be sorted by it.
    CALENDAR = 3  # As well, it is in seconds.


class Times(NamedTuple):
    """A number for each row, or NaN, under each of the `ORDERS` that reads the most rows."""

    keys: dict[str, np.ndarray]
    reach: Reach

    @property
    def unread(self) -> np.ndarray:
        """Whether each row has no time."""
        return np.isnan(next(iter(self.keys.values())))


def plainly(keys: np.ndarray, reach: Reach) -> Times:
    """Times that can be read in only one way."""
    return Times(dict.fromkeys(ORDERS, keys), reach)


def is_whole(numbers: np.ndarray) -> bool:
    """Whether no number has a fraction."""
    return np.array_equal(numbers, numbers.round(), equal_nan=True)


def read_times(column: np.ndarray) -> Times | None:
    """The times in a column, if at least half of it is dates, periods or times of day."""
    if column.dtype.kind == "M":
        return plainly(_seconds(column), Reach.CALENDAR)
    if column.dtype.kind == "f":
        if not FIRST_YEAR <= np.median(
            np.nan_to_num(column, posinf=0, neginf=0)
        ) / 10**4 <= LAST_YEAR or not is_whole(column):
            return None
        column = np.array([f"{number:.0f}" for number in column], object)
    import pandas as pd

    codes, texts = pd.factorize(column)
    if not any(re.search(r"\d", text) for text in texts) and not _are_names(list(texts)):
        return None
    best, most = None, (len(column) - 1) // 2
    for reader in (_by_iso, _by_calendar, _by_periods, _by_parts):
        found = reader(list(texts))
        keys = {order: key[codes] for order, key in found.keys.items()}
        counts = {order: np.isfinite(key).sum() for order, key in keys.items()}
        if max(counts.values()) > most:
            most = max(counts.values())
            best = Times(
                {order: keys[order] for order in keys if counts[order] == most}, found.reach
            )
        if most == len(column):
            break
    return best or _by_year(list(texts), codes)


def _by_year(texts: list[str], codes: np.ndarray) -> Times | None:
    """Other labels with a year, such as "Spring 2023", show their direction if the year changes."""
    found = [YEAR.search(text) for text in texts]
    years = np.array([float(year[0]) if year else np.nan for year in found])
    if 2 * np.isfinite(years).sum() <= len(texts) or len(texts) == 1:
        return None
    changes = np.nanmin(years) < np.nanmax(years)
    return plainly(years[codes] if changes else np.full(len(codes), np.nan), Reach.COUNT)


def _are_names(texts: list[str]) -> bool:
    """Whether these name months or weekdays. One or two could be chance, as with Mainz."""
    names = {_spaced(text) for text in texts if text}
    return len(names) > 2 and (names <= set(MONTHS) or names <= set(WEEKDAYS))


def _by_iso(texts: list[str]) -> Times:
    whole = [text if re.match(r"\d{4}-\d\d-\d\d", text) else "" for text in texts]
    return plainly(_parsed(whole, ("ISO8601",)), Reach.CALENDAR)


def _by_calendar(texts: list[str]) -> Times:
    days, clock = _split(texts)
    keys = {order: _parsed(days, PLAIN + WITH_YEAR[order]) + clock for order in ORDERS}
    return Times(keys, Reach.CALENDAR)


def _by_parts(texts: list[str]) -> Times:
    days, clock = _split(texts)
    if not any(days):
        return plainly(np.where([bool(text) for text in texts], clock, np.nan), Reach.CYCLE)
    if set(days) <= set(WEEKDAYS):
        return plainly(DAY_SECONDS * np.array([*map(WEEKDAYS.index, days)]) + clock, Reach.CYCLE)
    # A leap year is supplied, for the 29th of February.
    readings = [
        (
            order,
            _parsed(days, (form,))
            if "%y" in form
            else _parsed([f"{day} 2000" for day in days], (f"{form} %Y",)),
        )
        for order in ORDERS
        for form in IN_PART[order]
    ]
    readings.sort(key=lambda reading: -np.isnan(reading[1]).sum())
    return Times({order: keys + clock for order, keys in readings}, Reach.CYCLE)


def _by_periods(texts: list[str]) -> Times:
    """Labels of one form with a year, a number within it, or both."""
    forms = [re.sub(r"\d+", "#", text.casefold()) for text in texts]
    form = Counter(forms).most_common(1)[0][0]
    words, keys = re.findall(r"[^\W\d_]+", form), np.full(len(texts), np.nan)
    if not 1 <= form.count("#") <= 2 or not all(map(PERIOD.fullmatch, words)):
        return plainly(keys, Reach.CYCLE)
    rows = [row for row, own in enumerate(forms) if own == form]
    parts = np.array([re.findall(r"\d+", texts[row]) for row in rows], np.float64)
    year = parts.min(axis=0).argmax()
    dated = FIRST_YEAR <= parts[:, year].min() <= parts[:, year].max() <= LAST_YEAR
    if dated or words:
        keys[rows] = parts[:, year] * 1000 + parts.sum(axis=1) - parts[:, year]
    return plainly(keys, Reach.PERIODS if dated else Reach.CYCLE)


def _split(texts: list[str]) -> tuple[list[str], np.ndarray]:
    """Each text's day, spaced, and the seconds of its time of day."""
    pieces = [[*CLOCK.split(text, maxsplit=1), "0:00"] for text in texts]
    spaced = {day: _spaced(day) for day in {day for day, *_ in pieces}}
    clocks = [f"1970-01-01 {clock}" for _, clock, *_ in pieces]
    return [spaced[day] for day, *_ in pieces], _parsed(clocks, ("mixed",))


def _spaced(day: str) -> str:
    """A day such as "Monday, 2nd March 2026" as "2 Mar 2026"."""
    words = [word for word in re.findall(r"\d+|[^\W\d_]+", day.casefold()) if word not in FILLERS]
    rest = [word for word in words if not word.startswith(WEEKDAYS)]
    named = (str(month.lastgroup) if (month := MONTH.match(word)) else word for word in rest)
    return " ".join(named) or "".join(words)[:3]


def _parsed(texts: list[str], formats: tuple[str, ...]) -> np.ndarray:
    """Seconds since 1970, by the first format that fits each text. NaN where none does."""
    import pandas as pd

    codes, unique = pd.factorize(np.array(texts, object))
    seconds = np.full(len(unique), np.nan)
    for form in formats:
        rest = np.isnan(seconds)
        if form == "%Y%m%d":  # pandas would also find a date in fewer digits.
            rest &= [len(text) == 8 for text in unique]
        if rest.any():
            dates = pd.to_datetime(unique[rest], format=form, errors="coerce", utc=True)
            seconds[rest] = _seconds(dates.tz_localize(None).to_numpy())
    return seconds[codes]


def _seconds(dates: np.ndarray) -> np.ndarray:
    return (dates - np.datetime64(0, "s")) / np.timedelta64(1, "s")
