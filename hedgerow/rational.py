"""The exact number that a payoff or a probability stands for."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

import numpy as np


def rational(number: Any) -> Fraction:
    """`number` as a fraction. A float is read as it was meant: 0.1 is 1/10, and 1/3 is 1/3."""
    if type(number) is Fraction:
        return number
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, str | Decimal):
        return Fraction(number)
    number = float(number)
    if number.is_integer() and abs(number) < 2**53:
        return Fraction(int(number))
    written = Decimal(repr(number))
    if len(written.as_tuple().digits) > 14:
        simple = Fraction(number).limit_denominator(10**6)
        if float(simple) == number:
            return simple
    return Fraction(written)


def rationals(numbers: np.ndarray) -> np.ndarray:
    """An object array of the fractions that `numbers` stand for."""
    if numbers.dtype == object:
        return np.vectorize(rational, otypes=[object])(numbers)
    distinct, places = np.unique(numbers, return_inverse=True)
    return np.array([rational(number) for number in distinct.tolist()], object)[places]


@lru_cache(maxsize=4096)
def float_suffices(number: Fraction) -> bool:
    """Whether `rational` gets a fraction back from its float."""
    return rational(float(number)) == number


def sums_differ(first: Any, second: Any, constant: Any) -> Any:
    """Whether two players' payoffs miss a constant sum by more than rounding."""
    return abs(first + second - constant) > 1e-12 * (abs(first) + abs(second) + abs(constant))
