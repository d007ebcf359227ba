"""A payoff matrix from a table, with labels on its rows, its columns, both or neither."""

import warnings
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from hedgerow.errors import FileError, ReadingWarning, brief
from hedgerow.files.cells import Grid, read_grid
from hedgerow.files.delimited import unescaped, write_csv
from hedgerow.files.headings import Layout, doubts, find_layout
from hedgerow.files.numerals import decimal_mark, parse_all, parse_number, written_exactly
from hedgerow.games.sequence.matrix import MatrixGame


def read_table(
    path: Any,
    header: bool | None = None,
    labels: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> MatrixGame:
    """`header` and `labels` say whether the first row and column are names, if that is in doubt."""
    grid = read_grid(path, sheet)
    layout = find_layout(grid, header, labels)
    payoffs = _payoffs(grid, layout, decimal)
    notes, first = list(doubts(grid, layout, header, labels)), grid.rows[layout.top][layout.left :]
    if decimal is None and grid.delimiter == "," and all("," in cell for cell in first):
        notes.append(f"read {first[0]!r} as one number, and not as two players' payoffs")
    for note in notes:
        warnings.warn(f"{path}: {note}", ReadingWarning, stacklevel=2)
    rows, columns = (names and [*map(unescaped, names)] for names in (layout.rows, layout.columns))
    return MatrixGame(payoffs, rows, columns, Path(path).name)


def write_table(game: MatrixGame, path: Any) -> None:
    """Write a matrix game as CSV, with its labels."""
    rows = zip(game.labels[0], written_exactly(game).tolist(), strict=True)
    write_csv(path, ["", *game.labels[1]], ([label, *row] for label, row in rows))


def _payoffs(grid: Grid, layout: Layout, decimal: str | None) -> np.ndarray:
    body = [row[layout.left :] for row in grid.rows[layout.top :]]
    cells = list(chain.from_iterable(body))
    mark = decimal_mark(cells, grid.delimiter, decimal)
    if len(cells) == len(body) * layout.width:
        numbers = parse_all(cells, partial(parse_number, decimal=mark), mark)
        if numbers is not None:
            return numbers.reshape(len(body), layout.width)
    raise _first_fault(grid, layout, mark)


def _first_fault(grid: Grid, layout: Layout, mark: str) -> FileError:
    """The first cell that should hold a payoff and does not."""
    top, left, width, _, _ = layout
    for row, cells in enumerate(grid.rows[top:], top):
        for column, cell in enumerate(cells[left:], left):
            if parse_number(cell, mark) is None:
                problem = f"holds {brief(cell)}, which is not a number" if cell else "is empty"
                if (row, column) == (top, 0):
                    problem += ": if the first row and column are names, set the options header "
                    problem += "and labels"
                return FileError(f"{grid.place(row, column)} {problem}")
        if len(cells) < left + width:
            break
    count = f"the row has {len(cells) - left} payoffs where others have {width}"
    return FileError(f"{grid.place(row, len(cells))} is empty: {count}")
