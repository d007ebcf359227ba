"""A hold'em strategy."""

from typing import Any

import numpy as np

from hedgerow.errors import StrategyError, UnknownNameError, brief
from hedgerow.games.poker.cards.deck import HAND_OF, parse_cards
from hedgerow.games.poker.lines import Position, follow_to_decision, place
from hedgerow.games.sequence.strategy import draw


class HoldemStrategy:
    """One player's strategy. Look up a hand and a line: `strategy["AhKh: check, bet 100"]`.

    Attributes:
        weights: float32 blocks [sequence, hand], board after board. Each hand plays in proportion
            to its weights at a decision, or evenly if all are zero.
    """

    def __init__(self, game: Any, player: int, weights: np.ndarray) -> None:
        self.game, self.player, self.weights = game, player, weights
        # What `Situation` has worked out about the last few boards.
        self.notes: dict[Any, Any] = {}

    def frequencies(self, position: Position) -> np.ndarray:
        """[position of hand, action] at one of this player's decisions."""
        count, actions = self.game.tree.hands.held, len(position.node.children)
        hands = count[position.board.number, self.player]
        if actions == 1:
            return np.ones((hands, 1))
        start, stride = position.block(self.game, count)
        block = self.weights[start : start + actions * stride].reshape(actions, stride)
        weights = block[:, :hands].T.astype(np.float64)
        weights[~weights.any(axis=1)] = 1
        return weights / weights.sum(axis=1, keepdims=True)

    def __getitem__(self, infoset: str) -> dict[str, float]:
        hand, _, line = str(infoset).partition(":")
        position, cards = follow_to_decision(self.game, line), parse_cards(hand)
        if position.node.player != self.player:
            raise StrategyError(f"it is not player {self.player}'s turn {place(position.line)}")
        hands = position.hands(self.game.tree.hands, self.player)
        if len(cards) != 2 or HAND_OF[cards] not in hands:
            raise UnknownNameError(f"player {self.player} cannot hold {brief(hand)} there")
        chances = self.frequencies(position)[hands == HAND_OF[cards]][0]
        return dict(zip(position.node.children, chances.tolist(), strict=True))

    def sample(self, infoset: str, seed: Any = None) -> str:
        """Draw an action. `seed` is a number or a `numpy.random.Generator`."""
        return draw(self[infoset], seed)

    def record(self) -> np.ndarray:
        """What the game's `restore_strategy` needs."""
        return self.weights

    def __repr__(self) -> str:
        return f"<player {self.player}'s strategy in {self.game.name}>"
