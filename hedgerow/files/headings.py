"""Which cells of a table are titles and labels, and which are payoffs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hedgerow.errors import FileError
from hedgerow.files.cells import MISSING, SUMMARIES, Grid
from hedgerow.files.numerals import looks_numeric

NOT_LABELS = MISSING | {"inf", "-inf", "?"}
MARGINS = SUMMARIES | {"row min", "column max"}
# In a workbook, a formula that was never calculated.
UNCALCULATED = re.compile(r"=[A-Z]*[\d(]")


class Layout(NamedTuple):
    """The payoffs are `width` columns that start at row `top` and column `left` of the grid.

    `rows` and `columns` are the labels, or None where the table has none.
    """

    top: int
    left: int
    width: int
    rows: list[str] | None
    columns: list[str] | None


def find_layout(grid: Grid, header: bool | None, labels: bool | None) -> Layout:
    """`header` and `labels` say whether the first row and column are names. None is to guess."""
    top, filled = 0, sum(map(bool, grid.rows[-1]))
    while top < len(grid.rows) - 1 and _is_title(grid.rows[top], filled, grid.delimiter):
        top += 1
    if header is None:
        header = _is_header(grid.rows[top], grid.rows[top + 1 :], not grid.delimiter)
    columns = grid.rows[top] if header else None
    top += bool(header)
    body = grid.rows[top:]
    if not body:
        raise FileError("the table has no payoffs under its header")

    left = bool(_has_labels(columns, body) if labels is None else labels)
    rows, width = [row[0] for row in body] if left else None, max(map(len, body)) - left
    if columns is not None:
        # A header may have a corner above the rows' labels, or leave it out.
        columns = columns[left:] if len(columns) > width else columns
        if len(columns) < width:
            raise FileError(f"line {grid.lines[top - 1]} names {len(columns)} columns of {width}")
        width = len(columns)
    if not width:
        raise FileError("the table has no numbers")
    for names in (columns or [], rows or []):
        if len(names) > 1 and names[-1].lower().rstrip(":") in MARGINS:
            raise FileError(f"{names[-1]!r} looks like a total, not an action: remove or rename it")
    return Layout(top, int(left), width, rows, columns)


def doubts(grid: Grid, layout: Layout, header: bool | None, labels: bool | None) -> Iterator[str]:
    """Say how anything doubtful was read, unless an option settled it."""
    top, left, _, _, columns = layout
    first, side = grid.rows[top][left:], [row[0] for row in grid.rows[top:]]
    # A square game with numbers for labels has one row or one column too many.
    extra_rows = len(side) - len(first)
    if header is None and columns is None:
        if _counts_up(first, 2 if extra_rows == 1 else 3):
            yield "read the first row as payoffs: if it is names, set the option header"
        if left and top and grid.lines[top] == grid.lines[top - 1] + 1:
            yield f"took line {grid.lines[top - 1]} for a title, since it has no payoffs"
    if labels is None and not left:
        cornered = extra_rows == -1 and columns and len(columns) > 2
        if cornered or _counts_up(side, 2 if extra_rows == -1 else 3):
            yield "read the first column as payoffs: if it is names, set the option labels"
    if grid.trailing and columns is None and extra_rows >= 0 and top == 0:
        yield "left out the last column, which is empty"


def _is_title(row: list[str], width: int, delimiter: str) -> bool:
    """A row of words that is narrower than a header would be, or that spaces have cut up."""
    first, *rest = (cell for cell in row if cell)
    labelled_payoffs = rest and all(map(looks_numeric, rest)) and not first.endswith(":")
    if looks_numeric(first) or labelled_payoffs:
        return False
    count = 1 + len(rest)
    alone = count == 1 < width and bool(row[0])
    return alone or count < width - 1 or (delimiter == " " and count > width)


def _is_header(row: list[str], below: list[list[str]], in_workbook: bool) -> bool:
    corner, cells = row[0], row[1:] or row
    words = [_is_word(cell) and not (in_workbook and UNCALCULATED.match(cell)) for cell in cells]
    if all(words) and not looks_numeric(corner):
        return True
    # A header of numbers shows itself by its corner: an empty one, or none at all.
    side = [cells[0] for cells in below]
    labelled = bool(side) and not any(map(looks_numeric, side))
    if not corner:
        return labelled or any(words) or (_counts_up(row[1:]) and _counts_up(side))
    return labelled and looks_numeric(corner) and len(row) == len(below[0]) - 1


def _has_labels(header: list[str] | None, body: list[list[str]]) -> bool:
    if header is not None and (not header[0] or len(header) == len(body[0]) - 1):
        return True
    words = [_is_word(row[0]) for row in body]
    return all(words) or (header is not None and 2 * sum(words) > len(words))


def _is_word(cell: str) -> bool:
    return not looks_numeric(cell) and cell.lower() not in NOT_LABELS


def _counts_up(cells: list[str], least: int = 2) -> bool:
    """Whether the cells read 0, 1, 2 and on, or 1, 2, 3 and on."""
    runs = [[str(start + at) for at in range(len(cells))] for start in (0, 1)]
    return len(cells) >= least and cells in runs
