"""A spot as the arrays that the kernels walk.

A player's numbers on one board are a block [sequence, hand], so a rule runs on 8 hands at once.
Only hands that the board leaves possible are there, and on the river they are sorted by strength.
"""

from typing import Any, NamedTuple

import numpy as np

from hedgerow.games.poker.betting.tree import DEAL, DECISION, SHOWDOWN, Street
from hedgerow.games.poker.cards.boards import HAND_MAPS, Board
from hedgerow.games.poker.cards.deck import HANDS, MASKS, mask
from hedgerow.games.poker.cards.strength import strengths
from hedgerow.runtime.kernel import kernel

# Hands to a vector, and leaves to a vector.
HANDS_WIDE, LEAVES_WIDE = 8, 16
# The root's next cards are added up in at most this many groups, each on any thread.
GROUPS = 24


class Lines(NamedTuple):
    """The betting, padded to the largest street. Arrays start [level, player].

    Attributes:
        entries: [level], how many lines lead to the street, and then 0.
        rows: How many rows the player has. Row `rows` is a spare: zeros to read, or a dump.
        decisions: [.., decision, (parent row, first row, actions)], parents first.
        exits: [.., entry of the next street], the row that leads to it.
        leaves: [.., batch, (showdown from, fold from, showdown to, fold to), lane], as rows.
        prizes: [.., batch, (showdown, fold), lane], what the player wins there.
        sizes: [.., (decisions, batches that answer the player's own bets, all batches)].
    """

    entries: np.ndarray
    rows: np.ndarray
    decisions: np.ndarray
    exits: np.ndarray
    leaves: np.ndarray
    prizes: np.ndarray
    sizes: np.ndarray


class Hands(NamedTuple):
    """The hands on each board. Arrays start [board, player], and most go on [position].

    Attributes:
        held: How many there are.
        hand: Which of the 1,326 is there.
        cards: Its two cards.
        above: Its position on the parent board.
        below: For each position on the parent board, the position here.
        same: The same hand's position among the other player's.
        twin: The first position of a hand that a symmetry maps it to.
        ties: [board, player, k], the end of the hands of the k-th strength of either player.

    A hand that is absent has the last position, where there is always a zero.
    """

    held: np.ndarray
    hand: np.ndarray
    cards: np.ndarray
    above: np.ndarray
    below: np.ndarray
    same: np.ndarray
    twin: np.ndarray
    ties: np.ndarray


class Route(NamedTuple):
    """How the boards hang together. Arrays are by board.

    Attributes:
        level: Its street, counted from the spot's first.
        parent: The board before its last card.
        chance: The probability of its last card or any that it stands for, given both hands.
        group: Which of its parent's sums its values join.
        symmetric: Whether a symmetry is left that its next cards rely on.
        start: [board, player], where its block starts in a strategy's array, and then the end.
        tour: Board b going down, and ~b coming back up.
    """

    level: np.ndarray
    parent: np.ndarray
    chance: np.ndarray
    group: np.ndarray
    symmetric: np.ndarray
    start: np.ndarray
    tour: np.ndarray


@kernel(inline=True)
def padded(count: Any) -> Any:
    """A count of hands, rounded up to whole vectors."""
    return (count + HANDS_WIDE - 1) // HANDS_WIDE * HANDS_WIDE


def lay_out_lines(streets: list[Street], pot: int) -> Lines:
    """The arrays for the betting. Prizes are counted from an even split of the starting pot."""
    decisions, exits, leaves, prizes, sizes = [], [], [], [], []
    for street in streets:
        for player in (0, 1):
            own = [node for node in street.nodes if node.kind == DECISION and node.player == player]
            made = [(n.rows[player], n.first, len(n.children)) for n in own if len(n.children) > 1]
            answers, others = (
                _batches(lanes, street, player) for lanes in _leaves(street, player, pot)
            )
            decisions.append(np.array(made).reshape(-1, 3))
            deals = [node for node in street.nodes if node.kind == DEAL]
            exits.append(np.array([node.rows[player] for node in deals]))
            batches = np.concatenate([answers, others])
            leaves.append(batches[:, :4])
            prizes.append(batches[:, 4:])
            sizes.append((len(made), len(answers), len(batches)))
    return Lines(
        np.array([street.entries for street in streets] + [0]),
        np.array([street.rows for street in streets]),
        _stacked(decisions, np.int64),
        _stacked(exits, np.int64),
        _stacked(leaves, np.int64),
        _stacked(prizes, np.float64),
        np.array(sizes).reshape(-1, 2, 3),
    )


def _leaves(street: Street, player: int, pot: int) -> tuple[list[tuple], list[tuple]]:
    """The leaves, paired: a bet ends in a fold or a call, and the two share the bettor's row.

    Returns the pairs that answer `player`'s own bets, and the rest.
    """
    other = 1 - player
    spare = (street.rows[0], street.rows[1])
    answers, others, paired = [], [], set()
    for node in street.nodes:
        if node.kind == DECISION and "fold" in node.children:
            fold, call = node.children["fold"], node.children["call"]
            paired.add(id(call))
            shown = (call.kind == SHOWDOWN) * (pot / 2 + call.stakes[0])
            given_up = pot / 2 + fold.stakes[node.player]
            rows = (call.rows[other], fold.rows[other], call.rows[player], fold.rows[player])
            if node.player == other:
                answers.append((*rows, shown, given_up))
            else:
                others.append((*rows, shown, -given_up))
        elif node.kind == SHOWDOWN and id(node) not in paired:
            rows = (node.rows[other], spare[other], node.rows[player], spare[player])
            others.append((*rows, pot / 2 + node.stakes[0], 0))
    return answers, others


