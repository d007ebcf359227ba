"""The cells of an Excel workbook, as text."""

import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import openpyxl

from hedgerow.errors import FileError, ReadingWarning, TooLargeError, unknown
from hedgerow.files.delimited import Numbered
from hedgerow.files.numerals import looks_numeric

MAX_BYTES = 1_000_000_000

Sheet = list[list[str]]


def read_sheet(path: Any, wanted: str | None) -> Numbered:
    """The rows of the sheet wanted, or else of the first that shows and holds a number."""
    with open(path, "rb") as stream:
        try:
            names, sheets = _read(stream, wanted)
        except TooLargeError:
            raise
        except Exception as error:  # openpyxl lets its XML and zip libraries' errors through.
            raise FileError(f"this is not a workbook that can be read: {error}") from None
    if wanted is not None and not sheets:
        raise unknown("sheet", wanted, names)
    tables = [name for name, rows in sheets.items() if any(map(looks_numeric, _cells(rows)))]
    if len(tables) > 1:
        note = f"read the sheet {tables[0]!r}, the first of {len(tables)}"
        warnings.warn(f"{path}: {note}: choose with the option sheet", ReadingWarning, stacklevel=2)
    return list(enumerate(sheets[tables[0]], 1)) if tables else []


def _read(stream: IO[bytes], wanted: str | None) -> tuple[list[str], dict[str, Sheet]]:
    """The names of all the sheets, and the rows of the one wanted or of all that show."""
    if sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > MAX_BYTES:
        raise TooLargeError(f"a workbook may unpack to {MAX_BYTES / 1e9:g} GB")
    book = openpyxl.load_workbook(stream, read_only=True)
    sheets = {}
    for page in book.worksheets:
        if page.title == wanted or (wanted is None and page.sheet_state == "visible"):
            sheets[page.title] = _calculated(stream, page.title, _rows(page))
    return book.sheetnames, sheets


def _calculated(stream: IO[bytes], name: str, written: Sheet) -> Sheet:
    """The formulas' results. If they were never calculated, they stay as text to be refused."""
    if not any(cell[:1] == "=" for cell in _cells(written)):
        return written
    results = _rows(openpyxl.load_workbook(stream, read_only=True, data_only=True)[name])
    pairs = zip(_cells(written), _cells(results), strict=True)
    return results if any(result for cell, result in pairs if cell[:1] == "=") else written


def _rows(page: Any) -> Sheet:
    page.reset_dimensions()  # Some writers state a size that cuts the data short.
    return [[_text(cell) for cell in row] for row in page.values]


def _text(cell: Any) -> str:
    return "" if cell is None else str(getattr(cell, "text", cell)).strip()


def _cells(rows: Sheet) -> Iterator[str]:
    return (cell for row in rows for cell in row)
