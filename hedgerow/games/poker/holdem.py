"""A hold'em spot as a game."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Self

import numpy as np

from hedgerow.errors import StrategyError
from hedgerow.files.archive import Record, digest
from hedgerow.games.game import Savable, Table, ZeroSum, joined
from hedgerow.games.mixes import Locks
from hedgerow.games.poker.betting.tree import lines_of_street
from hedgerow.games.poker.cards.deck import HANDS, spell
from hedgerow.games.poker.cards.strength import equities
from hedgerow.games.poker.judge import Judge, finest
from hedgerow.games.poker.layout import Layout
from hedgerow.games.poker.lines import Line
from hedgerow.games.poker.situation import Situation
from hedgerow.games.poker.spot import Spot
from hedgerow.games.poker.storage import Storage, first_storage
from hedgerow.games.poker.strategy import HoldemStrategy, check_listable

# As shares of the pot: the gap to aim for by default, and the gap that float32 cannot get under.
DEFAULT_GAP, ROUNDING = 0.005, 1e-7
# The settings that must be the same, beside the ranges, for a strategy to fit a spot.
SHAPE = ("board", "pot", "stack", "bets", "raises", "max_raises")


class Holdem(ZeroSum[HoldemStrategy], Savable[HoldemStrategy]):
    """Heads-up no-limit hold'em from a flop, turn or river, judged hand by hand in the real game.

    Player 0 is out of position. The value is their expected share of the starting pot.

    Args:
        board: Three to five cards, such as "Td9d6h".
        ranges: (out of position, in position), each such as "TT+,AQs+,AQo:0.25".
        pot: The chips in the middle.
        stack: The chips that each player has behind.
        bets, raises: Sizes such as "50%,100%,allin" and "3x". To vary them, give a mapping from
            "flop", "turn" and "river", or from "oop" and "ip", or one inside the other.
        max_raises: The most raises on one street. By default there is no cap.
        isomorphism: Whether to solve only one of the next cards that differ by a swap of suits.
        compress: Whether the solver of a large spot may start with its river hands pooled and its
            numbers in 16 bits. The bounds are those of the real game either way.
        locks: Decisions to hold fixed, as for `lock`.

    Attributes:
        spot: All of these settings, as data.
        weights: [player, hand], over the 1,326 hands. Those that clash with the board have none.
    """

    kind = "holdem"

    def __init__(
        self,
        board: str,
        ranges: tuple[str, str],
        pot: int,
        stack: int,
        bets: object = "50%,100%",
        raises: object = "3x",
        *,
        max_raises: int | None = None,
        isomorphism: bool = True,
        compress: bool = True,
        locks: Locks | None = None,
    ) -> None:
        spot = Spot.checked(
            board, ranges, pot, stack, bets, raises, max_raises, isomorphism, compress
        )
        self.spot = spot = spot if locks is None else spot.locked(locks)
        self.board, self.pot, self.stack = spot.board, spot.pot, spot.stack
        self.weights, self.pairs, self.start = spot.weights, spot.pairs, spot.start
        self.name, self.total = f"hold'em on {spot.board}", float(spot.pot)
        self.payoff_range = (-float(spot.stack), float(spot.pot + spot.stack))

    @property
    def hands(self) -> tuple[list[str], list[str]]:
        """Each player's possible hands."""
        first, second = ([spell(hand) for hand in HANDS[held > 0]] for held in self.weights)
        return first, second

    @cached_property
    def equity(self) -> float:
        """Player 0's share of the pot if the hands were shown down with no more betting."""
        shares, fits = equities(self.spot.cards, *map(np.flatnonzero, self.weights))
        first, second = (held[held > 0] for held in self.weights)
        return float(first @ (shares * fits) @ second / self.pairs)

    @cached_property
    def layout(self) -> Layout:
        """The real game, as arrays."""
        return Layout(self.spot)

    @property
    def storage(self) -> Storage:
        """How a solve starts out keeping its numbers."""
        return first_storage(self.layout)

    @property
    def default_gap(self) -> float:
        return DEFAULT_GAP * self.pot

    @property
    def rounding(self) -> float:
        return ROUNDING * self.pot

    def memory(self) -> int:
        return self.storage.planned_memory(slots=1)

    def describe(self) -> str:
        first, second = np.count_nonzero(self.weights, axis=1)
        return f"pot {self.pot:,}, stack {self.stack:,}, {first:,} v {second:,} hands"

    def strategy(self, player: int, given: object = None) -> HoldemStrategy:
        if given is None:
            return self._blank(self.storage, player)
        if not isinstance(given, HoldemStrategy) or given.player != player:
            raise StrategyError(f"expected player {player}'s strategy from a solution of this spot")
        if (theirs := given.layout.spot) is not self.spot:
            other = [key for key in SHAPE if getattr(theirs, key) != getattr(self.spot, key)]
            if other := other or ["ranges"] * (not np.array_equal(theirs.weights, self.weights)):
                raise StrategyError(f"the strategy is for a spot that differs in its {other[0]}")
        return given

    def expected(self, row: HoldemStrategy, column: HoldemStrategy) -> float:
        return Judge(self.layout, self._own((row, column))).value(0)

    def guarantee(self, strategy: HoldemStrategy) -> float:
        return Judge(self.layout, [self.strategy(strategy.player, strategy)]).value(
            1 - strategy.player
        )

    def reply(self, strategy: HoldemStrategy) -> HoldemStrategy:
        given = [self.strategy(strategy.player, strategy)]
        layout = finest(self.layout, given)
        if layout is not self.layout:
            layout = Layout(replace(self.spot, isomorphism=False))
        reply = self._blank(Storage(layout, strategy.weights.itemsize == 2), 1 - strategy.player)
        Judge(self.layout, given).value(reply.player, reply.weights)
        return reply

    def situation(self, profile: Sequence[HoldemStrategy], line: Line) -> Situation:
        return Situation(self.layout, self._own(profile), self.start.decision(line))

    def table(self, *profile: HoldemStrategy) -> Table:
        """The first street's rows."""
        lines = lines_of_street(self.start.node)
        return joined([self.situation(profile, line).table() for _, line in lines])

    def tables(self, *profile: HoldemStrategy) -> Iterator[Table]:
        self.check_listable()
        own = self._own(profile)
        return (Situation(self.layout, own, here).table() for here in self.start.decisions())

    def check_listable(self) -> None:
        check_listable(self.layout)

    def lock(self, locks: Locks) -> Self:
        """The spot with these locks as well. Those that tell suits apart switch isomorphism off."""
        return self.restore(asdict(self.spot.locked(locks)))

    def record(self) -> Record:
        return {"kind": self.kind, **asdict(self.spot)}

    @classmethod
    def restore(cls, record: Record) -> Self:
        return cls(**{key: value for key, value in record.items() if key != "kind"})

    def identity(self) -> str:
        return digest(self.record() | {"ranges": self.weights, "compress": None})

    def record_strategy(self, strategy: HoldemStrategy) -> Record:
        spot, pooled = strategy.layout.spot, strategy.layout.pooled
        about = {"isomorphism": spot.isomorphism, "locks": spot.locks, "pooled": pooled}
        return about | {"weights": strategy.weights}

    def restore_strategy(self, player: int, record: Record) -> HoldemStrategy:
        spot = replace(self.spot, isomorphism=bool(record["isomorphism"]), locks=record["locks"])
        real = self.layout if spot == self.spot else Layout(spot)
        strategy = HoldemStrategy(real.pooling(record["pooled"]), player, record["weights"])
        if not strategy.is_sound():
            raise ValueError("a strategy does not fit its game")
        return strategy

    def _own(self, profile: Sequence[HoldemStrategy]) -> list[HoldemStrategy]:
        """Kernels trust a strategy's shape, so each is checked on its way to them."""
        return [self.strategy(player, strategy) for player, strategy in enumerate(profile)]

    def _blank(self, storage: Storage, player: int) -> HoldemStrategy:
        storage.check_memory(storage.numbers_bytes(slots=0) // 2)
        weights: np.ndarray = np.zeros(storage.layout.sizes[player], storage.formats[1])
        return HoldemStrategy(storage.layout, player, weights)
