"""A table of forecasts from a file: finding its header, its rows and its decimal mark."""

import re

from hedgerow.applications.forecasting.table import ASLEEP, Table, find_name, mostly_numbers, parsed
from hedgerow.errors import FileError
from hedgerow.files.cells import Grid, read_grid
from hedgerow.files.disk import FilePath
from hedgerow.files.numerals import decimal_mark
from hedgerow.labels import distinct

# The header is among this many first rows.
TOP_ROWS = 20


def read_forecasts(
    path: FilePath, actual: str, decimal: str | None = None, sheet: str | None = None
) -> Table:
    """The table whose header names the column `actual`."""
    grid = read_grid(path, sheet)
    top = _header_row(grid, actual)
    head, rows = grid.rows[top], _data_rows(grid, top)
    find_name(head, actual)
    names = distinct([name or f"Unnamed: {at}" for at, name in enumerate(head)])
    texts = {name: [grid.cell(row, at) for row in rows] for at, name in enumerate(names)}
    numerals = [cell for cells in texts.values() if mostly_numbers(cells) for cell in cells]
    mark = decimal_mark(numerals, grid.delimiter, decimal)
    columns = {name: parsed(cells, mark) for name, cells in texts.items()}
    return Table(columns, frozenset(), lambda row: f"line {grid.lines[rows[row]]}", texts)


def _header_row(grid: Grid, actual: str) -> int:
    """The first row that names the actuals beside something else, or else the first full one."""
    filled = [sum(map(bool, row)) for row in grid.rows[:TOP_ROWS]]
    for top, row in enumerate(grid.rows[:TOP_ROWS]):
        if filled[top] > 1 and actual.strip().casefold() in map(str.casefold, row):
            return top
    return filled.index(max(filled))


def _data_rows(grid: Grid, top: int) -> list[int]:
    """The rows under the header, without repeats of it or notes at either end. Each is checked."""
    head = grid.rows[top]
    rows = [row for row in range(top + 1, len(grid.rows)) if grid.rows[row] != head]
    for end in (0, -1):
        while rows and _is_note(grid.rows[rows[end]]):
            del rows[end]
    if not rows:
        raise FileError("the table has no rows under its header")
    last_whole = max(at for at, cells in enumerate(grid.rows) if len(cells) >= len(head))
    for row in rows:
        cells, line = grid.rows[row], grid.lines[row]
        # Only the last rows, whose actuals are still to come, may leave off a cell.
        if len(cells) < len(head) - (row > last_whole) and grid.delimiter:
            raise FileError(f"line {line} has {len(cells)} cells, but the header has {len(head)}")
        if any(cells[len(head) :]):
            raise FileError(f"line {line} has more cells than the header")
    return rows


def _is_note(cells: list[str]) -> bool:
    """Whether a row has only a first cell, of words."""
    alone = all(cell.casefold() in ASLEEP for cell in cells[1:])
    return alone and bool(re.search(r"[^\W\d]{4}", cells[0]))
