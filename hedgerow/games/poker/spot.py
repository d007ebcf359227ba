"""A hold'em spot: what is played, as plain and unchanging data, and what follows from that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from hedgerow.errors import GameError, HedgerowError, brief, whole
from hedgerow.games.mixes import Locks
from hedgerow.games.poker.betting.sizes import PLAYERS, STREETS, Texts, parse_all_sizes, size_texts
from hedgerow.games.poker.betting.tree import Limits, Round, grow
from hedgerow.games.poker.cards.boards import RIVER, symmetries
from hedgerow.games.poker.cards.deck import DECK, HANDS, MASKS, mask, parse_cards, spell
from hedgerow.games.poker.cards.ranges import parse_range
from hedgerow.games.poker.lines import Position
from hedgerow.games.poker.locks import Lock, as_data, parse_locks

FLOP, MAX_CHIPS = 3, 10**12
# As shares of all pairs of hands: what is too little to find by subtracting, and to solve with.
CANCELLED, LEAST_PAIRS = 1e-3, 1e-5


@dataclass(frozen=True)
class Spot:
    """The arguments of `Holdem`, each in one spelling. `checked` makes one from a user's."""

    board: str
    ranges: tuple[str, ...]
    pot: int
    stack: int
    bets: Texts
    raises: Texts
    max_raises: int | None
    isomorphism: bool
    compress: bool
    locks: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @classmethod
    def checked(
        cls, board: object, ranges: object, pot: object, stack: object, bets: object,
        raises: object, max_raises: object, isomorphism: object, compress: object,
    ) -> Self:  # fmt: skip
        """The spot, if its settings have the right form. The rest is checked as it is derived."""
        cards = parse_cards(board)
        if not FLOP <= len(cards) <= RIVER:
            raise GameError(f"a board has 3, 4 or 5 cards, but {brief(board)} has {len(cards)}")
        if not isinstance(ranges, tuple | list) or len(ranges) != 2:
            raise GameError("ranges must be a pair: (out of position, in position)")
        for name, switch in (("isomorphism", isomorphism), ("compress", compress)):
            if switch not in (True, False):
                raise GameError(f"{name} is true or false, not {brief(switch)}")
        streets = STREETS[len(cards) - FLOP :]
        return cls(
            spell(cards),
            tuple(ranges),
            whole("pot", pot, 1, MAX_CHIPS),
            whole("stack", stack, 0, MAX_CHIPS),
            size_texts(bets, "bets", streets),
            size_texts(raises, "raises", streets),
            None if max_raises is None else whole("max_raises", max_raises, 0),
            bool(isomorphism),
            bool(compress),
        )

    def locked(self, locks: Locks) -> Self:
        """This spot with more locks. Of two on the same hands, the later holds."""
        more = parse_locks(self.start, self.weights, locks)
        return replace(self, locks=as_data([*self.parsed_locks, *more]))

    def holds(self, player: int, cards: Sequence[int]) -> np.ndarray:
        """For each of the 1,326 hands, whether the player may hold it on this board."""
        return (self.weights[player] > 0) & (MASKS & mask(cards) == 0)

    @cached_property
    def cards(self) -> tuple[int, ...]:
        """The board."""
        return parse_cards(self.board)

    @cached_property
    def weights(self) -> np.ndarray:
        """[player, hand], over the 1,326 hands. Those that clash with the board have none."""
        weights = np.array([self._range(*pair) for pair in zip(PLAYERS, self.ranges, strict=True)])
        weights.flags.writeable = False
        return weights

    @cached_property
    def pairs(self) -> float:
        """The total weight of the pairs of hands that share no card."""
        return _pair_weight(*self.weights)

    @cached_property
    def start(self) -> Position:
        """The root of the betting tree, from which lines are followed."""
        sizes = parse_all_sizes(self.bets, "bets"), parse_all_sizes(self.raises, "raises")
        root = grow(Limits(self.pot, self.stack, list(map(Round, *sizes)), self.max_raises))
        return Position((), root, self.cards)

    @cached_property
    def parsed_locks(self) -> list[Lock]:
        """The locks, widest first."""
        return parse_locks(self.start, self.weights, self.locks)

    @cached_property
    def symmetries(self) -> list[int]:
        """The swaps of suits that change nothing: none, if a lock tells apart any that would."""
        useful = self.isomorphism and len(self.cards) < RIVER
        swaps = symmetries(self.cards, self.weights) if useful else [0]
        kept = all(lock.keeps(at, len(self.cards)) for lock in self.parsed_locks for at in swaps)
        return swaps if kept else [0]

    def _range(self, player: str, text: str) -> np.ndarray:
        try:
            weights = parse_range(text)
        except HedgerowError as error:
            raise type(error)(f"the {player} range: {error}") from None
        if not weights.any():
            raise GameError(f"the {player} range is empty")
        weights[MASKS & mask(self.cards) != 0] = 0
        if not weights.any():
            raise GameError(f"the {player} range is empty once the board {self.board} is removed")
        return weights


def _pair_weight(first: np.ndarray, second: np.ndarray) -> float:
    """The total weight of the pairs of hands that share no card, if there is enough of it."""
    holding = [
        np.bincount(HANDS.ravel(), weights.repeat(2), len(DECK)) for weights in (first, second)
    ]
    every = first.sum() * second.sum()
    total = every - holding[0] @ holding[1] + first @ second
    if total < CANCELLED * every:  # The subtraction has lost digits, and may hide a true zero.
        total = first @ (MASKS[:, None] & MASKS == 0) @ second
    if total == 0:
        raise GameError("the ranges block each other: every pair of hands shares a card")
    # Card removal subtracts, in float32, so what is left must not be lost in what is taken.
    if total < LEAST_PAIRS * every:
        raise GameError(
            "the ranges block each other but for hands of tiny weight: leave out the blocked hands"
        )
    return float(total)
