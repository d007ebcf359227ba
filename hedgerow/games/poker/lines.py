"""Following a line of actions and cards, as a player would say it."""

import re
from typing import Any, NamedTuple

import numpy as np

from hedgerow.errors import HedgerowError, StrategyError, brief
from hedgerow.games.poker.betting.tree import DEAL, DECISION, Node
from hedgerow.games.poker.cards.boards import CARD_MAPS, HAND_MAPS, Board
from hedgerow.games.poker.cards.deck import CARDS, HANDS, parse_cards
from hedgerow.games.poker.kernels.layout import Hands, padded


class Position(NamedTuple):
    """Where a line leads.

    Attributes:
        line: The line, spelt as Hedgerow spells it.
        cards: The board that was really dealt.
        board: The one that stands for it.
        real: For each hand on that one, the hand that it stands for.
    """

    line: tuple[str, ...]
    node: Node
    cards: tuple[int, ...]
    board: Board
    real: np.ndarray

    def hands(self, hands: Hands, player: int) -> np.ndarray:
        """The player's real hands, by position."""
        number = self.board.number
        return self.real[hands.hand[number, player, : hands.held[number, player]]]

    def block(self, spot: Any, count: np.ndarray) -> tuple[int, int]:
        """The decision's place and stride in its player's strategy."""
        number, player = self.board.number, self.node.player
        stride = int(padded.function(count[number, player]))
        row = self.node.first - spot.streets[spot.route.level[number]].entries
        return int(spot.route.start[number, player] + row * stride), stride


def split_line(line: Any) -> list[str]:
    """The steps of a line given as "check, bet 100", or as a sequence of such texts."""
    if isinstance(line, list | tuple):
        return [step for part in line for step in split_line(part)]
    return [step.strip() for step in str(line).split(",") if step.strip()]


def follow(spot: Any, line: Any) -> Position:
    """The position after a line."""
    node, board, cards = spot.streets[0].nodes[0], spot.boards[0], spot.cards
    card_map, hand_map = np.arange(52), np.arange(len(HANDS))
    steps: list[str] = []
    for step in split_line(line):
        if node.kind == DECISION:
            steps.append(find_action(node, step, place(steps)))
            node = node.children[steps[-1]]
        elif node.kind == DEAL:
            card = _next_card(step, cards, place(steps))
            representative, symmetry = board.representative(card_map[card])
            card_map, hand_map = CARD_MAPS[symmetry][card_map], HAND_MAPS[symmetry][hand_map]
            node, board, cards = node.children[""], board.children[representative], (*cards, card)
            steps.append(CARDS[card])
        else:
            raise StrategyError(f"the hand is over {place(steps)}, so {brief(step)} cannot follow")
    return Position(tuple(steps), node, cards, board, np.argsort(hand_map))


def follow_to_decision(spot: Any, line: Any) -> Position:
    """The position after a line, if someone is to act there."""
    position = follow(spot, line)
    if position.node.kind != DECISION:
        dealing = position.node.kind == DEAL
        why = "a card comes next: add it to the line" if dealing else "the hand is over"
        raise StrategyError(f"nobody is to act {place(position.line)}, since {why}")
    return position


def place(steps: Any) -> str:
    """A line, for a message."""
    return f"after {', '.join(steps)}" if steps else "at the start"


def find_action(node: Node, text: object, where: str) -> str:
    """The label of the action that `text` means. The amount may go where only one would fit."""
    said = re.fullmatch(r"([a-z]+?)(?:to)?(\d*)", re.sub(r"[\s_-]", "", str(text).lower()))
    verb, chips = said.groups() if said else ("", "")
    # An all-in may be called a bet or a raise, if its amount is given.
    shoving = chips and verb == ("raise" if "fold" in node.children else "bet")
    fits = []
    for label in node.children:
        word, _, amount = label.partition(" ")
        if (verb == word or (shoving and word == "allin")) and chips in ("", amount):
            fits.append(label)
    if len(fits) != 1:
        raise StrategyError(
            f"{brief(text)} is not an action {where}: choose from {', '.join(node.children)}"
        )
    return fits[0]


def _next_card(text: str, board: tuple[int, ...], where: str) -> int:
    try:
        (card,) = parse_cards(text)
    except (HedgerowError, ValueError):
        raise StrategyError(f"one card comes {where}, not {brief(text)}") from None
    if card in board:
        raise StrategyError(f"{CARDS[card]} is on the board already")
    return card
