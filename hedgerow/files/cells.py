"""A table's cells, from delimited text or a workbook, without the blanks around them."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from hedgerow.errors import FileError, TooLargeError
from hedgerow.files.delimited import Numbered, find_delimiter, split
from hedgerow.files.disk import read_text
from hedgerow.files.numerals import looks_numeric

MAX_CELLS = 200_000_000
# What programs write for a missing number, and what people call a row that sums up the others.
MISSING = {"", "nan", "na", "n/a", "#n/a", "null", "-"}
SUMMARIES = {"total", "totals", "sum", "average"}
RULE = re.compile(r":?-{2,}:?")


class Grid(NamedTuple):
    """The rows that are not blank, without the columns that are.

    Attributes:
        lines, columns: Where each row and column was in the file, from 1.
        delimiter: What parted the cells. Empty for a workbook.
        trailing: Whether a blank last column was left out.
    """

    rows: list[list[str]]
    lines: list[int]
    columns: list[int]
    delimiter: str
    trailing: bool

    def cell(self, row: int, column: int) -> str:
        """A cell's text, which is empty past the end of its row."""
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def place(self, row: int, column: int) -> str:
        """A cell, as a person would look for it."""
        number = self.columns[column] if column < len(self.columns) else self.columns[-1] + 1
        letters, rest = "", number
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(65 + letter) + letters
        return f"cell {letters}{self.lines[row]} (line {self.lines[row]}, column {number})"


def read_grid(path: Any, sheet: str | None = None) -> Grid:
    """The cells of a `.xlsx` workbook's sheet, or of text with any usual delimiter."""
    if Path(path).suffix.lower() == ".xlsx":
        from hedgerow.files.workbook import read_sheet

        return _trimmed(read_sheet(path, sheet), "")
    text = read_text(path)
    delimiter = find_delimiter(text)
    return _trimmed(split(text, delimiter), delimiter)


def _trimmed(numbered: Numbered, delimiter: str) -> Grid:
    numbered = [(line, row) for line, row in numbered if not _is_filler(row)]
    if not numbered:
        raise FileError("the table is empty")
    lines, rows = map(list, zip(*numbered[_marginal_titles(numbered) :], strict=True))
    width = max(map(len, rows))
    if width * len(rows) > MAX_CELLS:
        raise TooLargeError(f"a table may have up to {MAX_CELLS:,} cells")
    blank = set(range(width))
    for row in rows:
        blank -= {column for column in blank if column < len(row) and row[column]}
    columns = [column for column in range(width) if column not in blank]
    if delimiter not in ("", "\t"):  # Here a blank column between others is missing values.
        columns = list(range(columns[0], columns[-1] + 1))
    if len(columns) < width:
        rows = [[row[column] for column in columns if column < len(row)] for row in rows]
    trailing = bool(delimiter) and width - 1 in blank
    return Grid(rows, lines, [column + 1 for column in columns], delimiter, trailing)


def _is_filler(row: list[str]) -> bool:
    """A blank line, a comment, or Markdown's fence or the rule under its header."""
    if not any(row):
        return True
    return row[0].startswith(("# ", "```")) or all(map(RULE.fullmatch, filter(None, row)))


def _marginal_titles(numbered: Numbered) -> int:
    """How many rows at the top are a lone text, to the left of where the table starts."""
    margin = min(next(at for at, cell in enumerate(row) if cell) for _, row in numbered[-2:])

    def is_title(row: list[str]) -> bool:
        return any(row[:margin]) and sum(map(bool, row)) == 1 and not looks_numeric(max(row))

    return next(at for at, (_, row) in enumerate(numbered) if not is_title(row))
