"""Forecasts from a table in a file."""

import re
import warnings
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from hedgerow.errors import FileError, ReadingWarning, brief, unknown
from hedgerow.files.cells import MISSING, SUMMARIES, Grid, read_grid
from hedgerow.files.disk import naming
from hedgerow.files.numerals import decimal_mark, looks_numeric, parse_number

ASLEEP = MISSING | {"none", "\u2013", "\u2014"}
# Columns that number or date the rows, and so are no forecasts.
INDEX = re.compile(
    r"|date|time|timestamp|datetime|year|quarter|month|week|day|hour|period"
    r"|step|id|index|row|t|unnamed: 0"
)
DATE = re.compile(
    r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}.*|\d{4}[- ]?[qwm-]\d{1,2}|\d\d?:\d\d.*", re.IGNORECASE
)


class Forecasts(NamedTuple):
    """`labels` are the columns that name the rows, such as dates."""

    names: list[str]
    table: np.ndarray
    actual: np.ndarray
    labels: dict[str, list[str]]


def read_forecasts(
    path: Any,
    actual: str,
    columns: list[str] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Forecasts:
    """The table in a file. By default every column is an expert but the actuals and any index."""
    with naming(path):
        grid = read_grid(path, sheet)
        top = _header_row(grid, actual)
        head, rows = grid.rows[top], _data_rows(grid, top)
        texts = [[grid.cell(row, column) for row in rows] for column in range(len(head))]
        target = _find(head, actual)
        others = [column for column in range(len(head)) if column != target]
        index = [column for column in others if _is_index(head[column], texts[column])]
        if columns:
            chosen = [_find(head, name) for name in columns]
        else:
            chosen = [column for column in others if column not in index]
            for column in others:
                _note_doubt(path, head[column], texts[column], column in chosen)
        if not chosen or target in chosen:
            raise FileError(f"the forecasts must be one or more columns other than {actual!r}")
        labels = {head[column]: texts[column] for column in index if column not in chosen}
        if labels and _runs_backwards(next(iter(labels.values()))):
            raise FileError("the newest rows come first: sort them oldest first")

        used = {column: texts[column] for column in (*chosen, target)}
        mark = decimal_mark(chain.from_iterable(used.values()), grid.delimiter, decimal)
        numbers = {at: _numbers(grid, rows, at, head[at], used[at], mark) for at in used}
        table = np.array([numbers[column] for column in chosen]).T
        return Forecasts([head[column] for column in chosen], table, numbers[target], labels)


def _header_row(grid: Grid, actual: str) -> int:
    """The first row that names the actuals beside something else, or else the first full one."""
    filled = [sum(map(bool, row)) for row in grid.rows[:20]]
    for top, row in enumerate(grid.rows[:20]):
        if filled[top] > 1 and actual.strip().casefold() in map(str.casefold, row):
            return top
    return filled.index(max(filled))


def _data_rows(grid: Grid, top: int) -> range:
    """The rows under the header, and under any note that follows it. Each is checked."""
    width, rows = len(grid.rows[top]), range(top + 1, len(grid.rows))
    if rows:
        label, *rest = grid.rows[rows[0]]
        if all(cell.casefold() in ASLEEP for cell in rest) and not re.search(r"\d", label):
            rows = rows[1:]
    if not rows:
        raise FileError("the table has no rows under its header")
    last_whole = max(at for at, cells in enumerate(grid.rows) if len(cells) >= width)
    for row in rows:
        cells, line = grid.rows[row], grid.lines[row]
        # Only the last rows, whose actuals are still to come, may leave off a cell.
        if len(cells) < width - (row > last_whole) and grid.delimiter:
            raise FileError(f"line {line} has {len(cells)} cells, but the header has {width}")
        if any(cells[width:]):
            raise FileError(f"line {line} has more cells than the header")
        if (label := cells[0].casefold().rstrip(":")) in SUMMARIES | {"mean"}:
            raise FileError(f"line {line} is a {label}, and not a forecast: remove it")
    return rows


def _find(head: list[str], name: str) -> int:
    found = [at for at, cell in enumerate(head) if cell == name.strip()]
    found = found or [
        at for at, cell in enumerate(head) if cell.casefold() == name.strip().casefold()
    ]
    if len(found) > 1:
        raise FileError(f"two columns are named {name!r}")
    if not found:
        raise unknown("column", name, head)
    return found[0]


def _note_doubt(path: Any, name: str, texts: list[str], is_forecast: bool) -> None:
    """Warn of a forecast that counts up by one, and of a numeric index that does not."""
    sample = texts[:50]
    numbers = [int(text) for text in sample if text.isdecimal() and len(text) < 19]
    counting = len(numbers) == len(sample) > 3 and set(np.diff(numbers)) == {1}
    if looks_numeric(texts[0]) and counting == is_forecast:
        taken = "a forecast" if is_forecast else "an index"
        note = f"took the column {name!r} for {taken}: choose with the option columns"
        warnings.warn(f"{path}: {note}", ReadingWarning, stacklevel=2)


def _is_index(name: str, texts: list[str]) -> bool:
    dates = [DATE.fullmatch(text) and not looks_numeric(text) for text in texts[:50] if text]
    return bool(INDEX.fullmatch(name.casefold()) or (dates and all(dates)))


def _runs_backwards(labels: list[str]) -> bool:
    """Whether labels only ever fall, with the parts of a date taken in some usual order."""
    if len(labels) < 3 or not all(re.fullmatch(r"\d[-\d/.: T]*", label) for label in labels):
        return False
    parts = [[int(part) for part in re.findall(r"\d{1,18}", label)] for label in labels]
    orders = [parts]
    if all(len(part) == 3 and part[0] <= 31 for part in parts):
        orders = [[part[::-1] for part in parts], [[part[2], *part[:2]] for part in parts]]
    return any(all(a > b for a, b in pairwise(keys)) for keys in orders)


def _numbers(
    grid: Grid, rows: range, column: int, name: str, texts: list[str], mark: str
) -> np.ndarray:
    if mark == ".":
        with suppress(ValueError):
            return np.array([text or "nan" for text in texts], np.float64)
    numbers = np.full(len(texts), np.nan)
    for row, text in enumerate(texts):
        if text.casefold() not in ASLEEP:
            number = parse_number(text, mark)
            if number is None or abs(number) > 1e300:
                raise FileError(
                    f"the column {name!r} is not numeric: {grid.place(rows[row], column)} holds "
                    f"{brief(text)}. If it is no forecast, list those that are in the option "
                    "columns"
                )
            numbers[row] = number
    return numbers
