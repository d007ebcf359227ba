"""The betting tree: plain nodes that can be edited. It is the same whichever cards come."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hedgerow.errors import TooLargeError
from hedgerow.games.poker.betting.sizes import Size

DECISION, FOLD, SHOWDOWN, DEAL = "decision", "fold", "showdown", "deal"
MAX_NODES = 300_000


@dataclass(slots=True, eq=False)
class Node:
    """A point in the betting.

    Attributes:
        stakes: The chips that each player has put in since the spot began.
        player: Who is to act, or who has folded.
        children: By action. After a DEAL the one child, under "", is on the next street.
    """

    kind: str
    stakes: tuple[int, int]
    player: int = 0
    children: dict[str, "Node"] = field(default_factory=dict)


class Round(NamedTuple):
    """One street's sizes, by player."""

    bets: Sequence[Sequence[Size]]
    raises: Sequence[Sequence[Size]]


class Limits(NamedTuple):
    """What may be bet. `rounds` end with the river's, and `max_raises` counts on one of them."""

    pot: int
    stack: int
    rounds: Sequence[Round]
    max_raises: int | None


def grow(limits: Limits) -> Node:
    """The root of the tree that the limits allow."""
    ends = [DEAL] * (len(limits.rounds) - 1) + [SHOWDOWN]
    before = Node(DEAL, (0, 0))
    # Each waiting node has its street, the stake when that started, and the bets made since.
    waiting, count = [(before, -1, 0, 0)], 0
    while waiting:
        node, street, start, bets = waiting.pop()
        if node.kind == DEAL:
            kind = DECISION if node.stakes[0] < limits.stack else ends[street + 1]
            node.children[""] = Node(kind, node.stakes)
            waiting.append((node.children[""], street + 1, node.stakes[0], 0))
        elif node.kind == DECISION:
            player, sizes = node.player, limits.rounds[street]
            for label, kind, stake in _actions(node, limits, sizes, start, bets, ends[street]):
                stakes = (node.stakes[0], stake) if player else (stake, node.stakes[1])
                child = node.children[label] = Node(
                    kind, stakes, player if kind == FOLD else 1 - player
                )
                waiting.append((child, street, start, bets + (stakes != node.stakes)))
        if (count := count + len(node.children)) > MAX_NODES:
            raise TooLargeError(
                f"the betting tree has over {MAX_NODES:,} nodes: use fewer or larger sizes, "
                "or set max_raises"
            )
    return before.children[""]


def lines_of_street(node: Node, line: tuple[str, ...] = ()) -> list[tuple[Node, tuple[str, ...]]]:
    """Every decision from `node` until the next card, with its line."""
    found, waiting = [], [(node, line)]
    while waiting:
        node, line = waiting.pop()
        if node.kind == DECISION:
            found.append((node, line))
            waiting += [(child, (*line, label)) for label, child in reversed(node.children.items())]
    return found


def _actions(
    node: Node, limits: Limits, sizes: Round, start: int, bets: int, end: str
) -> list[tuple[str, str, int]]:
    """Each (label, kind of node that follows, the player's stake after it)."""
    player = node.player
    mine, theirs = node.stakes[player], node.stakes[1 - player]
    if mine == theirs:
        actions = [("check", end if player else DECISION, mine)]
        word, offered = "bet", sizes.bets[player]
    else:
        actions = [("fold", FOLD, mine), ("call", end, theirs)]
        capped = limits.max_raises is not None and bets > limits.max_raises
        word = "raise"
        offered = [] if capped or theirs == limits.stack else sizes.raises[player]
    stakes = set()
    for unit, amount in offered:
        base, of = (theirs, limits.pot + 2 * theirs) if unit == "%" else (start, theirs - start)
        stake = base + (2 * amount.numerator * of + amount.denominator) // (2 * amount.denominator)
        least = theirs + max(theirs - mine, 1)
        stakes.add(limits.stack if unit == "allin" else min(max(stake, least), limits.stack))
    for stake in sorted(stakes):
        name = "allin" if stake == limits.stack else word
        actions.append((f"{name} {stake - start}", DECISION, stake))
    return actions
