"""The boards that can come, with those that differ only by a swap of suits taken as one."""

from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from hedgerow.games.poker.cards.deck import HAND_OF, HANDS

# Where each of the 24 ways to relabel the suits sends each card and each hand. The first is none.
CARD_MAPS = np.arange(52) // 4 * 4 + np.array(list(permutations(range(4))))[:, np.arange(52) % 4]
HAND_MAPS = HAND_OF[CARD_MAPS[:, HANDS[:, 0]], CARD_MAPS[:, HANDS[:, 1]]]
_CARD_MAPS = CARD_MAPS.tolist()


@dataclass(slots=True)
class Board:
    """One board, standing for all that a symmetry maps to it.

    Attributes:
        number: Its place in preorder.
        copies: How many of its parent's next cards it stands for.
        symmetries: The relabellings of suits that leave it and both ranges as they are.
        children: By their last card.
    """

    number: int
    cards: tuple[int, ...]
    parent: int
    copies: int
    symmetries: list[int]
    children: dict[int, "Board"] = field(default_factory=dict)

    def representative(self, card: int) -> tuple[int, int]:
        """The next card that stands for `card`, and a symmetry that maps `card` to it."""
        return min((_CARD_MAPS[symmetry][card], symmetry) for symmetry in self.symmetries)


def symmetries(cards: tuple[int, ...], weights: np.ndarray) -> list[int]:
    """The relabellings that keep a board, as a set, and every row of hand weights."""
    keeping = [
        at for at, sends in enumerate(_CARD_MAPS) if {sends[card] for card in cards} == set(cards)
    ]
    return [at for at in keeping if np.array_equal(weights[:, HAND_MAPS[at]], weights)]


def deal_boards(cards: tuple[int, ...], symmetries: list[int]) -> list[Board]:
    """The boards from `cards` to the river, in preorder."""
    boards: list[Board] = []

    def add(cards: tuple[int, ...], parent: int, symmetries: list[int]) -> Board:
        board = Board(len(boards), cards, parent, 1, symmetries)
        boards.append(board)
        for card in range(52 if len(cards) < 5 else 0):
            if card in cards:
                continue
            first = board.representative(card)[0]
            if first < card:
                board.children[first].copies += 1
            else:
                keeping = [at for at in symmetries if _CARD_MAPS[at][card] == card]
                board.children[card] = add((*cards, card), board.number, keeping)
        return board

    add(cards, 0, symmetries)
    return boards
