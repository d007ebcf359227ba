"""A hold'em solution as a page's data: every decision of as many streets as fit."""

import base64
from typing import Any

import numpy as np

from hedgerow.games.poker.betting.tree import DEAL, DECISION
from hedgerow.games.poker.cards.deck import CARDS, CLASS_OF, CLASSES, HANDS, spell
from hedgerow.games.poker.lines import follow
from hedgerow.games.poker.situation import Situation, lines_of_street
from hedgerow.reports.poker import action_colours

MAX_BYTES, MAX_DECISIONS = 22_000_000, 8_000
STREETS = {3: "flop", 4: "turn", 5: "river"}


def holdem_data(solution: Any, line: Any) -> dict[str, Any]:
    """`nodes` has each decision by its line, with figures that are unpacked only when shown."""
    spot, start = solution.game, follow(solution.game, line)
    sizes = np.count_nonzero(spot.weights, axis=1)
    # The decisions that open a street, as (node, line), by the board that they are on.
    opening = {start.cards: [(start.node, start.line)]}
    if start.node.kind == DEAL:
        opening = _next_street(opening)
    nodes: dict[str, Any] = {}
    hands: dict[str, list[int]] = {}
    streets: list[str] = []
    room, cut = MAX_BYTES, False
    while opening:
        decisions = {
            cards: [found for root in roots for found in lines_of_street(*root)]
            for cards, roots in opening.items()
        }
        listed = [found for on_board in decisions.values() for found in on_board]
        costs = [
            300 + sizes[node.player] * (2 * len(node.children) + 10) * 4 / 3 for node, _ in listed
        ]
        if sum(costs) > room or len(nodes) + len(listed) > MAX_DECISIONS:
            if streets:
                break
            listed, cut = _shortest(listed, costs), True
        for node, steps in listed:
            here = Situation(solution.strategies, steps)
            nodes[",".join(steps)] = _packed(here, node)
            hands.setdefault(f"{here.board}{here.player}", here.numbers.tolist())
        room -= sum(costs)
        streets.append(STREETS[len(next(iter(opening)))])
        opening = _next_street({cards: _deals(found) for cards, found in decisions.items()})
    return {
        "start": start.line,
        "board": spell(start.cards),
        "next": _next(start.node),
        "streets": streets,
        "whole": not opening and not cut,
        "nodes": nodes,
        "hands": hands,
        "names": [spell(hand) for hand in HANDS.tolist()],
        "classOf": CLASS_OF.tolist(),
        "classes": CLASSES,
    }


def _shortest(decisions: list[Any], costs: list[float]) -> list[Any]:
    """The first street is always there. If it is too large itself, its longest lines go."""
    lengths = [len(steps) for _, steps in decisions]
    totals = np.bincount(lengths, np.maximum(costs, MAX_BYTES / MAX_DECISIONS)).cumsum()
    return [found for found in decisions if totals[len(found[1])] <= MAX_BYTES]


def _deals(decisions: list[Any]) -> list[Any]:
    """The nodes after these decisions at which a card comes, each with its line."""
    return [
        (child, (*steps, label))
        for node, steps in decisions
        for label, child in node.children.items()
        if _next(child) == DEAL
    ]


def _next_street(deals: dict[Any, Any]) -> dict[Any, Any]:
    return {
        (*cards, card): [(node.children[""], (*steps, CARDS[card])) for node, steps in found]
        for cards, found in deals.items()
        for card in range(52)
        if found and card not in cards
    }


def _next(node: Any) -> str:
    """What happens at a node. With no chips left to bet, the cards to come are only a showdown."""
    return "showdown" if node.kind == DEAL and node.children[""].kind != DECISION else node.kind


def _packed(here: Situation, node: Any) -> dict[str, Any]:
    """Arrays by hand, one after another: ev, then each frequency, equity, weight and share."""
    # A fourth root gives small weights their digits in 16 bits. The top value stands for no equity.
    fractions = [
        *here.frequencies.T,
        np.nan_to_num(here.equity, nan=65535 / 65000),
        here.weight**0.25,
        here.share**0.25,
    ]
    rounded = np.round(65000 * np.array(fractions)).astype("<u2")
    packed = here.ev.astype("<f4").tobytes() + rounded.tobytes()
    return {
        "player": here.player,
        "pot": here.pot,
        "reach": float(f"{here.reach:.4g}"),
        "actions": here.actions,
        "colours": action_colours(here.actions),
        "next": [_next(child) for child in node.children.values()],
        "packed": base64.b64encode(packed).decode(),
    }
