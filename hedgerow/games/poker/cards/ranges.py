"""Ranges in the notation of PioSOLVER and its kin: `TT+,AQs+,A5s-A2s,KQ,AhKh,AQo:0.25`."""

import re
from typing import Any

import numpy as np

from hedgerow.errors import GameError, TooLargeError, brief
from hedgerow.games.poker.cards.deck import CLASS_OF, HAND_OF, HANDS, RANKS, parse_cards, plain

MAX_LENGTH = 200_000
# Any less would underflow in float32 once multiplied by a line's probability.
LEAST_WEIGHT = 1e-20

CLASS = r"([2-9tjqka])([2-9tjqka])([so]?)"
GROUP = re.compile(rf"{CLASS}(?:(\+)|-{CLASS})?")
COMBINATION = re.compile(r"([2-9tjqka][cdhs]){2}")
WEIGHT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e-?\d{1,3})?)(%?)")
# GTO+ weights a list of hands as [50]AA,KK[/50].
BRACKETED = re.compile(r"\[([\d.]{1,9})\]([^\[]*)\[/[\d.]{1,9}\]")
MEMBERS = [np.flatnonzero(number == CLASS_OF).tolist() for number in range(169)]


def parse_range(text: Any) -> np.ndarray:
    """The weight of each of the 1,326 hands.

    Where entries overlap, the narrower one holds, or the later of two that are as narrow.
    """
    if not isinstance(text, str):
        raise GameError(f"a range is text such as 'TT+,AQs+', not {brief(text)}")
    if len(text) > MAX_LENGTH:
        raise TooLargeError(f"a range may have up to {MAX_LENGTH:,} characters")
    spaced = " ".join(re.sub("[\u2010-\u2015\u2212]", "-", text).split())
    tidy = re.sub(" ([+%])", r"\1", re.sub(" ?([:-]) ?", r"\1", spaced))
    if comma := re.search(r":(0,\d+(?![\w+:-])|\d+,\d+%)", tidy):
        raise GameError(f"the weight {brief(comma[1])} is ambiguous: write decimals with a point")
    tidy = BRACKETED.sub(lambda found: re.sub(r"[^ ,;]+", rf"\g<0>:{found[1]}%", found[2]), tidy)
    entries = []
    for token in re.findall(r"[^ ,;]+", tidy):
        hands, colon, weight = token.partition(":")
        entries.append((_hands(plain(hands), token), _weight(weight, token) if colon else 1.0))
    weights = np.zeros(len(HANDS))
    for members, share in sorted(entries, key=lambda entry: -len(entry[0])):
        weights[members] = share
    return weights


def _weight(text: str, token: str) -> float:
    match = WEIGHT.fullmatch(text.lower()) if len(text) < 50 else None
    weight = float(match[1]) / (100 if match[2] else 1) if match else -1
    if weight != 0 and not LEAST_WEIGHT <= weight <= 1:
        raise GameError(
            f"the weight in {brief(token)} must be from 0 to 1, as in AKs:0.5 or AKs:50%"
        )
    return weight


def _hands(text: str, token: str) -> list[int]:
    if text in ("random", "any", "t0%"):
        return list(range(len(HANDS)))
    if COMBINATION.fullmatch(text):
        return [HAND_OF[parse_cards(text)]]
    match = GROUP.fullmatch(text)
    if match is None or (match[1] == match[2] and match[3]):
        raise GameError(f"unknown token {brief(token)}: write, say, TT+, AQs, A5s-A2s or AhKh")
    high, low = _ranks(match[1], match[2])
    if match[4]:
        # Pairs and connectors climb together. Otherwise the kicker climbs.
        top, kicker = (12, 12 - high + low) if high - low <= 1 else (high, high - 1)
    else:
        top, kicker = _ranks(match[5], match[6]) if match[5] else (high, low)
    same_kind = (not match[5] or match[7] == match[3]) and (top == kicker) == (high == low)
    if not same_kind or (top != high and top - kicker != high - low):
        raise GameError(f"the two ends of {brief(token)} do not match, as A5s-A2s or T9s-65s do")
    hands = []
    for rank in range(min(low, kicker), max(low, kicker) + 1):
        first, second = 12 - (high if top == high else rank + high - low), 12 - rank
        classes = {"s": 13 * first + second, "o": 13 * second + first}
        for number in {classes[kind] for kind in match[3] or "so"}:
            hands += MEMBERS[number]
    return hands


def _ranks(*letters: str) -> list[int]:
    return sorted((RANKS.index(letter.upper()) for letter in letters), reverse=True)
