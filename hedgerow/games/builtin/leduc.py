"""Leduc hold'em."""

from typing import NamedTuple

import numpy as np

from hedgerow.errors import whole
from hedgerow.games.rules.turns import Chance, Deal, Decision, Payoff, Rules, Turn


class State(NamedTuple):
    """`line` is every move so far, `betting` this round's, and `stakes` the chips put in."""

    line: tuple[str, ...] = ()
    betting: tuple[str, ...] = ()
    board: int | None = None
    stakes: tuple[int, int] = (1, 1)


class Leduc(Rules):
    """Two cards of each rank. Each antes 1 and is dealt one; a board card follows the first round.

    Bets are 2 and then 4, with one raise a round. A pair with the board wins, else the higher card.
    Suits never matter, so they are merged.
    """

    name = "leduc"

    def __init__(self, ranks: int = 3) -> None:
        ranks = whole("ranks", ranks, 2, 200)
        self.name = "leduc" if ranks == 3 else f"leduc(ranks={ranks})"
        deck = "23456789TJQK" if ranks < 13 else "23456789TJQKA"
        self.cards = tuple(deck[-ranks:] if ranks <= 13 else map(str, range(1, ranks + 1)))
        mine, yours = np.indices((ranks, ranks))
        ways = 2 * (2 - (mine == yours))
        self.deal = Deal((self.cards, self.cards), ways / ways.sum())
        self.boards, self.winner = {}, []
        for board, card in enumerate(self.cards):
            paired = [(hand == board).astype(int) for hand in (mine, yours)]
            self.boards[card] = (2 - paired[0] - paired[1]) / (2 * ranks - 2)
            self.winner.append(np.sign(mine - yours + ranks * (paired[0] - paired[1])))

    def start(self) -> State:
        return State()

    def turn(self, state: State) -> Turn:
        line, betting, board, stakes = state
        player = len(betting) % 2
        if "fold" in betting:
            return Payoff(-stakes[0] if player else stakes[1])
        if "call" in betting or betting == ("check", "check"):
            return Chance(self.boards) if board is None else Payoff(stakes[0] * self.winner[board])
        actions: tuple[str, ...] = ("check", "bet")
        if "bet" in betting:
            actions = ("fold", "call") if "raise" in betting else ("fold", "call", "raise")
        return Decision(player, " ".join(line), actions)

    def after(self, state: State, move: str) -> State:
        line, betting, board, stakes = state
        if move in self.boards:
            return State((*line, f"/ {move}"), (), self.cards.index(move), stakes)
        if move in ("bet", "raise", "call"):
            stake = max(stakes) + (0 if move == "call" else 2 if board is None else 4)
            stakes = (stakes[0], stake) if len(betting) % 2 else (stake, stakes[1])
        return State((*line, move), (*betting, move), board, stakes)
