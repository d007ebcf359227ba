"""The words and figures that every kind of report shares."""

import math
import re
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass

# A longer fraction is given in decimals, and a smaller share of the scale is only rounding.
LONGEST_FRACTION, ROUNDING = 10**24, 1e-13


def printable(text: object) -> str:
    """Text on one line, with nothing in it that a terminal would act on."""
    spaced = re.sub(r"\s*\n\s*", " / ", str(text).strip()).replace("\t", " ")
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in spaced)


def figure(number: float | Fraction, scale: float = 0.0, digits: int = 10) -> str:
    """A number to `digits` digits, 0 if only rounding beside `scale`, or a short fraction."""
    if isinstance(number, Fraction):
        if max(abs(number.numerator), number.denominator) < LONGEST_FRACTION:
            return str(number)
        number = float(number)
    if math.isnan(number):
        return "-"
    return f"{0 if abs(number) < ROUNDING * scale else number:.{digits}g}"
