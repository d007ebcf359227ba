"""The tree of histories, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.rational import rationals

# What owns a node, beside players 0 and 1.
CHANCE, LEAF = 2, 3

ARRAYS = {
    "parent": np.int32,
    "owner": np.int8,
    "infoset": np.int32,
    "move": np.int32,
    "payoff": np.float64,
    "probability": np.float64,
}


@dataclass(frozen=True, eq=False)
class Histories:
    """Every node of a game tree, in preorder. Branches of probability zero are left out.

    Attributes:
        parent: Each node's parent. The root is node 0, and its own parent.
        owner: 0, 1, CHANCE or LEAF.
        infoset: An index into the owner's `names` and `actions`.
        move: The position, among its parent's actions, of the move that leads to the node.
        payoff: At a leaf, player 0's payoff. Elsewhere 0.
        probability: After a chance node, the move's probability. Elsewhere 1.
        names: Each player's information sets, in order of first visit.
        actions: The move labels of each information set of player 0, player 1 and chance.
        exact_payoffs, exact_probabilities: By node, the fractions that floats do not stand for.
    """

    parent: np.ndarray
    owner: np.ndarray
    infoset: np.ndarray
    move: np.ndarray
    payoff: np.ndarray
    probability: np.ndarray
    names: tuple[Sequence[str], Sequence[str]]
    actions: tuple[Sequence[Sequence[str]], ...]
    exact_payoffs: dict[int, Fraction]
    exact_probabilities: dict[int, Fraction]

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def children(self) -> tuple[np.ndarray, np.ndarray]:
        """(first, child): node n's children, in order, are `child[first[n]:first[n + 1]]`."""
        counts = np.bincount(self.parent[1:], minlength=len(self))
        child = np.argsort(self.parent[1:], kind="stable").astype(np.int32) + 1
        return np.concatenate([[0], counts.cumsum()]).astype(np.int32), child

    def below(self, node: int) -> list[int]:
        """A node's children."""
        first, child = self.children
        return child[first[node] : first[node + 1]].tolist()

    def labels(self, nodes: Any) -> list[str]:
        """The labels of the moves that lead to these nodes, of which none is the root."""
        parents = self.parent[nodes]
        columns = self.owner[parents], self.infoset[parents], self.move[nodes]
        moves = zip(*(column.tolist() for column in columns), strict=True)
        return [self.actions[owner][infoset][move] for owner, infoset, move in moves]

    def path(self, node: int) -> list[str]:
        """The labels of the moves from the root to a node."""
        nodes = []
        while node:
            nodes.append(node)
            node = self.parent[node]
        return self.labels(nodes[::-1])

    def exact(self) -> tuple[np.ndarray, np.ndarray]:
        """`payoff` and `probability` as fractions, with each chance node's summing to exactly 1."""
        payoff, probability = rationals(self.payoff), rationals(self.probability)
        payoff[list(self.exact_payoffs)] = list(self.exact_payoffs.values())
        probability[list(self.exact_probabilities)] = list(self.exact_probabilities.values())
        for node in np.flatnonzero(self.owner == CHANCE).tolist():
            outcomes = self.below(node)
            probability[outcomes] /= probability[outcomes].sum()
        return payoff, probability

    def record(self) -> dict[str, Any]:
        """The tree as plain data and arrays. Each distinct list of actions is written once."""
        lists: dict[Sequence[str], int] = {}
        actions = [
            np.array([lists.setdefault(labels, len(lists)) for labels in owned], np.int32)
            for owned in self.actions
        ]
        return {
            **{name: getattr(self, name).astype(kind, copy=False) for name, kind in ARRAYS.items()},
            "names": self.names,
            "action_lists": list(lists),
            "actions": actions,
            "exact_payoffs": list(self.exact_payoffs.items()),
            "exact_probabilities": list(self.exact_probabilities.items()),
        }

    @classmethod
    def restore(cls, record: dict[str, Any]) -> "Histories":
        """The tree of a `record`, checked, because kernels will trust its indices."""
        lists = [tuple(map(str, labels)) for labels in record["action_lists"]]
        tree = cls(
            **{name: record[name].astype(kind, casting="equiv") for name, kind in ARRAYS.items()},
            names=(record["names"][0], record["names"][1]),
            actions=tuple(
                [lists[at] for at in record["actions"][who].tolist()] for who in range(3)
            ),
            exact_payoffs=dict(record["exact_payoffs"]),
            exact_probabilities=dict(record["exact_probabilities"]),
        )
        if not tree._is_sound():
            raise ValueError("the tree is not well formed")
        return tree

    def _is_sound(self) -> bool:
        if any(getattr(self, name).shape != (len(self),) for name in ARRAYS) or self.parent[0]:
            return False
        sound = (self.parent >= 0) & (self.parent < np.arange(len(self)).clip(1))
        sound &= (self.owner >= 0) & (self.owner <= LEAF) & (self.infoset >= 0) & (self.move >= 0)
        sound &= np.isfinite(self.payoff) & (self.probability >= 0) & (self.probability <= 1 + 1e-9)
        if not sound.all():
            return False
        branches, moves = np.diff(self.children[0]), np.zeros(len(self), np.int64)
        for owner, lists in enumerate(self.actions):
            nodes = self.owner == owner
            moves[nodes] = np.array([*map(len, lists)], np.int64)[self.infoset[nodes]]
            newest = np.maximum.accumulate(np.append(-1, self.infoset[nodes]))
            in_order = (np.diff(newest) <= 1).all() and newest[-1] + 1 == len(lists)
            if owner < CHANCE and not (in_order and len(self.names[owner]) == len(lists)):
                return False
        whole = np.where(self.owner == CHANCE, branches > 0, branches == moves)
        ends = (branches == 0) == (self.owner == LEAF)
        return bool((whole & ends).all() and (self.move < moves[self.parent])[1:].all())


def along_paths(parent: np.ndarray, values: np.ndarray, combine: np.ufunc) -> np.ndarray:
    """`values` combined from the root to each node. The root's must be `combine`'s identity.

    Each pass doubles the distance covered, so depth costs its logarithm and no recursion.
    """
    while parent.any():
        values = combine(values, values[parent])
        parent = parent[parent]
    return values


def depths(parent: np.ndarray) -> np.ndarray:
    """How many steps each node is from the root."""
    return along_paths(parent, np.arange(len(parent)).clip(0, 1), np.add)
