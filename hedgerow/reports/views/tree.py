"""A tree's view."""

import math
from collections.abc import Mapping

import numpy as np

from hedgerow.errors import HedgerowError
from hedgerow.games.rules.histories import CHANCE, LEAF, Histories, along_paths, depths
from hedgerow.games.sequence.space import DecisionSpace
from hedgerow.games.sequence.tree import TreeGame
from hedgerow.reports.views.plain import ROW_BYTES, Columns, Moves
from hedgerow.reports.views.sequence import SequenceView
from hedgerow.reports.wording import printable
from hedgerow.runtime.resources import check_memory

# The most nodes on a page, and the most moves that a complaint offers.
MAX_NODES, MAX_CHOICES = 150_000, 12
# The memory that it takes to search a node, and to put one on the page.
SEARCH_BYTES, NODE_BYTES = 50, 600


class TreeView(SequenceView[TreeGame]):
    """The page holds the nodes below a line, as many whole levels as fit."""

    has_lines = True

    def page_data(self, value: float, line: Moves) -> Mapping[str, object]:
        """Columns by node. `infoset` indexes the owner's `sets`, and `label` indexes `labels`."""
        tree = self.game.histories
        needed = SEARCH_BYTES * len(tree) + NODE_BYTES * min(len(tree), MAX_NODES)
        check_memory(needed + ROW_BYTES * self.size, f"the page of {self.game.name}")
        root = _follow(tree, line)
        below = along_paths(tree.parent, np.arange(len(tree)) == root, np.logical_or) | (root == 0)
        inside = np.flatnonzero(below)
        depth = depths(tree.parent)[inside]
        kept = inside[(np.bincount(depth).cumsum() <= MAX_NODES)[depth]]

        infoset, sets = tree.infoset[kept], []
        for player, space in enumerate(self.game.spaces):
            own = tree.owner[kept] == player
            used, infoset[own] = np.unique(infoset[own], return_inverse=True)
            sets.append([_described(space, at, self.tables[player]) for at in used.tolist()])
        names = tree.labels(kept[1:])
        labels = {name: number for number, name in enumerate(dict.fromkeys(names))}
        columns = {
            "start": tree.path(root),
            "whole": len(kept) == len(inside),
            "parent": np.searchsorted(kept, tree.parent[kept]).tolist(),
            "owner": tree.owner[kept].tolist(),
            "infoset": infoset.tolist(),
            "move": tree.move[kept].tolist(),
            "label": [0, *map(labels.get, names)],
            "labels": list(labels),
            "payoff": tree.payoff[kept].tolist(),
            "chance": tree.probability[kept].round(8).tolist(),
            "sets": sets,
            "owners": {"chance": CHANCE, "leaf": LEAF},
        }
        return {"tree": columns}


def _follow(tree: Histories, line: Moves) -> int:
    """The node after a line. Commas part its moves, unless a move's own label has them."""
    node = 0
    for step in filter(None, [line] if isinstance(line, str) else line):
        whole = step in tree.labels(tree.below(node))
        for label in [step] if whole else map(str.strip, step.split(",")):
            children = dict(zip(tree.labels(tree.below(node)), tree.below(node), strict=True))
            if label not in children:
                choices = ", ".join(list(children)[:MAX_CHOICES])
                raise HedgerowError(f"{label!r} is not a move there: choose from {choices}")
            node = children[label]
    return node


def _described(space: DecisionSpace, infoset: int, table: Columns) -> list[object]:
    """An information set's name, probabilities, action values and reach."""
    span = space.span(infoset)
    chances, worth = table["probability"][span].round(5), table["action_value"][span].tolist()
    values = [None if math.isnan(value) else float(f"{value:.6g}") for value in worth]
    return [printable(space.names[infoset]), chances.tolist(), values, table["reach"][span.start]]
