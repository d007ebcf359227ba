"""Numbers as people and spreadsheets write them: `1/3`, `55%`, `1.234,5`, `(2)`, `$1,000`."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from hedgerow.errors import FileError, HedgerowError, brief
from hedgerow.rational import float_suffices, rationals

# Up to this many numbers, digits beyond a float's are kept for the exact method.
EXACT_LIMIT = 40_000

_TIDY = str.maketrans("\u2212\u2012\u2013\u2014\u2044", "----/", "$€£¥")
# With a decimal comma, a point is for thousands, and must not pass for a float's own.
_TO_POINT = str.maketrans(",.", ".x")
_GROUPING = re.compile(r"(?<=\d)[ \u00a0\u202f\u2009'\u2019](?=\d{3}(?!\d))")
_NUMERAL = re.compile(
    r"([-+]?) ?(\d[\d.,]{0,400}|[.,]\d{1,400})([eE][-+]?\d{1,3})?(?: ?/ ?(\d{1,400}))?\s?(%?)"
)
_WITH_MARK = {
    ".": re.compile(r"\d+\.?\d*|\.\d+|[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"\d+(,\d+)?|,\d+|[1-9]\d{0,2}(\.\d{3})+(,\d+)?"),
}


def parse_number(text: str, decimal: str = ".") -> Fraction | None:
    """The number in a cell, given the decimal mark. None if there is none."""
    match = _numeral(text)
    if match is None or not _WITH_MARK[decimal].fullmatch(match[2]):
        return None
    sign, digits, exponent, denominator, percent = match.groups("")
    digits = digits.replace("," if decimal == "." else ".", "").replace(",", ".")
    divisor = int(denominator or 1) * (100 if percent else 1)
    return Fraction(sign + digits + exponent) / divisor if divisor else None


def parse_all(texts: list[str], parse: Callable[[str], Any], decimal: str = ".") -> Any:
    """An array of exact numbers, or of floats if there are many. None if `parse` refuses a text."""
    many = len(texts) > EXACT_LIMIT
    if many:
        with suppress(ValueError):
            plain = texts if decimal == "." else [text.translate(_TO_POINT) for text in texts]
            if np.isfinite(floats := np.array(plain, np.float64)).all():
                return floats
    numbers = {text: parse(text) for text in set(texts)}
    if any(number is None for number in numbers.values()):
        return None
    if many and all(abs(each) < 1e300 and float_suffices(each) for each in numbers.values()):
        numbers = {text: float(number) for text, number in numbers.items()}
        return np.fromiter(map(numbers.get, texts), np.float64)
    return np.fromiter(map(numbers.get, texts), object)


def written_exactly(game: Any) -> np.ndarray:
    """A matrix's payoffs in a form whose text is exact: fractions, or floats if there are many."""
    if game.exact is not None:
        return game.exact
    table = game.to_array()
    return rationals(table) if len(np.unique(table)) <= EXACT_LIMIT else table


def looks_numeric(text: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    match = _numeral(text)
    return match is not None and any(form.fullmatch(match[2]) for form in _WITH_MARK.values())


def decimal_mark(cells: Iterable[str], delimiter: str, given: str | None) -> str:
    """The decimal mark that the cells show. Only a lone `1,234` leaves a doubt, and is refused."""
    if given is not None:
        if given not in _WITH_MARK:
            raise HedgerowError(f"decimal must be '.' or ',', not {brief(given)}")
        return given
    doubtful = None
    for cell in cells:
        if ("," in cell or "." in cell) and (match := _numeral(cell)):
            marks = [mark for mark, form in _WITH_MARK.items() if form.fullmatch(match[2])]
            if len(marks) == 1:
                return marks[0]
            if marks and ("," in cell or delimiter == ";"):
                doubtful = cell
    if doubtful:
        raise FileError(
            f"{brief(doubtful)} could be a decimal or thousands: set the option decimal "
            "to '.' or ','"
        )
    return "."


def _numeral(text: str) -> re.Match[str] | None:
    if len(text) > 1000:
        return None
    text = _GROUPING.sub("", text.translate(_TIDY)).strip().removeprefix("'")
    if text[:1] == "(" and text[-1:] == ")":
        text = "-" + text[1:-1].strip()
    return _NUMERAL.fullmatch(text)
