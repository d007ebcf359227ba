"""Exact all-in equities before the flop, between the 169 classes of hands.

`python -m hedgerow.games.poker.cards.preflop` counts them again over all 2,598,960 boards, in
about a minute, and rewrites the table that ships with the package.
"""

from functools import cache
from itertools import chain, combinations
from math import comb
from pathlib import Path

import numpy as np

from hedgerow.games.poker.cards.deck import CLASS_OF, CLASSES, HANDS, MASKS
from hedgerow.games.poker.cards.strength import count_wins, strengths

TABLE = Path(__file__).with_name("preflop_wins.npz")


@cache
def class_pairs() -> np.ndarray:
    """[class, class]: in how many ways the two can be dealt."""
    return _by_class(MASKS[:, None] & MASKS == 0)


@cache
def class_equities() -> np.ndarray:
    """[class, class]: the first's share of the pot."""
    with np.load(TABLE) as saved:
        wins = saved["wins"]
    return 0.5 + (wins - wins.T) / (2 * class_pairs() * comb(48, 5))


def count_class_wins() -> np.ndarray:
    """[class, class]: on how many deals of both hands and a board the first wins.

    Classes do not tell suits apart, so one board can stand for all its relabellings.
    """
    boards = np.fromiter(chain.from_iterable(combinations(range(52), 5)), np.int8).reshape(-1, 5)
    ranks = 1 << boards.astype(np.int64) // 4
    by_suit = np.sort(
        [np.where(boards % 4 == suit, ranks, 0).sum(axis=1) for suit in range(4)], axis=0
    )
    _, firsts, copies = np.unique(
        8192 ** np.arange(4) @ by_suit, return_index=True, return_counts=True
    )
    wins = np.zeros((len(HANDS), len(HANDS)), np.int32)
    for start in range(0, len(firsts), 64):
        strength = strengths(boards[firsts[start : start + 64]], HANDS)
        count_wins(strength, strength, copies[start : start + 64].astype(np.int32), wins)
    return _by_class(wins * (MASKS[:, None] & MASKS == 0))


def _by_class(table: np.ndarray) -> np.ndarray:
    places = (CLASS_OF[:, None] * len(CLASSES) + CLASS_OF).ravel()
    return np.bincount(places, table.ravel()).astype(np.int64).reshape(len(CLASSES), -1)


if __name__ == "__main__":
    np.savez_compressed(TABLE, wins=count_class_wins())
