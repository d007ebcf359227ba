"""Locks in hold'em. The key "check" holds a whole range there, and "AA,KK: check" part of it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from hedgerow.errors import StrategyError, brief
from hedgerow.games.poker.cards.boards import symmetries
from hedgerow.games.poker.cards.deck import HANDS, MASKS, mask
from hedgerow.games.poker.cards.ranges import parse_range
from hedgerow.games.poker.kernels.layout import Hands
from hedgerow.games.poker.kernels.walk import Locks, Tree
from hedgerow.games.poker.lines import Position, find_action, follow_to_decision, place
from hedgerow.games.sequence.locks import check_locks, locked_mix


class Lock(NamedTuple):
    """The hands (a mask over all 1,326) that must play `mix` at a decision."""

    position: Position
    hands: np.ndarray
    mix: np.ndarray


def parse_locks(spot: Any, locks: Any) -> tuple[list[Lock], bool]:
    """The locks, widest first, and whether they treat alike all the suits that the spot does."""
    parsed, symmetric = [], True
    for key, given in check_locks(locks).items():
        text, colon, line = key.rpartition(":") if isinstance(key, str) else ("", "", key)
        if not isinstance(line, str | tuple):
            raise StrategyError(
                f"a lock's key is a line such as 'check, bet 100', not {brief(key)}"
            )
        position = follow_to_decision(spot, line)
        node, where = position.node, place(position.line)
        hands = parse_range(text) > 0 if colon else np.ones(len(HANDS), bool)
        if not spot.weights[node.player][hands & (MASKS & mask(position.cards) == 0)].any():
            raise StrategyError(f"player {node.player} cannot hold {brief(text)} {where}")
        given = {given: 1} if isinstance(given, str) else given
        if isinstance(given, Mapping):
            given = {find_action(node, action, where): chance for action, chance in given.items()}
        mix = locked_mix(given, list(node.children), brief(key))
        if len(mix) > 1:
            parsed.append(Lock(position, hands, mix))
        kept = set(position.board.symmetries) & set(symmetries(spot.cards, hands[None]))
        symmetric &= kept == set(spot.boards[0].symmetries)
    return sorted(parsed, key=lambda lock: -lock.hands.sum()), symmetric


def lay_out_locks(spot: Any, hands: Hands) -> Locks:
    """The spot's locks as arrays."""
    blocks: dict[int, np.ndarray] = {}
    for position, locked, mix in spot.locks:
        player = position.node.player
        start, stride = position.block(spot, hands.held)
        block = blocks.setdefault(2 * start + player, np.full((len(mix), stride), -1, np.float32))
        block[:, np.flatnonzero(locked[position.hands(hands, player)])] = mix[:, None]
    keys = sorted(blocks)
    starts = np.cumsum([0, *(blocks[key].size for key in keys)])
    flat = np.concatenate([np.zeros(0, np.float32), *(blocks[key].ravel() for key in keys)])
    return Locks(np.array(keys, np.int64), starts, flat)


def write_locks(tree: Tree, strategy: Any) -> None:
    """Put the locks into a strategy's own weights."""
    keys, starts, blocks = tree.locks
    for key, start, stop in zip(keys, starts, starts[1:], strict=False):
        if key % 2 == strategy.player:
            fixed = blocks[start:stop]
            np.copyto(strategy.weights[key // 2 :][: len(fixed)], fixed, where=fixed >= 0)
