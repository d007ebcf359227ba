"""One pass over a spot: the other player's reach goes down, and one player's values come up.

The operator is never formed. Each board is finished while it is in cache, in a workspace that the
next board reuses. What happens at a decision is left to a visitor, which supplies `play` and
`back_up`: best responses are one visitor, and the CFR engine is another.
"""

from typing import Any, NamedTuple

import numpy as np

from hedgerow.games.poker.kernels.layout import HANDS_WIDE, Hands, Lines, Route, padded
from hedgerow.games.poker.kernels.sweep import add_leaves, row_of
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.lanes import where
from hedgerow.runtime.rows import gather, rows

# A level's regions of the workspace. SUMS collect its next cards' values, and SPARE is anyone's.
REACH, VALUES, SUMS, SPARE = range(4)


class Locks(NamedTuple):
    """Fixed strategies, as blocks [action, hand] that are negative for a hand left free.

    Attributes:
        keys: In order, twice the place of each locked decision, plus its player.
        starts: Where each one's block starts in `blocks`.
    """

    keys: np.ndarray
    starts: np.ndarray
    blocks: np.ndarray


class Tree(NamedTuple):
    """All that a walk reads. `weights` are the first board's, [player, position]."""

    lines: Lines
    hands: Hands
    route: Route
    weights: np.ndarray
    locks: Locks


class Tile(NamedTuple):
    """Eight hands at one decision.

    In a strategy's array, the decision's block starts at `place`, and has rows of `stride`. The
    hands start at `hand`. `lock` is where its block starts among the locks, or -1.
    """

    player: int
    place: int
    stride: int
    hand: int
    lock: int


def play(visitor: Any, locks: Locks, tile: Tile, reach: Any, after: Any) -> None:
    """At the other player's decision: set each action's row of `after` to its share of `reach`."""


def back_up(visitor: Any, locks: Locks, tile: Tile, values: Any, spare: Any) -> Any:
    """At the player's own decision: its value, given each action's. `spare` has a row for each."""


@kernel(inline=True)
def block_of(array: np.ndarray, tile: Tile, actions: int, slots: int) -> Any:
    """A tile's rows in an array that has `slots` numbers for each one of a strategy's."""
    return rows(array, slots * tile.place + tile.hand, slots * actions, tile.stride, HANDS_WIDE)


@kernel(inline=True)
def apply_lock(locks: Locks, tile: Tile, strategy: Any) -> None:
    """Overwrite the strategy of any locked hands."""
    if tile.lock >= 0:
        fixed = rows(locks.blocks, tile.lock + tile.hand, len(strategy), tile.stride, HANDS_WIDE)
        for action in range(len(strategy)):
            chosen = strategy[action]
            strategy[action] = fixed[action]
            strategy[action] = where(strategy[action] < 0.0, chosen, strategy[action])


@kernel
def walk(
    tree: Tree, visitor: Any, player: int, tour: np.ndarray, room: np.ndarray, regions: np.ndarray
) -> None:
    """Follow part of the tour. `regions[level]` says where in `room` each of its regions starts."""
    for step in tour:
        if step >= 0:
            _go_down(tree, visitor, player, step, room, regions)
        else:
            _come_up(tree, visitor, player, ~step, room, regions)


