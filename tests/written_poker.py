"""Hold'em written out as an ordinary tree, with an evaluator that is not ours."""

from functools import cache

import numpy as np
import treys

import hedgerow as hr
from hedgerow.games import Chance, Decision, Payoff, Rules
from hedgerow.games.poker.cards.deck import CARDS, HANDS, spell
from hedgerow.games.poker.cards.ranges import parse_range

EVALUATOR = treys.Evaluator()


def rank(cards):
    """Higher is better, by an evaluator that is not ours."""
    return -EVALUATOR.evaluate([], [treys.Card.new(card) for card in cards])


def split(text):
    return [text[at : at + 2] for at in range(0, len(text), 2)]


def held(text):
    weights = parse_range(text)
    return {spell(HANDS[at]): weights[at] for at in np.flatnonzero(weights)}


@cache
def best_five(cards):
    return rank(cards)


class WrittenOut(Rules):
    """A flop or a turn as an ordinary tree: a pot of 10, 10 behind, and the only bet all-in."""

    def __init__(self, board, ranges):
        self.board = split(board)
        pairs = {
            (first, second): p * q
            for first, p in held(ranges[0]).items()
            for second, q in held(ranges[1]).items()
            if len({*split(first + second), *self.board}) == 4 + len(self.board)
        }
        self.pairs = {pair: weight / sum(pairs.values()) for pair, weight in pairs.items()}

    def turn(self, state):
        if not state:
            return Chance(self.pairs)
        hands, *line = state
        dealt = [step for step in line if step in CARDS]
        board, street = self.board + dealt, line[line.index(dealt[-1]) + 1 :] if dealt else line
        if "fold" in line:
            return Payoff(0 if len(street) % 2 else 10)
        if "call" in line or street == ["check", "check"]:
            if len(board) < 5:
                deck = [card for card in CARDS if card not in board + split("".join(hands))]
                return Chance(dict.fromkeys(deck, 1 / len(deck)))
            first, second = (best_five(frozenset(board + split(hand))) for hand in hands)
            return Payoff(5 + np.sign(first - second) * (15 if "call" in line else 5))
        actions = ["fold", "call"] if "allin 10" in street else ["check", "allin 10"]
        return Decision(
            len(street) % 2, f"{hands[len(street) % 2]}: {', '.join(line)}".rstrip(": "), actions
        )


def copies(tree, strategies):
    """A spot's strategies as those of its ordinary tree."""
    mixes = [strategy.to_dict() for strategy in strategies]
    return [
        tree.strategy(p, {name: mixes[p][name] for name in tree.spaces[p].names}) for p in (0, 1)
    ]


@cache
def ordinary_tree(board, ranges):
    return hr.load(WrittenOut(board, ranges))
