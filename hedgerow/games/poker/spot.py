"""A hold'em spot as a game."""

import copy
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.errors import GameError, HedgerowError, StrategyError, TooLargeError, brief, whole
from hedgerow.games.game import Game
from hedgerow.games.poker.betting import tree as betting
from hedgerow.games.poker.betting.sizes import PLAYERS, STREETS, parse_all_sizes, size_texts
from hedgerow.games.poker.cards.boards import deal_boards, symmetries
from hedgerow.games.poker.cards.deck import HANDS, MASKS, mask, parse_cards, spell
from hedgerow.games.poker.cards.ranges import parse_range
from hedgerow.games.poker.cards.strength import equities
from hedgerow.games.poker.kernels.layout import (
    count_hands,
    lay_out_hands,
    lay_out_lines,
    lay_out_route,
)
from hedgerow.games.poker.kernels.response import Judge, judging_walk
from hedgerow.games.poker.kernels.walk import VALUES, Tree
from hedgerow.games.poker.kernels.workspace import Plan, Workspace, plan_walks
from hedgerow.games.poker.locks import lay_out_locks, parse_locks, write_locks
from hedgerow.games.poker.situation import Situation, first_street_table
from hedgerow.games.poker.strategy import HoldemStrategy
from hedgerow.runtime.resources import available_memory
from hedgerow.runtime.threads import thread_count

# A thread repays the cost of waking it once it has this many numbers of strategy to walk.
THREAD_SHARE = 150_000


