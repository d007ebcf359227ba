"""Delimited text: finding what parts its cells, and writing CSV that no spreadsheet will run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from hedgerow.errors import FileError
from hedgerow.files.disk import FilePath, Kind, write_text
from hedgerow.files.numerals import holds_number, split_pair

# What would make a spreadsheet run a cell, behind any quotes that an earlier escape added.
FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
NEGATIVE = re.compile(r"-\d+(\.\d+)?")
# A quoted cell, or else a cell in brackets, which people type without quotes around its comma.
BRACKETS = r'(?m)"[^"]*"|(?:^|(?<=[{0}])) *([(\[][^()\[\]"\n]*[)\]])(?= *(?:[{0}]|$))'

# The delimiter is judged on so much of a file's start.
SAMPLE_CHARACTERS, SAMPLE_LINES, SAMPLE_WIDTH, SAMPLE_CELLS = 200_000, 60, 2000, 100
# Spaces part words and dates as well as cells, so they must win by this share of the cells.
SPACE_HANDICAP = 0.3

# Each row of cells, with its line in the file.
Numbered = list[tuple[int, list[str]]]


def find_delimiter(text: str) -> str:
    """The one that makes the most of the table's cells into numbers."""
    lines = text[:SAMPLE_CHARACTERS].split("\n")[:SAMPLE_LINES]
    sample = "\n".join(line[:SAMPLE_WIDTH] for line in lines)
    merits = {delimiter: _merit(sample, delimiter) for delimiter in "\t;,| "}
    if merits[";"] > 0:  # Then any commas are decimal marks.
        return ";"
    if max(merits[delimiter] for delimiter in "\t,|") > 0:
        merits[" "] -= SPACE_HANDICAP
    return max(merits, key=merits.__getitem__)


def split(text: str, delimiter: str) -> Numbered:
    """The cells, without the space around them. A space as the delimiter stands for any run."""
    if delimiter == " ":
        text = re.sub(r"(?m)^[ \t]+|(?<![ \t])[ \t]+$", "", text).replace("\t", " ")
        text = re.sub(r"(?m)^#( .*)?$", "#", text)
    if "(" in text or "[" in text:
        text = re.sub(BRACKETS.format(delimiter), _quoted, text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, list(map(str.strip, row))) for row in reader]
    except csv.Error as error:
        raise FileError(f"line {reader.line_num}: {error}") from None


def write_csv(
    path: FilePath,
    header: Sequence[str],
    rows: Iterable[Iterable[object]],
    kind: Kind | None = None,
) -> None:
    """Write a table in which no text can be taken for a formula, and NaN is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_escaped, row) for row in (header, *rows))
    write_text(path, text.getvalue(), kind)


def unescaped(cell: str) -> str:
    """A label as it was before `write_csv`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _quoted(match: re.Match[str]) -> str:
    return f'"{match[1]}"' if match[1] and split_pair(match[1]) else match[0]


def _escaped(cell: object) -> object:
    if isinstance(cell, str):
        return "'" + cell if FORMULA.match(cell) and not NEGATIVE.fullmatch(cell) else cell
    return "" if isinstance(cell, float) and cell != cell else cell


def _merit(sample: str, delimiter: str) -> float:
    """The share of cells that are numbers, or -1 if the last rows are not cut up at all."""
    rows = [row for _, row in split(sample, delimiter) if any(row)][-SAMPLE_LINES // 2 :]
    cut = [len(row) > 1 for row in rows[-3:]]
    if not rows or 2 * sum(cut) < len(cut):
        return -1
    cells = [cell for row in rows for cell in row[:SAMPLE_CELLS] if cell]
    return sum(map(holds_number, cells)) / len(cells)
