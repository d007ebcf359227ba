"""A finished betting tree, numbered street by street, so that its sequences can be rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hedgerow.games.poker.betting.tree import DEAL, DECISION, Node


class Place(NamedTuple):
    """Which `entry` leads to a node, each player's last row, and a decision's `first` row."""

    entry: int
    rows: tuple[int, int]
    first: int


@dataclass
class Street:
    """Every line's nodes on one street, in breadth-first order.

    Each player's rows are the `entries` (one for each line that gets here), then their sequences.
    A forced check is no sequence, and takes no row.
    """

    entries: int
    rows: list[int]
    places: dict[Node, Place] = field(default_factory=dict)

    def nodes(self, kind: str) -> list[Node]:
        """Those of one kind."""
        return [node for node in self.places if node.kind == kind]

    def choices(self, player: int) -> list[Node]:
        """A player's decisions that have rows, in the order of those."""
        return [node for node in self.places if node.player == player and len(node.children) > 1]


def streets_from(root: Node) -> list[Street]:
    """The streets from the root's on."""
    streets = [number([root])]
    while deals := streets[-1].nodes(DEAL):
        streets.append(number([deal.children[""] for deal in deals]))
    return streets


def number(openings: Sequence[Node]) -> Street:
    """The street that opens at these nodes."""
    street = Street(len(openings), [len(openings)] * 2)
    waiting = [(node, entry, (entry, entry)) for entry, node in enumerate(openings)]
    for node, entry, rows in waiting:
        player, actions = node.player, len(node.children) * (node.kind == DECISION)
        first = street.rows[player] if actions > 1 else rows[player]
        street.rows[player] += actions if actions > 1 else 0
        street.places[node] = Place(entry, rows, first)
        for row, child in zip(range(first, first + actions), node.children.values(), strict=False):
            waiting.append((child, entry, (rows[0], row) if player else (row, rows[1])))
    return street
