"""A table's named columns, from a file or a DataFrame, before any of them has a role."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hedgerow.applications.forecasting.dates import FIRST_YEAR
from hedgerow.errors import HedgerowError, brief, unknown
from hedgerow.files.cells import MISSING
from hedgerow.files.numerals import looks_numeric, parse_number
from hedgerow.labels import distinct

if TYPE_CHECKING:
    import pandas as pd

ASLEEP = MISSING | {"none", "\u2013", "\u2014"}
# A column's kind is judged by about this many of its cells.
SAMPLE = 200
# A part of a date, which would also pass for a fraction.
SLASHED = re.compile(r"\d\d?/\d{4}|\d{4}/\d\d?|0\d/\d\d|\d\d/0\d")


class Table(NamedTuple):
    """Columns by name. Each is float64 with NaN for what is missing, datetime64, or text objects.

    Attributes:
        levels: The columns that are a DataFrame's index, and so no forecasts.
        place: A row, as a person would look for it.
        written: Columns as their source spelt them, where that is known.
    """

    columns: dict[str, np.ndarray]
    levels: frozenset[str]
    place: Callable[[int], str]
    written: Mapping[str, Sequence[object] | np.ndarray]

    def find(self, name: object) -> str:
        """The column of this name, in any case if need be."""
        return find_name(list(self.columns), name)

    def cell(self, name: str, row: int) -> str:
        """A cell's text."""
        cell = self.written.get(name, self.columns[name])[row]
        return f"{cell:.15g}" if isinstance(cell, float) else str(cell)

    def labels(self, name: str) -> np.ndarray:
        """A column as text, in which long ids stay apart as they would not in floats."""
        return np.array([str(cell) for cell in self.written.get(name, self.columns[name])])

    def numbers(self, name: str) -> np.ndarray:
        """A column that has to be numeric."""
        column = self.columns[name]
        if column.dtype.kind == "f":
            return column
        texts = [str(cell) for cell in column]
        row = next((row for row, text in enumerate(texts) if text and not looks_numeric(text)), 0)
        raise HedgerowError(
            f"the column {name!r} is not numeric: {self.place(row)} holds {brief(texts[row])}. "
            "Mend it, or list the forecasts in the option columns"
        )


def find_name(names: Sequence[str], name: object) -> str:
    """The one of `names` that is meant."""
    wanted = str(name).strip()
    found = [each for each in names if each.strip() == wanted]
    found = found or [each for each in names if each.strip().casefold() == wanted.casefold()]
    if len(found) > 1:
        raise HedgerowError(f"two columns are named {name!r}")
    if not found:
        raise unknown("column", name, names)
    return found[0]


def mostly_numbers(cells: Sequence[object]) -> bool:
    """Whether at least half of a column's filled cells are numerals."""
    filled = [text for text in map(str, cells) if text.casefold() not in ASLEEP]
    sample = filled[:: len(filled) // SAMPLE + 1]
    dated = all("/" in text for text in sample) and any(map(SLASHED.fullmatch, sample))
    return not dated and 2 * sum(map(looks_numeric, sample)) >= len(sample)


def parsed(texts: Sequence[str], mark: str = ".") -> np.ndarray:
    """The cells as numbers if they all are, given the decimal mark, and otherwise as text."""
    if mark == "." and not any("_" in text for text in texts[:SAMPLE]):
        with suppress(ValueError):
            return np.array([text or "nan" for text in texts], np.float64)
    cells = ["" if text.casefold() in ASLEEP else text for text in texts]
    if mostly_numbers(cells):
        numbers = [parse_number(cell, mark) if cell else np.nan for cell in cells]
        if all(number is not None for number in numbers):
            with suppress(OverflowError):
                return np.array(numbers, np.float64)
    return np.array(cells, object)


def from_frame(frame: "pd.DataFrame") -> Table:
    """A DataFrame's columns, after the levels of its index that say anything."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    # Unnamed whole numbers are positions in some frame, unless they are high enough to be dates.
    if len(levels) == 1 and levels[0].name is None and levels[0].dtype.kind in "iu":
        levels = levels if levels[0].min() >= FIRST_YEAR else []
    # An index that was set with drop=False repeats a column.
    levels = [level for level in levels if level.name is None or level.name not in frame.columns]
    labels = ["index" if level.name is None else level.name for level in levels]
    names = distinct([*frame.columns, *labels])
    own, index = names[: frame.shape[1]], names[frame.shape[1] :]
    given = dict(zip(index, levels, strict=True))
    given |= {name: frame.iloc[:, at] for at, name in enumerate(own)}
    columns = {name: _converted(column) for name, column in given.items()}
    written = {name: each.to_numpy() for name, each in given.items() if each.dtype.kind in "iuO"}
    return Table(columns, frozenset(index), "row {} (from 0)".format, written)


def _converted(column: "pd.Series | pd.Index") -> np.ndarray:
    import pandas as pd

    if isinstance(column.dtype, pd.PeriodDtype):
        column = pd.PeriodIndex(column).to_timestamp()
    if column.dtype.kind == "M":
        return pd.DatetimeIndex(pd.to_datetime(column, utc=True)).tz_localize(None).to_numpy()
    if column.dtype.kind == "m":
        return np.array(column / pd.Timedelta(days=1), np.float64)
    if column.dtype.kind in "biuf":
        return column.to_numpy(np.float64, na_value=np.nan)
    cells = zip(column, column.isna(), strict=True)
    return parsed(["" if missing else str(cell).strip() for cell, missing in cells])