@kernel(inline=True)
def _go_down(
    tree: Tree, visitor: Any, player: int, board: int, room: np.ndarray, regions: np.ndarray
) -> None:
    lines, hands, other = tree.lines, tree.hands, 1 - player
    level, width = tree.route.level[board], hands.hand.shape[2]
    reach, stride = room[regions[level, REACH] :], padded(hands.held[board, other])
    above = hands.above[board, other]
    for entry in range(lines.entries[level]):
        if level == 0:
            for hand in range(stride):
                reach[hand] = tree.weights[other, hand]
        else:
            row = lines.exits[level - 1, other, entry]
            source = room[regions[level - 1, REACH] + row * width :]
            target = row_of(reach, entry, width)
            for at in range(stride // HANDS_WIDE):
                target[at] = gather(source, above, at * HANDS_WIDE, HANDS_WIDE)
    _clear(reach[lines.rows[level, other] * width :], 1, width, stride)

    for decision in range(lines.sizes[level, other, 0]):
        parent, first, actions = lines.decisions[level, other, decision]
        tile = _tile(tree, board, other, first)
        before, after = row_of(reach, parent, width), reach[first * width :]
        # A constant count unrolls the loops over actions, and most decisions have two.
        if actions == 2:
            _play_all(visitor, tree.locks, tile, before, after, 2, width)
        else:
            _play_all(visitor, tree.locks, tile, before, after, actions, width)


@kernel(inline=True)
def _come_up(
    tree: Tree, visitor: Any, player: int, board: int, room: np.ndarray, regions: np.ndarray
) -> None:
    lines, hands, route = tree.lines, tree.hands, tree.route
    level, width = route.level[board], hands.hand.shape[2]
    reach, values = room[regions[level, REACH] :], room[regions[level, VALUES] :]
    spare, stride = room[regions[level, SPARE] :], padded(hands.held[board, player])
    _clear(values, lines.rows[level, player] + 1, width, stride)
    add_leaves(lines, hands, level, board, player, reach, values, room[regions[-1, 0] :])

    exits = lines.entries[level + 1]
    for row in range((regions[level, SPARE] - regions[level, SUMS]) // width):
        source = row_of(room[regions[level, SUMS] :], row, width)
        target = row_of(values, lines.exits[level, player, row % exits], width)
        for at in range(stride // HANDS_WIDE):
            target[at] += source[at]
            source[at] = 0.0
    if route.symmetric[board]:
        twin, held = hands.twin[board, player], hands.held[board, player]
        for row in range(lines.rows[level, player]):
            _symmetrise(values[row * width :], twin, held, spare)

    for decision in range(lines.sizes[level, player, 0] - 1, -1, -1):
        parent, first, actions = lines.decisions[level, player, decision]
        tile = _tile(tree, board, player, first)
        before, after = row_of(values, parent, width), values[first * width :]
        if actions == 2:
            _back_up_all(visitor, tree.locks, tile, before, after, 2, width, spare)
        else:
            _back_up_all(visitor, tree.locks, tile, before, after, actions, width, spare)

    if level > 0:
        entries, chance = lines.entries[level], route.chance[board]
        below = hands.below[board, player]
        sums = room[regions[level - 1, SUMS] + route.group[board] * entries * width :]
        for entry in range(entries):
            source, target = values[entry * width :], row_of(sums, entry, width)
            for at in range(padded(hands.held[route.parent[board], player]) // HANDS_WIDE):
                target[at] += chance * gather(source, below, at * HANDS_WIDE, HANDS_WIDE)


@kernel(inline=True)
def _play_all(
    visitor: Any, locks: Locks, tile: Tile, before: Any, after: np.ndarray, actions: int, width: int
) -> None:
    for hand in range(0, tile.stride, HANDS_WIDE):
        here = Tile(tile.player, tile.place, tile.stride, hand, tile.lock)
        shares = rows(after, hand, actions, width, HANDS_WIDE)
        play(visitor, locks, here, before[hand // HANDS_WIDE], shares)


@kernel(inline=True)
def _back_up_all(
    visitor: Any,
    locks: Locks,
    tile: Tile,
    before: Any,
    after: np.ndarray,
    actions: int,
    width: int,
    spare: np.ndarray,
) -> None:
    extra = rows(spare, 0, actions, HANDS_WIDE, HANDS_WIDE)
    for hand in range(0, tile.stride, HANDS_WIDE):
        here = Tile(tile.player, tile.place, tile.stride, hand, tile.lock)
        values = rows(after, hand, actions, width, HANDS_WIDE)
        before[hand // HANDS_WIDE] += back_up(visitor, locks, here, values, extra)


@kernel(inline=True)
def _tile(tree: Tree, board: int, player: int, first: int) -> Tile:
    stride = padded(tree.hands.held[board, player])
    sequence = first - tree.lines.entries[tree.route.level[board]]
    place = tree.route.start[board, player] + sequence * stride
    keys = tree.locks.keys
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        if keys[middle] == 2 * place + player:
            return Tile(player, place, stride, 0, tree.locks.starts[middle])
        low, high = (middle + 1, high) if keys[middle] < 2 * place + player else (low, middle)
    return Tile(player, place, stride, 0, -1)


@kernel(inline=True)
def _clear(array: np.ndarray, count: int, width: int, stride: int) -> None:
    for row in range(count):
        target = row_of(array, row, width)
        for at in range(stride // HANDS_WIDE):
            target[at] = 0.0


@kernel
def _symmetrise(values: np.ndarray, twin: np.ndarray, count: int, spare: np.ndarray) -> None:
    """Give hands that a symmetry swaps their mean value.

    That spreads each next card's values over the cards it stands for. It also makes the twins'
    values equal to the bit, so that their strategies cannot drift apart.
    """
    for hand in range(2 * count):
        spare[hand] = 0
    for hand in range(count):
        spare[twin[hand]] += values[hand]
        spare[count + twin[hand]] += 1
    for hand in range(count):
        values[hand] = spare[twin[hand]] / spare[count + twin[hand]]