class Holdem(Game):
    """Heads-up no-limit hold'em from a flop, turn or river, with no abstraction of the cards.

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

    Attributes:
        weights: [player, hand], over the 1,326 hands. Those that clash with the board have none.
    """

    kind = "holdem"

    def __init__(
        self,
        board: str,
        ranges: tuple[str, str],
        pot: int,
        stack: int,
        bets: Any = "50%,100%",
        raises: Any = "3x",
        *,
        max_raises: int | None = None,
        isomorphism: bool = True,
    ) -> None:
        self.cards = parse_cards(board)
        if not 3 <= len(self.cards) <= 5:
            raise GameError(
                f"a board has 3, 4 or 5 cards, but {brief(board)} has {len(self.cards)}"
            )
        self.board = spell(self.cards)
        self.name = f"hold'em on {self.board}"
        self.pot, self.stack = whole("pot", pot, 1, 10**12), whole("stack", stack, 0, 10**12)
        self.payoff_range = (-float(self.stack), float(self.pot + self.stack))
        if not isinstance(ranges, tuple | list) or len(ranges) != 2:
            raise GameError("ranges must be a pair: (out of position, in position)")
        self.weights = np.array([self._range(*pair) for pair in zip(PLAYERS, ranges, strict=True)])
        self.pairs = _pair_weight(*self.weights)

        streets = STREETS[len(self.cards) - 3 :]
        texts = {"bets": size_texts(bets, "bets", streets)}
        texts["raises"] = size_texts(raises, "raises", streets)
        sizes = [parse_all_sizes(texts[what], what) for what in texts]
        cap = None if max_raises is None else whole("max_raises", max_raises, 0)
        self.streets = betting.build(betting.Limits(self.pot, self.stack, sizes[0], sizes[1], cap))
        suit_swaps = symmetries(self.cards, self.weights) if isomorphism else [0]
        self.boards = deal_boards(self.cards, suit_swaps)
        self.description = {
            "board": self.board,
            "ranges": list(ranges),
            "pot": self.pot,
            "stack": self.stack,
            **texts,
            "max_raises": cap,
            "isomorphism": bool(isomorphism),
        }
        self.locks: list[Any] = []
        self.base = self
        self.threads: int | None = None
        self._plans: dict[int, Plan] = {}

    @property
    def hands(self) -> tuple[list[str], list[str]]:
        """Each player's possible hands."""
        first, second = ([spell(hand) for hand in HANDS[held > 0]] for held in self.weights)
        return first, second

    @cached_property
    def equity(self) -> float:
        """Player 0's share of the pot if the hands were shown down with no more betting."""
        shares, fits = equities(self.cards, *map(np.flatnonzero, self.weights))
        first, second = (held[held > 0] for held in self.weights)
        return float(first @ (shares * fits) @ second / self.pairs)

    @property
    def default_gap(self) -> float:
        return 0.005 * self.pot

    @property
    def rounding(self) -> float:
        return 1e-7 * self.pot

    @cached_property
    def route(self) -> Any:
        """The tree of boards, which settles the size of a strategy."""
        return lay_out_route(self.boards, self.streets, self._counts)

    def memory(self, slots: int = 1) -> int:
        """The bytes of regrets and averages that solving takes. Nothing large is allocated."""
        return int(4 * (slots + 1) * self.route.start[-1].sum())

    def check_memory(self, needed: int) -> None:
        """Refuse to allocate more bytes than there are."""
        if needed > 10**6 and needed > (free := available_memory()):
            raise TooLargeError(
                f"{self.name} needs {needed / 1e9:,.2f} GB, and {free / 1e9:,.2f} GB are free: use "
                "fewer bet sizes or narrower ranges, set max_raises, or start from a later street"
            )

    @cached_property
    def tree(self) -> Tree:
        """The arrays that kernels walk."""
        hands = lay_out_hands(self.boards, self.weights, self._counts)
        weights = np.take_along_axis(np.pad(self.weights, ((0, 0), (0, 1))), hands.hand[0], axis=1)
        lines = lay_out_lines(self.streets, self.pot)
        return Tree(lines, hands, self.route, weights, lay_out_locks(self, hands))

    def plan(self) -> Plan:
        """How walks are laid out and shared among the threads."""
        threads = thread_count(self.threads)
        if self.threads is None:
            threads = min(threads, max(1, int(self.route.start[-1].sum()) // THREAD_SHARE))
        if threads not in self._plans:
            self._plans[threads] = plan_walks(self.tree, threads)
        return self._plans[threads]

    def strategy(self, player: int, given: Any = None) -> HoldemStrategy:
        size = int(self.route.start[-1, player])
        if given is None:
            self.check_memory(4 * size)
            return HoldemStrategy(self, player, np.zeros(size, np.float32))
        if not isinstance(given, HoldemStrategy) or given.player != player:
            raise StrategyError(f"expected player {player}'s strategy from a solution of this spot")
        mine, theirs = (
            {**game.description, "isomorphism": None, "ranges": game.weights.tolist()}
            for game in (self, given.game)
        )
        for other in (key for key in mine if mine[key] != theirs[key]):
            raise StrategyError(f"the strategy is for a spot that differs in its {other}")
        return given

    def restore_strategy(self, player: int, record: np.ndarray) -> HoldemStrategy:
        """The strategy whose `record` this is."""
        if record.dtype != np.float32 or record.shape != (self.route.start[-1, player],):
            raise ValueError("a strategy does not fit its game")
        if not 0 <= record.min(initial=0) <= record.max(initial=0) < np.inf:
            raise ValueError("a strategy has a weight that is negative or not finite")
        return HoldemStrategy(self, player, record)

    def expected(self, row: HoldemStrategy, column: HoldemStrategy) -> float:
        return self._value(0, Judge((row.weights, column.weights), False, False))

    def guarantee(self, strategy: HoldemStrategy) -> float:
        judge = Judge((strategy.weights, strategy.weights), True, False)
        return self._home(strategy)._value(1 - strategy.player, judge)

    def reply(self, strategy: HoldemStrategy) -> HoldemStrategy:
        home = self._home(strategy)
        reply = home.strategy(1 - strategy.player)
        pair = reply.weights, strategy.weights
        home._value(reply.player, Judge(pair if strategy.player else pair[::-1], True, True))
        return reply

    def situation(self, strategies: Any, line: Any) -> Situation:
        """The decision after a line of actions and cards."""
        return Situation(strategies, line)

    def table(self, row: HoldemStrategy, column: HoldemStrategy) -> dict[str, Any]:
        return first_street_table((row, column))

    def lock(self, locks: Any) -> "Holdem":
        """Locks that tell suits apart switch isomorphism off, since it would no longer hold."""
        parsed, symmetric = parse_locks(self, locks)
        if not symmetric and len(self.boards[0].symmetries) > 1 and len(self.boards) > 1:
            return self.restore({**self.description, "isomorphism": False}).lock(locks)
        locked = copy.copy(self)
        locked.__dict__.pop("tree", None)
        locked.locks, locked.base = parsed, self
        return locked

    def unlock(self, strategy: HoldemStrategy) -> HoldemStrategy:
        write_locks(self.tree, strategy)
        return HoldemStrategy(self.base, strategy.player, strategy.weights)

    def on_threads(self, threads: int | None) -> "Holdem":
        """The same spot, judged on this many threads."""
        twin = copy.copy(self)
        twin.threads = threads
        return twin

    def describe(self) -> str:
        first, second = np.count_nonzero(self.weights, axis=1)
        return f"pot {self.pot:,}, stack {self.stack:,}, {first:,} v {second:,} hands"

    def record(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.description}

    @classmethod
    def restore(cls, record: dict[str, Any]) -> "Holdem":
        return cls(**{key: value for key, value in record.items() if key != "kind"})

    @cached_property
    def _counts(self) -> np.ndarray:
        return count_hands(self.boards, self.weights)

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

    def _home(self, strategy: HoldemStrategy) -> "Holdem":
        """This spot, or its twin in whose layout of boards the strategy is."""
        return self if len(strategy.game.boards) == len(self.boards) else strategy.game

    def _value(self, player: int, judge: Judge) -> float:
        workspace = Workspace(self.tree, self.plan(), np.float64)
        workspace.walk(judging_walk, judge, player)
        won = float((workspace.region(0, VALUES)[0] * self.tree.weights[player]).sum()) / self.pairs
        return self.pot / 2 + (-won if player else won)


def _pair_weight(first: np.ndarray, second: np.ndarray) -> float:
    """The total weight of the pairs of hands that share no card, if there is enough of it."""
    holding = [np.bincount(HANDS.ravel(), weights.repeat(2), 52) for weights in (first, second)]
    every = first.sum() * second.sum()
    total = every - holding[0] @ holding[1] + first @ second
    if total < 1e-3 * every:  # The subtraction has lost digits, and may hide a true zero.
        total = first @ (MASKS[:, None] & MASKS == 0) @ second
    if total == 0:
        raise GameError("the ranges block each other: every pair of hands shares a card")
    # Card removal subtracts, in float32, so what is left must not be lost in what is taken.
    if total < 1e-5 * every:
        raise GameError(
            "the ranges block each other but for hands of tiny weight: leave out the blocked hands"
        )
    return float(total)
