"""Bet and raise sizes, as users write them."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from hedgerow.errors import GameError, brief, refuse_unknown

STREETS, PLAYERS = ("flop", "turn", "river"), ("oop", "ip")
SIZE = re.compile(r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})([%x])")
MAX_SIZES = 50

# A share of the pot ("%"), a multiple of the bet faced ("x"), or "allin".
Size = tuple[str, Fraction]
# Sizes as text, by street and player.
Texts = Mapping[str, Mapping[str, str]]


def size_texts(given: object, what: str, streets: tuple[str, ...]) -> Texts:
    """`what` (bets or raises) as text, by street and player.

    `given` is text, a list of texts, or a mapping from streets or players to any of these.
    """
    if given is None:
        raise GameError(f'{what} are sizes such as "50%": give "" to allow none')
    return {street: {p: _text(given, what, street, p) for p in PLAYERS} for street in streets}


def parse_all_sizes(texts: Texts, what: str) -> list[list[list[Size]]]:
    """The sizes in `size_texts`, indexed [street][player]."""
    parse = cache(parse_sizes)
    return [[parse(by_player[player], what) for player in PLAYERS] for by_player in texts.values()]


def _text(given: object, what: str, street: str, player: str) -> str:
    for _ in range(2):
        if isinstance(given, Mapping):
            by_key = {str(key).lower(): value for key, value in given.items()}
            keys = PLAYERS if by_key.keys() & PLAYERS else STREETS
            refuse_unknown(f"key of {what}", by_key, keys)
            wanted = player if keys is PLAYERS else street
            if wanted not in by_key:
                raise GameError(f'{what} has no sizes for {wanted}: give "" to allow none')
            given = by_key[wanted]
    if isinstance(given, tuple) and len(given) == 2:
        raise GameError(
            f"{what}={brief(given)} is ambiguous: for two sizes write '50%,100%', "
            "and for two players {'oop': '50%', 'ip': '100%'}"
        )
    if isinstance(given, list | tuple):
        return ",".join(map(str, given))
    return "" if given is None else str(given)


def parse_sizes(text: str, what: str) -> list[Size]:
    """The sizes in text such as "50%,100%,allin"."""
    tidy = re.sub(" ([%x])", r"\1", re.sub("all[- _]?in", "allin", " ".join(text.lower().split())))
    if comma := re.search(r"(?<![^ ,;])\d+,\d+[%x]", tidy):
        raise GameError(f"{brief(comma[0])} in {what} is ambiguous: write 2.5x, or 25%,50%")
    sizes = []
    for token in re.findall(r"[^ ,;]+", tidy):
        match = SIZE.fullmatch("100%" if token == "pot" else token)
        if token in ("allin", "a"):
            sizes.append(("allin", Fraction(0)))
        elif match is None:
            raise GameError(f"unknown size {brief(token)} in {what}: write, say, 50%, 3x or allin")
        elif match[2] == "x" and what == "bets":
            raise GameError(f"{token} multiplies a bet that is faced, so it belongs in raises")
        elif Fraction(match[1]) <= (match[2] == "x"):
            raise GameError(
                f"the size {token} in {what} must be above {'1x' if match[2] == 'x' else '0%'}"
            )
        else:
            sizes.append((match[2], Fraction(match[1]) / (100 if match[2] == "%" else 1)))
    if len(sizes) > MAX_SIZES:
        raise GameError(f"{what} may list up to {MAX_SIZES} sizes")
    return sizes
