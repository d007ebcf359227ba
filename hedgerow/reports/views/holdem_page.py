"""A hold'em solution as a page's data: every decision of as many streets as fit."""

import base64
from collections.abc import Sequence

import numpy as np

from hedgerow.games.poker.betting.tree import DEAL, DECISION, Node, lines_of_street
from hedgerow.games.poker.cards.deck import CARDS, CLASS_OF, CLASSES, HANDS, spell
from hedgerow.games.poker.holdem import Holdem
from hedgerow.games.poker.situation import Situation
from hedgerow.games.poker.strategy import HoldemStrategy
from hedgerow.reports.poker import action_colours
from hedgerow.reports.views.plain import Moves
from hedgerow.runtime.resources import check_memory

MAX_BYTES, MAX_DECISIONS = 22_000_000, 8_000
# What a decision takes beside its arrays, and how many copies of the text a page is made through.
DECISION_BYTES, COPIES = 300, 5
# The memory for each pair of hands, in the tables of equity that are kept for the last few boards.
PAIR_BYTES = 170
# How 1 is written in 16 bits, as holdem.js reads it. The top value stands for no equity.
ONE, UNKNOWN = 65_000, 65_535
STREETS = {3: "flop", 4: "turn", 5: "river"}

# Nodes, each with its line.
Places = list[tuple[Node, tuple[str, ...]]]
ByBoard = dict[tuple[int, ...], Places]


def holdem_data(
    spot: Holdem, strategies: Sequence[HoldemStrategy], line: Moves
) -> dict[str, object]:
    """`nodes` has each decision by its line, with figures that are unpacked only when shown."""
    start = spot.start.follow(line)
    sizes = np.count_nonzero(spot.weights, axis=1)
    # The decisions that open a street, by the board that they are on.
    opening = {start.cards: [(start.node, start.line)]}
    if start.node.kind == DEAL:
        opening = _next_street(opening)
    nodes: dict[str, object] = {}
    hands: dict[str, list[int]] = {}
    streets: list[str] = []
    room, cut = MAX_BYTES, False
    while opening:
        # The betting is the same on every board, so one tells what the street will take.
        costs = [
            DECISION_BYTES + sizes[node.player] * (2 * len(node.children) + 10) * 4 / 3
            for node, _ in _decisions(next(iter(opening.values())))
        ]
        cost, count = len(opening) * sum(costs), len(opening) * len(costs)
        fits = cost <= room and len(nodes) + count <= MAX_DECISIONS
        if streets and not fits:
            break
        text = MAX_BYTES - room + min(cost, room)
        needed = COPIES * text + DECISION_BYTES * count + PAIR_BYTES * sizes.prod()
        check_memory(needed, f"the page of {spot.name}", "start it from a later line")
        decisions = {cards: _decisions(roots) for cards, roots in opening.items()}
        listed = [found for on_board in decisions.values() for found in on_board]
        if not fits:
            listed, cut = _shortest(listed, costs * len(opening)), True
        for node, steps in listed:
            here = spot.situation(strategies, steps)
            nodes[",".join(steps)] = _packed(here, node)
            hands.setdefault(f"{here.board}{here.player}", here.numbers.tolist())
        room -= cost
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


def _decisions(roots: Places) -> Places:
    return [found for root in roots for found in lines_of_street(*root)]


def _shortest(decisions: Places, costs: list[float]) -> Places:
    """The first street is always there. If it is too large itself, its longest lines go."""
    lengths = [len(steps) for _, steps in decisions]
    totals = np.bincount(lengths, np.maximum(costs, MAX_BYTES / MAX_DECISIONS)).cumsum()
    return [found for found in decisions if totals[len(found[1])] <= MAX_BYTES]


def _deals(decisions: Places) -> Places:
    """The nodes after these decisions at which a card comes, each with its line."""
    return [
        (child, (*steps, label))
        for node, steps in decisions
        for label, child in node.children.items()
        if _next(child) == DEAL
    ]


def _next_street(deals: ByBoard) -> ByBoard:
    return {
        (*cards, card): [(node.children[""], (*steps, CARDS[card])) for node, steps in found]
        for cards, found in deals.items()
        for card in range(len(CARDS))
        if found and card not in cards
    }


def _next(node: Node) -> str:
    """What happens at a node. With no chips left to bet, the cards to come are only a showdown."""
    return "showdown" if node.kind == DEAL and node.children[""].kind != DECISION else node.kind


def _packed(here: Situation, node: Node) -> dict[str, object]:
    """Arrays by hand, one after another: ev, then each frequency, equity, weight and share."""
    # A fourth root gives small weights their digits in 16 bits.
    fractions = [
        *here.frequencies.T,
        np.nan_to_num(here.equity, nan=UNKNOWN / ONE),
        here.weight**0.25,
        here.share**0.25,
    ]
    rounded = np.round(ONE * np.array(fractions)).astype("<u2")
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