def _batches(lanes: list[tuple], street: Street, player: int) -> np.ndarray:
    theirs, mine = street.rows[1 - player], street.rows[player]
    filled = lanes + [(theirs, theirs, mine, mine, 0, 0)] * (-len(lanes) % LEAVES_WIDE)
    return np.array(filled, np.float64).reshape(-1, LEAVES_WIDE, 6).transpose(0, 2, 1)


def _stacked(arrays: list[np.ndarray], dtype: type) -> np.ndarray:
    result: np.ndarray = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), dtype)
    for target, array in zip(result, arrays, strict=True):
        target[: len(array)] = array
    return result.reshape(len(arrays) // 2, 2, *result.shape[1:])


def count_hands(boards: list[Board], weights: np.ndarray) -> np.ndarray:
    """[board, player]: how many hands the board leaves possible."""
    masks = np.array([mask(board.cards) for board in boards])[:, None]
    return np.stack([(masks & MASKS[held > 0] == 0).sum(axis=1) for held in weights], axis=1)


def lay_out_route(boards: list[Board], streets: list[Street], count: np.ndarray) -> Route:
    """The arrays for the tree of boards."""
    cards = np.array([len(board.cards) for board in boards])
    level = cards - cards[0]
    sequences = np.array([[rows - street.entries for rows in street.rows] for street in streets])
    ends = (sequences[level] * padded.function(count)).cumsum(axis=0)
    start = np.concatenate([np.zeros((1, 2), np.int64), ends])
    group = np.zeros(len(boards), np.int64)
    firsts = np.flatnonzero(level == 1)
    group[firsts] = np.arange(len(firsts)) * min(GROUPS, len(firsts)) // max(len(firsts), 1)

    def tour(board: Board) -> list[int]:
        below = [step for child in board.children.values() for step in tour(child)]
        return [board.number, *below, ~board.number]

    return Route(
        level,
        np.array([board.parent for board in boards]),
        np.array([board.copies for board in boards]) / (52 - 4 - (cards - 1)),
        group,
        np.array([len(board.symmetries) > 1 and bool(board.children) for board in boards]),
        start,
        np.array(tour(boards[0])),
    )


def lay_out_hands(boards: list[Board], weights: np.ndarray, count: np.ndarray) -> Hands:
    """The arrays for the hands."""
    width = padded.function(count.max()) + HANDS_WIDE
    masks = np.array([mask(board.cards) for board in boards])[:, None]
    rivers = [board.number for board in boards if len(board.cards) == 5]

    # Before the river every possible hand has strength 0. One of -1 clashes with the board.
    held = np.flatnonzero(weights.any(axis=0))
    strength = np.where(masks & MASKS[held], np.int32(-1), np.int32(0))
    strength[rivers] = strengths(np.array([boards[at].cards for at in rivers]), HANDS[held])
    order = np.sort(strength.astype(np.int64) << 11 | held, axis=1)
    sorted_hands, strength = (order & 2047).astype(np.uint16), order >> 11
    last_of_strength = (np.diff(strength, axis=1, append=2**40) > 0) & (strength >= 0)
    kinds = last_of_strength.sum(axis=1)

    # Hand 1,326 is nobody's: it pads.
    hand = np.full((len(boards), 2, width), len(HANDS), np.uint16)
    position = np.full((len(boards), 2, len(HANDS) + 1), width - 1, np.uint16)
    ties = np.repeat(count[:, :, None], kinds.max() + 1, axis=2).astype(np.uint16)
    for player in (0, 1):
        mine = (weights[player] > 0)[sorted_hands] & (strength >= 0)
        so_far = mine.cumsum(axis=1, dtype=np.uint16)
        hand[:, player][np.arange(width) < count[:, player, None]] = sorted_hands[mine]
        position[np.nonzero(mine)[0], player, sorted_hands[mine]] = so_far[mine] - 1
        ties[:, player][np.arange(ties.shape[2]) < kinds[:, None]] = so_far[last_of_strength]

    twin = np.zeros_like(hand)
    players, numbers = np.arange(2)[:, None], np.arange(len(boards))[:, None, None]
    parents = np.array([board.parent for board in boards])[:, None, None]
    for board in boards:
        if board.children and len(board.symmetries) > 1:
            least = np.append(HAND_MAPS[board.symmetries].min(axis=0), len(HANDS))
            twin[board.number] = position[board.number][players, least[hand[board.number]]]
    return Hands(
        count,
        hand,
        np.append(HANDS, [[0, 0]], axis=0).astype(np.uint8)[hand],
        position[parents, players, hand],
        position[numbers, players, hand[parents[:, 0, 0]]],
        position[numbers, 1 - players, hand],
        twin,
        ties,
    )
