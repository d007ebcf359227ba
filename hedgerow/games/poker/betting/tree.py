"""The betting tree. It is the same whichever cards come, so it is built once, street by street."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from hedgerow.errors import TooLargeError
from hedgerow.games.poker.betting.sizes import Size

DECISION, FOLD, SHOWDOWN, DEAL = "decision", "fold", "showdown", "deal"
MAX_NODES = 300_000


@dataclass(slots=True)
class Node:
    """A point in the betting.

    Attributes:
        stakes: The chips that each player has put in since the spot began.
        rows: Each player's last sequence, or the street's entry, as a row of its `Street`.
        player: Who is to act, or who has folded.
        first: The row of a decision's first action.
        children: By action. After a DEAL the one child, under "", is on the next street.
    """

    kind: str
    stakes: tuple[int, int]
    rows: tuple[int, int]
    player: int = 0
    first: int = 0
    children: dict[str, "Node"] = field(default_factory=dict)


@dataclass
class Street:
    """Every line's nodes on one street, parents first.

    Each player's rows are the `entries` (one for each line that gets here), then their sequences.
    """

    entries: int
    rows: list[int]
    nodes: list[Node] = field(default_factory=list)


class Limits(NamedTuple):
    """`bets` and `raises` are indexed [street][player]. `max_raises` counts on one street."""

    pot: int
    stack: int
    bets: list[list[list[Size]]]
    raises: list[list[list[Size]]]
    max_raises: int | None


def build(limits: Limits) -> list[Street]:
    """The streets from the spot's first to the river. The root is the first one's first node."""
    streets: list[Street] = []
    deals = [Node(DEAL, (0, 0), (0, 0))]
    room = MAX_NODES
    for number in range(len(limits.bets)):
        street = Street(len(deals), [len(deals)] * 2)
        end = SHOWDOWN if number == len(limits.bets) - 1 else DEAL
        # Each waiting node has the stake at the start of the street, and the bets made since.
        waiting: deque[tuple[Node, int, int]] = deque()
        for entry, deal in enumerate(deals):
            kind = DECISION if deal.stakes[0] < limits.stack else end
            deal.children[""] = Node(kind, deal.stakes, (entry, entry))
            waiting.append((deal.children[""], deal.stakes[0], 0))
        while waiting:
            node, start, bets = waiting.popleft()
            street.nodes.append(node)
            if node.kind == DECISION:
                _expand(node, street, _actions(node, limits, number, start, bets, end))
                waiting += [
                    (child, start, bets + 1 if child.stakes != node.stakes else bets)
                    for child in node.children.values()
                ]
            if len(street.nodes) + len(waiting) > room:
                raise TooLargeError(
                    f"the betting tree has over {MAX_NODES:,} nodes: use fewer or larger sizes, "
                    "or set max_raises"
                )
        room -= len(street.nodes)
        streets.append(street)
        deals = [node for node in street.nodes if node.kind == DEAL]
    return streets


def _actions(
    node: Node, limits: Limits, street: int, start: int, bets: int, end: str
) -> list[tuple[str, str, int]]:
    """Each (label, kind of node that follows, the player's stake after it)."""
    player = node.player
    mine, theirs = node.stakes[player], node.stakes[1 - player]
    if mine == theirs:
        actions = [("check", end if player else DECISION, mine)]
        word, sizes = "bet", limits.bets[street][player]
    else:
        actions = [("fold", FOLD, mine), ("call", end, theirs)]
        capped = limits.max_raises is not None and bets > limits.max_raises
        word = "raise"
        sizes = [] if capped or theirs == limits.stack else limits.raises[street][player]
    stakes = set()
    for unit, amount in sizes:
        base, of = (theirs, limits.pot + 2 * theirs) if unit == "%" else (start, theirs - start)
        stake = base + (2 * amount.numerator * of + amount.denominator) // (2 * amount.denominator)
        least = theirs + max(theirs - mine, 1)
        stakes.add(limits.stack if unit == "allin" else min(max(stake, least), limits.stack))
    for stake in sorted(stakes):
        name = "allin" if stake == limits.stack else word
        actions.append((f"{name} {stake - start}", DECISION, stake))
    return actions


def _expand(node: Node, street: Street, actions: list[tuple[str, str, int]]) -> None:
    """Give a decision its children. A forced check is no sequence, and takes no row."""
    player, forced = node.player, len(actions) == 1
    node.first = node.rows[player] if forced else street.rows[player]
    street.rows[player] += 0 if forced else len(actions)
    for row, (label, kind, stake) in enumerate(actions, node.first):
        stakes = (node.stakes[0], stake) if player else (stake, node.stakes[1])
        rows = (node.rows[0], row) if player else (row, node.rows[1])
        node.children[label] = Node(kind, stakes, rows, player if kind == FOLD else 1 - player)
