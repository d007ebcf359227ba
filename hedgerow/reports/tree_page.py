"""A tree's solution as a page's data: the nodes below a line, as many whole levels as fit."""

import math
from typing import Any

import numpy as np

from hedgerow.errors import HedgerowError
from hedgerow.games.rules.histories import LEAF, Histories, along_paths, depths
from hedgerow.reports.wording import printable

MAX_NODES = 150_000


def tree_data(solution: Any, line: Any) -> dict[str, Any]:
    """Columns by node. `infoset` indexes the owner's `sets`, and `label` indexes `labels`."""
    game, tree = solution.game, solution.game.histories
    root = _follow(tree, line)
    below = along_paths(tree.parent, np.arange(len(tree)) == root, np.logical_or) | (root == 0)
    inside = np.flatnonzero(below)
    depth = depths(tree.parent)[inside]
    kept = inside[(np.bincount(depth).cumsum() <= MAX_NODES)[depth]]

    table, infoset, sets = game.table(*solution.strategies), tree.infoset[kept], []
    for player, space in enumerate(game.spaces):
        own = tree.owner[kept] == player
        used, infoset[own] = np.unique(infoset[own], return_inverse=True)
        rows = {name: column[table["player"] == player] for name, column in table.items()}
        sets.append(_sets(space, used, rows))
    names = tree.labels(kept[1:])
    labels = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return {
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
        "leaf": LEAF,
    }


def _follow(tree: Histories, line: Any) -> int:
    """The node after a line. Commas part its moves, unless a move's own label has them."""
    node = 0
    for step in filter(None, [line] if isinstance(line, str) else line):
        whole = step in tree.labels(tree.below(node))
        for label in [step] if whole else map(str.strip, step.split(",")):
            children = dict(zip(tree.labels(tree.below(node)), tree.below(node), strict=True))
            if label not in children:
                choices = ", ".join(list(children)[:12])
                raise HedgerowError(f"{label!r} is not a move there: choose from {choices}")
            node = children[label]
    return node


def _sets(space: Any, used: np.ndarray, table: dict[str, np.ndarray]) -> list[Any]:
    """Each information set's name, probabilities, action values and reach."""
    chances, reach = table["probability"].round(5).tolist(), table["reach"].tolist()
    worth = table["action_value"].tolist()
    described = []
    for infoset in used.tolist():
        span = space.span(infoset)
        values = [None if math.isnan(value) else float(f"{value:.6g}") for value in worth[span]]
        name = printable(space.names[infoset])
        described.append([name, chances[span], values, reach[span.start]])
    return described
